//! Moves the selection about a page, and says what the player has chosen there.

use super::contents::items;
use super::facts::Facts;
use super::item::{Item, Widget};
use super::pages::Open;
use crate::act::{Act, Page, around};
use crate::gesture::{Gesture, Way};
use crate::settings::{Dial, NOTCH};
use glam::Vec2;

fn selected(open: &Open, facts: &Facts) -> Option<Item> {
    items(open, facts).into_iter().nth(open.selected)
}

fn select(open: &mut Open, index: usize) -> Option<Act> {
    (std::mem::replace(&mut open.selected, index) != index).then_some(Act::Moved)
}

fn pointed(point: Vec2, open: &Open, facts: &Facts) -> Option<usize> {
    items(open, facts).iter().position(|it| it.area.contains(point))
}

/// Gives the selected item, after making sure that there is one: a reload can take items away.
pub fn keep_selection(open: &mut Open, facts: &Facts) -> Option<Item> {
    let items = items(open, facts);
    open.selected = open.selected.min(items.len().saturating_sub(1));
    if open.page == Page::Keys {
        super::key_list::reveal(open, facts);
    }
    items.into_iter().nth(open.selected)
}

pub fn obey(
    gesture: Gesture,
    pointer: Option<Vec2>,
    open: &mut Open,
    facts: &mut Facts,
) -> Option<Act> {
    let index = match gesture {
        _ if open.page.lists_mods() => return facts.browser.obey(gesture, pointer),
        Gesture::Back => return Some(Act::Back),
        Gesture::Choose => open.selected,
        Gesture::Click => pointed(pointer?, open, facts)?,
        Gesture::Number(number) => number.checked_sub(1)?,
        Gesture::TurnPages(_) | Gesture::CyclePages | Gesture::Letter => return None,
    };
    let item = items(open, facts).into_iter().nth(index)?;
    open.selected = index;
    match item.act {
        Act::Turn(Dial::Level(_), _) if gesture == Gesture::Click => {
            slide(&item, pointer?, pointer?)
        }
        act => Some(act),
    }
}

pub fn steer(way: Way, open: &mut Open, facts: &mut Facts) -> Option<Act> {
    if open.page.lists_mods() {
        return facts.browser.steer(way);
    }
    let items = items(open, facts);
    match items.get(open.selected)?.act {
        _ if way.is_sideways() == matches!(open.page, Page::Offer | Page::Heroes)
            || open.page == Page::Drawn =>
        {
            let next = around(open.selected, way.sign(), items.len());
            let is_heading = matches!(items[next].widget, Widget::Heading);
            select(open, if is_heading { around(next, way.sign(), items.len()) } else { next })
        }
        Act::Turn(dial, _) => Some(Act::Turn(dial, way.sign())),
        Act::TurnTable(_) | Act::Inspect => Some(Act::TurnTable(way.sign())),
        _ => None,
    }
}

/// Whether holding this way should go on acting.
pub fn repeats(way: Way, open: &Open, facts: &Facts) -> bool {
    match open.page {
        _ if !way.is_sideways() => true,
        Page::Offer | Page::Heroes => true,
        Page::Mods => facts.browser.is_on_number(),
        _ => selected(open, facts).is_some_and(|it| matches!(it.act, Act::Turn(Dial::Level(_), _))),
    }
}

pub fn scroll(way: Way, pointer: Option<Vec2>, open: &mut Open, facts: &mut Facts) -> Option<Act> {
    if open.page.lists_mods() {
        facts.browser.scroll(pointer, way.sign());
    } else if open.page == Page::Heroes {
        return steer(if way == Way::Down { Way::Right } else { Way::Left }, open, facts);
    } else if open.rebinding.is_none() {
        return steer(way, open, facts);
    }
    None
}

/// The mouse has moved `to` a point, with its button held since it was at `from`, if it is.
pub fn point(from: Option<Vec2>, to: Vec2, open: &mut Open, facts: &mut Facts) -> Option<Act> {
    if open.page.lists_mods() {
        return facts.browser.drag(from?, to);
    }
    from.and_then(|from| slide(&selected(open, facts)?, from, to)).or_else(|| {
        let index = pointed(to, open, facts).filter(|_| open.rebinding.is_none())?;
        select(open, index)
    })
}

/// Drags a slider, if the item has one and it was taken hold of.
fn slide(item: &Item, from: Vec2, to: Vec2) -> Option<Act> {
    let (Act::Turn(Dial::Level(level), _), track) = (&item.act, item.track()) else { return None };
    let share = ((to.x - track.corner.x) / track.size.x).clamp(0.0, 1.0);
    let percent = (share * f32::from(100 / NOTCH)).ceil() as u8 * NOTCH;
    track.grown(8.0).contains(from).then_some(Act::Slide(*level, percent))
}
