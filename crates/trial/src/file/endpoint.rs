//! The `[[endpoint]]` tables.

use crate::prior::{Prediction, Prior};
use crate::{
    Amount, Either, Loss, Months, Number, Positive, Probability, Rate, ShareAt, Spending, Test,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, num::NonZeroU32};

/// One hazard ratio, or one for each period since randomisation.
pub type HazardRatio = Either<Positive, Vec<RatioPiece>>;
/// One hazard, or one for each period since randomisation.
pub type ControlHazard = Either<Rate, Vec<HazardPiece>>;

/// One hypothesis: an outcome, its assumed effect, and its share of alpha.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    /// A short name, such as "OS".
    pub name: String,
    /// The kind of outcome.
    #[serde(rename = "type", deserialize_with = "crate::any_case")]
    pub kind: Kind,
    /// The endpoint's own one-sided alpha. It may be 0 if another endpoint passes alpha to it.
    pub alpha_one_sided: Option<Probability>,
    /// In place of `alpha_one_sided`: twice as much, with symmetric bounds.
    pub alpha_two_sided: Option<Probability>,
    /// The power wanted. Leave it out to have it computed.
    pub power: Option<Probability>,
    /// The sizing method of a time-to-event endpoint, or the design of a single-arm trial.
    #[serde(default, deserialize_with = "crate::some_case")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// Which way is good: "lower" by default for hazards and counts, "higher" for the rest. A rate or
    /// a mean with a `noninferiority_margin` must state it.
    #[serde(default, deserialize_with = "crate::some_case")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub better: Option<Better>,
    /// How much worse is still acceptable: a ratio for hazards and counts, else a difference.
    pub noninferiority_margin: Option<Amount>,
    /// How much better must be shown: a ratio for hazards and counts, else a difference.
    pub superiority_margin: Option<Amount>,
    /// Where this endpoint's alpha goes once it is rejected: a name, or a share for each name.
    pub passes_alpha_to: Option<Either<String, BTreeMap<String, Probability>>>,
    /// The first look at which efficacy is tested, counted from 1.
    pub first_look: Option<NonZeroU32>,
    /// The last look at which efficacy is tested, counted from 1.
    pub last_look: Option<NonZeroU32>,
    /// This endpoint's alpha-spending function, if it differs from that of `[looks]`.
    pub spending: Option<Spending>,
    /// The columns for which `analyze` adjusts the planned analysis. The design ignores them.
    #[serde(default)]
    pub covariates: Vec<String>,

    /// Time-to-event: the prior.json of `evidence predict`, in place of a control arm and an
    /// effect. An effect stated beside it sizes the trial, and assurance still comes from the file.
    pub prediction: Option<Prediction>,
    /// Time-to-event: the control arm's median.
    pub control_median: Option<Months>,
    /// Time-to-event: the share of the control arm that is event-free at a time.
    pub control_survival: Option<ShareAt>,
    /// Time-to-event: the control hazard (of those not cured), constant or piecewise.
    pub control_hazard: Option<ControlHazard>,
    /// Time-to-event: a Weibull shape for the control arm. Above 1, the hazard rises.
    pub weibull_shape: Option<Positive>,
    /// Time-to-event: the share of the control arm that never has the event.
    pub cure_fraction: Option<Probability>,
    /// Time-to-event: the same for the experimental arm. The hazard ratio then covers the rest.
    pub experimental_cure_fraction: Option<Probability>,
    /// Time-to-event: experimental over control. Leave it out to have it solved for.
    pub hazard_ratio: Option<HazardRatio>,
    /// Time-to-event: in place of `hazard_ratio`, the median that the effect should give.
    pub experimental_median: Option<Months>,
    /// Time-to-event: the hazard ratio is 1 for this long after randomisation.
    pub delay: Option<Months>,
    /// Time-to-event: the test; "log-rank" by default.
    pub test: Option<Test>,
    /// Time-to-event: whether a log-rank test is stratified; by default it is, if there are strata.
    pub stratified: Option<bool>,
    /// Time-to-event: strata whose control arm or effect differs from the above.
    #[serde(default, rename = "stratum")]
    pub strata: Vec<EndpointStratum>,
    /// Time-to-event: an endpoint whose events also count here, as deaths do for PFS.
    pub includes_events_of: Option<String>,
    /// Time-to-event: control patients who switch to the experimental treatment.
    pub switching: Option<Switching>,

    /// Binary: the control arm's response rate.
    pub control_rate: Option<Probability>,
    /// Binary, single arm: the rate to rule out.
    pub historical_rate: Option<Probability>,
    /// Binary: the experimental arm's rate. Leave it out to have it solved for.
    pub experimental_rate: Option<Probability>,
    /// Continuous: experimental minus control. Leave it out to have it solved for.
    pub difference: Option<Number>,
    /// Continuous: the standard deviation in each arm.
    pub sd: Option<Positive>,
    /// Binary and continuous: how long after randomisation the outcome is known.
    pub assessed_at: Option<Months>,

    /// Count: the control arm's events for each patient.
    pub control_event_rate: Option<Rate>,
    /// Count: experimental over control. Leave it out to have it solved for.
    pub rate_ratio: Option<Positive>,
    /// Count: the variance is `mean + overdispersion * mean^2`. Poisson counts have 0.
    pub overdispersion: Option<Number>,
    /// Count: how long each patient is observed.
    pub exposure: Option<Months>,
}

