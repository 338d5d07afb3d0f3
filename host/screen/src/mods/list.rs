//! The lines of the list of mods, and which of them are in view.

use super::layout;
use crate::canvas::Area;
use crate::mod_cards::{ModCard, Origin};

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Heading(Origin),
    /// Stands in for the installed or listed mods while there are none.
    Invitation,
    /// By its index among the cards.
    Mod(usize),
}

#[derive(Default)]
pub struct List {
    pub lines: Vec<Line>,
    /// The first line in view.
    pub top: usize,
}

impl List {
    pub fn fill(&mut self, cards: &[ModCard], is_browsing: bool) {
        self.lines.clear();
        let own = [Origin::Given, Origin::Installed, Origin::Base];
        for &origin in if is_browsing { &[Origin::Listed][..] } else { &own } {
            let mods = (0..cards.len()).filter(|&it| cards[it].origin == origin);
            let mut lines: Vec<_> = mods.map(Line::Mod).collect();
            if lines.is_empty() && matches!(origin, Origin::Installed | Origin::Listed) {
                lines.push(Line::Invitation);
            }
            self.lines.extend(lines.first().map(|_| Line::Heading(origin)));
            self.lines.extend(lines);
        }
        self.scroll(0);
    }

    pub fn last_top(&self) -> usize {
        self.lines.len().saturating_sub(layout::LINES)
    }

    pub fn scroll(&mut self, by: isize) {
        self.top = self.top.saturating_add_signed(by).min(self.last_top());
    }

    /// Brings a mod into view, with what leads up to it: its heading, or the mod before.
    pub fn reveal(&mut self, index: usize) {
        if let Some(line) = self.lines.iter().position(|it| *it == Line::Mod(index)) {
            let lead = if index == 0 { 0 } else { line - 1 };
            let after = (line + 2).min(self.lines.len());
            self.top = self.top.min(lead).max(after.saturating_sub(layout::LINES));
        }
    }

    pub fn in_view(&self) -> impl Iterator<Item = (Line, Area)> {
        self.lines.iter().copied().skip(self.top).zip((0..layout::LINES).map(layout::line))
    }
}
