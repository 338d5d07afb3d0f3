//! What can be chosen on each page, and where it is. Drawing and the mouse share this layout.

use super::{Facts, Open, Page, Question, cards, ending, profiles, score_table, title_of};
use crate::art::VIEW;
use crate::canvas::Area;
use crate::keys::{ACTIONS, Action, Key};
use crate::mods::ModRequest;
use crate::settings::{RedrawMode, Settings};
use emberkeep_api::Id;
use glam::vec2;

pub const ROW: f32 = 16.0;
const MODE_HEIGHT: f32 = 54.0;
const MODES_SHOWN: usize = 4;

/// A setting in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Volume,
    Shake,
}

impl Level {
    pub fn of(self, settings: &mut Settings) -> &mut u8 {
        match self {
            Self::Volume => &mut settings.volume,
            Self::Shake => &mut settings.shake,
        }
    }
}

/// What choosing an item does.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Open(Page),
    Back,
    /// Starts a run by the rules with this id.
    Begin(String),
    Again,
    Continue,
    /// Goes on with a save or a replay, under its own mods or those that are on.
    Resume {
        switches: bool,
    },
    /// Answers what is in front.
    Send(Vec<ModRequest>),
    /// Asks whether to delete the profile in use.
    DeleteProfile,
    Leave,
    Quit,
    Choose(u8),
    Slide(Level),
    Fullscreen,
    Redraw,
    Rebind(Action),
    ResetKeys,
    /// Shows another mode's scores.
    Table,
    /// Nothing: selecting it shows its details.
    Inspect,
}

/// How an item looks.
pub enum Widget {
    Button,
    /// A label with a value on its right.
    Value(String),
    /// A label with a bar, in percent.
    Slider(u8),
    /// A label between arrows.
    Tabs,
    /// A panel with this description.
    Mode(String),
    Card(Id),
    /// A row of the high scores, by its place.
    Score(usize),
}

pub struct Item {
    /// Outside the view if it is scrolled away.
    pub area: Area,
    pub label: String,
    pub widget: Widget,
    pub act: Act,
}

impl Item {
    /// The bar of a slider.
    pub fn track(&self) -> Area {
        Area::new(self.area.end().x - 126.0, self.area.corner.y + 4.0, 90.0, 7.0)
    }
}

pub type Row<'a> = (&'a str, Widget, Act);

pub fn button(label: &str, act: Act) -> Row<'_> {
    (label, Widget::Button, act)
}

pub fn column<'a>(top: f32, width: f32, rows: impl IntoIterator<Item = Row<'a>>) -> Vec<Item> {
    let item = |(index, (label, widget, act)): (usize, Row<'_>)| {
        let area = Area::centered(top + index as f32 * ROW, width, ROW);
        Item { area, label: label.to_owned(), widget, act }
    };
    rows.into_iter().enumerate().map(item).collect()
}

