//! Which mod the player is looking at, and what a press there asks for.

use super::details::{self, Block, Chore};
use super::icons::Icons;
use super::layout;
use super::list::{Line, List};
use super::pane::Pane;
use super::tools::Tool;
use crate::act::{Act, Page};
use crate::canvas::Area;
use crate::gesture::{Gesture, Way};
use crate::lettering::Letterings;
use crate::mod_cards::{ModCard, ModCards, ModRequest, ModSetting, Origin, SettingValue};
use crate::shelf::{Errand, Filter, Query};
use crate::words::type_text;
use emberkeep_files::Problem;
use glam::Vec2;
use std::rc::Rc;

const MOST_PROBLEMS: usize = 2000;
/// How many lines or blocks a notch of the wheel scrolls.
const WHEEL: isize = 2;
const LONGEST_SEARCH: usize = 60;

#[derive(Default)]
pub struct Browser {
    pub cards: ModCards,
    pub icons: Icons,
    pub letterings: Rc<Letterings>,
    /// What the running game has said of its mods.
    reported: Vec<Problem>,
    pub(super) list: List,
    pub(super) pane: Pane,
    /// The index of the card that the pane is about.
    pub(super) selected: usize,
    /// The button that has the focus, unless that is in the list or the pane.
    pub(super) tool: Option<Tool>,
    pub takes_drops: bool,
    /// Whether the list is of the shelf, and not of the player's own mods.
    pub(super) is_browsing: bool,
    pub(super) query: Query,
    /// The last that was asked.
    asked: Option<Query>,
}

impl Browser {
    /// Selects the first mod that is new, or else keeps to the same one if that is still there.
    pub fn set_cards(&mut self, mut cards: ModCards) {
        let title = |it: &ModCard| self.letterings.usual.say(&it.title()).to_lowercase();
        cards.mods.sort_by_cached_key(|it| (it.origin, title(it), it.id.clone()));
        let shown = if self.is_browsing { &cards.shelf.found } else { &cards.mods };
        let same = self.card().and_then(|old| shown.iter().position(|it| it.id == old.id));
        let new = shown.iter().position(|it| !self.is_browsing && self.cards.get(&it.id).is_none());
        self.icons.update(shown, cards.shelf.picture.as_ref().map(|it| &it.1));
        self.list.fill(shown, self.is_browsing);
        // What a search finds comes in under the focus, and leaves that where it is.
        let is_afresh = self.is_browsing
            && !shown.iter().map(|it| &it.id).eq(self.shown().iter().map(|it| &it.id));
        self.cards = cards;
        if is_afresh {
            let tool = self.tool;
            self.select(0);
            self.tool = tool;
        } else if new.is_some() || same != Some(self.selected) {
            self.select(new.or(same).unwrap_or(self.selected));
        }
        self.describe();
    }

    pub fn set_browsing(&mut self, is_browsing: bool) {
        if std::mem::replace(&mut self.is_browsing, is_browsing) != is_browsing {
            self.set_cards(self.cards.clone());
            self.select(0);
        }
    }

    /// The cards in the list.
    pub(super) fn shown(&self) -> &[ModCard] {
        if self.is_browsing { &self.cards.shelf.found } else { &self.cards.mods }
    }

    /// Adds to the search.
    pub fn write(&mut self, text: &str) {
        type_text(&mut self.query.words, text, LONGEST_SEARCH);
    }

    /// What the shelf is to show, if that has changed.
    pub fn take_query(&mut self) -> Option<Query> {
        if !self.is_browsing {
            return None;
        }
        let in_view = self.list.in_view().filter_map(|(line, _)| match line {
            Line::Mod(index) => Some(index),
            _ => None,
        });
        let cards =
            [self.selected].into_iter().chain(in_view).filter_map(|it| self.shown().get(it));
        let query =
            Query { in_view: cards.map(|it| it.id.clone()).collect(), ..self.query.clone() };
        (self.asked.replace(query.clone()).as_ref() != Some(&query)).then_some(query)
    }

    fn use_tool(&mut self, tool: Tool) -> Act {
        match tool {
            Tool::Browse => return Act::Open(Page::Browse),
            Tool::Add => return Act::AddMod,
            Tool::Profile => return Act::Open(Page::Profiles),
            Tool::Back => return Act::Back,
            Tool::Search => self.query.words.clear(),
            Tool::Filter => {
                let tags = self.cards.shelf.tags.iter().cloned().map(Filter::Tag);
                let mut all = [Filter::All, Filter::Updates].into_iter().chain(tags);
                self.query.filter =
                    all.find(|it| *it == self.query.filter).and(all.next()).unwrap_or_default();
            }
        }
        Act::Moved
    }

    /// What it would take to have a card's mod on, at that version.
    pub(super) fn chore_for(&self, card: &ModCard) -> Option<Chore> {
        details::chore_for(&self.cards, card)
    }

