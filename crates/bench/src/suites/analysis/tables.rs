//! A trial's patients as one table that is ready, or as the raw tables that it is built from.

use super::patients::{COVARIATES, HORIZON};
use super::series::Row;
use super::task::{Facts, Randomisation};
use equipoise_numerics::random::Random;
use equipoise_table::Columns;
use equipoise_trial::Date;
use itertools::{Itertools, chain};

const OTHER_TERMS: [&str; 3] = ["Pneumonia", "Fracture", "Atrial fibrillation"];

fn subject(at: usize) -> String {
    format!("P{:05}", at + 1)
}

fn site(row: &Row) -> String {
    format!("Site {:02}", row.site + 1)
}

fn subjects(count: usize) -> Columns {
    Columns::default().texts("USUBJID", (0..count).map(subject))
}

fn with_covariates(table: Columns, rows: impl Iterator<Item = [f64; 5]> + Clone) -> Columns {
    let columns = COVARIATES.iter().enumerate();
    columns.fold(table, |table, (at, name)| table.numbers(name, rows.clone().map(|own| own[at])))
}

fn with_adjudication(table: Columns, rows: &[Row]) -> Columns {
    let strata = rows.iter().map(|own| if own.older { "Older" } else { "Younger" });
    table
        .texts("VALSTRAT", strata)
        .numbers("ADJEVNT", rows.iter().map(|own| own.verdict.map_or(f64::NAN, f64::from)))
}

fn ready(facts: &Facts, rows: &[Row]) -> Columns {
    let each = |value: fn(&Row) -> f64| rows.iter().map(value);
    let table = subjects(rows.len()).texts("SITEID", rows.iter().map(site));
    let table = match facts.randomisation {
        Randomisation::SteppedWedge => table
            .numbers("ENTRY_DAY", each(|own| own.entry))
            .numbers("CROSSOVER_DAY", each(|own| own.switch)),
        _ => table.texts("ARM", rows.iter().map(|own| &facts.arms[usize::from(own.treated)])),
    };
    let table = with_covariates(table, rows.iter().map(|own| own.covariates));
    let table =
        table.numbers("DAYS", each(|own| own.time)).numbers("EVENT", each(|own| own.event.into()));
    match (facts.is_pragmatic, facts.has_adjudication) {
        (true, _) => table.numbers("ADHERENT", each(|own| own.adherent.into())),
        (_, true) => with_adjudication(table, rows),
        _ => table,
    }
}

/// The calendar of a trial's raw tables.
struct Raw<'a> {
    facts: &'a Facts,
    rows: &'a [Row],
    opened: f64,
}

