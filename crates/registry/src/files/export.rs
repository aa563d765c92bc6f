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
    let odd = cells.filter(|text| has_day(text) && !text.contains(char::is_alphabetic));
    let odd = odd
        .filter(|text| !text.parse().is_ok_and(|own: When| own.to_string() == **text))
        .unique()
        .collect_vec();
    let list = write_csv(["day"], odd.iter().map(|text| [Cell::Text(text)])).ok()?;
    let list = equipoise_table::read("days", &list, &Default::default()).ok()?;
    let days = list.days(list.column("day")?).ok().filter(|days| days.len() == odd.len())?;
    let pairs = odd.into_iter().zip(days).filter(|(_, day)| day.is_finite());
    Some(pairs.map(|(text, day)| (text.into_owned(), Date::of_day(day).to_string())).collect())
}

/// "Apr-22", which is what a spreadsheet makes of a month, with its year in full.
fn rewritten_month(text: &str) -> Option<String> {
    let is_month = text.len() == 6 && text.starts_with(char::is_alphabetic);
    let (month, year) = text.split_once('-').filter(|_| is_month)?;
    // Trials are planned decades ahead, and hardly any began before 1970.
    let century = if year < "70" { 20 } else { 19 };
    let day = equipoise_table::day_of(&format!("1-{month}-{century}{year}")).ok()?;
    Date::of_day(day).to_string().get(..7).map(str::to_owned)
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
            let rewritten = || days.get(&*text).cloned().or_else(|| rewritten_month(&text));
            let date = DATE_COLUMNS.contains(&name).then(rewritten).flatten();
            date.unwrap_or_else(|| text.replace('\u{a0}', " "))
        };
        let item = export::read(cell).map(Item::from);
        let nct_id = nct_number(&cell(ID_COLUMN));
        sink(Entry { nct_id, ..Entry::new(format!("{name}, {}", table.place(row)), item) })
    }))
}
