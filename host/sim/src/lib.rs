//! The world and its tick. It touches no file, clock or GPU, and knows no library, script or
//! sandbox: it calls mods through `emberkeep-boundary`.
//!
//! The host owns all state, and a tick is a pure function of that state and of [`Command`]s. So a
//! [`Keyframe`] and the commands since it rebuild any later moment.

// Each module uses only those in the groups above it.

// Plain data.
mod command;
mod events;
pub mod frame;
mod migrate;
mod notice;
mod share;

// The state of a run, and its owners.
mod definitions;
mod ledger;
mod levels;
mod output;
mod population;
mod site;
mod world;

// The host's rules, and what it works out from the state.
mod combat;
mod lifecycle;
mod queries;
mod reload;
mod seat;
mod stats;
mod stores;
mod view;

// All of that together, and the code that acts on it.
mod keyframe;
pub mod observe;
mod overrides;
mod picture;
mod program;
mod services;
mod stage;
mod system;
mod tick;

// What the outside holds.
mod history;
mod sim;

pub use command::{Command, Setup, Store};
pub use emberkeep_boundary::{Halt, LinkError, ModCode, ModSlot, check_links};
pub use emberkeep_catalog::{self as catalog, Packed};
pub use history::{History, commands_in};
pub use keyframe::{Keyframe, Unsound};
pub use levels::Levels;
pub use notice::{Fault, Notice};
pub use services::Witness;
pub use sim::{Digest, Sim, Status};
pub use world::MAX_ENTITIES;
