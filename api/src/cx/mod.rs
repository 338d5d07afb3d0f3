//! All that a running system can ask and do. Each file here holds one family of methods.

mod actions;
mod combat;
mod definitions;
mod entities;
mod parallel;
mod present;
mod random;
mod room;
mod run;
mod screens;
mod space;
mod store;
mod variables;

pub use definitions::IntoId;
pub use parallel::ParallelCx;
pub use space::{AreaQuery, NearestQuery, PlaceQuery, PlaceQuestion};
pub use store::Scope;

use crate::glue::{Batch, Bytes, Host, Row, Sink, call, expect_declared};
use crate::{Entity, Event, Seconds, State, Timer};

/// The game, as a running system sees it.
///
/// Spawns and changes to components take effect at once. Events are handled when the phase ends.
/// Despawns, removals, and changes to the room wait for the end of the tick.
///
/// | To | Start from |
/// |---|---|
/// | Keep time | [`after`](Self::after), [`is_due`](Self::is_due), [`every`](Self::every) |
/// | Make and change things | [`spawn`](Self::spawn), [`get`](Self::get), [`update`](Self::update), [`global`](Self::global) |
/// | Fight | [`fire`](Self::fire), [`damage`](Self::damage), [`inflict`](Self::inflict), [`stat`](Self::stat) |
/// | Find things | [`nearest`](Self::nearest), [`overlapping`](Self::overlapping), [`ray`](Self::ray) |
/// | Roll dice | [`chance`](Self::chance), [`random`](Self::random), [`draw_from`](Self::draw_from) |
/// | Be seen and heard | [`draw`](Self::draw), [`telegraph_circle`](Self::telegraph_circle), [`play_sound`](Self::play_sound) |
/// | Hear the player | [`input`](Self::input), [`pressed`](Self::pressed), [`cursor`](Self::cursor) |
/// | Make a screen | [`group`](Self::group), [`page`](Self::page) |
/// | Run a game | [`enter_room`](Self::enter_room), [`offer`](Self::offer), [`end_run`](Self::end_run) |
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn think(cx: &mut Cx, me: &mut Actor, _: &mut (), _: &()) {
///     let Some(prey) = cx.nearest_visible_foe(me, 8.0) else { return me.wander() };
///     if cx.chance(0.02) {
///         cx.fire("spit", me.direction_to(prey));
///         cx.play_sound("sounds/spit.wav");
///     }
/// }
/// ```
pub struct Cx {
    host: Host,
    world: Entity,
    this: Entity,
    actor: Entity,
    stacks: u32,
    dice: u64,
}

impl Cx {
    #[inline]
    pub(crate) fn new(batch: &Batch<'_>, row: &Row) -> Self {
        let call = batch.call();
        Self {
            host: batch.host(),
            world: Entity(call.world),
            this: Entity(row.entity),
            actor: Entity(row.actor),
            stacks: row.stacks,
            dice: call.salt ^ random::scramble(row.entity),
        }
    }

    #[inline]
    pub(crate) fn each_row(batch: &Batch<'_>, run: impl Fn(&mut Self, &Row)) {
        batch.each_row(|row| run(&mut Self::new(batch, row), row));
    }

    /// The entity that this function runs for; for an upgrade or status, its holder.
    #[inline]
    pub fn me(&self) -> Entity {
        self.actor
    }

    /// The entity whose state this function was lent: the upgrade or status itself, if it is one.
    pub fn this(&self) -> Entity {
        self.this
    }

    /// How many times this upgrade or status is held.
    pub fn stacks(&self) -> u32 {
        self.stacks
    }

    /// The number of this tick, from 0.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.host.tick
    }

    /// How long the run has lasted.
    pub fn time(&self) -> Seconds {
        Seconds::from_ticks(self.tick())
    }

    /// A timer that is due now.
    #[inline]
    pub fn now(&self) -> Timer {
        Timer(self.tick())
    }

    /// A timer that is due after this long.
    #[inline]
    pub fn after(&self, delay: Seconds) -> Timer {
        Timer(self.tick().saturating_add(delay.ticks()))
    }

    /// Whether a timer's moment has come.
    #[inline]
    pub fn is_due(&self, timer: Timer) -> bool {
        timer <= self.now()
    }

    /// True once in each `period`: if `timer` is due, it is set again.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// # #[derive(State, Default)]
    /// # struct Turret { reloaded: Timer }
    /// # fn example(cx: &mut Cx, turret: &mut Turret) {
    /// if cx.every(&mut turret.reloaded, Seconds(1.5)) {
    ///     cx.fire("bolt", Vec2::X);
    /// }
    /// # }
    /// ```
    #[inline]
    pub fn every(&self, timer: &mut Timer, period: Seconds) -> bool {
        let due = self.is_due(*timer);
        if due {
            *timer = self.after(period);
        }
        due
    }

    /// How long until a timer is due; zero if it is.
    pub fn until(&self, timer: Timer) -> Seconds {
        Seconds::from_ticks(timer.0.saturating_sub(self.tick()))
    }

    /// How long a timer has been due; zero if it is not.
    pub fn since(&self, timer: Timer) -> Seconds {
        Seconds::from_ticks(self.tick().saturating_sub(timer.0))
    }

    /// Sends an event. It passes through every modifier, takes effect, then reaches observers.
    #[track_caller]
    pub fn emit<E: Event>(&mut self, event: E) {
        let declared = packed(&event, |bytes| call!(self.host, emit(E::KEY, bytes)));
        expect_declared(declared, E::NAME, "event");
    }

    /// In a modifier, stops the event: it has no effect, and nobody else hears of it.
    pub fn cancel(&mut self) {
        call!(self.host, cancel());
    }

    /// In an [override](crate::Registry::overriding), runs the handlers that this one replaces.
    pub fn original(&mut self) {
        raw(|sink| call!(self.host, original(self.this.0, [].as_slice().into(), sink)));
    }

    /// The same in a modifier, whose event they may change.
    pub fn original_with<E: Event>(&mut self, event: &mut E) {
        let ask =
            |bytes: Bytes<'_>| one(|sink| call!(self.host, original(self.this.0, bytes, sink)));
        if let Some(changed) = packed(event, ask) {
            *event = changed;
        }
    }

    /// Writes a line to the log.
    pub fn log(&self, message: impl std::fmt::Display) {
        call!(self.host, log(message.to_string().as_str().into()));
    }
}

