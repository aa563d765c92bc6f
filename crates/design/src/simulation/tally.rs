//! Counts over simulated trials. All are whole numbers, so they merge exactly in any order.

use super::batch::Sighting;
use super::decide::Verdict;
use equipoise_numerics::monte_carlo::Tally;
use serde::{Deserialize, Serialize};

/// Months are summed in units of this size.
pub const TICK: f64 = 1.0 / 65_536.0;

/// A look's months are counted in bins of a float's leading bits: 256 to each doubling of time.
const BIN_SHIFT: u32 = 15;
const FIRST_BIN: u32 = 0.03125f32.to_bits() >> BIN_SHIFT;
const BINS: usize = ((4096f32.to_bits() >> BIN_SHIFT) - FIRST_BIN) as usize;

/// What has been counted.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Counts {
    pub trials: u64,
    pub any_rejected: u64,
    pub all_rejected: u64,
    /// Trials that rejected a true null hypothesis.
    pub errors: u64,
    pub patients: u64,
    pub ticks: u64,
    pub looks: Vec<LookCounts>,
    /// For each endpoint and look.
    pub tests: Vec<Vec<TestCounts>>,
}

/// The counts of one look.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct LookCounts {
    pub ended: u64,
    pub futile: u64,
    pub short: u64,
    pub months: Vec<u64>,
}

/// The counts of one endpoint at one look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct TestCounts {
    pub at_own_alpha: u64,
    pub with_recycling: u64,
    pub analysed: u64,
}

impl Counts {
    pub fn new(endpoints: usize, looks: usize) -> Self {
        let look = LookCounts { ended: 0, futile: 0, short: 0, months: vec![0; BINS] };
        Self {
            looks: vec![look; looks],
            tests: vec![vec![TestCounts::default(); looks]; endpoints],
            ..Self::default()
        }
    }

    /// Counts one trial, judged at each endpoint's own alpha and as the protocol would judge it.
    pub fn record(&mut self, trial: &Sighting, own: &Verdict, full: &Verdict, error: bool) {
        let end = trial.looks[full.last_look];
        self.trials += 1;
        self.any_rejected += u64::from(full.rejected != 0);
        self.all_rejected += u64::from(full.rejected + 1 == 1 << self.tests.len());
        self.errors += u64::from(error);
        self.patients += u64::from(end.enrolled);
        self.ticks += (f64::from(end.month.min(4096.0)) / TICK) as u64;
        self.looks[full.last_look].ended += 1;
        self.looks[full.last_look].futile += u64::from(full.futile);
        for (counts, look) in self.looks.iter_mut().zip(&trial.looks) {
            counts.short += u64::from(look.short);
            counts.months[((look.month.to_bits() >> BIN_SHIFT).saturating_sub(FIRST_BIN)
                as usize)
                .min(BINS - 1)] += 1;
        }
        for (e, (counts, tests)) in self.tests.iter_mut().zip(&trial.tests).enumerate() {
            for (k, (counts, test)) in (0u8..).zip(counts.iter_mut().zip(tests)) {
                counts.at_own_alpha += u64::from(own.rejected_at[e] == Some(k));
                counts.with_recycling += u64::from(full.rejected_at[e] == Some(k));
                counts.analysed += u64::from(test.1);
            }
        }
    }
}

impl LookCounts {
    /// The month by which this share of trials has reached the look.
    pub fn quantile(&self, share: f64) -> f64 {
        let edge = |bin: usize| f64::from(f32::from_bits((bin as u32 + FIRST_BIN) << BIN_SHIFT));
        let mut left = share * self.months.iter().sum::<u64>() as f64;
        for (bin, &count) in self.months.iter().enumerate().filter(|bin| *bin.1 > 0) {
            if left <= count as f64 {
                return edge(bin) + (edge(bin + 1) - edge(bin)) * left / count as f64;
            }
            left -= count as f64;
        }
        edge(BINS)
    }
}

impl Tally for Counts {
    fn merge(&mut self, other: Self) {
        self.trials += other.trials;
        self.any_rejected += other.any_rejected;
        self.all_rejected += other.all_rejected;
        self.errors += other.errors;
        self.patients += other.patients;
        self.ticks += other.ticks;
        for (look, other) in self.looks.iter_mut().zip(other.looks) {
            look.ended += other.ended;
            look.futile += other.futile;
            look.short += other.short;
            look.months.iter_mut().zip(other.months).for_each(|(count, other)| *count += other);
        }
        for (test, other) in self.tests.iter_mut().flatten().zip(other.tests.iter().flatten()) {
            test.at_own_alpha += other.at_own_alpha;
            test.with_recycling += other.with_recycling;
            test.analysed += other.analysed;
        }
    }
}
