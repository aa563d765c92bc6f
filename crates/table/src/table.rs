//! A table that has been read.

use foldhash::HashSet;

use crate::fault::{quote, unquoted};
use crate::formats::{Contents, Format};
use crate::spelling::{name_key, value_key};
use crate::{Column, Fault, Levels, Options, typing};

/// Columns of equal length, which remember where each row came from. Rows count from 0.
#[derive(Clone, Debug)]
pub struct Table {
    name: String,
    contents: Contents,
    decimal_commas: bool,
    is_discreet: bool,
}

impl Table {
    pub(crate) fn new(
        name: &str,
        mut contents: Contents,
        options: &Options,
    ) -> Result<Self, Fault> {
        let Contents { columns, notes, format, .. } = &mut contents;
        let Some(rows) = columns.first().map(Column::len) else {
            return Err(Fault::new("the file has no columns", "Export the table again."));
        };
        let mut names = HashSet::default();
        for column in columns.iter() {
            if !names.insert(column.name()) {
                let cause = format!("two columns are named {}", quote(column.name()));
                return Err(Fault::new(cause, "Rename or remove one of them."));
            }
            if column.len() != rows {
                return Err(Fault::damaged(format.name(), "its columns differ in length"));
            }
        }
        if options.is_discreet {
            notes.iter_mut().for_each(|own| *own = unquoted(own));
        }
        let decimal_commas = typing::settle(columns, options, format.expects_points(), notes);
        Ok(Self {
            name: name.to_owned(),
            contents,
            decimal_commas,
            is_discreet: options.is_discreet,
        })
    }

    /// Whether a message may not quote the cell of one row.
    pub fn is_discreet(&self) -> bool {
        self.is_discreet
    }

    /// Whether a column's values may be listed. A discreet table's must be shared among its rows.
    pub fn may_show(&self, levels: &Levels) -> bool {
        !self.is_discreet || levels.are_shared()
    }

    /// The file's name, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the SAS or Dataset-JSON data set, or of the sheet.
    pub fn dataset(&self) -> Option<&str> {
        self.contents.dataset.as_deref().filter(|name| !name.is_empty())
    }

    /// The format, for people, as in "CSV (semicolons, decimal commas)".
    pub fn format(&self) -> String {
        let format = self.contents.format;
        let Format::Delimited(separator) = format else { return format.name().to_owned() };
        let details = [separator.detail(), self.decimal_commas.then_some("decimal commas")];
        match details.into_iter().flatten().collect::<Vec<_>>().join(", ") {
            details if details.is_empty() => format.name().to_owned(),
            details => format!("{} ({details})", format.name()),
        }
    }

    /// Sentences on what was skipped or assumed. Show them: they are how a user learns of it.
    pub fn notes(&self) -> &[String] {
        &self.contents.notes
    }

    /// The number of data rows, which may be zero.
    pub fn rows(&self) -> usize {
        self.columns().first().map_or(0, Column::len)
    }

    /// The columns, in the file's order.
    pub fn columns(&self) -> &[Column] {
        &self.contents.columns
    }

    /// The column of exactly this name; or else the only one that differs from it just in case,
    /// surrounding space, or spaces, underscores, hyphens and full stops.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let keys: [fn(&str) -> String; 4] =
            [str::to_owned, value_key, name_key, |name| name_key(name).replace(['_', '.'], "")];
        keys.into_iter().find_map(|key| {
            let wanted = key(name);
            let mut found = self.columns().iter().filter(|column| key(column.name()) == wanted);
            found.next().filter(|_| found.next().is_none())
        })
    }

    /// Where a user finds `row`: "line 14" of a text file, or "row 14" of a sheet or data set.
    pub fn place(&self, row: usize) -> String {
        let number = self.contents.places.get(row).map_or(row.saturating_add(1), |at| *at as usize);
        format!("{} {number}", self.contents.format.unit())
    }
}
