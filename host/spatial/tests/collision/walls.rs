use crate::oracle::{Body, Difference, Outline, body, polygon};
use crate::{point, seeded};
use emberkeep_spatial::{
    Barrier, Collider, Mobility, Obstacle, ObstacleId, Shape, Terrain, Tile, WallId, Walls,
};
use glam::{DVec2, Vec2};
use proptest::prelude::*;

/// How far into a wall a body may be.
const TOLERANCE: f64 = 1e-3;
const SIDE: u32 = 16;

fn terrain() -> impl Strategy<Value = Terrain> {
    let barrier = || prop::sample::select(&[Barrier::Wall, Barrier::Pit, Barrier::Door]);
    let obstacle = (polygon(), inside(), 0.3..4.0f32, barrier(), prop::bool::weighted(0.8));
    let obstacle = obstacle.prop_map(|(corners, at, scale, barrier, solid)| Obstacle {
        outline: corners.iter().map(|corner| corner * scale + at).collect(),
        barrier,
        solid,
    });
    let run = (0..SIDE * SIDE, 1..5u32, prop::sample::select(&[1, SIDE, SIDE + 1]), barrier());
    (prop::collection::vec(run, 0..20), prop::collection::vec(obstacle, 0..5)).prop_map(
        |(runs, obstacles)| {
            let mut terrain = Terrain { obstacles, ..Terrain::open(SIDE, SIDE) };
            for (first, length, step, barrier) in runs {
                for cell in (0..length).map(|n| (first + n * step) % (SIDE * SIDE)) {
                    terrain.tiles[cell as usize].barrier = Some(barrier);
                }
            }
            terrain
        },
    )
}

/// On the map. Some are on the corners and centres of cells.
fn inside() -> impl Strategy<Value = Vec2> {
    let middle = SIDE as f32 / 2.0;
    prop_oneof![point(middle), point(middle).prop_map(|at| (at * 2.0).round() / 2.0)]
        .prop_map(move |at| at + middle)
}

fn mover() -> impl Strategy<Value = Body> {
    (body(1.0), inside()).prop_map(|(body, position)| Body { position, ..body })
}

fn step() -> impl Strategy<Value = Vec2> {
    prop_oneof![point(0.2), point(2.0), point(16.0), point(1000.0)]
}

fn mobility() -> impl Strategy<Value = Mobility> {
    prop_oneof![4 => Just(Mobility::Walking), 1 => Just(Mobility::Flying), 1 => Just(Mobility::Phasing)]
}

/// Everything that stops `mobility`, with four slabs for the map's edge.
fn solids(terrain: &Terrain, mobility: Mobility) -> Vec<(WallId, Body)> {
    let square = |center, half| Body::upright(Outline::Box(Vec2::splat(half)), center);
    let slabs = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| {
        (WallId::Edge, square(terrain.size() / 2.0 * (side + 1.0) + side * 2000.0, 2000.0))
    });
    let tiles = (0..).zip(&terrain.tiles).filter_map(|(index, tile)| {
        let (x, y) = (index % terrain.width, index / terrain.width);
        let body = square(Vec2::new(x as f32, y as f32) + 0.5, 0.5);
        tile.barrier?.stops(mobility).then_some((WallId::Tile(x, y), body))
    });
    let obstacles = (0..).zip(&terrain.obstacles).filter_map(|(index, it)| {
        let body = Body::upright(Outline::Polygon(it.outline.clone()), Vec2::ZERO);
        (it.solid && it.barrier.stops(mobility))
            .then_some((WallId::Obstacle(ObstacleId(index)), body))
    });
    slabs.into_iter().chain(tiles).chain(obstacles).collect()
}

/// A body's distances from every wall.
struct Surroundings(Vec<(WallId, Difference)>);

impl Surroundings {
    fn new(body: &Body, terrain: &Terrain, mobility: Mobility) -> Self {
        let solids = solids(terrain, mobility).into_iter();
        Self(solids.map(|(wall, solid)| (wall, Difference::new(body, &solid))).collect())
    }

    fn gap(&self, shift: DVec2) -> f64 {
        self.0.iter().map(|(_, it)| it.gap(shift)).fold(f64::INFINITY, f64::min)
    }

