//! What a button or a stick means to a menu.

use crate::act::Page;
use crate::keymap::Keymap;
use crate::keys::{Action, Button, Key, PadButton};
use glam::Vec2;

/// A stick steers a menu from this tilt on.
const STEERING_TILT: f32 = 0.55;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Up,
    Down,
    Left,
    Right,
}

impl Way {
    pub fn of_tilt(tilt: Vec2) -> Option<Self> {
        let way = match (tilt.x.abs() > tilt.y.abs(), tilt.x > 0.0, tilt.y > 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Down,
            (false, _, false) => Self::Up,
        };
        (tilt.length() > STEERING_TILT).then_some(way)
    }

    /// The arrow keys steer whatever they are bound to, and so do the keys that move.
    pub fn of_button(button: &Button, keys: Keymap<'_>) -> Option<Self> {
        const WAYS: [(Way, &str, Action); 4] = [
            (Way::Up, "ArrowUp", Action::MoveUp),
            (Way::Down, "ArrowDown", Action::MoveDown),
            (Way::Left, "ArrowLeft", Action::MoveLeft),
            (Way::Right, "ArrowRight", Action::MoveRight),
        ];
        let arrow = WAYS.iter().find(|(_, arrow, _)| button.is_key(arrow));
        arrow.or(WAYS.iter().find(|&&(.., action)| keys.does(button, action))).map(|it| it.0)
    }

    pub fn is_sideways(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// 1 for down or right, and otherwise -1.
    pub fn sign(self) -> isize {
        if matches!(self, Self::Down | Self::Right) { 1 } else { -1 }
    }
}

/// A press that is for the menu alone. It is not held, or the click that resumes a run would also
/// shoot.
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Back,
    Choose,
    Click,
    /// The card with this number, from 1.
    Number(usize),
    /// Down or up a list by this many pages.
    TurnPages(isize),
    /// Down a page, or from the end back to the top, for a gamepad's one spare button.
    CyclePages,
    /// A letter of a name, though it may be bound to a way.
    Letter,
}

impl Gesture {
    pub fn of(button: &Button, page: Page) -> Option<Self> {
        let is_in_run = matches!(page, Page::Playing | Page::Offer);
        let name = match button {
            Button::Key(Key(name)) => name.as_str(),
            Button::Pad(button) => {
                return match (button, page) {
                    (PadButton::Start, Page::Playing | Page::Offer | Page::Paused) => {
                        Some(Self::Back)
                    }
                    (PadButton::East, _) if !is_in_run => Some(Self::Back),
                    (_, Page::Playing) => None,
                    (PadButton::South | PadButton::Start, _) => Some(Self::Choose),
                    (
                        PadButton::LeftBumper
                        | PadButton::RightBumper
                        | PadButton::LeftTrigger
                        | PadButton::RightTrigger,
                        Page::Mods | Page::Browse,
                    ) => Some(Self::CyclePages),
                    _ => None,
                };
            }
        };
        Some(match (name, page) {
            ("Escape", _) => Self::Back,
            (_, Page::Playing) | ("MouseRight", Page::Title | Page::Offer | Page::Ended) => {
                return None;
            }
            ("MouseRight", _) => Self::Back,
            (_, Page::NewProfile | Page::Typing | Page::Browse)
                if name.starts_with("Key") || name == "Space" =>
            {
                Self::Letter
            }
            ("Enter" | "NumpadEnter" | "Space", _) => Self::Choose,
            (Key::CLICK, _) => Self::Click,
            ("PageUp", Page::Mods | Page::Browse) => Self::TurnPages(-1),
            ("PageDown", Page::Mods | Page::Browse) => Self::TurnPages(1),
            ("Home", Page::Mods | Page::Browse) => Self::TurnPages(isize::MIN),
            ("End", Page::Mods | Page::Browse) => Self::TurnPages(isize::MAX),
            (_, Page::Offer) => Self::Number(
                name.strip_prefix("Digit").or(name.strip_prefix("Numpad"))?.parse().ok()?,
            ),
            _ => return None,
        })
    }
}
