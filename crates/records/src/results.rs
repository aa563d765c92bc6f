//! The results that a trial posted.

use equipoise_trial::Rank;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The results that a trial posted, with the counts summed over its groups.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Results {
    /// The patients who started the first period.
    pub started: Option<u32>,
    /// Those of them who completed it.
    pub completed: Option<u32>,
    /// The patients with a serious adverse event.
    pub serious_affected: Option<u32>,
    pub serious_at_risk: Option<u32>,
    /// The p-values of the primary analyses, as posted.
    pub primary_p_values: Vec<String>,
    /// Whether a primary analysis tested non-inferiority or equivalence.
    pub noninferiority: bool,
    pub outcomes: Vec<Measured>,
}

/// The results for one outcome.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Measured {
    pub measure: String,
    pub rank: Rank,
    /// Such as "median" or "count of participants".
    pub statistic: Option<String>,
    /// What `spread`, or `lower` and `upper`, are.
    pub dispersion: Option<String>,
    pub unit: Option<String>,
    pub time_frame: Option<String>,
    pub groups: Vec<Group>,
    pub values: Vec<Measurement>,
    pub analyses: Vec<Comparison>,
}

/// The patients that a value is for. Titles may be alike, so values name a group by its `id`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Group {
    pub id: String,
    pub title: String,
    pub patients: Option<u32>,
}

/// One posted value, as text. "NA" means only that none is available: `comment` says why.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Measurement {
    pub group: String,
    /// The visit or the category, where the outcome has several.
    pub row: Option<String>,
    /// Those analysed in this row, where the record gives a number apart from the group's.
    pub patients: Option<u32>,
    pub value: Option<String>,
    pub spread: Option<String>,
    pub lower: Option<String>,
    pub upper: Option<String>,
    pub comment: Option<String>,
}

/// One posted analysis, as text.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Comparison {
    pub groups: Vec<String>,
    /// What was compared, such as a subgroup or a visit.
    pub description: Option<String>,
    pub method: Option<String>,
    pub p_value: Option<String>,
    /// Such as "Hazard Ratio (HR)".
    pub parameter: Option<String>,
    pub estimate: Option<String>,
    pub lower: Option<String>,
    pub upper: Option<String>,
    /// The interval's level, in percent.
    pub level: Option<String>,
    pub one_sided: bool,
    /// On the p-value and the estimate.
    pub comments: Vec<String>,
    pub noninferiority: bool,
}

/// Whether a posted p-value is below 0.05, if it shows that either way.
fn is_significant(p: &str) -> Option<bool> {
    let p = p.trim().trim_start_matches(['p', 'P', ' ']);
    let number = p.trim_start_matches(['<', '>', '=', '≤', '≥', ' ']).replace(',', ".");
    let number = number.parse::<f64>().ok().filter(|p| (0.0..=1.0).contains(p))?;
    match p.chars().next() {
        Some('<' | '≤') => (number <= 0.05).then_some(true),
        Some('>' | '≥') => (number >= 0.05).then_some(false),
        _ => Some(number < 0.05),
    }
}

fn share(part: Option<u32>, whole: Option<u32>) -> Option<f64> {
    let (part, whole) = part.zip(whole).filter(|&(part, whole)| part <= whole && whole > 0)?;
    Some(f64::from(part) / f64::from(whole))
}

/// The sum over the groups, if there are any.
pub(crate) fn total(counts: impl IntoIterator<Item = u32>) -> Option<u32> {
    counts.into_iter().reduce(u32::saturating_add)
}

/// Whether a group is the sum of the others, which must not be counted again.
pub(crate) fn is_total(title: &str) -> bool {
    matches!(title.trim().to_lowercase().as_str(), "total" | "overall" | "all participants")
}

pub(crate) fn rank(kind: &str) -> Rank {
    match kind.trim().to_lowercase().as_str() {
        "primary" => Rank::Primary,
        "secondary" => Rank::Secondary,
        _ => Rank::Other,
    }
}

/// The name of a row of an outcome's table.
pub(crate) fn row(class: &str, category: &str) -> Option<String> {
    let names: Vec<String> = [class, category].into_iter().filter_map(crate::draft::text).collect();
    crate::draft::text(names.join(", "))
}

/// Whether a type of analysis is non-inferiority or equivalence.
pub(crate) fn tests_a_margin(kind: &str) -> bool {
    let kind = kind.to_lowercase();
    kind.starts_with("non") || kind.starts_with("equivalence")
}

impl Results {
    /// Takes the primary p-values from the outcomes.
    pub(crate) fn with_outcomes(self, outcomes: Vec<Measured>) -> Self {
        let primary = outcomes.iter().filter(|outcome| outcome.rank == Rank::Primary);
        let analyses = primary.flat_map(|outcome| &outcome.analyses);
        Self {
            noninferiority: analyses.clone().any(|analysis| analysis.noninferiority),
            primary_p_values: analyses.filter_map(|analysis| analysis.p_value.clone()).collect(),
            outcomes,
            ..self
        }
    }

    pub fn serious_rate(&self) -> Option<f64> {
        share(self.serious_affected, self.serious_at_risk)
    }

    pub fn dropout_rate(&self) -> Option<f64> {
        share(self.completed, self.started).map(|completed| 1.0 - completed)
    }

    /// The first hazard ratio that was posted for a primary outcome, in a test of superiority.
    pub fn hazard_ratio(&self) -> Option<f64> {
        let primary = self.outcomes.iter().filter(|outcome| outcome.rank == Rank::Primary);
        let is_ratio = |name: &String| {
            name.to_lowercase().starts_with("hazard ratio") && !name.contains("log")
        };
        let analyses =
            primary.flat_map(|outcome| &outcome.analyses).filter(|own| !own.noninferiority);
        let mut ratios = analyses.filter(|own| own.parameter.as_ref().is_some_and(is_ratio));
        ratios.find_map(|own| {
            own.estimate.as_ref()?.parse().ok().filter(|ratio| (0.01..100.0).contains(ratio))
        })
    }

    /// `None` for a test of non-inferiority, whose p-value may answer either question.
    pub fn primary_significant(&self) -> Option<bool> {
        let verdicts = self.primary_p_values.iter().filter_map(|p| is_significant(p));
        verdicts.max().filter(|_| !self.noninferiority)
    }
}

#[cfg(test)]
mod tests {
    use super::is_significant;

    #[test]
    fn a_bound_on_p_settles_only_its_own_side() {
        let verdicts = ["<0.05", "0.05", "p = .049", ">0.05", "<0.1", ">0.01", "NA"];
        let (yes, no) = (Some(true), Some(false));
        assert_eq!(verdicts.map(is_significant), [yes, no, yes, no, None, None, None]);
    }
}
