//! The world and its tick. It touches no file, clock or GPU.
//!
//! The host owns all state, and a tick is a pure function of that state and of [`Command`]s. So a
//! [`Keyframe`] and the commands since it rebuild any later moment.

pub mod catalog;
mod command;
mod definitions;
mod events;
pub mod frame;
mod history;
mod keyframe;
mod migrate;
mod notice;
pub mod observe;
mod program;
pub mod script;
mod services;
mod sim;
mod stage;
mod tick;
mod view;
mod world;

pub use command::{Command, Packed, Setup};
pub use history::{History, commands_in};
pub use keyframe::{Keyframe, Unsound};
pub use notice::{Fault, Notice};
pub use program::{LinkError, ModCode, ModSlot, OpenError, check_links};
pub use sim::{Digest, Sim, Status, Witness};
pub use world::{MAX_ENTITIES, Store};
