//! A value for each of a programme's two outcomes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// For efficacy and for harm; `null` where there is none.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "ByOutcome_{T}")]
pub struct Sides<T> {
    pub efficacy: Option<T>,
    pub harm: Option<T>,
}

impl<T> From<[Option<T>; 2]> for Sides<T> {
    fn from([efficacy, harm]: [Option<T>; 2]) -> Self {
        Self { efficacy, harm }
    }
}

impl<T> Sides<T> {
    /// Efficacy first.
    pub fn both(self) -> [Option<T>; 2] {
        [self.efficacy, self.harm]
    }
}
