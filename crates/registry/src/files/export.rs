//! The rows of the website's CSV export, as it came or as a spreadsheet saved it again.

use super::{Entry, Sink, whole};
use equipoise_records::export::{self, DATE_COLUMNS, ID_COLUMN};
use equipoise_records::{Item, nct_number};
use equipoise_table::{Cell, Table, write_csv};
use equipoise_trial::{Date, Problem, When};
use foldhash::HashMap;
use itertools::Itertools;
use std::io::Read;
use std::ops::ControlFlow;

/// The days that a spreadsheet wrote in its own way, each as the registry would. They are read
/// together, as they share one order of day and month; if they do not settle it, none is read.
fn rewritten_days(table: &Table) -> Option<HashMap<String, String>> {
    let columns = DATE_COLUMNS.iter().filter_map(|name| table.column(name));
    let cells = columns.flat_map(|column| (0..table.rows()).filter_map(|row| column.text(row)));
    let has_day = |text: &str| text.split(['/', '.', '-', ' ']).count() >= 3;
    let odd =
        cells.filter(|text| has_day(text) && text.parse::<When>().is_err()).unique().collect_vec();
    let list = write_csv(["day"], odd.iter().map(|text| [Cell::Text(text)])).ok()?;
    let list = equipoise_table::read("days", &list, &Default::default()).ok()?;
    let days = list.days(list.column("day")?).ok().filter(|days| days.len() == odd.len())?;
    let pairs = odd.into_iter().zip(days).filter(|(_, day)| day.is_finite());
    Some(pairs.map(|(text, day)| (text.into_owned(), Date::of_day(day).to_string())).collect())
}

pub fn read(name: &str, from: impl Read, sink: Sink) -> Result<ControlFlow<()>, Problem> {
    let bytes = whole(from, equipoise_table::LARGEST_FILE as u64)?;
    let table = equipoise_table::read(name, &bytes, &Default::default()).map_err(|fault| {
        Problem::value(fault.cause.trim_start_matches(&format!("{name}: ")), fault.mend)
    });
    let is_export = String::from_utf8_lossy(&bytes).contains(ID_COLUMN);
    let table = match table {
        Ok(table) if table.column(ID_COLUMN).is_some() => table,
        Err(problem) if is_export => return Err(problem),
        _ => {
            return Err(Problem::value(
                format!("this is not JSON, XML or a table with a column `{}`", ID_COLUMN),
                "Give records as ClinicalTrials.gov exports them.",
            ));
        }
    };
    let days = rewritten_days(&table).unwrap_or_default();
    Ok((0..table.rows()).try_for_each(|row| {
        let cell = |name: &str| {
            let text = table.column(name).and_then(|column| column.text(row)).unwrap_or_default();
            days.get(&*text).cloned().unwrap_or_else(|| text.into_owned())
        };
        let item = export::read(cell).map(Item::from);
        let nct_id = nct_number(&cell(ID_COLUMN));
        sink(Entry { nct_id, ..Entry::new(format!("{name}, {}", table.place(row)), item) })
    }))
}
