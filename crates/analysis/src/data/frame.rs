//! A table with ADSL's columns beside its own, and its columns by name.

use super::names::plain;
use crate::variable::{Factor, Variable};
use equipoise_table::{Column, Kind, Levels, MISSING, Table, WITHHELD};
use equipoise_trial::Problem;
use itertools::Itertools;
use std::borrow::Cow;
use std::collections::HashMap;

/// The most levels that a covariate or a subgroup may have.
pub const MOST_LEVELS: usize = 200;

/// A table, and for each of its rows the row of the subject-level table that goes with it.
pub struct Frame<'a> {
    pub table: &'a Table,
    joined: Option<(&'a Table, Vec<Option<usize>>)>,
}

/// One column of a frame. Its rows are those of the frame's own table.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    table: &'a Table,
    pub column: &'a Column,
    link: Option<&'a [Option<usize>]>,
}

impl<'a> Frame<'a> {
    pub fn alone(table: &'a Table) -> Self {
        Self { table, joined: None }
    }

    /// Joins `subjects`, which must have one row for each value of the column `key`.
    pub fn joined(table: &'a Table, subjects: &'a Table, key: &str) -> Result<Self, Problem> {
        let (alone, other) = (Self::alone(table), Self::alone(subjects));
        let (own, theirs) = (alone.field("--adsl", key)?, other.field("--adsl", key)?);
        let mut index = HashMap::new();
        for (row, id) in (0..subjects.rows()).filter_map(|row| Some((row, theirs.key(row)?))) {
            let first = *index.entry(id).or_insert(row);
            if !subjects.same_rows(first, row) {
                return Err(theirs.fault(
                    row,
                    &format!("is also at {}, with other values", subjects.place(first)),
                    "Keep the one row that is right.",
                ));
            }
        }
        let link = (0..table.rows()).map(|row| index.get(&own.key(row)?).copied()).collect();
        Ok(Self { table, joined: Some((subjects, link)) })
    }

    /// Whether a row has its partner in the subject-level table, if there is one.
    pub fn is_linked(&self, row: usize) -> bool {
        self.joined.as_ref().is_none_or(|(_, link)| link[row].is_some())
    }

    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        let joined = self.joined.iter().map(|(table, link)| (*table, Some(&link[..])));
        [(self.table, None)].into_iter().chain(joined).flat_map(|(table, link)| {
            table.columns().iter().map(move |column| Field { table, column, link })
        })
    }

    pub fn find(&self, name: &str) -> Option<Field<'_>> {
        let own =
            self.table.column(name).map(|column| Field { table: self.table, column, link: None });
        own.or_else(|| {
            let (table, link) = self.joined.as_ref()?;
            Some(Field { table, column: table.column(name)?, link: Some(link) })
        })
    }

    /// The columns with these usual names, in the order of the names.
    pub fn all_of<'b>(&'b self, names: &'b [String]) -> impl Iterator<Item = Field<'b>> {
        names.iter().filter_map(|name| self.fields().find(|field| plain(field.name()) == *name))
    }

    /// The column that a flag names.
    pub fn field(&self, flag: &str, name: &str) -> Result<Field<'_>, Problem> {
        self.find(name).ok_or_else(|| {
            let names = self.fields().map(Field::name).unique().collect_vec();
            let mend = Problem::unknown("column", name, &names).mend;
            Problem::new(flag, format!("{} has no column `{name}`", self.table.name()), mend)
        })
    }

    /// The fault of not naming the column that plays some `role`.
    pub fn unnamed(&self, flag: &str, role: &str, mend: &str) -> Problem {
        let names = self.fields().map(Field::name).unique().take(40).join(", ");
        Problem::new(
            flag,
            format!("no column is named as {role}"),
            format!("{mend} The columns are {names}."),
        )
    }

    /// The column that a flag names, if it is given.
    pub fn optional(
        &self,
        flag: &str,
        name: &Option<String>,
    ) -> Result<Option<Field<'_>>, Problem> {
        name.as_deref().map(|name| self.field(flag, name)).transpose()
    }

    /// The number that ADaM gives each level of a column `X`, in its column `XN`.
    pub fn level_numbers(&self, factor: &Factor, rows: &[usize]) -> Option<Vec<f64>> {
        let numbers = self.find(&format!("{}N", factor.name))?.numbers().ok()?;
        Some(factor.rows_by_level().iter().map(|own| numbers[rows[own[0]]]).collect())
    }

    /// One factor for all the columns that a flag names.
    pub fn crossed(
        &self,
        flag: &str,
        names: &[String],
        rows: &[usize],
    ) -> Result<Option<Factor>, Problem> {
        let factors = names.iter().map(|name| Ok(self.field(flag, name)?.factor(rows)));
        factors.process_results(|factors| factors.reduce(Factor::crossed))
    }
}

