//! What is drawn, pixel by pixel.

use crate::rig::{
    BLOCK, BLUE, ORIGIN, Picture, RED, Rig, content, figure_of, load_map, scene, shown, sprite,
};
use emberkeep_api::{Align, Color, Figure, FigureKind, Id, Outcome, Plane, Seconds, Vec2, vec2};
use emberkeep_draw::{Flip, ImageId};
use emberkeep_files::Problem;
use emberkeep_sim::frame::{Scene, Sprite, TreeBox};
use std::sync::Arc;
use std::time::Duration;

const GOLD: [u8; 4] = [0xff, 0xc2, 0x3c, 255];
/// A tile of the room, and its place in the view.
const SPOT: Vec2 = vec2(10.0, 5.0);
const SPOT_IN_VIEW: Vec2 = vec2(ORIGIN.x + 160.0, ORIGIN.y + 80.0);

fn with_figure(figure: Figure, text: &str) -> Picture {
    let mut rig = Rig::playing();
    rig.show(Scene { figures: vec![shown(figure, text)], ..scene() }, &[]);
    rig.picture()
}

#[test]
fn motion_is_shown_between_ticks_but_a_leap_is_not() {
    let mut rig = Rig::playing();
    rig.show(scene(), &[Sprite { previous: SPOT - Vec2::X, ..sprite(SPOT) }]);
    for behind in [16.0, 12.0, 8.0, 4.0, 0.0, 0.0] {
        let middle = SPOT_IN_VIEW - Vec2::X * behind;
        assert_eq!(rig.picture().bounds(RED), [middle - 4.0, middle + 4.0]);
        rig.now += Duration::from_secs(1) / 240;
    }
    assert_eq!(rig.screen.next_change(), None, "a still game asks for no more frames");
    rig.show(scene(), &[Sprite { previous: Vec2::ZERO, age: 6, ..sprite(SPOT) }]);
    assert_eq!(rig.picture().bounds(BLUE)[0], SPOT_IN_VIEW - 4.0);
}

#[test]
fn a_large_room_scrolls_with_the_hero_as_far_as_its_edges() {
    let (mut rig, mut scene) = (Rig::playing(), scene());
    scene.room.0.size = vec2(100.0, 19.0);
    for (hero, left) in [(2.0, 0), (50.0, 480), (99.0, 960)] {
        rig.show(Scene { focus: Some([vec2(hero, 3.0); 2]), ..scene.clone() }, &[]);
        assert_eq!(rig.list().camera, [left, -28]);
    }
    rig.show(Scene { focus: None, ..scene }, &[]);
    assert_eq!(rig.list().camera, [960, -28], "the camera stays where the hero fell");
}

#[test]
fn a_map_of_any_tile_size_fills_its_room_and_is_uploaded_once() {
    let (mut rig, mut content, mut scene) = (Rig::playing(), content(), scene());
    let map = r##"<map orientation="orthogonal" width="32" height="19" tilewidth="48" tileheight="24" backgroundcolor="#ff0000"/>"##;
    content.maps.insert(Id(1), Arc::new(load_map(map)));
    rig.screen.set_content(Arc::new(content), [].into());
    scene.room.0.id = Some(Id(1));
    rig.show(scene, &[]);
    assert_eq!(rig.picture().bounds(RED), [ORIGIN, ORIGIN + vec2(512.0, 304.0)]);
    assert!(Arc::ptr_eq(&rig.list().backdrop.unwrap(), &rig.list().backdrop.unwrap()));
}

#[test]
fn what_is_lower_is_in_front_and_shots_are_over_all() {
    let mut rig = Rig::playing();
    let lower = Sprite { age: 6, ..sprite(SPOT + vec2(0.0, 0.125)) };
    for sprites in [[lower, sprite(SPOT)], [sprite(SPOT), lower]] {
        rig.show(scene(), &sprites);
        assert_eq!(rig.picture().at(SPOT_IN_VIEW), BLUE);
    }
    rig.show(scene(), &[Sprite { flags: Sprite::SHOT, ..sprite(SPOT) }, lower]);
    assert_eq!(rig.picture().at(SPOT_IN_VIEW), RED);
}

