//! Looking into the run, by message.

use super::Session;
use crate::protocol::{Advanced, Observe, Reply, Request};
use emberkeep_api::{Entity, Vec2};
use emberkeep_sim::observe::{
    Answer, EditError, Entry, Geometry, Inspection, Listing, Question, Survey, Timing, Value,
};
use std::collections::BTreeMap;

/// Past this many entries that nobody has taken, the oldest are dropped.
const MAX_KEPT: usize = 1 << 20;

/// Where the time of some ticks went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timings {
    /// How many ticks there were.
    pub ticks: u32,
    /// What they took in all.
    pub nanos: u64,
    /// What the longest took.
    pub longest_nanos: u64,
    /// What each system and each of the host's passes took of that.
    pub parts: Vec<Timing>,
}

/// What is being observed, and what has gathered.
#[derive(Default)]
pub struct Observer {
    pub wanted: Observe,
    entries: Vec<Entry>,
    /// The tick that the journal reaches to.
    reached: u32,
    timings: Timings,
    parts: BTreeMap<(Option<String>, String), u64>,
}

impl Observer {
    pub fn begin_run(&mut self, tick: u32) {
        *self = Self { wanted: std::mem::take(&mut self.wanted), reached: tick, ..Self::default() };
    }

    /// Takes in ticks that ran for the first time, or in place of some that were rewound.
    pub fn note_new(&mut self, start: u32, done: &mut Advanced) {
        self.entries.truncate(self.entries.partition_point(|entry| entry.tick < start));
        self.reached = start;
        self.note_rebuilt(done);
        if self.wanted.timings {
            self.timings.ticks += done.nanos.len() as u32;
            for &nanos in &done.nanos {
                self.timings.nanos += nanos;
                self.timings.longest_nanos = self.timings.longest_nanos.max(nanos);
            }
            for Timing { mod_id, name, nanos } in done.timings.drain(..) {
                *self.parts.entry((mod_id, name)).or_default() += nanos;
            }
        }
    }

    /// What to observe while ticks up to `end` are simulated again: a fault loses the entries of the
    /// good ticks that were asked for along with it.
    pub fn wanted_again(&self, end: u32) -> Observe {
        let events = if end > self.reached { self.wanted.events.clone() } else { Vec::new() };
        Observe { events, timings: false }
    }

    pub fn note_rebuilt(&mut self, done: &mut Advanced) {
        let reached = self.reached;
        self.entries.extend(done.journal.drain(..).filter(|entry| entry.tick >= reached));
        self.entries.drain(..self.entries.len().saturating_sub(MAX_KEPT));
        self.reached = reached.max(done.tick);
    }
}

impl Session {
    /// Keeps a journal of these events from the next tick on, in this run and later ones. Each is
    /// `mod:Type`, such as `emberkeep:Damage`, or `*` for all. With none, it stops.
    pub fn keep_journal(&mut self, events: &[impl AsRef<str>]) {
        self.observer.wanted.events = events.iter().map(|it| it.as_ref().to_owned()).collect();
    }

    /// Takes this run's entries since the last call, in order. Each is there once, however often a
    /// fault has had its tick simulated; those of a future that was rewound and left are not.
    pub fn take_journal(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.observer.entries)
    }

    /// Says whether to time each system.
    pub fn keep_timings(&mut self, timings: bool) {
        self.observer.wanted.timings = timings;
    }

    /// Takes the timings since the last call.
    pub fn take_timings(&mut self) -> Timings {
        let parts = std::mem::take(&mut self.observer.parts).into_iter();
        let parts = parts.map(|((mod_id, name), nanos)| Timing { mod_id, name, nanos }).collect();
        Timings { parts, ..std::mem::take(&mut self.observer.timings) }
    }

    fn ask_about(&mut self, question: Question) -> Option<Answer> {
        let reply = self.ask_surely(|| Request::Ask(question.clone()))?;
        if let Reply::Answer(answer) = reply { answer } else { None }
    }

    fn ask_for_inspection(&mut self, question: Question) -> Option<Inspection> {
        if let Answer::Inspection(found) = self.ask_about(question)? { found } else { None }
    }

    /// Every entity of the run, upgrades and statuses included, but for dormant ones.
    pub fn entities(&mut self) -> Vec<Listing> {
        let Some(Answer::Entities(all)) = self.ask_about(Question::Entities) else { return vec![] };
        all
    }

    /// An entity's components, upgrades, statuses and stats, while it lives.
    pub fn inspect(&mut self, entity: Entity) -> Option<Inspection> {
        self.ask_for_inspection(Question::Inspect(entity))
    }

    /// The same of the body at a place, or within a little of it.
    pub fn inspect_at(&mut self, place: Vec2) -> Option<Inspection> {
        self.ask_for_inspection(Question::At(place))
    }

    /// The same of the world's own entity, which has the globals and the rules' state.
    pub fn globals(&mut self) -> Option<Inspection> {
        self.ask_for_inspection(Question::Globals)
    }

    /// The names of the events that the mods in the run know, the API's included.
    pub fn event_names(&mut self) -> Vec<String> {
        let Some(Answer::Events(names)) = self.ask_about(Question::Events) else { return vec![] };
        names
    }

    /// What collision, paths and avoidance see.
    pub fn survey(&mut self, survey: Survey) -> Geometry {
        match self.ask_about(Question::Survey(survey)) {
            Some(Answer::Geometry(geometry)) => geometry,
            _ => Geometry::default(),
        }
    }

    /// Sets a field, such as `Health.current`, at the start of the next tick.
    pub fn edit(&mut self, entity: Entity, path: &str, value: &Value) -> Result<(), EditError> {
        let gone = || EditError(format!("cannot set {path}: the entity is gone"));
        let command = self.inspect(entity).ok_or_else(gone)?.edit(path, value)?;
        self.command(command);
        Ok(())
    }
}
