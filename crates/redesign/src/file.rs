//! The edits, written into a trial file whose comments and other keys stay as they are.

use crate::proposal::{Proposal, Target};
use equipoise_trial::wording::words_for;
use equipoise_trial::{Description, Problem};
use itertools::Itertools;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

/// A key's new value, or its removal.
#[derive(Clone, Debug)]
pub struct Key {
    pub table: &'static str,
    /// Its place in a list of tables.
    pub index: Option<usize>,
    pub name: &'static str,
    pub value: Option<Value>,
}

impl Key {
    pub fn new(table: &'static str, name: &'static str, value: impl Into<Value>) -> Self {
        Self { value: Some(value.into()), ..Self::removed(table, name) }
    }

    pub fn removed(table: &'static str, name: &'static str) -> Self {
        Self { table, index: None, name, value: None }
    }

    pub fn at(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    fn table<'a>(&self, file: &'a mut DocumentMut) -> Option<&'a mut dyn TableLike> {
        let item = file.entry(self.table).or_insert(toml_edit::table());
        match self.index {
            Some(index) => item.get_mut(index)?.as_table_like_mut(),
            None => item.as_table_like_mut(),
        }
    }

    fn set(&self, file: &mut DocumentMut) {
        let Some(table) = self.table(file) else { return };
        match (self.value.clone(), table.get_mut(self.name).and_then(Item::as_value_mut)) {
            (Some(mut value), Some(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            (Some(value), None) => drop(table.insert(self.name, value.into())),
            (None, _) => drop(table.remove(self.name)),
        }
    }
}

fn parsed(text: &str) -> Result<DocumentMut, Problem> {
    text.parse().map_err(|error| {
        Problem::value(format!("the trial file cannot be edited: {error}"), "Check its syntax.")
    })
}

pub fn with_keys(text: &str, keys: &[Key]) -> Result<String, Problem> {
    let mut file = parsed(text)?;
    keys.iter().for_each(|key| key.set(&mut file));
    Ok(file.to_string())
}

/// Makes the file's outcomes those of `after`. A file that lists none has had its endpoints stand
/// for them, and now lists all.
fn write_outcomes(file: &mut DocumentMut, after: &Description, edits: &[&Proposal]) {
    let listed = file.remove("outcome").and_then(|own| own.into_array_of_tables().ok());
    let is_dropped =
        |at| edits.iter().any(|own| own.target == Target::Outcome(at) && own.after.is_none());
    let mut kept = listed.into_iter().flatten().enumerate().filter(|own| !is_dropped(own.0));
    let tables = after.outcomes.iter().map(|outcome| {
        let ranked =
            || Table::from_iter([("measure", String::new()), ("rank", words_for(outcome.rank))]);
        let mut table = kept.next().map_or_else(ranked, |own| own.1);
        if table.get("measure").and_then(Item::as_str) != Some(&outcome.measure) {
            table["measure"] = toml_edit::value(&outcome.measure);
        }
        table
    });
    file.insert("outcome", ArrayOfTables::from_iter(tables).into());
}

/// The file `text`, which states `before`, changed to state `after`.
pub fn edited(
    text: &str,
    before: &Description,
    after: &Description,
    edits: &[&Proposal],
) -> Result<String, Problem> {
    let mut file = parsed(text)?;
    let fields = |own: &Description| {
        let texts = [
            ("eligibility", "criteria", own.eligibility.criteria.clone()),
            ("eligibility", "max_age", own.eligibility.max_age.map(|age| age.to_string())),
            ("study", "details", own.study.details.clone()),
            ("study", "design_notes", own.study.design_notes.clone()),
        ];
        let texts = texts.into_iter().map(|(table, name, text)| (Key::removed(table, name), text));
        let doses = own.interventions.iter().enumerate().map(|(at, own)| {
            (Key::removed("intervention", "description").at(at), own.description.clone())
        });
        texts.chain(doses).collect_vec()
    };
    for ((key, new), (_, old)) in fields(after).into_iter().zip(fields(before)) {
        if new != old {
            Key { value: new.map(Value::from), ..key }.set(&mut file);
        }
    }
    if after.study.monitoring_committee != before.study.monitoring_committee {
        Key::new("study", "monitoring_committee", true).set(&mut file);
    }
    if after.outcomes != before.outcomes {
        write_outcomes(&mut file, after, edits);
    }
    edits.iter().flat_map(|own| &own.keys).for_each(|key| key.set(&mut file));
    Ok(file.to_string())
}
