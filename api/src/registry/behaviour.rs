//! The code behind one definition.

use super::{Registry, Shareable};
use crate::glue::{Batch, Row, Source};
use crate::{Actor, Component, Cx, Despawned, Entity, Event, ParallelCx, Phase, Spawned, Tuning};
use emberkeep_abi::declare::{Subject, Trigger};
use std::any::type_name_of_val;
use std::marker::PhantomData;

/// Adds functions to an enemy, hero, shot, prop, upgrade or status.
///
/// Each is lent the entity's state `S`, which is written back when it returns, and the tuning `T`.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// #[derive(Tuning)]
/// struct RageTuning { bonus: f32, lasts: Seconds }
///
/// #[derive(State, Default)]
/// struct Rage { until: Timer }
///
/// fn register(game: &mut Registry) {
///     game.upgrade::<Rage, RageTuning>("rage").on(anger).modify_caused(hit_harder);
/// }
///
/// fn anger(cx: &mut Cx, _: &Damage, rage: &mut Rage, tuning: &RageTuning) {
///     rage.until = cx.after(tuning.lasts);
/// }
///
/// fn hit_harder(cx: &mut Cx, hit: &mut Damage, rage: &mut Rage, tuning: &RageTuning) {
///     if !cx.is_due(rage.until) {
///         hit.amount += tuning.bonus * cx.stacks() as f32;
///     }
/// }
/// ```
pub struct Behaviour<'a, S, T> {
    game: &'a mut Registry,
    index: u32,
    wraps: bool,
    types: PhantomData<(S, T)>,
}

impl<'a, S: Component, T: Tuning> Behaviour<'a, S, T> {
    pub(super) fn new(game: &'a mut Registry, index: u32) -> Self {
        Self { game, index, wraps: false, types: PhantomData }
    }

    /// In an [override](Registry::overriding), says that the functions from here on call
    /// [`Cx::original`]. One that does not is reported when it hides another mod's.
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// In an override, switches off each handler that it does not have.
    pub fn outright(self) -> Self {
        self.game.declarations.outright.insert(self.index);
        self
    }

    /// Decides what to do, at each tick that it is not stunned.
    pub fn think(self, think: impl Fn(&mut Cx, &mut Actor, &mut S, &T) + Shareable) -> Self {
        self.during(Phase::Think, think)
    }

    /// Runs in a phase of each tick.
    pub fn during(
        self,
        phase: Phase,
        run: impl Fn(&mut Cx, &mut Actor, &mut S, &T) + Shareable,
    ) -> Self {
        let subject = Subject::Behaviour(self.index);
        self.game.name_next(type_name_of_val(&run));
        self.add(Trigger::Phase(phase), subject, move |batch, row, cx, state, tuning| {
            run(cx, &mut Actor::new(batch, row), state, tuning);
        })
    }

    /// As [`think`](Self::think), with thousands of entities shared among the threads.
    pub fn think_in_parallel(
        self,
        think: impl Fn(&mut ParallelCx, &mut Actor, &mut S, &T) + Shareable,
    ) -> Self {
        self.during_in_parallel(Phase::Think, think)
    }

    /// As [`during`](Self::during), with thousands of entities shared among the threads.
    pub fn during_in_parallel(
        self,
        phase: Phase,
        run: impl Fn(&mut ParallelCx, &mut Actor, &mut S, &T) + Shareable,
    ) -> Self {
        self.game.name_next(type_name_of_val(&run));
        self.game.split_next();
        let subject = Subject::Behaviour(self.index);
        self.add_batch(Trigger::Phase(phase), subject, move |batch| {
            ParallelCx::each_row(batch, |cx, row| {
                with_state(batch, row, |state, tuning| {
                    run(cx, &mut Actor::new(batch, row), state, tuning)
                });
            });
        })
    }

    /// Runs once, before it first thinks; for an upgrade or status, when it is first given.
    pub fn spawned(self, run: impl Fn(&mut Cx, &mut Actor, &mut S, &T) + Shareable) -> Self {
        self.own(|it: &Spawned| it.entity, run)
    }

    /// Runs once as it goes, however that comes about; for a status, also when it wears off.
    pub fn despawned(self, run: impl Fn(&mut Cx, &mut Actor, &mut S, &T) + Shareable) -> Self {
        self.own(|it: &Despawned| it.entity, run)
    }

    /// Hears each event that happens to it: one whose `entity` field names it.
    #[track_caller]
    pub fn on<E: Event>(self, observe: impl Fn(&mut Cx, &E, &mut S, &T) + Shareable) -> Self {
        self.observer(Subject::Behaviour, observe)
    }

    /// Hears each event that it causes: one whose `by` field names it.
    #[track_caller]
    pub fn on_caused<E: Event>(
        self,
        observe: impl Fn(&mut Cx, &E, &mut S, &T) + Shareable,
    ) -> Self {
        self.observer(Subject::CausedBy, observe)
    }

    /// Can change or [`Cx::cancel`] each event that is about to happen to it.
    #[track_caller]
    pub fn modify<E: Event>(
        self,
        modify: impl Fn(&mut Cx, &mut E, &mut S, &T) + Shareable,
    ) -> Self {
        self.modifier(Subject::Behaviour, modify)
    }

