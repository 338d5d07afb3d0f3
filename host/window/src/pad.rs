//! Gamepads, by the mappings that gilrs keeps. Any number may come and go, and all steer the one hero.

use emberkeep_api::Vec2;
use emberkeep_screen::{PadButton, Stick, Touch};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

/// A stick this near its middle is at rest. Most tremble there, and would keep the window awake.
const AT_REST: f32 = 0.15;

/// Tells `report` what pads do, until it answers that nobody is listening.
pub fn watch(report: impl Fn(Touch) -> bool + Send + 'static) {
    let listen = move || {
        let (Some(mut pads), mut sticks) = (open(), Sticks::default()) else { return };
        loop {
            let touch =
                pads.next_event_blocking(None).and_then(|it| touch_of(it.event, &mut sticks));
            if !touch.is_none_or(&report) {
                return;
            }
        }
    };
    // With no thread, as with no pad, the game goes without.
    let _ = std::thread::Builder::new().name("gamepads".into()).spawn(listen);
}

fn open() -> Option<Gilrs> {
    GilrsBuilder::new().with_force_feedback(false).build().ok()
}

fn touch_of(event: EventType, sticks: &mut Sticks) -> Option<Touch> {
    match event {
        EventType::ButtonPressed(button, _) => button_of(button).map(Touch::Pressed),
        EventType::ButtonReleased(button, _) => button_of(button).map(Touch::Released),
        EventType::AxisChanged(Axis::LeftStickX, x, _) => sticks.moved(Stick::Left, 0, x),
        EventType::AxisChanged(Axis::LeftStickY, y, _) => sticks.moved(Stick::Left, 1, -y),
        EventType::AxisChanged(Axis::RightStickX, x, _) => sticks.moved(Stick::Right, 0, x),
        EventType::AxisChanged(Axis::RightStickY, y, _) => sticks.moved(Stick::Right, 1, -y),
        EventType::Disconnected => Some(Touch::Interrupted),
        _ => None,
    }
}

fn button_of(button: Button) -> Option<emberkeep_screen::Button> {
    Some(emberkeep_screen::Button::Pad(match button {
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::Start => PadButton::Start,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::Select => PadButton::Select,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        _ => return None,
    }))
}

/// Makes whole tilts out of the moves of single axes.
#[derive(Default)]
struct Sticks([Vec2; 2]);

impl Sticks {
    fn moved(&mut self, stick: Stick, axis: usize, value: f32) -> Option<Touch> {
        let steadied = |tilt: Vec2| if tilt.length() < AT_REST { Vec2::ZERO } else { tilt };
        let tilt = &mut self.0[stick as usize];
        let before = steadied(*tilt);
        tilt[axis] = value;
        (steadied(*tilt) != before).then_some(Touch::Tilted(stick, steadied(*tilt)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sticks_ignore_trembling() {
        let mut sticks = Sticks::default();
        let tilts = [0.03, -0.02, 1.0, 0.001, 0.01].map(|it| sticks.moved(Stick::Right, 0, it));
        let wanted = [Vec2::X, Vec2::ZERO].map(|it| Touch::Tilted(Stick::Right, it));
        assert!(tilts.into_iter().flatten().eq(wanted));
    }

    #[test]
    fn the_system_can_be_asked_for_its_pads() {
        assert!(open().is_some(), "on Linux this needs libudev");
    }
}
