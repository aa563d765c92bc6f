//! Whether to go on, after the phases so far. Each phase is judged on its own patients, and only the
//! plan for the next pools them.

mod judge;

use crate::file::Phase;
use crate::next_phase::Outlook;
use crate::nominate::doubted;
use crate::record::{Entry, Record, Stamp};
use crate::rule::Rule;
use crate::{Effect, Judgement, Light, NextPhase, Programme, Unit};
use equipoise_analysis::Tables;
use equipoise_trial::wording::percent;
use equipoise_trial::{Problem, name_key};
use itertools::{Itertools, chain};
use judge::{Judged, Trial};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Recommendation {
    /// To the next phase or, after the last, to a submission.
    Advance,
    Stop,
    Inconclusive,
}

impl Recommendation {
    pub fn name(self) -> &'static str {
        ["advance", "stop", "inconclusive"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Decision {
    pub candidate: String,
    /// The latest phase.
    pub phase: u8,
    pub recommendation: Recommendation,
    /// For an inconclusive phase that is not the last: whether the next has the assurance that the
    /// programme asks for. With no evidence of efficacy yet, it is to advance.
    pub leaning: Option<Recommendation>,
    pub reason: String,
    pub what_would_change_it: Vec<String>,
    /// Of the benefit, and of the excess of harm.
    pub units: crate::Sides<Unit>,
    pub phases: Vec<PhaseResult>,
    /// Over the randomised phases, weighted by their precision.
    pub pooled_benefit: Option<Effect>,
    /// `null` after a stop, and after the last phase.
    pub next_phase: Option<NextPhase>,
    /// What the phases so far cost.
    pub spent: f64,
    /// Every decision so far, ending with this one.
    pub record: Vec<Entry>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PhaseResult {
    pub phase: u8,
    pub patients: usize,
    pub recommendation: Recommendation,
    /// `null` where it is not judged.
    pub efficacy: Option<Judgement>,
    pub safety: Option<Judgement>,
    #[serde(skip)]
    spread: [Option<f64>; 2],
}

/// What there is to decide on.
pub struct Results<'a> {
    /// By default the one that the record names, or the only one.
    pub candidate: Option<&'a str>,
    /// The patients of phases 1, 2 and 3.
    pub phases: &'a [Option<Tables>; 3],
    /// The size of the next phase, in place of the file's.
    pub patients: Option<u64>,
}

fn candidate<'a>(
    programme: &'a Programme,
    named: Option<&str>,
    record: &Record,
) -> Result<&'a str, Problem> {
    let names = programme.candidates.iter().map(|own| &*own.name).collect_vec();
    let recorded = record.decisions.last().and_then(|own| own.candidate.as_deref());
    let Some(name) = named.or(recorded).or(names.iter().copied().exactly_one().ok()) else {
        return Err(Problem::new(
            "--candidate",
            "it is not clear which candidate was tried",
            format!("Name one of {}.", names.join(", ")),
        ));
    };
    let found = names.iter().find(|own| name_key(own) == name_key(name));
    found.copied().ok_or_else(|| Problem::unknown("candidate", name, &names).at("--candidate"))
}

/// The phases that have been run, which must be the first of the programme's.
fn run<'a>(
    programme: &'a Programme,
    given: &'a [Option<Tables>; 3],
) -> Result<Vec<(&'a Phase, &'a Tables)>, Problem> {
    let given = (1..).zip(given).filter_map(|(number, own)| Some((number, own.as_ref()?)));
    let each = given.enumerate().map(|(at, (number, tables))| {
        let fault = |cause: String, mend: String| {
            Err(Problem::new(format!("--phase{number}"), cause, mend))
        };
        match programme
            .phases
            .get(at)
            .filter(|_| programme.phases.iter().any(|own| own.number == number))
        {
            Some(own) if own.number == number => Ok((own, tables)),
            Some(Phase { number: first, .. }) => fault(
                format!("the phases are out of order: phase {first} comes first"),
                format!("Give --phase{first} too."),
            ),
            None => fault(
                format!("the programme has no phase {number}"),
                "Add its [[phase]].".to_owned(),
            ),
        }
    });
    each.collect()
}

