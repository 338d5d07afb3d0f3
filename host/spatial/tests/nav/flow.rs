//! Agents that follow the flow field.

use crate::brute_force::{Walls, weighted_length};
use crate::terrains::{Dice, scene};
use crate::{Finder, seeds, walker};
use emberkeep_spatial::{Barrier, FlowField, NavGrid, Terrain};
use glam::Vec2;

/// Where an agent goes, in small steps, until it arrives or has had far too long.
fn follow(grid: &NavGrid, from: Vec2, to: Vec2) -> Vec<Vec2> {
    let (mut field, mut trail, mut position) = (FlowField::default(), vec![from], from);
    field.aim(grid, to);
    while position.distance(to) > 0.1 && trail.len() < 4000 {
        field.cover(grid, position);
        let Some(heading) = field.direction(grid, position) else { break };
        position += heading * 0.08;
        trail.push(position);
    }
    trail
}

#[test]
fn followers_arrive_by_a_good_route_without_entering_a_wall() {
    let mut arrived = 0;
    for seed in seeds(80) {
        let mut dice = Dice::new(seed);
        let radius = dice.pick(&[0.2, 0.4, 0.7]);
        let mut terrain = dice.clutter(24, 18, if radius < 0.5 { 0.2 } else { 0.03 });
        let (walls, doors, zones) = dice.pick(&[(0, 0, 0), (0, 0, 5), (8, 0, 0), (4, 4, 3)]);
        dice.add_obstacles(&mut terrain, walls, Barrier::Wall);
        dice.add_obstacles(&mut terrain, doors, Barrier::Door);
        dice.add_zones(&mut terrain, zones);
        let (walls, grid) = (Walls::of(&terrain), NavGrid::build(&terrain, walker(radius)));
        let finder = Finder::Grid(grid.clone());
        for _ in 0..30 {
            let (from, to) = (dice.point(&terrain), dice.point(&terrain));
            if !walls.allow(&[from; 2], radius) || !walls.allow(&[to; 2], radius) {
                continue;
            }
            let trail = follow(&grid, from, to);
            let Some(route) = finder.route(from, to) else {
                assert_eq!(trail, [from]);
                continue;
            };
            let (end, cost) = (trail[trail.len() - 1], weighted_length(&terrain, &trail));
            let case = format!("seed {seed}, radius {radius}, {from} to {to}, ended at {end}");
            assert!(end.distance(to) <= 0.1, "{case}");
            assert!(walls.allow(&trail, radius * 0.25), "{case}");
            assert!(cost <= route.cost * 1.4 + 4.0, "{cost} against {}: {case}", route.cost);
            arrived += 1;
        }
    }
    assert!(arrived > 400);
}

#[test]
fn headings_in_the_open_point_at_the_target() {
    let terrain = Terrain::open(81, 81);
    let (grid, target) = (NavGrid::build(&terrain, walker(0.4)), Vec2::splat(40.5));
    let mut field = FlowField::default();
    field.aim(&grid, target);
    for degrees in 0..360 {
        let away = Vec2::from_angle((degrees as f32).to_radians());
        let position = target + away * 30.0;
        field.cover(&grid, position);
        let error = field.direction(&grid, position).expect("covered").angle_to(-away);
        assert!(error.abs().to_degrees() < 5.0, "{degrees}° is off by {}°", error.to_degrees());
        assert!(field.cost(&grid, position).is_some_and(|cost| (cost - 30.0).abs() < 2.0));
    }
}

#[test]
fn the_field_grows_only_as_needed_and_growing_changes_no_heading() {
    let mut dice = Dice::new(7);
    let mut terrain = dice.clutter(60, 60, 0.1);
    dice.add_obstacles(&mut terrain, 10, Barrier::Door);
    dice.add_zones(&mut terrain, 10);
    let grid = NavGrid::build(&terrain, walker(0.3));
    let points: Vec<_> = (0..300).map(|_| dice.point(&terrain)).collect();
    let target = *points.iter().find(|&&point| grid.connected(point, points[299])).expect("open");
    let (mut whole, mut lazy) = (FlowField::default(), FlowField::default());
    whole.aim(&grid, target);
    let all_work: u32 = points.iter().map(|&point| whole.cover(&grid, point)).sum();
    assert!(all_work > 2000);
    for &point in &points {
        lazy.reset();
        lazy.aim(&grid, target);
        assert_eq!(lazy.direction(&grid, point), None);
        let work = lazy.cover(&grid, point);
        assert_eq!(lazy.direction(&grid, point), whole.direction(&grid, point));
        assert!(whole.cost(&grid, point).is_some_and(|cost| cost > 5.0) || work < all_work / 8);
        lazy.aim(&grid, target.floor() + 0.5);
        assert_eq!(lazy.cover(&grid, point), 0);
    }
}

#[test]
fn a_long_way_over_the_dearest_ground_is_covered() {
    let mut terrain = Terrain::open(4000, 1);
    terrain.tiles.iter_mut().for_each(|tile| tile.impedance = 1000.0);
    terrain.tiles[0].impedance = 0.01;
    let (grid, far) = (NavGrid::build(&terrain, walker(0.3)), Vec2::new(3999.5, 0.5));
    let mut field = FlowField::default();
    field.aim(&grid, Vec2::splat(0.5));
    assert_eq!(field.cover(&grid, far), 4000);
    assert_eq!(field.cost(&grid, far), Some(3_999_000.0));
    assert_eq!(field.direction(&grid, far), Some(Vec2::NEG_X));
}

#[test]
fn followers_go_round_a_door_and_get_nowhere_without_a_way() {
    let terrain = scene("..D..#.\n..#..#.\n..#..#.\n.....#.");
    let grid = NavGrid::build(&terrain, walker(0.3));
    assert!(follow(&grid, Vec2::splat(0.5), Vec2::new(4.5, 0.5)).iter().any(|point| point.y > 3.0));
    for target in [Vec2::new(6.5, 0.5), Vec2::new(5.5, 0.5), Vec2::splat(-3.0), Vec2::INFINITY] {
        assert_eq!(follow(&grid, Vec2::splat(0.5), target).len(), 1);
    }
}
