//! The half-planes that walls leave to an agent. Standing still obeys all of them.

use super::OrcaAgent;
use super::lanes::HalfPlane;
use super::outline::{Corner, Outline, Segment};
use crate::Aabb;
use glam::Vec2;

/// Lets a wall count as hidden when rounding says that it is not quite.
const TOLERANCE: f32 = 1e-5;

#[derive(Default)]
pub struct WallPlanes {
    /// The bits of the squared distance, which sort as it does, and the segment.
    near: Vec<(u32, u32)>,
    planes: Vec<HalfPlane>,
}

impl WallPlanes {
    /// Half-planes that keep `agent` off `outline` for `horizon` seconds, nearest wall first.
    pub fn find(&mut self, outline: &Outline, agent: &OrcaAgent, horizon: f32) -> &[HalfPlane] {
        let reach = horizon * agent.max_speed + agent.radius;
        self.near.clear();
        for &index in outline.near(Aabb::around(agent.position, Vec2::splat(reach))).flatten() {
            let Segment { start, end } = &outline.segments[index as usize];
            let (offset, span) = (agent.position - start.point, end.point - start.point);
            let along = offset.dot(start.outgoing).min(span.dot(start.outgoing)).max(0.0);
            let distance_squared = offset.distance_squared(start.outgoing * along);
            if distance_squared < reach * reach && span.perp_dot(offset) < 0.0 {
                self.near.push((distance_squared.to_bits(), index));
            }
        }
        self.near.sort_unstable();
        self.near.dedup();

        self.planes.clear();
        let view = View { radius: agent.radius, velocity: agent.velocity, rate: horizon.recip() };
        for &(_, index) in &self.near {
            let Segment { mut start, mut end } = outline.segments[index as usize];
            start.point -= agent.position;
            end.point -= agent.position;
            let hides = |plane: &HalfPlane| view.forbids(plane, start) && view.forbids(plane, end);
            if !self.planes.iter().any(hides) {
                self.planes.extend(view.half_plane(start, end));
            }
        }
        &self.planes
    }
}

/// An agent at the origin.
struct View {
    radius: f32,
    velocity: Vec2,
    /// One over the time horizon, which turns a place into the velocity that reaches it in time.
    rate: f32,
}

/// One side of the cone of velocities that hit a wall.
struct Side {
    /// The velocity that reaches the corner in time.
    root: Vec2,
    direction: Vec2,
    /// The next segment along stands in the way, and will give the half-plane itself.
    hidden: bool,
}

impl View {
    /// Whether `plane` already forbids every velocity that hits `corner`.
    fn forbids(&self, plane: &HalfPlane, corner: Corner) -> bool {
        plane.violation(corner.point * self.rate) >= self.radius * self.rate - TOLERANCE
    }

    fn half_plane(&self, start: Corner, end: Corner) -> Option<HalfPlane> {
        let along = start.outgoing;
        let away = -along.perp();
        let touches = |corner: Corner| corner.point.length_squared() <= self.radius * self.radius;
        let no_closer = |normal| HalfPlane { normal, bound: 0.0 };
        if start.point.dot(away).abs() > self.radius {
            return self.avoid_cone(start, end, Some(away));
        }

        // The agent is on the wall's line, so it touches the wall or sees it end on.
        let (corner, is_ours) = if start.point.dot(along) > 0.0 {
            (start, true)
        } else if end.point.dot(along) < 0.0 {
            (end, end.point.perp_dot(end.outgoing) >= 0.0)
        } else {
            return Some(no_closer(away));
        };
        if !corner.is_convex() {
            None
        } else if touches(corner) {
            is_ours.then(|| no_closer(-corner.point.normalize_or(-away)))
        } else {
            self.avoid_cone(corner, corner, None)
        }
    }

    /// The tangent to the cone of a wall at the point nearest to the present velocity. The cone's
    /// tip is flat, with the normal `face`, or round if the wall is seen end on.
    fn avoid_cone(&self, start: Corner, end: Corner, face: Option<Vec2>) -> Option<HalfPlane> {
        let left = self.side(start, 1.0, -start.incoming, -start.outgoing);
        let right = self.side(end, -1.0, end.outgoing, end.incoming);
        let tangent = |root: Vec2, normal: Vec2| {
            let bound = normal.dot(root) + self.radius * self.rate;
            HalfPlane { normal, bound: bound.min(0.0) }
        };
        let (from_left, from_right) = (self.velocity - left.root, self.velocity - right.root);
        let (up_left, up_right) = (from_left.dot(left.direction), from_right.dot(right.direction));
        let before = face.is_some() && from_left.dot(start.outgoing) < 0.0;
        let after = face.is_some() && from_right.dot(start.outgoing) > 0.0;

        let round = |root: Vec2| tangent(root, (self.velocity - root).normalize_or_zero());
        if up_left < 0.0 && (before || (face.is_none() && up_right < 0.0)) {
            return Some(round(left.root));
        }
        if up_right < 0.0 && after {
            return Some(round(right.root));
        }

        let gap = |offset: Vec2, normal: Vec2, beside: bool| {
            if beside { offset.dot(normal).abs() } else { f32::INFINITY }
        };
        let (left_normal, right_normal) = (left.direction.perp(), -right.direction.perp());
        let left_gap = gap(from_left, left_normal, up_left >= 0.0);
        let right_gap = gap(from_right, right_normal, up_right >= 0.0);
        match face {
            Some(face) if gap(from_left, face, !before && !after) <= left_gap.min(right_gap) => {
                Some(tangent(left.root, face))
            }
            _ if left_gap <= right_gap => (!left.hidden).then(|| tangent(left.root, left_normal)),
            _ => (!right.hidden).then(|| tangent(right.root, right_normal)),
        }
    }

    /// The side that passes `corner`, turning from it by the sign of `turn`. The wall leads on
    /// from there along `next`, and would go along `straight_on` if it did not bend.
    fn side(&self, corner: Corner, turn: f32, next: Vec2, straight_on: Vec2) -> Side {
        let Corner { point, .. } = corner;
        let root = point * self.rate;
        if !corner.is_convex() {
            return Side { root, direction: straight_on, hidden: false };
        }
        let length = (point.length_squared() - self.radius * self.radius).max(0.0).sqrt();
        let grazing = (point * length + point.perp() * self.radius * turn) / point.length_squared();
        let hidden = grazing.perp_dot(next) * turn >= 0.0;
        Side { root, direction: if hidden { next } else { grazing }, hidden }
    }
}
