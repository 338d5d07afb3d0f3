//! Upgrades and statuses, and the stats that they change.
//!
//! A stat is never stored. It is worked out from the definitions, so a reload reaches upgrades that
//! are already held.

use super::spawn::Refusal;
use super::{Stage, entry};
use crate::catalog::stats;
use crate::definitions::{DefIndex, Motion, value_of};
use crate::world::slot_of;
use emberkeep_api::{Effect, Entity, Health, Id, Identity, Kind, Name, Timer, math};

impl Stage {
    /// What an existing entity holds, doomed and dormant ones included.
    #[inline]
    pub fn effects_of(&self, holder: Entity) -> &[Entity] {
        self.cache.effects.get(slot_of(holder)).map_or(&[], Vec::as_slice)
    }

    /// What goes with its holder stays in force to the end, so that it hears of the death.
    #[inline]
    pub fn is_in_force(&self, held: Entity, holder: Entity) -> bool {
        self.world.entities.is_alive(held) || !self.world.entities.is_alive(holder)
    }

    /// Adds a stack for `ticks`, or for good. Gives [`Entity::NONE`] if the holder is gone.
    pub fn attach(
        &mut self,
        holder: Entity,
        id: Id,
        ticks: Option<u32>,
        by: Entity,
    ) -> Result<Entity, Refusal> {
        let def = self.definition_for(id, Kind::is_effect, "given or inflicted")?;
        let holder = self.whole_of(holder);
        if self.def_of_living(holder).is_none() || self.world.get::<Effect>(holder).is_some() {
            return Ok(Entity::NONE);
        }
        let until = ticks.map(|ticks| Timer(self.world.tick.saturating_add(ticks)));
        let held = self.effects_of(holder).iter().find(|&&it| self.def_of_living(it) == Some(def));
        let entity = match held.copied() {
            Some(entity) => entity,
            None => {
                let entity = self.create(def, by)?;
                let mut effect = Effect::default();
                (effect.holder, effect.until) = (holder, until);
                self.world.set(entity, &effect);
                self.note_effect(holder, entity);
                entity
            }
        };
        let max_stacks = self.defs[def].max_stacks;
        self.world.update(entity, |effect: &mut Effect| {
            effect.stacks = effect.stacks.saturating_add(1).min(max_stacks);
            effect.until = effect.until.zip(until).map(|(old, new)| old.max(new));
        });
        self.refresh_health(holder);
        Ok(entity)
    }

    /// Sums of floats depend on their order, so it must not depend on how the list came about.
    pub(super) fn note_effect(&mut self, holder: Entity, effect: Entity) {
        let key = |entity| self.world.get::<Identity>(entity).map(|identity| identity.id);
        let place = self.effects_of(holder).partition_point(|&held| key(held) < key(effect));
        entry(&mut self.cache.effects, holder).insert(place, effect);
    }

    pub fn stat(&self, entity: Entity, stat: Name) -> f32 {
        let Some(def) = self.def_of(entity) else { return 0.0 };
        let base = self.defs.base(def, stat);
        let (mut added, mut factor) = (0.0, 1.0);
        for &held in self.effects_of(entity) {
            let def = self.def_of_existing(held).filter(|_| self.is_in_force(held, entity));
            let Some(def) = def else { continue };
            let stacks = || self.world.get::<Effect>(held).map_or(0.0, |it| it.stacks as f32);
            if let Some(each) = value_of(&self.defs[def].add, stat) {
                added += each * stacks();
            }
            if let Some(each) = value_of(&self.defs[def].multiply, stat) {
                factor *= math::pow(each, stacks());
            }
        }
        if (added, factor) == (0.0, 1.0) {
            base
        } else {
            self.defs.clamp(stat, (base + added) * factor)
        }
    }

    #[inline]
    pub fn motion(&self, entity: Entity, def: DefIndex) -> Motion {
        if self.effects_of(entity).is_empty() {
            return self.defs.traits(def).motion;
        }
        Motion::from_stats(|stat| self.stat(entity, stat))
    }

    /// The `health` stat, if its definition has one.
    pub(super) fn max_health(&self, entity: Entity) -> Option<f32> {
        value_of(&self.defs[self.def_of_living(entity)?].stats, stats::HEALTH)?;
        Some(self.stat(entity, stats::HEALTH))
    }

    /// New maximum health comes full.
    pub(super) fn refresh_health(&mut self, entity: Entity) {
        let Some(max) = self.max_health(entity) else { return };
        self.world.update(entity, |health: &mut Health| {
            health.current = (health.current + (max - health.max).max(0.0)).min(max);
            health.max = max;
        });
    }
}
