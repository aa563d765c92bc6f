//! Are the patients who leave like those who stay?

use super::dropout_model::{Model, testable};
use super::{Context, Findings, Report, cannot};
use crate::cohort::{Cohort, Outcome};
use crate::result::Verdict;
use crate::study::Study;
use crate::wording::{p_is, percent, significant};
use equipoise_estimators::cox::ChiSquare;
use equipoise_estimators::{Covariates, Failure};
use equipoise_numerics::normal;
use itertools::Itertools;

/// A standard deviation that changes the hazard of dropout by less than this factor is no tie.
const MATERIAL: f64 = 1.1;

/// The share of each arm whose outcome is not seen.
fn unseen_shares(cohort: &Cohort, study: &Study<'_>, horizon: f64) -> [f64; 2] {
    let patients = cohort.patient_rows();
    [false, true].map(|arm| {
        let own = |row: &usize| cohort.treated[*row] == arm;
        let seen = (0..cohort.rows()).filter(own).filter(|&row| match &cohort.outcome {
            Outcome::Times(_) => cohort.routine(row, horizon).is_some(),
            Outcome::Values(values) => values.visit.as_ref().is_none_or(|visit| {
                Some(visit.levels[visit.codes[row] as usize].as_str()) == study.setting.at_visit
            }),
        });
        let all = patients.iter().copied().filter(own).count() + cohort.unseen[usize::from(arm)];
        1.0 - seen.count() as f64 / all.max(1) as f64
    })
}

pub(super) fn check(
    study: &Study<'_>,
    context: &Context<'_>,
    findings: &mut Findings,
) -> Result<Report, Failure> {
    let (horizon, times) = (context.horizon, study.complete.times());
    if times.as_ref().is_ok_and(|times| times.start.is_some()) {
        return cannot("rows are spans of follow-up, not patients");
    }
    let shares = unseen_shares(study.all, study, horizon);
    let by =
        if times.is_ok() { format!(" by {}", context.scale.words(horizon)) } else { String::new() };
    if shares == [0.0; 2] {
        return Ok(Report::new(Verdict::Passed, format!("Every patient's outcome{by} is known.")));
    }
    let [control, treated] = shares.map(|share| percent(share, 1));
    let unseen = format!(
        "The outcome{by} is unknown for {control} of {} and {treated} of {}.",
        context.arms[0], context.arms[1]
    );
    if context.informative_dropout {
        return Ok(Report::new(
            Verdict::Failed,
            format!(
                "Dropout is said to follow prognosis in a way that the data do not record. {unseen}"
            ),
        ));
    }
    if times.is_err() {
        let verdict =
            if shares[0].max(shares[1]) > 0.05 { Verdict::Doubtful } else { Verdict::Passed };
        let assumption = "The analysis takes those outcomes to be missing at random, which the \
                          data \
             cannot show.";
        return Ok(Report::new(verdict, format!("{unseen} {assumption}")));
    }
    let (terms, sparse) = testable(&study.complete, study.terms(true), horizon)?;
    let untested = sparse
        .iter()
        .map(|term| format!(" `{}` has too many levels to compare so few dropouts by.", term.name));
    let unseen = unseen + &untested.collect::<String>();
    let report = match study.has_covariates() {
        true if terms.terms.is_empty() && !sparse.is_empty() => {
            Report::new(Verdict::NotAssessed, "Not assessed.")
        }
        true => by_covariates(study, terms, context, findings)?,
        false => Report::new(
            Verdict::NotAssessed,
            "Not assessed: there are no --covariates to compare dropouts by.",
        ),
    };
    Ok(Report { finding: format!("{} {unseen}", report.finding), ..report })
}

fn together(tests: impl Iterator<Item = ChiSquare>) -> f64 {
    let sum = |all: ChiSquare, own: ChiSquare| ChiSquare {
        statistic: all.statistic + own.statistic,
        df: all.df + own.df,
    };
    tests.fold(ChiSquare::default(), sum).p()
}

