//! `analyze`.

use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::reading::Reading;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error, seal};
use equipoise_analysis::result::Analysis;
use equipoise_analysis::{Options, Tables};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

const EXTENSIONS: [&str; 9] =
    ["xpt", "sas7bdat", "json", "ndjson", "dsjc", "parquet", "csv", "tsv", "xlsx"];

/// A request to analyse patient-level data.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct Analyze {
    /// The table of outcomes: CSV, TSV, xlsx, Parquet, XPT, sas7bdat or Dataset-JSON.
    data: Input,
    /// The trial file, whose planned analysis is then the primary one.
    #[arg(long, value_name = "TRIAL")]
    plan: Option<Input>,
    /// A table with one row for each patient. By default an ADSL beside ADaM data.
    #[arg(long, value_name = "FILE")]
    adsl: Option<Input>,
    /// A table of adverse events. By default an ADAE beside ADaM data.
    #[arg(long, value_name = "FILE")]
    adae: Option<Input>,
    /// A table of the covariates of a population to which risks are standardised.
    #[arg(long, value_name = "FILE")]
    reference: Option<Input>,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    options: Options,
}

impl Analyze {
    /// The file that is named like the data, but for its ADaM data set: `x_adsl.xpt` beside
    /// `x_adtte.xpt`.
    fn beside(&self, data_set: &str, context: &Context) -> Option<Input> {
        let Input::Path(path) = &self.data else { return None };
        let name = path.file_name()?.to_str()?;
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        let own = words
            .rev()
            .find(|word| (4..=8).contains(&word.len()) && word[..2].eq_ignore_ascii_case("ad"))?;
        let (before, after) =
            name.rsplit_once(own).filter(|_| !own.eq_ignore_ascii_case(data_set))?;
        let named = |ending: &str| {
            let wanted = format!("{before}{data_set}{ending}");
            let is_it = |file: &PathBuf| {
                file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(&wanted))
            };
            context.beside(path).into_iter().find(is_it)
        };
        let stem = after.split('.').next().unwrap_or("");
        named(after)
            .or_else(|| {
                EXTENSIONS.iter().find_map(|extension| named(&format!("{stem}.{extension}")))
            })
            .map(Input::Path)
    }

    fn tables(&self, context: &Context) -> Result<Tables, Error> {
        let own = self.reading.options();
        let reading = equipoise_table::Options { sheet: None, ..own.clone() };
        let data = self.data.table("data", &own, context)?;
        let is_adam = !self.options.no_adam && data.column("USUBJID").is_some();
        let read = |named: &Option<Input>, role: &str, is_sought: bool| {
            let input = named.clone().or_else(|| self.beside(role, context).filter(|_| is_sought));
            input.map(|input| input.table(role, &reading, context)).transpose()
        };
        Ok(Tables {
            subjects: read(&self.adsl, "adsl", is_adam)?,
            adverse_events: read(&self.adae, "adae", is_adam)?,
            reference: read(&self.reference, "reference", false)?,
            data,
        })
    }
}

impl Request for Analyze {
    const NAME: &'static str = "analyze";
    const SUMMARY: &'static str =
        "Analyse patient-level data: the estimand, its checks, the estimate and the next trial";
    type Result = Analysis;

    fn answer(self, context: &Context) -> Result<Answer<Analysis>, Error> {
        let plan = self.plan.as_ref().map(|plan| plan.trial(context)).transpose()?;
        let (tables, trial) = (self.tables(context)?, plan.as_ref().map(|plan| &plan.trial));
        let result =
            equipoise_analysis::analyze(&tables, &self.options, trial).map_err(|problem| {
                match &plan {
                    Some(plan) if !problem.key.is_empty() => plan.blame(problem),
                    _ => problem.into(),
                }
            })?;
        let next = result.next_trial.iter().map(|next| File {
            editable: true,
            ..File::new("trial.toml", seal::sealed(&next.trial_file))
        });
        let shown = Shown::Report(equipoise_views::analysis(&result, trial));
        Ok(Answer {
            files: next.collect(),
            withdrawn: result.no_next_trial.iter().map(|_| "trial.toml").collect(),
            warnings: result.warnings.clone(),
            source: plan.map(|plan| plan.source),
            ..Answer::new(result, shown)
        })
    }
}
