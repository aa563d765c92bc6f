//! The benchmark's items, from JSON Lines or Parquet.

use super::prompt::{AnyCase, Prompt};
use super::{Facts, Key, VERDICTS, letters};
use crate::generate::Source;
use crate::suite::{Files, Task, word};
use crate::suites::copy::{self, Row};
use crate::{Error, Recipe};
use equipoise_patterns::Pattern;
use equipoise_trial::Problem;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeSet;
use std::path::Path;

const MEND: &str =
    "Give TrialAtlasBench's files, whose items have `_id`, `nctid`, `prompt` and `answer`.";
const LATER_TRIALS: &str = "post_release";

static ASKS_FOR_FIXES: Pattern<AnyCase> =
    Pattern::new(r"\b(improve|recommend|optimi[sz]|advi[cs]e|fix|modif|remed)");

struct Item {
    prompt: Prompt,
    key: Key,
}

/// The objects of JSON Lines or of a JSON list.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an object, or a list of objects")]
enum Objects {
    One(Map<String, Value>),
    Many(Vec<Map<String, Value>>),
}

fn rows(path: &Path) -> Result<Vec<(String, Row)>, Problem> {
    if [".parquet", ".csv", ".xlsx"].iter().any(|end| copy::name_of(path).ends_with(end)) {
        return copy::rows(path);
    }
    // Files that were joined each bring their byte-order mark.
    let (text, mut rows) = (copy::text(path)?.replace('\u{feff}', ""), Vec::new());
    for objects in serde_json::Deserializer::from_str(&text).into_iter() {
        let place = |count: usize| format!("{}, item {}", path.display(), count + 1);
        let unread =
            |error| Problem::new("--from", format!("{}: {error}", place(rows.len())), MEND);
        let objects = match objects.map_err(unread)? {
            Objects::One(only) => vec![only],
            Objects::Many(all) => all,
        };
        for entries in objects {
            let stated = entries.into_iter().filter(|own| !own.1.is_null());
            let row = stated.map(|(key, value)| (key.to_lowercase(), word(value))).collect();
            rows.push((place(rows.len()), row));
        }
    }
    Ok(rows)
}

fn item(path: &Path, place: &str, row: &Row, later: Option<&str>) -> Result<Item, Problem> {
    let fault = |cause: &str| Problem::new("--from", format!("{place}: {cause}"), MEND);
    let cell = |name: &str| {
        row.get(name).map(|own| own.trim()).ok_or_else(|| fault(&format!("there is no `{name}`")))
    };
    let prompt = Prompt::read(cell("prompt")?)
        .ok_or_else(|| fault("the prompt has no `Title:` or no `Question:`"))?;
    let (id, options) = (cell("_id").unwrap_or(place).to_owned(), prompt.options());
    let file = copy::name_of(path).replace(['_', '-'], "");
    let asked =
        format!("{} {}", prompt.opening, prompt.question().lines().next().unwrap_or_default());
    let is_of_fixes = id.contains("opt") || file.contains("task2");
    let is_of_faults =
        id.starts_with("trial_") || file.contains("task1") || !ASKS_FOR_FIXES.is_in(&asked);
    let (task, answer) = match options.is_empty() {
        true => (3, BTreeSet::from([cell("answer")?.to_lowercase()])),
        false => {
            (if is_of_fixes || !is_of_faults { 2 } else { 1 }, letters(&cell("answer")?.into()))
        }
    };
    let is_offered = |own: &String| {
        if task == 3 {
            VERDICTS.contains(&&**own)
        } else {
            options.keys().any(|it| it.to_string() == *own)
        }
    };
    if answer.is_empty() || !answer.iter().all(is_offered) {
        return Err(fault(&format!(
            "the answer `{:.40}` is not among the prompt's",
            cell("answer")?
        )));
    }
    let number = cell("nctid").unwrap_or_default().to_uppercase();
    let is_post_release =
        later.filter(|_| task == 3).map(|list| !number.is_empty() && list.contains(&number));
    Ok(Item { prompt, key: Key { id, task, answer, is_post_release } })
}

fn task(Item { prompt, key }: &Item) -> Result<Task, Error> {
    let facts = Facts {
        suite: "atlas".into(),
        task: key.task,
        fields: prompt.fields(),
        options: prompt.options(),
    };
    let form =
        if key.task == 3 { "\"approved\" or \"unapproved\"" } else { "a list of the letters" };
    Task::new(
        Files::of(
            &facts,
            format!("{}\n\nEnd with a JSON object whose `answer` is {form}.\n", prompt.text()),
        )?,
        key,
    )
}

pub(crate) fn source(recipe: &Recipe, seed: u64) -> Result<Source<'static>, Problem> {
    let root = copy::root(recipe, "TrialAtlasBench")?;
    let holds_items = |path: &Path| {
        path == root
            || [".jsonl", ".ndjson", ".parquet"]
                .iter()
                .any(|end| copy::name_of(path).ends_with(end))
    };
    let near =
        copy::within(&if root.is_file() { root.with_file_name(".") } else { root.to_owned() });
    let is_list = |name: String| name.contains(LATER_TRIALS) && name.ends_with(".txt");
    let later = near
        .iter()
        .find(|own| is_list(copy::name_of(own)))
        .map(|own| copy::text(own))
        .transpose()?;
    let later = later.map(|own| own.to_uppercase());
    let mut items = Vec::new();
    for path in copy::within(root).iter().filter(|own| holds_items(own)) {
        for (place, row) in rows(path)? {
            items.push(item(path, &place, &row, later.as_deref())?);
        }
    }
    // A copy may hold each item in both formats.
    let items = items
        .into_iter()
        .unique_by(|own| (own.key.id.clone(), own.key.task, own.prompt.text()))
        .collect_vec();
    if items.is_empty() {
        return Err(Problem::new("--from", format!("{} holds no item", root.display()), MEND));
    }
    let mut items = copy::sample(items, recipe, seed);
    items.iter_mut().filter(|_| !recipe.keep_leaks).for_each(|own| own.prompt.mask());
    let count = |task| items.iter().filter(|own| own.key.task == task).count();
    let notes = [
        Some(format!("Tasks 1, 2 and 3 have {}, {} and {} items.", count(1), count(2), count(3))),
        Some(match recipe.keep_leaks {
            true => "The leaks are left in: missing arms give task 3 away, and cut criteria task 1.".to_owned(),
            false => "Every item's arms are blanked, its criteria cut at 1,000 characters, and NCT numbers masked.".to_owned(),
        }),
        (later.is_none() && count(3) > 0).then(|| "There is no task3_post_release_nctids.txt, so no subset is scored apart.".to_owned()),
    ];
    Ok(Source {
        tasks: items.len(),
        make: Box::new(move |at| task(&items[at])),
        notes: notes.into_iter().flatten().collect(),
    })
}
