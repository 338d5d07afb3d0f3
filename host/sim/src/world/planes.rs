//! Packs records of one length by leaving out the bytes in which neighbours agree.
//!
//! Each block of up to 256 records is its first record, a bit for each offset at which any other
//! differs from it, and then for each such offset that byte of every record. It runs at about the
//! speed of a copy, so a large world is packed between two ticks.

const BLOCK: usize = 256;
/// Records that are compared in one run, which is long enough for SIMD.
const RUN: usize = 16;

pub fn pack(records: &[u8], stride: usize) -> Vec<u8> {
    let (mut packed, mut differences) = (Vec::new(), Vec::new());
    for block in records.chunks(BLOCK * stride.max(1)) {
        let (earlier, later) = (&block[..block.len() - stride], &block[stride..]);
        differences.clear();
        differences.resize(later.len().clamp(stride, RUN * stride), 0);
        for (earlier, later) in earlier.chunks(RUN * stride).zip(later.chunks(RUN * stride)) {
            let pairs = earlier.iter().zip(later);
            differences.iter_mut().zip(pairs).for_each(|(bits, (a, b))| *bits |= a ^ b);
        }
        packed.extend_from_slice(&block[..stride]);
        let marks = packed.len();
        packed.resize(marks + stride.div_ceil(8), 0);
        for offset in 0..stride {
            if differences[offset..].iter().step_by(stride).any(|&bits| bits != 0) {
                packed[marks + offset / 8] |= 1 << (offset % 8);
                packed.extend(block.chunks_exact(stride).map(|record| record[offset]));
            }
        }
    }
    packed
}

/// `None` unless it holds exactly `count` records.
pub fn unpack(mut packed: &[u8], stride: usize, count: usize) -> Option<Vec<u8>> {
    let mut records = vec![0; stride * count];
    for block in records.chunks_mut(BLOCK * stride.max(1)) {
        let (first, marks) = (packed.split_off(..stride)?, packed.split_off(..stride.div_ceil(8))?);
        block.chunks_exact_mut(stride).for_each(|record| record.copy_from_slice(first));
        for offset in (0..stride).filter(|it| marks[it / 8] >> (it % 8) & 1 != 0) {
            let plane = packed.split_off(..block.len() / stride)?;
            block.chunks_exact_mut(stride).zip(plane).for_each(|(it, &byte)| it[offset] = byte);
        }
    }
    packed.is_empty().then_some(records)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_back_whole_wherever_one_differs() {
        for (stride, count) in [(0, 5), (1, 0), (1, 1), (9, 2), (20, 256), (7, 530)] {
            for odd in (0..=stride * count).step_by(stride + 3) {
                let byte = |at: usize| if at == odd { 255 } else { (at % stride) as u8 };
                let records = Vec::from_iter((0..stride * count).map(byte));
                let packed = pack(&records, stride);
                assert!(packed.len() <= 3 * 2 * stride + BLOCK);
                assert_eq!(unpack(&packed, stride, count), Some(records));
                assert!(packed.is_empty() || unpack(&packed[1..], stride, count).is_none());
            }
        }
    }
}
