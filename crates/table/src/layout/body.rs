//! Sorts the records below the header into columns.

use super::footer::is_footer;
use super::record::{Origin, Record};
use super::{places, skipped};
use crate::cells::Cells;
use crate::formats::{Contents, Format};
use crate::limits::{Unpacked, check_shape};
use crate::notation::number;
use crate::{Column, Fault};

/// More would-be footers in a run than this are data.
const LONGEST_FOOTER: usize = 50;

pub(super) struct Body<'a> {
    format: Format,
    header: Record<'a>,
    /// The number of fields up to the last name.
    extent: usize,
    named: usize,
    columns: Vec<Cells>,
    places: Vec<u32>,
    unpacked: Unpacked,
    /// Records that are footers unless more data follows.
    held: Vec<Record<'a>>,
    empty: Vec<u32>,
    repeated: Vec<u32>,
    comments: Vec<u32>,
    notes: Vec<String>,
    short: ShortLines,
}

/// Lines that end early. People who type a table leave out an empty date or remark at the end, and
/// then do so throughout. Any other short line may have lost any of its cells.
#[derive(Default)]
struct ShortLines {
    numbers: Vec<u32>,
    /// The fault of the first, and its number of cells.
    first: Option<(Fault, usize)>,
    /// Whether they differ in length, or some line writes out an empty last cell.
    are_uneven: bool,
}

impl ShortLines {
    fn checked(self, rows: usize, columns: &[Cells]) -> Result<Vec<u32>, Fault> {
        let Some((fault, length)) = self.first else { return Ok(Vec::new()) };
        // Among numbers, a cell that has slipped to the left cannot be seen.
        let mut left_out = columns.iter().skip(length).flat_map(Cells::iter);
        let is_habit = !self.are_uneven
            && self.numbers.len() >= (rows / 10).max(2)
            && left_out.all(|text| number::read(text).any().is_none());
        if is_habit { Ok(self.numbers) } else { Err(fault) }
    }
}

impl<'a> Body<'a> {
    pub fn new(format: Format, header: Record<'a>, notes: Vec<String>, empty: Vec<u32>) -> Self {
        Self {
            format,
            extent: header.extent(),
            named: header.filled(),
            columns: vec![Cells::default(); header.extent()],
            header,
            places: Vec::new(),
            unpacked: Unpacked::default(),
            held: Vec::new(),
            empty,
            repeated: Vec::new(),
            comments: Vec::new(),
            notes,
            short: ShortLines::default(),
        }
    }

    pub fn take(&mut self, record: &Record<'a>) -> Result<(), Fault> {
        let number = record.number as u32;
        let after_gap = self.places.last().is_some_and(|last| number > last + 1);
        if record.extent() == 0 {
            self.empty.push(number);
            check_shape(self.empty.len(), 1)?;
        } else if record.repeats(&self.header) {
            self.repeated.push(number);
        } else if self.held.len() < LONGEST_FOOTER && is_footer(record, self.named, after_gap) {
            self.held.push(record.clone());
        } else {
            self.release(self.held.len())?;
            self.push(record)?;
        }
        Ok(())
    }

    /// Takes the first `count` held records as data after all.
    fn release(&mut self, count: usize) -> Result<(), Fault> {
        if count > 0 {
            for record in self.held.drain(..count).collect::<Vec<_>>() {
                self.push(&record)?;
            }
        }
        Ok(())
    }

    fn push(&mut self, record: &Record) -> Result<(), Fault> {
        let (fields, extent) = (record.fields.len(), record.extent());
        let is_ragged = self.format != Format::Workbook
            && (fields < self.extent
                || (fields > self.header.fields.len() && extent > self.extent));
        if record.lead().starts_with("# ") && self.named > 1 && (is_ragged || record.filled() == 1)
        {
            self.comments.push(record.number as u32);
            return Ok(());
        }
        if is_ragged && (2..self.extent).contains(&fields) {
            let first = self.short.first.take().unwrap_or_else(|| (self.ragged(record), fields));
            self.short.are_uneven |= first.1 != fields;
            self.short.first = Some(first);
            self.short.numbers.push(record.number as u32);
        } else if is_ragged {
            return Err(self.short.first.take().map_or_else(|| self.ragged(record), |own| own.0));
        }
        self.short.are_uneven |= extent < fields.min(self.extent);
        check_shape(self.places.len() + 1, self.columns.len().max(extent))?;
        if extent > self.columns.len() {
            self.columns.resize(extent, Cells::blank(self.places.len()));
        }
        self.unpacked.add(record.fields.iter().map(|field| field.text.len()).sum())?;
        for (index, cells) in self.columns.iter_mut().enumerate() {
            match record.fields.get(index) {
                Some(field) => cells.push(&field.text, field.origin == Origin::Native),
                None => cells.push("", false),
            }
        }
        self.places.push(record.number as u32);
        Ok(())
    }

    fn ragged(&self, record: &Record) -> Fault {
        let (fields, names) = (record.fields.len(), self.header.fields.len());
        let cause = format!(
            "line {} has {fields} {}, but the header on line {} has {names}: {}",
            record.number,
            if fields == 1 { "cell" } else { "cells" },
            self.header.number,
            record.quoted(),
        );
        let mend = if fields < names {
            "Give the line one cell for each column, empty where a value is missing, or remove it."
        } else {
            "Put double quotes around any cell that holds the separator, or name the extra column."
        };
        Fault::new(cause, mend)
    }

    pub fn finish(mut self) -> Result<Contents, Fault> {
        // A value that its column already holds is data, however much it reads like a note.
        let is_known = |record: &Record| {
            let index = record.fields.iter().position(|field| !field.text.is_empty());
            let column = index.and_then(|index| self.columns.get(index));
            column.is_some_and(|cells| cells.iter().any(|text| text == record.lead()))
        };
        self.release(self.held.iter().rposition(is_known).map_or(0, |last| last + 1))?;

        let unit = self.format.unit();
        let short = places(unit, &self.short.checked(self.places.len(), &self.columns)?);
        self.notes
            .extend(short.map(|at| format!("The missing last cells of {at} are read as empty.")));
        let last = self.places.last().copied().unwrap_or(0);
        self.empty.retain(|number| *number < last);
        let lists = [
            (&self.empty, "empty"),
            (&self.repeated, "the header again"),
            (&self.comments, "comment"),
        ];
        for (numbers, why) in lists {
            self.notes.extend(places(unit, numbers).map(|at| format!("Skipped {at} ({why}).")));
        }
        self.notes.extend(skipped(unit, &self.held, "below the data"));

        let column = |(index, cells): (usize, Cells)| match self.header.text(index) {
            "" if cells.is_blank() => None,
            "" => Some(Column::written(&format!("column {}", index + 1), cells, None)),
            name => Some(Column::written(name, cells, None)),
        };
        let columns = self.columns.into_iter().enumerate().filter_map(column).collect();
        Ok(Contents {
            places: self.places,
            notes: self.notes,
            ..Contents::new(self.format, columns)
        })
    }
}
