//! What the player's hands mean to the hero.

use crate::rig::{Rig, figure_of, scene, shown};
use emberkeep_api::{FigureKind, Id, Input, Vec2, vec2};
use emberkeep_screen::{Button, PadButton, Request, Stick, Touch};
use emberkeep_sim::frame::Scene;

#[test]
fn keys_move_at_one_speed_and_arrows_shoot() {
    let mut rig = Rig::playing();
    ["KeyW", "KeyD", "ArrowLeft", "Shift"].into_iter().for_each(|key| rig.hold(key));
    let input = rig.input();
    assert!(input.movement.abs_diff_eq(vec2(1.0, -1.0).normalize(), 1e-6));
    assert_eq!((input.aim, input.fire, input.dash), (Vec2::NEG_X, true, true));
    assert_eq!(rig.requests(), [], "only changes are sent");
}

#[test]
fn the_mouse_aims_from_the_hero_wherever_the_camera_is() {
    let (mut rig, mut scene) = (Rig::playing(), scene());
    (scene.room.0.size, scene.focus) = (vec2(200.0, 200.0), Some([vec2(90.0, 70.0); 2]));
    rig.show(scene, &[]);
    rig.list();
    rig.point(320.0, 300.0);
    rig.hold("MouseLeft");
    let input = rig.input();
    assert_eq!((input.aim, input.fire), (Vec2::Y, true));
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    let mut rig = Rig::playing();
    rig.tap("Space");
    let mut dash = Input::default();
    dash.dash = true;
    assert_eq!(rig.requests(), [dash, Input::default()].map(Request::Input));
}

#[test]
fn e_and_the_east_button_are_kept_for_mods() {
    let mut ability = Input::default();
    ability.ability = true;
    for button in [Button::key("KeyE"), Button::Pad(PadButton::East)] {
        let mut rig = Rig::playing();
        rig.touch(Touch::Pressed(button));
        assert_eq!(rig.input(), ability);
    }
}

#[test]
fn sticks_have_a_dead_zone_and_reach_full_speed() {
    let mut rig = Rig::playing();
    rig.touch(Touch::Tilted(Stick::Left, vec2(0.1, 0.1)));
    rig.touch(Touch::Tilted(Stick::Right, vec2(0.3, 0.0)));
    assert_eq!(rig.requests(), []);
    rig.touch(Touch::Tilted(Stick::Left, vec2(0.0, 0.95)));
    rig.touch(Touch::Tilted(Stick::Right, vec2(0.5, 0.0)));
    rig.touch(Touch::Pressed(Button::Pad(PadButton::LeftBumper)));
    let Input { movement, aim, fire, dash, .. } = rig.input();
    assert!(movement.abs_diff_eq(Vec2::Y, 1e-6) && aim == Vec2::X && fire && dash);
    assert!(!rig.screen.wants_cursor());
}

#[test]
fn b_toggles_the_tree_and_cues_become_sounds() {
    let mut rig = Rig::playing();
    rig.tap("KeyB KeyB");
    assert_eq!(rig.requests(), [true, false].map(Request::ShowTree));
    let mut roar = figure_of(FigureKind::Sound, 1.0);
    roar.asset = Id(7);
    rig.show(Scene { cues: vec![shown(roar, "")], ..scene() }, &[]);
    assert_eq!(rig.screen.take_requests(), [Request::Sound(Id(7))]);
}
