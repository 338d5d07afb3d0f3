//! The cells: what each holds, and how far it is from anything solid.

use super::SKIN;
use crate::shape::Placed;
use crate::{Barrier, Mobility, ObstacleId, Shape, Terrain, WallId};
use glam::{DVec2, UVec2, Vec2};

const MOBILITIES: [Mobility; 3] = [Mobility::Walking, Mobility::Flying, Mobility::Phasing];
/// The side of the blocks that clearance is also kept for, in cells.
const BLOCK: u32 = 8;

/// A block of cells, from `first` up to but not including `end`.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    first: UVec2,
    end: UVec2,
}

impl Cells {
    fn iter(self) -> impl Iterator<Item = UVec2> {
        let Self { first, end } = self;
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
    }

    #[inline]
    fn holds(self, cell: UVec2) -> bool {
        cell.cmpge(self.first).all() && cell.cmplt(self.end).all()
    }
}

#[derive(Clone, Debug)]
struct Solid {
    id: ObstacleId,
    barrier: Barrier,
    outline: Vec<Vec2>,
}

impl Solid {
    #[inline]
    fn placed(&self) -> Placed<'_> {
        Placed::upright(Shape::Polygon(&self.outline), DVec2::ZERO)
    }
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub size: UVec2,
    tiles: Vec<Option<Barrier>>,
    solids: Vec<Solid>,
    /// Each cell with each of the `solids` that touch it, in order, and where each cell's begin.
    binned: Vec<(usize, usize)>,
    bin_starts: Vec<u32>,
    /// For each mobility and cell, the king's moves to the nearest cell that is off the map or
    /// holds something in the way.
    clearance: [Vec<u8>; MOBILITIES.len()],
    /// The least of that in each block of cells. A large room's cells do not stay in the cache,
    /// and its blocks do.
    block_clearance: [Vec<u8>; MOBILITIES.len()],
}

impl Grid {
    pub fn new(terrain: &Terrain) -> Self {
        let size = UVec2::new(terrain.width, terrain.height);
        let mut tiles: Vec<_> = terrain.tiles.iter().map(|tile| tile.barrier).collect();
        tiles.resize(size.x as usize * size.y as usize, None);
        let solids = (0..).zip(&terrain.obstacles).filter(|(_, obstacle)| {
            obstacle.solid && Shape::Polygon(&obstacle.outline).reach().is_finite()
        });
        let solids = solids.map(|(index, obstacle)| Solid {
            id: ObstacleId(index),
            barrier: obstacle.barrier,
            outline: obstacle.outline.clone(),
        });
        let (binned, bin_starts, clearance, block_clearance) = Default::default();
        let solids = solids.collect();
        let mut grid = Self { size, tiles, solids, binned, bin_starts, clearance, block_clearance };
        grid.bin_solids();
        grid.clearance = MOBILITIES.map(|mobility| grid.measure_clearance(mobility));
        grid.block_clearance = grid.clearance.each_ref().map(|cells| grid.least_by_block(cells));
        grid
    }

    fn least_by_block(&self, cells: &[u8]) -> Vec<u8> {
        let (width, side) = (self.size.x.max(1) as usize, BLOCK as usize);
        let across = width.div_ceil(side);
        let mut blocks = vec![u8::MAX; across * (self.size.y as usize).div_ceil(side)];
        for (y, row) in cells.chunks(width).enumerate() {
            for (least, run) in blocks[y / side * across..].iter_mut().zip(row.chunks(side)) {
                *least = run.iter().fold(*least, |least, &cell| least.min(cell));
            }
        }
        blocks
    }

    fn bin_solids(&mut self) {
        let mut entries = Vec::new();
        for (index, solid) in self.solids.iter().enumerate() {
            let outline = solid.placed();
            let (min, max) = outline.bounds();
            let cells = self.cells_under(min - SKIN, max + SKIN).iter();
            let touched = cells.filter(|&cell| tile(cell).overlap(&outline, SKIN).is_some());
            entries.extend(touched.map(|cell| (self.index(cell), index)));
        }
        entries.sort_unstable();

        self.bin_starts = vec![0; self.tiles.len() + 1];
        for &(cell, _) in &entries {
            self.bin_starts[cell + 1] += 1;
        }
        for cell in 0..self.tiles.len() {
            self.bin_starts[cell + 1] += self.bin_starts[cell];
        }
        self.binned = entries;
    }

