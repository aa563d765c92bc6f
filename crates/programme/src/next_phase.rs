//! The next phase's trial: its file, its size, its cost and its assurance.

use crate::file::Phase;
use crate::outcome::{Outcome, in_words};
use crate::rule::Rule;
use crate::{Chances, Effect, Programme, Unit};
use equipoise_analysis::Belief;
use equipoise_design::Precision;
use equipoise_numerics::normal;
use equipoise_trial::wording::{percent, quoted, short, significant};
use equipoise_trial::{Problem, Source, Trial};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

/// A small trial may see no event, or nothing else. A risk is taken to be no nearer to 0 or 1.
const RAREST: f64 = 0.01;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NextPhase {
    pub phase: u8,
    pub patients: u64,
    /// Treated patients for each control.
    pub allocation: f64,
    /// The name of the trial file's endpoint.
    pub endpoint: String,
    /// The chance of a go at the target benefit; `null` if the phase does not judge efficacy.
    pub efficacy_power: Option<f64>,
    /// The chance of passing on safety with no excess of harm.
    pub safety_power: Option<f64>,
    /// The chance of a go on efficacy, over the evidence so far, discounted for selection.
    pub assurance: Option<f64>,
    /// The same with no discount.
    pub undiscounted_assurance: Option<f64>,
    /// The benefit that is expected after that discount.
    pub discounted_benefit: Option<f64>,
    /// What its rule on efficacy will do.
    pub chances: Vec<Chances>,
    pub cost: f64,
    /// What is then left of the budget.
    pub budget_left: Option<f64>,
    /// The text of `trial.toml`.
    pub trial_file: String,
}

/// What the next phase is planned from.
pub struct Outlook<'a> {
    pub programme: &'a Programme,
    pub candidate: &'a str,
    /// For efficacy and for harm: the control's risk or the standard deviation, if it was seen.
    pub spread: [Option<f64>; 2],
    pub benefit: Option<Effect>,
    pub spent: f64,
    /// In place of the size that the file gives.
    pub patients: Option<u64>,
}

/// One outcome's test, as a trial file states it.
struct Test<'a> {
    outcome: &'a Outcome,
    rule: Rule,
    keys: String,
}

impl<'a> Test<'a> {
    fn new(
        table: &str,
        outcome: &'a Outcome,
        rule: Rule,
        seen: Option<f64>,
    ) -> Result<Self, Problem> {
        let key = if outcome.unit() == Unit::Risk { "assumed_risk" } else { "assumed_sd" };
        let unknown = || {
            Problem::new(
                format!("{table}.{key}"),
                "the next phase cannot be sized without this",
                "State it, or give the nomination's record with --record.",
            )
        };
        let spread = outcome
            .assumed_risk
            .map(|own| own.0)
            .or(outcome.assumed_sd.map(|own| own.0))
            .or(seen)
            .ok_or_else(unknown)?;
        let difference = outcome.sign() * rule.truths[2] + 0.0;
        let effect = match outcome.unit() {
            Unit::Risk => {
                let control = short(spread.clamp(RAREST, 1.0 - RAREST), 4);
                format!(
                    "type = \"binary\"\ncontrol_rate = {control}\nexperimental_rate = {}",
                    short(control + difference, 9)
                )
            }
            Unit::Own => format!(
                "type = \"continuous\"\ndifference = {difference}\nsd = {}",
                significant(spread, 4)
            ),
        };
        let margin = if rule.go_above < 0.0 { "noninferiority" } else { "superiority" };
        let keys = [
            Some(format!("name = {}\n{effect}", quoted(&outcome.name))),
            Some(format!("better = \"{}\"", if outcome.sign() > 0.0 { "higher" } else { "lower" })),
            Some(format!("alpha_one_sided = {}", short(1.0 - rule.go, 9))),
            (rule.go_above != 0.0).then(|| format!("{margin}_margin = {}", rule.go_above.abs())),
            outcome.horizon.map(|own| format!("assessed_at = \"{}\"", in_words(own))),
        ];
        Ok(Self { outcome, rule, keys: keys.into_iter().flatten().join("\n") })
    }
}

