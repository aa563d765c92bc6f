//! The files that each release stored. `opens.jsonl` gives commands that read them, in order, each
//! with parts of the result that the release itself gave.

use super::releases;
use crate::home::Home;
use serde_json::Value;
use std::io::Read;
use std::path::Path;

/// Copies a folder, and unpacks what is kept as gzip.
fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), entry.file_name().into_string().unwrap());
        if path.is_dir() {
            copy(&path, &to.join(name));
        } else if let Some(name) = name.strip_suffix(".gz") {
            let (file, mut bytes) = (std::fs::File::open(path).unwrap(), Vec::new());
            flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
            std::fs::write(to.join(name), bytes).unwrap();
        } else {
            std::fs::copy(path, to.join(name)).unwrap();
        }
    }
}

#[test]
fn every_file_that_a_release_stored_opens_whole() {
    for release in releases() {
        let home = Home::new();
        copy(&release.join("files"), &home.path(""));
        for line in std::fs::read_to_string(release.join("opens.jsonl")).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let result = home.json(case["command"].as_str().unwrap());
            for (pointer, then) in case["gave"].as_object().unwrap() {
                let now = result.pointer(pointer).unwrap_or(&Value::Null);
                let is_near = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 * b.abs();
                let is_same = now == then || now.as_f64().zip(then.as_f64()).is_some_and(is_near);
                assert!(is_same, "{} {pointer}: {now}, and was {then}", case["command"]);
            }
        }
    }
}

#[test]
fn a_file_of_a_later_format_is_named_as_such() {
    let home = Home::new();
    copy(&super::root().join("released/0.1.0/files"), &home.path(""));
    std::fs::create_dir(home.path("later")).unwrap();
    for name in ["later.json", "later/suite.json"] {
        home.write(name, r#"{ "format": 99, "new_key": [] }"#);
    }
    home.write("later.toml", "format = 99\nnew_key = []");
    let commands = [
        "design later.toml",
        "evidence predict later.toml",
        "evidence digitize figure.pdf --corrections later.toml",
        "evidence extract paper.xml --model-config later.toml",
        "programme decide later.toml",
        "programme decide programme.toml --record later.json",
        "merge later.json",
        "bench score later",
    ];
    commands.iter().for_each(|line| home.fails(line, 2, &["format 99", "Upgrade Equipoise."]));
}
