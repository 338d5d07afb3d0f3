//! Making one call into a mod.

#![allow(unsafe_code)]

use super::rows::row_for;
use crate::notice::Fault;
use crate::observe::Stopwatch;
use crate::program::{Program, System};
use crate::services::{Services, Witness, locate_columns};
use crate::stage::Stage;
use crate::world::{BuiltIn, World};
use emberkeep_abi::{Column, Columns, MAX_COLUMNS, Row};
use emberkeep_api::{Body, Entity, Look, Motor};
use emberkeep_boundary::{Batch, HostSide, Instance, Lent};
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Holds each mod's instance, and what the next call is to be given.
pub struct Caller {
    /// One can call another, through an override.
    instances: Vec<RefCell<Box<dyn Instance>>>,
    witness: Arc<dyn Witness>,
    pub stopwatch: Stopwatch,
    /// They must be the rows of the system that is called next, and `event` of its type.
    pub rows: Vec<Row>,
    pub event: Vec<u8>,
    spelling: String,
}

// SAFETY: the rows' pointers are used only within the call that they were written for.
unsafe impl Send for Caller {}

impl Caller {
    pub fn new() -> Self {
        let (instances, stopwatch, rows, event, spelling) = Default::default();
        Self { instances, witness: Arc::new(()), stopwatch, rows, event, spelling }
    }

    /// Calls the mods of this program from now on.
    pub fn start(&mut self, program: &Program, witness: Arc<dyn Witness>) {
        self.instances = program.mods.iter().map(|it| it.code.clone().start().into()).collect();
        self.witness = witness;
    }

    #[inline]
    pub fn is_spent(&self, system: &System, tick: u32) -> bool {
        self.instances[system.mod_index].borrow().is_spent(tick)
    }

    pub fn refill(&mut self, mod_index: usize) {
        self.instances[mod_index].get_mut().refill();
    }

    /// Runs a system for the rows, and returns whether it cancelled the event. `serial` is the
    /// event's number within the tick.
    pub fn call(
        &mut self,
        stage: &mut Stage,
        program: &Program,
        system: &System,
        serial: u32,
    ) -> Result<bool, Fault> {
        let line = Line { program, instances: &self.instances, witness: &*self.witness, serial };
        let started = self.stopwatch.start();
        let outcome = line.call(stage, system, &mut self.rows, &mut self.event, &mut self.spelling);
        self.stopwatch.stop_system(system, started);
        outcome.map(|it| it.cancelled)
    }
}

/// The way to the mods' code, for one phase or event.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub program: &'a Program,
    instances: &'a [RefCell<Box<dyn Instance>>],
    pub witness: &'a dyn Witness,
    serial: u32,
}

#[derive(Default)]
pub struct Called {
    pub cancelled: bool,
    pub steps: u64,
}

impl Line<'_> {
    /// Runs a system for one entity, from within another. It does nothing if its mod is that one.
    pub fn call_within(
        self,
        stage: &mut Stage,
        system: &System,
        entity: Entity,
        event: &mut [u8],
        spelling: &mut String,
    ) -> Result<Called, Fault> {
        let is_free = self.instances[system.mod_index].try_borrow_mut().is_ok();
        let row = row_for(&stage.population, system, entity).filter(|_| is_free);
        row.map_or(Ok(Called::default()), |row| {
            self.call(stage, system, &mut [row], event, spelling)
        })
    }

    #[inline]
    fn call(
        self,
        stage: &mut Stage,
        system: &System,
        rows: &mut [Row],
        event: &mut [u8],
        spelling: &mut String,
    ) -> Result<Called, Fault> {
        let (world, bound) = (&mut stage.population.world, &self.program.mods[system.mod_index]);
        let (tick, root) = (world.tick, world.root.0);
        let key =
            [system.salt, u64::from(tick) << 32 | u64::from(self.serial)].map(u64::to_le_bytes);
        let salt = xxh3_64_with_seed(key.as_flattened(), world.setup.seed);
        let mut copies = bound.is_onlooker.then(|| Copies::of(world, system, rows, event));
        let (columns, event) = match &mut copies {
            Some(copies) => (copies.locate(world, system), &mut copies.event[..]),
            None => (locate_columns(world, system), event),
        };
        let columns = Cell::new(columns);
        let mut services = Services::new(stage, self, system, &columns, spelling, event);
        let (own_columns, tuning_length) = (system.columns.len(), system.tuning_length);
        let (rows, columns) = (&*rows, &columns);
        let lent =
            Lent { tick, salt, world: root, rows, columns, own_columns, tuning_length, event };
        services.blame_caller(true);
        // SAFETY: linking checked that the columns, tuning and event are as long as the mod expects,
        // and no row moves or goes until the phase ends.
        let batch = unsafe { Batch::new(&mut services, lent) };
        let outcome = self.instances[system.mod_index].borrow_mut().run(system.number, batch);
        services.blame_caller(false);
        services.close_groups();
        let (cancelled, work) = (services.cancelled, services.take_work());
        services.fault.take().map_or(Ok(()), |fault| Err(*fault))?;
        let steps =
            work + outcome.map_err(|halt| Fault { mod_id: bound.id.clone(), halt, tick })?;
        stage.ledger.note_call(system.mod_index, rows.len(), steps);
        Ok(Called { cancelled, steps })
    }
}

/// What a presentation mod is lent in place of the world's records, since a library writes in place.
struct Copies {
    /// `Body`, `Motor` and `Look`, then each column of the system's that is not the mod's own.
    records: [Option<Vec<u8>>; 3 + MAX_COLUMNS],
    event: Vec<u8>,
}

impl Copies {
    /// Makes the rows those of the copies.
    fn of(world: &World, system: &System, rows: &mut [Row], event: &[u8]) -> Self {
        let mut records: [_; 3 + MAX_COLUMNS] = Default::default();
        let columns =
            [Body::COLUMN, Motor::COLUMN, Look::COLUMN].into_iter().chain(system.columns.clone());
        for (index, column) in columns.enumerate().filter(|it| !world[it.1].is_local) {
            let place = |row: &Row| index.checked_sub(3).map_or(row.actor_row, |own| row.rows[own]);
            let copy = rows.iter().flat_map(|row| world[column].record(place(row) as usize));
            records[index] = Some(copy.copied().collect());
        }
        for (row, number) in rows.iter_mut().zip(0..) {
            row.actor_row = number;
            row.rows
                .iter_mut()
                .zip(&records[3..])
                .filter(|it| it.1.is_some())
                .for_each(|it| *it.0 = number);
        }
        Self { records, event: event.into() }
    }

    fn locate(&mut self, world: &mut World, system: &System) -> Columns {
        let mut all = locate_columns(world, system);
        let places = [&mut all.body, &mut all.motor, &mut all.look].into_iter().chain(&mut all.own);
        for (place, copy) in places.zip(&mut self.records) {
            copy.iter_mut().for_each(|it| *place = Column { bytes: it.as_mut_ptr(), ..*place });
        }
        all
    }
}
