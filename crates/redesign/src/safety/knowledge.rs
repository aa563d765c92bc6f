//! What is known of a trial's treatments: from their labels, the literature, the trial's own
//! reason for stopping, and their class.

use crate::Source;
use crate::profile::{Profile, is_active, name_words};
use crate::tables::{Hazard, TABLES, WORDS, finds, normal, words};
use equipoise_protocols::Passage;
use equipoise_records::Document;
use equipoise_records::fda::{DrugLabel, Section};
use equipoise_review::{Pattern, is_denied};
use equipoise_services::pubmed::Article;
use equipoise_trial::{Description, Intervention};
use itertools::{Itertools, chain};

const LONGEST_QUOTE: usize = 400;
/// The first of `label_sections` are contraindications and the boxed warning, and the next two are
/// other warnings.
const GRAVE: usize = 2;
const WARNINGS: usize = 4;

/// A warning's heading, in a label whose subsections are run together.
static HEADING: Pattern = Pattern::new(r"5\.\d+ ((?:[A-Z]\S* |and |of |in |with ){1,5})");

/// How a hazard is known, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Strength {
    /// A contraindication, or the title of a boxed warning.
    Grave,
    /// The trial stopped for it.
    Seen,
    /// A warning has it for a heading.
    Warned,
    /// Drugs of this class are known for it.
    OfClass,
    Mentioned,
}

#[derive(Clone, Debug)]
pub struct Known {
    pub hazard: &'static Hazard,
    pub strength: Strength,
    pub source: Source,
}

/// A sentence or a heading of a label.
struct Statement {
    /// Its section's place in `label_sections`.
    rank: usize,
    is_heading: bool,
    normal: String,
    source: Source,
}

pub struct Knowledge<'a> {
    /// The labels of the trial's drugs.
    pub labels: Vec<&'a DrugLabel>,
    /// The treatments that have none.
    pub unlabelled: Vec<String>,
    /// Each hazard once, by the gravest way in which it is known.
    pub known: Vec<Known>,
    statements: Vec<Statement>,
}

/// The words by which the labels of a trial's drugs are looked for.
pub fn label_names(trial: &Description) -> Vec<String> {
    let active = trial.interventions.iter().filter(|own| is_active(own));
    let names = active.flat_map(|own| chain([&own.name], &own.other_names));
    // The spelling is the trial's own, which normalising would change.
    let tokens = names.flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
    tokens
        .filter(|own| !name_words(own).is_empty())
        .map(str::to_lowercase)
        .unique()
        .take(40)
        .collect()
}

pub fn label_name(label: &DrugLabel) -> String {
    let names = DrugLabel { sections: Vec::new(), ..label.clone() };
    format!("The label of {}", equipoise_registry::citation(&Document::Label(names)))
}

fn names_of(label: &DrugLabel) -> impl Iterator<Item = Vec<String>> {
    let names = chain(&label.generic_names, &label.brand_names).map(|name| name_words(name));
    names.filter(|words| !words.is_empty())
}

/// Whether a treatment has every word of one of a label's names.
pub fn is_of(label: &DrugLabel, treatment: &Intervention) -> bool {
    let own = chain([&treatment.name], &treatment.other_names).flat_map(|name| name_words(name));
    let own = own.collect_vec();
    names_of(label).any(|name| name.iter().all(|word| own.contains(word)))
}

fn quoted(name: String, text: &str) -> Source {
    let quote = text[..text.floor_char_boundary(LONGEST_QUOTE)].to_owned();
    Source { name, url: None, quote: Some(quote) }
}

pub fn sentences(text: &str) -> Vec<String> {
    let passages = text.lines().map(|line| Passage { text: line.to_owned(), ..Passage::default() });
    passages.flat_map(|own| own.sentences().into_iter().map(str::to_owned).collect_vec()).collect()
}

fn statements(name: &str, section: &Section, is_first: bool) -> Vec<Statement> {
    let Some(rank) = WORDS.label_sections.iter().position(|own| section.kind.contains(own)) else {
        return Vec::new();
    };
    let statement = |text: &str, is_heading| Statement {
        rank,
        is_heading,
        normal: normal(text).trim_start_matches(|c: char| !c.is_alphabetic()).trim().to_owned(),
        source: quoted(format!("{name}: {}", section.kind), text),
    };
    let prose = sentences(&section.text).into_iter().enumerate().map(|(at, own)| {
        // The contraindications are listed first, and only then explained.
        statement(&own, (rank == 0 && is_first) || (rank == 1 && at == 0))
    });
    let run_in = HEADING.each(&section.text).map(|own| own.as_str());
    let headings = section.title.as_deref().into_iter().chain(run_in).filter(|_| rank < WARNINGS);
    prose.chain(headings.map(|own| statement(own, true))).collect()
}

