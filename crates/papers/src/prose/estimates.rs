//! Medians, survival rates and hazard ratios in one sentence.

use super::results::NOT_MAIN;
use super::{arms, endpoints};
use crate::pattern::Pattern;
use crate::result::{Arm, Finding, Measure, Source};
use crate::text::number;
use itertools::Itertools;
use regex::Captures;
use std::ops::Range;

static LEVEL: Pattern = Pattern::new(
    r"(\d\d(?:\.\d+)?) ?(?:%|percent) ?(?:{{ci_kind}} )?\(?{{ci}}|{{ci}},? ?(\d\d) ?%",
);
static INTERVAL: Pattern = Pattern::new(
    r"(?:(?:\d\d(?:\.\d+)? ?(?:%|percent) ?(?:{{ci_kind}} )?)?\b{{ci}}s?(?: ?[(\[]CI[)\]])?(?: ?95 ?%)?[ ,:;=(\[]*(?:of |from )?|(?<other>(?:{{range}}|{{iqr}})[ ,:]*)|[(\[])(?<lower>\d*\.?\d+|{{not_reached}})(?: ?%| {{time_unit}})? ?(?:-|to|,|;) ?(?<upper>\d*\.?\d+|{{not_reached}})(?: ?%| {{time_unit}})?",
);

impl Finding {
    pub(crate) fn new(
        measure: Measure,
        endpoint: Option<&str>,
        estimate: Option<f64>,
        source: Source,
    ) -> Self {
        let endpoint = endpoint.map(str::to_owned);
        let (arm, lower, upper, level, time, unit) = (None, None, None, None, None, None);
        Self {
            endpoint,
            measure,
            arm,
            estimate,
            lower,
            upper,
            level,
            time,
            unit,
            is_main: true,
            source,
        }
    }

    /// Whether its interval holds its estimate, and all are of a possible size.
    pub(crate) fn is_coherent(&self) -> bool {
        let numbers = [self.lower, self.estimate, self.upper].into_iter().flatten().collect_vec();
        let most = if self.measure == Measure::SurvivalRate { 1.0 } else { f64::MAX };
        numbers.is_sorted() && numbers.iter().all(|own| (0.0..=most).contains(own))
    }

    /// The same, with the first confidence interval in `text` if that holds the estimate.
    pub(crate) fn with_interval(self, text: &str, usual_level: Option<f64>) -> Self {
        let Some(found) = INTERVAL.first(text).filter(|own| own.name("other").is_none()) else {
            return self;
        };
        let scaled =
            |own: f64| if self.measure == Measure::SurvivalRate { share(own) } else { own };
        let [lower, upper] = ["lower", "upper"].map(|name| number(&found[name]).map(scaled));
        let bounded =
            Self { lower, upper, level: level(&found[0]).or(usual_level), ..self.clone() };
        let is_one_sided = self.measure == Measure::HazardRatio && lower == Some(0.0);
        if bounded.is_coherent() && !is_one_sided { bounded } else { self }
    }
}

/// A percentage as a share, without the rounding error of dividing by 100.
pub fn share(percent: f64) -> f64 {
    (percent * 1e6).round() / 1e8
}

/// The level of the first confidence interval that some text names.
pub fn level(text: &str) -> Option<f64> {
    let found = LEVEL.first(text)?;
    number(found.get(1).or(found.get(2))?.as_str()).map(share)
}

/// The first unit of time in some text.
pub fn unit(text: &str) -> Option<String> {
    static UNIT: Pattern = Pattern::new(r"(?:\b|\d)({{time_unit}})\b");
    let first = UNIT.first(text)?[1].to_lowercase().chars().next()?;
    ["days", "weeks", "months", "years"]
        .into_iter()
        .find(|own| own.starts_with(first))
        .map(Into::into)
}

/// The text with each match made blank, so that every other byte keeps its place.
fn blanked(text: &str, pattern: &Pattern) -> String {
    pattern.replaced(text, |found: &Captures| " ".repeat(found[0].len()))
}

/// A sentence in plain form.
pub struct Sentence<'a> {
    pub text: &'a str,
    /// The endpoint that its paragraph last spoke of.
    pub topic: Option<&'static str>,
    pub source: Source,
    pub arms: &'a [Arm],
}

static RATIO: Pattern = Pattern::new(
    r"{{hazard_ratio}}(?<gap>(?:[^\d;]|[\pL-]\d+\pL?\b){0,90}?)(?:\(95% ?CI\)[^\d]{0,8})?(?<estimate>\d{0,2}\.\d+)",
);

