//! Estimates that know about walls.
//!
//! If the costs from a landmark to two places differ by some amount, no path between the two costs
//! less. In a winding map that steers A* far better than the straight line does.

use super::NavMesh;
use super::locate::Spot;
use super::search::MeshSearch;
use crate::float::greater;
use crate::nav::convex::length;

const COUNT: usize = 8;
/// A mesh with fewer polygons, such as a room's, is quick to search and often rebuilt.
const FEWEST_POLYGONS: usize = 512;
/// How many trial searches decide whether a mesh needs landmarks.
const TRIALS: usize = 8;
/// It does if they cost this many times what a straight line would...
const WINDING: f64 = 1.08;
/// ...and take this much work each.
const LABORIOUS: u32 = 40;
/// The work that may go into all of them, for each polygon.
const BUDGET: u32 = 96;

/// For each vertex, the cost from each landmark. NaN, which fails every comparison, if unknown.
#[derive(Clone, Debug, Default)]
pub(super) struct Landmarks(Vec<[f32; COUNT]>);

/// Bounds on the cost from each landmark to a goal.
#[derive(Clone, Copy)]
pub(super) struct Bearings {
    least: [f32; COUNT],
    most: [f32; COUNT],
}

impl Bearings {
    pub const UNKNOWN: Self = Self { least: [0.0; COUNT], most: [f32::INFINITY; COUNT] };
}

impl Landmarks {
    /// Places each landmark as far as can be from the others, on the largest island.
    pub fn new(mesh: &NavMesh) -> Self {
        let (island, mut search) = (largest_island(mesh), MeshSearch::default());
        let spot = |polygon| Spot { polygon, point: mesh.middle_of(polygon) };
        let trials = (0..=TRIALS).map(|i| spot(island[i * island.len() / (TRIALS + 1)]));
        if island.len() < FEWEST_POLYGONS || !is_hard_to_search(mesh, trials.collect(), &mut search)
        {
            return Self::default();
        }
        let mut table = vec![[f32::NAN; COUNT]; mesh.vertices.len()];
        let mut budget = BUDGET.saturating_mul(island.len() as u32);
        let mut landmark = island[0];
        for column in 0..COUNT {
            // One that takes half of what is left is not worth having.
            let Some((costs, work)) = search.flood(mesh, spot(landmark), budget / 2) else { break };
            budget = budget.saturating_sub(work);
            for (row, &cost) in table.iter_mut().zip(costs).filter(|(_, cost)| cost.is_finite()) {
                row[column] = cost as f32;
            }
            let remoteness = |&&polygon: &&u32| {
                let row = table[mesh.edges_of(polygon)[0].to as usize];
                row.into_iter().fold(f32::INFINITY, f32::min).to_bits()
            };
            landmark = *island.iter().max_by_key(remoteness).unwrap_or(&landmark);
        }
        Self(if landmark == island[0] { Vec::new() } else { table })
    }

    pub fn bearings(&self, mesh: &NavMesh, goal: Spot) -> Bearings {
        let mut bearings = Bearings::UNKNOWN;
        let surface = mesh.polygon(goal.polygon).surface;
        if self.0.is_empty() || surface.is_door {
            return bearings;
        }
        for edge in mesh.edges_of(goal.polygon) {
            let gap = length(edge.end - goal.point) as f32 * surface.impedance;
            for (i, cost) in self.0[edge.to as usize].into_iter().enumerate() {
                bearings.least[i] = greater(cost - gap, bearings.least[i]);
                bearings.most[i] = -greater(-cost - gap, -bearings.most[i]);
            }
        }
        bearings
    }

    /// No path from `vertex` to the goal costs less.
    #[inline]
    pub fn least_cost(&self, vertex: u32, goal: &Bearings) -> f64 {
        let Some(row) = self.0.get(vertex as usize) else { return 0.0 };
        let mut lanes = [0.0; COUNT / 2];
        for (i, &cost) in row.iter().enumerate() {
            let least = greater(cost - goal.most[i], goal.least[i] - cost);
            lanes[i % (COUNT / 2)] = greater(least, lanes[i % (COUNT / 2)]);
        }
        greater(greater(lanes[0], lanes[2]), greater(lanes[1], lanes[3])).into()
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

fn largest_island(mesh: &NavMesh) -> Vec<u32> {
    let mut sizes = vec![0; mesh.polygons.len()];
    for polygon in &mesh.polygons {
        sizes[polygon.island as usize] += 1;
    }
    let all = 0..sizes.len() as u32;
    let largest = all.clone().max_by_key(|&island| sizes[island as usize]);
    all.filter(|&polygon| Some(mesh.polygon(polygon).island) == largest).collect()
}

fn is_hard_to_search(mesh: &NavMesh, trials: Vec<Spot>, search: &mut MeshSearch) -> bool {
    let (mut cost, mut straight, mut work) = (0.0, 0.0, 0);
    for pair in trials.windows(2) {
        let trial = search.trial(mesh, pair[0], pair[1]);
        cost += trial.0;
        work += trial.1;
        straight += pair[0].point.distance(pair[1].point) * mesh.least_impedance;
    }
    cost > straight * WINDING && work > LABORIOUS * TRIALS as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Barrier, Clearance, Terrain, Tile};

    /// Rooms of six by six with a few gaps, doors, pillars and swamps.
    fn warren() -> Terrain {
        let mut terrain = Terrain::open(90, 90);
        for (index, tile) in (0_u64..).zip(&mut terrain.tiles) {
            let (x, y, dice) = (index % 90, index / 90, index.pow(3) % 1009);
            match (x % 6 == 0 || y % 6 == 0, dice) {
                (true, 0..15) => tile.barrier = Some(Barrier::Door),
                (true, 170..) | (false, 0..40) => *tile = Tile::WALL,
                (false, 40..50) => tile.impedance = 3.0,
                _ => {}
            }
        }
        terrain
    }

    #[test]
    fn estimates_beat_the_straight_line_and_never_exceed_the_cost() {
        for radius in [0.0, 0.3] {
            let mesh = NavMesh::build(&warren(), Clearance { radius, ..Clearance::default() });
            let (mut estimated, mut straight) = (0.0, 0.0);
            for polygon in largest_island(&mesh).into_iter().step_by(50) {
                let goal = Spot { polygon, point: mesh.middle_of(polygon) };
                let (bearings, mut search) =
                    (mesh.landmarks.bearings(&mesh, goal), MeshSearch::default());
                let (costs, _) = search.flood(&mesh, goal, u32::MAX).expect("no limit");
                for (vertex, &cost) in (0..).zip(costs).filter(|(_, cost)| cost.is_finite()) {
                    let estimate = mesh.landmarks.least_cost(vertex, &bearings);
                    assert!(estimate <= cost + 1e-3, "{estimate} for {cost}, radius {radius}");
                    estimated += estimate;
                    straight += mesh.vertex(vertex).position.distance(goal.point);
                }
            }
            assert!(estimated > straight * 1.05, "{estimated} against {straight}");
        }
    }
}
