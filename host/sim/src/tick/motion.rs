//! Turning intents into velocities, and moving every body as far as the walls allow.

use crate::definitions::Definitions;
use crate::stage::Stage;
use crate::view::{Presence, mobility};
use crate::world::{World, generation_of, slot_of};
use emberkeep_api::{Body, Entity, Intent, Kind, Look, Motor, Progress, Seconds, Shot, Vec2};
use emberkeep_spatial::{self as spatial, Agent, AgentId, Clock, Collider, Goal, Steering, Walls};
use rayon::prelude::*;

const STEP: f32 = Seconds::TICK.0;
/// In tiles a second: enough to cross the largest room in a tick, and far from overflowing.
const MAX_SPEED: f32 = 1e6;
/// What is left of a knock-back after each tick.
const PUSH_KEPT: f32 = 0.85;
/// Slower than this, in tiles a second, counts as still.
pub const STILL: f32 = 0.2;
/// A shot meets walls with this core only, so that a large one can be fired from beside a wall.
const SHOT_CORE: f32 = 0.125;
/// Fewer bodies than this are not worth waking another thread for.
const BODIES_PER_TASK: usize = 4096;

#[derive(Default)]
pub struct Buffers {
    agents: Vec<Agent>,
    steering: Vec<Steering>,
}

fn agent_id(entity: Entity) -> AgentId {
    AgentId { slot: slot_of(entity) as u32, generation: generation_of(entity) }
}

#[inline]
fn limited(velocity: Vec2) -> Vec2 {
    let fastest = velocity.abs().max_element();
    match fastest {
        ..=MAX_SPEED => velocity,
        _ if fastest.is_finite() => velocity * (MAX_SPEED / fastest),
        _ => Vec2::ZERO,
    }
}

impl Stage {
    /// Leaves the view holding every body's move.
    pub(super) fn move_bodies(&mut self, buffers: &mut Buffers) {
        self.capture_view();
        self.steer_creatures(buffers);
        let (world, defs, walls) = (&self.world, &self.defs, self.level.walls());
        for group in [&mut self.view.bodies, &mut self.view.shots] {
            let travel_all = |members: &mut [Presence]| {
                members.iter_mut().for_each(|it| travel(it, world, defs, walls));
            };
            if group.members.len() > BODIES_PER_TASK {
                group.members.par_chunks_mut(BODIES_PER_TASK).for_each(travel_all);
            } else {
                travel_all(&mut group.members);
            }
        }
        for it in self.view.bodies.members.iter().chain(&self.view.shots.members) {
            self.world.write(it.row as usize, &it.body);
        }
    }

    fn steer_creatures(&mut self, Buffers { agents, steering }: &mut Buffers) {
        let creatures = self.view.bodies.members.iter().filter(|it| it.kind.is_creature());
        agents.clear();
        agents.extend(creatures.map(|it| self.agent(it)));
        let now = self.world.tick;
        let clock = Clock { tick: now.into(), seed: self.world.setup.seed };
        self.traffic.steer(&mut self.level, clock, agents, steering);

        let creatures = self.view.bodies.members.iter_mut().filter(|it| it.kind.is_creature());
        for (creature, steering) in creatures.zip(steering.iter()) {
            let row = creature.row as usize;
            let mut motor: Motor = self.world.read(row);
            creature.body.velocity = steering.velocity + motor.push;
            motor.push =
                if motor.push.length() > STILL { motor.push * PUSH_KEPT } else { Vec2::ZERO };
            motor.progress = progress(steering.progress);
            self.world.write(row, &motor);

            let mut look: Look = self.world.read(row);
            if look.facing_until.0 <= now && steering.velocity.x.abs() > STILL {
                look.mirrored = steering.velocity.x < 0.0;
                self.world.write(row, &look);
            }
        }
    }

    #[inline]
    fn agent(&self, creature: &Presence) -> Agent {
        let Body { position, velocity, radius, .. } = creature.body;
        let motor: Motor = self.world.read(creature.row as usize);
        let (stats, haste) = (self.motion(creature.entity, creature.def), motor.haste.max(0.0));
        let goal = match motor.intent {
            Intent::Drive => Goal::Drive(limited(motor.goal * haste)),
            Intent::Steer => Goal::Steer(limited(motor.goal * haste)),
            Intent::GoTo => Goal::GoTo(motor.goal),
            Intent::StepTo => Goal::StepTo(motor.goal),
            Intent::Chase => Goal::Chase(motor.goal),
            Intent::Flee => Goal::Flee(motor.goal),
            Intent::Wander => Goal::Wander,
            _ => Goal::Stand,
        };
        let max_speed = match goal {
            Goal::Steer(velocity) => velocity.length().max(stats.speed * haste),
            _ => stats.speed * haste,
        };
        Agent {
            id: agent_id(creature.entity),
            position,
            velocity: limited(velocity),
            radius,
            max_speed: max_speed.min(MAX_SPEED),
            mass: stats.mass,
            mobility: mobility(creature.body.mobility),
            goal,
            ignores: (motor.intent == Intent::Chase).then(|| agent_id(motor.prey)),
        }
    }
}

fn progress(progress: spatial::Progress) -> Progress {
    match progress {
        spatial::Progress::Idle => Progress::Idle,
        spatial::Progress::Moving => Progress::Moving,
        spatial::Progress::Arrived => Progress::Arrived,
        spatial::Progress::Stuck => Progress::Stuck,
        spatial::Progress::Unreachable => Progress::Unreachable,
    }
}

/// A shot stops at the first wall; anything else slides along it.
#[inline]
fn travel(it: &mut Presence, world: &World, defs: &Definitions, walls: &Walls) {
    it.body.velocity = limited(it.body.velocity);
    let (from, mut step) = (it.body.position, it.body.velocity * STEP);
    if step == Vec2::ZERO {
        return;
    }
    let way = mobility(it.body.mobility);
    if it.kind == Kind::Shot {
        if let Some(shot) = world.get::<Shot>(it.entity) {
            step = step.clamp_length_max(shot.range.max(0.0));
        }
        it.wall = walls.sweep(&Collider::circle(from, it.body.radius.min(SHOT_CORE)), step, way);
        it.body.position = from + step * it.wall.map_or(1.0, |wall| wall.fraction);
    } else {
        let slide = it.with_collider(defs, from, |body| walls.slide(body, step, way));
        (it.body.position, it.wall) = (slide.position, slide.hit);
    }
}
