//! Making one call into a mod.

#![allow(unsafe_code)]

use super::rows::{Gathered, row_for};
use super::split::{MIN_ROWS, Parts};
use crate::notice::Fault;
use crate::observe::Stopwatch;
use crate::program::{Program, System};
use crate::services::{Services, Witness, locate_columns};
use crate::stage::Stage;
use crate::world::{BuiltIn, TableId, World};
use emberkeep_abi::{Column, Columns, FINISH, MAX_COLUMNS, Row};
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
    pub rows: Gathered,
    pub event: Vec<u8>,
    parts: Parts,
    spelling: String,
}

// SAFETY: the rows' pointers are used only within the call that they were written for.
unsafe impl Send for Caller {}

impl Caller {
    pub fn new() -> Self {
        let (instances, stopwatch, rows, event, parts, spelling) = Default::default();
        Self { instances, witness: Arc::new(()), stopwatch, rows, event, parts, spelling }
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
        let (started, mut cancelled) = (self.stopwatch.start(), false);
        for (table, rows) in
            TableId::ALL.into_iter().zip(&mut self.rows.0).filter(|it| !it.1.is_empty())
        {
            let job = Job { system, number: system.number, table };
            if system.can_split && rows.len() >= MIN_ROWS {
                line.call_in_parts(stage, job, rows, &mut self.parts, &mut self.spelling)?;
            } else {
                cancelled |=
                    line.call(stage, job, rows, &mut self.event, &mut self.spelling)?.cancelled;
            }
        }
        self.stopwatch.stop_system(system, started);
        Ok(cancelled)
    }
}

/// What a call is to run, and where its actors are.
#[derive(Clone, Copy)]
struct Job<'a> {
    system: &'a System,
    /// The system's, perhaps with the bit of a stage.
    number: u32,
    table: TableId,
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
        row.map_or(Ok(Called::default()), |(table, row)| {
            self.call(
                stage,
                Job { system, number: system.number, table },
                &mut [row],
                event,
                spelling,
            )
        })
    }

    /// Readies the rows to be written in place, and returns what keys their random numbers.
    #[inline]
    fn prepare(self, world: &mut World, Job { system, table, .. }: Job, rows: &[Row]) -> u64 {
        for row in rows.iter().take_while(|_| table == TableId::Shots) {
            let spot = table.spot(row.actor_row as usize);
            [Body::COLUMN, Motor::COLUMN].into_iter().for_each(|it| world.open_to_change(it, spot));
        }
        let key = [system.salt, u64::from(world.tick) << 32 | u64::from(self.serial)];
        xxh3_64_with_seed(key.map(u64::to_le_bytes).as_flattened(), world.setup.seed)
    }

    /// Runs stretches of the rows side by side, and then what each has left for later.
    fn call_in_parts(
        self,
        stage: &mut Stage,
        job: Job,
        rows: &mut [Row],
        parts: &mut Parts,
        spelling: &mut String,
    ) -> Result<(), Fault> {
        let (Job { system, table, .. }, world) = (job, &mut stage.population.world);
        let (bound, tick) = (&self.program.mods[system.mod_index], world.tick);
        let (salt, columns) =
            (self.prepare(world, job, rows), locate_columns(world, system, table));
        let blame = |system| bound.needs_witness.then(|| self.witness.running(system));
        blame(Some((system.mod_index, system.number)));
        // SAFETY: as for a whole call; and `can_split` says that no two rows share a record.
        let parts = unsafe { parts.run(stage, (bound, system), salt, columns, rows) };
        blame(None);
        for part in &mut *parts {
            part.complaints
                .drain(..)
                .for_each(|it| it.report(&bound.id, &mut stage.output.notices));
            let work = part.outcome.clone().map_err(|halt| Fault {
                mod_id: bound.id.clone(),
                halt,
                tick,
            })?;
            stage.ledger.note_call(system.mod_index, 0, work);
        }
        stage.ledger.note_call(system.mod_index, rows.len(), 0);
        let job = Job { number: job.number | FINISH, ..job };
        for part in parts.iter_mut().filter(|it| it.later != [0; _]) {
            self.call(stage, job, &mut rows[..1], &mut part.later, spelling)?;
        }
        Ok(())
    }

    #[inline]
    fn call(
        self,
        stage: &mut Stage,
        job: Job,
        rows: &mut [Row],
        event: &mut [u8],
        spelling: &mut String,
    ) -> Result<Called, Fault> {
        let (Job { system, number, table }, world) = (job, &mut stage.population.world);
        let (bound, tick, root) = (&self.program.mods[system.mod_index], world.tick, world.root.0);
        let salt = self.prepare(world, job, rows);
        let mut copies = bound.is_onlooker.then(|| Copies::of(world, job, rows, event));
        let (columns, event) = match &mut copies {
            Some(copies) => (copies.locate(world, job), &mut copies.event[..]),
            None => (locate_columns(world, system, table), event),
        };
        let columns = Cell::new(columns);
        let mut services = Services::new(stage, self, (system, table), &columns, spelling, event);
        let (own_columns, tuning_length) = (system.columns.len(), system.tuning_length);
        let (rows, columns) = (&*rows, &columns);
        let lent =
            Lent { tick, salt, world: root, rows, columns, own_columns, tuning_length, event };
        services.blame_caller(true);
        // SAFETY: linking checked that the columns, tuning and event are as long as the mod expects,
        // and no row moves or goes until the phase ends.
        let batch = unsafe { Batch::new(&mut services, lent) };
        let outcome = self.instances[system.mod_index].borrow_mut().run(number, batch);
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
    fn of(world: &World, Job { system, table, .. }: Job, rows: &mut [Row], event: &[u8]) -> Self {
        let mut records: [_; 3 + MAX_COLUMNS] = Default::default();
        let columns =
            [Body::COLUMN, Motor::COLUMN, Look::COLUMN].into_iter().chain(system.columns.clone());
        for (index, column) in columns.enumerate().filter(|it| !world[it.1].is_local) {
            let place = |row: &Row| index.checked_sub(3).map_or(row.actor_row, |own| row.rows[own]);
            let copy =
                rows.iter().flat_map(|row| world.record(column, table.spot(place(row) as usize)));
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

    fn locate(&mut self, world: &mut World, job: Job) -> Columns {
        let mut all = locate_columns(world, job.system, job.table);
        let places = [&mut all.body, &mut all.motor, &mut all.look].into_iter().chain(&mut all.own);
        for (place, copy) in places.zip(&mut self.records) {
            copy.iter_mut().for_each(|it| *place = Column { bytes: it.as_mut_ptr(), ..*place });
        }
        all
    }
}
