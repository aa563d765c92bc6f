//! Computes a file of reference cases whose data may lie in the shared reference folder.

use anyhow::{Context, ensure};
use equipoise_numerics::monte_carlo::Unwatched;
use equipoise_verify::{Case, Product, compute, read_cases};
use itertools::Itertools;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The file of cases.
struct Cases<'a>(&'a Path);

impl Product for Cases<'_> {
    fn call(&self, operation: &str, request: Value) -> anyhow::Result<Value> {
        let operation = equipoise_operations::find(operation)?;
        Ok(operation.call(request, &Default::default())?.result().clone())
    }

    fn locate(&self, data: &str) -> PathBuf {
        let beside = Some(self.0.with_file_name("").join(data)).filter(|path| path.exists());
        beside.unwrap_or_else(|| crate::shared().join(data))
    }

    fn read(&self, data: &str) -> anyhow::Result<Vec<u8>> {
        std::fs::read(self.locate(data)).with_context(|| format!("cannot read {data}"))
    }
}

impl Cases<'_> {
    fn all(&self) -> anyhow::Result<Vec<Case>> {
        let name = self.0.display().to_string();
        let text =
            std::fs::read_to_string(self.0).with_context(|| format!("cannot read {name}"))?;
        Ok(read_cases(&name, &text)?)
    }
}

/// Prints what we get for each case. One that fails has an `error`, and the rest still run.
pub fn print(file: &Path) -> anyhow::Result<()> {
    for case in Cases(file).all()? {
        match compute(&case, &Cases(file)) {
            Ok(got) => println!("{}", json!({ "id": case.id, "got": got })),
            Err(error) => {
                println!("{}", json!({ "id": case.id, "got": {}, "error": format!("{error:#}") }))
            }
        }
    }
    Ok(())
}

/// Checks every case, and returns how many there are.
pub fn compare(file: &Path) -> anyhow::Result<usize> {
    let cases = Cases(file);
    let result = equipoise_verify::verify(cases.all()?, &cases, String::new(), &Unwatched)?;
    let misses = result.cases.iter().filter(|case| !case.holds).map(|case| {
        let values = case.values.iter().filter(|value| !value.holds);
        let mut values =
            values.map(|own| format!("{} is {}, not {}", own.key, own.actual, own.expected));
        format!("{}: {}", case.id, case.error.clone().unwrap_or_else(|| values.join("; ")))
    });
    ensure!(result.failed == 0, "{} cases fail:\n{}", result.failed, misses.format("\n"));
    Ok(result.passed)
}

#[test]
#[ignore = "acceptance: needs the shared reference folder"]
fn the_cases_of_real_patients_hold() {
    assert!(compare(&crate::shared().join("analysis/cases.jsonl")).unwrap() >= 83);
}
