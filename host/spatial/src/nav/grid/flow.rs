//! One field of headings that any number of agents share to reach one target.
//!
//! A wave spreads from the target by the eikonal equation, so its fronts are round and its slope
//! points in any direction, not just eight. It spreads a band of cost at a time, in an order that
//! does not depend on who asks; a cell behind the front never changes again.

use super::{NavGrid, STEPS, centre, diagonal_between};
use glam::Vec2;

/// How many bands the queue tells apart. A later one waits in its slot for the next time round.
const SLOTS: usize = 256;

/// Headings toward one target, worked out only as far as agents need them.
///
/// Call [`Self::reset`] before using it with another grid.
#[derive(Clone, Debug, Default)]
pub struct FlowField {
    target: Vec2,
    /// The target's cell.
    source: Option<usize>,
    /// The cost from each cell to the source. Empty until the first [`Self::cover`].
    costs: Vec<f32>,
    /// Cells to spread from, with the cost that they had when queued, by band.
    slots: Vec<Vec<(u32, f32)>>,
    queued: usize,
    /// Bands before this one are finished.
    band: u64,
    bands_per_cost: f32,
}

impl FlowField {
    /// Sets the target. What was worked out is kept if it is still in the same cell.
    pub fn aim(&mut self, grid: &NavGrid, target: Vec2) {
        let source = grid.entry(target);
        if source != self.source {
            self.reset();
        }
        (self.target, self.source) = (target, source);
    }

    /// Forgets the target and all that was worked out, but keeps the memory.
    pub fn reset(&mut self) {
        self.source = None;
        self.costs.clear();
    }

    /// Works the field out as far as `position`, and returns how many cells that visited.
    pub fn cover(&mut self, grid: &NavGrid, position: Vec2) -> u32 {
        let Some((source, cell)) = self.ends(grid, position) else { return 0 };
        if self.costs.len() != grid.cells.len() {
            self.begin(grid, source);
        }
        let (mut work, mut idle_bands) = (0, 0);
        while !self.is_final(cell) && self.queued > 0 {
            let spread = self.spread_band(grid);
            work += spread;
            idle_bands = if spread == 0 { idle_bands + 1 } else { 0 };
            // One step on the dearest ground can span 200,000 bands.
            if idle_bands == SLOTS {
                let bands = self.slots.iter().flatten().map(|&(_, cost)| self.band_of(cost));
                self.band = bands.min().unwrap_or(self.band);
            }
        }
        work
    }

    /// The cost in tiles of walking from `position` to the target, to within a few per cent. `None`
    /// if there is no way, or if `position` is not covered yet.
    pub fn cost(&self, grid: &NavGrid, position: Vec2) -> Option<f32> {
        self.covered(grid, position).map(|cell| self.costs[cell])
    }

    /// The unit heading from `position`, or zero on the target itself. `None` if there is no way,
    /// or if `position` is not covered yet.
    pub fn direction(&self, grid: &NavGrid, position: Vec2) -> Option<Vec2> {
        let index = self.covered(grid, position)?;
        let (cell, middle) = (grid.cells[index], centre(grid.cell_of(index)));
        let toward = |point: Vec2| {
            let is_clear = !cell.near_obstacle
                || grid.clears_obstacles(position.as_dvec2(), point.as_dvec2())
                || position.distance_squared(middle) < 0.01;
            (if is_clear { point } else { middle } - position).normalize_or_zero()
        };
        // The last stretch, from the source's centre, may cross other cells.
        let last_stretch = centre(grid.cell_of(self.source?)).distance(self.target) + 0.1;
        if position.distance(self.target) <= last_stretch && grid.sees(position, self.target) {
            return Some((self.target - position).normalize_or_zero());
        }
        if Some(index) == self.source {
            return Some(toward(self.target));
        }

        // How far the cost falls with the better step along each axis.
        let [(fall_x, step_x), (fall_y, step_y)] = [0, 1].map(|axis| {
            let [on, back] = [axis, axis + 2].map(|step| self.cost_by(grid, index, step));
            ((self.costs[index] - on.min(back)).max(0.0), if on <= back { axis } else { axis + 2 })
        });
        let offset = position - middle;
        let (along_x, along_y) = (STEPS[step_x].as_vec2(), STEPS[step_y].as_vec2());
        let slope = along_x * fall_x + along_y * fall_y;
        let is_open = |x: usize, y: usize| {
            let diagonal = diagonal_between(x, y);
            ((cell.moves & !cell.door_moves) >> diagonal & 1 == 1).then_some(diagonal)
        };
        // On a ridge between two routes, the cell between the two steps is no nearer.
        let is_downhill = is_open(step_x, step_y).is_some_and(|diagonal| {
            fall_x.min(fall_y) == 0.0
                || self.costs[grid.neighbour(index, diagonal)] < self.costs[index]
        });
        let overhangs = |direction: Vec2| offset.dot(direction) + grid.radius.min(0.5) > 0.5;
        let would_snag = overhangs(-along_y) && is_open(step_x, step_y ^ 2).is_none()
            || overhangs(-along_x) && is_open(step_x ^ 2, step_y).is_none();
        let is_inside = offset.abs().max_element() <= 0.5;
        if is_inside && is_downhill && !would_snag && !cell.near_obstacle && slope != Vec2::ZERO {
            return Some(slope.normalize());
        }

        // Beside a wall, line up with the next cell before entering it.
        let step = STEPS[if fall_x >= fall_y { step_x } else { step_y }].as_vec2();
        let is_lined_up = step.perp_dot(offset).abs() + grid.radius <= 0.5;
        let lead = if is_lined_up { 1.0 } else { offset.dot(step).clamp(0.0, 0.5) + 0.25 };
        Some(toward(middle + step * lead))
    }

