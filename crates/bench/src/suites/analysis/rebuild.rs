//! The patients of a task, from its tables and the rules in its `data.md`.

use super::task::{Facts, Randomisation};
use crate::suite::Files;
use equipoise_table::{Column, Columns, Table};
use itertools::Itertools;
use std::collections::HashMap;

struct Sheet(Table);

impl Sheet {
    fn read(files: &Files, name: &str) -> Result<Self, String> {
        files.table(&format!("{name}.parquet")).map(Self)
    }

    fn column(&self, name: &str) -> Result<&Column, String> {
        self.0.column(name).ok_or_else(|| format!("{} has no {name}", self.0.name()))
    }

    fn texts(&self, name: &str) -> Result<Vec<String>, String> {
        let column = self.column(name)?;
        Ok((0..self.0.rows())
            .map(|row| column.text(row).unwrap_or_default().into_owned())
            .collect())
    }

    fn numbers(&self, name: &str) -> Result<Vec<f64>, String> {
        self.0.numbers(self.column(name)?).map_err(|own| own.cause)
    }

    fn days(&self, name: &str) -> Result<Vec<f64>, String> {
        self.0.days(self.column(name)?).map_err(|own| own.cause)
    }

    /// The row that has each of these keys.
    fn rows(&self, name: &str, keys: &[String]) -> Result<Vec<usize>, String> {
        let places: HashMap<String, usize> = self.texts(name)?.into_iter().zip(0..).collect();
        keys.iter()
            .map(|key| {
                places.get(key).copied().ok_or_else(|| format!("{} lacks {key}", self.0.name()))
            })
            .collect()
    }
}

fn picked<T: Clone>(values: Vec<T>, rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row].clone()).collect()
}

pub struct Patients {
    pub time: Vec<f64>,
    pub event: Vec<bool>,
    /// In a stepped wedge, whether the site had crossed over at entry.
    pub treated: Vec<bool>,
    /// Raw tables, as the one that a ready task has.
    pub rebuilt: Option<Columns>,
}

fn ready(facts: &Facts, files: &Files) -> Result<Patients, String> {
    let sheet = Sheet::read(files, "patients")?;
    let treated = match facts.randomisation {
        Randomisation::SteppedWedge => sheet
            .numbers("ENTRY_DAY")?
            .iter()
            .zip(sheet.numbers("CROSSOVER_DAY")?)
            .map(|(a, b)| *a >= b)
            .collect(),
        _ => sheet.texts("ARM")?.iter().map(|own| *own == facts.arms[1]).collect(),
    };
    let event = sheet.numbers("EVENT")?.iter().map(|&own| own == 1.0).collect();
    Ok(Patients { time: sheet.numbers("DAYS")?, event, treated, rebuilt: None })
}

/// The day of each patient's first report that counts.
fn first_reports(facts: &Facts, files: &Files) -> Result<HashMap<String, f64>, String> {
    let events = Sheet::read(files, "events")?;
    let reports = itertools::izip!(
        events.texts("USUBJID")?,
        events.texts("TERM")?,
        events.texts("CERTAINTY")?,
        events.days("EVENTDT")?
    );
    let counted = reports
        .filter(|own| own.1 == facts.endpoint && ["definite", "probable"].contains(&&*own.2));
    Ok(counted.map(|own| (own.0, own.3)).into_grouping_map().reduce(|a, _, b| a.min(b)))
}

fn raw(facts: &Facts, files: &Files) -> Result<Patients, String> {
    let entered = Sheet::read(files, "randomisation")?;
    let (all, queried) = (entered.texts("USUBJID")?, entered.texts("QUERIED")?);
    let kept =
        (0..all.len()).filter(|&row| queried[row] != "Y").unique_by(|&row| &all[row]).collect_vec();
    let (ids, sites) = (picked(all.clone(), &kept), picked(entered.texts("SITEID")?, &kept));
    let entry = picked(entered.days("RANDDT")?, &kept);

    let (reports, disposition) = (first_reports(facts, files)?, Sheet::read(files, "disposition")?);
    let last = picked(disposition.days("LASTDT")?, &disposition.rows("USUBJID", &ids)?);
    let ended = itertools::izip!(&ids, &entry, last).map(|(id, entry, last)| {
        let end = facts.horizon_days.min(last - entry);
        reports
            .get(id)
            .map(|day| day - entry)
            .filter(|&own| own <= end)
            .map_or((end, false), |own| (own, true))
    });
    let (time, event): (Vec<f64>, Vec<bool>) = ended.unzip();
    let mut table = Columns::default()
        .texts("SITEID", &sites)
        .numbers("DAYS", time.clone())
        .numbers("EVENT", event.clone());

    let baseline = Sheet::read(files, "baseline")?;
    let rows = baseline.rows("USUBJID", &ids)?;
    for name in &facts.covariates {
        table = table.numbers(name, picked(baseline.numbers(name)?, &rows));
    }
    if facts.has_adjudication {
        let audit = Sheet::read(files, "adjudication")?;
        let rows = audit.rows("USUBJID", &ids)?;
        table = table.texts("VALSTRAT", picked(audit.texts("VALSTRAT")?, &rows));
        table = table.numbers("ADJEVNT", picked(audit.numbers("ADJEVNT")?, &rows));
    }
    let (treated, table) = if facts.randomisation == Randomisation::SteppedWedge {
        let crossings = Sheet::read(files, "sites")?;
        let crossed = picked(crossings.days("CROSSDT")?, &crossings.rows("SITEID", &sites)?);
        let treated = entry.iter().zip(&crossed).map(|(a, b)| a >= b).collect();
        (treated, table.numbers("ENTRY_DAY", entry).numbers("CROSSOVER_DAY", crossed))
    } else {
        let arms = picked(entered.texts("ARM")?, &kept);
        (arms.iter().map(|own| *own == facts.arms[1]).collect(), table.texts("ARM", arms))
    };
    Ok(Patients { time, event, treated, rebuilt: Some(table) })
}

pub fn patients(facts: &Facts, files: &Files) -> Result<Patients, String> {
    if facts.is_raw { raw(facts, files) } else { ready(facts, files) }
}
