//! The `[dose]` table. Each of its keys is also a flag of the `dose` commands.

/// Lets flags be laid over a file's table. Leaving a key out of the list does not compile.
macro_rules! layers {
    ($table:ident: $($key:ident)+) => {
        impl $table {
            /// These values, and those of `under` where there are none.
            #[must_use]
            pub fn over(self, under: Self) -> Self {
                Self { $($key: self.$key.or(under.$key)),+ }
            }

            /// The keys that have a value.
            pub fn stated(&self) -> Vec<&'static str> {
                let keys = [$((stringify!($key), self.$key.is_some())),+];
                keys.into_iter().filter_map(|(key, is_stated)| is_stated.then_some(key)).collect()
            }
        }
    };
}

mod design;
mod facts;
mod scenario;

pub use design::Design;
pub use facts::*;
pub use scenario::DoseScenario;

use crate::{Amount, Doses, Level, List, Months, Number, Positive, Probability, Rate};
use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

const SAFETY: &str = "Stopping and safety, for any design";
const STAGES: &str = "Backfill and the randomised comparison";
const INTERVAL: &str = "3+3 and interval designs";
const PENDING: &str = "Pending outcomes";
const MODEL: &str = "CRM, iBOIN and BLRM";
const PAIRS: &str = "Combinations";
const EFFICACY: &str = "Designs that weigh responses";

/// A phase I design. Whatever is not stated has the default that its key names.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, clap::Args)]
#[serde(deny_unknown_fields)]
pub struct Dose {
    /// The design, or several for `dose simulate` to compare: 3+3, boin, keyboard, mtpi, mtpi-2,
    /// crm, blrm, tite-boin, tite-crm, gboin, iboin, boin-comb, waterfall, boin-et, boin12,
    /// tite-boin12, u-boin, efftox or table.
    #[arg(long, value_delimiter = ',')]
    #[serde(default, deserialize_with = "designs")]
    #[schemars(with = "Option<List<Design>>", skip_serializing_if = "Option::is_none")]
    pub design: Option<Vec<Design>>,
    /// The number of doses (5), their amounts (10,20,40), or a grid of two drugs (3x4).
    #[arg(long)]
    pub doses: Option<Doses>,
    /// The unit of the amounts, such as "mg".
    #[arg(long)]
    pub unit: Option<String>,
    /// The target DLT rate. For a design that weighs responses it is the highest acceptable rate,
    /// and for gBOIN the target score.
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub target: Option<Amount>,
    /// The level of the first cohort's dose, and not its amount; 1 by default.
    #[arg(long, value_name = "LEVEL")]
    pub start: Option<Level>,
    /// The patients in a cohort; 3 by default.
    #[arg(long, value_name = "N")]
    pub cohort_size: Option<u32>,
    /// The most cohorts in the escalation.
    #[arg(long, value_name = "N")]
    pub cohorts: Option<u32>,
    /// In place of cohorts: the most patients in the escalation. A simulation has 6 for each dose
    /// by default.
    #[arg(long, value_name = "N")]
    pub patients: Option<u32>,
    /// Treat one patient at each dose until the first DLT.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_name = "no", value_parser = BoolishValueParser::new())]
    pub titration: Option<bool>,
    /// The DLT window; "28 days" by default.
    #[arg(long, value_name = "TIME")]
    pub window: Option<Months>,
    /// The time in which a response counts; the DLT window by default.
    #[arg(long, value_name = "TIME")]
    pub response_window: Option<Months>,
    /// The rate at which patients arrive; "2/month" by default.
    #[arg(long, value_name = "RATE")]
    pub accrual: Option<Rate>,

    /// A dose and all above it are eliminated when the chance that it is over the target passes
    /// this; 0.95 by default. 1 turns the rule off, as for 3+3 and a table that has its own.
    #[arg(long, value_name = "P", help_heading = SAFETY)]
    pub elimination: Option<Probability>,
    /// The fewest patients with which a dose can be eliminated; 3 by default.
    #[arg(long, value_name = "N", help_heading = SAFETY)]
    pub eliminate_from: Option<u32>,
    /// Stop the trial when that chance passes this lower bound at the lowest dose, such as 0.9.
    #[arg(long, value_name = "P", help_heading = SAFETY)]
    pub extra_safe: Option<Probability>,
    /// Stop when a dose that has this many patients would be given again.
    #[arg(long, value_name = "N", help_heading = SAFETY)]
    pub stop_at: Option<u32>,
    /// Select no dose whose estimated DLT rate is above the design's de-escalation boundary.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_name = "no", value_parser = BoolishValueParser::new(), help_heading = SAFETY)]
    pub bound_mtd: Option<bool>,
    /// Let CRM and BLRM select a dose that no patient has had.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_name = "no", value_parser = BoolishValueParser::new(), help_heading = SAFETY)]
    pub select_untried: Option<bool>,

