//! Traced points and censoring marks, as digitisers export them.

use super::columns::{Columns, Label, NAMES, is_like, words};
use crate::limits;
use crate::rebuild::{Published, Scale};
use equipoise_table::{Column, Table};
use equipoise_trial::Problem;
use itertools::Itertools;

/// The columns of each curve's times and heights. Curves share one column of times, or each has
/// its own just before its heights.
fn pairs<'a>(columns: &mut Columns<'a>) -> Result<Vec<[&'a Column; 2]>, Problem> {
    let is_time = |column: &Column| is_like(column, &NAMES.time);
    let numeric = columns.numeric();
    let pairs = numeric.iter().tuples().map(|(&time, &height)| [time, height]).collect_vec();
    let alternate = pairs.iter().all(|[time, height]| is_time(time) && !is_time(height));
    if pairs.len() > 1 && numeric.len() == 2 * pairs.len() && alternate && !columns.has_arms() {
        return Ok(pairs);
    }
    let time = columns.time()?;
    let heights = columns.like(&NAMES.level).map_or_else(|| columns.numeric(), |only| vec![only]);
    let is_arm = |column: &&Column| !column.name().starts_with("column ") && !is_time(column);
    match heights.len() {
        1 => {}
        2.. if heights.iter().all(is_arm) && !columns.has_arms() => {}
        _ => return Err(columns.lacks("curve's heights", "surv")),
    }
    Ok(heights.into_iter().map(|height| [time, height]).collect())
}

/// An arm's name in a table of several curves: its column's, less any word for heights that all
/// the columns share.
fn arm_name(heights: &Column, all: &[[&Column; 2]]) -> String {
    const GAPS: [char; 3] = [' ', '_', '.'];
    let is_shared = |piece: &str| {
        let word = words(piece).concat();
        NAMES.level.contains(&word) && all.iter().all(|pair| words(pair[1].name()).contains(&word))
    };
    let kept = heights.name().split_inclusive(GAPS).filter(|piece| !is_shared(piece)).join("");
    match kept.trim_matches(GAPS) {
        "" => heights.name().to_owned(),
        name => name.to_owned(),
    }
}

/// Refuses curves that follow each other, each under a header of its own.
fn one_header(columns: &Columns<'_>, time: &Column) -> Result<(), Problem> {
    let is_header = |&row: &usize| time.text(row).is_some_and(|text| text == time.name());
    (0..columns.table.rows()).find(is_header).map_or(Ok(()), |row| {
        let mend = "Export the curves side by side, or each to a file of its own.";
        Err(columns.fault(time, row, "another curve's header starts here", mend))
    })
}

/// Each curve in a table, with any marks that a column of it flags.
pub fn curves(table: &Table, notes: &mut Vec<String>) -> Result<Vec<(Label, Published)>, Problem> {
    let mut columns = Columns::new(table)?;
    let flags = columns.named(&NAMES.mark).map(|column| columns.numbers(column)).transpose()?;
    let pairs = pairs(&mut columns)?;
    let [times, heights] = [0, 1]
        .map(|side| pairs.iter().map(|pair| format!("`{}`", pair[side].name())).dedup().join(", "));
    notes.push(format!("{}: times from {times}, and heights from {heights}.", table.name()));
    let mut curves = Vec::new();
    for &[time, column] in &pairs {
        one_header(&columns, time)?;
        let heading = words(column.name()).concat();
        if (heading.contains("hazard") || heading.contains("cumhaz")) && !heading.contains("ratio")
        {
            let cause = format!(
                "{}: `{}` is a hazard, and no share of patients",
                table.name(),
                column.name()
            );
            return Err(Problem::value(
                cause,
                "Give survival, which is exp(-H) for a cumulative hazard H.",
            ));
        }
        let (times, levels) = (columns.numbers(time)?, table.percentages(column)?);
        let is_wide = pairs.len() > 1;
        let rows = (0..table.rows())
            .filter(|&row| !(levels[row].is_nan() && (is_wide || times[row].is_nan())));
        for (label, rows) in columns.groups(rows)? {
            if let Some(&row) = rows.iter().find(|&&row| (times[row] + levels[row]).is_nan()) {
                let empty = if times[row].is_nan() { time } else { column };
                return Err(columns.fault(
                    empty,
                    row,
                    "the point has no value",
                    "Fill it in, or remove the row.",
                ));
            }
            limits::at_most(
                rows.len(),
                limits::POINTS,
                &format!("points on a curve in {}", table.name()),
            )?;
            let marked =
                rows.iter().filter(|&&row| flags.as_ref().is_some_and(|flags| flags[row] > 0.0));
            let points = rows.iter().map(|&row| (times[row], levels[row])).collect_vec();
            let has_sign = |&row: &usize| column.text(row).is_some_and(|own| own.ends_with('%'));
            let published = Published {
                scale: rows.iter().any(has_sign).then(|| Scale::of_percentages(&points)),
                points,
                marks: marked.map(|&row| times[row]).collect(),
                ..Published::default()
            };
            let arm = label.arm.or(is_wide.then(|| arm_name(column, &pairs)));
            curves.push((Label { arm, ..label }, published));
        }
    }
    let way = |(_, curve): &(Label, Published)| {
        curve
            .points
            .iter()
            .minmax_by(|a, b| a.0.total_cmp(&b.0))
            .into_option()
            .map(|(first, last)| last.1.total_cmp(&first.1))
    };
    // A rising column among falling ones is no curve, but times or counts.
    let is_mixed = !curves.iter().filter_map(way).filter(|way| way.is_ne()).all_equal();
    match pairs.len() > 1 && is_mixed {
        true => Err(columns.lacks("curve's heights", "surv")),
        false => Ok(curves),
    }
}

/// The times of each curve's censoring marks.
pub fn marks(table: &Table) -> Result<Vec<(Label, Vec<f64>)>, Problem> {
    let mut columns = Columns::new(table)?;
    let time = columns.time()?;
    let times = columns.numbers(time)?;
    limits::at_most(times.len(), limits::PATIENTS as usize, "censoring marks")?;
    let groups = columns.groups((0..table.rows()).filter(|&row| !times[row].is_nan()))?;
    Ok(groups
        .into_iter()
        .map(|(label, rows)| (label, rows.iter().map(|&row| times[row]).collect()))
        .collect())
}
