//! The boundary for a native library, which works on the host's memory in place.
//!
//! Records are copied in and out within one expression, and no reference into the host's memory is
//! ever held across a call, so the host is free to grow a column while a system runs.

pub mod entry;

pub use emberkeep_abi::{Bytes, Place, Row, Sink};

use super::record::{Source, found, read, write};
use crate::{Component, Entity, State};
use emberkeep_abi::abi_stable::prefix_type::PrefixRef;
use emberkeep_abi::{Call, Column, Columns, Context, FINISH, HostTable_Ref, PART};

/// The host, for the length of one call. Only [`Batch`] makes one, and only lends it out.
#[derive(Clone, Copy)]
pub struct Host {
    pub table: HostTable_Ref,
    pub context: Context,
    pub tick: u32,
    columns: *const Columns,
}

/// Calls a function of the host's table.
macro_rules! call {
    ($host:expr, $function:ident($($argument:expr),*)) => {
        ($host.table.$function())($host.context, $($argument),*)
    };
}
pub(crate) use call;

impl Host {
    /// Where a row of one of the call's columns is now. The host checked at load that its records
    /// are at least as long as the mod's, and gives only rows that exist.
    #[inline]
    fn locate(&self, source: Source, row: u32) -> *mut u8 {
        // SAFETY: the host keeps `columns` valid for the whole call.
        let columns = unsafe { &*self.columns };
        let Column { bytes, stride } = match source {
            Source::Body => columns.body,
            Source::Motor => columns.motor,
            Source::Look => columns.look,
            Source::Own(index) => columns.own[index],
        };
        bytes.wrapping_add(row as usize * stride)
    }

    #[inline]
    pub fn read<T: Component>(&self, source: Source, row: u32) -> T {
        // SAFETY: see `locate`.
        unsafe { read(self.locate(source, row)) }
    }

    #[inline]
    pub(super) fn write_unchecked<T: Component>(&self, source: Source, row: u32, value: &T) {
        // SAFETY: see `locate`.
        unsafe { write(self.locate(source, row), value) }
    }

    #[inline]
    #[track_caller]
    pub(super) fn set_unchecked<T: Component>(&self, entity: Entity, value: &T) {
        let Place { bytes, length, declared } = call!(self, insert(T::KEY, entity.0));
        if let Some(bytes) = found::<T>(bytes, length, declared, "component") {
            // SAFETY: the host just gave this place for this type.
            unsafe { write(bytes, value) }
        }
    }
}

/// A call from the host. A system reads it only as the types that it was declared with.
pub struct Batch<'a>(&'a Call, Stage);

/// [`PART`], [`FINISH`], or zero for a whole call.
type Stage = u32;

impl<'a> Batch<'a> {
    #[inline]
    pub fn host(&self) -> Host {
        // SAFETY: the loader checked that the host's table begins with the one we were built for.
        let table = HostTable_Ref(unsafe { PrefixRef::from_raw(self.0.table.cast::<TableData>()) });
        Host { table, context: self.0.context, tick: self.0.tick, columns: self.0.columns }
    }

    #[inline]
    pub fn call(&self) -> &'a Call {
        self.0
    }

    #[inline]
    pub fn each_row(&self, mut run: impl FnMut(&Row)) {
        for row in self.rows() {
            run(row);
        }
    }

    /// Runs the rows, and then what they have left for later; or the one of these that the host asks for.
    #[inline]
    pub fn each_row_then<L: Send>(&self, run: impl Fn(&Row, &mut Vec<L>), finish: impl Fn(L)) {
        let (mut later, handle) = (Vec::new(), self.0.event.cast::<*mut Vec<L>>());
        if self.1 == FINISH {
            // SAFETY: the host gives back, once, what a part of this system wrote below.
            later = *unsafe { Box::from_raw(handle.read_unaligned()) };
        } else {
            self.each_row(|row| run(row, &mut later));
        }
        if self.1 != PART {
            later.into_iter().for_each(finish);
        } else if !later.is_empty() {
            // SAFETY: a part's event has room for it.
            unsafe { handle.write_unaligned(Box::into_raw(Box::new(later))) };
        }
    }

    /// The row of a system that runs for the world.
    #[inline]
    pub fn only_row(&self) -> Row {
        self.rows()[0]
    }

    #[inline]
    fn rows(&self) -> &'a [Row] {
        // SAFETY: the host leaves the rows alone until the call returns.
        unsafe { std::slice::from_raw_parts(self.0.rows, self.0.row_count) }
    }

    #[inline]
    pub fn tuning<T: State>(&self, row: &Row) -> T {
        // SAFETY: the host packed this tuning by the schema that the behaviour declared.
        unsafe { read(row.tuning) }
    }

    #[inline]
    pub fn event<E: State>(&self) -> E {
        // SAFETY: the host calls a handler with the event that it was declared for.
        unsafe { read(self.0.event) }
    }

    #[inline]
    pub fn set_event<E: State>(&self, event: &E) {
        // SAFETY: as in `event`.
        unsafe { write(self.0.event, event) }
    }
}

/// A row of a call, as a system is lent it. The host runs scripts through this.
///
/// # Safety
/// `call` must be as [`Call`] describes, have this row, and last for as long as the two are used.
#[inline]
pub unsafe fn lend(call: &Call, row: &Row) -> (crate::Cx, crate::Actor) {
    let batch = Batch(call, 0);
    (crate::Cx::new(&batch, row), crate::Actor::new(&batch, row))
}

type TableData = emberkeep_abi::abi_stable::prefix_type::WithMetadata<emberkeep_abi::HostTable>;