impl<'a> Field<'a> {
    pub fn name(self) -> &'a str {
        self.column.name()
    }

    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.column, other.column)
    }

    fn own_row(self, row: usize) -> Option<usize> {
        self.link.map_or(Some(row), |link| link[row])
    }

    fn gather<T: Copy>(self, values: Vec<T>, missing: T) -> Vec<T> {
        match self.link {
            Some(link) => link.iter().map(|row| row.map_or(missing, |row| values[row])).collect(),
            None => values,
        }
    }

    pub fn text(self, row: usize) -> Option<Cow<'a, str>> {
        self.column.text(self.own_row(row)?)
    }

    /// The value as an identifier, which is the same whatever its case.
    pub fn key(self, row: usize) -> Option<Cow<'a, str>> {
        let text = self.text(row)?;
        Some(if text.contains(char::is_lowercase) { text.to_uppercase().into() } else { text })
    }

    /// The number in every row; NaN where it is missing.
    pub fn numbers(self) -> Result<Vec<f64>, Problem> {
        Ok(self.gather(self.table.numbers(self.column).map_err(Problem::from)?, f64::NAN))
    }

    /// The date in every row, in days; NaN where it is missing.
    pub fn days(self) -> Result<Vec<f64>, Problem> {
        Ok(self.gather(self.table.days(self.column).map_err(Problem::from)?, f64::NAN))
    }

    /// Whether the column holds dates, which may be written as numbers such as 20240131.
    pub fn holds_dates(self) -> bool {
        match self.column.kind() {
            Kind::Date => true,
            Kind::Text => self.table.days(self.column).is_ok(),
            Kind::Number => {
                let first = (0..self.table.rows()).find_map(|row| self.column.text(row));
                first.is_some_and(|text| text.len() == 8 && !text.contains('.'))
                    && self.table.days(self.column).is_ok()
            }
        }
    }

    /// The column's values, with a code for every row.
    pub fn levels(self) -> Levels {
        let Levels { names, codes } = self.column.levels();
        Levels { names, codes: self.gather(codes, MISSING) }
    }

    /// The names of its `levels`, as a message or a result may give them.
    pub fn shown(self, levels: &Levels) -> Cow<'_, [String]> {
        match self.table.may_show(levels) {
            true => Cow::Borrowed(&levels.names),
            false => (1..=levels.names.len()).map(|own| format!("{WITHHELD} {own}")).collect(),
        }
    }

    pub fn factor(self, rows: &[usize]) -> Factor {
        let levels = self.levels();
        // Numbers keep their names, from which visits and periods are put in order.
        let names = if self.column.kind() == Kind::Text {
            self.shown(&levels)
        } else {
            Cow::from(&levels.names)
        };
        Factor::new(self.name(), &names, crate::variable::pick(&levels.codes, rows))
    }

    /// The code of a value that the user typed.
    pub fn code(self, flag: &str, levels: &Levels, value: &str) -> Result<u32, Problem> {
        levels.find(value).ok_or_else(|| {
            let shown = self.shown(levels);
            let names = shown.iter().take(30).map(String::as_str).collect_vec();
            let mend = Problem::unknown("value", value, &names).mend;
            Problem::new(flag, format!("`{}` never has the value `{value}`", self.name()), mend)
        })
    }

    /// The column as numbers or, if it holds words or is called categorical, as labels. A few
    /// words among numbers are taken for a fault.
    pub fn variable(self, rows: &[usize], categorical: bool) -> Result<Variable, Problem> {
        let numbers = |values: Vec<f64>| {
            let values = crate::variable::pick(&values, rows);
            Ok(Variable::Numbers { name: self.name().to_owned(), values })
        };
        match self.column.kind() {
            Kind::Number if !categorical => return numbers(self.numbers()?),
            Kind::Date if !categorical => return numbers(self.days()?),
            _ => {}
        }
        let factor = self.factor(rows);
        let numeric =
            factor.levels.iter().map(|level| level.replace(',', ".").parse::<f64>().is_ok());
        let numeric = numeric.collect_vec();
        let count = factor.codes.iter().filter(|&&code| numeric.get(code as usize) == Some(&true));
        if !categorical && 2 * count.count() > rows.len() {
            let label = "Or, if its values are only labels, name it in --categorical.";
            let values =
                self.numbers().map_err(|p| Problem { mend: format!("{} {label}", p.mend), ..p })?;
            if factor.levels.len() > 20 {
                return numbers(values);
            }
        }
        if factor.levels.len() > MOST_LEVELS {
            return Err(Problem::value(
                format!("`{}` has {} different labels", self.name(), factor.levels.len()),
                format!("Group them into at most {MOST_LEVELS}, or leave the column out."),
            ));
        }
        Ok(Variable::Labels(factor))
    }

    /// A fault in one cell, as in "line 4: `time` is -2, which `cause`".
    pub fn fault(self, row: usize, cause: &str, mend: &str) -> Problem {
        let place = self.table.place(self.own_row(row).unwrap_or(0));
        let value = match self.text(row) {
            None => "empty".to_owned(),
            Some(_) if self.table.is_discreet() => WITHHELD.to_owned(),
            Some(text) => format!("`{text}`"),
        };
        let (file, name) = (self.table.name(), self.name());
        Problem::value(format!("{file}, {place}: `{name}` is {value}, which {cause}"), mend)
    }
}