    pub fn set_letterings(&mut self, letterings: Rc<Letterings>) {
        self.letterings = letterings;
        self.set_cards(self.cards.clone());
    }

    /// Selects a mod by its id.
    pub fn go_to(&mut self, id: &str) {
        if let Some(index) = self.shown().iter().position(|it| it.id == id) {
            self.select(index);
        }
    }

    pub fn add_problem(&mut self, problem: &Problem) {
        if self.reported.len() < MOST_PROBLEMS && !self.reported.contains(problem) {
            self.reported.push(problem.clone());
            self.describe();
        }
    }

    pub fn clear_problems(&mut self, mod_id: Option<&str>) {
        self.reported.retain(|it| it.mod_id.as_deref() != mod_id);
        self.describe();
    }

    /// Shows the effect of a request at once, without waiting for the next cards.
    pub fn expect(&mut self, request: &ModRequest) {
        self.cards.mods.iter_mut().for_each(|card| card.expect(request));
        self.describe();
    }

    pub(super) fn card(&self) -> Option<&ModCard> {
        self.shown().get(self.selected)
    }

    pub(super) fn problems_of<'a>(&'a self, card: &'a ModCard) -> Vec<&'a Problem> {
        let is_news = |it: &&Problem| card.problems.iter().all(|own| own.message != it.message);
        let own = self.reported.iter().filter(|it| it.mod_id.as_ref() == Some(&card.id));
        // All that the game can say of a mod with no consent is that it has none.
        let own = own.filter(|_| card.may_run());
        card.problems.iter().chain(own.filter(is_news)).collect()
    }

    pub(super) fn setting(&self) -> Option<&ModSetting> {
        let Block::Setting(index) = self.pane.block()? else { return None };
        self.card()?.settings.get(*index)
    }

    pub fn is_on_number(&self) -> bool {
        self.setting().is_some_and(|it| matches!(it.value, SettingValue::Number(_)))
    }

    fn select(&mut self, index: usize) {
        self.selected = index.min(self.shown().len().saturating_sub(1));
        (self.tool, self.pane) = Default::default();
        self.list.reveal(self.selected);
        self.describe();
    }

    /// Lays the pane out again.
    fn describe(&mut self) {
        let blocks = |card| {
            details::blocks(&self.cards, card, &self.problems_of(card), &self.letterings.usual)
        };
        let blocks = self.card().map(blocks).unwrap_or_default();
        self.pane.fill(blocks);
    }

    pub fn obey(&mut self, gesture: Gesture, pointer: Option<Vec2>) -> Option<Act> {
        match gesture {
            Gesture::Back => Some(self.pane.selected.take().map_or(Act::Back, |_| Act::Moved)),
            Gesture::Choose => self.choose(),
            Gesture::Click => self.click(pointer?),
            Gesture::TurnPages(pages) => {
                self.leap(pages.saturating_mul(layout::LINES as isize - 2))
            }
            Gesture::CyclePages => {
                self.obey(Gesture::TurnPages(1), pointer).or_else(|| self.leap(isize::MIN))
            }
            Gesture::Number(_) | Gesture::Letter => None,
        }
    }

    pub fn steer(&mut self, way: Way) -> Option<Act> {
        let (by, is_in_pane) = (way.sign(), self.pane.selected.is_some());
        match way {
            Way::Left | Way::Right if self.setting().is_some() => {
                return self.set(|it| it.stepped(by as f64));
            }
            Way::Left if is_in_pane => self.pane.selected = None,
            Way::Left | Way::Right if let Some(tool) = self.tool => {
                let row = Tool::row(self.is_browsing);
                self.tool =
                    Some(*row.get(row.iter().position(|it| *it == tool)?.checked_add_signed(by)?)?)
            }
            Way::Right if !is_in_pane => self.pane.enter()?,
            Way::Left | Way::Right => return None,
            _ if is_in_pane => return self.leap(by),
            _ if self.tool.is_some() => self.select(if by > 0 { 0 } else { usize::MAX }),
            _ => match self.selected.checked_add_signed(by).filter(|it| *it < self.shown().len()) {
                Some(next) => self.select(next),
                None => self.tool = Some(Tool::row(self.is_browsing)[2]),
            },
        }
        Some(Act::Moved)
    }

    /// Up or down, stopping at the ends.
    fn leap(&mut self, by: isize) -> Option<Act> {
        let place = |it: &Self| (it.tool, it.selected, it.pane.selected);
        let before = place(self);
        match self.pane.selected {
            Some(_) => self.pane.leap(by),
            None => self.select(self.selected.saturating_add_signed(by)),
        }
        (before != place(self)).then_some(Act::Moved)
    }

