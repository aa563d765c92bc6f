//! CDISC Dataset-JSON 1.1: one object that holds its rows, or one object with a row on each line
//! after it. Values are taken as raw text, so a long integer or a decimal loses no digit.

use std::borrow::Cow;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Contents, Format, unread};
use crate::cells::Cells;
use crate::fault::quote;
use crate::limits::{MOST_COLUMNS, MOST_ROWS, check_shape};
use crate::spelling::trim;
use crate::{Column, Fault, Kind};

/// A list, which is refused before it has filled the memory.
struct AtMost<T, const N: usize>(Vec<T>);

impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for AtMost<T, N> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a list of at most {N} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            if self.0.len() == N {
                return Err(Error::invalid_length(N + 1, &self));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for AtMost<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self(Vec::new()))
    }
}

#[derive(Deserialize)]
struct Dataset<'a> {
    name: Option<String>,
    records: Option<usize>,
    columns: Option<AtMost<Declared, MOST_COLUMNS>>,
    #[serde(borrow)]
    rows: Option<AtMost<&'a RawValue, MOST_ROWS>>,
    #[serde(rename = "datasetJSONVersion")]
    version: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Declared {
    name: String,
    label: Option<String>,
    data_type: String,
}

impl Declared {
    fn kind(&self) -> Kind {
        match trim(&self.data_type).to_ascii_lowercase().as_str() {
            "integer" | "float" | "double" | "decimal" | "boolean" => Kind::Number,
            "date" | "datetime" => Kind::Date,
            _ => Kind::Text,
        }
    }
}

/// Whether the text is JSON, or Dataset-JSON after a comment or a code fence. Neither is a CSV.
pub(super) fn starts(text: &str) -> bool {
    let opening = &text[..text.floor_char_boundary(1024)];
    let mut signs = text.chars().filter(|letter| !letter.is_whitespace());
    opening.contains("\"datasetJSONVersion\":")
        || matches!(
            (signs.next(), signs.next()),
            (Some('{'), Some('"' | '}' | '\'' | '/') | None) | (Some('['), Some('{' | '[' | ']'))
        )
}

fn invalid(detail: impl std::fmt::Display) -> Fault {
    Fault {
        mend: "Correct it there, or export the file again as Dataset-JSON 1.1.".to_owned(),
        ..Format::DatasetJson.damaged(detail)
    }
}

pub(super) fn read(text: &str) -> Result<Contents, Fault> {
    let other_json = || unread("JSON, but not Dataset-JSON 1.1, which lists `columns` and `rows`");
    let mut parser = serde_json::Deserializer::from_str(text);
    let dataset = Dataset::deserialize(&mut parser).map_err(|error| {
        let is_other = error.is_data() && !text.contains("datasetJSONVersion");
        if is_other { other_json() } else { invalid(error) }
    })?;
    let declared = dataset
        .columns
        .ok_or_else(|| match &dataset.version {
            Some(version) if version.starts_with("1.0") => unread("Dataset-JSON 1.0, not 1.1"),
            _ => other_json(),
        })?
        .0;
    let records = dataset.records.ok_or_else(|| invalid("`records` is missing"))?;
    check_shape(records, declared.len())?;

    let kinds: Vec<Kind> = declared.iter().map(Declared::kind).collect();
    let mut columns = vec![Cells::default(); declared.len()];
    let mut rows = 0;
    let inside = dataset.rows.into_iter().flat_map(|own| own.0).map(Ok);
    for row in inside.chain(parser.into_iter::<&RawValue>()) {
        rows += 1;
        check_shape(rows, declared.len())?;
        let AtMost::<&RawValue, MOST_COLUMNS>(values) =
            serde_json::from_str(row.map_err(invalid)?.get()).map_err(|_| {
                invalid(format!("row {rows} is not a list of at most {MOST_COLUMNS} values"))
            })?;
        if values.len() != declared.len() {
            let (values, names) = (values.len(), declared.len());
            return Err(invalid(format!("row {rows} has {values} values for {names} columns")));
        }
        for (index, value) in values.into_iter().enumerate() {
            let text = cell(value.get()).ok_or_else(|| {
                let name = quote(&declared[index].name);
                invalid(format!("row {rows}, column {name} is not a single value"))
            })?;
            let is_native = kinds[index] == Kind::Number && !text.contains(',');
            columns[index].push(trim(&text), is_native);
        }
    }
    if rows != records {
        return Err(invalid(format!("`records` is {records}, but it holds {rows} rows")));
    }

    let columns = columns.into_iter().zip(&declared).map(|(cells, declared)| {
        let column = Column::written(&declared.name, cells, Some(declared.kind()));
        column.labelled(declared.label.as_deref())
    });
    Ok(Contents { dataset: dataset.name, ..Contents::new(Format::DatasetJson, columns.collect()) })
}

fn cell(json: &str) -> Option<Cow<'_, str>> {
    match json.as_bytes() {
        b"null" => Some("".into()),
        [b'[' | b'{', ..] => None,
        [b'"', ..] if json.contains('\\') => {
            serde_json::from_str::<String>(json).ok().map(Cow::Owned)
        }
        [b'"', ..] => json.get(1..json.len() - 1).map(Cow::Borrowed),
        _ => Some(json.into()),
    }
}
