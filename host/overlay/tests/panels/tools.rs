//! The inspector, the spawner, the layers, the timeline, the combat log, timings and the log.

use crate::rig::{Rig, VIEW, with};
use emberkeep_api::{Player, Vec2};
use emberkeep_overlay::egui::{Shape, pos2, vec2};
use emberkeep_session::RunRequest;
use emberkeep_tests::Scratch;

const YARD: &str = "[enemy.post]\nname = \"Post\"\nhealth = 5000\n\n\
                    [upgrade.edge]\nname = \"Edge\"\nadd.damage = 2\nmultiply.damage = 1.5\n";

fn yard(scratch: &Scratch, run: RunRequest) -> Rig {
    scratch.data_mod("yard", YARD);
    Rig::start(scratch, &["yard"], run)
}

fn bodies(rig: &Rig) -> usize {
    rig.frame.as_ref().unwrap().sprites.len()
}

#[test]
fn an_enemy_is_dropped_into_the_room_then_clicked_and_edited() {
    let scratch = Scratch::default();
    let (mut rig, place) = (yard(&scratch, with(&[], &[])), Vec2::new(12.0, 5.0));
    rig.click("Spawn");
    let button = rig.find("Post").center();
    rig.drag(&[button, button - vec2(40.0, 0.0), VIEW.point(place)]);
    rig.click("×10");
    rig.click("Edge");
    rig.step(1);

    rig.click("Inspect");
    rig.see("yard:post|12.0, 5.0");
    rig.drag(&[VIEW.point(place)]);
    rig.see("current|5000");
    rig.enter("current", "123");
    rig.see("current|123");
    rig.click("Body");
    rig.enter("radius", "-2");
    rig.see("not negative");
    rig.step(1);
    assert!(!rig.overlay.shapes().is_empty(), "the selection is marked");

    rig.click("All");
    rig.click("hero:hero");
    rig.see("edge|yard|×10");
    rig.click("All");
    rig.click("yard:post");
    rig.see("current|123");
}

#[test]
fn a_walker_crosses_the_room_along_a_path_that_is_drawn_and_then_is_gone() {
    let scratch = Scratch::default();
    let mut rig = Rig::start(&scratch, &[], with(&[], &[]));
    let before = bodies(&rig);
    rig.click("Spawn");
    rig.click("Walker");
    rig.step(10);
    assert!(bodies(&rig) == before + 1 && rig.overlay.shapes().is_empty());
    for layer in ["Colliders", "BVH", "Nav mesh", "Impedance", "Paths", "Velocities"] {
        rig.click(layer);
        rig.wait(layer, |rig| !rig.overlay.shapes().is_empty());
        if layer == "Colliders" {
            let hero = VIEW.point(rig.frame.as_ref().unwrap().scene.focus.unwrap()[1]);
            assert!(
                rig.overlay
                    .shapes()
                    .iter()
                    .any(|it| matches!(it, Shape::Circle(it) if it.center == hero))
            );
        }
        rig.click(layer);
        rig.wait("no shapes", |rig| rig.overlay.shapes().is_empty());
    }
    let walker = |rig: &Rig| rig.frame.as_ref().unwrap().sprites.get(before).map(|it| it.position);
    let (start, mut last) = (walker(&rig).unwrap(), Vec2::ZERO);
    while let Some(place) = walker(&rig) {
        assert!(rig.tick() < 1200, "it never arrived");
        last = place;
        rig.step(30);
    }
    assert!(start.distance(last) > 15.0, "{start} to {last}");
}

#[test]
fn the_combat_log_explains_a_hit_and_goes_back_to_it() {
    let scratch = Scratch::default();
    let gifts = ["edge", "edge", "crit", "crit", "crit", "crit", "crit"];
    let mut rig = yard(&scratch, RunRequest { player: Player::Bot, ..with(&["post"], &gifts) });
    rig.step(300);
    rig.search("Combat", "crit");
    rig.see("Result");
    let base: f32 = rig.value("hero.hero.damage").parse().unwrap();
    let (added, stat) = (base + 4.0, (base + 4.0) * 2.25);
    let account = [
        format!("base damage of hero|hero|{base}"),
        format!("edge ×2|yard|+4 → {added}"),
        format!("edge ×2|yard|×2.25 → {stat}"),
        format!("crit|upgrades|{stat} → {}", stat * 3.0),
        format!("Result|{}", stat * 3.0),
    ];
    assert!(rig.lines().windows(5).any(|lines| lines == account), "{:#?}", rig.lines());

    let lines = rig.lines();
    let tick: u32 = lines.iter().find_map(|it| it.split("tick ").nth(1)).unwrap().parse().unwrap();
    rig.click("Rewind to it");
    rig.wait("the rewind", |rig| rig.tick() == tick + 1);
    assert!(rig.overlay.is_paused());

    // Playing on from the start of the timeline forgets the hits that came after.
    let track = rig.find("Step").center().y;
    rig.drag(&[pos2(500.0, track), pos2(100.0, track)]);
    rig.wait("the start", |rig| rig.tick() == 0);
    rig.click("Step");
    rig.see("No hits yet.");
}

#[test]
fn time_is_shown_by_mod_and_problems_until_they_are_mended() {
    let scratch = Scratch::default();
    let mut rig = yard(&scratch, with(&["ogre"], &[]));
    rig.click("Time");
    rig.step(30);
    rig.see("% of 16 ms");
    assert!(rig.shows("collisions|") && rig.shows("ogre|"), "{:#?}", rig.lines());

    scratch.replace("yard/data/yard.toml", "health", "helth");
    rig.see("`helth`");
    rig.click("Log");
    rig.see("yard.toml:3 in yard");
    scratch.replace("yard/data/yard.toml", "helth = 5000", "health = 60");
    rig.see("yard|data reloaded");
    rig.wait("no problem", |rig| !rig.shows("helth"));
}
