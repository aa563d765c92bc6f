//! The large-sample distribution of each endpoint's test statistic across the looks.

mod correlation;
mod follow_up;
pub(crate) mod measured;
mod survival;

pub use correlation::Statistic;
pub use follow_up::FollowUp;

use crate::model::Outcome;
use crate::schedule::Timeline;
use crate::sequential::LEAST_GROWTH;
use equipoise_numerics::{normal, student};

/// One endpoint's z at each look.
#[derive(Clone, Debug)]
pub struct Law {
    /// Events, or patients with a known outcome.
    pub analysed: Vec<f64>,
    /// Zero at a look where the endpoint has no statistic, or nothing new.
    pub information: Vec<f64>,
    /// The mean of z. For MaxCombo, that of its log-rank part.
    pub mean: Vec<f64>,
    /// The looks that come before a Kaplan-Meier test's horizon is reached. A design plans no test
    /// there. If another truth brings a test forward, the moments are those at the horizon.
    pub early: Vec<bool>,
    /// A sharper formula for a one-look trial, where the method has one.
    pub fixed: Option<Fixed>,
    /// For MaxCombo, the mean of each part at each look.
    pub parts: Vec<Vec<f64>>,
}

/// The power of a one-look trial of the final size.
#[derive(Clone, Copy, Debug)]
pub enum Fixed {
    /// The estimate's standard error differs between the null and the alternative.
    TwoErrors { benefit: f64, null: f64, alternative: f64 },
    /// A two-sample t test.
    Student { shift: f64, patients: f64 },
}

impl Fixed {
    /// The mean of z at the last look of a sequential trial `inflation` times the one-look size.
    ///
    /// Scaling a one-look size by the design's inflation factor is how gsDesign and rpact extend
    /// these formulas to several looks (Jennison and Turnbull, 2000).
    pub fn drift(self, alpha: f64, inflation: f64) -> f64 {
        let (critical, root) = (normal::critical(alpha), inflation.sqrt());
        match self {
            Self::TwoErrors { benefit, null, alternative } => {
                benefit / alternative + critical * root * (1.0 - null / alternative)
            }
            Self::Student { shift, patients } => {
                let df = (patients / inflation - 2.0).max(1.0);
                let miss = student::tail(-student::matching(critical, df), df, -shift / root);
                root * (critical + normal::critical(miss).clamp(-30.0, 30.0))
            }
        }
    }
}

impl Law {
    /// The last look with a statistic.
    pub fn last(&self) -> Option<usize> {
        self.information.iter().rposition(|&information| information > 0.0)
    }

    /// Each look's share of the last one's information.
    pub fn fractions(&self) -> Vec<f64> {
        let total = self.last().map_or(1.0, |last| self.information[last]);
        self.information.iter().map(|information| information / total).collect()
    }

    /// Clears the looks past `last`, and those that add nothing. Looks before `first` serve only
    /// futility, so they give way to the first that tests efficacy.
    fn keep_informative(&mut self, first: usize, last: usize) {
        let ceiling =
            self.information.iter().skip(first).copied().find(|&i| i > 0.0).unwrap_or(0.0);
        let mut before = 0.0;
        for (k, information) in self.information.iter_mut().enumerate() {
            let crowds = k < first && *information * LEAST_GROWTH > ceiling;
            if k <= last
                && !crowds
                && information.is_finite()
                && *information > before * LEAST_GROWTH
            {
                before = *information;
            } else {
                (*information, self.mean[k]) = (0.0, 0.0);
            }
        }
    }
}

impl Timeline<'_> {
    /// The law of one endpoint's statistic, at every look.
    pub fn law_at_all_looks(&self, endpoint: usize) -> Law {
        match &self.model.endpoints[endpoint].outcome {
            Outcome::TimeToEvent(survival) => self.survival_law(endpoint, survival),
            Outcome::Measured { measure, .. } => self.measured_law(endpoint, *measure),
        }
    }

    /// The law of one endpoint's statistic, at the looks where a design can use it.
    pub fn law(&self, endpoint: usize) -> Law {
        self.law_where(endpoint, |law, k| !law.early[k])
    }

    /// The same at the looks that are `used`, as by a design made for another truth.
    pub fn law_where(&self, endpoint: usize, used: impl Fn(&Law, usize) -> bool) -> Law {
        let looks = &self.model.endpoints[endpoint].looks;
        let mut law = self.law_at_all_looks(endpoint);
        law.information = (0..self.times.len())
            .map(|k| if used(&law, k) { law.information[k] } else { 0.0 })
            .collect();
        law.keep_informative(*looks.start(), *looks.end());
        law
    }
}
