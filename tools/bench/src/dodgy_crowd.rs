//! The avoidance peer: dodgy_2d, which leaves finding neighbours to its caller, behind a grid.

use emberkeep_spatial::{Aabb, OrcaAgent, OrcaParams};
use glam::Vec2;
use std::borrow::Cow;

/// dodgy_2d with a grid that is rebuilt each step, and agents stored in the grid's order.
#[derive(Default)]
pub struct DodgyCrowd {
    pub name: &'static str,
    /// Cells to one neighbour distance. With more, a search in a dense crowd can stop early.
    cells_per_range: usize,
    cells: Vec<u32>,
    /// Where each cell begins in the sorted lists.
    starts: Vec<u32>,
    order: Vec<u32>,
    positions: Vec<Vec2>,
    sorted: Vec<dodgy_2d::Agent>,
    /// The bits of the squared distance, above the place in the sorted lists.
    found: Vec<u64>,
}

impl DodgyCrowd {
    /// The grids worth trying: the coarsest suits open ground, and the finer ones a throng.
    pub fn configurations() -> [Self; 3] {
        [("dodgy_2d", 1), ("dodgy_2d (half cells)", 2), ("dodgy_2d (third cells)", 3)]
            .map(|(name, cells_per_range)| Self { name, cells_per_range, ..Self::default() })
    }

    /// Replaces `velocities` with a new velocity for each of `agents`, on open ground.
    pub fn avoid(&mut self, params: &OrcaParams, agents: &[OrcaAgent], velocities: &mut Vec<Vec2>) {
        let cell_size = params.neighbour_distance / self.cells_per_range as f32;
        let (width, height) = self.sort(agents, cell_size);
        let options = dodgy_2d::AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: params.time_horizon,
            obstacle_time_horizon: params.wall_time_horizon,
        };
        velocities.resize(agents.len(), Vec2::ZERO);
        self.found.resize(agents.len() + 1, 0);
        let mut neighbours = Vec::with_capacity(params.max_neighbours);
        for (place, &index) in self.order.iter().enumerate() {
            let cell = self.cells[index as usize] as usize;
            let (x, y, centre) = (cell % width, cell / width, self.positions[place]);
            let mut count = 0;
            for ring in 1..=self.cells_per_range {
                let range = ring as f32 * cell_size;
                let (left, right) = (x.saturating_sub(ring), width.min(x + ring + 1));
                count = 0;
                for row in y.saturating_sub(ring)..height.min(y + ring + 1) {
                    let first = self.starts[row * width + left] as usize;
                    let end = self.starts[row * width + right] as usize;
                    for (position, other) in self.positions[first..end].iter().zip(first..) {
                        let squared = position.distance_squared(centre);
                        self.found[count] = u64::from(squared.to_bits()) << 32 | other as u64;
                        count += usize::from((squared < range * range) & (other != place));
                    }
                }
                if count >= params.max_neighbours {
                    break;
                }
            }
            let mut nearest = &mut self.found[..count];
            if count > params.max_neighbours {
                nearest = nearest.select_nth_unstable(params.max_neighbours).0;
            }
            // The nearest bind most often, so taking them first shortens the linear program.
            nearest.sort_unstable();
            neighbours.clear();
            let others = nearest.iter().map(|&key| &self.sorted[key as u32 as usize]);
            neighbours.extend(others.map(Cow::Borrowed));

            let agent = &agents[index as usize];
            let velocity = self.sorted[place].compute_avoiding_velocity(
                &neighbours,
                &[],
                agent.preferred.to_array().into(),
                agent.max_speed,
                params.time_step,
                &options,
            );
            velocities[index as usize] = velocity.to_array().into();
        }
    }

    /// Sorts the agents by cell, and returns the grid's width and height.
    fn sort(&mut self, agents: &[OrcaAgent], cell_size: f32) -> (usize, usize) {
        self.positions.clear();
        self.positions.extend(agents.iter().map(|agent| agent.position));
        let bounds = Aabb::of_points(&self.positions);
        let scale = cell_size.recip();
        let cell_of = |point: Vec2| ((point - bounds.min) * scale).to_array().map(|at| at as u32);
        let [width, height] = cell_of(bounds.max).map(|last| last + 1);

        self.cells.clear();
        self.cells.extend(self.positions.iter().map(|&at| cell_of(at)).map(|[x, y]| y * width + x));
        self.starts.clear();
        self.starts.resize((width * height) as usize + 1, 0);
        self.cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.order.resize(agents.len(), 0);
        for (index, &cell) in self.cells.iter().enumerate().rev() {
            self.starts[cell as usize] -= 1;
            self.order[self.starts[cell as usize] as usize] = index as u32;
        }

        self.sorted.clear();
        for (position, &index) in self.positions.iter_mut().zip(&self.order) {
            let agent = &agents[index as usize];
            *position = agent.position;
            self.sorted.push(dodgy_2d::Agent {
                position: agent.position.to_array().into(),
                velocity: agent.velocity.to_array().into(),
                radius: agent.radius,
                avoidance_responsibility: agent.mass.recip(),
            });
        }
        (width as usize, height as usize)
    }
}
