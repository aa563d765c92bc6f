//! The justification of the sample size, and the assumptions that take one number each.

use super::quantity::{Time, before, number, percent, rounded, share};
use super::{Sentence, Stated, errors, outcomes};
use crate::Section::*;
use crate::pattern::{groups, patterns};
use itertools::Itertools;
use std::fmt;

patterns!("assumptions.toml": sizing, secondary, primary, assuming, threshold, parallel, some, everyone, hazard_ratio, null,
    alternative, risk_reduction, dropout, not_dropout, yearly, monthly, by, margin, noninferiority,
    accrual_time, window, follow_up, sd);

/// The sentences under one heading that size the trial for one endpoint.
pub struct Justification<'a> {
    /// Those of the passage that states the power come first.
    pub sentences: Vec<&'a Sentence<'a>>,
    pub endpoint: Option<&'static str>,
}

/// Each place's justification, the body's before the synopsis's. Each is for the first endpoint
/// whose power it states, and holds no sentence about another.
pub fn justifications<'a>(sentences: &'a [Sentence<'a>]) -> Vec<Justification<'a>> {
    let parts = sentences.chunk_by(Sentence::shares_heading).filter_map(justification);
    let rank = |own: &Justification| {
        own.sentences.first().map(|own| (!own.is_in(&[Statistics]), !own.is_under(&SAYS.sizing)))
    };
    parts.sorted_by_key(rank).collect()
}

fn justification<'a>(part: &'a [Sentence<'a>]) -> Option<Justification<'a>> {
    let (mut about, mut is_secondary, mut kept) = (None, false, Vec::new());
    let mut is_listing = false;
    for passage in part.chunk_by(Sentence::shares_passage) {
        let sizes = |own: &Sentence| own.is_under(&SAYS.sizing) || own.says(&SAYS.sizing);
        is_listing = passage.iter().any(sizes) || is_listing && passage[0].passage.depth > 0;
        if !is_listing {
            continue;
        }
        is_secondary &= passage[0].passage.depth > 0;
        for own in passage {
            let names = outcomes::names_in(&own.plain);
            about = names.iter().copied().exactly_one().ok().or(about);
            is_secondary = !own.says(&SAYS.primary) && (is_secondary || own.says(&SAYS.secondary));
            let is_ours = !own.is_elsewhere || own.says(&SAYS.assuming);
            // A table of scenarios has its meaning in its columns, which a sentence loses.
            let is_grid = own.text.matches(" | ").count() > 1 || own.says(&SAYS.parallel);
            if is_ours && !is_secondary && !own.is_partial && !is_grid {
                kept.push((own, about));
            }
        }
    }
    let states_power =
        |own: &Sentence| errors::is_primary(own) && !errors::powers_in(own).is_empty();
    let is_sizing = |own: &Sentence| own.is_in(&[Statistics]) && own.is_under(&SAYS.sizing);
    // The trial's size is that of all its patients, so their power is the one to stand beside it.
    if kept.iter().any(|own| states_power(own.0) && own.0.says(&SAYS.everyone)) {
        kept.retain(|own| !own.0.says(&SAYS.some) || own.0.says(&SAYS.everyone));
    }
    let &(anchor, endpoint) =
        kept.iter().find(|own| states_power(own.0)).or(kept.iter().find(|own| is_sizing(own.0)))?;
    kept.retain(|own| endpoint.is_none() || own.1.is_none() || own.1 == endpoint);
    let endpoint = endpoint.or_else(|| kept.iter().find_map(|own| own.1));
    let kept = kept.into_iter().filter(|own| own.1.is_none() || own.1 == endpoint).map(|own| own.0);
    let sentences =
        kept.sorted_by_key(|own| (!std::ptr::eq(*own, anchor), !own.shares_passage(anchor)));
    Some(Justification { sentences: sentences.collect(), endpoint })
}

impl<'a> Justification<'a> {
    /// What `read` finds in each sentence that is not about a threshold of significance.
    pub fn all<T, I: IntoIterator<Item = T>>(
        &self,
        read: impl Fn(&Sentence) -> I,
    ) -> Vec<Stated<'a, T>> {
        let own = self
            .sentences
            .iter()
            .filter(|own| !own.says(&SAYS.threshold) || own.says(&SAYS.assuming));
        own.flat_map(|own| read(own).into_iter().map(|value| own.states(value))).collect()
    }

    pub fn first<T, I: IntoIterator<Item = T>>(
        &self,
        read: impl Fn(&Sentence) -> I,
    ) -> Option<Stated<'a, T>> {
        self.all(read).into_iter().next()
    }
}

