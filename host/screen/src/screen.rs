//! Joins the player's hands, the menus and the session's news, and draws what comes of them.

use crate::act::Page;
use crate::art::ImageChange;
use crate::canvas::Canvas;
use crate::hands::{Hands, Touch};
use crate::keys::Declared;
use crate::lettering::Written;
use crate::menu::{Facts, Menus, Question, RunFile, SaveCard, paint, steering};
use crate::mod_cards::{Mismatch, ModCards, Origin};
use crate::notices::Notices;
use crate::outbox::{Outbox, Request};
use crate::settings::{Defaults, Settings};
use crate::shelf::Errand;
use crate::store::Store;
use crate::world::Moment;
use emberkeep_api::{FigureKind, Name};
use emberkeep_content::Content;
use emberkeep_draw::{DrawList, ImageId};
use emberkeep_files::Problem;
use emberkeep_sim::catalog::id_of;
use emberkeep_text::{Phrase, say};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// How a [`Screen`] starts.
#[derive(Clone, Debug, Default)]
pub struct ScreenOptions {
    /// Whether a run is under way already.
    pub skip_title: bool,
    /// Whether runs stay out of the high scores.
    pub is_unscored: bool,
    /// For making mods: the game plays on while the editor has the focus.
    pub dev: bool,
    /// What is said of the settings from outside.
    pub defaults: Defaults,
}

/// The game as the player sees it.
pub struct Screen {
    hands: Hands,
    menus: Menus,
    out: Outbox,
    /// Whether a file is being dragged over the window.
    pub is_hovered: bool,
    next_change: Option<Instant>,
}

impl Screen {
    /// Reads the settings and scores under `home`.
    pub fn new(home: &Path, options: ScreenOptions, now: Instant) -> Self {
        let ScreenOptions { skip_title, is_unscored, dev, defaults } = options;
        let facts = Facts { is_unscored, is_dev: dev, ..Facts::read(home, defaults, now) };
        let mut menus =
            Menus::new(if skip_title { Page::Playing } else { Page::Title }, facts, now);
        let mut out = Outbox::default();
        menus.settle(&mut out, now);
        Self { hands: Hands::new(now), menus, out, is_hovered: false, next_change: Some(now) }
    }

    /// The page in front.
    pub fn page(&self) -> Page {
        self.menus.pages.front.page
    }

    /// Whether the title is in front or behind, so that there is no run.
    pub fn is_at_title(&self) -> bool {
        self.menus.pages.root() == Page::Title
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.menus.facts.preferences.in_force()
    }

    /// Whether the mouse's cursor would be of any use.
    pub fn wants_cursor(&self) -> bool {
        let controls = &self.hands.controls;
        !controls.uses_pad && (controls.aims_by_pointer || self.page() != Page::Playing)
    }

    /// What is being said over the game.
    pub fn notices(&mut self) -> &mut Notices {
        &mut self.out.notices
    }

    /// Takes the mods' data, and the version of each mod by its id.
    pub fn set_content(&mut self, content: Arc<Content>, mods: BTreeMap<String, String>) {
        let facts = &mut self.menus.facts;
        facts.world.sheets.update(&content);
        facts.preferences.declared = Declared::all_in(&content);
        (facts.content, facts.mods) = (content, mods);
        facts.reletter();
    }

    /// Takes the mods that the player has.
    pub fn set_mods(&mut self, cards: ModCards, now: Instant) {
        self.menus.set_mods(cards, now);
    }

    /// Says whether a file can be dropped on the window.
    pub fn set_takes_drops(&mut self, takes_drops: bool) {
        self.menus.facts.browser.takes_drops = takes_drops;
    }

    /// Takes the runs that can be continued, the newest first.
    pub fn set_saves(&mut self, saves: Vec<SaveCard>) {
        self.menus.set_saves(saves);
    }

    /// Takes the names in the profile's store that lift a lock.
    pub fn set_unlocked(&mut self, names: BTreeSet<String>) {
        self.menus.facts.unlocked = names;
    }

    /// The pool whose music should be playing.
    pub fn music(&self) -> Option<Name> {
        let figures = self.menus.facts.moment().into_iter().flat_map(|it| &it.scene.figures);
        let mut asked = figures.map(|it| it.figure.0).filter(|it| it.kind == FigureKind::Music);
        match self.menus.pages.root() {
            Page::Title => Some(Name::new("title_music")),
            Page::Ended => None,
            _ => asked.next_back().map(|it| it.clip),
        }
    }

