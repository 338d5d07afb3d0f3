//! A script's way to the host: the API's own verbs, and the batch behind them.

#![allow(unsafe_code)]

use emberkeep_api::__private::lend;
use emberkeep_api::{Actor, Cx, Entity};
use emberkeep_boundary::{Batch, HostSide, Place, Source};

/// One row of a batch. `Cx` and `Actor` reach the host by pointer, so they are never lent together
/// with anything that is borrowed from it.
pub struct RowInHand<'a> {
    batch: Batch<'a>,
    index: usize,
    cx: Cx,
    actor: Actor,
    memo: Memo,
}

/// What row after row would ask again. It holds until the host is lent in a way that can change it.
#[derive(Default)]
struct Memo {
    hero: Option<Option<Entity>>,
    /// A slot, an entity that is not the row's, and the value.
    field: Option<(u32, u64, u64)>,
}

impl<'a> RowInHand<'a> {
    pub fn first(batch: Batch<'a>) -> Self {
        let (cx, actor) = verbs(&batch, 0);
        Self { batch, index: 0, cx, actor, memo: Memo::default() }
    }

    #[inline]
    pub fn turn_to(&mut self, index: usize) {
        (self.index, (self.cx, self.actor)) = (index, verbs(&self.batch, index));
        if self.memo.field.is_some_and(|(_, entity, _)| self.is_own(entity)) {
            self.memo.field = None;
        }
    }

    /// Whether the row can change this entity's records without the host.
    #[inline]
    fn is_own(&self, entity: u64) -> bool {
        [self.cx.me().0, self.cx.this().0].contains(&entity)
    }

    #[inline]
    pub fn hero(&mut self) -> Option<Entity> {
        *self.memo.hero.get_or_insert_with(|| self.cx.hero())
    }

    #[inline]
    pub fn recall(&self, slot: u32, entity: u64) -> Option<u64> {
        self.memo.field.filter(|it| (it.0, it.1) == (slot, entity)).map(|it| it.2)
    }

    #[inline]
    pub fn remember(&mut self, slot: u32, entity: u64, bits: u64) {
        if !self.is_own(entity) {
            self.memo.field = Some((slot, entity, bits));
        }
    }

    /// For what only reads.
    #[inline]
    pub fn look(&self) -> &Cx {
        &self.cx
    }

    /// A component, only to read.
    #[inline]
    pub fn component(&mut self, key: u64, entity: u64) -> Place<'_> {
        self.batch.host().component(key, entity)
    }

    #[inline]
    pub fn me(&self) -> Entity {
        self.cx.me()
    }

    /// The entity that carries the rules and the globals.
    #[inline]
    pub fn world(&self) -> Entity {
        Entity(self.batch.call().world)
    }

    #[inline]
    pub fn host(&mut self) -> &mut dyn HostSide {
        self.memo = Memo::default();
        self.batch.host()
    }

    #[inline]
    pub fn record(&mut self, source: Source) -> &mut [u8] {
        self.batch.record(self.index, source)
    }

    #[inline]
    pub fn tuning(&self) -> &[u8] {
        self.batch.tuning(self.index)
    }

    #[inline]
    pub fn event(&mut self) -> &mut [u8] {
        self.batch.event()
    }

    #[inline]
    pub fn cx(&mut self) -> &mut Cx {
        self.both().0
    }

    #[inline]
    pub fn actor(&mut self) -> &mut Actor {
        &mut self.actor
    }

    #[inline]
    pub fn both(&mut self) -> (&mut Cx, &mut Actor) {
        self.memo = Memo::default();
        (&mut self.cx, &mut self.actor)
    }
}

#[inline]
fn verbs(batch: &Batch<'_>, index: usize) -> (Cx, Actor) {
    // SAFETY: the row is the call's, and the two are kept no longer than the batch.
    unsafe { lend(batch.call(), &batch.rows()[index]) }
}
