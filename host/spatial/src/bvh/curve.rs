//! Sorts boxes along a Hilbert curve, so that neighbours in the order are neighbours in space.
//!
//! One counting sort puts them into a grid of about as many cells as boxes. Each crowded cell is
//! then sorted on a grid of its own, so clusters and far outliers cost a pass, not the tree's shape.

use super::node::{LANES, greatest, least};
use crate::Aabb;
use crate::float::{greater, lesser};
use std::ops::Range;

/// The order within a cell that holds no more than this is not worth another pass.
const CROWDED: u32 = 3 * LANES as u32;
/// Bounds the time that boxes at ever finer scales can take.
const MAX_PASSES: u8 = 8;

#[derive(Default)]
pub struct CurveSorter {
    /// The boxes of the run being sorted: their indices, centres and cells.
    indices: Vec<u32>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    cells: Vec<u32>,
    /// For each cell, its count, and then where its next box goes.
    slots: Vec<u32>,
    /// Runs of the order still to sort, and how many passes each has had.
    unsorted: Vec<(Range<usize>, u8)>,
}

impl CurveSorter {
    /// Fills `order` with the indices of `things`.
    #[inline(always)]
    pub fn sort<T>(&mut self, things: &[T], bounds: impl Fn(&T) -> Aabb, order: &mut Vec<u32>) {
        order.clear();
        order.extend(0..things.len() as u32);
        if things.len() > LANES {
            self.unsorted.push((0..things.len(), 0));
        }
        while let Some((run, passes)) = self.unsorted.pop() {
            self.indices.clear();
            self.indices.extend_from_slice(&order[run.clone()]);
            self.xs.resize(run.len(), 0.0);
            self.ys.resize(run.len(), 0.0);
            for ((&index, x), y) in self.indices.iter().zip(&mut self.xs).zip(&mut self.ys) {
                let Aabb { min, max } = bounds(&things[index as usize]);
                // Half the centre, so that no difference of two overflows.
                (*x, *y) = (min * 0.25 + max * 0.25).into();
            }
            if self.assign_cells() {
                self.distribute(&mut order[run.clone()], run.start, passes + 1);
            }
        }
    }

    /// Finds each box's cell. False if they are all in one place.
    #[inline(always)]
    fn assign_cells(&mut self) -> bool {
        let ((left, right), (top, bottom)) = (finite_range(&self.xs), finite_range(&self.ys));
        let extent = (right - left).max(bottom - top);
        if extent <= 0.0 {
            return false;
        }
        let bits = (self.xs.len().ilog2() / 2).clamp(2, 8);
        let scale = 256.0 / extent;
        self.cells.resize(self.xs.len(), 0);
        for ((cell, x), y) in self.cells.iter_mut().zip(&self.xs).zip(&self.ys) {
            *cell = to_byte((x - left) * scale) << 8 | to_byte((y - top) * scale);
        }
        self.slots.clear();
        self.slots.resize(1 << (2 * bits), 0);
        for cell in &mut self.cells {
            *cell = hilbert((*cell >> 8) as u8, *cell as u8) >> (16 - 2 * bits);
            self.slots[*cell as usize] += 1;
        }
        true
    }

    /// Writes the indices to `run` cell by cell, and notes the crowded cells.
    #[inline(always)]
    fn distribute(&mut self, run: &mut [u32], run_start: usize, passes: u8) {
        let mut next = 0;
        for slot in &mut self.slots {
            let count = std::mem::replace(slot, next);
            if count > CROWDED && passes < MAX_PASSES {
                let start = run_start + next as usize;
                self.unsorted.push((start..start + count as usize, passes));
            }
            next += count;
        }
        for (&cell, &index) in self.cells.iter().zip(&self.indices) {
            let slot = &mut self.slots[cell as usize];
            run[*slot as usize] = index;
            *slot += 1;
        }
    }
}

/// The least and the greatest of the finite values.
#[inline(always)]
fn finite_range(values: &[f32]) -> (f32, f32) {
    let (mut low, mut high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut last = [f32::NAN; LANES];
    last[..rest.len()].copy_from_slice(rest);
    for chunk in chunks.iter().chain([&last]) {
        for lane in 0..LANES {
            // Turns an infinity into NaN, which loses both comparisons.
            let value = chunk[lane] + chunk[lane] * 0.0;
            (low[lane], high[lane]) = (lesser(value, low[lane]), greater(value, high[lane]));
        }
    }
    (least(low), greatest(high))
}

/// Rounds into 0..=255. Unlike a saturating cast, this vectorises.
#[inline(always)]
fn to_byte(value: f32) -> u32 {
    /// Adding this leaves a small number's whole part in the low bits.
    const SHIFT: f32 = (1 << 23) as f32;
    (lesser(greater(value - 0.5, 0.0), 255.0) + SHIFT).to_bits() & 0xff
}

/// How far along the curve through a 256 by 256 grid a cell is.
#[inline(always)]
fn hilbert(x: u8, y: u8) -> u32 {
    let coarse = STEPS[usize::from(x & 0xf0 | y >> 4)];
    let fine = STEPS[usize::from(coarse & 0x300) | usize::from(x << 4 | y & 0xf)];
    u32::from(coarse & 0xff) << 8 | u32::from(fine & 0xff)
}

/// Four levels of the curve at once. Maps `orientation << 8 | x << 4 | y` to the orientation
/// inside that cell, shifted likewise, and the cell's place on the curve.
static STEPS: [u16; 1024] = {
    let mut steps = [0; 1024];
    let mut index = 0;
    while index < steps.len() {
        let (mut swapped, mut flipped) = (index >> 8 & 1, index >> 9);
        let (mut place, mut bit) = (0, 4);
        while bit > 0 {
            bit -= 1;
            let (x, y) = (index >> (4 + bit) & 1 ^ flipped, index >> bit & 1 ^ flipped);
            let (x, y) = if swapped == 1 { (y, x) } else { (x, y) };
            place = place << 2 | x << 1 | (x ^ y);
            // The first and last quadrants hold the curve mirrored about a diagonal.
            if y == 0 {
                swapped ^= 1;
                flipped ^= x;
            }
        }
        steps[index] = (flipped << 9 | swapped << 8 | place) as u16;
        index += 1;
    }
    steps
};

#[cfg(test)]
mod tests {
    #[test]
    fn the_curve_steps_to_a_neighbour_each_time() {
        let mut cells: Vec<_> = (0..=255).flat_map(|x| (0..=255).map(move |y| (x, y))).collect();
        cells.sort_by_key(|&(x, y)| super::hilbert(x, y));
        for step in cells.windows(2) {
            assert_eq!(step[0].0.abs_diff(step[1].0) + step[0].1.abs_diff(step[1].1), 1);
        }
    }
}
