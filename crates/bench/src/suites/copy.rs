//! The files of a user's own copy of a published benchmark.

use crate::Recipe;
use equipoise_numerics::random::Random;
use equipoise_trial::{Problem, Source};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const DEEPEST: usize = 4;
const LARGEST_FILE: u64 = 1 << 28;

/// A row of a table, by the names of its columns in lower case. An empty cell is left out.
pub type Row = BTreeMap<String, String>;

/// The files in a folder and its subfolders, in order. Hidden ones are left out.
pub fn within(path: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(path).max_depth(DEEPEST).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|own| {
        own.depth() == 0 || !own.file_name().to_string_lossy().starts_with('.')
    });
    walk.flatten().map(walkdir::DirEntry::into_path).filter(|own| own.is_file()).collect()
}

/// What `--from` names.
pub fn root<'a>(recipe: &'a Recipe, benchmark: &str) -> Result<&'a Path, Problem> {
    let mend = format!("Give the folder of your copy of {benchmark}.");
    match &recipe.from {
        Some(path) if path.exists() => Ok(path),
        Some(path) => Err(Problem::new("--from", format!("there is no {}", path.display()), mend)),
        None => Err(Problem::new("--from", "this suite's data do not come with Equipoise", mend)),
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let unread = |cause: String| {
        Problem::value(format!("cannot read {}: {cause}", path.display()), "Check the file.")
    };
    if path.metadata().is_ok_and(|own| own.len() > LARGEST_FILE) {
        return Err(unread(format!("it is over {} MiB", LARGEST_FILE >> 20)));
    }
    std::fs::read(path).map_err(|error| unread(error.to_string()))
}

pub fn text(path: &Path) -> Result<String, Problem> {
    let source = Source::decode(path.display().to_string(), &bytes(path)?);
    source.map(|own| own.text).map_err(|own| {
        Problem::value(format!("{}: {}", path.display(), own.problem.cause), own.problem.mend)
    })
}

/// Each row, after its place.
pub fn rows(path: &Path) -> Result<Vec<(String, Row)>, Problem> {
    let table =
        equipoise_table::read(&path.display().to_string(), &bytes(path)?, &Default::default());
    let table = table.map_err(Problem::from)?;
    let row = |row: usize| {
        let cells = table.columns().iter().filter_map(|own| {
            Some((own.name().to_lowercase(), own.text(row)?.replace('\u{a0}', " ")))
        });
        (format!("{}, {}", path.display(), table.place(row)), cells.collect())
    };
    Ok((0..table.rows()).map(row).collect())
}

/// The items, or the sample of them that `--tasks` asks for.
pub fn sample<T>(items: Vec<T>, recipe: &Recipe, seed: u64) -> Vec<T> {
    match recipe.tasks {
        Some(count) => Random::new(seed, 0).shuffled(items).into_iter().take(count).collect(),
        None => items,
    }
}
