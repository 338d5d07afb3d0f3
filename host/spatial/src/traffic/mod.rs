//! Turns goals into velocities: paths, their caching and budget, avoidance, and giving way.

mod agent;
mod chase;
mod give_way;
mod kept;
mod level;
mod memory;
mod pace;
mod plains;
mod planner;
mod trip;
mod wander;

use crate::{AHEAD, Crowd, Mobility, OrcaAgent, OrcaParams, Slack, prefetch};
pub use agent::{Agent, AgentId, Clock, Goal, Progress, Steering};
use chase::Fields;
use give_way::{Claim, Referee};
use glam::Vec2;
use kept::BySlot;
pub use level::Level;
use level::WIDEST_ON_FIELDS;
pub use memory::TrafficMemory;
use planner::Planner;
pub use planner::Work;

/// Mass is held within this range, whose top stands for an agent that cannot move.
const MASS_RANGE: (f32, f32) = (1e-6, 1e12);
/// Up to this many chasers that are wider than a tile find their own paths on the mesh, since the
/// grid under a flow field misses gaps that they would fit.
const FEW_WIDE_CHASERS: usize = 16;
/// Now and then a stuck agent turns by up to this many radians for a tick, which upsets a jam that
/// only perfect symmetry holds up.
const NUDGE: f32 = 0.2;
/// One who means to stand is taken to keep only this much of its velocity. Otherwise, once it had
/// been set moving, it could be shoved along for ever.
const FOOTING: f32 = 0.8;
/// Within this many tiles of its destination an agent no longer queues.
const ALL_BUT_THERE: f32 = 1.0;
/// Where an agent with absurd numbers is kept, out of everyone's way.
const OFF_THE_MAP: Vec2 = Vec2::splat(-100.0);

/// Steers every agent in a room. Apart from its [`TrafficMemory`] it holds only working space.
#[derive(Default)]
pub struct Traffic {
    memory: TrafficMemory,
    work: Work,

    fields: Fields,
    planner: Planner,
    crowd: Crowd,
    /// The index of the agent that last had each slot.
    indices: BySlot<u32>,
    /// The indices of the agents that follow a path of their own this tick.
    travellers: Vec<usize>,
    /// The indices of the agents that are stuck or in a dispute, and due to look around.
    troubled: Vec<usize>,
    wishes: Vec<Steering>,
    bodies: Vec<OrcaAgent>,
    velocities: Vec<Vec2>,
}

impl Traffic {
    /// How agents avoid each other and walls.
    pub const AVOIDANCE: OrcaParams = OrcaParams {
        time_step: 0.1,
        neighbour_distance: 3.0,
        max_neighbours: 10,
        time_horizon: 0.5,
        wall_time_horizon: 0.1,
        ordinary_radius: 0.5,
        right_of_way_ratio: 4.0,
        slack: Slack::Whole,
        queue_gap: 0.3,
    };

    /// The polygons, corners and cells that path searches may visit in a tick. What one tick
    /// overspends, as on a single search that is longer than this, the next ones do without.
    pub const SEARCH_BUDGET: u32 = 8192;

    /// Carries on exactly as the `Traffic` that `memory` came from would.
    pub fn restore(memory: TrafficMemory) -> Self {
        Self { memory, ..Self::default() }
    }

    /// All that a keyframe must hold.
    pub fn memory(&self) -> &TrafficMemory {
        &self.memory
    }

    /// Has every path searched for again. Call it when the [`Level`] is another.
    pub fn terrain_changed(&mut self) {
        self.memory.trips.0.iter_mut().for_each(trip::Trip::outdate);
        self.memory.strolls.0.clear();
        self.memory.claims.0.clear();
        self.memory.bearings.0.clear();
        self.memory.anchors.clear();
    }

    /// The searching done in the last tick. Flow fields are not counted.
    pub fn work(&self) -> Work {
        self.work
    }

    /// The points that an agent has still to pass, if it followed a path of its own last tick.
    pub fn route(&self, id: AgentId) -> &[Vec2] {
        let trip = self.memory.trips.get(id).filter(|_| self.memory.knows(id));
        trip.filter(|trip| trip.followed == self.memory.last_tick).map_or(&[], |trip| &trip.route.0)
    }

