//! One arm's model of who drops out, and what it shows.

use super::Context;
use crate::cohort::Cohort;
use crate::methods::ArmTimes;
use crate::result::Trace;
use crate::variable::mean_and_sd;
use equipoise_estimators::cox::{ChiSquare, Fit};
use equipoise_estimators::weighted_curve::{Dropout, Leaving};
use equipoise_estimators::{Covariates, Failure, Observation, Term, kaplan_meier};
use itertools::Itertools;

/// An arm with fewer dropouts than this says nothing of what they have in common.
const FEWEST: usize = 10;
/// The score test finds ties in noise among the levels of a factor that has over so many columns,
/// unless there are enough dropouts for each.
const FEW_COLUMNS: usize = 10;
const FEWEST_FOR_A_COLUMN: usize = 3;

/// The terms by which dropouts can be compared, and the factors that have too many levels for it.
pub fn testable(
    cohort: &Cohort,
    terms: Covariates,
    horizon: f64,
) -> Result<(Covariates, Vec<Term>), Failure> {
    let all = cohort.times()?;
    let dropouts = cohort.arms().map(|rows| {
        let times = ArmTimes::of(all, &rows);
        Leaving::new(&times.time, &times.ending, horizon).left.iter().filter(|&&left| left).count()
    });
    let fewest = dropouts.into_iter().filter(|&count| count >= FEWEST).min().unwrap_or(usize::MAX);
    let most = FEW_COLUMNS.max(fewest / FEWEST_FOR_A_COLUMN);
    let (terms, sparse) = terms.terms.into_iter().partition(|term| term.columns.len() <= most);
    Ok((Covariates { terms }, sparse))
}

/// One arm's model of dropout.
pub struct Model {
    pub arm: usize,
    leaving: Leaving,
    rows: Vec<usize>,
    times: ArmTimes,
    terms: Covariates,
    pub fit: Fit,
}

impl Model {
    /// The model of each arm that has enough dropouts.
    pub fn of_each_arm(
        cohort: &Cohort,
        terms: &Covariates,
        horizon: f64,
    ) -> Result<Vec<Self>, Failure> {
        let mut models = Vec::new();
        for (arm, rows) in cohort.arms().into_iter().enumerate() {
            let times = ArmTimes::of(cohort.times()?, &rows);
            let leaving = Leaving::new(&times.time, &times.ending, horizon);
            if leaving.left.iter().filter(|&&left| left).count() >= FEWEST {
                let terms = terms.select(&rows);
                models.push(Self { fit: leaving.fit(&terms)?, arm, leaving, rows, times, terms });
            }
        }
        Ok(models)
    }

    /// The test of further terms, given for the whole cohort, and the largest of their effects.
    pub fn test_adding(&self, further: &Covariates) -> Result<(ChiSquare, f64), Failure> {
        let terms =
            self.terms.terms.iter().cloned().chain(further.select(&self.rows).terms).collect();
        let (test, estimates) =
            self.fit.test_wider(self.leaving.follow_up(), &Covariates { terms })?;
        Ok((test, estimates.iter().flatten().map(|wald| wald.estimate.abs()).fold(0.0, f64::max)))
    }

    /// Each column's log hazard ratio for one standard deviation, with its error.
    pub fn effects(&self) -> impl Iterator<Item = (&str, f64, f64)> {
        self.terms.columns().enumerate().filter_map(|(j, column)| {
            let (wald, (_, sd)) = (self.fit.coefficient(j).ok()?, mean_and_sd(&column.values));
            Some((column.name.as_str(), wald.estimate * sd, wald.se * sd))
        })
    }

    /// The largest weight, and whether the patients who stay can stand for the whole arm.
    pub fn weights(&self) -> (f64, bool) {
        let dropout = Dropout::from_fit(&self.fit, &self.times.time, &self.terms);
        let stayed = dropout.last_weights().enumerate().filter(|pair| !self.leaving.left[pair.0]);
        let (sum, squares, largest) =
            stayed.fold((0.0, 0.0, 1.0), |(sum, squares, largest), (_, weight)| {
                (sum + weight, squares + weight * weight, weight.max(largest))
            });
        let patients = self.times.time.len() as f64;
        (largest, sum >= 0.85 * patients && sum * sum / squares >= 0.05 * patients)
    }

    /// The share who have left by each time, in the halves least and most likely to.
    pub fn traces(&self, context: &Context<'_>) -> [Trace; 2] {
        let hazards = self.fit.relative_hazards(&self.terms, self.times.time.len());
        let middle = *hazards.clone().select_nth_unstable_by(hazards.len() / 2, f64::total_cmp).1;
        let is_top = hazards.iter().all(|&hazard| hazard <= middle);
        let patient = |(i, &hazard): (usize, &f64)| Observation {
            time: self.times.time[i],
            event: self.leaving.left[i],
            experimental: hazard > middle || (is_top && hazard == middle),
        };
        let curves = kaplan_meier::curves(&hazards.iter().enumerate().map(patient).collect_vec());
        let x = (0..=60).map(|k| context.horizon * f64::from(k) / 60.0).collect_vec();
        [(0, "less"), (1, "more")].map(|(half, word)| Trace {
            name: format!("{}, {word} likely to leave", context.arms[self.arm]),
            y: x.iter().map(|&time| 1.0 - curves[half].at(time).value).collect(),
            x: x.clone(),
            ..Trace::default()
        })
    }
}
