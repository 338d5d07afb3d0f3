//! Generational handles, from a pool with linked free lists.

use super::table::{Spot, TableId};
use bytemuck::{Pod, Zeroable};
use emberkeep_api::Entity;

/// The most entities that can exist at once.
pub const MAX_ENTITIES: usize = 1 << 19;

/// An entity's place in the pool: small, dense, and reused.
#[inline]
pub fn slot_of(entity: Entity) -> usize {
    (entity.0 >> 32) as usize
}

#[inline]
pub fn generation_of(entity: Entity) -> u32 {
    entity.0 as u32
}

const ALIVE: u32 = 1 << 31;
/// Despawned, but readable until the tick ends.
const DOOMED: u32 = 1 << 30;
const IN_USE: u32 = ALIVE | DOOMED;

#[repr(C)]
#[derive(Clone, Copy, Hash, Pod, Zeroable)]
pub struct Slot {
    /// From 1, so that no handle is zero.
    pub(super) generation: u32,
    /// A bit of [`IN_USE`] with the entity's spot, or else a link of a free list.
    pub(super) link: u32,
}

/// Each table reuses its own slots, so what is kept by slot for creatures stays close together.
#[derive(Default, Hash)]
pub struct Entities {
    pub(super) slots: Vec<Slot>,
    /// For each table. A link is one more than a slot's index, or zero at the end.
    pub(super) first_free: [u32; 2],
}

impl Entities {
    /// `None` at the limit.
    pub fn allocate(&mut self, spot: Spot) -> Option<Entity> {
        let mut list = spot.table() as usize;
        if self.first_free[list] == 0 && self.slots.len() < MAX_ENTITIES {
            self.slots.push(Slot::zeroed());
            self.first_free[list] = self.slots.len() as u32;
        } else if self.first_free[list] == 0 {
            list = 1 - list;
        }
        let index = self.first_free[list].checked_sub(1)?;
        let slot = &mut self.slots[index as usize];
        self.first_free[list] = slot.link;
        *slot =
            Slot { generation: slot.generation.checked_add(1).unwrap_or(1), link: ALIVE | spot.0 };
        Some(Entity(u64::from(index) << 32 | u64::from(slot.generation)))
    }

    #[inline]
    pub fn ask_for(&self, entity: Entity) {
        emberkeep_spatial::prefetch(self.slots.get(slot_of(entity)));
    }

    #[inline]
    fn link_of(&self, entity: Entity) -> u32 {
        let slot = self.slots.get(slot_of(entity));
        slot.filter(|it| it.generation == generation_of(entity)).map_or(0, |it| it.link)
    }

    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.link_of(entity) & ALIVE != 0
    }

    /// Where an entity is, if it is alive or doomed.
    #[inline]
    pub fn spot_of(&self, entity: Entity) -> Option<Spot> {
        let link = self.link_of(entity);
        (link & IN_USE != 0).then_some(Spot(link & !IN_USE))
    }

    pub(super) fn note_move(&mut self, entity: Entity, spot: Spot) {
        let link = &mut self.slots[slot_of(entity)].link;
        *link = *link & IN_USE | spot.0;
    }

    pub(super) fn doom(&mut self, living: Entity) {
        self.slots[slot_of(living)].link ^= ALIVE | DOOMED;
    }

    pub(super) fn free(&mut self, doomed: Entity, table: TableId) {
        let (slot, first) = (slot_of(doomed), &mut self.first_free[table as usize]);
        self.slots[slot].link = std::mem::replace(first, slot as u32 + 1);
    }

    /// Puts the entities of a stored world in their slots. `None` unless each has one of its own,
    /// and the free lists hold every other slot once.
    pub(super) fn seat(&mut self, all: impl Iterator<Item = (Spot, Entity)>) -> Option<()> {
        let mut is_seen = vec![false; self.slots.len()];
        let mut claim =
            |index: usize| (!std::mem::replace(is_seen.get_mut(index)?, true)).then_some(index);
        for (spot, entity) in all {
            let slot = &mut self.slots[claim(slot_of(entity))?];
            (slot.generation == generation_of(entity)).then_some(())?;
            slot.link = ALIVE | spot.0;
        }
        for mut link in self.first_free {
            while let Some(index) = link.checked_sub(1) {
                link = self.slots[claim(index as usize)?].link;
            }
        }
        (!is_seen.contains(&false) && self.slots.len() <= MAX_ENTITIES).then_some(())
    }
}
