//! What the heights of a traced curve mean.

use super::Count;
use equipoise_trial::Problem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far a traced height may lie outside 0 to 1.
const OVERSHOOT: f64 = 0.05;
/// A curve that lies this far below the share at risk cannot belong to those numbers.
pub(super) const CONTRADICTION: f64 = 0.15;

/// What a curve's heights are.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// The share who are free of the event, from 1 down.
    Survival,
    /// The same, from 100 down.
    SurvivalPercent,
    /// The share who have had the event, from 0 up.
    Incidence,
    /// The same, as a percentage.
    IncidencePercent,
}

/// The most by which the share at risk exceeds the curve's height just before, and its count.
pub(super) fn excess(points: &[(f64, f64)], counts: &[Count]) -> Option<(f64, Count)> {
    let first = counts.first()?;
    let excess = |count: &Count| {
        // A steep drop may be traced a little before its time.
        let earlier = points.iter().filter(|point| point.0 < 0.97 * count.time);
        let height = earlier.map(|point| point.1).fold(1.0, f64::min);
        (f64::from(count.at_risk) / f64::from(first.at_risk.max(1)) - height, *count)
    };
    counts.iter().map(excess).max_by(|a, b| a.0.total_cmp(&b.0))
}

impl Scale {
    fn survival(self, height: f64) -> f64 {
        match self {
            Self::Survival => height,
            Self::SurvivalPercent => height / 100.0,
            Self::Incidence => 1.0 - height,
            Self::IncidencePercent => 1.0 - height / 100.0,
        }
    }

    fn converted(self, points: &[(f64, f64)]) -> Vec<(f64, f64)> {
        points.iter().map(|&(time, height)| (time, self.survival(height))).collect()
    }

    /// The scale of points that are in order of time. A curve that rises to less than 1 is taken
    /// for a share, unless the numbers at risk rule that out.
    pub(super) fn of(points: &[(f64, f64)], counts: &[Count]) -> Self {
        let heights = || points.iter().map(|point| point.1);
        let quarter = points.len().div_ceil(4);
        let start = heights().take(quarter).sum::<f64>() / quarter as f64;
        let end = heights().rev().take(quarter).sum::<f64>() / quarter as f64;
        let top = heights().fold(0.0, f64::max);
        let from_nothing = heights().take(3).any(|height| height <= 0.5 * top);
        let too_low = excess(&Self::Incidence.converted(points), counts)
            .is_some_and(|(excess, _)| excess > CONTRADICTION);
        match end >= start && from_nothing {
            true if top > 1.0 + OVERSHOOT || too_low => Self::IncidencePercent,
            true => Self::Incidence,
            false if top > 2.0 => Self::SurvivalPercent,
            false => Self::Survival,
        }
    }

    /// The scale of points whose heights are marked as percentages.
    pub(crate) fn of_percentages(points: &[(f64, f64)]) -> Self {
        let mut points = points.to_vec();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        match Self::of(&points, &[]) {
            Self::Survival | Self::SurvivalPercent => Self::SurvivalPercent,
            Self::Incidence | Self::IncidencePercent => Self::IncidencePercent,
        }
    }

    /// The points as survival, if this scale can be theirs.
    pub(super) fn apply(self, points: &[(f64, f64)]) -> Result<Vec<(f64, f64)>, Problem> {
        let converted = self.converted(points);
        let outside = converted.iter().position(|point| (point.1 - 0.5).abs() > 0.5 + OVERSHOOT);
        let top = converted.iter().map(|point| point.1).fold(0.0, f64::max);
        let cause = match outside.map(|i| points[i]) {
            Some((time, height)) => {
                format!("the height {height} at time {time} is no {}", self.words())
            }
            None if top < 0.5 => format!("read as {}, the curve starts below a half", self.words()),
            None => return Ok(converted),
        };
        let mend =
            "Check the axes in the digitiser and the columns of the file, or state the scale.";
        Err(Problem::value(cause, mend))
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Survival => "survival from 1 to 0",
            Self::SurvivalPercent => "survival in percent",
            Self::Incidence => "incidence from 0 to 1",
            Self::IncidencePercent => "incidence in percent",
        }
    }
}
