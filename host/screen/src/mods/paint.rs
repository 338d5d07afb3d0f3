//! Draws the Mods screen.

use super::browser::Browser;
use super::details::{Block, Chore, PITCH};
use super::icons::{LARGE, SMALL};
use super::layout;
use super::list::Line;
use super::tools::Tool;
use crate::art::{self, DIM, GOLD, PALE, Rgba, TEXT};
use crate::canvas::{Area, Canvas, Pen};
use crate::lettering::LINE;
use crate::mod_cards::{Code, ModCard, ModSetting, Origin, SettingValue};
use crate::shelf::Filter;
use crate::widgets::{paint_button, paint_highlight, pair, rounded, titled_panel};
use crate::words::{hints, menu_keys};
use emberkeep_text::{Phrase, say};
use glam::{Vec2, vec2};

/// `pointer` is where the mouse is, if it is in use.
pub fn page(canvas: &mut Canvas<'_>, browser: &Browser, pointer: Option<Vec2>) {
    let is_pointed = |area: Area| pointer.is_some_and(|it| area.contains(it));
    let (Browser { cards, is_browsing, .. }, tools) = (browser, Tool::row(browser.is_browsing));
    let title = if *is_browsing { say!("Browse") } else { say!("Mods") };
    let left =
        28.0 + canvas.text(vec2(14.0, 9.0), &title, Pen::left(GOLD).scaled(2.0).within(110.0));
    let on = cards.mods.iter().filter(|it| it.may_run()).count();
    let (count, color) = match cards.is_safe_mode {
        _ if *is_browsing => {
            (say!("{count} mod" | "{count} mods", count = cards.shelf.total), PALE)
        }
        true => (say!("Safe mode, until the next start"), art::ROSE),
        false => (say!("{on} of {all} on", on, all = cards.mods.len()), PALE),
    };
    let lines = canvas.lettering.wrap(&count, tools[0].area().corner.x - left - 6.0, 2);
    canvas.lines(vec2(left, 27.0 - LINE * lines.len() as f32), &lines, LINE, Pen::left(color));
    for tool in tools {
        let is_lit = browser.tool == Some(tool) || is_pointed(tool.area());
        paint_button(canvas, tool.area(), &label(tool, browser), is_lit);
    }

    canvas.panel(layout::LIST_PANEL, false);
    let Browser { list, pane, .. } = browser;
    for (line, area) in list.in_view() {
        paint_line(canvas, browser, line, area, is_pointed(area));
    }
    paint_bar(canvas, layout::LIST_BAR, list.top, layout::LINES, list.lines.len());

    canvas.panel(layout::PANE, false);
    let Some(card) = browser.card() else { return };
    paint_masthead(canvas, browser, card);
    for (index, area) in pane.in_view() {
        let is_selected = pane.selected == Some(index);
        paint_block(canvas, browser, card, &pane.blocks[index], area, is_selected, pointer);
    }
    let shown = pane.blocks.len() - pane.last_top();
    paint_bar(canvas, layout::BODY_BAR, pane.top, shown, pane.blocks.len());
}

fn label(tool: Tool, browser: &Browser) -> Phrase {
    match (tool, &browser.query.filter) {
        (Tool::Browse, _) => say!("Browse"),
        (Tool::Add, _) => say!("Add…"),
        (Tool::Profile, _) => say!("Profile: {name}", name = &browser.cards.profile),
        (Tool::Search, _) if browser.query.words.is_empty() => say!("Type to search"),
        (Tool::Search, _) => format!("{}_", browser.query.words).into(),
        (Tool::Filter, Filter::All) => say!("All tags"),
        (Tool::Filter, Filter::Updates) => say!("Updates"),
        (Tool::Filter, Filter::Tag(tag)) => say!("Tag: {tag}", tag),
        (Tool::Back, _) => say!("Back"),
    }
}

pub fn download(canvas: &mut Canvas<'_>, browser: &Browser) {
    titled_panel(canvas, Area::centered(130.0, 320.0, 96.0), true, &say!("Downloading…"));
    let bar = Area::centered(176.0, 260.0, 8.0);
    canvas.fill(bar, art::STONE);
    let share = browser.cards.shelf.download.unwrap_or(0.0).clamp(0.0, 1.0);
    canvas.fill(Area { size: bar.size.with_x((bar.size.x * share).round()), ..bar }, GOLD);
}

