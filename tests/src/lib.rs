//! What the end-to-end tests share. Everything here panics on failure.

mod game;
mod process;
mod scratch;
mod web;

pub use game::{Game, Plan, fresh_copies, library_of, module_of, wasm_rust};
pub use process::{Finished, Running};
pub use scratch::Scratch;
pub use web::{MockServer, WebServer};

/// The folder of one of the mods in `tests/fixtures`.
pub fn fixture(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}