    fn least_gap(&self, shift: DVec2) -> f64 {
        let in_range = self.0.iter().filter(|(_, it)| it.gap(shift / 2.0) < shift.length() + 1.0);
        in_range.map(|(_, it)| it.least_gap(shift)).fold(1.0, f64::min)
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn sweeps_equal_brute_force(
        terrain in terrain(), body in mover(), delta in step(), mobility in mobility(),
    ) {
        let (walls, around) = (Walls::new(&terrain), Surroundings::new(&body, &terrain, mobility));
        let (gap, is_clear) = (around.gap(DVec2::ZERO), walls.is_clear(&body.collider(), mobility));
        prop_assert!(if is_clear { gap > -TOLERANCE } else { gap < 1e-6 }, "{is_clear} at {gap}");
        let hit = walls.sweep(&body.collider(), delta, mobility).filter(|_| is_clear);
        let moved = delta.as_dvec2() * hit.map_or(1.0, |hit| hit.fraction.into());
        prop_assert!(!is_clear || around.least_gap(moved) > -TOLERANCE, "passed through: {hit:?}");
        if let Some(hit) = hit {
            let mut named = around.0.iter().filter(|(wall, _)| *wall == hit.wall);
            prop_assert!(named.any(|(_, it)| it.gap(moved) < TOLERANCE), "hit nothing: {hit:?}");
            prop_assert!(hit.normal.is_normalized() && hit.normal.dot(delta) < 0.0, "{hit:?}");
        }
    }

    #[test]
    fn slides_never_end_in_a_wall(
        terrain in terrain(),
        mut body in mover(),
        steps in prop::collection::vec(step(), 6),
        mobility in mobility(),
    ) {
        let (walls, around) = (Walls::new(&terrain), Surroundings::new(&body, &terrain, mobility));
        let origin = body.position.as_dvec2();
        let mut was_clear = around.gap(DVec2::ZERO) > 0.0;
        for delta in steps.iter().flat_map(|&delta| [delta; 4]) {
            let slide = walls.slide(&body.collider(), delta, mobility);
            let moved = slide.position - std::mem::replace(&mut body.position, slide.position);
            if was_clear {
                prop_assert!(walls.is_clear(&body.collider(), mobility));
                prop_assert!(around.gap(body.position.as_dvec2() - origin) > -TOLERANCE);
                prop_assert!(moved.length() < delta.length() + 0.01);
                prop_assert!(slide.hit.is_some() || moved.abs_diff_eq(delta, 0.01), "{moved} {delta}");
            }
            was_clear |= around.gap(body.position.as_dvec2() - origin) > 0.0;
        }
    }

    #[test]
    fn a_slide_keeps_the_part_of_its_move_that_is_free(
        terrain in terrain(), body in mover(), delta in point(4.0),
    ) {
        let (walls, walking) = (Walls::new(&terrain), Mobility::Walking);
        let slide = walls.slide(&body.collider(), delta, walking);
        if let Some(hit) = slide.hit.filter(|_| walls.is_clear(&body.collider(), walking)) {
            let stopped = Body { position: body.position + delta * hit.fraction, ..body };
            let rest = (delta * (1.0 - hit.fraction)).reject_from(hit.normal);
            let is_free = Surroundings::new(&stopped, &terrain, walking).least_gap(rest.as_dvec2()) > 1e-5;
            prop_assert!(!is_free || slide.position.abs_diff_eq(stopped.position + rest, 0.01), "{slide:?}");
        }
    }

    #[test]
    fn sight_equals_brute_force(terrain in terrain(), a in inside(), b in inside()) {
        let walls = Walls::new(&terrain);
        let eye = Body::upright(Outline::Circle(0.0), a);
        let around = Surroundings::new(&eye, &terrain, Mobility::Flying);
        let gap = around.least_gap(b.as_dvec2() - a.as_dvec2());
        prop_assert!(if walls.line_of_sight(a, b) { gap > -1e-6 } else { gap < 1e-6 }, "{gap}");
        prop_assert_eq!(walls.line_of_sight(a, b), walls.line_of_sight(b, a));
    }

    #[test]
    fn the_nearest_open_place_is_open_and_near(
        terrain in terrain(), at in inside(), radius in 0.0..2.0f32, mobility in mobility(),
    ) {
        let walls = Walls::new(&terrain);
        let is_open = |&at: &Vec2| walls.is_clear(&Collider::circle(at, radius + 0.01), mobility);
        let lattice = (0..64 * 64).map(|n| Vec2::new((n % 64) as f32, (n / 64) as f32) / 4.0);
        let nearest = lattice.filter(is_open).map(|it| it.distance(at)).fold(f32::MAX, f32::min);
        let found = walls.nearest_open(at, radius, mobility);
        prop_assert!(found.is_none_or(|it| walls.is_clear(&Collider::circle(it, radius), mobility)));
        let distance = found.map_or(f32::MAX, |it| it.distance(at));
        prop_assert!(distance <= nearest + 1.0, "{found:?} is {distance} away, not {nearest}");
    }

    #[test]
    fn nothing_slides_out_of_a_sealed_room(
        body in body(0.4), steps in prop::collection::vec(step(), 40), of_tiles in any::<bool>(),
    ) {
        // A diamond: of tiles that touch only at their corners, or of very thin obstacles.
        let (mut terrain, middle) = (Terrain::open(SIDE, SIDE), Vec2::splat(8.5));
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let along = |n: f32| middle + side * (5.0 - n) + side.perp() * n;
            for cell in (0..5).filter(|_| of_tiles).map(|n| along(n as f32)) {
                terrain.tiles[cell.y as usize * SIDE as usize + cell.x as usize] = Tile::WALL;
            }
            let outline = vec![along(0.0), along(5.0), along(5.0) + side.perp() * 1e-5];
            terrain.obstacles.push(Obstacle { outline, barrier: Barrier::Wall, solid: !of_tiles });
        }
        let (walls, mut mover) = (Walls::new(&terrain), body.collider());
        mover.position += middle;
        for delta in steps {
            mover.position = walls.slide(&mover, delta, Mobility::Walking).position;
            let out = (mover.bounds().min.midpoint(mover.bounds().max) - middle).abs().element_sum();
            prop_assert!(out < 5.01, "escaped to {}", mover.position);
        }
    }
}

