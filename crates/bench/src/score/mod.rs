//! Grades each attempt, and sums up each run beside the baselines.

mod classification;
mod result;
mod tally;

pub use result::*;

use crate::folder::{Attempt, task_name};
use crate::suite::{Grade, Play, Suite};
use crate::{Error, Folder};
use equipoise_trial::{Problem, Shard};
use itertools::{Itertools, chain};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use tally::{Resamples, Scores, WHOLE, tally};

const UNRUN: &str = "it was not run";

struct Marker<'a> {
    folder: &'a Folder,
    suite: &'a dyn Suite,
    /// Each task's number, key and unit.
    tasks: Vec<(usize, Value, usize)>,
    resamples: Resamples,
}

fn measures(scores: &Scores) -> Vec<Measure> {
    scores.iter().filter_map(|(name, draws)| draws.measure(name)).collect()
}

fn compared(name: &str, first: (&str, &Scores), second: (&str, &Scores)) -> Comparison {
    let each = first.1.iter().filter_map(|(name, own)| own.less(second.1.get(name)?).measure(name));
    let [name, first, second] = [name, first.0, second.0].map(str::to_owned);
    Comparison { name, first, second, differences: each.collect() }
}

impl<'a> Marker<'a> {
    fn new(folder: &'a Folder, shard: Option<Shard>) -> Result<Self, Error> {
        let (suite, mut units, mut tasks) =
            (folder.manifest.suite.suite(), HashMap::new(), Vec::new());
        for task in folder.tasks(shard) {
            let key = folder.key(task)?;
            let unit = suite.grade(Play { key: &key, repeat: 1, answers: &[] })?.unit;
            let next = units.len();
            tasks.push((
                task,
                key,
                *units.entry(unit.unwrap_or_else(|| task_name(task))).or_insert(next),
            ));
        }
        if tasks.is_empty() {
            return Err(
                Problem::new("--shard", "this part holds no task", "Make fewer parts.").into()
            );
        }
        Ok(Self { folder, suite, tasks, resamples: Resamples::of(units.len()) })
    }

    /// A baseline needs no folder of its own, and is played afresh.
    fn played(
        &self,
        baseline: &str,
        task: usize,
        key: &Value,
        repeat: u32,
    ) -> Result<Attempt, Error> {
        let (mut files, mut attempt) = (self.folder.files(task)?, Attempt::default());
        loop {
            match self.suite.baseline(baseline, &files) {
                Ok(answer) => attempt.answers.push(answer),
                Err(failure) => return Ok(Attempt { failure: Some(failure), ..attempt }),
            }
            match self.suite.next_turn(Play { key, repeat, answers: &attempt.answers })? {
                Some(new) => files.0.extend(new.0),
                None => return Ok(attempt),
            }
        }
    }

    /// Completes `run`, whose name, agent and repeats are given.
    fn mark(
        &self,
        mut run: RunScore,
        attempt: impl Fn(usize, &Value, u32) -> Result<Attempt, Error> + Sync,
    ) -> Result<(RunScore, Scores), Error> {
        let items = self.tasks.iter().cartesian_product(1..=run.repeats).collect_vec();
        let graded = items.par_iter().map(|&((task, key, _), repeat)| {
            let attempt = attempt(*task, key, repeat)?;
            let grade = self.suite.grade(Play { key, repeat, answers: &attempt.answers })?;
            Ok((Attempt { answers: Vec::new(), ..attempt }, grade))
        });
        let graded: Vec<(Attempt, Grade)> = graded.collect::<Result<_, Error>>()?;
        let mut grades = Vec::new();
        for (((task, _, unit), repeat), (attempt, mut grade)) in items.into_iter().zip(graded) {
            run.attempts += 1;
            run.answered += usize::from(attempt.failure.is_none());
            run.seconds += attempt.seconds;
            attempt.usage.iter().for_each(|own| run.usage.get_or_insert_default().add(own));
            let failure = attempt
                .failure
                .map(|own| vec![format!("No answer: {}.", own.trim_end_matches('.'))]);
            let reasons = failure.unwrap_or_else(|| std::mem::take(&mut grade.faults));
            run.failures.extend((!reasons.is_empty()).then(|| Failure {
                task: task_name(*task),
                repeat,
                reasons,
            }));
            grade.groups.extend((run.repeats > 1).then(|| ("repeat", repeat.to_string())));
            grades.push((*unit, grade));
        }
        let is_alike = |all: &&[(usize, Grade)]| {
            let right = |own: &Grade| own.marks.iter().map(|it| it.1 == it.2).collect_vec();
            all.iter().map(|own| (right(&own.1), &own.1.labels)).all_equal()
        };
        let alike = grades.chunks(run.repeats as usize).filter(is_alike).count();
        run.consistency = (run.repeats > 1).then(|| alike as f64 / self.tasks.len() as f64);

        let mut parts = tally(&grades, &self.resamples);
        let whole = parts.remove(&WHOLE).unwrap_or_default();
        let sizes = grades.iter().flat_map(|own| &own.1.groups).counts();
        let groups = parts.iter().map(|(part, scores)| Group {
            by: part.0.to_owned(),
            name: part.1.clone(),
            attempts: sizes[part],
            scores: measures(scores),
        });
        let stated = self
            .suite
            .contrasts()
            .iter()
            .map(|own| (own.name, own.by, own.parts.map(str::to_owned)));
        let repeats =
            (2..=run.repeats).map(|own| ("Repeat", "repeat", [own, 1].map(|it| it.to_string())));
        let contrasts = chain(stated, repeats).filter_map(|(name, by, [first, second])| {
            let part = |name: &String| parts.get(&(by, name.clone()));
            Some(compared(name, (&first, part(&first)?), (&second, part(&second)?)))
        });
        let (groups, contrasts) = (groups.collect(), contrasts.collect());
        Ok((RunScore { scores: measures(&whole), groups, contrasts, ..run }, whole))
    }
}

