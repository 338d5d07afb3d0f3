//! What [`Traffic`](super::Traffic) is told each tick, and what it answers.

use crate::dice::Dice;
use crate::{Clearance, Mobility};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Velocities are in tiles a second, and last for one tick.
pub(super) const TICKS_PER_SECOND: u32 = 60;

pub(super) fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32) as u32
}

/// No real agent's numbers add up to this, and products of smaller ones stay finite.
const ABSURD: f32 = 1e7;

/// Names an agent from tick to tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AgentId {
    /// Small and dense, since memory is kept by slot. No two agents of one tick share it.
    pub slot: u32,
    /// Tells apart the agents that have had this slot.
    pub generation: u32,
}

/// What an agent wants this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Goal {
    /// To stay, though it makes room for others.
    #[default]
    Stand,
    /// Exactly this velocity, whatever its top speed. It avoids nothing, and others avoid it.
    Drive(Vec2),
    /// This velocity, as far as avoidance and its top speed allow.
    Steer(Vec2),
    /// To reach this place by its own path over the nav mesh.
    GoTo(Vec2),
    /// To reach this place from tile centre to tile centre.
    StepTo(Vec2),
    /// To reach this place down a flow field, which all who chase the place share.
    Chase(Vec2),
    /// To get away from this place.
    Flee(Vec2),
    /// To stroll about, with pauses.
    Wander,
}

impl Goal {
    /// The place that it leads to.
    pub(super) fn destination(self) -> Option<Vec2> {
        match self {
            Goal::GoTo(place) | Goal::StepTo(place) | Goal::Chase(place) => Some(place),
            _ => None,
        }
    }

    /// The place or velocity that it names, or zero.
    fn vector(self) -> Vec2 {
        match self {
            Goal::Drive(vector) | Goal::Steer(vector) | Goal::Flee(vector) => vector,
            _ => self.destination().unwrap_or_default(),
        }
    }
}

/// A body to steer. One whose place, size, speed or goal is NaN, or beyond ten million, stands
/// still, and nobody avoids it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// Who it is.
    pub id: AgentId,
    /// Its centre.
    pub position: Vec2,
    /// How it moved last tick.
    pub velocity: Vec2,
    /// Its size.
    pub radius: f32,
    /// How fast it follows a goal. At zero it cannot be moved, and everyone goes round it.
    pub max_speed: f32,
    /// Of two agents, each swerves in proportion to the other's mass. One does not swerve at all
    /// for another that it outweighs by [`OrcaParams::right_of_way_ratio`](crate::OrcaParams).
    pub mass: f32,
    /// What stops it. Phasing agents go straight, and avoid only each other.
    pub mobility: Mobility,
    /// What it wants.
    pub goal: Goal,
    /// One agent that it does not avoid, such as its prey. A chaser arrives when it touches that
    /// prey, and stops short of its centre.
    pub ignores: Option<AgentId>,
}

impl Agent {
    pub(super) fn clearance(&self) -> Clearance {
        Clearance { radius: self.radius, mobility: self.mobility }
    }

    #[inline]
    pub(super) fn is_sane(&self) -> bool {
        let vectors = self.position.abs() + self.velocity.abs() + self.goal.vector().abs();
        vectors.element_sum() + self.radius.abs() + self.max_speed.abs() < ABSURD
    }

    /// Whether it has a say in where it goes, and so can be asked to step aside.
    pub(super) fn can_give_way(&self) -> bool {
        self.max_speed > 0.0 && !matches!(self.goal, Goal::Drive(_) | Goal::Steer(_))
    }

    /// Full speed towards `place`, or just enough to land on it.
    #[inline]
    pub(super) fn velocity_to(&self, place: Vec2) -> Vec2 {
        self.limited((place - self.position) * TICKS_PER_SECOND as f32)
    }

    #[inline]
    pub(super) fn limited(&self, velocity: Vec2) -> Vec2 {
        let (speed, limit) = (velocity.length_squared().sqrt(), self.max_speed.max(0.0));
        if speed > limit { velocity * (limit / speed) } else { velocity }
    }

    /// Cuts `wish` short once it is well into `prey`, which leaves room for others to touch it too.
    #[inline]
    pub(super) fn stop_on_touching(&self, prey: &Agent, wish: &mut Steering) {
        const WELL_IN: f32 = 0.7;
        let offset = prey.position - self.position;
        let reach = self.radius + prey.radius;
        if offset.length_squared() < reach * reach
            && self.goal.vector().distance(prey.position) <= prey.radius
        {
            let speed = (offset.length() - reach * WELL_IN).max(0.0) * TICKS_PER_SECOND as f32;
            *wish = Steering {
                velocity: wish.velocity.clamp_length_max(speed),
                progress: Progress::Arrived,
            };
        }
    }

    /// Heads straight for the end of a journey.
    #[inline]
    pub(super) fn finish_at(&self, place: Vec2) -> Steering {
        const CLOSE_ENOUGH: f32 = 0.05;
        let is_there = self.position.distance_squared(place) <= CLOSE_ENOUGH * CLOSE_ENOUGH;
        let progress = if is_there { Progress::Arrived } else { Progress::Moving };
        Steering { velocity: self.velocity_to(place), progress }
    }
}

/// How an agent is getting on with its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Progress {
    /// It has no wish to move.
    #[default]
    Idle,
    /// It is on its way, waiting its turn for a search, or letting another pass.
    Moving,
    /// It is at the place, or as near as walls allow.
    Arrived,
    /// It has got nowhere for a second, or has nowhere further to flee. It keeps trying.
    Stuck,
    /// No way leads there, so it stands.
    Unreachable,
}

/// What an agent should do this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// In tiles a second.
    pub velocity: Vec2,
    /// How it is getting on.
    pub progress: Progress,
}

impl Steering {
    pub(super) fn moving(velocity: Vec2) -> Self {
        let progress = if velocity == Vec2::ZERO { Progress::Idle } else { Progress::Moving };
        Self { velocity, progress }
    }

    pub(super) fn still(progress: Progress) -> Self {
        Self { velocity: Vec2::ZERO, progress }
    }
}

/// The time, and the source of all randomness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Rises by one each call.
    pub tick: u64,
    /// The run's seed.
    pub seed: u64,
}

impl Clock {
    /// The tick as memory holds it, which is good for two years of play.
    pub(super) fn now(self) -> u32 {
        self.tick as u32
    }

    /// True once in `period` ticks, at different ticks for different agents.
    #[inline]
    pub(super) fn is_turn_of(self, id: AgentId, period: u32) -> bool {
        self.now().wrapping_add(id.slot).is_multiple_of(period)
    }

    /// Random numbers that depend on the seed, the tick and the agent alone.
    pub(super) fn dice(self, id: AgentId) -> Dice {
        let keys = [self.tick, u64::from(id.generation) << 32 | u64::from(id.slot)];
        Dice(keys.iter().fold(self.seed, |state, key| Dice(state).bits() ^ key))
    }
}
