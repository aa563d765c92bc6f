//! The data of a Cox model, laid out for a pass from the latest time to the earliest.

use super::Ties;
use crate::Covariates;
use equipoise_numerics::sample::dot;
use std::ops::Range;

/// When each row is at risk, and how that ends.
#[derive(Clone, Copy, Debug)]
pub struct FollowUp<'a> {
    /// A row is at risk after this time; from the beginning, if there is none.
    pub start: Option<&'a [f64]>,
    pub time: &'a [f64],
    pub event: &'a [bool],
    pub stratum: Option<&'a [u32]>,
}

impl<'a> FollowUp<'a> {
    /// Rows in one stratum, all at risk from the beginning.
    pub fn plain(time: &'a [f64], event: &'a [bool]) -> Self {
        Self { start: None, time, event, stratum: None }
    }
}

/// Rows in order of stratum, then of time. A *place* is an index into that order.
pub(super) struct Model {
    /// The caller's row at each place.
    pub order: Vec<usize>,
    pub time: Vec<f64>,
    pub event: Vec<bool>,
    /// The start at each place, and each stratum's places in order of their start.
    pub entry: Option<(Vec<f64>, Vec<usize>)>,
    /// Each stratum's code and places.
    pub strata: Vec<(u32, Range<usize>)>,
    /// `width` centred and scaled values for each place.
    x: Vec<f64>,
    pub width: usize,
    pub names: Vec<String>,
    pub centre: Vec<f64>,
    pub scale: Vec<f64>,
    /// The columns of each term.
    pub terms: Vec<Range<usize>>,
    pub ties: Ties,
}

impl Model {
    pub fn new(follow_up: FollowUp<'_>, covariates: &Covariates, ties: Ties) -> Self {
        let FollowUp { start, time, event, stratum } = follow_up;
        let code = |row: usize| stratum.map_or(0, |codes| codes[row]);
        let mut order: Vec<usize> = (0..time.len()).collect();
        order.sort_by(|&a, &b| code(a).cmp(&code(b)).then(time[a].total_cmp(&time[b])));
        let groups = order.chunk_by(|&a, &b| code(a) == code(b));
        let codes = groups.clone().map(|rows| code(rows[0]));
        let strata: Vec<_> = codes.zip(end_to_end(groups.map(<[usize]>::len))).collect();
        let entry = start.map(|start| {
            let start: Vec<f64> = order.iter().map(|&row| start[row]).collect();
            let mut places: Vec<usize> = (0..order.len()).collect();
            for (_, range) in &strata {
                places[range.clone()].sort_by(|&a, &b| start[a].total_cmp(&start[b]));
            }
            (start, places)
        });
        let columns: Vec<&[f64]> = covariates.columns().map(|column| &column.values[..]).collect();
        let (centre, scale): (Vec<f64>, Vec<f64>) = columns.iter().copied().map(standard).unzip();
        let mut x = Vec::with_capacity(order.len() * columns.len());
        for &row in &order {
            x.extend((0..columns.len()).map(|j| (columns[j][row] - centre[j]) / scale[j]));
        }
        Self {
            time: order.iter().map(|&row| time[row]).collect(),
            event: order.iter().map(|&row| event[row]).collect(),
            width: columns.len(),
            names: covariates.columns().map(|column| column.name.clone()).collect(),
            terms: end_to_end(covariates.terms.iter().map(|term| term.columns.len())).collect(),
            order,
            entry,
            strata,
            x,
            centre,
            scale,
            ties,
        }
    }

    pub fn row(&self, place: usize) -> &[f64] {
        &self.x[place * self.width..][..self.width]
    }

    /// The hazard at each place over that of the average patient.
    pub fn relative_hazards(&self, beta: &[f64]) -> Vec<f64> {
        (0..self.time.len()).map(|place| dot(self.row(place), beta).exp()).collect()
    }
}

/// Ranges of these lengths, laid end to end from zero.
fn end_to_end(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    lengths.scan(0, |end, length| {
        *end += length;
        Some(*end - length..*end)
    })
}

/// A centre and a scale for a column. A constant one becomes exactly zero.
fn standard(values: &[f64]) -> (f64, f64) {
    if values.iter().all(|&value| value == values[0]) {
        return (values[0], 1.0);
    }
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / n).sqrt())
}
