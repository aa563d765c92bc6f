//! A plan made ready for the simulator: who is in which arm, and how each outcome is drawn.

use super::broken_line::BrokenLine;
use crate::model::{Kernel, Measure, Outcome, SwitchMoment};
use crate::plan::Plan;

/// Everything that is the same in each simulated trial.
pub struct Recipe<'a> {
    pub plan: &'a Plan,
    /// Each patient's cell, in order of entry: twice the stratum, plus 1 if experimental.
    pub cells: Vec<u8>,
    /// The patients of each stratum.
    pub strata: Vec<Vec<u32>>,
    pub everyone: Vec<u32>,
    /// From the count of patients so far to the month of entry.
    pub entry: BrokenLine,
    /// The endpoints in the order in which they are drawn: a switch needs its moment first.
    pub draws: Vec<(usize, Draw)>,
    /// For each endpoint and look, the statistics that are needed; none where it is not analysed.
    pub wanted: Vec<Vec<Wanted>>,
}

/// What is computed for one endpoint at one look.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub test: bool,
    /// The plain log-rank z, for a futility rule on the hazard ratio.
    pub log_rank: bool,
}

/// How one endpoint's outcome is drawn.
pub enum Draw {
    /// From an exponential draw to an event time, for each cell.
    Time(Vec<BrokenLine>),
    Switched(Vec<BrokenLine>, Switch),
    /// Each arm's response rate.
    Binary([f32; 2]),
    /// The experimental arm's mean, in standard deviations from the control's.
    Normal(f32),
    /// Each arm's distribution function.
    Count([Vec<f32>; 2]),
}

/// Switching in the control arm.
pub struct Switch {
    pub moment: SwitchMoment,
    pub share: f32,
    /// For each stratum, its cumulative hazard and the reciprocal of the ratio after switching.
    pub strata: Vec<(BrokenLine, f32)>,
}

impl<'a> Recipe<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let model = &plan.model;
        let cells = randomise(plan.arm_sizes(), &model.strata);
        let everyone: Vec<u32> = (0..cells.len() as u32).collect();
        let members = |s: usize| {
            everyone.iter().copied().filter(|&i| usize::from(cells[i as usize] / 2) == s).collect()
        };
        let mut draws: Vec<_> = (0..model.endpoints.len()).map(|e| (e, draw(plan, e))).collect();
        draws.sort_by_key(|(_, draw)| matches!(draw, Draw::Switched(..)));
        let wanted = |e: usize, k: usize| {
            let futility = e == model.driver && plan.rules.futility[k].is_finite();
            let log_rank = futility && model.futility_on_log_rank();
            let tested = plan.rules.levels[e].iter().any(|level| level.efficacy[k].is_finite());
            Wanted { test: tested || (futility && !log_rank), log_rank }
        };
        let looks = 0..plan.schedule.cuts.len();
        Self {
            plan,
            strata: (0..model.strata.len()).map(members).collect(),
            entry: BrokenLine::inverse(&plan.schedule.enrolment.rate),
            draws,
            wanted: (0..model.endpoints.len())
                .map(|e| looks.clone().map(|k| wanted(e, k)).collect())
                .collect(),
            cells,
            everyone,
        }
    }

    /// The groups of patients within which an endpoint's statistic compares the arms.
    pub fn groups(&self, stratified: bool, kernel: Kernel) -> &[Vec<u32>] {
        match kernel {
            Kernel::Weighted(_) if stratified => &self.strata,
            _ => std::slice::from_ref(&self.everyone),
        }
    }
}

/// Stratified randomisation in the smallest blocks: each patient joins the stratum, and then the
/// arm, that is furthest behind its share. Patients are exchangeable, so the order needs no
/// shuffle.
fn randomise(arms: [u64; 2], strata: &[f64]) -> Vec<u8> {
    let total = arms[0] + arms[1];
    let mut counts = vec![0u64; strata.len()];
    // Strata start their blocks at different points, so that their odd patients do not pile up.
    let treated = |s: usize, n: u64| {
        (n * arms[1] + total * (2 * s as u64 + 1) / (2 * strata.len() as u64)) / total
    };
    let next = |entered: u64| {
        let behind = |s: usize| strata[s] * (entered + 1) as f64 - counts[s] as f64;
        let s = (0..strata.len()).max_by(|&a, &b| behind(a).total_cmp(&behind(b))).unwrap_or(0);
        counts[s] += 1;
        (2 * s as u64 + treated(s, counts[s]) - treated(s, counts[s] - 1)) as u8
    };
    (0..total).map(next).collect()
}

fn draw(plan: &Plan, e: usize) -> Draw {
    match &plan.model.endpoints[e].outcome {
        Outcome::TimeToEvent(survival) => {
            let own = &plan.curves.own[e];
            let times = own.iter().flatten().map(BrokenLine::inverse).collect();
            let Some(switching) = survival.switching else { return Draw::Time(times) };
            let stratum = |s: usize| {
                (BrokenLine::integral(&own[s][0]), survival.ratio_after_switch(s).recip() as f32)
            };
            let strata = (0..own.len()).map(stratum).collect();
            Draw::Switched(
                times,
                Switch { moment: switching.moment, share: switching.share as f32, strata },
            )
        }
        Outcome::Measured { measure, .. } => match *measure {
            Measure::Binary { control, difference } => {
                Draw::Binary([control, control + difference].map(|p| p as f32))
            }
            Measure::Continuous { difference, sd } => Draw::Normal((difference / sd) as f32),
            Measure::Count { control, ratio, overdispersion } => Draw::Count(
                [control, control * ratio].map(|mean| negative_binomial(mean, overdispersion)),
            ),
        },
    }
}

/// The distribution function of a negative binomial count, up to where no draw can pass it.
fn negative_binomial(mean: f64, overdispersion: f64) -> Vec<f32> {
    let spread = libm::log1p(overdispersion * mean);
    let mut log_mass = if overdispersion == 0.0 { -mean } else { -spread / overdispersion };
    let (mut total, mut table) = (0.0, Vec::new());
    while total < 1.0 - 1e-8 && table.len() < 2_000_000 {
        let count = table.len() as f64;
        total += libm::exp(log_mass);
        table.push(total as f32);
        log_mass += libm::log(mean * (1.0 + overdispersion * count) / (count + 1.0)) - spread;
    }
    table
}
