//! From an evidence file to what a new trial will show.

mod fit;
mod next_trial;
mod outlook;
mod past;
pub mod result;
mod sensitivity;
mod warnings;

use crate::interval::Interval;
pub use next_trial::PRIOR_FILE;

use crate::file::{Borrowing, EvidenceFile, Question};
use crate::model::{Part, USUAL_HETEROGENEITY};
use crate::populations::Populations;
use crate::robust::robust_prior;
use crate::sampler::Effort;
use crate::trials::{Evidence, Opener, Origin};
use crate::{Error, limits};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_trial::prior::{Course, PRIOR_FORMAT, Prior};
use equipoise_trial::wording::{series, significant};
use equipoise_trial::{Months, Problem};
use fit::Basis;
use itertools::Itertools;
use outlook::{Courses, Yardstick};
use rayon::prelude::*;
use result::Prediction;

/// The least effective size of the main fit, and of a sensitivity analysis.
const EFFECTIVE_SIZE: f64 = 1000.0;
const REFIT_SIZE: f64 = 400.0;
const USUAL_DRAWS: usize = 1200;
/// The courses that the prior file keeps.
const KEPT: usize = 2000;

/// How the model is fitted.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The draws of each chain; by default as many as convergence takes.
    pub draws: Option<usize>,
    pub sensitivity: bool,
    pub seed: u64,
}

impl Question {
    fn check(&self) -> Result<(), Problem> {
        let times = [
            ("horizon", self.horizon),
            ("control_median", self.control_median),
            ("gain", self.gain),
        ];
        if let Some((key, _)) =
            times.iter().find(|(_, time)| time.is_some_and(|time| time.0 < 0.01))
        {
            return Err(Problem::new(
                *key,
                "the time is zero, or nearly",
                "Write a longer one, or remove it.",
            ));
        }
        if self.heterogeneity.is_some_and(|scale| !(0.01..=2.0).contains(&scale.0)) {
            let mend = "Write one from 0.01 to 2: 0.125 is small, 0.25 usual and 0.5 large.";
            return Err(Problem::new("heterogeneity", "the scale is out of range", mend));
        }
        Ok(())
    }

    /// The trials that are to be fitted, of all those in `basis`.
    fn chosen<'a>(&self, all: Basis<'a>) -> Result<Basis<'a>, Problem> {
        if self.borrow_from != Some(Borrowing::Cluster) {
            return Ok(all);
        }
        let fault = |cause: String, mend: &str| Problem::new("predict.borrow_from", cause, mend);
        let cluster = all.populations.nearest().ok_or(fault(
            "no cluster can be matched to the target".to_owned(),
            "Give the target's `population`, and the same characteristics in each `baseline`.",
        ))?;
        all.of(cluster.members.iter().copied()).ok_or(fault(
            format!(
                "the nearest cluster, of {}, does not connect the comparison",
                series(&cluster.trials)
            ),
            "Remove this key, to borrow from every trial.",
        ))
    }
}

/// A course to five digits, which keeps the prior file small.
fn rounded(course: &Course) -> Course {
    let each = |values: &[f64]| values.iter().map(|&value| significant(value, 5)).collect();
    Course {
        control_hazard: each(&course.control_hazard),
        hazard_ratio: each(&course.hazard_ratio),
    }
}

