//! The run, and its player.

use super::Cx;
use crate::{Entity, Id, Input, Offer, Outcome, Run, RunEnded};

/// # The run
impl Cx {
    /// The run so far.
    pub fn run(&self) -> Run {
        self.global()
    }

    /// The player's hero, while it lives.
    pub fn hero(&self) -> Option<Entity> {
        Some(self.run().hero).filter(|&hero| self.is_alive(hero))
    }

    /// What the player is doing.
    pub fn input(&self) -> Input {
        self.global()
    }

    /// Adds to the score.
    pub fn add_score(&mut self, points: u64) {
        self.update_global(|run: &mut Run| run.score = run.score.saturating_add(points));
    }

    /// Ends the run with this tick, unless a modifier cancels the [`RunEnded`].
    pub fn end_run(&mut self, outcome: Outcome) {
        self.emit(RunEnded { outcome });
    }

    /// Asks the player to choose one of up to five definitions, in place of any open offer.
    ///
    /// The game waits for a person. The answer is a [`Chosen`](crate::Chosen) with this title.
    pub fn offer(&mut self, title: &str, options: &[Id]) {
        let offer = Offer { title: self.name(title), options: options.iter().copied().collect() };
        self.set(self.world, offer);
    }

    /// Whether an [`offer`](Self::offer) waits for its answer.
    pub fn is_offering(&self) -> bool {
        !self.global::<Offer>().options.is_empty()
    }
}
