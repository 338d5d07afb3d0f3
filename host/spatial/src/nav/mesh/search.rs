//! A* over the mesh, pulling the string as it goes.
//!
//! A *root* is a point where a taut path starts or bends. From it, *cones* of straight lines pass
//! from polygon to polygon, narrowing at each side that they cross as the funnel of string pulling
//! does. A corner that a cone reaches becomes a root, for the shadow behind it. So the cost that A*
//! compares is that of the pulled path, and not of a detour by the middles of edges.

use super::locate::Spot;
use super::plugs::Plugs;
use super::pull::{Bend, Puller};
use super::{Edge, NONE, NavMesh, Surface, VertexKind, run};
use crate::{DOOR_COST, PathOutcome, PathRequest, PathResult, Search};
use glam::{DVec2, Vec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Estimates are multiplied by this. It bounds how much dearer than the best a path can be, and
/// spares the search from comparing the countless routes that are all but equal.
const GREED: f64 = 1.02;
/// Marks a task in the queue as a root rather than a cone.
const ROOT_TASK: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Root {
    point: DVec2,
    cost: f64,
    /// `NONE` for the start and the goal.
    vertex: u32,
    parent: u32,
    bend: Turn,
}

/// Which way paths go on from a root.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Left,
    Right,
    Any,
}

/// The lines from a root that enter a polygon by `edge`, between two directions.
#[derive(Clone, Copy)]
struct Cone {
    right: DVec2,
    left: DVec2,
    edge: u32,
    root: u32,
}

/// The scratch memory of a search.
#[derive(Default)]
pub(in crate::nav) struct MeshSearch {
    roots: Vec<Root>,
    cones: Vec<Cone>,
    /// An estimate's bits above a task, so that ties go by task.
    queue: BinaryHeap<Reverse<u64>>,
    /// Cones of the root in hand that have not been followed or queued yet.
    fresh: Vec<Cone>,
    /// The cheapest way yet to each vertex; infinite but for those of `roots`.
    costs: Vec<f64>,
    plugs: Plugs,
    path: Vec<Bend>,
}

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
        let work = 1 + memory.plugs.find(self, request.crowding);
        let mut explorer = Explorer::new(self, memory, goal, work);
        let Some((end, arrived)) = explorer.explore(start, request.work_limit) else {
            return PathResult { work: explorer.work, ..PathResult::UNREACHABLE };
        };
        let work = explorer.trace_back(start, end);

        points.extend(memory.path.iter().map(|bend| bend.point.as_vec2()));
        points[0] = request.from;
        if !arrived {
            return PathResult { outcome: PathOutcome::OutOfWork, work };
        }
        points[memory.path.len() - 1] = request.to;
        PathResult::found(points, memory.path.iter().map(|bend| bend.cost).sum(), work)
    }
}

/// One search under way.
struct Explorer<'a> {
    mesh: &'a NavMesh,
    memory: &'a mut MeshSearch,
    goal: Spot,
    goal_cost: f64,
    work: u32,
}

impl<'a> Explorer<'a> {
    fn new(mesh: &'a NavMesh, memory: &'a mut MeshSearch, goal: Spot, work: u32) -> Self {
        for root in memory.roots.drain(..).filter(|root| root.vertex != NONE) {
            memory.costs[root.vertex as usize] = f64::INFINITY;
        }
        if memory.costs.len() < mesh.vertices.len() {
            memory.costs.resize(mesh.vertices.len(), f64::INFINITY);
        }
        memory.cones.clear();
        memory.queue.clear();
        memory.fresh.clear();
        Self { mesh, memory, goal, goal_cost: f64::INFINITY, work }
    }

    /// Returns the root where the path ends, and whether that is the goal.
    fn explore(&mut self, start: Spot, work_limit: u32) -> Option<(u32, bool)> {
        self.leave_start(start);
        let mut bar = 0.0;
        loop {
            while let Some(cone) = self.memory.fresh.pop() {
                let estimate = self.estimate_cone(&cone);
                if estimate <= bar && self.work < work_limit {
                    self.follow(cone);
                } else {
                    self.enqueue(estimate, self.memory.cones.len() as u32);
                    self.memory.cones.push(cone);
                }
            }
            let Reverse(key) = *self.memory.queue.peek()?;
            let task = key as u32;
            let is_root = task & ROOT_TASK != 0;
            let id = if is_root { task ^ ROOT_TASK } else { self.memory.cones[task as usize].root };
            let root = self.memory.roots[id as usize];
            if is_root && root.vertex == NONE {
                return Some((id, true));
            }
            if self.work >= work_limit {
                return Some((self.most_promising(), false));
            }
            self.memory.queue.pop();
            if root.vertex != NONE && root.cost > self.memory.costs[root.vertex as usize] {
                continue;
            }
            bar = f64::from(f32::from_bits((key >> 32) as u32)) * (1.0 + 1e-6);
            if is_root {
                self.leave_root(id);
            } else {
                self.follow(self.memory.cones[task as usize]);
            }
        }
    }

    fn enqueue(&mut self, estimate: f64, task: u32) {
        let key = u64::from((estimate as f32).to_bits()) << 32 | u64::from(task);
        self.memory.queue.push(Reverse(key));
    }

