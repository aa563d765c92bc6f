//! What past redesigns tried, and how it went.
//!
//! A trial is remembered once and nothing is rewritten, so the memory as it stood at any point can
//! be read again.

use super::Store;
use crate::Error;
use schemars::JsonSchema;
use serde::Serialize;

/// A gain that is no larger is taken for none.
const LEAST_GAIN: f64 = 1e-4;

/// One trial's redesign, as it is remembered.
#[derive(Clone, Debug)]
pub struct Episode {
    /// Its NCT number, or else its title.
    pub trial: String,
    pub failure: String,
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub tactic: String,
    pub wording: String,
    /// `None` if it was vetoed.
    pub gain: Option<f64>,
}

/// How one wording of one tactic has fared against one kind of failure.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Experience {
    pub failure: String,
    pub tactic: String,
    pub wording: String,
    /// How often it was scored.
    pub tried: u32,
    /// How often it then raised the predicted success.
    pub helped: u32,
    pub vetoed: u32,
    pub mean_gain: Option<f64>,
}

/// The memory, up to some trial.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Memory {
    /// The number of the last trial in it. `--memory-at` takes this.
    pub at: u32,
    pub experience: Vec<Experience>,
}

impl Store {
    /// Keeps each episode that is not yet known.
    pub fn remember(&mut self, episodes: &[Episode]) -> Result<(), Error> {
        let within = self.begin()?;
        for Episode { trial, failure, attempts } in episodes {
            let sql = "INSERT OR IGNORE INTO redesigned (trial, failure) VALUES (?, ?)";
            if attempts.is_empty() || within.execute(sql, [trial, failure])? == 0 {
                continue;
            }
            let id = within.last_insert_rowid();
            let mut insert = within.prepare_cached("INSERT INTO attempt VALUES (?, ?, ?, ?)")?;
            for own in attempts {
                insert.execute((id, &own.tactic, &own.wording, own.gain))?;
            }
        }
        Ok(within.commit()?)
    }

    /// What was learnt from the first `at` trials, or from all, but not from the trial `except`.
    pub fn memory(&self, at: Option<u32>, except: Option<&str>) -> Result<Memory, Error> {
        let sql = "SELECT coalesce(max(id), 0) FROM redesigned WHERE id <= ? AND trial IS NOT ?";
        let at =
            self.connection.query_row(sql, (at.unwrap_or(u32::MAX), except), |row| row.get(0))?;
        let mut select = self.connection.prepare_cached(
            "SELECT failure, tactic, wording, count(gain), count(*) FILTER (WHERE gain > ?),
                    count(*) - count(gain), avg(gain)
             FROM attempt JOIN redesigned ON id = redesigned WHERE id <= ? AND trial IS NOT ?
             GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
        )?;
        let rows = select.query_map((LEAST_GAIN, at, except), |row| {
            let (failure, tactic, wording, tried, helped, vetoed, mean_gain) = row.try_into()?;
            Ok(Experience { failure, tactic, wording, tried, helped, vetoed, mean_gain })
        })?;
        Ok(Memory { at, experience: rows.collect::<Result<_, _>>()? })
    }

    /// Every lesson of past reviews, after its topic.
    pub fn all_lessons(&self) -> Result<Vec<(String, String)>, Error> {
        let mut select =
            self.connection.prepare("SELECT topic, text FROM lesson ORDER BY rowid")?;
        Ok(select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// Forgets every redesign and every lesson. Trials and documents stay.
    pub fn forget(&mut self) -> Result<(), Error> {
        let within = self.begin()?;
        within.execute_batch("DELETE FROM attempt; DELETE FROM redesigned; DELETE FROM lesson")?;
        Ok(within.commit()?)
    }
}
