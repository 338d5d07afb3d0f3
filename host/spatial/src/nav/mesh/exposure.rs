//! Tells which of a giant's outlines lie wholly inside other grown walls.
//!
//! Each would cross hundreds of others, and finding those crossings could take hours.

use crate::Aabb;
use crate::nav::clearing::clear_centres;
use crate::nav::ground::Solid;
use crate::tally::Tally;
use glam::{DVec2, IVec2, Vec2};
use std::f32::consts::SQRT_2;

/// Up to this radius, outlines cross too few others to matter.
const GIANT_RADIUS: f32 = 4.0;
/// A tile whose centre is this far inside a grown wall is inside all over, even if the wall is only
/// one point of the tile that stands in for it.
const BURIED_DEPTH: f32 = 2.25;

/// The tiles that are not buried in grown walls.
pub(super) struct Exposure(Tally);

impl Exposure {
    /// `None` for any other agent. The `solids` are not grown yet.
    pub fn for_giant(radius: f32, size: IVec2, tiles: &[f32], solids: &[Solid]) -> Option<Self> {
        let reach = (radius > GIANT_RADIUS).then_some(radius - BURIED_DEPTH)?;
        let in_octagon = |gap: Vec2| gap.max_element().max(gap.element_sum() / SQRT_2) < reach;
        let open = tiles.iter().map(|tile| tile.is_finite()).collect();
        let clear_of_tiles = clear_centres(open, size.x as usize, in_octagon);

        let mut open = vec![true; tiles.len()];
        let walls = solids.iter().filter(|solid| !solid.is_door);
        for (corner, _) in walls.flat_map(|wall| wall.shape.sides()) {
            let tile = corner.floor().as_ivec2();
            if tile.min_element() >= 0 && tile.cmplt(size).all() {
                open[(tile.y * size.x + tile.x) as usize] = false;
            }
        }
        let clear_of_solids = clear_centres(open, size.x as usize, |gap| gap.length() < reach);
        let exposed: Vec<_> =
            clear_of_tiles.iter().zip(clear_of_solids).map(|(a, b)| a & b).collect();
        Some(Self(Tally::new(size.as_uvec2(), &exposed)))
    }

    /// False only if the segment passes through none of them.
    pub fn touches(&self, a: DVec2, b: DVec2) -> bool {
        let area = Aabb { min: a.min(b).as_vec2(), max: a.max(b).as_vec2() };
        let middle = a.midpoint(b);
        !self.0.is_empty_under(area)
            && (a.distance_squared(b) < 1.0 || self.touches(a, middle) || self.touches(middle, b))
    }
}