impl<'a> Knowledge<'a> {
    /// `labels` may hold those of other drugs too.
    pub fn of(
        trial: &Profile,
        labels: &'a [DrugLabel],
        articles: &[Article],
        why_stopped: Option<&str>,
    ) -> Self {
        let active = trial.trial.interventions.iter().filter(|own| is_active(own)).collect_vec();
        let labels = labels.iter().filter(|label| active.iter().any(|own| is_of(label, own)));
        let labels = labels.unique_by(|own| &own.set_id).collect_vec();
        // A label that has no warnings has been cut short, and clears nothing.
        let whole =
            labels.iter().filter(|own| own.sections.iter().any(|it| it.kind.contains("warning")));
        let is_covered = |own: &Intervention| {
            let its = whole.clone().filter(|label| is_of(label, own));
            let names = its.flat_map(|label| names_of(label).flatten()).collect_vec();
            !names.is_empty() && name_words(&own.name).iter().all(|word| names.contains(word))
        };
        let mut unlabelled = active
            .iter()
            .filter(|own| !is_covered(own))
            .map(|own| own.name.clone())
            .unique()
            .collect_vec();
        unlabelled
            .extend(active.is_empty().then(|| "the treatment, which is not named".to_owned()));
        let statements = labels.iter().flat_map(|label| {
            let name = label_name(label);
            let sections = label.sections.iter().chunk_by(|own| &own.kind);
            let each = sections.into_iter().flat_map(|own| own.1.enumerate());
            each.flat_map(|(at, own)| statements(&name, own, at == 0)).collect_vec()
        });
        let statements = statements.sorted_by_key(|own| own.rank).collect();
        let mut own = Self { labels, unlabelled, known: Vec::new(), statements };
        let known =
            TABLES.hazard.iter().filter_map(|it| own.weigh(it, trial, articles, why_stopped));
        own.known = known.sorted_by_key(|own| own.strength).collect();
        own
    }

    fn weigh(
        &self,
        hazard: &'static Hazard,
        trial: &Profile,
        articles: &[Article],
        why_stopped: Option<&str>,
    ) -> Option<Known> {
        let affirms = |text: &str| hazard.warning.all_in(text).any(|span| !is_denied(text, span));
        let told = self.statements.iter().filter(|own| match own.rank < WARNINGS {
            true => hazard.warning.is_in(&own.normal),
            false => affirms(&own.normal),
        });
        let labelled = told.map(|own| {
            let strength = match own.is_heading {
                true if own.rank < GRAVE => Strength::Grave,
                true => Strength::Warned,
                false => Strength::Mentioned,
            };
            (strength, own.source.clone())
        });
        let seen = why_stopped.filter(|why| affirms(&normal(why)));
        let seen =
            seen.map(|why| (Strength::Seen, quoted("The trial's reason for stopping".into(), why)));
        let of_class = finds(&hazard.drugs, &trial.treatments).then(|| {
            let name =
                "A model-written list of what each class of treatment is known for".to_owned();
            (Strength::OfClass, Source { name, url: None, quote: None })
        });
        let published = articles.iter().find_map(|article| {
            let said = sentences(article.summary.as_ref()?)
                .into_iter()
                .find(|own| affirms(&normal(own)))?;
            Some((Strength::Mentioned, quoted(format!("PMID {}", article.pmid), &said)))
        });
        let all = chain!(labelled, seen, published, of_class).collect_vec();
        let strength = all.iter().map(|own| own.0).min()?;
        // Words that were retrieved are a better reason than a list of classes.
        let cited = all.into_iter().min_by_key(|own| (own.1.quote.is_none(), own.0))?;
        Some(Known { hazard, strength, source: cited.1 })
    }

    /// Whether every treatment's label was read.
    pub fn is_complete(&self) -> bool {
        self.unlabelled.is_empty()
    }

    /// A known hazard that a normalised criterion guards against.
    pub fn guarded_by(&self, criterion: &str) -> Option<&Known> {
        let guarded = self.known.iter().filter(|own| own.hazard.guard.is_in(criterion));
        // The table has the more particular hazards first.
        let place = |own: &Known| TABLES.hazard.iter().position(|it| it.id == own.hazard.id);
        guarded.min_by_key(|own| (own.source.quote.is_none(), place(own)))
    }

    /// A sentence of a label that has one of a normalised criterion's own words.
    pub fn mention_of(&self, criterion: &str) -> Option<&Source> {
        let is_telling = |word: &&str| {
            word.len() > 4 && !TABLES.common.0.contains(*word) && !WORDS.idle.0.contains(*word)
        };
        let own = words(criterion).filter(is_telling).collect_vec();
        let mut all = self.statements.iter();
        all.find(|it| words(&it.normal).any(|word| own.contains(&word))).map(|own| &own.source)
    }
}
