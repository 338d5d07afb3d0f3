//! The example mods: each by itself, and all together as a player gets them.

use crate::{emberkeep, run};
use emberkeep_tests::{Finished, Scratch};
use emberkeep_workshop::Sdk;
use std::path::PathBuf;

/// A flooded floor, a hero who lasts, and something of every example in the first room.
const EVERYTHING: &str = "--seed 5 --depth 2 --set config.flood.chance=1 --set hero.hero.health=200 \
    --spawn worm --spawn necromancer --spawn spitfire:spitfire --spawn trader --give second_heart \
    --give homing --give bounce --give lightning --give split --give charm --give fox_whistle \
    --give last-stand";

fn examples() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Sdk::locate().unwrap().example_mods()).unwrap();
    let mut folders: Vec<_> =
        entries.map(|it| it.unwrap().path()).filter(|it| it.is_dir()).collect();
    folders.sort();
    assert_eq!(folders.len(), 17, "{folders:?}");
    folders
}

#[test]
fn every_example_has_scenarios_and_passes_them() {
    for folder in examples() {
        assert!(folder.join("README.md").is_file(), "{folder:?}");
        assert!(folder.join("tests").read_dir().unwrap().count() > 0, "{folder:?}");
    }
    let scratch = Scratch::default();
    Finished::run(emberkeep(&scratch, "test").arg(Sdk::locate().unwrap().example_mods())).exited(0);
}

#[test]
fn all_of_them_run_together_in_any_order_of_installation_through_saves_and_replays() {
    let (whole, piecemeal) = (Scratch::default(), Scratch::default());
    let folder = Sdk::locate().unwrap().example_mods();
    Finished::run(emberkeep(&whole, "pack --out all.zip").arg(folder)).exited(0);
    run(&whole, "mods install all.zip --trust").exited(0);
    for folder in examples().iter().rev() {
        Finished::run(emberkeep(&piecemeal, "pack --out one.zip").arg(folder)).exited(0);
        run(&piecemeal, "mods install one.zip --trust").exited(0);
    }

    let straight = run(&whole, &format!("sim {EVERYTHING} --ticks 2400 --record run.replay"));
    let straight = straight.exited(0);
    assert!(straight.all("problem").is_empty(), "{straight:#?}");
    let loaded = straight.first("started")["mods"].as_array().unwrap();
    for folder in examples() {
        assert!(loaded.iter().any(|id| folder.ends_with(crate::text(id))), "{folder:?}");
    }
    let summary = straight.first("summary");
    assert_eq!(summary["tick"], 2400);

    run(&piecemeal, &format!("sim {EVERYTHING} --ticks 700 --save half.save")).exited(0);
    let resumed = run(&piecemeal, "sim --load half.save --ticks 1700").exited(0);
    assert_eq!(resumed.first("summary")["hash"], summary["hash"]);
    let mut replay = emberkeep(&piecemeal, "replay --headless");
    let replayed = Finished::run(replay.arg(whole.path("run.replay"))).exited(0);
    assert_eq!(replayed.first("summary")["hash"], summary["hash"]);
}
