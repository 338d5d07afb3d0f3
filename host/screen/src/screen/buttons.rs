//! Keys, the mouse and gamepads: in a run they are held, and in a menu they steer.

use super::acts::{NOTCH, around};
use super::{Request, Screen};
use crate::art;
use crate::controls::{Button, PadButton, Stick};
use crate::keys::{Action, Key};
use crate::menu::{Act, Item, Page};
use emberkeep_api::Player;
use glam::Vec2;
use std::time::{Duration, Instant};

const FIRST_REPEAT: Duration = Duration::from_millis(400);
const NEXT_REPEAT: Duration = Duration::from_millis(110);
/// A stick steers a menu from this tilt on.
const STEERING_TILT: f32 = 0.55;
/// Keys that the window has its own uses for.
const RESERVED: [&str; 3] = ["Escape", "F1", "F11"];

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Up,
    Down,
    Left,
    Right,
}

impl Way {
    fn of_tilt(tilt: Vec2) -> Option<Self> {
        let way = match (tilt.x.abs() > tilt.y.abs(), tilt.x > 0.0, tilt.y > 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Down,
            (false, _, false) => Self::Up,
        };
        (tilt.length() > STEERING_TILT).then_some(way)
    }
}

/// A direction that is being held in a menu.
pub struct Repeat {
    way: Way,
    pub due: Instant,
}

impl Screen {
    /// A button went down. A key's automatic repeats are not presses.
    pub fn press(&mut self, button: Button, now: Instant) {
        self.last_touched = now;
        self.controls.uses_pad = matches!(button, Button::Pad(_));
        if let Some(action) = self.facts.rebinding.take() {
            return self.rebind(action, &button, now);
        }
        let is_ready = self.open.arrival(now) == 1.0;
        let in_menu = self.open.page != Page::Playing;
        if button.is_key("F11") {
            self.toggle_fullscreen(now);
        } else if self.open.page == Page::Mods && self.browse(&button, now) || self.writes(&button)
        {
            // It has done all that it does.
        } else if self.goes_back(&button) {
            if is_ready || self.open.page == Page::Offer {
                self.go_back(now);
            }
        } else if let Some(index) = self.chosen_by(&button) {
            // It is not held, or the click that resumes a run would also shoot.
            if let Some(index) = index.filter(|_| is_ready) {
                self.choose(index, &button, now);
            }
        } else {
            if let Some(way) = self.way_of(&button).filter(|_| in_menu && is_ready) {
                self.start_steering(way, now);
            }
            if !in_menu && button.does(Action::ShowBoxes, &self.facts.settings.get().keys) {
                self.shows_tree = !self.shows_tree;
                self.requests.push(Request::ShowTree(self.shows_tree));
            }
            self.controls.press(button);
            // At once, since it may be up again by the time that requests are taken.
            self.send_input();
        }
    }

    /// A button came up.
    pub fn release(&mut self, button: &Button) {
        self.controls.release(button);
        self.is_dragging &= !button.is_key(Key::CLICK);
        self.grabbed.take_if(|_| button.is_key(Key::CLICK));
        let way = self.way_of(button);
        self.repeat.take_if(|it| Some(it.way) == way);
    }

    /// The mouse moved to this point of the view.
    pub fn point(&mut self, point: Vec2, now: Instant) {
        if self.controls.pointer.replace(point).is_none_or(|last| last == point) {
            // The window opened under the mouse, which says nothing of what the player wants.
            return;
        }
        self.last_touched = now;
        (self.controls.aims_by_pointer, self.controls.uses_pad) = (true, false);
        if self.is_dragging {
            self.drag_slider(now);
        } else if let Some(from) = self.grabbed.filter(|_| self.open.page == Page::Mods) {
            let wish = self.facts.browser.drag(from, point);
            self.grant(wish, now);
        } else if let Some((index, _)) = self.pointed().filter(|_| self.facts.rebinding.is_none()) {
            self.select(index);
        }
    }

    /// The mouse's wheel turned a notch.
    pub fn scroll(&mut self, is_down: bool, now: Instant) {
        if self.open.page == Page::Mods {
            self.facts.browser.scroll(self.controls.pointer, if is_down { 1 } else { -1 });
        } else if self.facts.rebinding.is_none() {
            self.steer(if is_down { Way::Down } else { Way::Up }, now);
        }
    }

    /// A stick moved. At full tilt it has length 1, and y points down.
    pub fn tilt(&mut self, stick: Stick, tilt: Vec2, now: Instant) {
        let (before, way) = (Way::of_tilt(self.controls.tilt(stick, tilt)), Way::of_tilt(tilt));
        if stick == Stick::Left && way != before {
            self.repeat = None;
            let is_ready = self.open.arrival(now) == 1.0 && self.facts.rebinding.is_none();
            if let Some(way) = way.filter(|_| is_ready && self.open.page != Page::Playing) {
                self.last_touched = now;
                self.start_steering(way, now);
            }
        }
    }

    /// The window lost the focus, or a gamepad was unplugged: lets go of everything, and pauses.
    pub fn interrupt(&mut self, now: Instant) {
        self.controls.release_all();
        (self.repeat, self.is_dragging, self.facts.rebinding) = (None, false, None);
        self.grabbed = None;
        let is_played = self.moment().is_none_or(|it| it.scene.run.0.player == Player::Human);
        if self.open.page == Page::Playing && is_played && !self.options.dev {
            self.open_page(Page::Paused, now);
        }
    }

    /// Whether the mouse's cursor would be of any use.
    pub fn wants_cursor(&self) -> bool {
        !self.controls.uses_pad
            && (self.controls.aims_by_pointer || self.open.page != Page::Playing)
    }

