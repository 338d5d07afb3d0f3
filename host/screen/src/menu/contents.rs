//! What can be chosen on each page, and where it is. Drawing and the mouse share this layout.

use super::facts::Facts;
use super::item::{Item, Row, Widget, back, button, column};
use super::pages::Open;
use super::{cards, ending, heroes, key_list, modes, profiles, saves, score_table, typing};
use crate::act::{Act, Page};
use crate::mod_cards::SettingValue;
use crate::settings::{Dial, Level, RedrawMode};
use crate::world::blocks::Placed;
use emberkeep_text::{Phrase, say};

pub const SETTINGS_WIDTH: f32 = 320.0;

pub fn items(open: &Open, facts: &Facts) -> Vec<Item> {
    let settings = button(say!("Settings"), Act::Open(Page::Settings));
    let scores = button(say!("High scores"), Act::Open(Page::Scores));
    let leave = button(say!("Back to the title"), Act::Leave);
    let quit = button(say!("Quit"), Act::Quit);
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
            let mods = button(say!("Mods"), Act::Open(Page::Mods));
            let rows = resume.into_iter().chain(others).chain([play, scores, settings, mods, quit]);
            column(264.0 - 11.0 * facts.saves.len().min(2) as f32, 160.0, rows)
        }
        Page::Modes => modes::items(facts, open.selected),
        Page::Paused => {
            let resume = button(say!("Resume"), Act::Back);
            let again = button(say!("Restart"), Act::Again);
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
            let again = button(say!("Play again"), Act::Again);
            column(ending::Layout::of(facts).buttons_top, 200.0, [again, scores, leave])
        }
    }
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
