//! The programme file: the rules, which are fixed before any data are seen.

use crate::outcome::Outcome;
use equipoise_trial::{
    Amount, InputError, Number, Positive, Probability, Problem, Source, name_key,
};
use itertools::{Itertools, chain};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

const FORMAT: u32 = 1;
const MOST_CANDIDATES: usize = 12;

/// A development programme.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Programme {
    /// The version of this file's format: 1.
    pub format: u32,
    pub title: Option<String>,
    /// The comparator, as the data's column of treatments names it.
    pub control: String,
    #[serde(deserialize_with = "equipoise_trial::any_case")]
    pub objective: Objective,
    /// The most that all the phases may cost together.
    pub budget: Option<Positive>,
    /// After an inconclusive phase, the assurance that the next must have to be worth running; 50%
    /// by default.
    pub least_assurance: Option<Probability>,
    #[serde(rename = "candidate")]
    pub candidates: Vec<Candidate>,
    pub columns: Columns,
    pub efficacy: Outcome,
    pub harm: Option<Outcome>,
    #[serde(default)]
    pub value: Worth,
    /// In order.
    #[serde(default, rename = "phase")]
    pub phases: Vec<Phase>,
}

/// What the best candidate has most of.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    /// Its benefit.
    Efficacy,
    /// Its benefit, less its weighted excess of harm.
    BenefitRisk,
    /// That in money, less its cost, for one patient.
    CostEffectiveness,
    /// That for all who would be treated, less the cost of developing it, which must fit the budget.
    NetValue,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ProgrammeCandidate")]
pub struct Candidate {
    pub name: String,
    /// What treating one patient costs, beyond the control.
    pub cost: Option<Number>,
    /// What developing it costs, beyond the phases' trials.
    pub development_cost: Option<Number>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Columns {
    /// The column of treatments, in the extract and in each phase.
    pub treatment: String,
    /// The column that identifies a patient, or "none". By default it is found by its name.
    pub subject: Option<String>,
    /// What bore on both the choice of treatment and the outcomes, in the extract.
    #[serde(default)]
    pub confounders: Vec<String>,
    /// Confounders whose numbers are only labels.
    #[serde(default)]
    pub categorical: Vec<String>,
    /// Confounders that are known, but are not in the extract. With any, nothing is nominated.
    #[serde(default)]
    pub unrecorded: Vec<String>,
}

/// What the outcomes are worth.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Worth {
    /// The units of benefit that one unit of harm cancels.
    pub harm_weight: Option<Positive>,
    /// The worth of one unit of benefit in one patient, such as one event prevented.
    pub benefit: Option<Positive>,
    /// The patients who would be treated after approval.
    pub patients: Option<Positive>,
}

/// One randomised trial, and the rule that follows it.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ProgrammePhase")]
pub struct Phase {
    /// 1, 2 or 3.
    pub number: u8,
    /// Whether efficacy is judged; by default in every phase but 1.
    pub efficacy: Option<bool>,
    /// Go needs this confidence in a benefit over `go_above`; 80% by default, and 97.5% in phase 3.
    pub go: Option<Probability>,
    /// By default the worthwhile benefit.
    pub go_above: Option<Amount>,
    /// Stop if the confidence in a benefit over `stop_below` is under this; 10% by default, and
    /// 2.5% in phase 3.
    pub stop: Option<Probability>,
    /// By default the target, and in phase 3 the worthwhile benefit.
    pub stop_below: Option<Amount>,
    /// The confidence with which harm must be within a limit to pass, or beyond one to fail; 90% by
    /// default.
    pub safety: Option<Probability>,
    /// The chance that it is sized to give of a go at the target, and of passing with no excess of
    /// harm; 80% by default, and 90% in phase 3.
    pub power: Option<Probability>,
    /// In place of the size that `power` gives.
    pub patients: Option<NonZeroU32>,
    /// Treated patients for each control; 1 by default.
    pub allocation: Option<Positive>,
    /// The share of patients whose outcome will not be known.
    pub dropout: Option<Probability>,
    pub fixed_cost: Option<Number>,
    pub patient_cost: Option<Number>,
}

pub fn amount(number: Option<Number>) -> f64 {
    number.map_or(0.0, |own| own.0)
}

impl Phase {
    pub fn judges_efficacy(&self) -> bool {
        self.efficacy.unwrap_or(self.number > 1)
    }

    /// A stated share, or else the usual one before phase 3 or in it.
    pub fn share(&self, stated: Option<Probability>, usual: [f64; 2]) -> f64 {
        stated.map_or(usual[usize::from(self.number == 3)], |own| own.0)
    }

    pub fn cost(&self, patients: u64) -> f64 {
        amount(self.fixed_cost) + amount(self.patient_cost) * patients as f64
    }

