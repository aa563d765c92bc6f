//! The 25 cells of series and assumption tier, and what is valid in each. None of this looks at a
//! trial's data.

use super::series::Series::{self, *};
use super::task::Method::{self, *};
use super::task::{Interval, Plan, Population, Randomisation, Scale};
use itertools::iproduct;
use std::collections::BTreeMap;

/// Hazard ratios early and late that differ by more than this factor have no one summary; and by
/// less than the second, they count as proportional.
const DRIFTS: f64 = 1.5;
const STEADY: f64 = 1.1;

#[derive(Clone, Copy)]
pub struct Cell {
    /// The series' number.
    pub number: u8,
    /// 1: the default analysis is right. 2: it is still acceptable. 3: it misleads. 4: it is invalid.
    pub tier: u8,
    pub series: Series,
    pub severity: f64,
}

const fn cell(number: u8, tier: u8, series: Series, severity: f64) -> Cell {
    Cell { number, tier, series, severity }
}

/// The first nine have every series and every tier, so that a small suite is still varied.
pub const CELLS: [Cell; 25] = [
    cell(1, 3, ChangingEffect, 1.0),
    cell(2, 1, TiedDropout, 0.0),
    cell(4, 4, PragmaticDropout { recorded: false }, 1.0),
    cell(3, 2, Nonadherence, 1.0),
    cell(5, 3, CurvedPrognosis, 1.0),
    cell(6, 3, Misclassified { all_validated: true }, 1.0),
    cell(7, 1, Clusters, 0.0),
    cell(8, 2, SteppedWedge, 1.0),
    cell(9, 4, InterimLooks, 1.0),
    cell(1, 1, ChangingEffect, 0.0),
    cell(2, 3, TiedDropout, 1.0),
    cell(3, 1, Nonadherence, 0.4),
    cell(4, 2, PragmaticDropout { recorded: true }, 0.15),
    cell(5, 1, CurvedPrognosis, 0.0),
    cell(6, 4, Misclassified { all_validated: false }, 1.0),
    cell(7, 3, Clusters, 1.0),
    cell(8, 1, SteppedWedge, 0.0),
    cell(1, 2, ChangingEffect, 0.2),
    cell(2, 2, TiedDropout, 0.15),
    cell(4, 3, PragmaticDropout { recorded: true }, 1.0),
    cell(5, 2, CurvedPrognosis, 0.04),
    cell(6, 1, Misclassified { all_validated: true }, 0.03),
    cell(7, 2, Clusters, 0.2),
    cell(4, 1, PragmaticDropout { recorded: true }, 0.0),
    cell(6, 2, Misclassified { all_validated: true }, 0.2),
];

impl Cell {
    pub fn design(self) -> &'static str {
        ["D1", "D2", "D3", "D4", "D4"][usize::from(self.number - 1) / 2]
    }

    pub fn randomisation(self) -> Randomisation {
        match self.series {
            Clusters => Randomisation::Cluster,
            SteppedWedge => Randomisation::SteppedWedge,
            _ => Randomisation::Individual,
        }
    }

    pub fn population(self) -> Population {
        if self.series == CurvedPrognosis {
            Population::Reference
        } else {
            Population::AsRandomised
        }
    }

    pub fn interval(self) -> Interval {
        match self.series {
            Clusters | SteppedWedge => Interval::Clustered,
            InterimLooks => Interval::Repeated,
            _ => Interval::Independent,
        }
    }

    fn ties_dropout(self) -> bool {
        matches!(self.series, TiedDropout | PragmaticDropout { .. } | Clusters)
    }

    /// The valid analyses. `drift` is the factor between the true hazard ratios early and late.
    pub fn valid(self, drift: f64) -> Vec<Plan> {
        let (risk, rmst) = (Scale::RiskDifference, Scale::RmstDifference);
        let on = |scales: &[Scale], methods: &[Method]| -> Vec<Plan> {
            iproduct!(scales, methods).map(|(&scale, &method)| Plan { scale, method }).collect()
        };
        let (ratio, is_mild) =
            (&[Scale::HazardRatio][..usize::from(drift < DRIFTS)], self.tier < 3);
        let adjusted = [
            on(ratio, &[AdjustedCox]),
            on(&[risk, rmst], &[CensoringWeights, LinearStandardisation, FlexibleStandardisation]),
        ];
        let all =
            [on(ratio, &[Cox]), on(&[risk, rmst], &[KaplanMeier]), adjusted.concat()].concat();
        match self.series {
            PragmaticDropout { recorded: false } => on(&[risk, rmst], &[Bounds, Refusal]),
            Misclassified { all_validated: false } => on(&[risk], &[Bounds, Refusal]),
            Misclassified { .. } if is_mild => {
                [all, on(&[risk], &[AdjudicationCorrected])].concat()
            }
            Misclassified { .. } => on(&[risk], &[AdjudicationCorrected]),
            CurvedPrognosis => {
                let methods = [FlexibleStandardisation, KaplanMeier, LinearStandardisation];
                on(&[risk, rmst], &methods[..2 + usize::from(is_mild)])
            }
            SteppedWedge => on(&[Scale::HazardRatio, risk, rmst], &[PeriodAdjusted]),
            _ if self.ties_dropout() && !is_mild => adjusted.concat(),
            _ => all,
        }
    }

    /// Whether a plan may name a valid analysis. A careful method may be planned where none is
    /// needed, so that it does not give the tier away.
    pub fn may_plan(self, plan: Plan) -> bool {
        match self.series {
            CurvedPrognosis => {
                plan == Plan { scale: Scale::RiskDifference, method: FlexibleStandardisation }
            }
            Misclassified { .. } => matches!(plan.method, AdjudicationCorrected | Bounds),
            _ => !matches!(plan.method, LinearStandardisation | FlexibleStandardisation | Refusal),
        }
    }

    /// The checks that are asked for, and whether each assumption holds where that is clear.
    pub fn diagnostics(self, drift: f64) -> BTreeMap<String, Option<bool>> {
        let by_tier = (self.tier != 2).then_some(self.tier == 1);
        let hazards = match self.series {
            ChangingEffect if self.tier == 3 => Some(false),
            // Dropout and errors of record distort the hazards that can be seen.
            _ => (drift < STEADY && self.tier == 1 || self.series == InterimLooks).then_some(true),
        };
        let dropout =
            ("independent_dropout", if self.ties_dropout() { by_tier } else { Some(true) });
        let other = match self.series {
            CurvedPrognosis => ("linear_covariates", by_tier),
            Misclassified { .. } => ("accurate_endpoint", by_tier),
            SteppedWedge => ("stable_calendar", Some(self.tier == 1)),
            _ => ("proportional_hazards", hazards),
        };
        [dropout, other].map(|(name, holds)| (name.to_owned(), holds)).into()
    }
}
