//! Writes the trial file. A document's words reach it only as a TOML string or a one-line comment.

use super::Draft;
use crate::Quoted;
use crate::statements::Stated;
use crate::text::{shortened, tidy};
use itertools::Itertools;
use std::collections::HashMap;
use toml::Value;

/// The bytes of a quote on one line of a comment.
const WIDTH: usize = 96;

#[derive(Default)]
pub struct Sheet {
    text: String,
    values: Vec<Quoted>,
    missing: Vec<String>,
    warnings: Vec<String>,
    /// Comments on the whole draft.
    notes: String,
    /// The start of the keys of the open table, such as "arm[1].".
    path: String,
    /// The open table's heading, until it has a value.
    heading: Option<String>,
    entries: HashMap<&'static str, usize>,
    /// The comment over the last value in the open table.
    last_comment: String,
}

fn comment(quoted: &Quoted) -> String {
    let page = quoted.page.map(|page| format!("Page {page}"));
    let place =
        page.into_iter().chain([tidy(&quoted.heading)]).filter(|own| !own.is_empty()).join(", ");
    let text =
        format!("{}: \"{}\"", if place.is_empty() { "At the start" } else { &place }, quoted.quote);
    wrapped(&text)
}

fn wrapped(text: &str) -> String {
    let (mut rest, mut lines) = (text, String::new());
    while !rest.is_empty() {
        let line = shortened(rest, WIDTH);
        lines += &format!("# {line}\n");
        rest = rest[line.len()..].trim_start();
    }
    lines
}

impl Sheet {
    pub fn table(&mut self, name: &str) {
        (self.path, self.heading) = (format!("{name}."), Some(format!("[{name}]")));
    }

    /// Opens the next table of a list, which must then be given a value.
    pub fn entry(&mut self, name: &'static str) {
        let count = self.entries.entry(name).or_default();
        (self.path, self.heading) = (format!("{name}[{count}]."), Some(format!("[[{name}]]")));
        *count += 1;
    }

    pub fn put<T: Into<Value>>(&mut self, key: &str, stated: Stated<T>) {
        let value = stated.value.into();
        let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let quoted = stated.at.quoted(&format!("{}{key}", self.path), shown);
        self.write(key, &value, comment(&quoted));
        self.values.push(quoted);
    }

    /// Writes a value that is made of many quotes, under a comment that gives the first's place.
    pub fn put_quoting(&mut self, key: &str, value: String, parts: &[Stated<&str>]) {
        let key_path = format!("{}{key}", self.path);
        let quoted = parts.iter().map(|own| Quoted {
            quote: tidy(own.value),
            ..own.at.quoted(&key_path, tidy(own.value))
        });
        let quoted = quoted.collect_vec();
        let firsts = quoted.iter().dedup_by(|a, b| a.heading == b.heading && a.page == b.page);
        let start = |own: &Quoted| {
            comment(&Quoted { quote: shortened(&own.quote, 50).to_owned(), ..own.clone() })
        };
        self.write(key, &value.into(), firsts.map(start).collect());
        self.values.extend(quoted);
    }

    /// Writes a value, or names its key as missing.
    pub fn want<T: Into<Value>>(&mut self, key: &str, stated: Option<Stated<T>>) {
        match stated {
            Some(stated) => self.put(key, stated),
            None => self.miss(&format!("{}{key}", self.path)),
        }
    }

    /// Writes a value that many trials do not have.
    pub fn offer<T: Into<Value>>(&mut self, key: &str, stated: Option<Stated<T>>) {
        if let Some(stated) = stated {
            self.put(key, stated);
        }
    }

    /// Adds to the opening comment.
    pub fn note(&mut self, text: &str) {
        self.notes += &wrapped(&tidy(text));
    }

    pub fn warn(&mut self, text: &str) {
        self.warnings.push(text.to_owned());
    }

    pub fn miss(&mut self, key: &str) {
        self.missing.push(key.to_owned());
    }

    fn write(&mut self, key: &str, value: &Value, comment: String) {
        if let Some(heading) = self.heading.take() {
            self.text += &format!("\n{heading}\n");
            self.last_comment.clear();
        }
        self.text += if comment == self.last_comment { "# The same quote.\n" } else { &comment };
        self.text += &format!("{key} = {value}\n");
        self.last_comment = comment;
    }

    pub fn finish(self, name: &str) -> Draft {
        let mut text = format!(
            "# A draft, read from {}.\n# Check each value against its quote.\n",
            tidy(name)
        );
        text += &self.notes;
        for keys in self.missing.chunks(4) {
            text += &format!("# Not found: {}\n", keys.join(", "));
        }
        text += &format!("format = {}\n\n{}", equipoise_trial::FORMAT, self.text);
        Draft { text, values: self.values, missing: self.missing, warnings: self.warnings }
    }
}
