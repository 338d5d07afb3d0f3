//! Checks a world that was read from a file, since all else relies on its invariants.

use super::{BuiltIn, CORE, Column, World, built_in_columns};
use emberkeep_api::{Effect, Identity, Room};
use emberkeep_spatial::Terrain;
use std::collections::BTreeSet;

/// Each column costs an index as long as the entity pool.
const MAX_COLUMNS: usize = 4096;

impl World {
    /// Checks it, and brings the API's own columns up to this version's schemas and order.
    pub fn accept(&mut self, terrain: &Terrain) -> Result<(), &'static str> {
        let require = |holds: bool, flaw| holds.then_some(()).ok_or(flaw);
        let alive = self.entities.count_if_sound().ok_or("the pool of entities is broken")?;
        let names: BTreeSet<_> = self.columns.iter().map(|column| &column.name).collect();
        require(names.len() == self.columns.len() && names.len() <= MAX_COLUMNS, "columns repeat")?;
        let is_sound = |it: &Column| it.is_sound(|entity| self.entities.is_alive(entity));
        require(self.columns.iter().all(is_sound), "a column is broken")?;
        self.reindex();

        let mut stored = std::mem::replace(&mut self.columns, built_in_columns());
        for column in &mut self.columns {
            if let Some(index) = stored.iter().position(|it| it.name == column.name) {
                let schema = std::mem::replace(column, stored.remove(index)).schema().clone();
                column.migrate(&schema);
            }
        }
        self.columns.extend(stored);

        let aligned = CORE.iter().all(|&column| self[column].entities() == self.all());
        require(aligned && self.all().len() == alive, "an entity lacks its body")?;
        let rules = self.get::<Identity>(self.root).map(|root| root.id);
        require(rules == Some(self.setup.rules), "the rules are missing")?;
        let mut effects =
            self[Effect::COLUMN].entities().iter().filter_map(|&it| self.get::<Effect>(it));
        let is_holder = |it| self.entities.is_alive(it) && self.get::<Effect>(it).is_none();
        require(effects.all(|effect| is_holder(effect.holder)), "an upgrade has no holder")?;
        let fits = |marker: &crate::catalog::MarkerPlan| {
            marker.obstacles.end as usize <= terrain.obstacles.len()
        };
        require(self.markers.iter().all(fits), "a door is missing")?;
        require(self.global::<Room>().start.is_finite(), "the room has no start")?;
        require(self.tick < u32::MAX / 2, "it is too old")
    }
}
