//! From triangles to the mesh: convex polygons, their vertices, and what is connected.

use super::pockets::Goals;
use super::triangulate::{HalfEdge, Triangles};
use super::{Edge, NONE, NavMesh, Polygon, Surface, Vertex, VertexKind, run};
use glam::DVec2;

/// Larger polygons mean fewer steps, but each step looks at every side.
const MOST_SIDES: u32 = 10;

pub(super) fn assemble(triangles: &Triangles) -> NavMesh {
    let mut mesh = NavMesh::default();
    add_polygons(&mut mesh, triangles, &merge(triangles));
    add_vertices(&mut mesh);
    let islands = label_components(&mesh, |_, _| true);
    let rooms = label_components(&mesh, |a, b| a.is_door == b.is_door);
    for (polygon, labels) in mesh.polygons.iter_mut().zip(islands.into_iter().zip(rooms)) {
        (polygon.island, polygon.room) = labels;
    }
    let impedances = mesh.polygons.iter().map(|polygon| polygon.surface.impedance);
    mesh.least_impedance = impedances.fold(f32::INFINITY, f32::min).into();
    mesh.has_seams = mesh.vertices.iter().any(|v| matches!(v.kind, VertexKind::Seam { .. }));
    mesh
}

/// Removes edges, longest first, while polygons stay convex. A removed edge's `next` is `NONE`.
fn merge(triangles: &Triangles) -> Vec<HalfEdge> {
    let mut edges = triangles.half_edges.clone();
    let direction = |edge: u32| {
        let point = |e: u32| triangles.points[triangles.half_edges[e as usize].from as usize];
        point(edge ^ 1) - point(edge)
    };
    let is_convex =
        |into: u32, out: u32| into != out ^ 1 && direction(into).perp_dot(direction(out)) >= 0.0;
    let surface = |edge: u32| triangles.surfaces[edges[edge as usize].face as usize];
    let mut inner: Vec<u64> = (0..edges.len() as u32)
        .step_by(2)
        .filter(|&edge| surface(edge).is_some() && surface(edge) == surface(edge ^ 1))
        .map(|e| u64::from((direction(e).length_squared() as f32).to_bits()) << 32 | u64::from(e))
        .collect();
    inner.sort_unstable();

    let mut sides = vec![3; triangles.surfaces.len()];
    for id in inner.into_iter().rev().map(|key| key as u32) {
        let (edge, twin) = (edges[id as usize], edges[id as usize ^ 1]);
        let joined = sides[edge.face as usize] + sides[twin.face as usize] - 2;
        let joints = [(edge.previous, twin.next), (twin.previous, edge.next)];
        if joined > MOST_SIDES || !joints.iter().all(|&(into, out)| is_convex(into, out)) {
            continue;
        }
        let mut absorbed = twin.next;
        while absorbed != id ^ 1 {
            edges[absorbed as usize].face = edge.face;
            absorbed = edges[absorbed as usize].next;
        }
        for (into, out) in joints {
            edges[into as usize].next = out;
            edges[out as usize].previous = into;
        }
        sides[edge.face as usize] = joined;
        edges[id as usize].next = NONE;
        edges[id as usize ^ 1].next = NONE;
    }
    edges
}

fn add_polygons(mesh: &mut NavMesh, triangles: &Triangles, merged: &[HalfEdge]) {
    let surface = |edge: usize| triangles.surfaces[merged[edge].face as usize];
    let mut renumbered = vec![NONE; merged.len()];
    for first in 0..merged.len() {
        let is_new = merged[first].next != NONE && renumbered[first] == NONE;
        let Some(own) = surface(first).filter(|_| is_new) else { continue };
        let start = mesh.edges.len() as u32;
        let mut old = first;
        while renumbered[old] == NONE {
            let (id, next) = (mesh.edges.len() as u32, merged[old].next as usize);
            renumbered[old] = id;
            mesh.edges.push(Edge {
                end: triangles.points[merged[next].from as usize],
                from: NONE,
                to: NONE,
                next: if next == first { start } else { id + 1 },
                twin: old as u32 ^ 1,
                polygon: mesh.polygons.len() as u32,
                goals: if surface(old ^ 1) == Some(own) { Goals::ALL } else { Goals::NONE },
                ends_at_pivot: false,
            });
            old = next;
        }
        let edges = start..mesh.edges.len() as u32;
        mesh.polygons.push(Polygon { edges, surface: own, island: NONE, room: NONE, rank: 0 });
    }
    for edge in &mut mesh.edges {
        edge.twin = renumbered[edge.twin as usize];
    }
}