/// Says, for the title, how many of the mods that are on need looking at.
pub fn alert(canvas: &mut Canvas<'_>, browser: &Browser, at: Vec2) {
    let is_troubled = |it: &&ModCard| !it.may_run() || !browser.problems_of(it).is_empty();
    let label = match browser.cards.mods.iter().filter(|it| it.is_on).filter(is_troubled).count() {
        0 => return,
        count => say!("{count} needs a look" | "{count} need a look", count),
    };
    paint_badge(canvas, at, &label, art::ROSE, 200.0);
}

pub fn hint(browser: &Browser, uses_pad: bool) -> Phrase {
    let [key, back] = menu_keys(uses_pad);
    if let Some(setting) = browser.setting().filter(|it| !it.description.is_empty()) {
        return Phrase::named(&setting.description);
    }
    if let Some(problem) = browser.cards.shelf.problems.first().filter(|_| browser.is_browsing) {
        return crate::words::sentence(&problem.message);
    }
    let details = say!("→ Details");
    let actions = match (browser.pane.selected, browser.card()) {
        _ if browser.tool == Some(Tool::Profile) => vec![say!("{key}: change profile", key)],
        _ if browser.tool.is_some() => vec![say!("{key}: choose", key)],
        (Some(_), _) if browser.setting().is_some() => vec![say!("← → Adjust")],
        (Some(_), _) => vec![say!("{key}: choose", key)],
        (_, Some(it)) if it.origin == Origin::Given => vec![details],
        (_, Some(it)) if it.origin == Origin::Listed => {
            let chore = browser.chore_for(it).map(|it| Phrase::Joined(vec![key, it.label()], ": "));
            chore.into_iter().chain([details]).collect()
        }
        (_, None) => Vec::new(),
        (_, Some(it)) if it.may_run() => vec![say!("{key}: turn off", key), details],
        _ => vec![say!("{key}: turn on", key), details],
    };
    hints([say!("↑ ↓ Select")].into_iter().chain(actions), Some(back))
}

fn paint_line(
    canvas: &mut Canvas<'_>,
    browser: &Browser,
    line: Line,
    area: Area,
    is_pointed: bool,
) {
    let index = match line {
        Line::Mod(index) => index,
        Line::Invitation => {
            let invitation = match browser.takes_drops {
                _ if browser.is_browsing && browser.cards.shelf.is_fetching => say!("Loading…"),
                _ if browser.is_browsing => say!("Nothing here. Add… takes an index's address."),
                true => say!("Drop a mod's .zip on this window"),
                false => say!("None yet"),
            };
            let lines = canvas.lettering.wrap(&invitation, area.size.x - 8.0, 2);
            let at = area.middle() - vec2(0.0, LINE / 2.0 * lines.len() as f32);
            return canvas.lines(at, &lines, LINE, Pen::center(DIM));
        }
        Line::Heading(origin) => {
            let title = match origin {
                Origin::Given => say!("From the command line"),
                Origin::Installed => say!("Installed"),
                Origin::Base => say!("The base game"),
                Origin::Listed => match browser.cards.shelf.found.len() {
                    count if count < browser.cards.shelf.total => say!("The first {count}", count),
                    _ => say!("In your indexes"),
                },
            };
            return paint_heading(canvas, area.moved(vec2(0.0, -3.0)), &title);
        }
    };
    let (card, is_selected) = (&browser.shown()[index], index == browser.selected);
    let has_focus = is_selected && browser.tool.is_none() && browser.pane.selected.is_none();
    if has_focus {
        paint_highlight(canvas, area);
    } else if is_selected || is_pointed {
        canvas.fill(area, if is_selected { art::SHADE } else { art::DUSK });
    }
    browser.icons.paint(canvas, card, area.corner + vec2(4.0, 1.0), SMALL);
    let (text, switch) = (area.corner + vec2(31.0, 2.0), layout::switch(area));
    let color = match (has_focus, card.may_run() || card.listing.is_some()) {
        (true, _) => GOLD,
        (false, true) => TEXT,
        (false, false) => DIM,
    };
    let end = switch.corner.x - 3.0;
    canvas.text(text, &card.title(), Pen::left(color).within(end - text.x - 2.0));
    let mut at = text + vec2(0.0, 10.0);
    at.x += canvas.text(at, &(&card.version).into(), Pen::left(DIM).within(44.0)) + 6.0;
    // Where there is no room for both, the pane still says what kind it is.
    let badges = badges(browser, card);
    let width: f32 = badges.iter().map(|(it, _)| canvas.lettering.width(it) + 15.0).sum();
    for (label, color) in &badges[usize::from(badges.len() > 1 && at.x + width > end + 3.0)..] {
        at.x += paint_badge(canvas, at, label, *color, end - at.x);
    }
    if !matches!(card.origin, Origin::Given | Origin::Listed) {
        paint_switch(canvas, switch, card.may_run());
    }
}

