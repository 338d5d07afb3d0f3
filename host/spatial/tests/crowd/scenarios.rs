//! Whole crowds in awkward places.

use crate::world::{RADIUS, World, anywhere, divided, tile};
use emberkeep_spatial::{Barrier, Clearance, Goal, Progress, Terrain, Zone};
use glam::{Vec2, vec2};

type GoalKind = fn(Vec2) -> Goal;

/// Sends 200 agents through a doorway of one tile, each to the place that `goal` gives its number.
fn pass_doorway(goal: impl Fn(u32) -> Goal) {
    let mut world = World::new(divided(50, 25, 20, &[12]));
    for number in 0..200 {
        world.add(tile(4 + number / 20, 2 + number % 20), goal(number));
    }
    let mut overlap = 0f32;
    let seconds = world.run_until(200, |world| {
        if world.clock.tick.is_multiple_of(10) {
            overlap = overlap.max(world.deepest_overlap());
        }
        world.agents.iter().all(|agent| agent.position.x > 21.0)
    });
    let left = world.agents.iter().filter(|agent| agent.position.x <= 21.0).count();
    assert!(seconds.is_some(), "{left} are left behind");
    assert!(overlap < RADIUS * 0.6, "two overlapped by {overlap}");
}

#[test]
fn two_hundred_pass_one_doorway_by_paths_of_their_own() {
    pass_doorway(|number| Goal::GoTo(tile(46 - number / 10, 3 + number % 10 * 2)));
}

#[test]
fn two_hundred_pass_one_doorway_by_a_flow_field() {
    pass_doorway(|_| Goal::Chase(tile(40, 6)));
}

#[test]
fn two_hundred_pass_one_doorway_by_tiles() {
    pass_doorway(|number| Goal::StepTo(tile(46 - number / 10, 3 + number % 10 * 2)));
}

const WITH_BAY: &str = "
    .......###########.......
    .......###########.......
    .......#####.#####.......
    .........................
    .......###########.......
    .......###########.......
    .......###########.......";

const WITH_BENDS: &str = "
    .......###########.......
    ............######.......
    .......####.######.......
    .......####.######.......
    .......####.######.......
    .......####..............
    .......###########.......";

/// Has two groups of five swap the end rooms of `map`, without passing through each other.
fn swap_ends(map: &str, seeds: u64, kind: GoalKind, radius: f32) {
    for seed in 0..seeds {
        let (mut world, mut random) = (World::from_text(map), fastrand::Rng::with_seed(seed));
        world.clock.seed = seed;
        for row in 1..6 {
            for (from, to) in [(3, 23), (21, 1)] {
                let start =
                    tile(from, row) + anywhere(&mut random, vec2(-2.0, -0.05), vec2(2.0, 0.05));
                world.add(start, kind(tile(to, row))).radius = radius;
            }
        }
        let mut overlap = 0f32;
        let seconds = world.run_until(90, |world| {
            overlap = overlap.max(world.deepest_overlap());
            (0..10).all(|index| world.has_arrived(index))
        });

        assert!(seconds.is_some(), "seed {seed}: {:?}", world.agents);
        assert!(overlap < radius / 2.0, "seed {seed}: two overlapped by {overlap}");
    }
}

#[test]
fn two_groups_swap_ends_of_a_corridor_with_a_passing_bay() {
    swap_ends(WITH_BAY, 100, Goal::GoTo, RADIUS);
}

#[test]
fn chasers_swap_ends_of_a_corridor() {
    swap_ends(WITH_BAY, 20, Goal::Chase, RADIUS);
}

#[test]
fn steppers_swap_ends_of_a_corridor() {
    swap_ends(WITH_BAY, 20, Goal::StepTo, RADIUS);
}

#[test]
fn slim_groups_swap_ends_of_a_corridor() {
    swap_ends(WITH_BAY, 20, Goal::GoTo, 0.3);
}

#[test]
fn groups_almost_as_wide_as_a_corridor_swap_its_ends() {
    swap_ends(WITH_BAY, 20, Goal::GoTo, 0.49);
}

#[test]
fn two_groups_swap_ends_of_a_winding_corridor_with_no_bay() {
    swap_ends(WITH_BENDS, 20, Goal::GoTo, RADIUS);
}

