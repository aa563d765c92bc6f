//! `simulate`.

use super::usual_seed;
use crate::input::{Input, TrialFile};
use crate::operation::Request;
use crate::response::{Answer, Shown};
use crate::shard::{Job, Part, Parts};
use crate::{Context, Error};
use equipoise_design::simulation::Run;
use equipoise_design::{Simulation, Study, merge_parts, simulate, simulate_part};
use equipoise_trial::Shard;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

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
    /// Simulate one part, such as 2/8, for `merge` to put together.
    #[arg(long, value_name = "PART/PARTS")]
    shard: Option<Shard>,
}

const fn usual_trials() -> u64 {
    100_000
}

/// The simulation or, with `shard`, one part of it.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Simulated {
    Whole(Simulation),
    Part(Part),
}

/// What the trial file holds, with the priors that it names.
fn contents(file: &TrialFile) -> Vec<u8> {
    let priors =
        file.trial.endpoints.iter().filter_map(|own| own.prediction.as_ref()?.prior.as_deref());
    json!([file.source.text, priors.collect::<Vec<_>>()]).to_string().into()
}

impl Simulate {
    fn study(&self) -> Study<'_> {
        Study { vary: &self.vary, null: self.null }
    }

    fn shown(&self, file: TrialFile, result: Simulation) -> Answer<Simulation> {
        let shown = Shown::Report(equipoise_views::simulation(&file.trial, &result, self.seed));
        let (source, warnings) = (Some(file.source), result.warnings.clone());
        Answer { source, seed: Some(self.seed), warnings, ..Answer::new(result, shown) }
    }

    pub fn merged(parts: &Parts, context: &Context) -> Result<Answer<Simulation>, Error> {
        let own: Self = parts.job.request()?;
        let file = own.trial.trial(context)?;
        parts.job.check(&own.trial.name(), &contents(&file))?;
        let result = merge_parts(&file.trial, own.study(), own.trials, parts.pieces()?);
        let result = result.map_err(|error| file.blame(error))?;
        Ok(own.shown(file, result))
    }
}

impl Request for Simulate {
    const NAME: &'static str = "simulate";
    const SUMMARY: &'static str =
        "Simulate a design under its assumptions, other scenarios and the null";
    type Result = Simulated;

    fn answer(self, context: &Context) -> Result<Answer<Simulated>, Error> {
        let file = self.trial.trial(context)?;
        let run = Run { trials: self.trials, seed: self.seed, watcher: context.watcher() };
        let Some(shard) = self.shard else {
            let result = simulate(&file.trial, self.study(), run).map_err(|own| file.blame(own))?;
            return Ok(self.shown(file, result).of(Self::NAME, Simulated::Whole));
        };
        let pieces = simulate_part(&file.trial, self.study(), run, shard);
        let pieces = pieces.map_err(|own| file.blame(own))?;
        let Self { trial, trials, vary, seed, .. } = self;
        let request = json!({ "trial": trial.as_json()?, "trials": trials, "vary": vary, "null": self.null, "seed": seed });
        Job::new(Self::NAME, request, &contents(&file)).answer(shard, pieces, Simulated::Part)
    }
}