#[test]
fn the_hero_shows_through_what_stands_in_front_of_it() {
    let mut rig = Rig::playing();
    let hero = Sprite { flags: Sprite::CREATURE, ..sprite(SPOT) };
    let foe = Sprite { flags: Sprite::CREATURE, age: 6, ..sprite(SPOT + vec2(0.0, 0.125)) };
    rig.show(Scene { focus: Some([SPOT; 2]), ..scene() }, &[hero, foe]);
    let picture = rig.picture();
    let [red, _, blue, _] = picture.at(SPOT_IN_VIEW);
    assert!(red > blue && blue > 0);
    assert_eq!(picture.at(SPOT_IN_VIEW - 3.0), RED);
}

#[test]
fn an_outline_lies_round_a_sprite_and_a_lift_leaves_its_shadow_behind() {
    let mut rig = Rig::playing();
    let plain = Sprite { flags: Sprite::CREATURE, ..sprite(SPOT) };
    rig.show(scene(), &[plain]);
    let [shadow, body] = rig.list().world[..] else { panic!() };
    rig.show(scene(), &[Sprite { outline: [0, 255, 0, 255], lift: 20, ..plain }]);
    let [same_shadow, right, below, left, above, lifted] = rig.list().world[..] else { panic!() };
    assert_eq!((same_shadow, lifted.center[1]), (shadow, body.center[1] - 20.0));
    for (side, way) in [(right, Vec2::X), (below, Vec2::Y), (left, -Vec2::X), (above, -Vec2::Y)] {
        assert_eq!(Vec2::from(side.center) - Vec2::from(lifted.center), way);
        assert_eq!((side.flash, side.source), ([0, 255, 0, 255], lifted.source));
    }
}

#[test]
fn creatures_cast_shadows_flash_and_turn() {
    let mut rig = Rig::playing();
    let below = SPOT_IN_VIEW + vec2(0.0, 4.0);
    let floor = rig.picture().at(below);
    let flags = Sprite::CREATURE | Sprite::FLASHING | Sprite::MIRRORED;
    let shot = Sprite { flags: Sprite::SHOT, heading: vec2(0.0, 9.0), ..sprite(Vec2::ONE) };
    rig.show(scene(), &[Sprite { flags, ..sprite(SPOT) }, shot]);
    assert!(rig.picture().at(below)[2] < floor[2]);
    let [_shadow, creature, shot] = rig.list().world[..] else { panic!() };
    assert!(creature.flash[3] > 200 && creature.flip == Flip::HORIZONTAL);
    assert_eq!(shot.angle, std::f32::consts::FRAC_PI_2);
}

#[test]
fn an_entity_with_no_sprite_has_a_stand_in_of_its_size() {
    let mut rig = Rig::playing();
    let empty = rig.picture();
    rig.show(scene(), &[Sprite { sheet: 0, radius: 1.0, ..sprite(SPOT) }]);
    let picture = rig.picture();
    for (along, is_covered) in
        [(-17.0, false), (-15.0, true), (0.0, true), (15.0, true), (17.0, false)]
    {
        let point = SPOT_IN_VIEW + Vec2::X * along;
        assert_eq!(picture.at(point) != empty.at(point), is_covered, "{along}");
    }
}

#[test]
fn only_sprites_in_view_become_quads() {
    let (mut rig, mut scene) = (Rig::playing(), scene());
    (scene.room.0.size, scene.focus) = (Vec2::splat(700.0), Some([Vec2::splat(350.0); 2]));
    let places = (0..30_625).map(|index| vec2((index % 175) as f32, (index / 175) as f32) * 4.0);
    rig.show(scene, &places.map(sprite).collect::<Vec<_>>());
    assert_eq!(rig.picture().find(RED).len(), 10 * 6 * 64);
    assert!(rig.list().world.len() < 100);
}

#[test]
fn discs_and_rings_cover_each_of_their_pixels_once() {
    let empty = Rig::playing().picture();
    for (center, radius) in
        [(vec2(300.0, 100.0), 3.0), (vec2(300.0, 100.0), 40.5), (vec2(-20.0, 350.0), 400.0)]
    {
        for (figure, inner) in
            [(Figure::disc(center, radius), 0.0), (Figure::ring(center, radius), radius - 1.0)]
        {
            let picture = with_figure(figure.on(Plane::Hud).color(Color([255, 0, 0, 128])), "");
            for point in Picture::points().filter(|&point| empty.at(point)[3] == 255) {
                let is_inside = (inner..radius).contains(&point.distance(center));
                let red = empty.at(point)[0];
                let due = if is_inside { red + (255 - red) / 2 } else { red };
                assert!(picture.at(point)[0].abs_diff(due) <= 1, "{figure:?} at {point}");
            }
        }
    }
}