    /// While a cohort is followed, give new patients a cleared lower dose, until it has this many.
    #[arg(long, value_name = "N", help_heading = STAGES)]
    pub backfill: Option<u32>,
    /// Backfill a dose even if no response has been seen at it or below.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_name = "no", value_parser = BoolishValueParser::new(), help_heading = STAGES)]
    pub backfill_without_response: Option<bool>,
    /// After escalation, randomise among 2 or 3 doses: the selected one and those just below it.
    #[arg(long, value_name = "N", help_heading = STAGES)]
    pub compare_doses: Option<u32>,
    /// The patients randomised to each of them; 20 by default.
    #[arg(long, value_name = "N", help_heading = STAGES)]
    pub compare_patients: Option<u32>,

    /// 3+3: whether a lower dose must have 6 patients before it is selected; yes by default.
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(help_heading = INTERVAL)]
    pub deescalate: Option<bool>,
    /// The BOIN family: a rate that is plainly too low; 0.6 times the target by default, and 0.1
    /// times for BOIN-ET.
    #[arg(long, value_name = "P", allow_negative_numbers = true, help_heading = INTERVAL)]
    pub low_rate: Option<Amount>,
    /// The BOIN family: a rate that is plainly too high; 1.4 times the target by default.
    #[arg(long, value_name = "P", allow_negative_numbers = true, help_heading = INTERVAL)]
    pub high_rate: Option<Amount>,
    /// The rates that count as on target. By default 0.05 on each side for Keyboard and mTPI, and
    /// 0.09 below to 0.08 above for BLRM.
    #[arg(long, value_name = "LOW,HIGH", help_heading = INTERVAL)]
    pub target_interval: Option<List<Probability>>,
    /// gBOIN: the scores of grades 0 to 4; 0,0,0.5,1,1.5 by default.
    #[arg(long, value_name = "SCORES", help_heading = INTERVAL)]
    pub grade_scores: Option<List<Number>>,
    /// gBOIN: toxicity is a continuous score, and not a grade.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_name = "no", value_parser = BoolishValueParser::new(), help_heading = INTERVAL)]
    pub continuous: Option<bool>,

    /// Wait when more than this share of the current dose's patients are pending. By default 50%,
    /// and 100% for TITE-CRM.
    #[arg(long, value_name = "SHARE", help_heading = PENDING)]
    pub most_pending: Option<Probability>,
    /// Whether to wait for the pending patients of the lowest dose while it calls for
    /// de-escalation; yes by default.
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(help_heading = PENDING)]
    pub wait_at_lowest: Option<bool>,
    /// How TITE-BOIN counts pending patients; "effective" by default.
    #[arg(long, ignore_case = true, value_name = "RULE", help_heading = PENDING)]
    #[serde(default, deserialize_with = "crate::some_case")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub pending_rule: Option<PendingRule>,

    /// CRM and iBOIN: the prior guess of each dose's DLT rate.
    #[arg(long, value_name = "RATES", help_heading = MODEL)]
    pub skeleton: Option<List<Probability>>,
    /// In place of a skeleton: the dose thought to be the MTD. CRM takes the middle one by default.
    #[arg(long, value_name = "DOSE", help_heading = MODEL)]
    pub prior_mtd: Option<Level>,
    /// The half-width of the indifference interval, which spaces that skeleton; a fifth of the
    /// target by default.
    #[arg(long, value_name = "P", help_heading = MODEL)]
    pub halfwidth: Option<Probability>,
    /// CRM's model; "empiric" by default.
    #[arg(long, ignore_case = true, value_name = "MODEL", help_heading = MODEL)]
    #[serde(default, deserialize_with = "crate::some_case")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub crm_model: Option<CrmModel>,
    /// The fixed intercept of CRM's logistic model; 3 by default.
    #[arg(long, value_name = "X", allow_negative_numbers = true, help_heading = MODEL)]
    pub crm_intercept: Option<Number>,
    /// The prior standard deviation of CRM's parameter; the root of 1.34 by default.
    #[arg(long, value_name = "SD", help_heading = MODEL)]
    pub crm_prior_sd: Option<Positive>,
    /// iBOIN: the patients that the skeleton is worth, for all doses or for each; 3 by default.
    #[arg(long, value_name = "N", help_heading = MODEL)]
    pub prior_patients: Option<List<Number>>,
    /// iBOIN: use no prior above a prior MTD that lies in the upper half of the doses.
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_name = "no", value_parser = BoolishValueParser::new(), help_heading = MODEL)]
    pub robust_prior: Option<bool>,
    /// BLRM: the amount at which the intercept applies; the highest dose but one by default.
    #[arg(long, value_name = "AMOUNT", help_heading = MODEL)]
    pub reference_dose: Option<Positive>,
    /// BLRM: the prior means of the intercept and the log slope; the target's logit and 0 by default.
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, help_heading = MODEL)]
    pub blrm_prior_mean: Option<List<Number>>,
    /// BLRM: their standard deviations; 2,1 by default.
    #[arg(long, value_name = "A,B", help_heading = MODEL)]
    pub blrm_prior_sd: Option<List<Positive>>,
    /// BLRM: their correlation; 0 by default.
    #[arg(long, value_name = "R", allow_negative_numbers = true, help_heading = MODEL)]
    pub blrm_prior_correlation: Option<Number>,
    /// BLRM: a dose is allowed while its chance of overdosing is below this; 0.25 by default.
    #[arg(long, value_name = "P", help_heading = MODEL)]
    pub overdose_limit: Option<Probability>,

    /// BOIN Comb: whether a pair is barred while a lower one in its row or column calls for
    /// de-escalation; yes by default.
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(help_heading = PAIRS)]
    pub bar_above_toxic: Option<bool>,
    /// Waterfall: the cohorts of each subtrial, in order. By default they share the trial's
    /// patients by their number of doses.
    #[arg(long, value_name = "N,N", help_heading = PAIRS)]
    pub subtrial_cohorts: Option<List<Positive>>,

    /// The lowest acceptable response rate; 0.25 by default.
    #[arg(long, value_name = "P", help_heading = EFFICACY)]
    pub min_response: Option<Probability>,
    /// A dose is dropped when the chance that its rate is below that passes this; 0.9 by default.
    #[arg(long, value_name = "P", help_heading = EFFICACY)]
    pub futility: Option<Probability>,
    /// The scores, from 0 to 100, of a response alone, neither, both, and a DLT alone;
    /// 100,40,60,0 by default.
    #[arg(long, value_name = "E,N,B,T", help_heading = EFFICACY)]
    pub utilities: Option<List<Number>>,
    /// BOIN12: with this many patients, a dose between the boundaries no longer escalates; 6 by
    /// default.
    #[arg(long, value_name = "N", help_heading = EFFICACY)]
    pub settle_at: Option<u32>,
    /// U-BOIN: the first stage ends when a dose has this many patients; 12 by default.
    #[arg(long, value_name = "N", help_heading = EFFICACY)]
    pub first_stage: Option<u32>,
    /// BOIN-ET: the response rate that is hoped for; 0.6 by default.
    #[arg(long, value_name = "P", help_heading = EFFICACY)]
    pub target_response: Option<Probability>,
    /// BOIN-ET: a response rate that is plainly too low; 0.6 times that by default.
    #[arg(long, value_name = "P", help_heading = EFFICACY)]
    pub low_response: Option<Probability>,
    /// EffTox: three equally desirable outcomes, as the response rate with no DLTs, the DLT rate
    /// with certain response, and a response rate with its DLT rate; 0.5,0.65,0.7,0.25 by default.
    #[arg(long, value_name = "E0,T1,E,T", help_heading = EFFICACY)]
    pub trade_off: Option<List<Probability>>,
    /// EffTox: the prior means of toxicity's intercept and slope, efficacy's intercept, slope and
    /// quadratic term, and their association. By default they follow from the doses and the target.
    #[arg(long, value_name = "MEANS", allow_hyphen_values = true, help_heading = EFFICACY)]
    pub efftox_prior_mean: Option<List<Number>>,
    /// EffTox: their standard deviations.
    #[arg(long, value_name = "SDS", help_heading = EFFICACY)]
    pub efftox_prior_sd: Option<List<Positive>>,

    /// What `dose choose` needs to know.
    #[arg(skip)]
    pub facts: Option<Facts>,
    /// The truths under which `dose simulate` runs.
    #[arg(skip)]
    pub scenario: Option<Vec<DoseScenario>>,
}

