//! The room and all that is in it, between one tick and the next.

pub mod blocks;
mod effects;
mod figures;
mod moment;
mod room;
mod sprites;
mod view;

pub use moment::Moment;
pub use view::{WorldView, still};
