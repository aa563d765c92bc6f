//! Each parser that we wrote, as a function of any bytes. None may panic or hang.
//!
//! Internal to Equipoise. `inputs/TARGET/` holds what fuzzing found, and seeds beside the examples.
//! The tests run them all.

use equipoise_analysis::data::{self, Scope};
use equipoise_analysis::{Options, Tables};
use equipoise_dose::conduct::{Log, next};
use equipoise_dose::{Brief, OwnTable, Protocol, Purpose};
use equipoise_evidence::file::EvidenceFile;
use equipoise_evidence::read::Figure;
use equipoise_figures::layout::Layout;
use equipoise_numerics::monte_carlo::Unwatched;
use equipoise_papers::Paper;
use equipoise_programme::Programme;
use equipoise_records::Item;
use equipoise_registry::search::Search;
use equipoise_registry::{Store, files};
use equipoise_table::Table;
use equipoise_trial::dose::Design;
use equipoise_trial::{Date, Shard, Source, Trial};
use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex};
use zip::write::SimpleFileOptions;

/// Reads some bytes, and gives `None` if they are refused.
pub type Target = fn(&[u8]) -> Option<()>;

pub const TARGETS: [(&str, Target); 11] = [
    ("table", table),
    ("toml", toml),
    ("criteria", criteria),
    ("records", records),
    ("paper", paper),
    ("protocol", protocol),
    ("word", word),
    ("figure", figure),
    ("curves", curves),
    ("dose", dose),
    ("query", query),
];

fn parts(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\x0c')
}

fn table_in(bytes: &[u8], header_optional: bool) -> Option<Table> {
    let options = equipoise_table::Options { header_optional, ..Default::default() };
    equipoise_table::read("table", bytes, &options).ok()
}

/// Every format of table, and every way to use a column.
fn table(bytes: &[u8]) -> Option<()> {
    let table = table_in(bytes, false)?;
    for column in table.columns() {
        let _ = (table.percentages(column), table.days(column), column.levels().find("1"));
    }
    Some(())
}

/// The trial, evidence, programme and figure files, with their quantities and slips.
fn toml(bytes: &[u8]) -> Option<()> {
    let source = || Source::decode("file", bytes).ok();
    let read = [
        Trial::read(&source()?.without_slips::<Trial>()).map(|own| drop(own.description())),
        EvidenceFile::read(&source()?).map(drop),
        Programme::read(&source()?).map(drop),
        Layout::read(&source()?).map(drop),
    ];
    read.into_iter().find_map(Result::ok)
}

fn criteria(bytes: &[u8]) -> Option<()> {
    equipoise_criteria::parse(str::from_utf8(bytes).ok()?).iter().next().map(drop)
}

/// Registry records, labels and letters, in every form and archive.
fn records(bytes: &[u8]) -> Option<()> {
    let mut found = None;
    let _ = files::read("records", Cursor::new(bytes), &mut |entry| {
        if let Ok(Item::Trial(record)) = entry.item {
            found = record.trial_file().ok().map(drop);
        }
        ControlFlow::Continue(())
    });
    found
}

fn paper(bytes: &[u8]) -> Option<()> {
    equipoise_papers::extract(&Paper::read(bytes).ok()?).baseline_csv().ok().map(drop)
}

fn protocol(bytes: &[u8]) -> Option<()> {
    let protocol = equipoise_protocols::read("protocol", bytes).ok()?;
    equipoise_protocols::contradictions(&protocol);
    equipoise_protocols::draft(&protocol).ok().map(drop)
}

/// The body, styles and numbering of a Word file, with a form feed between them. They are packed
/// here, since an archive's checksums would refuse every change to them.
fn word(bytes: &[u8]) -> Option<()> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in ["document", "styles", "numbering"].into_iter().zip(parts(bytes)) {
        archive.start_file(format!("word/{name}.xml"), stored).ok()?;
        archive.write_all(part).ok()?;
    }
    protocol(archive.finish().ok()?.get_ref())
}

