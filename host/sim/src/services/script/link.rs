//! A script's way to the host: the API's own verbs, and the services behind them.

#![allow(unsafe_code)]

use crate::services::Services;
use emberkeep_abi::{Call, Row};
use emberkeep_api::__private::lend;
use emberkeep_api::{Actor, Cx};

/// A call from the schedule, for as long as it lasts.
pub struct Batch<'a> {
    call: &'a Call,
    event: usize,
}

/// One row of it. `Cx` and `Actor` reach the services by pointer, so each is lent only on its own.
pub struct Link<'a> {
    call: &'a Call,
    event: usize,
    pub row: &'a Row,
    cx: Cx,
    actor: Actor,
}

impl<'a> Batch<'a> {
    /// # Safety
    /// `call` must be one that [`crate::services::call`] made, with an event of at least this length.
    pub unsafe fn new(call: &'a Call, event: usize) -> Self {
        Self { call, event }
    }

    pub fn tick(&self) -> u32 {
        self.call.tick
    }

    pub fn len(&self) -> usize {
        self.call.row_count
    }

    #[inline]
    pub fn link(&mut self, index: usize) -> Link<'_> {
        let (call, event) = (self.call, self.event);
        // SAFETY: the rows stay as they are until the call returns.
        let row = &unsafe { std::slice::from_raw_parts(call.rows, call.row_count) }[index];
        // SAFETY: the row is the call's, and the link cannot outlive the batch.
        let (cx, actor) = unsafe { lend(call, row) };
        Link { call, event, row, cx, actor }
    }
}

impl<'a> Link<'a> {
    #[inline]
    pub fn services(&mut self) -> &mut Services<'a> {
        // SAFETY: the context is a `Services`, and all other ways to it are borrowed with `self`.
        unsafe { &mut *self.call.context.as_ptr().cast() }
    }

    #[inline]
    pub fn event(&mut self) -> &mut [u8] {
        // SAFETY: the promise of `Batch::new`, and nothing else touches the event meanwhile.
        unsafe { std::slice::from_raw_parts_mut(self.call.event, self.event) }
    }

    #[inline]
    pub fn cx(&mut self) -> &mut Cx {
        &mut self.cx
    }

    #[inline]
    pub fn actor(&mut self) -> &mut Actor {
        &mut self.actor
    }

    pub fn both(&mut self) -> (&mut Cx, &mut Actor) {
        (&mut self.cx, &mut self.actor)
    }
}
