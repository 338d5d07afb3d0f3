//! What the end-to-end tests share. Everything here panics on failure.

mod game;
mod process;
mod scratch;

pub use game::{Game, Plan};
pub use process::{Finished, Running};
pub use scratch::Scratch;