    /// The velocity that an agent wanted last tick, and the one that avoidance gave it.
    pub fn avoidance(&self, id: AgentId) -> Option<(Vec2, Vec2)> {
        let index = *self.indices.get(id).filter(|_| self.memory.knows(id))? as usize;
        Some((self.wishes.get(index)?.velocity, *self.velocities.get(index)?))
    }

    /// Replaces `out` with a steering for each of `agents`, in their order. The caller then moves
    /// each for a sixtieth of a second with [`Walls::slide`](crate::Walls::slide).
    pub fn steer(
        &mut self,
        level: &mut Level,
        clock: Clock,
        agents: &[Agent],
        out: &mut Vec<Steering>,
    ) {
        self.memory.last_tick = clock.now();
        let wide_chasers = self.call_roll(agents);
        self.form_wishes(level, clock, agents, wide_chasers > FEW_WIDE_CHASERS);
        self.work = self.planner.run(clock, level, agents, &mut self.memory);
        for &index in &self.travellers {
            let (agent, TrafficMemory { trips, paces, .. }) = (&agents[index], &mut self.memory);
            self.wishes[index] =
                trips.entry(agent.id).follow(clock, level, agent, paces.entry(agent.id));
        }
        self.describe_bodies(clock, agents);
        self.crowd.avoid(&Self::AVOIDANCE, &level.outlines, &self.bodies, &mut self.velocities);
        self.conclude(clock, agents, out);

        let (walls, wishes, crowd) = (level.walls(), &self.wishes, &self.crowd);
        let referee = Referee { clock, walls, agents, wishes, crowd };
        for index in self.troubled.drain(..) {
            match self.memory.claim(agents[index].id) {
                Some(_) => referee.review(&mut self.memory, index),
                None => referee.consider_stuck(&mut self.memory, index),
            }
        }
    }

    /// Notes who is here, and returns how many are chasers wider than a tile.
    fn call_roll(&mut self, agents: &[Agent]) -> usize {
        let (mut slots, mut wide_chasers) = (0, 0);
        for (agent, index) in agents.iter().zip(0..) {
            if let Some(later) = agents.get(index as usize + AHEAD) {
                prefetch(self.memory.generations.get(later.id));
                prefetch(self.indices.get(later.id));
            }
            self.memory.admit(agent);
            *self.indices.entry(agent.id) = index;
            slots = slots.max(agent.id.slot as usize + 1);
            wide_chasers += usize::from(
                agent.radius > WIDEST_ON_FIELDS && matches!(agent.goal, Goal::Chase(_)),
            );
        }
        self.memory.keep_slots(slots);
        wide_chasers
    }

    /// Works out how each agent would move if it were alone, or else lists it as a traveller.
    /// With `all_share`, even wide chasers use flow fields.
    fn form_wishes(&mut self, level: &mut Level, clock: Clock, agents: &[Agent], all_share: bool) {
        let Self { memory, fields, planner, travellers, .. } = self;
        fields.begin_tick(clock, level, &mut memory.anchors);
        travellers.clear();
        self.wishes.clear();
        self.wishes.extend(agents.iter().enumerate().map(|(index, agent)| {
            prefetch(agents.get(index + AHEAD).and_then(|it| memory.strolls.get(it.id)));
            let phases = agent.mobility == Mobility::Phasing;
            let direct = match agent.goal {
                _ if !agent.is_sane() => Some(Steering::default()),
                Goal::Stand => Some(Steering::default()),
                Goal::Drive(velocity) => Some(Steering::moving(velocity)),
                Goal::Steer(velocity) => Some(Steering::moving(agent.limited(velocity))),
                Goal::Wander => {
                    Some(memory.strolls.entry(agent.id).follow(clock, level.walls(), agent))
                }
                Goal::GoTo(place) | Goal::Chase(place) if phases => Some(agent.finish_at(place)),
                Goal::Chase(prey)
                    if level.plains.is_straight(agent.position, prey, agent.radius) =>
                {
                    Some(agent.finish_at(prey))
                }
                Goal::Chase(prey) if agent.radius <= WIDEST_ON_FIELDS || all_share => {
                    let known = (&mut memory.bearings, &mut memory.anchors);
                    fields.heading(clock, level, known, agent, prey).map(|heading| {
                        let Steering { velocity, progress } = agent.finish_at(prey);
                        Steering { velocity: heading * velocity.length_squared().sqrt(), progress }
                    })
                }
                Goal::GoTo(_) | Goal::StepTo(_) | Goal::Chase(_) | Goal::Flee(_) => None,
            };
            direct.unwrap_or_else(|| {
                let trip = memory.trips.entry(agent.id);
                trip.review(clock, level, agent, memory.paces.entry(agent.id));
                if let Some(since) = trip.waiting {
                    planner.enqueue(since, index);
                }
                travellers.push(index);
                Steering::default()
            })
        }));
    }

