//! Checks the counts, results and times that a user reports.

use super::Observed;
use super::looks::Course;
use crate::limits;
use crate::model::Scale;
use crate::plan::Plan;
use crate::read::{at_most, in_order};
use crate::rules::Sequence;
use equipoise_trial::{Months, Problem, Trial};

/// Checks that a list is for every look so far, or for the latest alone.
fn latest_or_all(flag: &str, given: usize, looks: usize) -> Result<(), Problem> {
    if given <= 1 || given == looks {
        return Ok(());
    }
    Err(Problem::new(
        flag,
        format!("the values ({given}) do not match the looks so far ({looks})"),
        "Give one for each look so far, or one for the latest.",
    ))
}

pub(super) fn for_all(flag: &str, values: &[f64], looks: usize) -> Result<(), Problem> {
    if values.len() != looks {
        return Err(Problem::new(
            flag,
            format!("the values ({}) do not match the looks so far ({looks})", values.len()),
            "Give one for each look so far.",
        ));
    }
    in_order(flag, values)
}

/// The events, or the patients with an outcome, at each look so far.
pub(super) fn counts(plan: &Plan, e: usize, observed: &Observed) -> Result<Vec<f64>, Problem> {
    let endpoint = &plan.model.endpoints[e];
    let (flag, given, other) = match endpoint.survival() {
        Some(_) => ("--events", &observed.events, &observed.patients),
        None => ("--patients", &observed.patients, &observed.events),
    };
    if given.is_empty() || !other.is_empty() || observed.responses.is_some() {
        let mend = format!(
            "Give the running total at each look so far, as in {flag} 235,340, and no other count."
        );
        return Err(Problem::new(
            flag,
            format!("`{}` is monitored by {}", endpoint.name, &flag[2..]),
            mend,
        ));
    }
    let counts: Vec<f64> = given.iter().map(|&count| count as f64).collect();
    at_most(flag, counts.len(), limits::LOOKS, "looks")?;
    in_order(flag, &counts)?;
    let latest = counts[counts.len() - 1];
    if latest > 2.0 * plan.schedule.enrolment.patients {
        let cause = format!(
            "{latest} is far more than a trial of {} patients can have",
            plan.schedule.enrolment.patients
        );
        return Err(Problem::new(flag, cause, "Check the count, or the trial file."));
    }

    Ok(counts)
}

/// The months of the data cuts, as far as they are given.
pub(super) fn cut_months(
    trial: &Trial,
    observed: &Observed,
    looks: usize,
) -> Result<Vec<f64>, Problem> {
    let (flag, months) = match (observed.dates.as_slice(), trial.accrual.start) {
        ([], _) => ("--months", observed.months.clone()),
        (dates, Some(start)) if observed.months.is_empty() => {
            ("--dates", dates.iter().map(|date| date.since(start).0).collect())
        }
        _ => {
            let mend = "Add start = 2027-03-01 to [accrual], or give --months alone.";
            return Err(Problem::new(
                "--dates",
                "dates need the day that enrolment opened, and no --months",
                mend,
            ));
        }
    };
    latest_or_all(flag, months.len(), looks)?;
    if months.iter().any(|month| !(0.0..Months::LONGEST).contains(month)) {
        return Err(Problem::new(
            flag,
            "a data cut is before enrolment opened, or a century after",
            "Check the times.",
        ));
    }
    if !months.is_empty() {
        in_order(flag, &months)?;
    }
    Ok(months)
}

impl Course {
    /// The observed z at each look so far, from `--z` or `--estimate`.
    pub fn statistics(
        &self,
        sequence: &Sequence<'_>,
        observed: &Observed,
    ) -> Result<Vec<Option<f64>>, Problem> {
        let endpoint = &sequence.timeline.model.endpoints[self.endpoint];
        let lists = [
            ("--z", &observed.z),
            ("--estimate", &observed.estimate),
            ("--hazard-ratio", &observed.hazard_ratio),
        ];
        let mut lists = lists.into_iter().filter(|list| !list.1.is_empty());
        let (flag, given) = lists.next().unwrap_or(("--z", &observed.z));
        if let Some((other, _)) = lists.next() {
            return Err(Problem::new(
                other,
                format!("{flag} and {other} are both given"),
                "Give one of them.",
            ));
        }
        let scale = endpoint.outcome.scale();
        if (flag != "--z" && endpoint.estimated_scale() != Some(scale))
            || (flag == "--hazard-ratio" && scale != Scale::HazardRatio)
        {
            return Err(Problem::new(
                flag,
                format!("this does not give the test statistic of `{}`", endpoint.name),
                "Give --z.",
            ));
        }
        latest_or_all(flag, given.len(), self.observed)?;
        let mut z = vec![None; self.observed - given.len()];
        for &value in given {
            let information = sequence.law.information[z.len()];
            let statistic = if observed.z.is_empty() {
                endpoint.benefit(value) * information.sqrt()
            } else {
                value
            };
            if !(-35.0..=35.0).contains(&statistic)
                || (flag != "--z" && scale == Scale::RiskDifference && value.abs() > 1.0)
            {
                return Err(Problem::new(
                    flag,
                    format!("{value} is not a plausible result"),
                    "Give a z within 35 of zero, a ratio above zero, or a difference in rates \
                     such as 0.12.",
                ));
            }
            z.push(Some(statistic));
        }
        Ok(z)
    }
}
