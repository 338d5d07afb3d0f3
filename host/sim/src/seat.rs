//! What a player has a say in: the hero, actions and offers.

use crate::events::EventQueue;
use crate::population::Population;
use crate::world::World;
use emberkeep_api::{Chosen, Id, Input, Name, Offer, PoolEntry, Scope};
use emberkeep_catalog::{ABILITY, DASH, HEROES, Packed, id_of, unlocks};

const MAX_OFFERS: usize = 64;
/// The tag of a hero who is played only when asked for.
const BY_CHOICE: Name = Name::new("by_choice");

/// The chosen hero, or with none those that chance may give.
pub fn heroes(Population { world, defs, .. }: &Population) -> Vec<PoolEntry> {
    if let Some(id) = world.setup.hero.filter(|&id| defs.find(id).is_some()) {
        let mut entry = PoolEntry::default();
        (entry.id, entry.weight) = (id, 1.0);
        return vec![entry];
    }
    let is_lifted =
        |key| world.stores[Scope::Profile as usize].get(key).is_some_and(|it| unlocks(it));
    let is_free = |it: &PoolEntry| defs.catalog().locks.get(&it.id).is_none_or(is_lifted);
    let is_usual =
        |it: &PoolEntry| defs.find(it.id).is_some_and(|it| !defs[it].tags.contains(&BY_CHOICE));
    let mut heroes = defs.pool(HEROES).to_vec();
    for test in [&is_free as &dyn Fn(&PoolEntry) -> bool, &is_usual] {
        if heroes.iter().any(test) {
            heroes.retain(test);
        }
    }
    heroes
}

/// The game's own actions that an input holds.
pub fn held_in(input: Input) -> impl Iterator<Item = Id> {
    let own = [(input.dash, const { id_of(DASH) }), (input.ability, const { id_of(ABILITY) })];
    own.into_iter().filter_map(|(is_held, id)| is_held.then_some(id))
}

/// Input lasts one tick.
pub fn renew_input(world: &mut World) {
    let (input, last) = (world.held_input.0, world.global());
    world.held_input.0.choice = None;
    world.update_global(|global: &mut Input| *global = input);
    world.seat.grip.change(world.seat.commanded.0, held_in(last));
    world.seat.commanded.0.picked = None;
}

pub fn hold(world: &mut World, action: Id) {
    match action {
        _ if action == id_of(DASH) => world.update_global(|it: &mut Input| it.dash = true),
        _ if action == id_of(ABILITY) => world.update_global(|it: &mut Input| it.ability = true),
        _ if world.seat.grip.now.0.held.contains(&action) => {}
        _ => _ = world.seat.grip.now.0.held.push(action),
    }
}

pub fn offer(world: &mut World, offer: Offer) -> Result<(), String> {
    if !offer.options.is_empty() {
        if world.seat.offers.len() >= MAX_OFFERS {
            return Err(format!("an offer was dropped: {MAX_OFFERS} wait already"));
        }
        world.seat.offers.push_back(Packed(offer));
    } else if [Name::new(""), world.global::<Offer>().title].contains(&offer.title) {
        world.update_global(|open: &mut Offer| *open = offer);
    }
    open_next_offer(world);
    Ok(())
}

pub fn open_next_offer(world: &mut World) {
    if world.global::<Offer>().options.is_empty()
        && let Some(Packed(next)) = world.seat.offers.pop_front()
    {
        world.update_global(|open: &mut Offer| *open = next);
    }
}

pub fn take_choice(world: &mut World, events: &mut EventQueue) {
    let offer: Offer = world.global();
    let choice = world.global::<Input>().choice;
    if let Some(&option) = choice.and_then(|index| offer.options.get(usize::from(index))) {
        world.update_global(|offer: &mut Offer| *offer = Offer::default());
        events.emit(|it: &mut Chosen| (it.title, it.option) = (offer.title, option));
    }
    open_next_offer(world);
}