    fn leave_start(&mut self, Spot { polygon, point }: Spot) {
        let root = Root { point, cost: 0.0, vertex: NONE, parent: NONE, bend: Turn::Any };
        self.memory.roots.push(root);
        let mesh = self.mesh;
        for edge in mesh.edges_of(polygon) {
            self.open_cone(0, edge, mesh.start_of(edge) - point, edge.end - point);
            self.reach_vertex(0, edge.to, polygon);
        }
        if polygon == self.goal.polygon {
            self.reach_goal(0);
        }
    }

    /// Opens cones into the shadow behind a corner, from its wall round to straight ahead.
    fn leave_root(&mut self, id: u32) {
        let mesh = self.mesh;
        let root = self.memory.roots[id as usize];
        let ahead = root.point - self.memory.roots[root.parent as usize].point;
        let side = match root.bend {
            Turn::Left => 1.0,
            Turn::Right => -1.0,
            Turn::Any => 0.0,
        };
        let in_shadow = |direction: DVec2| side * ahead.perp_dot(direction) >= 0.0;
        let rim = run(&mesh.rims, &mesh.vertex(root.vertex).rim);
        let is_left = root.bend == Turn::Left;
        let mut polygon = NONE;
        for step in 0..rim.len() {
            let edge = mesh.edge(rim[if is_left { rim.len() - 1 - step } else { step }]);
            let (near, far) = if is_left { (edge.to, edge.from) } else { (edge.from, edge.to) };
            if polygon != edge.polygon {
                polygon = edge.polygon;
                self.work += 1;
                // A vertex between two surfaces is reached across each.
                if step == 0 || root.bend == Turn::Any {
                    self.reach_vertex(id, near, polygon);
                }
                if polygon == self.goal.polygon && in_shadow(self.goal.point - root.point) {
                    self.reach_goal(id);
                }
            }
            let [to_near, to_far] = [near, far].map(|v| mesh.vertex(v).position - root.point);
            let goes_on = in_shadow(to_far);
            let limit = if goes_on { to_far } else { ahead };
            let (right, left) = if is_left { (limit, to_near) } else { (to_near, limit) };
            self.open_cone(id, edge, right, left);
            if !goes_on {
                break;
            }
            self.reach_vertex(id, far, polygon);
        }
    }

    #[inline]
    fn open_cone(&mut self, root: u32, edge: &Edge, right: DVec2, left: DVec2) {
        if edge.is_clear && right.perp_dot(left) > 0.0 {
            self.memory.fresh.push(Cone { right, left, edge: edge.twin, root });
        }
    }

    /// Carries a cone across one polygon.
    fn follow(&mut self, cone: Cone) {
        let mesh = self.mesh;
        let origin = self.memory.roots[cone.root as usize].point;
        let entry = mesh.edge(cone.edge);
        self.work += 1;
        if entry.polygon == self.goal.polygon {
            let to_goal = self.goal.point - origin;
            if cone.right.perp_dot(to_goal) >= 0.0 && to_goal.perp_dot(cone.left) >= 0.0 {
                self.reach_goal(cone.root);
            }
        }
        // The other sides come from right to left, as the root sees them.
        let (mut right, mut next) = (cone.right, entry.next);
        while next != cone.edge {
            let edge = mesh.edge(next);
            next = edge.next;
            let end = edge.end - origin;
            if cone.right.perp_dot(end) < 0.0 {
                continue;
            }
            if end.perp_dot(cone.left) < 0.0 {
                return self.open_cone(cone.root, edge, right, cone.left);
            }
            self.open_cone(cone.root, edge, right, end);
            if edge.ends_at_pivot && next != cone.edge {
                self.reach_vertex(cone.root, edge.to, entry.polygon);
            }
            right = end;
        }
    }

    /// Makes a root of a vertex that `parent` sees across `polygon`, if a path could bend there.
    fn reach_vertex(&mut self, parent: u32, vertex: u32, polygon: u32) {
        let point = self.mesh.vertex(vertex).position;
        let kind = self.mesh.vertex(vertex).kind;
        let bend = match kind {
            VertexKind::Plain => return,
            VertexKind::Seam { .. } => Turn::Any,
            VertexKind::Corner { first, last } => {
                let ahead = point - self.memory.roots[parent as usize].point;
                let Some(turn) = turn_round(ahead, first.as_dvec2(), last.as_dvec2()) else {
                    return;
                };
                turn
            }
        };
        let cost = self.cost_via(parent, point, kind, self.mesh.polygon(polygon).surface);
        if cost < self.memory.costs[vertex as usize] - 1e-9 {
            self.memory.costs[vertex as usize] = cost;
            let estimate = cost + self.rate() * point.distance(self.goal.point);
            self.add_root(Root { point, cost, vertex, parent, bend }, estimate);
        }
    }

    fn reach_goal(&mut self, parent: u32) {
        let Spot { polygon, point } = self.goal;
        let surface = self.mesh.polygon(polygon).surface;
        let cost = self.cost_via(parent, point, VertexKind::Plain, surface);
        if cost < self.goal_cost {
            self.goal_cost = cost;
            self.add_root(Root { point, cost, vertex: NONE, parent, bend: Turn::Any }, cost);
        }
    }

