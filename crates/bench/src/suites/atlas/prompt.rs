//! An item's prompt as its parts, and with its leaks masked.

use equipoise_patterns::{Dialect, Pattern};
use itertools::Itertools;
use std::collections::BTreeMap;

pub const ARMS: &str = "Arms and Interventions";
pub const CRITERIA: &str = "Eligibility Criteria";
/// In the order in which they come.
const LABELS: [&str; 15] = [
    "Title",
    "Brief Summary",
    "Conditions",
    "Interventions",
    "Phase",
    "Enrollment",
    "Design Allocation",
    "Intervention Model",
    "Masking",
    "Primary Purpose",
    CRITERIA,
    ARMS,
    "Primary Outcome Measures",
    "Secondary Outcome Measures",
    "Question",
];
const MISSING: &str = "nan";
/// The benchmark cuts the criteria of some items at this length, and marks the cut.
const CUT: usize = 1000;
const CUT_MARK: &str = "... (truncated)";

#[derive(Default)]
pub struct AnyCase;

impl Dialect for AnyCase {
    fn finished(source: &str) -> String {
        format!("(?i){source}")
    }
}

static NCT_NUMBER: Pattern<AnyCase> = Pattern::new(r"NCT ?\d{8}");

pub struct Prompt {
    pub opening: String,
    /// The last is the question, with its options.
    blocks: Vec<(&'static str, String)>,
}

impl Prompt {
    /// A value may hold blank lines and labels of its own, so each label is looked for after the one
    /// before it. `None` if there is no title or no question.
    pub fn read(text: &str) -> Option<Self> {
        let text = format!("\n\n{}", text.replace("\r\n", "\n").replace('\u{a0}', " ").trim());
        let (mut starts, mut from) = (Vec::new(), 0);
        for label in LABELS {
            let mark = format!("\n\n{label}:");
            let found = if label == "Question" {
                text[from..].rfind(&mark)
            } else {
                text[from..].find(&mark)
            };
            if let Some(at) = found {
                starts.push((label, from + at, from + at + mark.len()));
                from += at + mark.len();
            }
        }
        let ends = starts.iter().skip(1).map(|own| own.1).chain([text.len()]);
        let blocks =
            starts.iter().zip(ends).map(|(own, end)| (own.0, text[own.2..end].trim().to_owned()));
        let is_whole = starts.first()?.0 == "Title" && starts.last()?.0 == "Question";
        is_whole.then(|| Self {
            opening: text[..starts[0].1].trim().to_owned(),
            blocks: blocks.collect(),
        })
    }

    /// Only unapproved trials lack their arms, and only faulty ones have their criteria cut. So all
    /// lose their arms, and all are cut. Other trials' numbers could be looked up.
    pub fn mask(&mut self) {
        for (label, value) in &mut self.blocks {
            *value = match *label {
                ARMS => MISSING.to_owned(),
                CRITERIA => value
                    .trim_end_matches(CUT_MARK)
                    .chars()
                    .take(CUT)
                    .collect::<String>()
                    .trim_end()
                    .to_owned(),
                _ => std::mem::take(value),
            };
            *value = NCT_NUMBER.replaced(value, "NCT########");
        }
    }

    pub fn question(&self) -> &str {
        self.blocks.last().map_or("", |own| &own.1)
    }

    pub fn options(&self) -> BTreeMap<char, String> {
        let lines = self.question().split_once("Options:").map_or("", |own| own.1).lines();
        let option = |line: &str| {
            let (letter, text) = line.trim().split_once(". ")?;
            Some((letter.parse().ok().filter(char::is_ascii_uppercase)?, text.trim().to_owned()))
        };
        lines.filter_map(option).collect()
    }

    pub fn fields(&self) -> BTreeMap<String, String> {
        let stated = self.blocks.iter().filter(|own| own.1 != MISSING && !own.1.is_empty());
        stated.map(|own| (own.0.to_owned(), own.1.clone())).collect()
    }

    pub fn text(&self) -> String {
        let blocks = self.blocks.iter().map(|(label, value)| format!("{label}: {value}"));
        format!("{}\n\n{}", self.opening, blocks.format("\n\n"))
    }
}
