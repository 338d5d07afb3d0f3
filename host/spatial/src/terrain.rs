//! What a room is made of. Walls and nav meshes are derived from this and from nothing else.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How a body gets about, which decides what stops it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mobility {
    /// Stopped by every barrier.
    #[default]
    Walking,
    /// Passes over pits and ignores the ground's impedance, as shots and sight do.
    Flying,
    /// Stopped by the map's edge alone.
    Phasing,
}

/// Something that stops bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Barrier {
    /// Stops walkers, flyers and sight.
    Wall,
    /// Stops walkers only.
    Pit,
    /// A closed door: stops what a wall stops, but a route may lead through it at a high cost.
    Door,
}

impl Barrier {
    /// Whether a body that moves this way collides with it.
    #[inline]
    pub fn stops(self, mobility: Mobility) -> bool {
        match mobility {
            Mobility::Walking => true,
            Mobility::Flying => self != Barrier::Pit,
            Mobility::Phasing => false,
        }
    }
}

/// One cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// What fills the whole cell, if anything.
    pub barrier: Option<Barrier>,
    /// Multiplies the cost of walking across: 1 is normal, and less is an encouraged path.
    pub impedance: f32,
}

impl Tile {
    /// Ordinary ground.
    pub const OPEN: Self = Self { barrier: None, impedance: 1.0 };
    /// A solid cell.
    pub const WALL: Self = Self { barrier: Some(Barrier::Wall), impedance: 1.0 };
}

/// A barrier that need not follow the grid: a door, a wall object or a tile's collision shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// A convex polygon of three corners or more, in either winding. It may overlap anything, and
    /// may reach past the map's edge.
    pub outline: Vec<Vec2>,
    /// What it stops.
    pub barrier: Barrier,
    /// False for an open door or a destroyed wall.
    pub solid: bool,
}

/// An index into [`Terrain::obstacles`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObstacleId(pub u32);

/// The part of the terrain that something ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallId {
    /// The map's edge.
    Edge,
    /// The cell at this column and row.
    Tile(u32, u32),
    /// A door or wall object.
    Obstacle(ObstacleId),
}

/// A region that multiplies the impedance of each tile whose centre it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    /// A simple polygon, in either winding.
    pub outline: Vec<Vec2>,
    /// The multiplier, above zero.
    pub impedance: f32,
}

/// A room's ground. The cell (x, y) covers x..x+1 by y..y+1, and the edge blocks everything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Row by row from the top.
    #[serde(with = "runs")]
    pub tiles: Vec<Tile>,
    /// Barriers off the grid.
    pub obstacles: Vec<Obstacle>,
}

impl Terrain {
    /// A room with nothing in it.
    pub fn open(width: u32, height: u32) -> Self {
        let tiles = vec![Tile::OPEN; width as usize * height as usize];
        Self { width, height, tiles, obstacles: Vec::new() }
    }

    /// A room drawn as text, a line a row: `#` is a wall, `_` a pit, anything else open.
    pub fn from_text(text: &str) -> Self {
        let rows: Vec<_> = text.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let mut terrain = Self::open(width as u32, rows.len() as u32);
        for (y, row) in rows.iter().enumerate() {
            for (x, cell) in row.bytes().enumerate() {
                terrain.tiles[y * width + x].barrier = match cell {
                    b'#' => Some(Barrier::Wall),
                    b'_' => Some(Barrier::Pit),
                    _ => None,
                };
            }
        }
        terrain
    }

    /// Width and height.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The index in [`Self::tiles`] of the cell that holds `point`; `None` off the map.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> Option<usize> {
        let inside = point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size()).all();
        inside.then(|| point.y as usize * self.width as usize + point.x as usize)
    }

    /// Multiplies the impedance of the tiles in `zone`.
    pub fn apply_zone(&mut self, zone: &Zone) {
        let bounds = crate::Aabb::of_points(&zone.outline);
        let (first, end) = (bounds.min.max(Vec2::ZERO), bounds.max.ceil().min(self.size()));
        for y in first.y as usize..end.y as usize {
            for x in first.x as usize..end.x as usize {
                if encloses(&zone.outline, Vec2::new(x as f32, y as f32) + 0.5) {
                    self.tiles[y * self.width as usize + x].impedance *= zone.impedance;
                }
            }
        }
    }
}

/// Whether a ray from `point` crosses the outline an odd number of times.
fn encloses(outline: &[Vec2], point: Vec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossings = edges.filter(|(a, b)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

/// Tiles as runs of equal ones, since a large room is mostly floor and every keyframe holds it.
mod runs {
    use super::Tile;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    const MAX_TILES: usize = 4096 * 4096;

    pub fn serialize<S: Serializer>(tiles: &[Tile], serializer: S) -> Result<S::Ok, S::Error> {
        let runs = tiles.chunk_by(|a, b| a == b).map(|run| (run.len() as u32, run[0]));
        runs.collect::<Vec<_>>().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tile>, D::Error> {
        let runs = Vec::<(u32, Tile)>::deserialize(deserializer)?;
        let total: u64 = runs.iter().map(|&(count, _)| u64::from(count)).sum();
        if total > MAX_TILES as u64 {
            return Err(Error::custom("the room has too many tiles"));
        }
        Ok(runs
            .into_iter()
            .flat_map(|(count, tile)| std::iter::repeat_n(tile, count as usize))
            .collect())
    }
}
