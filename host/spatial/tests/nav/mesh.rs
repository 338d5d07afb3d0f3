//! Mesh paths against a visibility graph and a fine lattice.

use crate::brute_force::{Walls, dijkstra, weighted_length};
use crate::terrains::{Dice, turned_box};
use crate::{Finder, Route, seeds, walker};
use emberkeep_spatial::{Aabb, Barrier, NavMesh, Obstacle, Terrain};
use glam::{IVec2, Vec2};

/// What a path for `radius` is held against: one that keeps this much from walls.
fn generous(radius: f32) -> f64 {
    f64::from(radius) * 1.09 + 1e-3
}

/// Checks the paths from the first of `ends` to the rest, and returns how many there were.
fn check_paths(terrain: &Terrain, radius: f32, ends: &[Vec2], seed: u64) -> usize {
    let (walls, finder) = (Walls::of(terrain), Finder::mesh(terrain, walker(radius)));
    let only_tiles = terrain.obstacles.is_empty() && radius < 0.4;
    let mut found = 0;
    for (&to, best) in ends.iter().zip(walls.distances(ends, generous(radius))).skip(1) {
        let case = format!("seed {seed}, radius {radius}, {} to {to}, best {best}", ends[0]);
        let Some(route) = finder.route(ends[0], to) else {
            assert!(best.is_infinite(), "no path: {case}");
            continue;
        };
        assert!(walls.allow(&route.points, radius), "{:?} hits a wall: {case}", route.points);
        let length = f64::from(route.length);
        assert!(length <= best * 1.04 + 1e-3, "{length} is too long: {case}");
        if only_tiles && radius == 0.0 {
            assert!(length >= best - 0.1, "{:?} squeezes through: {case}", route.points);
        }
        found += 1;
    }
    found
}

#[test]
fn a_point_takes_the_short_way_among_clutter_and_never_squeezes_through() {
    let mut found = 0;
    for seed in seeds(60) {
        let mut dice = Dice::new(seed);
        let density = dice.pick(&[0.1, 0.2, 0.3, 0.4]);
        let terrain = dice.clutter(12, 10, density);
        let ends: Vec<_> = (0..30).map(|_| dice.cell_centre(&terrain)).collect();
        found += check_paths(&terrain, 0.0, &ends, seed);
    }
    assert!(found > 500);
}

#[test]
fn paths_keep_their_radius_from_tiles_and_turned_obstacles() {
    let mut found = 0;
    for seed in seeds(120) {
        let mut dice = Dice::new(seed);
        let radius = dice.pick(&[0.0, 0.01, 0.25, 0.3, 0.45, 0.5, 0.7, 1.2]);
        let mut terrain = dice.clutter(14, 11, if radius < 0.5 { 0.1 } else { 0.02 });
        dice.add_obstacles(&mut terrain, if radius < 0.5 { 8 } else { 3 }, Barrier::Wall);
        let ends: Vec<_> = (0..40).map(|_| dice.point(&terrain)).collect();
        found += check_paths(&terrain, radius, &ends, seed);
    }
    assert!(found > 1000);
}

/// Seams are crossed at vertices, so a choice of route may be off by half a tile of dear ground.
fn step_across_seam(terrain: &Terrain) -> f32 {
    terrain.tiles.iter().map(|tile| tile.impedance).fold(0.0, f32::max) * 0.5
}

fn open_crowded_doors(terrain: &mut Terrain) {
    let mut closed: Vec<Aabb> = Vec::new();
    for door in terrain.obstacles.iter_mut().filter(|obstacle| obstacle.barrier == Barrier::Door) {
        let Aabb { min, max } = Aabb::of_points(&door.outline);
        let reach = Aabb { min: min - 1.0, max: max + 1.0 };
        door.solid = !closed.iter().any(|other| other.overlaps(reach));
        closed.extend(door.solid.then_some(reach));
    }
}

