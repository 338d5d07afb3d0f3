//! The components, events and records through which mods meet the host and each other.
//!
//! Compiled mods work on these in place, so each only ever gains fields or variants at its end. To
//! a mod that was built before it, a new variant reads as the default.

mod body;
mod combat;
mod definition;
mod events;
mod figure;
mod run;
mod space;

pub use body::{Body, Intent, Layers, Look, Mobility, Motor, Progress, Team};
pub use combat::{Effect, Health, Part, Shot};
pub use definition::{Definition, FieldValue, Identity, Kind, PoolEntry, StatShare};
pub use events::{
    Chosen, Damage, Despawned, Died, Healed, HitWall, RoomEntered, RunEnded, RunStarted, Spawned,
    Telegraph, Touch,
};
pub use figure::{Align, Anchor, Figure, FigureKind, Plane};
pub use run::{Action, Actions, Checks, Input, Offer, Outcome, Player, Room, Run};
pub use space::{Area, Filter, Ground, Hit, Marker, Target, Tile};

/// Every mod declares all of these, so the host can check its idea of them.
pub(crate) fn register(game: &mut crate::Registry) {
    macro_rules! each {
        ($register:ident: $($ty:ty),*) => { $(game.$register::<$ty>();)* };
    }
    each!(component: Identity, Body, Motor, Look, Health, Shot, Effect, Part);
    each!(component: Run, Input, Offer, Room, Checks);
    each!(event: Spawned, Despawned, HitWall, Touch, Damage, Died, Healed, Telegraph);
    each!(event: RunStarted, RunEnded, RoomEntered, Chosen);
}
