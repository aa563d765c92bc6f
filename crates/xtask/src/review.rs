//! Scores `review` on model-labelled records, and on protocols with planted faults.

use anyhow::{Context as _, ensure};
use equipoise_operations::{Context, find};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

/// The rules that the records' labels cover.
const LABELLED: [&str; 11] = [
    "no-concurrent-control",
    "not-randomised",
    "open-label-judged-endpoint",
    "combination-not-separated",
    "surrogate-endpoint",
    "vague-primary-endpoint",
    "no-independent-review",
    "no-survival-endpoint",
    "multiple-primaries",
    "single-region",
    "no-monitoring-committee",
];

#[derive(Default)]
struct Score {
    right: usize,
    raised: usize,
    present: usize,
}

impl Score {
    fn add(&mut self, raised: &BTreeSet<String>, present: &BTreeSet<String>) {
        self.right += raised.intersection(present).count();
        self.raised += raised.len();
        self.present += present.len();
    }

    fn row(&self, name: &str) -> String {
        let Self { right, raised, present } = *self;
        let share =
            |of: usize| format!("{right} of {of} ({:.0}%)", 100.0 * right as f64 / of as f64);
        format!("| {name} | {} | {} |", share(present), share(raised))
    }
}

/// The ids in a list of ids, or of things with a `rule`.
fn ids(list: &Value) -> BTreeSet<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(|own| own.as_str().or(own["rule"].as_str())).map(str::to_owned).collect()
}

fn read(path: &Path) -> anyhow::Result<Value> {
    Ok(serde_json::from_slice(&std::fs::read(path).with_context(|| path.display().to_string())?)?)
}

fn findings(trial: &Path, folder: &Path) -> anyhow::Result<BTreeSet<String>> {
    let request = json!({ "trial": trial, "store": folder.join("empty.sqlite"), "no_team": true });
    Ok(ids(&find("review")?.call(request, &Context::default())?.result()["findings"]))
}

fn records(folder: &Path) -> anyhow::Result<Score> {
    let (shared, mut score) = (crate::shared(), Score::default());
    for case in read(&shared.join("review/labels.json"))?["cases"].as_array().context("no cases")? {
        let id = case["nct_id"].as_str().context("no NCT number")?;
        let mut raised = findings(&shared.join(format!("registry/studies/{id}.json")), folder)?;
        raised.retain(|rule| {
            LABELLED.contains(&rule.as_str()) && !ids(&case["unsure"]).contains(rule)
        });
        score.add(&raised, &ids(&case["present"]));
    }
    Ok(score)
}

/// Typesets a batch of the planted protocols into `folder`.
pub fn typeset(batch: &str, folder: &Path) -> anyhow::Result<()> {
    let sources = crate::root().join("crates/xtask/protocols");
    let mut python = Command::new("python3");
    let status =
        python.arg(sources.join("typeset.py")).arg(sources.join(batch)).arg(folder).status()?;
    ensure!(status.success(), "typesetting needs the Python packages reportlab and python-docx");
    Ok(())
}

fn protocols(batch: &str, ending: &str, folder: &Path) -> anyhow::Result<Score> {
    let faults =
        read(&crate::root().join("crates/xtask/protocols").join(batch).join("faults.json"))?;
    let mut score = Score::default();
    for (name, planted) in faults["protocols"].as_object().context("no protocols")? {
        score.add(&findings(&folder.join(format!("{name}.{ending}")), folder)?, &ids(planted));
    }
    Ok(score)
}

pub fn print() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    println!(
        "| Set | Recall | Precision |\n|---|--:|--:|\n{}",
        records(folder.path())?.row("Records")
    );
    for batch in ["tuning", "held-out", "full-length"] {
        typeset(batch, folder.path())?;
        for ending in ["docx", "pdf"] {
            println!(
                "{}",
                protocols(batch, ending, folder.path())?.row(&format!("{batch}, {ending}"))
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs ../shared"]
    fn the_labelled_records_are_judged_with_a_precision_and_a_recall_of_nine_tenths() {
        let own = super::records(tempfile::tempdir().unwrap().path()).unwrap();
        assert!(
            own.right * 10 >= 9 * own.raised.max(own.present) && own.present > 0,
            "{}",
            own.row("")
        );
    }
}
