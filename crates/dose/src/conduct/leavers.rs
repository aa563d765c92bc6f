//! Signs, in the columns of a log that have no role, that a patient left before their window closed.
//! Such a patient must not count as free of DLTs.

use super::outcomes::Span;
use crate::names::{cell, fault, means, mentions, plain, values};
use equipoise_table::{Column, Kind, Table};
use equipoise_trial::Problem;

pub struct Leavers<'a> {
    table: &'a Table,
    others: Vec<&'a Column>,
    /// The columns that date a patient's leaving, with their days.
    dated: Vec<(&'a Column, Vec<f64>)>,
}

impl<'a> Leavers<'a> {
    pub fn new(table: &'a Table, others: Vec<&'a Column>) -> Self {
        let dates = others.iter().filter(|own| own.kind() == Kind::Date && is_of_leaving(own));
        let dated = dates.filter_map(|&own| Some((own, table.days(own).ok()?))).collect();
        Self { table, others, dated }
    }

    /// Checks a patient who is about to count as free of DLTs. A column's word on leaving is
    /// refused, and a remark gives a warning.
    pub fn check(&self, row: usize, span: Span, window: f64) -> Result<Option<String>, Problem> {
        let dates = || self.dated.iter().filter(|own| own.1[row].is_finite());
        let early = dates().find(|own| own.1[row] < span.entry + window).map(|own| own.0);
        if early.is_none() && dates().next().is_some() {
            return Ok(None);
        }
        let says_so = |own: &&Column| {
            let is_of_window = mentions(own, &["complet"]) && mentions(own, values("window"));
            (is_of_leaving(own) && means(&cell(own, row), "yes"))
                || (is_of_window && means(&cell(own, row), "no"))
        };
        if let Some(column) = early.or(self.others.iter().copied().find(says_so)) {
            let cause = "the patient may have left before the DLT window closed";
            let mend = "Say yes or no for this patient, in a column `evaluable`.";
            return Err(fault(self.table, row, column, cause, mend));
        }
        let remarks = |own: &&&Column| {
            values("left").iter().any(|stem| plain(&cell(own, row)).contains(stem))
        };
        Ok(self.others.iter().find(remarks).map(|own| {
            format!(
                "`{}` says that the patient left. They count as free of DLTs, unless a column \
                 `evaluable` says no",
                own.name()
            )
        }))
    }
}

fn is_of_leaving(column: &Column) -> bool {
    let words = equipoise_trial::names::words(column.name());
    mentions(column, values("left"))
        || mentions(column, values("ended"))
        || words.iter().any(|own| values("ended_briefly").contains(own))
}