/// Makes a vertex of each fan of polygons round a point.
fn add_vertices(mesh: &mut NavMesh) {
    let previous = |mesh: &NavMesh, id: u32| {
        let ring = &mesh.polygon(mesh.edge(id).polygon).edges;
        if id == ring.start { ring.end - 1 } else { id - 1 }
    };
    let mut fan = Vec::new();
    for seed in 0..mesh.edges.len() as u32 {
        if mesh.edge(seed).from != NONE {
            continue;
        }
        // The edges that leave the point, anticlockwise, from a wall if there is one.
        let mut spoke = seed;
        while mesh.edge(spoke).twin != NONE {
            spoke = mesh.edge(mesh.edge(spoke).twin).next;
            if spoke == seed {
                break;
            }
        }
        fan.clear();
        while spoke != NONE && fan.first() != Some(&spoke) {
            fan.push(spoke);
            spoke = mesh.edge(previous(mesh, spoke)).twin;
        }

        let position = mesh.edge(previous(mesh, seed)).end;
        let last = previous(mesh, previous(mesh, fan[fan.len() - 1]));
        let walls = (spoke == NONE).then(|| [fan[0], last].map(|e| mesh.edge(e).end - position));
        let kind = kind_of_vertex(mesh, position, &fan, walls);
        let (id, start) = (mesh.vertices.len() as u32, mesh.rims.len() as u32);
        for &spoke in &fan {
            let into = previous(mesh, spoke);
            mesh.edges[spoke as usize].from = id;
            mesh.edges[into as usize].to = id;
            mesh.edges[into as usize].ends_at_pivot = kind != VertexKind::Plain;
            let mut far = mesh.edge(spoke).next;
            while far != into && kind != VertexKind::Plain {
                mesh.rims.push(far);
                far = mesh.edge(far).next;
            }
        }
        let in_door = fan.iter().all(|&e| mesh.polygon(mesh.edge(e).polygon).surface.is_door);
        mesh.vertices.push(Vertex { position, rim: start..mesh.rims.len() as u32, kind, in_door });
    }
}

fn kind_of_vertex(
    mesh: &NavMesh,
    position: DVec2,
    fan: &[u32],
    walls: Option<[DVec2; 2]>,
) -> VertexKind {
    let surfaces = || fan.iter().map(|&spoke| mesh.polygon(mesh.edge(spoke).polygon).surface);
    let any = mesh.polygon(mesh.edge(fan[0]).polygon).surface;
    if surfaces().any(|surface| surface != any) {
        let spokes = fan.iter().map(|&spoke| mesh.edge(spoke));
        let mut seams =
            spokes.filter(|spoke| spoke.goals == Goals::NONE).map(|spoke| spoke.end - position);
        let is_straight = match [seams.next(), seams.next(), seams.next()] {
            [Some(a), Some(b), None] => walls.is_none() && a.perp_dot(b) == 0.0,
            _ => false,
        };
        return VertexKind::Seam { is_straight };
    }
    match walls {
        // A straight wall counts too: a path that hugs it goes from vertex to vertex.
        Some([first, last]) if first.perp_dot(last) <= 0.0 => {
            VertexKind::Corner { first: first.as_vec2(), last: last.as_vec2() }
        }
        _ => VertexKind::Plain,
    }
}

fn label_components(mesh: &NavMesh, joins: impl Fn(Surface, Surface) -> bool) -> Vec<u32> {
    let mut labels = vec![NONE; mesh.polygons.len()];
    let mut pending = Vec::new();
    for seed in 0..labels.len() as u32 {
        pending.push(seed);
        while let Some(id) = pending.pop() {
            if labels[id as usize] == NONE {
                labels[id as usize] = seed;
                let Polygon { edges, surface, .. } = mesh.polygon(id);
                let neighbours = run(&mesh.edges, edges).iter().filter_map(|e| mesh.across(e));
                pending.extend(neighbours.filter(|&n| joins(*surface, mesh.polygon(n).surface)));
            }
        }
    }
    labels
}
