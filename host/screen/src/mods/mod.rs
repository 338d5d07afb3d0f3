//! The Mods screen: a list, and beside it a pane about the selected mod.

mod browser;
mod details;
mod icons;
mod layout;
mod list;
pub mod paint;
mod pane;
mod tools;

pub use browser::Browser;
