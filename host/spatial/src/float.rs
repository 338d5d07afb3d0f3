//! Comparisons that are one instruction, unlike `f32::min` and `f32::max`.

/// The lesser, or `b` if either is NaN.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater, or `b` if either is NaN.
#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
