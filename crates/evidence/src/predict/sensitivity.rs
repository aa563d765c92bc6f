//! The prediction again, under another prior or with other trials.

use super::fit::{Basis, Fit};
use super::outlook::{Courses, Yardstick};
use super::result::{Change, Check, Variant};
use crate::Error;
use crate::interval::Interval;
use crate::sampler::Effort;
use crate::trials::{Study, connected};
use equipoise_numerics::monte_carlo::Watcher;
use equipoise_trial::prior::Course;
use itertools::Itertools;
use std::f64::consts::LN_2;

/// One change, and what is then fitted: nothing, if no trials connect the comparison.
pub struct Refit<'a> {
    change: Change,
    basis: Option<Basis<'a>>,
    left_out: Option<usize>,
}

/// The changes that bear on this fit.
pub fn changes<'a>(main: &Basis<'a>) -> Vec<Refit<'a>> {
    let changed =
        |change: Change, basis: Option<Basis<'a>>| Refit { change, basis, left_out: None };
    let priors = [0.5, 2.0].map(|factor| {
        let scale = factor * main.heterogeneity;
        changed(
            Change::Heterogeneity { scale },
            Some(Basis { heterogeneity: scale, ..main.clone() }),
        )
    });
    let unadjusted = (!main.populations.adjusters(&main.members).is_empty())
        .then(|| changed(Change::Unadjusted, Some(Basis { adjusted: false, ..main.clone() })));
    let all = 0..main.evidence.studies.len();
    let borrowing = match main.populations.nearest() {
        _ if main.members.len() < all.len() => Some(changed(Change::AllTrials, main.of(all))),
        Some(cluster) if cluster.members.len() < all.len() => {
            Some(changed(Change::NearestCluster, main.of(cluster.members.iter().copied())))
        }
        _ => None,
    };
    let is_indirect =
        |i: &usize| main.evidence.studies[*i].direct(main.evidence.comparison).is_none();
    let indirect = (main.of(main.members.iter().copied().filter(is_indirect)))
        .filter(|_| !main.members.iter().all(is_indirect))
        .map(|basis| changed(Change::Indirect, Some(basis)));
    let without = main.members.iter().filter(|_| main.members.len() > 1).map(|&out| Refit {
        change: Change::LeaveOut { trial: main.evidence.studies[out].name.clone() },
        basis: main.of(main.members.iter().copied().filter(|&i| i != out)),
        left_out: Some(out),
    });
    priors.into_iter().chain(unadjusted).chain(borrowing).chain(indirect).chain(without).collect()
}

/// A left-out trial, and the fit of the others.
struct LeftOut<'a> {
    place: usize,
    study: &'a Study,
    basis: &'a Basis<'a>,
    fit: &'a Fit<'a>,
}

impl LeftOut<'_> {
    /// The trial's classes that the others know, the likeliest control first.
    fn known(&self) -> Vec<usize> {
        let [treatment, control] = self.basis.evidence.comparison;
        let joined = connected(self.basis.studies(), control);
        let known = self.study.classes().into_iter().filter(|class| joined.contains(class));
        let trials =
            |class: &usize| self.basis.studies().filter(|s| s.classes().contains(class)).count();
        let is_direct = self.study.direct([treatment, control]).is_some();
        let rank = |class: &usize| {
            (
                is_direct && *class == control,
                is_direct && *class == treatment,
                trials(class),
                *class != treatment,
            )
        };
        known.sorted_by_key(rank).rev().collect()
    }

    fn check(
        &self,
        classes: &[usize],
        observed: f64,
        mut value: impl FnMut(&Course, f64) -> f64,
    ) -> Check {
        let comparison = [classes[0], classes[classes.len() - 1]];
        let (courses, mut random) =
            (self.fit.new_trials(comparison, |c| c.values[self.place]), self.fit.random());
        let predicted =
            Interval::of_draws(courses.iter().map(|course| value(course, random.normal())));
        let classes =
            classes.iter().map(|&class| self.basis.evidence.classes[class].clone()).collect();
        Check { classes, observed, predicted, covered: predicted.holds(observed) }
    }

    fn hazard_ratio(&self) -> Option<Check> {
        let pairs =
            self.known().into_iter().tuple_combinations().map(|(control, other)| [other, control]);
        let (pair, own) = pairs.filter_map(|pair| Some((pair, self.study.direct(pair)?))).next()?;
        // Cox's estimate weighs each period by the trial's events in it.
        let mut weights = vec![f64::from(self.study.arms.is_empty()); self.fit.periods.count()];
        for patients in pair.iter().filter_map(|&class| self.study.patients(class)) {
            patients.event_times().for_each(|time| weights[self.fit.periods.holding(time)] += 1.0);
        }
        Some(self.check(&pair, own.estimate.exp(), |course, error| {
            let logs =
                course.hazard_ratio.iter().zip(&weights).map(|(ratio, weight)| weight * ratio.ln());
            (logs.sum::<f64>() / weights.iter().sum::<f64>() + own.se * error).exp()
        }))
    }

    fn median(&self) -> Option<Check> {
        let class = self.fit.anchor.and(self.known().first().copied())?;
        let patients = self.study.patients(class)?;
        let observed = patients.median().estimate?;
        // Greenwood's standard error, carried to the log of the cumulative hazard.
        let se = patients.curve().at(observed).variance.sqrt() / (0.5 * LN_2);
        se.is_finite().then(|| {
            self.check(&[class], observed, |course, error| {
                course.steps(&self.fit.periods.0)[0].reaching(LN_2 * (se * error).exp())
            })
        })
    }
}

impl Refit<'_> {
    pub fn is_fitted(&self) -> bool {
        self.basis.is_some()
    }

    pub fn run(
        &self,
        by: Yardstick,
        effort: Effort,
        watcher: &dyn Watcher,
    ) -> Result<Variant, Error> {
        let empty = |reason: Option<String>| Variant {
            change: self.change.clone(),
            new_trial: None,
            reason,
            diagnostics: None,
            hazard_ratio_check: None,
            median_check: None,
        };
        let Some(basis) = &self.basis else {
            return Ok(empty(Some("no chain of trials then connects the comparison".to_owned())));
        };
        let fit = match basis.fit(effort, watcher) {
            Err(error @ Error::Unconverged(_)) => return Ok(empty(Some(error.to_string()))),
            fit => fit?,
        };
        let courses = fit.new_trials(basis.evidence.comparison, |c| c.target);
        let left_out = (self.left_out).map(|place| LeftOut {
            place,
            study: &basis.evidence.studies[place],
            basis,
            fit: &fit,
        });
        Ok(Variant {
            new_trial: Some(
                Courses::new(&fit.periods.0, courses, fit.anchor.is_some(), by).effect(),
            ),
            diagnostics: Some(fit.posterior.diagnostics()),
            hazard_ratio_check: left_out.as_ref().and_then(LeftOut::hazard_ratio),
            median_check: left_out.as_ref().and_then(LeftOut::median),
            ..empty(None)
        })
    }
}
