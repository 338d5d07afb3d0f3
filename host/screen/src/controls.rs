//! What the player is holding, and what that means in a run.

use crate::keymap::Keymap;
use crate::keys::{Action, Button};
use emberkeep_api::{Actions, Input};
use glam::{Vec2, vec2};

/// A stick's tilt counts from here.
const DEAD_ZONE: f32 = 0.2;
/// The right stick shoots from here.
const FIRING_TILT: f32 = 0.4;

/// One of a gamepad's sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    /// Moves.
    Left,
    /// Aims and shoots.
    Right,
}

#[derive(Default)]
pub struct Controls {
    held: Vec<Button>,
    sticks: [Vec2; 2],
    /// The mouse, in the view.
    pub pointer: Option<Vec2>,
    /// Whether the mouse was the last thing aimed with.
    pub aims_by_pointer: bool,
    /// Whether a gamepad was the last thing touched.
    pub uses_pad: bool,
}

impl Controls {
    pub fn press(&mut self, button: Button) {
        self.release(&button);
        self.held.push(button);
    }

    pub fn release(&mut self, button: &Button) {
        self.held.retain(|it| it != button);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
        self.sticks = Default::default();
    }

    /// Says whether the mouse has moved from a place that was known.
    pub fn point(&mut self, point: Vec2) -> bool {
        let has_moved = self.pointer.replace(point).is_some_and(|last| last != point);
        if has_moved {
            (self.aims_by_pointer, self.uses_pad) = (true, false);
        }
        has_moved
    }

    /// Gives the stick's tilt before this one.
    pub fn tilt(&mut self, stick: Stick, tilt: Vec2) -> Vec2 {
        self.uses_pad |= tilt.length() > FIRING_TILT;
        std::mem::replace(&mut self.sticks[stick as usize], tilt)
    }

    /// `camera` is the place in the world of the view's corner, in pixels.
    pub fn actions(&self, keymap: Keymap<'_>, camera: Vec2) -> Actions {
        let is_held = |&id: &_| self.held.iter().any(|it| keymap.does(it, Action::Declared(id)));
        let mut actions = Actions::default();
        actions.held = keymap.declared.iter().map(|it| it.id).filter(is_held).collect();
        let pointer = self.pointer.filter(|_| self.aims_by_pointer);
        actions.cursor = pointer.map(|it| (it + camera).round() / crate::TILE);
        actions
    }

    /// `hero` is the hero's place in the view.
    pub fn input(&mut self, keymap: Keymap<'_>, hero: Option<Vec2>) -> Input {
        use Action::*;
        let holds = |action| self.held.iter().any(|it| keymap.does(it, action));
        let direction = |actions: [Action; 4]| {
            let [up, left, down, right] = actions.map(|it| f32::from(holds(it)));
            vec2(right - left, down - up).try_normalize()
        };
        let [left, right] = self.sticks;
        let pace = ((left.length() - DEAD_ZONE) / (0.9 - DEAD_ZONE)).clamp(0.0, 1.0);
        let shot = direction([ShootUp, ShootLeft, ShootDown, ShootRight])
            .or((right.length() > FIRING_TILT).then(|| right.normalize_or_zero()));
        self.aims_by_pointer = shot.is_none() && (self.aims_by_pointer || holds(Shoot));
        let pointed = self.pointer.zip(hero).filter(|_| self.aims_by_pointer);

        let mut input = Input::default();
        input.movement = direction([MoveUp, MoveLeft, MoveDown, MoveRight])
            .unwrap_or(left.normalize_or_zero() * pace);
        input.aim =
            shot.or(pointed.and_then(|(to, from)| (to - from).try_normalize())).unwrap_or_default();
        input.fire = shot.is_some() || holds(Shoot);
        input.dash = holds(Dash);
        input.ability = holds(Ability);
        input
    }
}