#[test]
fn the_seed_picks_which_of_a_pair_backs_up_and_it_waits_in_the_bay_if_it_can() {
    let mut wins_from_the_left = 0;
    for seed in 0..40 {
        let mut world = World::from_text(WITH_BAY);
        world.clock.seed = seed;
        world.add(tile(8, 3), Goal::GoTo(tile(23, 3)));
        world.add(tile(12, 3), Goal::GoTo(tile(1, 3)));
        let (mut left_backed_out, mut right_took_bay) = (false, false);
        let seconds = world.run_until(12, |world| {
            left_backed_out |= world.agents[0].position.x < 7.0;
            right_took_bay |= world.agents[1].position.floor() == vec2(12.0, 2.0);
            world.has_arrived(0) && world.has_arrived(1)
        });
        assert!(seconds.is_some() && left_backed_out != right_took_bay, "seed {seed}");
        wins_from_the_left += u32::from(right_took_bay);
    }
    assert!((10..=30).contains(&wins_from_the_left), "{wins_from_the_left}");
}

#[test]
fn one_that_stands_where_others_want_to_be_is_queued_behind_and_left_alone() {
    let mut world = World::from_text(WITH_BAY);
    world.add(tile(10, 3), Goal::Stand);
    for x in 1..6 {
        world.add(tile(x, 3), Goal::Chase(tile(11, 3)));
    }
    world.run(10, |_| {});
    assert!(world.agents[0].position.x < 11.5, "{:?}", world.agents[0]);
    assert!(world.steering[1..].iter().all(|steering| steering.progress == Progress::Stuck));
}

#[test]
fn one_in_a_dead_end_is_let_out() {
    for seed in 0..20 {
        let mut world = World::from_text(".....#####\n..........\n.....#####");
        world.clock.seed = seed;
        world.add(tile(6, 1), Goal::GoTo(tile(9, 1)));
        world.add(tile(8, 1), Goal::GoTo(tile(0, 0)));
        let seconds = world.run_until(12, |world| world.has_arrived(0) && world.has_arrived(1));
        assert!(seconds.is_some(), "seed {seed}");
    }
}

#[test]
fn a_walled_in_agents_searches_die_away() {
    let kinds: [GoalKind; 3] = [Goal::GoTo, Goal::StepTo, Goal::Chase];
    for kind in kinds {
        let mut world = World::new(divided(20, 10, 5, &[]));
        world.add(tile(2, 2), kind(tile(15, 5)));
        let mut searches = Vec::new();
        world.run(120, |world| {
            // The target runs in circles, which must not restart the back-off.
            let angle = world.clock.tick as f32 / 30.0;
            world.agents[0].goal = kind(tile(12, 5) + Vec2::from_angle(angle) * 3.0);
            searches.extend((0..world.traffic.work().searches).map(|_| world.clock.tick));
            assert_eq!(world.steering[0].progress, Progress::Unreachable);
        });
        let gaps: Vec<_> = searches.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!(gaps, [60, 120, 240, 480, 960, 1920]);
        assert_eq!(world.agents[0].position, tile(2, 2));

        world.agents[0].goal = kind(tile(2, 8));
        assert!(world.run_until(3, |world| world.has_arrived(0)).is_some());
    }
}

#[test]
fn an_encouraged_path_is_preferred() {
    let kinds: [GoalKind; 3] = [Goal::GoTo, Goal::StepTo, Goal::Chase];
    for (kind, impedance) in kinds.into_iter().flat_map(|kind| [(kind, 1.0), (kind, 0.25)]) {
        let mut terrain = Terrain::open(30, 12);
        let outline = vec![vec2(0.0, 7.0), vec2(30.0, 7.0), vec2(30.0, 9.0), vec2(0.0, 9.0)];
        terrain.apply_zone(&Zone { outline, impedance });
        let mut world = World::new(terrain);
        world.add(tile(2, 3), kind(tile(27, 3)));
        world.run_until(10, |world| world.agents[0].position.x > 15.0).unwrap();
        let y = world.agents[0].position.y;
        assert_eq!((6.99..9.0).contains(&y), impedance < 1.0, "half way, y is {y}");
        assert!(world.run_until(10, |world| world.has_arrived(0)).is_some());
    }
}

#[test]
fn a_group_queues_at_the_near_door_and_does_not_stampede_to_the_far_one() {
    let mut world = World::new(divided(30, 20, 12, &[6, 11]));
    for number in 0..30 {
        let (x, y) = (number / 5, 2 + number % 5);
        world.add(tile(3 + x, y), Goal::GoTo(tile(28 - 2 * x, y)));
    }
    let mut went_round = [false; 30];
    let seconds = world.run_until(40, |world| {
        for (went_round, agent) in went_round.iter_mut().zip(&world.agents) {
            *went_round |= agent.position.floor() == vec2(12.0, 11.0);
        }
        world.agents.iter().all(|agent| agent.position.x > 13.0)
    });
    assert!(seconds.is_some());
    // One at the edge of the throng may be jostled to where the far door is the nearer.
    assert!(went_round.iter().filter(|&&went| went).count() <= 3, "{went_round:?}");
}

