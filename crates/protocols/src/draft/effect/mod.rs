//! The kind of the primary endpoint, and the effect that the trial is sized for.

mod means;
mod pairs;
mod rates;
mod survival;

pub use pairs::Sides;

use crate::pattern::{Names, Pattern, patterns};
use crate::statements::assumptions::{Justification, Margin};
use crate::statements::quantity::number;
use crate::statements::{Sentence, Stated};
use equipoise_trial::Role;
use toml::Value;

patterns!("effect.toml": survival, unsupported, median, median_time, not_median, not_median_after, published, landmark,
    event_free, yearly, delay, average, base_rate, bar, inflation, percent, proportion, not_rate, not_rate_before, rate_difference, fall, harm,
    benefit, no_difference, mean, mean_value, difference, not_difference, effect_size, count, event_rate,
    rate_ratio, reduction, dispersion, exposure; designs: Names);

/// The keys of an `[[endpoint]]` that belong to its type.
pub struct Effect<'a> {
    pub kind: Stated<'a, &'static str>,
    /// A key with no value is one that a design needs and the document does not state.
    pub keys: Vec<(&'static str, Option<Stated<'a, Value>>)>,
}

impl<'a> Effect<'a> {
    fn new(kind: &'static str, at: &'a Sentence<'a>) -> Self {
        Self { kind: at.states(kind), keys: Vec::new() }
    }

    fn want<T: Into<Value>>(mut self, key: &'static str, value: Option<Stated<'a, T>>) -> Self {
        self.keys.push((key, value.map(|own| own.map(T::into))));
        self
    }

    fn offer<T: Into<Value>>(self, key: &'static str, value: Option<Stated<'a, T>>) -> Self {
        if value.is_some() { self.want(key, value) } else { self }
    }
}

pub struct Reader<'r, 'a> {
    pub text: &'r Justification<'a>,
    pub sides: &'r Sides,
    pub margin: Option<Stated<'a, Margin>>,
    pub is_single_arm: bool,
}

/// The value of one arm among those that have owners.
fn of<'a, T: Copy>(all: &[Stated<'a, (T, Option<Role>)>], role: Role) -> Option<Stated<'a, T>> {
    let own = all.iter().find(|own| own.value.1 == Some(role) || own.value.1 == Some(Role::Other));
    own.map(|own| own.map(|own| own.0))
}

impl<'a> Reader<'_, 'a> {
    pub fn effect(&self) -> Option<Effect<'a>> {
        if self.saying(&SAYS.unsupported).is_some() {
            return None;
        } else if self.is_single_arm {
            return self.single_arm();
        }
        let is_survival = self.saying(&SAYS.survival).is_some();
        (self.count())
            .or_else(|| self.time_to_event().filter(|_| is_survival))
            .or_else(|| self.continuous())
            .or_else(|| self.binary().filter(|_| !is_survival))
    }

    fn saying(&self, pattern: &Pattern) -> Option<&'a Sentence<'a>> {
        self.text.sentences.iter().copied().find(|own| own.says(pattern))
    }

    fn number(&self, pattern: &Pattern) -> Option<Stated<'a, f64>> {
        self.text.first(|own| number(pattern.group(&own.plain)?).filter(|&own| own > 0.0))
    }

    /// In a non-inferiority trial, a statement that the arms are taken to be alike.
    fn alike(&self) -> Option<&'a Sentence<'a>> {
        self.margin.and(self.saying(&SAYS.no_difference))
    }
}
