//! Counts patients with adverse events, from a table in the form of ADAE.

use crate::data::frame::{Field, Frame};
use crate::data::names::{NAMES, plain};
use crate::data::{Data, Tables, flagged};
use crate::result::{AdverseEvents, Harm};
use equipoise_estimators::proportions;
use equipoise_patterns::data_file;
use equipoise_trial::Problem;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

/// Each patient's place in a list of whether they are treated, by their identifier.
struct Population {
    description: &'static str,
    places: HashMap<String, usize>,
    treated: Vec<bool>,
}

impl Population {
    fn of(
        description: &'static str,
        patients: impl Iterator<Item = (String, bool)>,
    ) -> Option<Self> {
        let (ids, treated): (Vec<String>, Vec<bool>) =
            patients.unique_by(|patient| patient.0.clone()).unzip();
        treated.iter().all_equal_value().is_err_and(|differing| differing.is_some()).then(|| Self {
            description,
            places: ids.into_iter().zip(0..).collect(),
            treated,
        })
    }

    /// ADSL's safety population, by the treatment received.
    fn for_safety(tables: &Tables, data: &Data<'_>, id: &str) -> Option<Self> {
        let frame = Frame::alone(tables.subjects.as_ref()?);
        let (id, received) = (frame.find(id)?, frame.all_of(&NAMES.actual_arm).next()?.levels());
        let (dosed, arms) = (
            flagged(frame.find("SAFFL")?),
            [received.find(&data.arms[0])?, received.find(&data.arms[1])?],
        );
        let rows = (0..frame.table.rows())
            .filter(|&row| dosed[row] && arms.contains(&received.codes[row]));
        let patients = rows
            .filter_map(|row| Some((id.key(row)?.into_owned(), received.codes[row] == arms[1])));
        Self::of("The whole safety population, by the treatment received", patients)
    }

    fn analysed(data: &Data<'_>, id: Field<'_>) -> Option<Self> {
        let rows = data.cohort.source.iter().zip(&data.cohort.treated);
        Self::of(
            "The patients analysed, as randomised",
            rows.filter_map(|(&row, &treated)| Some((id.key(row)?.into_owned(), treated))),
        )
    }

    fn harm(&self, name: &str, patients: &BTreeSet<usize>) -> Option<Harm> {
        let has = (0..self.treated.len()).map(|patient| patients.contains(&patient)).collect_vec();
        let compared = proportions::compare(&has, &self.treated, 0.95).ok()?;
        let proportions::Difference { estimate, lower, upper } = compared.difference;
        Some(Harm {
            name: name.to_owned(),
            patients: compared.table.events,
            difference: estimate,
            lower,
            upper,
        })
    }
}

#[derive(Default, Deserialize)]
struct Overview {
    kind: Vec<EventKind>,
}

#[derive(Deserialize)]
struct EventKind {
    name: String,
    columns: Vec<String>,
    yes: Vec<String>,
    no: Vec<String>,
}

static OVERVIEW: LazyLock<Overview> = LazyLock::new(|| data_file(include_str!("overview.toml")));

impl EventKind {
    /// The patients who had such an event. `None` if no column says, or one of its values is unknown.
    fn patients(
        &self,
        frame: &Frame<'_>,
        events: &[(usize, usize)],
        warnings: &mut Vec<String>,
    ) -> Option<BTreeSet<usize>> {
        let mut fields = self.columns.iter().filter_map(|name| frame.find(name));
        let field =
            fields.find(|field| events.iter().any(|event| field.text(event.0).is_some()))?;
        let mut patients = BTreeSet::new();
        for &(row, patient) in events {
            let Some(text) = field.text(row) else { continue };
            let word = plain(&text).trim_start_matches("grade").to_owned();
            if self.yes.contains(&word) {
                patients.insert(patient);
            } else if !self.no.contains(&word) {
                let Problem { cause, .. } = field.fault(row, "is no known value", "");
                warnings
                    .push(format!("The adverse events have no row \"{}\": {cause}.", self.name));
                return None;
            }
        }
        Some(patients)
    }
}

const MOST_TERMS: usize = 50;

fn count(
    tables: &Tables,
    data: &Data<'_>,
    frame: &Frame<'_>,
    warnings: &mut Vec<String>,
) -> Option<AdverseEvents> {
    let own_id = data.frame.find(data.options.subject.as_ref()?)?;
    let (id, term) = (frame.find(own_id.name())?, frame.find("AEDECOD").or(frame.find("AETERM"))?);
    let population = Population::for_safety(tables, data, own_id.name())
        .or_else(|| Population::analysed(data, own_id))?;
    let emergent = frame.find("TRTEMFL").map(flagged);
    let rows =
        (0..frame.table.rows()).filter(|&row| emergent.as_ref().is_none_or(|flags| flags[row]));
    let events =
        rows.filter_map(|row| Some((row, *population.places.get(&*id.key(row)?)?))).collect_vec();
    let kinds = OVERVIEW
        .kind
        .iter()
        .filter_map(|kind| population.harm(&kind.name, &kind.patients(frame, &events, warnings)?));
    let by = |field: Field<'_>| {
        let (levels, mut patients) = (field.levels(), BTreeMap::<u32, BTreeSet<usize>>::new());
        for &(row, patient) in &events {
            patients.entry(levels.codes[row]).or_default().insert(patient);
        }
        let commonest = patients
            .iter()
            .sorted_by_key(|entry| std::cmp::Reverse(entry.1.len()))
            .take(MOST_TERMS);
        commonest
            .filter_map(|(&code, patients)| {
                population.harm(
                    levels.names.get(code as usize).map_or("Not coded", String::as_str),
                    patients,
                )
            })
            .collect_vec()
    };
    Some(AdverseEvents {
        population: population.description.to_owned(),
        patients: [false, true]
            .map(|arm| population.treated.iter().filter(|&&treated| treated == arm).count()),
        treatment_emergent: emergent.is_some(),
        overview: population
            .harm("Any", &events.iter().map(|event| event.1).collect())
            .into_iter()
            .chain(kinds)
            .collect(),
        by_system: frame.find("AEBODSYS").or(frame.find("AESOC")).map(by).unwrap_or_default(),
        by_term: by(term),
    })
}

pub fn adverse_events(
    tables: &Tables,
    data: &Data<'_>,
    warnings: &mut Vec<String>,
) -> Option<AdverseEvents> {
    let frame = Frame::alone(tables.adverse_events.as_ref()?);
    let counted = count(tables, data, &frame, warnings);
    if counted.is_none() {
        warnings.push(format!(
            "Adverse events are not reported: {} needs AEDECOD or AETERM, and the \
             same identifier of patients as the data.",
            frame.table.name()
        ));
    }
    counted
}
