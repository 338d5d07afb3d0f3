//! The run, and its player.

use super::{Cx, packed};
use crate::glue::call;
use crate::{Entity, Id, Input, Offer, Outcome, Run, RunEnded};

/// # The run
impl Cx {
    /// The run so far.
    pub fn run(&self) -> Run {
        self.global()
    }

    /// The `[rules]` that the run is played by.
    pub fn rules(&self) -> Id {
        self.id_of(self.world).unwrap_or_default()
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

    /// Asks the player to choose one of up to five definitions, after any earlier offer.
    /// With no options, it withdraws the open offer of this title.
    ///
    /// The game waits for a person. The answer is a [`Chosen`](crate::Chosen) with this title.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// fn ask(cx: &mut Cx, _: &RoomEntered) {
    ///     let mut pool = cx.pool("upgrades");
    ///     let gifts: Vec<Id> = (0..2).filter_map(|_| cx.take_from(&mut pool)).collect();
    ///     cx.offer("A gift", &gifts);
    /// }
    ///
    /// fn grant(cx: &mut Cx, answer: &Chosen) {
    ///     if answer.title == "A gift" {
    ///         cx.give(cx.run().hero, answer.option);
    ///     }
    /// }
    /// ```
    pub fn offer(&mut self, title: &str, options: &[Id]) {
        let offer = Offer { title: self.name(title), options: options.iter().copied().collect() };
        packed(&offer, |offer| call!(self.host, offer(offer)));
    }

    /// Whether an [`offer`](Self::offer) waits for its answer.
    pub fn is_offering(&self) -> bool {
        !self.global::<Offer>().options.is_empty()
    }
}
