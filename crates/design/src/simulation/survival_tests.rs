//! Step three, for event times: the log-rank family, RMST and milestone survival.
//!
//! A patient is one 32-bit key: the bits of the follow-up time, with two flags in the lowest. Once
//! the keys are sorted, each test is a scan. Times are continuous, so there are no ties to handle.
//!
//! A batch sorts every row that any of its trials has enrolled. Where a patient has yet to enter,
//! the key is a censoring at time zero, which adds exactly nothing to any sum.

use super::cut::DataCut;
use super::generate::Patients;
use super::lanes::{Floats, Ints, all, only, power};
use super::recipe::Recipe;
use super::sort::{padded, sort};
use crate::model::Kernel;
use equipoise_estimators::log_rank::Weight;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

const EXPERIMENTAL: i32 = 1;
const CENSORED: i32 = 2;

/// Long sums are made in runs of this many terms, to keep their digits in single precision.
const RUN: usize = 256;

/// Some patients' keys in order of follow-up time.
pub struct Sorted<S: Simd> {
    /// Past `rows`, every key is `i32::MAX`.
    keys: Vec<Ints<S>>,
    rows: usize,
    experimental: usize,
}

/// An estimate in favour of fewer events in the experimental arm, and its variance.
#[derive(Clone, Copy)]
pub struct Score<S: Simd> {
    pub value: Floats<S>,
    pub variance: Floats<S>,
}

impl<S: Simd> Score<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { value: all(simd, 0.0), variance: all(simd, 0.0) }
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.value += other.value;
        self.variance += other.variance;
    }

    /// The z statistic; zero where there is nothing to compare.
    #[inline(always)]
    pub fn z(self) -> Floats<S> {
        only::<S>(self.variance.simd_gt(0.0), self.value / self.variance.sqrt())
    }
}

impl<S: Simd> Sorted<S> {
    pub fn new(simd: S, patients: usize) -> Self {
        Self {
            keys: vec![Ints::<S>::splat(simd, i32::MAX); padded(patients)],
            rows: 0,
            experimental: 0,
        }
    }
}

