//! The distinct values of a column, as a model or a filter needs them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;

use crate::column::{Column, Kind, Scale, Values, Written};
use crate::notation::number;
use crate::spelling::{collation_key, spelt_out, trim, value_key};

/// The code of a missing value.
pub const MISSING: u32 = u32::MAX;

/// A column as categories.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    /// Numbers and dates in order of value; text in alphabetical order, whatever its case.
    pub names: Vec<String>,
    /// For each row, an index into `names`, or [`MISSING`].
    pub codes: Vec<u32>,
}

impl Levels {
    /// Whether there are three rows for each value, so that the values are no names of patients.
    pub fn are_shared(&self) -> bool {
        self.codes.iter().filter(|&&own| own != MISSING).count() >= 3 * self.names.len()
    }

    /// The one level that a user means by `value`: `placebo` finds `Placebo`, `1,5` finds `1.5`,
    /// and `1` finds `TRUE`.
    pub fn find(&self, value: &str) -> Option<u32> {
        let value = trim(value);
        let (key, typed) = (value_key(value), number::read(value));
        let same_number = |name: &str| {
            let level =
                number::read(name).any().filter(|level| level.abs() < number::LARGEST_EXACT);
            level.is_some() && (level == typed.first || level == typed.second)
        };
        let keys: Vec<String> = self.names.iter().take(3).map(|name| value_key(name)).collect();
        let word = |key: &str| spelt_out(key, keys.iter().map(String::as_str));
        let same_word = |name: &str| word(&key).is_some() && word(&key) == word(&value_key(name));
        self.only(|name| name == value)
            .or_else(|| self.only(|name| value_key(name) == key))
            .or_else(|| self.only(same_number))
            .or_else(|| self.only(same_word))
    }

    fn only(&self, fits: impl Fn(&str) -> bool) -> Option<u32> {
        let mut found = (0..).zip(&self.names).filter(|(_, name)| fits(name));
        found.next().filter(|_| found.next().is_none()).map(|(code, _)| code)
    }
}

impl Column {
    /// The distinct values. Spellings that differ only in case, spacing or a final full stop, and
    /// `Y` beside `Yes`, are one level, which takes the commonest of them as its name.
    pub fn levels(&self) -> Levels {
        match &self.values {
            Values::Stored(values, scale) => of_stored(values, *scale),
            Values::Written(written) => self.of_written(written),
        }
    }

    fn of_written(&self, written: &Written) -> Levels {
        let (codes, spellings) = tally((0..self.len()).map(|row| self.text(row)));
        let text = |seen: &Seen| self.text(seen.row).unwrap_or(Cow::Borrowed(""));
        let keys: Vec<String> = spellings.iter().map(|seen| value_key(&text(seen))).collect();
        let all = keys.iter().map(String::as_str);
        let (merged, groups) =
            tally(all.clone().map(|key| Some(spelt_out(key, all.clone()).unwrap_or(key))));
        let mut commonest: Vec<&Seen> = groups.iter().map(|group| &spellings[group.row]).collect();
        for (seen, group) in spellings.iter().zip(&merged) {
            let best = &mut commonest[*group as usize];
            *best = std::cmp::min_by_key(*best, seen, |seen| Reverse(seen.count));
        }

        let sort_key = |seen: &&Seen| {
            let value = match self.kind {
                Kind::Number => written.number(seen.row).ok().or(number::read(&text(seen)).any()),
                Kind::Date => written.day(seen.row).ok(),
                Kind::Text => None,
            };
            (value.unwrap_or(f64::INFINITY), collation_key(&text(seen)), text(seen))
        };
        let keys: Vec<_> = commonest.iter().map(sort_key).collect();
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_unstable_by(|a, b| {
            let (a, b) = (&keys[*a], &keys[*b]);
            a.0.total_cmp(&b.0).then_with(|| (&a.1, &a.2).cmp(&(&b.1, &b.2)))
        });
        let names = order.iter().map(|level| keys[*level].2.to_string()).collect();
        Levels { names, codes: recode(recode(codes, &merged), &ranks(&order)) }
    }
}

fn of_stored(values: &[f64], scale: Scale) -> Levels {
    // Adding zero turns -0 into 0.
    let key = |value: &f64| (!value.is_nan()).then(|| (value + 0.0).to_bits());
    let (codes, distinct) = tally(values.iter().map(key));
    let distinct: Vec<f64> = distinct.iter().map(|seen| values[seen.row]).collect();
    let mut order: Vec<usize> = (0..distinct.len()).collect();
    order.sort_unstable_by(|a, b| distinct[*a].total_cmp(&distinct[*b]));
    let names = order.iter().map(|level| scale.text(distinct[*level]).into_owned()).collect();
    Levels { names, codes: recode(codes, &ranks(&order)) }
}

/// Where a distinct key first appears, and how often.
struct Seen {
    row: usize,
    count: usize,
}

/// Codes the keys in order of first appearance.
fn tally<K: Hash + Eq>(keys: impl Iterator<Item = Option<K>>) -> (Vec<u32>, Vec<Seen>) {
    let mut known = HashMap::default();
    let mut distinct: Vec<Seen> = Vec::new();
    let code = |(row, key): (usize, Option<K>)| {
        let Some(key) = key else { return MISSING };
        let code = *known.entry(key).or_insert_with(|| {
            distinct.push(Seen { row, count: 0 });
            distinct.len() - 1
        });
        distinct[code].count += 1;
        code as u32
    };
    (keys.enumerate().map(code).collect(), distinct)
}

fn ranks(order: &[usize]) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    for (rank, level) in (0..).zip(order) {
        ranks[*level] = rank;
    }
    ranks
}

fn recode(codes: Vec<u32>, new: &[u32]) -> Vec<u32> {
    codes.into_iter().map(|code| new.get(code as usize).copied().unwrap_or(MISSING)).collect()
}
