//! A list that a flag writes with commas, and a file with brackets.

use crate::{Either, Problem};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use std::str::FromStr;

/// Several values: `[0.1, 0.2]` or `"0.1,0.2"`.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(inline)]
pub struct List<T: JsonSchema>(#[schemars(with = "Either<Word, Vec<T>>")] pub Vec<T>);

/// Any one value, as its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Word(pub String);

written_as_text!(Word, { "type": ["string", "number"] });

impl FromStr for Word {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        Ok(Self(text.to_owned()))
    }
}

impl<T: FromStr<Err = Problem> + JsonSchema> FromStr for List<T> {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let read = |(at, item): (usize, &str)| {
            item.trim().parse().map_err(|problem: Problem| match text.contains(',') {
                true => {
                    Problem { cause: format!("entry {}: {}", at + 1, problem.cause), ..problem }
                }
                false => problem,
            })
        };
        text.split(',').enumerate().map(read).collect::<Result<_, _>>().map(Self)
    }
}

impl<'de, T: FromStr<Err = Problem> + Deserialize<'de> + JsonSchema> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match Either::<Word, Vec<T>>::deserialize(from)? {
            Either::One(Word(text)) => text.parse().map_err(D::Error::custom),
            Either::Many(values) => Ok(Self(values)),
        }
    }
}
