//! A line of the flattened corpus: the design at the top level, and hindsight in `post_hoc`.

use crate::draft::{Draft, arm, count, yes};
use crate::json::{Word, not_json, shapes, texts, typed};
use crate::{Labels, Record, Results, Split, StopReason};
use equipoise_trial::{Intervention, Outcome, Problem};
use serde_json::Value;

shapes! { "snake_case";
    Line {
        nct_id: Word, snapshot: Word, title: Word, official_title: Word, summary: Word,
        study_type: Word, phase: Word, allocation: Word, model: Word, masking: Word, purpose: Word,
        n_arms: Word, arm_types: Vec<Word>, sponsor: Word, sponsor_class: Word, has_dmc: Word,
        conditions: Vec<Word>, condition_mesh: Vec<Word>, interventions: Vec<Treatment>,
        primary_outcomes: Vec<Word>, sex: Word, min_age: Word, max_age: Word,
        healthy_volunteers: Word, criteria: Word, start_date: Word, first_submitted: Word,
        at_snapshot: State, post_hoc: State, labels: Option<Given>, split: Option<Split>,
        corpus: Option<Word>
    }
    Treatment { r#type: Word, name: Word, description: Word }
    State {
        status: Word, why_stopped: Word, stop_date: Word, enrollment: Word, enrollment_type: Word,
        completion_date: Word, primary_completion_date: Word, n_sites: Word,
        primary_p_values: Vec<Word>, primary_non_inferiority: bool, sae_affected: Word,
        sae_at_risk: Word, flow_started: Word, flow_completed: Word
    }
    Given {
        stopped: Word, stop_reason_rule: Option<StopReason>, stopped_by_2022_11: Word,
        sae_rate: Option<f64>, dropout_rate: Option<f64>, primary_significant: Word
    }
}

/// The most arms that a bare count may stand for.
const MOST_ARMS: u32 = 200;

/// Reads one line.
pub fn read(line: &str) -> Result<Record, Problem> {
    from_json(serde_json::from_str(line).map_err(|error| not_json(&error))?)
}

pub(crate) fn from_json(value: Value) -> Result<Record, Problem> {
    let has_label = |name: &str| value.get("labels").is_some_and(|own| own.get(name).is_some());
    let is_of_finished = has_label("sae_rate") && !has_label("stopped");
    let line: Line = typed(value)?;
    let mut draft =
        Draft::new("nct_id", &line.nct_id, format!("corpus {}", &*line.snapshot).trim())?;
    design(&mut draft, &line);
    draft.record.registration.as_of = draft.when("snapshot", &line.snapshot);
    draft.record.registration.start = draft.when("start", &line.start_date);
    draft.record.registration.first_submitted = draft.when("submission", &line.first_submitted);
    state(&mut draft, &line.at_snapshot);
    state(&mut draft, &line.post_hoc);

    let mut record = draft.labelled();
    if let Some(given) = &line.labels {
        let flag = |word: &Word| count(word).map(|count| count > 0).or_else(|| yes(word));
        record.labels = Labels {
            stopped: flag(&given.stopped),
            stop_reason: given.stop_reason_rule,
            stopped_later: flag(&given.stopped_by_2022_11),
            sae_rate: given.sae_rate,
            dropout_rate: given.dropout_rate,
            primary_significant: flag(&given.primary_significant),
            ..Labels::default()
        };
    }
    record.labels.split = line.split;
    // A case that was picked out of a file names it in `corpus`.
    record.labels.selected_on_outcome = is_of_finished || line.corpus.is_some();
    Ok(record)
}

fn design(draft: &mut Draft, line: &Line) {
    draft.phase(&line.phase);
    draft.masking(&line.masking);
    draft.kinds(&line.allocation, &line.model, &line.purpose);
    draft.record.description.study.kind = draft.word("study type", &line.study_type);
    draft.record.description.study.sponsor_class = draft.word("sponsor class", &line.sponsor_class);
    draft.record.description.eligibility.sex = draft.word("sex", &line.sex);
    draft.record.description.eligibility.min_age = draft.age("least age", &line.min_age);
    draft.record.description.eligibility.max_age = draft.age("greatest age", &line.max_age);
    for own in &line.interventions {
        let name = own.name.strip_prefix(&format!("{}: ", &*own.r#type)).unwrap_or(&own.name);
        let intervention = Intervention {
            name: name.trim().to_owned(),
            kind: draft.word("intervention type", &own.r#type),
            description: own.description.text(),
            ..Intervention::default()
        };
        draft.record.description.interventions.push(intervention);
    }

    let own = &mut draft.record.description;
    own.title = line.title.text();
    own.conditions = texts(&line.conditions);
    let arms = count(&line.n_arms).unwrap_or_default().min(MOST_ARMS) as usize;
    let kind = |i: usize| line.arm_types.get(i).map_or("", |kind| kind);
    let arms = 0..arms.max(line.arm_types.len());
    own.arms = arms.map(|i| arm(&format!("Arm {}", i + 1), kind(i), None)).collect();
    let outcomes = texts(&line.primary_outcomes).into_iter();
    own.outcomes = outcomes.map(|measure| Outcome { measure, ..Outcome::default() }).collect();
    own.study.official_title = line.official_title.text();
    own.study.summary = line.summary.text();
    own.study.sponsor = line.sponsor.text();
    own.study.monitoring_committee = yes(&line.has_dmc);
    own.study.disease_terms = texts(&line.condition_mesh);
    own.eligibility.healthy_volunteers = yes(&line.healthy_volunteers);
    own.eligibility.criteria = line.criteria.text();
}

/// Lays a later state of the trial over what is known so far.
fn state(draft: &mut Draft, state: &State) {
    let status = draft.word("status", &state.status);
    let stop = draft.when("stop date", &state.stop_date);
    let completion = draft.when("completion", &state.completion_date);
    let primary = draft.when("primary completion", &state.primary_completion_date);
    let own = &mut draft.record.registration;
    if stop.is_some() {
        // The dates so far were the plan's.
        (own.primary_completion, own.completion) = (None, None);
    }
    own.status = status.or(own.status);
    own.as_of = stop.max(own.as_of);
    own.why_stopped = state.why_stopped.text().or(own.why_stopped.take());
    own.completion = completion.or(own.completion);
    own.primary_completion = primary.or(own.primary_completion);
    own.sites = count(&state.n_sites).filter(|&sites| sites > 0).or(own.sites);
    draft.enrolment(&state.enrollment, &state.enrollment_type);

    let results = Results {
        started: count(&state.flow_started),
        completed: count(&state.flow_completed),
        serious_affected: count(&state.sae_affected),
        serious_at_risk: count(&state.sae_at_risk),
        primary_p_values: texts(&state.primary_p_values),
        noninferiority: state.primary_non_inferiority,
        outcomes: Vec::new(),
    };
    if results != Results::default() {
        draft.record.results = Some(results);
    }
}
