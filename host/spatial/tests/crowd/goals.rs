//! What each goal does.

use crate::world::{RADIUS, SPEED, World, divided, tile};
use emberkeep_spatial::{Barrier, Goal, Mobility, Progress, Steering, Terrain};
use glam::{Vec2, vec2};
use std::collections::BTreeSet;

#[test]
fn a_driven_agent_avoids_nothing_and_is_avoided() {
    let mut world = World::new(Terrain::open(30, 9));
    let velocity = vec2(4.0, 0.0);
    world.add(tile(1, 4), Goal::Drive(velocity));
    world.add(tile(10, 4) + 0.05, Goal::Stand);
    world.add(tile(25, 4), Goal::Steer(vec2(-100.0, 0.0)));
    world.run(6, |world| {
        assert_eq!(world.steering[0], Steering { velocity, progress: Progress::Moving });
        assert_eq!(world.steering[1].progress, Progress::Idle);
        assert!(world.steering[2].velocity.length() < SPEED + 1e-3);
        assert!(world.deepest_overlap() < 0.05);
    });
    assert!(world.agents[2].position.x < 10.0);
}

#[test]
fn an_agent_that_cannot_move_is_gone_round_even_by_a_boss() {
    let mut world = World::new(Terrain::open(20, 9));
    world.add(tile(1, 4), Goal::GoTo(tile(18, 4))).mass = 100.0;
    world.add(tile(10, 4), Goal::Stand).max_speed = 0.0;
    let seconds = world.run_until(8, |world| {
        assert!(world.deepest_overlap() < 0.02);
        world.has_arrived(0)
    });
    assert!(seconds.is_some());
    assert_eq!(world.agents[1].position, tile(10, 4));
}

#[test]
fn chasers_touch_only_prey_that_they_ignore_and_leave_each_other_room_to() {
    for ignores in [false, true] {
        let mut world = World::new(divided(20, 12, 10, &[10]));
        let prey = world.add(tile(16, 4), Goal::Drive(Vec2::ZERO)).id;
        for y in 2..5 {
            world.add(tile(2, y), Goal::Chase(tile(16, 4))).ignores = ignores.then_some(prey);
        }
        world.run(12, |_| {});
        for index in 1..4 {
            let depth = 2.0 * RADIUS - world.agents[index].position.distance(tile(16, 4));
            assert!(if ignores { depth > 0.1 } else { depth.abs() < 0.1 }, "{depth}");
            assert_eq!(world.has_arrived(index), ignores);
        }
    }
}

#[test]
fn chasers_need_no_searches_until_the_fields_run_out() {
    for (places, expects_searches) in [(2, false), (20, true)] {
        let mut world = World::new(divided(120, 40, 90, &[20, 21, 22]));
        for number in 0..20 {
            world.add(tile(2, 2 * number), Goal::Chase(tile(117, number % places * 2)));
        }
        let mut searches = 0;
        world.run(50, |world| searches += world.traffic.work().searches);
        assert_eq!(searches > 0, expects_searches);
        assert!(world.agents.iter().all(|agent| agent.position.x > 113.0));
    }
}

#[test]
fn a_wide_chaser_takes_a_gap_that_it_fits_and_no_other() {
    let mut world = World::new(divided(20, 14, 10, &[2, 10, 11]));
    world.add(tile(3, 2), Goal::Chase(tile(17, 2))).radius = 0.8;
    world.run_until(10, |world| world.agents[0].position.x > 10.5).unwrap();
    assert!(world.agents[0].position.y > 10.0);
    assert!(world.run_until(10, |world| world.has_arrived(0)).is_some());
}

#[test]
fn flyers_cross_pits_and_phasers_cross_everything() {
    let mut terrain = divided(20, 9, 12, &[0]);
    (0..9).for_each(|y| terrain.tiles[y * 20 + 6].barrier = Some(Barrier::Pit));
    let mut world = World::new(terrain);
    world.add(tile(4, 4), Goal::GoTo(tile(18, 2)));
    world.add(tile(1, 2), Goal::GoTo(tile(18, 7))).mobility = Mobility::Flying;
    world.add(tile(1, 4), Goal::Chase(tile(18, 4))).mobility = Mobility::Phasing;
    world.run(10, |world| assert_eq!(world.agents[2].position.y, 4.5));
    assert_eq!(world.steering[0].progress, Progress::Unreachable);
    assert_eq!(world.agents[0].position, tile(4, 4));
    assert!(world.has_arrived(1) && world.has_arrived(2));
}

#[test]
fn a_stepper_keeps_to_the_lines_between_tile_centres() {
    let mut world = World::new(divided(20, 12, 10, &[9]));
    world.add(tile(2, 1), Goal::StepTo(tile(17, 4))).max_speed = 1.7;
    let seconds = world.run_until(14, |world| {
        let off = (world.agents[0].position.fract() - 0.5).abs();
        assert!(off.min_element() < 0.02 || (off.x - off.y).abs() < 0.02, "{:?}", world.agents[0]);
        world.has_arrived(0)
    });
    assert!(seconds.is_some());
}

