//! Gamepads, read on threads of their own. Any number may come and go, and all steer the one hero.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
use linux::listen;
#[cfg(not(target_os = "linux"))]
use portable::listen;

use emberkeep_api::Vec2;
use emberkeep_screen::{PadButton, Stick};

/// A stick this near its middle is at rest. Most tremble there, and would keep the window awake.
const AT_REST: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    Pressed(PadButton),
    Released(PadButton),
    Tilted(Stick, Vec2),
    Unplugged,
}

/// Tells `report` what pads do, until it answers that nobody is listening.
pub fn watch(report: impl Fn(PadEvent) -> bool + Clone + Send + 'static) {
    // With no thread, as with no pad, the game goes without.
    let _ = std::thread::Builder::new().name("gamepads".into()).spawn(move || listen(report));
}

/// Makes whole tilts out of the moves of single axes.
#[derive(Default)]
struct Sticks([Vec2; 2]);

impl Sticks {
    fn moved(&mut self, stick: Stick, axis: usize, value: f32) -> Option<PadEvent> {
        let steadied = |tilt: Vec2| if tilt.length() < AT_REST { Vec2::ZERO } else { tilt };
        let tilt = &mut self.0[stick as usize];
        let before = steadied(*tilt);
        tilt[axis] = value;
        (steadied(*tilt) != before).then_some(PadEvent::Tilted(stick, steadied(*tilt)))
    }
}