    /// Can change or [`Cx::cancel`] each event that it is about to cause.
    #[track_caller]
    pub fn modify_caused<E: Event>(
        self,
        modify: impl Fn(&mut Cx, &mut E, &mut S, &T) + Shareable,
    ) -> Self {
        self.modifier(Subject::CausedBy, modify)
    }

    /// An upgrade or status hears its holder's events too, which this leaves out.
    fn own<E: Event>(
        self,
        party: fn(&E) -> Entity,
        run: impl Fn(&mut Cx, &mut Actor, &mut S, &T) + Shareable,
    ) -> Self {
        let subject = Subject::Behaviour(self.index);
        self.game.name_next(type_name_of_val(&run));
        self.add(Trigger::Observe(E::KEY), subject, move |batch, row, cx, state, tuning| {
            if party(&batch.event()) == cx.this() {
                run(cx, &mut Actor::new(batch, row), state, tuning);
            }
        })
    }

    #[track_caller]
    fn observer<E: Event>(
        self,
        subject: fn(u32) -> Subject,
        observe: impl Fn(&mut Cx, &E, &mut S, &T) + Shareable,
    ) -> Self {
        self.game.event::<E>();
        let subject = subject(self.index);
        self.game.name_next(type_name_of_val(&observe));
        self.add(Trigger::Observe(E::KEY), subject, move |batch, _, cx, state, tuning| {
            observe(cx, &batch.event(), state, tuning);
        })
    }

    #[track_caller]
    fn modifier<E: Event>(
        self,
        subject: fn(u32) -> Subject,
        modify: impl Fn(&mut Cx, &mut E, &mut S, &T) + Shareable,
    ) -> Self {
        self.game.event::<E>();
        let subject = subject(self.index);
        self.game.name_next(type_name_of_val(&modify));
        self.add(Trigger::Modify(E::KEY), subject, move |batch, _, cx, state, tuning| {
            let mut event = batch.event();
            modify(cx, &mut event, state, tuning);
            batch.set_event(&event);
        })
    }

    /// The loop over entities is compiled into the mod, so one call serves a whole batch.
    fn add(
        self,
        trigger: Trigger,
        subject: Subject,
        each: impl Fn(&Batch<'_>, &Row, &mut Cx, &mut S, &T) + Shareable,
    ) -> Self {
        self.add_batch(trigger, subject, move |batch| {
            batch.each_row(|row| {
                with_state(batch, row, |state, tuning| {
                    each(batch, row, &mut Cx::new(batch, row), state, tuning)
                });
            });
        })
    }

    fn add_batch(
        self,
        trigger: Trigger,
        subject: Subject,
        run: impl Fn(&Batch<'_>) + Shareable,
    ) -> Self {
        let declarations = &mut self.game.declarations;
        declarations.wrappers.extend(self.wraps.then_some(declarations.systems.len() as u32));
        self.game.add(trigger, subject, Box::new(run));
        self
    }
}

#[inline(always)]
fn with_state<S: Component, T: Tuning>(batch: &Batch<'_>, row: &Row, run: impl FnOnce(&mut S, &T)) {
    let host = batch.host();
    let mut state = host.read(Source::Own(0), row.rows[0]);
    run(&mut state, &batch.tuning(row));
    host.write(Source::Own(0), row.rows[0], &state);
}

/// Adds functions to a way of playing. They share one state `S`, and hear every event.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn register(game: &mut Registry) {
///     game.rules::<(), ()>("duel").on(start).on(finish);
/// }
///
/// fn start(cx: &mut Cx, _: &RunStarted, _: &mut (), _: &()) {
///     cx.enter_room("pit");
///     cx.spawn("hero:hero", cx.room().start);
/// }
///
/// fn finish(cx: &mut Cx, death: &Died, _: &mut (), _: &()) {
///     cx.end_run(if death.entity == cx.run().hero { Outcome::Lost } else { Outcome::Won });
/// }
/// ```
pub struct Rules<'a, S, T>(Behaviour<'a, S, T>);

impl<'a, S: Component, T: Tuning> Rules<'a, S, T> {
    pub(super) fn new(game: &'a mut Registry, index: u32) -> Self {
        Self(Behaviour::new(game, index))
    }

    /// Runs in a phase of each tick.
    pub fn during(self, phase: Phase, run: impl Fn(&mut Cx, &mut S, &T) + Shareable) -> Self {
        self.0.game.name_next(type_name_of_val(&run));
        Self(self.0.during(phase, move |cx, _, state, tuning| run(cx, state, tuning)))
    }

    /// Hears every event of a type.
    #[track_caller]
    pub fn on<E: Event>(self, observe: impl Fn(&mut Cx, &E, &mut S, &T) + Shareable) -> Self {
        Self(self.0.on(observe))
    }

    /// Can change or [`Cx::cancel`] every event of a type.
    #[track_caller]
    pub fn modify<E: Event>(
        self,
        modify: impl Fn(&mut Cx, &mut E, &mut S, &T) + Shareable,
    ) -> Self {
        Self(self.0.modify(modify))
    }
}
