//! Turning intents into velocities, and moving every body as far as the walls allow.

use super::flight::Flight;
use crate::definitions::Definitions;
use crate::stage::Stage;
use crate::view::{Presence, agent_id, length, mobility};
use emberkeep_api::{Body, Intent, Look, Motor, Progress, Seconds, Vec2};
use emberkeep_spatial::{self as spatial, Agent, Clock, Goal, Steering, Walls};
use rayon::prelude::*;

pub const STEP: f32 = Seconds::TICK.0;
/// In tiles a second: enough to cross the largest room in a tick, and far from overflowing.
const MAX_SPEED: f32 = 1e6;
/// What is left of a knock-back after each tick.
const PUSH_KEPT: f32 = 0.85;
/// Slower than this, in tiles a second, counts as still.
pub const STILL: f32 = 0.2;
/// Fewer bodies than this are not worth waking another thread for.
const BODIES_PER_TASK: usize = 4096;

#[derive(Default)]
pub struct Buffers {
    agents: Vec<Agent>,
    steering: Vec<Steering>,
}

#[inline]
pub fn limited(velocity: Vec2) -> Vec2 {
    let fastest = velocity.abs().max_element();
    match fastest {
        ..=MAX_SPEED => velocity,
        _ if fastest.is_finite() => velocity * (MAX_SPEED / fastest),
        _ => Vec2::ZERO,
    }
}

impl Stage {
    /// Leaves the view holding every body's move.
    pub(super) fn move_bodies(&mut self, buffers: &mut Buffers, flight: &mut Flight) {
        self.capture_bodies();
        let Buffers { agents, steering } = buffers;
        let creatures = self.view.bodies.members.iter().filter(|it| it.kind.is_creature());
        agents.clear();
        agents.extend(creatures.map(|it| self.agent(it)));

        let clock = Clock { tick: self.world.tick.into(), seed: self.world.setup.seed };
        let (walls, room) = (self.level.shared_walls(), self.level.terrain().size());
        let Self { world, traffic, level, view, .. } = self;
        let mut steer = || traffic.steer(level, clock, agents, steering);
        let has_many_shots = view.shot_rows.len() > BODIES_PER_TASK;
        let mut fly = || {
            flight.fly(&view.shot_rows, world, &walls, room);
            view.freeze_shots(world, true);
        };
        if has_many_shots {
            rayon::join(steer, fly);
        } else {
            steer();
            fly();
        }
        self.take_steering(steering);

        let (defs, members) = (&self.defs, &mut self.view.bodies.members);
        let slide_all =
            |some: &mut [Presence]| some.iter_mut().for_each(|it| slide(it, defs, &walls));
        if members.len() > BODIES_PER_TASK {
            members.par_chunks_mut(BODIES_PER_TASK / 4).for_each(slide_all);
        } else {
            slide_all(members);
        }
        for it in &self.view.bodies.members {
            self.world.write(it.row as usize, &it.body);
        }
    }

    fn take_steering(&mut self, steering: &[Steering]) {
        let now = self.world.tick;
        let creatures = self.view.bodies.members.iter_mut().filter(|it| it.kind.is_creature());
        for (creature, steering) in creatures.zip(steering) {
            let row = creature.row as usize;
            let mut motor: Motor = self.world.read(row);
            creature.body.velocity = steering.velocity + motor.push;
            motor.push =
                if length(motor.push) > STILL { motor.push * PUSH_KEPT } else { Vec2::ZERO };
            motor.progress = progress(steering.progress);
            self.world.write(row, &motor);

            let mut look: Look = self.world.read(row);
            let is_leftward = steering.velocity.x < 0.0;
            if look.mirrored != is_leftward
                && look.facing_until.0 <= now
                && steering.velocity.x.abs() > STILL
            {
                look.mirrored = is_leftward;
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
            Goal::Steer(velocity) => length(velocity).max(stats.speed * haste),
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

/// Moves a body that is no shot, along any walls that it meets.
#[inline]
fn slide(it: &mut Presence, defs: &Definitions, walls: &Walls) {
    it.body.velocity = limited(it.body.velocity);
    let (step, way) = (it.body.velocity * STEP, mobility(it.body.mobility));
    if step != Vec2::ZERO {
        let slide = it.with_collider(defs, it.body.position, |body| walls.slide(body, step, way));
        (it.body.position, it.wall) = (slide.position, slide.hit);
    }
}
