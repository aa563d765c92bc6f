//! `monitor`.

use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_design::monitor::{Monitoring, Observed};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to bring a design up to date with a running trial.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
#[command(allow_negative_numbers = true)]
pub struct Monitor {
    /// The trial file.
    trial: Input,
    /// The endpoint; by default the one that drives the looks.
    #[arg(long, value_name = "NAME")]
    endpoint: Option<String>,
    /// The running total of events at each look so far, such as 235,340.
    #[arg(long, value_name = "N", value_delimiter = ',', num_args = 1.., value_parser = count)]
    #[serde(default)]
    events: Vec<u64>,
    /// In place of events: the patients with an outcome at each look so far.
    #[arg(long, value_name = "N", value_delimiter = ',', num_args = 1.., value_parser = count)]
    #[serde(default)]
    patients: Vec<u64>,
    /// The test's z at each look so far, or at the latest. Positive means benefit.
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true)]
    #[serde(default)]
    z: Vec<f64>,
    /// In place of z: the rate ratio, or the difference (experimental minus control), from which z
    /// is approximated.
    #[arg(long, value_name = "X", value_delimiter = ',', allow_hyphen_values = true)]
    #[serde(default)]
    estimate: Vec<f64>,
    /// In place of z: the hazard ratio, from which the log-rank z is approximated.
    #[arg(long, value_name = "HR", value_delimiter = ',')]
    #[serde(default)]
    hazard_ratio: Vec<f64>,
    /// In a single-arm trial: the responses so far.
    #[arg(long, value_name = "N")]
    responses: Option<u64>,
    /// The clock by which alpha is spent: "information" (the default), "planned", "minimum",
    /// "calendar", or a fraction for each look so far, such as "0.55,0.8".
    #[arg(long, value_name = "CLOCK")]
    spending_time: Option<String>,
    /// Each look's observed information as a share of that planned for the last, where it does not
    /// follow from the counts.
    #[arg(long, value_name = "SHARE", value_delimiter = ',')]
    #[serde(default)]
    information: Vec<f64>,
    /// The one-sided alpha that the endpoint now holds, if others have passed it theirs.
    #[arg(long = "alpha-one-sided", value_name = "ALPHA")]
    alpha_one_sided: Option<f64>,
    /// The planned look that each look so far stands for, or 0 for an unplanned one. By default
    /// they are matched by their counts where those trigger the looks, and otherwise in turn.
    #[arg(long, value_name = "LOOK", value_delimiter = ',')]
    #[serde(default)]
    looks: Vec<usize>,
    /// The latest look is the final one, although the plan has more.
    #[arg(long = "final", conflicts_with = "interim")]
    #[serde(default, rename = "final")]
    is_final: bool,
    /// The latest look is an extra interim one, although the plan has no more.
    #[arg(long)]
    #[serde(default)]
    interim: bool,
    /// The month of each data cut since enrolment opened, or of the latest. It sets the forecast.
    #[arg(long, value_name = "MONTH", value_delimiter = ',')]
    #[serde(default)]
    months: Vec<f64>,
    /// In place of months: the date of each data cut, or of the latest, such as 2029-06-30.
    #[arg(long, value_name = "DATE", value_delimiter = ',')]
    #[serde(default)]
    dates: Vec<String>,
    /// The patients enrolled at the latest cut, for the forecast.
    #[arg(long, value_name = "N")]
    enrolled: Option<u64>,
}

/// A count in a list with commas, where "1,050" must not pass for two looks.
fn count(text: &str) -> Result<u64, &'static str> {
    let whole = text.trim().parse().ok().filter(|_| !text.starts_with('0'));
    whole.ok_or("write whole numbers above zero, with no thousands separator")
}

impl Request for Monitor {
    const NAME: &'static str = "monitor";
    const SUMMARY: &'static str =
        "Update the bounds at a look, with the outlook or the adjusted inference";
    type Result = Monitoring;

    fn answer(self, context: &Context) -> Result<Answer<Monitoring>, Error> {
        let file = self.trial.trial(context)?;
        if self.is_final && self.interim {
            return Err(Problem::new(
                "--final",
                "a look cannot be both final and interim",
                "Give one of them.",
            )
            .into());
        }
        let spending_time = self.spending_time.map(|clock| clock.parse()).transpose();
        let dates: Result<_, Problem> = self.dates.iter().map(|date| date.parse()).collect();
        let observed = Observed {
            endpoint: self.endpoint,
            events: self.events,
            patients: self.patients,
            z: self.z,
            estimate: self.estimate,
            hazard_ratio: self.hazard_ratio,
            responses: self.responses,
            information: self.information,
            spending_time: spending_time
                .map_err(|problem: Problem| problem.at("--spending-time"))?
                .unwrap_or_default(),
            alpha: self.alpha_one_sided,
            is_final: (self.is_final || self.interim).then_some(self.is_final),
            looks: self.looks,
            months: self.months,
            dates: dates.map_err(|problem| problem.at("--dates"))?,
            enrolled: self.enrolled,
        };
        let result = equipoise_design::monitor::monitor(&file.trial, &observed)
            .map_err(|problem| file.blame(problem))?;
        let shown = Shown::Report(equipoise_views::monitoring(&file.trial, &result));
        Ok(Answer {
            source: Some(file.source),
            warnings: result.warnings.clone(),
            ..Answer::new(result, shown)
        })
    }
}
