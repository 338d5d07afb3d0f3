//! Formulas and scripts: parser, bytecode and interpreter.

mod error;
mod formula;
mod math;
mod syntax;

pub use error::{Error, suggest};
pub use formula::Formula;
