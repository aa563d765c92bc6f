//! `design`.

use super::usual_seed;
use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use equipoise_design::result::DesignResult;
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to design a trial.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// The trial file.
    trial: Input,
    /// Simulated trials under each hypothesis. By default 50000, or fewer for over 1000 patients.
    #[arg(long, value_name = "N")]
    trials: Option<u64>,
    /// The seed of the simulation.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
}

impl Request for Design {
    const NAME: &'static str = "design";
    const SUMMARY: &'static str = "Size a trial, find its bounds, and check them by simulation";
    type Result = DesignResult;

    fn answer(self, context: &Context) -> Result<Answer<DesignResult>, Error> {
        let file = self.trial.trial(context)?;
        let design =
            equipoise_design::design(&file.trial, self.trials, self.seed, context.watcher())
                .map_err(|error| file.blame(error))?;
        let shown = Shown::Report(equipoise_views::design(&file.trial, &design, self.seed));
        Ok(Answer {
            files: vec![File::new("design.R", equipoise_views::r_script(&design))],
            warnings: design.result.warnings.clone(),
            source: Some(file.source),
            seed: Some(self.seed),
            ..Answer::new(design.result, shown)
        })
    }
}
