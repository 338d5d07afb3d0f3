//! A run, stopped between two ticks.

use super::conditions::Conditions;
use super::container::Format;
use emberkeep_files::Problem;
use emberkeep_mods::ModInfo;
use emberkeep_sim::Keyframe;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::path::Path;

const FORMAT: Format = Format { noun: "save", magic: b"Emberkeep save  ", version: 2 };

/// A saved run. It carries its schemas, so it opens under other versions of its mods.
#[derive(Clone)]
pub struct Save {
    pub(crate) conditions: Conditions,
    pub(crate) mods: Vec<ModInfo>,
    pub(crate) keyframe: Keyframe,
}

#[derive(Serialize, Deserialize)]
struct Body {
    conditions: Conditions,
    mods: Vec<ModInfo>,
    world: ByteBuf,
}

impl Save {
    /// Reads and checks a save.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let Body { conditions, mods, world } = FORMAT.read(path)?;
        let keyframe = Keyframe::from_stored(&world).map_err(|flaw| FORMAT.damaged(path, flaw))?;
        Ok(Self { conditions, mods, keyframe })
    }

    /// Checks that one at `path` would replace none of the `inputs`, and nothing but another save.
    pub fn check_output<'a>(
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Problem> {
        FORMAT.check_output(path, inputs)
    }

    /// Writes it whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        let (conditions, mods) = (self.conditions.clone(), self.mods.clone());
        FORMAT.write(path, &Body { conditions, mods, world: self.keyframe.to_stored().into() })
    }

    /// The same, on a thread that does nothing else. For a large world, that thread gives way to the game's.
    pub fn write_in_background(&self, path: &Path) -> Result<(), Problem> {
        // There a priority is each thread's own. If it cannot be set, only a frame is late.
        #[cfg(target_os = "linux")]
        if self.keyframe.bytes().len() > 1 << 20 {
            let _ = rustix::process::setpriority_process(None, 10);
        }
        self.write(path)
    }

    /// The mods that it was made with.
    pub fn made_with(&self) -> Vec<ModInfo> {
        self.mods.clone()
    }

    /// The world that it holds.
    pub fn keyframe(&self) -> &Keyframe {
        &self.keyframe
    }
}
