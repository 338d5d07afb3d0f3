//! Bringing living entities up to date with new definitions.

use crate::definitions::Definitions;
use crate::notice::Notices;
use crate::population::Population;
use crate::site::Site;
use crate::stats::{max_health, rescale_health};
use emberkeep_api::{Body, Entity, Room};

/// Swaps in new definitions. If they equal the old ones, the world does not change by a bit.
pub fn redefine(
    population: &mut Population,
    site: &mut Site,
    notices: &mut Notices,
    mut defs: Definitions,
) {
    defs.follow(&population.world, notices);
    let catalog = defs.catalog();
    let of_defs = catalog.definitions.iter().flat_map(|it| [&it.name, &it.title, &it.description]);
    for text in of_defs.chain(&catalog.assets).chain(&catalog.names) {
        if let Err(error) = population.world.names.intern(text) {
            notices.problem(None, error.to_string(), None);
        }
    }
    let old = population.swap_definitions(defs);
    // A save may not say what its stats gave, and must then come back as it was.
    let knows_health = !population.world.granted_health.is_empty();
    for spot in population.world.spots() {
        let entity = population.world.entity_at(spot);
        give_state(population, notices, entity, &old);
        let Some(def) = population.def_of_existing(entity) else { continue };
        let (before, after) =
            (old.find(population.defs.traits(def).id), &population.defs[def].body.0);
        if let Some(before) = before.map(|it| &old[it].body.0).filter(|before| *before != after) {
            population.world.update(entity, |body| follow(body, before, after));
        }
        let max = max_health(population, entity);
        if max.is_some_and(|max| population.world.grant_health(entity, max)) && knows_health {
            rescale_health(population, entity);
        }
    }
    if let Some(id) = population.world.global::<Room>().id
        && let (Some(before), Some(after)) = (old.room(id), population.defs.room(id))
        && before != after
    {
        site.replace(population, id, after.clone(), before);
    }
}

/// Gives an entity the state of its behaviour, if that is new to it.
fn give_state(
    population: &mut Population,
    notices: &mut Notices,
    entity: Entity,
    old: &Definitions,
) {
    let Some(def) = population.def_of_existing(entity) else { return };
    let Population { world, defs, .. } = population;
    defs.override_states(def).iter().for_each(|&state| _ = world[state].insert(entity));
    let traits = defs.traits(def);
    let old_state = old.find(traits.id).and_then(|def| old.traits(def).code).map(|code| code.state);
    let Some(code) = traits.code.filter(|code| Some(code.state) != old_state) else { return };
    let was_kept = old_state.filter(|&state| world[state].schema().size() > 0);
    if let (Some(state), None) = (was_kept, world[code.state].row_of(entity)) {
        let (from, to) = (&world[state].name, &world[code.state].name);
        let message = format!("state was reset: `{from}` has given way to `{to}`");
        notices.problem(Some(defs[def].mod_id()), message, None);
    }
    world[code.state].insert(entity);
}

/// Brings formulas, and living entities, up to date with the depth and the other variables. No
/// system may be running, since they read their tuning in place.
pub fn follow_variables(population: &mut Population, notices: &mut Notices) {
    if !population.defs.follow(&population.world, notices) {
        return;
    }
    for spot in population.world.spots() {
        let entity = population.world.entity_at(spot);
        let Some(def) = population.def_of_existing(entity) else { continue };
        let (old, new) =
            (population.defs.shift(def).old_radius, population.defs[def].body.0.radius);
        if old != new && population.world.read::<Body>(spot).radius == old {
            population.world.update(entity, |body: &mut Body| body.radius = new);
        }
        let held =
            population.effects_of(entity).iter().filter_map(|&it| population.def_of_existing(it));
        if held.chain([def]).any(|it| population.defs.shift(it).health) {
            rescale_health(population, entity);
        }
    }
}

/// Gives a body the new values of its definition, but for those that a mod has set otherwise.
fn follow(body: &mut Body, before: &Body, after: &Body) {
    macro_rules! follow {
        ($($field:ident),*) => {$(
            if body.$field == before.$field {
                body.$field = after.$field;
            }
        )*};
    }
    follow!(radius, mobility, team, layers, senses);
}
