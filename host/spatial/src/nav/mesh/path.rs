//! From a request to the points of a path.

use super::locate::Spot;
use super::pull::{Bend, Puller};
use super::search::{Ending, MeshSearch, Root, Turn};
use super::{NONE, NavMesh};
use crate::{PathOutcome, PathRequest, PathResult, Search};
use glam::Vec2;

impl NavMesh {
    /// Finds a path, and leaves its points in `points`, both ends included.
    pub fn find_path(
        &self,
        request: &PathRequest,
        search: &mut Search,
        points: &mut Vec<Vec2>,
    ) -> PathResult {
        points.clear();
        let (Some(start), Some(goal)) = (self.locate(request.from), self.locate(request.to)) else {
            return PathResult::UNREACHABLE;
        };
        if self.polygon(start.polygon).island != self.polygon(goal.polygon).island {
            return PathResult::UNREACHABLE;
        }
        let memory = &mut search.mesh;
        let probing = memory.plugs.find(self, request.crowding, request.work_limit / 2);
        let work_limit = request.work_limit.saturating_sub(probing);
        let Some(Ending { goal: arrival, work }) = memory.run(self, [start, goal], work_limit)
        else {
            return PathResult::UNREACHABLE;
        };
        let end = arrival.unwrap_or_else(|| self.most_promising(memory, goal));
        self.trace_back(memory, [start, goal], end);
        let mut puller = Puller { mesh: self, plugs: &memory.plugs, work: probing + work };
        if arrival.is_some() {
            puller.pull(&mut memory.path);
        }

        points.extend(memory.path.iter().map(|bend| bend.point.as_vec2()));
        points[0] = request.from;
        if arrival.is_none() {
            return PathResult { outcome: PathOutcome::OutOfWork, work: puller.work };
        }
        points[memory.path.len() - 1] = request.to;
        PathResult::found(points, memory.path.iter().map(|bend| bend.cost).sum(), puller.work)
    }

    /// The root that seems nearest to the goal, counting the mouths of the waiting cones.
    fn most_promising(&self, memory: &mut MeshSearch, goal: Spot) -> u32 {
        let MeshSearch { roots, cones, .. } = memory;
        let mouths = cones.iter().map(|cone| {
            let (root, entry) = (roots[cone.root as usize], self.edge(cone.edge));
            let along = self.start_of(entry) - entry.end;
            let depth = (entry.end - root.point).perp_dot(along);
            let [a, b] = [cone.right, cone.left].map(|ray| ray * (depth / ray.perp_dot(along)));
            let mouth =
                Root { point: root.point + (a + b) * 0.5, vertex: NONE, parent: cone.root, ..root };
            (mouth, entry.to)
        });
        let bearings = self.landmarks.bearings(self, goal);
        let remaining = |&(root, nearby): &(Root, u32)| {
            let straight = root.point.distance(goal.point) * self.least_impedance;
            straight.max(self.landmarks.least_cost(nearby, &bearings)).to_bits()
        };
        let places = roots[1..].iter().map(|&root| (root, root.vertex)).chain(mouths);
        let best = places.filter(|place| place.0.point.is_finite()).min_by_key(remaining);
        roots.extend(best.map(|place| place.0));
        roots.len() as u32 - 1
    }

    /// Leaves the path to root `end` in the memory.
    fn trace_back(&self, memory: &mut MeshSearch, [start, goal]: [Spot; 2], end: u32) {
        let MeshSearch { roots, path, .. } = memory;
        path.clear();
        let mut next = roots.get(end as usize);
        while let Some(root) = next {
            next = roots.get(root.parent as usize);
            let cost = root.cost - next.map_or(0.0, |parent| parent.cost);
            let on_seam = root.vertex != NONE && root.bend == Turn::Any;
            let in_door = match root.vertex {
                NONE if next.is_none() => self.polygon(start.polygon).surface.is_door,
                NONE => self.polygon(goal.polygon).surface.is_door,
                vertex => self.vertex(vertex).in_door,
            };
            path.push(Bend { point: root.point, cost, on_seam, in_door });
        }
        path.reverse();
    }
}
