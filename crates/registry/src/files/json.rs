//! The records of JSON text: one, a list, a page of either service, or one of those on each line.

use super::{Entry, LARGEST_RECORD, Sink, unreadable};
use equipoise_records::{Item, nct_number, not_json};
use equipoise_trial::Problem;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;

/// Gives an error that was held back, and then nothing.
pub struct Failing(pub Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// The bytes of one record, and its commas, colons and brackets. Those stand for its values, each of which
/// takes far more memory than its text.
const RATION: [u64; 2] = [LARGEST_RECORD, 5_000_000];

/// Fails once it has given more than `left`, which each record restores.
struct Rationed<'a, R> {
    from: R,
    left: &'a Cell<[u64; 2]>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.from.read(into)?;
        let marks = into[..count].iter().filter(|byte| matches!(byte, b',' | b':' | b'[')).count();
        let [bytes, values] = self.left.get();
        let left = bytes.checked_sub(count as u64).zip(values.checked_sub(marks as u64));
        let too_long = || {
            let size = LARGEST_RECORD >> 20;
            io::Error::other(format!(
                "a record is over {size} MiB, or five million keys and values"
            ))
        };
        self.left.set(left.ok_or_else(too_long)?.into());
        Ok(count)
    }
}

/// Hands over each record as soon as it is whole. The flag says that it is one of a list.
struct Records<'a>(&'a mut dyn FnMut(Value, bool) -> ControlFlow<()>);

impl Records<'_> {
    fn give<E: Error>(&mut self, value: Value, is_listed: bool) -> Result<(), E> {
        self.0(value, is_listed).continue_value().ok_or_else(|| E::custom("no more are wanted"))
    }
}

impl<'de> serde::de::DeserializeSeed<'de> for &mut Records<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Records<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a record, or a list of them")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(value) = list.next_element()? {
            self.give(value, true)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (mut record, mut is_page) = (Map::new(), false);
        while let Some(key) = entries.next_key::<String>()? {
            if matches!(key.as_str(), "studies" | "results") && !record.contains_key("nct_id") {
                is_page = true;
                entries.next_value_seed(&mut *self)?;
            } else {
                record.insert(key, entries.next_value()?);
            }
        }
        let is_no_match = record.get("error").is_some_and(|error| error["code"] == "NOT_FOUND");
        if is_page || is_no_match { Ok(()) } else { self.give(record.into(), false) }
    }
}

/// Whether each line of a file that starts so is a whole value, though the first may be broken.
pub fn is_lines(name: &str, start: &str) -> bool {
    let mut lines = start.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let is_named = [".jsonl", ".ndjson"].iter().any(|ending| name.to_lowercase().contains(ending));
    let is_whole = |line: &str| line.starts_with("{\"") && line.ends_with('}');
    match first.trim_start() {
        "{" | "[" => false,
        _ if first.ends_with('[') => false,
        _ => {
            is_whole(second)
                || (is_whole(first) && !second.is_empty())
                || (is_named && !first.starts_with('['))
        }
    }
}

fn entry(place: String, value: Value) -> Entry {
    let paths = ["/nct_id", "/protocolSection/identificationModule/nctId"];
    let nct_id = paths.iter().find_map(|path| nct_number(value.pointer(path)?.as_str()?));
    Entry { nct_id, ..Entry::new(place, Item::from_json(value)) }
}

/// The NCT number that a line of broken JSON gives as its own.
fn own_number(line: &[u8]) -> Option<String> {
    let words = line.split(|&byte| byte == b'"');
    let value = words.skip_while(|word| !matches!(*word, b"nct_id" | b"nctId")).nth(2)?;
    nct_number(&String::from_utf8_lossy(value))
}

/// Reads values until the text ends or breaks. `here` names a record's place, given its number in
/// a list. A break comes with the count of the records before it.
fn values<'de, R: serde_json::de::Read<'de>>(
    mut from: serde_json::Deserializer<R>,
    here: impl Fn(Option<usize>) -> String,
    sink: Sink,
) -> ControlFlow<(), Option<(usize, serde_json::Error)>> {
    let (mut count, mut flow) = (0, ControlFlow::Continue(()));
    let mut give = |value, is_listed| {
        count += 1;
        let place = here((is_listed || count > 1).then_some(count));
        flow = sink(entry(place, value));
        flow
    };
    let error = loop {
        match from.deserialize_any(&mut Records(&mut give)) {
            Ok(()) if from.end().is_ok() => return ControlFlow::Continue(None),
            Ok(()) => {}
            Err(error) => break error,
        }
    };
    flow.map_continue(|()| Some((count, error)))
}

fn fault(error: &serde_json::Error) -> Problem {
    if error.is_io() { unreadable(error) } else { not_json(error) }
}

/// Reads past the next key that opens a trial, and gives it.
fn next_opening(from: impl BufRead) -> Option<String> {
    let mut words = from.split(b'"').map_while(Result::ok);
    let key = words.find(|word| matches!(word.as_slice(), b"protocolSection" | b"nct_id"))?;
    Some(format!("{{\"{}\"", String::from_utf8_lossy(&key)))
}

/// After broken syntax, the reading goes on at the next trial.
pub fn document(name: &str, from: impl Read, sink: Sink) -> ControlFlow<()> {
    let left = Cell::new(RATION);
    let here = |record: Option<usize>| {
        left.set(RATION);
        record.map_or(name.to_owned(), |record| format!("{name}, record {record}"))
    };
    let mut from = BufReader::new(Rationed { from, left: &left });
    let broken = values(serde_json::Deserializer::from_reader(&mut from), here, sink)?;
    let Some((sound, error)) = broken else { return ControlFlow::Continue(()) };
    let place = format!("{}, line {}", here((sound > 0).then_some(sound + 1)), error.line().max(1));
    sink(Entry::new(place, Err(fault(&error))))?;
    for number in (sound + 2..).take_while(|_| !error.is_io()) {
        let Some(opening) = next_opening(&mut from) else { break };
        let mut text = serde_json::Deserializer::from_reader(opening.as_bytes().chain(&mut from));
        sink(match Value::deserialize(&mut text) {
            Ok(value) => entry(here(Some(number)), value),
            Err(error) => Entry::new(here(Some(number)), Err(fault(&error))),
        })?;
    }
    ControlFlow::Continue(())
}

pub fn lines(name: &str, from: impl Read, sink: Sink) -> ControlFlow<()> {
    let left = Cell::new(RATION);
    let lines = BufReader::with_capacity(1 << 16, Rationed { from, left: &left }).split(b'\n');
    for (index, line) in lines.enumerate() {
        left.set(RATION);
        let here = |record: Option<usize>| match record {
            Some(record) => format!("{name}, line {}, record {record}", index + 1),
            None => format!("{name}, line {}", index + 1),
        };
        let line = match line {
            Ok(line) => line,
            Err(error) => {
                return sink(Entry::new(here(None), Err(unreadable(error))));
            }
        };
        // Files that were joined have a byte-order mark at each seam.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        if !line.trim_ascii().is_empty()
            && let Some((_, error)) =
                values(serde_json::Deserializer::from_slice(line), here, sink)?
        {
            sink(Entry { nct_id: own_number(line), ..Entry::new(here(None), Err(fault(&error))) })?;
        }
    }
    ControlFlow::Continue(())
}
