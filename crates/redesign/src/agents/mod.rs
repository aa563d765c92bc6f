//! A language model as analyzer, generator and safety judge.
//!
//! It only widens what is proposed and adds vetoes. Its edits pass the same validator as the rules'
//! own, and it is never asked about one that the validator refused.

use crate::analyzer::Line;
use crate::proposal::{Proposal, Target};
use crate::safety::Validator;
use crate::{Action, Diagnosis, Source, Verdict};
use equipoise_criteria::Side;
use equipoise_llm::{Chat, Client, Error, Tools, fenced};
use equipoise_patterns::data_file;
use equipoise_trial::wording::words_for;
use itertools::{Itertools, chain};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The analyzer's replies in its research.
const TURNS: usize = 3;
/// The times that the generator is asked. Each time it is told how its last edits fared.
const ROUNDS: usize = 3;
const MOST_EDITS: usize = 12;
const LONGEST_EDIT: usize = 1000;
const MOST_LESSONS: usize = 8;

static PROMPTS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| data_file(include_str!("prompts.toml")));

#[derive(Deserialize, JsonSchema)]
struct Suggestions {
    edits: Vec<Suggestion>,
}

#[derive(Deserialize, JsonSchema)]
struct Suggestion {
    action: Action,
    target: String,
    text: String,
    reason: String,
    confidence: f64,
}

#[derive(Deserialize, JsonSchema)]
struct Judgement {
    vetoes: Vec<Objection>,
}

#[derive(Deserialize, JsonSchema)]
struct Objection {
    number: usize,
    reason: String,
}

/// A language model, and the tools that it may use.
pub struct Adviser<'a> {
    pub client: &'a Client,
    pub tools: &'a mut dyn Tools,
    /// Whether to go on, after so many steps out of about so many.
    pub goes_on: &'a dyn Fn(usize, usize) -> bool,
}

/// Each element's id, where it is, and its words.
fn elements(validator: &Validator) -> Vec<(String, Target, String)> {
    let trial = validator.trial.trial;
    let line = |(at, own): (usize, &Line)| {
        let what =
            format!("{}, {}: {}", words_for(own.side), words_for(own.element().class), own.text);
        (format!("C{}", at + 1), Target::Line(at), what)
    };
    let doses = trial.interventions.iter().enumerate().map(|(at, own)| {
        let what =
            format!("dosing of {}: {}", own.name, own.description.as_deref().unwrap_or_default());
        (format!("D{}", at + 1), Target::Dose(at), what)
    });
    let outcomes = trial.outcomes.iter().enumerate().map(|(at, own)| {
        (
            format!("O{}", at + 1),
            Target::Outcome(at),
            format!("{} outcome: {}", words_for(own.rank), own.measure),
        )
    });
    chain!(doses, validator.lines.iter().enumerate().map(line), outcomes).collect()
}

fn briefing(
    validator: &Validator,
    diagnosis: &Diagnosis,
    lessons: &[String],
    room: usize,
) -> String {
    let trial = validator.trial.trial;
    let risks = validator.knowledge.known.iter().map(|own| &own.hazard.name).join("; ");
    let heading = [
        format!("Title: {}", trial.title.as_deref().unwrap_or_default()),
        format!("Conditions: {}", trial.conditions.join("; ")),
        format!("Failure: {}. {}", diagnosis.failure.name(), diagnosis.reasons.join(" ")),
        format!("Known risks of the treatment: {risks}"),
    ];
    let elements = elements(validator).into_iter().map(|(id, _, what)| format!("{id} ({what})"));
    let lessons =
        lessons.iter().take(MOST_LESSONS).map(|own| format!("From earlier trials: {own}"));
    let mut text = chain!(heading, lessons, elements).join("\n");
    text.truncate(text.floor_char_boundary(room));
    fenced(&text)
}

impl Suggestion {
    /// The proposal, or why this is none.
    fn read(self, validator: &Validator) -> Result<Proposal, String> {
        let named = self.target.trim();
        let mut elements = elements(validator).into_iter();
        let element = elements.find(|own| own.0.eq_ignore_ascii_case(named)).map(|own| own.1);
        let target = match (self.action, element, &*named.to_lowercase()) {
            (Action::Delete | Action::Modify, Some(target), _) => target,
            (Action::Add, _, "inclusion") => Target::NewLine(Side::Inclusion),
            (Action::Add, _, "exclusion") => Target::NewLine(Side::Exclusion),
            (Action::Add, _, "monitoring") => Target::Monitoring,
            (Action::Add, _, "outcome") => Target::NewOutcome,
            _ => return Err(format!("there is no \"{named}\" to {}", words_for(self.action))),
        };
        // On one line, so that it cannot start a list or a heading of its own.
        let text = self.text.split_whitespace().join(" ");
        let after = Some(text).filter(|_| self.action != Action::Delete);
        let has_criteria = validator.trial.trial.eligibility.criteria.is_some();
        if after.as_ref().is_some_and(|own| own.is_empty() || own.len() > LONGEST_EDIT) {
            return Err(format!("its text for {named} is empty or too long"));
        } else if matches!(target, Target::NewLine(_)) && !has_criteria {
            return Err("the trial has no criteria to add to".to_owned());
        }
        let mut proposal = Proposal::new(target, "", after);
        let part = proposal.edit(validator.trial.trial, validator.lines).part;
        proposal.tactic = format!("model-{}-{}", words_for(self.action), words_for(part));
        let (reason, confidence) = (self.reason, self.confidence.clamp(0.0, 1.0));
        Ok(Proposal { reason, confidence, by_model: true, ..proposal })
    }
}

