//! Tells in constant time when a straight line is surely the best way.

use crate::{Aabb, Terrain, Tile};
use glam::{UVec2, Vec2};

/// Within this many tiles a straight line beats any detour by an encouraged path, near enough.
const SHORT_WAY: f32 = 2.0;

/// Knows which rectangles hold nothing but ordinary ground.
pub struct Plains {
    size: UVec2,
    /// For each corner of the grid, how many other tiles lie above and to the left of it.
    rough_before: Vec<u32>,
    /// The whole of the ordinary ground if that is one rectangle, as in an empty room.
    floor: Option<Aabb>,
    has_encouraged_path: bool,
}

impl Plains {
    pub fn new(terrain: &Terrain) -> Self {
        let size = UVec2::new(terrain.width, terrain.height);
        let mut rough: Vec<_> = terrain.tiles.iter().map(|&tile| tile != Tile::OPEN).collect();
        for obstacle in terrain.obstacles.iter().filter(|obstacle| obstacle.solid) {
            let (first, end) = cells_under(Aabb::of_points(&obstacle.outline), size);
            for y in first.y..end.y {
                (first.x..end.x).for_each(|x| rough[(y * size.x + x) as usize] = true);
            }
        }

        let stride = size.x as usize + 1;
        let mut rough_before = vec![0; stride * (size.y as usize + 1)];
        let (mut first, mut end) = (size, UVec2::ZERO);
        for (row, y) in rough.chunks(size.x.max(1) as usize).zip(0..size.y) {
            let mut in_row = 0;
            for (&is_rough, x) in row.iter().zip(0..) {
                in_row += u32::from(is_rough);
                let above = y as usize * stride + x as usize + 1;
                rough_before[above + stride] = rough_before[above] + in_row;
                if !is_rough {
                    (first, end) = (first.min(UVec2::new(x, y)), end.max(UVec2::new(x, y) + 1));
                }
            }
        }
        let has_encouraged_path = terrain.tiles.iter().any(|tile| tile.impedance < 1.0);
        let mut plains = Self { size, rough_before, floor: None, has_encouraged_path };
        if first.cmplt(end).all() && plains.is_plain(first, end) && !has_encouraged_path {
            plains.floor = Some(Aabb { min: first.as_vec2(), max: end.as_vec2() });
        }
        plains
    }

    /// True only if a disc of `radius` does best to go straight from `from` to `to`.
    #[inline]
    pub fn is_straight(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let (min, max) = (from.min(to), from.max(to));
        if let Some(floor) = self.floor {
            return (floor.min.cmple(min) & max.cmple(floor.max)).all();
        }
        // A disc that touches a wall is still clear of it.
        let margin = radius * 0.9;
        let (first, end) = cells_under(Aabb { min: min - margin, max: max + margin }, self.size);
        min.min_element() >= 0.0
            && max.cmple(self.size.as_vec2()).all()
            && self.is_plain(first, end)
            && (!self.has_encouraged_path || from.distance_squared(to) < SHORT_WAY * SHORT_WAY)
    }

    #[inline]
    fn is_plain(&self, first: UVec2, end: UVec2) -> bool {
        let before = |x: u32, y: u32| self.rough_before[(y * (self.size.x + 1) + x) as usize];
        before(end.x, end.y) - before(first.x, end.y)
            == before(end.x, first.y) - before(first.x, first.y)
    }
}

/// The first cell under `area` and the one after the last, within a map of `size`.
#[inline]
fn cells_under(area: Aabb, size: UVec2) -> (UVec2, UVec2) {
    let first = area.min.as_uvec2().min(size);
    (first, (area.max + 1.0).as_uvec2().clamp(first, size))
}
