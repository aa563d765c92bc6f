//! One outcome of one randomised phase, held against its rule.

use crate::outcome::{Outcome, in_the_file, with_keys};
use crate::rule::Rule;
use crate::{Effect, Judgement, Light, Programme, Unit};
use equipoise_analysis::result::Analysis;
use equipoise_analysis::{Options, Tables, analyze};
use equipoise_estimators::proportions::wilson;
use equipoise_numerics::normal;
use equipoise_trial::Problem;
use equipoise_trial::wording::counted;
use equipoise_trial::wording::{percent, short};
use itertools::Itertools;

/// `analyze` gives no narrower interval, so a limit at less confidence is scaled from this one.
const LEAST_CONFIDENCE: f64 = 0.75;

/// A phase's patients.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub programme: &'a Programme,
    pub candidate: &'a str,
    pub tables: &'a Tables,
}

pub struct Judged {
    pub judgement: Judgement,
    /// The control's risk, or the standard deviation.
    pub spread: f64,
    /// With those whose outcome is not known.
    pub patients: usize,
    pub warnings: Vec<String>,
}

fn sure(confidence: f64) -> String {
    format!("{}%", short(100.0 * confidence, 2))
}

impl Trial<'_> {
    /// The analysis, and the gain with its limits at this one-sided confidence.
    fn gain(
        &self,
        table: &str,
        outcome: &Outcome,
        confidence: f64,
    ) -> Result<(Analysis, [f64; 3]), Problem> {
        let options = Options {
            arm: Some(self.programme.columns.treatment.clone()),
            subject: self.programme.columns.subject.clone(),
            control: Some(self.programme.control.clone()),
            treated: Some(self.candidate.to_owned()),
            level: Some(2.0 * confidence.max(LEAST_CONFIDENCE) - 1.0),
            may_be_constant: table == "harm",
            ..outcome.options()
        };
        let analysis =
            analyze(self.tables, &options, None).map_err(|own| in_the_file(own.within(table)))?;
        let own = &analysis.primary.estimate;
        let (Some(estimate), Some(lower), Some(upper)) = (own.estimate, own.lower, own.upper)
        else {
            let why =
                own.note.as_ref().or(analysis.primary.reasons.last()).map_or("", String::as_str);
            let cause = format!(
                "{} gives no estimate for {}. {}",
                self.tables.data.name(),
                outcome.name,
                why.trim_end_matches('.')
            );
            return Err(Problem::new(table, cause, "Wait for the follow-up to reach the horizon."));
        };
        let share = (normal::quantile(confidence) / normal::quantile(LEAST_CONFIDENCE)).min(1.0);
        let [lower, upper] = [lower, upper].map(|own| estimate + share * (own - estimate));
        let [estimate, a, b] = [estimate, lower, upper].map(|own| outcome.sign() * own + 0.0);
        Ok((analysis, [estimate, a.min(b), a.max(b)]))
    }

    /// A warning of patients in neither arm, who may be a misspelt part of one.
    fn left_out(&self) -> Option<String> {
        let data = &self.tables.data;
        let levels = data.column(&self.programme.columns.treatment)?.levels();
        let arms = [&self.programme.control, self.candidate].map(|name| levels.find(name));
        let is_other =
            |code: &&u32| (**code as usize) < levels.names.len() && !arms.contains(&Some(**code));
        let others = levels.codes.iter().filter(is_other);
        let names = others.clone().unique().take(10).filter(|_| data.may_show(&levels));
        let names: String =
            names.map(|&own| format!(" `{}`", levels.names[own as usize])).collect();
        let count = Some(others.count()).filter(|&count| count > 0)?;
        Some(format!("Left out {} with another treatment{names}.", counted(count, "patient")))
    }

    pub fn judge(&self, table: &str, outcome: &Outcome, rule: Rule) -> Result<Judged, Problem> {
        let (analysis, [estimate, lower, upper]) = self.gain(table, outcome, 0.975)?;
        let limits =
            [self.gain(table, outcome, rule.go)?.1[1], self.gain(table, outcome, rule.stop)?.1[2]];
        let (se, mut light, unit) =
            ((upper - lower) / (2.0 * normal::critical(0.025)), rule.light(limits), outcome.unit());
        let [go_bar, stop_bar] =
            [rule.go_above, rule.stop_below].map(|own| unit.words(rule.sign * own + 0.0));
        let [what, good, bad] = if rule.sign > 0.0 {
            ["benefit", "over", "under"]
        } else {
            ["excess of harm", "under", "over"]
        };
        let [a, b] = [lower, upper].map(|own| rule.sign * own + 0.0);
        let effect =
            Effect { estimate: rule.sign * estimate + 0.0, se, lower: a.min(b), upper: a.max(b) };
        let [is_good, is_bad] =
            [(good, go_bar, rule.go), (bad, stop_bar, rule.stop)].map(|(side, bar, confidence)| {
                format!("{side} {bar} with {} confidence", sure(confidence))
            });
        let mut reason = format!("The {what} is {}, which is ", effect.words(unit));
        reason += &match light {
            Light::Go => format!("{is_good}."),
            Light::Stop => format!("{is_bad}."),
            Light::Consider => format!("neither {is_good} nor {is_bad}."),
        };

        let (primary, arms) = (&analysis.primary.estimate, &analysis.arms);
        let by_arm =
            primary.by_arm.unwrap_or(arms.each_ref().map(|own| own.mean.unwrap_or_default()));
        if let Some(most) = outcome.most_risk.map(|own| own.0) {
            let [least, greatest] =
                wilson(by_arm[1], arms[1].patients as f64, normal::quantile(rule.go));
            let own =
                Rule { go_above: -most, stop_below: -most, ..rule }.light([-greatest, -least]);
            let side = ["surely over", "not surely within", "surely within"][own as usize];
            reason += &format!(
                " The risk itself, {}, is {side} its limit of {}.",
                percent(by_arm[1], 1),
                sure(most)
            );
            light = light.min(own);
        }
        // From the limits that gave the verdict, which need not be a normal's.
        let stop_at = rule.stop_below + estimate - limits[1];
        let cuts = [stop_at.max(rule.go_above + estimate - limits[0]), stop_at];
        let (chances, [go_at, stop_at]) = (rule.chances(se), cuts.map(|own| rule.sign * own));
        let deviations = arms.each_ref().map(|own| own.sd.unwrap_or_default());
        Ok(Judged {
            spread: if unit == Unit::Risk {
                by_arm[0]
            } else {
                deviations[0].hypot(deviations[1]) / 2_f64.sqrt()
            },
            patients: arms.iter().map(|own| own.patients + own.without_outcome).sum(),
            judgement: Judgement {
                light,
                effect,
                by_arm,
                method: primary.description.clone(),
                reason,
                go_at,
                stop_at,
                wrong_go: chances[0].go,
                wrong_stop: chances[2].stop,
                chances,
            },
            warnings: analysis
                .warnings
                .iter()
                .map(|own| with_keys(own))
                .chain(self.left_out())
                .collect(),
        })
    }
}
