//! Reads one `[[endpoint]]`. A problem's key is relative to that table.

use super::{endpoint_at, missing, one_of, survival};
use crate::model::{Endpoint, Measure, Outcome};
use equipoise_trial::{self as file, Better, Either, Kind, Problem, Spending, Trial};

/// The endpoint, and whether its effect is left to be solved for.
pub fn read(trial: &Trial, index: usize, looks: usize) -> Result<(Endpoint, bool), Problem> {
    let raw = &trial.endpoints[index];
    only_its_own_keys(raw)?;
    raw.check_direction()?;
    let lower_is_usual = matches!(raw.kind, Kind::TimeToEvent | Kind::Count);
    let lower = raw.better.map_or(lower_is_usual, |better| better == Better::Lower);
    let sign = if lower { -1.0 } else { 1.0 };
    let outcome = outcome(trial, index)?;
    let (alpha, two_sided) = alpha(raw)?;
    let endpoint = Endpoint {
        name: raw.name.clone(),
        alpha,
        two_sided,
        wanted_power: wanted_power(raw, alpha)?,
        passes: passes(trial, index)?,
        looks: tested_looks(raw, looks)?,
        spending: raw.spending.or(trial.looks.spending).unwrap_or(Spending::OBrienFleming),
        sign,
        null: null(raw, &outcome, sign)?,
        outcome,
    };
    let open = stated!(raw;
        hazard_ratio, experimental_median, experimental_cure_fraction, experimental_rate,
        difference, rate_ratio, prediction
    )
    .next()
    .is_none();
    if open && raw.power.is_none() {
        let cause = format!("neither `{}` nor `power` is given", endpoint.outcome.effect_key());
        return Err(Problem::value(
            cause,
            "State the effect, or the power at which to solve for it.",
        ));
    }
    Ok((endpoint, open))
}

/// Refuses a key that belongs to another type of endpoint.
pub fn only_its_own_keys(raw: &file::Endpoint) -> Result<(), Problem> {
    let mut survival: Vec<_> = stated!(raw;
        control_median, control_survival, control_hazard, weibull_shape, cure_fraction,
        experimental_cure_fraction, hazard_ratio, experimental_median, delay, test, stratified,
        includes_events_of, switching, method, prediction
    )
    .collect();
    survival.extend(raw.strata.first().map(|_| "stratum"));
    let owners: [(&[Kind], &str, Vec<&str>); 6] = [
        (&[Kind::TimeToEvent], "a time-to-event endpoint", survival),
        (
            &[Kind::Binary],
            "a binary endpoint",
            stated!(raw; control_rate, experimental_rate).collect(),
        ),
        (&[Kind::Continuous], "a continuous endpoint", stated!(raw; difference, sd).collect()),
        (
            &[Kind::Binary, Kind::Continuous],
            "a binary or continuous endpoint",
            stated!(raw; assessed_at).collect(),
        ),
        (
            &[Kind::Count],
            "a count endpoint",
            stated!(raw; control_event_rate, rate_ratio, overdispersion, exposure).collect(),
        ),
        (&[], "a single-arm trial", stated!(raw; historical_rate).collect()),
    ];
    for (kinds, owner, keys) in owners {
        if let Some(key) = keys.first().filter(|_| !kinds.contains(&raw.kind)) {
            return Err(Problem::new(
                *key,
                format!("`{key}` belongs to {owner}"),
                "Remove it, or check the endpoint's `type`.",
            ));
        }
    }
    Ok(())
}

/// The outcome, with no effect where none is stated.
fn outcome(trial: &Trial, index: usize) -> Result<Outcome, Problem> {
    let raw = &trial.endpoints[index];
    let after = raw.assessed_at.map_or(0.0, |time| time.0);
    let (measure, after) = match raw.kind {
        Kind::TimeToEvent => return survival::read(trial, index).map(Outcome::TimeToEvent),
        Kind::Binary => {
            let control = raw.control_rate.ok_or_else(|| missing("control_rate", "\"30%\""))?.0;
            let difference = raw.experimental_rate.map_or(0.0, |rate| rate.0 - control);
            (Measure::Binary { control, difference }, after)
        }
        Kind::Continuous => {
            let sd = raw.sd.ok_or_else(|| missing("sd", "12"))?.0;
            (Measure::Continuous { difference: raw.difference.map_or(0.0, |d| d.0), sd }, after)
        }
        Kind::Count => {
            let rate = raw
                .control_event_rate
                .ok_or_else(|| missing("control_event_rate", "\"1.4/year\""))?;
            let exposure = raw.exposure.ok_or_else(|| missing("exposure", "\"12 months\""))?.0;
            let overdispersion = raw
                .overdispersion
                .ok_or_else(|| missing("overdispersion", "0.5 (0 for Poisson counts)"))?
                .0;
            let ratio = raw.rate_ratio.map_or(1.0, |ratio| ratio.0);
            (Measure::Count { control: rate.0 * exposure, ratio, overdispersion }, exposure)
        }
    };
    Ok(Outcome::Measured { measure, after })
}

