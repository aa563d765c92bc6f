//! A user's own decision table, in any of the three ways in which such tables are printed.

use super::Row;
use crate::designs::own_table::OwnTable;
use crate::limits;
use crate::names::{cell, fault, plain};
use equipoise_table::{Column, Table};
use equipoise_trial::Problem;
use itertools::Itertools;

const LAYOUTS: &str = "Give columns `patients`, `escalate`, `deescalate` and `eliminate` with counts \
    of DLTs; or the same as rows; or a row for each count of DLTs and a column for each number of \
    patients, with E, S, D or DU in the cells.";

/// A cell, by its row (`None` for the header) and its column.
type Spot = (Option<usize>, usize);

/// A table without its remarks.
struct Sheet<'a> {
    table: &'a Table,
    columns: Vec<&'a Column>,
}

fn is_remark(heading: &str) -> bool {
    ["note", "remark", "comment"].contains(&plain(heading).trim_end_matches('s'))
}

/// Which of a row's counts a heading names. That of staying follows from the others.
fn role(heading: &str) -> Option<usize> {
    let name = plain(heading);
    let words = [
        ("stop", 4),
        ("elimin", 3),
        ("exclu", 3),
        ("deesc", 2),
        ("esc", 1),
        ("stay", 5),
        ("patient", 0),
        ("treated", 0),
    ];
    words
        .iter()
        .find(|word| name.contains(word.0))
        .map(|word| word.1)
        .or((name == "n").then_some(0))
}