/// Fits the model to the file's trials, and predicts its new trial.
pub fn predict(
    file: &EvidenceFile,
    open: Opener<'_>,
    options: Options,
    watcher: &dyn Watcher,
) -> Result<Prediction, Error> {
    if options.draws.is_some_and(|draws| !(20..=limits::DRAWS).contains(&draws)) {
        let mend = format!("Use from 20 to {}.", limits::DRAWS);
        return Err(Problem::new("--draws", "the number is out of range", mend).into());
    }
    let question = &file.predict;
    question.check().map_err(|problem| problem.within("predict"))?;
    let evidence = Evidence::gather(file, open)?;
    let populations = Populations::new(file, &evidence)?;
    let basis = question.chosen(Basis {
        evidence: &evidence,
        populations: &populations,
        members: (0..evidence.studies.len()).collect(),
        heterogeneity: question.heterogeneity.map_or(USUAL_HETEROGENEITY, |scale| scale.0),
        adjusted: true,
    })?;
    let refits = if options.sensitivity { sensitivity::changes(&basis) } else { Vec::new() };
    watcher.begin(1 + refits.iter().filter(|refit| refit.is_fitted()).count() as u64);
    watcher.count_in("fits");
    let effort = Effort {
        draws: options.draws.unwrap_or(USUAL_DRAWS),
        may_grow: options.draws.is_none(),
        effective_size: EFFECTIVE_SIZE,
        seed: options.seed,
    };
    let fit = basis.fit(effort, watcher)?;

    let control_median = question.control_median.map(|median| median.0);
    let followed = (basis.followed(evidence.comparison.into_iter().chain(fit.anchor)))
        .or(control_median.map(|median| (2.0 * median).min(Months::LONGEST)));
    // A round number of months is easier to quote.
    let horizon = (question.horizon.map(|horizon| horizon.0))
        .or(followed.map(|time| if time < 6.0 { time } else { 3.0 * (time / 3.0).floor() }));
    let gain = question.gain.map(|gain| gain.0);
    let by = Yardstick {
        followed: followed.unwrap_or(1.0),
        horizon: horizon.unwrap_or(1.0),
        gain: gain.unwrap_or(0.0),
        control_median,
    };
    let courses = |courses| Courses::new(&fit.periods.0, courses, fit.anchor.is_some(), by);
    let new = courses(fit.new_trials(evidence.comparison, |characteristic| characteristic.target));
    let refit = Effort { effective_size: REFIT_SIZE, draws: effort.draws * 2 / 3, ..effort };
    let sensitivity: Vec<_> = refits.par_iter().map(|each| each.run(by, refit, watcher)).collect();

    // A stated median has no spread, so it makes no prior.
    let robust_control = fit.anchor.filter(|_| control_median.is_none()).map(|_| {
        let hazards = new.arms.iter().map(|arms| arms[0].clone()).collect_vec();
        robust_prior(&hazards, by.horizon, question.robust_weight.map_or(0.2, |weight| weight.0))
    });
    let [treatment, control] = evidence.comparison.map(|class| evidence.classes[class].clone());
    let simulated_patients = basis.studies().any(|study| study.origin == Origin::Simulated);
    // Every seventh course is kept, so that they come from all the chains.
    let kept = new.courses.iter().cycle().step_by(7).take(KEPT);
    let prior = followed.map(|followed_months| Prior {
        format: PRIOR_FORMAT,
        endpoint: file.endpoint.clone(),
        treatment: treatment.clone(),
        control: control.clone(),
        trials: basis.studies().map(|study| study.name.clone()).collect(),
        simulated_patients,
        followed_months,
        periods: fit.periods.0.clone(),
        central: rounded(&new.central()),
        robust_control: robust_control.clone(),
        draws: kept.map(rounded).collect(),
    });
    let spreads = (0..fit.posterior.count()).map(|draw| fit.posterior.effect_sd(draw, Part::Trial));
    let mut result = Prediction {
        title: file.title.clone(),
        endpoint: file.endpoint.clone(),
        treatment,
        control,
        gain_months: gain,
        new_trial: new.outlook(),
        average: courses(fit.average_trials(evidence.comparison)).outlook(),
        followed_months: followed,
        horizon_months: horizon.filter(|_| followed.is_some()),
        heterogeneity: Interval::of_draws(spreads),
        heterogeneity_prior: basis.heterogeneity,
        anchor: fit.anchor.map(|class| evidence.classes[class].clone()),
        adjusted_for: fit
            .adjusters
            .iter()
            .map(|characteristic| characteristic.name.clone())
            .collect(),
        simulated_patients,
        trials: past::trials(file, &basis),
        populations: populations.clone(),
        robust_control,
        normal_normal: past::pooled(&basis),
        diagnostics: fit.posterior.diagnostics(),
        sensitivity: sensitivity.into_iter().collect::<Result<_, _>>()?,
        next_trial: None,
        no_next_trial: None,
        notes: evidence.notes.clone(),
        warnings: evidence.warnings.clone(),
        prior,
    };
    result.warnings.extend(warnings::of(&result, &basis, question));
    Ok(result)
}
