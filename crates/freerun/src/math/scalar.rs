//! Scalar helpers. The standard `min` and `max` may return either zero, depending on the processor.

pub(crate) const RADIANS_PER_DEGREE: f32 = std::f32::consts::PI / 180.0;

#[inline]
pub(crate) fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

#[inline]
pub(crate) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// Unlike the standard one, it does not panic when `low > high`.
#[inline]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

#[inline]
pub(crate) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline]
pub(crate) fn move_toward(from: f32, to: f32, limit: f32) -> f32 {
    clamp(to, from - limit, from + limit)
}

/// Eases from 0 at `start` to 1 at `end`, which may be the smaller of the two.
pub(crate) fn smoothstep(start: f32, end: f32, x: f32) -> f32 {
    let t = clamp((x - start) / (end - start), 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Sine and cosine of an angle in degrees, exact at every quarter turn.
#[inline]
pub(crate) fn sin_cos(degrees: f32) -> (f32, f32) {
    let quarters = (degrees * (1.0 / 90.0) + 0.5_f32.copysign(degrees)) as i32;
    // Within an eighth of a turn, these terms of the series are good to the last bit or two.
    let x = clamp(degrees - quarters as f32 * 90.0, -46.0, 46.0) * RADIANS_PER_DEGREE;
    let (x2, x4) = (x * x, (x * x) * (x * x));
    let sin = x + x
        * x2
        * ((x2 * (1.0 / 120.0) - 1.0 / 6.0) + x4 * (x2 * (1.0 / 362_880.0) - 1.0 / 5040.0));
    let cos = 1.0 + x2 * ((x2 * (1.0 / 24.0) - 0.5) + x4 * (x2 * (1.0 / 40_320.0) - 1.0 / 720.0));
    match quarters & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

pub(crate) fn sin(degrees: f32) -> f32 {
    sin_cos(degrees).0
}

pub(crate) fn cos(degrees: f32) -> f32 {
    sin_cos(degrees).1
}

pub(crate) fn tan(degrees: f32) -> f32 {
    let (sin, cos) = sin_cos(degrees);
    sin / cos
}

/// The angle of the point (`x`, `y`), in degrees.
pub(crate) fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x) / RADIANS_PER_DEGREE
}

/// The share of a quantity that is left after decaying at `rate` for `seconds`.
pub(crate) fn decay(rate: f32, seconds: f32) -> f32 {
    libm::expf(-rate * seconds)
}

/// How many parts no larger than `part` make up `whole`: at least one.
#[inline]
pub(crate) fn parts(whole: f32, part: f32) -> u32 {
    // The allowance keeps rounding from splitting a whole that is exactly one part.
    ((whole / part - 1e-3) as u32).saturating_add(1)
}

/// The same angle, from -180 to 180.
pub(crate) fn wrap_degrees(degrees: f32) -> f32 {
    libm::remainderf(degrees, 360.0)
}