    fn set(&self, value: impl FnOnce(&ModSetting) -> SettingValue) -> Option<Act> {
        let setting = self.setting()?;
        let value = Some(value(setting)).filter(|it| *it != setting.value)?;
        Some(Act::Send(vec![ModRequest::Set(setting.id.clone(), value)]))
    }

    fn choose(&mut self) -> Option<Act> {
        if let Some(tool) = self.tool {
            return Some(self.use_tool(tool));
        }
        let card = self.card()?;
        let id = card.id.clone();
        match self.pane.block() {
            None if card.origin == Origin::Given => None,
            None if card.origin == Origin::Listed => match self.chore_for(card)? {
                Chore::Get(version) | Chore::Update(version) => {
                    Some(Act::Run(Errand::Get(id, version)))
                }
                _ => Some(Act::TurnOn(id)),
            },
            Some(Block::Button(Chore::Get(version) | Chore::Update(version))) => {
                Some(Act::Run(Errand::Get(id, version.clone())))
            }
            None if card.may_run() => Some(Act::Send(vec![ModRequest::Disable(id)])),
            None | Some(Block::Button(Chore::Allow | Chore::TurnOn)) => Some(Act::TurnOn(id)),
            Some(Block::Setting(_))
                if let Some(ModSetting {
                    id, value: SettingValue::Text(text), choices, ..
                }) = self.setting()
                    && choices.is_empty() =>
            {
                Some(Act::Type(id.clone(), text.clone()))
            }
            Some(Block::Setting(_)) if !self.is_on_number() => self.set(|it| it.stepped(1.0)),
            Some(Block::Button(Chore::Remove)) => Some(Act::Remove(id)),
            Some(Block::Button(Chore::UseVersion(version))) => {
                Some(Act::Send(vec![ModRequest::UseVersion { id, version: version.clone() }]))
            }
            Some(Block::Button(Chore::ResetSettings)) => {
                let usual = |it: &ModSetting| ModRequest::Set(it.id.clone(), it.usual.clone());
                Some(Act::Send(card.settings.iter().map(usual).collect()))
            }
            Some(_) => None,
        }
    }

    pub fn scroll(&mut self, pointer: Option<Vec2>, by: isize) {
        if pointer.is_some_and(|it| layout::PANE.contains(it)) {
            self.pane.scroll(by * WHEEL);
        } else {
            self.list.scroll(by * WHEEL);
        }
    }

    fn click(&mut self, point: Vec2) -> Option<Act> {
        let tool = Tool::row(self.is_browsing).into_iter().find(|it| it.area().contains(point));
        if let Some(tool) = tool {
            return Some(self.use_tool(tool));
        }
        let line = self.list.in_view().find(|it| it.1.contains(point));
        if let Some((Line::Mod(index), area)) = line {
            // The list must not move under the mouse.
            let top = self.list.top;
            self.select(index);
            self.list.top = top;
            let is_on_switch = !self.is_browsing && layout::switch(area).grown(6.0).contains(point);
            return if is_on_switch { self.choose() } else { Some(Act::Moved) };
        }
        let block = self.pane.in_view().find(|it| it.1.contains(point));
        let Some((index, area)) = block else { return self.drag(point, point) };
        match &self.pane.blocks[index] {
            Block::Setting(_) => {}
            Block::Button(it)
                if layout::button(area, self.letterings.usual.width(&it.label()))
                    .contains(point) => {}
            _ => return None,
        }
        (self.tool, self.pane.selected) = (None, Some(index));
        let [lower, raise] = layout::arrows(area);
        match self.is_on_number() {
            _ if lower.contains(point)
                && self.setting().is_some_and(|it| !it.choices.is_empty()) =>
            {
                self.steer(Way::Left)
            }
            false => self.choose(),
            true if lower.contains(point) => self.steer(Way::Left),
            true if raise.contains(point) => self.steer(Way::Right),
            true => self.drag(point, point),
        }
    }

    /// The mouse's button went down at `from`, and is still held.
    pub fn drag(&mut self, from: Vec2, to: Vec2) -> Option<Act> {
        let along = |bar: Area, last: usize| {
            let share = ((to - bar.corner) / bar.size).y.clamp(0.0, 1.0);
            bar.grown(4.0).contains(from).then(|| (share * last as f32).round() as usize)
        };
        self.list.top = along(layout::LIST_BAR, self.list.last_top()).unwrap_or(self.list.top);
        self.pane.top = along(layout::BODY_BAR, self.pane.last_top()).unwrap_or(self.pane.top);

        let (_, row) = self.pane.in_view().find(|it| self.pane.selected == Some(it.0))?;
        let track = layout::track(row);
        self.setting()?.share().filter(|_| track.grown(6.0).contains(from))?;
        self.set(|it| it.at_share(((to - track.corner) / track.size).x.clamp(0.0, 1.0)))
    }
}
