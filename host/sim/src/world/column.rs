//! One component of every entity that has it, as packed records.

use super::entities::slot_of;
use crate::migrate;
use emberkeep_abi::schema::Schema;
use emberkeep_api::Entity;
use emberkeep_spatial::prefetch;

const ABSENT: u32 = u32::MAX;
/// From this many rows up, a pass is worth sharing among threads, and outgrows the cache.
pub const LARGE: usize = 4096;

/// A sparse set: dense rows, and a row number for each entity slot.
#[derive(Clone)]
pub struct Column {
    /// `mod:Type`.
    pub name: String,
    schema: Schema,
    bytes: Vec<u8>,
    entities: Vec<Entity>,
    stride: usize,
    default: Vec<u8>,
    rows: Vec<u32>,
    /// Whether it is a presentation mod's, and so in no keyframe and no hash.
    pub is_local: bool,
}

impl Column {
    pub fn new(name: &str, schema: &Schema) -> Self {
        let (name, schema) = (name.to_owned(), schema.clone());
        let (stride, default) = (schema.size(), schema.default_bytes());
        let (bytes, entities, rows, is_local) = Default::default();
        Self { name, schema, bytes, entities, stride, default, rows, is_local }
    }

    /// One with a record for each of these entities, unless any comes twice.
    pub fn holding(name: &str, schema: &Schema, all: Vec<Entity>, bytes: Vec<u8>) -> Option<Self> {
        let mut column = Self { bytes, ..Self::new(name, schema) };
        all.iter().zip(0..).for_each(|(&entity, row)| column.index(entity, row));
        let is_distinct = all.iter().zip(0..).all(|(&it, row)| column.rows[slot_of(it)] == row);
        is_distinct.then_some(Self { entities: all, ..column })
    }

    /// The most memory that it takes among this many entities, in bytes.
    pub fn footprint(&self, entities: usize) -> usize {
        let index = if self.entities.is_empty() { 0 } else { entities * size_of::<u32>() };
        self.bytes.len() + size_of_val(&self.entities[..]) + index
    }

    fn index(&mut self, entity: Entity, row: usize) {
        let slot = slot_of(entity);
        if slot >= self.rows.len() {
            self.rows.resize(slot + 1, ABSENT);
        }
        self.rows[slot] = row as u32;
    }

    /// Rewrites every row for a new schema, and returns what had to be reset.
    pub fn migrate(&mut self, schema: &Schema) -> Vec<String> {
        let count = self.entities.len();
        let losses = migrate::records(&self.name, &self.schema, schema, &mut self.bytes, count);
        if *schema != self.schema {
            (self.stride, self.default) = (schema.size(), schema.default_bytes());
            self.schema = schema.clone();
        }
        losses
    }

    pub fn stride(&self) -> usize {
        self.stride
    }

    pub fn default_record(&self) -> &[u8] {
        &self.default
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    #[inline]
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub fn row_of(&self, entity: Entity) -> Option<usize> {
        let row = *self.rows.get(slot_of(entity))? as usize;
        (self.entities.get(row) == Some(&entity)).then_some(row)
    }

    #[inline]
    pub fn ask_for_row(&self, entity: Entity) {
        prefetch(self.rows.get(slot_of(entity)));
    }

    /// Starts bringing their records into the cache, if it has too many to be there already.
    #[inline]
    pub fn ask_for(&self, entities: impl Iterator<Item = Entity> + Clone) {
        if self.entities.len() >= LARGE {
            let rows = entities.filter_map(|it| self.rows.get(slot_of(it)));
            rows.clone().for_each(|it| prefetch(Some(it)));
            for row in rows.map(|&it| it as usize) {
                prefetch(self.entities.get(row));
                prefetch(self.bytes.get(row.saturating_mul(self.stride)));
            }
        }
    }

    /// The entity's row, added at the end with default values if it had none.
    pub fn insert(&mut self, entity: Entity) -> usize {
        self.row_of(entity).unwrap_or_else(|| {
            let row = self.entities.len();
            self.entities.push(entity);
            self.bytes.extend_from_slice(&self.default);
            self.index(entity, row);
            row
        })
    }

    /// Moves the last row into the gap, so it must wait until no system is running.
    pub fn remove(&mut self, entity: Entity) {
        let Some(row) = self.row_of(entity) else { return };
        self.entities.swap_remove(row);
        let last = self.entities.len() * self.stride;
        self.bytes.copy_within(last.., row * self.stride);
        self.bytes.truncate(last);
        self.rows[slot_of(entity)] = ABSENT;
        if let Some(&moved) = self.entities.get(row) {
            self.rows[slot_of(moved)] = row as u32;
        }
    }

    #[inline]
    pub fn record(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn record_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.bytes[row * self.stride..][..self.stride]
    }

    /// Puts first, and in this order, the rows of those of `wanted` that have one. Returns how many.
    pub fn order_like(&mut self, wanted: &[Entity]) -> usize {
        if self.entities.starts_with(wanted) {
            return wanted.len();
        }
        let mut next = 0;
        for &entity in wanted {
            let Some(row) = self.row_of(entity) else { continue };
            if row != next {
                let (front, back) = self.bytes.split_at_mut(row * self.stride);
                front[next * self.stride..][..self.stride]
                    .swap_with_slice(&mut back[..self.stride]);
                self.entities.swap(row, next);
                self.index(entity, next);
                self.index(self.entities[row], row);
            }
            next += 1;
        }
        next
    }

    /// The records, end to end. Their number must not change.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}
