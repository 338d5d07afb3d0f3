//! Finding the polygon at, or nearest to, a point.

use super::NavMesh;
use crate::nav::convex::nearest_on_segment;
use glam::{DVec2, IVec2, Vec2};

/// How far off the mesh a point may be and still count as on it, which forgives rounding.
const TOLERANCE: f64 = 1.0 / 2048.0;
/// How far inside its polygon a point on the outline is moved.
const NUDGE: f64 = 1e-6;

/// A point strictly inside a polygon.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub polygon: u32,
    pub point: DVec2,
}

/// A coarse grid that lists the polygons touching each square.
#[derive(Clone, Debug, Default)]
pub(super) struct Buckets {
    side: f64,
    count: IVec2,
    pub map_size: DVec2,
    starts: Vec<u32>,
    polygons: Vec<u32>,
}

impl Buckets {
    pub fn new(mesh: &NavMesh, map_size: DVec2) -> Self {
        let side =
            (map_size.element_product() / (2 * mesh.polygons.len() + 1) as f64).sqrt().ceil();
        let count = (map_size / side).ceil().as_ivec2();
        let mut buckets = Self { side, count, map_size, ..Self::default() };
        let mut entries = Vec::new();
        for polygon in 0..mesh.polygons.len() as u32 {
            buckets.cover(mesh, polygon, &mut entries);
        }
        buckets.starts = vec![0; count.element_product() as usize + 1];
        for &(bucket, _) in &entries {
            buckets.starts[bucket as usize] += 1;
        }
        let mut total = 0;
        for start in &mut buckets.starts {
            total += *start;
            *start = total;
        }
        buckets.polygons = vec![0; entries.len()];
        for &(bucket, polygon) in &entries {
            buckets.starts[bucket as usize] -= 1;
            buckets.polygons[buckets.starts[bucket as usize] as usize] = polygon;
        }
        buckets
    }

    /// Lists the squares that `polygon` touches, a row at a time.
    fn cover(&self, mesh: &NavMesh, polygon: u32, entries: &mut Vec<(u32, u32)>) {
        let edges = mesh.edges_of(polygon);
        let top = edges.iter().map(|edge| edge.end.y).fold(f64::INFINITY, f64::min);
        let bottom = edges.iter().map(|edge| edge.end.y).fold(0.0, f64::max);
        let square = |x, y| self.square_at(DVec2::new(x, y));
        for row in square(0.0, top).y..=square(0.0, bottom).y {
            let (low, high) = (f64::from(row) * self.side, f64::from(row + 1) * self.side);
            let (mut left, mut right) = (f64::INFINITY, 0.0_f64);
            for (a, b) in edges.iter().map(|edge| (mesh.start_of(edge), edge.end)) {
                if a.y != b.y && a.y.max(b.y) >= low && a.y.min(b.y) <= high {
                    for y in [a.y.clamp(low, high), b.y.clamp(low, high)] {
                        let x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
                        (left, right) = (left.min(x), right.max(x));
                    }
                }
            }
            let columns = square(left, 0.0).x..=square(right, 0.0).x;
            entries.extend(columns.map(|column| ((row * self.count.x + column) as u32, polygon)));
        }
    }

    fn square_at(&self, point: DVec2) -> IVec2 {
        (point / self.side).as_ivec2().min(self.count - 1).max(IVec2::ZERO)
    }

    fn polygons_in(&self, square: IVec2) -> &[u32] {
        let bucket = (square.y * self.count.x + square.x) as usize;
        &self.polygons[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.polygons[..])
    }
}

impl NavMesh {
    /// `point` itself if it is on the mesh, or else the nearest point that is, which may be on the
    /// far side of a wall. `None` if the mesh is empty or `point` is not finite.
    pub fn nearest_point(&self, point: Vec2) -> Option<Vec2> {
        if self.locate(point).is_some() {
            return Some(point);
        }
        Some(self.nearest_spot(point.as_dvec2(), f64::INFINITY)?.point.as_vec2())
    }

    /// Where `point` is, if on the mesh.
    pub(super) fn locate(&self, point: Vec2) -> Option<Spot> {
        self.nearest_spot(point.as_dvec2(), TOLERANCE)
    }

    /// The nearest place on the mesh that is within `reach` of `point`.
    pub(super) fn nearest_spot(&self, point: DVec2, reach: f64) -> Option<Spot> {
        if !point.is_finite() || self.polygons.is_empty() {
            return None;
        }
        if let Some(polygon) = self.polygon_around(point) {
            return Some(Spot { polygon, point });
        }
        // Widen the box until it holds the circle through the best point in it.
        let mut half_side = reach.min(self.buckets.side * 0.5);
        loop {
            let (first, last) = (point - half_side, point + half_side);
            let best = self.nearest_in_box(point, first, last);
            let distance = best.map_or(f64::INFINITY, |spot| spot.point.distance(point));
            let is_whole_map =
                first.max_element() <= 0.0 && last.cmpge(self.buckets.map_size).all();
            if distance <= half_side || half_side >= reach || is_whole_map {
                return best.filter(|_| distance <= reach).map(|spot| self.nudged_inside(spot));
            }
            half_side = if best.is_some() { distance } else { half_side * 2.0 }.min(reach);
        }
    }

    /// The polygon that holds `point` well clear of its outline.
    pub(super) fn polygon_around(&self, point: DVec2) -> Option<u32> {
        let nearby = self.buckets.polygons_in(self.buckets.square_at(point));
        nearby.iter().copied().find(|&polygon| self.depth_in(polygon, point) > 1e-10)
    }

    /// Positive inside the polygon, zero on its outline and negative outside.
    fn depth_in(&self, polygon: u32, point: DVec2) -> f64 {
        let edges = self.edges_of(polygon);
        let (mut start, mut least) = (edges[edges.len() - 1].end - point, f64::INFINITY);
        for end in edges.iter().map(|edge| edge.end - point) {
            let depth = start.perp_dot(end);
            least = if depth < least { depth } else { least };
            start = end;
        }
        least
    }

    fn nearest_in_box(&self, point: DVec2, min: DVec2, max: DVec2) -> Option<Spot> {
        let (first, last) = (self.buckets.square_at(min), self.buckets.square_at(max));
        let (mut best, mut least) = (None, f64::INFINITY);
        for square in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            for &polygon in self.buckets.polygons_in(square.into()) {
                for edge in self.edges_of(polygon) {
                    let near = nearest_on_segment(self.start_of(edge), edge.end, point);
                    if near.distance_squared(point) < least {
                        least = near.distance_squared(point);
                        best = Some(Spot { polygon, point: near });
                    }
                }
            }
        }
        best
    }

    /// Moves a point off its polygon's outline, so that no side is seen edge-on from it.
    fn nudged_inside(&self, Spot { polygon, point }: Spot) -> Spot {
        let inward = self.middle_of(polygon) - point;
        Spot { polygon, point: point + inward * (NUDGE / inward.length()).clamp(1e-7, 1.0) }
    }

    pub(super) fn middle_of(&self, polygon: u32) -> DVec2 {
        let edges = self.edges_of(polygon);
        edges.iter().map(|edge| edge.end).sum::<DVec2>() / edges.len() as f64
    }
}
