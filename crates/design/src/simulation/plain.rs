//! The simulator again, plainly: one trial at a time, in double precision, with the library's
//! logarithm, an ordinary sort and the tests of the `estimators` crate. It reads the same random
//! numbers, so the vector path can be checked trial by trial.

use super::batch::{SeenLook, Sighting};
use super::measured_tests;
use super::recipe::{Draw, Recipe};
use crate::model::{Kernel, Outcome, SwitchMoment};
use crate::schedule::Trigger;
use equipoise_estimators::{Observation, kaplan_meier, log_rank};
use equipoise_numerics::monte_carlo::Draws;
use equipoise_trial::{Arrivals, Loss};
use itertools::Itertools;

struct Patients {
    entry: Vec<f64>,
    dropout: Vec<f64>,
    outcomes: Vec<Vec<f64>>,
}

fn generate(recipe: &Recipe<'_>, mut draws: Draws) -> Patients {
    let (plan, model, rows) = (recipe.plan, &recipe.plan.model, 0..recipe.cells.len());
    let mut arrived = 0.0;
    let mut arrive = |_| {
        arrived += if model.arrivals == Arrivals::Poisson { -draws.uniform().ln() } else { 1.0 };
        plan.schedule.enrolment.rate.reaching(arrived)
    };
    let entry = rows.clone().map(&mut arrive).collect();
    let mut lose = |_| match model.dropout {
        Loss::Hazard(rate) if rate.0 > 0.0 => -draws.uniform().ln() / rate.0,
        Loss::Share(share) if share > 0.0 && draws.uniform() < share => -1.0,
        _ => f64::INFINITY,
    };
    let dropout = rows.clone().map(&mut lose).collect();
    let mut outcomes = vec![Vec::new(); model.endpoints.len()];
    for (e, draw) in &recipe.draws {
        let value = |row: usize| {
            let (stratum, arm) =
                (usize::from(recipe.cells[row] / 2), usize::from(recipe.cells[row] % 2));
            let u = draws.uniform();
            match draw {
                Draw::Binary(rates) => f64::from(u < rates[arm].into()),
                Draw::Normal(shift) => {
                    let angle = std::f64::consts::PI * (draws.uniform() - 0.5);
                    (-2.0 * u.ln()).sqrt() * angle.sin() + f64::from(*shift) * arm as f64
                }
                Draw::Count(tables) => {
                    tables[arm].iter().take_while(|&&total| f64::from(total) < u).count() as f64
                }
                Draw::Switched(_, switch) if arm == 0 => {
                    let moment = match switch.moment {
                        SwitchMoment::After(other) => outcomes[other][row],
                        SwitchMoment::Steady(rate) => -draws.uniform().ln() / rate,
                    };
                    let (hazard, switches) =
                        (&plan.curves.own[*e][stratum][0], draws.uniform() < switch.share.into());
                    let (unswitched, ratio) = (
                        hazard.reaching(-u.ln()),
                        model.endpoints[*e].survival().unwrap().ratio_after_switch(stratum),
                    );
                    let slowed = || {
                        hazard.reaching(
                            hazard.integral(moment) + (-u.ln() - hazard.integral(moment)) / ratio,
                        )
                    };
                    if switches && moment < unswitched { slowed() } else { unswitched }
                }
                Draw::Time(_) | Draw::Switched(..) => {
                    plan.curves.own[*e][stratum][arm].reaching(-u.ln())
                }
            }
        };
        outcomes[*e] = rows.clone().map(value).collect();
    }
    for (e, endpoint) in model.endpoints.iter().enumerate() {
        if let Some(inner) = endpoint.survival().and_then(|survival| survival.includes) {
            outcomes[e] =
                rows.clone().map(|row| f64::min(outcomes[e][row], outcomes[inner][row])).collect();
        }
    }
    Patients { entry, dropout, outcomes }
}

impl Patients {
    /// The month of a patient's event, if it is ever seen.
    fn event(&self, e: usize, row: usize) -> Option<f64> {
        let time = self.outcomes[e][row];
        (time.is_finite() && time <= self.dropout[row]).then(|| self.entry[row] + time)
    }

    fn observations(
        &self,
        recipe: &Recipe<'_>,
        e: usize,
        group: &[u32],
        cut: f64,
    ) -> Vec<Observation> {
        let observe = |row: usize| {
            let event = self.event(e, row).is_some_and(|month| month <= cut);
            let time = if event {
                self.outcomes[e][row]
            } else {
                self.dropout[row].min(cut - self.entry[row])
            };
            Observation { time, event, experimental: recipe.cells[row] % 2 == 1 }
        };
        group
            .iter()
            .map(|&row| row as usize)
            .filter(|&row| self.entry[row] <= cut)
            .map(observe)
            .collect()
    }

