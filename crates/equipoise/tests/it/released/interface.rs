//! The interface, beside its snapshot and beside each release's. `EQUIPOISE_PIN=1` writes the help's
//! snapshot again, and writes this version's promises if it has none yet.

use super::{promises, releases, root};
use crate::home::Home;
use equipoise::{Context, Error, File, InputFault, Operation, Response, Watcher};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

fn is_pinning() -> bool {
    std::env::var_os("EQUIPOISE_PIN").is_some()
}

/// The help of a command, and then of each under it.
fn help(home: &Home, command: &str) -> String {
    let text = home.text(format!("{command} -h").trim()).replace("equipoise.exe", "equipoise");
    let listed = text.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        listed.take_while(|line| !line.is_empty()).filter_map(|line| line[2..].split(' ').next());
    let under = names.filter(|name| !["", "help"].contains(name));
    let under: String = under.map(|name| help(home, &format!("{command} {name}"))).collect();
    format!("$ equipoise{command} -h\n{text}\n{under}")
}

#[test]
fn the_help_is_as_its_snapshot() {
    let (path, text) = (root().join("docs/help.txt"), help(&Home::new(), ""));
    if is_pinning() {
        std::fs::write(&path, &text).unwrap();
    }
    let pinned = std::fs::read_to_string(&path).unwrap().replace('\r', "");
    assert!(pinned == text, "docs/help.txt is out of date: run this test with EQUIPOISE_PIN=1");
}

#[test]
fn every_promise_of_every_release_is_kept() {
    let now = promises::current();
    let own = root().join("released").join(env!("CARGO_PKG_VERSION")).join("interface.txt");
    if is_pinning() && !own.exists() {
        std::fs::create_dir_all(own.parent().unwrap()).unwrap();
        std::fs::write(own, promises::to_text(&now)).unwrap();
    }
    for release in releases() {
        let then =
            promises::of_text(&std::fs::read_to_string(release.join("interface.txt")).unwrap());
        let breaks = promises::breaks(&then, &now);
        assert!(then.len() > 1000 && breaks.is_empty(), "{}: {breaks:#?}", release.display());
    }
}

#[test]
fn every_operation_refuses_an_unknown_key() {
    for operation in equipoise::operations() {
        let mut request = json!({ "no_such_key": 1 });
        let schema = operation.request_schema();
        for key in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            request[key] = [("suite", "dose"), ("collection", "labels")]
                .iter()
                .find_map(|own| (own.0 == key).then_some(own.1))
                .unwrap_or("absent")
                .into();
        }
        let error = operation.call(request, &Context::default()).unwrap_err().to_string();
        assert!(error.contains("unknown key `no_such_key`"), "{}: {error}", operation.name());
    }
}

/// A program against the crate of version 0.1.0, which uses all that it exports.
#[test]
fn a_rust_program_of_the_first_release_still_works() {
    struct Idle;
    impl Watcher for Idle {
        fn begin(&self, _: u64) {}
        fn count_in(&self, _: &'static str) {}
        fn advance(&self, _: u64) {}
        fn cancelled(&self) -> bool {
            false
        }
    }
    let home = Home::new();
    let context = Context::default()
        .with_threads(1.try_into().unwrap())
        .with_watcher(Arc::new(Idle))
        .with_store(&home.path("store"))
        .with_file("held.csv", b"a,b\n1,2\n")
        .discreet()
        .within_root(&home.path(""))
        .unwrap();
    let columns: &Operation =
        equipoise::operations().iter().find(|own| own.name() == "columns").unwrap();
    let schemas: [Value; 2] = [columns.request_schema(), columns.result_schema()];
    assert!(schemas.iter().all(Value::is_object) && !columns.summary().is_empty());
    let response: Response = columns.call(json!({ "data": "held.csv" }), &context).unwrap();
    let (lines, said): (Option<&[u8]>, [&[String]; 2]) =
        (response.lines(), [response.warnings(), response.errors()]);
    assert!(lines.is_none() && said.concat().is_empty() && response.text(80).contains("1 rows"));
    assert_eq!(response.result()["rows"], 1);

    let response = equipoise::call("examples", json!({}), &context).unwrap();
    let File { name, bytes, editable, .. } = response.files().unwrap().remove(0);
    let written: Vec<String> = response.write_into(Path::new("out"), &context).unwrap();
    assert!(written.contains(&name) && editable && !bytes.is_empty());
    let fault: InputFault =
        match equipoise::call("design", json!({ "trial": { "text": "=" } }), &context) {
            Err(Error::Input(fault)) => fault,
            Err(Error::Cancelled | Error::Failed(_)) | Err(_) | Ok(_) => {
                panic!("no fault of the input")
            }
        };
    assert!(fault.line() == Some(1) && !fault.mend().is_empty());
    assert_eq!(equipoise::run(["equipoise", "init", "no-such-template"]), 2_u8);
}
