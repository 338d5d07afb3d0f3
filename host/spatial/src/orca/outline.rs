//! Walls as directed segments, filed in a coarse grid.

use crate::{Aabb, Mobility, Terrain};
use glam::{IVec2, UVec2, Vec2};

/// The least width of a bucket, in tiles.
const BUCKET_SIZE: f32 = 2.0;
/// The most buckets each way.
const MAX_BUCKETS: f32 = 256.0;

/// Where two segments meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub point: Vec2,
    /// The unit direction of the segment that ends here.
    pub incoming: Vec2,
    /// The unit direction of the segment that starts here.
    pub outgoing: Vec2,
}

impl Corner {
    /// Whether it juts into open ground.
    pub fn is_convex(&self) -> bool {
        self.incoming.perp_dot(self.outgoing) >= 0.0
    }
}

/// One face of a wall, which is solid on the side that `start.outgoing.perp()` points to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: Corner,
    pub end: Corner,
}

/// The faces of some walls, ready for a [`Crowd`](super::Crowd) to avoid.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub(super) segments: Vec<Segment>,
    origin: Vec2,
    /// Buckets to a tile.
    scale: f32,
    last_bucket: Vec2,
    /// Where each bucket begins in `filed`, row by row, and then where the last ends.
    starts: Vec<u32>,
    filed: Vec<u32>,
}

impl Outline {
    /// The outline of solid `polygons` that wind from x towards y, which is counter-clockwise when
    /// y points up. Two points make a wall with no thickness.
    pub fn of_polygons<'a>(polygons: impl IntoIterator<Item = &'a [Vec2]>) -> Self {
        let mut segments = Vec::new();
        for polygon in polygons {
            trace_polygon(polygon.to_vec(), &mut segments);
        }
        Self::file(segments)
    }

    /// The outline of all that stops a body that moves this way, the map's edge included.
    pub fn of_terrain(terrain: &Terrain, mobility: Mobility) -> Self {
        let mut segments = Vec::new();
        trace_tiles(terrain, mobility, &mut segments);
        for obstacle in terrain.obstacles.iter().filter(|o| o.solid && o.barrier.stops(mobility)) {
            let mut points = obstacle.outline.clone();
            let fan = points.windows(2).map(|w| (w[0] - points[0]).perp_dot(w[1] - points[0]));
            if fan.sum::<f32>() < 0.0 {
                points.reverse();
            }
            trace_polygon(points, &mut segments);
        }
        Self::file(segments)
    }

    fn file(segments: Vec<Segment>) -> Self {
        let extent = |segment: &Segment| Aabb::of_points(&[segment.start.point, segment.end.point]);
        let Some(bounds) = segments.iter().map(extent).reduce(Aabb::union) else {
            return Self::default();
        };
        let size = bounds.max - bounds.min;
        let scale = (size.max_element() / MAX_BUCKETS).max(BUCKET_SIZE).recip();
        let last_bucket = (size * scale).floor();
        let mut outline = Self { origin: bounds.min, scale, last_bucket, ..Self::default() };

        let mut entries = Vec::new();
        for (segment, index) in segments.iter().zip(0..) {
            let buckets = outline.bucket_rows(extent(segment)).flat_map(|(first, end)| first..end);
            entries.extend(buckets.map(|bucket| (bucket, index)));
        }
        entries.sort_unstable();
        let count = (last_bucket.as_uvec2() + 1).element_product() as usize;
        let mut rest = entries.iter().peekable();
        for bucket in 0..=count {
            while let Some(&(_, index)) = rest.next_if(|entry| entry.0 < bucket) {
                outline.filed.push(index);
            }
            outline.starts.push(outline.filed.len() as u32);
        }
        Self { segments, ..outline }
    }

    /// The first bucket under `area` in each row, and the one after the last.
    #[inline]
    fn bucket_rows(&self, area: Aabb) -> impl Iterator<Item = (usize, usize)> + use<> {
        let bucket = |point: Vec2| ((point - self.origin) * self.scale).min(self.last_bucket);
        let (first, end): (UVec2, _) =
            (bucket(area.min).as_uvec2(), bucket(area.max).as_uvec2() + 1);
        let width = self.last_bucket.x as u32 + 1;
        (first.y..end.y)
            .map(move |y| ((y * width + first.x) as usize, (y * width + end.x) as usize))
    }

    /// Indices that include, perhaps more than once, each segment that enters `area`.
    #[inline]
    pub(super) fn near(&self, area: Aabb) -> impl Iterator<Item = &[u32]> {
        self.bucket_rows(area).filter_map(|(first, end)| {
            self.filed.get(*self.starts.get(first)? as usize..self.starts[end] as usize)
        })
    }

    /// False only if no segment enters `area`.
    #[inline]
    pub(super) fn may_enter(&self, area: Aabb) -> bool {
        self.near(area).any(|indices| !indices.is_empty())
    }
}

fn trace_polygon(mut points: Vec<Vec2>, segments: &mut Vec<Segment>) {
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    let count = points.len();
    let direction = |from: usize| (points[(from + 1) % count] - points[from % count]).normalize();
    let corner = |at: usize| Corner {
        point: points[at % count],
        incoming: direction(at + count - 1),
        outgoing: direction(at),
    };
    let traced = (0..count).map(|at| Segment { start: corner(at), end: corner(at + 1) });
    segments.extend(traced.filter(|segment| segment.start.outgoing.is_finite()));
}

/// Adds one segment for each straight run of faces between open tiles and solid ones.
fn trace_tiles(terrain: &Terrain, mobility: Mobility, segments: &mut Vec<Segment>) {
    let size = UVec2::new(terrain.width, terrain.height);
    let solid = |cell: IVec2| {
        let cell = cell.as_uvec2();
        cell.cmpge(size).any()
            || terrain.tiles[cell.y as usize * size.x as usize + cell.x as usize]
                .barrier
                .is_some_and(|barrier| barrier.stops(mobility))
    };
    let cells = (0..size.y as i32).flat_map(|y| (0..size.x as i32).map(move |x| IVec2::new(x, y)));
    for first in cells.filter(|&cell| !solid(cell)) {
        for step in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let has_face = |cell| solid(cell + step.perp()) && !solid(cell);
            if !has_face(first) || has_face(first - step) {
                continue;
            }
            let mut last = first;
            while has_face(last + step) {
                last += step;
            }
            let (along, inward) = (step.as_vec2(), step.perp().as_vec2());
            let start = Corner {
                point: first.as_vec2() + 0.5 + (inward - along) * 0.5,
                incoming: if solid(first - step) { inward } else { -inward },
                outgoing: along,
            };
            let end = Corner {
                point: last.as_vec2() + 0.5 + (inward + along) * 0.5,
                incoming: along,
                outgoing: if solid(last + step) { -inward } else { inward },
            };
            segments.push(Segment { start, end });
        }
    }
}