/// The hazard ratios that a sentence assumes, without those of the null hypothesis.
pub fn hazard_ratios(sentence: &Sentence) -> Vec<f64> {
    let text = &sentence.plain;
    let is_null = |at: usize| {
        SAYS.null.find(before(text, at)).is_some_and(|own| !SAYS.alternative.is_in(own.as_str()))
    };
    let stated = SAYS.hazard_ratio.each(text).filter(|own| !is_null(own.start()));
    let stated =
        stated.filter_map(|own| number(own.as_str())).filter(|own| (0.05..20.0).contains(own));
    stated.collect()
}

/// The ratio that a stated relative reduction in risk makes.
pub fn reduced_risk(sentence: &Sentence) -> Option<f64> {
    let reduction = share(SAYS.risk_reduction.group(&sentence.plain)?)?;
    (!sentence.plain.contains("absolute")).then(|| rounded(1.0 - reduction))
}

/// The share of patients who are lost, and by when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dropout {
    pub share: f64,
    pub by: Option<Time>,
}

impl fmt::Display for Dropout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&percent(self.share))?;
        self.by.map_or(Ok(()), |time| write!(f, " by {time}"))
    }
}

pub fn dropout(sentence: &Sentence) -> Option<Dropout> {
    let text = errors::without_errors(&sentence.plain);
    let found = SAYS.dropout.all(&text).find(|own| !SAYS.not_dropout.is_in(&own[0]))?;
    let (whole, figures) = (found.get_match(), groups(&found).next()?);
    let near = &text[text.floor_char_boundary(whole.start().saturating_sub(16))..];
    let near = crate::text::shortened(near, whole.len() + 40);
    let by = match SAYS
        .by
        .group(&text[figures.end()..])
        .or_else(|| SAYS.by.group(near).filter(|_| found.get(2).is_some()))
    {
        _ if SAYS.yearly.is_in(near) => Some("1 year"),
        _ if SAYS.monthly.is_in(near) => Some("1 month"),
        other => other,
    };
    Some(Dropout {
        share: share(figures.as_str()).filter(|&own| own < 0.7)?,
        by: by.and_then(Time::read),
    })
}

/// A sentence without its error rates, dropout, margin and deviation, so that its effect can be read.
pub fn effects_text(sentence: &Sentence) -> String {
    let others = [&SAYS.dropout, &SAYS.margin, &SAYS.sd];
    others.iter().fold(errors::without_errors(&sentence.plain), |text, own| own.removed(&text))
}

/// A non-inferiority margin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Margin {
    pub amount: f64,
    pub is_percent: bool,
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.amount, if self.is_percent { "%" } else { "" })
    }
}

pub fn is_noninferiority(sentence: &Sentence) -> bool {
    sentence.says(&SAYS.noninferiority)
}

pub fn margin(sentence: &Sentence) -> Option<Margin> {
    let found = SAYS.margin.first(&sentence.plain)?;
    let (amount, is_percent) =
        (number(groups(&found).next()?.as_str())?, groups(&found).count() > 1);
    let is_ours = SAYS.noninferiority.is_in(&sentence.passage.text)
        || sentence.is_under(&SAYS.noninferiority);
    (is_ours && amount > 0.0).then_some(Margin { amount, is_percent })
}

/// How long enrolment lasts.
pub fn accrual_time(sentence: &Sentence) -> Option<Time> {
    Time::read(SAYS.accrual_time.group(&SAYS.window.removed(&sentence.plain))?)
}

/// The follow-up after the last patient enters.
pub fn follow_up(sentence: &Sentence) -> Option<Time> {
    Time::read(SAYS.follow_up.group(&sentence.plain)?)
}

/// The standard deviations in a sentence.
pub fn deviations(sentence: &Sentence) -> Vec<f64> {
    SAYS.sd
        .each(&sentence.plain)
        .filter_map(|own| number(own.as_str()))
        .filter(|&own| own > 0.0)
        .collect()
}
