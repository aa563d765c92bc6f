//! A trial with some edits made. Every byte that no edit is to stays as it was.

use crate::analyzer::Line;
use crate::analyzer::barrier::limits;
use crate::proposal::{Proposal, Target, appended};
use equipoise_criteria::{Criteria, Side};
use equipoise_trial::{Description, Outcome, Rank};
use itertools::Itertools;
use std::ops::Range;

/// The trial that is edited.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub trial: &'a Description,
    pub criteria: &'a Criteria,
    pub lines: &'a [Line],
}

/// The start of the line of text that a place is in, and what stands before the place there.
fn lead(text: &str, at: usize) -> (usize, &str) {
    let start = text[..at].rfind('\n').map_or(0, |own| own + 1);
    (start, &text[start..at])
}

/// Whether this is only an indent and a bullet or a number.
fn is_marker(lead: &str) -> bool {
    lead.chars().filter(|c| c.is_alphanumeric()).count() <= 3
}

/// What a deletion takes: the whole line, unless other criteria share it.
fn with_its_line(text: &str, span: &Range<usize>) -> Range<usize> {
    let (start, lead) = lead(text, span.start);
    let rest = text[span.end..].split_inclusive('\n').next().unwrap_or_default();
    let is_alone = is_marker(lead) && !rest.contains(char::is_alphanumeric);
    if is_alone { start..span.end + rest.len() } else { span.clone() }
}

impl Original<'_> {
    /// Where new criteria of a side go, and their text with bullets like those of the last one.
    fn addition(&self, text: &str, side: Side, new: &[&str]) -> (Range<usize>, String) {
        let (name, own) = match side {
            Side::Inclusion => ("Inclusion", &self.criteria.inclusion),
            Side::Exclusion => ("Exclusion", &self.criteria.exclusion),
        };
        let is_shared = self.criteria.has_headings && own.iter().all(|own| own.cohort.is_none());
        let last = own.last().filter(|_| is_shared).and_then(|last| {
            let marker = lead(text, last.span.start).1;
            let rest = text[last.span.end..].lines().next().unwrap_or_default();
            let is_alone = is_marker(marker) && !rest.contains(char::is_alphanumeric);
            is_alone.then_some((marker, last.span.end + rest.len()))
        });
        let Some((marker, end)) = last else {
            let list = new.iter().map(|own| format!("\n- {own}")).join("");
            return (text.len()..text.len(), format!("\n\n{name} Criteria:\n{list}\n"));
        };
        let digits = marker.trim_matches(|c: char| !c.is_ascii_digit());
        let lines = new.iter().zip(1..).map(|(own, step)| match digits.parse::<u32>() {
            Ok(number) => {
                format!("\n{}{own}", marker.replacen(digits, &(number + step).to_string(), 1))
            }
            Err(_) if marker.contains(char::is_alphabetic) => format!("\n- {own}"),
            Err(_) => format!("\n{marker}{own}"),
        });
        (end..end, lines.collect())
    }

    fn criteria_with(&self, text: &str, edits: &[&Proposal]) -> String {
        let mut changes = Vec::new();
        for edit in edits {
            let Target::Line(at) = edit.target else { continue };
            let Line { span: Some(span), text: before, .. } = &self.lines[at] else { continue };
            changes.push(
                match edit.after.as_ref().map(|after| (after, after.strip_prefix(before))) {
                    None => (with_its_line(text, span), String::new()),
                    Some((_, Some(rest))) => (span.end..span.end, rest.to_owned()),
                    Some((after, None)) => {
                        let indent = " ".repeat(lead(text, span.start).1.chars().count().min(8));
                        (span.clone(), after.replace('\n', &format!("\n{indent}")))
                    }
                },
            );
        }
        for side in [Side::Inclusion, Side::Exclusion] {
            let new = edits.iter().filter(|own| own.target == Target::NewLine(side));
            let new = new.filter_map(|own| own.after.as_deref()).collect_vec();
            changes.extend((!new.is_empty()).then(|| self.addition(text, side, &new)));
        }
        changes.sort_by_key(|own| own.0.start);
        let (mut edited, mut done) = (String::new(), 0);
        for (span, words) in changes {
            // The line that an addition was to follow may have been deleted.
            if span.start < done {
                edited.extend([words.trim_start_matches('\n'), "\n"]);
            } else {
                edited.extend([&text[done..span.start], &words]);
                done = span.end;
            }
        }
        edited + &text[done..]
    }

    pub fn with(&self, edits: &[&Proposal]) -> Description {
        let mut trial = self.trial.clone();
        let criteria = self.trial.eligibility.criteria.as_ref();
        trial.eligibility.criteria = criteria.map(|text| self.criteria_with(text, edits));
        let mut dropped = Vec::new();
        for edit in edits {
            let after = edit.after.clone().unwrap_or_default();
            let note = |notes: &mut Option<String>| {
                *notes = Some(appended(notes.as_deref().unwrap_or_default(), &after));
            };
            match edit.target {
                Target::Line(at)
                    if self.lines[at].barrier().is_some_and(|own| own.id == "upper-age") =>
                {
                    let limits = limits(self.lines[at].side, &after);
                    let oldest = limits.iter().find_map(|own| own.standard()?.admitted()?.upper);
                    let oldest = oldest.and_then(|own| format!("{} years", own.value).parse().ok());
                    trial.eligibility.max_age = oldest;
                }
                Target::Line(_) | Target::NewLine(_) | Target::Size => {}
                Target::Dose(at) => trial.interventions[at].description = Some(after),
                Target::Outcome(at) if edit.after.is_none() => dropped.push(at),
                Target::Outcome(at) => trial.outcomes[at].measure = after,
                Target::NewOutcome => {
                    let rank = Rank::Secondary;
                    trial.outcomes.push(Outcome { measure: after, rank, ..Outcome::default() });
                }
                Target::Monitoring => note(&mut trial.study.details),
                Target::Committee => {
                    trial.study.monitoring_committee = Some(true);
                    note(&mut trial.study.details);
                }
                Target::Analysis => note(&mut trial.study.design_notes),
            }
        }
        dropped.into_iter().sorted().rev().for_each(|at| drop(trial.outcomes.remove(at)));
        trial
    }
}
