//! Navigation against brute force, and in scenes whose right answer is plain to see.

mod brute_force;
mod flow;
mod grid;
mod mesh;
mod roam;
mod routes;
mod terrains;

use emberkeep_spatial::{
    Clearance, Mobility, NavGrid, NavMesh, PathOutcome, PathRequest, PathResult, Search, Terrain,
};
use glam::Vec2;

fn walker(radius: f32) -> Clearance {
    Clearance { radius, mobility: Mobility::Walking }
}

/// Either kind of search, for what must hold of both.
enum Finder {
    Mesh(NavMesh),
    Grid(NavGrid),
}

struct Route {
    points: Vec<Vec2>,
    length: f32,
    cost: f32,
}

impl Finder {
    fn mesh(terrain: &Terrain, clearance: Clearance) -> Self {
        Self::Mesh(NavMesh::build(terrain, clearance))
    }

    fn grid(terrain: &Terrain, clearance: Clearance) -> Self {
        Self::Grid(NavGrid::build(terrain, clearance))
    }

    fn both(terrain: &Terrain, clearance: Clearance) -> [Self; 2] {
        [Self::mesh(terrain, clearance), Self::grid(terrain, clearance)]
    }

    fn search(&self, request: &PathRequest, search: &mut Search) -> (PathResult, Vec<Vec2>) {
        let mut points = vec![Vec2::NAN];
        let result = match self {
            Self::Mesh(mesh) => mesh.find_path(request, search, &mut points),
            Self::Grid(grid) => grid.find_path(request, search, &mut points),
        };
        (result, points)
    }

    fn answer(&self, request: &PathRequest) -> Option<Route> {
        let (result, points) = self.search(request, &mut Search::default());
        let PathOutcome::Found { length, cost } = result.outcome else {
            assert_eq!(
                (result.outcome, result.work, points.len()),
                (PathOutcome::Unreachable, 1, 0)
            );
            return None;
        };
        assert_eq!((points[0], points[points.len() - 1]), (request.from, request.to));
        let measured: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        assert!((measured - length).abs() < 1e-3 * (1.0 + length));
        Some(Route { points, length, cost })
    }

    fn route(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Option<Route> {
        self.answer(&PathRequest::new(from.into(), to.into()))
    }
}

/// The seeds of a property test. `NAV_SOAK=100` runs a hundred times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("NAV_SOAK").map_or(1, |factor| factor.parse().expect("a number"))
}
