//! Turning intents into velocities, and moving every body as far as the walls allow.

use super::flight::Flight;
use crate::definitions::Definitions;
use crate::levels::mobility;
use crate::population::Population;
use crate::share::both;
use crate::site::Site;
use crate::stats::motion;
use crate::view::{MAX_SPEED, Presence, STEP, STILL, View, agent_id, length, limited};
use crate::world::{Spot, World};
use emberkeep_api::{Body, Intent, Look, Motor, Progress, Vec2};
use emberkeep_spatial::{self as spatial, Agent, Clock, Goal, Steering, WallHit, Walls};
use rayon::prelude::*;

/// What is left of a knock-back after each tick.
const PUSH_KEPT: f32 = 0.85;
/// Fewer bodies than this are not worth waking another thread for.
const BODIES_PER_TASK: usize = 2048;

/// A member of the view, by its index, and the wall that ended its move.
pub type Bump = (usize, WallHit);

struct Creature {
    /// Its index in the view.
    member: u32,
    spot: Spot,
    push: Vec2,
}

#[derive(Default)]
pub struct Mover {
    agents: Vec<Agent>,
    steering: Vec<Steering>,
    /// For each agent.
    creatures: Vec<Creature>,
    /// For each task.
    bumps: Vec<Vec<Bump>>,
}

impl Mover {
    pub fn bumps(&self) -> impl Iterator<Item = Bump> {
        self.bumps.iter().flatten().copied()
    }

    /// Leaves the view holding every body's move.
    pub fn move_bodies(
        &mut self,
        population: &mut Population,
        site: &mut Site,
        view: &mut View,
        flight: &mut Flight,
    ) {
        let Self { agents, steering, creatures, bumps } = self;
        let clock = Clock { tick: population.world.tick.into(), seed: population.world.setup.seed };
        let (walls, room) = (site.level.shared_walls(), site.size());
        let mut shots = population.world.take_shots();
        let steer = || {
            view.capture_bodies(population, room);
            agents.clear();
            creatures.clear();
            for (it, member) in
                view.bodies.members.iter().zip(0..).filter(|it| it.0.kind.is_creature())
            {
                let motor: Motor = population.world.read(it.spot);
                agents.push(agent(population, it, &motor));
                creatures.push(Creature { member, spot: it.spot, push: motor.push });
            }
            site.traffic.steer(&mut site.level, clock, agents, steering);
        };
        let is_large = population.world.is_large();
        both(is_large, steer, || flight.fly(&mut shots, &population.world, &walls, room));
        population.world.put_back_shots(shots);
        view.note_flight(&mut population.world, flight.layers());

        let (Population { world, defs, .. }, members) = (population, &mut view.bodies.members);
        let steered = || creatures.iter().zip(&*steering);
        let slide_all = || {
            steered().for_each(|(it, steering)| {
                members[it.member as usize].body.velocity = steering.velocity + it.push
            });
            slide_all(members, bumps, defs, &walls);
        };
        both(is_large, slide_all, || {
            steered().for_each(|(it, steering)| follow(world, it.spot, steering))
        });
        members.iter().for_each(|it| world.write(it.spot, &it.body));
    }
}

fn slide_all(
    members: &mut [Presence],
    bumps: &mut Vec<Vec<Bump>>,
    defs: &Definitions,
    walls: &Walls,
) {
    bumps.resize_with(bumps.len().max(members.len().div_ceil(BODIES_PER_TASK)), Vec::new);
    bumps.iter_mut().for_each(Vec::clear);
    let slide_some = |(task, (some, bumps)): (usize, (&mut [Presence], &mut Vec<Bump>))| {
        let moves = some.iter_mut().zip(task * BODIES_PER_TASK..);
        bumps.extend(moves.filter_map(|(it, index)| Some((index, slide(it, defs, walls)?))));
    };
    if members.len() > BODIES_PER_TASK {
        members.par_chunks_mut(BODIES_PER_TASK).zip(bumps).enumerate().for_each(slide_some);
    } else {
        members.chunks_mut(BODIES_PER_TASK).zip(bumps).enumerate().for_each(slide_some);
    }
}

/// Brings a creature's `Motor` and `Look` up to date with how it was steered.
#[inline]
fn follow(world: &mut World, spot: Spot, steering: &Steering) {
    let mut motor: Motor = world.read(spot);
    motor.push = if length(motor.push) > STILL { motor.push * PUSH_KEPT } else { Vec2::ZERO };
    motor.progress = progress(steering.progress);
    world.write(spot, &motor);

    let (mut look, is_leftward): (Look, _) = (world.read(spot), steering.velocity.x < 0.0);
    if look.mirrored != is_leftward
        && look.facing_until.0 <= world.tick
        && steering.velocity.x.abs() > STILL
    {
        look.mirrored = is_leftward;
        world.write(spot, &look);
    }
}

#[inline]
fn agent(population: &Population, creature: &Presence, motor: &Motor) -> Agent {
    let Body { position, velocity, radius, .. } = creature.body;
    let (stats, haste) = (motion(population, creature.entity, creature.def), motor.haste.max(0.0));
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

fn progress(progress: spatial::Progress) -> Progress {
    match progress {
        spatial::Progress::Idle => Progress::Idle,
        spatial::Progress::Moving => Progress::Moving,
        spatial::Progress::Arrived => Progress::Arrived,
        spatial::Progress::Stuck => Progress::Stuck,
        spatial::Progress::Unreachable => Progress::Unreachable,
    }
}

/// Moves a body that is no shot along any walls that it meets, and returns the first.
#[inline]
fn slide(it: &mut Presence, defs: &Definitions, walls: &Walls) -> Option<WallHit> {
    it.body.velocity = limited(it.body.velocity);
    let (step, way) = (it.body.velocity * STEP, mobility(it.body.mobility));
    (step != Vec2::ZERO).then_some(())?;
    let slide = it.with_collider(defs, it.body.position, |body| walls.slide(body, step, way));
    it.body.position = slide.position;
    slide.hit
}
