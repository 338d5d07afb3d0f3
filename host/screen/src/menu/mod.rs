//! The pages of the menus: what is on each, and how it looks.

mod cards;
mod ending;
mod items;
mod paint;
mod profiles;
mod question;
mod score_table;
mod title;

pub use items::{Act, Item, Level, Widget};
pub use paint::paint_drop_target;
pub use profiles::type_into;
pub use question::Question;

use crate::keys::Action;
use crate::mods::Browser;
use crate::scores::Scores;
use crate::settings::{RedrawMode, Settings};
use crate::stage::{Moment, Stage};
use crate::store::Store;
use emberkeep_api::{Kind, Name};
use emberkeep_content::Content;
use emberkeep_sim::catalog::Def;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long a page that opens by itself ignores the player, who may still be fighting.
const GUARD: Duration = Duration::from_millis(500);

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The first page.
    Title,
    /// The ways to play.
    Modes,
    /// Volume and the like.
    Settings,
    /// What the keys do.
    Keys,
    /// The best runs.
    Scores,
    /// The mods, on and off.
    Mods,
    /// The sets of mods.
    Profiles,
    /// The name for another.
    NewProfile,
    /// Something to answer first.
    Question,
    /// The run itself, with no menu.
    Playing,
    /// The run, held still.
    Paused,
    /// Cards to choose from.
    Offer,
    /// Victory or defeat.
    Ended,
}

/// All that the pages show.
pub struct Facts {
    pub content: Arc<Content>,
    /// The version of each mod that is on.
    pub mods: BTreeMap<String, String>,
    pub can_continue: bool,
    pub stage: Stage,
    /// The labels and values that mods gave for the end of the run.
    pub report: Vec<(String, String)>,
    /// Where the run that ended stands among the high scores, from 0.
    pub place: Option<usize>,
    pub settings: Store<Settings>,
    pub scores: Store<Scores>,
    /// The id of the rules whose high scores are shown.
    pub table: String,
    /// The action that waits for its new key.
    pub rebinding: Option<Action>,
    /// Stands in for the saved mode.
    pub redraw: Option<RedrawMode>,
    /// Whether the hints should name a gamepad's buttons.
    pub uses_pad: bool,
    /// Where the mouse is, while it is in use.
    pub pointer: Option<glam::Vec2>,
    pub browser: Browser,
    /// The first is on show.
    pub questions: VecDeque<Question>,
    /// The name of a new profile, so far.
    pub typed: String,
}

impl Facts {
    /// The ways to play, those tagged `default` first and those tagged `dev` last.
    pub fn modes(&self) -> Vec<&Def> {
        let mut modes: Vec<_> = self.content.of_kind(Kind::Rules).collect();
        let has = |def: &Def, tag| def.tags.contains(&Name::new(tag));
        modes.sort_by_key(|def| (!has(def, "default"), has(def, "dev")));
        modes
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

    pub fn redraw(&self) -> RedrawMode {
        self.redraw.unwrap_or(self.settings.get().redraw)
    }

    pub fn moment(&self) -> Option<&Moment> {
        self.stage.moment()
    }

    /// The rules of the run.
    pub fn rules(&self) -> Option<&Def> {
        self.content.definition(self.moment()?.rules)
    }
}

/// An open page.
#[derive(Clone, Copy)]
pub struct Open {
    pub page: Page,
    /// An index into its items.
    pub selected: usize,
    pub since: Instant,
}

impl Open {
    pub fn new(page: Page, since: Instant) -> Self {
        Self { page, selected: 0, since }
    }

    /// How far a page that opens by itself has come in, from 0 to 1. It takes no choice before 1.
    pub fn arrival(&self, now: Instant) -> f32 {
        if !matches!(self.page, Page::Offer | Page::Ended | Page::Question) {
            return 1.0;
        }
        now.saturating_duration_since(self.since).div_duration_f32(GUARD).min(1.0)
    }
}

/// What the player calls a definition.
fn title_of(def: &Def) -> &str {
    if def.title.is_empty() { &def.name } else { &def.title }
}

/// Ticks as minutes and seconds.
fn clock(ticks: u32) -> String {
    let seconds = ticks / emberkeep_api::TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A number with its thousands marked.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