    fn check(&self, programme: &Programme) -> Result<(), Problem> {
        let ranges = [
            ("go", self.go, 0.51, 0.9999),
            ("stop", self.stop, 0.0001, 0.49),
            ("safety", self.safety, 0.51, 0.9999),
            ("power", self.power, 0.5, 0.999),
            ("dropout", self.dropout, 0.0, 0.9),
        ];
        if let Some((key, _, least, most)) =
            ranges.into_iter().find(|own| own.1.is_some_and(|it| !(own.2..=own.3).contains(&it.0)))
        {
            return Err(Problem::new(
                key,
                "this is out of range",
                format!("Give {least} to {most}."),
            ));
        } else if !self.judges_efficacy() && programme.harm.is_none() {
            return Err(Problem::new(
                "number",
                "this phase judges nothing",
                "Add a [harm] table, or write efficacy = true.",
            ));
        }
        for (key, bar) in [("go_above", self.go_above), ("stop_below", self.stop_below)] {
            bar.map(|own| programme.efficacy.amount(own).map_err(|it| it.at(key))).transpose()?;
        }
        if self.go_above.is_some_and(|own| !(0.0..programme.efficacy.target()).contains(&own.value))
        {
            return Err(Problem::new(
                "go_above",
                "no trial could be sized to pass this",
                "Give a benefit from 0 up to the target.",
            ));
        }
        not_negative([("fixed_cost", self.fixed_cost), ("patient_cost", self.patient_cost)])
    }
}

fn not_negative<const N: usize>(costs: [(&str, Option<Number>); N]) -> Result<(), Problem> {
    let negative = costs.into_iter().find(|own| amount(own.1) < 0.0);
    negative
        .map_or(Ok(()), |own| Err(Problem::new(own.0, "this cost is negative", "Give 0 or more.")))
}

impl Programme {
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let own: Self = source.parse_format(FORMAT, "equipoise init programme")?;
        own.check().map_err(|problem| source.locate(problem))?;
        Ok(own)
    }

    /// The control, and then the candidates.
    pub(crate) fn treatments(&self) -> Vec<String> {
        chain([&self.control], self.candidates.iter().map(|own| &own.name)).cloned().collect()
    }

    fn check_objective(&self) -> Result<(), Problem> {
        use Objective::*;
        let is_in_money = matches!(self.objective, CostEffectiveness | NetValue);
        let uncosted = self.candidates.iter().position(|own| own.cost.is_none());
        let lacking = [
            ("harm".to_owned(), self.objective == BenefitRisk && self.harm.is_none()),
            (
                "value.harm_weight".to_owned(),
                self.objective != Efficacy
                    && self.harm.is_some()
                    && self.value.harm_weight.is_none(),
            ),
            ("value.benefit".to_owned(), is_in_money && self.value.benefit.is_none()),
            (
                format!("candidate[{}].cost", uncosted.unwrap_or_default()),
                is_in_money && uncosted.is_some(),
            ),
            (
                "value.patients".to_owned(),
                self.objective == NetValue && self.value.patients.is_none(),
            ),
            ("budget".to_owned(), self.objective == NetValue && self.budget.is_none()),
        ];
        lacking.into_iter().find(|own| own.1).map_or(Ok(()), |(key, _)| {
            Err(Problem::new(
                key,
                "the objective needs this, and it is missing",
                "State it, or choose another objective.",
            ))
        })
    }

    fn check(&self) -> Result<(), Problem> {
        if !(1..=MOST_CANDIDATES).contains(&self.candidates.len()) {
            return Err(Problem::new(
                "candidate",
                "there are too few or too many",
                format!("List 1 to {MOST_CANDIDATES}."),
            ));
        } else if let Some(name) =
            self.treatments().iter().duplicates_by(|own| name_key(own)).next()
        {
            return Err(Problem::new(
                "candidate",
                format!("`{name}` is named twice"),
                "Give each treatment once.",
            ));
        }
        for (at, own) in self.candidates.iter().enumerate() {
            not_negative([("development_cost", own.development_cost)])
                .map_err(|it| it.within(&format!("candidate[{at}]")))?;
        }
        self.efficacy.check(false).map_err(|own| own.within("efficacy"))?;
        self.harm.iter().try_for_each(|own| own.check(true)).map_err(|own| own.within("harm"))?;
        self.check_objective()?;
        let mut last = 0;
        for (at, phase) in self.phases.iter().enumerate() {
            let within = |problem: Problem| problem.within(&format!("phase[{at}]"));
            if !(last + 1..=3).contains(&phase.number) {
                let mend = "List each of phases 1, 2 and 3 at most once, from the earliest.";
                return Err(within(Problem::new("number", "the phases are out of order", mend)));
            }
            phase.check(self).map_err(within)?;
            last = phase.number;
        }
        Ok(())
    }
}