fn by_covariates(
    study: &Study<'_>,
    mut terms: Covariates,
    context: &Context<'_>,
    findings: &mut Findings,
) -> Result<Report, Failure> {
    let cohort = &*study.complete;
    let models = Model::of_each_arm(cohort, &terms, context.horizon)?;
    if models.is_empty() {
        return Ok(Report::new(Verdict::Passed, "Too few patients leave to show any pattern."));
    }
    let straight = together(models.iter().map(|model| model.fit.score_test));
    let effects = models
        .iter()
        .flat_map(|model| model.effects().map(|effect| (model.arm, effect)))
        .collect_vec();
    let runs_off =
        models.iter().map(|model| model.fit.score_test.df).sum::<usize>() > effects.len();
    let follows = straight < 0.01
        && (runs_off || effects.iter().any(|effect| effect.1.1.abs() >= MATERIAL.ln()));
    let squares = Covariates { terms: super::squares(cohort) };
    let bends: Vec<_> =
        models.iter().filter_map(|model| model.test_adding(&squares).ok()).collect();
    let bent = together(bends.iter().map(|bend| bend.0));
    let bends = bent < if follows { 0.05 } else { 0.005 }
        && bends.iter().any(|bend| bend.1 >= MATERIAL.ln() / 2.0);
    let p = if bends && !follows { bent } else { straight };
    let z = normal::critical(0.025 / effects.len().max(1) as f64);
    let surest = |(_, (_, size, se)): &(usize, (&str, f64, f64))| size.abs() - z * se;
    let strongest =
        effects.iter().max_by(|a, b| surest(a).total_cmp(&surest(b))).filter(|_| follows);
    let sure = strongest.is_some_and(|effect| surest(effect) >= 1.25f64.ln());
    let example = strongest.map_or(String::new(), |(arm, (name, size, _))| {
        let (arm, ratio) = (&context.arms[*arm], significant(size.exp(), 2));
        format!(
            " In {arm}, one standard deviation of `{name}` multiplies the hazard of \
             dropout by {ratio}."
        )
    });
    terms.terms.extend(
        bends
            .then(|| crate::methods::bends(&cohort.covariates, &cohort.covariates))
            .into_iter()
            .flatten(),
    );
    let models = if bends { Model::of_each_arm(cohort, &terms, context.horizon)? } else { models };
    let traces = models.iter().flat_map(|model| model.traces(context)).collect();
    let report = |verdict, finding| Ok(Report { verdict, finding, p_value: Some(p), traces });
    if !follows && !bends {
        return report(
            Verdict::Passed,
            format!("Dropout shows no material tie to the covariates ({}).", p_is(p)),
        );
    }
    // Weights do no harm where the covariates are idle, but bounds would.
    let predict = study
        .cox(true, false)
        .and_then(|fit| fit.test_columns(1))
        .map_or(true, |test| test.p() < 0.05);
    let (largest, weighable) = models
        .iter()
        .map(Model::weights)
        .fold((1.0, true), |all, own| (own.0.max(all.0), all.1 && own.1));
    findings.dropout_is_tied = weighable || predict;
    findings.dropout_is_unweighable = !weighable && predict;
    findings.dropout_bends = bends;
    let weights = match weighable {
        true => format!("The largest censoring weight is {}.", significant(largest, 2)),
        false => "Some kinds of patient are hardly ever followed to the horizon, so no weights \
             can stand in for them."
            .to_owned(),
    };
    let tie = match predict {
        true => format!("Dropout is tied to prognosis ({}), so censoring is informative.", p_is(p)),
        false => format!(
            "Dropout follows the covariates ({}), so censoring may be informative.",
            p_is(p)
        ),
    };
    let verdict = if predict && (sure || !weighable) { Verdict::Failed } else { Verdict::Doubtful };
    report(verdict, format!("{tie}{example} {weights}"))
}
