//! Choosing a profile, and naming a new one.

use super::facts::Facts;
use super::item::{Item, ROW, Row, Widget, back, button, column};
use super::paging::Paging;
use crate::act::{Act, Page};
use crate::art;
use crate::canvas::{Area, Canvas, Pen};
use crate::mod_cards::ModRequest;
use crate::widgets::{dialog, middle, paint_button, paragraph, titled_panel};
use emberkeep_text::{Phrase, say};
use glam::vec2;

/// The profile that cannot be deleted.
const PERMANENT: &str = "default";
const WIDTH: f32 = 320.0;
/// Profiles to a page.
const SHOWN: usize = 10;
const LONGEST_NAME: usize = 32;
const FIELD: Area = Area::centered(152.0, 240.0, 18.0);

/// What follows the list.
fn buttons(facts: &Facts) -> Vec<Row> {
    let mut buttons = vec![button(say!("New profile"), Act::Open(Page::NewProfile))];
    if facts.browser.cards.profile != PERMANENT {
        buttons.push(button(say!("Delete the one in use…"), Act::DeleteProfile));
    }
    buttons.push(back());
    buttons
}

fn panel(facts: &Facts) -> Area {
    let rows = facts.browser.cards.profiles.len().min(SHOWN) + buttons(facts).len();
    dialog(WIDTH + 24.0, 72.0 + rows as f32 * ROW + 20.0)
}

fn paging(facts: &Facts, selected: usize) -> Paging {
    Paging { count: facts.browser.cards.profiles.len(), shown: SHOWN, selected }
}

pub fn items(facts: &Facts, selected: usize) -> Vec<Item> {
    let (cards, panel) = (&facts.browser.cards, panel(facts));
    let profiles = cards.profiles.iter().enumerate().map(|(index, name)| {
        let top = panel.corner.y + 72.0 + paging(facts, selected).offset(index, ROW);
        let remark = if *name == cards.profile { say!("In use") } else { Phrase::default() };
        Item {
            area: Area::centered(top, WIDTH, ROW),
            label: name.into(),
            widget: Widget::Value(remark),
            act: Act::Send(vec![ModRequest::UseProfile(name.clone())]),
        }
    });
    let buttons = buttons(facts);
    let top = panel.end().y - 12.0 - buttons.len() as f32 * ROW;
    profiles.chain(column(top, WIDTH, buttons)).collect()
}

pub fn paint_frame(canvas: &mut Canvas<'_>, facts: &Facts, selected: usize) {
    let panel = panel(facts);
    titled_panel(canvas, panel, true, &paging(facts, selected).title(say!("Profiles")));
    let text = say!(
        "Each has its own choice of mods and their settings, its own saves and its own scores."
    );
    paragraph(canvas, Area::centered(panel.corner.y + 41.0, WIDTH, 22.0), &text, art::DIM);
}

/// A name that no profile has, for those with no keyboard.
fn spare_name(facts: &Facts) -> String {
    let mut names = (2..=u32::MAX).map(|number| format!("profile-{number}"));
    names.find(|it| !facts.browser.cards.profiles.contains(it)).unwrap_or_default()
}

/// Adds what a name can have of some typed text.
pub fn type_into(name: &mut String, text: &str) {
    for typed in text.chars().map(|it| if it == ' ' { '-' } else { it.to_ascii_lowercase() }) {
        let may_follow = !name.is_empty() && (typed.is_ascii_digit() || "-_".contains(typed));
        if typed == '\u{8}' {
            name.pop();
        } else if (typed.is_ascii_lowercase() || may_follow) && name.len() < LONGEST_NAME {
            name.push(typed);
        }
    }
}

pub fn naming_items(facts: &Facts, typed: &str) -> Vec<Item> {
    let name = if typed.is_empty() { spare_name(facts) } else { typed.to_owned() };
    let make = Act::Send(vec![ModRequest::NewProfile(name)]);
    column(198.0, WIDTH, [button(say!("Make it"), make), back()])
}

pub fn paint_naming(canvas: &mut Canvas<'_>, facts: &Facts, typed: &str) {
    titled_panel(canvas, Area::centered(110.0, WIDTH + 24.0, 132.0), true, &say!("New profile"));
    paint_button(canvas, FIELD, &Phrase::default(), true);
    let at = FIELD.corner + vec2(8.0, 4.0);
    if typed.is_empty() {
        canvas.text(at + vec2(3.0, 0.0), &spare_name(facts).into(), Pen::left(art::DIM));
    }
    let width = canvas.text(at, &typed.into(), Pen::left(art::TEXT));
    canvas.fill(Area::new(at.x + width + 1.0, at.y, 1.0, 10.0), art::GOLD);
    let pen = Pen::center(art::DIM).within(WIDTH);
    canvas.text(middle(177.0), &say!("Type a name, or take this one."), pen);
}
