//! `dose next`.

use super::usual_seed;
use crate::dose_input::DoseInput;
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::reading::Reading;
use crate::response::Answer;
use crate::{Context, Error};
use equipoise_dose::Purpose;
use equipoise_dose::conduct::{Log, Next, next};
use equipoise_trial::dose::Dose;
use equipoise_trial::{Date, Problem};
use schemars::JsonSchema;
use serde::Deserialize;

/// A request for the next dose of a running trial.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct DoseNext {
    /// A trial file with a [dose] table. Flags replace its keys.
    trial: Option<Input>,
    /// The cohorts so far, such as "1NNN 2NTN": T for a DLT, E for a response, B for both, N for
    /// neither.
    #[arg(long, value_name = "COHORTS")]
    outcomes: Option<String>,
    /// In place of outcomes: a patient log, as CSV or xlsx, with the columns dose, start, dlt and
    /// dlt_date.
    #[arg(long, value_name = "FILE")]
    log: Option<Input>,
    /// The date to which the log is complete, such as 2027-03-01; today by default.
    #[arg(long, value_name = "DATE")]
    as_of: Option<Date>,
    /// End the trial here, and select its dose.
    #[arg(long = "final")]
    #[serde(default, rename = "final")]
    is_final: bool,
    /// A decision table of your own, in place of a design.
    #[arg(long, value_name = "FILE")]
    table: Option<Input>,
    /// The seed from which a tie between doses is broken.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten)]
    reading: Reading,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    dose: Dose,
}

impl Request for DoseNext {
    const NAME: &'static str = "dose_next";
    const SUMMARY: &'static str =
        "Give the next dose of a running trial, or the selected one, with the reason";
    type Result = Next;

    fn answer(self, context: &Context) -> Result<Answer<Next>, Error> {
        let input = DoseInput::read(self.trial.as_ref(), self.dose, context)?;
        let mut input = input.with_table(self.table.as_ref(), context)?;
        let protocol = input.protocol(Purpose::Conduct)?;
        let log = match (&self.outcomes, &self.log, self.as_of) {
            (Some(_), None, Some(_)) => Err(Problem::new(
                "--as-of",
                "outcomes have no dates",
                "Give a dated --log, or leave this out.",
            )),
            (Some(outcomes), None, None) => Log::of_notation(outcomes, &protocol.plan),
            (None, Some(log), as_of) => {
                let table = log.table("log", &self.reading.options(), context)?;
                Log::of_table(&table, &protocol.plan, as_of, context.today())
            }
            _ => Err(Problem::new(
                "--outcomes",
                "the patients so far must be given once",
                "Give --outcomes \"1NNN 2NTN\" or --log FILE. Before the first patient, give --outcomes \"\".",
            )),
        }?;
        let mut result = next(&protocol, &log, self.is_final, self.seed);
        result.warnings.extend(protocol.assumptions(&input.dose).into_iter().chain(input.doubts()));
        let document = equipoise_views::dose::next(input.title(), &result);
        let (warnings, seed) =
            (result.warnings.clone(), (result.next_any_of.len() > 1).then_some(self.seed));
        Ok(input.answer(result, document, warnings, seed))
    }
}
