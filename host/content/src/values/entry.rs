//! The things that have values, once every patch is laid.

use super::cell::Cell;
use super::shape::Fields;
use emberkeep_files::{source::Source, tree::KeyPath};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One definition, stat, setting or variable, with all patches laid over it.
#[derive(Debug)]
pub struct Entry {
    /// Its table in data files.
    pub kind: &'static str,
    /// `mod:name`; but stats and variables have a name alone.
    pub id: String,
    /// The mod that defines it.
    pub owner: String,
    /// The file and the keys of its own table.
    pub home: (Arc<Source>, KeyPath),
    pub fields: Arc<Fields>,
    pub cell: Cell,
}

#[derive(Default)]
pub struct Values {
    pub entries: Vec<Entry>,
    /// The fields of each kind of definition, but for its tuning.
    pub common: BTreeMap<&'static str, Arc<Fields>>,
    /// The sprites and sounds that others stand in for.
    pub replaced: Vec<Patched>,
    /// The handlers that others stand in for.
    pub overridden: Vec<Patched>,
}

/// In full it would repeat each file's text for every value.
impl std::fmt::Debug for Values {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|it| &it.id)).finish()
    }
}

/// Something of one mod that others change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patched {
    /// `kind.id.field`, `kind.id.handler`, or the id of a sprite or sound.
    pub key: String,
    /// The mod that it belongs to.
    pub owner: String,
    /// The mods that change it, in load order.
    pub by: Vec<String>,
    /// Whether two of them overwrite it, so that the earlier has no effect.
    pub conflict: bool,
}
