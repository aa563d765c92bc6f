//! The `atlas` suite: TrialAtlasBench, from the user's own copy.

mod agents;
mod load;
mod prompt;

pub(crate) use load::source;

use crate::Error;
use crate::run::Bench;
use crate::suite::{Files, Grade, Play, Suite, said};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const VERDICTS: [&str; 2] = ["approved", "unapproved"];

/// `task.json`.
#[derive(Deserialize, Serialize)]
struct Facts {
    suite: String,
    /// 1 is to find the faults, 2 the fixes, and 3 whether the drug was approved.
    task: u8,
    /// By their labels in the prompt. One that is missing is left out.
    fields: BTreeMap<String, String>,
    options: BTreeMap<char, String>,
}

#[derive(Deserialize, Serialize)]
struct Key {
    id: String,
    task: u8,
    /// The letters, or the one verdict.
    answer: BTreeSet<String>,
    /// `null` if no list of later trials was given.
    is_post_release: Option<bool>,
}

/// The letters of "B, D" or of a list. A text with a longer word names none.
fn letters(answer: &Value) -> BTreeSet<String> {
    let text = answer
        .as_array()
        .map_or_else(|| answer.as_str().unwrap_or_default().to_owned(), |own| own.iter().join(","));
    let words =
        text.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty() && *own != "and");
    let words: BTreeSet<String> = words.map(str::to_uppercase).collect();
    if words.iter().all(|own| own.len() == 1) { words } else { BTreeSet::new() }
}

pub(crate) struct Atlas;

impl Suite for Atlas {
    fn headline(&self) -> &'static [&'static str] {
        &["task1_f1", "task2_f1", "task3_balanced_accuracy", "task3_f1", "task3_kappa"]
    }

    fn caveat(&self) -> &'static str {
        "Trivial rules do well on this benchmark, and some of its keys are of other drugs or of no \
         matter of design, so read a score beside the baselines. With its leaks masked, scores are not \
         comparable with the paper's."
    }

    fn operations(&self) -> &'static [&'static str] {
        &["review", "design"]
    }

    fn baselines(&self) -> &'static [&'static str] {
        &["nothing-wrong", "every-fault", "every-option"]
    }

    fn baseline(&self, name: &str, files: &Files) -> Result<Value, String> {
        Ok(agents::baseline(name, &files.task()?))
    }

    fn builtin(&self, files: &Files, bench: Bench) -> Result<Value, String> {
        agents::builtin(&files.task()?, bench)
    }

    fn grade(&self, play: Play) -> Result<Grade, Error> {
        let (key, answer): (Key, _) = (play.key()?, &play.answer()["answer"]);
        let release = key
            .is_post_release
            .map(|own| ("release", if own { "post-release" } else { "earlier" }.to_owned()));
        let mut grade = Grade { groups: release.into_iter().collect(), ..Grade::default() };
        let right = key.answer.iter().join(", ");
        let given = if key.task == 3 {
            let given =
                Some(said(answer)).filter(|own| VERDICTS.contains(&&**own)).unwrap_or_default();
            // So that a missing answer is an error of both kinds, it stands for the wrong verdict.
            let wrong = VERDICTS[usize::from(right == VERDICTS[0])];
            grade.labels.push((
                "task3_",
                right.clone(),
                if given.is_empty() { wrong.into() } else { given.clone() },
            ));
            given
        } else {
            let given = letters(answer);
            let [both, named, keyed] =
                [given.intersection(&key.answer).count(), given.len(), key.answer.len()]
                    .map(|own| own as f64);
            let marks = [
                ("precision", both / named.max(1.0)),
                ("recall", both / keyed),
                ("f1", 2.0 * both / (named + keyed)),
            ];
            grade.marks.extend(
                marks.map(|(name, value)| (format!("task{}_{name}", key.task), value, 1.0)),
            );
            given.iter().join(", ")
        };
        let given = if given.is_empty() { "nothing that can be read" } else { &given };
        grade.faults.extend(
            (given != right)
                .then(|| format!("The key of {} is {right}, and it gives {given}.", key.id)),
        );
        Ok(grade)
    }
}
