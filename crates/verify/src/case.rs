//! A reference case, and the cases that come with the program.

use equipoise_trial::Problem;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::{Map, Value};

static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// One line of a file of cases.
#[derive(Debug, Deserialize)]
pub struct Case {
    pub id: Value,
    pub kind: String,
    pub input: Value,
    #[serde(default)]
    pub expected: Map<String, Value>,
    /// Absolute, under the keys of `expected`.
    #[serde(default)]
    pub tolerance: Value,
    #[serde(default)]
    pub source: Value,
}

/// The cases of a JSON Lines file.
pub fn read_cases(name: &str, text: &str) -> Result<Vec<Case>, Problem> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let read = |(line, number): (&str, u32)| {
        serde_json::from_str(line).map_err(|error| {
            let mend = "Give one case a line, with `id`, `kind`, `input`, `expected`, `tolerance` \
                and `source`.";
            let cause = error.to_string().replace(" at line 1 column", " at column");
            Problem::value(format!("{name}, line {number}: {cause}"), mend)
        })
    };
    lines.map(read).collect()
}

/// Every case that is in the program.
pub fn embedded_cases() -> Result<Vec<Case>, Problem> {
    let mut cases = Vec::new();
    for file in CASES.files() {
        let text = String::from_utf8_lossy(file.contents());
        cases.extend(read_cases(&file.path().to_string_lossy(), &text)?);
    }
    Ok(cases)
}

/// The simulated patients of those cases, under the paths by which the cases name them.
pub fn embedded_data() -> impl Iterator<Item = (&'static std::path::Path, &'static [u8])> {
    CASES.dirs().flat_map(Dir::files).map(|file| (file.path(), file.contents()))
}
