//! Turns what is on disk into mods that can be played: it reads them, [builds](Builder) them,
//! [watches](Watcher) them, and keeps the newest [`Loadout`] that works.
//!
//! It runs none of their code, and knows no world.

mod archives;
mod bench;
mod builder;
mod cargo;
mod compiled;
mod fitting;
mod follow;
mod for_server;
mod forge;
mod kept;
mod loadout;
mod news;
mod rustc;
mod scanner;
mod sdk;
mod sources;
mod spelling;
mod target;
mod watcher;
mod workshop;

pub use builder::Builder;
pub use cargo::{Flavour, Progress};
pub use follow::follow_edits;
pub use for_server::{EncodedCatalog, LibraryFile};
pub use forge::{Build, Probe, Rejection, Trial};
pub use kept::Binary;
pub use loadout::{Loadout, Member};
pub use news::News;
pub use scanner::{Plan, mods_in};
pub use sdk::Sdk;
pub use sources::Sources;
pub use spelling::{Spelling, spell};
pub use target::{Rust, Target};
pub use watcher::Watcher;
pub use workshop::Workshop;
