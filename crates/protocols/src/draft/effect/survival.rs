//! The assumptions of a time-to-event endpoint.

use super::{Effect, Reader, SAYS, of};
use crate::statements::assumptions::{self, effects_text};
use crate::statements::quantity::{Time, before, percent};
use crate::statements::{Sentence, Stated};
use equipoise_trial::Role;
use itertools::Itertools;

impl<'a> Reader<'_, 'a> {
    pub(super) fn time_to_event(&self) -> Option<Effect<'a>> {
        let mut medians = self.text.all(|own| self.medians(own));
        let margin = self.margin.filter(|own| !own.value.is_percent);
        let stated = self.text.all(assumptions::hazard_ratios);
        let null = margin.map_or(1.0, |own| own.value.amount);
        let delay = self.text.first(|own| Time::read(SAYS.delay.group(&own.plain)?));
        let average = self.number(&SAYS.average).map(|own| own.value);
        let late = stated.iter().find(|own| own.value != null && Some(own.value) != average);
        let (late, delay) = late.copied().zip(delay).unzip();
        let ratio = (late.or(stated.into_iter().find(|own| own.value != null)))
            .or_else(|| self.text.first(assumptions::reduced_risk))
            .or_else(|| self.alike().map(|own| own.states(1.0)));
        // Two medians whose ratio is the hazard ratio need no words to tell them apart.
        if let ([a, b, ..], Some(ratio)) =
            (medians.as_mut_slice(), ratio.filter(|own| own.value != 1.0))
        {
            let fits = |a: Time, b: Time| (a.days() / b.days() / ratio.value - 1.0).abs() < 0.04;
            if fits(b.value.0, a.value.0) {
                std::mem::swap(a, b);
            }
            if fits(a.value.0, b.value.0) {
                (a.value.1, b.value.1) = (Some(Role::Control), Some(Role::Experimental));
            }
        }
        let [control, experimental] =
            [Role::Control, Role::Experimental].map(|role| of(&medians, role));
        let experimental = experimental.filter(|_| ratio.is_none() && control.is_some());
        let at = ratio.map(|own| own.at).or(experimental.map(|own| own.at))?;
        let is_faster = margin.is_none()
            && (ratio.is_some_and(|own| own.value > 1.0)
                || control.zip(experimental).is_some_and(|(a, b)| b.value.days() < a.value.days()));
        let shown = |time: Option<Stated<'a, Time>>| time.map(|own| own.map(|own| own.to_string()));
        let effect = match self.control_survival().filter(|_| control.is_none()) {
            Some(survival) => {
                Effect::new("time-to-event", at).want("control_survival", Some(survival))
            }
            None => Effect::new("time-to-event", at).want("control_median", shown(control)),
        };
        let effect =
            effect.offer("hazard_ratio", ratio).offer("experimental_median", shown(experimental));
        let effect = effect.offer("delay", shown(delay));
        let effect = effect.offer("better", is_faster.then(|| at.states("higher")));
        (margin.is_some() == self.margin.is_some()).then(|| {
            effect.offer("noninferiority_margin", margin.map(|own| own.map(|own| own.amount)))
        })
    }

    fn medians(&self, sentence: &Sentence) -> Vec<(Time, Option<Role>)> {
        let text = effects_text(sentence);
        let Some(start) = SAYS.median.find(&text).map(|own| own.start()) else { return Vec::new() };
        let found = SAYS
            .median_time
            .all(&text)
            .filter_map(|own| Some((own.get(1)?, own.get(2), own.get(0)?.end())))
            .collect_vec();
        let times = found.iter().enumerate().filter_map(|(at, &(figures, unit, end))| {
            let is_other = SAYS.not_median.is_in(before(&text, figures.start()))
                || SAYS.not_median_after.is_in(&text[end..]);
            // In "6 to 9 months" the first number has the unit of the second.
            let unit =
                unit.or_else(|| found.get(at + 1).filter(|next| next.0.start() <= end + 2)?.1)?;
            let time = Time::read(&format!("{} {}", figures.as_str(), unit.as_str()))?;
            (figures.start() > start && !is_other).then_some((figures, time))
        });
        let (places, times): (Vec<_>, Vec<_>) = times.unzip();
        let mut owners = self.sides.owners(&text, &places);
        if owners == [None] && sentence.says(&SAYS.published) {
            owners = vec![Some(Role::Control)];
        }
        times.into_iter().zip(owners).collect()
    }

    /// The share of controls who are event-free at a time, from that or from a yearly event rate.
    fn control_survival(&self) -> Option<Stated<'a, String>> {
        self.text.first(|own| {
            let rate = self.rates(own).into_iter().find(|own| own.1 == Some(Role::Control))?.0;
            let yearly = own.says(&SAYS.yearly).then_some("1 year");
            let time = Time::read(SAYS.landmark.group(&effects_text(own)).or(yearly)?)?;
            let is_free = own.says(&SAYS.event_free);
            let free = if is_free { rate } else { 1.0 - rate };
            (is_free || own.says(&SAYS.harm)).then(|| format!("{} at {time}", percent(free)))
        })
    }
}
