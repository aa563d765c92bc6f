//! Which planned look each observed look stands for.
//!
//! A look is matched by what was known when it was made, so later looks never change its rules. The
//! one exception is forced: a look that another follows was not the final one.

use super::Observed;
use crate::plan::Plan;
use crate::schedule::Trigger;
use equipoise_trial::Problem;
use itertools::Itertools;

/// A count stands for a planned look once it is within this share of the way from the one before.
const REACH: f64 = 0.25;

/// Whether the endpoint's own count is what triggers the looks, and so tells which look it is.
pub(super) fn counts_trigger(plan: &Plan, endpoint: usize) -> bool {
    let by_count = !matches!(plan.schedule.cuts[0].trigger, Trigger::Time(_));
    let unlimited =
        |cut: &crate::schedule::Cut| cut.not_before == 0.0 && cut.not_after.is_infinite();
    let interims = &plan.schedule.cuts[..plan.schedule.cuts.len() - 1];
    endpoint == plan.model.driver
        && by_count
        && plan.model.counted_stratum.is_none()
        && interims.iter().all(unlimited)
}

/// For each of `counts`, its planned look, or `None` for an unplanned one. `planned` holds the
/// index and the count of each look that the endpoint was to have.
pub(super) fn matched(
    counts: &[f64],
    planned: &[(usize, f64)],
    by_count: bool,
    observed: &Observed,
) -> Result<Vec<Option<usize>>, Problem> {
    let (latest, last) = (counts.len() - 1, planned.len() - 1);
    let mut places: Vec<Option<usize>> = Vec::new();
    for (i, &count) in counts.iter().enumerate() {
        let next = places.iter().flatten().last().map_or(0, |taken| taken + 1);
        let reached = |j: usize| {
            let before = j.checked_sub(1).map_or(0.0, |j| planned[j].1);
            count >= planned[j].1 - REACH * (planned[j].1 - before)
        };
        // Once the last interim look has been held, the next is the final one, even if short.
        let in_turn = !by_count || (next == last && last > 0);
        let place = if in_turn { Some(next) } else { (next..=last).rev().find(|&j| reached(j)) };
        let may_end = i == latest && observed.is_final != Some(false);
        places.push(match place {
            _ if i == latest && observed.is_final == Some(true) => Some(last),
            Some(j) if j >= last && !may_end => (next < last).then(|| last - 1),
            place => place.map(|j| j.min(last)),
        });
    }
    if observed.looks.is_empty() {
        return Ok(places.into_iter().map(|place| place.map(|j| planned[j].0)).collect());
    }

    let stated = observed.looks.iter().map(|look| look.checked_sub(1)).collect_vec();
    let known = stated.iter().flatten().all(|k| planned.iter().any(|look| look.0 == *k));
    let rising = stated.iter().flatten().tuple_windows().all(|(a, b)| a < b);
    let ends_early = stated.iter().rev().skip(1).any(|&k| k == Some(planned[last].0));
    if stated.len() != counts.len()
        || !known
        || !rising
        || ends_early
        || observed.is_final.is_some()
    {
        let numbers = planned.iter().map(|look| look.0 + 1).join(", ");
        let mend = format!(
            "Give one for each look so far, in order, from {numbers}, or 0 for an unplanned look; \
             and neither --final nor --interim."
        );
        return Err(Problem::new("--looks", "these are not the endpoint's planned looks", mend));
    }
    Ok(stated)
}
