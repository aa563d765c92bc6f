//! A result that is cut down to what a model can read, and the pages of what was cut.

use serde::Serialize;
use serde_json::{Value, json};

/// In bytes of JSON: about 6,000 tokens.
const BUDGET: usize = 20_000;
/// A list of more numbers is for a picture.
const MOST_NUMBERS: usize = 40;
const LONGEST_TEXT: usize = 500;
const MOST_LISTED: usize = 20;

/// A list or a text that was cut, by its JSON Pointer, with its whole length.
#[derive(Debug, PartialEq, Serialize)]
pub struct Omitted {
    path: String,
    length: usize,
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn is_flat(items: &[Value]) -> bool {
    items.iter().all(|own| !own.is_object() && !own.is_array() && !own.is_string())
}

/// How many of the first items fit, if none counts for more than `largest`.
fn fitting(items: &[Value], budget: usize, largest: usize) -> usize {
    let sums = items.iter().scan(0, |sum, own| {
        *sum += size(own).min(largest) + 1;
        Some(*sum)
    });
    sums.take_while(|&sum| sum <= budget).count()
}

fn children(value: &mut Value) -> Vec<(String, &mut Value)> {
    match value {
        Value::Object(own) => own
            .iter_mut()
            .map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it))
            .collect(),
        Value::Array(own) => {
            own.iter_mut().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    }
}

/// Cuts a value to about `budget` bytes. Its small parts stay whole, and the large ones share what
/// is left. A list loses its end before any item loses more than half the budget.
fn cut(value: &mut Value, budget: usize, path: &str, omitted: &mut Vec<Omitted>) {
    if size(value) <= budget {
        return;
    }
    let mut note = |length| omitted.push(Omitted { path: path.to_owned(), length });
    match value {
        Value::String(text) if text.len() > LONGEST_TEXT => {
            note(text.chars().count());
            text.truncate(text.floor_char_boundary(budget.max(LONGEST_TEXT)));
        }
        // Part of a curve would mislead.
        Value::Array(items) if items.len() > MOST_NUMBERS && is_flat(items) => {
            note(std::mem::take(items).len())
        }
        Value::Array(items) if !is_flat(items) => {
            let kept = fitting(items, budget + 2, budget / 2).max(2);
            if kept < items.len() {
                note(items.len());
                items.truncate(kept);
            }
        }
        _ => {}
    }
    let mut parts: Vec<_> =
        children(value).into_iter().map(|(key, own)| (size(own), key, own)).collect();
    parts.sort_by_key(|own| own.0);
    let (mut left, count) = (budget, parts.len());
    for (at, (_, key, own)) in parts.into_iter().enumerate() {
        cut(own, left / (count - at), &format!("{path}/{key}"), omitted);
        left = left.saturating_sub(size(own) + key.len());
    }
}

/// Cuts a value that is at `path` in its result, and says what was left out, the outermost first.
pub fn compact(value: &mut Value, path: &str) -> Vec<Omitted> {
    let mut omitted = Vec::new();
    cut(value, BUDGET, path, &mut omitted);
    omitted.sort_by_key(|own| own.path.matches('/').count());
    omitted.truncate(MOST_LISTED);
    omitted
}

/// As much of a list or a text as fits, from an item or a character on.
pub fn page(whole: &Value, path: &str, from: usize) -> Value {
    let (mut value, taken, length) = match whole {
        Value::Array(items) => {
            let rest = items.get(from..).unwrap_or_default();
            let taken = fitting(rest, BUDGET, usize::MAX).max(1).min(rest.len());
            (json!(rest[..taken]), taken, items.len())
        }
        Value::String(text) => {
            let part: String = text.chars().skip(from).take(BUDGET / 4).collect();
            (json!(part), part.chars().count(), text.chars().count())
        }
        other => (other.clone(), 0, 0),
    };
    let omitted = match &mut value {
        Value::Array(items) if items.len() == 1 => {
            compact(&mut items[0], &format!("{path}/{from}"))
        }
        Value::Object(_) => compact(&mut value, path),
        _ => Vec::new(),
    };
    let next = Some(from.saturating_add(taken)).filter(|&own| own < length);
    json!({ "value": value, "next": next, "omitted": omitted })
}

#[test]
fn what_is_cut_is_named_and_its_pages_add_up_to_it() {
    let rows: Vec<Value> =
        (0..3000).map(|own| json!({ "name": "é".repeat(own % 9), "at": own })).collect();
    let whole =
        json!({ "power": 0.9, "z": [2.9, 2.0], "rows": rows, "curve": vec![0.123_456; 9000] });
    let mut short = whole.clone();
    let omitted = compact(&mut short, "");
    assert!(size(&short) < BUDGET + 100 && short["z"] == whole["z"] && short["curve"] == json!([]));
    assert_eq!(
        omitted.iter().map(|own| (&*own.path, own.length)).collect::<Vec<_>>(),
        [("/curve", 9000), ("/rows", 3000)]
    );

    let pages = std::iter::successors(Some(page(&whole["rows"], "/rows", 0)), |own| {
        Some(page(&whole["rows"], "/rows", own["next"].as_u64()? as usize))
    });
    assert_eq!(
        pages.flat_map(|own| own["value"].as_array().unwrap().clone()).collect::<Vec<_>>(),
        rows
    );
}
