//! One effect, by one method.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The summary that compares the arms: treated minus control, or treated over control.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Estimand {
    /// Conditional on any covariates and strata; cause-specific if events compete.
    HazardRatio,
    /// In the mean time free of the event, up to the horizon.
    RmstDifference,
    RmstRatio,
    /// In the share with the event by the horizon, or with a binary outcome.
    RiskDifference,
    RiskRatio,
    /// A risk difference averaged over the covariates of a stated population.
    #[value(alias = "standardized-risk-difference")]
    #[serde(alias = "standardized-risk-difference")]
    StandardisedRiskDifference,
    /// Fine and Gray's, for an event that others compete with.
    SubdistributionHazardRatio,
    /// Marginal, for a binary outcome.
    OddsRatio,
    MeanDifference,
    /// Of counts.
    RateRatio,
}

impl Estimand {
    pub fn is_ratio(self) -> bool {
        use Estimand::*;
        !matches!(
            self,
            RmstDifference | RiskDifference | StandardisedRiskDifference | MeanDifference
        )
    }

    pub fn is_rmst(self) -> bool {
        matches!(self, Self::RmstDifference | Self::RmstRatio)
    }

    pub fn is_hazard(self) -> bool {
        matches!(self, Self::HazardRatio | Self::SubdistributionHazardRatio)
    }

    /// Its name within a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::HazardRatio => "hazard ratio",
            Self::RmstDifference => "difference in restricted mean survival time",
            Self::RmstRatio => "ratio of restricted mean survival times",
            Self::RiskDifference => "risk difference",
            Self::RiskRatio => "risk ratio",
            Self::StandardisedRiskDifference => "standardised risk difference",
            Self::SubdistributionHazardRatio => "subdistribution hazard ratio",
            Self::OddsRatio => "odds ratio",
            Self::MeanDifference => "difference in means",
            Self::RateRatio => "rate ratio",
        }
    }
}

/// How an effect is estimated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Cox,
    KaplanMeier,
    AalenJohansen,
    FineGray,
    /// A curve with inverse probability of censoring weights, from a model in each arm.
    CensoringWeights,
    /// Inverse probability of treatment weights.
    Iptw,
    /// Weights towards the patients who might have had either treatment.
    OverlapWeights,
    Aipw,
    /// Risks from one Cox model, averaged over patients.
    CoxStandardisation,
    /// The same from a model in each arm.
    CoxStandardisationByArm,
    /// The same from a model with splines in each arm.
    SplineStandardisation,
    /// Adjusted for calendar period, as a stepped wedge needs.
    PeriodAdjusted,
    /// Routine outcomes, corrected by an adjudicated sample.
    AdjudicationCorrected,
    Bounds,
    MiettinenNurminen,
    MantelHaenszel,
    LogisticStandardisation,
    /// Least squares; with no covariates, the t-test.
    Ancova,
    ClusterRobust,
    Gee,
    Mmrm,
    NegativeBinomial,
    /// With a robust standard error.
    Poisson,
}

/// What the data allow to be said.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Estimate,
    /// The effect is known only to lie in a range, however large the trial.
    Bounds,
    /// There is no number; `note` says why.
    None,
}

/// One effect, by one method.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Estimate {
    pub estimand: Estimand,
    pub method: Method,
    /// The method in words, with its conventions.
    pub description: String,
    pub answer: Answer,
    /// A ratio is not logged. `null` if there is none.
    pub estimate: Option<f64>,
    /// The confidence limits of the estimate, or those around the bounds.
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// Two-sided. After interim looks the interval is a repeated one, at this level overall.
    pub level: f64,
    pub unit: String,
    /// The standard error; of the logarithm, for a ratio.
    pub se: Option<f64>,
    /// The degrees of freedom, if the interval uses Student's t.
    pub df: Option<f64>,
    /// Two-sided, for no effect, and with no allowance for interim looks.
    pub p_value: Option<f64>,
    /// The least and the greatest effect that fit the data, before sampling error.
    pub bounds: Option<[f64; 2]>,
    /// In the unit of the data's times.
    pub horizon: Option<f64>,
    /// Each arm's risk or mean by this method, where it gives them.
    pub by_arm: Option<[f64; 2]>,
    pub patients: usize,
    /// Why there is no estimate, or what to bear in mind.
    pub note: Option<String>,
}

/// A term of a model, as a hazard ratio or an odds ratio for one unit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Coefficient {
    pub term: String,
    /// `null` if it is infinite, or cannot be told from the other terms.
    pub ratio: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub p_value: Option<f64>,
}

/// The comparison at one visit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Visit {
    pub visit: String,
    /// The patients seen.
    pub patients: [usize; 2],
    /// The least-squares means.
    pub means: [f64; 2],
    pub difference: f64,
    pub lower: f64,
    pub upper: f64,
    pub p_value: f64,
}
