//! Builds, watches, checks and loads native mods.
//!
//! The front process [builds](Builder) and [watches](Watcher). Only a process that may die
//! [opens](open) a library, directly or through a [`Reloader`].

mod builder;
mod cargo;
pub mod folders;
mod library;
mod reloader;
mod rustc;
mod sdk;
mod watcher;

pub use builder::{Builder, CodeSource, Library, Sources};
pub use cargo::{Flavour, Progress};
use folders::plain;
pub use library::{Checked, open};
pub use reloader::{Reloader, stage};
pub use sdk::Sdk;
pub use watcher::Watcher;
