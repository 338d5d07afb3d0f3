//! What a search is asked, and what it answers.

use super::{convex::length, grid::GridSearch, mesh::MeshSearch};
use glam::Vec2;

/// A standing creature. A route goes through it only when the way round costs more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crowding {
    /// Its centre.
    pub position: Vec2,
    /// Its own radius, without that of the agent who asks.
    pub radius: f32,
    /// What pushing past it costs, in tiles of walking.
    pub cost: f32,
}

impl Crowding {
    /// Whether its numbers mean anything; a search ignores it if not.
    pub(super) fn counts(&self) -> bool {
        let finite = self.position.is_finite() && (self.radius + self.cost).is_finite();
        finite && self.radius >= 0.0 && self.cost > 0.0
    }
}

/// A question for a [`NavMesh`](super::NavMesh) or a [`NavGrid`](super::NavGrid).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathRequest<'a> {
    /// The start.
    pub from: Vec2,
    /// The goal.
    pub to: Vec2,
    /// Creatures that may be in the way, those that matter most first: a mesh spends at most half
    /// of the work limit on them.
    pub crowding: &'a [Crowding],
    /// The search stops soon after [`PathResult::work`] reaches this.
    pub work_limit: u32,
}

impl PathRequest<'_> {
    /// A request with no crowding and no limit.
    pub fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to, crowding: &[], work_limit: u32::MAX }
    }
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathOutcome {
    /// The points lead to the goal.
    Found {
        /// In tiles.
        length: f32,
        /// In tiles of walking: the length weighted by impedance, plus doors and crowding.
        cost: f32,
    },
    /// No way exists, or an end is in a wall, off the map or NaN. There are no points.
    Unreachable,
    /// The limit was reached. The points lead to the most promising place found.
    OutOfWork,
}

/// A search's answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathResult {
    /// How it ended.
    pub outcome: PathOutcome,
    /// Polygons, corners or cells visited: at least 1, and the same on every machine.
    pub work: u32,
}

impl PathResult {
    pub(super) const UNREACHABLE: Self = Self { outcome: PathOutcome::Unreachable, work: 1 };

    pub(super) fn found(points: &[Vec2], cost: f64, work: u32) -> Self {
        let legs = points.windows(2).map(|leg| length((leg[1] - leg[0]).as_dvec2()));
        let length = legs.sum::<f64>() as f32;
        Self { outcome: PathOutcome::Found { length, cost: cost as f32 }, work }
    }
}

/// Scratch memory for searches: keep one for each thread. It never affects a result.
#[derive(Default)]
pub struct Search {
    pub(super) mesh: MeshSearch,
    pub(super) grid: GridSearch,
}