/// Too large for the visibility graph, so paths are held against each other.
#[test]
fn whatever_is_connected_has_a_path_and_the_same_cost_both_ways() {
    let mut found = 0;
    for seed in seeds(60) {
        let mut dice = Dice::new(seed);
        let radius = dice.pick(&[0.0, 0.0, 0.001, 0.25, 0.4, 0.5, 0.8]);
        let density = if radius < 0.5 { dice.pick(&[0.05, 0.3]) } else { 0.03 };
        let mut terrain = dice.clutter(48, 40, density);
        let (walls, doors, zones) = dice.pick(&[(0, 0, 0), (90, 0, 0), (40, 20, 0), (40, 20, 12)]);
        dice.add_obstacles(&mut terrain, walls, Barrier::Wall);
        dice.add_obstacles(&mut terrain, doors, Barrier::Door);
        // Doors that overlap may be charged twice, so only their paths' validity is checked.
        let doors_overlap = doors > 0 && seed % 3 == 0;
        if !doors_overlap {
            open_crowded_doors(&mut terrain);
        }
        dice.add_zones(&mut terrain, zones);
        let (walls, mesh) = (Walls::of(&terrain), NavMesh::build(&terrain, walker(radius)));
        let corners: Vec<_> = mesh.polygons().flatten().collect();
        let finder = Finder::Mesh(mesh.clone());
        for _ in 0..40 {
            let from = mesh.nearest_point(dice.point(&terrain)).expect("a mesh");
            let to = dice.pick(&corners);
            let case = format!("seed {seed}, radius {radius}, {from} to {to}");
            let (there, back) = (finder.route(from, to), finder.route(to, from));
            assert_eq!(there.is_some(), mesh.connected(from, to), "{case}");
            if let Some((there, back)) = there.zip(back) {
                assert!(walls.allow(&there.points, radius), "{:?}: {case}", there.points);
                let (least, most) = (there.cost.min(back.cost), there.cost.max(back.cost));
                let both = [&there.points, &back.points];
                let slack = if zones == 0 { 0.0 } else { step_across_seam(&terrain) };
                let slack = slack + if doors == 0 { 0.1 } else { 0.5 };
                assert!(
                    doors_overlap || most <= least * 1.03 + slack,
                    "{least} and {most}, {both:?}: {case}"
                );
                found += 1;
            }
        }
    }
    assert!(found > 1000);
}

#[test]
fn weighted_paths_cost_what_they_say_and_no_more_than_on_a_fine_lattice() {
    let (mut ours, mut theirs) = (0.0, 0.0);
    for seed in seeds(30) {
        let mut dice = Dice::new(seed);
        let radius = dice.pick(&[0.01, 0.2]);
        let mut terrain = dice.clutter(12, 9, 0.08);
        dice.add_zones(&mut terrain, 4);
        let (walls, finder) = (Walls::of(&terrain), Finder::mesh(&terrain, walker(radius)));
        let point =
            |node: usize| (IVec2::new(node as i32 % 36, node as i32 / 36).as_vec2() + 0.5) / 3.0;
        let start = (dice.unit() * 972.0) as usize;
        let costs = dijkstra(972, start, |from, costs| {
            let nearby = from.saturating_sub(74)..(from + 75).min(972);
            for to in nearby.filter(|&to| point(from).distance(point(to)) < 0.8) {
                let leg = [point(from), point(to)];
                if walls.keep(leg[0].as_dvec2(), leg[1].as_dvec2(), generous(radius)) {
                    let cost = costs[from] + f64::from(weighted_length(&terrain, &leg));
                    costs[to] = costs[to].min(cost);
                }
            }
        });
        for goal in (0..972).step_by(23).filter(|&goal| goal != start && costs[goal].is_finite()) {
            let route = finder.route(point(start), point(goal)).expect("the lattice found a way");
            let (sampled, best) = (weighted_length(&terrain, &route.points), costs[goal] as f32);
            let case = format!("seed {seed}, {:?}, {} against {best}", route.points, route.cost);
            assert!(walls.allow(&route.points, radius), "{case}");
            assert!((sampled - route.cost).abs() <= 0.03 * sampled + 0.2, "{sampled}: {case}");
            assert!(route.cost <= best * 1.05 + step_across_seam(&terrain), "{case}");
            (ours, theirs) = (ours + sampled, theirs + best);
        }
    }
    assert!(theirs > 1000.0 && ours <= theirs, "{ours} against {theirs}");
}

#[test]
fn polygons_cover_the_free_area_once() {
    let mut terrain = Terrain::from_text("......\n.##...\n......\n......\n.....#");
    terrain.obstacles.push(turned_box(
        Vec2::new(3.5, 3.3),
        Vec2::new(1.0, 0.5),
        0.4,
        Barrier::Wall,
    ));
    let mesh = NavMesh::build(&terrain, walker(0.0));
    let area = |corners: Vec<Vec2>| {
        let next = corners.iter().cycle().skip(1);
        corners.iter().zip(next).map(|(a, b)| a.perp_dot(*b) / 2.0).sum::<f32>()
    };
    let total: f32 = mesh.polygons().map(|outline| area(outline.collect())).sum();
    assert!((total - (30.0 - 3.0 - 2.0)).abs() < 0.01, "{total}");
    assert!(mesh.memory_bytes() > 0);
}

