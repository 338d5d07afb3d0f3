//! The keys and pad buttons that an action can name.

use serde::{Deserialize, Serialize};

/// A gamepad's button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    /// The lowest face button: A, or the cross.
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Select,
    Start,
}

fn folded(name: &str) -> String {
    name.replace([' ', '_', '-'], "").to_lowercase()
}

impl PadButton {
    /// Those that an action can have, each with its name and what is printed on it.
    pub const FREE: [(Self, &str, &str); 15] = [
        (Self::South, "South", "A"),
        (Self::East, "East", "B"),
        (Self::West, "West", "X"),
        (Self::North, "North", "Y"),
        (Self::LeftBumper, "LeftBumper", "LB"),
        (Self::RightBumper, "RightBumper", "RB"),
        (Self::LeftTrigger, "LeftTrigger", "LT"),
        (Self::RightTrigger, "RightTrigger", "RT"),
        (Self::LeftStick, "LeftStick", "LS"),
        (Self::RightStick, "RightStick", "RS"),
        (Self::Select, "Select", "Back"),
        (Self::Up, "Up", "↑"),
        (Self::Down, "Down", "↓"),
        (Self::Left, "Left", "←"),
        (Self::Right, "Right", "→"),
    ];

    /// By either of those.
    pub fn named(typed: &str) -> Option<Self> {
        let typed = folded(typed);
        Self::FREE.iter().find(|it| [it.1, it.2].map(folded).contains(&typed)).map(|it| it.0)
    }
}

const NAMED_KEYS: &str = "Space Tab Enter Backspace Shift Control Alt CapsLock ArrowUp ArrowDown ArrowLeft \
    ArrowRight Insert Delete Home End PageUp PageDown Backquote Minus Equal BracketLeft BracketRight Backslash \
    Semicolon Quote Comma Period Slash NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal \
    NumpadEnter MouseLeft MouseRight MouseMiddle MouseBack MouseForward F2 F3 F4 F5 F6 F7 F8 F9 F10 F12";

/// Each key that an action can have, as the settings name it.
pub fn key_names() -> impl Iterator<Item = String> {
    let digits = (0..10).flat_map(|it| [format!("Digit{it}"), format!("Numpad{it}")]);
    ('A'..='Z')
        .map(|it| format!("Key{it}"))
        .chain(digits)
        .chain(NAMED_KEYS.split(' ').map(Into::into))
}

/// The name in the settings of `KeyR`, `r`, `1` or `page up`.
pub fn key_named(typed: &str) -> Option<String> {
    let typed = folded(typed);
    let is_it = |name: &String| {
        ["", "key", "digit", "arrow"].iter().any(|start| folded(name) == format!("{start}{typed}"))
    };
    key_names().find(is_it)
}
