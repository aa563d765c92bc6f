//! One column of a table.

use std::borrow::Cow;

use crate::cells::Cells;
use crate::notation::date::{self, SECONDS_PER_DAY};
use crate::notation::{Convention, Doubt, Readings, missing, number};
use crate::spelling::{compose, trim};

/// What a column holds: the type that the file declares, or else what all its cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers, or TRUE and FALSE. A column with no values counts too.
    Number,
    /// Dates, with or without a time of day.
    Date,
    Text,
}

/// A named column. [`crate::Table::numbers`] and [`crate::Table::days`] give its values.
#[derive(Clone, Debug)]
pub struct Column {
    pub(crate) name: String,
    pub(crate) label: Option<String>,
    pub(crate) kind: Kind,
    pub(crate) values: Values,
}

#[derive(Clone, Debug)]
pub(crate) enum Values {
    /// NaN is missing.
    Stored(Vec<f64>, Scale),
    Written(Written),
}

/// What a stored number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Plain,
    Logical,
    /// A duration in days.
    Days,
    SasDays,
    SasSeconds,
}

impl Scale {
    /// Seconds since 1970, on the scales that are dates.
    pub fn seconds(self, value: f64) -> Option<f64> {
        const FROM_1960: f64 = 3653.0 * SECONDS_PER_DAY;
        match self {
            Self::Plain | Self::Logical | Self::Days => None,
            Self::SasDays => Some(value * SECONDS_PER_DAY - FROM_1960),
            Self::SasSeconds => Some(value - FROM_1960),
        }
    }

    pub fn text(self, value: f64) -> Cow<'static, str> {
        if self == Self::Logical {
            return Cow::Borrowed(if value == 0.0 { "FALSE" } else { "TRUE" });
        }
        self.seconds(value).and_then(date::iso).unwrap_or_else(|| number::shortest(value)).into()
    }
}

/// Cells kept as text: words, dates, identifiers, and numbers whose decimal mark is in doubt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    pub cells: Cells,
    /// The file has types and its own missing values, so a word such as `NA` is just a word.
    pub declared: bool,
    pub na_is_a_region: bool,
    pub decimal: Convention,
    pub order: Convention,
}

impl Written {
    #[inline]
    pub fn number_readings(&self, row: usize, text: &str) -> Readings {
        let readings = number::read(text);
        if self.cells.is_native(row) {
            Readings::certain(text.parse().ok().or(readings.any()))
        } else {
            readings
        }
    }

    /// NaN if the cell is missing.
    pub fn number(&self, row: usize) -> Result<f64, Doubt> {
        let text = self.cells.get(row);
        if missing::among_numbers(text) {
            return Ok(f64::NAN);
        }
        self.decimal.choose(self.number_readings(row, text))
    }

    /// The same, whether or not a percent sign follows it.
    pub fn percentage(&self, row: usize) -> Result<f64, Doubt> {
        match self.cells.get(row).strip_suffix('%') {
            Some(number) => self.decimal.choose(number::read(trim(number))),
            None => self.number(row),
        }
    }

    /// NaN if the cell is missing.
    pub fn day(&self, row: usize) -> Result<f64, Doubt> {
        let text = self.cells.get(row);
        if missing::among_numbers(text) || text.eq_ignore_ascii_case("none") {
            return Ok(f64::NAN);
        }
        self.order
            .choose(date::read(text))
            .or_else(|doubt| text.parse().ok().and_then(date::from_digits).ok_or(doubt))
    }

    /// The cell as it was written, unless it is missing in a column of this `kind`.
    pub fn present(&self, row: usize, kind: Kind) -> Option<&str> {
        let text = self.cells.get(row);
        let is_missing = match kind {
            Kind::Number | Kind::Date => missing::among_numbers(text),
            Kind::Text if self.declared => text.is_empty(),
            Kind::Text => missing::among_words(text) && !(self.na_is_a_region && text == "NA"),
        };
        (!is_missing).then_some(text)
    }
}

impl Column {
    pub(crate) fn stored(name: &str, values: Vec<f64>, scale: Scale) -> Self {
        let kind = if scale.seconds(0.0).is_some() { Kind::Date } else { Kind::Number };
        Self {
            name: trim(name).to_owned(),
            label: None,
            kind,
            values: Values::Stored(values, scale),
        }
    }

    /// A column of text. Without a `declared` kind, [`crate::typing`] finds one.
    pub(crate) fn written(name: &str, cells: Cells, declared: Option<Kind>) -> Self {
        let written = Written { cells, declared: declared.is_some(), ..Written::default() };
        let kind = declared.unwrap_or(Kind::Text);
        Self { name: trim(name).to_owned(), label: None, kind, values: Values::Written(written) }
    }

    pub(crate) fn labelled(self, label: Option<&str>) -> Self {
        Self { label: label.map(trim).filter(|label| !label.is_empty()).map(str::to_owned), ..self }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.values {
            Values::Stored(values, _) => values.len(),
            Values::Written(written) => written.cells.len(),
        }
    }

    /// The name in the header. A column without one is named by its position, as in `column 1`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The description that a SAS or Dataset-JSON file gives.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// What the column holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether the cells say that they are durations, whose numbers then count days.
    pub fn is_duration(&self) -> bool {
        matches!(self.values, Values::Stored(_, Scale::Days))
    }

    /// Whether a cell is a question mark, which is missing but says that there is a value.
    pub fn is_queried(&self, row: usize) -> bool {
        matches!(&self.values, Values::Written(written) if written.cells.get(row) == "?")
    }

    /// A cell as text, or `None` if it is missing. Numbers take their shortest form, but
    /// identifiers such as `007` keep their text. Dates that were not stored as text are ISO 8601.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match &self.values {
            Values::Stored(values, scale) => {
                values.get(row).filter(|value| !value.is_nan()).map(|value| scale.text(*value))
            }
            Values::Written(written) => {
                let text = written.present(row, self.kind)?;
                if self.kind == Kind::Number
                    && !number::is_identifier(text)
                    && let Ok(value) = written.number(row)
                {
                    return Some(number::shortest(value).into());
                }
                Some(compose(text))
            }
        }
    }
}
