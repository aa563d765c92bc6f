//! The checked settings that every design shares.

pub mod check;
mod doubts;
mod efficacy;
mod toxicity;

pub use doubts::doubts;
pub use efficacy::Efficacy;
pub use toxicity::{Boundaries, Scale, indifference};

use crate::data::Outcome;
use crate::ladder::Ladder;
use crate::limits;
use check::{count, within};
use equipoise_trial::dose::{Design, Dose};
use equipoise_trial::{Months, Problem};

/// What the plan is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// One real trial, whose size may be left open.
    Conduct,
    /// Tables and simulations, which need a largest size.
    Planning,
}

#[derive(Clone, Copy, Debug)]
pub struct Backfill {
    /// A dose closes to backfill with this many patients.
    pub cap: u32,
    pub needs_response: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Randomisation {
    pub doses: usize,
    /// For each dose.
    pub patients: u32,
}

/// Times are in days.
#[derive(Clone, Debug)]
pub struct Plan {
    pub design: Design,
    pub ladder: Ladder,
    pub scale: Scale,
    pub target: f64,
    pub boundaries: Boundaries,
    pub start: usize,
    pub cohort_size: u32,
    /// In the escalation cohorts.
    pub most_patients: Option<u32>,
    pub titration: bool,
    pub window: f64,
    pub response_window: f64,
    /// Patients a day.
    pub accrual: f64,
    pub elimination: f64,
    /// A dose with fewer patients is not eliminated.
    pub fewest_to_eliminate: u32,
    pub extra_safe: Option<f64>,
    pub stop_at: Option<u32>,
    pub bound_mtd: bool,
    pub select_untried: bool,
    pub most_pending: f64,
    pub wait_at_lowest: bool,
    pub backfill: Option<Backfill>,
    pub comparison: Option<Randomisation>,
    pub efficacy: Efficacy,
}

pub fn weighs_responses(design: Design) -> bool {
    use Design::*;
    matches!(design, BoinEt | Boin12 | TiteBoin12 | Uboin | EffTox)
}

fn uses_pending(design: Design) -> bool {
    matches!(design, Design::TiteBoin | Design::TiteCrm | Design::TiteBoin12)
}

fn ladder(dose: &Dose, design: Design) -> Result<Ladder, Problem> {
    let mend = "Give their number (5), their amounts (10,20,40), or a grid of two drugs (3x4).";
    let doses = dose.doses.as_ref().ok_or(Problem::new("doses", "the doses are missing", mend))?;
    let ladder = Ladder::new(doses, dose.unit.as_deref())?;
    match (ladder.is_grid(), matches!(design, Design::BoinComb | Design::Waterfall)) {
        (true, false) => Err(Problem::new(
            "doses",
            format!("{design} needs doses in one rising order, and these are a grid"),
            "Use boin-comb or waterfall, or count the pairs along one rising path.",
        )),
        (false, true) => Err(Problem::new(
            "doses",
            format!("{design} needs a grid of two drugs"),
            "Write the levels of drug A and of drug B, as in 3x4.",
        )),
        _ => Ok(ladder),
    }
}

fn days(key: &str, stated: Option<Months>, usual: f64) -> Result<f64, Problem> {
    match stated.map_or(usual, Months::days) {
        0.01.. => Ok(stated.map_or(usual, Months::days)),
        _ => Err(Problem::new(key, "the window has no length", "Write one such as \"28 days\".")),
    }
}

fn most_patients(dose: &Dose, cohort_size: u32) -> Result<Option<u32>, Problem> {
    let patients = count("patients", dose.patients, 1..=limits::PATIENTS)?;
    let cohorts = count("cohorts", dose.cohorts, 1..=limits::PATIENTS / cohort_size)?;
    match (patients, cohorts.map(|cohorts| cohorts * cohort_size)) {
        (Some(patients), Some(implied)) if patients != implied => Err(Problem::new(
            "patients",
            format!("the cohorts hold {implied} patients, not {patients}"),
            "Give the cohorts or the patients, and not both.",
        )),
        (patients, implied) => Ok(patients.or(implied)),
    }
}

impl Plan {
    pub fn read(dose: &Dose, design: Design) -> Result<Self, Problem> {
        use Design::*;
        let (ladder, scale) = (ladder(dose, design)?, Scale::read(dose, design)?);
        let target = scale.target(dose.target, design)?;
        let start = dose.start.map_or(Ok(0), |level| ladder.find(level));
        let cohort_size = count("cohort_size", dose.cohort_size, 1..=limits::COHORT)?.unwrap_or(3);
        let window = days("window", dose.window, 28.0)?;
        let accrual = dose.accrual.map_or(2.0, |rate| rate.0) / Months(1.0).days();
        if accrual < 1e-4 {
            let mend = "Write a rate such as \"2/month\".";
            return Err(Problem::new("accrual", "hardly a patient would ever arrive", mend));
        }
        let own_table = matches!(design, ThreePlusThree | Table);
        let backfill = count("backfill", dose.backfill, 1..=100)?.map(|cap| Backfill {
            cap,
            needs_response: dose.backfill_without_response != Some(true),
        });
        let patients = count("compare_patients", dose.compare_patients, 1..=150)?.unwrap_or(20);
        let comparison = count("compare_doses", dose.compare_doses, 2..=3)?
            .map(|doses| Randomisation { doses: doses as usize, patients });
        if design == Waterfall && comparison.is_some() {
            let cause = "Waterfall selects a contour, and a comparison starts from one dose";
            return Err(Problem::new("compare_doses", cause, "Use boin-comb, or leave this out."));
        }
        let extra_safe = within("extra_safe", dose.extra_safe, 1.0, 0.7..=1.0)?;
        let usual_pending = if design == TiteCrm { 1.0 } else { 0.5 };
        Ok(Self {
            design,
            scale,
            target,
            boundaries: Boundaries::read(
                dose,
                target,
                scale,
                if design == BoinEt { 0.1 } else { 0.6 },
            )?,
            start: start.map_err(|problem| problem.at("start"))?,
            ladder,
            cohort_size,
            most_patients: most_patients(dose, cohort_size)?,
            titration: dose.titration == Some(true),
            window,
            response_window: days("response_window", dose.response_window, window)?,
            accrual,
            elimination: within(
                "elimination",
                dose.elimination,
                if own_table { 1.0 } else { 0.95 },
                0.7..=1.0,
            )?,
            fewest_to_eliminate: count(
                "eliminate_from",
                dose.eliminate_from,
                1..=limits::PATIENTS,
            )?
            .unwrap_or(3),
            extra_safe: (extra_safe < 1.0).then_some(extra_safe),
            stop_at: count("stop_at", dose.stop_at, 1..=limits::PATIENTS)?,
            bound_mtd: dose.bound_mtd == Some(true),
            select_untried: dose.select_untried == Some(true),
            most_pending: within("most_pending", dose.most_pending, usual_pending, 0.0..=1.0)?,
            wait_at_lowest: uses_pending(design) && dose.wait_at_lowest != Some(false),
            backfill,
            comparison,
            efficacy: Efficacy::read(dose)?,
        })
    }