impl Outlook<'_> {
    /// With no `patients`, the file asks for the phase's power.
    fn file(&self, phase: &Phase, test: &Test, patients: Option<u64>) -> String {
        let (control, candidate, number) = (&self.programme.control, self.candidate, phase.number);
        let accrual = [
            patients.map(|own| format!("patients = {own}\n")),
            phase.dropout.map(|own| format!("dropout = {}\n", own.0)),
        ];
        let power = patients
            .is_none()
            .then(|| format!("power = {}\n", phase.share(phase.power, [0.8, 0.9])));
        format!(
            "# Phase {number}, sized for the programme's rules on efficacy and on safety, whichever needs more.\n\
             format = 1\ntitle = {}\nphase = \"{number}\"\n\n\
             [[arm]]\nname = {}\nrole = \"control\"\n\n\
             [[arm]]\nname = {}\nrole = \"experimental\"\nallocation = {}\n\n\
             [accrual]\n{}\n[[endpoint]]\n{}\n{}",
            quoted(&format!("{candidate} against {control}")),
            quoted(control),
            quoted(candidate),
            phase.allocation.map_or(1.0, |own| own.0),
            accrual.into_iter().flatten().join(""),
            test.keys,
            power.unwrap_or_default(),
        )
    }

    /// The patients and the power.
    fn solved(
        &self,
        phase: &Phase,
        test: &Test,
        patients: Option<u64>,
    ) -> Result<(u64, f64), Problem> {
        let trial = Trial::read(&Source::new("trial.toml", self.file(phase, test, patients)));
        let plan = trial
            .map_err(|own| own.problem)
            .and_then(|own| equipoise_design::plan(&own))
            .map_err(|own| {
                let cause = format!(
                    "phase {} cannot be sized for {}: {}",
                    phase.number, test.outcome.name, own.cause
                );
                Problem::new(
                    "phase",
                    cause,
                    "Check the target, the limit on harm, the control's risk and any stated size.",
                )
            })?;
        Ok((plan.patients(), plan.driver_power(Precision::Power)))
    }

    fn budget_left(&self, phase: &Phase, patients: u64) -> Result<Option<f64>, Problem> {
        let own = self.programme.candidates.iter().find(|own| own.name == self.candidate);
        let other_costs = crate::file::amount(own.and_then(|own| own.development_cost));
        let Some(left) = self.programme.budget.map(|own| own.0 - self.spent - other_costs) else {
            return Ok(None);
        };
        let cost = phase.cost(patients);
        if cost <= left {
            return Ok(Some(left - cost));
        }
        let most = ((left - phase.cost(0)) / (phase.cost(1) - phase.cost(0))).floor();
        let mend = match most >= 4.0 {
            true => format!("Raise the budget, or accept less power with --patients {most}."),
            false => "Raise the budget.".to_owned(),
        };
        let cause = format!(
            "phase {} is over budget: its {patients} patients cost {cost:.0}, and {left:.0} is left",
            phase.number
        );
        Err(Problem::new("budget", cause, mend))
    }

    pub fn plan(&self, phase: &Phase) -> Result<NextPhase, Problem> {
        let Programme { efficacy, harm, .. } = self.programme;
        let of_efficacy = phase.judges_efficacy().then(|| {
            Test::new("efficacy", efficacy, Rule::of_efficacy(efficacy, phase), self.spread[0])
        });
        let of_harm = harm
            .as_ref()
            .map(|own| Test::new("harm", own, Rule::of_safety(own, phase), self.spread[1]));
        let tests = [of_efficacy.transpose()?, of_harm.transpose()?];
        let stated = self.patients.or(phase.patients.map(|own| own.get().into()));
        let mut sizes =
            tests.iter().flatten().map(|own| self.solved(phase, own, stated).map(|it| it.0));
        let patients = sizes.fold_ok(0, u64::max)?;
        let power = |at: usize| {
            tests[at]
                .as_ref()
                .map(|own| self.solved(phase, own, Some(patients)).map(|it| it.1))
                .transpose()
        };
        let (efficacy_power, safety_power) = (power(0)?, power(1)?);

        // The error that the design's power implies.
        let precision = tests[0].as_ref().zip(efficacy_power).map(|(Test { rule, .. }, power)| {
            let reach = normal::quantile(rule.go) + normal::quantile(power.min(1.0 - 1e-12));
            (*rule, (rule.truths[2] - rule.go_above) / reach.max(1e-3))
        });
        let assurance = |belief: fn(f64, f64) -> Belief| {
            let ((rule, se), known) = precision.zip(self.benefit)?;
            Some(
                belief(known.estimate, known.se)
                    .mean_of(|mean, sd| normal::cdf((mean - rule.cuts(se)[0]) / sd.hypot(se))),
            )
        };
        let first = tests
            .iter()
            .flatten()
            .next()
            .ok_or_else(|| Problem::new("phase", "this phase judges nothing", "Add [harm]."))?;
        Ok(NextPhase {
            phase: phase.number,
            patients,
            allocation: phase.allocation.map_or(1.0, |own| own.0),
            endpoint: first.outcome.name.clone(),
            efficacy_power,
            safety_power,
            assurance: assurance(Belief::shrunken),
            undiscounted_assurance: assurance(Belief::flat),
            discounted_benefit: self
                .benefit
                .map(|own| Belief::shrunken(own.estimate, own.se).mean_of(|mean, _| mean)),
            chances: precision.map(|(rule, se)| rule.chances(se)).unwrap_or_default(),
            cost: phase.cost(patients),
            budget_left: self.budget_left(phase, patients)?,
            trial_file: self.file(phase, first, Some(patients)),
        })
    }
}

impl NextPhase {
    /// A warning if a stated size gives less power than the phase asks for.
    pub(crate) fn shortfall(&self, phase: &Phase) -> Option<String> {
        let least = self.efficacy_power.into_iter().chain(self.safety_power).reduce(f64::min)?;
        let wanted = phase.share(phase.power, [0.8, 0.9]);
        (least < wanted - 0.02).then(|| {
            format!(
                "With {} patients, phase {} has a power of {}, not {}.",
                self.patients,
                self.phase,
                percent(least, 0),
                percent(wanted, 0)
            )
        })
    }
}
