//! The tile grid as a graph: cell centres, each joined to up to eight neighbours.

mod flow;
mod jump;
mod queue;
mod search;

pub use flow::FlowField;
pub(super) use search::GridSearch;

use super::clearing::clear_centres;
use super::convex::Convex;
use super::ground::{Clearance, DOOR_COST, Ground, Solid};
use crate::Terrain;
use glam::{DVec2, IVec2, Vec2};

/// The moves from a cell; bit `i` of a mask stands for `STEPS[i]`. Diagonal `4 + i` is the sum of
/// steps `i` and `(i + 1) % 4`, and `i ^ 2` is the opposite of `i`.
const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
];

/// Keeps a line from slipping between two obstacles that touch.
const MARGIN: f64 = 1e-4;

/// Where an agent of one [`Clearance`] may step from tile to tile, and at what cost. Build another
/// when a wall or door changes.
#[derive(Clone, Debug, Default)]
pub struct NavGrid {
    size: IVec2,
    cells: Vec<Cell>,
    /// Shared by cells with a way between them; 0 where the agent does not fit.
    islands: Vec<u32>,
    /// Walls off the grid: as they are, and grown by the radius.
    obstacles: Vec<(Convex, Convex)>,
    /// How a cell's index changes with each step.
    strides: [i32; 8],
    radius: f32,
    least_impedance: f32,
    /// Whether it has one impedance, and no door or obstacle.
    is_uniform: bool,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// Infinite for a wall tile.
    impedance: f32,
    moves: u8,
    /// The moves that touch a closed door.
    door_moves: u8,
    in_door: bool,
    /// Whether an obstacle is so near that part of the cell may be cut off from its centre.
    near_obstacle: bool,
}

impl NavGrid {
    /// Builds the grid. The result depends on the arguments alone.
    pub fn build(terrain: &Terrain, clearance: Clearance) -> Self {
        let ground = Ground::new(terrain, clearance);
        let impedances = ground.impedances();
        let blank =
            Cell { impedance: 1.0, moves: 0, door_moves: 0, in_door: false, near_obstacle: false };
        let mut grid = Self {
            size: IVec2::new(ground.width, ground.height),
            cells: impedances.iter().map(|&impedance| Cell { impedance, ..blank }).collect(),
            strides: STEPS.map(|step| step.y * ground.width + step.x),
            radius: ground.radius as f32,
            least_impedance: impedances.iter().copied().fold(f32::INFINITY, f32::min),
            ..Self::default()
        };
        let open = impedances.iter().map(|impedance| impedance.is_finite());
        let is_near = |gap: Vec2| gap.length() < grid.radius;
        let mut fits = clear_centres(open.collect(), ground.width as usize, is_near);
        let mut cut = vec![0; fits.len()];
        let solids = ground.solids();
        let is_usual =
            |&impedance: &f32| impedance == grid.least_impedance || impedance.is_infinite();
        grid.is_uniform = solids.is_empty() && impedances.iter().all(is_usual);
        for solid in solids {
            grid.add_solid(solid, &mut fits, &mut cut);
        }
        grid.join_cells(&fits, &cut);
        grid.label_islands(&fits);
        grid
    }

    /// Whether a path leads from `a` to `b`, through closed doors if need be.
    pub fn connected(&self, a: Vec2, b: Vec2) -> bool {
        self.entries(a, b).is_some()
    }

    fn add_solid(&mut self, Solid { shape, is_door }: Solid, fits: &mut [bool], cut: &mut [u8]) {
        // An agent that exactly fits may touch, but a point must not pass where there is no gap.
        let grown = shape.grown((f64::from(self.radius) - MARGIN).max(MARGIN));
        let (first, last) = ((grown.min - 1.0).as_ivec2(), (grown.max + 1.0).as_ivec2());
        for cell in self.cells_within(first, last) {
            let (index, from) = (self.index_inside(cell), centre(cell).as_dvec2());
            if !fits[index] {
                continue;
            }
            let touched = (0..8).filter(|&i| grown.cuts(from, from + STEPS[i].as_dvec2()));
            let touched = touched.fold(0, |mask, step| mask | 1 << step);
            if is_door {
                self.cells[index].door_moves |= touched;
                self.cells[index].in_door |= grown.contains(from);
            } else {
                self.cells[index].near_obstacle = true;
                cut[index] |= touched;
                fits[index] &= !grown.contains(from);
            }
        }
        if !is_door {
            self.obstacles.push((shape.mitred(MARGIN / 2.0), grown));
        }
    }

