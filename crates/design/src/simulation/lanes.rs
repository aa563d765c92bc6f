//! Arithmetic on several trials at once, one in each SIMD lane.
//!
//! Only operations that IEEE 754 defines exactly are used, and no fused multiply-add, so every
//! instruction set and lane count gives the same bits.

use crate::model::Piecewise;
use equipoise_numerics::monte_carlo;
use fearless_simd::prelude::*;
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

/// One number for each trial.
pub type Floats<S> = <S as Simd>::f32s;
/// One whole number for each trial.
pub type Ints<S> = <S as Simd>::i32s;

/// The time of an event that never happens. It is finite, so that arithmetic on it stays a number.
pub const NEVER: f32 = 1e30;

/// The same number for every trial.
#[inline(always)]
pub fn all<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::<S>::splat(simd, value)
}

/// `value` where the mask holds, and zero elsewhere.
#[inline(always)]
pub fn only<S: Simd>(mask: S::mask32s, value: Floats<S>) -> Floats<S> {
    Floats::<S>::from_bits(value.to_bits() & mask.to_vector().cast_unsigned())
}

/// The xoshiro128+ generator of Blackman and Vigna (2021), with a stream in each lane.
#[derive(Clone, Copy)]
pub struct Streams<S: Simd>([S::u32s; 4]);

impl<S: Simd> Streams<S> {
    /// The streams of the trials from `first` on.
    #[inline(always)]
    pub fn new(simd: S, seed: u64, first: u64) -> Self {
        let mut words = [S::u32s::splat(simd, 0); 4];
        for lane in 0..S::u32s::LEN {
            for (word, value) in
                words.iter_mut().zip(monte_carlo::stream(seed, first + lane as u64))
            {
                word.as_mut_slice()[lane] = value;
            }
        }
        Self(words)
    }

    /// Uniform draws strictly between 0 and 1.
    #[inline(always)]
    pub fn uniform(&mut self) -> Floats<S> {
        let [a, b, c, d] = self.0;
        let (c2, d2) = (c ^ a, d ^ b);
        self.0 = [a ^ d2, b ^ c2, c2 ^ (b << 9), (d2 << 11) | (d2 >> 21)];
        (((a + d) >> 8) | 1).cast_signed().to_float::<Floats<S>>() * (1.0 / 16_777_216.0)
    }

    /// Exponential draws with mean 1.
    #[inline(always)]
    pub fn exponential(&mut self) -> Floats<S> {
        -ln::<S>(self.uniform())
    }

    /// Standard normal draws, by Box and Muller (1958).
    #[inline(always)]
    pub fn normal(&mut self) -> Floats<S> {
        let radius = (self.exponential() * 2.0).sqrt();
        let angle = (self.uniform() - 0.5) * PI;
        let square = angle * angle;
        let mut sine = square * (-1.0 / 110.0) + 1.0;
        for divisor in [72.0, 42.0, 20.0, 6.0] {
            sine = sine * square * (-1.0 / divisor) + 1.0;
        }
        radius * angle * sine
    }
}

/// The natural logarithm of positive numbers: the exponent, plus the series of `2 atanh`.
#[inline(always)]
pub fn ln<S: Simd>(x: Floats<S>) -> Floats<S> {
    let bits = x.to_bits().cast_signed();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
    let mantissa = Floats::<S>::from_bits((bits - (exponent << 23)).cast_unsigned());
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    let series = ((square * (2.0 / 7.0) + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0;
    exponent.to_float::<Floats<S>>() * LN_2 + s * series
}

/// `base` to a power, for bases from 0 to 1.
#[inline(always)]
pub fn power<S: Simd>(simd: S, base: Floats<S>, exponent: f32) -> Floats<S> {
    match exponent {
        0.0 => all(simd, 1.0),
        0.5 => base.sqrt(),
        1.0 => base,
        _ => {
            let log = (ln::<S>(base.max(1e-30)) * exponent).max(-80.0);
            let twos = (log * LOG2_E - 0.5).to_int::<Ints<S>>();
            let rest = log - twos.to_float::<Floats<S>>() * LN_2;
            let mut series = all(simd, 1.0);
            for divisor in [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0] {
                series = series * rest * (1.0 / divisor) + 1.0;
            }
            series * Floats::<S>::from_bits(((twos + 127) << 23).cast_unsigned())
        }
    }
}

/// A piecewise-linear function: the integral of a [`Piecewise`], or its inverse.
#[derive(Clone, Debug)]
pub struct BrokenLine {
    /// Where each segment starts.
    knots: Vec<f32>,
    /// Each segment's first value and slope.
    segments: Vec<(f32, f32)>,
}

/// Up to this many segments are all computed and blended. More are looked up, lane by lane.
const BLENDED: usize = 12;

impl BrokenLine {
    /// From time to the integral.
    pub fn integral(rate: &Piecewise) -> Self {
        Self::of(rate.pieces().iter().map(|piece| (piece.start, piece.before, piece.value)))
    }

    /// From the integral to time: [`NEVER`] beyond the most that it reaches.
    pub fn inverse(rate: &Piecewise) -> Self {
        let rising = rate.pieces().iter().filter(|piece| piece.value > 1e-20);
        let end = (rate.last().value <= 1e-20).then(|| (rate.last().before, f64::from(NEVER), 0.0));
        Self::of(rising.map(|piece| (piece.before, piece.start, 1.0 / piece.value)).chain(end))
    }

    fn of(segments: impl Iterator<Item = (f64, f64, f64)>) -> Self {
        let (knots, segments) =
            segments.map(|(x, y, slope)| (x as f32, (y as f32, slope as f32))).unzip();
        Self { knots, segments }
    }

    /// The function's value in each lane.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, x: Floats<S>) -> Floats<S> {
        if self.knots.len() > BLENDED {
            let mut y = x;
            self.look_up(y.as_mut_slice());
            return y;
        }
        let mut y = (x - self.knots[0]) * self.segments[0].1 + self.segments[0].0;
        for (&knot, &(first, slope)) in self.knots.iter().zip(&self.segments).skip(1) {
            y = x.simd_gt(all(simd, knot)).select((x - knot) * slope + first, y);
        }
        y
    }

    fn look_up(&self, values: &mut [f32]) {
        for x in values {
            let i = self.knots.partition_point(|&knot| knot < *x).saturating_sub(1);
            *x = (*x - self.knots[i]) * self.segments[i].1 + self.segments[i].0;
        }
    }
}
