//! What the front keeps of a run.

use super::playback::Script;
use crate::event::TickTimes;
use crate::stored::{Keepsakes, Segment};
use crate::workshop::Loadout;
use emberkeep_api::Kind;
use emberkeep_sim::{Command, History, Keyframe, Setup, Store};
use std::collections::BTreeMap;

pub struct Run {
    pub setup: Setup,
    pub history: History,
    /// How many ticks have run.
    pub tick: u32,
    /// The furthest that the history reaches: more than `tick` after a rewind.
    pub head: u32,
    /// For the next tick.
    pub queued: Vec<Command>,
    /// Gives the commands in place of the player.
    pub script: Option<Script>,
    /// Whether the script's segment is over, even if the run ended before its last tick.
    pub at_script_end: bool,
    pub recording: Option<Vec<Segment>>,
    /// What mods have kept for later runs.
    pub kept: Store,
    /// Where that goes, if the run is played in earnest.
    pub keepsakes: Option<Keepsakes>,
    pub times: Histogram,
    pub over: bool,
    /// Whether it waits for a mod that it cannot do without.
    pub halted: bool,
    pub needs_hero: bool,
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
            recording: records.then(|| vec![Segment::new(loadout, keyframe.detached())]),
            history: History::new(keyframe),
            queued: Vec::new(),
            script: None,
            at_script_end: false,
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
            segments.push(Segment::new(loadout, keyframe.detached()));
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