    /// A distance transform: one pass from the top left, and one back.
    fn measure_clearance(&self, mobility: Mobility) -> Vec<u8> {
        let clear = |tile: &Option<Barrier>| !tile.is_some_and(|barrier| barrier.stops(mobility));
        let mut clearance: Vec<_> =
            self.tiles.iter().map(|it| u8::MAX * u8::from(clear(it))).collect();
        for &(cell, solid) in &self.binned {
            if self.solids[solid].barrier.stops(mobility) {
                clearance[cell] = 0;
            }
        }
        let width = self.size.x as usize;
        for _ in 0..2 {
            let mut above = vec![0u8; width + 2];
            for row in clearance.chunks_mut(width.max(1)) {
                for (((cell, a), b), c) in
                    row.iter_mut().zip(&above).zip(&above[1..]).zip(&above[2..])
                {
                    *cell = a.min(b).min(c).saturating_add(1).min(*cell);
                }
                let mut left = 0;
                for cell in row.iter_mut() {
                    left = u32::from(*cell).min(left + 1);
                    *cell = left as u8;
                }
                above[1..=width].copy_from_slice(row);
            }
            clearance.reverse();
        }
        clearance
    }

    #[inline]
    fn index(&self, cell: UVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }

    #[inline]
    pub fn tile_stops(&self, cell: UVec2, mobility: Mobility) -> bool {
        cell.cmplt(self.size).all()
            && self.tiles[self.index(cell)].is_some_and(|barrier| barrier.stops(mobility))
    }

    /// The obstacles that touch a cell and stop `mobility`.
    #[inline]
    pub fn solids_in(
        &self,
        cell: UVec2,
        mobility: Mobility,
    ) -> impl Iterator<Item = (ObstacleId, Placed<'_>)> {
        let cell = self.index(cell);
        let bin = &self.binned[self.bin_starts[cell] as usize..self.bin_starts[cell + 1] as usize];
        let solids = bin.iter().map(|&(_, solid)| &self.solids[solid]);
        solids.filter(move |solid| solid.barrier.stops(mobility)).map(|it| (it.id, it.placed()))
    }

    /// How far anything in this cell can go along both axes and meet nothing. It is -1 in a cell
    /// that holds something, and off the map.
    #[inline]
    pub fn room(&self, cell: UVec2, mobility: Mobility) -> i32 {
        if cell.cmpge(self.size).any() {
            return -1;
        }
        i32::from(self.clearance[mobility as usize][self.index(cell)]) - 1
    }

    /// Whether [`room`](Self::room) is more than `needed`.
    #[inline]
    pub fn has_room(&self, cell: UVec2, mobility: Mobility, needed: f32) -> bool {
        if cell.cmpge(self.size).any() {
            return false;
        }
        let block = (cell.y / BLOCK * self.size.x.div_ceil(BLOCK) + cell.x / BLOCK) as usize;
        needed < f32::from(self.block_clearance[mobility as usize][block]) - 1.0
            || needed < self.room(cell, mobility) as f32
    }

    /// The cells on the map that the box from `min` to `max` touches.
    #[inline]
    pub fn cells_under(&self, min: DVec2, max: DVec2) -> Cells {
        Cells { first: min.as_uvec2(), end: (max + 1.0).as_uvec2().min(self.size) }
    }

    /// Visits what stops `mobility` in `cells`, apart from those in `done`. An obstacle that spans
    /// cells may come more than once.
    #[inline]
    pub fn for_each_wall(
        &self,
        cells: Cells,
        done: Cells,
        mobility: Mobility,
        mut visit: impl FnMut(WallId, &Placed),
    ) {
        let clearance = &self.clearance[mobility as usize];
        let mut last_solid = None;
        for y in cells.first.y..cells.end.y {
            let mut next = cells.first.x;
            while next < cells.end.x {
                let (x, cell) = (next, UVec2::new(next, y));
                let clear = clearance[self.index(cell)];
                // Leaping spares a giant from looking at every cell under it.
                next += u32::from(clear.max(1));
                if clear > 0 || done.holds(cell) {
                    continue;
                }
                if self.tile_stops(cell, mobility) {
                    visit(WallId::Tile(x, y), &tile(cell));
                }
                for (id, outline) in self.solids_in(cell, mobility) {
                    if last_solid.replace(id) != Some(id) {
                        visit(WallId::Obstacle(id), &outline);
                    }
                }
            }
        }
    }
}

#[inline]
fn tile(cell: UVec2) -> Placed<'static> {
    Placed::upright(Shape::Box { half_size: Vec2::splat(0.5) }, cell.as_dvec2() + 0.5)
}
