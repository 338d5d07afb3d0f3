//! How the terrain looks to one kind of agent.

use super::convex::Convex;
use crate::{Barrier, Mobility, Terrain, Tile};
use glam::{DVec2, Vec2};

/// What passing a closed door costs, in tiles of walking.
pub const DOOR_COST: f32 = 24.0;

/// The size and gait of an agent, which decide where it fits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clearance {
    /// How far its centre stays from every wall. Negative and NaN count as 0.
    pub radius: f32,
    /// What stops it.
    pub mobility: Mobility,
}

/// A terrain as one [`Clearance`] meets it.
pub(super) struct Ground<'a> {
    terrain: &'a Terrain,
    mobility: Mobility,
    pub radius: f64,
    pub width: i32,
    pub height: i32,
}

/// A closed door or a wall that is not a plain tile.
pub(super) struct Solid {
    pub shape: Convex,
    pub is_door: bool,
}

impl<'a> Ground<'a> {
    pub fn new(terrain: &'a Terrain, clearance: Clearance) -> Self {
        // Anything wider than the map fits nowhere, so larger numbers need not be handled.
        let radius = clearance.radius.max(0.0).min(terrain.size().min_element());
        let (width, height) = (terrain.width as i32, terrain.height as i32);
        Self { terrain, mobility: clearance.mobility, radius: radius.into(), width, height }
    }

    pub fn size(&self) -> DVec2 {
        self.terrain.size().as_dvec2()
    }

    /// Each tile's impedance row by row, infinite for a wall. Doors are left to [`Self::solids`].
    pub fn impedances(&self) -> Vec<f32> {
        let mut all: Vec<_> = self.terrain.tiles.iter().map(|tile| self.impedance(tile)).collect();
        all.resize(self.width as usize * self.height as usize, f32::INFINITY);
        all
    }

    fn impedance(&self, tile: &Tile) -> f32 {
        match tile.barrier {
            Some(barrier) if barrier != Barrier::Door && barrier.stops(self.mobility) => {
                f32::INFINITY
            }
            _ if self.mobility != Mobility::Walking || tile.impedance.is_nan() => 1.0,
            _ => tile.impedance.clamp(0.01, 1000.0),
        }
    }

    /// The obstacles and door tiles that are in the way, cut down to the part near the map.
    pub fn solids(&self) -> Vec<Solid> {
        let reach = DVec2::splat(self.radius + 1.0);
        let solid = |outline: &[Vec2], barrier: Barrier| {
            let shape = barrier.stops(self.mobility).then(|| Convex::hull(outline))??;
            let shape = shape.clipped(-reach, self.size() + reach)?;
            Some(Solid { shape, is_door: barrier == Barrier::Door })
        };
        let obstacles = self.terrain.obstacles.iter().filter(|obstacle| obstacle.solid);
        let mut solids: Vec<_> = obstacles.filter_map(|o| solid(&o.outline, o.barrier)).collect();
        for (y, row) in self.terrain.tiles.chunks(self.width.max(1) as usize).enumerate() {
            for x in (0..row.len()).filter(|&x| row[x].barrier == Some(Barrier::Door)) {
                let corner = Vec2::new(x as f32, y as f32);
                let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|step| corner + step);
                solids.extend(solid(&square, Barrier::Door));
            }
        }
        solids
    }
}
