//! Changing values live.

use crate::rig::{Rig, with};
use emberkeep_overlay::egui::{Key, Modifiers, vec2};
use emberkeep_session::{Options, Recording, RunRequest, Session};
use emberkeep_tests::Scratch;
use std::sync::Arc;

const KEY: &str = "enemy.ogre.health";

#[test]
fn a_drag_reaches_living_enemies_and_is_one_step_to_undo() {
    let scratch = Scratch::default();
    let mut rig = Rig::start(&scratch, &[], with(&["ogre"], &[]));
    let usual = rig.value(KEY);
    rig.search("Tune", "ogre:ogre.health");
    let slider = rig.end_of_line("health") - vec2(120.0, 0.0);
    rig.drag(&[
        slider,
        slider + vec2(20.0, 0.0),
        slider + vec2(40.0, 0.0),
        slider + vec2(200.0, 0.0),
    ]);
    let most = (usual.parse::<f64>().unwrap() * 4.0).to_string();
    rig.wait("the slider's end", |rig| rig.value(KEY) == most);
    rig.see(&format!("was {usual}"));

    rig.click("Undo");
    rig.wait("the old value", |rig| rig.value(KEY) == usual && !rig.shows("changed"));
    rig.press(Modifiers::COMMAND, Key::Y);
    rig.wait("the new value again", |rig| rig.value(KEY) == most);
    rig.click("Inspect");
    rig.click("ogre:ogre");
    rig.see(&format!("max|{most}"));
}

#[test]
fn a_replay_has_each_live_change_from_its_tick_and_a_save_has_the_last() {
    let scratch = Scratch::default();
    let file = scratch.path("run.replay");
    let options = Options { record: Some(file.clone()), ..Options::default() };
    let mut rig = Rig::with(&scratch, options, with(&["ogre"], &[]));
    for speed in ["5", "0.5"] {
        rig.step(40);
        rig.tune("enemy.ogre.speed", speed);
    }
    rig.step(40);
    let end = rig.tick();
    rig.finish();

    let open = |options: Options| {
        let options = Options { home: scratch.path("home"), unsupervised: true, ..options };
        Session::open(options, Arc::new(|_| {})).unwrap()
    };
    let mut player = open(Options::default());
    player.play_back(Recording::read(&file).unwrap());
    player.begin(&RunRequest::default()).unwrap();
    player.advance(1000);
    assert_eq!((player.tick(), player.has_failed()), (end, false));

    let mut options = Options::default();
    options.inherit_from_save(&player.save().unwrap());
    assert_eq!(
        open(options).content().explain("enemy.ogre.speed").unwrap()[0].value.number(),
        Some(0.5)
    );
}
