//! Works out each definition's values: what it extends, its own table, then every patch.

use super::layer::{Role, Subject};
use super::lineage::Declared;
use super::patches::Desk;
use crate::values::fields::{StatTables, common, with_tuning};
use crate::values::tuning::{self, Spellings};
use crate::values::{Cell, Entry, Field, Fields, Shape, TUNING};
use emberkeep_api::Kind;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub struct Definitions<'a> {
    by_id: HashMap<&'a str, &'a Declared<'a>>,
    /// By table.
    pub common: BTreeMap<&'static str, Arc<Fields>>,
    /// By table, and by the id of the definition whose code it is.
    fields: HashMap<(&'static str, Option<&'a str>), Arc<Fields>>,
    /// What each definition passes on to its variants.
    legacies: HashMap<&'a str, Cell>,
    spellings: Spellings<'a>,
}

impl<'a> Definitions<'a> {
    pub fn new(all: &'a [Declared<'a>], stats: &[Field], spellings: Spellings<'a>) -> Self {
        let stats = StatTables::new(stats);
        Self {
            by_id: all.iter().map(|it| (it.id.as_str(), it)).collect(),
            common: Kind::ALL
                .iter()
                .map(|&it| (it.table(), Arc::new(common(it, &stats))))
                .collect(),
            fields: HashMap::new(),
            legacies: HashMap::new(),
            spellings,
        }
    }

    pub fn entry(&mut self, declared: &'a Declared<'a>, desk: &mut Desk<'_>) -> Entry {
        let (cell, fields) = (self.values(declared, desk, true), self.fields(declared));
        let (id, owner) = (declared.id.clone(), declared.input.id().into());
        let home = (declared.node.key.source.clone(), declared.node.path.clone());
        Entry { kind: declared.kind.table(), id, owner, home, fields, cell }
    }

    fn fields(&mut self, declared: &'a Declared<'a>) -> Arc<Fields> {
        let table = declared.kind.table();
        let fields = self.fields.entry((table, declared.runs.as_deref())).or_insert_with(|| {
            let none = || Shape::table(Fields::default());
            Arc::new(with_tuning(
                declared.kind,
                &self.common[table],
                declared.tuning.map_or_else(none, |it| tuning::shape(it, &self.spellings)),
            ))
        });
        fields.clone()
    }

    /// A patch to many reaches a variant directly, so what it inherits is without those.
    fn values(
        &mut self,
        declared: &'a Declared<'a>,
        desk: &mut Desk<'_>,
        with_broad: bool,
    ) -> Cell {
        let mut cell = Cell::default();
        if let Some(&parent) = declared.parent.as_deref().and_then(|id| self.by_id.get(id)) {
            if !self.legacies.contains_key(parent.id.as_str()) {
                let legacy = self.values(parent, desk, false);
                self.legacies.insert(&parent.id, legacy);
            }
            cell = self.legacies[parent.id.as_str()].clone();
            if parent.runs != declared.runs {
                cell.table_mut().remove(TUNING);
                cell.writes.clear();
            }
        }
        let fields = self.fields(declared);
        let subject =
            Subject { table: declared.kind.table(), id: &declared.id, owner: declared.input.id() };
        desk.lay(subject, Role::Definition, &mut cell, declared.node, &fields);
        desk.patch(subject, &mut cell, &fields, with_broad);
        cell
    }
}
