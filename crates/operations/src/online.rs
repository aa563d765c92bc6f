//! What `--online` asks of openFDA and PubMed.

use crate::{Context, Error};
use equipoise_records::Record;
use equipoise_registry::Store;
use equipoise_review::drugs;
use equipoise_services::openfda::{Collection, OpenFda};
use equipoise_services::pubmed::{Pubmed, PubmedFound};
use equipoise_trial::Problem;

const MOST_LETTERS: usize = 2000;
const MOST_ARTICLES: usize = 5;

fn add(
    store: &mut Store,
    collection: Collection,
    words: &str,
    most: usize,
    context: &Context,
) -> Result<(), Error> {
    let found =
        OpenFda::new(&context.access(false))?.find(collection, &collection.search(words), most)?;
    store.put(found.documents.into_iter().map(Into::into))?;
    Ok(())
}

/// Adds the labels that the store lacks.
pub fn labels(store: &mut Store, names: &[String], context: &Context) -> Result<(), Error> {
    for name in names {
        if store.label(name)?.is_none() {
            add(store, Collection::Labels, name, 3, context)?;
        }
    }
    Ok(())
}

/// Adds a trial's labels, and FDA's letters if the store has none.
pub fn fetch(store: &mut Store, record: &Record, context: &Context) -> Result<(), Error> {
    labels(store, &drugs(&record.description), context)?;
    match store.contents()?.letters {
        0 => add(store, Collection::Letters, "", MOST_LETTERS, context),
        _ => Ok(()),
    }
}

/// Reports of the harms of a trial's drugs. `None` if it names no drug.
pub fn harms(record: &Record, context: &Context) -> Result<Option<PubmedFound>, Error> {
    let names = Some(drugs(&record.description).join(" OR ")).filter(|own| !own.is_empty());
    let query = names.map(|names| format!("({names}) AND (adverse effects[sh] OR toxicity[sh])"));
    Ok(query
        .map(|query| Pubmed::new(&context.access(false))?.find(&query, MOST_ARTICLES))
        .transpose()?)
}

/// Trials of the same drugs in the same disease.
pub fn literature(record: &Record, context: &Context) -> Result<PubmedFound, Error> {
    // PubMed wants every word, so "Adults with relapsed lymphoma (r/r NHL)" is cut to its disease.
    let disease = record.description.conditions.first().map(|own| {
        let own = own.split('(').next().unwrap_or(own);
        let own =
            own.split_once(" with ").filter(|own| own.0.ends_with('s')).map_or(own, |own| own.1);
        own.replace(|c: char| !c.is_alphanumeric() && c != '-', " ").trim().to_owned()
    });
    let terms = disease.into_iter().chain([drugs(&record.description).join(" OR ")]);
    let terms: String =
        terms.filter(|own| !own.is_empty()).map(|own| format!("({own}) AND ")).collect();
    if terms.is_empty() {
        let cause = "PubMed was not searched, as no disease or drug is named";
        return Err(Problem::value(cause, "Add `condition` to the trial file.").into());
    }
    let query = format!("{terms}clinical trial[pt]");
    Ok(Pubmed::new(&context.access(false))?.find(&query, MOST_ARTICLES)?)
}