impl Endpoint {
    /// The contents of the file that `prediction` names.
    pub fn prior(&self) -> Option<&Prior> {
        self.prediction.as_ref()?.prior.as_deref()
    }
}

/// The kind of outcome.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    TimeToEvent,
    Binary,
    Continuous,
    Count,
}

/// How a trial is sized.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Events from the log hazard ratio, as in rpact and East. The default for proportional
    /// hazards.
    Schoenfeld,
    /// Separate null and alternative variances, as in gsDesign.
    LachinFoulkes,
    /// The test's mean and variance, integrated over follow-up. The default for any other hazards.
    Lakatos,
    /// Single arm: one stage, exact binomial test. The default.
    Exact,
    /// Single arm: the two-stage design with the fewest expected patients if the drug is inactive.
    SimonOptimal,
    /// Single arm: the two-stage design with the smallest total.
    SimonMinimax,
}

/// Which way an outcome is good.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    Higher,
    Lower,
}

/// The hazard ratio in one period since randomisation.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RatioPiece {
    /// Experimental over control.
    pub value: Positive,
    /// How long the period lasts. The last has no end.
    #[serde(rename = "for")]
    pub length: Option<Months>,
}

/// The control hazard in one period since randomisation.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HazardPiece {
    /// The hazard.
    pub rate: Option<Rate>,
    /// In place of `rate`: the median that this hazard would give if it lasted.
    pub median: Option<Months>,
    /// How long the period lasts. The last has no end.
    #[serde(rename = "for")]
    pub length: Option<Months>,
}

/// What differs in one stratum.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EndpointStratum {
    /// The name of a `[[stratum]]`.
    pub name: String,
    /// The control median in this stratum.
    pub control_median: Option<Months>,
    /// The share of this stratum's controls that is event-free at a time.
    pub control_survival: Option<ShareAt>,
    /// The control hazard in this stratum.
    pub control_hazard: Option<ControlHazard>,
    /// The hazard ratio in this stratum.
    pub hazard_ratio: Option<HazardRatio>,
}

/// Control patients who switch to the experimental treatment.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Switching {
    /// The endpoint whose event, such as progression, is the moment of switching.
    pub after: Option<String>,
    /// In place of `after`: switching at a steady pace, such as "20% by 12 months".
    pub rate: Option<Loss>,
    /// The share of control patients who switch when that moment comes; all by default.
    pub share: Option<Probability>,
    /// The hazard after switching over that without; by default the endpoint's last hazard ratio.
    pub hazard_ratio: Option<Positive>,
}

impl Endpoint {
    /// Whether `better` is left out, and the assumed effect goes against its default.
    pub fn assumes_the_unusual_way(&self) -> bool {
        let rates = self.control_rate.zip(self.experimental_rate);
        let medians = self.control_median.zip(self.experimental_median);
        let is_harm = rates.is_some_and(|(control, own)| own.0 < control.0)
            || medians.is_some_and(|(control, own)| own.0 < control.0)
            || self.difference.is_some_and(|own| own.0 < 0.0)
            || self.rate_ratio.is_some_and(|own| own.0 > 1.0)
            || matches!(self.hazard_ratio, Some(Either::One(own)) if own.0 > 1.0);
        is_harm && self.better.is_none() && self.noninferiority_margin.is_none()
    }

    /// A warning, for a rate or a mean of which nothing shows the good way.
    pub fn assumed_direction(&self) -> Option<String> {
        let is_shown =
            self.better.is_some() || self.experimental_rate.is_some() || self.difference.is_some();
        (matches!(self.kind, Kind::Binary | Kind::Continuous) && !is_shown).then(|| {
            format!(
                "A higher value of {} is taken to be good. If it is not, write better = \"lower\".",
                self.name
            )
        })
    }

    /// Refuses a margin on a difference whose good side is not stated. The assumed effect is then
    /// usually none, so nothing else would show that the wrong side is tested.
    pub fn check_direction(&self) -> Result<(), crate::Problem> {
        let is_difference = matches!(self.kind, Kind::Binary | Kind::Continuous);
        if !is_difference || self.noninferiority_margin.is_none() || self.better.is_some() {
            return Ok(());
        }
        Err(crate::Problem::new(
            "noninferiority_margin",
            "this margin does not say which way is worse",
            "Add better = \"higher\" for an outcome such as cure, or better = \"lower\" for one such \
             as failure.",
        ))
    }
}