/// A long map whose third row is a wall, with a gap at `gap`.
fn long_wall(length: u32, gap: Option<u32>) -> Walls {
    let mut terrain = Terrain::open(length, 6);
    for x in (0..length).filter(|&x| Some(x) != gap) {
        terrain.tiles[(2 * length + x) as usize] = Tile::WALL;
    }
    Walls::new(&terrain)
}

#[test]
fn bodies_pressed_to_a_wall_keep_their_speed_along_it() {
    let walls = long_wall(4000, None);
    let triangle = [Vec2::new(-0.3, 0.3), Vec2::new(0.3, 0.3), Vec2::new(0.0, -0.3)];
    let shapes = [
        (Shape::Circle { radius: 0.0 }, 0.0),
        (Shape::Circle { radius: 0.3 }, 0.0),
        (Shape::Box { half_size: Vec2::splat(0.5) }, 0.0),
        (Shape::Box { half_size: Vec2::new(0.4, 0.2) }, 0.7),
        (Shape::Polygon(&triangle), 0.0),
    ];
    for ((shape, angle), x) in shapes.into_iter().flat_map(|it| [(it, 100.5), (it, 3800.5)]) {
        for delta in [(0.125, 0.0), (0.125, 1e-5), (-0.125, 0.1), (0.5, 0.5), (-0.25, 30.0)] {
            let mut body = Collider { shape, position: Vec2::new(x, 0.0), angle };
            body.position.y = 2.0 - body.bounds().max.y;
            for _ in 0..200 {
                body.position = walls.slide(&body, delta.into(), Mobility::Walking).position;
                assert!(walls.is_clear(&body, Mobility::Walking));
            }
            let expected = x + 200.0 * delta.0;
            assert!((body.position.x - expected).abs() < 0.01, "{body:?} moved by {delta:?}");
            assert!((body.bounds().max.y - 2.0).abs() < 0.002);
        }
    }
}

