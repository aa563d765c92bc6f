//! Step three, for outcomes measured once: the score test of rates, the t test, and the Wald test
//! of a rate ratio.

use super::cut::DataCut;
use super::generate::Patients;
use super::lanes::{Floats, all, only};
use crate::law::measured::{difference_variance, restricted_rates};
use crate::model::Measure;
use equipoise_numerics::student;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The count, sum and sum of squares of one arm's outcomes.
pub type Moments<T> = [T; 3];

/// The moments of each arm's outcomes, among patients assessed by the cut.
#[simd]
pub fn moments<S: Simd>(
    simd: S,
    (cells, patients): (&[u8], &Patients<S>),
    (endpoint, after): (usize, f32),
    cut: &DataCut<S>,
) -> [Moments<Floats<S>>; 2] {
    let none = [[all(simd, 0.0); 3]; 2];
    let mut total = none;
    // Runs keep the digits of a long sum in single precision.
    for start in (0..cut.rows).step_by(256) {
        let mut run = none;
        for row in start..cut.rows.min(start + 256) {
            let known = (patients.entry[row] + after).simd_le(cut.month)
                & patients.dropout[row].simd_gt(after);
            let (value, sums) = (
                only::<S>(known, patients.outcomes[endpoint][row]),
                &mut run[usize::from(cells[row] % 2)],
            );
            sums[0] += only::<S>(known, all(simd, 1.0));
            sums[1] += value;
            sums[2] += value * value;
        }
        for (total, run) in total.as_flattened_mut().iter_mut().zip(run.as_flattened()) {
            *total += *run;
        }
    }
    total
}

/// The z of experimental over control against `null`; zero where there is nothing to compare.
pub fn z(measure: Measure, null: f64, arms: [Moments<f64>; 2]) -> f64 {
    let sizes = arms.map(|[count, ..]| count);
    let means = arms.map(|[count, sum, _]| sum / count);
    let squares = [0, 1].map(|arm| (arms[arm][2] - arms[arm][1] * means[arm]).max(0.0));
    let z = match measure {
        Measure::Binary { .. } => {
            (means[1] - means[0] - null)
                / difference_variance(restricted_rates(means, sizes, null), sizes).sqrt()
        }
        // Outcomes are drawn in standard deviations.
        Measure::Continuous { sd, .. } => {
            let df = sizes[0] + sizes[1] - 2.0;
            let variance = (squares[0] + squares[1]) / df * (1.0 / sizes[0] + 1.0 / sizes[1]);
            student::to_normal((means[1] - means[0] - null / sd) / variance.sqrt(), df)
                .clamp(-40.0, 40.0)
        }
        // With equal exposure the rates' estimates are the means. Overdispersion is by moments.
        Measure::Count { .. } => {
            let both = |f: &dyn Fn(usize) -> f64| f(0) + f(1);
            let excess = both(&|arm| squares[arm] - (sizes[arm] - 1.0) * means[arm]);
            let overdispersion =
                (excess / both(&|arm| (sizes[arm] - 1.0) * means[arm] * means[arm])).max(0.0);
            libm::log(means[1] / means[0] / null)
                / both(&|arm| (1.0 / means[arm] + overdispersion) / sizes[arm]).sqrt()
        }
    };
    if z.is_finite() { z } else { 0.0 }
}
