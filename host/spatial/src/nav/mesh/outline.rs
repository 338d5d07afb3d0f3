//! The lines that the mesh must follow, and what lies between them.

use super::Surface;
use super::exposure::Exposure;
use crate::nav::ground::{Ground, Solid};
use glam::{DVec2, IVec2};
use std::f64::consts::SQRT_2;

/// Every vertex is a multiple of this, so that which side of a line it is on is computed exactly.
pub(super) const GRAIN: f64 = 1.0 / 16384.0;

/// A search crosses a seam only at a vertex, but its work grows with the square of their number.
/// So a straight seam has one at every tile up to this many...
const SEAM_PIECES: i32 = 12;
/// ...and past that, one about every this many tiles at least.
const LONGEST_PIECE: i32 = 8;

pub(super) fn snap(point: DVec2) -> DVec2 {
    // Adding zero turns -0 into 0.
    (point / GRAIN).round() * GRAIN + 0.0
}

/// A terrain with its walls grown by the agent's radius, so that the agent can be a point.
pub(super) struct Outline {
    tiles: Vec<f32>,
    size: IVec2,
    solids: Vec<Solid>,
    /// A tile grows by an octagon, whose flat sides are this far from its centre...
    radius: f64,
    /// ...and are twice this long.
    bevel: f64,
    exposure: Option<Exposure>,
}

impl Outline {
    pub fn new(ground: &Ground) -> Self {
        let mut radius = (ground.radius / GRAIN).ceil() * GRAIN;
        if ground.radius < 0.5 {
            radius = radius.min(0.5 - GRAIN);
        }
        let (tiles, mut solids) = (ground.impedances(), ground.solids());
        let size = IVec2::new(ground.width, ground.height);
        let exposure = Exposure::for_giant(radius as f32, size, &tiles, &solids);
        for Solid { shape, is_door } in &mut solids {
            // The margin outlasts rounding: shapes that touch still overlap afterwards.
            let margin = 2.0 * GRAIN;
            if radius == 0.0 && shape.is_upright_box() && !*is_door {
                continue;
            } else if radius > 0.0 && shape.is_upright_box() {
                *shape = shape.grown(radius);
            } else if radius > 0.0 {
                *shape = shape.grown(radius + margin);
            } else {
                *shape = shape.mitred(margin);
            }
        }
        let bevel = (radius * (SQRT_2 - 1.0) / GRAIN).ceil() * GRAIN;
        Self { tiles, size, solids, radius, bevel, exposure }
    }

    /// Segments, which may cross and overlap, between which [`Self::surface_at`] is constant.
    pub fn segments(&self) -> Vec<[DVec2; 2]> {
        let mut segments = Vec::new();
        let IVec2 { x: width, y: height } = self.size;
        let outside = vec![f32::INFINITY; width as usize];
        let rows = || self.tiles.chunks(width as usize);
        let (above, below) = ([&outside[..]].into_iter().chain(rows()), rows());
        for (y, (above, below)) in (0..).zip(above.zip(below.chain([&outside[..]]))) {
            for x in (0..width).filter(|&x| above[x as usize] != below[x as usize]) {
                self.trace_border(IVec2::new(x, y), IVec2::Y, &mut segments);
            }
            if y < height {
                let tile = |x: i32| below.get(x as usize).copied().unwrap_or(f32::INFINITY);
                for x in (0..=width).filter(|&x| tile(x - 1) != tile(x)) {
                    self.trace_border(IVec2::new(x, y), IVec2::X, &mut segments);
                }
            }
        }
        for solid in &self.solids {
            for (a, b) in solid.shape.sides().filter(|(a, b)| a != b) {
                // A path enters another surface only at a vertex, so a door needs several.
                let pieces = if solid.is_door { a.distance(b).ceil() } else { 1.0 };
                let at = |piece: u32| snap(a + (b - a) * (f64::from(piece) / pieces));
                segments.extend((0..pieces as u32).map(|piece| [at(piece), at(piece + 1)]));
            }
        }
        if let Some(exposure) = &self.exposure {
            segments.retain(|&[a, b]| exposure.touches(a, b));
        }
        segments
    }