#[test]
fn a_slanted_wall_of_many_pieces_is_as_smooth() {
    let along = Vec2::from_angle(0.01);
    for x in [2.0, 3000.0] {
        let corner =
            |n: u8, depth: f32| Vec2::new(x, 3.0) + along.rotate(Vec2::new(n.into(), depth));
        let pieces = (0..40).map(|n| Obstacle {
            outline: vec![corner(n, 0.0), corner(n + 1, 0.0), corner(n + 1, 1.0), corner(n, 1.0)],
            barrier: Barrier::Wall,
            solid: true,
        });
        let walls = Walls::new(&Terrain { obstacles: pieces.collect(), ..Terrain::open(3100, 6) });
        for shape in [Shape::Circle { radius: 0.4 }, Shape::Box { half_size: Vec2::splat(0.4) }] {
            let mut body = Collider { shape, position: corner(1, -0.41), angle: 0.01 };
            for _ in 0..300 {
                let delta = along.rotate(Vec2::new(0.1, 0.07));
                body.position = walls.slide(&body, delta, Mobility::Walking).position;
            }
            assert!(body.position.abs_diff_eq(corner(31, -0.4), 0.06), "{body:?}");
        }
    }
}

#[test]
fn a_body_pressed_into_a_corner_comes_to_rest() {
    for slope in [0.1, 1.0, 5.0] {
        let outline = vec![Vec2::ZERO, Vec2::new(20.0, 20.0 * slope), Vec2::new(0.0, 20.0 * slope)];
        let obstacles = vec![Obstacle { outline, barrier: Barrier::Wall, solid: true }];
        let walls = Walls::new(&Terrain { obstacles, ..Terrain::open(20, 20) });
        let mut body = Collider::circle(Vec2::new(15.0, 0.5), 0.3);
        let path = [(); 400].map(|()| {
            body.position = walls.slide(&body, Vec2::new(-0.1, 0.0), Mobility::Walking).position;
            body.position
        });
        let wedged = Vec2::new(0.3 / (f32::atan(slope) / 2.0).tan(), 0.3);
        assert!(
            path[398] == path[399] && path[399].abs_diff_eq(wedged, 0.05),
            "{:?}",
            &path[397..]
        );
    }
}

#[test]
fn a_touching_body_is_stopped_only_when_it_moves_inwards() {
    let (walls, body) = (long_wall(40, None), Collider::circle(Vec2::new(3.5, 1.7), 0.3));
    assert_eq!(walls.sweep(&body, Vec2::new(30.0, 0.0), Mobility::Walking), None);
    assert_eq!(walls.sweep(&body, Vec2::new(1.0, -0.5), Mobility::Walking), None);
    let hit = walls.sweep(&body, Vec2::ONE, Mobility::Walking).unwrap();
    assert_eq!((hit.fraction, hit.normal, hit.wall), (0.0, Vec2::NEG_Y, WallId::Tile(3, 2)));
}

#[test]
fn a_gap_of_one_tile_admits_what_fits() {
    for gap in [5, 3990] {
        let walls = long_wall(4000, Some(gap));
        for (radius, offset, passes) in [(0.49, 0.3, true), (0.5, 0.0, true), (0.51, 0.0, false)] {
            let mut body = Collider::circle(Vec2::new(gap as f32 + 0.5 + offset, 1.0), radius);
            for _ in 0..100 {
                body.position = walls.slide(&body, Vec2::Y * 0.08, Mobility::Walking).position;
            }
            assert_eq!(body.position.y > 3.0, passes, "{body:?}");
        }
    }
}

#[test]
fn a_body_in_a_wall_comes_out_on_the_near_side() {
    let walls = long_wall(40, None);
    for start in [(5.5, 1.8), (5.0, 1.8), (5.01, 2.2), (5.5, -9.0)] {
        let mut body = Collider::circle(start.into(), 0.4);
        body.position = walls.slide(&body, Vec2::ZERO, Mobility::Walking).position;
        assert!(walls.is_clear(&body, Mobility::Walking) && body.position.y < 2.0, "{body:?}");
        assert!((body.position.x - start.0).abs() < 0.5, "{body:?}");
    }
    let shot = Collider::circle(Vec2::new(5.5, 2.7), 0.1);
    assert_eq!(walls.sweep(&shot, Vec2::Y, Mobility::Flying).map(|hit| hit.fraction), Some(0.0));
}

