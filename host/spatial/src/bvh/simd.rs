//! The operations on a whole node, in plain Rust and in AVX2, and the choice between them.

use super::Proxy;
use super::node::{LANES, LaneSet, NOTHING, Node};

/// The instructions that a [`Bvh`](super::Bvh) runs on. All give the same answers and counts.
#[derive(Clone, Copy, Debug)]
pub struct Simd(pub(super) Choice);

#[derive(Clone, Copy, Debug)]
pub(super) enum Choice {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Simd {
    /// Plain Rust, which runs anywhere.
    pub const SCALAR: Self = Self(Choice::Scalar);
}

impl Default for Simd {
    /// The fastest that this processor has.
    fn default() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = avx2::Avx2::detect() {
            return Self(Choice::Avx2(kernel));
        }
        Self::SCALAR
    }
}

/// Compiles `$body` once for each kernel, and runs the chosen one. What the body calls must be
/// inlined into it to be compiled for the same instructions.
macro_rules! with_kernel {
    ($simd:expr, |$kernel:ident| $body:expr) => {
        match $simd.0 {
            $crate::bvh::simd::Choice::Scalar => {
                let $kernel = $crate::bvh::simd::Scalar;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::bvh::simd::Choice::Avx2($kernel) => $kernel.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(super) use with_kernel;

pub(super) trait Kernel: Copy {
    /// The lanes that overlap `query` and share a layer with it.
    #[inline(always)]
    fn overlaps(self, node: &Node, Proxy { bounds, layers }: Proxy) -> LaneSet {
        LaneSet::of(|lane| {
            (node.min_x[lane] <= bounds.max.x)
                & (node.min_y[lane] <= bounds.max.y)
                & (bounds.min.x <= node.max_x[lane])
                & (bounds.min.y <= node.max_y[lane])
                & (node.layers[lane] & layers != 0)
        })
    }

    /// The lanes on a layer in `mask` whose value is at most `limit`.
    #[inline(always)]
    fn within(self, node: &Node, mask: u32, values: &[f32; LANES], limit: f32) -> LaneSet {
        LaneSet::of(|lane| (values[lane] <= limit) & (node.layers[lane] & mask != 0))
    }

    /// A node of `count` boxes.
    #[inline(always)]
    fn gather(self, count: usize, lane: impl Fn(usize) -> Proxy) -> Node {
        let mut node = Node::default();
        for index in 0..LANES {
            node.set_lane(index, if index < count { lane(index) } else { NOTHING });
        }
        node
    }

    /// The union of a node's boxes and of their layers.
    #[inline(always)]
    fn summary(self, node: &Node) -> Proxy {
        node.summary()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Kernel for Scalar {}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use super::{Kernel, LANES, LaneSet, Node, Proxy};
    use bytemuck::cast;
    use std::arch::x86_64::*;

    /// Proof that the processor has AVX2 and POPCNT: only `detect` makes one.
    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"))
                .then_some(Self(()))
        }

        #[inline(always)]
        pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,popcnt")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `self` proves that the processor has both features.
            unsafe { enabled(work) }
        }

        /// Those of `lanes` that are on a layer in `mask`.
        #[inline(always)]
        fn on_layers(self, node: &Node, mask: u32, lanes: __m256) -> LaneSet {
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            unsafe {
                let shared = _mm256_and_si256(cast(node.layers), _mm256_set1_epi32(mask as i32));
                let unseen = _mm256_cmpeq_epi32(shared, _mm256_setzero_si256());
                LaneSet(_mm256_movemask_ps(_mm256_andnot_ps(cast(unseen), lanes)) as u8)
            }
        }
    }

    impl Kernel for Avx2 {
        #[inline(always)]
        fn overlaps(self, node: &Node, Proxy { bounds, layers }: Proxy) -> LaneSet {
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            let lanes = unsafe {
                let x = _mm256_and_ps(
                    _mm256_cmp_ps::<_CMP_LE_OQ>(cast(node.min_x), _mm256_set1_ps(bounds.max.x)),
                    _mm256_cmp_ps::<_CMP_GE_OQ>(cast(node.max_x), _mm256_set1_ps(bounds.min.x)),
                );
                let y = _mm256_and_ps(
                    _mm256_cmp_ps::<_CMP_LE_OQ>(cast(node.min_y), _mm256_set1_ps(bounds.max.y)),
                    _mm256_cmp_ps::<_CMP_GE_OQ>(cast(node.max_y), _mm256_set1_ps(bounds.min.y)),
                );
                _mm256_and_ps(x, y)
            };
            self.on_layers(node, layers, lanes)
        }

        #[inline(always)]
        fn within(self, node: &Node, mask: u32, values: &[f32; LANES], limit: f32) -> LaneSet {
            // SAFETY: `self` proves AVX2, and no pointer is involved.
            let near = unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(cast(*values), _mm256_set1_ps(limit)) };
            self.on_layers(node, mask, near)
        }
    }
}
