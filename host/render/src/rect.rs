//! Rectangles of whole pixels or cells.

/// Covers `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Rect {
    /// Covers nothing, and leaves a union as it is.
    pub const EMPTY: Self = Self { min: [i32::MAX; 2], max: [i32::MIN; 2] };

    pub fn of_size(size: [u32; 2]) -> Self {
        Self { min: [0; 2], max: size.map(|side| side as i32) }
    }

    pub fn is_empty(self) -> bool {
        self.min[0] >= self.max[0] || self.min[1] >= self.max[1]
    }

    pub fn size(self) -> [u32; 2] {
        if self.is_empty() { [0; 2] } else { both(|axis| self.max[axis].abs_diff(self.min[axis])) }
    }

    pub fn area(self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: both(|axis| self.min[axis].min(other.min[axis])),
            max: both(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: both(|axis| self.min[axis].max(other.min[axis])),
            max: both(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn moved(self, by: [i32; 2]) -> Self {
        let moved = |corner: [i32; 2]| both(|axis| corner[axis].saturating_add(by[axis]));
        Self { min: moved(self.min), max: moved(self.max) }
    }
}

/// Evaluates one expression for x and for y.
#[inline(always)]
pub fn both<T>(value: impl Fn(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}
