//! Getting about the Mods screen.

use super::details::{Block, Chore};
use super::{Browser, Focus, Line, ModRequest, ModSetting, Origin, SettingValue, layout};
use crate::canvas::Area;
use glam::Vec2;

/// How many lines or blocks a notch of the wheel scrolls.
const WHEEL: isize = 2;

/// What comes of a press.
pub enum Wish {
    /// Only the selection changed.
    Moved,
    Back,
    Profiles,
    /// The mod with this id, which may take consent.
    TurnOn(String),
    Remove(String),
    Send(Vec<ModRequest>),
}

impl Browser {
    /// Up or down by one.
    pub fn step(&mut self, by: isize) -> Option<Wish> {
        let count = self.shelf.mods.len();
        match (self.focus, self.selected.checked_add_signed(by).filter(|it| *it < count)) {
            (Focus::Pane(_), _) => return self.leap(by),
            (Focus::Profile, _) => self.select(if by > 0 { 0 } else { usize::MAX }),
            (Focus::List, Some(next)) => self.select(next),
            (Focus::List, None) => self.focus = Focus::Profile,
        }
        Some(Wish::Moved)
    }

    /// Up or down by whole pages, stopping at the ends.
    pub fn turn_pages(&mut self, pages: isize) -> Option<Wish> {
        self.leap(pages.saturating_mul(layout::LINES as isize - 2))
    }

    /// Down a page, or from the end back to the top, for a gamepad's one spare button.
    pub fn cycle_pages(&mut self) -> Option<Wish> {
        self.turn_pages(1).or_else(|| self.turn_pages(isize::MIN))
    }

    fn leap(&mut self, by: isize) -> Option<Wish> {
        let before = (self.focus, self.selected);
        if let Focus::Pane(index) = self.focus {
            let stops = (0..self.blocks.len()).filter(|&it| self.blocks[it].is_selectable());
            let stops: Vec<_> = stops.collect();
            let place = stops.iter().position(|&it| it == index)?.saturating_add_signed(by);
            self.focus_on(stops[place.min(stops.len() - 1)]);
        } else {
            self.select(self.selected.saturating_add_signed(by));
        }
        (before != (self.focus, self.selected)).then_some(Wish::Moved)
    }

    fn focus_on(&mut self, index: usize) {
        self.focus = Focus::Pane(index);
        let has_heading = index > 0 && !self.blocks[index - 1].is_selectable();
        let top = self.top_block.min(index - usize::from(has_heading));
        self.top_block = top.max(self.top_showing(index));
    }

    pub(super) fn setting(&self) -> Option<&ModSetting> {
        let Focus::Pane(index) = self.focus else { return None };
        let Block::Setting(setting) = self.blocks.get(index)? else { return None };
        self.card()?.settings.get(*setting)
    }

    /// Whether holding left or right should go on acting.
    pub fn is_on_number(&self) -> bool {
        self.setting().is_some_and(|it| matches!(it.value, SettingValue::Number(_)))
    }

    fn set(&self, value: impl FnOnce(&ModSetting) -> SettingValue) -> Option<Wish> {
        let setting = self.setting()?;
        let value = Some(value(setting)).filter(|it| *it != setting.value)?;
        Some(Wish::Send(vec![ModRequest::Set(setting.id.clone(), value)]))
    }

    /// Left or right.
    pub fn nudge(&mut self, by: isize) -> Option<Wish> {
        match (self.focus, by > 0) {
            _ if self.setting().is_some() => return self.set(|it| it.stepped(by as f64)),
            (Focus::Pane(_), false) => self.focus = Focus::List,
            (Focus::List, true) => {
                let setting = self.blocks.iter().position(|it| matches!(it, Block::Setting(_)));
                self.focus_on(setting.or(self.blocks.iter().position(Block::is_selectable))?);
            }
            _ => return None,
        }
        Some(Wish::Moved)
    }

    pub fn back(&mut self) -> Wish {
        let Focus::Pane(_) = self.focus else { return Wish::Back };
        self.focus = Focus::List;
        Wish::Moved
    }

