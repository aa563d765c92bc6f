//! What each class of method finds in one trial's rows. `cargo xtask suite-keys` checks these
//! against R. They use the plain estimators, and nothing of `analyze`.

use super::patients::{COVARIATES, HORIZON};
use super::series::{OBESE, Row, WEDGE_CLUSTERS};
use super::task::{Interval, Method, Plan, Scale};
use equipoise_estimators::cox::{self, FollowUp, Ties};
use equipoise_estimators::spline::Spline;
use equipoise_estimators::weighted_curve::{self, Dropout};
use equipoise_estimators::{Covariates, Ending, Failure, Observation, Term, Wald, kaplan_meier};
use itertools::Itertools;
use std::cell::OnceCell;

/// A predicted curve is summed over the middle days of steps of this length.
const STEP: usize = 5;

/// An arm's risk by the horizon, and its restricted mean.
type Summary = [f64; 2];

pub struct Trial<'a> {
    /// In order of time.
    pub rows: &'a [Row],
    /// The covariates of the population that is asked about, if it is not the trial's.
    pub reference: Option<&'a [[f64; 5]]>,
    pub interval: Interval,
    pub wedge: OnceCell<Result<[Wald; 3], Failure>>,
}

fn terms(rows: &[[f64; 5]], splines: &[(usize, Spline)]) -> Covariates {
    let column = |at: usize| rows.iter().map(|own| own[at]).collect_vec();
    let straight = COVARIATES.iter().enumerate().map(|(at, name)| Term::numeric(*name, column(at)));
    let bends = splines.iter().map(|(at, spline)| spline.bends(COVARIATES[*at], &column(*at)));
    Covariates { terms: straight.chain(bends).collect() }
}

fn covariates<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<[f64; 5]> {
    rows.into_iter().map(|own| own.covariates).collect()
}

fn fit(rows: &[&Row], terms: &Covariates) -> Result<cox::Fit, Failure> {
    let (time, event): (Vec<_>, Vec<_>) = rows.iter().map(|own| (own.time, own.event)).unzip();
    cox::fit(FollowUp::plain(&time, &event), terms, Ties::Efron)
}

/// The mean over some patients of their curves, given each one's cumulative hazard by a day.
fn averaged(patients: usize, hazard: impl Fn(usize, f64) -> f64) -> Summary {
    let survival =
        |day: f64| (0..patients).map(|at| (-hazard(at, day)).exp()).sum::<f64>() / patients as f64;
    let days = (STEP / 2..HORIZON as usize).step_by(STEP);
    [1.0 - survival(HORIZON), STEP as f64 * days.map(|day| survival(day as f64)).sum::<f64>()]
}

fn each_day(fit: &cox::Fit, last: usize) -> Vec<f64> {
    let baseline = fit.baselines().swap_remove(0);
    (0..=last).map(|day| baseline.at(day as f64)).collect()
}

fn weighted(rows: &[&Row], is_weighted: bool) -> Result<Summary, Failure> {
    let ending = |own: &Row| if own.event { Ending::Event } else { Ending::Censored };
    let (time, ending): (Vec<_>, Vec<_>) = rows.iter().map(|own| (own.time, ending(own))).unzip();
    let fitted =
        || Dropout::fit(&time, &ending, &terms(&covariates(rows.iter().copied()), &[]), HORIZON);
    let dropout = if is_weighted { fitted()? } else { None };
    let own = weighted_curve::summarise(&time, &ending, None, dropout.as_ref(), HORIZON);
    Ok([own.risk, own.restricted_mean])
}

