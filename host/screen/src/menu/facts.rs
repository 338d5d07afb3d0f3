//! All that the pages show.

use crate::lettering::Letterings;
use crate::mods::Browser;
use crate::run::Run;
use crate::scores::{Score, Scores};
use crate::settings::{Defaults, Dial, Preferences};
use crate::store::Store;
use crate::world::{Moment, WorldView};
use emberkeep_api::{Id, Kind, Name, Player};
use emberkeep_content::Content;
use emberkeep_sim::catalog::{Def, HEROES};
use emberkeep_text::{Language, Translator};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

/// A run that can be continued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveCard {
    /// Names it in requests.
    pub id: u64,
    /// Its mode.
    pub rules: Id,
    /// Its floor.
    pub depth: u32,
    /// How long it has lasted.
    pub ticks: u32,
    /// When it was saved, by the player's clock.
    pub date: String,
}

pub struct Facts {
    pub content: Arc<Content>,
    /// The version of each mod that is on.
    pub mods: BTreeMap<String, String>,
    /// The newest first.
    pub saves: Vec<SaveCard>,
    pub run: Run,
    pub world: WorldView,
    pub preferences: Preferences,
    pub scores: Store<Scores>,
    pub browser: Browser,
    pub letterings: Rc<Letterings>,
    pub is_unscored: bool,
    pub is_dev: bool,
    pub uses_pad: bool,
    /// The names in the profile's store that lift a lock.
    pub unlocked: BTreeSet<String>,
}

impl Facts {
    pub fn read(home: &Path, defaults: Defaults, now: Instant) -> Self {
        let browser = Browser::default();
        Self {
            content: Arc::default(),
            mods: BTreeMap::new(),
            saves: Vec::new(),
            run: Run::new(now),
            world: WorldView::new(),
            preferences: Preferences::read(home, defaults),
            scores: Store::open(home),
            letterings: browser.letterings.clone(),
            browser,
            is_unscored: false,
            is_dev: false,
            uses_pad: false,
            unlocked: BTreeSet::new(),
        }
    }

    /// Follows the language, and the mods' catalogues and fonts.
    pub fn reletter(&mut self) {
        let language = self.preferences.language();
        if !self.letterings.are_for(language, &self.content) {
            self.letterings = Rc::new(Letterings::new(language.clone(), &self.content));
            self.browser.set_letterings(self.letterings.clone());
        }
    }

    fn languages(&self) -> Vec<Language> {
        Translator::languages(&self.content.translations)
    }

    /// What the language that is shown calls itself, or else its code.
    pub fn language_name(&self) -> String {
        let shown = self.preferences.language().nearest(&self.languages());
        let plain =
            || if shown == Language::default() { "English".into() } else { shown.to_string() };
        self.letterings.usual.language_name().unwrap_or_else(plain)
    }

    /// Steps a setting, and says whether that changed it.
    pub fn turn(&mut self, dial: Dial, by: isize) -> bool {
        self.preferences.turn(dial, by, &self.languages())
    }

    /// The ways to play, those tagged `default` first and those tagged `dev` last.
    pub fn modes(&self) -> Vec<&Def> {
        let mut modes: Vec<_> = self.content.of_kind(Kind::Rules).collect();
        let has = |def: &Def, tag| def.tags.contains(&Name::new(tag));
        modes.sort_by_key(|def| (!has(def, "default"), has(def, "dev")));
        modes
    }

    /// Those in the pool: first the ones that chance may give, and last those with a lock.
    pub fn heroes(&self) -> Vec<&Def> {
        let is_in_pool = |def: &&Def| def.pools.iter().any(|it| it.0 == HEROES && it.1 > 0.0);
        let mut heroes = Vec::from_iter(self.content.of_kind(Kind::Hero).filter(is_in_pool));
        heroes.sort_by_key(|def| {
            (
                self.content.catalog.locks.contains_key(&def.id()),
                def.tags.contains(&Name::new("by_choice")),
            )
        });
        heroes
    }

    pub fn is_locked(&self, hero: &Def) -> bool {
        self.content.catalog.locks.get(&hero.id()).is_some_and(|it| !self.unlocked.contains(it))
    }

    /// The ids of the modes that have a table of scores, even if their mod is now off.
    pub fn tables(&self) -> Vec<&str> {
        let mut tables: Vec<_> = self.modes().iter().map(|def| def.name.as_str()).collect();
        let scored = &self.scores.get().modes;
        tables.retain(|&it| scored.contains_key(it));
        let others: Vec<_> =
            scored.keys().map(String::as_str).filter(|it| !tables.contains(it)).collect();
        tables.extend(others);
        tables
    }

    pub fn moment(&self) -> Option<&Moment> {
        self.world.moment.as_ref()
    }

    /// The rules of the run.
    pub fn rules(&self) -> Option<&Def> {
        self.content.definition(self.moment()?.rules)
    }

    /// Whether the run is a person's, and not the bot's.
    pub fn is_played(&self) -> bool {
        self.moment().is_none_or(|it| it.scene.run.0.player == Player::Human)
    }

    /// Enters the run that has just ended in the high scores, if it earns one.
    pub fn score_run(&mut self) {
        let mode = self.rules().filter(|_| self.is_played() && !self.is_unscored);
        let Some((mode, Moment { scene, seed, .. })) = mode.zip(self.moment()) else { return };
        let (mode, run, mods) = (mode.name.clone(), scene.run.0, self.mods.clone());
        let (score, outcome, depth) = (run.score, run.outcome, run.depth);
        let score = Score { score, outcome, ticks: scene.tick, depth, seed: *seed, mods };
        self.run.place = self.scores.change(|it| it.add(&mode, score));
    }
}
