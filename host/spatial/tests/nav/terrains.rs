//! Seeded random terrains.

use emberkeep_spatial::{Barrier, Obstacle, Terrain, Tile, Zone};
use glam::Vec2;

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        let mut dice = Self(seed.wrapping_mul(0xD134_2543_DE82_EF95));
        dice.unit();
        dice
    }

    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f32) as usize]
    }

    pub fn point(&mut self, terrain: &Terrain) -> Vec2 {
        Vec2::new(self.unit(), self.unit()) * terrain.size()
    }

    pub fn cell_centre(&mut self, terrain: &Terrain) -> Vec2 {
        self.point(terrain).floor() + 0.5
    }

    pub fn clutter(&mut self, width: u32, height: u32, density: f32) -> Terrain {
        let mut terrain = Terrain::open(width, height);
        for tile in terrain.tiles.iter_mut().filter(|_| self.unit() < density) {
            *tile = Tile::WALL;
        }
        terrain
    }

    /// Adds boxes and triangles at any angle, and the awkward ones: on grid lines, turned by almost
    /// exactly a right angle, or on top of the one before.
    pub fn add_obstacles(&mut self, terrain: &mut Terrain, count: usize, barrier: Barrier) {
        for _ in 0..count {
            let mut centre = self.point(terrain);
            let mut half = Vec2::new(self.between(0.05, 2.0), self.between(0.05, 0.8));
            let mut angle = self.between(0.0, 6.3);
            if self.unit() < 0.4 {
                (centre, half) = ((centre * 2.0).round() / 2.0, (half * 2.0).ceil() / 2.0);
                angle = self.pick(&[0.0, 45.0, 90.0, 180.0_f32]).to_radians();
            }
            let mut obstacle = turned_box(centre, half, angle, barrier);
            match (self.pick(&[0, 1, 2, 3, 4, 5]), terrain.obstacles.last()) {
                (0, _) => obstacle.outline.truncate(3),
                (1, _) => obstacle.outline.reverse(),
                (2, Some(Obstacle { outline, .. })) => {
                    let slide = (outline[1] - outline[0]) * self.pick(&[0.0, 0.5, 1.0]);
                    obstacle.outline = outline.iter().map(|&corner| corner + slide).collect();
                }
                _ => {}
            }
            terrain.obstacles.push(obstacle);
        }
    }

    /// Adds swamps and encouraged paths.
    pub fn add_zones(&mut self, terrain: &mut Terrain, count: usize) {
        for _ in 0..count {
            let half = Vec2::new(self.between(1.0, 5.0), self.between(0.5, 2.0));
            let angle = self.pick(&[0.0, 90.0, 30.0_f32]).to_radians();
            let outline = turned_box(self.point(terrain), half, angle, Barrier::Wall).outline;
            terrain.apply_zone(&Zone { outline, impedance: self.pick(&[0.4, 0.7, 2.0, 5.0]) });
        }
    }
}

pub fn turned_box(centre: Vec2, half: Vec2, angle: f32, barrier: Barrier) -> Obstacle {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from);
    let outline = corners.map(|corner| centre + Vec2::from_angle(angle).rotate(corner * half));
    Obstacle { outline: outline.into(), barrier, solid: true }
}

/// As [`Terrain::from_text`], with `D` a door tile, `~` a swamp and `=` an encouraged path.
pub fn scene(text: &str) -> Terrain {
    let mut terrain = Terrain::from_text(text);
    for (tile, symbol) in terrain.tiles.iter_mut().zip(text.split_whitespace().flat_map(str::chars))
    {
        match symbol {
            'D' => tile.barrier = Some(Barrier::Door),
            '~' => tile.impedance = 6.0,
            '=' => tile.impedance = 0.3,
            _ => {}
        }
    }
    terrain
}
