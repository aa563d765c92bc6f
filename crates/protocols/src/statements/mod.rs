//! Every statement that a document makes of each thing, with its sentence.
//!
//! The draft takes one statement of each, and the contradictions compare them all, so the two never
//! read a sentence differently.

pub mod analysis;
pub mod assumptions;
pub mod design;
pub mod doses;
pub mod eligibility;
pub mod errors;
pub mod looks;
pub mod outcomes;
pub mod parts;
pub mod quantity;
mod sentence;
pub mod size;

pub use sentence::{Sentence, Stated, labelled, sentences};

/// The first statement of the value that is stated most often.
pub fn commonest<'a, T: PartialEq + Clone>(all: &[Stated<'a, T>]) -> Option<Stated<'a, T>> {
    let all = &all[..all.len().min(MOST_STATEMENTS)];
    let count = |own: &Stated<T>| all.iter().filter(|other| other.value == own.value).count();
    all.iter().rev().max_by_key(|own| count(own)).cloned()
}

/// Statements are compared in pairs, so only this many of one thing are.
pub const MOST_STATEMENTS: usize = 200;
