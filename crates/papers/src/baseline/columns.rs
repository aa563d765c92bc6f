//! Which rows of a table are its header, and which columns are its arms.

use super::notation::{Shape, Term, is_only_terms, terms, whole};
use crate::paper::{Cell, Grid, Row};
use crate::pattern::Pattern;
use crate::result::{Arm, BaselineColumn};
use crate::text::{self, number, plain, tidy};
use itertools::Itertools;
use std::ops::Range;

pub const ALL_PATIENTS: &str = "All patients";
static SIZE: Pattern = Pattern::new(
    r"[,;]? ?\b(?:n|no\.?) ?[=:] ?(\d[\d,]*\d|\d)(?: \d{3}\b)?(?: {{people}})?|\((\d+)(?: {{people}})?\)$",
);
static STUB: Pattern = Pattern::new("^{{stub}}$");

/// The columns of a grid that tell of one arm, such as its "n" and its "%".
pub struct Band {
    pub column: BaselineColumn,
    pub columns: Range<usize>,
    /// What the header says of each column's notation.
    pub terms: Vec<Vec<Term>>,
}

pub struct Layout {
    pub header: Range<usize>,
    /// The columns before this one hold labels.
    pub labels: usize,
    pub bands: Vec<Band>,
    /// The columns of tests and effects, with their headings.
    pub tests: Vec<(usize, String)>,
}

pub fn is_value(cell: &Cell) -> bool {
    let text = plain(cell.text.lines().next().unwrap_or_default());
    !text.contains('=') && Shape::of(&text, false).is_some()
}

/// The patients that a heading states.
pub fn size(heading: &str) -> Option<u32> {
    let heading = plain(heading);
    let found = SIZE.first(&heading)?;
    whole(number(found.get(1).or(found.get(2))?.as_str())?)
}

fn header(rows: &[Row]) -> Range<usize> {
    let beside = |row: &'_ Row| {
        row.cells.iter().filter(|cell| cell.columns.start > 0).cloned().collect_vec()
    };
    let stub = |row: &Row| {
        row.cells.first().filter(|own| own.columns.start == 0).map(|own| plain(&own.text))
    };
    let is_heading = |(place, row): &(usize, &Row)| {
        let is_labelled = stub(row).is_some_and(|stub| !STUB.is_in(&stub));
        let (cells, is_first) = (beside(row), *place == 0);
        let is_data = !cells.is_empty()
            && cells.iter().filter(|own| is_value(own)).count() * 2 >= cells.len();
        match row.is_header || is_first {
            true => !(is_data && is_labelled && !(is_first && row.is_header)),
            false if is_labelled => {
                cells.len() > 1
                    && cells.iter().all(|own| own.text.contains('=') && size(&own.text).is_some())
            }
            false => !is_data || cells.iter().all(|own| size(&own.text).is_some()),
        }
    };
    let top = rows.iter().enumerate().take_while(is_heading).count();
    // Facts about the whole trial may come before the row that names the arms.
    let names_arms = |row: &Row| {
        row.cells.iter().filter(|own| own.text.contains('=') && size(&own.text).is_some()).count()
            > 1
    };
    let has_arms = rows[..top].iter().any(|row| beside(row).len() > 1);
    match rows.iter().position(names_arms) {
        Some(at) if !has_arms => at..at + 1,
        _ => 0..top,
    }
}

/// An arm's name: a heading without its size and its notation.
fn name(heading: &str) -> String {
    static NOTATION: Pattern = Pattern::new(
        r"[,;]? ?(?:\b{{count}}\.?(?: of {{people}})? ?)?[(\[](?:n,? ?)?%[)\]]|,? \(?{{mean}} ?[±(] ?{{sd}}\)*|[(\[][ ,;%]*[)\]]",
    );
    let name = text::label(&NOTATION.replaced(&SIZE.replaced(&tidy(heading), ""), ""));
    if is_only_terms(&plain(&name)) {
        String::new()
    } else {
        name.trim_matches([',', ';', ' ']).to_owned()
    }
}

