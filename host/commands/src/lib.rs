//! The commands that the game ships: each takes its flags, does its work through the other crates,
//! and prints. None decides what a mod or a run does.

// The flags' doc comments are their help, and the rest is for the binary alone.
#![allow(missing_docs)]

mod archive;
pub mod balance;
pub mod check;
mod check_archive;
pub mod console;
pub mod explain;
pub mod flags;
mod given;
pub mod index;
pub mod lang;
pub mod lay_out;
pub mod map;
pub mod mods;
pub mod new;
pub mod output;
pub mod pack;
mod picture;
pub mod run;
pub mod schema;
pub mod template;
pub mod test;
mod testing;
mod trial;
