//! The ids of columns, and the components that the host acts on.

use super::column::Column;
use super::table::STRIDES;
use emberkeep_api::__private::{Access, Named};
use emberkeep_api::{
    Body, Checks, Component, Effect, Health, Identity, Input, Look, Motor, Offer, Part, Room, Run,
    Shot, State,
};

/// An index into the world's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColumnId(pub(super) u32);

/// A component that the host acts on. Its column has a fixed id.
pub trait BuiltIn: Named {
    const COLUMN: ColumnId;
}

macro_rules! built_in {
    ($($index:literal $component:ty),*) => {
        $(impl BuiltIn for $component {
            const COLUMN: ColumnId = ColumnId($index);
        })*

        pub(super) fn built_in_columns() -> Vec<Column> {
            vec![$(Column::new(<$component>::NAME, &<$component>::schema())),*]
        }

        impl ColumnId {
            /// What mods may do with its records.
            pub fn access(self) -> Access {
                match self.0 {
                    $($index => <$component>::ACCESS,)*
                    _ => Access::Free,
                }
            }

            /// Whether a mod may write `new` over the start of a record that holds `old`.
            #[inline]
            pub fn check_write(self, old: &[u8], new: &[u8]) -> Result<(), &'static str> {
                match self.0 {
                    _ if new.len() > old.len() => Err("it is longer than its component"),
                    $($index => check_write::<$component>(old, new),)*
                    _ => Ok(()),
                }
            }
        }
    };
}

built_in!(
    0 Identity, 1 Body, 2 Motor, 3 Look, 4 Health, 5 Shot, 6 Effect,
    7 Run, 8 Input, 9 Offer, 10 Room, 11 Checks, 12 Part
);

/// What a mod can write, and rows that run side by side can read of any entity.
pub const READ_BY_ALL: [ColumnId; 3] = [Part::COLUMN, Room::COLUMN, Run::COLUMN];

/// The API refuses the same on the mod's side, but not all code is built with it.
#[inline]
fn check_write<T: Component>(old: &[u8], new: &[u8]) -> Result<(), &'static str> {
    let mistake = match T::ACCESS {
        Access::ReadOnly => Some("only the game itself writes that component"),
        _ if new.len() == T::SIZE => T::read(new).mistake(),
        _ => T::read(&[new, &old[new.len()..]].concat()).mistake(),
    };
    mistake.filter(|_| !old.starts_with(new)).map_or(Ok(()), Err)
}

impl ColumnId {
    /// Its place in a table, if it is one of the four that every entity has.
    #[inline]
    pub(super) fn in_table(self) -> Option<usize> {
        Some(self.0 as usize).filter(|&index| index < STRIDES.len())
    }
}
