//! Cuts follow-up where the period, the span of follow-up or the exposure changes.

use super::{Cell, Wedge};
use crate::cohort::MOST_PERIODS;
use crate::cohort::{Calendar, Cohort, Times};
use crate::methods::jackknife::Groups;
use crate::methods::too_little;
use equipoise_estimators::cox::{self, FollowUp, Ties};
use equipoise_estimators::{Covariates, Failure};
use itertools::Itertools;
use std::collections::BTreeMap;

const SPANS: usize = 4;

/// The starts of all periods but the first: at the crossovers, and at their usual gap outside them.
fn boundaries(
    entry: &[f64],
    switch: Option<&Vec<f64>>,
    times: &Times,
    length: Option<f64>,
) -> Vec<f64> {
    let end = entry.iter().zip(&times.time).map(|(entry, time)| entry + time).fold(0.0, f64::max);
    let waits = switch.iter().flat_map(|switch| switch.iter().zip(entry));
    let crossings =
        waits.filter(|(switch, entry)| switch > entry && **switch < end).map(|pair| *pair.0);
    let crossings =
        crossings.sorted_by(f64::total_cmp).dedup_by(|a, b| b - a < end / 200.0).collect_vec();
    let gaps = crossings
        .iter()
        .tuple_windows()
        .map(|(a, b)| b - a)
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let usual = gaps.get(gaps.len() / 2).copied().unwrap_or(end / 12.0);
    let step = length.unwrap_or(usual).max(end / MOST_PERIODS as f64);
    let steps =
        |from: f64, by: f64| (1..=MOST_PERIODS as u32).map(move |k| from + by * f64::from(k));
    let all = match (length, crossings.first().zip(crossings.last())) {
        (None, Some((&first, &last))) if crossings.len() <= 24 => steps(first, -step)
            .chain(crossings.iter().copied())
            .chain(steps(last, step))
            .collect_vec(),
        _ => steps(0.0, step).collect(),
    };
    let inside =
        |time: &f64| crossings.contains(time) || (0.25 * step..end - 0.5 * step).contains(time);
    all.into_iter().filter(inside).sorted_by(f64::total_cmp).collect()
}

impl<'a> Wedge<'a> {
    pub fn new(
        cohort: &'a Cohort,
        covariates: &Covariates,
        clustered: bool,
        period_length: Option<f64>,
    ) -> Result<Self, Failure> {
        let Some(calendar) = &cohort.calendar else { return too_little("the periods are unknown") };
        let times = cohort.times()?;
        let (boundaries, switches) = match calendar {
            Calendar::Entry { entry, switch } => {
                (boundaries(entry, switch.as_ref(), times, period_length), switch.is_some())
            }
            Calendar::Period(_) => (Vec::new(), false),
        };
        let events = times
            .time
            .iter()
            .zip(&times.event)
            .filter(|pair| *pair.1)
            .map(|pair| *pair.0)
            .collect_vec();
        let cut =
            |k: usize| events.get(k * events.len() / SPANS).copied().filter(|&time| time > 0.0);
        let cluster = cohort.cluster.as_ref().filter(|_| clustered);
        let mut wedge = Self {
            spans: (1..SPANS).filter_map(cut).dedup().collect(),
            by_cluster: cluster
                .is_some_and(|cluster| switches || !cluster.is_within_arms(&cohort.treated)),
            relative: Vec::new(),
            groups: Groups::of(cohort, clustered)?,
            cells: Vec::new(),
            cohort,
            times,
            calendar,
            boundaries,
        };
        wedge.relative = wedge.relative_hazards(covariates)?;
        wedge.cells = wedge.cut();
        Ok(wedge)
    }

    /// The covariates are fitted among patients who enter alike, so that they take over none of the
    /// effect of treatment, period or cluster.
    fn relative_hazards(&self, covariates: &Covariates) -> Result<Vec<f64>, Failure> {
        let (mut codes, mut strata) = (BTreeMap::new(), Vec::new());
        for row in 0..self.cohort.rows() {
            self.walk(row, 0.0, |levels, _, _| {
                let next = codes.len() as u32;
                strata.push(*codes.entry(levels).or_insert(next));
            });
        }
        let follow_up = FollowUp { stratum: Some(&strata), ..self.cohort.follow_up(false)? };
        Ok(cox::fit(follow_up, covariates, Ties::Breslow)?
            .relative_hazards(covariates, strata.len()))
    }

    /// Visits each stretch of a patient's first `length` of time in which nothing changes.
    pub(super) fn walk(
        &self,
        row: usize,
        length: f64,
        mut visit: impl FnMut([usize; 4], f64, bool),
    ) {
        let cluster = self
            .cohort
            .cluster
            .as_ref()
            .filter(|_| self.by_cluster)
            .map_or(0, |cluster| cluster.codes[row] as usize);
        let as_assigned = if self.cohort.treated[row] { 0.0 } else { f64::INFINITY };
        let (entry, exposed_from, mut period) = match self.calendar {
            Calendar::Period(period) => (0.0, as_assigned, period.codes[row] as usize),
            Calendar::Entry { entry, switch } => (
                entry[row],
                switch.as_ref().map_or(as_assigned, |switch| switch[row] - entry[row]),
                self.boundaries.partition_point(|&boundary| boundary <= entry[row]),
            ),
        };
        let (mut now, mut span) = (0.0, 0);
        loop {
            let period_ends =
                self.boundaries.get(period).map_or(f64::INFINITY, |boundary| boundary - entry);
            let span_ends = self.spans.get(span).copied().unwrap_or(f64::INFINITY);
            let exposed = now >= exposed_from;
            let next = length.min(period_ends).min(span_ends).min(if exposed {
                length
            } else {
                exposed_from
            });
            visit([usize::from(exposed), period, span, cluster], next - now, next >= length);
            if next >= length {
                return;
            }
            period += usize::from(next >= period_ends);
            span += usize::from(next >= span_ends);
            now = next;
        }
    }

    fn cut(&self) -> Vec<Cell> {
        let mut sums: BTreeMap<(u32, [usize; 4]), [f64; 2]> = BTreeMap::new();
        for (row, &group) in self.groups.of_row.iter().enumerate() {
            self.walk(row, self.times.time[row], |levels, time, is_last| {
                let sum = sums.entry((group, levels)).or_default();
                *sum = [
                    sum[0] + f64::from(is_last && self.times.event[row]),
                    sum[1] + time * self.relative[row],
                ];
            });
        }
        let cells = sums.into_iter().map(|((group, levels), [events, time])| Cell {
            levels,
            group,
            events,
            time,
        });
        cells.filter(|cell| cell.time > 0.0).collect()
    }
}
