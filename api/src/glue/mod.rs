//! The mod's side of the boundary, and the only unsafe code in this crate.
//!
//! Records are copied in and out within one expression, and no reference into the host's memory is
//! ever held across a call, so the host is free to grow a column while a system runs.

#![allow(unsafe_code)]

pub mod entry;

use crate::state::Named;
use crate::{Component, Entity, State};
use emberkeep_abi::abi_stable::prefix_type::PrefixRef;
use emberkeep_abi::{Call, Column, Columns, Context, HostTable_Ref, Place, Row};
use std::panic::Location;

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

/// Which of a call's columns a record is in.
#[derive(Clone, Copy)]
pub enum Source {
    Body,
    Motor,
    Look,
    Own(usize),
}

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
    #[track_caller]
    pub fn write<T: Component>(&self, source: Source, row: u32, value: &T) {
        if self.accepts(value) {
            // SAFETY: see `locate`.
            unsafe { write(self.locate(source, row), value) }
        }
    }

    #[inline]
    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<T> {
        let bytes = found::<T>(call!(self, component(T::KEY, entity.0)), "component")?;
        // SAFETY: the host just gave this place for this type.
        Some(unsafe { read(bytes) })
    }

    #[inline]
    #[track_caller]
    pub fn set<T: Component>(&self, entity: Entity, value: &T) {
        if self.accepts(value)
            && let Some(bytes) = found::<T>(call!(self, insert(T::KEY, entity.0)), "component")
        {
            // SAFETY: the host just gave this place for this type.
            unsafe { write(bytes, value) }
        }
    }

    #[track_caller]
    pub fn tuning<T: Named>(&self, id: u64) -> Option<T> {
        let bytes = found::<T>(call!(self, tuning(T::KEY, id)), "config")?;
        // SAFETY: the host just gave this place for this type.
        Some(unsafe { read(bytes) })
    }

    #[inline]
    #[track_caller]
    fn accepts<T: Component>(&self, value: &T) -> bool {
        value.mistake().inspect(|mistake| self.refuse(mistake, Location::caller())).is_none()
    }

    #[cold]
    pub fn refuse(&self, mistake: &str, at: &Location<'_>) {
        call!(self, problem(mistake.into(), at.file().into(), at.line()));
    }
}

#[inline]
#[track_caller]
fn found<T: Named>(place: Place, role: &str) -> Option<*mut u8> {
    expect_declared(place.declared, T::NAME, role);
    if place.bytes.is_null() {
        return None;
    }
    // Types that are declared inside two functions of one module can share a key.
    expect_one_type(T::SIZE <= place.length as usize, T::NAME);
    Some(place.bytes)
}

#[inline]
#[track_caller]
pub fn expect_one_type(is_same: bool, name: &str) {
    assert!(
        is_same,
        "two types are called `{name}`: rename one, since the host knows them by name"
    );
}

#[inline]
#[track_caller]
pub fn expect_declared(declared: bool, name: &str, role: &str) {
    assert!(declared, "`{name}` is not registered: call `game.{role}::<{name}>()` in `register`");
}

/// # Safety
/// `bytes` must be valid for `T::SIZE` bytes.
#[inline]
unsafe fn read<T: State>(bytes: *const u8) -> T {
    if T::SIZE == 0 {
        return T::read(&[]);
    }
    // SAFETY: the caller's promise.
    T::read(unsafe { std::slice::from_raw_parts(bytes, T::SIZE) })
}

/// # Safety
/// `bytes` must be valid for `T::SIZE` bytes.
#[inline]
unsafe fn write<T: State>(bytes: *mut u8, value: &T) {
    if T::SIZE > 0 {
        // SAFETY: the caller's promise.
        value.write(unsafe { std::slice::from_raw_parts_mut(bytes, T::SIZE) });
    }
}

/// A call from the host. A system reads it only as the types that it was declared with.
pub struct Batch<'a>(&'a Call);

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
    pub fn rows(&self) -> &'a [Row] {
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
    let batch = Batch(call);
    (crate::Cx::new(&batch, row), crate::Actor::new(&batch, row))
}

type TableData = emberkeep_abi::abi_stable::prefix_type::WithMetadata<emberkeep_abi::HostTable>;
