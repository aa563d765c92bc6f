//! The flags that say how to read a table.

use equipoise_table::{DateOrder, DecimalMark, Options};
use schemars::JsonSchema;
use serde::Deserialize;

const FILES: &str = "Reading files";

#[derive(Debug, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    /// The data's sheet of a workbook, or member of a transport file.
    #[arg(long, value_name = "NAME", help_heading = FILES)]
    sheet: Option<String>,
    /// The order in dates such as 01/02/2024, where the file does not settle it.
    #[arg(long, value_name = "ORDER", help_heading = FILES)]
    date_order: Option<Order>,
    /// The decimal mark in numbers such as 1,234, where the file does not settle it.
    #[arg(long, value_name = "MARK", help_heading = FILES)]
    decimal: Option<Mark>,
    /// The encoding of text files, such as windows-1252; UTF-8 by default.
    #[arg(long, value_name = "NAME", help_heading = FILES)]
    encoding: Option<String>,
}

/// Which comes first in a date.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Order {
    DayFirst,
    MonthFirst,
}

/// What marks the decimals of a number.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Point,
    Comma,
}

impl From<Mark> for DecimalMark {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Point => Self::Point,
            Mark::Comma => Self::Comma,
        }
    }
}

impl Reading {
    pub fn options(&self) -> Options {
        Options {
            sheet: self.sheet.clone(),
            date_order: self.date_order.map(|order| match order {
                Order::DayFirst => DateOrder::DayFirst,
                Order::MonthFirst => DateOrder::MonthFirst,
            }),
            decimal: self.decimal.map(Into::into),
            encoding: self.encoding.clone(),
            ..Options::default()
        }
    }
}
