//! The `[accrual]` table.

use crate::{Date, Loss, Months, Positive, Rate};
use schemars::JsonSchema;
use serde::Deserialize;
use std::num::NonZeroU32;

/// How many patients enter, how fast, and how long they are followed.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accrual {
    /// Patients in all arms together. Leave it out to have it solved for.
    pub patients: Option<NonZeroU32>,
    /// The most patients that the search for a Simon design may use.
    pub max_patients: Option<NonZeroU32>,
    /// A steady enrolment rate, in all arms together.
    pub rate: Option<Rate>,
    /// Enrolment rates in turn. The last runs until enrolment ends.
    pub ramp: Option<Vec<RampPiece>>,
    /// How long enrolment lasts.
    pub duration: Option<Months>,
    /// The time from the last patient's entry to the final look.
    pub follow_up: Option<Months>,
    /// The time from the first patient's entry to the final look.
    pub trial_duration: Option<Months>,
    /// Loss to follow-up, the same in each arm.
    pub dropout: Option<Loss>,
    /// How simulated patients arrive; "poisson" by default.
    #[serde(default, deserialize_with = "crate::some_case")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub arrivals: Option<Arrivals>,
    /// The day that enrolment opens. With it, looks are also given as dates.
    pub start: Option<Date>,
}

/// One step of an enrolment ramp.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RampPiece {
    /// Patients enrolled in all arms together.
    pub rate: Option<Rate>,
    /// In place of `rate`: a weight, scaled so that the patients fit the duration.
    pub relative: Option<Positive>,
    /// How long the step lasts. The last step needs none.
    #[serde(rename = "for")]
    pub length: Option<Months>,
}

/// How simulated patients arrive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Arrivals {
    /// At random, as a Poisson process.
    #[default]
    Poisson,
    /// Evenly spaced, as in rpact.
    Even,
}
