//! Replaces many small regions with a few that cover them and still do not overlap.
//!
//! Merging pairs would make overlaps, and so blend some sprites twice. Instead this starts from one
//! box round everything, and keeps making the straight cut that frees the most area.

use crate::damage::MOST_CELLS;
use crate::rect::Rect;

/// The most regions left after merging.
pub const MOST_REGIONS: usize = 16;

/// Merges regions, which are measured in cells.
pub fn merge(regions: &mut Vec<Rect>) {
    if regions.len() <= MOST_REGIONS {
        return;
    }
    let everything = regions.iter().copied().fold(Rect::EMPTY, Rect::union);
    let mut boxes = [Candidate::UNUSED; MOST_REGIONS];
    boxes[0] = Candidate::new(everything, regions);
    for unused in 1..MOST_REGIONS {
        let best = (0..unused).max_by_key(|&index| boxes[index].worth).unwrap_or(0);
        let Some(halves) = boxes[best].halves else { break };
        [boxes[best], boxes[unused]] = halves.map(|half| Candidate::new(half, regions));
    }
    regions.clear();
    regions.extend(boxes.iter().map(|candidate| candidate.bounds).filter(|b| !b.is_empty()));
}

/// A box, with the best way to cut it.
#[derive(Clone, Copy)]
struct Candidate {
    bounds: Rect,
    /// The boxes round what lies on each side of the cut; none if no cut frees anything.
    halves: Option<[Rect; 2]>,
    /// The area that the cut frees.
    worth: u64,
}

impl Candidate {
    const UNUSED: Self = Self { bounds: Rect::EMPTY, halves: None, worth: 0 };

    fn new(bounds: Rect, regions: &[Rect]) -> Self {
        let mut best = Self { bounds, ..Self::UNUSED };
        for axis in 0..2 {
            let lines = &mut [Rect::EMPTY; MOST_CELLS][..bounds.size()[axis] as usize];
            for part in regions.iter().map(|r| r.intersection(bounds)).filter(|r| !r.is_empty()) {
                for at in part.min[axis]..part.max[axis] {
                    let mut slice = part;
                    (slice.min[axis], slice.max[axis]) = (at, at + 1);
                    let line = &mut lines[(at - bounds.min[axis]) as usize];
                    *line = line.union(slice);
                }
            }
            let mut from = [Rect::EMPTY; MOST_CELLS + 1];
            for (index, line) in lines.iter().enumerate().rev() {
                from[index] = from[index + 1].union(*line);
            }
            let mut before = Rect::EMPTY;
            for (line, after) in lines.iter().zip(&from[1..]) {
                before = before.union(*line);
                let worth = bounds.area() - before.area() - after.area();
                if worth > best.worth {
                    best = Self { bounds, halves: Some([before, *after]), worth };
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::damage::Damage;
    use fastrand::Rng;

    #[test]
    fn regions_cover_each_damaged_pixel_once_before_and_after_merging() {
        let (mut rng, mut damage) = (Rng::with_seed(0), Damage::default());
        for view in [[1, 1], [640, 360], [1024, 9], [1025, 77], [50, 16_384]].repeat(20) {
            let mut marks = Vec::new();
            damage.reset(view);
            for _ in 0..rng.u8(..60) {
                let size = [rng.u32(..50), if rng.u8(..40) == 0 { 20_000 } else { rng.u32(..50) }];
                let size = if rng.bool() { size } else { [size[1], size[0]] };
                let mark = Rect::of_size(size).moved(view.map(|side| rng.i32(-30..side as i32)));
                damage.mark(mark);
                marks.push(mark.intersection(Rect::of_size(view)));
            }
            let mut exact = Vec::new();
            damage.cover(&mut exact);
            let mut merged = exact.clone();
            merge(&mut merged);
            assert!(merged.len() <= MOST_REGIONS);
            for cells in [exact, merged] {
                let regions: Vec<_> = cells.iter().map(|&cells| damage.pixels(cells)).collect();
                for (index, &region) in regions.iter().enumerate() {
                    assert_eq!(region.intersection(Rect::of_size(view)), region);
                    assert!(marks.iter().any(|mark| mark.overlaps(region)));
                    assert!(!regions[..index].iter().any(|other| other.overlaps(region)));
                }
                for mark in &marks {
                    let covered = regions.iter().map(|region| region.intersection(*mark).area());
                    assert_eq!(covered.sum::<u64>(), mark.area());
                }
            }
        }
    }
}
