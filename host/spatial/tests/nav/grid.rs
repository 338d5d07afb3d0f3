//! Grid paths against Dijkstra's algorithm.

use crate::brute_force::{Walls, dijkstra};
use crate::terrains::Dice;
use crate::{Finder, seeds, walker};
use emberkeep_spatial::Barrier;
use glam::{IVec2, Vec2};

#[test]
fn grid_paths_are_the_cheapest_with_eight_neighbours_and_no_corner_cutting() {
    let mut found = 0;
    for seed in seeds(60) {
        let mut dice = Dice::new(seed);
        let radius = dice.pick(&[0.0, 0.4, 0.5, 0.9]);
        let density = if radius > 0.5 { 0.03 } else { dice.pick(&[0.05, 0.15, 0.3]) };
        let mut terrain = dice.clutter(20, 15, density);
        dice.add_zones(&mut terrain, seed as usize % 2 * 5);
        let (walls, finder) = (Walls::of(&terrain), Finder::grid(&terrain, walker(radius)));
        let centre = |cell: usize| IVec2::new(cell as i32 % 20, cell as i32 / 20).as_vec2() + 0.5;
        let fits = |point: Vec2| walls.allow(&[point; 2], radius.max(0.1));
        let start =
            (0..300).cycle().skip(seed as usize * 37 % 300).find(|&cell| fits(centre(cell)));
        let start = start.expect("an open cell");
        let costs = dijkstra(300, start, |from, costs| {
            for to in (0..300).filter(|&to| centre(from).distance(centre(to)) < 1.5) {
                let (a, b) = (centre(from), centre(to));
                if [b, a.with_x(b.x), a.with_y(b.y)].into_iter().all(fits) {
                    let impedance =
                        (terrain.tiles[from].impedance + terrain.tiles[to].impedance) / 2.0;
                    costs[to] = costs[to].min(costs[from] + f64::from(a.distance(b) * impedance));
                }
            }
        });
        for goal in (0..300).step_by(7).filter(|&goal| fits(centre(goal))) {
            let route = finder.route(centre(start), centre(goal));
            assert_eq!(route.is_some(), costs[goal].is_finite(), "seed {seed}, goal {goal}");
            let Some(route) = route else { continue };
            let error = f64::from(route.cost) - costs[goal];
            assert!(error.abs() <= 1e-3 * costs[goal], "seed {seed}, goal {goal}: {error}");
            assert!(route.points.windows(2).all(|leg| leg[0].distance(leg[1]) < 1.5));
            assert!(walls.allow(&route.points, radius));
            found += 1;
        }
    }
    assert!(found > 1000);
}

#[test]
fn grid_paths_keep_their_radius_from_obstacles_between_centres() {
    let mut found = 0;
    for seed in seeds(60) {
        let mut dice = Dice::new(seed);
        let radius = dice.pick(&[0.0, 0.3, 0.7]);
        let mut terrain = dice.clutter(16, 12, 0.04);
        dice.add_obstacles(&mut terrain, 8, Barrier::Wall);
        let (walls, finder) = (Walls::of(&terrain), Finder::grid(&terrain, walker(radius)));
        for route in
            (0..30).filter_map(|_| finder.route(dice.point(&terrain), dice.point(&terrain)))
        {
            assert!(walls.allow(&route.points, 0.0), "seed {seed}: {:?}", route.points);
            assert!(walls.allow(&route.points[1..route.points.len() - 1], radius), "seed {seed}");
            found += 1;
        }
    }
    assert!(found > 500);
}
