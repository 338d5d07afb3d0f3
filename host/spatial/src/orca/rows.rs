//! Agents sorted into horizontal rows, and along each row from left to right.
//!
//! Whatever is near a place is then a few runs of the sorted order. Unlike a grid, this costs
//! nothing for empty ground.

use super::{OrcaAgent, OrcaParams, lanes::LANES};
use crate::{AHEAD, Aabb, Mobility, prefetch};
use glam::Vec2;
use std::ops::Range;

/// Rows are made taller than the neighbour distance where they would average fewer agents.
const AGENTS_PER_ROW: usize = 2 * LANES;

/// The most rows, and the most steps along one.
const MAX_STEPS: usize = 2048;

/// What others need to know of an agent: half a cache line, read as one vector.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Record(pub [f32; 8]);

impl Record {
    pub const X: usize = 0;
    pub const Y: usize = 1;
    pub const VELOCITY_X: usize = 2;
    pub const VELOCITY_Y: usize = 3;
    pub const RADIUS: usize = 4;
    pub const MASS: usize = 5;
    /// Not a number, but the bits [`Self::AVOIDS`] and [`Self::PHASING`].
    pub const FLAGS: usize = 6;
    /// Not a number, but the direction of its preferred velocity as two `i16`, x above y.
    pub const HEADING: usize = 7;

    pub const AVOIDS: u32 = 1;
    pub const PHASING: u32 = 2;
    /// The length of a heading.
    pub const UNIT: f32 = 32_000.0;

    #[inline]
    fn of(agent: &OrcaAgent) -> Self {
        let OrcaAgent { position, velocity, radius, mass, avoids, .. } = *agent;
        let speed = agent.preferred.length_squared().sqrt();
        let heading =
            agent.preferred * if agent.queues && speed > 0.0 { Self::UNIT / speed } else { 0.0 };
        let heading =
            f32::from_bits((heading.x as i32 as u32) << 16 | u32::from(heading.y as i32 as u16));
        let phasing = agent.mobility == Mobility::Phasing;
        let flags = u32::from(avoids) * Self::AVOIDS + u32::from(phasing) * Self::PHASING;
        let flags = f32::from_bits(flags);
        Self([position.x, position.y, velocity.x, velocity.y, radius, mass, flags, heading])
    }
}

/// A step along a row, and a row.
#[derive(Clone, Copy, Default)]
struct Cell {
    step: u16,
    row: u16,
}

/// Maps places to cells. Places beyond the agents' bounds go to the nearest cell.
#[derive(Clone, Copy, Default)]
struct Ruler {
    origin: Vec2,
    scale: Vec2,
    last: Vec2,
}

impl Ruler {
    #[inline]
    fn cell(self, point: Vec2) -> Cell {
        let cell = ((point - self.origin) * self.scale).min(self.last);
        Cell { step: cell.x as u16, row: cell.y as u16 }
    }
}

/// An agent's place in the sorted order is its *rank*.
#[derive(Default)]
pub struct Rows {
    /// The agent's index, by rank.
    pub order: Vec<u32>,
    /// By rank.
    pub records: Vec<Record>,
    /// Runs of ranks, each in one row and no longer than a vector.
    pub packets: Vec<Range<usize>>,
    pub largest_radius: f32,
    pub has_flyers: bool,
    ruler: Ruler,
    /// By rank.
    steps: Vec<u16>,
    /// The rank that follows each row.
    row_ends: Vec<u32>,
    step_ends: Vec<u32>,
    cells: Vec<Cell>,
    by_step: Vec<(Cell, u32)>,
}

impl Rows {
    pub fn sort(&mut self, agents: &[OrcaAgent], params: &OrcaParams) {
        let count = agents.len();
        let mut bounds = Aabb::of_points(&[]);
        let (mut largest, mut has_flyers) = (0.0, false);
        for agent in agents {
            bounds = bounds.union(Aabb { min: agent.position, max: agent.position });
            largest = if agent.radius > largest { agent.radius } else { largest };
            has_flyers |= agent.mobility == Mobility::Flying;
        }
        (self.largest_radius, self.has_flyers) = (largest, has_flyers);

        let size = (bounds.max - bounds.min).max(Vec2::splat(1e-6));
        let rows = ((size.y / params.neighbour_distance) as usize).min(count / AGENTS_PER_ROW);
        let (rows, steps) = (rows.clamp(1, MAX_STEPS), (count / 4).clamp(1, MAX_STEPS));
        let shape = Vec2::new(steps as f32, rows as f32);
        let ruler = Ruler { origin: bounds.min, scale: shape / size, last: shape - 1.0 };
        self.ruler = ruler;

        // Two counting sorts, by step and then by row.
        self.cells.clear();
        self.cells.extend(agents.iter().map(|agent| ruler.cell(agent.position)));
        find_starts(&mut self.step_ends, steps, self.cells.iter().map(|cell| cell.step));
        find_starts(&mut self.row_ends, rows, self.cells.iter().map(|cell| cell.row));
        self.by_step.resize(count, Default::default());
        for (&cell, index) in self.cells.iter().zip(0..) {
            self.by_step[take_next(&mut self.step_ends, cell.step)] = (cell, index);
        }
        self.order.resize(count, 0);
        self.steps.resize(count, 0);
        for &(cell, index) in &self.by_step {
            let rank = take_next(&mut self.row_ends, cell.row);
            (self.order[rank], self.steps[rank]) = (index, cell.step);
        }
        self.records.clear();
        self.records.extend(self.order.iter().enumerate().map(|(rank, &index)| {
            prefetch(self.order.get(rank + AHEAD).map(|&it| &agents[it as usize]));
            Record::of(&agents[index as usize])
        }));

        self.order.push(0);
        self.records.push(Record::default());

        self.packets.clear();
        for row in 0..rows {
            let Range { start, end } = self.row(row);
            self.packets.extend((start..end).step_by(LANES).map(|at| at..end.min(at + LANES)));
        }
    }

    /// The rank after the last, whose record has no mass and so is nobody's neighbour.
    pub fn nobody(&self) -> u32 {
        self.steps.len() as u32
    }

    /// Runs of ranks that between them hold every agent whose centre is in `area`.
    #[inline]
    pub fn covering(&self, area: Aabb) -> impl Iterator<Item = Range<usize>> {
        let (first, last) = (self.ruler.cell(area.min), self.ruler.cell(area.max));
        (usize::from(first.row)..usize::from(last.row) + 1).map(move |row| {
            let ranks = self.row(row);
            let steps = &self.steps[ranks.clone()];
            let start = steps.partition_point(|&step| step < first.step);
            let end = steps.partition_point(|&step| step <= last.step);
            ranks.start + start..ranks.start + end
        })
    }

    #[inline]
    fn row(&self, row: usize) -> Range<usize> {
        let start = row.checked_sub(1).map_or(0, |above| self.row_ends[above]);
        start as usize..self.row_ends[row] as usize
    }
}

/// Sets `starts` to where each of `buckets` values would begin if `keys` were sorted.
fn find_starts(starts: &mut Vec<u32>, buckets: usize, keys: impl Iterator<Item = u16>) {
    starts.clear();
    starts.resize(buckets, 0);
    keys.for_each(|key| starts[usize::from(key)] += 1);
    let mut total = 0;
    for start in starts {
        total += std::mem::replace(start, total);
    }
}

/// Claims the next place for `key`. Once all are claimed, each start has become an end.
#[inline]
fn take_next(starts: &mut [u32], key: u16) -> usize {
    let next = &mut starts[usize::from(key)];
    std::mem::replace(next, *next + 1) as usize
}
