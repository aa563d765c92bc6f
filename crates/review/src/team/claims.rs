//! A specialist's claims, and their checking against the trial and the sources.

use super::{Specialist, TeamFinding, TeamReport};
use crate::dossier::Pattern;
use crate::rules::CATALOGUE;
use crate::{Citation, Dossier, Evidence, Review, Severity};
use equipoise_llm::quote;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A shorter quote could stand anywhere.
const SHORTEST_QUOTE: usize = 12;
const MOST_FINDINGS: usize = 12;

/// The digits of a trial's, an application's or an article's number.
static REFERENCE: Pattern = Pattern::new(r"(?i:nct|a?nda|bla|pmid)[ :#]*(\d{4,})");
/// A number that is no phase and no part of a name.
static FIGURE: Pattern =
    Pattern::new(r"(?i:phase \d|[a-z]+-?\d+)|(?:[a-zA-Z]+ )?(\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)");
/// A size or a power, which only the design engine may give.
static STATISTIC: Pattern = Pattern::new(
    r"(\d+(?:,\d{3})*(?:\.\d+)?)(?: (?:more )?(?:patients|participants|subjects|events)|% power)",
);

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Claims {
    pub findings: Vec<Claim>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Claim {
    rule: String,
    severity: Severity,
    pub claim: String,
    quote: String,
    remedy: String,
    citations: Vec<Cited>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Cited {
    source: String,
    quote: String,
}

/// The source's own words for a quote.
fn located(source: &str, words: &str) -> Option<String> {
    let span = quote::locate(source, words).filter(|span| span.len() >= SHORTEST_QUOTE)?;
    Some(source[span].to_owned())
}

impl Claim {
    /// The finding, with the sources' own words; or why it is dropped.
    pub fn checked(
        &self,
        specialist: Specialist,
        dossier: &Dossier,
        review: &Review,
        report: &TeamReport,
    ) -> Result<TeamFinding, String> {
        let passages = dossier.text.sentences.chunk_by(|a, b| {
            (&a.evidence.place, a.evidence.page) == (&b.evidence.place, b.evidence.page)
        });
        let evidence = passages.into_iter().find_map(|passage| {
            let quote =
                located(&passage.iter().map(|own| &own.evidence.quote).join(" "), &self.quote)?;
            Some(Evidence { quote, ..passage[0].evidence.clone() })
        });
        let evidence = evidence.ok_or("Its quote is not in the trial's text.")?;
        let cite = |own: &Cited| {
            let source = report.sources.iter().find(|source| source.id == own.source.trim());
            let source = source
                .ok_or_else(|| format!("It cites {}, which was not retrieved.", own.source))?;
            let quote = located(&source.text, &own.quote)
                .ok_or_else(|| format!("Its citation is not in {}.", source.id))?;
            Ok(Citation {
                source: format!("{}: {}", source.id, source.call),
                quote,
                is_known: false,
            })
        };
        let citations: Vec<Citation> =
            self.citations.iter().map(cite).collect::<Result<_, String>>()?;
        let quoted = citations.iter().map(|own| &own.quote).chain([&evidence.quote]).join(" ; ");
        let rule = CATALOGUE.get(self.rule.trim()).map(|rule| rule.id.clone());
        let is_repeated = |own: &TeamFinding| {
            own.claim == self.claim
                || (rule.is_some() && own.rule == rule && own.evidence == evidence)
        };
        let cited = citations.iter().filter_map(|own| {
            report.sources.iter().find(|source| own.source.starts_with(&format!("{}:", source.id)))
        });
        let cited = cited.map(|source| &source.text).chain([&quoted]).join(" ");
        let words = format!("{} ; {}", self.claim, self.remedy);
        let mut references = REFERENCE.each(&words).map(|own| own.as_str());
        let numbers = FIGURE.all(&self.claim).chain(STATISTIC.all(&self.remedy));
        let mut numbers = numbers.filter_map(|own| Some(own.get(1)?.as_str()));
        let is_unquoted = |number: &&str| {
            number.replace(',', "").parse().is_ok_and(|own| !quote::states(&quoted, own))
        };
        let is_known = |id: &str| cited.contains(id) || dossier.record.id().contains(id);
        if let Some(id) = references.find(|id| !is_known(id)) {
            Err(format!("It names a record, {id}, that is in no source that it cites."))
        } else if let Some(number) = numbers.find(is_unquoted) {
            Err(format!("Its quotes do not hold the number {number}."))
        } else if report.findings.iter().any(is_repeated) {
            Err("It was claimed already.".to_owned())
        } else if review.findings.iter().any(|own| Some(&own.rule) == rule.as_ref()) {
            Err("The rules found it already.".to_owned())
        } else if report.findings.len() >= MOST_FINDINGS {
            Err(format!("At most {MOST_FINDINGS} are kept."))
        } else {
            let (claim, remedy) = (self.claim.clone(), self.remedy.clone());
            Ok(TeamFinding {
                specialist,
                rule,
                severity: self.severity,
                claim,
                evidence,
                remedy,
                citations,
            })
        }
    }
}
