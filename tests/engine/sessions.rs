//! Rewinding, looping, and a server that keeps dying.

use emberkeep_api::{Input, Vec2};
use emberkeep_session::{Event, Options, Recording, RunRequest, Session};
use emberkeep_sim::{Command, Packed};
use emberkeep_tests::Scratch;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub const HOST: &str = env!("CARGO_BIN_EXE_emberkeep-test-host");

pub type Events = Arc<Mutex<Vec<Event>>>;

pub fn open(scratch: &Scratch, options: Options) -> (Session, Events) {
    let (events, options) = (
        Events::default(),
        Options { home: scratch.path("home"), server: Some(HOST.into()), ..options },
    );
    let log = events.clone();
    (
        Session::open(options, Arc::new(move |it: &Event| log.lock().unwrap().push(it.clone())))
            .unwrap(),
        events,
    )
}

pub fn fight() -> RunRequest {
    let spawns = vec![("ogre".into(), 2), ("skeleton".into(), 3)];
    RunRequest { seed: Some(5), rules: Some("arena".into()), spawns, ..RunRequest::default() }
}

/// Plays up to `end` with input that depends only on the tick.
pub fn play_to(session: &mut Session, end: u32) {
    while session.tick() < end {
        let mut input = Input::default();
        input.movement = Vec2::from_angle(session.tick() as f32);
        (input.aim, input.fire) = (input.movement.perp(), session.tick() % 200 < 50);
        session.command(Command::Input(Packed(input)));
        assert!(session.is_running(), "the run stopped at tick {}", session.tick());
        session.advance(25);
    }
}

/// Looks until something is found, for two minutes at most.
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn hash(session: &mut Session) -> String {
    session.summary().unwrap().hash
}

#[test]
fn rewinding_over_a_minute_and_playing_again_gives_the_same_hash() {
    let scratch = Scratch::default();
    let (mut session, _) = open(&scratch, Options::default());
    session.begin(&fight()).unwrap();
    play_to(&mut session, 5125);
    let early = hash(&mut session);
    play_to(&mut session, 9000);
    let late = hash(&mut session);
    assert!(session.timeline().start > 0 && session.timeline().len() >= 7200);

    session.rewind(5125);
    assert_eq!(hash(&mut session), early);
    session.rewind(9000);
    assert_eq!(hash(&mut session), late);
    session.rewind(5125);
    play_to(&mut session, 9000);
    assert_eq!(hash(&mut session), late);
}

#[test]
fn a_loop_repeats_its_input_and_shows_each_edit() {
    let scratch = Scratch::default();
    let folder = scratch.data_mod("rats", "[enemy.rat]\nhealth = 1000");
    let (mut session, _) =
        open(&scratch, Options { mods: vec![folder], watch: true, ..Options::default() });
    session
        .begin(&RunRequest { spawns: vec![("rat".into(), 9), ("ogre".into(), 1)], ..fight() })
        .unwrap();
    play_to(&mut session, 700);
    let first_time = hash(&mut session);
    session.repeat(Some(100..700));
    for _ in 0..2 {
        session.command(Command::Input(Packed(Input::default())));
        session.advance(600);
        assert_eq!((session.tick(), hash(&mut session)), (700, first_time.clone()));
    }
    scratch.replace("rats/data/rats.toml", "1000", "1000\ncontact_damage = 1\nteam = \"wild\"");
    wait_for("the edit to be swapped in", || session.refresh().then_some(()));
    session.advance(600);
    assert!(session.tick() == 700 && hash(&mut session) != first_time);
    session.repeat(None);
    session.advance(50);
    assert_eq!(session.tick(), 750);
}

#[test]
fn the_large_keyframe_of_a_reload_restores_the_same_world() {
    let scratch = Scratch::default();
    let map =
        r#"<map orientation="orthogonal" width="200" height="200" tilewidth="8" tileheight="8"/>"#;
    let room = Some(scratch.write("plain.tmx", map).to_string_lossy().into_owned());
    let mods = vec![scratch.data_mod("rats", "[enemy.rat]\nhealth = 1000")];
    let (mut session, _) =
        open(&scratch, Options { mods, room, watch: true, ..Options::default() });
    session.begin(&RunRequest { spawns: vec![("rat".into(), 50_000)], ..fight() }).unwrap();
    session.advance(1);
    assert!(session.save().unwrap().keyframe().bytes().len() > 1 << 20);
    scratch.replace("rats/data/rats.toml", "1000", "2000");
    wait_for("the edit to be swapped in", || session.refresh().then_some(()));
    let swapped = hash(&mut session);
    session.advance(1);
    session.rewind(1);
    assert_eq!(hash(&mut session), swapped);
}

