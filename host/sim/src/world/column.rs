//! One component of every entity that has it, as packed records.

use super::entities::slot_of;
use crate::migrate::Migration;
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Entity, State};
use emberkeep_boundary::is_sound_schema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const ABSENT: u32 = u32::MAX;

/// A sparse set: dense rows, and a row number for each entity slot.
#[derive(Clone, Serialize, Deserialize)]
pub struct Column {
    /// `mod:Type`.
    pub name: String,
    schema: Schema,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(with = "packed_entities")]
    entities: Vec<Entity>,
    #[serde(skip)]
    stride: usize,
    #[serde(skip)]
    default: Vec<u8>,
    #[serde(skip)]
    rows: Vec<u32>,
    /// Whether it is a presentation mod's, and so in no keyframe and no hash.
    #[serde(skip)]
    pub is_local: bool,
}

pub fn all_but_local<S: serde::Serializer>(
    all: &[Column],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Vec::from_iter(all.iter().filter(|it| !it.is_local)).serialize(serializer)
}

impl Column {
    pub fn new(name: &str, schema: &Schema) -> Self {
        let (name, schema) = (name.to_owned(), schema.clone());
        let (stride, default) = (schema.size(), schema.default_bytes());
        Self {
            name,
            schema,
            bytes: vec![],
            entities: vec![],
            stride,
            default,
            rows: vec![],
            is_local: false,
        }
    }

    /// Works out what a keyframe leaves out.
    pub fn reindex(&mut self) {
        (self.stride, self.default) = (self.schema.size(), self.schema.default_bytes());
        self.rows.clear();
        for row in 0..self.entities.len() {
            self.index(self.entities[row], row);
        }
    }

    /// Whether a column from a file holds one whole record for each of some living entities.
    pub fn is_sound(&self, is_alive: impl Fn(Entity) -> bool) -> bool {
        let distinct: BTreeSet<_> = self.entities.iter().collect();
        is_sound_schema(&self.schema)
            && self.bytes.len() == self.schema.size() * self.entities.len()
            && distinct.len() == self.entities.len()
            && self.entities.iter().all(|&entity| is_alive(entity))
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
        if *schema == self.schema {
            return Vec::new();
        }
        let mut migration = Migration::new(&self.name, &self.schema, schema);
        let (stride, default) = (schema.size(), schema.default_bytes());
        let mut bytes = default.repeat(self.entities.len());
        for row in 0..self.entities.len() {
            migration.apply(self.record(row), &mut bytes[row * stride..][..stride]);
        }
        (self.schema, self.bytes, self.stride, self.default) =
            (schema.clone(), bytes, stride, default);
        migration.losses()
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

    pub fn record_or_default(&self, entity: Entity) -> &[u8] {
        self.row_of(entity).map_or(&self.default, |row| self.record(row))
    }

    #[inline]
    pub fn record_mut(&mut self, row: usize) -> &mut [u8] {
        &mut self.bytes[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn read<T: State>(&self, row: usize) -> T {
        T::read(&self.bytes[row * T::SIZE..])
    }

    #[inline]
    pub fn write<T: State>(&mut self, row: usize, value: &T) {
        debug_assert_eq!(T::SIZE, self.stride);
        value.write(&mut self.bytes[row * T::SIZE..]);
    }

    /// Writes one field of a record.
    #[inline]
    pub fn write_at<T: State>(&mut self, row: usize, offset: usize, field: &T) {
        field.write(&mut self.record_mut(row)[offset..]);
    }

    /// Replaces part of an entity's record, if it has one that long.
    pub fn overwrite(&mut self, entity: Entity, offset: usize, bytes: &[u8]) {
        if let Some(row) = self.row_of(entity).filter(|_| offset + bytes.len() <= self.stride) {
            self.bytes[row * self.stride + offset..][..bytes.len()].copy_from_slice(bytes);
        }
    }

    /// Where the records are, until the next insert.
    #[inline]
    pub fn raw(&mut self) -> emberkeep_abi::Column {
        emberkeep_abi::Column { bytes: self.bytes.as_mut_ptr(), stride: self.stride }
    }
}

/// Eight bytes each, which is many times quicker than encoding each as a number.
mod packed_entities {
    use emberkeep_api::Entity;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(entities: &[Entity], serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<_> = entities.iter().map(|entity| entity.0.to_le_bytes()).collect();
        serializer.serialize_bytes(bytes.as_flattened())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Entity>, D::Error> {
        let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?;
        Ok(bytes.as_chunks().0.iter().map(|&bits| Entity(u64::from_le_bytes(bits))).collect())
    }
}
