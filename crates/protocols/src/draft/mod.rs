//! A draft trial file, in which each value has its place and its quote.
//!
//! Nothing is guessed: a value that no sentence states is left out, and named as missing.

mod arms;
mod effect;
mod eligibility;
mod sheet;
mod sizing;
mod study;
mod treatments;

pub(crate) use study::title;

use crate::statements::{self, Sentence, outcomes, parts};
use crate::{Protocol, Quoted, Section};
use equipoise_trial::{Problem, Rank, Source, Trial};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use sheet::Sheet;

/// A trial file drafted from a document, for its user to confirm.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Draft {
    /// The trial file, with a comment over each value that gives its place and its quote.
    pub text: String,
    /// Each value in the file, in order. `eligibility.criteria` has an entry for each criterion.
    pub values: Vec<Quoted>,
    /// The keys that were looked for and not found, such as `accrual.dropout`.
    pub missing: Vec<String>,
    /// What was found, and could not be used.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The starts of the keys that tell of a trial. A document must state three of these things.
const SIGNS: [&[&str]; 7] = [
    &["phase"],
    &["study.type", "study.allocation", "study.masking", "study.assignment"],
    &["arm[", "intervention["],
    &["outcome["],
    &["eligibility."],
    &["accrual.patients"],
    &["endpoint["],
];

/// Drafts a trial file. It is an error if the document describes no trial.
///
/// ```
/// use equipoise_protocols::{draft, read};
/// let text = "This is a phase II, open-label trial. In all, 80 patients will be enrolled.";
/// let draft = draft(&read("synopsis.txt", text.as_bytes())?)?;
/// assert!(draft.text.contains("patients = 80"));
/// assert!(draft.missing.contains(&"endpoint".to_owned()));
/// # Ok::<(), equipoise_trial::Problem>(())
/// ```
pub fn draft(protocol: &Protocol) -> Result<Draft, Problem> {
    let sentences = statements::sentences(protocol);
    let title = title(&sentences);
    let drugs = statements::doses::drugs(&sentences, title.map_or("", |own| own.value));
    let part = parts::primary(&sentences);
    let (in_force, own) =
        part.as_ref().map_or((&sentences, &sentences), |part| (&part.sentences, &part.own));
    let arms = arms::arms(in_force, &drugs);
    let mut sheet = Sheet::default();
    if let Some(part) = &part {
        sheet.note(&format!(
            "The protocol sizes several studies, parts or cohorts. This draft is of {}, and not of {}.",
            part.name,
            part.others.join(" or ")
        ));
    }
    study::write(&mut sheet, &sentences, title, &arms);
    treatments::write(&mut sheet, in_force, &arms, &drugs);
    let primary = write_outcomes(&mut sheet, &sentences, part.as_ref());
    eligibility::write(&mut sheet, &sentences);
    sizing::write(&mut sheet, in_force, own, primary, &arms, &drugs);
    study::write_registry(&mut sheet, &sentences);
    let draft = sheet.finish(&protocol.name);

    let states = |starts: &[&str]| {
        draft.values.iter().any(|own| starts.iter().any(|start| own.key.starts_with(start)))
    };
    if SIGNS.iter().filter(|starts| states(starts)).count() < 3 {
        return Err(Problem::value(
            format!("{}: no trial was found in it", protocol.name),
            "Give a protocol or synopsis in English that states the design, the patients and the \
             endpoints, or write a trial file.",
        ));
    }
    Trial::read(&Source::new("trial.toml", &*draft.text)).map_err(|error| {
        let cause = format!("{}: a value in it cannot be used ({error})", protocol.name);
        Problem::value(cause, "Write the trial file yourself; `equipoise init` prints one.")
    })?;
    Ok(draft)
}

/// Writes the outcomes of the one place that lists them best, and gives the first primary one.
fn write_outcomes<'a>(
    sheet: &mut Sheet,
    sentences: &'a [Sentence<'a>],
    part: Option<&parts::Part>,
) -> Option<statements::Stated<'a, outcomes::Outcome<'a>>> {
    // A list is read whole, since its rank may be stated beside another part's items.
    let mut all = outcomes::outcomes(sentences);
    all.retain(|own| part.is_none_or(|part| part.has(own.at)));
    let mut primary = None;
    for (rank, word, most) in [(Rank::Primary, "primary", 8), (Rank::Secondary, "secondary", 40)] {
        let ranked = all.iter().filter(|own| own.value.rank == rank).collect_vec();
        let order = [Section::Synopsis, Section::Objectives, Section::Title];
        let place = |section| order.iter().position(|own| *own == section).unwrap_or(order.len());
        let Some(best) =
            ranked.iter().min_by_key(|own| (own.at.is_partial, place(own.at.passage.section)))
        else {
            sheet.miss(&format!("outcome ({word})"));
            continue;
        };
        let mut kept: Vec<outcomes::Outcome> = Vec::new();
        for own in ranked.iter().filter(|own| own.at.passage.section == best.at.passage.section) {
            // A primary outcome is often stated again in prose.
            let is_again = |other: &outcomes::Outcome| match rank {
                Rank::Primary
                    if !own.at.shares_heading(best.at)
                        || own.value.is_named && !own.at.shares_passage(best.at) =>
                {
                    own.value.resembles(other)
                }
                _ => own.value.measure.eq_ignore_ascii_case(other.measure),
            };
            if kept.len() == most || kept.iter().any(is_again) {
                continue;
            }
            kept.push(own.value);
            primary = primary.or(Some(**own).filter(|_| rank == Rank::Primary));
            sheet.entry("outcome");
            sheet.put("measure", own.map(|own| own.measure));
            sheet.put("rank", own.at.states(word));
            if let Ok((words, _)) = own.value.time_frames().into_iter().exactly_one() {
                sheet.put("time_frame", own.at.states(words));
            }
        }
    }
    primary
}
