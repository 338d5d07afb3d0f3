//! Turns away, in one look, most probes that have nothing near them.

use crate::float::{greater, lesser};
use crate::{Aabb, Probe, Proxy};
use glam::{UVec2, Vec2};

/// Cells are a tile across, unless there would be more than about this many.
const MAX_CELLS: f32 = (1 << 19) as f32;
/// A box that spans this many cells is taken to be everywhere.
const MAX_SPAN: u32 = 16;

/// A coarse grid over a room.
#[derive(Clone, Copy, Default)]
pub struct Mesh {
    last: Vec2,
    width: u32,
    scale: f32,
}

/// All that a sieve needs of a probe, in four bytes: its layers, whether it is large, whether it
/// reaches the next row and the next column, and its first cell.
#[derive(Clone, Copy, Default)]
pub struct Trace(u32);

impl Trace {
    /// Every sieve admits it.
    pub const LARGE: Self = Self(1 << 23);
}

/// For each cell of a mesh, roughly which layers have anything in it.
#[derive(Default)]
pub struct Sieve {
    mesh: Mesh,
    cells: Vec<u8>,
    everywhere: u8,
}

/// One bit for each four layers.
#[inline(always)]
fn fold(layers: u32) -> u8 {
    let any = (layers | layers >> 1 | layers >> 2 | layers >> 3) & 0x1111_1111;
    (any | any >> 7 | any >> 14 | any >> 21) as u8
}

impl Mesh {
    /// It is of most use for boxes that lie between zero and `size`.
    pub fn over(size: Vec2) -> Self {
        let scale = (MAX_CELLS / size.element_product()).sqrt().min(1.0);
        let last = (size * scale).floor();
        Self { last, width: last.x as u32 + 1, scale }
    }

    /// What a sieve of this mesh needs of a probe.
    #[inline(always)]
    pub fn trace(&self, Probe { bounds, mask }: Probe) -> Trace {
        let [first, last] = self.cells_under(bounds);
        let span = last.wrapping_sub(first);
        let reach = u32::from(span.x | span.y > 1) << 2 | (span.y & 1) << 1 | span.x & 1;
        Trace(u32::from(fold(mask)) << 24 | reach << 21 | (first.y * self.width + first.x))
    }

    #[inline(always)]
    fn cells_under(&self, Aabb { min, max }: Aabb) -> [UVec2; 2] {
        /// Adding this leaves a small number, rounded, in the low bits. A cast is slower.
        const SHIFT: f32 = (1 << 23) as f32;
        let (edges, lasts) =
            ([min.x, min.y, max.x, max.y], [self.last.x, self.last.y, self.last.x, self.last.y]);
        let cell = |it: usize| {
            (lesser(greater(edges[it] * self.scale, 0.0), lasts[it]) + SHIFT).to_bits() & 0xffff
        };
        let [left, top, right, bottom] = std::array::from_fn(cell);
        [UVec2::new(left, top), UVec2::new(right, bottom)]
    }

    #[inline(always)]
    fn corners(&self, Trace(bits): Trace) -> [usize; 4] {
        let (first, right, down) =
            (bits & 0x1f_ffff, bits >> 21 & 1, (bits >> 22 & 1) * self.width);
        [first, first + right, first + down, first + down + right].map(|it| it as usize)
    }
}

impl Sieve {
    /// Replaces the contents. Anything on the layers of `everywhere` is taken to be in every cell.
    pub fn refill(&mut self, mesh: Mesh, proxies: impl Iterator<Item = Proxy>, everywhere: u32) {
        (self.mesh, self.everywhere) = (mesh, fold(everywhere));
        self.cells.clear();
        self.cells.resize((mesh.width * (mesh.last.y as u32 + 1)) as usize, 0);
        for Proxy { bounds, layers } in proxies {
            let ([first, last], bits) = (mesh.cells_under(bounds), fold(layers));
            match last.wrapping_sub(first).max_element() {
                0 | 1 => {
                    let corners = mesh.corners(mesh.trace(Probe { bounds, mask: 0 }));
                    corners.into_iter().for_each(|it| self.cells[it] |= bits);
                }
                MAX_SPAN.. => self.everywhere |= bits,
                _ => {
                    for row in (first.y..=last.y).map(|y| y * mesh.width) {
                        (first.x..=last.x).for_each(|x| self.cells[(row + x) as usize] |= bits);
                    }
                }
            }
        }
    }

    /// True for every probe that overlaps a proxy on one of its layers, and for some others.
    #[inline(always)]
    pub fn admits(&self, trace: Trace) -> bool {
        let corners = self.mesh.corners(trace).map(|it| self.cells.get(it).copied().unwrap_or(0));
        let near = corners.into_iter().fold(self.everywhere, |all, it| all | it);
        (u32::from(near) << 24 | Trace::LARGE.0) & trace.0 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_admits_all_that_brute_force_finds_and_few_besides() {
        let mut dice = fastrand::Rng::with_seed(3);
        for size in [Vec2::new(90.0, 60.0), Vec2::new(900.0, 700.0)] {
            let mut random = || {
                let center = Vec2::new(dice.f32(), dice.f32()) * 100.0 - 5.0;
                let half = [0.1, 0.1, 0.1, 0.4, 0.4, 3.0][dice.usize(..6)] * dice.f32();
                (Aabb::around(center, Vec2::splat(half)), 1 << dice.u32(..32))
            };
            let mut proxies = Vec::from_iter(
                (0..3000).map(|_| random()).map(|(bounds, layers)| Proxy { bounds, layers }),
            );
            proxies[0].bounds.max += 40.0;
            let (mut sieve, mut admitted) = (Sieve::default(), 0);
            let mesh = Mesh::over(size);
            sieve.refill(mesh, proxies.iter().copied(), 0);
            for (bounds, mask) in (0..3000).map(|_| random()) {
                let meets =
                    proxies.iter().any(|it| it.layers & mask != 0 && it.bounds.overlaps(bounds));
                assert!(sieve.admits(mesh.trace(Probe { bounds, mask })) || !meets);
                admitted += usize::from(sieve.admits(mesh.trace(Probe { bounds, mask })));
            }
            assert!(admitted < 2000, "{admitted}");
        }
    }
}
