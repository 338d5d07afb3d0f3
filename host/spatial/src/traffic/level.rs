//! A terrain together with all that is derived from it.

use super::plains::Plains;
use crate::{Clearance, Mobility, NavGrid, NavMesh, Outline, Outlines, Terrain, Walls};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// A class's radius falls this far short of its largest member's, since a mesh for one exactly as
/// wide as a corridor would have no room in it.
const SQUEEZE: f32 = 1.0 / 128.0;

/// A room's terrain, its walls, and its nav meshes and grids. These are made on first need, one for
/// each mobility and class of radius: eighths of a tile up to 1, quarters up to 4, then whole tiles.
pub struct Level {
    terrain: Terrain,
    walls: Arc<Walls>,
    pub(super) outlines: Outlines,
    pub(super) plains: Plains,
    classes: Vec<Class>,
    /// Differs between any two levels, so that no cache outlives the one that it was made for.
    pub(super) edition: u64,
}

struct Class {
    clearance: Clearance,
    mesh: OnceLock<NavMesh>,
    grid: OnceLock<NavGrid>,
}

/// Agents that share a mesh and a grid. Its value depends on what was asked for earlier.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ClassId(usize);

impl Level {
    /// Takes `terrain`, and works out its walls.
    pub fn new(terrain: Terrain) -> Self {
        static EDITIONS: AtomicU64 = AtomicU64::new(0);
        Self {
            walls: Arc::new(Walls::new(&terrain)),
            outlines: Outlines {
                walking: Outline::of_terrain(&terrain, Mobility::Walking),
                flying: Outline::of_terrain(&terrain, Mobility::Flying),
            },
            plains: Plains::new(&terrain),
            classes: Vec::new(),
            edition: EDITIONS.fetch_add(1, Ordering::Relaxed),
            terrain,
        }
    }

    /// What the room is made of.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// What bodies collide with.
    pub fn walls(&self) -> &Walls {
        &self.walls
    }

    /// The same, for use while the level is lent to [`Traffic::steer`](crate::Traffic::steer).
    pub fn shared_walls(&self) -> Arc<Walls> {
        self.walls.clone()
    }

    /// Changes the terrain, as when a door opens, and derives everything afresh. Follow it with
    /// [`Traffic::terrain_changed`](crate::Traffic::terrain_changed).
    pub fn edit(&mut self, change: impl FnOnce(&mut Terrain)) {
        let mut terrain = std::mem::replace(&mut self.terrain, Terrain::open(0, 0));
        change(&mut terrain);
        *self = Self::new(terrain);
    }

    /// The mesh for the class that `clearance` belongs to.
    pub fn mesh(&mut self, clearance: Clearance) -> &NavMesh {
        let class = self.class(clearance);
        self.mesh_of(class)
    }

    /// The grid for the class that `clearance` belongs to.
    pub fn grid(&mut self, clearance: Clearance) -> &NavGrid {
        let class = self.class(clearance);
        self.grid_of(class)
    }

    pub(super) fn class(&mut self, Clearance { radius, mobility }: Clearance) -> ClassId {
        let radius = radius.max(0.0).min(self.terrain.size().min_element());
        let steps_per_tile = match radius {
            ..=1.0 => 8.0,
            ..=4.0 => 4.0,
            _ => 1.0,
        };
        let radius = ((radius * steps_per_tile).ceil() / steps_per_tile - SQUEEZE).max(0.0);
        let clearance = Clearance { radius, mobility };
        let known = self.classes.iter().position(|class| class.clearance == clearance);
        ClassId(known.unwrap_or_else(|| {
            self.classes.push(Class { clearance, mesh: OnceLock::new(), grid: OnceLock::new() });
            self.classes.len() - 1
        }))
    }

    pub(super) fn mesh_of(&self, class: ClassId) -> &NavMesh {
        let Class { clearance, mesh, .. } = &self.classes[class.0];
        mesh.get_or_init(|| NavMesh::build(&self.terrain, *clearance))
    }

    pub(super) fn grid_of(&self, class: ClassId) -> &NavGrid {
        let Class { clearance, grid, .. } = &self.classes[class.0];
        grid.get_or_init(|| NavGrid::build(&self.terrain, *clearance))
    }
}
