//! From text to a tree.

mod expression;
mod lexer;
mod tokens;

pub(crate) use expression::MAX_NESTING;
pub use expression::{Binary, Expr, ExprKind, Word};
pub(crate) use tokens::{Tokens, decimal_comma};

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;
