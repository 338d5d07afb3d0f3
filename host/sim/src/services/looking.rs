//! The host's functions that change nothing, and so can be called from several threads at once.

use super::complaint::Complaint;
use super::steps;
use crate::program::BoundMod;
use crate::queries::{Mistake, Queries, Space};
use crate::stats::stat;
use crate::world::{BuiltIn, READ_BY_ALL};
use emberkeep_abi::Sink;
use emberkeep_api::{Entity, Identity, Name, State, Vec2};
use emberkeep_boundary::{Place, SomeFunctions};
use emberkeep_catalog::{unpack, with_bytes};
use std::cell::Cell;

/// A stretch of rows tends to make one mistake many times.
const MAX_COMPLAINTS: usize = 16;

#[inline]
pub fn answer<T: State>(sink: &mut Sink<'_>, work: &Cell<u64>, record: &T) {
    work.update(|work| work + steps::ANSWER);
    with_bytes(record, |bytes| sink.send(bytes));
}

/// Answers that a whole call gives in the same way.
impl Space<'_> {
    #[inline]
    pub(super) fn send_nearest(self, queries: &mut Queries, query: &[u8], mut sink: Sink<'_>) {
        self.charge(steps::QUERY);
        queries
            .nearest(self, &unpack(query))
            .iter()
            .for_each(|it| answer(&mut sink, self.work, it));
    }

    pub(super) fn send_overlapping(
        self,
        queries: &mut Queries,
        query: &[u8],
        mut sink: Sink<'_>,
    ) -> Result<(), Mistake> {
        self.charge(steps::QUERY);
        queries
            .overlapping(self, &unpack(query))?
            .iter()
            .for_each(|it| answer(&mut sink, self.work, it));
        Ok(())
    }

    pub(super) fn send_cast(self, query: &[u8], mut sink: Sink<'_>) -> Result<(), Mistake> {
        self.charge(steps::QUERY);
        self.cast(&unpack(query))?.iter().for_each(|it| answer(&mut sink, self.work, it));
        Ok(())
    }

    pub(super) fn send_tile(self, place: Vec2, mut sink: Sink<'_>) {
        self.site
            .tile(&self.population.world, place)
            .iter()
            .for_each(|it| answer(&mut sink, self.work, it));
    }

    pub(super) fn has_tag(self, entity: Entity, tag: Name) -> bool {
        let def = self.population.def_of(entity);
        def.is_some_and(|def| self.population.defs[def].tags.contains(&tag))
    }

    /// `None` if nobody declares it.
    #[inline]
    pub(super) fn stat(self, entity: Entity, name: Name) -> Option<f32> {
        let held = self.population.def_of(entity).map(|_| self.population.effects_of(entity).len());
        self.charge(steps::EFFECT * held.unwrap_or(0) as u64);
        self.population.defs.if_declared(name, stat(self.population, entity, name))
    }
}

/// The host's side of one stretch of a system's rows. It has the functions of the API's `ParallelCx`.
pub struct Lookout<'a> {
    space: Space<'a>,
    queries: &'a mut Queries,
    caller: &'a BoundMod,
    complaints: &'a mut Vec<Complaint>,
    unknown_stat: Option<Name>,
    copy: [u8; 256],
}

impl<'a> Lookout<'a> {
    pub fn new(
        space: Space<'a>,
        queries: &'a mut Queries,
        caller: &'a BoundMod,
        complaints: &'a mut Vec<Complaint>,
    ) -> Self {
        complaints.clear();
        Self { space, queries, caller, complaints, unknown_stat: None, copy: [0; _] }
    }

    fn complain(&mut self, complaint: Complaint) {
        self.space.charge(steps::COMPLAINT);
        self.complaints.extend((self.complaints.len() < MAX_COMPLAINTS).then_some(complaint));
    }
}

impl SomeFunctions for Lookout<'_> {
    fn component(&mut self, key: u64, entity: u64) -> Place<'_> {
        let (world, column) = (&self.space.population.world, self.caller.components.get(&key));
        let Some(&column) =
            column.filter(|it| **it == Identity::COLUMN || READ_BY_ALL.contains(it))
        else {
            return Place::Undeclared;
        };
        let Some(spot) = world.row_in(column, Entity(entity)) else { return Place::Absent };
        let copy = &mut self.copy[..world[column].stride()];
        copy.copy_from_slice(world.record(column, spot));
        Place::Record(copy)
    }

    fn is_alive(&mut self, entity: u64) -> bool {
        self.space.population.def_of_living(Entity(entity)).is_some()
    }

    fn has_tag(&mut self, entity: u64, tag: u64) -> bool {
        self.space.has_tag(Entity(entity), Name(tag))
    }

    fn stat(&mut self, entity: u64, name: u64) -> f32 {
        let value = self.space.stat(Entity(entity), Name(name));
        self.unknown_stat = value.is_none().then_some(Name(name));
        value.unwrap_or(f32::NAN)
    }

    #[inline]
    fn nearest(&mut self, query: &[u8], sink: Sink<'_>) {
        self.space.send_nearest(self.queries, query, sink);
    }

    fn overlapping(&mut self, query: &[u8], sink: Sink<'_>) {
        let sent = self.space.send_overlapping(self.queries, query, sink);
        sent.unwrap_or_else(|it| self.complain(Complaint::Mistake(it)));
    }

    fn cast(&mut self, query: &[u8], sink: Sink<'_>) {
        self.space
            .send_cast(query, sink)
            .unwrap_or_else(|it| self.complain(Complaint::Mistake(it)));
    }

    fn tile(&mut self, x: f32, y: f32, sink: Sink<'_>) {
        self.space.send_tile(Vec2::new(x, y), sink);
    }

    fn problem(&mut self, message: &str, file: &str, line: u32) {
        let complaint = Complaint::of_api(self.unknown_stat.take(), message, file, line);
        self.complain(complaint);
    }
}
