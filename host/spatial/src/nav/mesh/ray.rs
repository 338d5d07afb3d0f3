//! Walking a straight line across the mesh.

use super::NavMesh;
use super::locate::Spot;
use crate::DOOR_COST;
use glam::DVec2;

/// How a walk along a segment went.
pub(super) struct Walk {
    /// The fraction of the segment before the first wall: 1 if there is none.
    pub reached: f64,
    /// The fraction before the first wall or doorstep.
    pub within_room: f64,
    /// Of the part before the first wall.
    pub cost: f64,
    pub polygons: u32,
    pub last_polygon: u32,
}

impl NavMesh {
    pub(super) fn walk(&self, from: Spot, to: DVec2) -> Walk {
        let line = to - from.point;
        let length = line.length();
        let mut walk =
            Walk { reached: 0.0, within_room: 1.0, cost: 0.0, polygons: 0, last_polygon: 0 };
        let mut polygon = from.polygon;
        loop {
            (walk.polygons, walk.last_polygon) = (walk.polygons + 1, polygon);
            // The line leaves by the side that runs from its right to its left.
            let edges = self.edges_of(polygon);
            let mut start = edges[edges.len() - 1].end - from.point;
            let exit = edges.iter().find_map(|edge| {
                let (a, b) = (start, edge.end - from.point);
                start = b;
                let crosses = line.perp_dot(a) <= 0.0 && line.perp_dot(b) > 0.0;
                crosses.then(|| (edge, a.perp_dot(b) / line.perp_dot(b - a)))
            });
            let fraction = exit.map_or(1.0, |(_, at)| at.max(walk.reached).min(1.0));
            let surface = self.polygon(polygon).surface;
            walk.cost += (fraction - walk.reached) * length * f64::from(surface.impedance);
            walk.reached = fraction;
            let beyond = exit.filter(|_| fraction < 1.0).and_then(|(edge, _)| self.across(edge));
            // Rounding must not keep a walk going round a vertex for ever.
            let Some(beyond) = beyond.filter(|_| walk.polygons as usize <= self.polygons.len())
            else {
                walk.within_room = walk.within_room.min(fraction);
                return walk;
            };
            if self.polygon(beyond).surface.is_door != surface.is_door {
                walk.cost += f64::from(DOOR_COST) / 2.0;
                walk.within_room = walk.within_room.min(fraction);
            }
            polygon = beyond;
        }
    }
}
