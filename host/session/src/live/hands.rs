//! Turning what a player does between ticks into each tick's input.

use emberkeep_api::{Actions, Input};

/// A press is never lost between two ticks.
#[derive(Default)]
pub struct Hands {
    held: Input,
    /// Since the last tick.
    pressed: Input,
    /// What that tick had.
    sent: Option<Input>,
    /// The same three, of the actions.
    actions: Actions,
    tapped: Actions,
    sent_actions: Option<Actions>,
}

impl Hands {
    pub fn hold(&mut self, input: Input) {
        self.held = input;
        self.pressed.aim = if input.fire { input.aim } else { self.pressed.aim };
        self.pressed.fire |= input.fire;
        self.pressed.dash |= input.dash;
        self.pressed.ability |= input.ability;
        self.pressed.choice = input.choice.or(self.pressed.choice);
    }

    /// Returns whether anything has been pressed or picked.
    pub fn grip(&mut self, actions: Actions) -> bool {
        let before = std::mem::replace(&mut self.actions, actions);
        let new = Vec::from_iter(actions.held.iter().filter(|it| !before.held.contains(it)));
        new.iter().for_each(|&&it| _ = self.tapped.held.push(it));
        self.tapped.picked = self.actions.picked.take().or(self.tapped.picked);
        !new.is_empty() || actions.picked.is_some()
    }

    /// What is held now, and what has been since this was last asked.
    pub fn take_actions(&mut self) -> Actions {
        let (mut actions, tapped) = (self.actions, std::mem::take(&mut self.tapped));
        for &action in tapped.held.iter().filter(|it| !self.actions.held.contains(it)) {
            _ = actions.held.push(action);
        }
        actions.picked = tapped.picked;
        actions
    }

    /// Whether the next tick must be told of these.
    pub fn is_news(&mut self, actions: Actions) -> bool {
        self.sent_actions.replace(actions) != Some(actions) || actions.picked.is_some()
    }

    pub fn has_chosen(&self) -> bool {
        self.pressed.choice.is_some()
    }

    /// For a world that has gone back to a tick with some other input.
    pub fn say_again(&mut self) {
        (self.sent, self.sent_actions) = (None, None);
    }

    /// The next tick's input, unless the last one still holds.
    pub fn next_input(&mut self) -> Option<Input> {
        let (mut input, pressed) = (self.held, std::mem::take(&mut self.pressed));
        if pressed.fire && !input.fire {
            (input.fire, input.aim) = (true, pressed.aim);
        }
        input.dash |= pressed.dash;
        input.ability |= pressed.ability;
        input.choice = pressed.choice;
        (self.sent.replace(input) != Some(input) || input.choice.is_some()).then_some(input)
    }
}
