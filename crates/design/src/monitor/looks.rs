//! The looks of a running trial: those observed, then those still planned.

use super::input::{counts, cut_months, for_all};
use super::matching::{counts_trigger, matched};
use super::{Observed, SpendingTime};
use crate::law::Law;
use crate::plan::Plan;
use crate::read::in_order;
use crate::schedule::Timeline;
use crate::sequential::LEAST_GROWTH;
use equipoise_trial::{Problem, Trial};

/// One endpoint's looks, with what the plan had for them.
pub(super) struct Course {
    pub endpoint: usize,
    /// Events, or patients with an outcome, at each look.
    pub counts: Vec<f64>,
    /// How many of the looks have happened.
    pub observed: usize,
    /// The months of the last of those, as far as they are known.
    pub months: Vec<f64>,
    /// The index and the count of each look that the endpoint was to have.
    pub intended: Vec<(usize, f64)>,
    /// The planned look that each look stands for, if any.
    pub planned_as: Vec<Option<usize>>,
    pub planned: Law,
    planned_months: Vec<f64>,
    stated_information: Vec<f64>,
}

impl Course {
    pub fn of(trial: &Trial, plan: &Plan, e: usize, observed: &Observed) -> Result<Self, Problem> {
        let endpoint = &plan.model.endpoints[e];
        let mut counts = counts(plan, e, observed)?;
        let (seen, latest) = (counts.len(), counts[counts.len() - 1]);
        let timeline = plan.timeline();
        let planned = timeline.law(e);
        let held = |&k: &usize| {
            planned.information[k] > 0.0 && (k >= *endpoint.looks.start() || e == plan.model.driver)
        };
        let intended: Vec<(usize, f64)> = (0..timeline.times.len())
            .filter(held)
            .map(|k| (k, planned.analysed[k].round()))
            .collect();
        let (triggered, (last, most)) = (counts_trigger(plan, e), intended[intended.len() - 1]);
        let mut planned_as = matched(&counts, &intended, triggered, observed)?;
        let taken = planned_as.iter().flatten().last().copied();
        // A look that waits for a count comes at that count. Any other adds what the plan would
        // have.
        let ahead = taken
            .filter(|_| !triggered)
            .map_or(0.0, |k| (latest - planned.analysed[k].round()).max(1.0 - most));
        for &(k, count) in intended.iter().filter(|look| Some(look.0) > taken) {
            let least = (counts[counts.len() - 1] * LEAST_GROWTH).floor() + 1.0;
            if k == last || count + ahead >= least {
                counts.push((count + ahead).min(plan.schedule.enrolment.patients).max(least));
                planned_as.push(Some(k));
            }
        }
        if plan.model.stated_bounds.is_some() {
            let cause = "bounds stated as `efficacy_z` cannot be moved to other event counts";
            return Err(Problem::new(
                "looks.efficacy_z",
                cause,
                "State the `spending` function instead.",
            ));
        }
        if !observed.information.is_empty() {
            for_all("--information", &observed.information, seen)?;
        }
        let months = cut_months(trial, observed, seen)?;
        Ok(Self {
            endpoint: e,
            counts,
            observed: seen,
            months,
            intended,
            planned_as,
            planned,
            planned_months: timeline.times,
            stated_information: observed.information.clone(),
        })
    }

    /// The counts as whole numbers, if they are of the kind asked for.
    pub fn whole(&self, wanted: bool) -> Vec<u64> {
        self.counts.iter().filter(|_| wanted).map(|&count| count as u64).collect()
    }

    /// The times at which `truth` expects these counts.
    pub fn timeline<'a>(&self, truth: &'a Plan) -> Timeline<'a> {
        let mut timeline = truth.timeline();
        let time = |&count: &f64| timeline.time_of(count, |t| timeline.analysed(self.endpoint, t));
        timeline.times = self.counts.iter().map(time).collect();
        timeline
    }

    /// The law of the statistic at these counts, even past the most that the model expects.
    pub fn law(&self, timeline: &Timeline<'_>) -> Result<Law, Problem> {
        let mut law = timeline.law_at_all_looks(self.endpoint);
        let total = self.total_information();
        for k in 0..self.counts.len() {
            let modelled = if law.early[k] { 0.0 } else { law.information[k] };
            let stated = self.stated_information.get(k).map(|fraction| fraction * total);
            // A look still to come adds something, even if more has been seen than it was to have.
            let least =
                if k < self.observed { 0.0 } else { law.information[k - 1] * LEAST_GROWTH.powi(2) };
            law.information[k] =
                stated.unwrap_or((modelled * self.counts[k] / law.analysed[k]).max(least));
            law.mean[k] *=
                if modelled > 0.0 { (law.information[k] / modelled).sqrt() } else { 0.0 };
        }
        law.analysed.clone_from(&self.counts);
        let known: Vec<f64> =
            law.information.iter().copied().skip_while(|&information| information == 0.0).collect();
        if law.information[self.observed - 1] == 0.0 || in_order("--information", &known).is_err() {
            let mend = "Give each look's share of the planned final information, rising, and \
                        below 1 before the last.";
            return Err(Problem::new(
                "--information",
                "the test has no information at this look, or none that is new",
                mend,
            ));
        }
        Ok(law)
    }

    fn total_information(&self) -> f64 {
        let last = self.planned.last().unwrap_or(0);
        self.planned.information[last] * self.planned.analysed[last].round()
            / self.planned.analysed[last]
    }

    /// The spending time of each look. The final look has all of it.
    pub fn spending_times(&self, law: &Law, clock: &SpendingTime) -> Result<Vec<f64>, Problem> {
        let (fractions, last) = (self.planned.fractions(), self.planned.last().unwrap_or(0));
        match clock {
            SpendingTime::Stated(times) => for_all("--spending-time", times, self.observed)?,
            SpendingTime::Calendar => for_all("--months", &self.months, self.observed)?,
            _ => {}
        }
        let mut times: Vec<f64> = Vec::new();
        for k in 0..self.counts.len() {
            // An unplanned look spends by its information, but no more than the next planned one.
            let planned = self.planned_as[k..].iter().flatten().next().copied().unwrap_or(last);
            let information = law.information[k] / self.total_information();
            let time = match clock {
                _ if k + 1 == self.counts.len() => 1.0,
                SpendingTime::Information => information,
                SpendingTime::Planned if self.planned_as[k].is_some() => fractions[planned],
                SpendingTime::Planned | SpendingTime::Minimum => {
                    information.min(fractions[planned])
                }
                SpendingTime::Calendar => {
                    self.months.get(k).unwrap_or(&self.planned_months[planned])
                        / self.planned_months[last]
                }
                SpendingTime::Stated(stated) => {
                    stated.get(k).copied().unwrap_or(fractions[planned])
                }
            };
            times.push(time.min(1.0).max(times.last().copied().unwrap_or(0.0)));
        }
        Ok(times)
    }
}
