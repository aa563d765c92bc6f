//! The benchmark's two tables, as a task for each trial in scope and each condition.

use super::tree::TREE;
use super::{Condition, Facts, Key};
use crate::generate::Source;
use crate::suite::{Files, Task};
use crate::suites::copy::{self, Row};
use crate::{Error, Recipe};
use equipoise_llm::fenced;
use equipoise_trial::Problem;
use equipoise_trial::names::plain;
use itertools::{Itertools, chain};
use std::collections::BTreeMap;
use std::path::Path;

const FIELDS: [&str; 14] = [
    "brief_title",
    "phase",
    "conditions",
    "interventions",
    "enrollment",
    "start_date",
    "phase_i_goal",
    "endpoint_nature",
    "dlt_definition_text",
    "ctcae_version",
    "dlt_assessment_window_days",
    "interpatient_interval_days",
    "interpatient_interval_basis",
    "interpatient_safety_floor_days",
];
const LATENTS: [&str; 10] = [
    "primary_endpoint_type",
    "multiple_or_continuous_toxicity",
    "prior_information_available",
    "regimen_modality",
    "comb_target",
    "obd_basis",
    "mtd_as_secondary",
    "final_ai_ratio",
    "interval_basis",
    "m2_gate",
];

struct Trial {
    id: String,
    label: &'static str,
    path: Vec<(String, String)>,
    fields: Row,
    excerpt: Option<String>,
}

/// The rows of the file whose name starts so, which must have these columns.
fn table(root: &Path, name: &str, columns: &[&str]) -> Result<Vec<(String, Row)>, Problem> {
    let folder = if root.is_file() { root.with_file_name(".") } else { root.to_owned() };
    let mend =
        "Give the folder of your copy of TrialDesignBench, with its tables as they were published.";
    let path = copy::within(&folder)
        .into_iter()
        .find(|own| copy::name_of(own).starts_with(&format!("{name}.")));
    let path = path.ok_or_else(|| {
        Problem::new("--from", format!("{} has no {name}.csv", folder.display()), mend)
    })?;
    let bare = |key: String| key.split_once('.').map_or(key.clone(), |own| own.1.to_owned());
    let rows = copy::rows(&path)?.into_iter();
    let rows = rows
        .map(|(place, row)| {
            (place, row.into_iter().map(|own| (bare(own.0), own.1)).collect::<Row>())
        })
        .collect_vec();
    match columns.iter().find(|name| rows.iter().all(|own| !own.1.contains_key(**name))) {
        Some(name) => {
            Err(Problem::new("--from", format!("{} has no `{name}`", path.display()), mend))
        }
        None => Ok(rows),
    }
}

fn cell<'a>(row: &'a Row, name: &str) -> &'a str {
    row.get(name).map_or("", |own| own.trim())
}

/// The reference's answers, if they lead to its label. Some trials were labelled again afterwards.
fn path(row: &Row, label: &str) -> Vec<(String, String)> {
    let path = cell(row, "tree_path").replace('→', "->");
    let steps = path.split("->").map(str::trim).filter_map(|own| own.split_once('='));
    let steps = steps.map(|(node, answer)| (node.to_owned(), answer.to_owned())).collect_vec();
    let class = |name: &str| TREE.design(name).map(|own| own.1);
    let end = TREE.walk(&steps.iter().cloned().collect()).and_then(class);
    if end == class(label) { steps } else { Vec::new() }
}

fn trials(recipe: &Recipe) -> Result<Vec<Trial>, Problem> {
    let root = copy::root(recipe, "TrialDesignBench")?;
    let fields = table(root, "structured_fields", &["nct_id", "phase_i_goal"])?.into_iter();
    let fields: BTreeMap<String, Row> =
        fields.map(|own| (cell(&own.1, "nct_id").to_uppercase(), own.1)).collect();
    let excerpts = recipe.excerpts.iter().flat_map(|own| copy::within(own)).collect_vec();
    let labels =
        table(root, "reference_standard", &["nct_id", "status", "label_primary"])?.into_iter();
    let scored = labels.filter(|own| plain(cell(&own.1, "status")) != "outofscope");
    let trial = |(place, row): (String, Row)| {
        let fault = |cause: String| {
            Problem::new(
                "--from",
                format!("{place}: {cause}"),
                "Use the tables as they were published.",
            )
        };
        if !cell(&row, "status").eq_ignore_ascii_case("leaf") {
            return Err(fault(format!(
                "the status `{}` is neither leaf nor out_of_scope",
                cell(&row, "status")
            )));
        }
        let (id, label) = (cell(&row, "nct_id").to_uppercase(), cell(&row, "label_primary"));
        let label = TREE.design(label).ok_or_else(|| fault(format!("`{label}` is no design")))?.0;
        let mut fields = fields
            .get(&id)
            .cloned()
            .ok_or_else(|| fault(format!("{id} has no structured fields")))?;
        // After its arrow, the gate spells out the verdict.
        let gate = row
            .get("m2_gate")
            .and_then(|own| if recipe.keep_leaks { Some(&**own) } else { own.split(" ->").next() });
        fields.extend(gate.map(|own| ("m2_gate".to_owned(), own.to_owned())));
        let excerpt = excerpts.iter().find(|own| {
            [".txt", ".md"].iter().any(|end| copy::name_of(own) == id.to_lowercase() + end)
        });
        let excerpt = excerpt.map(|own| copy::text(own)).transpose()?;
        Ok(Trial { path: path(&row, label), id, label, fields, excerpt })
    };
    scored.unique_by(|own| cell(&own.1, "nct_id").to_uppercase()).map(trial).collect()
}

