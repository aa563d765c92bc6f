//! The `[looks]` table.

use crate::{Amount, Date, Either, Months, Number, Positive, Probability, Spending};
use schemars::JsonSchema;
use serde::Deserialize;
use std::num::NonZeroU32;

/// When the data are analysed. Give one of `information`, `events`, `patients`, `times` or `dates`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Looks {
    /// The endpoint that times the looks and bears the futility rule; the first by default.
    pub driven_by: Option<String>,
    /// Each look's share of the final events or patients, ending with 1.
    pub information: Option<Vec<Probability>>,
    /// The events at each look; or the final count alone, which `information` may divide.
    pub events: Option<Either<NonZeroU32, Vec<NonZeroU32>>>,
    /// The patients who have reached their assessment at each look.
    pub patients: Option<Vec<NonZeroU32>>,
    /// Each look's time since enrolment opened.
    pub times: Option<Vec<Months>>,
    /// Each look's date. This needs `accrual.start`.
    pub dates: Option<Vec<Date>>,
    /// Count only the events in this stratum towards a look.
    pub stratum: Option<String>,
    /// Earliest and latest times for looks that wait for events or patients.
    #[serde(default)]
    pub calendar: Vec<CalendarLimit>,
    /// The alpha-spending function; "obrien-fleming" by default.
    pub spending: Option<Spending>,
    /// In place of `spending`: the driving endpoint's efficacy bound at each look.
    pub efficacy_z: Option<Vec<Number>>,
    /// Futility rules at chosen interim looks.
    #[serde(default)]
    pub futility: Vec<FutilityRule>,
    /// In place of `futility`: a beta-spending function over all the interim looks.
    pub futility_spending: Option<Spending>,
    /// Whether the efficacy bounds may count on futility being obeyed; false by default.
    pub binding: Option<bool>,
}

/// Limits on the time of one look, counted from the opening of enrolment.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CalendarLimit {
    /// The look, counted from 1.
    pub look: NonZeroU32,
    /// The look waits until this time, even if its events have come.
    pub not_before: Option<Months>,
    /// The look happens at this time, even if its events have not come.
    pub not_after: Option<Months>,
}

/// Stop for futility at one look if the result is no better than this. Give one threshold.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FutilityRule {
    /// The look, counted from 1.
    pub look: NonZeroU32,
    /// The observed hazard ratio.
    pub hazard_ratio: Option<Positive>,
    /// The observed rate ratio.
    pub rate_ratio: Option<Positive>,
    /// The observed difference in means or rates, experimental minus control.
    pub difference: Option<Amount>,
    /// The test statistic; positive means benefit.
    pub z: Option<Number>,
    /// The chance of a win at a later look if the observed trend goes on.
    pub conditional_power: Option<Probability>,
}
