//! Files of the first formats. After a release, the fixture is never made afresh.

use crate::{run, text};
use emberkeep_tests::{Finished, Scratch, fixture};
use std::process::Command;

/// A home folder with four mods, a changed setting and a store; a pack of it; a save; a replay.
fn format_1() -> Scratch {
    let (scratch, mut tar) = (Scratch::default(), Command::new("tar"));
    tar.arg("-xzf").arg(fixture("format-1.tar.gz")).current_dir(scratch.root());
    assert!(tar.status().unwrap().success());
    scratch
}

fn assert_has_the_mods(scratch: &Scratch) {
    let game = run(scratch, "sim --ticks 1").exited(0);
    assert!(game.all("problem").is_empty(), "{game:#?}");
    for id in ["counter", "hard-mode", "last-stand", "spitfire"] {
        assert!(game.first("started")["mods"].as_array().unwrap().contains(&id.into()), "{id}");
    }
    let severity = run(scratch, "explain setting.hard-mode:severity.value").exited(0);
    assert_eq!(severity.first("value")["value"].as_f64(), Some(3.0));
}

fn assert_reached(game: &Finished, tick: u32) {
    let summary = game.first("summary");
    assert_eq!(summary["tick"], tick, "{game:#?}");
    assert_eq!(summary["alive"]["spitfire:spitfire"], 2);
    assert_eq!(summary["alive"]["ogre:ogre"], 1);
}

#[test]
fn its_library_and_what_its_mods_kept_open() {
    let scratch = format_1();
    assert_has_the_mods(&scratch);
    let game = run(&scratch, "play --rules counter").exited(0);
    assert_eq!(text(&game.first("log")["message"]), "run 2");
}

#[test]
fn its_pack_installs() {
    let scratch = format_1();
    std::fs::remove_dir_all(scratch.path("home")).unwrap();
    run(&scratch, "mods install pack.zip").exited(0);
    assert_has_the_mods(&scratch);
}

#[test]
fn its_save_goes_on_and_its_replay_plays() {
    let scratch = format_1();
    assert_reached(&run(&scratch, "sim --load run.save --ticks 30 --player idle").exited(0), 150);
    // Other builds need not give its hashes, so the exit status may be either.
    assert_reached(&run(&scratch, "replay run.replay --headless"), 120);
}