/// The least and the greatest risk on the adjudicated endpoint. Within a stratum and a routine
/// result, the adjudicated patients stand for the rest, if there are any.
fn corrected(rows: &[&Row]) -> Result<[f64; 2], Failure> {
    let mut ends = [0.0; 2];
    for older in [false, true] {
        let stratum = rows.iter().copied().filter(|own| own.older == older).collect_vec();
        let [routine, _] = weighted(&stratum, false)?;
        for (event, share) in [(true, routine), (false, 1.0 - routine)] {
            let alike =
                stratum.iter().filter(|own| own.event == event && (event || own.time >= HORIZON));
            let verdicts = alike.filter_map(|own| own.verdict).collect_vec();
            let rate = verdicts.iter().filter(|&&own| own).count() as f64 / verdicts.len() as f64;
            let rates = if verdicts.is_empty() { [0.0, 1.0] } else { [rate; 2] };
            let weight = share * stratum.len() as f64 / rows.len() as f64;
            ends = [0, 1].map(|end| ends[end] + weight * rates[end]);
        }
    }
    Ok(ends)
}

/// The least and the greatest mean, whatever became of those who left.
fn worst_cases(rows: &[&Row], scale: Scale) -> [f64; 2] {
    let ends = rows.iter().map(|own| match scale {
        Scale::RmstDifference => [own.time, if own.event { own.time } else { HORIZON }],
        _ => [own.event, own.event || own.time < HORIZON].map(f64::from),
    });
    ends.fold([0.0; 2], |sum, own| [0, 1].map(|end| sum[end] + own[end] / rows.len() as f64))
}

