//! The data of a set of mods, checked and resolved.

use crate::explain::json_schema::{self, SchemaOf};
use crate::explain::review::{self, Change};
use crate::explain::tunable::{self, Tunable};
use crate::keys::find_typed;
use crate::sound::Sound;
use crate::sprites::Sheet;
use crate::values::{Patched, Values};
use emberkeep_api::{Id, Kind};
use emberkeep_catalog::{Catalog, Def};
use emberkeep_files::Problem;
use emberkeep_maps::Map;
use emberkeep_text::{Font, Translation};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// All the data of a set of mods.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// The simulation's part.
    pub catalog: Arc<Catalog>,
    /// Sprites. One that has not changed keeps its `Arc` across reloads.
    pub sheets: BTreeMap<Id, Arc<Sheet>>,
    /// Sounds, undecoded.
    pub sounds: BTreeMap<Id, Arc<Sound>>,
    /// Catalogues, in load order.
    pub translations: Vec<Arc<Translation>>,
    /// Fonts, in load order.
    pub fonts: Vec<Arc<Font>>,
    /// The map of each room.
    pub maps: BTreeMap<Id, Arc<Map>>,
    /// What stops nothing but may not be meant, such as two mods overwriting one value.
    pub warnings: Vec<Problem>,
    pub(crate) values: Arc<Values>,
}

impl Content {
    /// The definition with this id.
    pub fn definition(&self, id: Id) -> Option<&Def> {
        self.catalog.definitions.iter().find(|def| def.id() == id)
    }

    /// The text of a field that no `Def` holds, or each text of such a list.
    pub fn texts(&self, def: &Def, field: &str) -> Vec<&str> {
        let entry = self.values.entries.iter().find(|it| it.id == def.name);
        let cell = entry.and_then(|it| it.cell.get(field));
        cell.into_iter()
            .flat_map(|it| it.items().iter().chain([it]))
            .filter_map(|it| it.text())
            .collect()
    }

    /// Each handler that a mod overrides, under `kind.id.handler`.
    pub fn overridden(&self) -> &[Patched] {
        &self.values.overridden
    }

    /// The definitions of one kind, in load order.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Def> {
        self.catalog.definitions.iter().filter(move |def| def.kind == kind)
    }

    /// The definition that a user means by `mod:name`, or by `name` if only one of `kinds` has it.
    pub fn find(&self, typed: &str, kinds: &[Kind]) -> Result<&Def, Problem> {
        let defs: Vec<_> = kinds.iter().flat_map(|&kind| self.of_kind(kind)).collect();
        let names: Vec<_> = defs.iter().map(|def| def.name.as_str()).collect();
        Ok(defs[find_typed(typed, kinds[0].table(), &names)?])
    }

    /// The sprite that best stands for a mod.
    pub fn emblem(&self, mod_id: &str) -> Option<&Arc<Sheet>> {
        let own = self.catalog.definitions.iter().filter_map(|def| {
            let name = def.name.strip_prefix(mod_id)?.strip_prefix(':')?;
            let is_leading = matches!(def.kind, Kind::Hero | Kind::Enemy | Kind::Upgrade);
            Some(((!is_leading, name != mod_id), self.sheets.get(&def.sprite?)?))
        });
        own.min_by_key(|(rank, _)| *rank).map(|(_, sheet)| sheet)
    }

    /// Every value that is set or has a default, in load order. The list is made anew each time.
    pub fn tunables(&self) -> Vec<Tunable> {
        self.values.entries.iter().flat_map(tunable::tunables).collect()
    }

    /// The value at `kind.id.field`; or for `kind.id`, or a field that is a table, all within it.
    /// A field of the tuning that the game's own field hides comes after that.
    pub fn explain(&self, key: &str) -> Result<Vec<Tunable>, Problem> {
        tunable::explain(&self.values.entries, key)
    }

    /// How the values of what both define have changed since `old`.
    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        review::changes_since(&self.values, &old.values)
    }

    /// Each value, sprite and sound that a mod other than its owner changes.
    pub fn patched(&self) -> Vec<Patched> {
        review::patched(&self.values)
    }

    /// A warning for each formula that fails, or leaves its range, at one of these depths.
    pub fn check_depths(&self, depths: RangeInclusive<u32>) -> Vec<Problem> {
        review::check_depths(&self.values, &self.catalog, depths)
    }

    /// The schema of a file. That of data files has these mods' stats, ids and tuning.
    pub fn json_schema(&self, of: SchemaOf) -> serde_json::Value {
        json_schema::json_schema(&self.values, &self.catalog, of)
    }
}
