//! What is wrong with an input, where, and how to mend it.

use std::ops::Range;

/// A fault in an input, known by its key, such as `endpoint[0].power` or `--events`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}\n{mend}")]
pub struct Problem {
    pub key: String,
    pub cause: String,
    pub mend: String,
}

impl Problem {
    /// A fault at `key`.
    pub fn new(key: impl Into<String>, cause: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into(), mend: mend.into() }
    }

    /// A fault in a lone value, whose key only the reader of the whole file knows.
    pub fn value(cause: impl Into<String>, mend: impl Into<String>) -> Self {
        Self::new("", cause, mend)
    }

    /// The same fault, at another key.
    pub fn at(self, key: impl Into<String>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// The same fault, with its key put under a table's.
    pub fn within(self, table: &str) -> Self {
        let key =
            if self.key.is_empty() { table.to_owned() } else { format!("{table}.{}", self.key) };
        self.at(key)
    }

    /// `name` is none of the `known` names of some `kind`: suggests the nearest, or lists them.
    pub fn unknown(kind: &str, name: &str, known: &[&str]) -> Self {
        let mend = match nearest(name, known) {
            Some(near) => format!("Did you mean `{near}`?"),
            None if known.is_empty() => "Remove it.".to_owned(),
            None => format!("Use one of `{}`.", known.join("`, `")),
        };
        Self::value(format!("unknown {kind} `{name}`"), mend)
    }

    /// Splits one of serde's messages into a cause and a mend.
    pub fn from_serde(message: &str) -> Self {
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let starts = |prefix: &str| message.starts_with(prefix);
        match (quoted.split_first(), message.rsplit_once('\n'), message.rsplit_once(", expected "))
        {
            (Some((name, known)), ..) if starts("unknown field") => {
                let problem = Self::unknown("key", name, known);
                let elsewhere = ELSEWHERE.iter().find(|(names, _)| names.contains(name));
                Self { mend: elsewhere.map_or(problem.mend, |hint| hint.1.to_owned()), ..problem }
            }
            _ if starts("invalid type: map, expected a string") => Self::value(
                "a table is not wanted here",
                "Write text in double quotes, or give the heading single brackets, as in [looks].",
            ),
            (Some((name, known)), ..) if starts("unknown variant") => {
                Self::unknown("value", name, known)
            }
            (Some((name, _)), ..) if starts("missing field") => {
                Self::value(format!("`{name}` is missing"), format!("Add `{name} = ...` here."))
            }
            (_, Some((cause, mend)), _) => Self::value(cause, mend),
            (_, _, Some((cause, expected))) => {
                Self::value(cause, format!("Write {}.", in_plain_words(expected)))
            }
            _ => Self::value(message, "Correct this value."),
        }
    }
}

impl From<equipoise_table::Fault> for Problem {
    fn from(fault: equipoise_table::Fault) -> Self {
        Self::value(fault.cause, fault.mend)
    }
}

/// Keys that people reach for, and where the file keeps the same thing.
const ELSEWHERE: [(&[&str], &str); 10] = [
    (&["events", "deaths"], "Write it in [looks], as in events = 420."),
    (&["patients", "n", "sample_size"], "Write it in [accrual], as in patients = 500."),
    (&["dropout"], "Write it in [accrual], as in dropout = \"5% by 12 months\"."),
    (&["beta"], "Write the power in [[endpoint]], as in power = 0.9."),
    (&["alpha"], "Write `alpha_one_sided`, which is 0.025 for a two-sided 0.05."),
    (&["alpha_two_sided"], "Give half of it, as `alpha_one_sided`."),
    (&["experimental_median"], "Give the `hazard_ratio` that it implies."),
    (&["control_event_rate"], "Write it in [[endpoint]]; a scenario can vary only `rate_ratio`."),
    (&["hr"], "Did you mean `hazard_ratio`?"),
    (&["ratio", "allocation_ratio"], "Write it in the larger [[arm]], as in allocation = 2."),
];

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" | "a nonzero u32" => {
            "a positive whole number, without quotes"
        }
        "f64" => "a number, without quotes",
        "a string" => "text in double quotes",
        "a boolean" => "true or false, without quotes",
        "a sequence" => "a list: [a, b] for values, or a [[name]] heading for each table",
        _ if expected.starts_with("struct") => "a table: a [name] heading, or { key = value }",
        _ => expected,
    }
}

/// The known name that `name` most resembles, if any is close.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let contained = name.len() > 2 && candidate.contains(&name);
        strsim::jaro_winkler(&name, &candidate).max(if contained { 0.85 } else { 0.0 })
    };
    let scored = known.iter().rev().map(|candidate| (likeness(candidate), *candidate));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// Where in a file a fault lies.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: String,
    pub text: String,
    /// Byte offsets into `text`.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
}

/// A [`Problem`] with its place in a file, where it has one: what a user is shown.
#[derive(Clone, Debug)]
pub struct InputError {
    pub problem: Problem,
    pub place: Option<Box<Place>>,
}

impl From<Problem> for InputError {
    fn from(problem: Problem) -> Self {
        Self { problem, place: None }
    }
}

impl std::error::Error for InputError {}

impl std::fmt::Display for InputError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}, line {}: ", place.file, place.line)?;
        }
        // The line says which entry of a list is meant, so the key is shown without its indices.
        let key: String = self.problem.key.split(['[', ']']).step_by(2).collect();
        if !key.is_empty() {
            write!(f, "{key}: ")?;
        }
        f.write_str(&self.problem.cause)
    }
}
