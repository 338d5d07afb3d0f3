//! Which keys and buttons do each action, the mods' included.

use crate::keys::{ACTIONS, Action, Button, Declared, Key, PadButton};
use crate::lettering::Lettering;
use crate::settings::{Preferences, Settings};
use emberkeep_sim::catalog::{ABILITY, DASH, key_token};
use emberkeep_sim::frame::Scene;
use emberkeep_text::{Phrase, say};

#[derive(Clone, Copy)]
pub struct Keymap<'a> {
    pub settings: &'a Settings,
    pub declared: &'a [Declared],
}

impl<'a> Keymap<'a> {
    /// The declaration of a mod's action.
    pub fn find(self, action: Action) -> Option<&'a Declared> {
        self.declared.iter().find(|it| Action::Declared(it.id) == action)
    }

    /// In the menu's order.
    pub fn actions(self) -> impl Iterator<Item = Action> {
        ACTIONS.iter().map(|it| it.0).chain(self.declared.iter().map(|it| Action::Declared(it.id)))
    }

    /// What mods and the settings call it. Moving and aiming have no such name.
    pub fn name(self, action: Action) -> Option<&'a str> {
        match action {
            Action::Dash => Some(DASH),
            Action::Ability => Some(ABILITY),
            _ => self.find(action).map(|it| &*it.name),
        }
    }

    pub fn title(self, action: Action) -> Phrase {
        let own = ACTIONS.iter().find(|it| it.0 == action).map(|it| it.1());
        own.or_else(|| Some(self.find(action)?.title.clone())).unwrap_or_default()
    }

    fn keys(self, action: Action) -> &'a [Key] {
        let Some(declared) = self.find(action) else { return self.settings.keys.keys(action) };
        self.settings.actions.get(&declared.name).unwrap_or(&declared.keys)
    }

    fn buttons(self, action: Action) -> &'a [PadButton] {
        use PadButton::*;
        match (self.name(action).and_then(|it| self.settings.buttons.get(it)), action) {
            (Some(chosen), _) => chosen,
            (_, Action::MoveUp) => &[Up],
            (_, Action::MoveDown) => &[Down],
            (_, Action::MoveLeft) => &[Left],
            (_, Action::MoveRight) => &[Right],
            (_, Action::Dash) => &[South, LeftBumper, RightBumper, LeftTrigger, RightTrigger],
            (_, Action::Ability) => &[East],
            _ => self.find(action).map_or(&[], |it| &it.buttons),
        }
    }

    pub fn does(self, button: &Button, action: Action) -> bool {
        match button {
            Button::Key(key) => self.keys(action).contains(key),
            Button::Pad(button) => self.buttons(action).contains(button),
        }
    }

    fn bound(self, action: Action, on_pad: bool) -> Vec<Button> {
        match on_pad {
            true => self.buttons(action).iter().copied().map(Button::Pad).collect(),
            false => self.keys(action).iter().cloned().map(Button::Key).collect(),
        }
    }

    /// Another action that one of its keys, or of its buttons, does too.
    pub fn rival(self, action: Action, on_pad: bool) -> Option<Action> {
        let own = self.bound(action, on_pad);
        self.actions().find(|&other| other != action && own.iter().any(|it| self.does(it, other)))
    }

    /// The first few of its keys or its buttons.
    pub fn label(self, action: Action, on_pad: bool, most: usize) -> Phrase {
        let all = self.bound(action, on_pad).into_iter().take(most).map(|it| it.label());
        all.reduce(|one, other| say!("{one} or {other}", one, other))
            .unwrap_or_else(|| say!("None"))
    }

    /// Puts the name of its key wherever a mod's text stands for an action's.
    pub fn name_keys(self, scene: &mut Scene, on_pad: bool, lettering: &Lettering) {
        let texts = scene.figures.iter_mut().chain(&mut scene.cues).map(|it| &mut it.text);
        for text in texts.filter(|it| it.contains(key_token("")[0])) {
            for (action, name) in self.actions().filter_map(|it| Some((it, self.name(it)?))) {
                let key = lettering.say(&self.label(action, on_pad, 1));
                *text = text.replace(&key_token(name).concat(), &key);
            }
        }
    }
}

impl Settings {
    /// `name` is the action's [`Keymap::name`]. Only one that has a name takes a pad's button.
    pub(crate) fn bind(&mut self, action: Action, name: Option<String>, button: Button) {
        match (button, action, name) {
            (Button::Key(key), Action::Declared(_), Some(name)) => {
                _ = self.actions.insert(name, vec![key])
            }
            (Button::Key(_), Action::Declared(_), None) | (Button::Pad(_), _, None) => {}
            (Button::Key(key), ..) => self.keys.bind(action, &key),
            (Button::Pad(button), _, Some(name)) => _ = self.buttons.insert(name, vec![button]),
        }
    }
}

impl Preferences {
    pub fn keys(&self) -> Keymap<'_> {
        Keymap { settings: self.store.get(), declared: &self.declared }
    }
}
