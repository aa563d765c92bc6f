//! Tables in, in the forms that people save them; and out, as CSV or Parquet.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. [`read`] recognises the
//! format, finds the table among its titles and notes, and types each column. It refuses only what
//! spoils the whole table. A doubtful cell is a [`Fault`] when its column is asked for, so a column
//! that no analysis uses cannot stop one.
//!
//! ```
//! use equipoise_table::{Options, read};
//! let file = "Final data\n\nArm;Time\nPlacebo;12,5\nDrug;3\n";
//! let table = read("trial.csv", file.as_bytes(), &Options::default()).unwrap();
//! assert_eq!(table.numbers(table.column("time").unwrap()).unwrap(), [12.5, 3.0]);
//! assert_eq!(table.column("arm").unwrap().levels().names, ["Drug", "Placebo"]);
//! assert_eq!(table.place(1), "line 5");
//! ```

mod cells;
mod column;
mod conversion;
mod duplicates;
mod fault;
mod formats;
mod guard;
mod layout;
mod levels;
mod limits;
mod notation;
mod options;
mod spelling;
mod table;
mod typing;
mod writing;

pub use column::{Column, Kind};
pub use conversion::day_of;
pub use fault::{Fault, WITHHELD};
pub use guard::without_panic;
pub use levels::{Levels, MISSING};
pub use limits::{LARGEST_FILE, LARGEST_UNPACKED, MOST_CELLS, MOST_COLUMNS, MOST_ROWS};
pub use options::{DateOrder, DecimalMark, Options};
pub use table::Table;
pub use writing::{Cell, Columns, write_csv};

/// Reads the table in `bytes`. The format comes from the bytes; `name` is for messages.
pub fn read(name: &str, bytes: &[u8], options: &Options) -> Result<Table, Fault> {
    let shown = |cause: String| if options.is_discreet { fault::unquoted(&cause) } else { cause };
    formats::read(bytes, options)
        .and_then(|contents| Table::new(name, contents, options))
        .map_err(|fault| Fault { cause: format!("{name}: {}", shown(fault.cause)), ..fault })
}
