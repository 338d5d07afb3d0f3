//! Terrain and markers.

use crate::support::*;
use emberkeep_maps::{Map, Property};
use emberkeep_spatial::{Aabb, Barrier};
use glam::{Vec2, vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn tile(id: u32, contents: &str) -> String {
    format!(r#"<tile id="{id}">{contents}</tile>"#)
}

/// A layer whose first row starts with `cells`.
fn row(attributes: &str, cells: &[u32]) -> String {
    layer(attributes, &[cells, &vec![0; 12 - cells.len()]].concat())
}

fn boxes(map: &Map) -> Vec<[f32; 4]> {
    let bounds = map.terrain.obstacles.iter().map(|obstacle| Aabb::of_points(&obstacle.outline));
    bounds.map(|Aabb { min, max }| [min.x, min.y, max.x, max.y]).collect()
}

fn impedances(map: &Map) -> Vec<f32> {
    map.terrain.tiles.iter().map(|tile| tile.impedance).collect()
}

#[test]
fn solid_and_pit_tiles_block_even_when_hidden() {
    let tiles = [
        tile(0, &property("solid", "bool", "true")),
        tile(1, &property("pit", "bool", "true")),
        tile(2, &property("solid", "bool", "false")),
        tile(3, &property("Solid", "string", "True")),
    ];
    let layers = row(r#"visible="0""#, &[1, 2, 3, 4, 1, 2]) + &row("", &[3, 3, 0, 0, 2, 1]);
    assert_eq!(barriers(&open(room(&tiles.concat(), &layers))), "#_.# ##.. ....");
}

#[test]
fn impedance_multiplies_across_layers_and_zones() {
    let tiles = tile(0, &property("impedance", "float", "0.5"))
        + &tile(1, &property("impedance", "int", "3"));
    let zone = objects(&format!(
        r#"<object type="zone" x="48" y="0" width="32" height="32" rotation="90">{}</object>"#,
        property("impedance", "float", "4")
    ));
    let map = open(room(&tiles, &[row("", &[1, 1, 0, 2]), row("", &[2]), zone].concat()));
    assert_eq!(impedances(&map), [1.5, 2.0, 4.0, 3.0, 1.0, 4.0, 4.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn whole_cell_shapes_become_solid_tiles() {
    let tiles = [
        tile(0, &objects(r#"<object width="16" height="16"/>"#)),
        tile(1, &objects(r#"<object x="0.2" width="15.7" height="16.1"/>"#)),
        tile(2, &objects(r#"<object><polygon points="0,0 8,0 16,0 16,16 0,16"/></object>"#)),
        tile(3, &(objects(r#"<object width="16" height="32"/>"#) + &property("pit", "bool", "1"))),
    ];
    let map = open(room(&tiles.concat(), &row("", &[1 | DIAGONAL, 2, 3, 4])));
    assert_eq!((&*barriers(&map), boxes(&map)), ("###_ ..._ ....", vec![]));
}

#[test]
fn collision_shapes_follow_flips_and_offsets() {
    let tiles = tile(0, &objects(r#"<object width="8" height="4"/>"#));
    let cells = [1, 1 | HORIZONTAL, 1 | VERTICAL, 1 | DIAGONAL | HORIZONTAL];
    let map = open(room(&tiles, &row(r#"offsety="16""#, &cells)));
    let expected = [
        [0.0, 1.0, 0.5, 1.25],
        [1.5, 1.0, 2.0, 1.25],
        [2.0, 1.75, 2.5, 2.0],
        [3.75, 1.0, 4.0, 1.5],
    ];
    assert_eq!(boxes(&map), expected);
    let solid = tile(0, &property("solid", "bool", "true"));
    assert_eq!(boxes(&open(room(&solid, &row(r#"offsetx="4""#, &[1])))), [[0.25, 0.0, 1.25, 1.0]]);
}

#[test]
fn walls_doors_and_pits() {
    let map = open(room(
        "",
        &objects(&format!(
            r#"<object id="4" class="WALL" x="32" y="16" width="16" height="8" rotation="90"/>
               <object id="5" type="door" width="16" height="4"/>
               <object type=" Door" width="16" height="4">{}</object>
               <object type="pit" width="8" height="8"/>
               <object name="a note" width="8" height="8"/>
               <object type="altar" width="8" height="8"/>"#,
            property("open", "bool", "true")
        )),
    ));
    let obstacles: Vec<_> = map.terrain.obstacles.iter().map(|o| (o.barrier, o.solid)).collect();
    let (door, pit) = (Barrier::Door, Barrier::Pit);
    assert_eq!(obstacles, [(Barrier::Wall, true), (door, true), (door, false), (pit, true)]);
    let markers: Vec<_> = map.markers.iter().map(|m| (m.id, m.obstacles.clone())).collect();
    assert_eq!(markers, [(4, 0..1), (5, 1..2), (6, 2..3), (7, 3..4), (9, 4..4)]);
    assert_eq!(boxes(&map)[0], [1.5, 1.0, 2.0, 2.0]);
    let wall = &map.markers[0];
    assert_eq!((wall.center, wall.size), (vec2(1.75, 1.5), vec2(1.0, 0.5)));
    assert_eq!(wall.angle, std::f32::consts::FRAC_PI_2);
}

#[test]
fn cells_need_not_be_square() {
    let map = open(
        r#"<map width="4" height="4" tilewidth="10" tileheight="20">
           <objectgroup><object type="wall" x="20" width="40" height="10" rotation="90"/></objectgroup>
           </map>"#,
    );
    assert_eq!(boxes(&map), [[1.0, 0.0, 2.0, 2.0]]);
}

#[test]
fn curves_are_within_a_thirty_second_of_a_tile() {
    let wall = |shape: &str| {
        let object = r#"<object type="wall" x="32" width="48" height="16" rotation="30">"#;
        open(room("", &objects(&format!("{object}<{shape}/></object>"))))
    };
    let (ellipse, capsule) = (wall("ellipse"), wall("capsule"));
    let turn = Vec2::from_angle(30f32.to_radians());
    let at = |local: Vec2| vec2(2.0, 0.0) + turn.rotate(vec2(1.5, 0.5) + local);
    for out in (0..100).map(|step| Vec2::from_angle(step as f32 * 0.0631)) {
        let on_ellipse = out * vec2(1.5, 0.5);
        let on_capsule = out * 0.5 + vec2(out.x.signum(), 0.0);
        let normal = (out * vec2(0.5, 1.5)).normalize();
        for (map, point, normal) in [(&ellipse, on_ellipse, normal), (&capsule, on_capsule, out)] {
            assert_eq!(cover(map, at(point - normal / 32.0)), 1, "{point}");
            assert_eq!(cover(map, at(point + normal / 1000.0)), 0, "{point}");
        }
    }
}

#[test]
fn a_polygon_that_doubles_back_on_itself_is_whole() {
    let spiked =
        r#"<object type="wall"><polygon points="0,48 64,32 80,0 64,0 0,48 64,16"/></object>"#;
    assert_eq!(cover(&open(room("", &objects(spiked))), vec2(3.66, 0.29)), 1);
}

#[test]
fn a_polyline_is_a_thin_wall() {
    let line = r#"<object type="wall" x="16" y="16"><polyline points="0,0 16,0 16,0"/></object>"#;
    assert_eq!(boxes(&open(room("", &objects(line)))), [[0.9375, 0.9375, 2.0625, 1.0625]]);
}

#[test]
fn tile_objects_block_by_their_tiles() {
    let tiles = tile(0, &objects(r#"<object width="8" height="16"/>"#))
        + &tile(1, &property("solid", "bool", "true"));
    let placed = format!(
        r#"<object gid="{}" y="16" width="32" height="16"/><object gid="2" x="16" y="32"/>
           <object gid="3" y="48" type="door"/><object gid="3" y="16"/>
           <object gid="2" y="16" type="hero"/><object gid="2" y="16">{}</object>"#,
        1 | HORIZONTAL,
        property("solid", "bool", "false")
    );
    let expected = [[1.0, 0.0, 2.0, 1.0], [1.0, 1.0, 2.0, 2.0], [0.0, 2.0, 1.0, 3.0]];
    assert_eq!(boxes(&open(room(&tiles, &objects(&placed)))), expected);
}

#[test]
fn an_object_inherits_from_its_template_and_then_its_tile() {
    let members = |list: &[(&str, &str)]| {
        let list = list.iter().map(|(name, value)| property(name, "string", value));
        let class = r#"<properties><property name="p" type="class">"#;
        format!("{class}{}</property></properties>", list.collect::<String>())
    };
    let tileset = format!(
        r#"<tileset tilewidth="16" tileheight="16"><image source="../big.png"/>
           <tile id="1" class="Spawn">{}</tile></tileset>"#,
        members(&[("a", "tile"), ("b", "tile"), ("c", "tile")])
    );
    let template = format!(
        r#"<template><tileset firstgid="7" source="set.tsx"/>
           <object name="nest" gid="8" width="32" height="16">{}</object></template>"#,
        members(&[("b", "template"), ("c", "template")])
    );
    let placed = format!(
        r#"<object template="kit/nest.tx" type="" x="16" y="32">{}</object>
           <object template="kit/nest.tx" class="altar" name="own" width="16" height="16"/>"#,
        members(&[("c", "own")])
    );
    let others = [("kit/set.tsx", tileset.as_bytes()), ("kit/nest.tx", template.as_bytes())];
    let map = try_open(room("", &objects(&placed)), &others).unwrap();
    let [nest, altar] = &map.markers[..] else { panic!("two markers") };
    assert_eq!((&*nest.class, &*nest.name, nest.center), ("spawn", "nest", vec2(2.0, 1.5)));
    let values: Vec<_> = nest.properties.values().filter_map(Property::as_text).collect();
    assert_eq!(values, ["tile", "template", "own"]);
    assert_eq!((&*altar.class, &*altar.name, altar.size), ("altar", "own", Vec2::ONE));
}

#[test]
fn files_that_refer_to_each_other_load() {
    let tileset = br#"<tileset tilewidth="16" tileheight="16"><image source="big.png"/>
        <tile id="0"><objectgroup><object template="loop.tx"/></objectgroup></tile></tileset>"#;
    let template = br#"<template><tileset firstgid="1" source="loop.tsx"/>
        <object template="loop.tx" gid="1" width="16" height="16"/></template>"#;
    let map = room("", &objects(r#"<object template="loop.tx" y="16"/>"#));
    let map = try_open(map, &[("loop.tsx", tileset), ("loop.tx", template)]).unwrap();
    assert_eq!(boxes(&map), [[0.0, 0.0, 1.0, 1.0]]);
}

/// Keeps the points that are probed off every edge between two corners.
const OFF_GRID: Vec2 = vec2(std::f32::consts::FRAC_1_PI, 0.5772);

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// On so coarse a grid, corners repeat and edges cross, touch and overlap: exactly, or nearly.
    #[test]
    fn any_polygon_is_covered_once_by_convex_pieces(
        corners in prop::collection::vec((0..7, 0..7), 1..10),
        step in prop::sample::select(&[1.0f32, 0.3, 0.77][..]),
    ) {
        let corners: Vec<_> = corners.iter().map(|&(x, y)| vec2(x as f32, y as f32) * step).collect();
        let points: Vec<_> = corners.iter().map(|p| format!("{},{}", p.x * 16.0, p.y * 16.0)).collect();
        let polygon = format!(r#"<object type="wall"><polygon points="{}"/></object>"#, points.join(" "));
        let map = open(room("", &objects(&polygon)));
        for obstacle in &map.terrain.obstacles {
            prop_assert!(turns(&obstacle.outline, None).all(|turn| turn > -1e-5));
        }
        for index in 0..144 {
            let point = (vec2((index % 12) as f32, (index / 12) as f32) + OFF_GRID) * step / 2.0;
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossed = edges.filter(|(a, b)| {
                (a.x < point.x) != (b.x < point.x) && (**b - **a).perp_dot(point - **a) * (b.x - a.x) > 0.0
            });
            prop_assert_eq!(cover(&map, point), crossed.count() % 2, "at {}", point);
        }
    }
}
