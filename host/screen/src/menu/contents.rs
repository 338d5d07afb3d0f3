//! What can be chosen on each page, and where it is. Drawing and the mouse share this layout.

use super::facts::Facts;
use super::item::{Item, Row, Widget, back, button, column};
use super::pages::Open;
use super::{cards, ending, heroes, key_list, profiles, saves, score_table, typing};
use crate::act::{Act, Page};
use crate::art::VIEW;
use crate::canvas::Area;
use crate::mod_cards::SettingValue;
use crate::settings::{Dial, Level, RedrawMode};
use crate::words::title_of;
use crate::world::blocks::Placed;
use emberkeep_text::{Phrase, say};
use glam::vec2;

pub const SETTINGS_WIDTH: f32 = 320.0;
const MODE_HEIGHT: f32 = 54.0;
const MODES_SHOWN: usize = 4;

pub fn items(open: &Open, facts: &Facts) -> Vec<Item> {
    let settings = button(say!("Settings"), Act::Open(Page::Settings));
    let scores = button(say!("High scores"), Act::Open(Page::Scores));
    match open.page {
        Page::Playing | Page::Mods | Page::Browse => Vec::new(),
        Page::Download => column(198.0, 160.0, [button(say!("Cancel"), Act::Back)]),
        Page::Profiles => profiles::items(facts, open.selected),
        Page::Saves => saves::items(facts, open.selected),
        Page::NewProfile => profiles::naming_items(facts, &open.typed),
        Page::Question => {
            open.question.as_ref().map(|it| it.items(&facts.letterings)).unwrap_or_default()
        }
        Page::Title => {
            let resume =
                facts.saves.first().map(|it| button(say!("Continue"), Act::Continue(it.id)));
            let others =
                facts.saves.get(1).map(|_| button(say!("Saved runs"), Act::Open(Page::Saves)));
            let play = button(say!("New run"), Act::Open(Page::Modes));
            let (mods, quit) =
                (button(say!("Mods"), Act::Open(Page::Mods)), button(say!("Quit"), Act::Quit));
            let rows = resume.into_iter().chain(others).chain([play, scores, settings, mods, quit]);
            column(264.0 - 11.0 * facts.saves.len().min(2) as f32, 160.0, rows)
        }
        Page::Modes => {
            let mut items = modes(open, facts);
            let bottom = modes_top(items.len()) + items.len().min(MODES_SHOWN) as f32 * MODE_HEIGHT;
            items.extend(column(bottom + 4.0, 160.0, [back()]));
            items
        }
        Page::Paused => {
            let (resume, again) =
                (button(say!("Resume"), Act::Back), button(say!("Restart"), Act::Again));
            let (leave, quit) =
                (button(say!("Back to the title"), Act::Leave), button(say!("Quit"), Act::Quit));
            column(144.0, 200.0, [resume, settings, again, leave, quit])
        }
        Page::Settings => {
            let mut items = column(130.0, SETTINGS_WIDTH, setting_rows(facts));
            items.extend(column(250.0, SETTINGS_WIDTH, [back()]));
            items
        }
        Page::Keys => key_list::items(open, facts),
        Page::Heroes => heroes::items(open, facts),
        Page::Typing => typing::items(open),
        Page::Drawn => {
            let choices = facts.world.page(&facts.letterings.usual, open.selected).into_iter();
            let item = |it: Placed<'_>| {
                let (label, act) =
                    (Phrase::Drawn(it.shown.text.clone()), Act::Pick(it.shown.figure.0.clip));
                Item { area: it.area, label, widget: Widget::Choice, act }
            };
            choices.filter(Placed::is_choice).map(item).collect()
        }
        Page::Scores => {
            let mut items = score_table::items(facts, &open.subject);
            items.extend(column(score_table::BACK_TOP, 160.0, [back()]));
            items
        }
        Page::Offer => cards::items(facts),
        Page::Ended => {
            let rows = [
                button(say!("Play again"), Act::Again),
                scores,
                button(say!("Back to the title"), Act::Leave),
            ];
            column(ending::Layout::of(facts).buttons_top, 200.0, rows)
        }
    }
}

/// A few at a time: the group that the selected one is in.
fn modes(open: &Open, facts: &Facts) -> Vec<Item> {
    let modes = facts.modes();
    let group = open.selected.min(modes.len().saturating_sub(1)) / MODES_SHOWN;
    let items = modes.iter().enumerate().map(|(index, def)| {
        let top = modes_top(modes.len()) + (index % MODES_SHOWN) as f32 * MODE_HEIGHT;
        let away = if index / MODES_SHOWN == group { 0.0 } else { 100.0 * VIEW.y };
        let area = Area::centered(top, 380.0, MODE_HEIGHT - 4.0).moved(vec2(0.0, away));
        let (label, widget) = (title_of(def), Widget::Mode(Phrase::named(&def.description)));
        Item { area, label, widget, act: Act::ChooseRules(def.name.clone()) }
    });
    items.collect()
}

/// Where a list of this many modes begins.
pub fn modes_top(count: usize) -> f32 {
    (VIEW.y - count.min(MODES_SHOWN) as f32 * MODE_HEIGHT) / 2.0 + 5.0
}

/// Which group of modes the selected one is in, and how many groups there are.
pub fn mode_groups(selected: usize, count: usize) -> (usize, usize) {
    (selected.min(count.saturating_sub(1)) / MODES_SHOWN + 1, count.div_ceil(MODES_SHOWN))
}

fn setting_rows(facts: &Facts) -> [Row; 7] {
    let settings = facts.preferences.in_force();
    let turn = |dial| Act::Turn(dial, 1);
    let value = Widget::Value;
    let redraw = match settings.redraw {
        RedrawMode::Full => say!("Full"),
        RedrawMode::Changed => say!("Changed"),
        RedrawMode::Merged => say!("Merged"),
    };
    [
        (say!("Volume"), Widget::Slider(settings.volume), turn(Dial::Level(Level::Volume))),
        (say!("Music"), Widget::Slider(settings.music), turn(Dial::Level(Level::Music))),
        (say!("Screen shake"), Widget::Slider(settings.shake), turn(Dial::Level(Level::Shake))),
        (
            say!("Fullscreen"),
            value(SettingValue::Switch(settings.fullscreen).into()),
            turn(Dial::Fullscreen),
        ),
        (say!("Redraw"), value(redraw), turn(Dial::Redraw)),
        (say!("Keys"), value("→".into()), Act::Open(Page::Keys)),
        (say!("Language"), value(facts.language_name().into()), turn(Dial::Language)),
    ]
}
