//! `dose table`.

use super::usual_seed;
use crate::dose_input::{DoseInput, study};
use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::response::{Answer, File};
use crate::{Context, Error};
use equipoise_dose::Purpose;
use equipoise_dose::conduct::Log;
use equipoise_dose::simulate::{Method, USUAL_TRIALS, simulate};
use equipoise_dose::tables::{DecisionTable, DoseTables, Extent, tables};
use equipoise_table::{Cell, write_csv};
use equipoise_trial::dose::Dose;
use schemars::JsonSchema;
use serde::Deserialize;

/// A request for a phase I design's decision tables, pathways and protocol section.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct DoseTable {
    /// A trial file with a [dose] table. Flags replace its keys, and its scenarios are simulated.
    trial: Option<Input>,
    /// The most patients at one dose that the tables cover.
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    /// The cohorts that the pathways look ahead; 0 leaves them out.
    #[arg(long, value_name = "N")]
    ahead: Option<u32>,
    /// The cohorts so far, such as "1NNN 2NTN", from which the pathways go on.
    #[arg(long, value_name = "COHORTS")]
    outcomes: Option<String>,
    /// A decision table of your own, in place of a design.
    #[arg(long, value_name = "FILE")]
    table: Option<Input>,
    /// The seed, if scenarios are simulated.
    #[arg(long, default_value_t = usual_seed())]
    #[serde(default = "usual_seed")]
    seed: u64,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    dose: Dose,
}

/// A table in the form that `--table` reads.
fn csv(table: &DecisionTable) -> Result<File, Error> {
    let cell =
        |count: Option<u32>| count.map_or(Cell::Text(""), |count| Cell::Number(count.into()));
    let rows = table.rows.iter().map(|row| {
        [
            Some(row.patients),
            row.escalate_at_most,
            row.deescalate_at_least,
            row.eliminate_at_least,
            row.stop_at_least,
        ]
        .map(cell)
    });
    let bytes = write_csv(
        [
            "patients",
            "escalate_at_most",
            "deescalate_at_least",
            "eliminate_at_least",
            "stop_at_least",
        ],
        rows,
    );
    let name =
        table.dose.map_or("decisions.csv".to_owned(), |dose| format!("decisions-dose-{dose}.csv"));
    Ok(File::new(name, bytes.map_err(Error::failed)?))
}

impl Request for DoseTable {
    const NAME: &'static str = "dose_table";
    const SUMMARY: &'static str =
        "Print a phase I design's decision tables, pathways and protocol section";
    type Result = DoseTables;

    fn answer(self, context: &Context) -> Result<Answer<DoseTables>, Error> {
        let input = DoseInput::read(self.trial.as_ref(), self.dose, context)?;
        let mut input = input.with_table(self.table.as_ref(), context)?;
        // A decision table is the same for any number of doses.
        let lacks_doses = input.dose.doses.is_none();
        if let Some(&design) = input.dose.design.iter().flatten().next().filter(|_| lacks_doses) {
            input.dose.doses = Some(equipoise_dose::choose::usual_doses(design).parse()?);
        }
        let protocol = input.protocol(Purpose::Planning)?;
        let log = Log::of_notation(self.outcomes.as_deref().unwrap_or_default(), &protocol.plan)?;
        let extent = Extent { up_to: self.up_to, ahead: self.ahead };
        let mut result =
            tables(&protocol, &input.dose, &log, extent).map_err(|problem| input.blame(problem))?;
        let assumed = format!(
            "The pathways and the protocol section assume {} doses. Give `doses`.",
            result.labels.len()
        );
        result.warnings.extend(lacks_doses.then_some(assumed).into_iter().chain(input.doubts()));
        if input.dose.scenario.is_some() {
            let study = study(Method::ExactOr(USUAL_TRIALS), self.seed, context);
            result.simulation = Some(
                simulate(&[protocol], &input.dose, &study).map_err(|error| input.blame(error))?,
            );
        }
        let seed = result
            .simulation
            .iter()
            .any(|own| own.designs[0].trials.is_some())
            .then_some(self.seed);
        let document =
            equipoise_views::dose::tables(input.title(), self.outcomes.as_deref(), &result, seed);
        let (files, warnings) =
            (result.tables.iter().map(csv).collect::<Result<_, _>>()?, result.warnings.clone());
        Ok(Answer { files, ..input.answer(result, document, warnings, seed) })
    }
}
