//! A priority queue for keys that never fall below the last one taken.

/// A radix heap. Among equal keys the newest comes first, which sends A* straight down a tie.
pub(super) struct RisingQueue {
    /// Bucket `i` holds the keys whose highest bit that differs from `last` is bit `i - 1`.
    buckets: [Vec<(u64, u32)>; 64],
    occupied: u64,
    last: u64,
}

impl Default for RisingQueue {
    fn default() -> Self {
        Self { buckets: std::array::from_fn(|_| Vec::new()), occupied: 0, last: 0 }
    }
}

impl RisingQueue {
    pub fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.occupied, self.last) = (0, 0);
    }

    /// `key` must be below 2⁶³.
    #[inline]
    pub fn push(&mut self, key: u64, item: u32) {
        let bucket = 64 - (key ^ self.last).leading_zeros();
        self.buckets[bucket as usize].push((key, item));
        self.occupied |= 1 << bucket;
    }

    /// The item with the least key, among those for which `is_wanted` still holds.
    #[inline]
    pub fn pop(&mut self, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        loop {
            while let Some((_, item)) = self.buckets[0].pop() {
                if is_wanted(item) {
                    return Some(item);
                }
            }
            self.occupied &= !1;
            let lowest = (self.occupied != 0).then(|| self.occupied.trailing_zeros() as usize)?;
            self.occupied &= !(1 << lowest);
            let mut entries = std::mem::take(&mut self.buckets[lowest]);
            entries.retain(|entry| is_wanted(entry.1));
            self.last = entries.iter().map(|entry| entry.0).min().unwrap_or(self.last);
            for (key, item) in entries.drain(..) {
                self.push(key, item);
            }
            self.buckets[lowest] = entries;
        }
    }
}
