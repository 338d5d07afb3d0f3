//! Reads what a mod's folder holds: manifest, data, sprites, sounds and rooms.
//!
//! [`ModFolder::open`] reads a manifest, and [`load_order`] sorts the mods. [`ModData::read`] parses
//! one mod's files. [`assemble`] checks them all against each other and against the mods' code.

mod assemble;
mod confine;
mod data;
pub mod files;
mod manifest;
mod order;
mod problem;
mod room_plan;
mod saving;
mod scripts;
mod settings;
mod sheet;
#[doc(hidden)]
pub mod source;
mod tables;
#[doc(hidden)]
pub mod tree;
mod values;

pub use assemble::{Content, ModInput, Override, assemble};
pub use confine::{leaves_folder, paths_leading_out};
pub use data::{FileCache, ModData};
pub use emberkeep_script::suggest;
pub use manifest::{ModFolder, check_mod_id, is_device_name};
pub use order::{load_order, load_order_beside};
pub use problem::{Problem, Severity, printable};
pub use settings::Setting;
pub use sheet::{Clip, Sheet};
pub use tree::text_at;
pub use values::{Change, Datum, Form, Patched, SchemaOf, Step, Tunable};
