//! A* over the grid, by jumps where it can. Costs are integers, so that equal routes tie exactly.

use super::queue::RisingQueue;
use super::{NavGrid, STEPS, centre, steps_in};
use crate::{Crowding, PathOutcome, PathRequest, PathResult, Search};
use glam::{IVec2, Vec2};

/// Impedance is counted in these parts...
const IMPEDANCE_SCALE: u64 = 1 << 12;
/// ...and length in these, chosen so that a diagonal is within a billionth of √2.
const STRAIGHT: u64 = 33_461;
const DIAGONAL: u64 = 47_321;
/// The cost of one tile of ordinary walking. A step pays for both of its cells, hence the 2.
const TILE: f64 = (2 * IMPEDANCE_SCALE * STRAIGHT) as f64;
/// Keeps sums of creatures' costs within the queue's range.
const DEAREST_CREATURE: f32 = 10_000.0;

#[derive(Clone, Copy)]
struct Label {
    cost: u64,
    /// One more than the index of the creature that stands here; 0 for none.
    creature: u32,
    /// The step that led here...
    step: u8,
    /// ...and how many times it was taken.
    steps: u8,
    is_closed: bool,
}

const UNSEEN: Label = Label { cost: u64::MAX, creature: 0, step: 0, steps: 0, is_closed: false };

/// The scratch memory of a search.
#[derive(Default)]
pub(in crate::nav) struct GridSearch {
    /// [`UNSEEN`] but for the `touched` cells.
    labels: Vec<Label>,
    touched: Vec<u32>,
    queue: RisingQueue,
}

impl NavGrid {
    /// Finds the cheapest path by cell centres, and leaves it in `points`, both ends included.
    pub fn find_path(
        &self,
        request: &PathRequest,
        search: &mut Search,
        points: &mut Vec<Vec2>,
    ) -> PathResult {
        points.clear();
        let Some((start, goal)) = self.entries(request.from, request.to) else {
            return PathResult::UNREACHABLE;
        };
        let memory = &mut search.grid;
        memory.prepare(self, request.crowding);
        let (end, work) = memory.explore(self, start, goal, request);

        let mut cell = end;
        points.push(centre(self.cell_of(cell)));
        while cell != start {
            let Label { step, steps, .. } = memory.labels[cell];
            for _ in 0..steps {
                cell = self.neighbour(cell, usize::from(step ^ 2));
                points.push(centre(self.cell_of(cell)));
            }
        }
        let stub = |point: Vec2, cell: usize| {
            f64::from(point.distance(centre(self.cell_of(cell))) * self.cells[cell].impedance)
        };
        if points.last() != Some(&request.from) {
            points.push(request.from);
        }
        points.reverse();
        if end != goal {
            return PathResult { outcome: PathOutcome::OutOfWork, work };
        }
        if points.len() == 1 || points.last() != Some(&request.to) {
            points.push(request.to);
        }
        let between = memory.labels[goal].cost as f64 / TILE;
        PathResult::found(
            points,
            stub(request.from, start) + between + stub(request.to, goal),
            work,
        )
    }
}

fn scaled(impedance: f32) -> u64 {
    (impedance * IMPEDANCE_SCALE as f32 + 0.5) as u32 as u64
}

impl GridSearch {
    fn prepare(&mut self, grid: &NavGrid, crowding: &[Crowding]) {
        for cell in self.touched.drain(..) {
            self.labels[cell as usize] = UNSEEN;
        }
        if self.labels.len() < grid.cells.len() {
            self.labels.resize(grid.cells.len(), UNSEEN);
        }
        self.queue.clear();
        for (number, creature) in (1..).zip(crowding).filter(|(_, creature)| creature.counts()) {
            let (position, reach) = (creature.position, creature.radius + grid.radius);
            let own = position.floor().as_ivec2();
            for cell in
                grid.cells_within((position - reach).as_ivec2(), (position + reach).as_ivec2())
            {
                if cell == own || centre(cell).distance(position) < reach {
                    self.labels[grid.index_inside(cell)].creature = number;
                    self.touched.push(grid.index_inside(cell) as u32);
                }
            }
        }
    }

    /// Returns the goal, or the cell nearest to it if work runs out, and the work done.
    fn explore(
        &mut self,
        grid: &NavGrid,
        start: usize,
        goal: usize,
        request: &PathRequest,
    ) -> (usize, u32) {
        let Self { labels, touched, queue } = self;
        let (target, least) = (grid.cell_of(goal), 2 * scaled(grid.least_impedance));
        let estimate = |cell: IVec2| {
            let gap = (cell - target).abs();
            let (long, short) = (gap.max_element() as u64, gap.min_element() as u64);
            (long * STRAIGHT + short * (DIAGONAL - STRAIGHT)) * least
        };
        let jumps = grid.is_uniform && request.crowding.is_empty();
        labels[start].cost = 0;
        touched.push(start as u32);
        queue.push(estimate(grid.cell_of(start)), start as u32);
        let (mut work, mut nearest) = (0, (u64::MAX, start));
        while let Some(index) = queue.pop(|index| !labels[index as usize].is_closed) {
            let index = index as usize;
            let (place, cell, label) = (grid.cell_of(index), grid.cells[index], labels[index]);
            work += 1;
            nearest = nearest.min((estimate(place), index));
            if index == goal || work >= request.work_limit {
                break;
            }
            labels[index].is_closed = true;
            let moves = if jumps && index != start {
                grid.onward_moves(index, label.step.into())
            } else {
                cell.moves
            };
            for step in steps_in(moves) {
                let landing = if jumps {
                    grid.jump(index, step, goal)
                } else {
                    Some((grid.neighbour(index, step), 1))
                };
                let Some((next, steps)) = landing else { continue };
                let (beyond, known) = (grid.cells[next], &mut labels[next]);
                let length = if step < 4 { STRAIGHT * u64::from(steps) } else { DIAGONAL };
                let mut cost =
                    label.cost + length * (scaled(cell.impedance) + scaled(beyond.impedance));
                if cost >= known.cost {
                    continue;
                }
                let mut toll = NavGrid::toll(cell, beyond, step);
                if known.creature != 0 && known.creature != label.creature {
                    toll +=
                        request.crowding[known.creature as usize - 1].cost.min(DEAREST_CREATURE);
                }
                if toll > 0.0 {
                    cost += (f64::from(toll) * TILE) as u64;
                }
                if cost < known.cost {
                    if known.cost == u64::MAX {
                        touched.push(next as u32);
                    }
                    (known.cost, known.step, known.steps) = (cost, step as u8, steps);
                    queue
                        .push(cost + estimate(place + STEPS[step] * i32::from(steps)), next as u32);
                }
            }
        }
        (nearest.1, work)
    }
}
