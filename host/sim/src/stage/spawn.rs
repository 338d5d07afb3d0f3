//! Entities coming and going.

use super::{Stage, entry};
use crate::catalog::stats;
use crate::definitions::{DefIndex, value_of};
use crate::world::MAX_ENTITIES;
use emberkeep_api::{
    Body, Despawned, Effect, Entity, Health, Id, Identity, Kind, Run, Shot, Spawned, Team, Timer,
    Vec2,
};

/// Why something was not spawned or given.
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

impl Stage {
    /// The definition `id`, if it is of a kind that can be `verb`.
    pub fn definition_for(
        &self,
        id: Id,
        fits: fn(Kind) -> bool,
        verb: &'static str,
    ) -> Result<DefIndex, Refusal> {
        let text = || self.world.names.text(emberkeep_api::Name(id.0)).unwrap_or("that id").into();
        let def = self.defs.find(id).ok_or_else(|| match self.defs.knows(id) {
            true => Refusal::Asset { name: text(), verb },
            false => Refusal::Undefined(text()),
        })?;
        let kind = self.defs.traits(def).kind;
        fits(kind).then_some(def).ok_or_else(|| Refusal::WrongKind { name: text(), kind, verb })
    }

    pub fn spawn(&mut self, id: Id, position: Vec2, owner: Entity) -> Result<Entity, Refusal> {
        let def = self.definition_for(id, Kind::is_physical, "spawned")?;
        let entity = self.create(def, owner)?;
        let kind = self.defs.traits(def).kind;
        let mut body = self.defs[def].body.0;
        body.position = position;
        let takes_sides = kind != Kind::Hero && (kind != Kind::Prop || body.team == Team::Neutral);
        if let Some(owner) = self.world.get::<Body>(owner).filter(|_| takes_sides) {
            body.team = owner.team;
        }
        if kind.is_creature() {
            body.position = self.open_place_for(&body);
        }
        body.previous = body.position;
        self.world.set(entity, &body);

        if let Some(max) = value_of(&self.defs[def].stats, stats::HEALTH) {
            let mut health = Health::default();
            (health.current, health.max) = (max, max);
            self.world.set(entity, &health);
        }
        match kind {
            Kind::Hero => self.world.update_global(|run: &mut Run| run.hero = entity),
            Kind::Shot => self.world.set(entity, &self.new_shot(def)),
            _ => {}
        }
        Ok(entity)
    }

    fn new_shot(&self, def: DefIndex) -> Shot {
        let mut shot = Shot::default();
        shot.damage = self.defs.base(def, stats::DAMAGE);
        shot.range = self.defs.base(def, stats::RANGE);
        shot.knockback = self.defs.base(def, stats::KNOCKBACK);
        shot.pierce = self.defs.base(def, stats::PIERCE) as u16;
        shot.bounces = self.defs.base(def, stats::BOUNCES) as u16;
        shot
    }

    /// What spawning and giving an effect share.
    pub(super) fn create(&mut self, def: DefIndex, owner: Entity) -> Result<Entity, Refusal> {
        let entity = self.world.create().ok_or(Refusal::Full)?;
        self.note_definition(entity, Some(def));
        let (traits, born) = (*self.defs.traits(def), Timer(self.world.tick));
        self.world.update(entity, |it: &mut Identity| {
            (it.id, it.owner, it.born) = (traits.id, owner, born);
        });
        if let Some(code) = traits.code {
            self.world[code.state].insert(entity);
        }
        self.events.emit(|it: &mut Spawned| (it.entity, it.by, it.id) = (entity, owner, traits.id));
        Ok(entity)
    }

    pub(super) fn note_definition(&mut self, entity: Entity, def: Option<DefIndex>) {
        *entry(&mut self.cache.defs, entity) = def;
        if def.is_some_and(|def| self.defs.traits(def).expires) {
            self.cache.mortals.push(entity);
        }
    }

    /// Takes an entity out of play. It can be read until [`Stage::bury`].
    pub fn despawn(&mut self, entity: Entity) {
        if entity == self.world.root || !self.world.entities.doom(entity) {
            return;
        }
        self.pending.doomed.push(entity);
        let Identity { id, owner, .. } = self.world.get(entity).unwrap_or_default();
        self.events.emit(|it: &mut Despawned| (it.entity, it.by, it.id) = (entity, owner, id));
        if let Some(effect) = self.world.get::<Effect>(entity) {
            self.refresh_health(effect.holder);
        }
        for index in 0..self.effects_of(entity).len() {
            self.despawn(self.effects_of(entity)[index]);
        }
    }

    /// Carries out the removals and despawns that were waiting. No system may be running.
    pub fn bury(&mut self) {
        for (column, entity) in self.pending.removals.drain(..) {
            self.world[column].remove(entity);
        }
        for entity in self.pending.doomed.drain(..) {
            if let Some(effect) = self.world.get::<Effect>(entity) {
                entry(&mut self.cache.effects, effect.holder).retain(|&held| held != entity);
            }
            self.world.destroy(entity);
        }
    }

    /// Despawns what has outlived its `lifetime`, and the statuses that have worn off.
    pub fn expire(&mut self) {
        self.cache.mortals.retain(|&entity| self.world.entities.is_alive(entity));
        let mut due = std::mem::take(&mut self.scratch.entities);
        let is_due = |&entity: &Entity| self.end_of(entity).is_some_and(|it| it <= self.world.tick);
        due.extend(self.cache.mortals.iter().copied().filter(is_due));
        // The list is in another order after a restore, and the rows are not.
        due.sort_unstable_by_key(|&entity| self.world.row_of(entity));
        due.drain(..).for_each(|entity| self.despawn(entity));
        self.scratch.entities = due;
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
