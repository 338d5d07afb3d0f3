//! What the front keeps of a run.

use super::playback::Playback;
use crate::event::TickTimes;
use crate::protocol::Advanced;
use crate::stored::{Keepsakes, Segment};
use emberkeep_api::{Id, Kind};
use emberkeep_content::Content;
use emberkeep_sim::frame::{Scene, Sprite};
use emberkeep_sim::{Command, Digest, History, Keyframe, Setup, Store, commands_in};
use emberkeep_workshop::Loadout;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

/// One tick, to draw.
#[derive(Clone, Debug)]
pub struct Frame {
    /// All but the sprites.
    pub scene: Scene,
    /// The picture of each entity.
    pub sprites: Vec<Sprite>,
    /// The run's seed.
    pub seed: u64,
    /// The run's rules.
    pub rules: Id,
    /// When it arrived.
    pub at: Instant,
}

pub struct Run {
    pub setup: Setup,
    pub history: History,
    /// How many ticks have run.
    pub tick: u32,
    /// The furthest that the history reaches: more than `tick` after a rewind.
    pub head: u32,
    /// For the next tick.
    pub queued: Vec<Command>,
    pub playback: Option<Playback>,
    /// Whether the playback's segment is over, even if the run ended before its last tick.
    pub at_segment_end: bool,
    pub recording: Option<Vec<Segment>>,
    /// What mods have kept for later runs.
    pub kept: Store,
    /// Where that goes, if the run is played in earnest.
    pub keepsakes: Option<Keepsakes>,
    pub times: Histogram,
    pub over: bool,
    /// Whether it waits for a mod that it cannot do without.
    pub halted: bool,
    needs_hero: bool,
    pub concluded: bool,
    /// Failures in a row that no mod was to blame for, and the tick of the last.
    pub host_failures: (u32, u32),
}

impl Run {
    pub fn new(keyframe: Keyframe, loadout: &Loadout, records: bool) -> Self {
        Self {
            setup: keyframe.setup(),
            tick: keyframe.tick,
            head: keyframe.tick,
            recording: records.then(|| vec![Segment::new(loadout, keyframe.clone())]),
            history: History::new(keyframe),
            queued: Vec::new(),
            playback: None,
            at_segment_end: false,
            kept: Store::new(),
            keepsakes: None,
            times: Histogram::default(),
            over: false,
            halted: false,
            needs_hero: loadout.content.of_kind(Kind::Hero).next().is_some(),
            concluded: false,
            host_failures: (0, 0),
        }
    }

    /// What it cannot do without, and these mods do not have.
    pub fn lacks(&self, content: &Content) -> Option<&'static str> {
        if content.definition(self.setup.rules).is_none() {
            return Some("rules");
        }
        (self.needs_hero && content.of_kind(Kind::Hero).next().is_none()).then_some("hero")
    }

    /// Logs the commands for these ticks, which are the next, and returns them.
    pub fn log_commands(&mut self, ticks: Range<u32>) -> Vec<(u32, Command)> {
        if let Some(playback) = &self.playback {
            self.history.forget_commands_from(ticks.start);
            self.queued.clear();
            for (tick, command) in commands_in(&playback.segment().commands, ticks.clone()) {
                self.history.record(*tick, command.clone());
            }
        }
        self.queued.drain(..).for_each(|command| self.history.record(ticks.start, command));
        self.history.commands(ticks).to_vec()
    }

    /// Takes in ticks that have run for the first time.
    pub fn take_in(&mut self, done: &mut Advanced) {
        self.record(self.tick..done.tick, &done.digests);
        (self.tick, self.head, self.over) = (done.tick, done.tick, done.over);
        self.keep(std::mem::take(&mut done.keepsakes));
        done.nanos.drain(..).for_each(|nanos| self.times.add(nanos));
        // A run that ends within a playback is over only if the playback is.
        let playback = self.playback.as_ref();
        if let Some(playback) = playback.filter(|it| self.over || self.tick >= it.segment().end) {
            (self.over, self.at_segment_end) = (!playback.goes_on(), true);
        }
    }

    pub fn record(&mut self, ticks: Range<u32>, digests: &[Digest]) {
        if let Some(segment) = self.recording.as_mut().and_then(|segments| segments.last_mut()) {
            segment.extend(self.history.commands(ticks), digests);
        }
    }

    /// Notes that the mods have just been edited.
    pub fn note_edit(&mut self) {
        let earlier = self.recording.iter_mut().flatten().rev().skip(1);
        earlier.for_each(|segment| segment.is_before_edit = true);
    }

    pub fn frame_of(&self, done: Advanced) -> Option<Frame> {
        let ((scene, sprites), Setup { seed, rules, .. }) = (done.picture?, self.setup);
        let sprites = std::sync::Arc::unwrap_or_clone(sprites.0);
        Some(Frame { scene, sprites, seed, rules, at: Instant::now() })
    }

    /// Takes in what mods have just stored for later runs.
    pub fn keep(&mut self, changed: Store) {
        if let Some(keepsakes) = self.keepsakes.as_ref().filter(|_| !changed.is_empty()) {
            keepsakes.keep(changed.clone());
        }
        self.kept.extend(changed);
    }

    /// Goes on from a keyframe that the ticks so far do not lead to: after a reload, a rewind or a fault.
    pub fn branch(&mut self, keyframe: Keyframe, loadout: &Loadout) {
        // The commands of a tick that failed are kept for its second try, but not those of a future.
        let rewound = keyframe.tick < self.head;
        self.history.forget_commands_from(keyframe.tick + u32::from(!rewound));
        (self.tick, self.head) = (keyframe.tick, keyframe.tick);
        if let Some(segments) = &mut self.recording {
            segments.pop_if(|last| last.end == last.start.tick);
            segments.push(Segment::new(loadout, keyframe.clone()));
        }
        self.history.add(keyframe);
    }
}

/// Tick times to three significant figures, so that a run of any length takes little room.
#[derive(Default)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    pub fn add(&mut self, nanos: u64) {
        let unit = 10_u64.pow(nanos.max(1).ilog10().saturating_sub(2));
        *self.0.entry(nanos / unit * unit).or_default() += 1;
    }

    pub fn figures(&self) -> TickTimes {
        let total: u64 = self.0.values().sum();
        let percentile = |percent: u64| {
            let mut seen = 0;
            let found = self.0.iter().find(|&(_, count)| {
                seen += count;
                seen * 100 >= total * percent
            });
            found.map_or(0.0, |(&nanos, _)| nanos as f64 / 1e6)
        };
        TickTimes { p50: percentile(50), p99: percentile(99), max: percentile(100) }
    }
}
