//! Things chosen by name, some with arguments: `"pocock"`, `"rmst(24 months)"`.

use crate::{Months, Number, Positive, Problem};
use std::{fmt, str::FromStr};

/// Share of the one-sided error spent by a given information fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spending {
    /// Lan and DeMets (1983): spends almost nothing early.
    OBrienFleming,
    /// Lan and DeMets (1983): nearly level bounds.
    Pocock,
    /// Hwang, Shih and DeCani (1990): the more negative `gamma`, the later it spends.
    HwangShihDeCani { gamma: f64 },
    /// Kim and DeMets (1987): `alpha * t^rho`.
    KimDeMets { rho: f64 },
}

/// The test of a time-to-event endpoint.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    LogRank,
    /// Fleming and Harrington (1991): weights `S^rho * (1 - S)^gamma`.
    FlemingHarrington {
        rho: f64,
        gamma: f64,
    },
    /// Magirr and Burman (2019): weights that grow until a stated time.
    ModestlyWeighted {
        until: Months,
    },
    /// The largest z among Fleming-Harrington tests, each a `(rho, gamma)`. The first is `(0, 0)`.
    MaxCombo(Vec<(f64, f64)>),
    /// The difference in restricted mean survival time.
    Rmst {
        horizon: Months,
    },
    /// The difference in survival at one time.
    Milestone {
        at: Months,
    },
}

/// A trial's phase, without the word itself: `3`, `"2/3"` or `"III"`.
#[derive(Clone, Debug, PartialEq)]
pub struct Phase(pub String);

impl FromStr for Phase {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let word = text.get(..5).filter(|word| word.eq_ignore_ascii_case("phase"));
        Ok(Self(text[word.map_or(0, str::len)..].trim().to_owned()))
    }
}

impl Phase {
    /// Whether the trial is meant to confirm an effect: phase 3, alone or joined to 2.
    pub fn is_confirmatory(&self) -> bool {
        self.numbers().contains(&3)
    }

    /// The phases that it spans: 2 and 3 for "IIb/III". An early phase 1 is 0.
    pub fn numbers(&self) -> Vec<u8> {
        let lower = self.0.to_lowercase();
        if lower.starts_with("early") {
            return vec![0];
        }
        let number = |word: &str| match word.trim_end_matches(['a', 'b']) {
            "0" => Some(0),
            "1" | "i" => Some(1),
            "2" | "ii" => Some(2),
            "3" | "iii" => Some(3),
            "4" | "iv" => Some(4),
            _ => None,
        };
        let mut numbers: Vec<u8> = lower
            .replace("phase", " ")
            .split(|c: char| !c.is_alphanumeric())
            .filter_map(number)
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

shown_as_text!(Phase);
written_as_text!(Phase, { "type": ["string", "integer"], "examples": ["2", "2/3", "3"] });
written_as_text!(Spending, {
    "type": "string",
    "examples": ["obrien-fleming", "pocock", "hwang-shih-decani(-4)", "kim-demets(3)"]
});
written_as_text!(Test, {
    "type": "string",
    "examples": [
        "log-rank", "fleming-harrington(0, 1)", "modestly-weighted(6 months)", "maxcombo",
        "rmst(24 months)", "milestone(24 months)"
    ]
});

const ABBREVIATIONS: [(&str, &str); 4] = [
    ("obf", "obrien-fleming"),
    ("hsd", "hwang-shih-decani"),
    ("fh", "fleming-harrington"),
    ("mwlrt", "modestly-weighted"),
];

const MAXCOMBO: [(f64, f64); 4] = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)];

/// Finds which of `forms` the text names, whatever its case and punctuation, and its arguments.
fn call<'a>(
    kind: &str,
    text: &'a str,
    forms: &[&'static str],
) -> Result<(&'static str, Vec<&'a str>), Problem> {
    let (name, arguments) = text.split_once('(').unwrap_or((text, ""));
    let letters = |name: &str| -> String {
        name.to_lowercase()
            .chars()
            .take_while(|&c| c != '(')
            .filter(char::is_ascii_alphabetic)
            .collect()
    };
    let short = ABBREVIATIONS.iter().find(|(short, _)| *short == letters(name));
    let form =
        forms.iter().find(|form| letters(form) == letters(short.map_or(name, |short| short.1)));
    let arguments = arguments.split([',', '(', ')']).map(str::trim).filter(|a| !a.is_empty());
    Ok((form.ok_or_else(|| Problem::unknown(kind, text, forms))?, arguments.collect()))
}

