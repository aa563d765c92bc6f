//! Finds the table in a text file or a sheet, among titles, empty rows and notes.
//!
//! Every record that holds anything becomes a row, a note or a fault.

mod body;
mod footer;
mod header;
mod record;

pub(crate) use record::{Field, Origin, Record, is_value};

use crate::Fault;
use crate::formats::{Contents, Format};
use body::Body;

/// How many records are searched for the header.
pub(crate) const HEAD: usize = 200;

/// Reads a table from `next`, which fills in one record and returns whether there was one.
pub(crate) fn read<'a>(
    format: Format,
    header_optional: bool,
    mut next: impl FnMut(&mut Record<'a>) -> Result<bool, Fault>,
) -> Result<Option<Contents>, Fault> {
    let unit = format.unit();
    let mut record = Record::default();
    let (mut head, mut empty) = (Vec::new(), Vec::new());
    while head.len() < HEAD && next(&mut record)? {
        if record.extent() > 0 {
            head.push(std::mem::take(&mut record));
        } else if !head.is_empty() {
            empty.push(record.number as u32);
        }
    }
    if head.is_empty() {
        return Ok(None);
    } else if head.len() == HEAD
        && head.iter().all(|own| own.filled() == 1 && !is_value(own.lead()))
    {
        let cause = format!("the first {HEAD} {unit}s hold words, and no table");
        return Err(Fault::new(cause, "Remove what stands above the header."));
    }

    let (mut titles, rest) = head.split_at(header::find(&head));
    let Some((header, mut rows)) = rest.split_first() else { return Ok(None) };
    let mut header = header.clone();
    let is_data = header::is_data(&header, rows);
    if is_data && header_optional {
        let filled = header.extent();
        for (field, number) in header.fields.iter_mut().zip(1..=filled) {
            field.text = format!("column {number}").into();
        }
        let is_row = |record: &&Record| {
            record.fields.len() == header.fields.len()
                && record.filled() > 1
                && record.texts().all(is_value)
        };
        (titles, rows) =
            head.split_at(titles.len() - titles.iter().rev().take_while(is_row).count());
    } else if is_data {
        return Err(Fault::new(
            format!("{unit} {} holds data, not column names: {}", header.number, header.quoted()),
            format!("Add a {unit} of column names above it."),
        ));
    }
    if let [above @ .., groups] = titles
        && !is_data
        && header::join_groups(&mut header, groups)
    {
        titles = above;
    }
    let mut notes: Vec<String> = skipped(unit, titles, "above the header").into_iter().collect();
    if let Some(field) = header.fields.first_mut()
        && let Some(name) = field.text.strip_prefix("# ").filter(|name| !name.starts_with("of "))
    {
        field.text = name.to_owned().into();
    }
    if let [units, data @ ..] = rows
        && header::is_units(units)
        && data.first().is_some_and(|row| !header::is_units(row))
    {
        notes.extend(skipped(unit, &rows[..1], "of units under the header"));
        rows = data;
    } else if let [labels, data @ ..] = rows
        && !labels.repeats(&header)
        && header::is_labels(&header, labels, data)
    {
        notes.extend(skipped(unit, &rows[..1], "of labels under the header"));
        rows = data;
    }
    if format != Format::Workbook && !is_data && header::omits_row_names(&header, rows) {
        header.fields.insert(0, Field::default());
        notes
            .push("The header is one name short, so the first column is read as row names.".into());
    }

    empty.retain(|number| *number as usize > header.number);
    let mut body = Body::new(format, header, notes, empty);
    for row in rows {
        body.take(row)?;
    }
    while next(&mut record)? {
        body.take(&record)?;
    }
    body.finish().map(Some)
}

/// The note that `records` were left out, which quotes the first few.
fn skipped(unit: &str, records: &[Record], why: &str) -> Option<String> {
    let numbers: Vec<u32> = records.iter().map(|record| record.number as u32).collect();
    let quoted: Vec<String> = records.iter().take(3).map(Record::quoted).collect();
    Some(format!("Skipped {} {why}: {}.", places(unit, &numbers)?, quoted.join(", ")))
}

/// As in "line 4", "lines 4 and 7" or "lines 1, 2, 3, 4, 5 and 12 more".
fn places(unit: &str, numbers: &[u32]) -> Option<String> {
    let list = |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    Some(match numbers.split_last()? {
        (only, []) => format!("{unit} {only}"),
        (last, first) if first.len() <= 5 => format!("{unit}s {} and {last}", list(first)),
        _ => format!("{unit}s {} and {} more", list(&numbers[..5]), numbers.len() - 5),
    })
}
