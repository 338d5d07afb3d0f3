//! Generational handles, from a pool with a linked free list.

use emberkeep_api::Entity;
use serde::{Deserialize, Serialize};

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

#[derive(Clone, Copy, Hash, PartialEq, Serialize, Deserialize)]
enum Life {
    Alive,
    /// Despawned, but readable until the tick ends.
    Doomed,
    Free {
        next: Option<u32>,
    },
}

#[derive(Clone, Copy, Hash, Serialize, Deserialize)]
struct Slot {
    /// From 1, so that no handle is zero.
    generation: u32,
    life: Life,
}

#[derive(Clone, Default, Hash, Serialize, Deserialize)]
pub struct Entities {
    slots: Vec<Slot>,
    first_free: Option<u32>,
}

impl Entities {
    /// `None` at the limit.
    pub fn allocate(&mut self) -> Option<Entity> {
        let index = match self.first_free {
            Some(index) => index as usize,
            None if self.slots.len() == MAX_ENTITIES => return None,
            None => {
                self.slots.push(Slot { generation: 0, life: Life::Free { next: None } });
                self.slots.len() - 1
            }
        };
        let slot = &mut self.slots[index];
        let Life::Free { next } = slot.life else { unreachable!("the free list holds free slots") };
        self.first_free = next;
        *slot = Slot { generation: slot.generation.checked_add(1).unwrap_or(1), life: Life::Alive };
        Some(Entity((index as u64) << 32 | u64::from(slot.generation)))
    }

    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        let slot = self.slots.get(slot_of(entity));
        slot.is_some_and(|it| it.generation == generation_of(entity) && it.life == Life::Alive)
    }

    /// Returns whether it was alive.
    pub fn doom(&mut self, entity: Entity) -> bool {
        let alive = self.is_alive(entity);
        if alive {
            self.slots[slot_of(entity)].life = Life::Doomed;
        }
        alive
    }

    /// How many are alive, if the free list holds every other slot once.
    pub fn count_if_sound(&self) -> Option<usize> {
        let alive = self.slots.iter().filter(|slot| slot.life == Life::Alive).count();
        let mut next = self.first_free;
        for _ in alive..self.slots.len() {
            let Life::Free { next: after } = self.slots.get(next? as usize)?.life else {
                return None;
            };
            next = after;
        }
        (next.is_none() && self.slots.len() <= MAX_ENTITIES).then_some(alive)
    }

    pub fn free(&mut self, doomed: Entity) {
        let slot = &mut self.slots[slot_of(doomed)];
        debug_assert!(slot.life == Life::Doomed);
        slot.life = Life::Free { next: self.first_free.replace(slot_of(doomed) as u32) };
    }
}
