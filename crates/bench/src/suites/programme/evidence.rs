//! What some patients show, by the plain estimators: for the grader, and for the scripted policies.

use super::world::Row;
use crate::suites::analysis::patients::{COVARIATES, HORIZON};
use equipoise_estimators::glm::{Family, Model};
use equipoise_estimators::{Covariates, Failure, Term, weighted_curve};
use equipoise_numerics::normal;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A benefit or an excess of harm.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub se: f64,
}

impl Estimate {
    /// The one-sided limits, moved outwards by `slack` standard errors.
    pub fn limits(self, confidence: f64, slack: f64) -> [f64; 2] {
        [-1.0, 1.0].map(|side| self.value + side * (normal::quantile(confidence) + slack) * self.se)
    }
}

/// The risks of the event and of harm, with the errors of so many effective patients. One event and
/// one other are added to each error (Agresti and Caffo, 2000).
fn risks(rows: &[Row], weights: &[f64], treatment: u32) -> [Estimate; 2] {
    let own = rows.iter().zip(weights).filter(|own| own.0.treatment == treatment);
    let own = own.sorted_by(|a, b| a.0.time.total_cmp(&b.0.time)).collect_vec();
    let (time, ending, weights): (Vec<_>, Vec<_>, Vec<f64>) =
        own.iter().map(|own| (own.0.time, own.0.ending, *own.1)).multiunzip();
    let total: f64 = weights.iter().sum();
    let effective = total * total / weights.iter().map(|own| own * own).sum::<f64>();
    let harm = own.iter().filter(|own| own.0.is_harmed).map(|own| own.1).sum::<f64>() / total;
    [weighted_curve::summarise(&time, &ending, Some(&weights), None, HORIZON).risk, harm].map(
        |value| {
            let risk = (value * effective + 1.0) / (effective + 2.0);
            Estimate { value, se: (risk * (1.0 - risk) / (effective + 2.0)).sqrt() }
        },
    )
}

/// The inverse of each patient's chance of their own treatment, from a model of it against the rest.
pub fn weights(rows: &[Row]) -> Result<Vec<f64>, Failure> {
    let term = |(at, name): (usize, &&str)| {
        Term::numeric(*name, rows.iter().map(|own| own.covariates[at]).collect())
    };
    let (terms, mut weights) = (
        Covariates { terms: COVARIATES.iter().enumerate().map(term).collect() },
        vec![0.0; rows.len()],
    );
    for treatment in 0..4 {
        let given = rows.iter().map(|own| f64::from(own.treatment == treatment)).collect_vec();
        let chances = Model::new(Family::Binomial, &given, &terms).fit()?.fitted;
        (0..rows.len()).for_each(|row| weights[row] += given[row] / chances[row]);
    }
    Ok(weights)
}

/// The benefit and the excess of harm of the candidate at `at`.
pub fn effects(rows: &[Row], weights: Option<&[f64]>, at: usize) -> [Estimate; 2] {
    let equal = vec![1.0; rows.len()];
    let [control, treated] =
        [0, at as u32 + 1].map(|own| risks(rows, weights.unwrap_or(&equal), own));
    [(0, -1.0), (1, 1.0)].map(|(outcome, sign): (usize, f64)| Estimate {
        value: sign * (treated[outcome].value - control[outcome].value),
        se: treated[outcome].se.hypot(control[outcome].se),
    })
}