#[test]
fn a_shot_that_starts_on_a_seam_does_not_follow_it_through() {
    let walls = long_wall(40, None);
    for (y, radius) in [(2.0, 0.0), (2.0, 0.2), (2.5, 0.0)] {
        let shot = Collider::circle(Vec2::new(5.0, y), radius);
        assert_eq!(walls.sweep(&shot, Vec2::Y * 2.0, Mobility::Flying).unwrap().fraction, 0.0);
    }
}

#[test]
fn sight_does_not_slip_between_tiles_that_touch() {
    let walls = Walls::new(&Terrain::from_text("....\n.#..\n..#.\n..#.\n...."));
    assert!(!walls.line_of_sight(Vec2::new(2.5, 1.5), Vec2::new(1.5, 2.5)));
    assert!(!walls.line_of_sight(Vec2::new(0.5, 3.0), Vec2::new(3.5, 3.0)));
}

#[test]
fn senseless_input_has_a_defined_answer() {
    let (walls, at) = (Walls::new(&Terrain::open(9, 9)), Vec2::splat(4.5));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (sound, wild) = (Collider::circle(at, 0.3), Vec2::new(4.5, bad));
        let broken = [Collider::circle(wild, 0.3), Collider::circle(at, bad)];
        for (body, delta) in [(sound, wild), (broken[0], Vec2::X), (broken[1], Vec2::X)] {
            assert_eq!(walls.sweep(&body, delta, Mobility::Flying).unwrap().fraction, 0.0);
            assert_eq!(walls.slide(&body, delta, Mobility::Flying).position.x, 4.5);
        }
        assert!(!broken.iter().any(|body| walls.is_clear(body, Mobility::Phasing)));
        assert!(!walls.line_of_sight(at, wild) && !walls.line_of_sight(wild, at));
        assert_eq!(walls.nearest_open(wild, 0.3, Mobility::Walking), None);
    }
    let flung = walls.slide(&Collider::circle(at, 0.5), Vec2::MAX, Mobility::Phasing);
    assert!(flung.position.abs_diff_eq(Vec2::splat(8.5), 0.01), "{flung:?}");
    let returned = walls.nearest_open(Vec2::MIN, 0.5, Mobility::Walking).unwrap();
    assert!(returned.abs_diff_eq(Vec2::splat(0.5), 0.01));
    for terrain in [Terrain::open(0, 0), Terrain::from_text("##\n##")] {
        let walls = Walls::new(&terrain);
        assert_eq!(walls.nearest_open(Vec2::ONE, 0.0, Mobility::Walking), None);
        assert!(
            walls
                .slide(&Collider::circle(Vec2::ONE, 1e30), Vec2::X, Mobility::Walking)
                .hit
                .is_some()
        );
    }
}

#[test]
fn a_giant_finds_room_or_learns_that_there_is_none() {
    let mut terrain = Terrain::open(512, 512);
    terrain.tiles[256 * 512 + 256] = Tile::WALL;
    let (walls, middle) = (Walls::new(&terrain), Vec2::splat(256.0));
    let place = walls.nearest_open(middle, 120.0, Mobility::Walking).unwrap();
    assert!(walls.is_clear(&Collider::circle(place, 120.0), Mobility::Walking));
    assert!(place.distance(middle) < 121.0, "{place}");
    for radius in [160.0, -160.0, -1e6] {
        assert_eq!(walls.nearest_open(middle, radius, Mobility::Walking), None);
    }
}

#[test]
fn a_ray_along_a_grid_line_stops_at_the_wall_and_not_before() {
    let walls = Walls::new(&Terrain::from_text(&"......#...\n".repeat(4)));
    let ray = Collider::circle(Vec2::new(2.0, 2.0), 0.0);
    let hit = walls.sweep(&ray, Vec2::new(7.0, 0.0), Mobility::Flying).unwrap();
    assert!((hit.fraction - 4.0 / 7.0).abs() < 1e-4, "{hit:?}");
}
