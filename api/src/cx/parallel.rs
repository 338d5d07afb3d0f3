//! The context of a function whose entities can run side by side.

use super::Cx;
use crate::glue::{Batch, Row};
use crate::{
    Actor, Area, Entity, Filter, Hit, Id, Mobility, Name, Positioned, Room, Run, Seconds, Target,
    Tile, Timer, Vec2,
};
use std::ops::Range;

/// The game, as a function sees it that can run for many entities at once, on several threads.
///
/// It has what a [`Cx`] can only read, but for other entities' components, which may be changing.
/// The function changes its own entity at once, and anything else [`later`](Self::later). So the
/// result is the same for any number of threads, and in the sandbox.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn register(game: &mut Registry) {
///     game.enemy::<(), ()>("gnat").think_in_parallel(think);
/// }
///
/// fn think(cx: &mut ParallelCx, me: &mut Actor, _: &mut (), _: &()) {
///     let Some(prey) = cx.nearest_foe(me, 10.0) else { return me.wander() };
///     me.chase(prey);
///     if cx.chance(0.01) {
///         let aim = me.direction_to(prey);
///         cx.later(move |cx| _ = cx.fire("sting", aim));
///     }
/// }
/// ```
pub struct ParallelCx {
    cx: Cx,
    later: Vec<Later>,
}

/// A function, with all of its context but the host.
struct Later {
    run: Box<dyn FnOnce(&mut Cx) + Send>,
    this: Entity,
    actor: Entity,
    stacks: u32,
    dice: u64,
}

macro_rules! as_in_cx {
    (reads $name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {
        #[doc = concat!("See [`Cx::", stringify!($name), "`].")]
        #[inline]
        #[track_caller]
        pub fn $name(&self, $($argument: $type),*) -> $result {
            self.cx.$name($($argument),*)
        }
    };
    (rolls $name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {
        #[doc = concat!("See [`Cx::", stringify!($name), "`].")]
        #[inline]
        pub fn $name(&mut self, $($argument: $type),*) -> $result {
            self.cx.$name($($argument),*)
        }
    };
    ($($reference:tt { $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)* })*) => {
        $($(as_in_cx!($reference $name($($argument: $type),*) -> $result);)*)*
    };
}

impl ParallelCx {
    #[inline]
    pub(crate) fn each_row(batch: &Batch<'_>, run: impl Fn(&mut Self, &Row)) {
        let each = |row: &Row, later: &mut Vec<Later>| {
            let mut cx = Self { cx: Cx::new(batch, row), later: std::mem::take(later) };
            run(&mut cx, row);
            *later = cx.later;
        };
        batch.each_row_then(each, |Later { run, this, actor, stacks, dice }| {
            let (host, world) = (batch.host(), Entity(batch.call().world));
            run(&mut Cx { host, world, this, actor, stacks, dice });
        });
    }

    /// Runs a function with the whole [`Cx`], once every entity has had its turn and before the next
    /// system. They run one at a time, in the order of their entities.
    pub fn later(&mut self, run: impl FnOnce(&mut Cx) + Send + 'static) {
        let (dice, Cx { this, actor, stacks, .. }) = (self.cx.random_bits(), &self.cx);
        self.later.push(Later {
            run: Box::new(run),
            this: *this,
            actor: *actor,
            stacks: *stacks,
            dice,
        });
    }

    as_in_cx! {
        reads {
            fn me() -> Entity;
            fn this() -> Entity;
            fn stacks() -> u32;
            fn tick() -> u32;
            fn time() -> Seconds;
            fn now() -> Timer;
            fn after(delay: Seconds) -> Timer;
            fn is_due(timer: Timer) -> bool;
            fn every(timer: &mut Timer, period: Seconds) -> bool;
            fn until(timer: Timer) -> Seconds;
            fn since(timer: Timer) -> Seconds;

            fn run() -> Run;
            fn hero() -> Option<Entity>;
            fn room() -> Room;
            fn tile(place: impl Positioned) -> Tile;

            fn is_alive(entity: Entity) -> bool;
            fn id_of(entity: Entity) -> Option<Id>;
            fn owner_of(entity: Entity) -> Entity;
            fn whole_of(entity: Entity) -> Entity;
            fn age_of(entity: Entity) -> Seconds;
            fn has_tag(entity: Entity, tag: impl Into<Name>) -> bool;
            fn stat(entity: Entity, stat: impl Into<Name>) -> f32;

            fn nearest(filter: Filter, place: impl Positioned, range: f32) -> Option<Target>;
            fn k_nearest(filter: Filter, place: impl Positioned, range: f32, count: u32) -> Vec<Target>;
            fn nearest_foe(me: &Actor, range: f32) -> Option<Target>;
            fn nearest_visible_foe(me: &Actor, range: f32) -> Option<Target>;
            fn overlapping(filter: Filter, area: Area) -> Vec<Target>;
            fn cast(filter: Filter, area: Area, travel: Vec2, mobility: Mobility) -> Option<Hit>;
            fn ray(filter: Filter, from: impl Positioned, to: impl Positioned) -> Option<Hit>;
            fn line_of_sight(from: impl Positioned, to: impl Positioned) -> bool;
        }
        rolls {
            fn random(range: Range<f32>) -> f32;
            fn chance(probability: f32) -> bool;
            fn random_below(count: usize) -> usize;
            fn random_direction() -> Vec2;
        }
    }
}