    fn add_root(&mut self, root: Root, estimate: f64) {
        self.enqueue(estimate, self.memory.roots.len() as u32 | ROOT_TASK);
        self.memory.roots.push(root);
    }

    /// The cost of the path to `parent` and then straight across `surface` to `point`.
    #[inline]
    fn cost_via(&self, parent: u32, point: DVec2, kind: VertexKind, surface: Surface) -> f64 {
        let root = &self.memory.roots[parent as usize];
        let mut cost = root.cost + root.point.distance(point) * f64::from(surface.impedance);
        if surface.is_door {
            // Half is paid on the way in, and half on the way out.
            let left = (root.vertex != NONE).then(|| self.mesh.vertex(root.vertex).kind);
            let doorstep = Some(VertexKind::Seam { on_doorstep: true });
            let halves = u8::from(left == doorstep) + u8::from(Some(kind) == doorstep);
            cost += f64::from(halves) * f64::from(DOOR_COST) / 2.0;
        }
        cost + self.memory.plugs.toll(root.point, point)
    }

    /// What a tile of the remaining distance is estimated to cost.
    fn rate(&self) -> f64 {
        self.mesh.least_impedance * GREED
    }

    fn estimate_cone(&self, cone: &Cone) -> f64 {
        let root = &self.memory.roots[cone.root as usize];
        let entry = self.mesh.edge(cone.edge);
        let (near, along) = (entry.end - root.point, self.mesh.start_of(entry) - entry.end);
        let mut goal = self.goal.point - root.point;
        let behind = along.perp_dot(goal - near);
        if behind > 0.0 {
            // A path to a goal on this side of the edge is as long as one to its mirror image.
            goal -= along.perp() * (2.0 * behind / along.length_squared());
        }
        let ray = if cone.right.perp_dot(goal) < 0.0 {
            cone.right
        } else if goal.perp_dot(cone.left) < 0.0 {
            cone.left
        } else {
            return root.cost + self.rate() * goal.length();
        };
        let via = ray * (near.perp_dot(along) / ray.perp_dot(along));
        root.cost + self.rate() * (via.length() + via.distance(goal))
    }

    /// The root nearest to the goal, counting the mouths of the waiting cones.
    fn most_promising(&mut self) -> u32 {
        let MeshSearch { roots, cones, .. } = &mut *self.memory;
        let mouths = cones.iter().map(|cone| {
            let (root, entry) = (roots[cone.root as usize], self.mesh.edge(cone.edge));
            let along = self.mesh.start_of(entry) - entry.end;
            let depth = (entry.end - root.point).perp_dot(along);
            let [a, b] = [cone.right, cone.left].map(|ray| ray * (depth / ray.perp_dot(along)));
            let point = root.point + (a + b) * 0.5;
            let cost = root.cost + point.distance(root.point) * self.mesh.least_impedance;
            Root { point, cost, vertex: NONE, parent: cone.root, bend: Turn::Any }
        });
        let remaining = |root: &Root| root.point.distance_squared(self.goal.point);
        let places = roots[1..].iter().copied().chain(mouths).filter(|r| r.point.is_finite());
        let best = places.min_by(|a, b| remaining(a).total_cmp(&remaining(b)));
        roots.extend(best);
        roots.len() as u32 - 1
    }

    /// Leaves the path to root `end` in the memory, and returns all the work done.
    fn trace_back(self, start: Spot, end: u32) -> u32 {
        let MeshSearch { roots, path, plugs, .. } = self.memory;
        path.clear();
        let mut next = roots.get(end as usize);
        while let Some(root) = next {
            next = roots.get(root.parent as usize);
            let cost = root.cost - next.map_or(0.0, |parent| parent.cost);
            let on_seam = root.vertex != NONE && root.bend == Turn::Any;
            let in_door = match root.vertex {
                NONE if next.is_none() => self.mesh.polygon(start.polygon).surface.is_door,
                NONE => self.mesh.polygon(self.goal.polygon).surface.is_door,
                vertex => self.mesh.is_inside_door(vertex),
            };
            path.push(Bend { point: root.point, cost, on_seam, in_door });
        }
        path.reverse();
        let mut puller = Puller { mesh: self.mesh, plugs, work: self.work };
        puller.pull(path);
        puller.work
    }
}

/// Which way a path going `ahead` wraps round a corner whose walls run along `first` and `last`.
#[inline]
fn turn_round(ahead: DVec2, first: DVec2, last: DVec2) -> Option<Turn> {
    let (first_side, last_side) = (ahead.perp_dot(first), ahead.perp_dot(last));
    if first_side >= 0.0 && (last_side > 0.0 || last_side == 0.0 && ahead.dot(last) > 0.0) {
        Some(Turn::Left)
    } else if last_side <= 0.0 && (first_side < 0.0 || first_side == 0.0 && ahead.dot(first) > 0.0)
    {
        Some(Turn::Right)
    } else {
        None
    }
}