#[test]
fn a_recording_with_a_rewind_in_it_plays_back() {
    let scratch = Scratch::default();
    let file = scratch.path("run.replay");
    let (mut session, _) =
        open(&scratch, Options { record: Some(file.clone()), ..Options::default() });
    session.begin(&fight()).unwrap();
    play_to(&mut session, 500);
    session.rewind(210);
    play_to(&mut session, 660);
    let recorded = hash(&mut session);
    session.end();

    let (mut player, _) = open(&scratch, Options::default());
    player.play_back(Recording::read(&file).unwrap());
    player.begin(&RunRequest::default()).unwrap();
    player.advance(10_000);
    assert_eq!((player.tick(), hash(&mut player), player.has_failed()), (660, recorded, false));
}

#[cfg(unix)]
fn signal(session: &Session, name: &str) {
    let command = format!("kill -{name} {}", session.server_id().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_death_that_is_no_mods_fault_blames_none_and_repeated_ends_in_safe_mode_then_a_save() {
    let scratch = Scratch::default();
    let (mods, record) = (vec![scratch.data_mod("extra", "")], Some(scratch.path("run.replay")));
    let (mut session, events) = open(&scratch, Options { mods, record, ..Options::default() });
    session.begin(&fight()).unwrap();
    play_to(&mut session, 450);
    let before = hash(&mut session);
    let has_extra = |session: &Session| session.mods().iter().any(|it| it.id == "extra");
    for death in 1..=5 {
        signal(&session, "KILL");
        assert_eq!((hash(&mut session), has_extra(&session)), (before.clone(), death < 3));
    }
    signal(&session, "KILL");
    session.advance(1);
    assert!(!session.is_running() && session.has_failed() && !session.has_faulted());
    assert_eq!(std::fs::read_dir(scratch.path("home/saves")).unwrap().count(), 1);
    assert!(Recording::read(&scratch.path("run.replay")).is_ok());
    let events = format!("{:?}", events.lock().unwrap());
    assert!(
        events.contains("safe mode")
            && events.contains("no mod is to blame")
            && !events.contains("Fault")
    );
}

#[cfg(unix)]
#[test]
fn a_server_that_is_stopped_as_by_a_debugger_is_not_taken_for_hung() {
    let scratch = Scratch::default();
    let code = "use emberkeep_api::prelude::*;
        #[emberkeep_api::main]
        fn register(game: &mut Registry) {
            game.each_tick(Phase::Think, |cx| if cx.tick() == 3 {
                // The whole process stands still for twice the limit, in the middle of this call.
                let pause = format!(\"kill -STOP {0}; sleep 6; kill -CONT {0}\", std::process::id());
                std::process::Command::new(\"sh\").args([\"-c\", &pause]).status().unwrap();
            });
        }";
    let (mut session, _) = open(
        &scratch,
        Options { mods: vec![scratch.native_mod("paused", "", code)], ..Options::default() },
    );
    session.begin(&fight()).unwrap();
    let server = session.server_id();
    session.advance(10);
    assert!(session.tick() == 10 && session.server_id() == server && !session.has_faulted());
}

#[test]
fn scrubbing_shows_what_mods_drew() {
    let scratch = Scratch::default();
    let (mut session, _) = open(&scratch, Options::default());
    session.begin(&RunRequest { player: emberkeep_api::Player::Bot, ..fight() }).unwrap();
    let drawn = |session: &mut Session, ticks| {
        format!("{:?}", session.advance_watched(ticks, false).unwrap().scene.figures)
    };
    // The second is at a keyframe.
    let seen = [(140, drawn(&mut session, 140)), (300, drawn(&mut session, 160))];
    session.advance(50);
    for (tick, figures) in seen {
        session.rewind(tick);
        assert!(figures.len() > 100 && drawn(&mut session, 0) == figures, "at tick {tick}");
    }
}
