//! What queries need in order to see the shots as they were, with no copy of them all.

use super::entities::slot_of;
use emberkeep_api::{Body, Entity};

/// The shots that have come, gone or been open to change since a moment.
#[derive(Default)]
pub struct Trail {
    /// Each with its body as it was then, unless it is newer.
    pub changed: Vec<(Entity, Option<Body>)>,
    /// By slot.
    is_changed: Vec<bool>,
}

impl Trail {
    #[inline]
    pub fn has(&self, entity: Entity) -> bool {
        self.is_changed.get(slot_of(entity)) == Some(&true)
    }

    #[inline]
    pub fn add(&mut self, entity: Entity, body: Option<Body>) {
        self.is_changed.resize(self.is_changed.len().max(slot_of(entity) + 1), false);
        self.is_changed[slot_of(entity)] = true;
        self.changed.push((entity, body));
    }

    /// Makes now the moment.
    pub fn clear(&mut self) {
        let used = self.changed.len();
        self.changed.drain(..).for_each(|(entity, _)| self.is_changed[slot_of(entity)] = false);
        // What a burst of spawns has taken is given back.
        self.changed.shrink_to(4 * used + (1 << 14));
    }
}
