//! The game in a real window, played by real key presses.

#![cfg(target_os = "linux")]

mod browse;
mod desk;
mod dragging;
mod mods;
mod overlay;
mod platforms;

use desk::{Desk, find, shows};
use emberkeep_tests::Finished;
use image::RgbImage;
use std::path::Path;

const ROBE: [u8; 3] = [70, 128, 220];
const GOLD: [u8; 3] = [255, 194, 60];
const BLOOD: [u8; 3] = [216, 64, 58];
/// Where a room of 32×19 tiles begins in the view.
const ROOM: [u32; 2] = [64, 28];

fn in_checkout(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The middle of the hero's robe.
fn hero(picture: &RgbImage) -> Option<[u32; 2]> {
    let robe = find(picture, ROBE, 64..576, 28..332);
    let mean = |axis: usize| robe.iter().map(|place| place[axis]).sum::<u32>() / robe.len() as u32;
    (!robe.is_empty()).then(|| [mean(0), mean(1)])
}

#[test]
fn keys_move_the_hero_and_the_picture_shows_the_room() {
    let desk = Desk::new();
    let (map, path) =
        (in_checkout("mods/base/arena/rooms/arena.tmx"), desk.scratch.path("room.png"));
    assert!(
        desk.emberkeep()
            .args(["map", "render"])
            .arg(map)
            .arg("--out")
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );
    let room = image::open(path).unwrap().into_rgb8();

    let game = desk.start(desk.emberkeep().args(["play", "--rules", "arena"]));
    let picture = desk.wait_for("the room", |it| shows(it, &room, ROOM, 1) && hero(it).is_some());
    let [start, _] = hero(&picture).unwrap();
    desk.hands("keydown d");
    let picture = desk.wait_for("a move right", |it| hero(it).is_some_and(|[x, _]| x > start + 32));
    let [right, _] = hero(&picture).unwrap();
    desk.hands("keyup d keydown a");
    desk.wait_for("a move left", |it| hero(it).is_some_and(|[x, _]| x + 48 < right));
    desk.hands("keyup a");

    desk.resize([1280, 720]);
    desk.wait_for("the room enlarged", |it| shows(it, &room, ROOM, 2));
    desk.on_window("windowunmap --sync %1");
    desk.on_window("windowmap --sync %1 windowfocus --sync %1");
    desk.wait_for("the pause after losing the focus", |it| {
        find(it, GOLD, 560..720, 220..270).len() > 300
    });
    desk.hands("key Escape");
    desk.wait_for("the room again", |it| shows(it, &room, ROOM, 2));
    desk.hands("key Escape key Up key Return");
    assert_eq!(game.finish().exited(0).first("summary")["outcome"], "running");
}

#[test]
fn the_window_outlives_a_crash_and_shows_a_compile_error() {
    let desk = Desk::new();
    let code = "use emberkeep_api::prelude::*;
        #[emberkeep_api::main]
        fn register(game: &mut Registry) {
            game.each_tick(Phase::Think, |cx| if cx.input().dash { std::process::abort() });
        }";
    let folder = desk.scratch.native_mod("fragile", "", code);
    let mut game =
        desk.start(desk.emberkeep().args(["play", "--rules", "arena", "--mod"]).arg(folder));
    // A problem has a red bar down its left side.
    let shows_problem = |it: &RgbImage| find(it, BLOOD, 0..60, 0..360).len() > 30;
    let picture = desk.wait_for("the hero", |it| hero(it).is_some() && !shows_problem(it));
    let [start, _] = hero(&picture).unwrap();

    desk.scratch.replace("fragile/src/lib.rs", "dash", "dahs");
    assert_eq!(game.expect("problem")["line"], 4);
    desk.wait_for("the compile error", shows_problem);
    desk.hands("key space");
    assert_eq!(game.expect("fault")["mod"], "fragile");
    assert_eq!(game.expect("problem")["note"], "the mod is left out");
    game.expect("resumed");
    desk.hands("keydown d");
    desk.wait_for("a move right", |it| hero(it).is_some_and(|[x, _]| x > start + 120));
}

/// A bare room. Its one enemy stands above the hero, and its door above that.
const CELL: &str = r##"<map orientation="orthogonal" width="32" height="19" tilewidth="16" tileheight="16"
  backgroundcolor="#204060"><objectgroup>
 <object type="hero" x="256" y="264"/>
 <object type="spawn" x="256" y="200"><properties><property name="enemy" value="trial:dummy"/></properties></object>
 <object type="door" x="240" y="0" width="32" height="32"/>
</objectgroup></map>"##;

/// The real dungeon, cut down to that room and a boss.
const TRIAL: &str = r#"
[room.cell]
map = "rooms/cell.tmx"

[enemy.dummy]
health = 1
stats = { gems = 25, hearts = 0, threat = 100 }

[patch.rules."dungeon:dungeon".tuning]
first_room = "cell"
rooms_per_floor = 1
waves = { count = 1, keep_coming = 0 }

[patch.hero."hero:hero"]
stats.magnet = 50
health = 1
"#;

#[test]
fn a_run_with_a_value_set_leaves_the_real_runs_save_alone() {
    let desk = Desk::new();
    let play = |flags: &[&str]| {
        let game = desk.start(desk.emberkeep().arg("play").args(flags));
        desk.wait_for("the hero", |it| hero(it).is_some());
        desk.hands("key Escape key Up key Return");
        game.finish().exited(0);
        std::fs::read(desk.scratch.path("home/saves/autosave.save")).unwrap()
    };
    let rigged = ["--rules", "arena", "--set", "hero.hero.health=99"];
    let real = play(&["--rules", "arena"]);
    assert!(play(&rigged) == real);

    let experiment = desk.scratch.path("experiment.save");
    let sim = ["sim", "--ticks", "1", "--save"];
    Finished::run(desk.emberkeep().args(sim).arg(&experiment).args(rigged)).exited(0);
    assert!(play(&["--load", experiment.to_str().unwrap()]) == real);
}

#[test]
fn a_run_goes_from_the_title_through_a_room_and_an_upgrade_to_its_end() {
    let desk = Desk::new();
    desk.scratch.write("trial/rooms/cell.tmx", CELL);
    let trial = desk.scratch.data_mod("trial", TRIAL);
    let manifest =
        desk.scratch.read("trial/mod.toml") + "[dependencies]\ndungeon = '*'\nhero = '*'\n";
    desk.scratch.write("trial/mod.toml", manifest);
    let mut game = desk.start(desk.emberkeep().args(["play", "--mod"]).arg(trial));

    let title = image::open(in_checkout("assets/ui/title.png")).unwrap().into_rgb8();
    desk.wait_for("the title", |it| shows(it, &title, [0, 0], 1));
    desk.hands("key Return");
    desk.wait_for("the modes", |it| !shows(it, &title, [0, 0], 1));
    desk.hands("key Return");
    desk.wait_for("the Keeper's card", |it| !find(it, ROBE, 60..130, 110..180).is_empty());
    desk.hands("key Return");
    let is_cell = |it: &RgbImage| it[(100, 300)].0 == [0x20, 0x40, 0x60];
    let picture = desk.wait_for("the first room", |it| is_cell(it) && hero(it).is_some());

    let closed = image::imageops::crop_imm(&picture, 304, 28, 32, 32).to_image();
    desk.hands("keydown Up");
    desk.wait_for("the door opening", |it| !shows(it, &closed, [304, 28], 1));
    desk.hands("keyup Up keydown w");
    // Only the selected card has a golden frame, and none does until the cards can be taken.
    let is_selected = |it: &RgbImage, left: u32| {
        !is_cell(it) && find(it, GOLD, left..left + 136, 98..102).len() > 100
    };
    desk.wait_for("the cards", |it| is_selected(it, 106));
    desk.hands("keyup w key Right");
    desk.wait_for("the second card selected", |it| is_selected(it, 252));
    desk.hands("key Return");

    let summary = game.expect("summary");
    assert_eq!(summary["outcome"], "lost");
    let has_ended = |it: &RgbImage| {
        find(it, BLOOD, 250..390, 40..130).len() > 500
            && find(it, GOLD, 270..370, 200..320).len() > 50
    };
    desk.wait_for("the defeat", has_ended);
    let scores: serde_json::Value =
        serde_json::from_str(&desk.scratch.read("home/scores.json")).unwrap();
    let run = &scores["modes"]["dungeon:dungeon"][0];
    assert_eq!((&run["score"], &run["seed"]), (&summary["score"], &summary["seed"]));
    assert!(run["score"].as_u64() >= Some(25) && run["mods"]["trial"] == "1.0.0", "{run}");

    desk.hands("key Up key Return");
    desk.wait_for("the title again", |it| shows(it, &title, [0, 0], 1));
    desk.hands("key Up key Return");
    game.finish().exited(0);
}

#[test]
fn the_window_starts_in_the_systems_language_and_follows_edits_to_its_catalogue() {
    let desk = Desk::new();
    let pack = desk.scratch.data_mod("blocks", "");
    let say = |text: &str| {
        desk.scratch.write("blocks/lang/fi.po", format!("msgid \"New run\"\nmsgstr {text:?}\n"))
    };
    say(&"█".repeat(12));
    let game =
        desk.start(desk.emberkeep().env("LANGUAGE", "fi_FI").args(["play", "--mod"]).arg(pack));
    let gold = |it: &RgbImage| find(it, GOLD, 240..400, 262..280).len();
    desk.wait_for("a row of blocks", |it| gold(it) > 500);
    say("一");
    desk.wait_for("one stroke", |it| (20..40).contains(&gold(it)));
    desk.hands("key Up key Return");
    game.finish().exited(0);
}
