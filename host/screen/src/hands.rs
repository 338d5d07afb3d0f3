//! Keys, the mouse and gamepads: in a run they are held, and in a menu they steer.

use crate::act::{Act, Page};
use crate::controls::{Controls, Stick};
use crate::gesture::{Gesture, Way};
use crate::keys::{Action, Button, Key, PadButton};
use crate::menu::{Facts, Open, steering, type_into};
use crate::words::type_text;
use emberkeep_content::Setting;
use glam::Vec2;
use std::time::{Duration, Instant};

const FIRST_REPEAT: Duration = Duration::from_millis(400);
const NEXT_REPEAT: Duration = Duration::from_millis(110);
/// Keys that the window has its own uses for.
const RESERVED: [&str; 3] = ["Escape", "F1", "F11"];

/// Something that the player did.
#[derive(Clone, Debug, PartialEq)]
pub enum Touch {
    /// A button went down. A key's automatic repeats are not presses.
    Pressed(Button),
    /// A button came up.
    Released(Button),
    /// The mouse moved to this point of the view.
    Pointed(Vec2),
    /// The mouse's wheel turned a notch.
    Scrolled {
        /// Whether it was towards the player.
        is_down: bool,
    },
    /// A stick moved. At full tilt it has length 1, and y points down.
    Tilted(Stick, Vec2),
    /// A key wrote this text, in the player's own layout. Backspace writes `\u{8}`.
    Wrote(String),
    /// The window lost the focus, or a gamepad was unplugged: lets go of everything, and pauses.
    Interrupted,
}

/// A direction that is being held on a page.
struct Repeat {
    way: Way,
    page: Page,
    due: Instant,
}

/// Turns touches into what is held, and into acts on the page in front.
pub struct Hands {
    pub controls: Controls,
    pub last_touched: Instant,
    repeat: Option<Repeat>,
    /// Where the mouse's button went down, while it is held.
    grabbed: Option<(Page, Vec2)>,
}

impl Hands {
    pub fn new(now: Instant) -> Self {
        Self { controls: Controls::default(), last_touched: now, repeat: None, grabbed: None }
    }

    pub fn touch(
        &mut self,
        touch: Touch,
        open: &mut Open,
        facts: &mut Facts,
        now: Instant,
    ) -> Option<Act> {
        match touch {
            Touch::Pressed(button) => return self.press(button, open, facts, now),
            Touch::Released(button) => {
                self.controls.release(&button);
                self.grabbed.take_if(|_| button.is_key(Key::CLICK));
                let way = Way::of_button(&button, facts.preferences.keys());
                self.repeat.take_if(|it| Some(it.way) == way);
            }
            // A window that opens under the mouse says nothing of what the player wants.
            Touch::Pointed(to) if self.controls.point(to) => {
                self.last_touched = now;
                let from = self.grabbed.filter(|it| it.0 == open.page).map(|it| it.1);
                return steering::point(from, to, open, facts);
            }
            Touch::Scrolled { is_down } => {
                let way = if is_down { Way::Down } else { Way::Up };
                return steering::scroll(way, self.controls.pointer, open, facts);
            }
            Touch::Tilted(stick, tilt) => {
                let (before, way) =
                    (Way::of_tilt(self.controls.tilt(stick, tilt)), Way::of_tilt(tilt));
                if stick == Stick::Left && way != before {
                    self.repeat = None;
                    return self.start_steering(way?, open, facts, now);
                }
            }
            Touch::Wrote(text) => match open.page {
                Page::NewProfile => type_into(&mut open.typed, &text),
                Page::Typing => type_text(&mut open.typed, &text, Setting::LONGEST),
                Page::Browse => facts.browser.write(&text),
                _ => {}
            },
            Touch::Interrupted => {
                self.controls.release_all();
                (self.repeat, self.grabbed, open.rebinding) = (None, None, None);
                return Some(Act::Interrupt);
            }
            Touch::Pointed(_) => {}
        }
        None
    }

    fn press(
        &mut self,
        button: Button,
        open: &mut Open,
        facts: &mut Facts,
        now: Instant,
    ) -> Option<Act> {
        self.last_touched = now;
        self.controls.uses_pad = matches!(button, Button::Pad(_));
        if let Some(action) = open.rebinding.take() {
            let is_reserved = RESERVED.iter().any(|it| button.is_key(it))
                || button == Button::Pad(PadButton::Start);
            return Some(Act::Bind(action, (!is_reserved).then_some(button)));
        } else if button.is_key("F11") {
            return Some(Act::ToggleFullscreen);
        }
        if let Some(gesture) = Gesture::of(&button, open.page) {
            if !open.has_arrived(now) && (gesture, open.page) != (Gesture::Back, Page::Offer) {
                return None;
            } else if gesture == Gesture::Click {
                self.grabbed = self.controls.pointer.map(|it| (open.page, it));
            }
            return steering::obey(gesture, self.controls.pointer, open, facts);
        }
        let keys = facts.preferences.keys();
        let (way, shows_boxes) =
            (Way::of_button(&button, keys), keys.does(&button, Action::ShowBoxes));
        self.controls.press(button);
        if open.page == Page::Playing {
            return shows_boxes.then_some(Act::ToggleTree);
        }
        self.start_steering(way?, open, facts, now)
    }

    fn start_steering(
        &mut self,
        way: Way,
        open: &mut Open,
        facts: &mut Facts,
        now: Instant,
    ) -> Option<Act> {
        if open.page == Page::Playing || !open.has_arrived(now) || open.rebinding.is_some() {
            return None;
        }
        self.last_touched = now;
        self.steer(Repeat { way, page: open.page, due: now + FIRST_REPEAT }, open, facts)
    }

    fn steer(&mut self, repeat: Repeat, open: &mut Open, facts: &mut Facts) -> Option<Act> {
        let way = repeat.way;
        self.repeat = steering::repeats(way, open, facts).then_some(repeat);
        steering::steer(way, open, facts)
    }

    /// Steers again, if a direction has been held for long enough.
    pub fn repeat(&mut self, open: &mut Open, facts: &mut Facts, now: Instant) -> Option<Act> {
        self.repeat.take_if(|it| it.page != open.page || !open.has_arrived(now));
        let repeat = self.repeat.take_if(|it| it.due <= now)?;
        self.steer(Repeat { due: now + NEXT_REPEAT, ..repeat }, open, facts)
    }

    pub fn next_repeat(&self) -> Option<Instant> {
        self.repeat.as_ref().map(|it| it.due)
    }
}
