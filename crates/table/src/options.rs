//! What a user can state when the file leaves it open.

/// The user's answers to what a file may not settle. The default answers nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `--sheet`: a workbook's sheet or a transport file's data set, by name or position from 1.
    pub sheet: Option<String>,
    /// `--date-order`
    pub date_order: Option<DateOrder>,
    /// `--decimal`
    pub decimal: Option<DecimalMark>,
    /// `--encoding`: a WHATWG label, such as `windows-1252`.
    pub encoding: Option<String>,
    /// Whether a table may lack a header. Its columns are then `column 1`, `column 2` and so on.
    pub header_optional: bool,
    /// Whether messages must hold no patient's cell. See [`crate::Table::may_show`].
    pub is_discreet: bool,
}

/// Whether 01/02/2024 is in February or in January.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Whether one and a half is 1.5 or 1,5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}
