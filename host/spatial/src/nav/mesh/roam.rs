//! Places to wander and flee to. Neither leads through a closed door.

use super::NavMesh;
use super::locate::Spot;
use crate::dice::Dice;
use crate::nav::convex::{length, nearest_on_segment};
use glam::{DVec2, Vec2};

const RANDOM_TRIES: usize = 8;
/// The most polygons that a fleeing agent considers.
const ESCAPE_POLYGONS: usize = 48;

/// A place that a fleeing agent can get to.
#[derive(Clone, Copy, Default)]
struct Escape {
    spot: Spot,
    walked: f64,
    /// How near to the threat the way there comes.
    closest: f64,
}

impl NavMesh {
    /// A point within `max_distance` of `from`, as the crow flies, that can be reached from it
    /// without opening a door. `random` picks which. `None` if `from` is off the mesh.
    pub fn random_reachable(&self, from: Vec2, max_distance: f32, random: u64) -> Option<Vec2> {
        let start = self.locate(from)?;
        let reach = self.usable_distance(max_distance);
        let room = self.polygon(start.polygon).room;
        let mut dice = Dice(random);
        for _ in 0..RANDOM_TRIES {
            let point = (start.point + dice.in_unit_disc() * reach).as_vec2();
            let polygon = self.polygon_around(point.as_dvec2());
            if polygon.is_some_and(|polygon| self.polygon(polygon).room == room) {
                return Some(point);
            }
        }
        // A cramped place, such as a corridor: head for a corner of this polygon or the next.
        let mut pick = |polygon| {
            let edges = self.edges_of(polygon);
            &edges[dice.bits() as usize % edges.len()]
        };
        let beyond = self.across(pick(start.polygon));
        let polygon = beyond.filter(|&p| self.polygon(p).room == room).unwrap_or(start.polygon);
        let aim = (pick(polygon).end + self.middle_of(polygon)) * 0.5;
        let step = (aim - start.point).clamp_length_max(reach * dice.in_unit_disc().length());
        Some(self.short_of_walls(start, step).as_vec2())
    }

    /// A point about `distance` of walking from `from`, or less if cornered, that is as far as can
    /// be from `threat` by a way that keeps clear of it. `None` if `from` is off the mesh.
    pub fn flee_point(&self, from: Vec2, threat: Vec2, distance: f32) -> Option<Vec2> {
        let start = self.locate(from).filter(|_| threat.is_finite())?;
        let (threat, distance) = (threat.as_dvec2(), self.usable_distance(distance));
        let straight = start.point + (start.point - threat).normalize_or(DVec2::X) * distance;
        if self.walk(start, straight).within_room == 1.0 {
            return Some(straight.as_vec2());
        }

        let onward = |from: &Escape, polygon, point: DVec2| Escape {
            spot: Spot { polygon, point },
            walked: from.walked + length(point - from.spot.point),
            closest: from.closest.min(distance_to_leg(from.spot.point, point, threat)),
        };
        let safety = |escape: &Escape| length(escape.spot.point - threat) + 2.0 * escape.closest;
        let mut best = Escape { spot: start, walked: 0.0, closest: start.point.distance(threat) };
        let mut found = [best; ESCAPE_POLYGONS];
        let (mut visited, mut count) = (0, 1);
        while let Some(next) =
            (visited..count).min_by(|&a, &b| found[a].walked.total_cmp(&found[b].walked))
        {
            found.swap(visited, next);
            let here @ Escape { spot: Spot { polygon, point }, walked, .. } = found[visited];
            visited += 1;
            let middle = self.middle_of(polygon);
            for edge in self.edges_of(polygon) {
                let corner = edge.end + (middle - edge.end).clamp_length_max(0.01);
                let end = point + (corner - point).clamp_length_max(distance - walked);
                let end = onward(&here, polygon, end);
                if safety(&end) > safety(&best) {
                    best = end;
                }
                let Some(beyond) = self.across(edge) else { continue };
                let gate = nearest_on_segment(self.start_of(edge), edge.end, point);
                let gate = onward(&here, beyond, gate);
                if count < ESCAPE_POLYGONS
                    && gate.walked < distance
                    && self.polygon(beyond).room == self.polygon(polygon).room
                    && found[..count].iter().all(|known| known.spot.polygon != beyond)
                {
                    found[count] = gate;
                    count += 1;
                }
            }
        }
        Some(best.spot.point.as_vec2())
    }

    fn usable_distance(&self, distance: f32) -> f64 {
        f64::from(distance).max(0.0).min(self.buckets.map_size.length())
    }

    fn short_of_walls(&self, start: Spot, step: DVec2) -> DVec2 {
        start.point + step * (0.95 * self.walk(start, start.point + step).within_room)
    }
}

fn distance_to_leg(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    length(point - if a == b { a } else { nearest_on_segment(a, b, point) })
}
