//! Where the simulation and the runtimes meet. It knows neither: no world, library, script or
//! sandbox.
//!
//! A runtime implements [`ModCode`]. The simulation implements [`HostSide`], and lends it to each
//! call in a [`Batch`].

mod batch;
mod code;
mod describe;
mod host;
mod link;
mod soundness;
mod table;

pub use batch::{Batch, Lent, Part};
pub use code::{Halt, Instance, ModCode, ModSlot};
pub use describe::{describe_system, handler_name};
pub use host::{Census, HostFunctions, HostSide, Place, Records, SomeFunctions, Source};
pub use link::{HOST, LinkError, SharedTypes, check_links, link, qualified};
pub use soundness::{is_sound_schema, meddling};
