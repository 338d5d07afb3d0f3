//! Copies of the world, and the commands since.

use crate::Command;
use serde::{Deserialize, Serialize};

/// The whole world between two ticks, with the schemas needed to read it under other code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Keyframe {
    /// How many ticks had run.
    pub tick: u32,
    /// The encoded world.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// The latest keyframe and the commands since it: enough to rebuild any moment after it.
#[derive(Clone, Debug)]
pub struct History {
    keyframe: Keyframe,
    log: Vec<(u32, Command)>,
}

impl History {
    /// A history that starts at `keyframe`.
    pub fn new(keyframe: Keyframe) -> Self {
        Self { keyframe, log: Vec::new() }
    }

    /// Where it starts.
    pub fn keyframe(&self) -> &Keyframe {
        &self.keyframe
    }

    /// Each command with its tick, in order.
    pub fn log(&self) -> &[(u32, Command)] {
        &self.log
    }

    /// Notes a command that `tick` is given.
    pub fn record(&mut self, tick: u32, command: Command) {
        self.log.push((tick, command));
    }

    /// Moves the start up to `keyframe`, dropping the commands before it.
    pub fn advance(&mut self, keyframe: Keyframe) {
        self.log.retain(|(tick, _)| *tick >= keyframe.tick);
        self.keyframe = keyframe;
    }
}
