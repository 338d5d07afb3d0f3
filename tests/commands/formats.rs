//! Files of each format. After a release, a fixture is never made afresh.

use crate::run;
use emberkeep_session::{Event, Options, RunRequest, Session};
use emberkeep_tests::{Finished, Scratch, fixture};
use std::process::Command;
use std::sync::Arc;

/// A home folder with four mods, a changed setting and a store; a pack of it; two saves; a replay.
fn format_1() -> Scratch {
    unpacked("format-1.tar.gz")
}

fn unpacked(name: &str) -> Scratch {
    let (scratch, mut tar) = (Scratch::default(), Command::new("tar"));
    tar.arg("-xzf").arg(fixture(name)).current_dir(scratch.root());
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
    // Only a run that a person plays reads the store, and no command does that without a window.
    let (home, server) = (scratch.path("home"), Some(env!("CARGO_BIN_EXE_emberkeep").into()));
    let (logs, heard) = std::sync::mpsc::channel();
    let listen = move |event: &Event| {
        if let Event::Log { message, .. } = event {
            logs.send(message.clone()).unwrap();
        }
    };
    let options = Options { home, server, autosave: true, ..Options::default() };
    let mut session = Session::open(options, Arc::new(listen)).unwrap();
    session.begin(&RunRequest { rules: Some("counter".into()), ..RunRequest::default() }).unwrap();
    session.advance(2);
    assert_eq!(heard.try_recv().unwrap(), "run 2");
}

#[test]
fn its_save_of_a_dungeon_goes_on_with_its_doors_routes_and_upgrades() {
    let game = run(&format_1(), "sim --load dungeon.save --ticks 60").exited(0);
    assert!(game.all("problem").is_empty(), "{game:#?}");
    let summary = game.first("summary");
    assert_eq!((&summary["tick"], &summary["alive"]["hero:hero"]), (&4060.into(), &1.into()));
    assert!(summary["score"].as_u64().unwrap() >= 1703, "{summary}");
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

#[test]
fn a_save_and_a_replay_of_format_2_open_with_their_shots() {
    let scratch = unpacked("format-2.tar.gz");
    let saved = run(&scratch, "sim --load run.save --ticks 1").exited(0);
    for (game, tick) in [(saved, 121), (run(&scratch, "replay run.replay --headless"), 120)] {
        let (summary, alive) = (game.first("summary"), &game.first("summary")["alive"]);
        assert_eq!(summary["tick"], tick, "{game:#?}");
        assert_eq!([&alive["skeleton:skeleton"], &alive["horde:spark"]], [300, 600]);
    }
}