/// What kind of code a mod has, and then how it stands.
fn badges(browser: &Browser, card: &ModCard) -> Vec<(Phrase, Rgba)> {
    let kind = match (&card.code, card.origin) {
        (Code::Data, _) | (_, Origin::Base) => None,
        (Code::Sandboxed, _) => Some((say!("sandboxed"), art::LEAF)),
        _ => Some((say!("native"), art::LILAC)),
    };
    let clashes = card.listing.as_ref().is_some_and(|it| !it.clashes.is_empty());
    let standing = match browser.chore_for(card) {
        _ if !browser.problems_of(card).is_empty() => Some((say!("problem"), art::ROSE)),
        _ if card.is_on && !card.may_run() => Some((say!("not allowed"), GOLD)),
        Some(Chore::Update(_)) => Some((say!("update"), GOLD)),
        _ if clashes => Some((say!("clashes"), art::ROSE)),
        Some(Chore::Get(_)) => None,
        _ => card.listing.as_ref().map(|_| (say!("installed"), art::SKY)),
    };
    kind.into_iter().chain(standing).collect()
}

fn paint_masthead(canvas: &mut Canvas<'_>, browser: &Browser, card: &ModCard) {
    let portrait = layout::PORTRAIT;
    canvas.outline(portrait.grown(1.0), art::STONE);
    browser.icons.paint(canvas, card, portrait.corner, LARGE);
    let at = vec2(portrait.end().x + 10.0, portrait.corner.y - 2.0);
    let room = layout::BODY.end().x - at.x;
    let lines = canvas.lettering.wrap(&card.title(), room, 2);
    if lines.len() == 1 {
        canvas.text(at, &card.title(), Pen::left(GOLD).scaled(2.0).within(room));
    } else {
        canvas.lines(at + Vec2::Y, &lines, LINE, Pen::left(GOLD));
    }
    let edition = format!("{} {}", card.id, card.version);
    let byline = match card.authors.join(", ") {
        authors if authors.is_empty() => edition.into(),
        authors => say!("{edition}, by {authors}", edition, authors),
    };
    canvas.text(at + vec2(0.0, 23.0), &byline, Pen::left(PALE).within(room));
    let (badge, color, remark) = match (&card.code, card.origin) {
        (Code::Data, _) => (say!("sandboxed"), art::LEAF, say!("Only data and scripts")),
        (Code::Sandboxed, _) => (say!("sandboxed"), art::LEAF, say!("It can reach only the game")),
        (_, Origin::Base) => (say!("native"), art::LILAC, say!("Part of the game")),
        (Code::Trusted, _) => (say!("native"), art::LILAC, say!("Not sandboxed, but allowed")),
        (Code::Untrusted(_), _) => (say!("native"), art::LILAC, say!("Not sandboxed, nor allowed")),
    };
    let at = at + vec2(0.0, 36.0);
    let width = paint_badge(canvas, at, &badge, color, room / 2.0);
    canvas.text(at + vec2(width + 2.0, 0.0), &remark, Pen::left(DIM).within(room - width - 2.0));
    let rule = Area::new(portrait.corner.x - 1.0, 95.0, 347.0, 1.0);
    canvas.fill(rule, art::SHADE);
}

fn paint_block(
    canvas: &mut Canvas<'_>,
    browser: &Browser,
    card: &ModCard,
    block: &Block,
    area: Area,
    is_selected: bool,
    pointer: Option<Vec2>,
) {
    if is_selected && !matches!(block, Block::Button(_)) {
        paint_highlight(canvas, area);
    }
    let (left, room) = (area.corner + vec2(5.0, 1.0), area.size.x - 10.0);
    match block {
        Block::Picture => browser.icons.paint_picture(canvas, left + vec2(8.0, 3.0)),
        Block::Heading(title) => paint_heading(canvas, area, title),
        Block::Text(lines, color) => canvas.lines(left, lines, PITCH, Pen::left(*color)),
        Block::Pair(label, remark, color) => {
            pair(canvas, left, room, [(label, TEXT), (remark, *color)])
        }
        Block::Setting(index) => paint_setting(canvas, &card.settings[*index], area, is_selected),
        Block::Button(chore) => {
            let label = chore.label();
            let area = layout::button(area, canvas.lettering.width(&label));
            let is_lit = is_selected || pointer.is_some_and(|it| area.contains(it));
            paint_button(canvas, area, &label, is_lit);
        }
    }
}

