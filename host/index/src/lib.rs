//! Indexes of mods: folders of static files that anyone can publish, and that nobody need trust.
//! Nothing here runs a mod.
//!
//! A [`Publisher`] writes an index. [`Indexes`] holds what those of a player list. An [`Order`] is
//! turned into a [`Plan`], whose downloads are [`Fetched`] and then installed all at once.

mod address;
mod indexes;
mod listing;
mod page;
mod plan;
mod publish;
mod share;
mod solve;
mod transfer;

pub use address::Address;
pub use indexes::{Found, Indexes};
pub use listing::{About, Entry, Listing, Needs, Release, Trial};
pub use plan::{Fetched, Order, Pick, Plan};
pub use publish::Publisher;
pub use share::Share;
pub use transfer::Progress;
