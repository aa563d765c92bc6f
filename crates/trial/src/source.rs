//! The text of a TOML file, kept so that any later fault can point at its line.

use crate::{InputError, Place, Problem, stored};
use serde::de::DeserializeOwned;
use std::ops::Range;
use toml::de::{DeTable, DeValue};

/// A named text.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// A source from text already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// A source from a file's bytes: UTF-8, or whatever its byte-order mark says.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, InputError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, text);
        match source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
            Some(at) => Err(source.point(
                Problem::value("this is not UTF-8 text", "Save the file again, as UTF-8."),
                at..at,
            )),
            None => Ok(source),
        }
    }

    /// Reads the text as a `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        let document = toml::Deserializer::parse(&self.text).map_err(|error| {
            let mend = "Write `key = value`, once for each key. Text and quantities go in \
                        straight double quotes, as in control_median = \"18 months\"; numbers \
                        take a decimal point.";
            let cause = format!("this is not valid TOML: {}", error.message());
            self.point(Problem::value(cause, mend), error.span().unwrap_or(0..0))
        })?;
        serde_path_to_error::deserialize(document).map_err(|error| {
            let key = error.path().to_string();
            let problem = Problem::from_serde(error.inner().message()).at(key.trim_matches('.'));
            match error.inner().span() {
                Some(span) => self.point(problem, span),
                None => self.locate(problem),
            }
        })
    }

    /// Reads a file that must state this `format`. The command `starter` prints such a file.
    pub fn parse_format<T: DeserializeOwned>(
        &self,
        format: u32,
        starter: &str,
    ) -> Result<T, InputError> {
        /// Read first, so that a newer file is named as such and not blamed for its new keys.
        #[derive(serde::Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let missing = || {
            let mend = format!(
                "Start the file with `format = {format}`; `{starter}` prints a whole file."
            );
            Problem::value("`format` is missing", mend)
        };
        let stated = self.parse::<Version>()?.format.ok_or_else(missing);
        let checked = stated.and_then(|stated| stored::check_format("this file", stated, format));
        checked.map_err(|problem| self.locate(problem.at("format")))?;
        self.parse()
    }

    /// Points a problem at its key, or at the nearest table that is there. A problem with a
    /// command's flag has no place in the file.
    pub fn locate(&self, problem: Problem) -> InputError {
        if problem.key.starts_with("--") {
            return problem.into();
        }
        let mut span = 0..0;
        if let Ok(root) = DeTable::parse(&self.text) {
            let root = DeValue::Table(root.into_inner());
            let mut value = &root;
            for step in problem.key.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
                let next = step.parse::<usize>().map_or_else(|_| value.get(step), |i| value.get(i));
                let Some(next) = next else { break };
                (value, span) = (next.get_ref(), next.span());
            }
        }
        self.point(problem, span)
    }

    fn point(&self, problem: Problem, span: Range<usize>) -> InputError {
        let line = 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let place = Place { file: self.name.clone(), text: self.text.clone(), span, line };
        InputError { problem, place: Some(Box::new(place)) }
    }
}
