//! Choosing the rows for each system, and passing events through their handlers.

use super::Tick;
use crate::definitions::BehaviourId;
use crate::events::{EventId, HostEvent};
use crate::observe::Pass;
use crate::program::{EventType, Rows, System};
use crate::stage::Stage;
use crate::{Fault, services};
use emberkeep_abi::{MAX_COLUMNS, Row};
use emberkeep_api::{
    Damage, Died, Effect, Entity, Kind, Motor, Outcome, Phase, Run, RunEnded, State,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

impl Stage {
    /// The row for an entity, if it has the system's components and is not dormant.
    #[inline]
    fn row_for(&self, system: &System, entity: Entity) -> Option<Row> {
        let def = self.def_of(entity)?;
        let traits = self.defs.traits(def);
        let (mut actor, mut stacks) = (entity, 1);
        if let Rows::Behaviour { id, kind, .. } = system.rows {
            traits.code.filter(|code| code.behaviour == id)?;
            if kind.is_effect() {
                Effect { holder: actor, stacks, .. } = self.world.get(entity)?;
                self.def_of(actor)?;
            }
        }
        let mut rows = [0; MAX_COLUMNS];
        for (row, &column) in rows.iter_mut().zip(&system.columns) {
            *row = self.world[column].row_of(entity)? as u32;
        }
        let (tuning, actor_row) =
            (self.defs[def].tuning.as_ptr(), self.world.row_of(actor)? as u32);
        Some(Row { entity: entity.0, actor: actor.0, tuning, actor_row, stacks, rows })
    }

    /// A row for each living entity that the system is for.
    fn all_rows(&self, system: &System, rows: &mut Vec<Row>) {
        let columns = system.columns.iter().map(|&column| self.world[column].entities());
        let root = [self.world.root];
        let entities = columns.min_by_key(|entities| entities.len()).unwrap_or(&root);
        let living = entities.iter().filter(|&&entity| self.world.entities.is_alive(entity));
        rows.extend(living.filter_map(|&entity| self.row_for(system, entity)));
    }

    /// The rows of a behaviour that `party` is, or holds.
    fn rows_of_party(&self, system: &System, id: BehaviourId, party: Entity, rows: &mut Vec<Row>) {
        if self.def_of(party).is_none() {
            return;
        }
        rows.extend(self.row_for(system, party));
        for &held in self.effects_of(party) {
            let code = self.def_of_existing(held).and_then(|def| self.defs.traits(def).code);
            if code.is_some_and(|code| code.behaviour == id) && self.is_in_force(held, party) {
                rows.extend(self.row_for(system, held));
            }
        }
    }
}

impl Tick<'_> {
    /// Only the first `announced` entities take part: the rest were made during this phase, and
    /// their `Spawned` events are still queued.
    pub(super) fn run_system(
        &mut self,
        phase: Phase,
        system: &System,
        announced: usize,
    ) -> Result<(), Fault> {
        let (stage, rows) = (&*self.stage, &mut self.buffers.rows);
        rows.clear();
        stage.all_rows(system, rows);
        if stage.world.all().len() > announced {
            rows.retain(|row| stage.world.row_of(Entity(row.entity)) < Some(announced));
        }
        if let (Phase::Think, Rows::Behaviour { kind, .. }) = (phase, system.rows)
            && kind.is_creature()
        {
            let stun_of =
                |row: &Row| stage.world.read::<Motor>(row.actor_row as usize).stunned_until;
            rows.retain(|row| stun_of(row).0 <= stage.world.tick);
        }
        self.call(system, 0).map(drop)
    }

    /// Calls a system for the rows in the buffer, and returns whether it cancelled the event.
    fn call(&mut self, system: &System, serial: u32) -> Result<bool, Fault> {
        let super::Buffers { rows, event, .. } = &mut *self.buffers;
        if rows.is_empty() {
            return Ok(false);
        }
        let tick = self.stage.world.tick;
        let key = [system.salt, u64::from(tick) << 32 | u64::from(serial)].map(u64::to_le_bytes);
        let salt = xxh3_64_with_seed(key.as_flattened(), self.stage.world.setup.seed);
        let started = self.stage.output.stopwatch.start();
        self.witness.running(Some((system.mod_index, system.number)));
        let result = services::call(self.stage, self.program, system, rows, event, salt);
        self.witness.running(None);
        self.stage.output.stopwatch.stop(Pass::of(system), started);
        let mod_id = &self.program.mods[system.mod_index].id;
        result.map_err(|panic| Fault { mod_id: mod_id.clone(), panic, tick })
    }

    /// Empties the queue. Each event passes all modifiers, takes effect, then reaches observers.
    pub(super) fn dispatch_events(&mut self) -> Result<(), Fault> {
        'events: while let Some((id, serial)) = self.stage.events.pop(&mut self.buffers.event) {
            if id == Damage::ID {
                self.stage.pass_to_whole(&mut self.buffers.event);
            }
            if !self.stage.still_applies(id, &self.buffers.event) {
                continue;
            }
            let event = &self.program.events[id.0 as usize];
            let is_journaled = self.stage.output.journal.is_on() && self.open_entry(id);
            for modifier in &event.modifiers {
                let cancelled = self.handle(event, modifier, serial)?;
                if is_journaled {
                    self.note_modifier(id, modifier, cancelled);
                }
                if cancelled {
                    self.stage.cancelled(id, &self.buffers.event);
                    continue 'events;
                }
            }
            if is_journaled {
                self.close_entry(id, false);
            }
            self.stage.take_effect(id, &self.buffers.event);
            for observer in &event.observers {
                self.handle(event, observer, serial)?;
            }
        }
        self.stage.follow_variables();
        Ok(())
    }

    fn handle(&mut self, event: &EventType, system: &System, serial: u32) -> Result<bool, Fault> {
        let rows = &mut self.buffers.rows;
        rows.clear();
        if self.program.mods[system.mod_index].code.is_spent(self.stage.world.tick) {
            return Ok(false);
        }
        match system.rows {
            Rows::Behaviour { id, kind, caused } if kind != Kind::Rules => {
                match if caused { event.by } else { event.entity } {
                    Some(offset) => {
                        let party = Entity::read(&self.buffers.event[offset..]);
                        self.stage.rows_of_party(system, id, party, rows);
                    }
                    // An event that names nobody happens to everybody.
                    None if !caused => self.stage.all_rows(system, rows),
                    None => {}
                }
            }
            _ => self.stage.all_rows(system, rows),
        }
        self.call(system, serial)
    }
}

/// The host's part in the events that it acts on.
impl Stage {
    /// An earlier event of the same tick may have made this one moot.
    fn still_applies(&self, id: EventId, event: &[u8]) -> bool {
        match id {
            Damage::ID => self.is_vulnerable(Damage::read(event).entity),
            Died::ID => self.world.entities.is_alive(Died::read(event).entity),
            RunEnded::ID => self.world.global::<Run>().outcome == Outcome::Running,
            _ => true,
        }
    }

    fn take_effect(&mut self, id: EventId, event: &[u8]) {
        match id {
            Damage::ID => self.take_damage(&Damage::read(event)),
            Died::ID => self.despawn(Died::read(event).entity),
            RunEnded::ID => {
                self.world
                    .update_global(|run: &mut Run| run.outcome = RunEnded::read(event).outcome);
            }
            _ => {}
        }
    }

    fn cancelled(&mut self, id: EventId, event: &[u8]) {
        if id == Died::ID {
            self.spare(Died::read(event).entity);
        }
    }
}
