//! Restricted cubic splines (Harrell, 2015, section 2.4): cubic between knots, straight beyond.

use crate::{Column, Term};
use equipoise_numerics::sample::quantile;

/// The knots of one covariate.
#[derive(Clone, Debug)]
pub struct Spline {
    knots: [f64; 4],
}

impl Spline {
    /// Knots at the 5th, 35th, 65th and 95th percentiles; `None` unless they all differ.
    pub fn through(values: &[f64]) -> Option<Self> {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.first()?;
        let knots = [0.05, 0.35, 0.65, 0.95].map(|share| quantile(&sorted, share));
        knots.is_sorted_by(|a, b| a < b).then_some(Self { knots })
    }

    /// The two columns that bend a straight line in `values`.
    pub fn bends(&self, name: &str, values: &[f64]) -> Term {
        let [first, _, third, last] = self.knots;
        let column = |k: usize| {
            let knot = self.knots[k];
            let bend = |&x: &f64| {
                let cube = |from: f64| (x - from).max(0.0).powi(3);
                let tail = cube(last) * (third - knot) - cube(third) * (last - knot);
                (cube(knot) + tail / (last - third)) / (last - first).powi(2)
            };
            Column {
                name: format!("{name}, bend {}", k + 1),
                values: values.iter().map(bend).collect(),
            }
        };
        Term {
            name: format!("{name}, bends"),
            categorical: false,
            columns: vec![column(0), column(1)],
        }
    }
}
