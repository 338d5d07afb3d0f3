//! Saves and replays that have been damaged, and games that are killed as they save.

use crate::sessions::{HOST, fight, open, play_to, wait_for};
use emberkeep_session::{Live, Options, Recording, Save};
use emberkeep_tests::{Plan, Running, Scratch};
use std::process::Command;
use std::time::Duration;

/// The kind and the version, then the length and the checksum.
const HEADER: usize = 16 + 4 + 8 + 8;

/// A real save and a real replay.
fn files(scratch: &Scratch) -> [Vec<u8>; 2] {
    let (mut session, _) =
        open(scratch, Options { record: Some(scratch.path("replay")), ..Options::default() });
    session
        .begin(&emberkeep_session::RunRequest { gifts: vec!["homing".into()], ..fight() })
        .unwrap();
    play_to(&mut session, 100);
    session.save().unwrap().write(&scratch.path("save")).unwrap();
    session.end();
    ["save", "replay"].map(|name| std::fs::read(scratch.path(name)).unwrap())
}

/// Damages the body, and mends the header to match, so that the checksum hides nothing.
fn mutate(file: &[u8], dice: &mut fastrand::Rng) -> Vec<u8> {
    let mut body = file[HEADER..].to_vec();
    for _ in 0..dice.usize(1..4) {
        let at = dice.usize(..body.len());
        match dice.u8(..8) {
            0 => drop(body.remove(at)),
            // The start of a MessagePack list of four billion items.
            1 => drop(body.splice(at..(at + 5).min(body.len()), [0xdd, 0xff, 0xff, 0xff, 0xff])),
            2 => body[at] = 0xff,
            _ => body[at] ^= 1 << dice.u8(..8),
        }
    }
    let (length, checksum) = (body.len() as u64, xxhash_rust::xxh3::xxh3_64(&body));
    [&file[..20], &length.to_le_bytes(), &checksum.to_le_bytes(), &body].concat()
}

#[test]
fn no_mutation_of_a_save_or_replay_makes_the_host_panic() {
    let scratch = Scratch::default();
    let ([save, replay], path) = (files(&scratch), scratch.path("mutant"));
    let (mut dice, mut game, mut opened) =
        (fastrand::Rng::with_seed(5), Plan::new("arena").start(), 0);
    for _ in 0..1500 {
        std::fs::write(&path, mutate(&replay, &mut dice)).unwrap();
        let _ = Recording::read(&path);
        std::fs::write(&path, mutate(&save, &mut dice)).unwrap();
        if let Ok(save) = Save::read(&path) {
            opened += 1;
            game.restore(save.keyframe());
            // A mod may well panic at nonsense, and that is survived like any other fault.
            let _ = (0..3).try_for_each(|_| game.sim.tick([]));
        }
    }
    assert!((100..1400).contains(&opened), "{opened} opened");
}

#[test]
fn a_damaged_or_newer_save_is_refused_in_a_sentence_and_never_written_over() {
    let scratch = Scratch::default();
    let [save, replay] = files(&scratch);
    let changed = |at: usize| {
        let mut bytes = save.clone();
        bytes[at] += 1;
        bytes
    };
    for (bytes, expected) in [
        (Vec::new(), "this is not an Emberkeep save"),
        (replay, "this is not an Emberkeep save"),
        (save[..save.len() / 2].to_vec(), "this save is damaged: it is cut short"),
        (changed(HEADER + 1), "this save is damaged: its checksum is wrong"),
        (changed(16), "this save is of format 3, from a newer Emberkeep"),
    ] {
        let path = scratch.write("home/saves/autosave.save", &bytes);
        assert_eq!(Save::read(&path).err().unwrap().message, expected);

        let (mut session, events) =
            open(&scratch, Options { autosave: true, ..Options::default() });
        session.begin(&fight()).unwrap();
        session.advance(5);
        Live::start(session, || {}).finish();
        assert!(format!("{:?}", events.lock().unwrap()).contains(expected));
        assert_eq!(std::fs::read(path).unwrap(), bytes);
        assert!(Save::read(&scratch.path("home/saves/autosave-2.save")).is_ok());
    }
}

#[test]
fn two_hundred_kills_during_autosave_lose_no_save() {
    let scratch = Scratch::default();
    let (mut dice, mut saved_at) = (fastrand::Rng::with_seed(200), 0);
    let path = scratch.path("home/saves/autosave.save");
    // The run is a hero alone in the arena, so each start need not read the rest of the game.
    let mut library = open(&scratch, Options::default()).0.library();
    let ids: Vec<_> = library.roster().mods().iter().map(|it| it.folder.id.clone()).collect();
    for unused in ids.iter().filter(|id| !["arena", "hero"].contains(&id.as_str())) {
        library.change([emberkeep_mods::LibraryChange::Disable(unused.clone())]).unwrap();
    }
    drop(library);
    for _ in 0..200 {
        let mut game = Running::start(Command::new(HOST).arg(scratch.path("home")));
        wait_for("the first save", || {
            game.expect("saving");
            path.exists().then_some(())
        });
        // A save is being written from about now.
        std::thread::sleep(Duration::from_micros(dice.u64(..8000)));
        drop(game);
        let tick = Save::read(&path).unwrap().keyframe().tick;
        assert!(tick >= saved_at);
        saved_at = tick;
    }
    assert!(saved_at > 3000, "the run was continued each time, but reached only {saved_at}");
    let litter = |folder| std::fs::read_dir(scratch.path(folder)).unwrap().count();
    assert!(litter("home/running") <= 1 && litter("home/saves") <= 2);
}
