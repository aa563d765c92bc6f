//! `bench` as users run it, with commands and scripted models as the agents.

mod analysis;
mod atlas;
mod dose;
mod programme;
#[cfg(unix)]
mod runner;

use crate::home::Home;
use serde_json::Value;

fn list<'a>(result: &'a Value, key: &str) -> &'a [Value] {
    result[key].as_array().unwrap()
}

fn named<'a>(result: &'a Value, key: &str, name: &str) -> &'a Value {
    let found = list(result, key).iter().find(|own| own["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {key}"))
}

/// A score of a run or of a group.
fn score(of: &Value, name: &str) -> f64 {
    named(of, "scores", name)["estimate"].as_f64().unwrap()
}

/// The reasons of the first run's failures, one text for each.
fn reasons(result: &Value) -> Vec<String> {
    list(&result["runs"][0], "failures").iter().map(|own| own["reasons"].to_string()).collect()
}

/// The text of a file of each task.
fn each_task(home: &Home, folder: &str, file: &str) -> Vec<String> {
    let tasks = std::fs::read_dir(home.path(folder).join("tasks")).unwrap();
    tasks.map(|own| std::fs::read_to_string(own.unwrap().path().join(file)).unwrap()).collect()
}
