//! The boundary for a WebAssembly module, which works on copies of one row's records.
//!
//! The entry point gives each slot of the window room for the longest type that the mod declared.

pub mod entry;
pub mod imports;
mod window;

pub use imports::{Bytes, Place, Sink};

use super::record::{Source, expect_declared, read, write};
use crate::{Component, Entity, State};
use emberkeep_abi::MAX_COLUMNS;
use emberkeep_abi::sandbox::Slot;
use std::marker::PhantomData;
use window::{field, slot};

/// The host, for the length of one call. Only [`Batch`] makes one, and only lends it out.
#[derive(Clone, Copy)]
pub struct Host {
    pub tick: u32,
    /// It stays on its thread, as a library's does.
    thread: PhantomData<*const ()>,
}

/// Calls a function of the host's table.
macro_rules! call {
    ($host:expr, $function:ident($($argument:expr),*)) => {{
        let _ = &$host;
        $crate::glue::imports::$function($($argument),*)
    }};
}
pub(crate) use call;

#[inline(always)]
fn slot_of(source: Source) -> usize {
    match source {
        Source::Body => Slot::Body as usize,
        Source::Motor => Slot::Motor as usize,
        Source::Look => Slot::Look as usize,
        Source::Own(index) => Slot::Own as usize + index,
    }
}

/// `T` must be a type that the mod declared.
#[inline(always)]
fn read_slot<T: State>(index: usize) -> T {
    // SAFETY: each slot has room for it.
    unsafe { read(slot(index)) }
}

#[inline(always)]
fn write_slot<T: State>(index: usize, value: &T) {
    // SAFETY: as in `read_slot`.
    unsafe { write(slot(index), value) };
    field!(written[index] = T::SIZE as u32);
}

/// The window holds only the row that is being run, so its numbers are not needed.
impl Host {
    #[inline(always)]
    pub fn read<T: Component>(&self, source: Source, _row: u32) -> T {
        read_slot(slot_of(source))
    }

    #[inline(always)]
    pub(super) fn write_unchecked<T: Component>(&self, source: Source, _row: u32, value: &T) {
        write_slot(slot_of(source), value);
    }

    #[inline]
    #[track_caller]
    pub(super) fn set_unchecked<T: Component>(&self, entity: Entity, value: &T) {
        let declared = T::SIZE <= field!(slot_length) as usize && {
            let record = slot(Slot::Found as usize);
            // SAFETY: it fits the slot, which holds nothing between two calls to the host.
            unsafe {
                write(record, value);
                let record = std::ptr::slice_from_raw_parts(record, T::SIZE);
                imports::write(T::KEY, entity.0, imports::span(record))
            }
        };
        expect_declared(declared, T::NAME, "component");
    }
}

/// What all the rows of a call share.
pub struct Call {
    pub salt: u64,
    pub world: u64,
}

/// One entity in a batch.
pub struct Row {
    pub entity: u64,
    pub actor: u64,
    pub stacks: u32,
    pub actor_row: u32,
    pub rows: [u32; MAX_COLUMNS],
}

/// A call from the host. A system reads it only as the types that it was declared with.
pub struct Batch<'a>(PhantomData<&'a ()>);

impl Batch<'_> {
    #[inline(always)]
    pub fn host(&self) -> Host {
        Host { tick: field!(tick), thread: PhantomData }
    }

    #[inline(always)]
    pub fn call(&self) -> Call {
        Call { salt: field!(salt), world: field!(world) }
    }

    #[inline(always)]
    pub fn each_row(&self, mut run: impl FnMut(&Row)) {
        loop {
            run(&self.only_row());
            if field!(rows_left) == 0 {
                return;
            }
            // SAFETY: the host writes only to the window and its slots.
            unsafe { imports::next_row() };
        }
    }

    /// Runs the rows, and then what they have left for later.
    #[inline(always)]
    pub fn each_row_then<L: Send>(&self, run: impl Fn(&Row, &mut Vec<L>), finish: impl Fn(L)) {
        let mut later = Vec::new();
        self.each_row(|row| run(row, &mut later));
        later.into_iter().for_each(finish);
    }

    /// The row in the window.
    #[inline(always)]
    pub fn only_row(&self) -> Row {
        let (entity, actor, stacks) = (field!(entity), field!(actor), field!(stacks));
        Row { entity, actor, stacks, actor_row: 0, rows: [0; _] }
    }

    #[inline(always)]
    pub fn tuning<T: State>(&self, _: &Row) -> T {
        read_slot(Slot::Tuning as usize)
    }

    #[inline(always)]
    pub fn event<E: State>(&self) -> E {
        read_slot(Slot::Event as usize)
    }

    #[inline(always)]
    pub fn set_event<E: State>(&self, event: &E) {
        write_slot(Slot::Event as usize, event);
    }
}
