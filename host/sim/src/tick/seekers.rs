//! The bodies that look for others on this tick's move.

use super::flight::Flight;
use crate::population::Population;
use crate::share::Tasks;
use crate::stats::motion;
use crate::view::{Presence, View, mask_of, proxy, swept_bounds};
use crate::world::{BuiltIn, Spot, TableId};
use emberkeep_api::{Body, Filter, Layers, State, Vec2};
use emberkeep_spatial::{Mesh, Probe, Sieve, Trace, prefetch};

const BODIES_PER_TASK: usize = 4096;
const BATCH: usize = 128;
/// With fewer bodies, the tree turns them away as quickly as a sieve is made.
const WORTH_SIFTING: usize = 4096;

/// Why a body looks for others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Strike,
    ContactDamage,
    Sense,
}

/// A body that looks for others. They meet them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seeker {
    pub is_shot: bool,
    /// A shot's row, or another body's place in the view.
    pub index: u32,
    pub interest: Interest,
}

impl Seeker {
    /// Where it is, if it is a shot.
    #[inline]
    pub fn spot(self) -> Option<Spot> {
        self.is_shot.then(|| TableId::Shots.spot(self.index as usize))
    }
}

/// Some of them, each with its probe.
#[derive(Default)]
pub struct Search {
    pub seekers: Vec<Seeker>,
    pub probes: Vec<Probe>,
    /// The union of the probes' masks.
    pub wanted: u32,
    /// How many more there were, with nothing near them.
    pub sifted_out: u64,
}

impl Search {
    fn clear(&mut self) {
        self.seekers.clear();
        self.probes.clear();
        (self.wanted, self.sifted_out) = (0, 0);
    }

    /// Adds a body's interest in foes, and its senses.
    #[inline(always)]
    fn add_body(
        &mut self,
        (is_shot, index): (bool, usize),
        body: &Body,
        in_foes: Option<Interest>,
    ) {
        let mut add = |interest, filter| {
            let mask = mask_of(&filter);
            self.wanted |= mask;
            self.seekers.push(Seeker { is_shot, index: index as u32, interest });
            self.probes.push(Probe { bounds: swept_bounds(body), mask });
        };
        in_foes.into_iter().for_each(|it| add(it, Filter::hostile_to(body.team)));
        if body.senses != Layers::NONE {
            add(Interest::Sense, Filter::all(body.senses));
        }
    }

    fn add_members(
        &mut self,
        population: &Population,
        members: &[Presence],
        first: usize,
        sieve: Option<(&Sieve, Mesh)>,
    ) {
        for (it, index) in members.iter().zip(first..) {
            let probe = Probe {
                bounds: swept_bounds(&it.body),
                mask: mask_of(&Filter::hostile_to(it.body.team)),
            };
            let hurts = motion(population, it.entity, it.def).contact_damage >= f32::MIN_POSITIVE;
            let is_near = sieve.is_none_or(|(sieve, mesh)| sieve.admits(mesh.trace(probe)));
            self.sifted_out += u64::from(hurts && !is_near);
            self.add_body(
                (false, index),
                &it.body,
                (hurts && is_near).then_some(Interest::ContactDamage),
            );
        }
    }

    /// `bodies` are those of all the shots.
    fn add_shots(&mut self, bodies: &[u8], traces: &[Trace], first: usize, sieve: Option<&Sieve>) {
        for (traces, first) in traces.chunks(BATCH).zip((first..).step_by(BATCH)) {
            // Whether one is admitted is a toss of a coin, so nothing branches on it.
            let (mut rows, mut count) = ([0; BATCH], 0);
            for (&trace, row) in traces.iter().zip(first..) {
                rows[count % BATCH] = row;
                count += usize::from(sieve.is_none_or(|it| it.admits(trace)));
            }
            self.sifted_out += (traces.len() - count) as u64;
            for &row in &rows[..count] {
                prefetch(bodies.get(row * Body::SIZE));
                prefetch(bodies.get((row + 1) * Body::SIZE - 1));
            }
            for &row in &rows[..count] {
                self.add_body(
                    (true, row),
                    &Body::read(&bodies[row * Body::SIZE..]),
                    Some(Interest::Strike),
                );
            }
        }
    }
}

#[derive(Default)]
pub struct Seekers {
    pub all: Search,
    sieve: Sieve,
    tasks: Tasks<Search>,
}

impl Seekers {
    pub fn gather(&mut self, population: &Population, view: &View, flight: &Flight, room: Vec2) {
        let Self { all, sieve, tasks } = self;
        let (members, [_, shots]) = (&view.bodies.members, population.world.pieces(Body::COLUMN));
        let (is_sifted, mesh) =
            (members.len() + shots.entities.len() >= WORTH_SIFTING, Mesh::over(room));
        all.clear();
        if !is_sifted {
            all.add_members(population, members, 0, None);
            return flight
                .traces()
                .for_each(|(first, it)| all.add_shots(shots.bytes, it, first, None));
        }
        // A shot can be put on the creatures' layer, and is then struck like one.
        let struck = view.shot_layers() & mask_of(&Filter::all(Layers::CREATURES));
        sieve.refill(mesh, members.iter().map(|it| proxy(&it.body)), struck);
        let of_members = members.len().div_ceil(BODIES_PER_TASK);
        let parts = tasks.run(of_members + flight.traces().count(), 1, |task, search| {
            search.clear();
            match task.start.checked_sub(of_members).and_then(|it| flight.traces().nth(it)) {
                Some((first, traces)) => search.add_shots(shots.bytes, traces, first, Some(sieve)),
                None => {
                    let first = task.start * BODIES_PER_TASK;
                    let some = &members[first..members.len().min(first + BODIES_PER_TASK)];
                    search.add_members(population, some, first, Some((sieve, mesh)));
                }
            }
        });
        for part in parts {
            all.seekers.extend_from_slice(&part.seekers);
            all.probes.extend_from_slice(&part.probes);
            all.wanted |= part.wanted;
            all.sifted_out += part.sifted_out;
        }
    }
}
