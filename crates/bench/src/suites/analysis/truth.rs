//! A scenario's true effects, from the event times that many patients would have under each arm.

use super::patients::HORIZON;
use super::series::{Scenario, Series};
use super::task::{Method, Plan, Scale};
use equipoise_numerics::random::Random;
use equipoise_numerics::solve;
use std::collections::BTreeMap;
use std::ops::Range;

/// The arms share each patient's luck, so this many leave an error of about a tenth of a trial's.
const PATIENTS: usize = 40_000;
const DAYS: usize = HORIZON as usize;
/// The day that parts early from late.
const MIDDLE: usize = 120;
/// The width of a stratum of prognosis, in log hazard.
const STRATUM: f64 = 0.2;

/// The patients of each arm whose event comes on each day. The last day stands for all later ones.
type Endings = Vec<[f64; 2]>;

pub struct Truth {
    risk_difference: f64,
    rmst_difference: f64,
    /// The log hazard ratios that Cox's estimate tends to, of the arms and within strata.
    marginal: f64,
    conditional: f64,
    /// The factor between the hazard ratios early and late, at least 1.
    pub drift: f64,
}

/// The root of the score of a stratified Cox model, over some days.
fn cox_limit(strata: &[&Endings], days: Range<usize>) -> f64 {
    let score = |log_ratio: f64| {
        let (ratio, mut score) = (log_ratio.exp(), 0.0);
        for endings in strata {
            let mut at_risk = [0.0; 2];
            for (day, [control, treated]) in endings.iter().enumerate().rev() {
                at_risk = [at_risk[0] + control, at_risk[1] + treated];
                if days.contains(&day) && control + treated > 0.0 {
                    score += treated
                        - (control + treated) * ratio * at_risk[1]
                            / (at_risk[0] + ratio * at_risk[1]);
                }
            }
        }
        score
    };
    solve::root(score, -3.0, 3.0, 1e-6).unwrap_or_default()
}

impl Truth {
    pub fn of(scenario: Scenario, random: &mut Random) -> Self {
        // The reference population is a ninth of all, and a trial says little of it.
        let patients =
            if scenario.series == Series::CurvedPrognosis { PATIENTS / 4 } else { PATIENTS };
        let (mut all, mut strata) = (vec![[0.0; 2]; DAYS + 1], BTreeMap::<i32, Endings>::new());
        for course in scenario.population(random).take(patients) {
            let stratum = strata.entry((course.patient.hazard().ln() / STRATUM) as i32);
            let stratum = stratum.or_insert_with(|| vec![[0.0; 2]; DAYS + 1]);
            for (arm, time) in course.event.into_iter().enumerate() {
                let day = time.min(HORIZON) as usize;
                all[day][arm] += 1.0;
                stratum[day][arm] += 1.0;
            }
        }
        let mean = |value: fn(usize) -> usize| {
            let each =
                all.iter().enumerate().map(|(day, own)| value(day) as f64 * (own[1] - own[0]));
            each.sum::<f64>() / patients as f64
        };
        Self {
            risk_difference: mean(|day| usize::from(day < DAYS)),
            rmst_difference: mean(|day| DAYS.min(day + 1)),
            marginal: cox_limit(&[&all], 0..DAYS),
            conditional: cox_limit(&Vec::from_iter(strata.values()), 0..DAYS),
            drift: (cox_limit(&[&all], 0..MIDDLE) - cox_limit(&[&all], MIDDLE..DAYS)).abs().exp(),
        }
    }

    pub fn under(&self, plan: Plan) -> f64 {
        match plan.scale {
            Scale::HazardRatio if plan.method == Method::Cox => self.marginal,
            Scale::HazardRatio => self.conditional,
            Scale::RiskDifference => self.risk_difference,
            Scale::RmstDifference => self.rmst_difference,
        }
    }
}

/// The generator's own hazard ratio is 0.75 among patients who are alike.
#[test]
fn the_truth_of_a_steady_effect_is_the_generators_ratio() {
    let scenario = Scenario { series: Series::TiedDropout, severity: 0.0, strength: 1.0 };
    let truth = Truth::of(scenario, &mut Random::new(1, 0));
    assert!((truth.conditional.exp() - 0.75).abs() < 0.01 && truth.marginal > truth.conditional);
    assert!(truth.drift < 1.1 && truth.risk_difference < 0.0 && truth.rmst_difference > 0.0);
}