#[test]
fn boxes_lines_sprites_and_text_are_where_mods_put_them() {
    let (red, at) = (Color(RED), SPOT_IN_VIEW);
    let bounds = |figure: Figure, text| with_figure(figure.color(red), text).bounds(RED);
    assert_eq!(
        bounds(Figure::rectangle(SPOT, vec2(2.0, -1.0)), ""),
        [at - vec2(0.0, 16.0), at + vec2(32.0, 0.0)]
    );
    assert_eq!(
        bounds(Figure::line(SPOT, SPOT + Vec2::Y, 0.25), ""),
        [at - vec2(2.0, 0.0), at + vec2(2.0, 16.0)]
    );
    let late = Figure::sprite(BLOCK, at).on(Plane::Hud).scaled(2.0).playing("idle", Seconds(0.1));
    assert_eq!(with_figure(late, "").bounds(BLUE), [at - 8.0, at + 8.0]);

    let text = |align, text| bounds(Figure::text(at).on(Plane::Hud).aligned(align), text);
    assert_eq!((text(Align::Left, "Hi")[0].x, text(Align::Right, "Hi")[1].x), (at.x, at.x));
    let [start, end] = text(Align::Center, "Two\nlines");
    assert!(
        (start.x + end.x - 2.0 * at.x).abs() <= 1.0 && (15.0..=20.0).contains(&(end.y - start.y))
    );
    assert!(text(Align::Left, "iii")[1].x < text(Align::Left, "mmm")[1].x - 6.0);
}

#[test]
fn the_ground_plane_is_under_creatures_and_the_air_over_them() {
    for (plane, top) in [(Plane::Ground, RED), (Plane::Air, BLUE)] {
        let (mut rig, disc) =
            (Rig::playing(), Figure::disc(SPOT, 1.0).color(Color(BLUE)).on(plane));
        rig.show(Scene { figures: vec![shown(disc, "")], ..scene() }, &[sprite(SPOT)]);
        assert_eq!(rig.picture().at(SPOT_IN_VIEW), top);
    }
}

#[test]
fn absurd_figures_cost_little() {
    let (mut rig, mut scene) = (Rig::playing(), scene());
    let kinds = [
        FigureKind::Ring,
        FigureKind::Disc,
        FigureKind::Text,
        FigureKind::Burst,
        FigureKind::Popup,
        FigureKind::Shake,
    ];
    for (kind, size) in
        kinds.into_iter().flat_map(|kind| [-5.0, 0.0, 1e9, 3e38].map(|size| (kind, size)))
    {
        let mut figure = figure_of(kind, size);
        figure.count = u16::MAX;
        scene.figures.push(shown(figure, "日本\0\n\n語"));
    }
    rig.show(Scene { cues: scene.figures.clone(), ..scene }, &[sprite(Vec2::NAN)]);
    rig.wait(10);
    assert!(rig.list().world.len() < 3000);
}

#[test]
fn effects_outlast_their_tick_hold_still_in_a_pause_and_end() {
    let red = Color(RED);
    let effects =
        [Figure::burst(SPOT, 12, 6.0), Figure::popup(SPOT), Figure::flourish(BLOCK, SPOT)];
    for effect in effects {
        let mut rig = Rig::playing();
        rig.show(Scene { cues: vec![shown(effect.color(red), "17")], ..scene() }, &[]);
        (0..3).for_each(|_| rig.show(scene(), &[]));
        rig.wait(20);
        let [start, end] = rig.picture().bounds(RED);
        assert!(start.distance(SPOT_IN_VIEW) < 24.0 && end.distance(SPOT_IN_VIEW) < 24.0);
        rig.wait(5000);
        assert_eq!(rig.picture().bounds(RED), [start, end]);
        (0..60).for_each(|_| rig.show(scene(), &[]));
        assert_eq!(rig.list().world, []);
    }
}

#[test]
fn the_screen_shakes_only_as_much_as_the_player_allows() {
    let mut rig = Rig::playing();
    let shake = |rig: &mut Rig| {
        rig.show(
            Scene { cues: vec![shown(figure_of(FigureKind::Shake, 6.0), "")], ..scene() },
            &[],
        );
        (Vec2::from(rig.list().camera.map(|it| it as f32)) + ORIGIN).length()
    };
    assert!((5.0..7.0).contains(&shake(&mut rig)));
    rig.tap("Escape ArrowDown Enter ArrowDown ArrowDown");
    (0..10).for_each(|_| rig.tap("ArrowLeft"));
    assert_eq!(shake(&mut rig), 0.0);
}

