//! The bar's loop and speed.

use crate::rig::{Rig, with};
use emberkeep_overlay::egui::pos2;
use emberkeep_session::Control;
use emberkeep_tests::Scratch;

fn is_looping(rig: &Rig) -> bool {
    let last = rig.asked.iter().rfind(|it| matches!(it, Control::Loop(_)));
    matches!(last, Some(Control::Loop(Some(_))))
}

#[test]
fn a_loop_comes_round_until_a_spawn_or_a_rewind_out_of_it() {
    let scratch = Scratch::default();
    let mut rig = Rig::start(&scratch, &[], with(&["ogre"], &[]));
    rig.step(79);
    let track = rig.find("Step").center().y;
    rig.drag(&[pos2(420.0, track)]);
    rig.wait("the rewind", |rig| rig.tick() < 80);
    let start = rig.tick();
    assert!((10..50).contains(&start), "{start}");

    rig.click("Loop");
    assert!(is_looping(&rig) && !rig.overlay.is_paused());
    rig.step(80 - start);
    assert_eq!(rig.step_anywhere(), start + 1);

    rig.drag(&[pos2(500.0, track), pos2(100.0, track)]);
    rig.wait("the start", |rig| rig.tick() == 0);
    assert!(!is_looping(&rig));

    rig.step(5);
    rig.click("Loop");
    rig.wait("the loop's start", |rig| rig.tick() < 5);
    rig.click("Spawn");
    rig.click("Walker");
    assert!(!is_looping(&rig));
    rig.step(10);
    rig.click("Inspect");
    rig.see("arena:wayfarer");

    rig.click("1×");
    rig.click("0.25×");
    assert!(matches!(rig.asked.last(), Some(Control::Speed(0.25))));
}
