//! Write Emberkeep mods in plain safe Rust.
//!
//! The host owns all state, and a mod is only code and data. That is why a mod can be swapped while
//! the game runs: keep what must last in a [`State`](derive@State) struct, never in a `static`.
//!
//! ```
//! use emberkeep_api::prelude::*;
//!
//! /// Read from `[enemy.bat.tuning]` in the mod's `data/` folder.
//! #[derive(Tuning)]
//! struct BatTuning {
//!     sight: f32,
//!     rest: Seconds,
//! }
//!
//! /// Kept by the host for each bat.
//! #[derive(State, Default)]
//! struct Bat {
//!     rested: Timer,
//! }
//!
//! #[emberkeep_api::main]
//! fn register(game: &mut Registry) {
//!     game.enemy::<Bat, BatTuning>("bat").think(think).on_caused(rest_after_biting);
//! }
//!
//! fn think(cx: &mut Cx, me: &mut Actor, bat: &mut Bat, tuning: &BatTuning) {
//!     match cx.nearest_visible_foe(me, tuning.sight) {
//!         Some(prey) if cx.is_due(bat.rested) => me.chase(prey),
//!         Some(prey) => me.flee(prey),
//!         None => me.wander(),
//!     }
//! }
//!
//! fn rest_after_biting(cx: &mut Cx, _: &Damage, bat: &mut Bat, tuning: &BatTuning) {
//!     bat.rested = cx.after(tuning.rest);
//! }
//! # fn main() {}
//! ```
//!
//! [`Registry`] says what a mod can add, [`Cx`] what it can ask and do, and [`Actor`] how a body
//! moves. One tile is one unit, y points down, angles are radians, and a second has 60 ticks.

// The derives name this crate from inside it too.
extern crate self as emberkeep_api;

mod actor;
mod cx;
mod glue;
pub mod math;
mod registry;
mod state;
mod vocabulary;

pub use actor::{Actor, Positioned};
pub use cx::{Cx, IntoId, ParallelCx, Scope};
pub use emberkeep_abi::declare::Phase;
pub use emberkeep_macros::main;
pub use glam::{Vec2, vec2};
pub use registry::{Behaviour, ParallelSystem, Registry, Rules, Shareable, System};
pub use state::{
    Color, Component, Entity, Event, Id, List, Name, Seconds, State, TICKS_PER_SECOND, Timer,
    Tuning,
};
pub use vocabulary::*;

/// ```
/// # use emberkeep_api::prelude::*;
/// #[derive(State, Default)]
/// enum Mood { #[default] Asleep, Hunting }
///
/// #[derive(State, Default)]
/// struct Bear {
///     mood: Mood,
///     #[state(renamed_from = "target")]
///     prey: Option<Entity>,
///     haunts: List<Vec2, 4>,
/// }
/// ```
pub use emberkeep_macros::State;

/// ```
/// # use emberkeep_api::prelude::*;
/// #[derive(Tuning)]
/// struct BearTuning {
///     /// A designer sees this comment beside the value.
///     #[tuning(min = 0, max = 50)]
///     sight: f32,
///     #[tuning(default = Seconds(3.0))]
///     nap: Seconds,
///     cub: Option<Id>,
/// }
/// ```
pub use emberkeep_macros::Tuning;

/// ```
/// # use emberkeep_api::prelude::*;
/// /// Other mods know it as `bear:Woke`, if this one is `bear`.
/// #[derive(Event)]
/// struct Woke { entity: Entity, by: Entity }
///
/// fn register(game: &mut Registry) {
///     game.enemy::<(), ()>("bear")
///         .on(|cx, hit: &Damage, _, _| cx.emit(Woke { entity: hit.entity, by: hit.by }))
///         .on(|cx, _: &Woke, _, _| cx.play_sound("sounds/growl.wav"));
/// }
/// ```
pub use emberkeep_macros::Event;

/// Everything that a typical mod uses.
pub mod prelude {
    pub use crate::vocabulary::*;
    pub use crate::{
        Actor, Color, Cx, Entity, Event, Id, List, Name, ParallelCx, Phase, Positioned, Registry,
        Scope, Seconds, State, Timer, Tuning, Vec2, math, vec2,
    };
}

/// For the macros and the host. No promise covers these names.
#[doc(hidden)]
pub mod __private {
    pub use crate::cx::{AreaQuery, NearestQuery, PlaceQuery, PlaceQuestion};
    pub use crate::glue::entry::*;
    #[cfg(not(target_family = "wasm"))]
    pub use crate::glue::lend;
    pub use crate::registry::{declare_vocabulary, note_foreign_types};
    pub use crate::state::{Access, Named, enum_schema, hash, label, struct_schema};
    pub use emberkeep_abi as abi;
    pub use emberkeep_abi::schema::{Field, Schema};
}

/// Compiles the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/modding.md")]
struct Manual;
