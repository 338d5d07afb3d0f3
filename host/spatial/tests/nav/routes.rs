//! The choices that the mesh and the grid must both make.

use crate::brute_force::{Walls, weighted_length};
use crate::terrains::{Dice, scene, turned_box};
use crate::{Finder, Route, seeds, walker};
use emberkeep_spatial::{
    Barrier, Clearance, Crowding, DOOR_COST, Mobility, PathOutcome, PathRequest, Search, Terrain,
    Tile,
};
use glam::Vec2;

/// Two rooms, joined at the top by a gap at (4, 1) and `detour` rows further down by another.
fn two_gaps(detour: u32) -> Terrain {
    let mut terrain = Terrain::open(9, detour + 3);
    for y in (0..terrain.height).filter(|&y| y != 1 && y != 1 + detour) {
        terrain.tiles[(y * 9 + 4) as usize] = Tile::WALL;
    }
    terrain
}

const ACROSS: (Vec2, Vec2) = (Vec2::new(1.5, 1.5), Vec2::new(7.5, 1.5));

fn goes_straight(route: Option<Route>) -> bool {
    route.expect("a way").length < 6.1
}

#[test]
fn anything_narrower_than_a_tile_fits_a_winding_corridor() {
    let terrain = scene("#######\n#...#.#\n###.#.#\n#...#.#\n#.###.#\n#.....#\n#######");
    for radius in [0.0, 0.1, 0.45, 0.499, 0.5_f32.next_down()] {
        for finder in Finder::both(&terrain, walker(radius)) {
            let route = finder.route((1.5, 1.5), (5.5, 1.5)).expect("it fits");
            assert!(Walls::of(&terrain).allow(&route.points, radius));
        }
    }
    for finder in Finder::both(&terrain, walker(0.51)) {
        assert!(finder.route((1.5, 1.5), (5.5, 1.5)).is_none());
    }
}

#[test]
fn a_door_is_used_only_when_the_way_round_costs_more() {
    for (detour, radius) in [(6, 0.0), (6, 0.4), (30, 0.0), (30, 0.4)] {
        let (mut as_tile, mut as_object) = (two_gaps(detour), two_gaps(detour));
        as_tile.tiles[13].barrier = Some(Barrier::Door);
        let door = turned_box(Vec2::new(4.2, 1.5), Vec2::new(0.05, 0.5), 0.0, Barrier::Door);
        as_object.obstacles.push(door);
        for finder in
            [&as_tile, &as_object].map(|t| Finder::both(t, walker(radius))).iter().flatten()
        {
            let route = finder.route(ACROSS.0, ACROSS.1).expect("a way");
            let toll = if detour == 30 { DOOR_COST } else { 0.0 };
            assert!((route.cost - route.length - toll).abs() < 0.01, "{:?}", route.points);
            assert_eq!(goes_straight(Some(route)), detour == 30);
        }
        as_object.obstacles[0].solid = false;
        for finder in Finder::both(&as_object, walker(radius)) {
            assert!(finder.route(ACROSS.0, ACROSS.1).is_some_and(|route| route.cost < 6.01));
        }
    }
}

#[test]
fn creatures_divert_a_route_only_when_they_plug_it_and_the_way_round_is_cheaper() {
    let standing = |x, y, cost| Crowding { position: Vec2::new(x, y), radius: 0.4, cost };
    let terrain = two_gaps(5);
    for finder in [0.0, 0.3].map(|radius| Finder::both(&terrain, walker(radius))).iter().flatten() {
        let past = |crowding: &[Crowding]| {
            finder.answer(&PathRequest { crowding, ..PathRequest::new(ACROSS.0, ACROSS.1) })
        };
        let big = |cost| Crowding { radius: 0.48, ..standing(4.5, 1.5, cost) };
        assert!(!goes_straight(past(&[big(12.0)])));
        assert!(past(&[big(2.0)]).is_some_and(|route| (route.cost - 8.0).abs() < 0.01));
        assert!(past(&[standing(6.4, 1.6, 12.0)]).is_some_and(|route| route.length < 7.0));
        assert!(goes_straight(past(&[standing(f32::NAN, 1.5, 12.0), big(f32::NAN), big(-3.0)])));
    }

    let mut wide = two_gaps(7);
    wide.tiles[22] = Tile::OPEN;
    for finder in Finder::both(&wide, walker(0.3)) {
        let length_past = |crowding: &[Crowding]| {
            let request = PathRequest { crowding, ..PathRequest::new(ACROSS.0, ACROSS.1) };
            finder.answer(&request).expect("a way").length
        };
        assert!(length_past(&[standing(4.5, 1.5, 20.0)]) < 7.0);
        assert!(length_past(&[standing(4.5, 1.5, 20.0), standing(4.5, 2.5, 20.0)]) > 12.0);
    }
}