    /// Whether the button is for [`write`](Self::write) alone, though it may be bound to a way.
    fn writes(&self, button: &Button) -> bool {
        let is_text = |Key(name): &Key| name.starts_with("Key") || name == "Space";
        self.open.page == Page::NewProfile && matches!(button, Button::Key(key) if is_text(key))
    }

    fn goes_back(&self, button: &Button) -> bool {
        let is_in_run = matches!(self.open.page, Page::Playing | Page::Offer);
        match button {
            Button::Pad(PadButton::Start) => is_in_run || self.open.page == Page::Paused,
            Button::Pad(PadButton::East) => !is_in_run,
            _ => {
                button.is_key("Escape") || (button.is_key("MouseRight") && !self.behind.is_empty())
            }
        }
    }

    /// `None` unless the button is one that chooses on this page; then the item, if any.
    fn chosen_by(&self, button: &Button) -> Option<Option<usize>> {
        Some(match button {
            _ if self.open.page == Page::Playing => return None,
            Button::Pad(PadButton::South | PadButton::Start) => Some(self.open.selected),
            Button::Pad(_) => return None,
            Button::Key(Key(name)) => match name.as_str() {
                "Enter" | "NumpadEnter" | "Space" => Some(self.open.selected),
                Key::CLICK => self.pointed().map(|(index, _)| index),
                _ if self.open.page == Page::Offer => {
                    let digit = name.strip_prefix("Digit").or(name.strip_prefix("Numpad"))?;
                    digit.parse::<usize>().ok()?.checked_sub(1)
                }
                _ => return None,
            },
        })
    }

    fn choose(&mut self, index: usize, button: &Button, now: Instant) {
        let Some(item) = self.open.items(&self.facts).into_iter().nth(index) else { return };
        self.open.selected = index;
        match item.act {
            Act::Slide(_) if button.is_key(Key::CLICK) => self.grab_slider(now),
            act => self.act(act, now),
        }
    }

    /// The arrow keys steer whatever they are bound to, and so do the keys that move.
    fn way_of(&self, button: &Button) -> Option<Way> {
        const WAYS: [(Way, &str, Action); 4] = [
            (Way::Up, "ArrowUp", Action::MoveUp),
            (Way::Down, "ArrowDown", Action::MoveDown),
            (Way::Left, "ArrowLeft", Action::MoveLeft),
            (Way::Right, "ArrowRight", Action::MoveRight),
        ];
        let keys = &self.facts.settings.get().keys;
        let arrow = WAYS.iter().find(|(_, arrow, _)| button.is_key(arrow));
        arrow.or(WAYS.iter().find(|&&(.., action)| button.does(action, keys))).map(|it| it.0)
    }

    fn start_steering(&mut self, way: Way, now: Instant) {
        self.repeat = Some(Repeat { way, due: now + FIRST_REPEAT });
        self.steer(way, now);
    }

    pub(super) fn repeat_if_due(&mut self, now: Instant) {
        if let Some(Repeat { way, .. }) = self.repeat.take_if(|it| it.due <= now) {
            self.repeat = Some(Repeat { way, due: now + NEXT_REPEAT });
            self.steer(way, now);
        }
    }

    fn steer(&mut self, way: Way, now: Instant) {
        let by = if matches!(way, Way::Down | Way::Right) { 1 } else { -1 };
        let is_sideways = matches!(way, Way::Left | Way::Right);
        if self.open.page == Page::Mods {
            let browser = &mut self.facts.browser;
            self.repeat.take_if(|_| is_sideways && !browser.is_on_number());
            let wish = if is_sideways { browser.nudge(by) } else { browser.step(by) };
            return self.grant(wish, now);
        }
        let items = self.open.items(&self.facts);
        let Some(item) = items.get(self.open.selected) else { return };
        if is_sideways == (self.open.page == Page::Offer) {
            self.select(around(self.open.selected, by, items.len()));
        } else if is_sideways {
            self.repeat.take_if(|_| !matches!(item.act, Act::Slide(_)));
            self.adjust(&item.act, by, now);
        }
    }

    fn select(&mut self, index: usize) {
        if std::mem::replace(&mut self.open.selected, index) != index {
            self.requests.push(Request::Sound(art::MOVE));
        }
    }

    fn pointed(&self) -> Option<(usize, Item)> {
        let point = self.controls.pointer?;
        self.open.items(&self.facts).into_iter().enumerate().find(|(_, it)| it.area.contains(point))
    }

    fn grab_slider(&mut self, now: Instant) {
        let over = self.pointed().zip(self.controls.pointer);
        self.is_dragging =
            over.is_some_and(|((_, item), point)| item.track().grown(8.0).contains(point));
        if self.is_dragging {
            self.drag_slider(now);
        }
    }

    fn drag_slider(&mut self, now: Instant) {
        let item = self.open.items(&self.facts).into_iter().nth(self.open.selected);
        if let Some((item @ Item { act: Act::Slide(level), .. }, point)) =
            &item.zip(self.controls.pointer)
        {
            let share = ((point.x - item.track().corner.x) / item.track().size.x).clamp(0.0, 1.0);
            self.set_level(*level, (share * f32::from(100 / NOTCH)).ceil() as u8 * NOTCH, now);
        }
    }

    fn rebind(&mut self, action: Action, button: &Button, now: Instant) {
        match button {
            Button::Key(key) if !RESERVED.contains(&key.0.as_str()) => {
                self.change_settings(now, |it| it.keys.bind(action, key));
                self.requests.push(Request::Sound(art::CONFIRM));
            }
            _ => self.requests.push(Request::Sound(art::BACK)),
        }
    }
}
