//! Finds each lane's nearest neighbours.
//!
//! Every agent near the packet is offered to all lanes at once. A key holds the squared distance in
//! its high bits and the candidate's number in its low bits, so a chain of integer minima and maxima
//! keeps each lane's list in order with no branch.

use super::lanes::{Floats, LANES, Mask, Vectors, greatest};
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
    /// Nearest first, and only as deep as the longest lane needs.
    lists: Vec<Keys>,
    /// The bits of a key that number the candidate.
    number_bits: i32,
}

impl Neighbours {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, scene: &Scene, packet: &Packet<S>) {
        let Scene { params, rows, .. } = *scene;
        let Discs { position, radius, mass, avoids, phasing, .. } = packet.discs;
        let (range, zero) = (params.neighbour_distance, Floats::splat(simd, 0.0));
        let largest_bulk = (rows.largest_radius - params.ordinary_radius).max(0.0);
        let bulk = greatest(radius - params.ordinary_radius, zero);
        let reach = range + if largest_bulk > 0.0 { largest_bulk + bulk.reduce_max() } else { 0.0 };
        self.gather(scene, Aabb { min: packet.bounds.min - reach, max: packet.bounds.max + reach });
        let count = self.candidates.len();
        let number_bits = count.next_power_of_two() as i32 - 1;
        self.number_bits = number_bits;
        self.candidates.resize(count.next_multiple_of(BATCH), rows.nobody());
        self.lists.clear();

        // A lane avoids only what is heavier than this: one bar for the solid, one for the phasing.
        let (bar, never) = (mass / params.right_of_way_ratio, Floats::splat(simd, f32::INFINITY));
        let bars = [(avoids & !phasing).select(bar, never), (avoids & phasing).select(bar, never)];
        let nobody = i32x16::splat(simd, NOBODY);
        let mut number = i32x16::splat(simd, 0);
        for batch in self.candidates.as_chunks::<BATCH>().0 {
            let mut keys = [nobody; BATCH];
            for (key, &rank) in keys.iter_mut().zip(batch) {
                let Record(other) = &rows.records[rank as usize];
                let index = rows.order[rank as usize] as i32;
                let centre = Vectors::splat(simd, Vec2::new(other[Record::X], other[Record::Y]));
                let mut squared = (centre - position).dot(centre - position);
                if largest_bulk > 0.0 {
                    let other_bulk = (other[Record::RADIUS] - params.ordinary_radius).max(0.0);
                    let distance = greatest(squared.sqrt() - bulk - other_bulk, zero);
                    squared = distance * distance;
                }
                let is_phasing = other[Record::FLAGS].to_bits() & Record::PHASING != 0;
                let wanted = squared.simd_lt(range * range)
                    & bars[usize::from(is_phasing)].simd_lt(other[Record::MASS])
                    & packet.index.simd_ne(index)
                    & packet.ignores.simd_ne(index);
                *key = wanted
                    .select((squared.to_bits().cast_signed() & !number_bits) | number, nobody);
                number += 1;
            }
            insert(simd, &mut self.lists, params.max_neighbours, keys);
        }
    }

    /// The rank of each lane's `nth` neighbour, and which lanes have one; `None` once none has.
    #[inline(always)]
    pub fn nth<S: Simd>(&self, simd: S, nth: usize) -> Option<([u32; LANES], Mask<S>)> {
        let keys = i32x16::load_array_ref(simd, &self.lists.get(nth)?.0);
        let found = keys.simd_ne(NOBODY);
        let numbers = found.select(keys & self.number_bits, i32x16::splat(simd, 0));
        let mut ranks = [0; LANES];
        for (rank, &number) in ranks.iter_mut().zip(numbers.as_array()) {
            *rank = self.candidates[number as usize];
        }
        Some((ranks, found))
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

/// Sorts `keys` into each lane's list, which grows to hold at most `depth`.
#[inline(always)]
fn insert<S: Simd>(simd: S, lists: &mut Vec<Keys>, depth: usize, mut keys: [i32x16<S>; BATCH]) {
    for Keys(list) in lists.iter_mut() {
        sink(i32x16::load_array_ref(simd, list), &mut keys).store_array(list);
    }
    while lists.len() < depth {
        let kept = sink(i32x16::splat(simd, NOBODY), &mut keys);
        if kept.simd_eq(NOBODY).all_true() {
            break;
        }
        lists.push(Keys(kept.to_array()));
    }
}

/// Returns the least of `kept` and `keys`, and leaves the rest in `keys`.
#[inline(always)]
fn sink<S: Simd>(mut kept: i32x16<S>, keys: &mut [i32x16<S>; BATCH]) -> i32x16<S> {
    for key in keys {
        (kept, *key) = (kept.min(*key), kept.max(*key));
    }
    kept
}
