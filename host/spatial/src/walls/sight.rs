//! Sight lines. A line has no width, so the cells that it touches decide for tiles exactly.

use super::Walls;
use crate::Mobility;
use crate::Shape;
use crate::shape::{HAIR, Placed};
use glam::{DVec2, UVec2, Vec2, Vec2Swizzles};

impl Walls {
    /// Whether the line from `a` to `b` is on the map and touches nothing that stops flyers.
    pub fn line_of_sight(&self, a: Vec2, b: Vec2) -> bool {
        let size = self.grid.size.as_vec2();
        let is_on_map = |end: Vec2| (end.cmpgt(Vec2::ZERO) & end.cmplt(size)).all();
        let span = (b - a).abs();
        is_on_map(a)
            && is_on_map(b)
            && if span.x >= span.y { self.sees::<false>(a, b) } else { self.sees::<true>(a, b) }
    }

    /// Goes column by column, leaping where there is room. A `STEEP` line has x and y swapped.
    fn sees<const STEEP: bool>(&self, a: Vec2, b: Vec2) -> bool {
        let swap = |point: DVec2| if STEEP { point.yx() } else { point };
        let cell =
            |column, row| if STEEP { UVec2::new(row, column) } else { UVec2::new(column, row) };
        let (a, b) = (swap(a.as_dvec2()), swap(b.as_dvec2()));
        // Both ends then get the same answer, to the bit.
        let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
        let slope = if a.x < b.x { (b.y - a.y) / (b.x - a.x) } else { 0.0 };
        let height = |x: f64| a.y + slope * (x.max(a.x).min(b.x) - a.x);
        let (mut column, last) = ((a.x - HAIR) as u32, (b.x + HAIR) as u32);
        while column <= last {
            let (left, right) = (height(column.into()), height(f64::from(column) + 1.0));
            let (top, bottom) = if slope >= 0.0 { (left, right) } else { (right, left) };
            let (top, bottom) = ((top - HAIR) as u32, (bottom + HAIR) as u32);
            let room = self.grid.room(cell(column, top), Mobility::Flying);
            // Within this column the line may drop two rows, and then one in each that follows.
            if room >= 2 {
                column += room as u32 - 1;
            } else if (top..=bottom).any(|row| self.hides(cell(column, row), swap(a), swap(b))) {
                return false;
            } else {
                column += 1;
            }
        }
        true
    }

    /// Whether something in a cell that the line touches is in its way.
    #[inline]
    fn hides(&self, cell: UVec2, a: DVec2, b: DVec2) -> bool {
        if self.grid.room(cell, Mobility::Flying) >= 0 {
            return false;
        }
        let eye = Placed::upright(Shape::Circle { radius: 0.0 }, a);
        cell.cmpge(self.grid.size).any()
            || self.grid.tile_stops(cell, Mobility::Flying)
            || self.grid.solids_in(cell, Mobility::Flying).any(|(_, outline)| {
                eye.overlap(&outline, HAIR).is_some()
                    || eye.approach(b - a, &outline, HAIR).is_some()
            })
    }
}
