//! `columns`.

use crate::input::Input;
use crate::operation::{Request, remaining_keys};
use crate::reading::Reading;
use crate::response::{Answer, Shown};
use crate::{Context, Error};
use equipoise_table::{Kind, MISSING};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A column's values are listed if there are at most so many, and they are shared.
const MOST_VALUES: usize = 20;

/// A request for what a table holds.
#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
pub struct ListColumns {
    /// A table: CSV, TSV, xlsx, Parquet, XPT, sas7bdat or Dataset-JSON.
    data: Input,
    #[command(flatten)]
    #[serde(flatten, deserialize_with = "remaining_keys")]
    reading: Reading,
}

/// A table's columns. It holds no row.
#[derive(Serialize, JsonSchema)]
pub struct TableColumns {
    /// The file's format, in words.
    kind: String,
    /// The sheet or the data set that was read.
    dataset: Option<String>,
    rows: usize,
    columns: Vec<Described>,
    /// What was skipped or assumed in reading it.
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TableColumn")]
struct Described {
    name: String,
    label: Option<String>,
    /// number, date or text.
    kind: &'static str,
    missing: usize,
    distinct: usize,
    /// Each value, if they are few and repeat.
    values: Option<Vec<String>>,
}

impl Request for ListColumns {
    const NAME: &'static str = "columns";
    const SUMMARY: &'static str = "List a table's columns, with the values of those that have few";
    type Result = TableColumns;

    fn answer(self, context: &Context) -> Result<Answer<TableColumns>, Error> {
        let table = self.data.table("data", &self.reading.options(), context)?;
        let columns = table.columns().iter().map(|column| {
            let levels = column.levels();
            let (distinct, missing) =
                (levels.names.len(), levels.codes.iter().filter(|&&own| own == MISSING).count());
            let is_listed = distinct <= MOST_VALUES && levels.are_shared();
            Described {
                name: column.name().to_owned(),
                label: column.label().map(str::to_owned),
                kind: match column.kind() {
                    Kind::Number => "number",
                    Kind::Date => "date",
                    Kind::Text => "text",
                },
                missing,
                distinct,
                values: is_listed.then_some(levels.names),
            }
        });
        let result = TableColumns {
            kind: table.format(),
            dataset: table.dataset().map(str::to_owned),
            rows: table.rows(),
            columns: columns.collect(),
            notes: table.notes().into(),
        };
        let lines = result.columns.iter().map(|own| {
            let values = own
                .values
                .as_ref()
                .map_or(format!("{} values", own.distinct), |own| own.join(", "));
            equipoise_report::printable(format!(
                "{:<20} {:<7} {:>7} missing  {values}",
                own.name, own.kind, own.missing
            )) + "\n"
        });
        let text =
            format!("{} rows of {}\n{}", result.rows, result.kind, lines.collect::<String>());
        Ok(Answer::new(result, Shown::Verbatim(text)))
    }
}
