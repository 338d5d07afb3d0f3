//! The Mods screen, over a real library.

use crate::desk::{Desk, find, shows};
use crate::{GOLD, in_checkout};
use emberkeep_tests::{Finished, library_of};
use image::RgbImage;

/// The knob of a switch that is on.
const LIME: [u8; 3] = [196, 236, 112];
const EMBER: [u8; 3] = [240, 133, 34];

const TWEAK: &str = r#"
[setting.sturdy]
value = false

[enemy.wisp]
health = "1 + sturdy"
"#;

pub fn run(desk: &Desk, words: &str) -> Finished {
    Finished::run(desk.emberkeep().current_dir(desk.scratch.root()).args(words.split(' ')))
        .exited(0)
}

/// Whether the mod on this line of the list is on.
fn is_on(picture: &RgbImage, line: u32) -> bool {
    find(picture, LIME, 220..244, 42 + 24 * line..66 + 24 * line).len() > 30
}

pub fn shows_mods(picture: &RgbImage) -> bool {
    find(picture, GOLD, 14..66, 8..28).len() > 150
        && !find(picture, EMBER, 15..17, 42..330).is_empty()
}

/// A question takes answers once one of them has its gems.
pub fn asks(picture: &RgbImage) -> bool {
    let is_gem = |&[x, y]: &[u32; 2]| {
        [(x - 2, y), (x + 2, y), (x, y - 2), (x, y + 2)].iter().all(|&it| picture[it].0 == EMBER)
    };
    find(picture, EMBER, 110..115, 150..190).len() > 30
        && find(picture, GOLD, 200..320, 160..280).iter().any(is_gem)
}

pub fn wait_for_title(desk: &Desk, first_item: u32) {
    let title = image::open(in_checkout("assets/ui/title.png")).unwrap().into_rgb8();
    let is_selected = |it: &_| find(it, GOLD, 290..350, first_item..first_item + 14).len() > 30;
    desk.wait_for("the title", |it| shows(it, &title, [0, 0], 1) && is_selected(it));
}

#[test]
fn keys_enable_a_mod_and_set_it_and_the_save_and_the_replay_ask_for_it() {
    let desk = Desk::new();
    desk.scratch.data_mod("tweak", TWEAK);
    run(&desk, "mods install tweak");
    run(&desk, "mods disable tweak");
    let replay = desk.scratch.path("run.replay");
    let mut game = desk.start(desk.emberkeep().args(["play", "--record"]).arg(&replay));
    wait_for_title(&desk, 264);
    desk.hands("key Up key Up key Return");
    desk.wait_for("the mod off", |it| shows_mods(it) && !is_on(it, 1) && is_on(it, 3));
    desk.hands("key Return");
    assert_eq!(game.expect("reloaded")["mod"], "tweak");
    desk.wait_for("the mod on", |it| is_on(it, 1));
    desk.hands("key Right key Right");
    let change = game.expect_where("changed", |it| it["key"] == "enemy.tweak:wisp.health");
    assert_eq!(change["new"].as_f64(), Some(2.0));
    desk.hands("key Escape key Escape key Up key Up key Up key Return key Return key Return");
    desk.wait_for("the hero", |it| crate::hero(it).is_some());
    desk.hands("key Escape key Up key Return");
    game.expect("summary");
    game.finish().exited(0);

    // The replay's mods are for once.
    run(&desk, "mods disable tweak");
    let mut game = desk.start(desk.emberkeep().arg("replay").arg(&replay));
    desk.wait_for("the replay's offer", asks);
    desk.hands("key Return");
    game.expect("summary");
    game.signal("TERM");
    game.finish().exited(0);
    let is_enabled = || {
        run(&desk, "mods list")
            .all("mod")
            .iter()
            .any(|it| it["id"] == "tweak" && it["enabled"] == true)
    };
    assert!(!is_enabled());

    let game = desk.start(desk.emberkeep().arg("play"));
    wait_for_title(&desk, 250);
    desk.hands("key Return");
    desk.wait_for("the save's offer", asks);
    desk.hands("key Return");
    desk.wait_for("the hero again", |it| crate::hero(it).is_some());
    desk.hands("key Escape key Up key Return");
    let ended = game.finish().exited(0);
    assert!(!format!("{:?}", ended.events).contains("since this was saved"));
    assert!(!is_enabled(), "so are the save's");
}

#[test]
fn a_dropped_native_mod_runs_only_after_consent_and_a_new_profile_is_without_it() {
    let desk = Desk::new();
    let code = r#"#[emberkeep_api::main]
        fn register(game: &mut emberkeep_api::Registry) { game.log("it runs"); }"#;
    let library = library_of(&desk.scratch.native_mod("dropped", "", code));
    std::fs::remove_dir_all(desk.scratch.path("dropped")).unwrap();
    desk.scratch.prebuilt_mod("dropped", "", &library.bytes);
    run(&desk, "pack dropped --out dropped.zip");
    let whole = std::fs::read(desk.scratch.path("dropped.zip")).unwrap();

    let mut game = desk.start(desk.emberkeep().arg("play"));
    desk.drop_file(&desk.scratch.write("cut off.zip", &whole[..whole.len() / 2]));
    desk.wait_for("the refusal", asks);
    assert!(game.expect("problem")["message"].as_str().unwrap().contains("this zip is cut off"));
    desk.hands("key Return");
    wait_for_title(&desk, 264);
    desk.drop_file(&desk.scratch.path("dropped.zip"));
    desk.wait_for("the question", asks);
    assert_eq!(game.expect("problem")["mod"], "dropped");
    desk.hands("key Return");
    desk.wait_for("the mod off", |it| shows_mods(it) && !is_on(it, 1));
    game.expect("problems_cleared");
    assert!(game.seen.iter().all(|it| it["message"] != "it runs"));
    desk.hands("key Return");
    desk.wait_for("the question again", asks);
    desk.hands("key Down key Return");
    game.expect_log("it runs");

    desk.wait_for("the mod on", |it| shows_mods(it) && is_on(it, 1));
    desk.hands("key Up key Return key Down key Return type Was");
    desk.hands("key BackSpace key d key Return");
    desk.wait_for("the mod off again", |it| {
        find(it, GOLD, 14..66, 8..28).len() > 150 && !is_on(it, 1)
    });
    desk.hands("key Escape key Return key Return key Return");
    desk.wait_for("the hero", |it| crate::hero(it).is_some());
    desk.hands("key Escape key Up key Return");
    game.finish().exited(0);
    assert!(desk.scratch.path("home/profiles/wad/saves/autosave.save").exists());
    assert!(!desk.scratch.path("home/saves/autosave.save").exists());
}
