//! A study in parts. The trials of all its scenarios stand in one row, and each part takes a stretch.

use crate::Error;
use crate::design::Basis;
use crate::scenarios::{Simulation, Study, truths};
use crate::simulation::{Counts, Run};
use crate::single_arm::Ends;
use equipoise_numerics::monte_carlo::Tally;
use equipoise_trial::{Problem, Shard, Trial};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What some trials of one scenario came to.
#[derive(Deserialize, Serialize)]
pub struct Piece {
    scenario: u64,
    trials: Range<u64>,
    counted: Counted,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Counted {
    TwoArm(Counts),
    SingleArm(Ends),
}

impl Counted {
    fn two_arm(self) -> Option<Counts> {
        if let Self::TwoArm(own) = self { Some(own) } else { None }
    }

    fn single_arm(self) -> Option<Ends> {
        if let Self::SingleArm(own) = self { Some(own) } else { None }
    }
}

/// `None` if a piece is of the other kind.
fn sum<T: Tally>(mut all: T, pieces: Vec<Piece>, kind: fn(Counted) -> Option<T>) -> Option<T> {
    for piece in pieces {
        all.merge(kind(piece.counted)?);
    }
    Some(all)
}

/// Simulates one part of a study.
pub fn simulate_part(
    trial: &Trial,
    study: Study<'_>,
    run: Run<'_>,
    shard: Shard,
) -> Result<Vec<Piece>, Error> {
    let (truths, _) = truths(trial, study, run.trials)?;
    let own = shard.of_range(run.trials * truths.len() as u64);
    run.watcher.begin(own.end - own.start);
    let stretches = truths.iter().zip(0..).map(|((_, truth), scenario)| {
        let within = |at: u64| at.saturating_sub(scenario * run.trials).min(run.trials);
        (truth, scenario, within(own.start)..within(own.end))
    });
    let pieces = stretches.filter(|own| !own.2.is_empty()).map(|(truth, scenario, trials)| {
        let counted = match truth {
            Basis::TwoArm(plan) => Counted::TwoArm(plan.count(trials.clone(), run)?),
            Basis::SingleArm(design) => Counted::SingleArm(design.count(trials.clone(), run)?),
        };
        Ok(Piece { scenario, trials, counted })
    });
    pieces.collect()
}

/// The whole study, from the pieces of all its parts in order.
pub fn merge_parts(
    trial: &Trial,
    study: Study<'_>,
    trials: u64,
    pieces: Vec<Piece>,
) -> Result<Simulation, Error> {
    let (truths, outline) = truths(trial, study, trials)?;
    let mut pieces = pieces.into_iter().into_group_map_by(|own| own.scenario);
    let scenarios = truths.into_iter().zip(0..).map(|((name, truth), scenario)| {
        let own = pieces.remove(&scenario)?;
        let end = own.iter().try_fold(0, |at, it| (it.trials.start == at).then_some(it.trials.end));
        let own = (end == Some(trials)).then_some(own)?;
        Some(match truth {
            Basis::TwoArm(plan) => {
                plan.characteristics(name, &sum(plan.no_counts(), own, Counted::two_arm)?)
            }
            Basis::SingleArm(design) => design.characteristics(
                name,
                trials,
                sum(Ends::default(), own, Counted::single_arm)?,
            ),
        })
    });
    let damaged = || Problem::value("the shards do not hold every trial once", "Run them again.");
    let scenarios: Vec<_> = scenarios.collect::<Option<_>>().ok_or_else(damaged)?;
    Ok(outline.with(scenarios))
}
