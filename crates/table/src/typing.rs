//! Finds what each column of text holds, and which conventions it follows.
//!
//! A column's own cells decide first, then the other columns. A column of plain numbers then gives
//! up its text, which halves its memory.

use crate::column::{Column, Kind, Scale, Values, Written};
use crate::fault::quote;
use crate::notation::{Convention, Doubt, Votes, Way, date, missing, number};
use crate::{DateOrder, DecimalMark, Options};

/// Types every column, and returns whether the numbers have decimal commas. With `expects_points`
/// the format itself suggests decimal points, as commas between the cells do.
pub(crate) fn settle(
    columns: &mut [Column],
    options: &Options,
    expects_points: bool,
    notes: &mut Vec<String>,
) -> bool {
    let way = |first: bool| if first { Way::First } else { Way::Second };
    let mark = options.decimal.map(|mark| way(mark == DecimalMark::Point));
    let order = options.date_order.map(|order| way(order == DateOrder::DayFirst));
    let (mut marks, mut orders) = (Votes::default(), Votes::default());
    for column in columns.iter_mut() {
        let Values::Written(written) = &mut column.values else { continue };
        if let Some(days) = durations(written) {
            (column.kind, column.values) = (Kind::Number, Values::Stored(days, Scale::Days));
            continue;
        }
        written.decimal = Convention { stated: mark, ..Convention::default() };
        written.order = Convention { stated: order, trusts_usage: true, ..Convention::default() };
        let numbers = survey_numbers(written);
        let is_date = numbers.is_none() && survey_dates(written);
        marks.add(written.decimal.votes);
        orders.add(written.order.votes);
        if !written.declared {
            column.kind = match numbers {
                Some(_) => Kind::Number,
                None if is_date => Kind::Date,
                None => Kind::Text,
            };
            written.na_is_a_region =
                column.kind == Kind::Text && missing::na_is_a_region(written.cells.iter());
            if written.na_is_a_region {
                let name = quote(&column.name);
                notes.push(format!("In column {name}, `NA` is read as a region, not as missing."));
            }
        }
        if let (Kind::Number, Some(Some(values))) = (column.kind, numbers) {
            column.values = values;
        }
    }

    let has_commas = mark.map_or(marks.second && !marks.first, |mark| mark == Way::Second);
    // A quoted "1,5" between commas may be a list, so it cannot decide for other columns.
    marks.first |= expects_points && marks.second;
    for column in columns {
        let Values::Written(written) = &mut column.values else { continue };
        written.decimal.votes = written.decimal.votes.or(marks);
        written.decimal.trusts_usage = expects_points;
        written.order.votes = written.order.votes.or(orders);
        if column.kind == Kind::Number
            && let Some(Some(values)) = survey_numbers(written)
        {
            column.values = values;
        }
    }
    has_commas
}

/// Counts the votes of a column of numbers; `None` if it holds anything else. The values come too,
/// if the convention so far settles them all and they lose nothing of the text.
fn survey_numbers(written: &mut Written) -> Option<Option<Values>> {
    let mut values = Vec::with_capacity(written.cells.len());
    let mut votes = written.decimal.votes;
    let (mut keeps_text, mut all_logical) = (false, true);
    for (row, text) in written.cells.iter().enumerate() {
        if missing::among_numbers(text) {
            values.push(f64::NAN);
            continue;
        }
        let readings = written.number_readings(row, text);
        votes.count(readings);
        match written.decimal.choose(readings) {
            Ok(value) => values.push(value),
            Err(Doubt::Ambiguous) => keeps_text = true,
            Err(Doubt::Unreadable | Doubt::Contrary) => return None,
        }
        keeps_text |= number::is_identifier(text);
        all_logical = all_logical && number::logical(text).is_some();
    }
    // With no value beside it, a question mark may be among dates, where `is_queried` must see it.
    keeps_text |=
        values.iter().all(|own| own.is_nan()) && written.cells.iter().any(|own| own == "?");
    written.decimal.votes = votes;
    let scale = if all_logical { Scale::Logical } else { Scale::Plain };
    Some((!keeps_text).then_some(Values::Stored(values, scale)))
}

/// The days of a column of ISO 8601 durations such as `P12.5D`, if it is one.
fn durations(written: &Written) -> Option<Vec<f64>> {
    let days = |text: &str| match missing::among_numbers(text) {
        true => Some(f64::NAN),
        false => text.strip_prefix('P')?.strip_suffix('D')?.parse().ok(),
    };
    let days: Vec<f64> = written.cells.iter().map(days).collect::<Option<_>>()?;
    days.iter().any(|own| !own.is_nan()).then_some(days)
}

/// Counts the votes of a column of dates, and returns whether it is one.
fn survey_dates(written: &mut Written) -> bool {
    let mut votes = Votes::default();
    for text in written.cells.iter().filter(|text| !missing::among_numbers(text)) {
        let readings = date::read(text);
        if readings.any().is_none() {
            return false;
        }
        votes.count(readings);
    }
    written.order.votes = votes;
    true
}
