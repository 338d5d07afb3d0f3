//! Keys, and what the player has bound them to.

use crate::words::title_of;
use emberkeep_api::{Id, Kind};
pub use emberkeep_content::PadButton;
use emberkeep_content::{Content, key_named};
use emberkeep_text::{Phrase, say};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A key by its place on a US keyboard, or a button of the mouse.
///
/// Names are the web's `KeyboardEvent.code` (`KeyW`, `ArrowUp`, `Space`), but the two `Shift`,
/// `Control` and `Alt` keys each share one. The mouse has `MouseLeft`, `MouseRight` and so on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key(pub String);

impl Key {
    /// The mouse's main button.
    pub const CLICK: &str = "MouseLeft";

    /// What the player calls it.
    pub fn label(&self) -> Phrase {
        match self.0.as_str() {
            "ArrowUp" => "↑".into(),
            "ArrowDown" => "↓".into(),
            "ArrowLeft" => "←".into(),
            "ArrowRight" => "→".into(),
            "MouseLeft" => say!("Left click"),
            "MouseRight" => say!("Right click"),
            "MouseMiddle" => say!("Middle click"),
            "Space" => say!("Space"),
            "Shift" => say!("Shift"),
            "Control" => say!("Control"),
            "Enter" => say!("Enter"),
            "Escape" => say!("Esc"),
            name => match name.strip_prefix("Mouse") {
                Some(button) => say!("{button} click", button),
                None => {
                    name.strip_prefix("Key").or(name.strip_prefix("Digit")).unwrap_or(name).into()
                }
            },
        }
    }
}

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Action {
    MoveUp,
    MoveLeft,
    MoveDown,
    MoveRight,
    ShootUp,
    ShootLeft,
    ShootDown,
    ShootRight,
    /// Towards the mouse.
    Shoot,
    Dash,
    /// The hero's, and those of mods' items.
    Ability,
    /// Shows or hides the BVH's boxes.
    ShowBoxes,
    /// A mod's `[action]`.
    #[serde(skip)]
    Declared(Id),
}

type Label = fn() -> Phrase;

/// Every action in the menu's order, with its label and its usual keys.
pub(crate) const ACTIONS: [(Action, Label, &[&str]); 12] = [
    (Action::MoveUp, || say!("Move up"), &["KeyW"]),
    (Action::MoveLeft, || say!("Move left"), &["KeyA"]),
    (Action::MoveDown, || say!("Move down"), &["KeyS"]),
    (Action::MoveRight, || say!("Move right"), &["KeyD"]),
    (Action::ShootUp, || say!("Shoot up"), &["ArrowUp"]),
    (Action::ShootLeft, || say!("Shoot left"), &["ArrowLeft"]),
    (Action::ShootDown, || say!("Shoot down"), &["ArrowDown"]),
    (Action::ShootRight, || say!("Shoot right"), &["ArrowRight"]),
    (Action::Shoot, || say!("Shoot at the cursor"), &[Key::CLICK]),
    (Action::Dash, || say!("Dash"), &["Space", "Shift"]),
    (Action::Ability, || say!("Use an ability"), &["KeyE"]),
    (Action::ShowBoxes, || say!("Show collision boxes"), &["KeyB"]),
];

/// The keys of each action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Named, Vec<Key>>")]
pub struct Bindings(BTreeMap<Action, Vec<Key>>);

impl Default for Bindings {
    fn default() -> Self {
        let keys = |names: &[&str]| names.iter().map(|&name| Key(name.into())).collect();
        Self(ACTIONS.iter().map(|&(action, _, names)| (action, keys(names))).collect())
    }
}

/// An action that is read as text first, which lets a flaw in its keys be traced to it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Named(Action);

impl TryFrom<String> for Named {
    type Error = serde_json::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        serde_json::from_value(name.into()).map(Self)
    }
}

/// An action that a file leaves out keeps its usual keys.
impl From<BTreeMap<Named, Vec<Key>>> for Bindings {
    fn from(chosen: BTreeMap<Named, Vec<Key>>) -> Self {
        let mut bindings = Self::default();
        bindings.0.extend(chosen.into_iter().map(|(name, keys)| (name.0, keys)));
        bindings
    }
}

impl Bindings {
    /// The keys that do this.
    pub fn keys(&self, action: Action) -> &[Key] {
        self.0.get(&action).map_or(&[], |it| it)
    }

    /// Makes `key` the action's only key. An action that is left with none gets this one's old key.
    pub(crate) fn bind(&mut self, action: Action, key: &Key) {
        let old = self.0.insert(action, vec![key.clone()]).unwrap_or_default();
        for (_, keys) in self.0.iter_mut().filter(|(it, keys)| **it != action && keys.contains(key))
        {
            keys.retain(|it| it != key);
            if keys.is_empty() {
                keys.extend(old.iter().find(|it| *it != key).cloned());
            }
        }
    }
}

/// Anything that can be pressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Button {
    /// On the keyboard or the mouse.
    Key(Key),
    /// On a gamepad.
    Pad(PadButton),
}

impl Button {
    /// The [`Key`] of this name.
    pub fn key(name: &str) -> Self {
        Self::Key(Key(name.to_owned()))
    }

    pub(crate) fn is_key(&self, name: &str) -> bool {
        matches!(self, Self::Key(key) if key.0 == name)
    }

    pub(crate) fn label(&self) -> Phrase {
        match self {
            Self::Key(key) => key.label(),
            Self::Pad(button) => {
                PadButton::FREE.iter().find(|it| it.0 == *button).map_or("", |it| it.2).into()
            }
        }
    }
}

/// A mod's action, as its files have it.
pub struct Declared {
    pub id: Id,
    /// `mod:name`.
    pub name: String,
    pub title: Phrase,
    pub keys: Vec<Key>,
    pub buttons: Vec<PadButton>,
}

impl Declared {
    pub fn all_in(content: &Content) -> Vec<Self> {
        let read = |def| Self {
            title: title_of(def),
            id: def.id(),
            name: def.name.clone(),
            keys: content.texts(def, "keys").into_iter().filter_map(key_named).map(Key).collect(),
            buttons: content
                .texts(def, "buttons")
                .into_iter()
                .filter_map(PadButton::named)
                .collect(),
        };
        content.of_kind(Kind::Action).map(read).collect()
    }
}
