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

/// The whole parts, from 0 to 65,535, with 0 for NaN. A saturating cast takes several times as long.
#[inline(always)]
pub fn whole(value: glam::Vec2) -> glam::UVec2 {
    /// Adding this, in double precision, leaves the whole part above the lowest 36 bits.
    const SHIFT: f32 = (1 << 16) as f32;
    let part = |it: f32| {
        let within = lesser(greater(it, 0.0), SHIFT - 1.0);
        let rounded = (f64::from(within) + f64::from(SHIFT)).to_bits();
        (rounded >> 36) as u32 & 0xffff
    };
    glam::UVec2::new(part(value.x), part(value.y))
}
