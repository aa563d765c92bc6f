//! Every document here was written for these tests.

#![cfg(test)]

mod contradictions;
mod drafts;
mod odd_input;
mod parts;
mod pdf;
mod plain;
mod sizing;
mod word;

use equipoise_protocols::{Draft, Passage, Protocol, draft, read};

const ONCOLOGY: &str = include_str!("oncology.md");
const ACADEMIC: &str = include_str!("academic.txt");

fn protocol(text: &str) -> Protocol {
    read("protocol.md", text.as_bytes()).unwrap()
}

fn drafted(text: &str) -> Draft {
    draft(&protocol(text)).unwrap()
}

/// The values under a key, parted by semicolons. `arm.name` stands for every arm's.
fn values(draft: &Draft, key: &str) -> String {
    let is_own = |own: &str| own.split(['[', ']']).step_by(2).collect::<String>() == key;
    let own = draft.values.iter().filter(|own| is_own(&own.key));
    own.map(|own| own.value.as_str()).collect::<Vec<_>>().join("; ")
}

fn texts(passages: &[Passage]) -> Vec<&str> {
    passages.iter().map(|own| own.text.as_str()).collect()
}
