//! Migrations that a mod supplies itself.

use super::{Program, Rows, System};
use crate::services;
use crate::stage::Stage;
use crate::world::{Column, World};
use crate::{LinkError, ModSlot, Witness};
use emberkeep_abi::Row;
use emberkeep_abi::schema::Schema;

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
                let Some(new) = declarations.types.iter().find(|it| it.key == migration.key) else {
                    continue;
                };
                let name = super::link::qualified(&slot.id, &new.name);
                let Some(old) = world.find_column(&name).map(|column| &world[column]) else {
                    continue;
                };
                let is = |schema| {
                    old.schema().is_prefix_of(schema) && old.schema().size() == Schema::size(schema)
                };
                if is(&migration.from) && !is(&new.schema) {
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
        witness: &dyn Witness,
    ) -> Result<(), LinkError> {
        let Self { mod_index, number, key, mut old } = self;
        let bound = &program.mods[mod_index];
        let row = |row| Row {
            entity: 0,
            actor: 0,
            tuning: std::ptr::null(),
            actor_row: 0,
            stacks: 0,
            rows: [row; _],
        };
        let rows: Vec<_> = (0..old.entities().len() as u32).map(row).collect();
        let name = std::mem::replace(&mut old.name, OLD_RECORDS.into());
        let columns = vec![bound.components[&key], stage.world.lend_column(old)];
        let system = System { mod_index, number, salt: 0, rows: Rows::Components, columns };
        witness.running(Some((mod_index, number)));
        let result = services::call(stage, program, &system, &rows, &mut [], 0);
        witness.running(None);
        stage.world.take_back_column();
        result.map(drop).map_err(|panic| {
            let (file, line, message) = (panic.file, panic.line, panic.message);
            let message = format!("its migration of `{name}` panicked at {file}:{line}: {message}");
            LinkError { mod_id: bound.id.clone(), message }
        })
    }
}