/// Sorts a group's follow-up of one endpoint at a cut, and returns its events.
#[simd]
pub fn observe<S: Simd>(
    simd: S,
    (recipe, patients): (&Recipe<'_>, &Patients<S>),
    (endpoint, group): (usize, &[u32]),
    cut: &DataCut<S>,
    sorted: &mut Sorted<S>,
) -> Ints<S> {
    let group = &group[..group.partition_point(|&row| (row as usize) < cut.rows)];
    let (entry, dropout) = (&patients.entry[..cut.rows], &patients.dropout[..cut.rows]);
    let (times, cells) = (&patients.outcomes[endpoint][..cut.rows], &recipe.cells[..cut.rows]);
    let (month, mut events, mut experimental) = (cut.month, Ints::<S>::splat(simd, 0), 0);
    for (key, row) in sorted.keys.iter_mut().zip(group.iter().map(|&row| row as usize)) {
        let event = times[row].simd_le(dropout[row]) & (entry[row] + times[row]).simd_le(month);
        let followed = (month - entry[row]).min(dropout[row]).max(0.0);
        let time = event.select(times[row], followed).to_bits().cast_signed();
        let arm = cells[row] % 2;
        *key =
            (time & !(CENSORED | EXPERIMENTAL)) | (!event.to_vector() & CENSORED) | i32::from(arm);
        events -= event.to_vector();
        experimental += usize::from(arm);
    }
    if let Some(stale) = sorted.keys.get_mut(group.len()..sorted.rows) {
        stale.fill(Ints::<S>::splat(simd, i32::MAX));
    }
    (sorted.rows, sorted.experimental) = (group.len(), experimental);
    sort(simd, &mut sorted.keys[..padded(group.len())], group.len());
    events
}

/// One statistic of the sorted patients, against a null hazard ratio.
#[inline(always)]
pub fn score<S: Simd>(simd: S, sorted: &Sorted<S>, kernel: Kernel, null: f32) -> Score<S> {
    match kernel {
        Kernel::LOG_RANK => log_rank(simd, &sorted.keys[..sorted.rows], null),
        Kernel::Weighted(weight) => weighted(simd, sorted, weight),
        Kernel::Rmst(horizon) => kaplan_meier(simd, sorted, horizon as f32, true),
        Kernel::Milestone(time) => kaplan_meier(simd, sorted, time as f32, false),
    }
}

/// A key's follow-up time, whether it is an event, and 1 if it is experimental.
#[inline(always)]
fn unpack<S: Simd>(key: Ints<S>) -> (Floats<S>, S::mask32s, Floats<S>) {
    let time = Floats::<S>::from_bits(key.cast_unsigned());
    (time, (key & CENSORED).simd_eq(0), (key & EXPERIMENTAL).to_float())
}

/// Scans from the longest follow-up to the shortest, so that the risk set only grows.
#[simd]
fn log_rank<S: Simd>(simd: S, keys: &[Ints<S>], null: f32) -> Score<S> {
    let mut total = Score::zero(simd);
    let (mut experimental, mut everyone) = (Ints::<S>::splat(simd, 0), all(simd, 0.0));
    for run in keys.rchunks(RUN) {
        let mut sum = Score::zero(simd);
        for &key in run.iter().rev() {
            let (_, event, arm) = unpack::<S>(key);
            experimental += key & EXPERIMENTAL;
            everyone += 1.0;
            let at_risk: Floats<S> = experimental.to_float();
            let share = match null {
                1.0 => at_risk / everyone,
                _ => at_risk * null / (everyone + at_risk * (null - 1.0)),
            };
            sum.add(Score {
                value: only::<S>(event, share - arm),
                variance: only::<S>(event, share - share * share),
            });
        }
        total.add(sum);
    }
    total
}

/// Scans forwards, carrying the pooled Kaplan-Meier curve that sets the weights.
#[simd]
fn weighted<S: Simd>(simd: S, sorted: &Sorted<S>, weight: Weight) -> Score<S> {
    let mut total = Score::zero(simd);
    let (mut experimental, mut everyone) =
        (all(simd, sorted.experimental as f32), sorted.rows as f32);
    let (mut survival, mut levelled) = (all(simd, 1.0), all(simd, 1.0));
    let until = weight.level_from() as f32;
    // Runs are counted from the far end, where rows that are yet to enter cannot shift them.
    for run in sorted.keys[..sorted.rows].rchunks(RUN).rev() {
        let mut sum = Score::zero(simd);
        for &key in run {
            let (time, event, arm) = unpack::<S>(key);
            let w = match weight {
                Weight::FlemingHarrington { rho, gamma } => {
                    power(simd, survival, rho as f32)
                        * power(simd, all(simd, 1.0) - survival, gamma as f32)
                }
                _ => all(simd, 1.0) / levelled,
            };
            let (w, each) = (only::<S>(event, w), everyone.recip());
            let share = experimental * each;
            sum.add(Score { value: w * (share - arm), variance: w * w * (share - share * share) });
            survival -= only::<S>(event, survival * each);
            levelled = time.simd_le(until).select(survival, levelled);
            experimental -= arm;
            everyone -= 1.0;
        }
        total.add(sum);
    }
    total
}

/// The difference between the arms in the area under the curve to `horizon`, or in its height
/// there.
#[simd]
fn kaplan_meier<S: Simd>(simd: S, sorted: &Sorted<S>, horizon: f32, area: bool) -> Score<S> {
    let mut total = Score::zero(simd);
    let zero = all(simd, 0.0);
    for (arm, size, sign) in
        [(0, sorted.rows - sorted.experimental, 1.0), (1, sorted.experimental, -1.0)]
    {
        // A drop of the curve costs the summary `drop * reach`. Greenwood's variance weights each
        // event by what is left of the summary after it: `ceiling`, less all that is ever lost.
        let (mut at_risk, mut fallen, mut lost) = (all(simd, size as f32), zero, zero);
        let mut moments = [zero; 3];
        for &key in &sorted.keys[..sorted.rows] {
            let (time, event, _) = unpack::<S>(key);
            let member = (key & EXPERIMENTAL).simd_eq(arm);
            let (counts, left) = (event & member & time.simd_le(horizon), at_risk - 1.0);
            let reach = if area { all(simd, horizon) - time } else { all(simd, 1.0) };
            let each = only::<S>(counts, all(simd, 1.0) / at_risk);
            let drop = (all(simd, 1.0) - fallen) * each;
            fallen += drop;
            lost += drop * reach;
            let ceiling = (all(simd, 1.0) - fallen) * reach + lost;
            let greenwood = only::<S>(counts & left.simd_gt(0.0), each / left);
            moments[0] += greenwood;
            moments[1] += greenwood * ceiling;
            moments[2] += greenwood * ceiling * ceiling;
            at_risk = member.select(left, at_risk);
        }
        let variance = moments[2] - moments[1] * lost * 2.0 + moments[0] * lost * lost;
        // What rounding leaves of a variance that is truly zero must not pass for information.
        total.add(Score {
            value: lost * sign,
            variance: only::<S>(variance.simd_gt(moments[2] * 1e-6), variance),
        });
    }
    total
}
