//! Several treatments that were not randomised, each weighted to resemble all the patients.
//!
//! The weights are the inverse of a multinomial model's chances (Imbens, 2000). A time to an event
//! gives the weighted risk of Aalen and Johansen. The bootstrap fits the model again in each
//! resample.

use crate::cohort::Outcome;
use crate::data::several::{Patients, read};
use crate::result::Account;
use crate::variable::{mean_and_sd, pick};
use crate::{Options, Tables};
use equipoise_estimators::propensity::Multinomial;
use equipoise_estimators::{Covariates, Ending, Failure, bootstrap, weighted_curve};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_trial::Problem;
use itertools::{Itertools, izip};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

/// A patient is unlike those who had a treatment if their chance of it is under this share of the
/// average chance.
const UNLIKE: f64 = 0.05;
/// The share of patients that a confounder may set apart, and still be left out of the model.
const RARE: f64 = 0.02;
const BINS: usize = 25;
/// The most coefficients of the model of treatment.
const WIDEST: usize = 400;

pub struct Question<'a> {
    /// The column of treatments as `arm`, the confounders as `covariates`, and any `subject`.
    pub patients: &'a Options,
    /// The control first.
    pub treatments: &'a [String],
    pub outcomes: &'a [(&'a str, Options)],
    pub draws: u64,
    pub seed: u64,
    pub watcher: &'a dyn Watcher,
}

/// How well one treatment's patients can stand for all.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "TreatmentOverlap")]
pub struct Overlap {
    pub treatment: String,
    pub patients: usize,
    /// Kish's, after weighting.
    pub effective_patients: f64,
    /// As a multiple of the mean weight.
    pub largest_weight: f64,
    /// The share of all patients whose chance of it is under a twentieth of the average chance.
    pub unlike: f64,
    /// The largest standardised difference from all patients that weighting leaves.
    pub imbalance: f64,
    /// The shares of its own patients, and of the others, in 25 equal bins of the chance of it.
    pub histograms: [Vec<f64>; 2],
}

/// Each treatment's mean less that of all patients, in standard deviations.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "TreatmentBalance")]
pub struct Balance {
    pub column: String,
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

/// One outcome's risk or mean under each treatment.
pub struct Means {
    pub raw: Vec<f64>,
    pub adjusted: Vec<f64>,
    /// The adjusted values of each resample.
    pub draws: Vec<Vec<f64>>,
    /// Of an outcome that is no time.
    pub sd: Option<f64>,
}

pub struct Several {
    pub overlap: Vec<Overlap>,
    pub balance: Vec<Balance>,
    pub outcomes: Vec<Means>,
    /// The first outcome's adjusted values, with each confounder left out in turn.
    pub without: Vec<(String, Vec<f64>)>,
    pub account: Account,
    pub warnings: Vec<String>,
}

/// One outcome of one treatment's patients.
enum Arm {
    Times { rows: Vec<usize>, time: Vec<f64>, ending: Vec<Ending>, horizon: f64 },
    Values { rows: Vec<usize>, value: Vec<f64> },
}

fn weighted_mean(values: impl Iterator<Item = f64>, rows: &[usize], weights: &[f64]) -> f64 {
    let total: f64 = rows.iter().map(|&row| weights[row]).sum();
    values.zip(rows).map(|(value, &row)| value * weights[row]).sum::<f64>() / total
}

impl Arm {
    fn new(
        name: &str,
        rows: &[usize],
        (outcome, horizon): &(Outcome, f64),
    ) -> Result<Self, Problem> {
        let times = match outcome {
            Outcome::Values(own) => {
                return Ok(Self::Values { value: pick(&own.value, rows), rows: rows.into() });
            }
            Outcome::Times(own) => own,
        };
        let rows = rows
            .iter()
            .copied()
            .sorted_by(|&a, &b| times.time[a].total_cmp(&times.time[b]))
            .collect_vec();
        if !times.reach(&rows, *horizon) {
            let cause = format!("no patient who had `{name}` is followed to the horizon");
            return Err(Problem::new("--horizon", cause, "Give an earlier one."));
        }
        Ok(Self::Times {
            time: pick(&times.time, &rows),
            ending: pick(&times.ending, &rows),
            rows,
            horizon: *horizon,
        })
    }

    fn mean(&self, weights: &[f64]) -> f64 {
        match self {
            Self::Values { rows, value } => weighted_mean(value.iter().copied(), rows, weights),
            Self::Times { rows, time, ending, horizon } => {
                weighted_curve::summarise(time, ending, Some(&pick(weights, rows)), None, *horizon)
                    .risk
            }
        }
    }
}

/// Whether nearly all the patients have one value of this column.
fn is_rare(terms: &Covariates, name: &str) -> bool {
    terms.columns().filter(|own| own.name == name).any(|own| {
        let commonest = own.values.iter().map(|it| it.to_bits()).counts().into_values().max();
        commonest.is_some_and(|it| it as f64 >= (1.0 - RARE) * own.values.len() as f64)
    })
}

fn model<'a>(
    given: &'a [u32],
    terms: &mut Covariates,
    warnings: &mut Vec<String>,
) -> Result<Multinomial<'a>, Problem> {
    loop {
        let (name, why) = match Multinomial::fit(given, terms) {
            Ok(fitted) => return Ok(fitted),
            Err(Failure::Aliased(name)) if terms.columns().any(|own| own.name == name) => {
                (name, "follows from the other confounders")
            }
            Err(Failure::Infinite(name)) if is_rare(terms, &name) => {
                (name, "is too rare to be found with every treatment")
            }
            Err(Failure::Infinite(name)) => {
                let cause = format!(
                    "the treatments do not overlap: by `{name}`, some patients could never have had one of them"
                );
                let mend = "Keep only the patients who could have had any, or merge that column's rare values.";
                return Err(Problem::new("--covariates", cause, mend));
            }
            Err(other) => {
                return Err(Problem::new(
                    "--covariates",
                    format!("treatment cannot be modelled: {other}"),
                    "Check the confounders.",
                ));
            }
        };
        warnings.push(format!("`{name}` {why}, and is left out."));
        terms.leave_out(&name);
    }
}

