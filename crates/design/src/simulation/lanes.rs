//! Arithmetic on several trials at once, one in each SIMD lane.
//!
//! Only operations that IEEE 754 defines exactly are used, and no fused multiply-add, so every
//! instruction set and lane count gives the same bits.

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
        -ln::<S, 1>([self.uniform()])[0]
    }

    /// Fills a column with exponential draws of one mean, the same as drawn row by row.
    #[inline(always)]
    pub fn exponentials(&mut self, mean: f32, column: &mut [Floats<S>]) {
        for value in column.iter_mut() {
            *value = self.uniform();
        }
        let (fours, rest) = column.as_chunks_mut::<4>();
        for four in fours {
            *four = ln::<S, 4>(*four);
            for value in four {
                *value *= -mean;
            }
        }
        for value in rest {
            *value = ln::<S, 1>([*value])[0] * -mean;
        }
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

/// The natural logarithms of positive numbers: the exponent, plus the series of `2 atanh`.
///
/// Each step waits on the last, so several rows go through it together to keep the processor busy.
#[inline(always)]
fn ln<S: Simd, const N: usize>(x: [Floats<S>; N]) -> [Floats<S>; N] {
    let (mut whole, mut s, mut series) = (x, x, x);
    for i in 0..N {
        let bits = x[i].to_bits().cast_signed();
        let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
        let mantissa = Floats::<S>::from_bits((bits - (exponent << 23)).cast_unsigned());
        s[i] = (mantissa - 1.0) / (mantissa + 1.0);
        whole[i] = exponent.to_float::<Floats<S>>() * LN_2;
    }
    for i in 0..N {
        let square = s[i] * s[i];
        series[i] =
            (square * (2.0 / 7.0) + 2.0 / 5.0) * (square * square) + (square * (2.0 / 3.0) + 2.0);
    }
    for i in 0..N {
        whole[i] += s[i] * series[i];
    }
    whole
}

/// `base` to a power, for bases from 0 to 1.
#[inline(always)]
pub fn power<S: Simd>(simd: S, base: Floats<S>, exponent: f32) -> Floats<S> {
    match exponent {
        0.0 => all(simd, 1.0),
        0.5 => base.sqrt(),
        1.0 => base,
        _ => {
            let log = (ln::<S, 1>([base.max(1e-30)])[0] * exponent).max(-80.0);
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
