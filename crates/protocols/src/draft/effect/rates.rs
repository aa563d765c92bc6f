//! The assumptions of a binary or a count endpoint.

use super::{Effect, Reader, SAYS, of};
use crate::pattern::groups;
use crate::statements::Sentence;
use crate::statements::assumptions::{self, effects_text};
use crate::statements::quantity::{Time, before, number, percent, rounded, share};
use equipoise_trial::Role;
use itertools::Itertools;

impl<'a> Reader<'_, 'a> {
    pub(super) fn binary(&self) -> Option<Effect<'a>> {
        self.saying(&SAYS.proportion)?;
        let rates = self.text.all(|own| self.rates(own));
        let base = || {
            let base = self.text.first(|own| share(SAYS.base_rate.group(&own.plain)?))?;
            rates.iter().any(|own| own.value == (base.value, None)).then_some(base)
        };
        let control = of(&rates, Role::Control).or_else(base)?;
        let moved = || {
            self.text.first(|own| {
                let found = SAYS.rate_difference.first(&own.plain)?;
                let step = groups(&found).find_map(|own| number(own.as_str()))? / 100.0;
                let falls = SAYS.fall.is_in(&found[0]) || self.is_harm() == Some(true);
                Some(rounded(control.value + if falls { -step } else { step }))
            })
        };
        let reduced = || {
            self.text
                .first(assumptions::reduced_risk)
                .map(|own| own.map(|own| rounded(own * control.value)))
        };
        let alike = self.alike().map(|own| own.states(control.value));
        let experimental = of(&rates, Role::Experimental).or(alike).or_else(moved).or_else(reduced);
        let experimental = experimental.filter(|own| own.value > 0.0 && own.value < 1.0)?;
        let margin = self.margin.map(|own| {
            own.map(|own| {
                if own.is_percent || own.amount >= 1.0 { own.amount / 100.0 } else { own.amount }
            })
        });
        let is_lower = match self.margin {
            Some(margin)
                if !margin.value.is_percent && (1.0..3.0).contains(&margin.value.amount) =>
            {
                return None;
            }
            Some(_) => self.is_harm()?,
            None if experimental.value == control.value => return None,
            None => experimental.value < control.value,
        };
        let effect = Effect::new("binary", control.at)
            .want("control_rate", Some(control.map(percent)))
            .want("experimental_rate", Some(experimental.map(percent)))
            .offer("better", is_lower.then(|| experimental.at.states("lower")));
        Some(effect.offer("noninferiority_margin", margin.map(|own| own.map(percent))))
    }

    pub(super) fn rates(&self, sentence: &Sentence) -> Vec<(f64, Option<Role>)> {
        let text = effects_text(sentence);
        let places = SAYS.percent.each(&text).filter(|own| {
            !SAYS.not_rate.is_in(&text[own.end()..])
                && !SAYS.not_rate_before.is_in(before(&text, own.start()))
        });
        let (places, rates): (Vec<_>, Vec<_>) =
            places.filter_map(|own| Some((own, share(own.as_str())?))).unzip();
        rates.into_iter().zip(self.sides.owners(&text, &places)).collect()
    }

    /// Whether the event is a bad one, if the words tell.
    fn is_harm(&self) -> Option<bool> {
        self.saying(&SAYS.benefit).map(|_| false).or(self.saying(&SAYS.harm).map(|_| true))
    }

    pub(super) fn single_arm(&self) -> Option<Effect<'a>> {
        let rates = self.text.all(|own| self.rates(own));
        let bar = self.text.first(|own| share(SAYS.bar.group(&own.plain)?));
        let (null, hoped) =
            bar.or(of(&rates, Role::Control)).zip(of(&rates, Role::Experimental))?;
        let method = self.text.first(|own| SAYS.designs.of(&own.plain).map(String::as_str));
        let effect = Effect::new("binary", null.at)
            .want("historical_rate", Some(null.map(percent)))
            .want("experimental_rate", Some(hoped.map(percent)))
            .offer("method", method);
        (null.value < hoped.value && self.saying(&SAYS.median).is_none()).then_some(effect)
    }

    pub(super) fn count(&self) -> Option<Effect<'a>> {
        let at = self.saying(&SAYS.count).filter(|_| self.margin.is_none())?;
        let rates = self.text.all(|own| {
            let text = SAYS.rate_ratio.removed(&SAYS.dispersion.removed(&effects_text(own)));
            let places =
                SAYS.event_rate.each(&text).filter(|_| own.says(&SAYS.yearly)).collect_vec();
            let rates = places.iter().zip(self.sides.owners(&text, &places));
            rates
                .filter_map(|(own, role)| {
                    Some((number(own.as_str()).filter(|&own| own > 0.0)?, role))
                })
                .collect_vec()
        });
        let control = of(&rates, Role::Control)?;
        let reduced = || {
            self.text.first(|own| Some(rounded(1.0 - share(SAYS.reduction.group(&own.plain)?)?)))
        };
        let divided = || {
            of(&rates, Role::Experimental).map(|own| own.map(|own| rounded(own / control.value)))
        };
        let ratio = self.number(&SAYS.rate_ratio).or_else(reduced).or_else(divided)?;
        let exposure = self.text.first(|own| Time::read(SAYS.exposure.group(&own.plain)?));
        // The overdispersion that gives the log rate ratio the same variance, in equal arms.
        let inflated = || {
            let factor = self.number(&SAYS.inflation).filter(|own| own.value >= 1.0)?;
            let mean = control.value * exposure?.value.years();
            let inverse = (1.0 / mean + 1.0 / (mean * ratio.value)) / 2.0;
            Some(factor.map(|own| ((own - 1.0) * inverse * 100.0).round() / 100.0))
        };
        let overdispersion = self.number(&SAYS.dispersion).or_else(inflated);
        let exposure = exposure.map(|own| own.map(|own| own.to_string()));
        let effect = Effect::new("count", at)
            .want("control_event_rate", Some(control.map(|own| format!("{own} per year"))))
            .want("rate_ratio", Some(ratio));
        Some(effect.want("overdispersion", overdispersion).want("exposure", exposure))
    }
}
