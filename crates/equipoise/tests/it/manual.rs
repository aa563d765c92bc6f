//! The commands in the README and the docs. Those of a page's `sh` blocks are run in order, in a
//! folder that holds `examples/`. Those of a `bash` block need a network, a model or the user's own
//! files, and are only parsed.

use crate::home::Home;
use std::path::{Path, PathBuf};
use std::process::Stdio;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|own| own.unwrap().path());
    let top = ["README.md", "ARCHITECTURE.md"].map(|name| root.join(name));
    docs.filter(|path| path.extension().is_some_and(|own| own == "md")).chain(top).collect()
}

/// The arguments of each command in the blocks of one language.
fn commands(page: &Path, language: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(page).unwrap().replace('\r', "").replace("\\\n", "");
    let blocks = text.split("```").skip(1).step_by(2);
    let lines = blocks
        .filter_map(|own| own.strip_prefix(language)?.strip_prefix('\n'))
        .flat_map(str::lines);
    let arguments = |line: &'_ str| {
        let starts = ["equipoise ", "cargo run --release -- "];
        let line = line.replace("$SLURM_ARRAY_TASK_ID", "1");
        Some(shlex::split(starts.iter().find_map(|start| line.strip_prefix(start))?).unwrap())
    };
    lines.filter_map(arguments).collect()
}

/// Runs a command, which may end by sending its output to a file.
fn run(home: &Home, page: &Path, words: &[String], more: &[&str]) {
    let (arguments, file) = match words {
        [arguments @ .., sign, file] if sign == ">" => (arguments, Some(file)),
        _ => (words, None),
    };
    let output = home.program().args(arguments).args(more).stdin(Stdio::null()).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {}\n{said}", page.display(), words.join(" "));
    file.filter(|_| more.is_empty()).inspect(|name| home.write(name, &output.stdout));
}

#[test]
fn every_command_of_the_manual_runs() {
    let mut count = 0;
    for page in pages() {
        let home = Home::new();
        home.json("examples --out examples");
        for words in commands(&page, "sh") {
            run(&home, &page, &words, &[]);
            count += 1;
        }
        commands(&page, "bash").iter().for_each(|words| run(&home, &page, words, &["--help"]));
    }
    assert!(count > 50, "{count}");
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_its_heading() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_anchor = |line: &str| {
                let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && words.replace(|own: char| !own.is_alphanumeric() && own != '-', "") == anchor
            };
            let has_anchor = || std::fs::read_to_string(&path).unwrap().lines().any(is_anchor);
            assert!(
                path.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
