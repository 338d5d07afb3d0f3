//! The records that every entity has. Shots keep theirs apart, so that no pass skips rows.

use emberkeep_api::{Body, Entity, Identity, Look, Motor, State};
use emberkeep_spatial::prefetch;

/// The length of a record in each of a table's columns.
pub const STRIDES: [usize; 4] = [Identity::SIZE, Body::SIZE, Motor::SIZE, Look::SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableId {
    /// All but the shots that are in play.
    Main,
    Shots,
}

impl TableId {
    pub const ALL: [Self; 2] = [Self::Main, Self::Shots];

    #[inline]
    pub fn spot(self, row: usize) -> Spot {
        Spot(self as u32 * Spot::SHOT + row as u32)
    }
}

/// A table and a row of it. Those of the main table come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(pub(super) u32);

impl Spot {
    const SHOT: u32 = 1 << 24;

    #[inline]
    pub fn table(self) -> TableId {
        if self.0 < Self::SHOT { TableId::Main } else { TableId::Shots }
    }

    #[inline]
    pub fn row(self) -> usize {
        (self.0 % Self::SHOT) as usize
    }
}

/// An `Identity`, `Body`, `Motor` and `Look` for each of some entities, in columns of packed records.
#[derive(Default)]
pub struct Table {
    pub entities: Vec<Entity>,
    pub columns: [Vec<u8>; 4],
}

impl Table {
    #[inline]
    pub fn record(&self, column: usize, row: usize) -> &[u8] {
        &self.columns[column][row * STRIDES[column]..][..STRIDES[column]]
    }

    #[inline]
    pub fn record_mut(&mut self, column: usize, row: usize) -> &mut [u8] {
        &mut self.columns[column][row * STRIDES[column]..][..STRIDES[column]]
    }

    #[inline]
    pub fn ask_for(&self, row: usize) {
        prefetch(self.entities.get(row));
        for (column, stride) in self.columns.iter().zip(STRIDES) {
            [row * stride, (row + 1) * stride - 1]
                .into_iter()
                .for_each(|it| prefetch(column.get(it)));
        }
    }

    #[inline]
    pub fn push(&mut self, entity: Entity, records: [&[u8]; 4]) {
        self.entities.push(entity);
        for (column, record) in self.columns.iter_mut().zip(records) {
            column.extend_from_slice(record);
        }
    }

    /// Moves the last row into the gap, and returns whose that is.
    #[inline]
    pub fn remove(&mut self, row: usize) -> Option<Entity> {
        self.entities.swap_remove(row);
        for (column, stride) in self.columns.iter_mut().zip(STRIDES) {
            let last = self.entities.len() * stride;
            column.copy_within(last..last + stride, row * stride);
            column.truncate(last);
        }
        self.entities.get(row).copied()
    }
}
