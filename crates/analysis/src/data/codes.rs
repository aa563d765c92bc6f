//! Notices a number such as -999 that stands for a missing value.

use crate::cohort::{Cohort, Outcome};
use crate::variable::Variable;
use crate::wording::counted;
use itertools::Itertools;

const CODES: [f64; 15] = [
    -99999.0, -9999.0, -999.9, -999.0, -888.0, -99.0, -88.0, -9.0, 99.0, 888.0, 999.0, 999.9,
    8888.0, 9999.0, 99999.0,
];

/// How many values are usual codes, and further from all the others than those are from each other.
fn suspects(values: &[f64]) -> usize {
    let (coded, others): (Vec<f64>, Vec<f64>) =
        values.iter().filter(|own| !own.is_nan()).partition(|own| CODES.contains(own));
    let Some((least, most)) = others.into_iter().minmax().into_option() else { return 0 };
    coded.into_iter().filter(|own| (least - own).max(own - most) > most - least).count()
}

/// A warning for each column of numbers that seems to hold such codes.
pub fn warnings(cohort: &Cohort, outcome: &str) -> Vec<String> {
    let own = match &cohort.outcome {
        Outcome::Times(times) => &times.time,
        Outcome::Values(values) => &values.value,
    };
    let covariates = cohort.covariates.iter().filter_map(|variable| match variable {
        Variable::Numbers { name, values } => Some((name.as_str(), values)),
        Variable::Labels(_) => None,
    });
    let counts = [(outcome, own)].into_iter().chain(covariates).map(|own| (own.0, suspects(own.1)));
    let warning = |(name, count)| {
        format!(
            "`{name}` has {} far from the rest, of the kind that codes a missing value, such as \
             -999 or 99. They are analysed as numbers: empty those cells if they are not.",
            counted(count, "value")
        )
    };
    counts.filter(|own| own.1 > 0).map(warning).collect()
}
