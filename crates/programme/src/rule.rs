//! The rule of go, consider and stop (Lalonde and others, 2007), and its chances of error.
//!
//! Safety is the same rule on the opposite of the excess, with one bar.

use crate::file::Phase;
use crate::outcome::{Effect, Outcome};
use equipoise_numerics::normal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Light {
    Stop,
    Consider,
    Go,
}

/// A rule on a gain, which is good when it is large.
#[derive(Clone, Copy)]
pub struct Rule {
    /// The confidence that go needs in a gain over its bar.
    pub go: f64,
    pub go_above: f64,
    /// The confidence that stop needs in a gain under its bar.
    pub stop: f64,
    pub stop_below: f64,
    /// The gain at which a go is plainly wrong, one that is just enough, and one at which a stop is.
    pub truths: [f64; 3],
    /// What turns a gain into the effect that is reported.
    pub sign: f64,
}

/// What a rule does under one true effect.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Chances {
    pub truth: f64,
    pub go: f64,
    pub consider: f64,
    pub stop: f64,
}

/// Efficacy or safety, in one phase.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Judgement {
    pub light: Light,
    /// The benefit, or the excess of harm.
    pub effect: Effect,
    /// The control's risk or mean, and the candidate's.
    pub by_arm: [f64; 2],
    pub method: String,
    pub reason: String,
    /// The estimates that would have given a go and a stop, at this precision.
    pub go_at: f64,
    pub stop_at: f64,
    /// The chance of a go with no benefit, or with twice the excess that can be accepted.
    pub wrong_go: f64,
    /// The chance of a stop at the target benefit, or with no excess.
    pub wrong_stop: f64,
    pub chances: Vec<Chances>,
}

impl Rule {
    pub fn of_efficacy(outcome: &Outcome, phase: &Phase) -> Self {
        let (worthwhile, target) = (outcome.worthwhile(), outcome.target());
        Self {
            go: phase.share(phase.go, [0.8, 0.975]),
            go_above: phase.go_above.map_or(worthwhile, |own| own.value),
            stop: 1.0 - phase.share(phase.stop, [0.1, 0.025]),
            stop_below: phase
                .stop_below
                .map_or(if phase.number == 3 { worthwhile } else { target }, |own| own.value),
            truths: [0.0, worthwhile, target],
            sign: 1.0,
        }
    }

    pub fn of_safety(outcome: &Outcome, phase: &Phase) -> Self {
        let (sure, bar) = (phase.share(phase.safety, [0.9; 2]), -outcome.most_excess());
        Self {
            go: sure,
            go_above: bar,
            stop: sure,
            stop_below: bar,
            truths: [2.0 * bar, bar, 0.0],
            sign: -1.0,
        }
    }

    /// From the gain's lower limit at the confidence `go`, and its upper one at `stop`. A stop
    /// outweighs a go.
    pub fn light(&self, [lower, upper]: [f64; 2]) -> Light {
        match () {
            () if upper < self.stop_below => Light::Stop,
            () if lower >= self.go_above => Light::Go,
            () => Light::Consider,
        }
    }

    /// The least estimate that gives a go, and the one under which it is a stop.
    pub fn cuts(&self, se: f64) -> [f64; 2] {
        let stop = self.stop_below - normal::quantile(self.stop) * se;
        [stop.max(self.go_above + normal::quantile(self.go) * se), stop]
    }

    /// For an estimate that is normal with this error.
    pub fn chances(&self, se: f64) -> Vec<Chances> {
        let under = |truth: f64| {
            let [not_go, stop] = self.cuts(se).map(|cut| normal::cdf((cut - truth) / se));
            Chances {
                truth: self.sign * truth + 0.0,
                go: 1.0 - not_go,
                consider: not_go - stop,
                stop,
            }
        };
        self.truths.map(under).into()
    }
}