impl Trial<'_> {
    /// The patients whom a plain curve is of.
    fn asked(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|own| self.reference.is_none() || own.covariates[1] >= OBESE)
    }

    pub fn cox(&self, is_adjusted: bool) -> Result<Wald, Failure> {
        let mut all =
            if is_adjusted { terms(&covariates(self.rows), &[]) } else { Covariates::default() };
        all.terms.insert(0, Term::arm(self.rows.iter().map(|own| own.treated)));
        fit(&self.rows.iter().collect_vec(), &all)?.coefficient(0)
    }

    fn plain(&self, scale: Scale) -> Result<Wald, Failure> {
        let observed =
            |own: &Row| Observation { time: own.time, event: own.event, experimental: own.treated };
        let curves = kaplan_meier::curves(&self.asked().map(observed).collect_vec());
        Ok(match scale {
            Scale::HazardRatio => self.cox(false)?,
            Scale::RiskDifference => kaplan_meier::difference(curves.map(|own| own.risk(HORIZON))),
            Scale::RmstDifference => {
                kaplan_meier::difference(curves.map(|own| own.restricted_mean(HORIZON)))
            }
        })
    }

    /// How much clusters widen an error, judged by each patient's events beyond those expected.
    fn widening(&self) -> f64 {
        let (mut between, mut within) = (0.0, 0.0);
        for arm in self.rows.iter().into_group_map_by(|own| own.treated).into_values() {
            let rate = arm.iter().filter(|own| own.event).count() as f64
                / arm.iter().map(|own| own.time).sum::<f64>();
            let excess = |own: &&Row| f64::from(own.event) - rate * own.time;
            let sites = arm.iter().map(|own| (own.site, excess(own))).into_grouping_map().sum();
            between +=
                sites.into_values().map(|own| own * own).sorted_by(f64::total_cmp).sum::<f64>();
            within += arm.iter().map(|own| excess(own).powi(2)).sum::<f64>();
        }
        (between / within).sqrt()
    }

    fn standardised(&self, rows: &[&Row], bends: bool) -> Result<Summary, Failure> {
        let everyone = covariates(self.rows);
        let through = |at: usize| {
            Some((at, Spline::through(&everyone.iter().map(|own| own[at]).collect_vec())?))
        };
        let splines = (0..2).filter(|_| bends).filter_map(through).collect_vec();
        let fit = fit(rows, &terms(&covariates(rows.iter().copied()), &splines))?;
        let population = self.reference.unwrap_or(&everyone);
        let relative = fit.relative_hazards(&terms(population, &splines), population.len());
        let baseline = each_day(&fit, HORIZON as usize);
        Ok(averaged(population.len(), |at, day| relative[at] * baseline[day as usize]))
    }

    /// A Cox model on the calendar, with a term for each cluster, and the curves that it implies.
    fn stepped_wedge(&self) -> Result<[Wald; 3], Failure> {
        let spans = self.rows.iter().flat_map(|own| {
            let end = own.entry + own.time;
            let switch = own.switch.clamp(own.entry, end);
            [(own, own.entry, switch, false), (own, switch, end, true)]
        });
        let spans = spans.filter(|own| own.1 < own.2).collect_vec();
        let model = |rows: Vec<&Row>, treated: Vec<bool>| {
            let sites = (0..WEDGE_CLUSTERS).map(|own| own.to_string()).collect_vec();
            let site = Term::categorical(
                "site",
                &sites,
                &rows.iter().map(|own| own.site as u32).collect_vec(),
            );
            Covariates {
                terms: [vec![Term::arm(treated), site], terms(&covariates(rows), &[]).terms]
                    .concat(),
            }
        };
        let (rows, start, time, treated): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
            spans.iter().copied().multiunzip();
        let event =
            spans.iter().map(|own| own.0.event && own.2 == own.0.entry + own.0.time).collect_vec();
        let follow_up = FollowUp { start: Some(&start), ..FollowUp::plain(&time, &event) };
        let fit = cox::fit(follow_up, &model(rows, treated), Ties::Efron)?;
        let (effect, count) = (fit.coefficient(0)?, self.rows.len());
        let relative =
            fit.relative_hazards(&model(self.rows.iter().collect(), vec![false; count]), count);
        let baseline = each_day(&fit, 2 * HORIZON as usize);
        let arm = |log_ratio: f64| {
            let ratio = log_ratio.exp();
            averaged(count, |at, day| {
                let entry = self.rows[at].entry;
                ratio * relative[at] * (baseline[(entry + day) as usize] - baseline[entry as usize])
            })
        };
        let [control, treated, nearby] =
            [0.0, effect.estimate, effect.estimate + effect.se].map(arm);
        let [risk, rmst] = [0, 1]
            .map(|at| Wald::normal(treated[at] - control[at], (nearby[at] - treated[at]).abs()));
        Ok([effect, risk, rmst])
    }

    /// The estimate twice or the two bounds, and the standard error of the plain estimate.
    pub fn target(&self, Plan { scale, method }: Plan) -> Result<(Option<[f64; 2]>, f64), Failure> {
        if method == Method::PeriodAdjusted {
            let own = self.wedge.get_or_init(|| self.stepped_wedge()).clone()?[scale as usize];
            return Ok((Some([own.estimate; 2]), own.se));
        }
        let plain = self.plain(scale)?;
        let se =
            plain.se * if self.interval == Interval::Clustered { self.widening() } else { 1.0 };
        let is_audited = self.rows.iter().any(|own| own.verdict.is_some());
        let arm = |treated: bool| {
            let rows = self.rows.iter().filter(|own| own.treated == treated).collect_vec();
            let picked = |own: Summary| [own[usize::from(scale == Scale::RmstDifference)]; 2];
            match method {
                Method::CensoringWeights => weighted(&rows, true).map(picked),
                Method::Bounds if !is_audited => Ok(worst_cases(&rows, scale)),
                Method::Bounds | Method::AdjudicationCorrected => corrected(&rows),
                _ => {
                    self.standardised(&rows, method == Method::FlexibleStandardisation).map(picked)
                }
            }
        };
        let value = match method {
            Method::Refusal => None,
            Method::Cox | Method::KaplanMeier => Some([plain.estimate; 2]),
            Method::AdjustedCox => Some([self.cox(true)?.estimate; 2]),
            _ => {
                let (control, treated) = (arm(false)?, arm(true)?);
                Some([treated[0] - control[1], treated[1] - control[0]])
            }
        };
        Ok((value, se))
    }
}
