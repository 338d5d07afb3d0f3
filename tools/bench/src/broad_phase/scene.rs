//! The moving boxes.

use emberkeep_spatial::{Aabb, Probe, Proxy};
use fastrand::Rng;
use glam::Vec2;
use std::f32::consts::TAU;

const AREA_PER_ENEMY: f32 = 16.0;
const ENEMY_SIZE: f32 = 1.0;
const SHOT_SIZE: f32 = 0.25;
/// In tiles a tick.
const ENEMY_SPEED: f32 = 3.0 / 60.0;
const SHOT_SPEED: f32 = 12.0 / 60.0;
const CLUSTERS: usize = 16;

#[derive(Clone, Copy)]
pub enum Layout {
    Uniform,
    /// Swarms that cover a sixteenth of the map between them, and are densest in the middle.
    Clustered,
}

/// Goes straight, and bounces inside its pen, so that the layout lasts.
#[derive(Clone)]
struct Mover {
    position: Vec2,
    velocity: Vec2,
    pen: Aabb,
}

impl Mover {
    fn step(&mut self, size: f32) -> Aabb {
        let next = self.position + self.velocity;
        let is_out = next.cmplt(self.pen.min) | next.cmpgt(self.pen.max);
        self.velocity = Vec2::select(is_out, -self.velocity, self.velocity);
        self.position += self.velocity;
        Aabb::around(self.position, Vec2::splat(size / 2.0))
    }
}

/// Boxes in no spatial order, as spawning leaves them.
#[derive(Clone)]
pub struct Scene {
    pub enemies: Vec<Proxy>,
    pub shots: Vec<Probe>,
    /// The enemies', then the shots'.
    movers: Vec<Mover>,
}

impl Scene {
    pub fn new(enemies: usize, layout: Layout) -> Self {
        let mut rng = Rng::with_seed(enemies as u64);
        let side = (enemies as f32 * AREA_PER_ENEMY).sqrt();
        let map = Aabb { min: Vec2::ZERO, max: Vec2::splat(side) };
        let centers = [(); CLUSTERS].map(|()| point_in(map, &mut rng));
        let movers = (0..3 * enemies).map(|index| {
            let pen = match layout {
                Layout::Uniform => map,
                Layout::Clustered => {
                    let half_size = side / 32.0 * (1.0 - rng.f32() / 2.0);
                    Aabb::around(centers[rng.usize(..CLUSTERS)], Vec2::splat(half_size))
                }
            };
            let speed = if index < enemies { ENEMY_SPEED } else { SHOT_SPEED };
            let velocity = Vec2::from_angle(rng.f32() * TAU) * speed;
            Mover { position: point_in(pen, &mut rng), velocity, pen }
        });
        let mut scene = Self {
            enemies: vec![Proxy { layers: 1, ..Proxy::default() }; enemies],
            shots: vec![Probe { mask: 1, ..Probe::default() }; 2 * enemies],
            movers: movers.collect(),
        };
        scene.step();
        scene
    }

    pub fn step(&mut self) {
        let (enemies, shots) = self.movers.split_at_mut(self.enemies.len());
        for (enemy, mover) in self.enemies.iter_mut().zip(enemies) {
            enemy.bounds = mover.step(ENEMY_SIZE);
        }
        for (shot, mover) in self.shots.iter_mut().zip(shots) {
            shot.bounds = mover.step(SHOT_SIZE);
        }
    }
}

fn point_in(area: Aabb, rng: &mut Rng) -> Vec2 {
    area.min + (area.max - area.min) * Vec2::new(rng.f32(), rng.f32())
}