    /// Says that a mod is slowing the game, and offers to go on without it.
    pub fn offer_to_drop(&mut self, mod_id: &str, now: Instant) {
        self.menus.offer_to_drop(mod_id, &mut self.out, now);
    }

    /// Whether the run has ended, or there is none.
    pub fn is_run_over(&self) -> bool {
        self.menus.pages.root() == Page::Ended || self.menus.facts.moment().is_none()
    }

    /// The id of the sprite that an image is for, as `mod:path`.
    pub fn name_of_image(&self, image: ImageId) -> Option<&str> {
        let Facts { world, content, .. } = &self.menus.facts;
        let is_it =
            |name: &&String| world.sheets.get(id_of(name)).is_some_and(|it| it.image == image);
        content.catalog.assets.iter().find(is_it).map(String::as_str)
    }

    /// Reads the scores in a profile's folder.
    pub fn set_profile_folder(&mut self, folder: &Path, now: Instant) {
        self.menus.facts.scores = Store::open(folder);
        self.menus.settle(&mut self.out, now);
    }

    /// Says how fast game time runs, with 1 for real time.
    pub fn set_speed(&mut self, speed: f32) {
        self.menus.facts.world.speed = speed;
    }

    /// Shows a problem until [`clear_problems`](Self::clear_problems).
    pub fn add_problem(&mut self, problem: Problem) {
        self.menus.facts.browser.add_problem(&problem);
        self.out.notices.problem(problem);
    }

    /// Takes away the problems of this mod, or those of no mod.
    pub fn clear_problems(&mut self, mod_id: Option<&str>) {
        self.menus.facts.browser.clear_problems(mod_id);
        self.out.notices.clear_problems(mod_id);
    }

    /// Shows a problem for a while, and has it printed, unless it is on show.
    pub fn complain(&mut self, problem: Problem, now: Instant) {
        self.out.complain(vec![problem], now);
    }

    /// Says why something that the player asked for was not done.
    pub fn refuse(&mut self, title: Phrase, problems: Vec<Problem>, now: Instant) {
        self.out.requests.extend(problems.iter().cloned().map(Request::Print));
        if self.is_at_title() {
            self.menus.pages.ask(Question::refusal(title, &problems), now);
        } else if let Some(problem) = problems.into_iter().next() {
            self.out.notices.warn(problem, now);
        }
    }

    /// Shows mods that have just been installed, and asks for consent if they need it.
    pub fn show_installed(&mut self, ids: &[String], now: Instant) {
        let what = match ids {
            [id] => self.menus.facts.browser.cards.title_of(id),
            _ => say!("{count} mod" | "{count} mods", count = ids.len()),
        };
        if self.is_at_title() {
            self.out.notices.toast(say!("Installed {what}", what), now);
            self.menus.show_mods(ids, now);
        } else {
            self.out.notices.toast(say!("Installed {what}, for the next run", what), now);
        }
    }

    /// Asks whether to take these steps.
    pub fn confirm(&mut self, steps: &[Phrase], now: Instant) {
        self.menus.pages.ask(Question::confirmation(steps), now);
    }

    /// Asks which mods a run is to go on with. `file` says what it is in, unless that is a saved run.
    pub fn offer_switch(&mut self, file: Option<RunFile>, mismatch: &Mismatch, now: Instant) {
        let root = if file.is_some() { Page::Playing } else { Page::Title };
        self.menus.start_over(root, &mut self.out, now);
        self.menus.pages.ask(Question::mismatch(file, mismatch), now);
    }

    /// Closes every page, for a run that is about to begin.
    pub fn await_run(&mut self, now: Instant) {
        self.menus.start_over(Page::Playing, &mut self.out, now);
    }

    /// Gives up waiting for a run that cannot begin.
    pub fn return_to_title(&mut self, now: Instant) {
        self.menus.start_over(Page::Title, &mut self.out, now);
    }

    /// Takes a frame of the simulation. Each must be given, since each has cues of its own.
    pub fn show(&mut self, moment: Moment, now: Instant) {
        self.menus.show(moment, &mut self.out, now);
    }

