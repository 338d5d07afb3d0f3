//! From crossing outlines to triangles that know their surface.

use super::outline::{Outline, snap};
use super::{NONE, Surface};
use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>>;

/// Triangles as half-edges. The twin of half-edge `i` is `i ^ 1`.
pub(super) struct Triangles {
    pub points: Vec<DVec2>,
    pub half_edges: Vec<HalfEdge>,
    /// By face; `None` inside a wall.
    pub surfaces: Vec<Option<Surface>>,
}

#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    pub from: u32,
    pub next: u32,
    pub previous: u32,
    pub face: u32,
}

pub(super) fn triangulate(outline: &Outline) -> Triangles {
    let segments = outline.segments();
    let mut cdt = Cdt::new();
    let handles = insert_points(&mut cdt, segments.as_flattened());
    let mut pending = Vec::new();
    for ends in handles.chunks(2) {
        pending.push([ends[0], ends[1]]);
        while let Some([a, b]) = pending.pop() {
            constrain(&mut cdt, a, b, &mut pending);
        }
    }

    let blank = HalfEdge { from: NONE, next: NONE, previous: NONE, face: NONE };
    let mut half_edges = vec![blank; cdt.num_directed_edges()];
    for edge in cdt.directed_edges() {
        half_edges[edge.index()] = HalfEdge {
            from: edge.from().index() as u32,
            next: edge.next().index() as u32,
            previous: edge.prev().index() as u32,
            face: edge.face().index() as u32,
        };
    }
    let points = cdt.vertices().map(|vertex| vector(vertex.position())).collect();
    Triangles { points, half_edges, surfaces: classify(&cdt, outline) }
}

fn vector(point: Point2<f64>) -> DVec2 {
    DVec2::new(point.x, point.y)
}

fn insert(cdt: &mut Cdt, point: DVec2) -> FixedVertexHandle {
    cdt.insert(Point2::new(point.x, point.y)).expect("snapped points near the map are valid")
}

/// Inserts one at a time, because spade's bulk loader iterates over hash sets. Sparse rounds come
/// first, to keep flips few, and each follows a Z curve, to keep walks short.
fn insert_points(cdt: &mut Cdt, points: &[DVec2]) -> Vec<FixedVertexHandle> {
    let spread = |value: f64| (0..14).fold(0, |bits, i| bits | (value as u64 >> i & 1) << (2 * i));
    let key = |(index, point): (usize, &DVec2)| {
        let place = spread(point.x) | spread(point.y) << 1;
        let round = (place.wrapping_mul(0x9E37_79B9_7F4A_7C15).leading_zeros() / 3).min(7);
        u64::from(7 - round) << 60 | place << 32 | index as u64
    };
    let mut order: Vec<_> = points.iter().enumerate().map(key).collect();
    order.sort_unstable();
    let mut handles = vec![FixedVertexHandle::from_index(0); points.len()];
    for index in order.into_iter().map(|key| key as u32 as usize) {
        handles[index] = insert(cdt, points[index]);
    }
    handles
}

/// Joins `a` to `b`. If another constraint is in the way, leaves the halves of both in `pending`.
///
/// Unlike spade's own splitting, this keeps crossings on the grain. It ends because a snapped
/// crossing is within both segments' boxes: the pieces grow in number but not in total extent.
fn constrain(
    cdt: &mut Cdt,
    a: FixedVertexHandle,
    b: FixedVertexHandle,
    pending: &mut Vec<[FixedVertexHandle; 2]>,
) {
    if a == b || !cdt.try_add_constraint(a, b).is_empty() {
        return;
    }
    let Some(other) = cdt.get_conflicting_edges_between_vertices(a, b).next() else { return };
    let (c, d, other) = (other.from().fix(), other.to().fix(), other.fix().as_undirected());
    let [pa, pb, pc, pd] = [a, b, c, d].map(|handle| vector(cdt.vertex(handle).position()));
    let fraction = (pc - pa).perp_dot(pd - pc) / (pb - pa).perp_dot(pd - pc);
    cdt.remove_constraint_edge(other);
    let crossing = insert(cdt, snap(pa + (pb - pa) * fraction));
    pending.extend([b, a, c, d].map(|end| [crossing, end]));
}

/// Gives each region between constraints the surface found in its largest triangle.
fn classify(cdt: &Cdt, outline: &Outline) -> Vec<Option<Surface>> {
    let mut surfaces = vec![None; cdt.num_all_faces()];
    let mut seen = vec![false; surfaces.len()];
    let mut region = Vec::new();
    for seed in cdt.inner_faces() {
        if std::mem::replace(&mut seen[seed.index()], true) {
            continue;
        }
        region.push(seed);
        let (mut largest, mut visited) = (seed, 0);
        while let Some(&face) = region.get(visited) {
            visited += 1;
            if face.area() > largest.area() {
                largest = face;
            }
            for edge in face.adjacent_edges().into_iter().filter(|e| !e.is_constraint_edge()) {
                let neighbour = edge.rev().face().as_inner();
                region.extend(neighbour.filter(|n| !std::mem::replace(&mut seen[n.index()], true)));
            }
        }
        let surface = outline.surface_at(vector(largest.center()));
        for face in region.drain(..) {
            surfaces[face.index()] = surface;
        }
    }
    surfaces
}