fn wrong_arguments(text: &str, form: &str) -> Problem {
    Problem::value(
        format!("`{text}` has the wrong arguments"),
        format!("Write it like \"{form}\"."),
    )
}

fn within(text: &str, low: f64, high: f64) -> Result<f64, Problem> {
    match text.parse()? {
        Number(x) if (low..=high).contains(&x) => Ok(x),
        _ => Err(Problem::value(
            format!("the parameter {text} is out of range"),
            format!("Write a number from {low} to {high}."),
        )),
    }
}

impl FromStr for Spending {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let forms = ["obrien-fleming", "pocock", "hwang-shih-decani(-4)", "kim-demets(3)"];
        let (form, arguments) = call("spending function", text, &forms)?;
        match (form.split('(').next(), arguments.as_slice()) {
            (Some("obrien-fleming"), []) => Ok(Self::OBrienFleming),
            (Some("pocock"), []) => Ok(Self::Pocock),
            (Some("hwang-shih-decani"), [gamma]) => {
                Ok(Self::HwangShihDeCani { gamma: within(gamma, -40.0, 40.0)? })
            }
            (Some("kim-demets"), [rho]) => Ok(Self::KimDeMets { rho: within(rho, 0.1, 20.0)? }),
            _ => Err(wrong_arguments(text, form)),
        }
    }
}

impl FromStr for Test {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let forms = [
            "log-rank",
            "fleming-harrington(0, 1)",
            "modestly-weighted(6 months)",
            "maxcombo((0, 0), (0, 1))",
            "rmst(24 months)",
            "milestone(24 months)",
        ];
        let (form, arguments) = call("test", text, &forms)?;
        let exponents = |pair: &[&str]| -> Result<(f64, f64), Problem> {
            Ok((within(pair[0], 0.0, 4.0)?, within(pair[1], 0.0, 4.0)?))
        };
        let time = |text: &str| -> Result<Months, Problem> {
            let time: Months = text.parse()?;
            time.0.to_string().parse::<Positive>().map(|_| time)
        };
        match (form.split('(').next(), arguments.as_slice()) {
            (Some("log-rank"), []) => Ok(Self::LogRank),
            (Some("fleming-harrington"), pair @ [_, _]) => {
                exponents(pair).map(|(rho, gamma)| Self::FlemingHarrington { rho, gamma })
            }
            (Some("modestly-weighted"), [t]) => Ok(Self::ModestlyWeighted { until: time(t)? }),
            (Some("rmst"), [t]) => Ok(Self::Rmst { horizon: time(t)? }),
            (Some("milestone"), [t]) => Ok(Self::Milestone { at: time(t)? }),
            (Some("maxcombo"), []) => Ok(Self::MaxCombo(MAXCOMBO.to_vec())),
            (Some("maxcombo"), pairs) if matches!(pairs.len(), 4 | 6 | 8) => {
                let weights = pairs.chunks(2).map(exponents).collect::<Result<Vec<_>, _>>()?;
                let led_by_log_rank = weights[0] == (0.0, 0.0);
                led_by_log_rank
                    .then_some(Self::MaxCombo(weights))
                    .ok_or(wrong_arguments(text, form))
            }
            _ => Err(wrong_arguments(text, form)),
        }
    }
}

/// The name as a protocol would give it.
impl fmt::Display for Spending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OBrienFleming => write!(f, "Lan-DeMets O'Brien-Fleming"),
            Self::Pocock => write!(f, "Lan-DeMets Pocock"),
            Self::HwangShihDeCani { gamma } => write!(f, "Hwang-Shih-DeCani (gamma = {gamma})"),
            Self::KimDeMets { rho } => write!(f, "Kim-DeMets (rho = {rho})"),
        }
    }
}

/// The name as a protocol would give it.
impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let months = |time: &Months| (time.0 * 100.0).round() / 100.0;
        match self {
            Self::LogRank => write!(f, "log-rank test"),
            Self::FlemingHarrington { rho, gamma } => {
                write!(f, "Fleming-Harrington ({rho}, {gamma}) test")
            }
            Self::ModestlyWeighted { until } => {
                write!(f, "modestly weighted log-rank test (t* = {} months)", months(until))
            }
            Self::MaxCombo(weights) => {
                let pairs: Vec<_> = weights.iter().map(|(r, g)| format!("({r}, {g})")).collect();
                write!(f, "MaxCombo test of the weights {}", pairs.join(", "))
            }
            Self::Rmst { horizon } => write!(f, "RMST test to {} months", months(horizon)),
            Self::Milestone { at } => write!(f, "test of survival at {} months", months(at)),
        }
    }
}
