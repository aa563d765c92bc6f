//! Generate, cut and test, for as many trials at once as the processor has lanes.

use super::cut::{Cutter, DataCut, cut};
use super::generate::{Patients, generate};
use super::lanes::{Floats, Ints, all};
use super::measured_tests;
use super::recipe::{Recipe, Wanted};
use super::survival_tests::{Score, Sorted, observe, score};
use crate::model::{Kernel, Outcome};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::ops::Range;

/// What one simulated trial shows at every look, were it never stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub looks: Vec<SeenLook>,
    /// For each endpoint and look, z and the events or patients behind it.
    pub tests: Vec<Vec<(f32, u32)>>,
}

/// One look of one simulated trial.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SeenLook {
    pub month: f32,
    pub enrolled: u32,
    /// Whether the look's events never came.
    pub short: bool,
    /// The z on which futility is judged.
    pub futility_z: f32,
}

/// One endpoint at one look, in a batch of trials.
#[derive(Clone, Copy)]
struct Tested<S: Simd> {
    z: Floats<S>,
    log_rank: Floats<S>,
    analysed: Ints<S>,
}

/// Simulates `trials`, and shows each in turn to `see`.
#[simd]
pub fn simulate<S: Simd>(
    simd: S,
    recipe: &Recipe<'_>,
    seed: u64,
    trials: Range<u64>,
    see: &mut dyn FnMut(&Sighting),
) {
    let model = &recipe.plan.model;
    let (endpoints, looks) = (model.endpoints.len(), recipe.plan.schedule.cuts.len());
    let kernels: Vec<Vec<Kernel>> =
        model.endpoints.iter().map(|e| e.survival().map_or(Vec::new(), |s| s.kernels())).collect();
    let futility_on_log_rank = model.futility_on_log_rank();
    let mut patients = Patients::new(simd, recipe);
    let mut cutter = Cutter::new(simd, recipe);
    let mut sorted = Sorted::new(simd, recipe.cells.len());
    let mut results = Vec::with_capacity(endpoints * looks);
    let mut sighting = Sighting {
        looks: vec![SeenLook::default(); looks],
        tests: vec![vec![(0.0, 0); looks]; endpoints],
    };
    for first in trials.clone().step_by(Floats::<S>::LEN) {
        generate(simd, recipe, seed, first, &mut patients);
        cut(simd, recipe, &patients, &mut cutter);
        results.clear();
        for (e, kernels) in kernels.iter().enumerate() {
            for (cut, &wanted) in cutter.cuts.iter().zip(&recipe.wanted[e]) {
                results.push(test(
                    simd,
                    (recipe, &patients),
                    (e, kernels, wanted),
                    cut,
                    &mut sorted,
                ));
            }
        }
        for lane in 0..Floats::<S>::LEN.min((trials.end - first) as usize) {
            for (seen, tested) in sighting.tests.iter_mut().flatten().zip(&results) {
                *seen = (tested.z.as_slice()[lane], tested.analysed.as_slice()[lane] as u32);
            }
            for ((seen, cut), driver) in
                sighting.looks.iter_mut().zip(&cutter.cuts).zip(&results[model.driver * looks..])
            {
                *seen = SeenLook {
                    month: cut.month.as_slice()[lane],
                    enrolled: cut.enrolled.as_slice()[lane] as u32,
                    short: cut.short.test(lane),
                    futility_z: if futility_on_log_rank { &driver.log_rank } else { &driver.z }
                        .as_slice()[lane],
                };
            }
            see(&sighting);
        }
    }
}

#[simd]
fn test<S: Simd>(
    simd: S,
    (recipe, patients): (&Recipe<'_>, &Patients<S>),
    (e, kernels, wanted): (usize, &[Kernel], Wanted),
    cut: &DataCut<S>,
    sorted: &mut Sorted<S>,
) -> Tested<S> {
    let endpoint = &recipe.plan.model.endpoints[e];
    let mut tested = Tested::<S> {
        z: all(simd, 0.0),
        log_rank: all(simd, 0.0),
        analysed: Ints::<S>::splat(simd, 0),
    };
    match &endpoint.outcome {
        Outcome::TimeToEvent(survival) => {
            let jobs = [
                (wanted.test, kernels, &mut tested.z),
                (wanted.log_rank, &[Kernel::LOG_RANK], &mut tested.log_rank),
            ];
            for (_, kernels, z) in jobs.into_iter().filter(|job| job.0) {
                let mut scores = [Score::zero(simd); 4];
                tested.analysed = Ints::<S>::splat(simd, 0);
                for group in recipe.groups(survival.stratified, kernels[0]) {
                    tested.analysed += observe(simd, (recipe, patients), (e, group), cut, sorted);
                    for (total, &kernel) in scores.iter_mut().zip(kernels) {
                        total.add(score(simd, sorted, kernel, endpoint.null as f32));
                    }
                }
                *z = all(simd, f32::MIN);
                for score in &scores[..kernels.len()] {
                    *z = z.max(score.z() * -endpoint.sign as f32 + 0.0);
                }
            }
        }
        Outcome::Measured { measure, after } if wanted.test => {
            let arms =
                measured_tests::moments(simd, (&recipe.cells, patients), (e, *after as f32), cut);
            tested.analysed = (arms[0][0] + arms[1][0]).to_int();
            for (lane, z) in tested.z.as_mut_slice().iter_mut().enumerate() {
                let arms = arms.map(|arm| arm.map(|sum| f64::from(sum.as_slice()[lane])));
                *z = (endpoint.sign * measured_tests::z(*measure, endpoint.null, arms)) as f32;
            }
        }
        Outcome::Measured { .. } => {}
    }
    tested
}
