//! What belongs to one player. A run has one seat.

use emberkeep_api::{Actions, Id, Offer};
use emberkeep_catalog::Packed;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    /// The first hero that was spawned.
    pub hero: Option<Id>,
    /// The last that were commanded.
    pub commanded: Packed<Actions>,
    pub grip: Grip,
    /// Those that wait for the open one to be answered.
    pub offers: VecDeque<Packed<Offer>>,
}

/// The actions of this moment, and those that were held at the one before.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grip {
    pub now: Packed<Actions>,
    pub before: Vec<Id>,
}

impl Grip {
    /// `also` were held until now too.
    pub fn change(&mut self, actions: Actions, also: impl IntoIterator<Item = Id>) {
        self.before.clear();
        self.before.extend(self.now.0.held.iter().copied().chain(also));
        self.now.0 = actions;
    }
}