    /// The largest z of some kernels, and the events or patients behind it.
    fn test(
        &self,
        recipe: &Recipe<'_>,
        e: usize,
        kernels: Option<&[Kernel]>,
        cut: f64,
    ) -> (f32, u32) {
        let endpoint = &recipe.plan.model.endpoints[e];
        let survival = match &endpoint.outcome {
            Outcome::TimeToEvent(survival) => survival,
            Outcome::Measured { measure, after } => {
                let known = (0..self.entry.len())
                    .filter(|&row| self.entry[row] + after <= cut && self.dropout[row] > *after);
                let values = |arm: u8| {
                    known
                        .clone()
                        .filter(move |&row| recipe.cells[row] % 2 == arm)
                        .map(|row| self.outcomes[e][row])
                };
                let arms = [0, 1].map(|arm| {
                    [0, 1, 2].map(|power| values(arm).map(|value| value.powi(power)).sum())
                });
                return (
                    (endpoint.sign * measured_tests::z(*measure, endpoint.null, arms)) as f32,
                    known.count() as u32,
                );
            }
        };
        let everyone = self.observations(recipe, e, &recipe.everyone, cut);
        let strata = recipe
            .strata
            .iter()
            .map(|group| self.observations(recipe, e, group, cut))
            .collect_vec();
        let groups = if survival.stratified {
            strata.iter().map(Vec::as_slice).collect()
        } else {
            vec![everyone.as_slice()]
        };
        let z = |kernel: &Kernel| match *kernel {
            Kernel::Weighted(weight) => log_rank::score(&groups, weight, endpoint.null).z(),
            Kernel::Rmst(horizon) => {
                kaplan_meier::difference_z(kaplan_meier::restricted_mean(&everyone, horizon))
            }
            Kernel::Milestone(time) => {
                kaplan_meier::difference_z(kaplan_meier::milestone(&everyone, time))
            }
        };
        let largest = kernels
            .unwrap_or(&survival.kernels())
            .iter()
            .map(|kernel| -endpoint.sign * z(kernel).unwrap_or(0.0))
            .fold(f64::MIN, f64::max);
        (largest as f32, everyone.iter().filter(|patient| patient.event).count() as u32)
    }
}

/// One simulated trial.
pub fn trial(recipe: &Recipe<'_>, seed: u64, index: u64) -> Sighting {
    let (model, patients) = (&recipe.plan.model, generate(recipe, Draws::new(seed, index)));
    let counted = model.counted_stratum.map_or(&recipe.everyone, |s| &recipe.strata[s]);
    let events = counted
        .iter()
        .filter_map(|&row| patients.event(model.driver, row as usize))
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let mut sighting =
        Sighting { looks: Vec::new(), tests: vec![Vec::new(); model.endpoints.len()] };
    let mut month = 0.0;
    for (k, cut) in recipe.plan.schedule.cuts.iter().enumerate() {
        let (due, short) = match (cut.trigger, &model.endpoints[model.driver].outcome) {
            (Trigger::Time(time), _) => (time, false),
            (Trigger::Patients(count), Outcome::Measured { after, .. }) => {
                (patients.entry[count as usize - 1] + after, false)
            }
            (Trigger::Events(count) | Trigger::Patients(count), _) => {
                (events[events.len().min(count as usize) - 1], events.len() < count as usize)
            }
        };
        month = due.clamp(cut.not_before, cut.not_after).max(month);
        for (e, tests) in sighting.tests.iter_mut().enumerate() {
            let (wanted, test) = (recipe.wanted[e][k], patients.test(recipe, e, None, month));
            tests.push((
                if wanted.test { test.0 } else { 0.0 },
                if wanted.test || wanted.log_rank { test.1 } else { 0 },
            ));
        }
        let futility_z =
            match (recipe.wanted[model.driver][k].log_rank, model.futility_on_log_rank()) {
                (true, _) => {
                    patients.test(recipe, model.driver, Some(&[Kernel::LOG_RANK]), month).0
                }
                (false, true) => 0.0,
                (false, false) => sighting.tests[model.driver][k].0,
            };
        let enrolled = patients.entry.iter().filter(|&&entry| entry <= month).count() as u32;
        sighting.looks.push(SeenLook { month: month as f32, enrolled, short, futility_z });
    }
    sighting
}
