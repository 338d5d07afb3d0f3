//! Entities, their components and their events.

use super::{Services, answer};
use crate::world::ColumnId;
use emberkeep_abi::{Place, Sink};
use emberkeep_api::{Entity, Id, Name, Vec2};

impl Services<'_> {
    fn place(&mut self, column: Option<ColumnId>, entity: u64) -> Place {
        let record = column.and_then(|column| {
            let column = &mut self.stage.world[column];
            let (row, raw) = (column.row_of(Entity(entity))?, column.raw());
            Some((raw.bytes.wrapping_add(row * raw.stride), raw.stride as u32))
        });
        let (bytes, length) = record.unwrap_or_default();
        Place { bytes, length, declared: column.is_some() }
    }

    fn column(&self, key: u64) -> Option<ColumnId> {
        self.caller.components.get(&key).copied()
    }

    pub(super) fn component(&mut self, key: u64, entity: u64) -> Place {
        self.place(self.column(key), entity)
    }

    pub(super) fn insert(&mut self, key: u64, entity: u64) -> Place {
        let (column, world) = (self.column(key), &mut self.stage.world);
        if let Some(column) = column.filter(|_| world.row_of(Entity(entity)).is_some()) {
            let before = world[column].entities().len();
            if world[column].insert(Entity(entity)) == before {
                self.republish_columns();
            }
        }
        self.place(column, entity)
    }

    pub(super) fn remove(&mut self, key: u64, entity: u64) -> bool {
        let Some(column) = self.column(key) else { return false };
        self.stage.pending.removals.push((column, Entity(entity)));
        true
    }

    pub(super) fn entities(&mut self, key: u64, mut sink: Sink<'_>) -> bool {
        let Some(column) = self.column(key) else { return false };
        let entities = self.stage.world[column].entities().iter();
        for entity in entities.filter(|&&entity| self.stage.def_of_living(entity).is_some()) {
            answer(&mut sink, entity);
        }
        true
    }

    pub(super) fn spawn(&mut self, id: u64, x: f32, y: f32, owner: u64) -> u64 {
        if !self.may_cause_event() {
            return Entity::NONE.0;
        }
        let spawned = self.stage.spawn(Id(id), Vec2::new(x, y), Entity(owner));
        self.republish_columns();
        spawned.map_err(|refusal| self.complain(refusal)).unwrap_or_default().0
    }

    pub(super) fn attach(&mut self, holder: u64, id: u64, ticks: u32, by: u64) -> u64 {
        if !self.may_cause_event() {
            return Entity::NONE.0;
        }
        let ticks = (ticks > 0).then_some(ticks);
        let attached = self.stage.attach(Entity(holder), Id(id), ticks, Entity(by));
        self.republish_columns();
        attached.map_err(|refusal| self.complain(refusal)).unwrap_or_default().0
    }

    pub(super) fn despawn(&mut self, entity: u64) {
        self.stage.despawn(Entity(entity));
    }

    pub(super) fn is_alive(&mut self, entity: u64) -> bool {
        self.stage.def_of_living(Entity(entity)).is_some()
    }

    pub(super) fn effects(&mut self, holder: u64, mut sink: Sink<'_>) {
        if self.stage.def_of(Entity(holder)).is_some() {
            let held = self.stage.effects_of(Entity(holder)).iter();
            for effect in held.filter(|&&effect| self.stage.def_of_living(effect).is_some()) {
                answer(&mut sink, effect);
            }
        }
    }

    pub(super) fn stat(&mut self, entity: u64, name: u64) -> f32 {
        self.stage.defs.if_declared(Name(name), self.stage.stat(Entity(entity), Name(name)))
    }

    pub(super) fn emit(&mut self, key: u64, event: &[u8]) -> bool {
        let Some(&id) = self.caller.events.get(&key) else { return false };
        if self.may_cause_event() {
            self.stage.events.send(id, event);
        }
        true
    }

    pub(super) fn cancel(&mut self) {
        self.cancelled = true;
    }
}
