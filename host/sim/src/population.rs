//! Who is in play: the world's entities, each with its definition and what it holds.

use crate::definitions::{DefIndex, Definitions};
use crate::world::{ColumnId, TableId, World, slot_of};
use emberkeep_api::{Effect, Entity, Identity, Part};
use emberkeep_spatial::prefetch;

/// All but the world is worked out afresh after a reload or restore, or is empty between ticks.
pub struct Population {
    pub world: World,
    pub defs: Definitions,
    /// By slot. `None` while its mod is away: the entity lies dormant, unseen and untouched.
    def_by_slot: Vec<Option<DefIndex>>,
    /// By slot, in order of id. It reaches only as far as the last slot that has held anything.
    held_by_slot: Vec<Vec<Entity>>,
    /// The entities that can expire, and some that are gone.
    mortals: Vec<Entity>,
    expired: Vec<Entity>,
    /// These two would move rows under a running system, so they wait for [`Self::bury`].
    doomed: Vec<Entity>,
    removals: Vec<(ColumnId, Entity)>,
    /// The shots that were blocked since then.
    pub stopped: Vec<Entity>,
}

/// The entity's place in a table, which grows to have one.
fn entry<T: Default>(table: &mut Vec<T>, entity: Entity) -> &mut T {
    if slot_of(entity) >= table.len() {
        table.resize_with(slot_of(entity) + 1, T::default);
    }
    &mut table[slot_of(entity)]
}

impl Population {
    pub fn new(world: World) -> Self {
        let (defs, def_by_slot, held_by_slot, mortals, expired, doomed, removals, stopped) =
            Default::default();
        Self { world, defs, def_by_slot, held_by_slot, mortals, expired, doomed, removals, stopped }
    }

    /// Looks every entity up in other definitions, and returns the old ones.
    pub fn swap_definitions(&mut self, defs: Definitions) -> Definitions {
        let old = std::mem::replace(&mut self.defs, defs);
        self.mortals.clear();
        self.held_by_slot.iter_mut().for_each(Vec::clear);
        for spot in self.world.spots() {
            let (entity, id) = (self.world.entity_at(spot), self.world.read::<Identity>(spot).id);
            self.note_definition(entity, self.defs.find(id));
            if let Some(effect) = self.world.get::<Effect>(entity) {
                self.note_effect(effect.holder, entity);
            }
        }
        let Self { world, defs, def_by_slot, .. } = self;
        let home =
            |it| def_by_slot[slot_of(it)].map_or(TableId::Main, |def| defs.traits(def).table());
        world.sort_into_tables(home);
        old
    }

    pub fn note_definition(&mut self, entity: Entity, def: Option<DefIndex>) {
        *entry(&mut self.def_by_slot, entity) = def;
        if def.is_some_and(|def| self.defs.traits(def).expires) {
            self.mortals.push(entity);
        }
    }

    /// Sums of floats depend on their order, so it must not depend on how the list came about.
    pub fn note_effect(&mut self, holder: Entity, effect: Entity) {
        let key = |entity| self.world.get::<Identity>(entity).map(|identity| identity.id);
        let place = self.effects_of(holder).partition_point(|&held| key(held) < key(effect));
        entry(&mut self.held_by_slot, holder).insert(place, effect);
    }

    /// Starts bringing into the cache what any look-up of an entity begins with.
    #[inline]
    pub fn ask_for(&self, entity: Entity) {
        self.world.entities.ask_for(entity);
        prefetch(self.def_by_slot.get(slot_of(entity)));
    }

    /// The same for all their records.
    pub fn ask_for_all(&self, entities: impl Iterator<Item = Entity> + Clone) {
        if self.world.is_large() {
            entities.clone().for_each(|it| self.ask_for(it));
            self.world.ask_for_all(entities);
        }
    }

    /// The definition of an entity that is known to exist, unless it is dormant.
    #[inline]
    pub fn def_of_existing(&self, entity: Entity) -> Option<DefIndex> {
        *self.def_by_slot.get(slot_of(entity))?
    }

    /// The definition of an entity that is alive or doomed, and not dormant.
    #[inline]
    pub fn def_of(&self, entity: Entity) -> Option<DefIndex> {
        self.world.entities.spot_of(entity)?;
        self.def_of_existing(entity)
    }

    /// The definition of an entity that is alive, and not dormant.
    #[inline]
    pub fn def_of_living(&self, entity: Entity) -> Option<DefIndex> {
        self.world.entities.is_alive(entity).then(|| self.def_of_existing(entity))?
    }

    /// What an entity is a part of, or else the entity itself.
    #[inline]
    pub fn whole_of(&self, entity: Entity) -> Entity {
        self.world.get::<Part>(entity).map_or(entity, |part| part.whole)
    }

    /// What an existing entity holds, doomed and dormant ones included.
    #[inline]
    pub fn effects_of(&self, holder: Entity) -> &[Entity] {
        self.held_by_slot.get(slot_of(holder)).map_or(&[], Vec::as_slice)
    }

    /// Those of them that are in force, with their definitions. What goes with its holder stays in
    /// force to the end, so that it hears of the death.
    #[inline]
    pub fn effects_in_force(&self, holder: Entity) -> impl Iterator<Item = (Entity, DefIndex)> {
        let is_alive = |entity| self.world.entities.is_alive(entity);
        let held =
            self.effects_of(holder).iter().filter(move |&&it| is_alive(it) || !is_alive(holder));
        held.filter_map(|&it| Some((it, self.def_of_existing(it)?)))
    }

    /// Returns whether it was alive. It can be read until [`Self::bury`].
    pub fn doom(&mut self, entity: Entity) -> bool {
        let was_alive = entity != self.world.root && self.world.doom(entity);
        if was_alive {
            self.doomed.push(entity);
        }
        was_alive
    }

    pub fn remove_later(&mut self, column: ColumnId, entity: Entity) {
        self.removals.push((column, entity));
    }

    /// Carries out the removals and despawns that were waiting. No system may be running.
    pub fn bury(&mut self) {
        self.stopped.clear();
        for (column, entity) in self.removals.drain(..) {
            self.world[column].remove(entity);
        }
        for &entity in &self.doomed {
            if let Some(effect) = self.world.get::<Effect>(entity) {
                entry(&mut self.held_by_slot, effect.holder).retain(|&held| held != entity);
            }
        }
        self.world.destroy(&self.doomed);
        self.doomed.clear();
    }

    /// Visits what has outlived its `lifetime`, and the statuses that have worn off.
    pub fn for_each_expired(&mut self, mut visit: impl FnMut(&mut Self, Entity)) {
        self.mortals.retain(|&entity| self.world.entities.is_alive(entity));
        let mut expired = std::mem::take(&mut self.expired);
        let is_due = |&entity: &Entity| self.end_of(entity).is_some_and(|it| it <= self.world.tick);
        expired.extend(self.mortals.iter().copied().filter(is_due));
        // The list is in another order after a restore, and the rows are not.
        expired.sort_unstable_by_key(|&entity| self.world.entities.spot_of(entity));
        expired.drain(..).for_each(|entity| visit(self, entity));
        self.expired = expired;
    }

    /// The tick at which an entity expires.
    fn end_of(&self, entity: Entity) -> Option<u32> {
        let def = &self.defs[self.def_of_existing(entity)?];
        if def.kind.is_effect() {
            return Some(self.world.get::<Effect>(entity)?.until?.0);
        }
        Some(self.world.get::<Identity>(entity)?.born.0.saturating_add(def.lifetime?))
    }
}