    /// Traces the border between `cell` and the different one before it along `axis`.
    fn trace_border(&self, cell: IVec2, axis: IVec2, segments: &mut Vec<[DVec2; 2]>) {
        if self.is_wall(cell) {
            self.trace_wall(cell, -axis, segments);
        } else if self.is_wall(cell - axis) {
            self.trace_wall(cell - axis, axis, segments);
        } else {
            self.trace_seam(cell, axis, segments);
        }
    }

    /// If a straight border between two impedances starts at `first`, traces it in pieces.
    fn trace_seam(&self, first: IVec2, axis: IVec2, segments: &mut Vec<[DVec2; 2]>) {
        let along = IVec2::ONE - axis;
        let sides = |step: i32| [first, first - axis].map(|cell| self.tile(cell + along * step));
        if sides(-1) == sides(0) {
            return;
        }
        let length = (0..).take_while(|&step| sides(step) == sides(0)).count() as i32;
        let pieces = length.min(SEAM_PIECES).max(length / LONGEST_PIECE);
        let at = |piece: i32| (first + along * (piece * length / pieces)).as_dvec2();
        segments.extend((0..pieces).map(|piece| [at(piece), at(piece + 1)]));
    }

    /// If a straight wall that faces `out` starts at `first`, traces it and the corner at its end.
    fn trace_wall(&self, first: IVec2, out: IVec2, segments: &mut Vec<[DVec2; 2]>) {
        let along = out.perp();
        let is_face = |cell| self.is_wall(cell) && !self.is_wall(cell + out);
        if is_face(first - along) {
            return;
        }
        let mut last = first;
        while is_face(last + along) {
            last += along;
        }
        let end = |cell: IVec2, onward: IVec2| {
            let corner = cell.as_dvec2() + 0.5 + (out + onward).as_dvec2() * 0.5;
            let is_convex = !self.is_wall(cell + onward + out);
            // Stopping a small agent's line short at a hollow corner saves finding the crossing.
            let hollow = if self.radius < 0.5 { -self.radius } else { 0.0 };
            let overhang = if is_convex { self.bevel } else { hollow };
            let tip = corner + out.as_dvec2() * self.radius + onward.as_dvec2() * overhang;
            (corner, tip + 0.0, is_convex)
        };
        let ((_, start, _), (corner, tip, is_convex)) = (end(first, -along), end(last, along));
        segments.push([start, tip]);
        if is_convex && self.radius > 0.0 {
            let round = corner + along.as_dvec2() * self.radius + out.as_dvec2() * self.bevel;
            segments.push([tip, round]);
        }
    }

    /// `None` inside a wall.
    pub fn surface_at(&self, point: DVec2) -> Option<Surface> {
        let first = (point - self.radius).floor().as_ivec2();
        let last = (point + self.radius).floor().as_ivec2();
        if first.min_element() < 0 || last.cmpge(self.size).any() {
            return None;
        }
        for y in first.y..=last.y {
            let gap = ((point.y - f64::from(y) - 0.5).abs() - 0.5).max(0.0);
            let reach = (self.radius + self.bevel - gap).min(self.radius);
            let row = &self.tiles[(y * self.size.x) as usize..];
            if row[(point.x - reach) as usize..=(point.x + reach) as usize].contains(&f32::INFINITY)
            {
                return None;
            }
        }
        let mut is_door = false;
        for solid in self.solids.iter().filter(|solid| solid.shape.contains(point)) {
            is_door = solid.is_door.then_some(true)?;
        }
        Some(Surface { impedance: self.tile(point.floor().as_ivec2()), is_door })
    }

    fn tile(&self, cell: IVec2) -> f32 {
        let inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        if inside { self.tiles[(cell.y * self.size.x + cell.x) as usize] } else { f32::INFINITY }
    }

    fn is_wall(&self, cell: IVec2) -> bool {
        self.tile(cell) == f32::INFINITY
    }
}
