//! What openFDA and PubMed gave.

use super::{clipped, many};
use crate::words::{column, count, full_column};
use equipoise_records::Document as Paper;
use equipoise_registry::citation;
use equipoise_report::{Document, Table};
use equipoise_services::Retrieved;
use equipoise_services::openfda::FdaFound;
use equipoise_services::pubmed::{Article, PubmedFound};
use equipoise_trial::wording::words_for;
use itertools::{Itertools, chain};

const MOST_ROWS: usize = 100;

fn counts(fetched: usize, total: u64, retrieved: Retrieved) -> String {
    let kept = if retrieved.from_cache { ", and kept since" } else { "" };
    let cut = (fetched > MOST_ROWS).then(|| format!(" The first {MOST_ROWS} are shown."));
    match total {
        0 => format!("Nothing matches. Retrieved on {}{kept}.", retrieved.on),
        _ => format!(
            "Fetched {} of {}. Retrieved on {}{kept}.{}",
            count(fetched as u64),
            count(total),
            retrieved.on,
            cut.unwrap_or_default()
        ),
    }
}

fn gist(paper: &Paper) -> Option<String> {
    let words = match paper {
        Paper::Label(own) => {
            own.sections.iter().find(|own| own.kind.starts_with("indications"))?.text.clone()
        }
        Paper::Letter(own) => {
            chain!(&own.letter_type, &own.approval_status, &own.offices).join("; ")
        }
        Paper::Passage(own) => own.text.clone(),
        Paper::Application(own) => {
            let approved = own.approved.map(|day| format!("Approved on {day}"));
            let ingredients = own.products.iter().flat_map(|own| own.ingredients.clone()).unique();
            chain!(approved, ingredients, [many(own.submissions.len(), "submission")]).join("; ")
        }
    };
    Some(clipped(&words, 240))
}

/// The report of `registry fda`.
pub fn fda(result: &FdaFound) -> Document {
    let kind = words_for(result.collection);
    let mut document = Document::new(format!("openFDA: {kind}"), &result.search);
    document.paragraph(counts(result.documents.len(), result.total, result.retrieved));
    document.warnings(&result.warnings);
    if !result.documents.is_empty() {
        let shown = || result.documents.iter().take(MOST_ROWS);
        let columns = vec![
            full_column("Document", shown(), citation),
            column("In short", shown().map(gist), |own| own),
        ];
        document.table(Table::of_columns("Documents", columns).of_words());
        document
            .note(format!("They are in the store: `equipoise registry search WORDS --in {kind}`."));
    }
    document.note("openFDA says not to rely on its data for decisions about medical care.");
    document
}

fn source(own: &Article) -> String {
    let more = if own.authors.len() > 1 { " et al." } else { "" };
    let author = own.authors.first().map(|author| format!("{author}{more}"));
    let retracted = own.types.iter().find(|kind| kind.starts_with("Retracted")).cloned();
    chain!(author, own.journal.clone(), own.year.map(|year| year.to_string()), retracted).join(", ")
}

/// The report of `registry pubmed`.
pub fn articles(result: &PubmedFound) -> Document {
    let mut document = Document::new("PubMed", &result.query);
    document.paragraph(counts(result.articles.len(), result.total, result.retrieved));
    document.warnings(&result.warnings);
    if !result.articles.is_empty() {
        let shown = || result.articles.iter().take(MOST_ROWS);
        let columns = vec![
            full_column("PMID", shown(), |own| own.pmid.clone()),
            column("Title", shown().map(|own| own.title.clone()), |own| own),
            full_column("Source", shown(), source),
        ];
        document.table(Table::of_columns("Articles, the best match first", columns).of_words());
    }
    document.note(result.notice);
    document
}
