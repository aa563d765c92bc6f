//! Tables out.

mod columns;

pub use columns::Columns;

/// What a spreadsheet takes for the start of a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A cell without the apostrophe that [`write_csv`] put before it.
#[inline]
pub(crate) fn unmarked(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(text)
}

/// One value to be written.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Text(&'a str),
    Number(f64),
}

impl Cell<'_> {
    /// Text that a spreadsheet would run as a formula takes the apostrophe that marks it as text.
    fn written(self) -> String {
        match self {
            Self::Text(text) if text.starts_with(FORMULA) => {
                format!("'{text}")
            }
            Self::Text(text) => text.to_owned(),
            Self::Number(number) => number.to_string(),
        }
    }
}

/// The bytes of a UTF-8 CSV file.
///
/// ```
/// use equipoise_table::{Cell, write_csv};
/// let bytes = write_csv(["arm", "time"], [[Cell::Text("=A, B"), Cell::Number(1.5)]]).unwrap();
/// assert_eq!(bytes, b"arm,time\n\"'=A, B\",1.5\n");
/// let table = equipoise_table::read("t", &bytes, &Default::default()).unwrap();
/// assert_eq!(table.columns()[0].text(0).unwrap(), "=A, B");
/// ```
pub fn write_csv<'a, const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [Cell<'a>; N]>,
) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row.map(Cell::written)))?;
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}