impl Raw<'_> {
    fn date(&self, day: f64) -> String {
        Date::of_day(self.opened + day).to_string()
    }

    /// A row for each patient, and for a few a queried one with the wrong arm and date.
    fn randomisation(&self, random: &mut Random) -> Columns {
        let queried =
            (0..self.rows.len()).filter(|_| random.chance(0.03)).map(|at| (at, true)).collect_vec();
        let lines = random.shuffled(chain((0..self.rows.len()).map(|at| (at, false)), queried));
        let lines = lines.iter().map(|&(at, is_wrong)| (at, &self.rows[at], is_wrong));
        let table = Columns::default()
            .texts("USUBJID", lines.clone().map(|own| subject(own.0)))
            .texts("SITEID", lines.clone().map(|own| site(own.1)))
            .texts(
                "RANDDT",
                lines.clone().map(|own| self.date(own.1.entry - 30.0 * f64::from(own.2))),
            )
            .texts("QUERIED", lines.clone().map(|own| if own.2 { "Y" } else { "N" }));
        match self.facts.randomisation {
            Randomisation::SteppedWedge => table,
            _ => table.texts(
                "ARM",
                lines.map(|own| &self.facts.arms[usize::from(own.1.treated != own.2)]),
            ),
        }
    }

    /// The reports of events, most of which do not count, and each patient's last contact.
    fn follow_up(&self, random: &mut Random) -> [Columns; 2] {
        let (endpoint, mut reports, mut contacts) = (&*self.facts.endpoint, Vec::new(), Vec::new());
        for (at, row) in self.rows.iter().enumerate() {
            let has_left = !row.event && row.time < HORIZON;
            let contact =
                if has_left { row.time } else { random.between(row.time, HORIZON + 30.0).floor() };
            let confirmed = if random.chance(0.7) { "definite" } else { "probable" };
            let others = [
                (1.0 * f64::from(row.event), endpoint, confirmed, row.time),
                // A second event, or a first one that came after the horizon or the last contact.
                (0.1, endpoint, confirmed, row.time + random.between(1.0, 60.0).floor()),
                (0.08, endpoint, "possible", (row.time * random.uniform()).ceil()),
                (
                    0.15,
                    OTHER_TERMS[random.below(OTHER_TERMS.len())],
                    confirmed,
                    (row.time * random.uniform()).ceil(),
                ),
            ];
            let told = others.into_iter().filter(|own| random.chance(own.0));
            reports.extend(
                told.map(|(_, term, certainty, day)| (at, term, certainty, row.entry + day)),
            );
            contacts.push(self.date(row.entry + contact));
        }
        let reports = random.shuffled(reports);
        let events = Columns::default()
            .texts("USUBJID", reports.iter().map(|own| subject(own.0)))
            .texts("TERM", reports.iter().map(|own| own.1))
            .texts("CERTAINTY", reports.iter().map(|own| own.2))
            .texts("EVENTDT", reports.iter().map(|own| self.date(own.3)));
        let disposition = subjects(self.rows.len()).texts("LASTDT", contacts);
        match self.facts.is_pragmatic {
            true => {
                [events, disposition.numbers("ADHERENT", self.rows.iter().map(|own| own.adherent))]
            }
            false => [events, disposition],
        }
    }

    fn tables(&self, has_copies: bool, random: &mut Random) -> Vec<(&'static str, Columns)> {
        let (rows, [events, disposition]) = (self.rows, self.follow_up(random));
        let mut tables = vec![
            ("randomisation", self.randomisation(random)),
            (
                "baseline",
                with_covariates(subjects(rows.len()), rows.iter().map(|own| own.covariates)),
            ),
            ("disposition", disposition),
            ("events", events),
        ];
        if has_copies {
            let table = &mut tables[random.below(3)].1;
            let copies = (0..table.rows()).filter(|_| random.chance(0.06)).collect_vec();
            *table = table.select(&random.shuffled(chain(0..table.rows(), copies)));
        }
        let sites = rows.iter().unique_by(|own| own.site).collect_vec();
        let crossovers = Columns::default()
            .texts("SITEID", sites.iter().map(|own| site(own)))
            .texts("CROSSDT", sites.iter().map(|own| self.date(own.switch)));
        tables.extend(
            (self.facts.randomisation == Randomisation::SteppedWedge)
                .then_some(("sites", crossovers)),
        );
        tables.extend(
            self.facts
                .has_adjudication
                .then(|| ("adjudication", with_adjudication(subjects(rows.len()), rows))),
        );
        tables
    }
}

/// Each table, by its name.
pub fn of(
    facts: &Facts,
    rows: &[Row],
    reference: Option<&[[f64; 5]]>,
    has_copies: bool,
    random: &mut Random,
) -> Vec<(&'static str, Columns)> {
    let raw = Raw { facts, rows, opened: random.between(18_000.0, 19_500.0).floor() };
    let mut tables = if facts.is_raw {
        raw.tables(has_copies, random)
    } else {
        vec![("patients", ready(facts, rows))]
    };
    tables.extend(
        reference
            .map(|own| ("reference", with_covariates(Columns::default(), own.iter().copied()))),
    );
    tables
}
