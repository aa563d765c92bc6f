//! Finds columns by what they are usually called, and rows by the curve that they belong to.

use equipoise_patterns::data_file;
use equipoise_table::{Column, Kind, Levels, MISSING, Table};
pub use equipoise_trial::names::words;
use equipoise_trial::{Problem, Unit};
use itertools::Itertools;
use serde::Deserialize;
use std::sync::LazyLock;

/// The lists of `names.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    pub time: Vec<String>,
    pub units: Vec<String>,
    pub level: Vec<String>,
    pub count: Vec<String>,
    pub total: Vec<String>,
    pub event: Vec<String>,
    pub patient: Vec<String>,
    pub ages: Vec<String>,
    pub composites: Vec<String>,
    pub deaths: Vec<String>,
    pub had_event: Vec<String>,
    pub was_censored: Vec<String>,
    pub answers: Vec<String>,
    pub reversed: Vec<String>,
    pub mark: Vec<String>,
    arm: Vec<String>,
    panel: Vec<String>,
    unused: Vec<String>,
    pub fillers: Vec<String>,
}

pub static NAMES: LazyLock<Names> = LazyLock::new(|| data_file(include_str!("names.toml")));

/// Whether a column's name holds one of these as a word, which a number may follow. One letter
/// counts only at the end: "Dataset y" holds heights, but "S-1" is a drug.
pub fn is_like(column: &Column, names: &[String]) -> bool {
    let words = words(column.name());
    let counts = |(place, word): (usize, &String)| {
        let bare = word.trim_end_matches(char::is_numeric);
        names.iter().any(|name| name == bare) && (bare.len() > 1 || place + 1 == words.len())
    };
    words.iter().enumerate().any(counts) && !words.iter().any(|word| NAMES.unused.contains(word))
}

/// Refuses a table whose column of times names another unit than this one.
pub fn check_unit(table: &Table, stated: Unit) -> Result<(), Problem> {
    let Some(time) = Columns::new(table)?.like(&NAMES.time) else { return Ok(()) };
    let (heading, said) = match time.is_duration() {
        true => (words("days"), "durations in days".to_owned()),
        false => (words(time.name()), format!("headed `{}`", time.name())),
    };
    let mut units =
        heading.iter().filter(|own| own.len() > 2).filter_map(|own| own.parse::<Unit>().ok());
    if units.any(|own| own != stated) {
        let cause = format!("the times of {} are {said}", table.name());
        return Err(Problem::new("time_unit", cause, "Correct the unit, or the heading."));
    }
    Ok(())
}

/// A column's labels. Where each stands only on the first row of its run, as merged cells leave
/// it, the rows below get it too.
fn unmerged(column: &Column) -> Levels {
    let mut levels = column.levels();
    let stated = levels.codes.iter().filter(|&&code| code != MISSING).collect_vec();
    if 2 * stated.len() <= levels.codes.len() && stated.windows(2).all(|two| two[0] != two[1]) {
        let mut above = MISSING;
        for code in &mut levels.codes {
            above = if *code == MISSING { above } else { *code };
            *code = above;
        }
    }
    levels
}

/// Whose rows these are, as far as their table says.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// The file's name, as it was given.
    pub file: String,
    pub panel: Option<String>,
    pub arm: Option<String>,
    /// The file of a curve's numbers at risk.
    pub at_risk_file: Option<String>,
}

/// A table, and those of its columns that have no part yet.
pub struct Columns<'a> {
    pub table: &'a Table,
    free: Vec<&'a Column>,
    labels: [Option<&'a Column>; 2],
}

impl<'a> Columns<'a> {
    pub fn new(table: &'a Table) -> Result<Self, Problem> {
        if table.rows() == 0 {
            return Err(Problem::value(
                format!("{} has no rows", table.name()),
                "Export it again.",
            ));
        }
        let filled = |column: &&Column| (0..table.rows()).any(|row| column.text(row).is_some());
        let mut columns = Self {
            table,
            free: table.columns().iter().filter(filled).collect(),
            labels: [None; 2],
        };
        columns.labels = [columns.named(&NAMES.panel), columns.named(&NAMES.arm)];
        // "Treatment arm" names the arms if it holds words, and is one of them if it holds heights.
        let names_arms = |own: &&Column| own.kind() == Kind::Text && is_like(own, &NAMES.arm);
        if let (None, Ok(place)) =
            (columns.labels[1], columns.free.iter().positions(names_arms).exactly_one())
            && !columns.numeric().iter().any(|own| own.name() == columns.free[place].name())
        {
            columns.labels[1] = Some(columns.free.remove(place));
        }
        Ok(columns)
    }

