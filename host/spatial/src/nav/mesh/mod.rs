//! The nav mesh: convex polygons that cover wherever an agent's centre may be.

mod assemble;
mod explorer;
mod exposure;
mod landmarks;
mod locate;
mod outline;
mod path;
mod plugs;
mod pockets;
mod pull;
mod ray;
mod roam;
mod search;
mod triangulate;

pub(super) use search::MeshSearch;

use super::ground::{Clearance, Ground};
use crate::Terrain;
use glam::{DVec2, Vec2};
use landmarks::Landmarks;
use locate::Buckets;
use pockets::Goals;
use std::ops::Range;

/// No edge, vertex or root.
const NONE: u32 = u32::MAX;

/// Where an agent of one [`Clearance`] may go, and at what cost. Build another when a wall or door
/// changes.
#[derive(Clone, Debug, Default)]
pub struct NavMesh {
    polygons: Vec<Polygon>,
    edges: Vec<Edge>,
    vertices: Vec<Vertex>,
    /// The runs that [`Vertex::rim`] names.
    rims: Vec<u32>,
    buckets: Buckets,
    landmarks: Landmarks,
    radius: f64,
    least_impedance: f64,
    has_seams: bool,
}

/// What walking across a polygon costs.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Surface {
    impedance: f32,
    is_door: bool,
}

#[derive(Clone, Debug)]
struct Polygon {
    /// Anticlockwise.
    edges: Range<u32>,
    surface: Surface,
    /// Shared by polygons with a way between them.
    island: u32,
    /// Shared by polygons with a way between them that passes no closed door.
    room: u32,
    /// Its place in an order that keeps each dead end together.
    rank: u32,
}

/// One polygon's side.
#[derive(Clone, Copy, Debug)]
struct Edge {
    /// The position of `to`.
    end: DVec2,
    from: u32,
    to: u32,
    next: u32,
    /// The neighbour's side along this one, or `NONE` at a wall.
    twin: u32,
    polygon: u32,
    goals: Goals,
    /// Whether a path may bend at `to`.
    ends_at_pivot: bool,
}

/// A corner of one or more polygons. Where two walls meet at a point, each side has its own, so
/// that nothing squeezes between them.
#[derive(Clone, Debug)]
struct Vertex {
    position: DVec2,
    /// The far edges of the polygons round it, anticlockwise from wall to wall.
    rim: Range<u32>,
    kind: VertexKind,
    /// Whether it has door all round it.
    in_door: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum VertexKind {
    /// No shortest path bends here.
    Plain,
    /// A wall's corner, with the directions in which the rim starts and ends.
    Corner { first: Vec2, last: Vec2 },
    /// Where surfaces meet; if straight, along one line with no wall.
    Seam { is_straight: bool },
}

impl NavMesh {
    /// Builds the mesh. The result depends on the arguments alone.
    pub fn build(terrain: &Terrain, clearance: Clearance) -> Self {
        let ground = Ground::new(terrain, clearance);
        if 2.0 * ground.radius >= ground.size().min_element() {
            return Self::default();
        }
        let outline = outline::Outline::new(&ground);
        let mut mesh = assemble::assemble(&triangulate::triangulate(&outline));
        mesh.radius = ground.radius;
        mesh.buckets = Buckets::new(&mesh, ground.size());
        pockets::mark(&mut mesh);
        mesh.landmarks = Landmarks::new(&mesh);
        mesh
    }

    /// Whether a path leads from `a` to `b`, through closed doors if need be.
    pub fn connected(&self, a: Vec2, b: Vec2) -> bool {
        let island = |point| self.locate(point).map(|spot| self.polygon(spot.polygon).island);
        island(a).is_some_and(|first| island(b) == Some(first))
    }

    /// The outline of each polygon.
    pub fn polygons(&self) -> impl Iterator<Item = impl Iterator<Item = Vec2> + Clone> {
        (0..self.polygons.len() as u32)
            .map(|polygon| self.edges_of(polygon).iter().map(|edge| edge.end.as_vec2()))
    }

    /// The memory that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.polygons[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.vertices[..])
            + size_of_val(&self.rims[..])
            + self.buckets.memory_bytes()
            + self.landmarks.memory_bytes()
    }

    fn polygon(&self, id: u32) -> &Polygon {
        &self.polygons[id as usize]
    }

    fn edge(&self, id: u32) -> &Edge {
        &self.edges[id as usize]
    }

    fn vertex(&self, id: u32) -> &Vertex {
        &self.vertices[id as usize]
    }

    fn edges_of(&self, polygon: u32) -> &[Edge] {
        run(&self.edges, &self.polygon(polygon).edges)
    }

    fn start_of(&self, edge: &Edge) -> DVec2 {
        self.vertex(edge.from).position
    }

    /// The polygon on the other side of `edge`.
    fn across(&self, edge: &Edge) -> Option<u32> {
        (edge.twin != NONE).then(|| self.edge(edge.twin).polygon)
    }
}

fn run<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
