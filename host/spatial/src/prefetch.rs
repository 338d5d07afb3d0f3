//! Asking for memory ahead of its use.

#![allow(unsafe_code)]

/// How many items ahead a loop should ask.
pub const AHEAD: usize = 16;

/// Starts bringing something into the cache. A large world is far larger than that, so a pass that
/// jumps about spends most of its time waiting unless it does so.
#[inline(always)]
pub fn prefetch<T>(item: Option<&T>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(item) = item {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast()) };
    }
    let _ = item;
}
