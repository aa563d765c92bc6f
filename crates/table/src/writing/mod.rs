//! Tables out.

mod columns;

pub use columns::Columns;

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
            Self::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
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