#[test]
fn the_tree_s_boxes_are_outlines() {
    let mut rig = Rig::playing();
    let empty = rig.picture();
    rig.show(
        Scene { tree: vec![TreeBox { min: SPOT, max: SPOT + 2.0, depth: 200 }], ..scene() },
        &[],
    );
    let picture = rig.picture();
    assert_eq!(Picture::points().filter(|&it| picture.at(it) != empty.at(it)).count(), 4 * 31);
}

#[test]
fn a_reloaded_sheet_keeps_its_image_and_a_removed_one_frees_it() {
    let (mut rig, mut content) = (Rig::playing(), content());
    let id = rig.screen.take_images().into_iter().map(|it| it.0).max_by_key(|it| it.0).unwrap();
    let mut changes = |content: &_| {
        rig.screen.set_content(Arc::new(Clone::clone(content)), [].into());
        rig.screen
            .take_images()
            .into_iter()
            .map(|(id, image)| (id, image.is_some()))
            .collect::<Vec<(ImageId, _)>>()
    };
    assert_eq!(changes(&content), [(id, true)]);
    assert_eq!(changes(&content), []);
    content.sheets.clear();
    assert_eq!(changes(&content), [(id, false)]);
}

#[test]
fn a_problem_keeps_off_the_hero_and_stays_until_it_is_mended() {
    let mut rig = Rig::playing();
    let clean = rig.picture();
    let rendered = "error[E0425]: cannot find value `charge_sped` in this scope\n  --> mods/ogre/src/lib.rs:41:52\n   |\n\
        41 |         Mood::Charging => me.drive(ogre.heading * charge_sped),\n   \
        |                                                   ^^^^^^^^^^^ not found in this scope\n";
    let problem = Problem { rendered: Some(rendered.repeat(9)), ..Problem::new("no") };
    rig.screen.add_problem(problem.of_mod("ogre"));
    rig.screen.notices().status = Some("Building ogre…".into());
    rig.screen.notices().toast("Reloaded the data of wolf".into(), rig.now);
    rig.picture().save("problem");
    rig.screen.notices().status = None;
    rig.wait(3_600_000);
    rig.screen.clear_problems(Some("wolf"));
    for row in [1.0, 18.0, 9.0, 2.0] {
        let hero = vec2(3.0, row);
        rig.show(Scene { focus: Some([hero; 2]), ..scene() }, &[sprite(hero)]);
        let picture = rig.picture();
        let hidden = Picture::points().filter(|&it| picture.at(it) != clean.at(it)).count();
        assert!(picture.find(RED).len() == 64 && (20_000..640 * 120).contains(&hidden), "{hidden}");
    }
    rig.screen.clear_problems(Some("ogre"));
    rig.show(scene(), &[]);
    assert!(rig.picture() == clean);
}

#[test]
fn every_page_shows_its_selection_and_then_rests() {
    let (mut rig, mut seen) = (Rig::on_title(), Vec::new());
    let mut look = |rig: &mut Rig, name: &str| {
        rig.wait(11_000);
        let picture = rig.picture();
        picture.save(name);
        assert_eq!(rig.screen.next_change(), None, "{name}");
        rig.tap("ArrowDown ArrowRight");
        assert!(
            rig.picture().find(GOLD) != picture.find(GOLD) && !seen.contains(&picture),
            "{name}"
        );
        rig.tap("ArrowLeft ArrowUp");
        seen.push(picture);
    };
    look(&mut rig, "title");
    rig.tap("Enter");
    look(&mut rig, "modes");
    rig.tap("Enter");
    rig.offer();
    look(&mut rig, "offer");
    rig.tap("Escape");
    look(&mut rig, "paused");
    rig.tap("ArrowDown Enter");
    look(&mut rig, "settings");
    rig.tap("ArrowUp ArrowUp Enter");
    look(&mut rig, "keys");
    rig.tap("Escape Escape Escape");
    rig.end(Outcome::Won, 1_234_567);
    look(&mut rig, "victory");
    rig.tap("Enter");
    rig.end(Outcome::Lost, 980);
    look(&mut rig, "defeat");
    rig.tap("ArrowDown Enter");
    look(&mut rig, "scores");
}
