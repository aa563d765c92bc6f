//! Tables of numbers at risk: a row for each count, a column for each arm, or as printed under a
//! figure, with the times along the top.

use super::columns::{Columns, Label, NAMES};
use crate::limits;
use crate::rebuild::Count;
use equipoise_table::{Column, Table};
use equipoise_trial::names::plain;
use equipoise_trial::{Number, Problem};
use itertools::Itertools;

/// One curve's part of a table.
#[derive(Clone, Debug, Default)]
pub struct AtRisk {
    pub counts: Vec<Count>,
    pub total_events: Option<u32>,
}

/// A column of whole numbers, each `None` where the cell is empty. What follows a count in
/// brackets, as the number censored does, is passed over.
fn whole_numbers(columns: &Columns<'_>, column: &Column) -> Result<Vec<Option<u32>>, Problem> {
    let bracketed = |row: usize| match column.text(row) {
        Some(text) => text.split('(').next()?.trim().parse::<u32>().ok().map(f64::from),
        None => Some(f64::NAN),
    };
    let values = (columns.numbers(column)).or_else(|problem| {
        (0..columns.table.rows()).map(bracketed).collect::<Option<_>>().ok_or(problem)
    })?;
    let whole = |(row, value): (usize, f64)| match value {
        _ if value.is_nan() => Ok(None),
        0.0..4e9 if value.fract() == 0.0 => Ok(Some(value as u32)),
        _ => Err(columns.fault(
            column,
            row,
            &format!("{value} is no number of patients"),
            "Write a whole number.",
        )),
    };
    values.into_iter().enumerate().map(whole).collect()
}

/// The counts in order of time, each once.
fn ordered(label: &Label, counts: impl IntoIterator<Item = Count>) -> Result<Vec<Count>, Problem> {
    let counts =
        counts.into_iter().sorted_by(|a, b| a.time.total_cmp(&b.time)).dedup().collect_vec();
    limits::at_most(
        counts.len(),
        limits::COUNTS,
        &format!("numbers at risk for one curve in {}", label.file),
    )?;
    match counts.iter().tuple_windows().find(|(a, b)| a.time == b.time) {
        Some((a, b)) => Err(Problem::value(
            format!(
                "{}: one curve has both {} and {} at risk at time {}",
                label.file, a.at_risk, b.at_risk, a.time
            ),
            "Keep one count for each time, or name each row's curve in a column `arm`.",
        )),
        None => Ok(counts),
    }
}

/// A table whose columns are named by their times.
fn as_printed(
    columns: &Columns<'_>,
    timed: &[(f64, &Column)],
) -> Result<Vec<(Label, AtRisk)>, Problem> {
    let table = columns.table;
    let cells: Vec<_> =
        timed.iter().map(|(_, column)| whole_numbers(columns, column)).try_collect()?;
    let corner = table.columns().first().filter(|first| first.name() != timed[0].1.name());
    let curve = |row: usize| {
        let (mut label, _) = columns.groups([row])?.remove(0);
        label.arm = label.arm.or_else(|| Some(corner?.text(row)?.into_owned()));
        let counts = timed
            .iter()
            .zip(&cells)
            .filter_map(|(&(time, _), cells)| Some(Count { time, at_risk: cells[row]? }));
        Ok((label.clone(), AtRisk { counts: ordered(&label, counts)?, total_events: None }))
    };
    limits::at_most(table.rows(), limits::CURVES, &format!("arms in {}", table.name()))?;
    (0..table.rows()).map(curve).collect()
}

/// The time in a heading such as "6", "Month 6", "6 mo", "X6" or "Baseline", with the initial of
/// any unit.
fn time_in(heading: &str) -> Option<(f64, Option<char>)> {
    let unit = plain(heading).replace(|own: char| own.is_ascii_digit(), "");
    let number = match heading.trim_start_matches(char::is_alphabetic) {
        "" if unit == "baseline" => return Some((0.0, None)),
        whole if whole == heading => whole,
        // R writes "Month 6" as Month.6.
        rest => rest.strip_prefix(['.', '_']).unwrap_or(rest),
    };
    let time = number.trim_end_matches(char::is_alphabetic).parse::<Number>().ok()?.0;
    let is_time = unit.is_empty() || NAMES.time.contains(&unit) || NAMES.units.contains(&unit);
    (is_time && time >= 0.0).then(|| (time, unit.chars().next().filter(|_| time > 0.0)))
}

