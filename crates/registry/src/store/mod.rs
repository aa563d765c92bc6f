//! The store: one SQLite file.
//!
//! It keeps SQLite's rollback journal, which also works on a network drive. Each batch is one
//! transaction, so a write that is cut off leaves the store as it was before that batch.

mod documents;
pub mod memory;
mod recall;
mod trials;

pub(crate) use documents::SECTIONS;
pub use documents::citation;
pub(crate) use trials::{Row, day};

use crate::Error;
use equipoise_records::{Document, Item, Record};
use equipoise_trial::{Problem, stored};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const FORMAT: u32 = 1;
/// "EQPS", by which a store is told from another program's database.
const APPLICATION: u32 = 0x4551_5053;

/// An open store.
pub struct Store {
    pub(crate) connection: Connection,
    path: PathBuf,
}

/// What a store holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Contents {
    pub path: String,
    pub trials: u32,
    pub labels: u32,
    pub letters: u32,
    /// Passages of letters.
    pub passages: u32,
    pub applications: u32,
}

/// What became of some records. `read` is the sum of the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Tally {
    pub read: u64,
    pub added: u64,
    /// Merged into a copy that was there.
    pub updated: u64,
    /// There already, with all that they say.
    pub unchanged: u64,
    pub rejected: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.read += other.read;
        self.added += other.added;
        self.updated += other.updated;
        self.unchanged += other.unchanged;
        self.rejected += other.rejected;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Added,
    Updated,
    Unchanged,
    Rejected,
}

impl Tally {
    pub(crate) fn count(&mut self, fate: Fate) {
        self.read += 1;
        *match fate {
            Fate::Added => &mut self.added,
            Fate::Updated => &mut self.updated,
            Fate::Unchanged => &mut self.unchanged,
            Fate::Rejected => &mut self.rejected,
        } += 1;
    }
}

/// An item made ready for writing, which another thread can do.
pub(crate) enum Ready {
    Trial(Box<Row>),
    Document(Box<Document>),
}

impl Ready {
    pub fn of(item: Item) -> Self {
        match item {
            Item::Trial(record) => Self::Trial(Box::new(Row::of(*record))),
            Item::Document(document) => Self::Document(document),
        }
    }
}

/// Writes items, and gives the fate of each in order.
pub(crate) fn write(within: &Transaction, items: Vec<Ready>) -> Result<Vec<Fate>, Error> {
    let mut trials = trials::Batch::new(within);
    let fates = items.into_iter().map(|item| match item {
        Ready::Trial(row) => trials.add(*row),
        Ready::Document(document) => documents::write(within, *document),
    });
    let fates = fates.collect::<Result<_, _>>()?;
    trials.write()?;
    Ok(fates)
}

impl Store {
    /// Opens the store at `path`, and makes it and its folder if need be.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let refusal = |cause: String, mend| Problem::new("--store", cause, mend);
        let shown = path.display();
        if path.is_dir() || path.as_os_str().is_empty() {
            return Err(refusal(format!("`{shown}` is a folder"), "Name a file in it.").into());
        }
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| {
            refusal(format!("cannot make the folder of {shown}: {error}"), "Name another file.")
        })?;
        // A relative name such as ":memory:" would mean something else to SQLite.
        let connection = Connection::open(Path::new(".").join(path))?;
        let mut store = Self { connection, path: path.to_owned() };
        store.connection.busy_timeout(Duration::from_secs(60))?;
        store.connection.execute_batch("PRAGMA page_size = 16384; PRAGMA cache_size = -65536")?;
        if marks(&store.connection)? == [0; 3] {
            let making = store.begin()?;
            // Another program may have made it in the meantime.
            if marks(&making)? == [0; 3] {
                making.execute_batch(include_str!("schema.sql"))?;
                making.pragma_update(None, "application_id", APPLICATION)?;
                making.pragma_update(None, "user_version", FORMAT)?;
            }
            making.commit()?;
        }
        match marks(&store.connection)? {
            [own, format, _] if own == i64::from(APPLICATION) => {
                let checked = stored::check_format(&shown.to_string(), format as u32, FORMAT);
                checked.map(|()| store).map_err(|problem| problem.at("--store").into())
            }
            _ => {
                Err(refusal(format!("{shown} is another program's database"), "Name another file.")
                    .into())
            }
        }
    }

    pub(crate) fn begin(&mut self) -> Result<Transaction<'_>, Error> {
        Ok(self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?)
    }

    /// Adds items in one transaction, merging each with any copy that is there.
    pub fn put(&mut self, items: impl IntoIterator<Item = Item>) -> Result<Tally, Error> {
        let (within, mut tally) = (self.begin()?, Tally::default());
        let fates = write(&within, items.into_iter().map(Ready::of).collect())?;
        within.commit()?;
        fates.into_iter().for_each(|fate| tally.count(fate));
        Ok(tally)
    }

    pub fn contents(&self) -> Result<Contents, Error> {
        let count = |sql: &str| self.connection.query_row(sql, [], |row| row.get(0));
        let of =
            |kind: &str| count(&format!("SELECT count(*) FROM document WHERE kind = '{kind}'"));
        Ok(Contents {
            path: self.path.display().to_string(),
            trials: count("SELECT count(*) FROM trial")?,
            labels: of("label")?,
            letters: of("letter")?,
            passages: of("passage")?,
            applications: of("application")?,
        })
    }

    /// The trial that has, or once had, this NCT number.
    pub fn trial(&self, nct_id: &str) -> Result<Option<Record>, Error> {
        let sql = "SELECT json FROM trial JOIN record USING (id)
                   WHERE nct_id = coalesce((SELECT nct_id FROM former_id WHERE former = ?1), ?1)";
        let json = self.connection.query_row(sql, [nct_id], |row| row.get::<_, String>(0));
        Ok(json.optional()?.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub(crate) fn record(&self, id: i64) -> Result<Record, Error> {
        let mut select = self.connection.prepare_cached("SELECT json FROM record WHERE id = ?")?;
        Ok(serde_json::from_str(&select.query_row([id], |row| row.get::<_, String>(0))?)?)
    }

    /// The trials that `wanted` keeps, in order of their NCT numbers.
    pub fn trials(&self, wanted: impl Fn(Record) -> Option<Record>) -> Result<Vec<Record>, Error> {
        let sql = "SELECT json FROM trial JOIN record USING (id) ORDER BY nct_id";
        let (mut select, mut records) = (self.connection.prepare(sql)?, Vec::new());
        for json in select.query_map([], |row| row.get::<_, String>(0))? {
            records.extend(wanted(serde_json::from_str(&json?)?));
        }
        Ok(records)
    }
}

/// The file's owner, its format, and how many tables it has.
fn marks(connection: &Connection) -> rusqlite::Result<[i64; 3]> {
    let sql = "SELECT *, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    connection.query_row(sql, [], |row| Ok([row.get(0)?, row.get(1)?, row.get(2)?]))
}