fn chosen(folder: &Folder, named: &[String]) -> Result<Vec<String>, Problem> {
    let all = folder.runs();
    let known = all.iter().map(String::as_str).collect_vec();
    if all.is_empty() {
        let cause = format!("{} has no runs", folder.root.display());
        return Err(Problem::value(
            cause,
            "Make one with `equipoise bench run FOLDER --agent builtin`.",
        ));
    } else if let Some(unknown) = named.iter().find(|own| !all.contains(own)) {
        return Err(Problem::unknown("run", unknown, &known).at("--run"));
    }
    Ok(if named.is_empty() { all } else { named.iter().unique().cloned().collect() })
}

/// Scores the named runs, or else all.
pub fn score(folder: &Folder, named: &[String], shard: Option<Shard>) -> Result<Scored, Error> {
    let (names, marker) = (chosen(folder, named)?, Marker::new(folder, shard)?);
    let (mut runs, mut warnings) = (Vec::new(), Vec::new());
    for name in &names {
        let Some(file) = folder.run(name)? else { continue };
        let agent = chain([file.agent], file.model).join(", ");
        let run = RunScore {
            name: name.clone(),
            agent,
            repeats: file.repeats.max(1),
            ..RunScore::default()
        };
        let unfinished = std::sync::atomic::AtomicUsize::new(0);
        runs.push(marker.mark(run, |task, _, repeat| {
            let unrun = || Attempt {
                failure: Some(UNRUN.into()),
                is_interrupted: true,
                ..Attempt::default()
            };
            let attempt = folder.attempt(name, (task, repeat))?.unwrap_or_else(unrun);
            unfinished
                .fetch_add(attempt.is_interrupted.into(), std::sync::atomic::Ordering::Relaxed);
            Ok(attempt)
        })?);
        warnings.extend(Some(unfinished.into_inner()).filter(|&own| own > 0).map(|count| {
            format!("{count} attempts of `{name}` are unfinished, and count as wrong. Run it again to go on.")
        }));
    }
    let has_turns = marker.suite.varies_by_repeat();
    let repeats = runs.iter().filter(|_| has_turns).map(|own| own.0.repeats).max().unwrap_or(1);
    let baselines = marker.suite.baselines().iter().map(|&name| {
        let run = RunScore {
            name: name.to_owned(),
            agent: name.to_owned(),
            repeats,
            ..RunScore::default()
        };
        let (run, scores) =
            marker.mark(run, |task, key, repeat| marker.played(name, task, key, repeat))?;
        Ok((RunScore { failures: Vec::new(), ..run }, scores))
    });
    let baselines: Vec<_> = baselines.collect::<Result<_, Error>>()?;
    let comparisons = runs.iter().enumerate().flat_map(|(at, first)| {
        let others = chain(&runs[at + 1..], &baselines).filter(|own| own.0.name != first.0.name);
        others.map(|own| compared("Agents", (&first.0.name, &first.1), (&own.0.name, &own.1)))
    });
    let first = runs.first().into_iter().flat_map(|own| &own.0.scores);
    Ok(Scored {
        suite: folder.manifest.suite,
        folder: std::path::absolute(&folder.root).map_err(Error::failed)?,
        tasks: marker.tasks.len(),
        run: names.first().cloned().unwrap_or_default(),
        scores: BTreeMap::from_iter(first.map(|own| (own.name.clone(), own.estimate))),
        headline: marker.suite.headline().iter().map(|&own| own.to_owned()).collect(),
        comparisons: comparisons.collect(),
        runs: runs.into_iter().map(|own| own.0).collect(),
        baselines: baselines.into_iter().map(|own| own.0).collect(),
        notes: chain([marker.suite.caveat().to_owned()], folder.manifest.notes.clone()).collect(),
        warnings,
    })
}
