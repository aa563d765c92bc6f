//! The reports of a benchmark: what was generated, and how its runs scored.

use crate::registry::{clipped, many};
use crate::words::{capitalised, count, figure};
use equipoise_bench::{Comparison, Generated, Measure, RunScore, Scored};
use equipoise_report::{Axis, Document, Forest, ForestRow, Table};
use equipoise_trial::wording::series;
use itertools::{Itertools, chain};

const MOST_FAILURES: usize = 40;

pub fn generated(result: &Generated) -> Document {
    let folder = result.folder.display();
    let mut document =
        Document::new(format!("The {} suite", result.suite.name()), many(result.tasks, "task"));
    document.paragraph(format!(
        "The tasks are in {folder}/tasks. Their keys and the seed are in {folder}/keys, which no agent may see."
    ));
    document.list(&result.notes);
    document.paragraph(format!(
        "Next: equipoise bench run {folder} --agent builtin. The trivial baselines are {}.",
        series(&result.baselines)
    ));
    document
}

fn title(name: &str) -> String {
    let words = name.replace("task", "task ").replace("f1", "F1");
    capitalised(&match words.strip_prefix("deviation_at_") {
        Some(node) => format!("deviation at {node}"),
        None => words.replace('_', " "),
    })
}

fn find<'a>(scores: &'a [Measure], name: &str) -> Option<&'a Measure> {
    scores.iter().find(|own| own.name == name)
}

fn points(share: f64) -> String {
    format!("{:.1}", 100.0 * share).replace("-0.0", "0.0")
}

fn with_interval(own: Option<&Measure>) -> String {
    own.map_or("–".to_owned(), |own| {
        format!("{} ({} to {})", points(own.estimate), points(own.lower), points(own.upper))
    })
}

/// A row for each of some sets of scores, and a column for each name.
fn table<'a>(
    caption: &str,
    names: &[&String],
    rows: impl IntoIterator<Item = (String, &'a [Measure])>,
    cell: fn(Option<&Measure>) -> String,
) -> Table {
    let mut table = Table::new(caption, chain([String::new()], names.iter().map(|own| title(own))));
    for (label, scores) in rows {
        table.row(chain([label], names.iter().map(|name| cell(find(scores, name)))));
    }
    table
}

fn differences(document: &mut Document, caption: &str, names: &[&String], all: &[Comparison]) {
    let label = |own: &Comparison| match &*own.name {
        "Agents" => format!("{} less {}", own.first, own.second),
        name => format!("{name}: {} less {}", own.first, own.second),
    };
    if !all.is_empty() {
        let rows = all.iter().map(|own| (label(own), &own.differences[..]));
        document.table(table(caption, names, rows, with_interval));
    }
}

fn forest(result: &Scored, names: &[&String]) -> Forest {
    let rows = names.iter().flat_map(|name| {
        let agents = chain(&result.runs, &result.baselines).enumerate().filter_map(|(at, run)| {
            let own = find(&run.scores, name)?;
            Some(ForestRow {
                label: clipped(&run.name, 32),
                centre: Some([100.0 * own.estimate; 2]),
                interval: Some([100.0 * own.lower, 100.0 * own.upper]),
                text: with_interval(Some(own)),
                strong: at < result.runs.len(),
            })
        });
        chain([ForestRow { label: title(name), ..ForestRow::default() }], agents)
    });
    let caption = "Each run beside the trivial baselines".to_owned();
    Forest { caption, axis: Axis::new("Score, out of 100"), null: 0.0, rows: rows.collect() }
}

fn run(document: &mut Document, run: &RunScore, names: &[&String]) {
    document.heading(&run.name);
    let usage = run.usage.as_ref().map(|own| {
        let cost = own.cost.map(|cost| format!(", at a cost of {cost:.2}")).unwrap_or_default();
        format!(
            " It used {} tokens in and {} out{cost}.",
            count(own.input_tokens),
            count(own.output_tokens)
        )
    });
    let alike = run
        .consistency
        .map(|own| format!(" {}% of the tasks were marked alike in every repeat.", points(own)));
    document.paragraph(format!(
        "The agent {} answered {} of {}, in {:.0} seconds of work.{}{}",
        run.agent,
        run.answered,
        many(run.attempts, "attempt"),
        run.seconds,
        usage.unwrap_or_default(),
        alike.unwrap_or_default()
    ));
    let others = run.scores.iter().filter(|own| !names.contains(&&own.name)).collect_vec();
    if !others.is_empty() {
        let mut table = Table::new("Its other scores", ["", "Score"]);
        others.into_iter().for_each(|own| table.row([title(&own.name), with_interval(Some(own))]));
        document.table(table);
    }
    for groups in run.groups.chunk_by(|a, b| a.by == b.by) {
        let rows =
            groups.iter().map(|own| (format!("{} ({})", own.name, own.attempts), &own.scores[..]));
        let estimate =
            |own: Option<&Measure>| own.map_or("–".to_owned(), |own| points(own.estimate));
        document.table(table(
            &format!("By {}, with the attempts", groups[0].by),
            names,
            rows,
            estimate,
        ));
    }
    differences(
        document,
        "Paired differences within the run",
        &names[..names.len().min(3)],
        &run.contrasts,
    );
    if !run.failures.is_empty() {
        let mut table =
            Table::new(capitalised(&many(run.failures.len(), "failure")), ["Task", "Why"])
                .of_words();
        for own in run.failures.iter().take(MOST_FAILURES) {
            let repeat = if run.repeats > 1 { format!(".{}", own.repeat) } else { String::new() };
            table.row([format!("{}{repeat}", own.task), clipped(&own.reasons.join(" "), 400)]);
        }
        document.table(table);
    }
    if run.failures.len() > MOST_FAILURES {
        document.note(format!(
            "These are the first {MOST_FAILURES}. --json and result.json have them all."
        ));
    }
}

pub fn scores(result: &Scored) -> Document {
    let mut document = Document::new(
        format!("Scores on the {} suite", result.suite.name()),
        many(result.tasks, "task"),
    );
    let names = result.headline.iter().filter(|own| result.scores.contains_key(*own)).collect_vec();
    let leading = &names[..names.len().min(3)];
    document
        .figures(names.iter().map(|own| figure(points(result.scores[*own]), title(own))).collect());
    document.paragraph(format!(
        "These are the scores of {}, out of 100. Intervals are 95% ones, from resampling the tasks. {}",
        result.run,
        result.notes.join(" ")
    ));
    document.warnings(&result.warnings);
    for names in names.chunks(3) {
        let rows =
            chain(&result.runs, &result.baselines).map(|own| (own.name.clone(), &own.scores[..]));
        document.table(table("The runs, and then the baselines", names, rows, with_interval));
    }
    document.forest(forest(result, leading));
    differences(
        &mut document,
        "Paired differences, on the same tasks",
        leading,
        &result.comparisons,
    );
    result.runs.iter().for_each(|own| run(&mut document, own, &names));
    document
}