fn balance(terms: &Covariates, groups: &[Vec<usize>], weights: [&[f64]; 2]) -> Vec<Balance> {
    let each = terms.columns().map(|column| {
        let (mean, sd) = mean_and_sd(&column.values);
        let [before, after] = weights.map(|weights| {
            let gap = |rows: &Vec<usize>| {
                weighted_mean(rows.iter().map(|&row| column.values[row] - mean), rows, weights) / sd
            };
            groups.iter().map(gap).collect()
        });
        Balance { column: column.name.clone(), before, after }
    });
    each.collect()
}

fn overlap(name: &str, at: usize, given: &[u32], scores: &[f64], balance: &[Balance]) -> Overlap {
    let of = |is_own: bool| {
        izip!(given, scores).filter(move |own| (*own.0 as usize == at) == is_own).map(|own| *own.1)
    };
    let weights = of(true).map(f64::recip).collect_vec();
    let (patients, total, all) = (weights.len(), weights.iter().sum::<f64>(), given.len() as f64);
    let histogram = |is_own: bool| {
        let (mut bins, share) = (vec![0.0; BINS], (of(is_own).count() as f64).recip());
        of(is_own).for_each(|own| bins[((own * BINS as f64) as usize).min(BINS - 1)] += share);
        bins
    };
    Overlap {
        treatment: name.to_owned(),
        patients,
        effective_patients: total * total / weights.iter().map(|own| own * own).sum::<f64>(),
        largest_weight: weights.iter().copied().fold(0.0, f64::max) * patients as f64 / total,
        unlike: scores.iter().filter(|&&own| own < UNLIKE * patients as f64 / all).count() as f64
            / all,
        imbalance: balance.iter().map(|own| own.after[at].abs()).fold(0.0, f64::max),
        histograms: [true, false].map(histogram),
    }
}

pub fn compare(tables: &Tables, question: &Question) -> Result<Several, Problem> {
    let Patients { given, covariates, outcomes, account, mut warnings } = read(tables, question)?;
    let (names, once) = (question.treatments, vec![1.0; given.len()]);
    let groups = (0..names.len())
        .map(|at| given.iter().positions(|&own| own as usize == at).collect_vec())
        .collect_vec();
    let arms = izip!(question.outcomes, &outcomes).map(|((key, _), outcome)| {
        izip!(names, &groups)
            .map(|(name, rows)| Arm::new(name, rows, outcome).map_err(|own| own.within(key)))
            .try_collect()
    });
    let arms: Vec<Vec<Arm>> = arms.try_collect()?;
    let means =
        |arms: &Vec<Arm>, weights: &[f64]| arms.iter().map(|own| own.mean(weights)).collect_vec();

    let mut terms = Covariates { terms: covariates.iter().map(|own| own.term()).collect() };
    if (1 + terms.columns().count()) * (names.len() - 1) > WIDEST {
        let cause = format!("the model of treatment would have over {WIDEST} coefficients");
        return Err(Problem::new(
            "--covariates",
            cause,
            "Merge the rare values of the confounders.",
        ));
    }
    let (fitted, watcher) = (model(&given, &mut terms, &mut warnings)?, question.watcher);
    watcher.begin(question.draws);
    watcher.count_in("resamples");
    let weights = fitted.weights(&once);
    let resampled =
        (0..question.draws).into_par_iter().filter(|_| !watcher.cancelled()).map(|draw| {
            watcher.advance(1);
            let weights = fitted.weights(&bootstrap::counts(given.len(), question.seed, draw));
            arms.iter().map(|own| means(own, &weights)).collect_vec()
        });
    let resampled: Vec<_> =
        resampled.filter(|own| own.iter().flatten().all(|it| it.is_finite())).collect();
    if watcher.cancelled() {
        return Err(Problem::value("the work was cancelled", "Run it again."));
    }
    let without = (0..terms.terms.len()).into_par_iter().filter_map(|at| {
        let mut rest = terms.clone();
        let name = rest.terms.remove(at).name;
        Some((name, means(arms.first()?, &Multinomial::fit(&given, &rest).ok()?.weights(&once))))
    });
    let summed = izip!(0.., &arms, &outcomes).map(|(at, arms, outcome)| Means {
        raw: means(arms, &once),
        adjusted: means(arms, &weights),
        draws: resampled.iter().map(|own| own[at].clone()).collect(),
        sd: if let Outcome::Values(own) = &outcome.0 {
            Some(mean_and_sd(&own.value).1)
        } else {
            None
        },
    });
    let balance = balance(&terms, &groups, [&once, &weights]);
    let overlap = izip!(0.., names, fitted.scores())
        .map(|(at, name, scores)| overlap(name, at, &given, &scores, &balance));
    Ok(Several {
        overlap: overlap.collect(),
        outcomes: summed.collect(),
        without: without.collect(),
        balance,
        account,
        warnings,
    })
}
