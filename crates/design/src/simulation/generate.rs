//! Step one: draws the patients of a batch of trials.

use super::lanes::{Floats, NEVER, Streams, all, only};
use super::recipe::{Draw, Recipe, Switch};
use crate::model::SwitchMoment;
use equipoise_trial::{Arrivals, Loss};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The patients of several trials: one row a patient, in order of entry, and one lane a trial.
pub struct Patients<S: Simd> {
    /// The month of randomisation.
    pub entry: Vec<Floats<S>>,
    /// Months from randomisation to dropping out; negative for one lost at no stated time.
    pub dropout: Vec<Floats<S>>,
    /// For each endpoint, the months from randomisation to its event, or the measured value.
    pub outcomes: Vec<Vec<Floats<S>>>,
}

impl<S: Simd> Patients<S> {
    pub fn new(simd: S, recipe: &Recipe<'_>) -> Self {
        let column = vec![all(simd, NEVER); recipe.cells.len()];
        Self {
            entry: column.clone(),
            outcomes: vec![column.clone(); recipe.draws.len()],
            dropout: column,
        }
    }
}

/// Draws the trials from `first` on, one column after another.
#[simd]
pub fn generate<S: Simd>(
    simd: S,
    recipe: &Recipe<'_>,
    seed: u64,
    first: u64,
    patients: &mut Patients<S>,
) {
    let model = &recipe.plan.model;
    let mut streams = Streams::new(simd, seed, first);
    match model.arrivals {
        Arrivals::Poisson => streams.exponentials(1.0, &mut patients.entry),
        Arrivals::Even => patients.entry.fill(all(simd, 1.0)),
    }
    // Summing only the gaps' departures from their mean keeps the digits of a long sum.
    let (mut ahead, mut entered) = (all(simd, 0.0), all(simd, 0.0));
    for entry in &mut patients.entry {
        (ahead, entered) = (ahead + (*entry - 1.0), entered + 1.0);
        *entry = ahead + entered;
        recipe.entry.apply(simd, entry);
    }
    // Rounding must not put a patient before the last.
    let mut latest = all(simd, 0.0);
    for entry in &mut patients.entry {
        latest = latest.max(*entry);
        *entry = latest;
    }
    match model.dropout {
        Loss::Hazard(rate) if rate.0 > 0.0 => {
            streams.exponentials(rate.0.recip() as f32, &mut patients.dropout)
        }
        Loss::Share(share) if share > 0.0 => {
            for dropout in &mut patients.dropout {
                *dropout = streams
                    .uniform()
                    .simd_lt(share as f32)
                    .select(all(simd, -1.0), all(simd, NEVER));
            }
        }
        _ => {}
    }
    for (e, draw) in &recipe.draws {
        let mut column = std::mem::take(&mut patients.outcomes[*e]);
        streams = outcome(simd, streams, draw, &recipe.cells, &patients.outcomes, &mut column);
        patients.outcomes[*e] = column;
    }
    for (e, endpoint) in model.endpoints.iter().enumerate() {
        let included = endpoint.survival().and_then(|survival| survival.includes);
        if let Some(Ok([outer, inner])) =
            included.map(|inner| patients.outcomes.get_disjoint_mut([e, inner]))
        {
            for (outer, inner) in outer.iter_mut().zip(inner) {
                *outer = outer.min(*inner);
            }
        }
    }
}

#[simd]
fn outcome<S: Simd>(
    simd: S,
    mut streams: Streams<S>,
    draw: &Draw,
    cells: &[u8],
    others: &[Vec<Floats<S>>],
    column: &mut [Floats<S>],
) -> Streams<S> {
    if let Draw::Time(_) = draw {
        streams.exponentials(1.0, column);
    }
    let rows = column.iter_mut().zip(cells.iter().map(|&cell| usize::from(cell)));
    match draw {
        Draw::Time(times) => {
            for (value, cell) in rows {
                times[cell].apply(simd, value);
            }
        }
        Draw::Switched(times, Switch { moment, share, strata }) => {
            for (row, (value, cell)) in rows.enumerate() {
                let mut hazard = streams.exponential();
                if cell % 2 == 0 {
                    let time = match *moment {
                        SwitchMoment::After(other) => others[other][row],
                        SwitchMoment::Steady(rate) => {
                            streams.exponential() * rate.recip().min(1e20) as f32
                        }
                    };
                    // After the switch, what is left of the patient's hazard is used up more
                    // slowly.
                    let (cumulative, slowing) = &strata[cell / 2];
                    let mut used = time.min(1e9);
                    cumulative.apply(simd, &mut used);
                    let switches = streams.uniform().simd_lt(*share)
                        & used.simd_lt(hazard)
                        & time.simd_lt(1e9);
                    hazard = switches.select(used + (hazard - used) * *slowing, hazard);
                }
                *value = hazard;
                times[cell].apply(simd, value);
            }
        }
        Draw::Binary(rates) => {
            for (value, cell) in rows {
                *value = only::<S>(streams.uniform().simd_lt(rates[cell % 2]), all(simd, 1.0));
            }
        }
        Draw::Normal(shift) => {
            for (value, cell) in rows {
                *value = streams.normal() + shift * (cell % 2) as f32;
            }
        }
        Draw::Count(tables) => {
            for (value, cell) in rows {
                *value = streams.uniform();
                for u in value.as_mut_slice() {
                    *u = tables[cell % 2].partition_point(|&total| total < *u) as f32;
                }
            }
        }
    }
    streams
}