fn judged(trial: Trial, phase: &Phase, warnings: &mut Vec<String>) -> Result<PhaseResult, Problem> {
    let Programme { efficacy, harm, .. } = trial.programme;
    let of_efficacy = phase
        .judges_efficacy()
        .then(|| trial.judge("efficacy", efficacy, Rule::of_efficacy(efficacy, phase)));
    let of_harm = harm.as_ref().map(|own| trial.judge("harm", own, Rule::of_safety(own, phase)));
    let both = [of_efficacy.transpose()?, of_harm.transpose()?];
    let each = || both.iter().flatten();
    warnings.extend(
        each()
            .flat_map(|own| &own.warnings)
            .unique()
            .map(|own| format!("Phase {}: {own}", phase.number)),
    );
    let recommendation = match each().map(|own| own.judgement.light).min() {
        Some(Light::Go) => Recommendation::Advance,
        Some(Light::Stop) => Recommendation::Stop,
        _ => Recommendation::Inconclusive,
    };
    let (patients, spread) = (
        each().map(|own| own.patients).max().unwrap_or_default(),
        both.each_ref().map(|own| Some(own.as_ref()?.spread)),
    );
    let [efficacy, safety] = both.map(|own| own.map(|Judged { judgement, .. }| judgement));
    Ok(PhaseResult { phase: phase.number, patients, recommendation, efficacy, safety, spread })
}

fn weighted_mean(pairs: impl Iterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    let (sum, total) =
        pairs.fold((0.0, 0.0), |all, (value, weight)| (all.0 + value * weight, all.1 + weight));
    (total > 0.0).then(|| (sum / total, total))
}

fn changes(programme: &Programme, last: &PhaseResult, units: [Option<Unit>; 2]) -> Vec<String> {
    let sides = [
        (&last.efficacy, ["a benefit", "over", "under"]),
        (&last.safety, ["an excess of harm", "under", "over"]),
    ];
    let each = sides.into_iter().zip(units).filter_map(|((own, [what, good, bad]), unit)| {
        let (own, unit) = own.as_ref().zip(unit)?;
        let (go, stop) = (unit.words(own.go_at), unit.words(own.stop_at));
        Some(format!(
            "With these patients, {what} of {good} {go} is a go, and one of {bad} {stop} a stop. It is {}.",
            unit.words(own.effect.estimate)
        ))
    });
    let limit = programme.harm.as_ref().and_then(|own| own.most_risk).zip(last.safety.as_ref());
    let risk = limit.map(|(most, own)| {
        format!(
            "Whatever the excess, a go needs the risk of harm itself to be surely within {}. It is {}. \
             The chances of error leave this limit out.",
            percent(most.0, 1),
            percent(own.by_arm[1], 1)
        )
    });
    each.chain(risk).collect()
}

fn opening(
    last: &PhaseResult,
    name: &str,
    next: Option<&NextPhase>,
    leaning: Option<Recommendation>,
    least: f64,
) -> String {
    match (last.recommendation, next) {
        (Recommendation::Stop, _) => format!("Stop {name}."),
        (Recommendation::Advance, Some(own)) => format!("Advance {name} to phase {}.", own.phase),
        (Recommendation::Advance, None) => format!("{name} has passed its last phase."),
        (Recommendation::Inconclusive, None) => {
            format!("The last phase of {name} is inconclusive.")
        }
        (Recommendation::Inconclusive, Some(own)) => {
            let why =
                own.assurance.map_or("nothing yet counts against it".to_owned(), |assurance| {
                    format!(
                        "phase {} has an assurance of {}, and the programme asks for {}",
                        own.phase,
                        percent(assurance, 0),
                        percent(least, 0)
                    )
                });
            let way = if leaning == Some(Recommendation::Stop) { "stopping" } else { "advancing" };
            format!(
                "Phase {} of {name} is inconclusive. The evidence leans to {way}: {why}.",
                last.phase
            )
        }
    }
}