    pub fn confirm(&mut self) -> Option<Wish> {
        if self.focus == Focus::Profile {
            return Some(Wish::Profiles);
        }
        let card = self.card()?;
        let id = card.id.clone();
        let Focus::Pane(index) = self.focus else {
            return match (card.origin, card.may_run()) {
                (Origin::Given, _) => None,
                (_, true) => Some(Wish::Send(vec![ModRequest::Disable(id)])),
                (_, false) => Some(Wish::TurnOn(id)),
            };
        };
        match self.blocks.get(index)? {
            Block::Setting(_) if !self.is_on_number() => self.set(|it| it.stepped(1.0)),
            Block::Button(Chore::Allow) => Some(Wish::TurnOn(id)),
            Block::Button(Chore::Remove) => Some(Wish::Remove(id)),
            Block::Button(Chore::UseVersion(version)) => {
                Some(Wish::Send(vec![ModRequest::UseVersion { id, version: version.clone() }]))
            }
            Block::Button(Chore::ResetSettings) => {
                let usual = |it: &ModSetting| ModRequest::Set(it.id.clone(), it.usual);
                Some(Wish::Send(card.settings.iter().map(usual).collect()))
            }
            _ => None,
        }
    }

    pub fn scroll(&mut self, pointer: Option<Vec2>, by: isize) {
        if pointer.is_some_and(|it| layout::PANE.contains(it)) {
            let top = self.top_block.saturating_add_signed(by * WHEEL);
            self.top_block = top.min(self.last_top_block());
        } else {
            let top = self.top_line.saturating_add_signed(by * WHEEL);
            self.top_line = top.min(self.lines.len().saturating_sub(layout::LINES));
        }
    }

    pub fn click(&mut self, point: Vec2) -> Option<Wish> {
        if layout::BACK.contains(point) {
            return Some(Wish::Back);
        } else if layout::PROFILE.contains(point) {
            return Some(Wish::Profiles);
        } else if let Some(row) = (0..layout::LINES).find(|&it| layout::line(it).contains(point)) {
            let Line::Mod(index) = *self.lines.get(self.top_line + row)? else { return None };
            // The list must not move under the mouse.
            let top = self.top_line;
            self.select(index);
            self.top_line = top;
            let is_on_switch = layout::switch(layout::line(row)).grown(6.0).contains(point);
            return if is_on_switch { self.confirm() } else { Some(Wish::Moved) };
        }
        let Some((index, area)) = self.placed(self.top_block).find(|it| it.1.contains(point))
        else {
            return self.drag(point, point);
        };
        let [lower, raise] = layout::arrows(area);
        match &self.blocks[index] {
            Block::Setting(_) => self.focus = Focus::Pane(index),
            Block::Button(it) if layout::button(area, &it.label()).contains(point) => {
                self.focus = Focus::Pane(index);
            }
            _ => return None,
        }
        match self.is_on_number() {
            false => self.confirm(),
            true if lower.contains(point) => self.nudge(-1),
            true if raise.contains(point) => self.nudge(1),
            true => self.drag(point, point),
        }
    }

    /// The mouse's button went down at `from`, and is still held.
    pub fn drag(&mut self, from: Vec2, to: Vec2) -> Option<Wish> {
        let along = |bar: Area, last: usize| {
            let share = ((to - bar.corner) / bar.size).y.clamp(0.0, 1.0);
            bar.grown(4.0).contains(from).then(|| (share * last as f32).round() as usize)
        };
        let last_line = self.lines.len().saturating_sub(layout::LINES);
        self.top_line = along(layout::LIST_BAR, last_line).unwrap_or(self.top_line);
        self.top_block = along(layout::BODY_BAR, self.last_top_block()).unwrap_or(self.top_block);

        let (_, row) = self.placed(self.top_block).find(|it| self.focus == Focus::Pane(it.0))?;
        let track = layout::track(row);
        self.setting()?.share().filter(|_| track.grown(6.0).contains(from))?;
        self.set(|it| it.at_share(((to - track.corner) / track.size).x.clamp(0.0, 1.0)))
    }
}