    /// Takes something that the player did.
    pub fn touch(&mut self, touch: Touch, now: Instant) {
        let is_press = matches!(touch, Touch::Pressed(_));
        let Menus { pages, facts, .. } = &mut self.menus;
        if let Some(act) = self.hands.touch(touch, &mut pages.front, facts, now) {
            self.menus.act(act, &mut self.out, now);
        }
        // At once, since the button may be up again by the time that requests are taken.
        if is_press {
            self.send_input();
        }
    }

    fn send_input(&mut self) {
        let (page, controls) = (self.page(), &mut self.hands.controls);
        let Facts { preferences, world, run, uses_pad, .. } = &mut self.menus.facts;
        *uses_pad = controls.uses_pad;
        if page == Page::Playing {
            run.send(controls.input(preferences.keys(), world.hero()), &mut self.out);
        }
        if page.shows_run() {
            run.grip(controls.actions(preferences.keys(), world.camera), &mut self.out);
        }
    }

    /// What has been asked for since the last call, with the player's input if that changed.
    pub fn take_requests(&mut self) -> Vec<Request> {
        self.send_input();
        let query = self.menus.facts.browser.take_query();
        self.out.requests.extend(query.map(|it| Request::Errand(Errand::Search(it))));
        std::mem::take(&mut self.out.requests)
    }

    /// The images that the renderer must take before it draws the last list.
    pub fn take_images(&mut self) -> Vec<ImageChange> {
        let facts = &mut self.menus.facts;
        let mut changes = facts.world.sheets.take_changes();
        changes.append(&mut facts.browser.icons.changes);
        changes.extend(facts.letterings.take_changes());
        changes
    }

    /// Every line of text in the picture at `now`, from back to front.
    pub fn read_out(&mut self, now: Instant) -> Vec<Written> {
        self.menus.facts.reletter();
        let letterings = self.menus.facts.letterings.clone();
        letterings.both().iter().for_each(|it| *it.written.borrow_mut() = Some(Vec::new()));
        self.draw(now, &mut DrawList::default());
        letterings.both().iter().filter_map(|it| it.written.take()).flatten().collect()
    }

    /// Fills `list` with the picture at `now`.
    pub fn draw(&mut self, now: Instant, list: &mut DrawList) {
        let Menus { pages, facts, .. } = &mut self.menus;
        if let Some(act) = self.hands.repeat(&mut pages.front, facts, now) {
            self.menus.act(act, &mut self.out, now);
        }
        let Menus { pages, facts, .. } = &mut self.menus;
        facts.reletter();
        facts.letterings.begin_frame();
        let selected = steering::keep_selection(&mut pages.front, facts);
        let (lettering, shake) = (&facts.letterings.usual, facts.preferences.shake());
        let is_moving = facts.world.draw(&facts.content, lettering, shake, now, list);
        if !pages.front.page.shows_run() {
            // The mods' HUD would clutter these pages.
            list.screen.clear();
            lettering.forget_written();
        }
        let canvas = &mut Canvas::new(&mut list.screen, Vec2::ZERO, lettering);
        let idle = now.saturating_duration_since(self.hands.last_touched);
        let page = paint::page(canvas, pages, facts, &self.hands.controls, idle, now);
        if self.is_hovered {
            paint::drop_target(canvas);
        }
        let avoid = match pages.front.page {
            Page::Playing => facts.world.hero(),
            _ => selected.map(|it| it.area.middle()),
        };
        // The title points to the Mods screen, which has each mod's problems. Those of an installed
        // mod cannot be mended during a run, so they stay there.
        let is_installed =
            |id: &str| facts.browser.cards.get(id).is_some_and(|it| it.origin == Origin::Installed);
        let shows = |id: &str, lasts| pages.root() != Page::Title && !(lasts && is_installed(id));
        let notices = self.out.notices.draw(canvas, avoid, shows, now);
        let changes =
            [is_moving.then_some(now), page.map(|it| now + it), notices, self.hands.next_repeat()];
        self.next_change = changes.into_iter().flatten().min();
    }

    /// When the last picture goes out of date by itself; `None` if only news can change it.
    pub fn next_change(&self) -> Option<Instant> {
        self.next_change
    }
}
