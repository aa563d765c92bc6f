//! What is wrong with a table, where, and how to mend it.

use std::fmt::Display;

/// What stands for a cell that may not be shown.
pub const WITHHELD: &str = "(withheld)";

/// Why a file or a column cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}\n{mend}")]
pub struct Fault {
    /// Names the file and, where they apply, the line or row, the column and the value.
    pub cause: String,
    /// What to do about it, as a full sentence.
    pub mend: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { cause: cause.into(), mend: mend.into() }
    }

    /// A file that starts as `format` does, but breaks its rules.
    pub(crate) fn damaged(format: &str, detail: impl Display) -> Self {
        Self::new(
            format!("this {format} is damaged or cut short ({})", clip(&detail.to_string(), 200)),
            "Copy or export the file again.",
        )
    }
}

/// Text from the file, made safe and short enough for a message.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", clip(text, 60).replace('`', "'"))
}

/// A message without what it quotes.
pub(crate) fn unquoted(message: &str) -> String {
    let parts = message.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part } else { WITHHELD }).collect()
}

/// The first few of `names`, quoted.
pub(crate) fn quote_all<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut quoted: Vec<String> = names.into_iter().take(13).map(quote).collect();
    if let Some(last) = quoted.get_mut(12) {
        *last = "...".to_owned();
    }
    quoted.join(", ")
}

fn clip(text: &str, most: usize) -> String {
    let mut letters = text.chars().map(|own| if own.is_control() { ' ' } else { own });
    let start: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { start + "..." } else { start }
}