    /// The source and the cell of `position`, if there is a way between them.
    fn ends(&self, grid: &NavGrid, position: Vec2) -> Option<(usize, usize)> {
        let (source, cell) = (self.source?, grid.entry(position)?);
        (grid.islands.get(source) == Some(&grid.islands[cell])).then_some((source, cell))
    }

    fn covered(&self, grid: &NavGrid, position: Vec2) -> Option<usize> {
        let (_, cell) = self.ends(grid, position)?;
        (self.costs.len() == grid.cells.len() && self.is_final(cell)).then_some(cell)
    }

    fn is_final(&self, cell: usize) -> bool {
        self.band_of(self.costs[cell]) < self.band
    }

    #[inline]
    fn band_of(&self, cost: f32) -> u64 {
        (cost * self.bands_per_cost) as i64 as u64
    }

    fn begin(&mut self, grid: &NavGrid, source: usize) {
        self.costs.clear();
        self.costs.resize(grid.cells.len(), f32::INFINITY);
        self.slots.resize_with(SLOTS, Vec::new);
        self.slots.iter_mut().for_each(Vec::clear);
        (self.band, self.queued) = (0, 0);
        self.bands_per_cost = 2.0 / grid.least_impedance;
        self.lower(source, 0.0);
    }

    #[inline]
    fn lower(&mut self, cell: usize, cost: f32) {
        self.costs[cell] = cost;
        let slot = self.band_of(cost).max(self.band) as usize % SLOTS;
        self.slots[slot].push((cell as u32, cost));
        self.queued += 1;
    }

    /// Finishes one band, and returns how many cells it spread from.
    fn spread_band(&mut self, grid: &NavGrid) -> u32 {
        let slot = self.band as usize % SLOTS;
        let (mut read, mut kept, mut work) = (0, 0, 0);
        while let Some(&(cell, cost)) = self.slots[slot].get(read) {
            read += 1;
            if cost != self.costs[cell as usize] {
                continue;
            }
            if self.band_of(cost) > self.band {
                self.slots[slot][kept] = (cell, cost);
                kept += 1;
            } else {
                self.spread_from(grid, cell as usize, cost);
                work += 1;
            }
        }
        self.slots[slot].truncate(kept);
        self.queued -= read - kept;
        self.band += 1;
        work
    }

    #[inline]
    fn spread_from(&mut self, grid: &NavGrid, index: usize, cost: f32) {
        let cell = grid.cells[index];
        for step in 0..4 {
            let next = grid.neighbour(index, step);
            if cell.moves >> step & 1 == 0 || self.costs[next] <= cost {
                continue;
            }
            let (known, beyond) = (self.costs[next], grid.cells[next]);
            let (along, sides) = if beyond.moves == u8::MAX && beyond.door_moves == 0 {
                let side = |side| self.costs[grid.neighbour(next, side)];
                (cost, [side(step ^ 1), side(step ^ 3)])
            } else {
                let side = |side| self.cost_by(grid, next, side);
                (cost + NavGrid::toll(cell, beyond, step), [side(step ^ 1), side(step ^ 3)])
            };
            let across = if sides[0] < sides[1] { sides[0] } else { sides[1] };
            let (gap, pace) = (along - across, beyond.impedance);
            let arrival = if gap.abs() < pace {
                (along + across + (2.0 * pace * pace - gap * gap).sqrt()) * 0.5
            } else {
                along + pace
            };
            // Costs must rise even where rounding swallows a step, or agents would find no slope.
            let arrival = if arrival > cost { arrival } else { cost.next_up() };
            if arrival < known {
                self.lower(next, arrival);
            }
        }
    }

    /// The cost at the far end of a step from `index`, with any door on the way.
    #[inline]
    fn cost_by(&self, grid: &NavGrid, index: usize, step: usize) -> f32 {
        let cell = grid.cells[index];
        if cell.moves >> step & 1 == 0 {
            return f32::INFINITY;
        }
        let next = grid.neighbour(index, step);
        if cell.door_moves == 0 {
            return self.costs[next];
        }
        self.costs[next] + NavGrid::toll(cell, grid.cells[next], step)
    }
}
