//! What a design would do, set out before the trial: decision tables and pathways.

mod efficacy;
mod pathways;
mod pending;
mod read;
mod rows;

pub use efficacy::EfficacyRow;
pub use pathways::{Cohort, Pathway};
pub use pending::PendingRow;
pub use rows::{DecisionTable, Row};

use crate::conduct::Log;
use crate::designs::boin_et;
use crate::designs::skeleton::{self, Curve};
use crate::limits;
use crate::plan::Scale;
use crate::plan::check::count;
use crate::protocol::{OPTIMUS, Protocol};
use crate::rule::Move;
use crate::simulate::DoseSimulation;
use equipoise_trial::Problem;
use equipoise_trial::dose::{Design, Dose};
use schemars::JsonSchema;
use serde::Serialize;

/// What a cell of a table says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    Escalate,
    Stay,
    DeEscalate,
    /// De-escalate, and never give this dose or a higher one again.
    Eliminate,
    /// Never give this dose again, for too few responses.
    Futile,
    Wait,
    /// Escalate if the next dose is untried; otherwise take the best responding neighbour.
    BestNeighbour,
}

impl From<Move> for Entry {
    fn from(way: Move) -> Self {
        match way {
            Move::Down => Self::DeEscalate,
            Move::Stay => Self::Stay,
            Move::Up => Self::Escalate,
        }
    }
}

/// The boundaries of a design of the BOIN family.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Boundaries {
    /// Escalate at or below this.
    pub escalate: f64,
    /// De-escalate at or above this.
    pub deescalate: f64,
    /// BOIN-ET: stay above this response rate.
    pub response: Option<f64>,
}

/// A design, set out for a protocol.
#[derive(Debug, Serialize, JsonSchema)]
pub struct DoseTables {
    pub design: Design,
    pub cohort_size: u32,
    /// Each dose's level, such as "2", or "1.2" for a pair.
    pub labels: Vec<String>,
    pub boundaries: Option<Boundaries>,
    /// The prior DLT rates of CRM and iBOIN.
    pub skeleton: Option<Vec<f64>>,
    /// One table for all doses, or iBOIN's for each. A model has none.
    pub tables: Vec<DecisionTable>,
    /// TITE-BOIN's table.
    pub pending: Vec<PendingRow>,
    /// The table of a design that weighs responses.
    pub efficacy: Vec<EfficacyRow>,
    /// Every way in which the next cohorts may go (Yap and others, 2017).
    pub pathways: Vec<Pathway>,
    /// The dose-finding section of a protocol.
    pub protocol: Vec<String>,
    /// What the FDA expects, if the plan ends at the MTD.
    pub optimus: Option<&'static str>,
    /// The operating characteristics, if the trial file has scenarios.
    pub simulation: Option<DoseSimulation>,
    pub warnings: Vec<String>,
}

/// How far the tables go.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// The most patients at one dose.
    pub up_to: Option<u32>,
    /// The cohorts of a pathway.
    pub ahead: Option<u32>,
}

/// The tables of a protocol, with the pathways that go on from `log`.
pub fn tables(
    protocol: &Protocol,
    dose: &Dose,
    log: &Log,
    extent: Extent,
) -> Result<DoseTables, Problem> {
    use Design::*;
    let (plan, design) = (&protocol.plan, protocol.plan.design);
    // The tables with a third way in grow with the cube of the patients.
    const MOST_IN_THREE_WAYS: u32 = 36;
    let has_three_ways = design == TiteBoin || plan.weighs_responses();
    let limit = if has_three_ways { MOST_IN_THREE_WAYS } else { limits::PATIENTS };
    let up_to = count("--up-to", extent.up_to, 1..=limit)?;
    let most = up_to.or(plan.most_patients).unwrap_or(6);
    let sizes = |usual: u32| {
        let most = up_to.unwrap_or(usual.min(most).max(plan.cohort_size)).min(MOST_IN_THREE_WAYS);
        (1..)
            .map(|cohorts| cohorts * plan.cohort_size)
            .take_while(move |&patients| patients <= most)
    };
    let boin_et =
        (design == BoinEt).then(|| boin_et::BoinEt::new(&mut plan.clone(), dose)).transpose()?;
    let has_boundaries = matches!(
        design,
        Boin | TiteBoin | Gboin | BoinComb | Waterfall | BoinEt | Boin12 | TiteBoin12 | Uboin
    );
    let curve = if design == Iboin { Curve::Empiric } else { Curve::read(dose) };
    Ok(DoseTables {
        design,
        cohort_size: plan.cohort_size,
        labels: plan.ladder.all().iter().map(|dose| plan.ladder.label(dose)).collect(),
        boundaries: has_boundaries.then(|| Boundaries {
            escalate: plan.boundaries.escalate,
            deescalate: plan.boundaries.deescalate,
            response: boin_et.as_ref().map(|own| own.response_boundary),
        }),
        skeleton: matches!(design, Crm | TiteCrm | Iboin)
            .then(|| skeleton::read(plan, dose, curve))
            .transpose()?,
        tables: rows::tables(protocol, if design == ThreePlusThree { 6 } else { most }),
        pending: if design == TiteBoin {
            pending::rows(protocol, dose, sizes(15))
        } else {
            Vec::new()
        },
        efficacy: efficacy::rows(protocol, boin_et.as_ref(), sizes(9)),
        pathways: match plan.scale {
            Scale::Continuous => Vec::new(),
            _ => pathways::pathways(protocol, log, count("--ahead", extent.ahead, 0..=12)?)?,
        },
        protocol: protocol.paragraphs(),
        optimus: protocol.ends_at_mtd().then_some(OPTIMUS),
        simulation: None,
        warnings: protocol.assumptions(dose),
    })
}