/// A table that was pasted from under a figure, with only spaces between its cells. A name may hold
/// spaces too, so every row must have a count for every time.
fn split_at_spaces(table: &Table) -> Option<Table> {
    let [column] = table.columns() else { return None };
    let is_number = |word: &&str| word.parse::<Number>().is_ok();
    let times = column.name().split_whitespace().rev().take_while(is_number).count();
    let line = |text: &str| {
        let words = text.split_whitespace().collect_vec();
        let (name, counts) = words.split_at(words.len().checked_sub(times)?);
        let is_row = times > 1 && counts.iter().all(is_number);
        is_row.then(|| format!("{}\t{}\n", name.join(" "), counts.join("\t")))
    };
    let rows = (0..table.rows()).map(|row| line(&column.text(row)?));
    let text: String = [line(column.name())].into_iter().chain(rows).collect::<Option<_>>()?;
    let split = equipoise_table::read(table.name(), text.as_bytes(), &Default::default());
    split.ok().filter(|own| own.columns().len() > 1)
}

pub fn at_risk(table: &Table) -> Result<Vec<(Label, AtRisk)>, Problem> {
    if let Some(table) = split_at_spaces(table) {
        return at_risk(&table);
    }
    let mut columns = Columns::new(table)?;
    let headings = table.columns().iter().filter_map(|own| Some((time_in(own.name())?, own)));
    let (timed, units): (Vec<_>, Vec<_>) =
        headings.map(|((time, unit), column)| ((time, column), unit)).unzip();
    if timed.len() > 1 && timed[0].0 == 0.0 {
        if !units.iter().flatten().all_equal() {
            let cause = format!("{}: the times along the top are in different units", table.name());
            return Err(Problem::value(cause, "Write them all in the unit of the curve."));
        }
        return as_printed(&columns, &timed);
    }
    let totals =
        columns.named(&NAMES.total).map(|column| whole_numbers(&columns, column)).transpose()?;
    columns.named(&NAMES.mark);
    let time = columns.time()?;
    let times = columns.numbers(time)?;
    let named = columns.like(&NAMES.count);
    let each = named.map_or_else(|| columns.numeric(), |column| vec![column]);
    if each.is_empty() || (each.len() > 1 && columns.has_arms()) {
        return Err(columns.lacks("numbers at risk", "n_risk"));
    }
    let mut found = Vec::new();
    for column in &each {
        let counts = whole_numbers(&columns, column)?;
        for (mut label, rows) in
            columns.groups((0..table.rows()).filter(|&row| counts[row].is_some()))?
        {
            if let Some(&row) = rows.iter().find(|&&row| !(0.0..1e9).contains(&times[row])) {
                return Err(columns.fault(
                    time,
                    row,
                    "the count has no usable time",
                    "Write a time of 0 or more.",
                ));
            }
            label.arm = label.arm.or((each.len() > 1).then(|| column.name().to_owned()));
            let counts = rows
                .iter()
                .filter_map(|&row| Some(Count { time: times[row], at_risk: counts[row]? }));
            let stated = rows.iter().filter_map(|&row| totals.as_ref()?[row]).dedup().at_most_one();
            let total_events = stated
                .ok()
                .filter(|total| total.is_none() || each.len() == 1)
                .ok_or_else(|| {
                    let cause = format!(
                        "{}: the totals of events are not one for each curve",
                        table.name()
                    );
                    Problem::value(
                        cause,
                        "Give each curve one total, in rows that name their `arm`.",
                    )
                })?;
            found.push((label.clone(), AtRisk { counts: ordered(&label, counts)?, total_events }));
        }
    }
    Ok(found)
}