impl Sheet<'_> {
    fn text(&self, (row, column): Spot) -> String {
        let column = self.columns[column];
        row.map_or(column.name().to_owned(), |row| cell(column, row))
    }

    fn fault(&self, (row, column): Spot, cause: &str, mend: &str) -> Problem {
        let (table, column) = (self.table, self.columns[column]);
        match row {
            Some(row) => fault(table, row, column, cause, mend),
            None => Problem::value(
                format!("{}: column `{}`: {cause}", table.name(), column.name()),
                mend,
            ),
        }
    }

    /// A count, which may stand after a sign such as `<=`. An empty cell or a dash has none.
    fn count(&self, spot: Spot) -> Result<Option<u32>, Problem> {
        let text = self.text(spot);
        let bare = text.to_lowercase().replace("patients", "").replace("dlts", "");
        match bare.trim_end().trim_start_matches(['<', '>', '=', '≤', '≥', 'n', ' ']).parse() {
            Ok(count @ ..=limits::PATIENTS) => Ok(Some(count)),
            _ if ["", "na"].contains(&plain(&text).as_str()) => Ok(None),
            _ => Err(self.fault(
                spot,
                &format!("`{text}` is no count"),
                "Write a whole number, or leave the cell empty for never.",
            )),
        }
    }

    /// The count of a cell under a heading. A strict `<` or `>` in either moves it by one.
    fn threshold(&self, spot: Spot, heading: Spot) -> Result<Option<u32>, Problem> {
        let has = |sign: &str| {
            [spot, heading]
                .iter()
                .any(|&own| self.text(own).replace("<=", "").replace(">=", "").contains(sign))
        };
        Ok(self
            .count(spot)?
            .and_then(|count| (count + u32::from(has(">"))).checked_sub(has("<").into())))
    }

    /// The row with these counts of patients, and of DLTs to escalate, de-escalate, eliminate and stop.
    fn checked(
        &self,
        spot: Spot,
        [patients, up, down, out, stop]: [Option<u32>; 5],
    ) -> Result<Row, Problem> {
        let Some(patients @ 1..) = patients else {
            return Err(self.fault(
                spot,
                "the number of patients is missing",
                "Write it, or remove these cells.",
            ));
        };
        let down = down.into_iter().chain(out).min();
        if let Some(count) =
            [up, down, out, stop].into_iter().flatten().find(|&count| count > patients)
        {
            let cause = format!("there are more DLTs ({count}) than patients ({patients})");
            return Err(self.fault(
                spot,
                &cause,
                "Correct the count, or leave the cell empty for never.",
            ));
        }
        if let Some((up, down)) = up.zip(down).filter(|(up, down)| up >= down) {
            let cause =
                format!("with {patients} patients, {up} DLTs escalate but {down} de-escalate");
            return Err(self.fault(
                spot,
                &cause,
                "Escalate on fewer DLTs than those that de-escalate.",
            ));
        }
        Ok(Row {
            patients,
            escalate_at_most: up,
            deescalate_at_least: down,
            eliminate_at_least: out,
            stop_at_least: stop,
        })
    }

    /// Counts along `lines`, where `spot` gives the cell of a line and a heading.
    fn thresholds(
        &self,
        headings: &[Spot],
        lines: impl Iterator<Item = usize>,
        spot: impl Fn(usize, Spot) -> Spot,
    ) -> Option<Result<Vec<Row>, Problem>> {
        let find =
            |wanted| headings.iter().copied().find(|&own| role(&self.text(own)) == Some(wanted));
        let patients =
            find(0).or(headings.first().copied().filter(|&own| role(&self.text(own)).is_none()))?;
        let roles = [Some(patients), Some(find(1)?), Some(find(2)?), find(3), find(4)];
        if let Some(&other) =
            headings.iter().find(|&&own| own != patients && role(&self.text(own)).is_none())
        {
            return Some(Err(self.fault(
                other,
                &format!("`{}` is no part of a decision table", self.text(other)),
                LAYOUTS,
            )));
        }
        let row = |line: usize| {
            let [a, b, c, d, e] =
                roles.map(|own| own.map_or(Ok(None), |own| self.threshold(spot(line, own), own)));
            self.checked(spot(line, patients), [a?, b?, c?, d?, e?])
        };
        Some(lines.map(row).collect())
    }

    /// The decisions of a grid for one number of patients. Each cell comes with that of its DLTs.
    fn lettered(
        &self,
        heading: Spot,
        cells: impl Iterator<Item = [Spot; 2]>,
    ) -> Result<Row, Problem> {
        let (patients, mut letters) = (self.count(heading)?, Vec::new());
        for [spot, count] in cells {
            let (dlts, word) = (self.count(count)?, plain(&self.text(spot)));
            let rank = match word.as_str() {
                "" => continue,
                "e" | "escalate" => 0,
                "s" | "stay" => 1,
                "d" | "deescalate" => 2,
                "du" | "de" | "x" | "eliminate" | "deescalateandeliminate" => 3,
                _ => return Err(self.fault(spot, &format!("`{word}` is no decision"), LAYOUTS)),
            };
            if dlts > patients {
                return Err(self.fault(
                    spot,
                    "there are more DLTs than patients",
                    "Leave this cell empty.",
                ));
            }
            if dlts != Some(letters.len() as u32) || letters.last() > Some(&rank) {
                let mend =
                    "List the DLTs from 0 up, with E, S, D and DU in that order and no gaps.";
                return Err(self.fault(spot, "this does not follow from the cell before", mend));
            }
            letters.push(rank);
        }
        let from = |rank: u8| letters.iter().position(|&own| own >= rank).map(|dlts| dlts as u32);
        let up = from(1).unwrap_or(letters.len() as u32).checked_sub(1);
        self.checked(heading, [patients, up, from(2), from(3), None])
    }

    /// A grid of letters. The DLTs are along the side that starts at 0, and else down the rows.
    fn grid(&self) -> Option<Result<Vec<Row>, Problem>> {
        let (rows, columns) = ((0..self.table.rows()).map(Some), 1..self.columns.len());
        let first = self.count((None, columns.clone().next()?)).ok()?;
        let along =
            |row| self.lettered((row, 0), columns.clone().map(|at| [(row, at), (None, at)]));
        let down = |at| self.lettered((None, at), rows.clone().map(|row| [(row, at), (row, 0)]));
        Some(match first {
            Some(0) => rows.clone().map(along).collect(),
            _ => columns.clone().map(down).collect(),
        })
    }
}

impl OwnTable {
    pub fn read(table: &Table) -> Result<Self, Problem> {
        let kept = table.columns().iter().enumerate();
        let kept = kept.filter(|(at, own)| *at == 0 || !is_remark(own.name())).map(|own| own.1);
        let sheet = Sheet { table, columns: kept.collect() };
        let (columns, rows) = (sheet.columns.len(), table.rows());
        let across: Vec<Spot> = (0..columns).map(|column| (None, column)).collect();
        let down: Vec<Spot> =
            [None].into_iter().chain((0..rows).map(Some)).map(|row| (row, 0)).collect();
        let rows = (sheet.thresholds(&across, 0..rows, |row, heading| (Some(row), heading.1)))
            .or_else(|| sheet.thresholds(&down, 1..columns, |column, heading| (heading.0, column)))
            .or_else(|| sheet.grid());
        let whole = |cause: &str, mend| Problem::value(format!("{}: {cause}", table.name()), mend);
        let mut rows = rows
            .transpose()?
            .filter(|rows| !rows.is_empty())
            .ok_or_else(|| whole("this is no decision table", LAYOUTS))?;
        rows.sort_by_key(|row| row.patients);
        match rows.iter().map(|row| row.patients).duplicates().next() {
            Some(patients) => {
                Err(whole(&format!("{patients} patients are listed twice"), "Keep one of them."))
            }
            None => Ok(Self(rows)),
        }
    }
}
