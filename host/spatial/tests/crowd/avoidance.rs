//! ORCA against brute force, and against what it promises.

use crate::world::anywhere;
use emberkeep_spatial::{
    Barrier, Collider, Crowd, Mobility, Obstacle, OrcaAgent, OrcaParams, Outline, Outlines, Slack,
    Terrain, Traffic, Walls,
};
use glam::{Vec2, vec2};

const PARAMS: OrcaParams =
    OrcaParams { slack: Slack::Shared, queue_gap: 0.0, ..Traffic::AVOIDANCE };

fn avoid(params: &OrcaParams, outlines: &Outlines, agents: &[OrcaAgent]) -> Vec<Vec2> {
    let mut velocities = Vec::new();
    Crowd::default().avoid(params, outlines, agents, &mut velocities);
    velocities
}

fn hurrying(random: &mut fastrand::Rng, size: Vec2) -> OrcaAgent {
    OrcaAgent {
        velocity: anywhere(random, Vec2::splat(-2.0), Vec2::splat(2.0)),
        preferred: anywhere(random, Vec2::splat(-4.0), Vec2::splat(4.0)),
        ..OrcaAgent::at_rest(anywhere(random, Vec2::ZERO, size), 0.2 + 0.3 * random.f32(), 3.0)
    }
}

#[test]
fn a_crowd_gives_each_agent_the_answer_that_its_nearest_neighbours_alone_would() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in [vec2(100.0, 100.0), vec2(25.0, 25.0), vec2(400.0, 2.0), vec2(2.0, 400.0)] {
        let mut agents: Vec<_> = (0..700).map(|_| hurrying(&mut random, size)).collect();
        agents[0].radius = 4.0;
        let together = avoid(&PARAMS, &Outlines::default(), &agents);
        for (agent, answer) in agents.iter().zip(together) {
            let bulk = |agent: &OrcaAgent| (agent.radius - PARAMS.ordinary_radius).max(0.0);
            let gap =
                |to: &OrcaAgent| to.position.distance(agent.position) - bulk(to) - bulk(agent);
            let mut near = agents.clone();
            near.retain(|other| other != agent && gap(other) < PARAMS.neighbour_distance);
            near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
            // Those inside the giant tie for nearest.
            if near.get(1).is_some_and(|second| gap(second) <= 0.0) {
                continue;
            }
            near.truncate(PARAMS.max_neighbours);
            near.insert(0, *agent);
            assert_eq!(answer, avoid(&PARAMS, &Outlines::default(), &near)[0]);
        }
    }
}

#[test]
fn a_pair_does_not_collide_within_the_horizon_whatever_their_masses() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut swerves = 0;
    for _ in 0..5000 {
        let mut pair = [(); 2].map(|()| OrcaAgent {
            mass: 0.1 + random.f32(),
            max_speed: 20.0,
            ..hurrying(&mut random, Vec2::splat(2.0))
        });
        pair[1].avoids = random.u32(..4) > 0;
        if !pair[1].avoids || pair[1].mass >= pair[0].mass * PARAMS.right_of_way_ratio {
            (pair[0].mass, pair[1].preferred) = (pair[0].mass.min(pair[1].mass), pair[1].velocity);
        } else if pair[0].mass >= pair[1].mass * PARAMS.right_of_way_ratio {
            pair[0].preferred = pair[0].velocity;
        }
        let (offset, radius) =
            (pair[1].position - pair[0].position, pair[0].radius + pair[1].radius);
        if offset.length() > radius {
            let velocities = avoid(&PARAMS, &Outlines::default(), &pair);
            let closing = velocities[0] - velocities[1];
            let time =
                (offset.dot(closing) / closing.length_squared()).clamp(0.0, PARAMS.time_horizon);
            assert!(offset.distance(closing * time) > radius - 1e-3, "{pair:?}");
            swerves += u32::from(velocities[0] != pair[0].preferred);
        }
    }
    assert!(swerves > 500, "{swerves}");
}

#[test]
fn each_of_a_pair_swerves_in_proportion_to_the_others_mass() {
    let heading = |x: f32, mass| {
        let velocity = vec2(-x, 0.0);
        let at_rest = OrcaAgent::at_rest(vec2(x, 0.0), 0.5, 3.0);
        OrcaAgent { velocity, preferred: velocity, mass, ..at_rest }
    };
    // The gap of 1 closes at 2 a second, and may close at 1 if it is to last a second.
    let params = OrcaParams { time_horizon: 1.0, ..PARAMS };
    for (mass, share) in [(1.0, 0.5), (3.0, 0.25), (4.0, 0.0)] {
        let pair = [heading(-1.0, mass), heading(1.0, 1.0)];
        let velocities = avoid(&params, &Outlines::default(), &pair);
        let swerves = [0, 1].map(|i| velocities[i].distance(pair[i].velocity));
        assert!((swerves[0] - share).abs() < 1e-5 && (swerves[1] + share - 1.0).abs() < 1e-5);
    }
}

#[test]
fn no_velocity_meets_a_wall_within_the_horizon() {
    let mut random = fastrand::Rng::with_seed(3);
    let params = OrcaParams { wall_time_horizon: 0.5, ..PARAMS };
    let mut checked = 0;
    for _ in 0..100 {
        let mut terrain = Terrain::open(12, 12);
        for _ in 0..25 {
            let barrier = if random.bool() { Barrier::Wall } else { Barrier::Pit };
            terrain.tiles[random.usize(..144)].barrier = Some(barrier);
        }
        let corner = anywhere(&mut random, Vec2::ZERO, terrain.size());
        let outline = (0..3).map(|_| anywhere(&mut random, corner - 2.0, corner + 2.0)).collect();
        terrain.obstacles.push(Obstacle { outline, barrier: Barrier::Wall, solid: true });
        let walls = Walls::new(&terrain);
        let outlines = Outlines {
            walking: Outline::of_terrain(&terrain, Mobility::Walking),
            flying: Outline::of_terrain(&terrain, Mobility::Flying),
        };
        let mut agents: Vec<_> = (0..100).map(|_| hurrying(&mut random, terrain.size())).collect();
        agents[..30].iter_mut().for_each(|agent| agent.mobility = Mobility::Flying);
        agents.retain(|a| {
            walls.is_clear(&Collider::circle(a.position, a.radius + 0.001), a.mobility)
        });
        for (agent, velocity) in agents.iter().zip(avoid(&params, &outlines, &agents)) {
            let body = Collider::circle(agent.position, agent.radius - 0.01);
            let hit = walls.sweep(&body, velocity * params.wall_time_horizon, agent.mobility);
            assert_eq!(hit, None, "{agent:?} takes {velocity}");
            assert!(velocity.length() < agent.max_speed + 1e-3);
            checked += 1;
        }
    }
    assert!(checked > 4000, "{checked}");
}

#[test]
fn a_vast_heap_on_one_spot_gets_answers() {
    let agents = vec![OrcaAgent::at_rest(Vec2::ONE, 0.4, 3.0); 30_000];
    let velocities = avoid(&PARAMS, &Outlines::default(), &agents);
    assert!(velocities.iter().all(|velocity| velocity.length() < 3.001));
    assert!(velocities.iter().filter(|velocity| velocity.length() > 1.0).count() > 15_000);
    assert_eq!(avoid(&PARAMS, &Outlines::default(), &[]), []);
}