/// The one-sided alpha, and whether it was stated as two-sided.
pub fn alpha(raw: &file::Endpoint) -> Result<(f64, bool), Problem> {
    let key = one_of(stated!(raw; alpha_one_sided, alpha_two_sided))?;
    let one_sided = raw.alpha_one_sided.map(|a| a.0).or(raw.alpha_two_sided.map(|a| a.0 / 2.0));
    match (key, one_sided) {
        (Some(key), Some(alpha)) if alpha >= 0.5 => Err(Problem::new(
            key,
            "a one-sided alpha of 0.5 or more tests nothing",
            "Write a level such as alpha_one_sided = 0.025 or alpha_two_sided = 0.05.",
        )),
        (_, Some(alpha)) => Ok((alpha, raw.alpha_two_sided.is_some())),
        _ => Err(missing("alpha_one_sided", "0.025")),
    }
}

/// The power asked for, if any.
pub fn wanted_power(raw: &file::Endpoint, alpha: f64) -> Result<Option<f64>, Problem> {
    match raw.power.map(|power| power.0) {
        Some(power) if power <= alpha.max(0.1) || power > 0.99999 => Err(Problem::new(
            "power",
            format!("no trial is sized for a power of {power}"),
            "Write a power above alpha and 10%, and below 1, such as 0.9.",
        )),
        power => Ok(power),
    }
}

/// The effect under the null hypothesis.
fn null(raw: &file::Endpoint, outcome: &Outcome, sign: f64) -> Result<f64, Problem> {
    let key = one_of(stated!(raw; noninferiority_margin, superiority_margin))?;
    let (Some(key), Some(margin)) = (key, raw.noninferiority_margin.or(raw.superiority_margin))
    else {
        return Ok(outcome.scale().no_effect());
    };
    let side = if raw.superiority_margin.is_some() { sign } else { -sign };
    let margin = if raw.kind == Kind::Binary {
        margin.value
    } else {
        margin.in_own_units().map_err(|p| p.at(key))?
    };
    let rate = raw.control_rate.map_or(0.5, |rate| rate.0 + side * margin);
    if margin <= 0.0 || rate <= 0.0 || rate >= 1.0 {
        let mend = "Write its size as a positive number; for rates, a difference such as \"10%\" \
                    that keeps the rate within 0 to 1.";
        return Err(Problem::new(key, "the margin is out of range", mend));
    }
    if !outcome.scale().is_ratio() {
        return Ok(side * margin);
    }
    if side * margin.ln() <= 0.0 {
        let (place, example) = if side > 0.0 { ("above", 1.3) } else { ("below", 0.8) };
        let cause = format!("this margin is a ratio, and must lie {place} 1");
        return Err(Problem::new(
            key,
            cause,
            format!("Write the ratio to rule out, such as {example}."),
        ));
    }
    Ok(margin)
}

fn passes(trial: &Trial, index: usize) -> Result<Vec<f64>, Problem> {
    let key = "passes_alpha_to";
    let named: Vec<(&String, f64)> = match &trial.endpoints[index].passes_alpha_to {
        None => Vec::new(),
        Some(Either::One(name)) => vec![(name, 1.0)],
        Some(Either::Many(shares)) => shares.iter().map(|(name, share)| (name, share.0)).collect(),
    };
    let mut passes = vec![0.0; trial.endpoints.len()];
    for (name, share) in named {
        passes[endpoint_at(trial, name, key)?] += share;
    }
    if passes[index] > 0.0 {
        return Err(Problem::new(
            key,
            "an endpoint cannot pass alpha to itself",
            "Name another endpoint.",
        ));
    }
    if passes.iter().sum::<f64>() > 1.0 + 1e-9 {
        return Err(Problem::new(
            key,
            "more than all the alpha is passed on",
            "Make the shares add up to 1 or less.",
        ));
    }
    Ok(passes)
}

fn tested_looks(
    raw: &file::Endpoint,
    looks: usize,
) -> Result<std::ops::RangeInclusive<usize>, Problem> {
    let first = raw.first_look.map_or(1, |look| look.get() as usize);
    let last = raw.last_look.map_or(looks, |look| look.get() as usize);
    if last > looks {
        return Err(Problem::new(
            "last_look",
            format!("there is no look {last}; the trial has {looks}"),
            "Remove this, name an earlier look, or add looks in [looks].",
        ));
    }
    if first > last {
        return Err(Problem::new(
            "first_look",
            format!("the first look is after the last, which is look {last}"),
            "Remove this, name an earlier look, or add looks in [looks].",
        ));
    }
    Ok(first - 1..=last - 1)
}
