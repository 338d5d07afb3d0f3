//! Tells in constant time whether a rectangle holds any marked cell.

use crate::Aabb;
use glam::UVec2;

pub struct Tally {
    pub size: UVec2,
    /// For each corner of the grid, how many marked cells lie above and to the left of it.
    before: Vec<u32>,
}

impl Tally {
    /// `marked` goes row by row.
    pub fn new(size: UVec2, marked: &[bool]) -> Self {
        let stride = size.x as usize + 1;
        let mut before = vec![0; stride * (size.y as usize + 1)];
        for (y, row) in marked.chunks(size.x.max(1) as usize).enumerate() {
            let mut in_row = 0;
            for (x, &is_marked) in row.iter().enumerate() {
                in_row += u32::from(is_marked);
                let above = y * stride + x + 1;
                before[above + stride] = before[above] + in_row;
            }
        }
        Self { size, before }
    }

    /// Whether no cell from `first` up to but not including `end` is marked.
    #[inline]
    pub fn is_empty(&self, first: UVec2, end: UVec2) -> bool {
        let before = |x: u32, y: u32| self.before[(y * (self.size.x + 1) + x) as usize];
        before(end.x, end.y) - before(first.x, end.y)
            == before(end.x, first.y) - before(first.x, first.y)
    }

    /// Whether no cell under `area` is marked.
    #[inline]
    pub fn is_empty_under(&self, area: Aabb) -> bool {
        let (first, end) = cells_under(area, self.size);
        self.is_empty(first, end)
    }
}

/// The first cell under `area` and the one after the last, within a map of `size`.
#[inline]
pub fn cells_under(area: Aabb, size: UVec2) -> (UVec2, UVec2) {
    let first = area.min.as_uvec2().min(size);
    (first, (area.max + 1.0).as_uvec2().clamp(first, size))
}
