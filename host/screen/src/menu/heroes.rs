//! Who to play as, as a hand of cards.

use super::cards;
use super::facts::Facts;
use super::item::{AWAY, Item, Widget};
use super::pages::Open;
use crate::act::Act;
use crate::words::paged;
use emberkeep_text::{Phrase, say};

const SHOWN: usize = 4;

/// A few at a time: the group that the selected one is in.
pub fn items(open: &Open, facts: &Facts) -> Vec<Item> {
    let heroes = facts.heroes();
    let groups = heroes.chunks(SHOWN).enumerate().flat_map(|(group, heroes)| {
        heroes.iter().enumerate().map(move |(index, hero)| {
            let away = if group == open.selected / SHOWN { 0.0 } else { AWAY };
            let (widget, act) = match facts.is_locked(hero) {
                true => (Widget::Locked(hero.id()), Act::Moved),
                false => (
                    Widget::Card(hero.id()),
                    Act::Begin(open.subject.clone(), Some(hero.name.clone())),
                ),
            };
            let area = cards::area(index, heroes.len()).moved(glam::Vec2::Y * away);
            Item { area, label: Phrase::default(), widget, act }
        })
    });
    groups.collect()
}

pub fn title(open: &Open, facts: &Facts) -> Phrase {
    paged(say!("Choose a hero"), open.selected / SHOWN + 1, facts.heroes().len().div_ceil(SHOWN))
}
