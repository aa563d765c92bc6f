//! `evidence extract`.

use crate::input::Input;
use crate::operation::Request;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use equipoise_papers::result::Extraction;
use equipoise_papers::{extract, extract_with_model};
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to read a trial report.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct EvidenceExtract {
    /// The paper: a PDF, or JATS XML.
    paper: Input,
    #[command(flatten)]
    #[serde(default)]
    model: equipoise_llm::Settings,
}

impl Request for EvidenceExtract {
    const NAME: &'static str = "evidence_extract";
    const SUMMARY: &'static str = "Read a paper's arms, endpoints, results and baseline table";
    type Result = Extraction;

    fn answer(self, context: &Context) -> Result<Answer<Extraction>, Error> {
        let client = context.model(&self.model)?;
        let paper = self.paper.paper(context)?;
        let go_on = |done, total| context.asking(done, total);
        let result = match &client {
            Some(client) => extract_with_model(&paper, client, &go_on)?,
            None => extract(&paper),
        };
        if context.watcher().cancelled() {
            return Err(Error::Cancelled);
        }
        let facts = [
            result.registrations.len(),
            result.arms.len(),
            result.endpoints.len(),
            result.results.len(),
        ];
        if result.baseline.is_none() && result.phase.is_none() && facts == [0; 4] {
            let cause = format!(
                "{}: it has no arms, endpoints, results or baseline table",
                self.paper.name()
            );
            let mend = "Give a report of a trial. `evidence digitize` reads a figure.";
            return Err(Problem::value(cause, mend).into());
        }
        let table = result.baseline_csv().map_err(Error::failed)?;
        let shown = Shown::Report(equipoise_views::extraction(&result));
        Ok(Answer {
            files: vec![File::new("baseline.csv", table)],
            warnings: result.warnings.clone(),
            ..Answer::new(result, shown)
        })
    }
}