    pub fn has_arms(&self) -> bool {
        self.labels[1].is_some()
    }

    /// Takes the column that has one of these names.
    pub fn named(&mut self, names: &[String]) -> Option<&'a Column> {
        let place = |name: &String| {
            self.free.iter().position(|column| words(column.name()).concat() == *name)
        };
        names.iter().find_map(place).map(|place| self.free.remove(place))
    }

    /// Takes the column that has one of these names, or else the only one that holds one as a word.
    pub fn like(&mut self, names: &[String]) -> Option<&'a Column> {
        self.named(names).or_else(|| {
            let place =
                self.free.iter().positions(|column| is_like(column, names)).exactly_one().ok()?;
            Some(self.free.remove(place))
        })
    }

    /// The columns that are left and hold mostly numbers, but for those that count the rows.
    pub fn numeric(&self) -> Vec<&'a Column> {
        let rows = 0..self.table.rows();
        let is_numeric = |column: &&Column| {
            let digits = |row: &usize| {
                column.text(*row).is_some_and(|text| text.contains(|c: char| c.is_ascii_digit()))
            };
            column.kind() == Kind::Number || rows.clone().filter(digits).count() * 2 > rows.len()
        };
        let is_unused =
            |column: &&Column| words(column.name()).iter().any(|word| NAMES.unused.contains(word));
        let mut found =
            self.free.iter().copied().filter(|c| is_numeric(c) && !is_unused(c)).collect_vec();
        let counts_rows = |column: &Column| {
            rows.clone()
                .all(|row| column.text(row).is_some_and(|text| text == (row + 1).to_string()))
        };
        if found.len() > 2 && counts_rows(found[0]) {
            found.remove(0);
        }
        found
    }

    /// Takes the column of times: by its name, or else the first with numbers.
    pub fn time(&mut self) -> Result<&'a Column, Problem> {
        let found = self.like(&NAMES.time).or_else(|| self.numeric().first().copied());
        let column = found.ok_or_else(|| self.lacks("times", "time"))?;
        self.free.retain(|other| other.name() != column.name());
        Ok(column)
    }

    pub fn lacks(&self, what: &str, name: &str) -> Problem {
        let names = self
            .table
            .columns()
            .iter()
            .take(12)
            .map(|column| format!("`{}`", column.name()))
            .join(", ");
        Problem::value(
            format!(
                "{}: which column holds the {what} is not clear, among {names}",
                self.table.name()
            ),
            format!("Name that column `{name}` in the file's first line."),
        )
    }

    pub fn numbers(&self, column: &Column) -> Result<Vec<f64>, Problem> {
        self.table.numbers(column).map_err(Problem::from)
    }

    /// A fault in one cell.
    pub fn fault(&self, column: &Column, row: usize, cause: &str, mend: &str) -> Problem {
        let (file, place) = (self.table.name(), self.table.place(row));
        Problem::value(format!("{file}: {place}, column `{}`: {cause}", column.name()), mend)
    }

    /// The rows of each curve, in the order in which the curves first appear.
    pub fn groups(
        &self,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<(Label, Vec<usize>)>, Problem> {
        let levels: [Option<Levels>; 2] = self.labels.map(|column| column.map(unmerged));
        let mut groups: Vec<([u32; 2], Vec<usize>)> = Vec::new();
        for row in rows {
            let codes = levels
                .each_ref()
                .map(|levels| levels.as_ref().map_or(0, |levels| levels.codes[row]));
            if let Some(column) =
                (0..2).find_map(|i| self.labels[i].filter(|_| codes[i] == MISSING))
            {
                return Err(self.fault(
                    column,
                    row,
                    "the cell is empty",
                    "Give every row its label.",
                ));
            }
            match groups.iter_mut().find(|group| group.0 == codes) {
                Some(group) => group.1.push(row),
                None => groups.push((codes, vec![row])),
            }
            if groups.len() > crate::limits::CURVES {
                let cause =
                    format!("{} has over {} arms", self.table.name(), crate::limits::CURVES);
                return Err(Problem::value(cause, "Check its column of arms, or split the file."));
            }
        }
        let labelled = |(codes, rows): ([u32; 2], Vec<usize>)| {
            let [panel, arm] =
                [0, 1].map(|i| Some(levels[i].as_ref()?.names[codes[i] as usize].clone()));
            (Label { file: self.table.name().to_owned(), panel, arm, at_risk_file: None }, rows)
        };
        Ok(groups.into_iter().map(labelled).collect())
    }
}

#[test]
fn the_lists_of_names_are_read() {
    assert!(NAMES.time.contains(&"trisk".to_owned()));
}