layers!(Dose: design doses unit target start cohort_size cohorts patients titration window
    response_window accrual elimination eliminate_from extra_safe stop_at bound_mtd select_untried
    backfill backfill_without_response compare_doses compare_patients deescalate low_rate high_rate
    target_interval grade_scores continuous most_pending pending_rule skeleton prior_mtd halfwidth
    crm_model crm_intercept crm_prior_sd prior_patients robust_prior reference_dose blrm_prior_mean
    blrm_prior_sd blrm_prior_correlation overdose_limit bar_above_toxic subtrial_cohorts
    min_response futility utilities settle_at first_stage target_response low_response trade_off
    efftox_prior_mean efftox_prior_sd wait_at_lowest facts scenario);

fn designs<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Design>>, D::Error> {
    Ok(Option::<List<Design>>::deserialize(from)?.map(|list| list.0))
}

/// How TITE-BOIN counts pending patients.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum PendingRule {
    /// Each counts as the share of the window that has passed (Lin and Yuan, 2020).
    Effective,
    /// Each one's chance of a DLT still to come is imputed (Yuan and others, 2018).
    Imputed,
}

/// The dose-toxicity curve of the CRM, for a skeleton value `s`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum CrmModel {
    /// `s` to the power `exp(beta)`.
    Empiric,
    /// Logistic, with a fixed intercept and the slope `exp(beta)`.
    Logistic,
}
