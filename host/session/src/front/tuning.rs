//! Values and mods that are laid over a session while it runs.

use super::Session;
use super::recovery::Failure;
use emberkeep_content::Override;

impl Session {
    /// Lays these values over all others, in place of any given before, and waits until they are in
    /// play. A save keeps them as it does `--set`, and a replay has each from the tick that it came.
    pub fn tune(&mut self, values: Vec<Override>) {
        self.workshop.tune(values);
        self.catch_up();
    }

    /// Takes on the values that a stretch of a replay was played with.
    pub(super) fn retune(&mut self, values: &[Override]) -> Result<(), Failure> {
        match self.workshop.tune(values.into()) {
            true => self.install(self.workshop.loadout()),
            false => Ok(()),
        }
    }
}
