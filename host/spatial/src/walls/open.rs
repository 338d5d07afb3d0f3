//! Finds room for a body that is in a wall.

use super::grid::Cells;
use super::{GRAZE, SKIN, Walls};
use crate::shape::{Overlap, Placed};
use crate::{Collider, Mobility, Shape};
use glam::{DVec2, I64Vec2, UVec2, Vec2};

/// Pushes that leave a skin. As many again leave none, for a gap that fits exactly.
const PUSHES: usize = 4;
/// How many cells away a slide looks for room for a body that is buried in a wall.
const RESCUE_RANGE: i64 = 2;
/// A search for room gives up after this many cells that looked roomy.
const MOST_TRIES: u32 = 1 << 16;
/// For a giant, it tries only this many cells to the radius along each axis.
const TRIES_PER_RADIUS: f32 = 8.0;

impl Walls {
    /// A place near `point` where a disc of `radius` is clear: `point` itself if it is, and
    /// otherwise the nearest to within a cell, or an eighth of the radius. `None` if no room is
    /// found, or the disc is not finite.
    pub fn nearest_open(&self, point: Vec2, radius: f32, mobility: Mobility) -> Option<Vec2> {
        let disc = Collider::circle(point, radius);
        if self.is_clear(&disc, mobility) {
            return Some(point);
        }
        if !disc.is_finite() || 2.0 * radius.abs() > self.grid.size.min_element() as f32 {
            return None;
        }
        let range = self.grid.size.max_element().into();
        Some(self.search_room(&Placed::new(&disc), range, mobility)?.as_vec2())
    }

    /// Whether the body is no more than a graze into anything.
    pub(super) fn fits(&self, body: &Placed, mobility: Mobility) -> bool {
        self.deepest_overlap(body, -GRAZE, mobility).is_none()
    }

    /// Where a slide starts from; `None` for a body that is wedged, or buried too deep.
    pub(super) fn freed(&self, body: &Placed, mobility: Mobility) -> Option<DVec2> {
        self.pushed_out(body, mobility).or_else(|| {
            // One that is only too wide for its gap must not jump the wall to find room.
            let (min, max) = body.bounds();
            let middle = Placed::upright(Shape::Circle { radius: 0.0 }, min.midpoint(max));
            let is_buried = !self.fits(&middle, mobility);
            is_buried.then(|| self.search_room(body, RESCUE_RANGE, mobility))?
        })
    }

    /// Where the body fits after being pushed out of the deepest wall, a few times over.
    pub(super) fn pushed_out(&self, body: &Placed, mobility: Mobility) -> Option<DVec2> {
        let mut body = *body;
        for push in 0..2 * PUSHES {
            // Less than a graze, so that the body still fits once its position is rounded.
            let Some(overlap) = self.deepest_overlap(&body, -GRAZE / 4.0, mobility) else {
                return Some(body.position);
            };
            let skin = if push < PUSHES { SKIN } else { GRAZE / 4.0 };
            body.position += overlap.normal * (overlap.depth + skin);
        }
        None
    }

    fn deepest_overlap(&self, body: &Placed, margin: f64, mobility: Mobility) -> Option<Overlap> {
        let mut deepest = Overlap { normal: DVec2::ZERO, depth: 0.0 };
        let mut consider = |overlap: Overlap| {
            if overlap.depth > deepest.depth {
                deepest = overlap;
            }
        };
        for (normal, inside) in self.edge_gaps(body, margin) {
            consider(Overlap { normal, depth: -inside });
        }
        let (min, max) = body.bounds();
        let cells = self.grid.cells_under(min - SKIN, max + SKIN);
        self.grid.for_each_wall(cells, Cells::default(), mobility, |_, wall| {
            body.overlap(wall, margin).map(&mut consider);
        });
        (deepest.depth > 0.0).then_some(deepest)
    }

    /// Tries the cells in growing rings, until no further ring can hold anything nearer.
    fn search_room(&self, body: &Placed, range: i64, mobility: Mobility) -> Option<DVec2> {
        let size = self.grid.size.as_i64vec2();
        let origin = body.position.min(size.as_dvec2()).max(DVec2::ZERO);
        let home = origin.as_i64vec2();
        let radius = if let Shape::Circle { radius } = body.shape { radius.abs() } else { 0.0 };
        let (stride, mut tries) = (((radius / TRIES_PER_RADIUS) as u32).max(1), 0);
        let mut best: Option<(f64, DVec2)> = None;
        for ring in 0..=range {
            if tries >= MOST_TRIES
                || best.is_some_and(|(distance, _)| distance <= (ring - 1) as f64)
            {
                break;
            }
            for cell in ring_cells(home, ring, size).map(|cell| cell.as_uvec2()) {
                // Something is within this distance of every point of the cell.
                let room = self.grid.room(cell, mobility);
                let is_cramped =
                    room < 254 && radius > (room + 2) as f32 * std::f32::consts::SQRT_2;
                if is_cramped
                    || self.grid.tile_stops(cell, mobility)
                    || cell % stride != UVec2::ZERO
                {
                    continue;
                }
                tries += 1;
                let corner = cell.as_dvec2();
                for position in [origin.clamp(corner + SKIN, corner + 1.0 - SKIN), corner + 0.5] {
                    let Some(place) = self.pushed_out(&Placed { position, ..*body }, mobility)
                    else {
                        continue;
                    };
                    let distance = place.distance(origin);
                    if best.is_none_or(|(least, _)| distance < least) {
                        best = Some((distance, place));
                    }
                }
            }
        }
        best.map(|(_, place)| place)
    }
}

/// The cells on the map that are `ring` king's moves from `home`.
fn ring_cells(home: I64Vec2, ring: i64, size: I64Vec2) -> impl Iterator<Item = I64Vec2> {
    let (first, last) = (home - ring, home + ring);
    (first.y.max(0)..=last.y.min(size.y - 1)).flat_map(move |y| {
        let is_full_row = y == first.y || y == last.y;
        let (from, step) = if is_full_row { (first.x.max(0), 1) } else { (first.x, 2 * ring) };
        let columns = (from..=last.x.min(size.x - 1)).step_by(step as usize);
        columns.filter(|&x| x >= 0).map(move |x| I64Vec2::new(x, y))
    })
}
