//! A script mod in each panel, with a field of each sort.

use crate::rig::{Rig, with};
use emberkeep_api::Player;
use emberkeep_overlay::egui::{Key, Modifiers, vec2};
use emberkeep_session::RunRequest;
use emberkeep_tests::Scratch;

const DATA: &str = "[enemy.lamp]
health = 5000
box = [1, 0.5]
tuning = { glow = '#c8643204', words = ['on'] }
";
const SCRIPT: &str = "enemy lamp {
    state mood: one of 'calm', 'cross'
    state marks: list of 3 number = [7, 8]
    state shade = '#204060'
    tuning manner: one of 'shy', 'bold' = 'shy'
    tuning glow = '#ffffff'
    tuning words: list of 3 name
    tuning flicker = 0.0625
    on think { log(mood, ' ', marks, ' ', shade == '#204060', ' ', manner, ' ', words) }
    modify Damage(hit) { hit.amount = 3 }
}";

fn lamp(scratch: &Scratch, player: Player) -> Rig {
    scratch.data_mod("hall", DATA);
    scratch.write("hall/scripts/hall.ember", SCRIPT);
    scratch.data_mod("porch", "");
    scratch.write("porch/scripts/porch.ember", "on think { log('draughty') }");
    Rig::start(scratch, &["hall", "porch"], RunRequest { player, ..with(&["lamp"], &[]) })
}

/// Opens the colour picker beside a label, and clicks in its square of shades.
fn pick_color(rig: &mut Rig, label: &str) {
    let button = rig.beside(label);
    rig.drag(&[button]);
    rig.drag(&[button + vec2(-120.0, 160.0)]);
    rig.press(Modifiers::NONE, Key::Escape);
}

#[test]
fn choices_lists_and_colours_are_edited_and_the_log_is_filtered() {
    let scratch = Scratch::default();
    let mut rig = lamp(&scratch, Player::Idle);
    rig.click("hall:lamp");
    rig.click("calm");
    rig.click("cross");
    pick_color(&mut rig, "shade");
    rig.click("marks (2)");
    rig.enter("1", "9");

    rig.search("Tune", "hall:lamp.manner");
    rig.click("shy");
    rig.click("bold");
    rig.wait("the choice", |rig| rig.value("enemy.lamp.manner") == "\"bold\"");
    rig.search("Tune", "hall:lamp.words");
    rig.enter("words", "off, dim");
    rig.wait("the list", |rig| rig.value("enemy.lamp.words") == r#"["off", "dim"]"#);
    rig.search("Tune", "hall:lamp.glow");
    pick_color(&mut rig, "glow");
    rig.wait("the colour", |rig| rig.value("enemy.lamp.glow") != "\"#c8643204\"");
    assert!(rig.value("enemy.lamp.glow").ends_with("04\""));
    rig.tune("enemy.lamp.box.1", "0.75");

    // Going into a box and out again changes nothing.
    rig.search("Tune", "hall:lamp.flicker");
    let number = rig.end_of_line("flicker");
    rig.drag(&[number]);
    rig.press(Modifiers::NONE, Key::Enter);
    rig.see("4 changed");
    rig.click("Save");
    rig.see("Saved 4 in hall.toml");
    assert!(scratch.read("hall/data/hall.toml").contains("box = [1, 0.75]"));

    rig.step(2);
    rig.click("Log");
    rig.see("hall|cross [7, 9] false bold [off, dim]");
    rig.see("porch|draughty");
    rig.click("hall");
    rig.wait("one mod's lines", |rig| !rig.shows("draughty") && rig.shows("cross"));
    rig.search("Log", "calm");
    rig.wait("one line", |rig| rig.shows("calm [7, 8] true") && !rig.shows("cross"));
}

#[test]
fn a_script_has_its_time_and_its_line_in_the_account_of_a_hit() {
    let scratch = Scratch::default();
    let mut rig = lamp(&scratch, Player::Bot);
    rig.click("Time");
    rig.step(150);
    rig.see("hall|");
    let arrow = rig.find("hall").left_center() - vec2(12.0, 0.0);
    rig.drag(&[arrow]);
    rig.see("lamp: Think|");
    rig.search("Combat", "lamp");
    rig.see(&format!("lamp|hall|{} → 3", rig.value("hero.hero.damage")));
}