impl Sentence<'_> {
    pub fn hazard_ratios(&self) -> Vec<Finding> {
        static NOT_ITS: Pattern = Pattern::new(r"\bp(?:-value)? ?[=<>≤]|{{ci}}\b");
        static WHOLE: Pattern = Pattern::new("{{whole_trial}}");
        static MARGIN: Pattern = Pattern::new(r"\b(?:margin|threshold|boundary)\b");
        let mut last_end = 0;
        let read = |found: Captures| {
            let (gap, estimate) = (&found["gap"], found.name("estimate")?);
            let clause = std::mem::replace(&mut last_end, estimate.end())..estimate.start();
            let (words, start) = (&self.text[clause.clone()], found.get_match().start());
            let rest = &self.text[estimate.end()..];
            let is_near = INTERVAL.find(rest).is_some_and(|own| own.start() <= 16);
            let finding = Finding {
                arm: arms::numerator(gap, self.arms).map(|arm| self.arms[arm].name.clone()),
                is_main: !NOT_MAIN.is_in(if WHOLE.is_in(words) { words } else { self.text }),
                ..Finding::new(
                    Measure::HazardRatio,
                    endpoints::of_ratio(self.text, clause, start, self.topic),
                    number(estimate.as_str()),
                    self.source.clone(),
                )
            };
            let finding = finding.with_interval(if is_near { rest } else { "" }, level(self.text));
            let is_planned = finding.lower.is_none() && MARGIN.is_in(self.text);
            (!is_planned && !NOT_ITS.is_in(gap) && !rest.starts_with('%')).then_some(finding)
        };
        RATIO.all(self.text).filter_map(read).collect()
    }

    /// The values of one clause, each with the interval that follows it and its arm.
    fn values(&self, clause: Range<usize>, kind: &Finding) -> Vec<Finding> {
        static ASIDE: Pattern = Pattern::new(
            r"\b(?:p|n|log-rank p)(?:[- ]value)? ?[=<>≤] ?[\d.]+|\b(?:fig(?:ure)?s?\.?|tables?|arms?|groups?) \d+|\b(?:by|at|after|of|within|every) \d[\d.]*[- ]{{time_unit}} (?:of )?follow|\b(?:by|at|within|every) \d[\d.]*[- ]{{time_unit}}|(?:\b(?:more|greater) than |> ?)\d[\d.]*|\((?:absolute )?difference[^)]*|(?:difference|improvement|increase|gain|benefit)[^\d]{1,40}[\d.]+|\d+ ?% ?{{ci}}[^)\]]*",
        );
        static VALUE: Pattern = Pattern::new(
            r"(?:^|[ (\[:=])(?<value>\d+(?:\.\d+)?|not (?:yet )?reached|(?-i:NR))(?: ?(?<unit>%|{{time_unit}}\b)|(?<next>[ ()\[\]]*(?:,|;|and\b|vs\b|versus\b|v\b|compared\b|in\b|with\b|for\b|\.$|$)))",
        );
        let text = &self.text[clause.clone()];
        let bare = blanked(&blanked(&blanked(text, &RATIO), &INTERVAL), &ASIDE);
        let is_rate = kind.measure == Measure::SurvivalRate;
        let is_its_unit =
            |own: &Captures| own.name("unit").map(|unit| (unit.as_str() == "%") == is_rate);
        let found = VALUE.all(&bare).filter(|own| is_its_unit(own) != Some(false)).collect_vec();
        let stated = found.iter().find_map(|own| own.name("unit")).map(|own| own.as_str());
        if stated.is_none() {
            return Vec::new();
        }
        let values = found.iter().filter_map(|own| own.name("value")).collect_vec();
        let places = values.iter().map(|own| clause.start + own.start()).collect_vec();
        let owners = arms::owners(self.text, clause, &places, self.arms);
        let finding = |(place, value): (usize, &regex::Match)| {
            let rest =
                &text[value.end()..values.get(place + 1).map_or(text.len(), |next| next.start())];
            let rest = &rest[..RATIO.find(rest).map_or(rest.len(), |ratio| ratio.start())];
            let own_unit = found[place].name("unit").map(|own| own.as_str()).or(stated);
            let finding = Finding {
                estimate: number(value.as_str()).map(|own| if is_rate { share(own) } else { own }),
                arm: owners.as_ref().map(|owners| self.arms[owners[place]].name.clone()),
                unit: kind.unit.clone().or(own_unit.and_then(unit)),
                ..kind.clone()
            };
            finding.with_interval(rest, level(self.text))
        };
        values.iter().enumerate().map(finding).filter(Finding::is_coherent).collect()
    }

    /// A clause runs from "median" or "2-year" to the next of them, and must name one endpoint at
    /// its start.
    pub fn medians_and_rates(&self) -> Vec<Finding> {
        static OPENING: Pattern = Pattern::new(
            r"\bmedians?\b|\b(?-i:m(?:OS|PFS|TTP)|MST)\b|(?<several>\d-,? (?:and )?(?:\d-,? (?:and )?)*)?\b(?<time>\d+)[- ](?<unit>year|month)\b",
        );
        static NO_ENDPOINT: Pattern = Pattern::new(
            r"follow|mortality|\bage\b|\bdose|cycles|\bnumber|treatment duration|duration of (?:treatment|therapy)",
        );
        let mentions = endpoints::mentions(self.text);
        let openings = OPENING.all(self.text).collect_vec();
        let mut findings = Vec::new();
        for (place, opening) in openings.iter().enumerate() {
            let span = opening.get_match().range();
            let end =
                openings.get(place + 1).map_or(self.text.len(), |own| own.get_match().start());
            let digits = self.text[span.end..end].find(|c: char| c.is_ascii_digit());
            let lead = span.start..digits.map_or(end, |at| span.end + at);
            let named = mentions.iter().filter(|own| lead.contains(&own.0.start)).collect_vec();
            let earlier =
                mentions.iter().rfind(|own| own.0.end <= span.start).filter(|_| lead.len() < 24);
            let Some(endpoint) = named.first().copied().or(earlier) else { continue };
            let is_several =
                named.iter().any(|own| own.1 != endpoint.1) || opening.name("several").is_some();
            if is_several || NO_ENDPOINT.is_in(&self.text[lead.clone()]) {
                continue;
            }
            let other = mentions.iter().find(|own| own.0.start >= lead.end && own.1 != endpoint.1);
            let end = other.map_or(end, |own| own.0.start.min(end));
            let time = opening.name("time").and_then(|own| number(own.as_str()));
            let measure = if time.is_some() { Measure::SurvivalRate } else { Measure::Median };
            let unit = opening.name("unit").and_then(|own| unit(own.as_str()));
            let kind = Finding {
                time,
                unit,
                is_main: !NOT_MAIN.is_in(self.text),
                ..Finding::new(measure, Some(endpoint.1), None, self.source.clone())
            };
            findings.extend(self.values(span.end..end, &kind));
        }
        findings
    }
}
