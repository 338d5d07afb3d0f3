//! Slow and plain answers that share no code with the real ones.

use emberkeep_spatial::{Barrier, Terrain};
use glam::{DVec2, Vec2};

/// Every wall tile and wall obstacle, as a polygon.
pub struct Walls {
    polygons: Vec<Vec<DVec2>>,
    boxes: Vec<(DVec2, DVec2)>,
    size: DVec2,
}

impl Walls {
    pub fn of(terrain: &Terrain) -> Self {
        let mut polygons: Vec<Vec<DVec2>> = Vec::new();
        for (index, tile) in (0..).zip(&terrain.tiles) {
            if tile.barrier == Some(Barrier::Wall) {
                let corner =
                    DVec2::new((index % terrain.width).into(), (index / terrain.width).into());
                polygons
                    .push([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|c| c + corner).into());
            }
        }
        let walls = terrain.obstacles.iter().filter(|o| o.solid && o.barrier == Barrier::Wall);
        polygons.extend(walls.map(|wall| wall.outline.iter().map(|p| p.as_dvec2()).collect()));
        let widen = |(min, max): (DVec2, DVec2), &p| (min.min(p), max.max(p));
        let boxes =
            polygons.iter().map(|wall| wall.iter().fold((wall[0], wall[0]), widen)).collect();
        Self { polygons, boxes, size: terrain.size().as_dvec2() }
    }

    /// Whether a segment stays `radius` from every wall. Below zero, it may go in that deep.
    pub fn keep(&self, a: DVec2, b: DVec2, radius: f64) -> bool {
        let (low, high) = (a.min(b) - radius, a.max(b) + radius);
        let is_far = |(min, max): &(DVec2, DVec2)| max.cmplt(low).any() || min.cmpgt(high).any();
        let mut nearby = self.polygons.iter().zip(&self.boxes).filter(|wall| !is_far(wall.1));
        low.min_element() >= 0.0
            && high.cmple(self.size).all()
            && nearby.all(|(wall, _)| gap(wall, a, b, radius) >= radius)
    }

    pub fn allow(&self, points: &[Vec2], radius: f32) -> bool {
        let radius = f64::from(radius) - 5e-4;
        points.windows(2).all(|leg| self.keep(leg[0].as_dvec2(), leg[1].as_dvec2(), radius))
    }

    /// The length of a path from the first of `ends` to each, by a visibility graph over rings of
    /// points round every corner. It keeps `radius`, and is barely longer than the shortest.
    pub fn distances(&self, ends: &[Vec2], radius: f64) -> Vec<f64> {
        let (sides, out) = if radius < 0.02 { (4, 3.0 * radius) } else { (12, 1.036 * radius) };
        let turn = std::f64::consts::TAU / f64::from(sides);
        let spoke = |i| DVec2::from_angle((f64::from(i) + 0.5) * turn);
        let corners = self.polygons.iter().flatten();
        let rings = corners.flat_map(|&corner| (0..sides).map(move |i| corner + spoke(i) * out));
        let mut nodes: Vec<_> = ends.iter().map(|p| p.as_dvec2()).collect();
        nodes.extend(rings.filter(|&point| self.keep(point, point, radius)));
        let mut costs = dijkstra(nodes.len(), 0, |from, costs| {
            for (to, &point) in nodes.iter().enumerate() {
                let cost = costs[from] + nodes[from].distance(point);
                if cost < costs[to] && self.keep(nodes[from], point, radius) {
                    costs[to] = cost;
                }
            }
        });
        costs.truncate(ends.len());
        costs
    }
}

/// The distance from a segment to a convex polygon, or how deep it goes in, negated.
/// Beyond `enough` it may be an underestimate.
fn gap(polygon: &[DVec2], a: DVec2, b: DVec2, enough: f64) -> f64 {
    let sides = || (0..polygon.len()).map(|i| (polygon[i], polygon[(i + 1) % polygon.len()]));
    let axes = sides().chain([(a, b)]).filter_map(|(p, q)| (q - p).perp().try_normalize());
    let apart = axes.flat_map(|axis| [axis, -axis]).map(|axis| {
        let top = polygon.iter().map(|corner| corner.dot(axis)).fold(f64::MIN, f64::max);
        a.dot(axis).min(b.dot(axis)) - top
    });
    let apart = apart.fold(f64::MIN, f64::max);
    let to_segment = |point: DVec2, p: DVec2, q: DVec2| {
        let along = (point - p).dot(q - p) / (q - p).length_squared().max(1e-30);
        point.distance(p.lerp(q, along.clamp(0.0, 1.0)))
    };
    let gaps =
        sides().flat_map(|(p, q)| [to_segment(a, p, q), to_segment(b, p, q), to_segment(p, a, b)]);
    if apart <= 0.0 || apart >= enough { apart } else { gaps.fold(f64::MAX, f64::min) }
}

/// `relax` lowers the costs of one node's neighbours.
pub fn dijkstra(count: usize, start: usize, relax: impl Fn(usize, &mut [f64])) -> Vec<f64> {
    let mut costs = vec![f64::INFINITY; count];
    costs[start] = 0.0;
    let mut open: Vec<_> = (0..count).collect();
    while let Some(next) =
        (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]]))
        && costs[open[next]].is_finite()
    {
        relax(open.swap_remove(next), &mut costs);
    }
    costs
}

/// A path's length weighted by the tiles under it, by sampling.
pub fn weighted_length(terrain: &Terrain, points: &[Vec2]) -> f32 {
    let legs = points.windows(2).map(|leg| {
        let length = leg[0].distance(leg[1]);
        let samples = (length * 40.0).ceil().max(1.0);
        let at = |i| leg[0].lerp(leg[1], (i as f32 + 0.5) / samples);
        let cells = (0..samples as u32).map(|i| terrain.cell_at(at(i)).expect("on the map"));
        cells.map(|cell| terrain.tiles[cell].impedance).sum::<f32>() * length / samples
    });
    legs.sum()
}
