//! What a window's developer tools are told of a live run.

use super::{Session, Update};
use emberkeep_api::{Entity, Vec2};
use emberkeep_sim::observe::{Geometry, Inspection, Survey};

/// How many ticks pass between two lists of the entities, and between two sets of timings.
const PERIOD: u32 = 15;

/// What a window wants to be told. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    /// The entity to inspect at each tick, unless it is [`Entity::NONE`].
    pub entity: Entity,
    /// Whether to list the entities, a few times a second.
    pub entities: bool,
    /// The shapes to send at each tick.
    pub survey: Option<Survey>,
    /// The events to keep a journal of.
    pub events: Vec<String>,
    /// Whether to time each system.
    pub timings: bool,
}

/// What a [`Watch`] asks for at each tick.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// How many ticks have run.
    pub tick: u32,
    /// The entity that was asked for.
    pub entity: Entity,
    /// That entity, unless it is gone.
    pub inspection: Option<Inspection>,
    /// The shapes.
    pub geometry: Geometry,
}

#[derive(Default)]
pub struct Watcher {
    watch: Watch,
    /// The tick that the window's journal reaches to.
    told: u32,
}

impl Watcher {
    pub fn set(&mut self, watch: Watch, session: &mut Session, publish: &dyn Fn(Update)) {
        session.keep_journal(&watch.events);
        session.keep_timings(watch.timings);
        // A camera that moves changes the survey at every frame, and the next tick will answer it.
        let place_apart = |it: &Watch| Watch {
            survey: it.survey.clone().map(|it| Survey { area: [Vec2::ZERO; 2], ..it }),
            ..it.clone()
        };
        let is_new = place_apart(&watch) != place_apart(&self.watch);
        self.watch = watch;
        if is_new {
            self.report(0, session, publish);
        }
    }

    /// Follows the last `ticks` ticks, or with none a change made between ticks.
    pub fn report(&mut self, ticks: u32, session: &mut Session, publish: &dyn Fn(Update)) {
        let Watch { entity, entities, ref survey, timings, .. } = self.watch;
        let tick = session.tick();
        if entity != Entity::NONE || survey.is_some() {
            let inspection = (entity != Entity::NONE).then(|| session.inspect(entity)).flatten();
            let geometry = survey.clone().map(|it| session.survey(it)).unwrap_or_default();
            publish(Update::Sighting(Box::new(Sighting { tick, entity, inspection, geometry })));
        }
        if entities && (ticks == 0 || tick % PERIOD == 1) {
            publish(Update::Entities(session.entities()));
        }
        if ticks == 0 {
            return;
        }
        if timings && tick.is_multiple_of(PERIOD) {
            publish(Update::Timings(session.take_timings()));
        }
        let (from, entries) = (tick.saturating_sub(ticks), session.take_journal());
        if from < std::mem::replace(&mut self.told, tick) || !entries.is_empty() {
            publish(Update::Journal { from, entries });
        }
    }
}
