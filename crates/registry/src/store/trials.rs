//! Writing trials, and their indexes.

use super::Fate;
use crate::Error;
use crate::precedents::index_terms;
use equipoise_records::Record;
use equipoise_trial::wording::name_of;
use foldhash::HashMap;
use itertools::{Itertools, chain};
use jiff::civil::Date;
use rusqlite::{OptionalExtension, Transaction, params};

/// A record, with the text of each of its columns.
pub struct Row {
    record: Record,
    json: String,
    /// The columns of `trial_text`.
    text: [String; 5],
    terms: String,
}

/// A day as the store writes it.
pub fn day(date: Date) -> i64 {
    i64::from(date.year()) * 10_000 + i64::from(date.month()) * 100 + i64::from(date.day())
}

impl Row {
    pub fn of(record: Record) -> Self {
        let (own, entry) = (&record.description, &record.registration);
        let study = &own.study;
        let names = own.interventions.iter().flat_map(|i| chain([&i.name], &i.other_names));
        let outcomes = own.outcomes.iter().map(|outcome| &outcome.measure);
        let titles = chain!(&own.title, &study.official_title, &study.acronym);
        let text = [
            chain!(titles, &entry.nct_id, &entry.former_ids).dedup().join("\n"),
            chain!(&own.conditions, &study.disease_terms, &study.disease_ancestors).join("\n"),
            chain!(names, &study.drug_terms).join("\n"),
            study.sponsor.clone().unwrap_or_default(),
            chain!(&study.keywords, &study.summary, outcomes, &own.eligibility.criteria)
                .chain(&entry.why_stopped)
                .join("\n"),
        ];
        let json = serde_json::to_string(&record).unwrap_or_default();
        Self { terms: index_terms(&record), json, text, record }
    }
}

/// Trials on their way in. They are written table by table, with rising ids, because the full-text
/// index writes out what it has gathered whenever an id falls.
pub struct Batch<'a> {
    within: &'a Transaction<'a>,
    rows: Vec<Row>,
    places: HashMap<String, usize>,
    replaced: Vec<i64>,
}

impl<'a> Batch<'a> {
    pub fn new(within: &'a Transaction<'a>) -> Self {
        Self { within, rows: Vec::new(), places: HashMap::default(), replaced: Vec::new() }
    }

    pub fn add(&mut self, mut row: Row) -> Result<Fate, Error> {
        let merged =
            |old: &Record, new: Record| Some(old.clone().merged(new)).filter(|own| own != old);
        if let Some(earlier) = self.places.get(row.record.id()).map(|&at| &mut self.rows[at]) {
            let Some(record) = merged(&earlier.record, row.record) else {
                return Ok(Fate::Unchanged);
            };
            *earlier = Row::of(record);
            return Ok(Fate::Updated);
        }
        // The registry has merged a trial with a former number into another.
        if self
            .within
            .prepare_cached("SELECT 1 FROM former_id WHERE former = ?")?
            .exists([row.record.id()])?
        {
            return Ok(Fate::Unchanged);
        }
        let sql = "SELECT id, json FROM trial JOIN record USING (id) WHERE nct_id = ?";
        let stored = (self.within.prepare_cached(sql)?)
            .query_row([row.record.id()], |own| Ok((own.get(0)?, own.get::<_, String>(1)?)));
        let mut fate = Fate::Added;
        if let Some((id, json)) = stored.optional()? {
            if json == row.json {
                return Ok(Fate::Unchanged);
            }
            let old = serde_json::from_str(&json)?;
            let Some(record) = merged(&old, row.record) else { return Ok(Fate::Unchanged) };
            (row, fate) = (Row::of(record), Fate::Updated);
            self.replaced.push(id);
        }
        self.places.insert(row.record.id().to_owned(), self.rows.len());
        self.rows.push(row);
        Ok(fate)
    }

    pub fn write(mut self) -> Result<(), Error> {
        let statement = |sql: &str| self.within.prepare_cached(sql);
        let first: i64 = (statement("SELECT coalesce(max(id), 0) + 1 FROM trial")?)
            .query_row([], |row| row.get(0))?;
        self.replaced.sort_unstable();
        self.delete(&self.replaced)?;
        for (id, row) in (first..).zip(&self.rows) {
            let (own, entry) = (&row.record.description, &row.record.registration);
            let phases = own.phase.iter().flat_map(|phase| phase.numbers());
            statement("INSERT INTO trial VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(params![
                id,
                entry.nct_id,
                name_of(entry.status),
                name_of(own.study.kind),
                phases.fold(0, |bits, number| bits | 1 << number),
                entry.start.map(|start| day(start.first())),
                entry.start.map(|start| day(start.last())),
            ])?;
            statement("INSERT INTO record VALUES (?, ?)")?.execute(params![id, row.json])?;
            for former in entry.former_ids.iter().filter(|&former| former != row.record.id()) {
                statement("REPLACE INTO former_id VALUES (?, ?)")?
                    .execute(params![former, entry.nct_id])?;
            }
        }
        let mut text = statement(
            "INSERT INTO trial_text (rowid, title, condition, intervention, sponsor, body)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?;
        for (id, row) in (first..).zip(&self.rows) {
            let [title, condition, intervention, sponsor, body] = &row.text;
            text.execute(params![id, title, condition, intervention, sponsor, body])?;
        }
        let mut terms = statement("INSERT INTO trial_term (rowid, terms) VALUES (?, ?)")?;
        for (id, row) in (first..).zip(&self.rows) {
            terms.execute(params![id, row.terms])?;
        }
        let mut select = statement(
            "SELECT id FROM former_id CROSS JOIN trial ON trial.nct_id = former
             WHERE NOT EXISTS (SELECT 1 FROM former_id AS other WHERE other.former = former_id.nct_id)",
        )?;
        let superseded = select.query_map([], |row| row.get(0))?.collect::<Result<Vec<_>, _>>()?;
        self.delete(&superseded)
    }

    fn delete(&self, ids: &[i64]) -> Result<(), Error> {
        for table in ["trial", "record", "trial_text", "trial_term"] {
            let mut delete =
                self.within.prepare_cached(&format!("DELETE FROM {table} WHERE rowid = ?"))?;
            ids.iter().try_for_each(|id| delete.execute([id]).map(drop))?;
        }
        Ok(())
    }
}
