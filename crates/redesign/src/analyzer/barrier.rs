//! Whether a criterion is a barrier to entry and nothing else.

use crate::profile::{Profile, name_words};
use crate::tables::{
    Barrier, Fact, Reach, TABLES, Threshold, WORDS, demands, finds, normal, words,
};
use equipoise_criteria::{Interval, Limit, Side};
use equipoise_review::Pattern;
use itertools::Itertools;
use std::ops::Range;

const NUMBERS: [&str; 15] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen",
];

/// A span of time. The first group is the start of a range, as in "3 to 4 weeks".
static WAIT: Pattern = Pattern::new(
    r"(?i)(\d+ ?(?:-|–|to|or) ?)?(\d+(?:\.\d+)?|[a-z]+)(?: \(\d+\))?[ -]?(day|week|month|year)s?\b",
);

/// A wait that a criterion names.
pub struct Wait {
    pub span: Range<usize>,
    pub days: f64,
    pub is_range: bool,
}

pub fn waits(text: &str) -> Vec<Wait> {
    let each = WAIT.all(text).filter_map(|found| {
        let amount = found[2].to_lowercase().replace("thirty", "30");
        let spelt = NUMBERS.iter().position(|own| *own == amount).map(|own| own as f64);
        let unit = match &*found[3].to_lowercase() {
            "day" => 1.0,
            "week" => 7.0,
            "month" => 30.4,
            _ => 365.25,
        };
        let days = unit * amount.parse().ok().or(spelt)?;
        Some(Wait { span: found.get(0)?.range(), days, is_range: found.get(1).is_some() })
    });
    each.collect()
}

/// A criterion as the patterns read it, with its comparisons in words.
pub fn plain(text: &str) -> String {
    normal(&text.replace(['≥', '>'], " more than ").replace(['≤', '<'], " less than "))
}

/// Whether a text has letters that the patterns cannot read.
pub fn is_foreign(text: &str) -> bool {
    text.chars().any(|c| c.is_alphabetic() && !c.is_ascii() && !"µμαβ".contains(c))
}

/// The same without the words that only date a wait, such as "of the first dose of zorbinib".
pub fn unanchored(text: &str, trial: &Profile) -> String {
    let names =
        trial.trial.interventions.iter().flat_map(|own| name_words(&own.name)).collect_vec();
    let is_named = |token: &str| words(token).any(|word| names.iter().any(|own| own == word));
    let text = plain(text);
    let tokens = text.split(' ').map(|token| if is_named(token) { "studydrug" } else { token });
    let masked = tokens.collect_vec().join(" ");
    let cleared = TABLES.anchor.removed(&masked);
    // A treatment's name elsewhere in the line is part of what it says.
    if cleared.contains("studydrug") { TABLES.anchor.removed(&text) } else { cleared }
}

/// The limits that a criterion's text sets.
pub fn limits(side: Side, text: &str) -> Vec<Limit> {
    let heading = if side == Side::Inclusion { "Inclusion" } else { "Exclusion" };
    equipoise_criteria::parse(&format!("{heading} Criteria:\n- {text}")).limits().cloned().collect()
}

impl Threshold {
    /// What a criterion admits, if it sets this one limit and no other.
    pub fn admitted(&self, limits: &[Limit]) -> Option<Interval> {
        let own = limits.iter().filter(|own| Some(&own.subject) != self.also.as_ref());
        let own = own.collect_vec();
        let intervals = own
            .iter()
            .map(|own| own.standard().filter(|_| self.subjects.contains(&own.subject))?.admitted());
        // "At least 18 and at most 75 years" is two limits.
        intervals.collect::<Option<Vec<_>>>()?.into_iter().map(Some).reduce(|a, b| {
            let (a, b) = (a?, b?);
            let is_apart = a.lower.and(b.lower).is_none() && a.upper.and(b.upper).is_none();
            is_apart.then_some(Interval {
                lower: a.lower.or(b.lower),
                upper: a.upper.or(b.upper),
                ..a
            })
        })?
    }

    /// Whether guidance would admit more than this, and nothing suggests a reason for it.
    fn has_room(&self, admitted: Interval) -> bool {
        let [lower, upper] = [admitted.lower, admitted.upper].map(|own| Some(own?.value));
        match self.least {
            Some(least) => {
                upper.is_some_and(|own| own >= least && self.upper.is_none_or(|it| own < it))
            }
            None => {
                let is_between =
                    |own| own > self.lower.unwrap_or(0.0) && own <= self.most.unwrap_or(own);
                lower.is_some_and(is_between) && upper.is_none_or(|own| own == 100.0)
            }
        }
    }
}

impl Barrier {
    /// The first word of a normalised line that is no part of this barrier.
    pub fn stranger<'t>(&self, line: &'t str, is_known: impl Fn(&str) -> bool) -> Option<&'t str> {
        let is_own = |word: &str| TABLES.common.0.contains(word) || self.words.0.contains(word);
        words(line).find(|word| word.len() > 1 && !is_own(word) && !is_known(word))
    }

    fn suits(&self, trial: &Profile) -> bool {
        (self.reach != Reach::Cancer || trial.is(Fact::Cancer))
            && demands(&self.only_trial, &trial.heading)
            && !finds(&self.unless_trial, &trial.heading)
            && !finds(&self.unless_beside, &trial.criteria)
    }

    fn is_all_of(&self, side: Side, text: &str, line: &str) -> bool {
        let is_longest = || {
            let days = waits(text).into_iter().map(|own| own.days).collect_vec();
            days.iter().all(|own| *own <= days[0] + 1.0)
        };
        let has_room = |own: &Threshold| {
            WORDS.male.is_in(line) == WORDS.female.is_in(line)
                && own.admitted(&limits(side, text)).is_some_and(|admitted| own.has_room(admitted))
        };
        self.stranger(line, |_| false).is_none()
            && self.is.is_in(line)
            && demands(&self.with, line)
            && !finds(&self.unless, line)
            && (side == Side::Exclusion || demands(&self.bars, line))
            && !(finds(&self.unless_longest, line) && is_longest())
            && self.limit.as_ref().is_none_or(has_room)
    }
}

/// The barrier that a criterion is, if it is one and says nothing else.
pub fn barrier(side: Side, text: &str, trial: &Profile) -> Option<&'static Barrier> {
    let line = unanchored(text, trial);
    let is_remark = WORDS.remark.is_in(&line) && !WORDS.no_remark.is_in(&line);
    let is_cut_off =
        [":", " or", " and", " except"].iter().any(|end| line.trim_end().ends_with(end));
    if is_remark || is_cut_off || is_foreign(text) {
        return None;
    }
    TABLES.barrier.iter().find(|own| own.is_all_of(side, text, &line) && own.suits(trial))
}
