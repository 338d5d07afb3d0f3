//! Tells in constant time when a straight line is surely the best way.

use crate::tally::{Tally, cells_under};
use crate::{Aabb, Terrain, Tile};
use glam::{UVec2, Vec2};

/// Within this many tiles a straight line beats any detour by an encouraged path, near enough.
const SHORT_WAY: f32 = 2.0;

/// Knows which rectangles hold nothing but ordinary ground.
pub struct Plains {
    /// The other tiles.
    rough: Tally,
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

        let (mut first, mut end) = (size, UVec2::ZERO);
        for (row, y) in rough.chunks(size.x.max(1) as usize).zip(0..) {
            for (_, x) in row.iter().zip(0..).filter(|(is_rough, _)| !**is_rough) {
                (first, end) = (first.min(UVec2::new(x, y)), end.max(UVec2::new(x, y) + 1));
            }
        }
        let rough = Tally::new(size, &rough);
        let has_encouraged_path = terrain.tiles.iter().any(|tile| tile.impedance < 1.0);
        let is_floor = first.cmplt(end).all() && rough.is_empty(first, end) && !has_encouraged_path;
        let floor = is_floor.then(|| Aabb { min: first.as_vec2(), max: end.as_vec2() });
        Self { rough, floor, has_encouraged_path }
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
        min.min_element() >= 0.0
            && max.cmple(self.rough.size.as_vec2()).all()
            && self.rough.is_empty_under(Aabb { min: min - margin, max: max + margin })
            && (!self.has_encouraged_path || from.distance_squared(to) < SHORT_WAY * SHORT_WAY)
    }
}