fn figure(bytes: &[u8]) -> Option<()> {
    equipoise_figures::digitize(bytes, None, &Unwatched).ok().map(drop)
}

/// Traced curves, numbers at risk and censoring marks, with a form feed between the tables.
fn curves(bytes: &[u8]) -> Option<()> {
    let mut parts = parts(bytes).map(|part| table_in(part, true));
    let [curves, at_risk, marks] = [(); 3].map(|()| Vec::from_iter(parts.next().flatten()));
    let figure = Figure { curves, at_risk, marks, ..Figure::default() };
    equipoise_evidence::reconstruct::reconstruct(&figure, None).ok().map(drop)
}

/// Outcomes, a patient log or a decision table.
fn dose(bytes: &[u8]) -> Option<()> {
    static PROTOCOLS: LazyLock<Option<Vec<Protocol>>> = LazyLock::new(|| {
        let text = "format = 1\n[dose]\ntarget = 0.3\ndoses = [10, 20, 40, 80, 160]";
        let dose = &Trial::read(&Source::new("trial", text)).ok()?.dose?;
        let brief = Brief { dose, table: None, purpose: Purpose::Conduct };
        let designs = [Design::TiteBoin, Design::Boin12, Design::Gboin];
        designs.into_iter().map(|design| Protocol::new(design, &brief).ok()).collect()
    });
    let (table, today) = (table_in(bytes, false), Date::of_day(21_000.0));
    let mut found = table.as_ref().and_then(|own| OwnTable::read(own).ok()).map(drop);
    for protocol in PROTOCOLS.as_ref()? {
        let log = Log::of_notation(&String::from_utf8_lossy(bytes), &protocol.plan).ok();
        let log = log.or_else(|| Log::of_table(table.as_ref()?, &protocol.plan, None, today).ok());
        found = log.map(|log| drop(next(protocol, &log, false, 1))).or(found);
    }
    found
}

/// What is typed after a flag: a search, a condition on rows, or a shard.
fn query(bytes: &[u8]) -> Option<()> {
    static STORE: LazyLock<Option<(Mutex<Store>, tempfile::TempDir)>> = LazyLock::new(|| {
        let folder = tempfile::tempdir().ok()?;
        Some((Store::open(&folder.path().join("store")).ok()?.into(), folder))
    });
    static PATIENTS: LazyLock<Option<Tables>> = LazyLock::new(|| {
        let text = "arm,y,age,site,day\nA,1,61,North,2024-01-31\nB,0,,South,2024-02-01\n";
        table_in(text.as_bytes(), false).map(Tables::of)
    });
    let text = str::from_utf8(bytes).ok()?.to_owned();
    let _ = text.parse::<Shard>();
    let [arm, control, outcome] = ["arm", "A", "y"].map(|own| Some(own.to_owned()));
    let options =
        Options { arm, control, outcome, conditions: vec![text.clone()], ..Options::default() };
    let _ = data::read(PATIENTS.as_ref()?, &options, None, Scope::AsAsked);
    let search = Search { words: text, limit: 1, ..Search::default() };
    match STORE.as_ref()?.0.lock().ok()?.search(&search) {
        // Anything else is SQLite's, and means that the user's words reached it as syntax.
        Err(error) => assert!(matches!(error, equipoise_registry::Error::Input(_)), "{error}"),
        Ok(_) => return Some(()),
    }
    None
}

#[test]
fn every_kept_input_is_read_or_refused_and_each_target_reads_one() {
    for (name, target) in TARGETS {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        let folders = [root.join("inputs").join(name), root.join("../../examples")];
        let files = folders.iter().flat_map(std::fs::read_dir).flatten();
        let read = files.filter_map(|file| target(&std::fs::read(file.unwrap().path()).unwrap()));
        assert!(read.count() > 0, "{name}");
    }
}