    /// Six patients for each dose, or four for each pair, in whole cohorts.
    pub fn usual_patients(&self) -> u32 {
        let each = if self.ladder.is_grid() { 4 } else { 6 };
        let patients = (each * self.ladder.count() as u32).max(12);
        patients.next_multiple_of(self.cohort_size)
    }

    /// Each outcome that the design tells apart, with its letter or grade. A continuous score has
    /// no such list.
    pub fn outcomes(&self) -> Vec<(char, Outcome)> {
        let cell = |cell: usize| (Outcome::LETTERS[cell], Outcome::of_cell(cell));
        let grade = |grade: u8| (char::from(b'0' + grade), self.scale.graded(grade.into()));
        match self.scale {
            Scale::Continuous => Vec::new(),
            Scale::Graded(_) => (0..5).map(grade).collect(),
            Scale::Dlt if self.weighs_responses() => [1, 0, 2, 3].map(cell).into(),
            Scale::Dlt => [1, 3].map(cell).into(),
        }
    }

    /// Whether the escalation weighs responses.
    pub fn weighs_responses(&self) -> bool {
        weighs_responses(self.design)
    }

    /// Whether the design decides while outcomes are pending.
    pub fn uses_pending(&self) -> bool {
        uses_pending(self.design)
    }

    /// Whether any stage looks at responses.
    pub fn needs_responses(&self) -> bool {
        self.weighs_responses()
            || self.comparison.is_some()
            || self.backfill.is_some_and(|backfill| backfill.needs_response)
    }
}
