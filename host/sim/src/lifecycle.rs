//! Entities coming and going: spawned, given to a holder, and despawned.

use crate::definitions::{DefIndex, Definitions, value_of};
use crate::events::EventQueue;
use crate::population::Population;
use crate::site::Site;
use crate::stats::refresh_health;
use crate::world::{BuiltIn, MAX_ENTITIES};
use emberkeep_api::{
    Body, Despawned, Effect, Entity, Health, Id, Identity, Kind, Name, Part, Run, Shot, Spawned,
    Team, Timer, Vec2,
};
use emberkeep_catalog::stats;

/// Why something was not spawned, given or entered.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("nothing is defined as {0}")]
    Undefined(String),
    #[error("{name} is a sprite or sound, so it cannot be {verb}")]
    Asset { name: String, verb: &'static str },
    #[error("{name} is defined as `[{}]`, so it cannot be {verb}", .kind.table())]
    WrongKind { name: String, kind: Kind, verb: &'static str },
    #[error("a spawn was refused: there can be {MAX_ENTITIES} entities at most")]
    Full,
}

/// The definition `id`, if it is of a kind that can be `verb`.
pub fn definition_for(
    Population { world, defs, .. }: &Population,
    id: Id,
    fits: fn(Kind) -> bool,
    verb: &'static str,
) -> Result<DefIndex, Refusal> {
    let text = || world.names.text(Name(id.0)).unwrap_or("that id").into();
    let def = defs.find(id).ok_or_else(|| match defs.knows(id) {
        true => Refusal::Asset { name: text(), verb },
        false => Refusal::Undefined(text()),
    })?;
    let kind = defs.traits(def).kind;
    fits(kind).then_some(def).ok_or_else(|| Refusal::WrongKind { name: text(), kind, verb })
}

pub fn spawn(
    population: &mut Population,
    events: &mut EventQueue,
    site: &Site,
    id: Id,
    position: Vec2,
    owner: Entity,
) -> Result<Entity, Refusal> {
    let def = definition_for(population, id, Kind::is_physical, "spawned")?;
    let entity = create(population, events, def, owner)?;
    let Population { world, defs, .. } = population;
    let (kind, mut body) = (defs.traits(def).kind, defs[def].body.0);
    body.position = position;
    let takes_sides = kind != Kind::Hero && (kind != Kind::Prop || body.team == Team::Neutral);
    if let Some(owner) = world.get::<Body>(owner).filter(|_| takes_sides) {
        body.team = owner.team;
    }
    if kind.is_creature() {
        body.position = site.open_place_for(&body);
    }
    body.previous = body.position;
    world.set(entity, &body);

    if let Some(max) = value_of(&defs[def].stats, stats::HEALTH) {
        let mut health = Health::default();
        (health.current, health.max) = (max, max);
        world.set(entity, &health);
        world.grant_health(entity, max);
    }
    match kind {
        Kind::Hero => {
            world.update_global(|run: &mut Run| run.hero = entity);
            world.seat.hero.get_or_insert(id);
        }
        Kind::Shot => world.set(entity, &new_shot(defs, def)),
        _ => {}
    }
    Ok(entity)
}

fn new_shot(defs: &Definitions, def: DefIndex) -> Shot {
    let mut shot = Shot::default();
    shot.damage = defs.base(def, stats::DAMAGE);
    shot.range = defs.base(def, stats::RANGE);
    shot.knockback = defs.base(def, stats::KNOCKBACK);
    shot.pierce = defs.base(def, stats::PIERCE) as u16;
    shot.bounces = defs.base(def, stats::BOUNCES) as u16;
    shot
}

/// Adds a stack of an upgrade or status for `ticks`, or for good. Gives [`Entity::NONE`] if the
/// holder is gone.
pub fn attach(
    population: &mut Population,
    events: &mut EventQueue,
    holder: Entity,
    id: Id,
    ticks: Option<u32>,
    by: Entity,
) -> Result<Entity, Refusal> {
    let def = definition_for(population, id, Kind::is_effect, "given or inflicted")?;
    let holder = population.whole_of(holder);
    if population.def_of_living(holder).is_none()
        || population.world.get::<Effect>(holder).is_some()
    {
        return Ok(Entity::NONE);
    }
    let until = ticks.map(|ticks| Timer(population.world.tick.saturating_add(ticks)));
    let mut held = population.effects_of(holder).iter().copied();
    let entity = match held.find(|&it| population.def_of_living(it) == Some(def)) {
        Some(entity) => entity,
        None => {
            let entity = create(population, events, def, by)?;
            let mut effect = Effect::default();
            (effect.holder, effect.until) = (holder, until);
            population.world.set(entity, &effect);
            population.note_effect(holder, entity);
            entity
        }
    };
    let max_stacks = population.defs[def].max_stacks;
    population.world.update(entity, |effect: &mut Effect| {
        effect.stacks = effect.stacks.saturating_add(1).min(max_stacks);
        effect.until = effect.until.zip(until).map(|(old, new)| old.max(new));
    });
    refresh_health(population, holder);
    Ok(entity)
}

/// What spawning and attaching share.
fn create(
    population: &mut Population,
    events: &mut EventQueue,
    def: DefIndex,
    owner: Entity,
) -> Result<Entity, Refusal> {
    let entity =
        population.world.create(population.defs.traits(def).table()).ok_or(Refusal::Full)?;
    population.note_definition(entity, Some(def));
    let Population { world, defs, .. } = population;
    let (traits, born) = (defs.traits(def), Timer(world.tick));
    world.update(entity, |it: &mut Identity| (it.id, it.owner, it.born) = (traits.id, owner, born));
    if let Some(code) = traits.code {
        world[code.state].insert(entity);
    }
    defs.override_states(def).iter().for_each(|&state| _ = world[state].insert(entity));
    events.emit(|it: &mut Spawned| (it.entity, it.by, it.id) = (entity, owner, traits.id));
    Ok(entity)
}

/// Takes an entity out of play, with all that it holds.
pub fn despawn(population: &mut Population, events: &mut EventQueue, entity: Entity) {
    if !population.doom(entity) {
        return;
    }
    let Identity { id, owner, .. } = population.world.get(entity).unwrap_or_default();
    events.emit(|it: &mut Despawned| (it.entity, it.by, it.id) = (entity, owner, id));
    if let Some(effect) = population.world.get::<Effect>(entity) {
        refresh_health(population, effect.holder);
    }
    for index in 0..population.effects_of(entity).len() {
        despawn(population, events, population.effects_of(entity)[index]);
    }
}

/// Keeps each part on the team of its whole, and despawns those whose whole has gone.
pub fn tend_parts(population: &mut Population, events: &mut EventQueue) {
    for row in 0..population.world[Part::COLUMN].entities().len() {
        let part = population.world[Part::COLUMN].entities()[row];
        let (whole, world) = (population.whole_of(part), &mut population.world);
        match world.get::<Body>(whole).filter(|_| world.entities.is_alive(whole)) {
            Some(whole) => world.update(part, |body: &mut Body| body.team = whole.team),
            None => despawn(population, events, part),
        }
    }
}

/// Despawns all that does not come along to the next room.
pub fn leave_room(population: &mut Population, events: &mut EventQueue) {
    for spot in population.world.spots() {
        let entity = population.world.entity_at(spot);
        let stays =
            population.def_of_existing(entity).is_some_and(|it| population.defs[it].persistent);
        if !stays && population.world.get::<Effect>(entity).is_none() {
            despawn(population, events, entity);
        }
    }
}
