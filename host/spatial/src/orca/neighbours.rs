//! Finds each lane's nearest neighbours.
//!
//! Every agent near the packet is offered to all lanes at once. A key holds the distance in its
//! high bits and the candidate's number in its low bits, so a chain of integer minima and maxima
//! keeps each lane's list in order with no branch.

use super::lanes::{Floats, LANES, Mask, Vectors};
use super::packet::{Discs, Packet, Scene};
use super::rows::Record;
use crate::Aabb;
use fearless_simd::{i32x16, prelude::*};
use glam::Vec2;

/// Past this many agents near one packet an even sample stands in for them, so that a heap of
/// agents on one spot takes linear time.
const MAX_CANDIDATES: usize = 2048;
/// Candidates that go down the lists together, to share the loads and stores.
const BATCH: usize = 4;
const NOBODY: i32 = i32::MAX;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Keys([i32; LANES]);

#[derive(Default)]
pub struct Neighbours {
    /// Ranks.
    candidates: Vec<u32>,
    /// Nearest first.
    lists: Vec<Keys>,
    /// The bits of a key that number the candidate.
    number_bits: i32,
}

impl Neighbours {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, scene: &Scene, packet: &Packet<S>) {
        let Scene { params, rows, .. } = scene;
        let range = params.neighbour_distance;
        let largest_bulk = (rows.largest_radius - params.ordinary_radius).max(0.0);
        let bulk = (packet.discs.radius - params.ordinary_radius).max(Floats::splat(simd, 0.0));
        let reach = range + bulk.reduce_max() + largest_bulk;
        self.gather(scene, Aabb { min: packet.bounds.min - reach, max: packet.bounds.max + reach });
        self.number_bits = self.candidates.len().next_power_of_two() as i32 - 1;
        self.lists.clear();
        self.lists.resize(params.max_neighbours.min(self.candidates.len()), Keys([NOBODY; LANES]));

        let nobody = i32x16::splat(simd, NOBODY);
        let scale = (1 << 30) as f32 / range;
        // A lane avoids only what is heavier than this: one bar for the solid, one for the phasing.
        let Discs { mass, avoids, phasing, .. } = packet.discs;
        let (bar, never) = (mass / params.right_of_way_ratio, Floats::splat(simd, f32::INFINITY));
        let bars = [(avoids & !phasing).select(bar, never), (avoids & phasing).select(bar, never)];
        for (batch, first) in self.candidates.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let mut keys = [nobody; BATCH];
            for (offset, key) in keys.iter_mut().enumerate() {
                let Some(&rank) = batch.get(offset) else { break };
                let Record(other) = &rows.records[rank as usize];
                let index = rows.order[rank as usize] as i32;
                let centre = Vectors::splat(simd, Vec2::new(other[Record::X], other[Record::Y]));
                let apart = centre - packet.discs.position;
                let other_bulk = (other[Record::RADIUS] - params.ordinary_radius).max(0.0);
                let distance = apart.dot(apart).sqrt() - bulk - other_bulk;
                let is_phasing = other[Record::FLAGS].to_bits() & Record::PHASING != 0;
                let wanted = distance.simd_lt(range)
                    & bars[usize::from(is_phasing)].simd_lt(other[Record::MASS])
                    & packet.index.simd_ne(index)
                    & packet.ignores.simd_ne(index);
                let scaled = (distance * scale).max(Floats::splat(simd, 0.0)).to_int::<i32x16<S>>();
                *key =
                    wanted.select((scaled & !self.number_bits) | (first + offset as i32), nobody);
            }
            for Keys(list) in &mut self.lists {
                let mut kept = i32x16::load_array_ref(simd, list);
                for key in &mut keys {
                    (kept, *key) = (kept.min(*key), kept.max(*key));
                }
                kept.store_array(list);
            }
        }
    }

    /// The rank of each lane's `nth` neighbour, and which lanes have one; `None` once none has.
    #[inline(always)]
    pub fn nth<S: Simd>(&self, simd: S, nth: usize) -> Option<([u32; LANES], Mask<S>)> {
        let keys = i32x16::load_array_ref(simd, &self.lists.get(nth)?.0);
        let found = keys.simd_ne(NOBODY);
        if found.all_false() {
            return None;
        }
        let numbers = found.select(keys & self.number_bits, i32x16::splat(simd, 0));
        Some((numbers.to_array().map(|number| self.candidates[number as usize]), found))
    }

    #[inline(always)]
    fn gather(&mut self, scene: &Scene, area: Aabb) {
        self.candidates.clear();
        let mut total = 0;
        for run in scene.rows.covering(area) {
            total += run.len();
            if total <= MAX_CANDIDATES {
                self.candidates.extend(run.start as u32..run.end as u32);
            }
        }
        if total > MAX_CANDIDATES {
            self.candidates.clear();
            for run in scene.rows.covering(area) {
                let sample = run.step_by(total.div_ceil(MAX_CANDIDATES));
                self.candidates.extend(sample.map(|rank| rank as u32));
            }
        }
    }
}