#[test]
fn the_nearest_point_is_no_further_than_any_free_point() {
    for seed in seeds(20) {
        let mut dice = Dice::new(seed);
        let mut terrain = dice.clutter(16, 12, 0.5);
        dice.add_obstacles(&mut terrain, 4, Barrier::Wall);
        let (walls, mesh) = (Walls::of(&terrain), NavMesh::build(&terrain, walker(0.3)));
        let mut free: Vec<_> = (0..2000).map(|_| dice.point(&terrain)).collect();
        free.retain(|point| walls.keep(point.as_dvec2(), point.as_dvec2(), generous(0.3)));
        for _ in 0..50 {
            let point = dice.point(&terrain) * 1.5 - 3.0;
            let nearest = mesh.nearest_point(point).expect("a mesh");
            assert!(walls.allow(&[nearest; 2], 0.3) && mesh.connected(nearest, nearest));
            assert!(free.iter().all(|free| free.distance(point) >= nearest.distance(point) - 1e-3));
        }
        assert_eq!(mesh.nearest_point(free[0]), Some(free[0]));
        assert!(mesh.nearest_point(Vec2::splat(f32::MAX)).is_some());
        assert_eq!(mesh.nearest_point(Vec2::NAN), None);
    }
}

#[test]
fn obstacles_that_touch_leave_no_crack_even_for_a_point() {
    for seed in seeds(50) {
        let angle = Dice::new(seed).between(-0.5, 0.5);
        let (mut terrain, along) = (Terrain::open(10, 10), Vec2::from_angle(angle));
        for side in [-4.0, 4.0] {
            // End to end, or corner to corner.
            let aside = along.perp() * side / 16.0 * (seed % 2) as f32;
            let centre = Vec2::splat(5.0) + along * side + aside;
            terrain.obstacles.push(turned_box(centre, Vec2::new(4.0, 0.25), angle, Barrier::Wall));
        }
        for finder in Finder::both(&terrain, walker(0.0)) {
            assert!(finder.route((5.5, 0.5), (5.5, 9.5)).is_none(), "seed {seed}");
        }
    }
}

#[test]
fn a_giant_gets_the_one_clearing_in_a_wide_forest() {
    let (mut dice, middle) = (Dice::new(1), Vec2::splat(150.0));
    let mut terrain = dice.clutter(300, 300, 0.1);
    dice.add_obstacles(&mut terrain, 300, Barrier::Wall);
    terrain.obstacles.retain(|obstacle| obstacle.outline[0].distance(middle) > 55.0);
    for (index, tile) in terrain.tiles.iter_mut().enumerate() {
        if Vec2::new((index % 300) as f32, (index / 300) as f32).distance(middle) < 60.0 {
            tile.barrier = None;
        }
    }
    let walls = Walls::of(&terrain);
    for finder in Finder::both(&terrain, walker(40.0)) {
        let mut found = 0;
        for _ in 0..200 {
            let to = (middle + (dice.point(&terrain) - middle) / 6.0).floor() + 0.5;
            let route = finder.route(middle, to);
            let has_room = walls.keep(to.as_dvec2(), to.as_dvec2(), generous(40.0));
            assert!(route.is_some() || !has_room, "no way to {to}");
            let Some(Route { points, .. }) = route else { continue };
            // On the grid, an end may lie off the cells that the agent fits.
            let ends = usize::from(matches!(finder, Finder::Grid(_)));
            assert!(walls.allow(&points[ends..points.len() - ends], 39.99), "{points:?}");
            found += 1;
        }
        assert!(found > 20, "{found}");
    }
    for finder in Finder::both(&terrain, walker(140.0)) {
        assert!(finder.route(middle, middle).is_none());
    }
}

#[test]
fn senseless_terrain_gives_an_answer() {
    let outlines: [&[(f32, f32)]; 6] = [
        &[],
        &[(2.0, 2.0); 3],
        &[(f32::NAN, 1.0), (f32::INFINITY, 2.0), (3.0, 3.0)],
        &[(2.0, 3.0), (3.0, 3.0), (4.0, 3.0)],
        &[(-1e30, 7.0), (1e30, 7.0), (0.0, 1e30)],
        &[(-9.0, -9.0), (-8.0, -9.0), (-8.0, -8.0)],
    ];
    let mut terrain = Terrain::open(8, 8);
    for outline in outlines.map(|corners| corners.iter().copied().map(Vec2::from).collect()) {
        terrain.obstacles.push(Obstacle { outline, barrier: Barrier::Wall, solid: true });
    }
    for (tile, impedance) in terrain.tiles.iter_mut().zip([f32::NAN, 0.0, -1.0, f32::INFINITY]) {
        tile.impedance = impedance;
    }
    for radius in [f32::NAN, -1.0, 0.3] {
        for finder in Finder::both(&terrain, walker(radius)) {
            assert!(finder.route((0.5, 0.5), (3.5, 5.5)).is_some_and(|route| route.cost < 20.0));
            assert!(finder.route((0.5, 0.5), (3.5, 7.5)).is_none());
        }
    }
    let solid = Terrain::from_text("##\n##");
    for (terrain, radius) in [(terrain, f32::INFINITY), (Terrain::open(0, 0), 0.0), (solid, 0.2)] {
        assert_eq!(NavMesh::build(&terrain, walker(radius)).nearest_point(Vec2::ONE), None);
        for finder in Finder::both(&terrain, walker(radius)) {
            assert!(finder.route((0.5, 0.5), (1.5, 1.5)).is_none());
        }
    }
}
