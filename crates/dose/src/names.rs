//! The usual names of columns and values, from `names.toml`.

use equipoise_patterns::data_file;
use equipoise_table::{Column, Table};
use equipoise_trial::Problem;
pub use equipoise_trial::names::plain;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
struct Names {
    columns: BTreeMap<String, Vec<String>>,
    values: BTreeMap<String, Vec<String>>,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| data_file(include_str!("names.toml")));

pub fn values(meaning: &str) -> &'static [String] {
    NAMES.values.get(meaning).map_or(&[], Vec::as_slice)
}

/// Whether a cell is one of the words for this `meaning`. A number must be written as it is listed.
pub fn means(cell: &str, meaning: &str) -> bool {
    let word = if cell.parse::<f64>().is_ok() { cell.to_owned() } else { plain(cell) };
    values(meaning).contains(&word)
}

/// The column that plays this `role`. A remark in brackets is no part of its name, and of two that
/// fit, the one whose name is listed first is taken.
pub fn column<'a>(table: &'a Table, role: &str) -> Option<&'a Column> {
    let name = |column: &Column| plain(column.name().split(['(', '[']).next().unwrap_or_default());
    let mut usual = NAMES.columns.get(role)?.iter();
    usual.find_map(|usual| table.columns().iter().find(|column| name(column) == *usual))
}

/// Whether a column's name holds one of these stems.
pub fn mentions(column: &Column, stems: &[impl AsRef<str>]) -> bool {
    stems.iter().any(|stem| plain(column.name()).contains(stem.as_ref()))
}

/// A fault in one cell.
pub fn fault(
    table: &Table,
    row: usize,
    column: &Column,
    cause: &str,
    mend: impl Into<String>,
) -> Problem {
    let (file, place, name) = (table.name(), table.place(row), column.name());
    Problem::value(format!("{file}: {place}, column `{name}`: {cause}"), mend)
}

/// A cell's text, which is empty if it is missing.
pub fn cell(column: &Column, row: usize) -> String {
    column.text(row).unwrap_or_default().trim().chars().take(100).collect()
}

/// The fault of a table that has no column for `what`.
pub fn missing(table: &Table, what: &str, name: &str) -> Problem {
    let names =
        table.columns().iter().take(20).map(|column| format!("`{}`", column.name())).join(", ");
    let cause = format!("{}: no column gives {what}", table.name());
    Problem::value(cause, format!("Name that column `{name}`. The columns are {names}."))
}