fn paint_setting(canvas: &mut Canvas<'_>, setting: &ModSetting, area: Area, is_selected: bool) {
    let (at, track) = (area.corner + vec2(5.0, 3.0), layout::track(area));
    let [lower, raise] = layout::arrows(area);
    let end = if setting.share().is_some() { track } else { lower };
    let pen = Pen::left(if is_selected { GOLD } else { TEXT }).within(end.corner.x - at.x - 8.0);
    canvas.text(at, &Phrase::named(&setting.name), pen);
    if let SettingValue::Switch(is_on) = setting.value {
        return paint_switch(canvas, layout::switch(area), is_on);
    }
    let value = Phrase::from(setting.value.clone());
    if matches!(setting.value, SettingValue::Text(_)) && setting.choices.is_empty() {
        let pen = Pen::right(TEXT).within(raise.end().x - lower.corner.x);
        canvas.text(vec2(raise.end().x - 4.0, at.y), &value, pen);
        return;
    }
    for (arrow, area, by) in [("←", lower, -1.0), ("→", raise, 1.0)] {
        let color = if setting.stepped(by) == setting.value { art::STONE } else { PALE };
        canvas.text(vec2(area.middle().x, at.y), &arrow.into(), Pen::center(color));
    }
    let pen = Pen::center(TEXT).within(raise.corner.x - lower.end().x + 4.0);
    canvas.text(vec2((lower.end().x + raise.corner.x) / 2.0, at.y), &value, pen);
    if let Some(share) = setting.share() {
        let filled = (track.size.x * share).round();
        canvas.fill(track, art::STONE);
        let color = if is_selected { GOLD } else { art::EMBER };
        canvas.fill(Area { size: track.size.with_x(filled), ..track }, color);
        canvas.fill(Area::new(track.corner.x + filled - 1.0, track.corner.y - 2.0, 3.0, 8.0), TEXT);
    }
}

/// At the foot of `area`, with a rule after it.
fn paint_heading(canvas: &mut Canvas<'_>, area: Area, title: &Phrase) {
    let at = vec2(area.corner.x + 5.0, area.end().y - 12.0);
    let start =
        at.x + canvas.text(at, title, Pen::left(art::EMBER).within(area.size.x - 10.0)) + 6.0;
    canvas.fill(Area::new(start, at.y + 5.0, area.end().x - 4.0 - start, 1.0), art::SHADE);
}

/// Returns the room that it takes.
fn paint_badge(canvas: &mut Canvas<'_>, at: Vec2, label: &Phrase, color: Rgba, room: f32) -> f32 {
    let label = canvas.lettering.line(label, room - 12.0);
    let area = Area::new(at.x, at.y, label.width + 12.0, 11.0);
    rounded(canvas, area, art::INK);
    canvas.fill(Area::new(at.x + 3.0, at.y + 4.0, 3.0, 3.0), color);
    canvas.set(at + vec2(9.0, 0.0), &label, Pen::left(color));
    area.size.x + 3.0
}

fn paint_switch(canvas: &mut Canvas<'_>, area: Area, is_on: bool) {
    rounded(canvas, area.grown(1.0), art::INK);
    rounded(canvas, area, if is_on { art::MOSS } else { art::SLATE });
    let left = if is_on { area.end().x - 9.0 } else { area.corner.x + 1.0 };
    let knob = Area::new(left, area.corner.y + 1.0, 8.0, 8.0);
    rounded(canvas, knob, if is_on { art::LIME } else { DIM });
}

fn paint_bar(canvas: &mut Canvas<'_>, area: Area, top: usize, shown: usize, count: usize) {
    if count > shown {
        let length = (area.size.y * shown as f32 / count as f32).max(12.0).round();
        let down = (area.size.y - length) * top as f32 / (count - shown) as f32;
        canvas.fill(area, art::DUSK);
        canvas.fill(Area::new(area.corner.x, area.corner.y + down, area.size.x, length), DIM);
    }
}