pub fn decide(
    programme: &Programme,
    results: &Results,
    mut record: Record,
    stamp: Stamp,
) -> Result<Decision, Problem> {
    let (candidate, run) =
        (candidate(programme, results.candidate, &record)?, run(programme, results.phases)?);
    let mut warnings = Vec::new();
    let each = run.iter().map(|&(phase, tables)| {
        judged(Trial { programme, candidate, tables }, phase, &mut warnings)
    });
    let phases: Vec<PhaseResult> = each.try_collect()?;
    let Some((last, earlier)) = phases.split_last() else {
        return Err(Problem::new(
            "--phase1",
            "no phase's patients are given",
            "Give each phase so far, with --phase1, --phase2 and --phase3.",
        ));
    };
    record.admit(programme, last.phase, &stamp)?;
    if !stamp.evidence.iter().map(|own| &own.sha256).all_unique() {
        return Err(Problem::value(
            "two phases are given the same patients",
            "Give each phase its own file.",
        ));
    }

    let nomination = record.nomination().filter(|own| own.candidate.as_deref() == Some(candidate));
    let benefits = phases
        .iter()
        .filter_map(|own| own.efficacy.as_ref())
        .map(|own| (own.effect.estimate, own.effect.se.powi(-2)));
    let pooled_benefit = weighted_mean(benefits)
        .map(|(mean, precision)| Effect::normal(mean, precision.sqrt().recip()));
    let spread = [0, 1].map(|at| {
        let seen = phases.iter().filter_map(|own| Some((own.spread[at]?, own.patients as f64)));
        weighted_mean(seen).map(|own| own.0).or_else(|| record.nomination()?.spread.both()[at])
    });
    let spent =
        run.iter().zip(&phases).map(|(own, result)| own.0.cost(result.patients as u64)).sum();
    let benefit = pooled_benefit.or_else(|| Some(doubted(nomination?.benefit?, programme)));
    let outlook =
        Outlook { programme, candidate, spread, benefit, spent, patients: results.patients };
    let coming =
        programme.phases.get(phases.len()).filter(|_| last.recommendation != Recommendation::Stop);
    let next_phase = coming.map(|own| outlook.plan(own)).transpose()?;
    let least = programme.least_assurance.map_or(0.5, |own| own.0);
    let leaning = next_phase
        .as_ref()
        .filter(|_| last.recommendation == Recommendation::Inconclusive)
        .map(|own| {
            let is_unlikely = pooled_benefit.and(own.assurance).is_some_and(|own| own < least);
            if is_unlikely { Recommendation::Stop } else { Recommendation::Advance }
        });

    let stops = earlier.iter().filter(|own| own.recommendation == Recommendation::Stop);
    warnings.extend(stops.map(|own| {
        format!(
            "By the programme's rules, development should have stopped after phase {}.",
            own.phase
        )
    }));
    warnings.extend(record.doubts(last.phase, &stamp));
    warnings.extend(next_phase.as_ref().zip(coming).and_then(|(own, phase)| own.shortfall(phase)));
    warnings.extend(
        programme
            .harm
            .is_none()
            .then(|| "The programme has no [harm], so safety was not judged.".to_owned()),
    );
    warnings.extend(
        (record.nomination().is_some() && nomination.is_none())
            .then(|| format!("The record did not nominate {candidate}.")),
    );
    let judgements = chain(&last.efficacy, &last.safety)
        .sorted_by_key(|own| own.light)
        .map(|own| own.reason.clone());
    let shown = next_phase
        .clone()
        .map(|own| NextPhase { assurance: pooled_benefit.and(own.assurance), ..own });
    let reason =
        chain([opening(last, candidate, shown.as_ref(), leaning, least)], judgements).join(" ");
    record.add(Entry {
        phase: last.phase,
        candidate: Some(candidate.to_owned()),
        recommendation: last.recommendation.name().to_owned(),
        reason: reason.clone(),
        benefit: last.efficacy.as_ref().map(|own| own.effect),
        excess_harm: last.safety.as_ref().map(|own| own.effect),
        spread: spread.into(),
        stamp,
    });
    let units =
        [Some(&programme.efficacy), programme.harm.as_ref()].map(|own| own.map(|it| it.unit()));
    Ok(Decision {
        candidate: candidate.to_owned(),
        phase: last.phase,
        recommendation: last.recommendation,
        leaning,
        reason,
        what_would_change_it: changes(programme, last, units),
        units: units.into(),
        phases,
        pooled_benefit,
        next_phase,
        spent,
        record: record.decisions,
        warnings,
    })
}