fn task(trial: &Trial, condition: Condition) -> Result<Task, Error> {
    let names = chain(
        FIELDS.iter().filter(|_| condition != Condition::A),
        LATENTS.iter().filter(|_| condition.has_latents()),
    );
    let fields = names
        .filter_map(|&name| Some((name.to_owned(), trial.fields.get(name)?.clone())))
        .collect_vec();
    let listed = fields.iter().map(|(name, value)| format!("{name}: {value}")).join("\n");
    let ask = match condition.has_tree() {
        true => format!(
            "Walk this decision tree from its first node.\n\n{}\n\nReason step by step. Then give a JSON object \
             whose `nodes` holds your answer at each node that you reach, under the node's id.",
            TREE.in_words()
        ),
        false => format!(
            "Reason step by step. Then give a JSON object whose `design` is one of: {}.",
            TREE.designs()
        ),
    };
    let parts = [
        Some(
            "# Your task\n\nChoose the dose-finding design that best suits this phase I trial."
                .to_owned(),
        ),
        trial.excerpt.as_deref().map(|own| format!("From its protocol:\n{}", fenced(own))),
        (!listed.is_empty()).then(|| format!("Its fields:\n{}", fenced(&listed))),
        Some(ask),
    ];
    let facts = Facts {
        suite: "dose".into(),
        condition,
        fields: fields.into_iter().collect(),
        excerpt: trial.excerpt.clone(),
    };
    let key = Key {
        nct_id: trial.id.clone(),
        condition,
        label: trial.label.to_owned(),
        path: trial.path.clone(),
        has_few_doses: cell(&trial.fields, "dose_levels_count")
            .parse()
            .is_ok_and(|own: u32| own < 3),
    };
    Task::new(Files::of(&facts, parts.into_iter().flatten().join("\n\n") + "\n")?, key)
}

pub(crate) fn source(recipe: &Recipe, seed: u64) -> Result<Source<'static>, Problem> {
    use Condition::*;
    let usual = &[A, B, C, D, E][usize::from(recipe.excerpts.is_none())..];
    let conditions = if recipe.conditions.is_empty() { usual } else { &recipe.conditions };
    let conditions = conditions.iter().copied().unique().collect_vec();
    let (mut trials, mut notes) = (trials(recipe)?, Vec::new());
    let (all, lacking) = (trials.len(), trials.iter().filter(|own| own.excerpt.is_none()).count());
    if recipe.excerpts.is_some() || conditions.contains(&A) {
        if lacking == all {
            let mend = "Give a folder of text files with names such as NCT01234567.txt. The benchmark has none.";
            return Err(Problem::new("--excerpts", "no trial in scope has an excerpt", mend));
        }
        trials.retain(|own| own.excerpt.is_some());
        notes.extend((lacking > 0).then(|| {
            format!(
                "{lacking} of {all} trials have no excerpt, and are left out of every condition."
            )
        }));
    }
    let absent = FIELDS
        .iter()
        .filter(|name| trials.iter().all(|own| !own.fields.contains_key(**name)))
        .join(", ");
    notes.extend((!absent.is_empty()).then(|| format!("This copy lacks the fields {absent}.")));
    notes.extend((!recipe.keep_leaks).then(|| {
        "The verdict is cut from `m2_gate`. --keep-leaks leaves it, as the paper did.".to_owned()
    }));
    let trials = copy::sample(trials, recipe, seed);
    let (tasks, each) = (trials.len() * conditions.len(), conditions.len());
    if tasks == 0 {
        return Err(Problem::new(
            "--from",
            "no trial has the status `leaf`",
            "Use the tables as they were published.",
        ));
    }
    Ok(Source {
        tasks,
        make: Box::new(move |at| task(&trials[at / each], conditions[at % each])),
        notes,
    })
}