#[test]
fn a_wanderer_sees_much_of_a_room_and_where_depends_on_the_seed() {
    let visited = |seed| {
        let mut world = World::new(divided(16, 10, 8, &[4, 5]));
        world.clock.seed = seed;
        world.add(tile(2, 2), Goal::Wander);
        let (mut tiles, mut pauses) = (BTreeSet::new(), 0);
        world.run(120, |world| {
            tiles.insert(world.agents[0].position.as_uvec2().to_array());
            assert_ne!(world.steering[0].progress, Progress::Stuck);
            assert_eq!(world.traffic.work().searches, 0);
            pauses += u32::from(world.steering[0].progress == Progress::Idle);
        });
        assert!(tiles.len() > 50 && (600..3600).contains(&pauses), "{}, {pauses}", tiles.len());
        tiles
    };
    assert_eq!(visited(1), visited(1));
    assert_ne!(visited(1), visited(2));
}

#[test]
fn a_fleeing_agent_leaves_by_the_door_and_says_when_it_is_cornered() {
    let mut world = World::new(divided(24, 9, 8, &[6]));
    world.add(tile(5, 3), Goal::Flee(tile(2, 3)));
    world.run(12, |_| {});
    assert!(world.agents[0].position.x > 22.0, "{:?}", world.agents[0]);
    let mut cornered = 0;
    world.run(2, |world| cornered += u32::from(world.steering[0].progress == Progress::Stuck));
    assert_eq!(cornered, 120);
    let mut searches = 0;
    world.run(30, |world| searches += world.traffic.work().searches);
    assert!(searches <= 3, "{searches}");
}

#[test]
fn a_start_or_goal_in_a_wall_or_off_the_map_is_taken_to_mean_the_nearest_open_place() {
    for goal in [Goal::GoTo, Goal::StepTo, Goal::Chase] {
        for (from, to, end) in [
            (tile(2, 2), vec2(10.1, 6.5), vec2(9.55, 6.5)),
            (tile(2, 2), vec2(-50.0, 6.5), vec2(0.45, 6.5)),
            (vec2(10.2, 6.5), tile(2, 2), tile(2, 2)),
        ] {
            let mut world = World::new(divided(20, 12, 10, &[0]));
            world.add(from, goal(to));
            assert!(
                world.run_until(5, |world| world.has_arrived(0)).is_some(),
                "{:?}",
                world.agents
            );
            assert!(world.agents[0].position.distance(end) < 0.2, "{:?}", world.agents);
        }
    }
}

#[test]
fn absurd_numbers_get_finite_answers() {
    let goals = [Goal::Drive, Goal::Steer, Goal::GoTo, Goal::StepTo, Goal::Chase, Goal::Flee];
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30, -3e38] {
        let mut world = World::new(divided(20, 12, 10, &[1]));
        let goals = goals.map(|goal| (goal(tile(15, 9)), goal(Vec2::splat(bad))));
        for (goal, bad_goal) in goals.into_iter().chain([(Goal::Wander, Goal::Stand)]) {
            world.add(tile(3, 9), bad_goal);
            world.add(Vec2::splat(bad), goal);
            world.add(tile(3, 9), goal).velocity.x = bad;
            world.add(tile(3, 9), goal).radius = bad;
            world.add(tile(3, 9), goal).max_speed = bad;
            world.add(tile(3, 9), goal).mass = bad;
        }
        world.run(2, |world| {
            for (agent, steering) in world.agents.iter().zip(&world.steering) {
                assert!(steering.velocity.is_finite(), "{agent:?}");
            }
        });
        let memory = world.traffic.memory();
        assert_eq!(memory, &memory.clone());
    }
}

#[test]
fn two_that_all_but_coincide_get_finite_answers() {
    let mut world = World::new(Terrain::open(9, 9));
    for x in [0.0, 1e-30] {
        world.add(vec2(x, 4.0), Goal::Steer(Vec2::X));
    }
    world.step();
    assert!(world.steering.iter().all(|steering| steering.velocity.is_finite()));
}

#[test]
fn a_route_does_not_go_round_an_agent_with_absurd_numbers() {
    let mut world = World::new(divided(20, 20, 10, &[4, 7]));
    let id = world.add(tile(4, 4), Goal::GoTo(tile(16, 4))).id;
    world.add(tile(10, 4), Goal::Stand).max_speed = f32::NAN;
    world.step();
    assert_eq!(world.traffic.route(id), [tile(16, 4)]);
}

#[test]
fn a_heap_of_agents_on_one_spot_spreads_out() {
    let mut world = World::new(Terrain::open(30, 30));
    for _ in 0..100 {
        world.add(tile(15, 15), Goal::Stand);
    }
    world.run(8, |_| {});
    assert!(world.deepest_overlap() < 0.05, "{}", world.deepest_overlap());
}
