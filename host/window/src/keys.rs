//! winit's keys and mouse buttons, by the names that the settings use.

use emberkeep_screen::Button;
use winit::event::MouseButton;
use winit::keyboard::{KeyCode, PhysicalKey};

pub fn of_keyboard(key: PhysicalKey) -> Option<Button> {
    let PhysicalKey::Code(code) = key else { return None };
    Some(match code {
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Button::key("Shift"),
        KeyCode::ControlLeft | KeyCode::ControlRight => Button::key("Control"),
        KeyCode::AltLeft | KeyCode::AltRight => Button::key("Alt"),
        // Its variants are named by the web's standard.
        _ => Button::key(&format!("{code:?}")),
    })
}

pub fn of_mouse(button: MouseButton) -> Button {
    Button::key(&match button {
        MouseButton::Other(number) => format!("Mouse{number}"),
        _ => format!("Mouse{button:?}"),
    })
}
