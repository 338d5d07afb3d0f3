//! A mod's code, however it is run.

use crate::batch::{Batch, Part};
use emberkeep_abi::declare::{Declarations, Panic};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One build of one mod. Any number of runs can share it.
pub trait ModCode: Send + Sync {
    /// What it registered. Linking checks these, so they need not be sound.
    fn declarations(&self) -> &Declarations;

    /// Makes what one run calls, until its next reload or restore. It runs between two ticks, so
    /// what is slow or can fail should wait for the first call.
    fn start(self: Arc<Self>) -> Box<dyn Instance>;

    /// Whether it is to blame if the process crashes or hangs while it runs.
    fn needs_witness(&self) -> bool {
        true
    }

    /// Whether the system of this number can be run by [`run_part`](Self::run_part).
    fn can_split(&self, _system: u32) -> bool {
        false
    }

    /// Runs a stretch of a system's rows, on any thread. See [`emberkeep_abi::PART`].
    fn run_part(&self, _system: u32, _part: Part<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// How many bytes its own components can take in the world.
    fn state_limit(&self) -> Option<usize> {
        None
    }
}

/// A mod's code within one run. Nothing that it keeps from tick to tick may affect a result.
pub trait Instance: Send {
    /// Runs the declared system of this number, for a batch that is never empty. Returns the steps
    /// that it has counted, with the work that it took from the host.
    fn run(&mut self, system: u32, batch: Batch<'_>) -> Result<u64, Halt>;

    /// Gives it a whole tick's allowance again, for a presentation mod that draws a still picture anew.
    fn refill(&mut self) {}

    /// Whether it will do nothing more in this tick, so that no rows need be gathered for it.
    fn is_spent(&self, _tick: u32) -> bool {
        false
    }
}

/// Why a call did not end as it should. Its tick is then half done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Halt {
    /// It panicked.
    Panic(Panic),
    /// It ran for too long, as the text tells the player.
    Hang(String),
    /// It did something else that it cannot go on from, as the text tells the player.
    Crash(String),
}

/// Some code, and whose it is. A mod with both Rust and scripts has two.
#[derive(Clone)]
pub struct ModSlot {
    /// The mod.
    pub id: String,
    /// Its code.
    pub code: Arc<dyn ModCode>,
}
