//! Running a phase's systems, and passing events through their handlers.

use super::caller::Caller;
use super::rows;
use crate::combat;
use crate::notice::Fault;
use crate::observe::Journal;
use crate::program::{EventType, Program, System};
use crate::reload::follow_variables;
use crate::stage::Stage;
use crate::world::TableId;
use emberkeep_api::{Entity, Phase};

/// Decides which of the mods' code runs when.
pub struct Dispatcher<'a> {
    pub program: &'a Program,
    pub caller: &'a mut Caller,
    pub journal: &'a mut Journal,
}

impl Dispatcher<'_> {
    pub fn phase(&mut self, stage: &mut Stage, phase: Phase) -> Result<(), Fault> {
        self.events(stage)?;
        let announced = TableId::ALL.map(|it| stage.population.world.table(it).len());
        for system in self.program.systems(phase) {
            self.caller.rows.clear();
            self.caller.event.clear();
            rows::for_phase(&stage.population, system, phase, announced, &mut self.caller.rows);
            self.call(stage, system, 0)?;
        }
        self.events(stage)
    }

    /// Runs all the phases of the presentation mods.
    pub fn present(&mut self, stage: &mut Stage) -> Result<(), Fault> {
        let systems = self.program.presenters.values().flatten();
        systems.clone().for_each(|it| self.caller.refill(it.mod_index));
        for system in systems.clone() {
            self.caller.rows.clear();
            self.caller.event.clear();
            rows::for_phase(
                &stage.population,
                system,
                Phase::Draw,
                [usize::MAX; 2],
                &mut self.caller.rows,
            );
            self.call(stage, system, 0)?;
        }
        // The next tick has the same number.
        systems.for_each(|it| self.caller.refill(it.mod_index));
        Ok(())
    }

    /// Empties the queue. Each event passes all modifiers, takes effect, then reaches observers.
    pub fn events(&mut self, stage: &mut Stage) -> Result<(), Fault> {
        'events: while let Some((id, serial)) = stage.events.pop(&mut self.caller.event) {
            if !combat::admit(&stage.population, id, &mut self.caller.event) {
                continue;
            }
            let event = &self.program.events[id.0 as usize];
            let is_journaled = self.journal.is_on()
                && self.journal.open(&stage.population, id, &self.caller.event);
            for modifier in &event.modifiers {
                let cancelled = self.handle(stage, event, modifier, serial)?;
                let (population, record) = (&mut stage.population, &self.caller.event);
                if is_journaled {
                    let ran_for = self.caller.rows.first().filter(|_| !modifier.columns.is_empty());
                    let (program, ran_for) = (self.program, ran_for.map(|row| Entity(row.entity)));
                    self.journal.note(
                        population,
                        event,
                        record,
                        (program, modifier, ran_for),
                        cancelled,
                    );
                }
                if cancelled {
                    combat::cancel(population, id, record);
                    continue 'events;
                }
            }
            if is_journaled {
                self.journal.close(&stage.population, event, &self.caller.event, false);
            }
            combat::take_effect(&mut stage.population, &mut stage.events, id, &self.caller.event);
            for observer in &event.observers {
                self.handle(stage, event, observer, serial)?;
            }
        }
        follow_variables(&mut stage.population, &mut stage.output.notices);
        Ok(())
    }

    fn handle(
        &mut self,
        stage: &mut Stage,
        event: &EventType,
        system: &System,
        serial: u32,
    ) -> Result<bool, Fault> {
        let (caller, population) = (&mut *self.caller, &stage.population);
        caller.rows.clear();
        if !caller.is_spent(system, population.world.tick) {
            rows::for_event(population, system, event, &caller.event, &mut caller.rows);
        }
        self.call(stage, system, serial)
    }

    /// Calls a system for the rows that were gathered, and returns whether it cancelled the event.
    #[inline]
    fn call(&mut self, stage: &mut Stage, system: &System, serial: u32) -> Result<bool, Fault> {
        if self.caller.rows.first().is_none() {
            return Ok(false);
        }
        self.caller.call(stage, self.program, system, serial)
    }
}