#[test]
fn walkers_keep_to_the_encouraged_path_and_out_of_the_swamp() {
    let road = scene("=..........=\n=..........=\n=..........=\n============\n............");
    let swamp = scene("....~~~~....\n....~~~~....\n....~~~~....\n............\n............");
    let (from, to) = ((0.5, 0.5), (11.5, 0.5));
    for radius in [0.0, 0.3] {
        for (terrain, impedance) in [(&road, 0.3), (&swamp, 1.0)] {
            for finder in Finder::both(terrain, walker(radius)) {
                let route = finder.route(from, to).expect("a way");
                let mean = weighted_length(terrain, &route.points) / route.length;
                assert!(mean < impedance * 1.1, "{mean} on {:?}", route.points);
            }
            for finder in Finder::both(terrain, Clearance { radius, mobility: Mobility::Flying }) {
                assert!(finder.route(from, to).is_some_and(|route| route.cost < 11.01));
            }
        }
    }
}

#[test]
fn mobility_decides_what_is_in_the_way() {
    let terrain = scene("._.#.");
    for (mobility, reach) in [(Mobility::Walking, 0), (Mobility::Flying, 2), (Mobility::Phasing, 4)]
    {
        for finder in Finder::both(&terrain, Clearance { radius: 0.3, mobility }) {
            for x in 0..5 {
                assert_eq!(finder.route((0.5, 0.5), (x as f32 + 0.5, 0.5)).is_some(), x <= reach);
            }
        }
    }
}

#[test]
fn bad_ends_are_unreachable_at_once() {
    for finder in Finder::both(&scene("..#.\n..#."), walker(0.2)) {
        for bad in [
            (2.5, 0.5),
            (3.5, 0.5),
            (-1.0, 0.5),
            (0.5, 1e30),
            (f32::NAN, 0.5),
            (0.5, f32::INFINITY),
        ] {
            assert!(
                finder.route((0.5, 0.5), bad).is_none() && finder.route(bad, (0.5, 0.5)).is_none()
            );
        }
        assert!(finder.route((0.5, 0.5), (0.5, 0.5)).is_some_and(|route| route.length == 0.0));
    }
}

#[test]
fn a_search_that_runs_out_of_work_still_leads_somewhere_useful() {
    let mut terrain = Dice::new(1).clutter(80, 80, 0.15);
    terrain.tiles[..3].fill(Tile::OPEN);
    terrain.tiles[6397..].fill(Tile::OPEN);
    let (from, to) = (Vec2::new(1.5, 0.5), Vec2::new(78.5, 79.5));
    for finder in Finder::both(&terrain, walker(0.3)) {
        for work_limit in [0, 1, 10, 40, 100] {
            let request = PathRequest { work_limit, ..PathRequest::new(from, to) };
            let (result, points) = finder.search(&request, &mut Search::default());
            assert_eq!((result.outcome, points[0]), (PathOutcome::OutOfWork, from));
            assert!(result.work <= work_limit + 16 && Walls::of(&terrain).allow(&points, 0.3));
            assert!(
                work_limit < 40 || points[points.len() - 1].distance(to) < from.distance(to) - 2.0
            );
        }
    }
}

#[test]
fn neither_scratch_memory_nor_a_rebuild_changes_an_answer() {
    let mut reused = Search::default();
    for seed in seeds(12) {
        let mut dice = Dice::new(seed);
        let mut terrain = dice.clutter(20 + seed as u32 % 3 * 20, 30, 0.2);
        dice.add_obstacles(&mut terrain, 5, Barrier::Door);
        dice.add_zones(&mut terrain, 3);
        let builds = [(); 2].map(|()| Finder::both(&terrain, walker(0.3)));
        for _ in 0..20 {
            let crowding = [Crowding { position: dice.point(&terrain), radius: 0.5, cost: 4.0 }];
            let (from, to) = (dice.cell_centre(&terrain), dice.cell_centre(&terrain));
            let work_limit = dice.pick(&[30, u32::MAX]);
            let request = PathRequest { from, to, crowding: &crowding, work_limit };
            for (first, second) in builds[0].iter().zip(&builds[1]) {
                let fresh = second.search(&request, &mut Search::default());
                assert_eq!(first.search(&request, &mut reused), fresh);
            }
        }
    }
}
