//! The parts of the view that changed, as one bit for each small square cell.

use crate::rect::{Rect, both};

/// Cells are `1 << SMALLEST_SHIFT` pixels a side, or more where a row would not fit in a `Row`.
const SMALLEST_SHIFT: u32 = 3;

type Row = u128;

/// The most cells along either side of the view.
pub const MOST_CELLS: usize = Row::BITS as usize;

/// A set of cells.
#[derive(Default)]
pub struct Damage {
    view: [u32; 2],
    shift: u32,
    rows: Vec<Row>,
    marked: u32,
}

impl Damage {
    /// Empties the set, and sizes it for a view.
    pub fn reset(&mut self, view: [u32; 2]) {
        let cell = view[0].max(view[1]).div_ceil(Row::BITS).next_power_of_two();
        (self.view, self.shift, self.marked) = (view, cell.ilog2().max(SMALLEST_SHIFT), 0);
        self.rows.clear();
        self.rows.resize(self.grid()[1] as usize, 0);
    }

    /// Columns and rows.
    pub fn grid(&self) -> [u32; 2] {
        self.view.map(|side| side.div_ceil(1 << self.shift))
    }

    /// The cells that some pixels touch; none for pixels outside the view.
    pub fn cells(&self, pixels: Rect) -> Option<Rect> {
        let pixels = pixels.intersection(Rect::of_size(self.view));
        (!pixels.is_empty()).then(|| Rect {
            min: pixels.min.map(|n| n >> self.shift),
            max: pixels.max.map(|n| ((n - 1) >> self.shift) + 1),
        })
    }

    /// The pixels of the view that some cells cover.
    pub fn pixels(&self, cells: Rect) -> Rect {
        Rect {
            min: cells.min.map(|n| n << self.shift),
            max: both(|axis| (cells.max[axis] << self.shift).min(self.view[axis] as i32)),
        }
    }

    pub fn mark(&mut self, pixels: Rect) {
        let Some(cells) = self.cells(pixels) else { return };
        let columns = columns(cells);
        for row in &mut self.rows[cells.min[1] as usize..cells.max[1] as usize] {
            self.marked += (columns & !*row).count_ones();
            *row |= columns;
        }
    }

    /// The part of the view that is marked, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.marked as f32 / self.grid().iter().product::<u32>() as f32
    }

    /// Appends rectangles of cells that do not overlap, and cover exactly the marked ones.
    pub fn cover(&self, regions: &mut Vec<Rect>) {
        let mut rows = [0; MOST_CELLS];
        rows[..self.rows.len()].copy_from_slice(&self.rows);
        for top in 0..self.rows.len() {
            while rows[top] != 0 {
                let left = rows[top].trailing_zeros();
                let right = left + (rows[top] >> left).trailing_ones();
                let mut region =
                    Rect { min: [left as i32, top as i32], max: [right as i32, top as i32] };
                let columns = columns(region);
                for row in rows[top..].iter_mut().take_while(|row| **row & columns == columns) {
                    *row &= !columns;
                    region.max[1] += 1;
                }
                regions.push(region);
            }
        }
    }
}

fn columns(cells: Rect) -> Row {
    Row::MAX >> (Row::BITS as i32 - (cells.max[0] - cells.min[0])) << cells.min[0]
}
