//! The walk through the tree of `tree.toml`, with some answers perhaps unknown.

use super::knowledge::Knowledge;
use super::result::{Basis, Consequence, Determinant, Question};
use equipoise_patterns::data_file;
use equipoise_trial::dose::{Design, Waiting};
use equipoise_trial::wording::short;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const ROOT: &str = "dose_finding_gate";

#[derive(Default, Deserialize)]
struct Tree {
    questions: BTreeMap<String, String>,
    nodes: BTreeMap<String, Node>,
    classes: BTreeMap<String, Class>,
}

#[derive(Deserialize)]
struct Node {
    key: String,
    /// Each answer, and where it leads.
    answers: [(String, String); 2],
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Class {
    pub purpose: String,
    pub designs: Vec<Design>,
    pub others: Vec<String>,
    pub beside: Vec<Design>,
}

static TREE: LazyLock<Tree> = LazyLock::new(|| data_file(include_str!("tree.toml")));

pub fn question(key: &str) -> String {
    TREE.questions.get(key).cloned().unwrap_or_default()
}

/// The answers of a key of the tree, if they can be listed.
pub fn answers(key: &str) -> Vec<String> {
    let node = TREE.nodes.values().find(|node| node.key == key && key != "doses");
    let own = node.into_iter().flat_map(|node| &node.answers).map(|answer| answer.0.clone());
    own.chain((key == "waiting").then(|| super::knowledge::word(Waiting::NoRule))).collect()
}

impl Node {
    /// Which answer holds, if that is known.
    fn taken(&self, knowledge: &Knowledge) -> Option<usize> {
        let (answer, ..) = knowledge.known(&self.key)?;
        match self.key.as_str() {
            "doses" if answer.contains(',') => Some(usize::from(answer.split(',').count() < 3)),
            "doses" => Some(usize::from(answer.parse().is_ok_and(|count: usize| count < 3))),
            _ => self.answers.iter().position(|own| own.0 == answer),
        }
    }

    fn open_answers(
        &self,
        knowledge: &Knowledge,
    ) -> impl Iterator<Item = (usize, &(String, String))> {
        let taken = self.taken(knowledge);
        self.answers.iter().enumerate().filter(move |own| taken.is_none_or(|taken| taken == own.0))
    }
}

/// The first choices that can be reached from a node or a class.
fn reachable(from: &str, knowledge: &Knowledge) -> Vec<Design> {
    match TREE.nodes.get(from) {
        Some(node) => {
            node.open_answers(knowledge).flat_map(|(_, own)| reachable(&own.1, knowledge)).collect()
        }
        None => TREE
            .classes
            .get(from)
            .and_then(|class| class.designs.first().copied())
            .into_iter()
            .collect(),
    }
}

fn consequence((answer, next): &(String, String), knowledge: &Knowledge) -> Consequence {
    let designs = reachable(next, knowledge);
    let leads_to = match designs.split_last() {
        None => "no dose-finding design".to_owned(),
        Some((only, [])) => only.to_string(),
        Some((last, rest)) => format!("{} or {last}", rest.iter().join(", ")),
    };
    Consequence { answer: answer.clone(), designs, leads_to }
}

/// The unknown nodes that can be reached, those on the usual path first.
fn ask(from: &str, knowledge: &Knowledge, only_if: &[String], questions: &mut Vec<Question>) {
    let Some(node) = TREE.nodes.get(from) else { return };
    let is_open = node.taken(knowledge).is_none();
    if is_open {
        // A protocol with no rule leaves it to the window and the accrual rate.
        let has_no_rule = node.key == "waiting" && knowledge.facts().waiting.is_some();
        let keys = if has_no_rule { vec!["window", "accrual"] } else { vec![node.key.as_str()] };
        for key in keys.into_iter().filter(|key| knowledge.stated(key).is_none()) {
            let mut answers: Vec<_> =
                node.answers.iter().map(|own| consequence(own, knowledge)).collect();
            if has_no_rule {
                answers[0].answer = "under 4 patients in one window".to_owned();
                answers[1].answer = "4 or more".to_owned();
            }
            questions.push(Question {
                key: key.to_owned(),
                question: question(key),
                changes_design: true,
                only_if: only_if.to_vec(),
                assumed: Some(answers[0].answer.clone()),
                answers,
            });
        }
    }
    for (at, (answer, next)) in node.open_answers(knowledge) {
        let unusual = (is_open && at > 0).then(|| format!("{} is {answer}", node.key));
        ask(
            next,
            knowledge,
            &only_if.iter().cloned().chain(unusual).collect::<Vec<_>>(),
            questions,
        );
    }
}

pub struct Walk {
    pub path: Vec<Determinant>,
    /// Where the path ends.
    pub class: Class,
    pub possible: Vec<Design>,
    pub questions: Vec<Question>,
}

/// Follows what is known, and the usual answer where nothing is.
pub fn walk(knowledge: &Knowledge) -> Walk {
    let (mut path, mut at, mut questions) = (Vec::new(), ROOT, Vec::new());
    while let Some(node) = TREE.nodes.get(at) {
        let (answer, next) = &node.answers[node.taken(knowledge).unwrap_or(0)];
        let arrivals = knowledge.arrivals_in_window().filter(|_| node.key == "waiting");
        let hint = arrivals
            .map(|arrivals| format!("{} patients arrive in one window", short(arrivals, 1)));
        let (answer, basis, because) =
            knowledge.known(&node.key).unwrap_or((answer.clone(), Basis::Assumed, hint));
        let (key, question) = (node.key.clone(), question(&node.key));
        path.push(Determinant { node: Some(at.to_owned()), key, question, answer, basis, because });
        at = next;
    }
    ask(ROOT, knowledge, &[], &mut questions);
    questions.sort_by_key(|question| !question.only_if.is_empty());
    let class = TREE.classes.get(at).cloned().unwrap_or_default();
    Walk { path, class, possible: reachable(ROOT, knowledge), questions }
}
