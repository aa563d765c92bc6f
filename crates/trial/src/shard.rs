//! One of the parts into which a job is split.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// One of several equal parts of a job, such as "2/8".
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Shard {
    /// From 1.
    pub part: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, of: 1 };

    /// Its stretch of so many items in a row.
    pub fn of_range(self, count: u64) -> Range<u64> {
        let edge = |part: u32| (u128::from(count) * u128::from(part) / u128::from(self.of)) as u64;
        edge(self.part - 1)..edge(self.part)
    }

    /// Whether this item is its own, if they are dealt out in turn.
    pub fn is_dealt(self, item: u64) -> bool {
        item % u64::from(self.of) + 1 == u64::from(self.part)
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(part, of): (&str, &str)| {
            Some(Self { part: part.trim().parse().ok()?, of: of.trim().parse().ok()? })
        };
        let shard =
            text.split_once('/').and_then(read).filter(|own| (1..=own.of).contains(&own.part));
        shard.ok_or_else(|| "write a part and the number of parts, from 1/8 to 8/8".to_owned())
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(own: Shard) -> Self {
        format!("{}/{}", own.part, own.of)
    }
}
