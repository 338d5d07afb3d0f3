//! Convex polygons. Throughout `nav`, "left" and "anticlockwise" are where `perp_dot` is positive.

use glam::{DVec2, Vec2};

/// The cosine of the widest turn that one corner of a grown polygon makes: a little over 45°.
const WIDEST_TURN: f64 = 0.69;

/// An anticlockwise convex polygon of two corners or more.
#[derive(Clone, Debug)]
pub(super) struct Convex {
    corners: Vec<DVec2>,
    pub min: DVec2,
    pub max: DVec2,
}

impl Convex {
    fn new(corners: Vec<DVec2>) -> Self {
        let min = corners.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let max = corners.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        Self { corners, min, max }
    }

    /// The hull of the finite `points`, unless that is a single point or nothing.
    pub fn hull(points: &[Vec2]) -> Option<Self> {
        Self::wrap(points.iter().filter(|p| p.is_finite()).map(|p| p.as_dvec2()).collect())
    }

    fn wrap(mut points: Vec<DVec2>) -> Option<Self> {
        // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
        points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
        points.dedup();
        let mut corners: Vec<DVec2> = Vec::new();
        for _ in 0..2 {
            let start = corners.len();
            for &point in &points {
                while let [.., a, b] = corners[start..]
                    && (b - a).perp_dot(point - b) <= 0.0
                {
                    corners.pop();
                }
                corners.push(point);
            }
            corners.pop();
            points.reverse();
        }
        (corners.len() >= 2).then(|| Self::new(corners))
    }

    /// The part inside a box, if any.
    pub fn clipped(self, min: DVec2, max: DVec2) -> Option<Self> {
        if self.min.cmpge(min).all() && self.max.cmple(max).all() {
            return Some(self);
        }
        let mut shape = self;
        for (axis, limit, sign) in
            [(0, min.x, 1.0), (1, min.y, 1.0), (0, max.x, -1.0), (1, max.y, -1.0)]
        {
            let mut kept = Vec::new();
            for (a, b) in shape.sides() {
                let (depth_a, depth_b) = ((a[axis] - limit) * sign, (b[axis] - limit) * sign);
                if depth_a >= 0.0 {
                    kept.push(a);
                }
                if (depth_a < 0.0) != (depth_b < 0.0) {
                    let mut crossing = a + (b - a) * (depth_a / (depth_a - depth_b));
                    crossing[axis] = limit;
                    kept.push(crossing);
                }
            }
            shape = Self::wrap(kept)?;
        }
        Some(shape)
    }

    /// A polygon that holds every point within `distance` of this one, and none 9% further.
    pub fn grown(&self, distance: f64) -> Self {
        self.offset(distance, WIDEST_TURN)
    }

    /// Like [`Self::grown`] with fewer corners, which may stand twice as far out.
    pub fn mitred(&self, distance: f64) -> Self {
        self.offset(distance, -0.5)
    }

    fn offset(&self, distance: f64, widest_turn: f64) -> Self {
        let normals: Vec<_> = self.sides().map(|(a, b)| (a - b).perp().normalize()).collect();
        let mut corners = Vec::new();
        let mut before = normals[normals.len() - 1];
        for (&corner, &after) in self.corners.iter().zip(&normals) {
            round_corner(before, after, widest_turn, &mut |out| {
                corners.push(corner + out * distance);
            });
            before = after;
        }
        Self::new(corners)
    }

    pub fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// Whether it is a box with area whose sides follow the axes.
    pub fn is_upright_box(&self) -> bool {
        self.corners.len() == 4 && self.sides().all(|(a, b)| a.x == b.x || a.y == b.y)
    }

    /// Whether `point` is inside, the outline not included.
    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpgt(self.min).all()
            && point.cmplt(self.max).all()
            && self.sides().all(|(a, b)| (b - a).perp_dot(point - a) > 0.0)
    }

    /// Whether the segment passes through the inside, the outline not included.
    pub fn cuts(&self, from: DVec2, to: DVec2) -> bool {
        if from.max(to).cmple(self.min).any() || from.min(to).cmpge(self.max).any() {
            return false;
        }
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (a, b) in self.sides() {
            let (start, end) = ((b - a).perp_dot(from - a), (b - a).perp_dot(to - a));
            match (start > 0.0, end > 0.0) {
                (false, false) => return false,
                (false, true) => enter = enter.max(start / (start - end)),
                (true, false) => leave = leave.min(start / (start - end)),
                (true, true) => {}
            }
        }
        enter < leave
    }
}

/// Emits the corners of a polyline that wraps the unit circle from one normal to the other.
fn round_corner(before: DVec2, after: DVec2, widest_turn: f64, emit: &mut impl FnMut(DVec2)) {
    let cosine = before.dot(after);
    if cosine >= widest_turn {
        return emit((before + after) / (1.0 + cosine));
    }
    let middle = (before - after).perp().normalize();
    round_corner(before, middle, widest_turn, emit);
    round_corner(middle, after, widest_turn, emit);
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
pub(super) fn nearest_on_segment(a: DVec2, b: DVec2, point: DVec2) -> DVec2 {
    a + (b - a) * ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0)
}

/// The same bits as `DVec2::length`, which makes a call into `libm` for its square root.
#[inline]
pub(super) fn length(vector: DVec2) -> f64 {
    vector.length_squared().sqrt()
}
