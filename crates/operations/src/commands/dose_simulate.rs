//! `dose simulate`.

use super::usual_seed;
use crate::dose_input::{DoseInput, study};
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::response::Answer;
use crate::{Context, Error};
use equipoise_dose::Purpose;
use equipoise_dose::simulate::{DoseSimulation, Method, Study, USUAL_TRIALS, simulate};
use equipoise_trial::dose::{Dose, DoseScenario, Facts, Steepness};
use equipoise_trial::{Doses, Either, Positive, Probability, Problem, Rates};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::Value;

/// A request for the operating characteristics of phase I designs.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct DoseSimulate {
    /// A trial file with a [dose] table. Flags replace its keys.
    trial: Option<Input>,
    /// A scenario's true DLT rates, such as 0.05,0.1,0.2,0.3. Repeat it for more. A combination
    /// ends each level of drug A with a semicolon. By default, scenarios are generated.
    #[arg(long, value_name = "RATES", allow_hyphen_values = true)]
    #[serde(default, deserialize_with = "scenarios")]
    #[schemars(with = "Either<Rates, Vec<Rates>>", skip_serializing_if = "Vec::is_empty")]
    true_dlt: Vec<Rates>,
    /// The true response rates, of all scenarios or of each in turn.
    #[arg(long, value_name = "RATES", allow_hyphen_values = true)]
    #[serde(default, deserialize_with = "scenarios")]
    #[schemars(with = "Either<Rates, Vec<Rates>>", skip_serializing_if = "Vec::is_empty")]
    true_response: Vec<Rates>,
    /// Add this many random scenarios.
    #[arg(long, value_name = "N", default_value_t)]
    #[serde(default)]
    random: u32,
    /// How fast toxicity rises in generated scenarios; "moderate" by default.
    #[arg(long, ignore_case = true)]
    steepness: Option<Steepness>,
    /// The share of DLTs and responses that come in the second half of their window; 50% by default.
    #[arg(long, value_name = "SHARE")]
    late: Option<Probability>,
    /// The odds ratio between a patient's response and DLT; 1 by default.
    #[arg(long, value_name = "RATIO")]
    odds_ratio: Option<Positive>,
    /// Simulate this many trials in each scenario. By default every path is enumerated where they
    /// are few enough, and 10,000 trials are simulated elsewhere.
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    /// Enumerate every path, even if that takes a gigabyte.
    #[arg(long)]
    #[serde(default)]
    exact: bool,
    /// A decision table of your own, to run beside any designs that --design names.
    #[arg(long, value_name = "FILE")]
    table: Option<Input>,
    /// The seed of the simulation.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    dose: Dose,
}

/// Reads one scenario's rates, or a list of several.
fn scenarios<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Rates>, D::Error> {
    let is_scenario =
        |own: &Value| own.is_array() || own.as_str().is_some_and(|text| text.contains(','));
    let each = match Value::deserialize(from)? {
        Value::Array(each) if each.iter().all(is_scenario) => each,
        Value::Null => Vec::new(),
        only => vec![only],
    };
    each.into_iter().map(|own| Rates::deserialize(own).map_err(D::Error::custom)).collect()
}

impl DoseSimulate {
    /// The scenarios that the flags state.
    fn scenarios(&self) -> Result<Option<Vec<DoseScenario>>, Problem> {
        let (dlts, responses) = (&self.true_dlt, &self.true_response);
        if responses.len() > dlts.len() || (2..dlts.len()).contains(&responses.len()) {
            let cause = "the response rates do not match the scenarios of --true-dlt";
            return Err(Problem::new(
                "--true-response",
                cause,
                "Give them once, or once for each.",
            ));
        }
        let scenario = |(at, dlt): (usize, &Rates)| DoseScenario {
            dlt: Some(dlt.clone()),
            response: responses.get(at).or(responses.first()).cloned(),
            ..DoseScenario::default()
        };
        Ok((!dlts.is_empty()).then(|| dlts.iter().enumerate().map(scenario).collect()))
    }
}

/// The doses that the first scenario has rates for.
fn doses_of(dose: &Dose) -> Option<Doses> {
    let Rates(rows) = dose.scenario.as_ref()?.first()?.dlt.as_ref()?;
    let columns = rows.first()?.len();
    Some(if rows.len() == 1 { Doses::Count(columns) } else { Doses::Grid(rows.len(), columns) })
}

impl Request for DoseSimulate {
    const NAME: &'static str = "dose_simulate";
    const SUMMARY: &'static str = "Compare phase I designs on the same simulated patients";
    type Result = DoseSimulation;

    fn answer(self, context: &Context) -> Result<Answer<DoseSimulation>, Error> {
        let method = match (self.trials, self.exact) {
            (None, false) => Method::ExactOr(USUAL_TRIALS),
            (None, true) => Method::Exact,
            (Some(trials), false) => Method::Simulate(trials),
            (Some(_), true) => {
                return Err(Problem::new(
                    "--exact",
                    "an enumeration has no trials",
                    "Give --exact or --trials.",
                )
                .into());
            }
        };
        let facts = Facts { steepness: self.steepness, ..Facts::default() }
            .over(self.dose.facts.clone().unwrap_or_default());
        let flags = Dose { scenario: self.scenarios()?, facts: Some(facts), ..Dose::default() }
            .over(self.dose);
        let mut input = DoseInput::read(self.trial.as_ref(), flags, context)?
            .with_table(self.table.as_ref(), context)?;
        input.dose.doses = input.dose.doses.take().or(doses_of(&input.dose));
        let study = Study {
            random: self.random,
            late: self.late,
            odds_ratio: self.odds_ratio,
            ..study(method, self.seed, context)
        };
        let protocols = input.protocols(Purpose::Planning)?;
        let mut result =
            simulate(&protocols, &input.dose, &study).map_err(|error| input.blame(error))?;
        result.warnings.extend(input.doubts());
        let is_random = self.random > 0 || result.designs.iter().any(|own| own.trials.is_some());
        let (warnings, seed) = (result.warnings.clone(), is_random.then_some(self.seed));
        let document = equipoise_views::dose::simulation(input.title(), &result, seed);
        Ok(input.answer(result, document, warnings, seed))
    }
}
