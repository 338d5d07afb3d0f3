//! From text to a tree.

mod expression;
mod item;
mod lexer;
mod statement;
mod tokens;
mod variable;

pub use expression::{Binary, Expr, ExprKind, MAX_NESTING, Word};
pub use item::{Block, Function, Handler, RecordDeclaration, Role, Script, When};
pub use statement::{Statement, StatementKind};
pub use tokens::{RESERVED, Tokens, decimal_comma};
pub use variable::{Literal, Variable};

use crate::Error;

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;

/// Past this many mistakes, the rest are not looked for.
pub const MAX_ERRORS: usize = 50;

/// Reads one script, going on after each mistake.
struct Parser<'a> {
    tokens: Tokens<'a>,
    errors: Vec<Error>,
    /// How many braces are open around a statement.
    depth: usize,
    constants: Vec<(Word, ExprKind)>,
}

impl Parser<'_> {
    fn report(&mut self, error: Error) {
        self.errors.push(error);
        if self.errors.len() >= MAX_ERRORS {
            self.tokens.skip_all();
        }
    }
}
