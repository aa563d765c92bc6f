//! The `clinical_results` of the legacy XML.

use crate::draft::{count, text, yes};
use crate::results::{is_total, rank, row, tests_a_margin, total};
use crate::xml::{all, prose, texts, unwrapped, word};
use crate::{Comparison, Group, Measured, Measurement, Results};
use roxmltree::Node;

const ANALYSED: &str = "analyzed_list/analyzed/count_list/count";
const CELLS: &str = "category_list/category/measurement_list/measurement";

fn group_id<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("group_id").unwrap_or_default()
}

/// The sum of an attribute over the cells of a section's groups, less any that is itself a sum.
fn sum(section: Node, cells: &[Node], name: &str) -> Option<u32> {
    let groups = all(section, "group_list/group");
    let is_sum = |id: &str| {
        groups.len() > 1 && groups.iter().any(|&g| group_id(g) == id && is_total(word(g, "title")))
    };
    let cells = cells.iter().filter(|&&cell| !is_sum(group_id(cell)));
    total(cells.filter_map(|cell| count(cell.attribute(name)?)))
}

pub fn read(posted: Node) -> Results {
    let reached = |name: &str| {
        let flow = *all(posted, "participant_flow").first()?;
        let milestones = all(*all(flow, "period_list/period").first()?, "milestone_list/milestone");
        let own = milestones.into_iter().find(|&own| word(own, "title").eq_ignore_ascii_case(name));
        sum(flow, &all(own?, "participants_list/participants"), "count")
    };
    let serious = |name: &str| {
        let section = *all(posted, "reported_events").first()?;
        let events = all(section, "serious_events/category_list/category/event_list/event");
        let own =
            events.into_iter().find(|&own| word(own, "sub_title").starts_with("Total, serious"));
        sum(section, &all(own?, "counts"), name)
    };
    let counts = Results {
        started: reached("started"),
        completed: reached("completed"),
        serious_affected: serious("subjects_affected"),
        serious_at_risk: serious("subjects_at_risk"),
        ..Results::default()
    };
    counts.with_outcomes(all(posted, "outcome_list/outcome").into_iter().map(one).collect())
}

fn patients(counts: &[Node], group: &str) -> Option<u32> {
    count(counts.iter().find(|&&cell| group_id(cell) == group)?.attribute("value")?)
}

fn one(outcome: Node) -> Measured {
    // The older form lists two measures, of which the first counts the patients.
    let older = all(outcome, "measure_list/measure");
    let measure = older.last().or(all(outcome, "measure").first()).copied().unwrap_or(outcome);
    let (counts, classes) = match older.as_slice() {
        [] => (all(measure, ANALYSED), all(measure, "class_list/class")),
        [_] => (Vec::new(), vec![measure]),
        [people, ..] => (all(*people, CELLS), vec![measure]),
    };
    let group = |own: Node| Group {
        id: group_id(own).to_owned(),
        title: prose(own, "title").unwrap_or_default(),
        patients: patients(&counts, group_id(own)),
    };
    let mut values = Vec::new();
    for class in classes {
        let visit = if older.is_empty() { word(class, "title") } else { "" };
        for category in all(class, "category_list/category") {
            let name = word(category, if older.is_empty() { "title" } else { "sub_title" });
            values.extend(all(category, "measurement_list/measurement").into_iter().map(|cell| {
                let [value, spread, lower, upper] =
                    ["value", "spread", "lower_limit", "upper_limit"]
                        .map(|name| cell.attribute(name).and_then(text));
                let (group, comment) = (group_id(cell).to_owned(), cell.text().and_then(unwrapped));
                let (row, patients) = (row(visit, name), patients(&all(class, ANALYSED), &group));
                Measurement { group, row, patients, value, spread, lower, upper, comment }
            }));
        }
    }
    Measured {
        measure: prose(outcome, "title").unwrap_or_default(),
        rank: rank(word(outcome, "type")),
        statistic: prose(measure, "param").map(|own| own.to_lowercase()),
        dispersion: prose(measure, "dispersion"),
        unit: prose(measure, "units"),
        time_frame: prose(outcome, "time_frame"),
        groups: all(outcome, "group_list/group").into_iter().map(group).collect(),
        values,
        analyses: all(outcome, "analysis_list/analysis").into_iter().map(comparison).collect(),
    }
}

fn comparison(analysis: Node) -> Comparison {
    Comparison {
        groups: texts(analysis, "group_id_list/group_id"),
        description: prose(analysis, "groups_desc"),
        method: prose(analysis, "method"),
        p_value: prose(analysis, "p_value"),
        parameter: prose(analysis, "param_type"),
        estimate: prose(analysis, "param_value"),
        lower: prose(analysis, "ci_lower_limit"),
        upper: prose(analysis, "ci_upper_limit"),
        level: prose(analysis, "ci_percent"),
        one_sided: word(analysis, "ci_n_sides").starts_with('1'),
        comments: [texts(analysis, "p_value_desc"), texts(analysis, "estimate_desc")].concat(),
        noninferiority: tests_a_margin(word(analysis, "non_inferiority_type"))
            || yes(word(analysis, "non_inferiority")) == Some(true),
    }
}
