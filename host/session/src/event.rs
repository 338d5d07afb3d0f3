//! What a session tells its user. With `--json`, each is one line.

use emberkeep_api::{Checks, Outcome};
use emberkeep_content::Change;
use emberkeep_files::Problem;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Is told of each event as it happens, on any thread.
pub type Reporter = Arc<dyn Fn(&Event) + Send + Sync>;

/// Something that happened.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/commands.md describes the fields")]
pub enum Event {
    /// The compiler started on these mods.
    Building { mods: Vec<String> },
    /// It finished one crate.
    Compiled { name: String },
    /// It is done, for better or worse.
    Built { seconds: f32 },
    /// These mods are loaded, in this order.
    Started { mods: Vec<String> },
    /// Once a second in `dev`.
    Status { tick: u32, alive: BTreeMap<String, u32>, tick_ms: TickTimes },
    /// A mod said something.
    Log {
        #[serde(rename = "mod")]
        mod_id: String,
        message: String,
    },
    /// The game itself says something.
    Note { message: String },
    /// New code or data is running from this tick on.
    Reloaded {
        #[serde(rename = "mod")]
        mod_id: String,
        what: Changed,
        tick: u32,
        /// How long the swap held up the tick.
        swap_ms: f32,
    },
    /// That reload changed a value.
    Changed {
        #[serde(flatten)]
        change: Change,
        tick: u32,
    },
    /// Something is wrong, or a reload was refused.
    Problem(Problem),
    /// The problems reported so far for this mod, or for no mod, are past.
    ProblemsCleared {
        #[serde(rename = "mod")]
        mod_id: Option<String>,
    },
    /// A mod failed while it ran.
    Fault {
        #[serde(rename = "mod")]
        mod_id: String,
        kind: FaultKind,
        message: String,
        tick: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<u32>,
        /// The mod whose code failed, if it did so only because of this one.
        #[serde(skip_serializing_if = "Option::is_none")]
        failed_in: Option<String>,
        /// The folder of its report and replay.
        #[serde(skip)]
        report: Option<PathBuf>,
    },
    /// A mod, with all that it has spawned, takes this much of what a tick can bear.
    Slow {
        #[serde(rename = "mod")]
        mod_id: String,
        percent: u64,
        tick: u32,
    },
    /// The run goes on from this tick.
    Resumed { tick: u32, recovery_ms: f32 },
    /// The run ended, or was stopped.
    Summary(Summary),
}

/// What a reload changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Changed {
    Code,
    Data,
}

/// How a mod failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    /// It panicked.
    Panic,
    /// It took its process down: a segfault, an abort, a stack overflow or an `exit`.
    Crash,
    /// It never returned.
    Hang,
}

/// How a run stands.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Summary {
    pub tick: u32,
    pub outcome: Outcome,
    /// Sixteen hexadecimal digits, since JSON readers round large numbers.
    pub hash: String,
    pub score: u64,
    pub depth: u32,
    /// The id of the hero that it began with.
    pub hero: Option<String>,
    pub seed: u64,
    pub alive: BTreeMap<String, u32>,
    pub tick_ms: TickTimes,
    pub checks: Checks,
}

/// How long ticks took, in milliseconds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[allow(missing_docs)]
pub struct TickTimes {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}
