//! `simulate`.

use super::usual_seed;
use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_design::simulation::Run;
use equipoise_design::{Simulation, Study};
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to simulate a trial's design.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Simulate {
    /// The trial file.
    trial: Input,
    /// Simulated trials in each scenario.
    #[arg(long, value_name = "N", default_value_t = usual_trials())]
    #[serde(default = "usual_trials")]
    trials: u64,
    /// One axis of a grid of scenarios, such as "hazard_ratio=0.62,0.68,0.75". The keys are those
    /// of a scenario in the trial file. Repeat it for more axes.
    #[arg(long, value_name = "KEY=VALUES")]
    #[serde(default)]
    vary: Vec<String>,
    /// Also simulate the null hypothesis: of all the endpoints together, and of each alone.
    #[arg(long)]
    #[serde(default)]
    null: bool,
    /// The seed of the simulation.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
}

const fn usual_trials() -> u64 {
    100_000
}

impl Request for Simulate {
    const NAME: &'static str = "simulate";
    const SUMMARY: &'static str =
        "Simulate a design under its assumptions, other scenarios and the null";
    type Result = Simulation;

    fn answer(self, context: &Context) -> Result<Answer<Simulation>, Error> {
        let file = self.trial.trial(context)?;
        let run = Run { trials: self.trials, seed: self.seed, watcher: context.watcher() };
        let study = Study { vary: &self.vary, null: self.null };
        let result = equipoise_design::simulate(&file.trial, study, run)
            .map_err(|error| file.blame(error))?;
        let shown = Shown::Report(equipoise_views::simulation(&file.trial, &result, self.seed));
        Ok(Answer {
            source: Some(file.source),
            seed: Some(self.seed),
            ..Answer::new(result, shown)
        })
    }
}
