//! The ClinicalTrials.gov API, version 2.

use crate::access::Line;
use crate::{Access, Error, Service};
use equipoise_records::{Filter, Record, api};
use equipoise_trial::{Problem, When};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

/// The service allows 1,000, but whole records with results make such a page very large.
const PAGE_SIZE: usize = 200;

/// Which studies are asked for.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Words anywhere in the record, in the service's own query language.
    pub words: Option<String>,
    pub filter: Filter,
    /// Only those updated on or after this day.
    pub updated_from: Option<When>,
}

/// One page of studies. An empty page is not the end: only the lack of a token is.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub studies: Vec<Value>,
    pub next_page_token: Option<String>,
    /// On the first page alone.
    pub total_count: Option<u64>,
}

/// A value as the service's enumerations write it.
fn constant(value: impl serde::Serialize) -> String {
    equipoise_trial::wording::name_of(value).unwrap_or_default().to_uppercase().replace('-', "_")
}

/// A range of days with one end or both.
fn range(area: &str, from: Option<When>, to: Option<When>) -> Option<String> {
    from.or(to)?;
    let from = from.map_or("MIN".to_owned(), |from| from.first().to_string());
    let to = to.map_or("MAX".to_owned(), |to| to.last().to_string());
    Some(format!("AREA[{area}]RANGE[{from},{to}]"))
}

impl Query {
    /// The parameters that state it. There is no `filter.phase`: that goes in `filter.advanced`.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let filter = &self.filter;
        let phase = |number| match number {
            0 => "AREA[Phase]EARLY_PHASE1".to_owned(),
            _ => format!("AREA[Phase]PHASE{number}"),
        };
        let phases = filter.phases().into_iter().map(phase).collect_vec();
        let advanced = [
            match phases.as_slice() {
                [] | [_] => phases.first().cloned(),
                _ => Some(format!("({})", phases.join(" OR "))),
            },
            filter.kind.map(|kind| format!("AREA[StudyType]{}", constant(kind))),
            range("StartDate", filter.started_from, filter.started_to),
            range("LastUpdatePostDate", self.updated_from, None),
        ];
        let statuses = filter.status.iter().map(constant).sorted().dedup().join(",");
        let parameters = [
            ("query.term", self.words.clone()),
            ("query.cond", filter.condition.clone()),
            ("query.intr", filter.intervention.clone()),
            ("query.lead", filter.sponsor.clone()),
            ("filter.overallStatus", Some(statuses)),
            ("filter.advanced", Some(advanced.into_iter().flatten().join(" AND "))),
        ];
        let stated = parameters.into_iter().filter_map(|(name, value)| Some((name, value?)));
        stated.filter(|(_, value)| !value.trim().is_empty()).collect()
    }
}

/// A client of the registry.
pub struct Ctgov(Line);

impl Ctgov {
    pub fn new(access: &Access) -> Result<Self, Problem> {
        access.line(Service::Ctgov).map(Self)
    }

    /// The day up to which the service holds the registry's updates, if it says.
    pub fn data_date(&self) -> Result<Option<When>, Error> {
        let version: Value = match self.0.live("/version", &[]) {
            Err(Error::Refused { status: 404, .. }) => return Ok(None),
            reply => self.0.json(&reply?)?,
        };
        Ok(version["dataTimestamp"].as_str().and_then(|stamp| stamp.get(..10)?.parse().ok()))
    }

    /// The first page, or the one that `token` names.
    pub fn page(&self, query: &Query, token: Option<&str>) -> Result<Page, Error> {
        let mut parameters = query.parameters();
        parameters.extend([("pageSize", PAGE_SIZE.to_string()), ("countTotal", "true".into())]);
        parameters.extend(token.map(|token| ("pageToken", token.to_owned())));
        let mut page: Page = self.0.json(&self.0.live("/studies", &parameters)?)?;
        page.next_page_token.take_if(|next| next.is_empty());
        match page.next_page_token.as_deref() {
            next @ Some(_) if next == token => Err(self.0.odd("a page names itself as the next")),
            _ => Ok(page),
        }
    }

    /// The study that has, or once had, this NCT number.
    pub fn study(&self, id: &str) -> Result<Option<Record>, Error> {
        let record = |study: Value| api::read(study).map_err(|problem| self.0.odd(problem.cause));
        let direct = self.0.kept(&format!("/studies/{id}"), &[], |own| record(self.0.json(own)?));
        match direct {
            Ok((record, _)) => return Ok(Some(record)),
            // A former number is redirected or unknown here, but a search of the ids finds it.
            Err(Error::Refused { status: 301 | 302 | 307 | 308 | 404, .. } | Error::Input(_)) => {}
            Err(error) => return Err(error),
        }
        let found = self.0.kept("/studies", &[("query.id", id.to_owned())], |reply| {
            let studies = self.0.json::<Page>(reply)?.studies.into_iter();
            Ok(studies.flat_map(record).find(|own| own.answers_to(id)))
        });
        Ok(found?.0)
    }
}
