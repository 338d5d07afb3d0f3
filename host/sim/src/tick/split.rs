//! Running stretches of one system's rows side by side.

#![allow(unsafe_code)]

use crate::program::{BoundMod, System};
use crate::queries::{Queries, Space};
use crate::services::{Complaint, Lookout};
use crate::share::Tasks;
use crate::stage::Stage;
use emberkeep_abi::{Columns, Row};
use emberkeep_boundary::{Halt, Lent, Part};
use std::cell::Cell;

const ROWS_PER_PART: usize = 512;
/// Fewer rows are run in one call. It does not depend on the threads, so neither does any count.
pub const MIN_ROWS: usize = 2 * ROWS_PER_PART;

/// One stretch's buffers, and what came of it.
pub struct Stretch {
    queries: Queries,
    pub complaints: Vec<Complaint>,
    /// With the host's work.
    pub outcome: Result<u64, Halt>,
    /// The mod's own handle on what it has left for later, or zero.
    pub later: [u8; 8],
}

impl Default for Stretch {
    fn default() -> Self {
        let (queries, complaints, later) = Default::default();
        Self { queries, complaints, outcome: Ok(0), later }
    }
}

#[derive(Default)]
pub struct Parts(Tasks<Stretch>);

struct Shared<'a>(Columns, &'a [Row]);

// SAFETY: the promise of `Parts::run`.
unsafe impl Sync for Shared<'_> {}

impl Parts {
    /// # Safety
    /// The rows and columns must be as for a `Batch`. No row may have a record that another has, or
    /// that a [`Lookout`] reads.
    pub unsafe fn run(
        &mut self,
        Stage { population, site, view, .. }: &Stage,
        (caller, system): (&BoundMod, &System),
        salt: u64,
        columns: Columns,
        rows: &[Row],
    ) -> &mut [Stretch] {
        let (shared, tick, world) =
            (&Shared(columns, rows), population.world.tick, population.world.root.0);
        self.0.run(rows.len(), ROWS_PER_PART, move |range, stretch| {
            let (Shared(columns, rows), work) = (shared, &Cell::new(0));
            let Stretch { queries, complaints, outcome, later } = stretch;
            let mut host =
                Lookout::new(Space { population, site, view, work }, queries, caller, complaints);
            *later = [0; _];
            let (rows, columns) = (&rows[range], &Cell::new(*columns));
            let (own_columns, tuning_length) = (system.columns.len(), system.tuning_length);
            let lent =
                Lent { tick, salt, world, rows, columns, own_columns, tuning_length, event: later };
            // SAFETY: the caller's promise.
            let part = unsafe { Part::new(&mut host, lent) };
            *outcome = caller.code.run_part(system.number, part).map(|()| work.get());
        })
    }
}
