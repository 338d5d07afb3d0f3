//! Bodies that are one with another.

use super::Stage;
use crate::world::BuiltIn;
use emberkeep_api::{Body, Damage, Entity, Part, State};

impl Stage {
    /// What an entity is a part of, or else the entity itself.
    #[inline]
    pub fn whole_of(&self, entity: Entity) -> Entity {
        self.world.get::<Part>(entity).map_or(entity, |part| part.whole)
    }

    /// Makes a packed [`Damage`] the whole's before any handler sees it, so none sees it twice.
    pub fn pass_to_whole(&self, event: &mut [u8]) {
        let mut damage = Damage::read(event);
        (damage.part, damage.entity) = (damage.entity, self.whole_of(damage.entity));
        damage.write(event);
    }

    /// Keeps each part on the team of its whole, and despawns those whose whole has gone.
    pub fn tend_parts(&mut self) {
        for row in 0..self.world[Part::COLUMN].entities().len() {
            let part = self.world[Part::COLUMN].entities()[row];
            let whole = self.whole_of(part);
            match self.world.get::<Body>(whole).filter(|_| self.world.entities.is_alive(whole)) {
                Some(whole) => self.world.update(part, |body: &mut Body| body.team = whole.team),
                None => self.despawn(part),
            }
        }
    }
}
