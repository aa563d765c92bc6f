//! The values that we get for a patient-level case, by key.

use super::prepared::Prepared;
use equipoise_estimators::Wald;
use equipoise_estimators::proportions::Ratio;
use serde_json::{Map, Value};

/// Computes one kind of case from its rows and its options.
pub type Fill = fn(&Prepared, &Value, &mut Got) -> anyhow::Result<()>;

pub const LEVEL: f64 = 0.95;
pub const ARMS: [&str; 2] = ["control", "treated"];

/// The values of a case, by key.
#[derive(Default)]
pub struct Got(pub Map<String, Value>);

impl Got {
    pub fn set(&mut self, key: impl Into<String>, value: impl Into<Value>) -> &mut Self {
        self.0.insert(key.into(), value.into());
        self
    }

    pub fn by_arm(&mut self, key: &str, values: [impl Into<Value>; 2]) -> &mut Self {
        ARMS.iter().zip(values).fold(self, |got, (arm, v)| got.set(format!("{arm}.{key}"), v))
    }

    pub fn limits(&mut self, key: &str, [lower, upper]: [impl Into<Value>; 2]) -> &mut Self {
        self.set(format!("{key}_lower"), lower).set(format!("{key}_upper"), upper)
    }

    pub fn wald(&mut self, key: &str, wald: Wald) -> &mut Self {
        self.set(key, wald.estimate).set(format!("{key}_se"), wald.se);
        self.limits(key, wald.interval(LEVEL)).set(format!("{key}_p"), wald.p())
    }

    pub fn ratio(&mut self, key: &str, ratio: Option<Ratio>) -> &mut Self {
        self.set(key, ratio.and_then(|ratio| ratio.estimate));
        self.limits(key, [ratio.map(|ratio| ratio.lower), ratio.and_then(|ratio| ratio.upper)])
    }
}
