//! Wandering and fleeing.

use crate::terrains::{Dice, scene};
use crate::{Finder, seeds, walker};
use emberkeep_spatial::{Barrier, NavMesh, Terrain};
use glam::Vec2;

#[test]
fn random_and_flee_points_are_near_and_reachable() {
    for seed in seeds(30) {
        let mut dice = Dice::new(seed);
        let mut terrain = dice.clutter(24, 18, 0.35);
        dice.add_obstacles(&mut terrain, 5, Barrier::Wall);
        let mesh = NavMesh::build(&terrain, walker(dice.pick(&[0.0, 0.3, 0.49])));
        for random in 0..100 {
            let from = mesh.nearest_point(dice.point(&terrain)).expect("a mesh");
            let threat = dice.point(&terrain);
            let wandered = mesh.random_reachable(from, 5.0, random).expect("on the mesh");
            let fled = mesh.flee_point(from, threat, 5.0).expect("on the mesh");
            for point in [wandered, fled] {
                assert!(point.distance(from) < 5.001, "seed {seed}, {from} to {point}");
                assert!(mesh.connected(from, point), "seed {seed}, {from} to {point}");
            }
            assert!(fled.distance(threat) > from.distance(threat) - 1e-3);
        }
    }
}

#[test]
fn random_points_spread_evenly_and_stay_behind_closed_doors() {
    let mesh = NavMesh::build(&Terrain::open(20, 20), walker(0.3));
    let mut quadrants = [0; 4];
    for random in 0..1000 {
        let point = mesh.random_reachable(Vec2::splat(10.0), 6.0, random).expect("on the mesh");
        quadrants[point.cmpgt(Vec2::splat(10.0)).bitmask() as usize] += 1;
    }
    assert!(quadrants.iter().all(|count| (200..300).contains(count)), "{quadrants:?}");

    let mesh = NavMesh::build(&scene("...#...\n...D...\n...#..."), walker(0.3));
    let from = Vec2::new(2.0, 1.5);
    assert!(
        (0..200).all(|i| mesh.random_reachable(from, 9.0, i).is_some_and(|point| point.x < 3.0))
    );
    assert!(mesh.flee_point(from, Vec2::new(0.5, 1.5), 4.0).is_some_and(|point| point.x < 3.0));
    assert_eq!(mesh.random_reachable(Vec2::new(3.5, 0.5), 9.0, 0), None);
    assert_eq!(mesh.flee_point(from, Vec2::NAN, 4.0), None);
    for distance in [f32::NAN, -1.0, 0.0] {
        assert!(mesh.random_reachable(from, distance, 0).is_some_and(|p| p.distance(from) < 1e-3));
    }
}

#[test]
fn fleeing_goes_straight_away_or_round_a_corner_but_not_past_the_threat() {
    let open = NavMesh::build(&Terrain::open(20, 20), walker(0.3));
    let fled = open.flee_point(Vec2::splat(10.0), Vec2::new(8.0, 10.0), 4.0).expect("on the mesh");
    assert!(fled.distance(Vec2::new(14.0, 10.0)) < 1e-3);

    let bend = scene(".........\n########.\n########.\n########.\n########.\n########.");
    let mesh = NavMesh::build(&bend, walker(0.4));
    let from = Vec2::new(7.5, 0.5);
    let fled = mesh.flee_point(from, Vec2::new(6.5, 0.5), 5.0).expect("on the mesh");
    assert!(fled.y > 3.5, "{fled}");
    assert!(Finder::Mesh(mesh).route(from, fled).is_some_and(|route| route.length < 5.1));
}