impl Open {
    pub fn items(&self, facts: &Facts) -> Vec<Item> {
        let back = || [button("Back", Act::Back)];
        let settings = button("Settings", Act::Open(Page::Settings));
        let scores = button("High scores", Act::Open(Page::Scores));
        match self.page {
            Page::Playing | Page::Mods => Vec::new(),
            Page::Profiles => profiles::items(facts, self.selected),
            Page::NewProfile => profiles::naming_items(facts),
            Page::Question => facts.questions.front().map(Question::items).unwrap_or_default(),
            Page::Title => {
                let resume = facts.can_continue.then(|| button("Continue", Act::Continue));
                let play = button("New run", Act::Open(Page::Modes));
                let (mods, quit) =
                    (button("Mods", Act::Open(Page::Mods)), button("Quit", Act::Quit));
                let rows = resume.into_iter().chain([play, scores, settings, mods, quit]);
                column(if facts.can_continue { 250.0 } else { 264.0 }, 140.0, rows)
            }
            Page::Modes => {
                let mut items = self.modes(facts);
                let bottom =
                    modes_top(items.len()) + items.len().min(MODES_SHOWN) as f32 * MODE_HEIGHT;
                items.extend(column(bottom + 4.0, 140.0, back()));
                items
            }
            Page::Paused => {
                let (resume, again) = (button("Resume", Act::Back), button("Restart", Act::Again));
                let (leave, quit) =
                    (button("Back to the title", Act::Leave), button("Quit", Act::Quit));
                column(144.0, 170.0, [resume, settings, again, leave, quit])
            }
            Page::Settings => {
                let mut items = column(130.0, 280.0, setting_rows(facts));
                items.extend(column(218.0, 280.0, back()));
                items
            }
            Page::Keys => {
                let mut items = column(74.0, 280.0, key_rows(facts));
                let reset = button("Reset the keys", Act::ResetKeys);
                items.extend(column(274.0, 280.0, [reset].into_iter().chain(back())));
                items
            }
            Page::Scores => {
                let mut items = score_table::items(facts);
                items.extend(column(score_table::BACK_TOP, 140.0, back()));
                items
            }
            Page::Offer => cards::items(facts),
            Page::Ended => {
                let rows = [
                    button("Play again", Act::Again),
                    scores,
                    button("Back to the title", Act::Leave),
                ];
                column(ending::Layout::of(facts).buttons_top, 170.0, rows)
            }
        }
    }

    /// A few at a time: the group that the selected one is in.
    fn modes(&self, facts: &Facts) -> Vec<Item> {
        let modes = facts.modes();
        let group = self.selected.min(modes.len().saturating_sub(1)) / MODES_SHOWN;
        let items = modes.iter().enumerate().map(|(index, def)| {
            let top = modes_top(modes.len()) + (index % MODES_SHOWN) as f32 * MODE_HEIGHT;
            let away = if index / MODES_SHOWN == group { 0.0 } else { 100.0 * VIEW.y };
            let area = Area::centered(top, 380.0, MODE_HEIGHT - 4.0).moved(vec2(0.0, away));
            let (label, widget) = (title_of(def).to_owned(), Widget::Mode(def.description.clone()));
            Item { area, label, widget, act: Act::Begin(def.name.clone()) }
        });
        items.collect()
    }
}

/// Where a list of this many modes begins.
pub fn modes_top(count: usize) -> f32 {
    (VIEW.y - count.min(MODES_SHOWN) as f32 * MODE_HEIGHT) / 2.0 + 5.0
}

/// Which group of modes the selected one is in, and how many groups there are.
pub fn mode_groups(selected: usize, count: usize) -> (usize, usize) {
    (selected.min(count.saturating_sub(1)) / MODES_SHOWN + 1, count.div_ceil(MODES_SHOWN))
}

fn setting_rows(facts: &Facts) -> [Row<'static>; 5] {
    let settings = facts.settings.get();
    let value = |text: &str| Widget::Value(text.to_owned());
    let redraw = match facts.redraw() {
        RedrawMode::Full => "Full",
        RedrawMode::Changed => "Changed",
        RedrawMode::Merged => "Merged",
    };
    [
        ("Volume", Widget::Slider(settings.volume), Act::Slide(Level::Volume)),
        ("Screen shake", Widget::Slider(settings.shake), Act::Slide(Level::Shake)),
        ("Fullscreen", value(if settings.fullscreen { "On" } else { "Off" }), Act::Fullscreen),
        ("Redraw", value(redraw), Act::Redraw),
        ("Keys", value("→"), Act::Open(Page::Keys)),
    ]
}

fn key_rows(facts: &Facts) -> impl Iterator<Item = Row<'static>> {
    ACTIONS.iter().map(|&(action, label, _)| {
        let keys: Vec<_> = facts.settings.get().keys.keys(action).iter().map(Key::label).collect();
        let value = match facts.rebinding {
            Some(waiting) if waiting == action => "Press a key…".to_owned(),
            _ if keys.is_empty() => "None".to_owned(),
            _ => keys.join(" or "),
        };
        (label, Widget::Value(value), Act::Rebind(action))
    })
}