    /// Lets disputes override wishes, and describes each agent for avoidance.
    fn describe_bodies(&mut self, clock: Clock, agents: &[Agent]) {
        let Self { memory, indices, .. } = self;
        self.bodies.clear();
        self.bodies.extend(agents.iter().zip(&mut self.wishes).map(|(agent, wish)| {
            if !agent.is_sane() {
                memory.claims.forget(agent.id);
                return OrcaAgent { avoids: false, ..OrcaAgent::at_rest(OFF_THE_MAP, 0.0, 0.0) };
            }
            if let Some(claim) = memory.claim(agent.id) {
                match claim.refuge() {
                    _ if claim.has_lapsed(clock) => memory.claims.forget(agent.id),
                    Some(_) if !agent.can_give_way() => memory.claims.forget(agent.id),
                    Some(spot) => wish.velocity = agent.velocity_to(spot),
                    None => {}
                }
            }
            let ignores = agent.ignores.and_then(|id| {
                let &index = indices.get(id)?;
                (agents.get(index as usize)?.id == id).then_some(index)
            });
            if let (Goal::Chase(_), Some(prey)) = (agent.goal, ignores) {
                agent.stop_on_touching(&agents[prey as usize], wish);
            }
            let is_nudged =
                clock.is_turn_of(agent.id, pace::WINDOW) && memory.paces.entry(agent.id).is_stuck();
            let end = memory.claim(agent.id).and_then(Claim::refuge).or(agent.goal.destination());
            let is_all_but_there = end.is_some_and(|end| {
                end.distance_squared(agent.position) < ALL_BUT_THERE * ALL_BUT_THERE
            });
            let (is_driven, is_fixed) =
                (matches!(agent.goal, Goal::Drive(_)), agent.max_speed <= 0.0);
            OrcaAgent {
                position: agent.position,
                velocity: match wish.velocity {
                    velocity if is_driven || is_fixed => velocity,
                    Vec2::ZERO => agent.velocity * FOOTING,
                    _ => agent.velocity,
                },
                preferred: match is_nudged && !is_driven {
                    true => {
                        wish.velocity
                            + wish.velocity.perp() * clock.dice(agent.id).between(-NUDGE, NUDGE)
                    }
                    false => wish.velocity,
                },
                radius: agent.radius.max(0.0),
                max_speed: agent.max_speed.max(0.0),
                mass: match is_fixed && !is_driven {
                    true => MASS_RANGE.1,
                    false => agent.mass.max(MASS_RANGE.0).min(MASS_RANGE.1),
                },
                ignores,
                mobility: agent.mobility,
                avoids: !is_driven && !is_fixed,
                queues: !is_all_but_there,
            }
        }));
    }

    /// Gives each agent its answer, and lists those that are in trouble.
    fn conclude(&mut self, clock: Clock, agents: &[Agent], out: &mut Vec<Steering>) {
        let Self { memory, troubled, wishes, velocities, .. } = self;
        out.clear();
        out.extend(agents.iter().zip(&*wishes).zip(&*velocities).enumerate().map(
            |(index, ((agent, &wish), &velocity))| {
                prefetch(agents.get(index + AHEAD).and_then(|it| memory.paces.get(it.id)));
                // Avoidance divides by zero for two whose distance is too small to square.
                let velocity = if velocity.is_finite() { velocity } else { Vec2::ZERO };
                let in_dispute = memory.claim(agent.id).is_some();
                let pace = memory.paces.entry(agent.id);
                let just_stuck = pace.note(clock, agent, wish, velocity);
                let looks_around =
                    if in_dispute { Claim::is_due(clock, agent) } else { just_stuck };
                if looks_around {
                    troubled.push(index);
                }
                let progress = if pace.is_stuck() { Progress::Stuck } else { wish.progress };
                Steering { velocity, progress }
            },
        ));
    }
}
