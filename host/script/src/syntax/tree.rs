//! What a script says, before its names are resolved.

use super::expression::{Expr, ExprKind};
use super::tokens::Word;
use crate::error::Span;
use crate::math::Binary;
use crate::types::Type;

/// One file, parsed. Its names are not yet resolved.
#[derive(Debug)]
pub struct Script {
    pub(crate) source: String,
    /// Each is `mod:Type`.
    pub(crate) uses: Vec<Word>,
    /// Each is a number or a text.
    pub(crate) constants: Vec<(Word, ExprKind)>,
    /// Its own events and components.
    pub records: Vec<RecordDeclaration>,
    /// The first holds all that stands outside any block.
    pub blocks: Vec<Block>,
}

/// The code behind one definition, or a file's own.
#[derive(Debug, Default)]
pub struct Block {
    /// Its kind, such as `enemy`, and its name.
    pub head: Option<(Word, Word)>,
    /// Whether it stands in for another mod's code.
    pub is_override: bool,
    /// Whether it is `override all`, which also switches off the handlers that it does not have.
    pub is_outright: bool,
    /// What the host keeps for it.
    pub state: Vec<Variable>,
    /// What it reads from data files.
    pub tuning: Vec<Variable>,
    /// What the host calls.
    pub handlers: Vec<Handler>,
    pub(crate) functions: Vec<Function>,
}

/// What a record is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Component,
    Event,
}

/// `event Name { … }` or `component Name { … }`.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct RecordDeclaration {
    pub role: Role,
    pub name: Word,
    pub fields: Vec<Variable>,
}

/// Code that the host calls.
#[derive(Debug)]
pub struct Handler {
    /// When.
    pub when: When,
    /// The phase or the event.
    pub name: Word,
    /// Whether it is for the events that its entity causes, rather than those that happen to it.
    pub caused: bool,
    /// Whether it may call `original`.
    pub wraps: bool,
    /// What its body calls the event.
    pub(crate) parameter: Option<Word>,
    pub(crate) body: Vec<Statement>,
}

/// When a handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// In a phase of each tick.
    Phase,
    /// Before an event takes effect.
    Before,
    /// After it has.
    After,
}

#[derive(Debug)]
pub struct Function {
    pub name: Word,
    pub parameters: Vec<(Word, Type)>,
    pub result: Type,
    pub body: Vec<Statement>,
}

/// A value that the host keeps.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: Word,
    /// The comment beside it, or else the one above it.
    pub doc: String,
    /// Its type.
    pub ty: Type,
    /// Whether it is a number that has no fraction.
    pub whole: bool,
    /// The most items that it holds, if it is a list.
    pub capacity: u32,
    /// What it starts as.
    pub default: Option<Literal>,
    /// The least that it can be.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// What it used to be called.
    pub renamed_from: Option<String>,
}

/// A value that is known before the script runs.
#[derive(Clone, Debug)]
pub enum Literal {
    /// See [`Type`].
    Bits(u64),
    /// A name or id, which only the host can turn into bits.
    Text(Word),
    /// A list.
    List(Vec<Literal>),
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Its first token.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let(Word, Option<Type>, Expr),
    /// With the operator of `+=` and its kin.
    Assign(Expr, Option<Binary>, Expr),
    /// Each condition with its body, and the body after the last `else`.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    /// Over a list, or from one number to another.
    For(Word, Expr, Option<Expr>, Vec<Statement>),
    Return(Option<Expr>),
    Break,
    Continue,
    Emit(Word, Vec<(Word, Expr)>),
    Do(Expr),
}