    fn join_cells(&mut self, fits: &[bool], cut: &[u8]) {
        let uncut = |from: usize, to: usize, step: usize| {
            (cut[from] >> step | cut[to] >> (step ^ 2)) & 1 == 0
        };
        for cell in cells_between(IVec2::ZERO, self.size - 1) {
            let from = self.index_inside(cell);
            for step in [0, 1] {
                if let Some(to) = self.index(cell + STEPS[step])
                    && fits[from]
                    && fits[to]
                    && uncut(from, to, step)
                {
                    self.cells[from].moves |= 1 << step;
                    self.cells[to].moves |= 1 << (step ^ 2);
                }
            }
        }
        // A diagonal cuts no corner: all four sides of its square must be open.
        for from in 0..self.cells.len() {
            for (step, sides) in [(4, 0b0011), (5, 0b0110)] {
                let (to, back) = (self.neighbour(from, step), sides ^ 0b1111);
                if self.cells[from].moves & sides == sides
                    && self.cells[to].moves & back == back
                    && uncut(from, to, step)
                {
                    self.cells[from].moves |= 1 << step;
                    self.cells[to].moves |= 1 << (step ^ 2);
                }
            }
        }
    }

    fn label_islands(&mut self, fits: &[bool]) {
        let mut islands = vec![0; fits.len()];
        let mut pending = Vec::new();
        for seed in 0..fits.len() {
            if fits[seed] && islands[seed] == 0 {
                islands[seed] = seed as u32 + 1;
                pending.push(seed);
            }
            while let Some(cell) = pending.pop() {
                for next in steps_in(self.cells[cell].moves & 15).map(|s| self.neighbour(cell, s)) {
                    if std::mem::replace(&mut islands[next], seed as u32 + 1) == 0 {
                        pending.push(next);
                    }
                }
            }
        }
        self.islands = islands;
    }

    /// The cell by which an agent at `point` joins the grid: its own, or if it does not fit at that
    /// centre, the nearest one in sight. `None` in a wall or off the map.
    fn entry(&self, point: Vec2) -> Option<usize> {
        let own = point.floor().as_ivec2();
        let index = self.index(own).filter(|_| point.is_finite())?;
        let Cell { impedance, near_obstacle, .. } = self.cells[index];
        if self.islands[index] != 0 && !near_obstacle {
            return Some(index);
        }
        let in_sight = |&cell: &IVec2| {
            self.islands[self.index_inside(cell)] != 0 && self.sees(point, centre(cell))
        };
        let reach = IVec2::splat((self.radius as i32 + 1).min(8));
        let distance = |&cell: &IVec2| centre(cell).distance_squared(point);
        let nearby = impedance.is_finite().then(|| self.cells_within(own - reach, own + reach))?;
        let mut best = Some(own).filter(in_sight);
        for cell in nearby {
            if best.is_none_or(|best| distance(&cell) < distance(&best)) && in_sight(&cell) {
                best = Some(cell);
            }
        }
        best.map(|cell| self.index_inside(cell))
    }

    /// Whether the box between two nearby points holds no wall tile, and no obstacle parts them.
    fn sees(&self, a: Vec2, b: Vec2) -> bool {
        let mut cells = self.cells_within(a.min(b).as_ivec2(), a.max(b).as_ivec2());
        cells.all(|cell| self.cells[self.index_inside(cell)].impedance.is_finite())
            && !self.obstacles.iter().any(|(shape, _)| shape.cuts(a.as_dvec2(), b.as_dvec2()))
    }

    /// The entries of two points, if there is a way between them.
    fn entries(&self, a: Vec2, b: Vec2) -> Option<(usize, usize)> {
        Some((self.entry(a)?, self.entry(b)?)).filter(|&(a, b)| self.islands[a] == self.islands[b])
    }

    /// Whether the agent keeps its radius from every obstacle along a segment.
    fn clears_obstacles(&self, from: DVec2, to: DVec2) -> bool {
        !self.obstacles.iter().any(|(_, grown)| grown.cuts(from, to))
    }

    /// What doors add to a step. Half is paid on the way in, and half on the way out.
    #[inline]
    fn toll(from: Cell, to: Cell, step: usize) -> f32 {
        if from.door_moves >> step & 1 == 0 {
            return 0.0;
        }
        f32::from(u8::from(!from.in_door) + u8::from(!to.in_door)) * (DOOR_COST / 2.0)
    }

    #[inline]
    fn neighbour(&self, index: usize, step: usize) -> usize {
        index.wrapping_add_signed(self.strides[step] as isize)
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        inside.then(|| self.index_inside(cell))
    }

    fn index_inside(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn cell_of(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn cells_within(&self, first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(first.max(IVec2::ZERO), last.min(self.size - 1))
    }
}

fn cells_between(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

fn centre(cell: IVec2) -> Vec2 {
    cell.as_vec2() + 0.5
}

/// The sum of two straight steps at a right angle.
#[inline]
fn diagonal_between(a: usize, b: usize) -> usize {
    4 + if (a + 1) % 4 == b { a } else { b }
}

/// The steps whose bits are set.
#[inline]
fn steps_in(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let step = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(step)
    })
}
