//! What a running system can ask of the host: the functions behind the host table.

mod data;
mod entities;
mod output;
mod room;
pub mod script;
mod space;
mod store;
mod table;
mod variables;

use crate::program::{BoundMod, Program, System};
use crate::stage::Stage;
use crate::world::{BuiltIn, ColumnId};
use emberkeep_abi::{Column, Columns, Sink};
use emberkeep_api::{Body, Look, Motor, State};

pub use table::call;

/// The host's side of one call into a mod.
pub struct Services<'a> {
    stage: &'a mut Stage,
    caller: &'a BoundMod,
    mod_index: usize,
    own_columns: &'a [ColumnId],
    /// Where the mod looks for its columns.
    columns: &'a std::cell::Cell<Columns>,
    cancelled: bool,
}

impl<'a> Services<'a> {
    fn new(
        stage: &'a mut Stage,
        program: &'a Program,
        system: &'a System,
        columns: &'a std::cell::Cell<Columns>,
    ) -> Self {
        let (mod_index, own_columns) = (system.mod_index, &system.columns[..]);
        let caller = &program.mods[mod_index];
        Self { stage, caller, mod_index, own_columns, columns, cancelled: false }
    }

    /// Must follow anything that can add a row, since that can move a column.
    fn republish_columns(&mut self) {
        self.columns.set(locate_columns(self.stage, self.own_columns));
    }

    fn complain(&mut self, mistake: impl ToString) {
        self.stage.output.notices.problem(Some(&self.caller.id), mistake.to_string(), None);
    }

    /// Whether the caller may cause one more event. If not, it is told so.
    fn may_cause_event(&mut self) -> bool {
        let allowed = self.stage.events.spend().is_ok();
        if !allowed {
            self.complain(crate::events::Overflow);
        }
        allowed
    }
}

fn locate_columns(stage: &mut Stage, own_columns: &[ColumnId]) -> Columns {
    let world = &mut stage.world;
    let mut own = [Column { bytes: std::ptr::null_mut(), stride: 0 }; emberkeep_abi::MAX_COLUMNS];
    for (place, &column) in own.iter_mut().zip(own_columns) {
        *place = world[column].raw();
    }
    let [body, motor, look] = [Body::COLUMN, Motor::COLUMN, Look::COLUMN].map(|it| world[it].raw());
    Columns { body, motor, look, own }
}

#[inline]
fn answer<T: State>(sink: &mut Sink<'_>, record: &T) {
    crate::command::with_bytes(record, |bytes| sink.send(bytes));
}
