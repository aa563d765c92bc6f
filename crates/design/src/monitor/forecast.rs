//! When the next look will fall.
//!
//! Enrolment and the hazard are each scaled to fit what has been seen, without regard to arm. The
//! interval allows for chance in the events to come, and in those that fitted the hazard.

use super::looks::Course;
use super::{NextLook, Observed};
use crate::model::{Curves, Enrolment, Outcome, Piecewise};
use crate::plan::Plan;
use crate::schedule::Trigger;
use equipoise_numerics::{normal, solve};
use equipoise_trial::{Months, Problem, Trial};

pub(super) fn next_look(
    trial: &Trial,
    plan: &Plan,
    course: &Course,
    observed: &Observed,
) -> Result<Option<NextLook>, Problem> {
    if !plan.schedule.enrolment.timed {
        return Ok(None);
    }
    let (e, next) = (course.endpoint, course.observed);
    let look = course.planned_as[next].unwrap_or(0);
    let (seen, target, cut) =
        (course.counts[next - 1], course.counts[next], plan.schedule.cuts[look]);
    let mut fitted = plan.clone();
    let now = course.months.last().copied();
    if let Some(enrolled) = observed.enrolled {
        fitted.schedule.enrolment = refit(&plan.schedule.enrolment, enrolled as f64, seen, now)?;
    }
    let (mut months, mut hazard_factor) = ([None; 3], None);
    if e != plan.model.driver
        || plan.model.counted_stratum.is_some()
        || matches!(cut.trigger, Trigger::Time(_))
    {
        // Something else triggers the look, so these counts say nothing of when it will come.
        months[1] = Some(fitted.timeline().times[look]);
    } else if let Some(now) = now.filter(|_| plan.model.endpoints[e].survival().is_some()) {
        let (factor, spread) = by_events(&fitted, e, now, seen, target)?;
        (months, hazard_factor) = (spread, Some(factor));
    } else {
        if let (Outcome::Measured { after, .. }, Some(now), None) =
            (&plan.model.endpoints[e].outcome, now, observed.enrolled)
        {
            // Those with an outcome now had entered by one assessment earlier.
            let entered = seen / plan.model.retained(*after);
            fitted.schedule.enrolment =
                refit(&plan.schedule.enrolment, entered, seen, Some(now - after))
                    .map_err(|p| p.at("--months"))?;
        }
        let timeline = fitted.timeline();
        months[1] = Some(match cut.trigger {
            Trigger::Patients(_) => timeline.times[look],
            _ => timeline.time_of(target, |t| timeline.analysed(e, t)),
        });
    }
    let bounded = |month: f64| {
        Some(month.max(cut.not_before).min(cut.not_after).max(now.unwrap_or(0.0)))
            .filter(|&month| month < Months::LONGEST)
    };
    let [earliest_month, month, latest_month] = months.map(|month| month.and_then(bounded));
    let speed =
        fitted.schedule.enrolment.rate.last().value / plan.schedule.enrolment.rate.last().value;
    let date = |month: Option<f64>| Some(trial.accrual.start?.after(Months(month?)).to_string());
    Ok(Some(NextLook {
        after: target as u64,
        month,
        earliest_month,
        latest_month,
        date: date(month),
        earliest_date: date(earliest_month),
        latest_date: date(latest_month),
        hazard_factor,
        accrual_factor: (speed != 1.0).then_some(speed),
    }))
}

/// The planned enrolment, sped up or slowed so that `enrolled` are in by `now`.
fn refit(
    planned: &Enrolment,
    enrolled: f64,
    seen: f64,
    now: Option<f64>,
) -> Result<Enrolment, Problem> {
    if enrolled < seen {
        return Err(Problem::new(
            "--enrolled",
            format!("{enrolled} patients cannot give a count of {seen}"),
            "Check both numbers.",
        ));
    }
    let Some(now) = now.filter(|&now| planned.rate.integral(now) > 0.0) else {
        let mend =
            "Give the time of the cut (--months or --dates), late enough for these patients.";
        return Err(Problem::new("--enrolled", "the enrolment cannot be placed in time", mend));
    };
    if enrolled >= planned.patients {
        return Ok(Enrolment::within(&planned.rate, enrolled, planned.end.min(now)));
    }
    Ok(planned.at_speed(enrolled / planned.rate.integral(now)))
}

/// The factor on the hazard that fits `seen` events by `now`, and the 5%, 50% and 95% points of
/// the month in which the events reach `target`.
fn by_events(
    plan: &Plan,
    e: usize,
    now: f64,
    seen: f64,
    target: f64,
) -> Result<(f64, [Option<f64>; 3]), Problem> {
    let with = |factor: f64| -> Curves {
        let mut curves = plan.curves.clone();
        curves.seen[e]
            .iter_mut()
            .flatten()
            .for_each(|hazard: &mut Piecewise| *hazard = hazard.scaled(factor));
        curves
    };
    let timeline = plan.timeline();
    let events = |curves: &Curves, month: f64| {
        timeline.follow_up(month).events(&curves.pooled(e)).iter().sum::<f64>()
    };
    let factor =
        solve::first_reaching(|factor| events(&with(factor), now) - seen, [1e-3, 1.0, 1e3], 1e-9)
            .ok_or_else(|| {
            let cause = format!(
                "the plan enrols about {:.0} patients by month {now:.1}, too few for {seen} events",
                plan.schedule.enrolment.by(now)
            );
            Problem::new(
                "--months",
                cause,
                "Check the time, or give the true enrolment with --enrolled.",
            )
        })?;
    let (fitted, nudged) = (with(factor), with(factor * 1.001));
    let nudged_now = events(&nudged, now);
    let pool = (plan.schedule.enrolment.patients - seen).max(1.0);
    // The events to come have a mean, a binomial variance, and an error carried from the fit: the
    // log of the factor is known to one over the root of the events, and a higher hazard also
    // means that more of the patients so far have had theirs.
    let to_come = |month: f64| {
        let mean = (events(&fitted, month) - seen).max(0.0);
        let per_log_factor = ((events(&nudged, month) - nudged_now - mean)
            + (nudged_now - seen) * mean / pool)
            / 0.001;
        (mean, (mean * (1.0 - mean / pool).max(0.0) + per_log_factor.powi(2) / seen).sqrt())
    };
    let point = |share: f64| {
        let gap = |month: f64| {
            let (mean, sd) = to_come(month);
            mean - normal::quantile(share) * sd - (target - seen - 0.5)
        };
        Some(
            solve::first_reaching(gap, [now, now, Months::LONGEST], 1e-7)
                .unwrap_or(Months::LONGEST),
        )
    };
    Ok((factor, [0.05, 0.5, 0.95].map(point)))
}
