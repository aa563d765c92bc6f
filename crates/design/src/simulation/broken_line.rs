//! A piecewise-linear function in every lane: the integral of a step function, or its inverse.

use super::lanes::{Floats, NEVER, all};
use crate::model::Piecewise;
use fearless_simd::prelude::*;

/// Up to this many segments are all computed and blended. More are looked up, lane by lane.
const BLENDED: usize = 12;

/// A look-up starts from a table indexed by the argument's leading bits: 128 entries to each
/// doubling, over the range of an exponential draw and of a time.
const GUIDE_SHIFT: u32 = 16;
const FIRST_GUIDE: u32 = (1.0f32 / 65_536.0).to_bits() >> GUIDE_SHIFT;
const LAST_GUIDE: u32 = 1024f32.to_bits() >> GUIDE_SHIFT;

/// A rising piecewise-linear function.
#[derive(Clone, Debug)]
pub struct BrokenLine {
    first: Segment,
    rest: Vec<Segment>,
    /// For each entry, how many of `rest` start below it. Empty if the segments are blended.
    guide: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Segment {
    start: f32,
    value: f32,
    slope: f32,
}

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
        let mut segments = segments.map(|(x, y, slope)| Segment {
            start: x as f32,
            value: y as f32,
            slope: slope as f32,
        });
        let first = segments.next().unwrap_or_default();
        let rest: Vec<Segment> = segments.collect();
        let below = |entry: u32| match entry {
            FIRST_GUIDE => 0,
            _ => rest
                .partition_point(|segment| segment.start < f32::from_bits(entry << GUIDE_SHIFT))
                as u32,
        };
        let guide =
            (FIRST_GUIDE..=LAST_GUIDE).filter(|_| rest.len() >= BLENDED).map(below).collect();
        Self { first, rest, guide }
    }

    /// Replaces the number in each lane by the function's value there.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, lanes: &mut Floats<S>) {
        if !self.guide.is_empty() {
            return self.look_up(lanes.as_mut_slice());
        }
        let x = *lanes;
        let mut y = (x - self.first.start) * self.first.slope + self.first.value;
        for segment in &self.rest {
            y = x
                .simd_gt(all(simd, segment.start))
                .select((x - segment.start) * segment.slope + segment.value, y);
        }
        *lanes = y;
    }

    fn look_up(&self, values: &mut [f32]) {
        for x in values {
            let entry = (x.to_bits() >> GUIDE_SHIFT).clamp(FIRST_GUIDE, LAST_GUIDE) - FIRST_GUIDE;
            let passes = |i: usize| self.rest.get(i).is_some_and(|next| next.start < *x);
            // One step is taken without a branch; a second is seldom needed.
            let mut i = self.guide[entry as usize] as usize;
            i += usize::from(passes(i));
            while passes(i) {
                i += 1;
            }
            let segment = self.rest.get(i.wrapping_sub(1)).unwrap_or(&self.first);
            *x = (*x - segment.start) * segment.slope + segment.value;
        }
    }
}
