//! All that [`Traffic`](super::Traffic) carries from one tick to the next.

use super::chase::{Anchor, Bearing};
use super::give_way::Claim;
use super::pace::Pace;
use super::trip::Trip;
use super::wander::Stroll;
use super::{Agent, AgentId};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};

/// Everything in a [`Traffic`](super::Traffic) that can affect a later result.
///
/// Saves hold its fields, and those of its parts, by name: rename none, and give a new one a default.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct TrafficMemory {
    generations: BySlot<u32>,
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

/// A table that reaches only as far as the highest slot that has needed it.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct BySlot<T>(pub Vec<T>);

impl<T: Default> BySlot<T> {
    #[inline]
    pub fn get(&self, id: AgentId) -> Option<&T> {
        self.0.get(id.slot as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut T> {
        self.0.get_mut(id.slot as usize)
    }

    #[inline]
    pub fn entry(&mut self, id: AgentId) -> &mut T {
        if self.0.len() <= id.slot as usize {
            self.0.resize_with(id.slot as usize + 1, T::default);
        }
        &mut self.0[id.slot as usize]
    }

    pub fn forget(&mut self, id: AgentId) {
        self.get_mut(id).map(std::mem::take);
    }
}

/// A vector that is hashed and compared by its bits.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exact(pub Vec2);

impl Exact {
    fn bits(self) -> [u32; 2] {
        self.0.to_array().map(f32::to_bits)
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().iter().for_each(|bits| bits.hash(state));
    }
}

/// The places still to pass, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route(pub Vec<Vec2>);

impl Hash for Route {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
        self.0.iter().for_each(|&point| Exact(point).hash(state));
    }
}
