//! One call of one system: its rows, their records, and the host.

#![allow(unsafe_code)]

use crate::host::{HostFunctions, HostSide, Source};
use crate::table::table;
use emberkeep_abi::{Call, Column, Columns, Context, Row};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// What the simulation lends to a call, beside itself.
pub struct Lent<'a> {
    /// The number of this tick.
    pub tick: u32,
    /// Keys the call's random numbers.
    pub salt: u64,
    /// The entity that carries the rules and the globals.
    pub world: u64,
    /// The entities to run for.
    pub rows: &'a [Row],
    /// Where the columns are. The host sets it again whenever one may have moved.
    pub columns: &'a Cell<Columns>,
    /// How many columns of its own the system has.
    pub own_columns: usize,
    /// The length of each row's tuning: that of a behaviour's type, and otherwise zero.
    pub tuning_length: usize,
    /// Empty for a system that is no handler.
    pub event: &'a mut [u8],
}

impl Lent<'_> {
    /// `host` must stay borrowed for as long as the call is used.
    #[inline]
    fn call<H: HostFunctions>(&mut self, host: NonNull<H>) -> Call {
        Call {
            table: std::ptr::from_ref(table::<H>()).cast(),
            // SAFETY: that table expects an `H`.
            context: unsafe { Context::new(host.as_ptr().cast()) },
            tick: self.tick,
            salt: self.salt,
            world: self.world,
            rows: self.rows.as_ptr(),
            row_count: self.rows.len(),
            columns: self.columns.as_ptr(),
            event: self.event.as_mut_ptr(),
        }
    }
}

/// A stretch of one system's rows, for code in this process to run beside the others.
pub struct Part<'a>(Call, PhantomData<&'a mut ()>);

impl<'a> Part<'a> {
    /// # Safety
    /// As for a [`Batch`], with an event of eight zero bytes. Nothing else may touch its rows.
    pub unsafe fn new<H: HostFunctions>(host: &'a mut H, mut lent: Lent<'a>) -> Self {
        Self(lent.call(NonNull::from_mut(host)), PhantomData)
    }

    /// Its pointers.
    pub fn call(&self) -> &Call {
        &self.0
    }
}

/// One system's work. Rows are named by their index in [`rows`](Self::rows).
///
/// Any host function can change or move any record, so each is borrowed only until the next. A
/// runtime that works on copies must write them back before it calls one that could see them.
pub struct Batch<'a> {
    call: Call,
    host: NonNull<dyn HostSide + 'a>,
    rows: &'a [Row],
    columns: &'a Cell<Columns>,
    own_columns: usize,
    tuning_length: usize,
    event_length: usize,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Batch<'a> {
    /// # Safety
    /// While the batch lasts, each row must be one of `columns` as `host` keeps them, and have
    /// `tuning_length` bytes of tuning. It must go only to the system that it was gathered for,
    /// whose declared types are no longer than these records and this event.
    #[inline]
    pub unsafe fn new<H: HostSide + 'a>(host: &'a mut H, mut lent: Lent<'a>) -> Self {
        let (host, event_length) = (NonNull::from_mut(host), lent.event.len());
        let (call, Lent { rows, columns, own_columns, tuning_length, .. }) =
            (lent.call(host), lent);
        let borrow = PhantomData;
        Self { call, host, rows, columns, own_columns, tuning_length, event_length, borrow }
    }

    /// Its `tick`, `salt` and `world`; and its pointers, for code in this process.
    #[inline]
    pub fn call(&self) -> &Call {
        &self.call
    }

    /// The entities to run for. The list stays as it is for the whole call.
    #[inline]
    pub fn rows(&self) -> &'a [Row] {
        self.rows
    }

    /// How many [`Source::Own`] records each row has.
    pub fn own_columns(&self) -> usize {
        self.own_columns
    }

    /// The host.
    #[inline]
    pub fn host(&mut self) -> &mut dyn HostSide {
        // SAFETY: it is borrowed for `'a`, and every other way to it borrows `self` too.
        unsafe { self.host.as_mut() }
    }

    /// The event being handled, as long as the host has it. Any bytes may be written to it.
    #[inline]
    pub fn event(&mut self) -> &mut [u8] {
        // SAFETY: as for the host.
        unsafe { std::slice::from_raw_parts_mut(self.call.event, self.event_length) }
    }

    /// The tuning of a row's definition. Rows of one definition have the same `Row::tuning`.
    #[inline]
    pub fn tuning(&self, index: usize) -> &[u8] {
        // SAFETY: the promise of `new`.
        unsafe { std::slice::from_raw_parts(self.rows[index].tuning, self.tuning_length) }
    }

    /// A row's record as the host has it, which may be longer than the mod's idea of it. What is
    /// written here is not checked.
    ///
    /// # Panics
    /// If there is no such row or column.
    #[inline]
    pub fn record(&mut self, index: usize, source: Source) -> &mut [u8] {
        let row = self.row_in(index, source) as usize;
        // SAFETY: only the host sets the cell, and it is not running.
        let columns = unsafe { &*self.columns.as_ptr() };
        let Column { bytes, stride } = match source {
            Source::Body => columns.body,
            Source::Motor => columns.motor,
            Source::Look => columns.look,
            Source::Own(column) => columns.own[column],
        };
        // SAFETY: the promise of `new`, and nothing moves while `self` is borrowed.
        unsafe { std::slice::from_raw_parts_mut(bytes.add(row * stride), stride) }
    }

    /// Writes over the start of a row's record. If no mod may write that value there, it changes
    /// nothing and says why. Bytes that are there already are never refused.
    ///
    /// # Panics
    /// If there is no such row or column.
    #[inline]
    pub fn write(
        &mut self,
        index: usize,
        source: Source,
        bytes: &[u8],
    ) -> Result<(), &'static str> {
        let row = self.row_in(index, source);
        self.host().write_row(source, row, bytes)
    }

    #[inline]
    fn row_in(&self, index: usize, source: Source) -> u32 {
        match source {
            Source::Own(column) => self.rows[index].rows[..self.own_columns][column],
            _ => self.rows[index].actor_row,
        }
    }
}