/// Lends `value` as a record, without allocating unless it is large.
#[inline]
fn packed<T: State, R>(value: &T, send: impl FnOnce(Bytes<'_>) -> R) -> R {
    let (mut small, mut large) = ([0; 128], Vec::new());
    let bytes = small.get_mut(..T::SIZE).unwrap_or_else(|| {
        large.resize(T::SIZE, 0);
        &mut large
    });
    value.write(bytes);
    send((&*bytes).into())
}

/// Every record that the host sends in answer.
fn all<T: State>(ask: impl FnOnce(Sink<'_>)) -> Vec<T> {
    let mut answers = Vec::new();
    ask(Sink::new(&mut |bytes| answers.push(T::read(bytes))));
    answers
}

/// The one record that the host sends in answer, if it does.
#[inline]
fn one<T: State>(ask: impl FnOnce(Sink<'_>)) -> Option<T> {
    let mut answer = None;
    ask(Sink::new(&mut |bytes| answer = Some(T::read(bytes))));
    answer
}

/// The bytes that the host sends in answer, if it does.
fn raw(ask: impl FnOnce(Sink<'_>)) -> Option<Vec<u8>> {
    let mut answer = None;
    ask(Sink::new(&mut |bytes| answer = Some(bytes.to_vec())));
    answer
}

fn text(ask: impl FnOnce(Sink<'_>)) -> Option<String> {
    String::from_utf8(raw(ask)?).ok()
}
