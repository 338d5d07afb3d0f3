//! What choosing an item does.

use super::{Request, Screen};
use crate::art;
use crate::keys::Bindings;
use crate::menu::{Act, Level, Open, Page, Question};
use crate::settings::{RedrawMode, Settings};
use emberkeep_api::Input;
use std::time::Instant;

/// One notch of a slider, in percent.
pub const NOTCH: u8 = 10;

/// The index `by` places on from `index`, round a ring of `count`.
pub fn around(index: usize, by: isize, count: usize) -> usize {
    (index as isize + by).rem_euclid(count.max(1) as isize) as usize
}

impl Screen {
    pub(super) fn act(&mut self, act: Act, now: Instant) {
        match act {
            Act::Back => return self.go_back(now),
            Act::Slide(_) | Act::Fullscreen | Act::Redraw | Act::Table => {
                return self.adjust(&act, 1, now);
            }
            Act::Inspect => return,
            Act::Open(page) => self.open_page(page, now),
            Act::Begin(rules) => self.begin(Request::Begin(rules), now),
            Act::Again => match self.facts.rules() {
                Some(rules) => self.begin(Request::Begin(rules.name.clone()), now),
                None => return self.act(Act::Leave, now),
            },
            Act::Continue => self.begin(Request::Continue, now),
            Act::Resume { switches } => self.begin(Request::Resume { switches }, now),
            Act::Send(requests) => {
                self.send(requests);
                self.close_dialog(now);
            }
            Act::DeleteProfile => {
                self.close_dialog(now);
                self.ask(Question::deletion(&self.facts.browser.shelf.profile), now);
            }
            Act::Leave => {
                self.requests.push(Request::End);
                self.start_over(Page::Title, now);
            }
            Act::Quit => self.requests.push(Request::Quit),
            Act::Choose(index) => {
                self.sent = Input::default();
                let mut answer = self.sent;
                answer.choice = Some(index);
                self.requests.push(Request::Input(answer));
                self.answered = self.moment().map(|it| it.scene.tick);
                self.set_root(Page::Playing, now);
            }
            Act::Rebind(action) => self.facts.rebinding = Some(action),
            Act::ResetKeys => self.change_settings(now, |it| it.keys = Bindings::default()),
        }
        self.requests.push(Request::Sound(art::CONFIRM));
    }

    /// Steps the value of an item, if it has one.
    pub(super) fn adjust(&mut self, act: &Act, by: isize, now: Instant) {
        match *act {
            Act::Slide(level) => {
                let percent = *level.of(&mut self.settings());
                let percent = percent.saturating_add_signed(by as i8 * NOTCH as i8);
                return self.set_level(level, percent.min(100), now);
            }
            Act::Fullscreen => self.toggle_fullscreen(now),
            Act::Redraw => {
                let mode = RedrawMode::ALL
                    [around(self.facts.redraw() as usize, by, RedrawMode::ALL.len())];
                self.facts.redraw = None;
                self.change_settings(now, |it| it.redraw = mode);
            }
            Act::Table | Act::Inspect => {
                let tables = self.facts.tables();
                let shown = tables.iter().position(|it| *it == self.facts.table).unwrap_or(0);
                let Some(next) = tables.get(around(shown, by, tables.len())) else { return };
                self.facts.table = next.to_string();
                self.open.selected = self.open.selected.min(1);
            }
            _ => return,
        }
        self.requests.push(Request::Sound(art::MOVE));
    }

    pub(super) fn set_level(&mut self, level: Level, percent: u8, now: Instant) {
        if *level.of(&mut self.settings()) != percent {
            self.change_settings(now, |it| *level.of(it) = percent);
            self.requests.push(Request::Sound(art::MOVE));
        }
    }

    pub(super) fn toggle_fullscreen(&mut self, now: Instant) {
        let fullscreen = !self.facts.settings.get().fullscreen;
        self.change_settings(now, |it| it.fullscreen = fullscreen);
    }

    pub(super) fn change_settings(&mut self, now: Instant, change: impl FnOnce(&mut Settings)) {
        let mut problems = Vec::new();
        self.facts.settings.change(&mut problems, change);
        self.complain(problems, now);
    }

    pub(super) fn open_page(&mut self, page: Page, now: Instant) {
        self.behind.push(std::mem::replace(&mut self.open, Open::new(page, now)));
        self.repeat = None;
        match page {
            Page::Paused => self.requests.push(Request::Pause(true)),
            Page::NewProfile => self.facts.typed.clear(),
            Page::Scores => {
                let tables = self.facts.tables();
                let played = self.facts.rules().map(|def| def.name.as_str());
                let table = played.filter(|it| tables.contains(it)).or(tables.first().copied());
                self.facts.table = table.unwrap_or_default().to_owned();
                // The first item is the mode's name.
                self.open.selected = 1 + self.facts.place.unwrap_or(0);
                self.keep_selection();
            }
            _ => {}
        }
    }

    pub(super) fn go_back(&mut self, now: Instant) {
        if self.open.page == Page::Question {
            // With no title to go back to, the question stands.
            if self.root() == Page::Title {
                self.close_dialog(now);
                self.requests.push(Request::Sound(art::BACK));
            }
            return;
        }
        match (self.behind.pop(), self.open.page) {
            (Some(previous), closed) => {
                self.requests.extend((closed == Page::Paused).then_some(Request::Pause(false)));
                (self.open, self.repeat) = (previous, None);
            }
            (None, Page::Playing | Page::Offer) => self.open_page(Page::Paused, now),
            (None, Page::Ended) => return self.act(Act::Leave, now),
            (None, _) => return,
        }
        self.requests.push(Request::Sound(art::BACK));
    }

    fn begin(&mut self, request: Request, now: Instant) {
        self.requests.push(request);
        self.start_over(Page::Playing, now);
    }

    /// Forgets the run, and closes every page.
    pub(super) fn start_over(&mut self, page: Page, now: Instant) {
        if self.behind.iter().chain([&self.open]).any(|it| it.page == Page::Paused) {
            self.requests.push(Request::Pause(false));
        }
        self.behind.clear();
        self.facts.questions.clear();
        self.set_root(page, now);
        self.facts.stage.clear();
        self.facts.report.clear();
        (self.began, self.answered, self.facts.place) = (now, None, None);
        self.sent = Input::default();
    }

    /// A reload can take items away.
    pub(super) fn keep_selection(&mut self) {
        let count = self.open.items(&self.facts).len();
        self.open.selected = self.open.selected.min(count.saturating_sub(1));
    }
}
