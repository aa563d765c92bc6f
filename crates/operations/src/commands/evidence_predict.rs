//! `evidence predict`.

use super::usual_seed;
use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, seal};
use equipoise_evidence::file::{EvidenceFile, SizedOn};
use equipoise_evidence::predict::result::{NextTrial, Prediction};
use equipoise_evidence::predict::{Options, PRIOR_FILE, predict};
use equipoise_trial::prior::Prior;
use equipoise_trial::{Problem, Source, Trial};
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

/// A request to predict a new trial from past ones.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct EvidencePredict {
    /// The evidence file.
    evidence: Input,
    /// The draws of each of four chains. By default 1200, or more if convergence takes them.
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// Fit the model once: leave out no trial, and try no other prior.
    #[arg(long)]
    #[serde(default)]
    no_sensitivity: bool,
    /// The seed of the sampler, and of the simulation that checks the sized trial.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
}

impl EvidencePredict {
    /// Designs the trial of this file, as `design` would, and gives the design's warnings.
    fn size(
        &self,
        (trial_file, sized_on): (String, SizedOn),
        prior: &Prior,
        context: &Context,
    ) -> Result<Result<(NextTrial, Vec<String>), Problem>, Error> {
        let mut trial = match Trial::read(&Source::new("trial.toml", &trial_file)) {
            Ok(trial) => trial,
            Err(error) => return Ok(Err(error.problem)),
        };
        for prediction in trial.endpoints.iter_mut().flat_map(|endpoint| &mut endpoint.prediction) {
            // The prediction has its own warning of simulated patients.
            prediction.prior = Some(Arc::new(Prior { simulated_patients: false, ..prior.clone() }));
        }
        let design = match equipoise_design::design(&trial, None, self.seed, context.watcher()) {
            Ok(design) => design.result,
            Err(equipoise_design::Error::Input(problem)) => return Ok(Err(problem)),
            Err(equipoise_design::Error::Cancelled(_)) => return Err(Error::Cancelled),
        };
        let (last, endpoint) = (design.looks.last(), &design.endpoints[0]);
        let next = NextTrial {
            sized_on,
            patients: design.patients,
            events: last.and_then(|look| look.after_events),
            months: last.and_then(|look| look.month),
            power: endpoint.sized().power,
            simulated_power: endpoint.simulated_power,
            assurance: design.assurance.as_ref().map(|assurance| assurance.probability),
            trial_file,
        };
        Ok(Ok((next, design.warnings)))
    }
}

impl Request for EvidencePredict {
    const NAME: &'static str = "evidence_predict";
    const SUMMARY: &'static str =
        "Pool past trials, predict a new one in its own population, and size it";
    type Result = Prediction;

    fn answer(self, context: &Context) -> Result<Answer<Prediction>, Error> {
        let source =
            self.evidence.source::<equipoise_evidence::file::EvidenceFile>("evidence", context)?;
        let file = EvidenceFile::read(&source)?;
        let reading = equipoise_table::Options { header_optional: true, ..Default::default() };
        let open =
            |path: &str| Input::Path(self.evidence.beside(path)).table(path, &reading, context);
        let options =
            Options { draws: self.draws, sensitivity: !self.no_sensitivity, seed: self.seed };
        let mut result = predict(&file, &open, options, context.watcher()).map_err(|error| match error {
            equipoise_evidence::Error::Input(problem) => source.locate(problem).into(),
            equipoise_evidence::Error::Cancelled(_) => Error::Cancelled,
            unconverged => Error::Failed(format!(
                "{unconverged}. So there is no result. Try more --draws, another --seed, or fewer \
                 characteristics in the target's population"
            )),
        })?;
        let mut files = Vec::new();
        let trial_file =
            result.trial_file(&file.design).map_err(|problem| source.locate(problem))?;
        if let Some((prior, trial_file)) = result.prior.as_ref().zip(trial_file) {
            let json = serde_json::to_vec(prior).map_err(Error::failed)?;
            let sealed = seal::sealed(&trial_file.0);
            files.push(File::new(PRIOR_FILE, json));
            match self.size(trial_file, prior, context)? {
                Ok((next, warnings)) => {
                    let warnings = warnings.iter().map(|said| format!("The sized trial: {said}"));
                    result.warnings.extend(warnings);
                    files.push(File { editable: true, ..File::new("trial.toml", sealed) });
                    result.next_trial = Some(next);
                }
                Err(problem) => result.no_next_trial = Some(result.why_unsized(&problem)),
            }
        } else {
            result.no_next_trial =
                Some("No trial is sized, since the control arm's hazard is unknown.".to_owned());
        }
        let shown = Shown::Report(equipoise_views::prediction(&result, self.seed));
        Ok(Answer {
            files,
            withdrawn: result.no_next_trial.iter().map(|_| "trial.toml").collect(),
            warnings: result.warnings.clone(),
            source: Some(source),
            seed: Some(self.seed),
            ..Answer::new(result, shown)
        })
    }
}
