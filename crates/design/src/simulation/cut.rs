//! Step two: finds the month of each look, and who has entered by then.

use super::generate::Patients;
use super::lanes::{Floats, Ints, NEVER, all, only};
use super::recipe::Recipe;
use crate::model::Outcome;
use crate::schedule::Trigger;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// One look in a batch of trials.
#[derive(Clone, Copy)]
pub struct DataCut<S: Simd> {
    pub month: Floats<S>,
    pub enrolled: Ints<S>,
    /// The trials in which the look's events never come. They are cut at their last event.
    pub short: S::mask32s,
    /// The rows that any of the trials has enrolled.
    pub rows: usize,
}

/// Finds the cuts, batch after batch.
pub struct Cutter<S: Simd> {
    /// The month of each event that counts towards a look, or [`NEVER`].
    events: Vec<Floats<S>>,
    pub cuts: Vec<DataCut<S>>,
}

impl<S: Simd> Cutter<S> {
    pub fn new(simd: S, recipe: &Recipe<'_>) -> Self {
        let cut = DataCut {
            month: all(simd, 0.0),
            enrolled: Ints::<S>::splat(simd, 0),
            short: S::mask32s::splat(simd, false),
            rows: 0,
        };
        Self { events: Vec::new(), cuts: vec![cut; recipe.plan.schedule.cuts.len()] }
    }
}

/// Cuts every look of a batch.
#[simd]
pub fn cut<S: Simd>(simd: S, recipe: &Recipe<'_>, patients: &Patients<S>, cutter: &mut Cutter<S>) {
    let (model, rules) = (&recipe.plan.model, &recipe.plan.schedule.cuts);
    let (mut last_event, mut total) = (all(simd, 0.0), Ints::<S>::splat(simd, 0));
    if matches!(rules[0].trigger, Trigger::Events(_)) {
        let counted = model.counted_stratum.map_or(&recipe.everyone, |s| &recipe.strata[s]);
        let times = &patients.outcomes[model.driver];
        cutter.events.resize(counted.len(), last_event);
        for (month, row) in cutter.events.iter_mut().zip(counted.iter().map(|&row| row as usize)) {
            let seen = times[row].simd_le(patients.dropout[row]) & times[row].simd_lt(NEVER / 2.0);
            let date = patients.entry[row] + times[row];
            *month = seen.select(date, all(simd, NEVER));
            last_event = last_event.max(only::<S>(seen, date));
            total -= seen.to_vector();
        }
    }
    let mut earliest = all(simd, 0.0);
    for (rule, cut) in rules.iter().zip(&mut cutter.cuts) {
        let due = match (rule.trigger, &model.endpoints[model.driver].outcome) {
            (Trigger::Time(month), _) => all(simd, month as f32),
            (Trigger::Patients(count), Outcome::Measured { after, .. }) => {
                patients.entry[(count as usize).clamp(1, patients.entry.len()) - 1] + *after as f32
            }
            (Trigger::Events(count) | Trigger::Patients(count), _) => {
                cut.short = total.simd_lt(count as i32);
                nth_event(
                    simd,
                    &cutter.events,
                    total.min(count as i32),
                    (last_event, total),
                    cut.month,
                )
            }
        };
        earliest = due.max(rule.not_before as f32).min(rule.not_after as f32).max(earliest);
        cut.month = earliest;
        let everywhere = patients.entry.partition_point(|entry| {
            entry.as_slice().iter().zip(earliest.as_slice()).all(|(e, c)| e <= c)
        });
        (cut.rows, cut.enrolled) = (everywhere, Ints::<S>::splat(simd, everywhere as i32));
        for entry in &patients.entry[everywhere..] {
            let entered = entry.simd_le(earliest);
            if !entered.any_true() {
                break;
            }
            cut.rows += 1;
            cut.enrolled -= entered.to_vector();
        }
    }
}

/// How many of `months` are at most `limit`.
#[inline(always)]
fn count_until<S: Simd>(simd: S, months: &[Floats<S>], limit: Floats<S>) -> Ints<S> {
    // Positive floats compare as their bits do, and more ports compare integers.
    let limit = limit.to_bits().cast_signed();
    let mut later = [Ints::<S>::splat(simd, 0); 4];
    let (fours, rest) = months.as_chunks::<4>();
    for four in fours {
        for (later, month) in later.iter_mut().zip(four) {
            *later += month.to_bits().cast_signed().simd_gt(limit).to_vector();
        }
    }
    for month in rest {
        later[0] += month.to_bits().cast_signed().simd_gt(limit).to_vector();
    }
    later[0] + later[1] + later[2] + later[3] + months.len() as i32
}

/// The `rank`-th earliest of `months`, which are positive; zero for rank zero.
///
/// Counting passes narrow a bracket until one of its ends is next to the answer, which costs far
/// less than a sort. The answer is exact, so the `hint` (the last batch's) changes only the speed.
#[simd]
pub fn nth_event<S: Simd>(
    simd: S,
    months: &[Floats<S>],
    rank: Ints<S>,
    latest: (Floats<S>, Ints<S>),
    hint: Floats<S>,
) -> Floats<S> {
    let (mut low, mut below) = (all(simd, 0.0), Ints::<S>::splat(simd, 0));
    let (mut high, mut until) = latest;
    let centre = hint.reduce_sum() / Floats::<S>::LEN as f32;
    for pass in 0.. {
        let (from, to) = (low.to_bits().cast_signed(), high.to_bits().cast_signed());
        let open = until.simd_gt(rank) & (below + 1).simd_lt(rank) & (from + 1).simd_lt(to);
        if !open.any_true() {
            break;
        }
        let share = ((rank - below).to_float::<Floats<S>>() - 0.5)
            / (until - below).to_float::<Floats<S>>().max(1.0);
        let guess = match pass {
            0 => all(simd, centre),
            1 => low.simd_gt(0.0).select(low * 1.07, high * 0.93),
            _ if pass > 7 && pass % 2 == 0 => {
                Floats::<S>::from_bits((from + ((to - from) >> 1)).cast_unsigned())
            }
            _ => low + (high - low) * share,
        };
        let guess = Floats::<S>::from_bits(
            guess.to_bits().cast_signed().max(from + 1).min(to - 1).cast_unsigned(),
        );
        let count = count_until(simd, months, guess);
        let (enough, few) = (open & count.simd_ge(rank), open & count.simd_lt(rank));
        (high, until) = (enough.select(guess, high), enough.select(count, until));
        (low, below) = (few.select(guess, low), few.select(count, below));
    }
    // The answer is the first month after `low`, or the last up to `high`. Flipping the bits in
    // the second case makes both a search for the least distance above an origin.
    let flip = (below + 1).simd_lt(rank).to_vector().cast_unsigned();
    let origin = (below + 1).simd_lt(rank).select(!high.to_bits(), low.to_bits() + 1);
    let mut least = S::u32s::splat(simd, u32::MAX);
    for month in months {
        least = least.min((month.to_bits() ^ flip) - origin);
    }
    only::<S>(rank.simd_gt(0), Floats::<S>::from_bits((least + origin) ^ flip))
}
