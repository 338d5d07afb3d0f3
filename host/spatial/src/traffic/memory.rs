//! All that [`Traffic`](super::Traffic) carries from one tick to the next.

use super::chase::{Anchor, Bearing};
use super::give_way::Claim;
use super::kept::BySlot;
use super::pace::Pace;
use super::trip::Trip;
use super::wander::Stroll;
use super::{Agent, AgentId};
use serde::{Deserialize, Serialize};

/// Everything in a [`Traffic`](super::Traffic) that can affect a later result.
///
/// Saves hold its fields, and those of its parts, by name: rename none, and give a new one a default.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct TrafficMemory {
    pub(super) generations: BySlot<u32>,
    pub(super) paces: BySlot<Pace>,
    pub(super) trips: BySlot<Trip>,
    pub(super) strolls: BySlot<Stroll>,
    pub(super) claims: BySlot<Option<Claim>>,
    pub(super) bearings: BySlot<Bearing>,
    pub(super) anchors: Vec<Anchor>,
    /// Search work done beyond the budget, which later ticks must do without.
    pub(super) debt: u32,
    pub(super) last_tick: u32,
}

impl TrafficMemory {
    /// Forgets whoever had this agent's slot before.
    #[inline]
    pub(super) fn admit(&mut self, &Agent { id, .. }: &Agent) {
        if std::mem::replace(self.generations.entry(id), id.generation) != id.generation {
            self.paces.forget(id);
            self.strolls.forget(id);
            self.claims.forget(id);
            self.bearings.forget(id);
            self.trips.get_mut(id).map(Trip::clear);
        }
    }

    pub(super) fn knows(&self, id: AgentId) -> bool {
        self.generations.get(id) == Some(&id.generation)
    }

    /// Drops all that is known about the slots from `count` on.
    pub(super) fn keep_slots(&mut self, count: usize) {
        self.generations.0.truncate(count);
        self.paces.0.truncate(count);
        self.strolls.0.truncate(count);
        self.claims.0.truncate(count);
        self.bearings.0.truncate(count);
        // Trips stay, empty, so that their routes need not be allocated again.
        self.trips.0.iter_mut().skip(count).for_each(Trip::clear);
    }

    pub(super) fn claim(&self, id: AgentId) -> Option<&Claim> {
        self.claims.get(id)?.as_ref()
    }
}
