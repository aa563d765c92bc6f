//! The `dose` suite: TrialDesignBench (Tang and others, 2026), from the user's own copy.

mod agents;
mod load;
mod tree;

pub(crate) use load::source;

use crate::Error;
use crate::run::Bench;
use crate::suite::{Contrast, Files, Grade, Play, Suite, word};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use tree::{TREE, agrees};

/// What the prompt holds. Each has the protocol's excerpt, if there is one.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[schemars(rename = "PromptCondition")]
pub enum Condition {
    /// The excerpt alone.
    A,
    /// The trial's fields.
    B,
    /// The fields and the latent determinants.
    C,
    /// The fields and the decision tree.
    D,
    /// All three.
    E,
}

impl Condition {
    fn has_latents(self) -> bool {
        matches!(self, Self::C | Self::E)
    }

    fn has_tree(self) -> bool {
        matches!(self, Self::D | Self::E)
    }
}

/// `task.json`.
#[derive(Deserialize, Serialize)]
struct Facts {
    suite: String,
    condition: Condition,
    /// By the benchmark's names, in lower case and without their prefixes.
    fields: BTreeMap<String, String>,
    excerpt: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Key {
    nct_id: String,
    condition: Condition,
    label: String,
    /// The reference's answer at each node. It is empty if that no longer leads to the label.
    path: Vec<(String, String)>,
    /// With fewer than three doses, a walk that ends at BOIN gives 3+3.
    has_few_doses: bool,
}

/// The design that an answer stands for. As in the benchmark, a walk that breaks off is BOIN.
fn design(key: &Key, answer: &Value) -> Option<&'static str> {
    match answer["nodes"].as_object().filter(|own| !own.is_empty()) {
        Some(_) => match TREE.walk(&answer["nodes"]).unwrap_or("BOIN") {
            "BOIN" if key.has_few_doses => Some("3+3"),
            other => Some(other),
        },
        None => Some(TREE.design(answer["design"].as_str()?)?.0),
    }
}

pub(crate) struct Dose;

impl Suite for Dose {
    fn headline(&self) -> &'static [&'static str] {
        &["balanced_accuracy", "macro_f1", "kappa", "accuracy", "class_credit_balanced_accuracy"]
    }

    fn caveat(&self) -> &'static str {
        "The labels are one expert workflow's, and in conditions C and E the fields nearly hold them. \
         The prompts are our own, so scores are not comparable with the paper's. A label with one \
         trial weighs as much as any other in balanced accuracy, which its interval cannot show."
    }

    fn operations(&self) -> &'static [&'static str] {
        &["dose_choose"]
    }

    fn baselines(&self) -> &'static [&'static str] {
        &["always-boin", "tree-never-late", "tree-lower-ratio", "tree-upper-ratio", "tree-gate"]
    }

    fn baseline(&self, name: &str, files: &Files) -> Result<Value, String> {
        Ok(agents::baseline(name, &files.task()?))
    }

    fn builtin(&self, files: &Files, bench: Bench) -> Result<Value, String> {
        agents::builtin(&files.task()?, bench)
    }

    fn grade(&self, play: Play) -> Result<Grade, Error> {
        let (key, answer): (Key, _) = (play.key()?, play.answer());
        let given = design(&key, answer).unwrap_or("no design");
        let class = |name: &str| TREE.design(name).map(|own| own.1);
        let credited = if class(given) == class(&key.label) { &key.label } else { given };
        let mut grade = Grade {
            unit: Some(key.nct_id.clone()),
            groups: vec![("condition", word(key.condition))],
            labels: vec![
                ("", key.label.clone(), given.into()),
                ("class_credit_", key.label.clone(), credited.into()),
            ],
            faults: Vec::from_iter(
                (given != key.label)
                    .then(|| format!("{} is {}, and it gives {given}.", key.nct_id, key.label)),
            ),
            ..Grade::default()
        };
        for (node, right) in key.path.iter().filter(|_| key.condition.has_tree()) {
            let deviates = !agrees(&answer["nodes"][node], right);
            grade.marks.push((format!("deviation_at_{node}"), deviates.into(), 1.0));
            grade.faults.extend(
                (deviates && grade.faults.len() == 1)
                    .then(|| format!("At `{node}` the reference has \"{right}\".")),
            );
        }
        Ok(grade)
    }

    fn contrasts(&self) -> &'static [Contrast] {
        &[
            Contrast { name: "The trial's fields", by: "condition", parts: ["B", "A"] },
            Contrast { name: "The latent determinants", by: "condition", parts: ["C", "B"] },
            Contrast {
                name: "The latent determinants, given the tree",
                by: "condition",
                parts: ["E", "D"],
            },
            Contrast { name: "The tree", by: "condition", parts: ["D", "B"] },
            Contrast {
                name: "The tree, given the latent determinants",
                by: "condition",
                parts: ["E", "C"],
            },
        ]
    }
}
