//! Migrations that a mod supplies itself.

use super::caller::Caller;
use crate::program::{Program, Rows, System};
use crate::stage::Stage;
use crate::world::{Column, World};
use emberkeep_abi::Row;
use emberkeep_abi::declare::{Panic, Role};
use emberkeep_abi::schema::Schema;
use emberkeep_boundary::{Halt, LinkError, ModSlot, qualified};

/// Holds the old records while a mod reads them. No type can have this name.
const OLD_RECORDS: &str = "#old";

/// A mod's migration that fits what the world holds, with a copy of those records.
pub struct Due {
    mod_index: usize,
    number: u32,
    key: u64,
    old: Column,
}

impl Due {
    /// Must be called before the columns are migrated by name.
    pub fn find(mods: &[ModSlot], world: &World) -> Vec<Self> {
        let mut due = Vec::new();
        for (mod_index, slot) in mods.iter().enumerate() {
            let declarations = slot.code.declarations();
            for migration in &declarations.migrations {
                let Some(new) = declarations
                    .types
                    .iter()
                    .find(|it| (it.key, it.role) == (migration.key, Role::Component))
                else {
                    continue;
                };
                let name = qualified(&slot.id, &new.name);
                let Some(old) = world.find_column(&name).map(|column| &world[column]) else {
                    continue;
                };
                let is = |schema| {
                    old.schema().is_prefix_of(schema) && old.schema().size() == Schema::size(schema)
                };
                if is(&migration.from) && !is(&new.schema) && !old.entities().is_empty() {
                    due.push(Self {
                        mod_index,
                        number: migration.system,
                        key: migration.key,
                        old: old.clone(),
                    });
                }
            }
        }
        due
    }

    pub fn column(&self) -> &str {
        &self.old.name
    }

    /// Lets the mod finish what migration by name began.
    pub fn run(
        self,
        stage: &mut Stage,
        program: &Program,
        caller: &mut Caller,
    ) -> Result<(), LinkError> {
        let Self { mod_index, number, key, mut old } = self;
        let bound = &program.mods[mod_index];
        let row = |row| Row {
            entity: 0,
            actor: 0,
            tuning: [].as_ptr(),
            actor_row: 0,
            stacks: 0,
            rows: [row; _],
        };
        caller.rows.0 = [(0..old.entities().len() as u32).map(row).collect(), Vec::new()];
        caller.event.clear();
        let name = std::mem::replace(&mut old.name, OLD_RECORDS.into());
        let columns = vec![bound.components[&key], stage.population.world.lend_column(old)];
        let system = System {
            mod_index,
            number,
            salt: 0,
            rows: Rows::Components,
            columns,
            tuning_length: 0,
            can_split: false,
            superseded: Vec::new(),
            replaces: Vec::new(),
        };
        let outcome = caller.call(stage, program, &system, 0);
        stage.population.world.take_back_column();
        outcome.map(drop).map_err(|fault| {
            let failure = match fault.halt {
                Halt::Panic(Panic { file, line, message }) => {
                    format!("panicked at {file}:{line}: {message}")
                }
                Halt::Hang(why) | Halt::Crash(why) => format!("failed: {why}"),
            };
            LinkError {
                mod_id: bound.id.clone(),
                message: format!("its migration of `{name}` {failure}"),
            }
        })
    }
}
