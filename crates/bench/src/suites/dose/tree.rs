//! The benchmark's tree, which code walks from an agent's answers.

use equipoise_patterns::data_file;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::sync::LazyLock;

#[derive(Default, Deserialize)]
pub struct Tree {
    classes: Vec<Vec<String>>,
    node: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    question: String,
    /// The usual answer first, each with where it leads.
    answers: [(String, String); 2],
}

pub static TREE: LazyLock<Tree> = LazyLock::new(|| data_file(include_str!("tree.toml")));

/// What two spellings of one name or answer share.
fn bare(text: &str) -> String {
    text.to_lowercase().replace('≥', ">=").replace([' ', '-', '_'], "")
}

impl Tree {
    /// A design's usual spelling, and its class.
    pub fn design(&self, name: &str) -> Option<(&str, usize)> {
        let mut all = self
            .classes
            .iter()
            .enumerate()
            .flat_map(|(at, own)| own.iter().map(move |it| (&**it, at)));
        all.find(|own| bare(own.0) == bare(name))
    }

    pub fn designs(&self) -> String {
        self.classes.iter().flatten().join(", ")
    }

    pub fn in_words(&self) -> String {
        let node = |own: &Node| {
            let answers = own
                .answers
                .iter()
                .map(|(answer, next)| format!("\"{answer}\" leads to {next}"))
                .join("; ");
            format!("- `{}`: {} {answers}.", own.id, own.question)
        };
        self.node.iter().map(node).join("\n")
    }

    /// An answer for every node: the second where `is_unusual` says so.
    pub fn answers(&self, is_unusual: impl Fn(&str) -> bool) -> Map<String, Value> {
        let answer = |own: &Node| own.answers[usize::from(is_unusual(&own.id))].0.clone().into();
        self.node.iter().map(|own| (own.id.clone(), answer(own))).collect()
    }

    /// Where some answers lead, unless one on the way is missing.
    pub fn walk(&self, answers: &Value) -> Option<&str> {
        let mut at = &self.node.first()?.id;
        while let Some(node) = self.node.iter().find(|own| own.id == *at) {
            at = &node.answers.iter().find(|own| agrees(&answers[at], &own.0))?.1;
        }
        Some(at)
    }
}

pub fn agrees(given: &Value, answer: &str) -> bool {
    given.as_str().is_some_and(|own| bare(own) == bare(answer))
}
