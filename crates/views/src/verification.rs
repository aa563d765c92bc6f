//! The report of `verify`, which a team can file as its record of qualification.

use crate::words::{count, counted, figure, series};
use equipoise_report::{Document, Table, Text};
use equipoise_verify::{CheckedCase, CheckedValue, Verification};
use itertools::Itertools;
use serde_json::Value;

/// A value with all of its digits, since a tolerance may be tight.
fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(shown).join(", ")),
        other => other.to_string(),
    }
}

fn cells(value: &CheckedValue) -> [String; 4] {
    let tolerance = if value.tolerance.is_null() { &0.into() } else { &value.tolerance };
    [value.key.clone(), shown(&value.expected), shown(&value.actual), shown(tolerance)]
}

fn failures(cases: &[CheckedCase]) -> Table {
    let header = ["Case", "Value", "Expected", "Actual", "Tolerance"];
    let mut table = Table::new("What failed", header).of_words();
    for case in cases {
        match &case.error {
            Some(error) => table.row([&case.id, "all", "", error]),
            None => {
                for value in case.values.iter().filter(|value| !value.holds) {
                    table.row([case.id.clone()].into_iter().chain(cells(value)));
                }
            }
        }
    }
    table
}

/// Every value of some cases. A case's source stands once, on its first row.
fn listing<'a>(caption: String, cases: impl Iterator<Item = &'a CheckedCase>) -> Table {
    let header = ["Case and source", "Value", "Expected", "Actual", "Tolerance", "Holds"];
    let mut table = Table::new(caption, header).of_words();
    for case in cases {
        let mut name = format!("{} ({})", case.id, case.source);
        for value in &case.values {
            let holds = if value.holds { "yes" } else { "NO" }.to_owned();
            table.row([std::mem::take(&mut name)].into_iter().chain(cells(value)).chain([holds]));
        }
    }
    table
}

/// The report.
pub fn verification(result: &Verification, version: &str) -> Document {
    let Verification { passed, failed, platform, date, cases, methods, .. } = result;
    let subtitle = format!("Version {version}  ·  {platform}  ·  {date}");
    let mut document = Document::new("Verification of Equipoise", subtitle);
    let values: usize = cases.iter().map(|case| case.values.len()).sum();
    let [passed, failed_count, all, values] =
        [*passed, *failed, cases.len(), values].map(|own| count(own as u64));
    let verdict = match failed {
        0 if result.kinds.is_empty() => "Passed: every case holds.".to_owned(),
        0 => format!("A partial check, of only {}: passed.", series(&result.kinds)),
        _ => format!("Failed: {failed_count} of {all} cases."),
    };
    let origin = result.cases_file.as_ref().map_or("the program".to_owned(), String::clone);
    document.paragraph(Text::default().strong(verdict).plain(format!(
        " Of {all} reference cases from {origin}, {passed} passed. This build computed their \
        {values} values afresh, and compared each with that of its source."
    )));
    document.figures(vec![
        figure(passed, "cases passed"),
        figure(failed_count, "failed"),
        figure(methods.len().to_string(), "methods"),
        figure(values, "values compared"),
    ]);
    document.table(failures(cases));

    let mut table = Table::new("By method", ["Method", "Source", "Passed", "Failed"]).of_words();
    for own in methods {
        let [passed, failed] = [own.passed, own.failed].map(|own| own.to_string());
        table.row([own.method.to_owned(), own.sources.join("; "), passed, failed]);
    }
    document.table(table);
    document.note(
        "A case holds when each of its values is within its absolute tolerance. With --out, every \
        value is listed in report.html and report.md, and result.json adds each case's input. \
        These cases check the statistics, and not the reading of papers, protocols or records.",
    );
    for own in methods {
        let caption = format!("{}: {}", own.method, counted(own.passed + own.failed, "case"));
        document.listing(listing(caption, cases.iter().filter(|case| case.kind == own.kind)));
    }
    document
}