impl Layout {
    pub fn of(grid: &Grid) -> Option<Self> {
        static TEST: Pattern = Pattern::new("{{test_column}}");
        static TOTAL: Pattern = Pattern::new(r"^{{total_column}}\b|\b(?:total|overall)$");
        let header = header(&grid.rows);
        let over = |column: usize| {
            let cells = header
                .clone()
                .flat_map(|row| grid.rows[row].cells.iter().map(move |own| (row, own)));
            cells
                .filter(|own| own.1.columns.contains(&column) && own.1.columns.start > 0)
                .collect_vec()
        };
        let below = |column: usize| {
            let cells = grid.rows[header.end..].iter().flat_map(|row| &row.cells);
            cells.filter(move |cell| cell.columns.start == column)
        };
        let has_numbers = |column: usize| {
            let numeric =
                below(column).filter(|own| own.text.contains(|c: char| c.is_ascii_digit()));
            numeric.count() * 2 > below(column).count()
        };
        let is_named =
            |column: usize| over(column).iter().any(|own| !STUB.is_in(&plain(&own.1.text)));
        let width = grid.width();
        let labels =
            (1..width).find(|&own| has_numbers(own) && (header.is_empty() || is_named(own)))?;

        let mut layout =
            Self { header: header.clone(), labels, bands: Vec::new(), tests: Vec::new() };
        let is_test = |column: usize| {
            over(column)
                .iter()
                .any(|own| TEST.is_in(&plain(&own.1.text)) && size(&own.1.text).is_none())
        };
        let (tests, arms): (Vec<_>, Vec<_>) = (labels..width)
            .filter(|&own| below(own).next().is_some())
            .partition(|&own| is_test(own));
        let heading = |column| over(column).iter().map(|own| tidy(&own.1.text)).join(" ");
        layout.tests = tests.into_iter().map(|column| (column, plain(&heading(column)))).collect();
        for &column in &arms {
            let cells = over(column);
            let is_over_all = |cell: &Cell| arms.iter().all(|own| cell.columns.contains(own));
            let mut naming = cells.iter().filter(|own| !name(&own.1.text).is_empty()).collect_vec();
            if naming.iter().any(|own| !is_over_all(own.1)) {
                naming.retain(|own| !is_over_all(own.1));
            }
            let name = name(&naming.iter().map(|own| name(&own.1.text)).join("\n"));
            let said = cells.iter().rev().map(|own| terms(&SIZE.replaced(&plain(&own.1.text), "")));
            let said = { said }.find(|own| !own.is_empty()).unwrap_or_default();
            let sized = cells.iter().rev().find_map(|own| Some((own.1, size(&own.1.text)?)));
            let has_own_size =
                sized.is_some_and(|own| own.0.columns.start == column && own.0.columns.len() == 1);
            match layout.bands.last_mut() {
                Some(band)
                    if !has_own_size
                        && !header.is_empty()
                        && (name.is_empty() || name == band.column.arm.name) =>
                {
                    band.columns.end = column + 1;
                    band.terms.resize(band.columns.len() - 1, Vec::new());
                    band.terms.push(said);
                }
                _ => {
                    let is_shared = |cell: &Cell| {
                        naming.iter().any(|own| own.1.columns.len() < cell.columns.len())
                    };
                    let patients = sized.filter(|own| !is_shared(own.0)).map(|own| own.1);
                    let is_total = name.is_empty() || TOTAL.is_in(&name);
                    let name = if name.is_empty() { ALL_PATIENTS.to_owned() } else { name };
                    let row = naming.first().map_or(header.start, |own| own.0);
                    let arm =
                        Arm { name, patients, source: grid.source(row, column, &heading(column)) };
                    let own = BaselineColumn { arm, is_total };
                    layout.bands.push(Band {
                        column: own,
                        columns: column..column + 1,
                        terms: vec![said],
                    });
                }
            }
        }
        (!layout.bands.is_empty()).then_some(layout)
    }
}
