//! Carries out the player's acts, and turns the pages as the run goes.

use super::facts::{Facts, SaveCard};
use super::pages::{Open, Pages};
use super::question::Question;
use super::saves;
use super::steering::keep_selection;
use crate::act::{Act, Page, around};
use crate::art;
use crate::mod_cards::{ModCards, ModRequest};
use crate::outbox::{Outbox, Request};
use crate::run::Run;
use crate::settings::Dial;
use crate::shelf::Errand;
use crate::world::Moment;
use emberkeep_api::{Actions, Id, Outcome};
use emberkeep_text::{Phrase, say};
use std::time::Instant;

pub struct Menus {
    pub pages: Pages,
    pub facts: Facts,
    /// What the session was last told.
    is_paused: bool,
    shows_tree: bool,
}

impl Menus {
    pub fn new(root: Page, facts: Facts, now: Instant) -> Self {
        Self { pages: Pages::new(root, now), facts, is_paused: false, shows_tree: false }
    }

    pub fn act(&mut self, act: Act, out: &mut Outbox, now: Instant) {
        let sound = self.carry_out(act, out, now);
        self.settle(out, now);
        out.requests.extend(sound.map(Request::Sound));
    }

    /// Passes on what has come of a change: the run's pause, and trouble with the player's files.
    pub fn settle(&mut self, out: &mut Outbox, now: Instant) {
        let is_paused = self.pages.is_open(Page::Paused);
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            out.ask(Request::Pause(is_paused));
        }
        self.facts.browser.set_browsing(self.pages.is_open(Page::Browse));
        out.complain(self.facts.preferences.store.take_problems(), now);
        out.complain(self.facts.scores.take_problems(), now);
    }

    /// Gives the sound that it makes.
    fn carry_out(&mut self, act: Act, out: &mut Outbox, now: Instant) -> Option<Id> {
        let Self { pages, facts, .. } = self;
        match act {
            Act::Moved => return Some(art::MOVE),
            Act::Inspect => return None,
            Act::Open(page) => self.open(page, now),
            Act::Back => return self.go_back(out, now),
            Act::ChooseRules(rules) if facts.heroes().len() > 1 => {
                pages.open(Open { subject: rules, ..Open::new(Page::Heroes, now) })
            }
            Act::ChooseRules(rules) => self.begin(Request::Begin(rules, None), out, now),
            Act::Begin(rules, hero) => self.begin(Request::Begin(rules, hero), out, now),
            Act::Pick(choice) => facts.run.pick(choice, out),
            Act::Type(subject, typed) => {
                pages.open(Open { subject, typed, ..Open::new(Page::Typing, now) })
            }
            Act::Again => {
                let hero = facts.moment().and_then(|it| facts.content.definition(it.scene.hero?));
                let hero = hero.map(|it| it.name.clone());
                let act =
                    facts.rules().map_or(Act::Leave, |rules| Act::Begin(rules.name.clone(), hero));
                return self.carry_out(act, out, now);
            }
            Act::Continue(id) => self.begin(Request::Continue(id), out, now),
            Act::ShowSave(id) => {
                let save = facts.saves.iter().find(|it| it.id == id)?;
                pages.ask(Question::save(save, saves::describe(save, facts)), now);
            }
            Act::Answer(request) => {
                out.ask(request);
                pages.close(now);
            }
            Act::Resume { switches } => self.begin(Request::Resume { switches }, out, now),
            Act::Leave => {
                out.ask(Request::End);
                self.start_over(Page::Title, out, now);
            }
            Act::Quit => out.ask(Request::Quit),
            Act::Choose(card) => {
                facts.run.answer(card, facts.moment().map(|it| it.scene.tick), out);
                *pages.root_mut() = Open::new(Page::Playing, now);
            }
            Act::Interrupt => {
                if pages.front.page == Page::Playing && facts.is_played() && !facts.is_dev {
                    self.open(Page::Paused, now);
                }
                return None;
            }
            Act::ToggleTree => {
                self.shows_tree = !self.shows_tree;
                out.ask(Request::ShowTree(self.shows_tree));
                return None;
            }
            Act::ToggleFullscreen => {
                facts.turn(Dial::Fullscreen, 1);
                return None;
            }
            Act::Turn(dial, by) => return facts.turn(dial, by).then_some(art::MOVE),
            Act::Slide(level, to) => {
                return facts.preferences.slide(level, to).then_some(art::MOVE);
            }
            Act::Rebind(action) => pages.front.rebinding = Some(action),
            Act::Bind(_, None) => return Some(art::BACK),
            Act::Bind(action, Some(button)) => {
                let name = facts.preferences.keys().name(action).map(str::to_owned);
                facts.preferences.store.change(|it| it.bind(action, name, button))
            }
            Act::ResetKeys => facts
                .preferences
                .store
                .change(|it| (it.keys, it.actions, it.buttons) = Default::default()),
            Act::TurnTable(by) => {
                let (tables, open) = (facts.tables(), &mut pages.front);
                let shown = tables.iter().position(|it| *it == open.subject).unwrap_or(0);
                open.subject = tables.get(around(shown, by, tables.len()))?.to_string();
                open.selected = open.selected.min(1);
                return Some(art::MOVE);
            }
            Act::Send(requests) => {
                let is_setting = matches!(requests[..], [ModRequest::Set(..)]);
                requests.iter().for_each(|it| facts.browser.expect(it));
                out.requests.extend(requests.into_iter().map(Request::Mods));
                pages.close_dialog(now);
                return Some(if is_setting { art::MOVE } else { art::CONFIRM });
            }
            Act::TurnOn(id) => return self.turn_on(id, out, now),
            Act::Remove(id) => pages.ask(Question::removal(facts.browser.cards.get(&id)?), now),
            Act::AddMod => pages.ask(
                Question::addition(facts.browser.takes_drops, &facts.browser.cards.shelf),
                now,
            ),
            Act::ShowIndexes => {
                pages.close(now);
                pages.ask(Question::indexes(&facts.browser.cards.shelf), now);
            }
            Act::Run(errand) => out.ask(Request::Errand(errand)),
            Act::DeleteProfile => {
                pages.close_dialog(now);
                pages.ask(Question::deletion(&facts.browser.cards.profile), now);
            }
        }
        Some(art::CONFIRM)
    }

    fn open(&mut self, page: Page, now: Instant) {
        let (mut open, facts) = (Open::new(page, now), &self.facts);
        if page == Page::Scores {
            let (tables, played) = (facts.tables(), facts.rules().map(|def| def.name.as_str()));
            let table = played.filter(|it| tables.contains(it)).or(tables.first().copied());
            open.subject = table.unwrap_or_default().to_owned();
            // The first item is the mode's name.
            open.selected = 1 + facts.run.place.unwrap_or(0);
            keep_selection(&mut open, facts);
        } else if page == Page::Profiles {
            let cards = &facts.browser.cards;
            open.selected = cards.profiles.iter().position(|it| *it == cards.profile).unwrap_or(0);
        }
        self.pages.open(open);
    }

    fn go_back(&mut self, out: &mut Outbox, now: Instant) -> Option<Id> {
        match self.pages.front.page {
            // With no title to go back to, the question stands.
            Page::Question if self.pages.root() != Page::Title && !self.is_paused => return None,
            Page::Download => out.ask(Request::Errand(Errand::Cancel)),
            // No mod's page can keep the player from the pause menu.
            Page::Drawn if !self.facts.run.has_asked_to_leave => {
                self.facts.run.pick(Actions::CLOSE, out)
            }
            Page::Playing | Page::Offer | Page::Drawn => self.open(Page::Paused, now),
            Page::Ended => return self.carry_out(Act::Leave, out, now),
            _ => return self.pages.close(now).then_some(art::BACK),
        }
        Some(art::BACK)
    }

    /// Along with what it needs.
    fn turn_on(&mut self, id: String, out: &mut Outbox, now: Instant) -> Option<Id> {
        let cards = self.facts.browser.cards.with_needs(&[id]);
        if let Some(question) = Question::consent(&cards) {
            self.pages.ask(question, now);
            return Some(art::CONFIRM);
        }
        let needed: Vec<_> = cards.iter().skip(1).map(|it| it.title()).collect();
        if !needed.is_empty() {
            out.notices.toast(say!("Also turned on {mods}", mods = Phrase::list(needed)), now);
        }
        let enable = ModRequest::Enable(cards.iter().map(|it| it.id.clone()).collect());
        self.carry_out(Act::Send(vec![enable]), out, now)
    }

    fn begin(&mut self, request: Request, out: &mut Outbox, now: Instant) {
        out.ask(request);
        self.start_over(Page::Playing, out, now);
    }

    /// Forgets the run, and closes every page.
    pub fn start_over(&mut self, root: Page, out: &mut Outbox, now: Instant) {
        self.pages = Pages::new(root, now);
        (self.facts.run, self.facts.world.moment) = (Run::new(now), None);
        self.settle(out, now);
    }

    pub fn show(&mut self, mut moment: Moment, out: &mut Outbox, now: Instant) {
        if self.pages.root() == Page::Title || moment.at < self.facts.run.began {
            return;
        }
        let Facts { preferences, letterings, uses_pad, .. } = &self.facts;
        preferences.keys().name_keys(&mut moment.scene, *uses_pad, &letterings.usual);
        let root = self.facts.run.follow(&moment.scene, out);
        let has_won = moment.scene.run.0.outcome == Outcome::Won;
        self.facts.world.show(moment);
        if root == self.pages.root() {
            return;
        }
        *self.pages.root_mut() = Open::new(root, now);
        if root == Page::Ended {
            out.ask(Request::Sound(if has_won { art::VICTORY } else { art::DEFEAT }));
            self.facts.score_run();
            self.settle(out, now);
        }
    }

    /// A download has a page for as long as it lasts.
    pub fn set_mods(&mut self, cards: ModCards, now: Instant) {
        match cards.shelf.download {
            Some(_) if !self.pages.is_open(Page::Download) => self.open(Page::Download, now),
            Some(_) => {}
            None => self.pages.remove(Page::Download, now),
        }
        self.facts.browser.set_cards(cards);
    }

    /// Opens the Mods screen at the first of these, and asks for consent if they need it.
    pub fn show_mods(&mut self, ids: &[String], now: Instant) {
        // A question that is being read stays in front.
        if !matches!(self.pages.front.page, Page::Question | Page::Browse) {
            self.pages = Pages::new(Page::Title, now);
            self.open(Page::Mods, now);
            self.facts.browser.set_browsing(false);
        }
        let browser = &mut self.facts.browser;
        if let Some(id) = ids.first() {
            browser.go_to(id);
        }
        if let Some(question) = Question::consent(&browser.cards.with_needs(ids)) {
            self.pages.ask(question, now);
        }
    }

    /// Pauses a person's run, to ask whether it should go on without a mod.
    pub fn offer_to_drop(&mut self, mod_id: &str, out: &mut Outbox, now: Instant) {
        if self.pages.root() == Page::Title || !self.facts.is_played() || self.facts.is_dev {
            return out.notices.toast(say!("{name} is slowing the game", name = mod_id), now);
        }
        if !self.is_paused {
            self.open(Page::Paused, now);
        }
        self.pages.ask(Question::slow(mod_id, self.facts.browser.cards.title_of(mod_id)), now);
        self.settle(out, now);
    }

    pub fn set_saves(&mut self, saves: Vec<SaveCard>) {
        // The title's first two items come or go, and the selection must not slip to another.
        let (before, now) = (self.facts.saves.len().min(2), saves.len().min(2));
        self.facts.saves = saves;
        let root = self.pages.root_mut();
        if root.page == Page::Title && root.selected > 0 {
            root.selected = (root.selected + now).saturating_sub(before);
        }
    }
}
