//! Dead ends that a search enters only if the goal is inside.

use super::{NONE, NavMesh};

/// The goals for which a straight line may cross an edge, as a run of [`Polygon::rank`]s.
///
/// [`Polygon::rank`]: super::Polygon::rank
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Goals {
    first: u32,
    count: u32,
}

impl Goals {
    /// For an edge with the same surface across it.
    pub const ALL: Self = Self { first: 0, count: u32::MAX };
    /// For a wall or a seam.
    pub const NONE: Self = Self { first: 0, count: 0 };

    #[inline]
    pub fn include(self, rank: u32) -> bool {
        rank.wrapping_sub(self.first) < self.count
    }
}

/// Ranks the polygons so that those of a pocket are consecutive, and marks each pocket's mouth.
pub(super) fn mark(mesh: &mut NavMesh) {
    // Peel off polygons with one way out, as leaves from a tree. A polygon on a seam stays, since
    // a path may be drawn in by cheaper ground.
    let count = mesh.polygons.len() as u32;
    let count_exits = |polygon| {
        let portals = mesh.edges_of(polygon).iter().filter(|edge| edge.twin != NONE);
        portals.map(|edge| if edge.goals == Goals::ALL { 1 } else { 2 }).sum()
    };
    let mut exits: Vec<u32> = (0..count).map(count_exits).collect();
    let mut sizes = vec![1; exits.len()];
    let mut mouths = Vec::new();
    let mut leaves: Vec<_> = (0..count).filter(|&polygon| exits[polygon as usize] == 1).collect();
    let mut is_peeled = vec![false; exits.len()];
    let mut visited = 0;
    while let Some(&leaf) = leaves.get(visited) {
        visited += 1;
        let remains = |polygon: u32| !is_peeled[polygon as usize];
        let exit = mesh.edges_of(leaf).iter().find(|edge| mesh.across(edge).is_some_and(remains));
        let Some(mouth) = exit.map(|edge| edge.twin) else { continue };
        let parent = mesh.edge(mouth).polygon as usize;
        is_peeled[leaf as usize] = true;
        mouths.push((mouth, leaf as usize, parent));
        sizes[parent] += sizes[leaf as usize];
        exits[parent] -= 1;
        leaves.extend((exits[parent] == 1).then_some(parent as u32));
    }

    // The rank of each polygon's next pocket.
    let mut next_ranks = vec![0; exits.len()];
    let mut total = 0;
    for polygon in (0..exits.len()).filter(|&polygon| !is_peeled[polygon]) {
        (mesh.polygons[polygon].rank, next_ranks[polygon]) = (total, total + 1);
        total += sizes[polygon];
    }
    for (mouth, leaf, parent) in mouths.into_iter().rev() {
        let first = next_ranks[parent];
        next_ranks[parent] += sizes[leaf];
        (mesh.polygons[leaf].rank, next_ranks[leaf]) = (first, first + 1);
        mesh.edges[mouth as usize].goals = Goals { first, count: sizes[leaf] };
    }
}
