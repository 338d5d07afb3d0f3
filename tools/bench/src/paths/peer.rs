//! polyanya, on each kind of mesh that might suit it best.

use anyhow::Result;
use emberkeep_conformance::path_maps::{Case, PathMap};
use emberkeep_spatial::NavMesh;
use glam::IVec2;
use polyanya::{Mesh, Polygon, Triangulation, Vertex};
use std::collections::{BTreeMap, BTreeSet};

/// A corner of a tile.
type Point = [i32; 2];

const OUTSIDE: u32 = u32::MAX;

/// One configuration, ready to answer the cases.
pub struct Peer {
    pub name: &'static str,
    mesh: Mesh,
    ends: Vec<[[f32; 2]; 2]>,
}

impl Peer {
    pub fn configurations(map: &PathMap, ours: &NavMesh, cases: &[Case]) -> Result<Vec<Self>> {
        let triangles = triangulate(map, cases);
        let outlines =
            ours.polygons().map(|polygon| polygon.map(|p| p.as_ivec2().into()).collect());
        let outlines: Vec<_> = outlines.collect();
        let meshes = [
            ("polyanya (triangles)", &triangles, false),
            ("polyanya (merged)", &triangles, true),
            ("polyanya (our polygons, merged)", &outlines, true),
        ];
        let ends: Vec<_> = cases.iter().map(|case| [case.from.into(), case.to.into()]).collect();
        let peers = meshes.into_iter().map(|(name, polygons, merge)| {
            let mut mesh = link(polygons)?;
            while merge && mesh.merge_polygons() {}
            // Linking afresh marks the dead ends that merging made.
            let mut mesh = link(&polygons_of(&mesh))?;
            mesh.bake();
            Ok(Self { name, mesh, ends: ends.clone() })
        });
        peers.collect()
    }

    /// The length of each case's path; infinite where it finds none.
    pub fn lengths(&self) -> Vec<f64> {
        // polyanya has its own version of glam, whose vector is named here by inference alone.
        let like = self.mesh.layers[0].offset;
        let paths = self.ends.iter().map(|ends| {
            let [from, to] = ends.map(|[x, y]| like.with_x(x).with_y(y));
            self.mesh.path(from, to)
        });
        paths.map(|path| path.map_or(f64::INFINITY, |path| path.length.into())).collect()
    }
}

fn polygons_of(mesh: &Mesh) -> Vec<Vec<Point>> {
    let layer = &mesh.layers[0];
    let point = |&vertex: &u32| layer.vertices[vertex as usize].coords.to_array().map(|x| x as i32);
    layer.polygons.iter().map(|polygon| polygon.vertices.iter().map(point).collect()).collect()
}

/// polyanya's own triangulation of each open area that holds a case.
fn triangulate(map: &PathMap, cases: &[Case]) -> Vec<Vec<Point>> {
    let mut seen = BTreeSet::<Point>::new();
    let mut triangles = Vec::new();
    for case in cases {
        // The sides of the area's walls, as a start and a direction, with the area on their left.
        let mut sides = BTreeSet::<(Point, Point)>::new();
        let mut pending = vec![case.from.as_ivec2()];
        while let Some(cell) = pending.pop() {
            if map.is_blocked(cell) || !seen.insert(cell.into()) {
                continue;
            }
            let mut corner = cell;
            for along in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                pending.push(cell - along.perp());
                if map.is_blocked(cell - along.perp()) {
                    sides.insert((corner.into(), along.into()));
                }
                corner += along;
            }
        }
        let mut rings = std::iter::from_fn(|| take_ring(&mut sides))
            .map(|ring| ring.iter().map(|p| p.as_vec2().to_array().into()).collect::<Vec<_>>());
        // The least corner is on the outer ring, so that one comes first.
        if let Some(outer) = rings.next() {
            let mut triangulation = Triangulation::from_outer_edges(&outer);
            triangulation.add_obstacles(rings);
            triangles.extend(polygons_of(&triangulation.as_navmesh()));
        }
    }
    triangles
}

/// Removes a closed ring from `sides`, and returns its corners.
fn take_ring(sides: &mut BTreeSet<(Point, Point)>) -> Option<Vec<IVec2>> {
    let first = *sides.first()?;
    let (mut point, mut along) = (IVec2::from(first.0), IVec2::from(first.1));
    let mut corners = Vec::new();
    while sides.contains(&first) {
        point += along;
        let mut turns = [along.perp(), along, -along.perp()].into_iter();
        let onward = turns.find(|&turn| sides.remove(&(point.into(), turn.into())))?;
        corners.extend((onward != along).then_some(point));
        along = onward;
    }
    Some(corners)
}

/// A mesh of anticlockwise polygons, with dead ends marked. Each side of a point where two walls
/// meet gets a vertex of its own, so that polyanya does not squeeze through.
fn link(polygons: &[Vec<Point>]) -> Result<Mesh> {
    let corner = |polygon: usize, index: usize| polygons[polygon][index % polygons[polygon].len()];
    let corners = || (0..polygons.len()).flat_map(|p| (0..polygons[p].len()).map(move |i| (p, i)));
    let sides: BTreeMap<_, _> =
        corners().map(|(p, i)| ([corner(p, i), corner(p, i + 1)], (p, i))).collect();
    let twin = |p, i| sides.get(&[corner(p, i + 1), corner(p, i)]).copied();
    let anticlockwise = |(p, i): (usize, usize)| twin(p, i + polygons[p].len() - 1);

    let mut linked: Vec<_> = (0..polygons.len())
        .map(|p| {
            let exits = (0..polygons[p].len()).filter_map(|i| twin(p, i)).count();
            Polygon::new(vec![OUTSIDE; polygons[p].len()], exits == 1)
        })
        .collect();
    let mut vertices = Vec::new();
    // Every vertex is on a wall, where its fan of polygons starts.
    for start in corners().filter(|&(p, i)| twin(p, i).is_none()) {
        let mut fan = Vec::new();
        for (p, i) in std::iter::successors(Some(start), |&at| anticlockwise(at)) {
            linked[p].vertices[i] = vertices.len() as u32;
            fan.push(p as u32);
        }
        fan.push(OUTSIDE);
        vertices.push(Vertex::new(corner(start.0, start.1).map(|x| x as f32).into(), fan));
    }
    Ok(Mesh::new(vertices, linked)?)
}
