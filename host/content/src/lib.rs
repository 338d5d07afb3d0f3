//! Turns the mods' data, scripts, sprites, sounds and rooms into a catalog. It knows no world, and
//! neither builds nor runs any code.
//!
//! [`ModData::read`] parses one mod's files. [`assemble`] checks them all against each other and
//! against what the mods' code declares, and gives the [`Content`].

mod assemble;
mod buttons;
mod cache;
mod content;
mod data;
mod explain;
mod keys;
mod room_plan;
mod scripts;
mod settings;
mod sound;
mod sprites;
mod tables;
mod texts;
mod unread;
mod values;

pub use assemble::{ModInput, Override, assemble};
pub use buttons::{PadButton, key_named};
pub use cache::FileCache;
pub use content::Content;
pub use data::{Allowance, ModData};
pub use explain::json_schema::SchemaOf;
pub use explain::review::Change;
pub use explain::tunable::{Form, Step, Tunable};
pub use settings::Setting;
pub use sound::{Samples, Sound};
pub use sprites::{Clip, Pose, Sheet};
pub use texts::ModTexts;
pub use values::{Datum, Patched};
