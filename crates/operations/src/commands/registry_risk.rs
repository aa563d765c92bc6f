//! `registry risk`.

use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::record_input::{Lookup, Rejections, Subject};
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use equipoise_records::Record;
use equipoise_risk::{Assessment, Card, Model, Risk, Risks};
use equipoise_table::{Cell, write_csv};
use equipoise_trial::Problem;
use equipoise_views::registry as views;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A request for a trial's risks.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct RegistryRisk {
    /// A trial file, a registry record, an NCT number, or a file of many records.
    trial: Option<Input>,
    /// Give the model card: what the model learnt from, how well it does, and its limits.
    #[arg(long)]
    #[serde(default)]
    card: bool,
    /// A risk-model.bin from `registry train`, in place of the default model.
    #[arg(long, value_name = "FILE")]
    risk_model: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    lookup: Lookup,
}

/// The risks of one trial or of many.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct RiskReport {
    nct_id: Option<String>,
    /// For one trial.
    #[serde(flatten)]
    assessment: Option<Assessment>,
    /// For a file of many, in its order.
    trials: Vec<Scored>,
    #[serde(flatten)]
    rejections: Rejections,
    card: Option<Card>,
}

/// One of many trials.
#[derive(Debug, Serialize, JsonSchema)]
struct Scored {
    nct_id: String,
    risks: Risks,
    /// Why it is unlike the trials that the model learnt from.
    unfamiliar: Vec<String>,
}

fn many(input: &Input, model: &Model, context: &Context) -> Result<Answer<RiskReport>, Error> {
    let mut result = RiskReport::default();
    let score = |record: Record| {
        let (risks, unfamiliar) = model.screen(&record.description);
        Scored { nct_id: record.id().to_owned(), risks, unfamiliar }
    };
    input.each_trial(context, score, |outcome| match outcome {
        Ok(scored) => result.trials.push(scored),
        Err(rejection) => result.rejections.add(rejection),
    })?;
    let rows = result.trials.iter().map(|own| (&*own.nct_id, own.risks, own.unfamiliar.is_empty()));
    let shown =
        Shown::Report(views::many_risks(&rows.collect::<Vec<_>>(), result.rejections.rejected));
    let names = Risk::ALL.map(equipoise_trial::wording::words_for);
    let header: [&str; 9] = std::array::from_fn(|column| match column {
        0 => "nct_id",
        8 => "unfamiliar",
        _ => &names[column - 1],
    });
    let rows = result.trials.iter().map(|own| {
        std::array::from_fn(|column| match column {
            0 => Cell::Text(&own.nct_id),
            8 => Cell::Text(own.unfamiliar.first().map_or("", String::as_str)),
            _ => Cell::Number(own.risks[Risk::ALL[column - 1]]),
        })
    });
    let table = write_csv(header, rows).map_err(Error::failed)?;
    let files = vec![File::new("risks.csv", table)];
    let errors = result.rejections.told();
    Ok(Answer { files, errors, ..Answer::new(result, shown) })
}

impl Request for RegistryRisk {
    const NAME: &'static str = "registry_risk";
    const SUMMARY: &'static str = "Estimate a trial's risks of stopping, harm, dropout and failure";
    type Result = RiskReport;

    fn answer(self, context: &Context) -> Result<Answer<RiskReport>, Error> {
        let model = &*context.risk_model(self.risk_model.as_deref())?;
        let card = self.card.then(|| model.card().clone());
        let Some(input) = &self.trial else {
            let none = Problem::new("trial", "no trial is named", "Name one, or give --card.");
            let shown = Shown::Report(views::card(card.as_ref().ok_or(none)?));
            return Ok(Answer::new(RiskReport { card, ..RiskReport::default() }, shown));
        };
        let Subject { record, source, among } = input.subject(&self.lookup, context)?;
        if among.is_some() {
            let answer = many(input, model, context)?;
            return Ok(Answer { result: RiskReport { card, ..answer.result }, ..answer });
        }
        let assessment = model.assess(&record.description);
        let shown = Shown::Report(views::risks(&record, &assessment, model.card(), self.card));
        let (nct_id, warnings) = (record.registration.nct_id, assessment.unfamiliar.clone());
        let result =
            RiskReport { nct_id, assessment: Some(assessment), card, ..Default::default() };
        Ok(Answer { source, warnings, ..Answer::new(result, shown) })
    }
}
