//! Carrying what mods keep in the player's profile from one run to the next.

use super::Session;
use crate::event::Event;
use crate::stored::Keepsakes;
use emberkeep_sim::{Command, Store};

impl Session {
    /// What mods have kept for later runs, by the end of the last tick.
    pub fn keepsakes(&self) -> Store {
        self.run.as_ref().map(|run| run.kept.clone()).unwrap_or_default()
    }

    /// Gives the run what an earlier one kept. It travels as a command, so a replay has it too.
    pub fn hand_over(&mut self, kept: Store) {
        if let Some(run) = &mut self.run {
            run.kept.clone_from(&kept);
        }
        self.command(Command::Keepsakes(kept));
    }

    /// Keeps later runs away from the player's save, and from what mods keep in the profile.
    pub fn stop_saving(&mut self) {
        self.options.autosave = false;
    }

    /// Ties a run that is played in earnest to the profile, which may be newer than a save.
    pub(super) fn open_keepsakes(&mut self) {
        let profile = self.profile_folder();
        let Some(run) = self.run.as_mut().filter(|_| self.options.autosave) else { return };
        match Keepsakes::open(&profile, self.report.clone()) {
            Ok((keepsakes, kept)) => {
                run.keepsakes = Some(keepsakes);
                self.hand_over(kept);
            }
            Err(problem) => self.tell(Event::Problem(problem.note(Keepsakes::NOT_KEPT))),
        }
    }
}
