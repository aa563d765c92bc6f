//! `evidence reconstruct`.

use crate::input::{Input, one_or_more};
use crate::operation::Request;
use crate::reading::Mark;
use crate::response::{Answer, File, Shown};
use crate::{Context, Error};
use equipoise_evidence::read::{ByArm, Figure};
use equipoise_evidence::rebuild::Scale;
use equipoise_evidence::reconstruct::{Reconstruction, reconstruct};
use equipoise_trial::{Either, Problem};
use schemars::JsonSchema;
use serde::Deserialize;

/// A request to rebuild patients from published curves.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct EvidenceReconstruct {
    /// The traced points: one table for every curve, or one for each.
    #[arg(required = true)]
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(with = "Either<Input, Vec<Input>>")]
    curves: Vec<Input>,
    /// The numbers at risk. Repeat it for a table of each curve.
    #[arg(long, value_name = "FILE")]
    #[serde(default, deserialize_with = "one_or_more")]
    #[schemars(with = "Option<Either<Input, Vec<Input>>>")]
    at_risk: Vec<Input>,
    /// The times of the censoring marks. Repeat it for a table of each curve.
    #[arg(long, value_name = "FILE")]
    #[serde(default, deserialize_with = "one_or_more")]
    #[schemars(with = "Option<Either<Input, Vec<Input>>>")]
    censored: Vec<Input>,
    /// A curve's total of events, as in "placebo=120". Repeat it for each.
    #[arg(long, value_name = "[ARM=]N")]
    #[serde(default)]
    events: Vec<String>,
    /// A curve's patients, where there are no numbers at risk, as in "placebo=300".
    #[arg(long, value_name = "[ARM=]N")]
    #[serde(default)]
    patients: Vec<String>,
    /// The arm that the others are compared with; by default the last of each panel.
    #[arg(long, value_name = "ARM")]
    control: Option<String>,
    /// The only panel to rebuild.
    #[arg(long, value_name = "NAME")]
    panel: Option<String>,
    /// What the heights are, if that is not to be detected.
    #[arg(long)]
    scale: Option<Scale>,
    /// The decimal mark in numbers such as 1,234, where a file does not settle it.
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,
    /// The encoding of text files, such as windows-1252; UTF-8 by default.
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

fn by_arm(flag: &'static str, stated: &[String]) -> Result<(&'static str, Vec<ByArm>), Problem> {
    let read = |text: &String| {
        let (arm, number) =
            text.rsplit_once('=').map_or((None, text.as_str()), |(arm, n)| (Some(arm), n));
        let mend =
            "Write a whole number, after its curve's name if there are several: placebo=120.";
        let fault = |_| Problem::new(flag, format!("`{number}` is not a count"), mend);
        Ok((arm.map(str::to_owned), number.trim().parse().map_err(fault)?))
    };
    Ok((flag, stated.iter().map(read).collect::<Result<_, Problem>>()?))
}

impl Request for EvidenceReconstruct {
    const NAME: &'static str = "evidence_reconstruct";
    const SUMMARY: &'static str =
        "Rebuild patients from traced survival curves and numbers at risk";
    type Result = Reconstruction;

    fn answer(self, context: &Context) -> Result<Answer<Reconstruction>, Error> {
        let reading = equipoise_table::Options {
            decimal: self.decimal.map(Into::into),
            encoding: self.encoding,
            header_optional: true,
            ..Default::default()
        };
        let tables = |role: &str, inputs: &[Input]| {
            let name = |place: usize| {
                if inputs.len() > 1 { format!("{role} {place}") } else { role.to_owned() }
            };
            let each = inputs
                .iter()
                .zip(1..)
                .map(|(input, place)| input.table(&name(place), &reading, context));
            each.collect::<Result<Vec<_>, _>>()
        };
        let figure = Figure {
            curves: tables("curve", &self.curves)?,
            at_risk: tables("at risk", &self.at_risk)?,
            marks: tables("censored", &self.censored)?,
            panel: self.panel,
            randomised: by_arm("--patients", &self.patients)?,
            events: by_arm("--events", &self.events)?,
            scale: self.scale,
        };
        let result = reconstruct(&figure, self.control.as_deref())?;
        let patients = result.patients_csv().map_err(Error::failed)?;
        let shown = Shown::Report(equipoise_views::reconstruction(&result));
        Ok(Answer {
            files: vec![File::new("patients.csv", patients)],
            warnings: result.warnings.clone(),
            ..Answer::new(result, shown)
        })
    }
}
