//! Which pages are open, and what has been done on each.

use super::question::Question;
use crate::act::Page;
use crate::keys::Action;
use std::time::{Duration, Instant};

/// How long a page that opens by itself ignores the player, who may still be fighting.
const GUARD: Duration = Duration::from_millis(500);

/// An open page.
pub struct Open {
    pub page: Page,
    /// An index into its items.
    pub selected: usize,
    pub since: Instant,
    /// The first row in view, of a list that scrolls.
    pub top: usize,
    /// The id of what it is about: some rules, or a setting.
    pub subject: String,
    /// The action that waits for its new key.
    pub rebinding: Option<Action>,
    /// What has been typed so far.
    pub typed: String,
    pub question: Option<Question>,
}

impl Open {
    pub fn new(page: Page, since: Instant) -> Self {
        let (subject, typed) = Default::default();
        Self { page, selected: 0, top: 0, since, subject, rebinding: None, typed, question: None }
    }

    /// How far a page that opens by itself has come in, from 0 to 1.
    pub fn arrival(&self, now: Instant) -> f32 {
        if !matches!(self.page, Page::Offer | Page::Ended | Page::Question) {
            return 1.0;
        }
        now.saturating_duration_since(self.since).div_duration_f32(GUARD).min(1.0)
    }

    /// Whether it takes choices yet.
    pub fn has_arrived(&self, now: Instant) -> bool {
        self.arrival(now) == 1.0
    }
}

pub struct Pages {
    pub front: Open,
    /// Those that it goes back to, the nearest last.
    behind: Vec<Open>,
}

impl Pages {
    pub fn new(root: Page, now: Instant) -> Self {
        Self { front: Open::new(root, now), behind: Vec::new() }
    }

    /// The title, or what the run is showing under any menus that the player has opened.
    pub fn root(&self) -> Page {
        self.behind.first().unwrap_or(&self.front).page
    }

    pub fn root_mut(&mut self) -> &mut Open {
        self.behind.first_mut().unwrap_or(&mut self.front)
    }

    /// Whether it is in front or behind.
    pub fn is_open(&self, page: Page) -> bool {
        self.front.page == page || self.is_behind(page)
    }

    pub fn is_behind(&self, page: Page) -> bool {
        self.behind.iter().any(|it| it.page == page)
    }

    pub fn open(&mut self, open: Open) {
        self.front.rebinding = None;
        self.behind.push(std::mem::replace(&mut self.front, open));
    }

    /// Questions wait their turn.
    pub fn ask(&mut self, question: Question, now: Instant) {
        let open = Open { question: Some(question), ..Open::new(Page::Question, now) };
        if self.front.page == Page::Question {
            let waiting = self.behind.iter().rev().take_while(|it| it.page == Page::Question);
            self.behind.insert(self.behind.len() - waiting.count(), open);
        } else {
            self.open(open);
        }
    }

    /// Closes the page in front, unless it is the root. Says whether it did.
    pub fn close(&mut self, now: Instant) -> bool {
        let Some(previous) = self.behind.pop() else { return false };
        self.front = previous;
        if self.front.page == Page::Question {
            self.front.since = now;
        }
        true
    }

    /// Closes a page wherever it is.
    pub fn remove(&mut self, page: Page, now: Instant) {
        self.behind.retain(|it| it.page != page);
        if self.front.page == page {
            self.close(now);
        }
    }

    /// Closes the question or the pages of profiles that are in front.
    pub fn close_dialog(&mut self, now: Instant) {
        if self.front.page == Page::Question {
            self.close(now);
        } else {
            while matches!(self.front.page, Page::Profiles | Page::NewProfile | Page::Typing)
                && self.close(now)
            {}
        }
    }
}