#[test]
fn a_standing_creature_is_gone_round_if_that_is_cheap_and_pushed_past_if_not() {
    for (other_door, goes_round) in [(7, true), (19, false)] {
        let mut world = World::new(divided(20, 20, 10, &[4, other_door]));
        world.add(tile(4, 4), Goal::GoTo(tile(16, 4)));
        world.add(tile(10, 4), Goal::Stand);
        world.run_until(10, |world| world.agents[0].position.x > 10.5).unwrap();
        assert_eq!(world.agents[0].position.y as u32, if goes_round { other_door } else { 4 });
        assert!(world.run_until(10, |world| world.has_arrived(0)).is_some());
    }
}

#[test]
fn a_boss_is_not_pushed_aside() {
    let mut world = World::new(Terrain::open(40, 21));
    let boss = world.add(tile(4, 10), Goal::GoTo(tile(36, 10)));
    (boss.radius, boss.mass, boss.max_speed) = (1.5, 20.0, 2.0);
    for number in 0..120 {
        let (x, y) = (number / 12, 5 + number % 12);
        world.add(tile(15 + x, y), Goal::Chase(tile(1, 10)));
    }
    let mut overlap = 0f32;
    let seconds = world.run_until(17, |world| {
        let (boss, others) = world.agents.split_first().unwrap();
        assert!((boss.position.y - 10.5).abs() < 1e-3);
        for other in others {
            overlap = overlap.max(boss.radius + RADIUS - boss.position.distance(other.position));
        }
        world.has_arrived(0)
    });
    assert!(seconds.is_some());
    assert!(overlap < RADIUS, "it trod on one by {overlap}");
}

#[test]
fn a_ring_of_agents_crosses_through_its_middle() {
    let mut world = World::new(Terrain::open(30, 30));
    for count in [2, 4, 40] {
        world.agents.clear();
        for number in 0..count {
            let spoke =
                Vec2::from_angle(number as f32 / count as f32 * std::f32::consts::TAU) * 10.0;
            world.add(tile(15, 15) + spoke, Goal::GoTo(tile(15, 15) - spoke));
        }
        let mut overlap = 0f32;
        let seconds = world.run_until(60, |world| {
            overlap = overlap.max(world.deepest_overlap());
            (0..count).all(|index| world.has_arrived(index))
        });
        assert!(seconds.is_some() && overlap < RADIUS / 2.0, "{count}: {seconds:?}, {overlap}");
    }
}

#[test]
fn two_blocks_of_agents_pass_through_each_other() {
    let mut world = World::new(Terrain::open(40, 20));
    for number in 0..60 {
        let (x, y) = (number / 10, 5 + number % 10);
        world.add(tile(2 + x, y), Goal::GoTo(tile(39, y)));
        world.add(tile(37 - x, y), Goal::GoTo(tile(0, y)));
    }
    let mut overlap = 0f32;
    let seconds = world.run_until(60, |world| {
        overlap = overlap.max(world.deepest_overlap());
        world.agents.retain(|agent| match agent.goal {
            Goal::GoTo(end) => (end.x - agent.position.x).abs() >= 3.0,
            _ => true,
        });
        world.agents.is_empty()
    });
    assert!(seconds.is_some() && overlap < RADIUS / 2.0, "{seconds:?}, {overlap}");
}

#[test]
fn mixed_crowds_all_get_through_cluttered_rooms() {
    // In the last few, one agent pins another in a corner.
    for seed in (0..40).chain([255, 307, 643, 706, 748, 1128]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut terrain = Terrain::open(24, 16);
        for _ in 0..110 {
            terrain.tiles[random.usize(..24 * 16)].barrier = Some(Barrier::Wall);
        }
        let mut world = World::new(terrain);
        world.clock.seed = seed;
        let mut places: Vec<_> = (0..24 * 16).map(|cell| tile(cell % 24, cell / 24)).collect();
        random.shuffle(&mut places);
        let grid = world.level.grid(Clearance { radius: RADIUS, ..Clearance::default() });
        let trips: Vec<_> =
            places.chunks(2).filter(|ends| grid.connected(ends[0], ends[1])).take(20).collect();
        for ends in trips {
            let kind = [Goal::GoTo, Goal::StepTo, Goal::Chase][random.usize(..3)];
            let agent = world.add(ends[0], kind(ends[1]));
            agent.radius = 0.25 + 0.2 * random.f32();
            agent.max_speed = 1.5 + 3.0 * random.f32();
            agent.mass = 1.0 + 4.0 * random.f32();
        }
        let seconds = world.run_until(90, |world| {
            let mut steering = world.steering.iter();
            world.agents.retain(|_| steering.next().unwrap().progress != Progress::Arrived);
            world.agents.is_empty()
        });
        assert!(seconds.is_some(), "seed {seed}: {:?}", world.agents);
    }
}