pub struct Consultation<'a, 'b> {
    pub adviser: Adviser<'b>,
    pub validator: &'a Validator<'a>,
    /// An allowed edit's gain alone.
    pub gain: &'a dyn Fn(&Proposal) -> f64,
    pub warnings: &'a mut Vec<String>,
}

impl Consultation<'_, '_> {
    fn chat(role: &str, question: String) -> Chat {
        Chat::new(
            ["common", role].iter().filter_map(|part| PROMPTS.get(*part)).join("\n"),
            question,
        )
    }

    fn noted<T>(&mut self, role: &str, outcome: Result<T, Error>) -> Option<T> {
        let failed = |error| self.warnings.push(format!("The model failed as the {role}: {error}"));
        outcome.map_err(failed).ok()
    }

    fn described(&self, own: &Proposal) -> String {
        let edit = own.edit(self.validator.trial.trial, self.validator.lines);
        let (before, after) = (edit.before.unwrap_or_default(), edit.after.unwrap_or_default());
        format!(
            "{} {}: \"{before}\" becomes \"{after}\".",
            words_for(edit.action),
            words_for(edit.part)
        )
    }

    /// Asks for more edits, and says whether any was new.
    fn generate(&mut self, briefing: &str, proposals: &mut Vec<Proposal>) -> Option<bool> {
        let fared = proposals.iter().map(|own| match own.verdict.allowed {
            true => {
                format!("{} Gain: {:+.2} points.", self.described(own), 100.0 * (self.gain)(own))
            }
            false => format!("{} Vetoed: {}", self.described(own), own.verdict.why),
        });
        let mut fared = fared.rev().join("\n");
        fared.truncate(fared.floor_char_boundary(self.adviser.client.room() / 4));
        let question =
            format!("{briefing}\nThe edits so far, and how they fared:\n{}", fenced(&fared));
        let answer = self.adviser.client.ask::<Suggestions>(Self::chat("generator", question));
        let known = proposals.len();
        for suggestion in self.noted("generator", answer)?.edits.into_iter().take(MOST_EDITS) {
            match suggestion.read(self.validator) {
                Ok(new)
                    if proposals
                        .iter()
                        .any(|own| own.target == new.target && own.after == new.after) => {}
                Ok(new) => proposals.push(Proposal { verdict: self.validator.judge(&new), ..new }),
                Err(why) => {
                    self.warnings.push(format!("One of the model's edits was dropped: {why}."))
                }
            }
        }
        Some(proposals.len() > known)
    }

    /// Puts the allowed edits to the judge. If it fails, the rules' verdicts stand.
    fn judge(&mut self, briefing: &str, proposals: &mut [Proposal]) {
        let mut allowed = proposals.iter_mut().filter(|own| own.verdict.allowed).collect_vec();
        if allowed.is_empty() {
            return;
        }
        let list = allowed
            .iter()
            .zip(1..)
            .map(|(own, n)| format!("{n}. {}", self.described(own)))
            .join("\n");
        let question = format!("{briefing}\nThe edits:\n{}", fenced(&list));
        let answer = self.adviser.client.ask::<Judgement>(Self::chat("judge", question));
        for Objection { number, reason } in
            self.noted("safety judge", answer).into_iter().flat_map(|own| own.vetoes)
        {
            let Some(own) = number.checked_sub(1).and_then(|at| allowed.get_mut(at)) else {
                continue;
            };
            let name = format!("The language model {}", self.adviser.client.usage().name);
            let sources = vec![Source { name, url: None, quote: None }];
            own.verdict =
                Verdict { allowed: false, why: format!("The model judge: {reason}"), sources };
        }
    }

    /// Adds the model's edits and vetoes to `proposals`.
    pub fn run(mut self, diagnosis: &Diagnosis, lessons: &[String], proposals: &mut Vec<Proposal>) {
        let client = self.adviser.client;
        let briefing = briefing(self.validator, diagnosis, lessons, client.room() / 3);
        let goes_on = self.adviser.goes_on;
        if !goes_on(0, ROUNDS + 1) {
            return;
        }
        let analysis =
            client.act(Self::chat("analyzer", briefing.clone()), self.adviser.tools, TURNS);
        let is_down = matches!(analysis, Err(Error::Server { .. } | Error::Cap { .. }));
        let notes = self.noted("analyzer", analysis).map(|own| own.answer).unwrap_or_default();
        let with_notes = format!("{briefing}\nThe analyzer's notes:\n{}", fenced(&notes));
        // Each round's edits are judged at once, so that a cap leaves few that are not.
        let mut judged = 0;
        for round in (1..=ROUNDS).take_while(|&round| !is_down && goes_on(round, ROUNDS + 1)) {
            let has_new = self.generate(&with_notes, proposals);
            if has_new.is_some() || round == 1 {
                self.judge(&briefing, &mut proposals[judged..]);
            }
            judged = proposals.len();
            if has_new != Some(true) {
                break;
            }
        }
        self.warnings.extend(client.warning().map(str::to_owned));
    }
}
