//! The developer's dock, under a real mouse and keyboard.

use crate::desk::{Desk, find};
use crate::{GOLD, ROBE};
use image::RgbImage;

/// The fill of a tab that is open, and of a slider up to its handle.
const CHOSEN: [u8; 3] = [116, 73, 47];
/// The frame of a box that is being typed in.
const TYPING: [u8; 3] = [255, 240, 160];

/// A pixel of the hero's robe, halfway down it.
fn hero(picture: &RgbImage) -> Option<[u32; 2]> {
    let robe = find(picture, ROBE, 64..640, 138..500);
    robe.get(robe.len() / 2).copied()
}

#[test]
fn the_dock_picks_a_body_and_tunes_a_value_and_typing_in_it_moves_nobody() {
    let desk = Desk::new();
    let mut game = desk.open(desk.emberkeep().arg("dev"));
    desk.resize([1000, 640]);
    let [x, y] =
        hero(&desk.wait_for("the hero", |it| hero(it).is_some_and(|[x, _]| x < 340))).unwrap();
    desk.hands("mousemove 35 598 click 1");
    desk.wait_for("the pause", |it| find(it, CHOSEN, 10..58, 588..608).len() > 200);
    let marks = |it: &RgbImage| find(it, GOLD, x - 24..x + 24, y - 24..y + 30).len();
    let unmarked = marks(&desk.wait_for("the hero", |it| hero(it).is_some()));
    desk.hands(&format!("mousemove {x} {y} click 1"));
    desk.wait_for("the hero marked", |it| marks(it) > unmarked + 20);

    desk.hands("mousemove 35 598 click 1 mousemove 792 17 click 1 mousemove 810 53 click 1");
    desk.wait_for("the search box", |it| find(it, TYPING, 660..980, 40..66).len() > 300);
    desk.hands("keydown d");
    let tick = |event: serde_json::Value| event["tick"].as_u64().unwrap();
    let start = tick(game.expect("status"));
    while tick(game.expect("status")) < start + 60 {}
    desk.hands("keyup d key ctrl+a type hero:hero.dash_speed");
    let slider = |it: &RgbImage| find(it, CHOSEN, 790..830, 145..157).len() > 100;
    let one_row = |it: &RgbImage| slider(it) && find(it, CHOSEN, 790..830, 170..560).is_empty();
    let picture = desk.wait_for("one slider", one_row);
    assert!(hero(&picture).unwrap()[0].abs_diff(x) < 10);

    // The slider stays where it is let go, however soon the pointer leaves.
    desk.hands("mousemove 830 151 mousedown 1 mousemove 990 151 mouseup 1 mousemove 100 151");
    desk.wait_for("the slider full", |it| find(it, CHOSEN, 880..905, 145..157).len() > 100);
    assert_eq!(game.expect("changed")["key"], "hero.hero:hero.dash_speed");
    desk.hands("key F1");
    desk.wait_for("the game alone", |it| hero(it).is_some_and(|[left, _]| left > x + 150));
}
