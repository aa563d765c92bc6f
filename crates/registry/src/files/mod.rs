//! The records of a file, one at a time, so that a file may be larger than memory.

mod export;
mod json;

use encoding_rs_io::DecodeReaderBytesBuilder;
use equipoise_records::Item;
use equipoise_trial::Problem;
use std::io::{Cursor, Read, Seek};
use std::ops::ControlFlow;

/// The most bytes in one record.
pub const LARGEST_RECORD: u64 = 1 << 26;
/// Enough of a file's start to tell its form.
const HEAD: u64 = 1 << 20;
/// FDA's archives of labels hold archives.
const DEEPEST_ARCHIVE: usize = 2;

/// A record of a file, or what is wrong in its place.
#[derive(Debug)]
pub struct Entry {
    /// The file, and the line or the record's number in it.
    pub place: String,
    pub item: Result<Item, Problem>,
    /// The NCT number of a bad record, where that much can be read.
    pub nct_id: Option<String>,
}

impl Entry {
    pub fn new(place: String, item: Result<Item, Problem>) -> Self {
        Self { place, item, nct_id: None }
    }
}

/// Takes each entry, and says whether it wants more.
pub type Sink<'a> = &'a mut dyn FnMut(Entry) -> ControlFlow<()>;

/// Whether a file that was not named, but lies in a folder or an archive, is to be read.
pub fn may_hold_records(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_hidden = name.split(['/', '\\']).any(|part| part.starts_with('.') || part == "__macosx");
    let endings =
        [".json", ".jsonl", ".ndjson", ".xml", ".csv", ".tsv", ".xlsx", ".xlsm", ".zip", ".gz"];
    !is_hidden && endings.iter().any(|ending| name.ends_with(ending))
}

fn unreadable(error: impl std::fmt::Display) -> Problem {
    Problem::value(format!("the file cannot be read from here on: {error}"), "Copy it again.")
}

/// UTF-8, from that or from whatever the byte-order mark says.
fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

fn whole(from: impl Read, limit: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    from.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(Problem::value(format!("it is over {} MiB", limit >> 20), "Split it."));
    }
    Ok(bytes)
}

/// Gives `sink` every record of a file, whose form is told from its bytes. A fault that spoils the
/// rest of the file is its last entry.
pub fn read(name: &str, file: impl Read + Seek, sink: Sink) -> ControlFlow<()> {
    seekable(name, file, 0, sink)
}

fn reported(name: &str, outcome: Result<ControlFlow<()>, Problem>, sink: Sink) -> ControlFlow<()> {
    outcome.unwrap_or_else(|problem| sink(Entry::new(name.to_owned(), Err(problem))))
}

fn seekable(name: &str, mut file: impl Read + Seek, depth: usize, sink: Sink) -> ControlFlow<()> {
    let mut start = Vec::new();
    let outcome = match file.by_ref().take(4).read_to_end(&mut start).map_err(unreadable) {
        Ok(_) if start.starts_with(b"PK") => archive(name, file, depth, sink),
        Ok(_) => stream(name, &mut start.as_slice().chain(file), depth, sink),
        Err(problem) => Err(problem),
    };
    reported(name, outcome, sink)
}

fn archive(
    name: &str,
    file: impl Read + Seek,
    depth: usize,
    sink: Sink,
) -> Result<ControlFlow<()>, Problem> {
    let mut archive = zip::ZipArchive::new(file).map_err(unreadable)?;
    if archive.index_for_name("[Content_Types].xml").is_some() {
        let mut workbook = archive.into_inner();
        workbook.rewind().map_err(unreadable)?;
        return export::read(name, workbook, sink);
    }
    let mut members = 0;
    for index in 0..archive.len() {
        let own =
            archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
        if !may_hold_records(&own) {
            continue;
        }
        members += 1;
        let name = format!("{name}: {own}");
        let member = archive.by_index(index).map_err(unreadable);
        let outcome = member.and_then(|mut member| stream(&name, &mut member, depth + 1, sink));
        if reported(&name, outcome, sink).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    let none = Problem::value("the archive holds no JSON, XML or CSV file", "Check the path.");
    if members == 0 { Err(none) } else { Ok(ControlFlow::Continue(())) }
}

fn stream(
    name: &str,
    from: &mut dyn Read,
    depth: usize,
    sink: Sink,
) -> Result<ControlFlow<()>, Problem> {
    let (mut head, mut start) = (Vec::new(), Vec::new());
    // What comes before a break is still read, and the break is then met again.
    let broke = from.take(HEAD).read_to_end(&mut head).err();
    decoded(head.as_slice()).read_to_end(&mut start).map_err(unreadable)?;
    let start = String::from_utf8_lossy(&start);
    let mut all = head.as_slice().chain(json::Failing(broke)).chain(from);
    let is_packed = head.starts_with(b"PK") || head.starts_with(&[0x1f, 0x8b]);
    match start.trim_start().chars().next() {
        _ if is_packed && depth > DEEPEST_ARCHIVE => {
            Err(Problem::value("archives are nested too deeply", "Unpack it first."))
        }
        _ if head.starts_with(b"PK") => {
            let bytes = whole(all, equipoise_table::LARGEST_FILE as u64)?;
            archive(name, Cursor::new(bytes), depth, sink)
        }
        _ if is_packed => {
            stream(name, &mut flate2::read::MultiGzDecoder::new(&mut all), depth + 1, sink)
        }
        None => Err(Problem::value("the file is empty", "Check the path.")),
        _ if json::is_lines(name, &start) => Ok(json::lines(name, decoded(all), sink)),
        Some('{' | '[') => Ok(json::document(name, decoded(all), sink)),
        Some('<') => xml(name, decoded(all), sink),
        Some(_) => export::read(name, all, sink),
    }
}

fn xml(name: &str, from: impl Read, sink: Sink) -> Result<ControlFlow<()>, Problem> {
    let text = String::from_utf8(whole(from, LARGEST_RECORD)?);
    let text = text.map_err(|_| Problem::value("this is not UTF-8 text", "Save it as UTF-8."))?;
    let items = Item::from_xml(&text)?;
    let is_lone = items.len() == 1;
    Ok(items.into_iter().enumerate().try_for_each(|(index, item)| {
        let place = if is_lone { name.to_owned() } else { format!("{name}, record {}", index + 1) };
        sink(Entry::new(place, item))
    }))
}
