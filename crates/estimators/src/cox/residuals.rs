//! Residuals, and the robust variance of Lin and Wei (1989) that they give.

use super::Fit;
use crate::{Failure, Wald};
use equipoise_numerics::sample::dot;

impl Fit {
    /// For each row, the integral of `value(row) - mean` against its martingale, where `mean` is
    /// what `centre` makes of the sums over a risk set. Rows are in the caller's order.
    fn residuals(
        &self,
        width: usize,
        value: impl Fn(usize) -> f64,
        centre: impl Fn(&[f64]) -> f64,
    ) -> Vec<f64> {
        let model = &self.model;
        let hazards = model.relative_hazards(self.beta.as_slice());
        // At the first place of each time: the hazard's jump, and the same times the mean. Then
        // the parts of both that a row escapes by being one of the tied events, and their mean.
        let mut jumps = vec![[0.0; 2]; hazards.len()];
        let mut ties = vec![[0.0; 4]; hazards.len()];
        model.sweep(&hazards, width, |draw| {
            let jump = draw.set.values[0].recip();
            let (mean, first) = (centre(draw.set.first()) * jump, draw.tied.start);
            let (all, own) = (&mut jumps[first], &mut ties[first]);
            *all = [all[0] + jump, all[1] + jump * mean];
            let escaped = draw.gone * jump;
            *own = [own[0] + escaped, own[1] + escaped * mean, own[2] + mean, own[3] + 1.0];
        });
        let mut residuals = vec![0.0; hazards.len()];
        for (_, places) in &model.strata {
            let mut first = places.start;
            for place in places.clone() {
                if model.time[place] != model.time[first] {
                    first = place;
                }
                if place > places.start {
                    jumps[place] = [0, 1].map(|k| jumps[place][k] + jumps[place - 1][k]);
                }
                let missed = model.entry.as_ref().map_or(0, |(start, _)| {
                    model.time[places.start..place].partition_point(|&time| time <= start[place])
                });
                let before = if missed > 0 { jumps[places.start + missed - 1] } else { [0.0; 2] };
                let (x, own) = (value(place), ties[first]);
                let mut expected =
                    x * (jumps[place][0] - before[0]) - (jumps[place][1] - before[1]);
                let mut observed = 0.0;
                if model.event[place] {
                    expected -= x * own[0] - own[1];
                    observed = x - own[2] / own[3];
                }
                residuals[model.order[place]] = observed - hazards[place] * expected;
            }
        }
        residuals
    }

    /// Each row's events less those that the model expects of it.
    pub fn martingale_residuals(&self) -> Vec<f64> {
        self.residuals(0, |_| 1.0, |_| 0.0)
    }

    /// The log hazard ratio of a column, with a standard error that allows rows of one cluster to
    /// be related, and the model to be wrong.
    pub fn robust_coefficient(&self, column: usize, clusters: &[u32]) -> Result<Wald, Failure> {
        let direction: Vec<f64> = self.covariance.column(column).iter().copied().collect();
        let along = |x: &[f64]| dot(x, &direction);
        let influence =
            self.residuals(self.model.width, |place| along(self.model.row(place)), along);
        let mut totals = vec![0.0; clusters.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&cluster, influence) in clusters.iter().zip(influence) {
            totals[cluster as usize] += influence;
        }
        self.with_variance(column, dot(&totals, &totals))
    }
}
