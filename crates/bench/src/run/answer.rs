//! The answer in what an agent printed or said.

use equipoise_llm::Usage;
use serde_json::Value;

/// An answer may be no deeper than this, which leaves room to store it.
const DEEPEST: usize = 32;

fn depth(value: &Value) -> usize {
    let inner = value.as_array().into_iter().flatten();
    let inner = inner.chain(value.as_object().into_iter().flat_map(|own| own.values()));
    1 + inner.map(depth).max().unwrap_or_default()
}

/// The last JSON object that is within no other, so that reasoning or a log may come first.
pub fn last_object(mut text: &str) -> Option<Value> {
    let mut last = None;
    while let Some(start) = text.find('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let found = values.next().and_then(Result::ok);
        text = &text[start + if found.is_some() { values.byte_offset() } else { 1 }..];
        last = found.or(last);
    }
    last.filter(|own| depth(own) <= DEEPEST)
}

/// The tokens and cost that a command says it used.
pub fn reported_usage(answer: &Value) -> Option<Usage> {
    let usage = answer.get("usage")?;
    let tokens = |key: &str| usage[key].as_u64().unwrap_or_default();
    Some(Usage {
        input_tokens: tokens("input_tokens"),
        output_tokens: tokens("output_tokens"),
        cost: usage["cost"].as_f64().filter(|own| (0.0..1e12).contains(own)),
        ..Usage::default()
    })
}

#[test]
fn the_last_whole_object_is_the_answer() {
    let text = "Say {x}. First {\"a\": 1}, but then:\n```json\n{\"a\": {\"b\": \"}\"}}\n``` é{";
    assert_eq!(last_object(text), Some(serde_json::json!({ "a": { "b": "}" } })));
    assert_eq!(last_object("[1, 2] {\"a\": NaN}"), None);
}
