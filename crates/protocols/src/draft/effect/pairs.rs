//! Tells which of a sentence's values is the control arm's and which the experimental arm's.

use crate::pattern::patterns;
use crate::statements::quantity::before;
use equipoise_trial::Role;
use regex::Match;

patterns!("pairs.toml": control, experimental, owner, parting, from, both, against);

/// The names by which the two arms go, in small letters.
pub struct Sides {
    pub control: Vec<String>,
    pub experimental: Vec<String>,
}

impl Sides {
    /// Each mention of an arm, in order.
    fn mentions(&self, text: &str) -> Vec<Role> {
        let text = text.to_lowercase();
        let first = |names: &[String], pattern: &crate::pattern::Pattern| {
            let named = names.iter().filter_map(|name| text.find(name));
            named.chain(pattern.find(&text).map(|own| own.start())).min()
        };
        let control = first(&self.control, &SAYS.control).map(|at| (at, Role::Control));
        let experimental =
            first(&self.experimental, &SAYS.experimental).map(|at| (at, Role::Experimental));
        let mut all: Vec<_> = control.into_iter().chain(experimental).collect();
        all.sort_by_key(|own| own.0);
        all.into_iter().map(|own| own.1).collect()
    }

    /// Whether some words speak of both sides. "Each zelumab group" speaks of one.
    fn is_both(&self, text: &str) -> bool {
        SAYS.both.find(text).is_some_and(|found| {
            let words = found.as_str().to_lowercase();
            !self.experimental.iter().any(|name| words.contains(name))
        })
    }

    /// Whose each value is, where the words around it say. One for both arms is `Role::Other`.
    pub fn owners(&self, text: &str, values: &[Match]) -> Vec<Option<Role>> {
        let owner = |(at, value): (usize, &Match)| {
            let start = at.checked_sub(1).map_or(0, |at| values[at].end());
            let after = &text[value.end()..values.get(at + 1).map_or(text.len(), Match::start)];
            let after = SAYS.parting.find(after).map_or(after, |own| &after[..own.start()]);
            let ahead = &text[start..value.start()];
            let parting = SAYS.parting.all(ahead).map(|own| own.get_match());
            let parting = parting.filter(|own| !ahead[own.start()..].starts_with(" to be"));
            let ahead = parting.last().map_or(ahead, |own| &ahead[own.end()..]);
            let following =
                SAYS.owner.is_in(after).then(|| self.mentions(after).first().copied()).flatten();
            if self.is_both(after) || self.is_both(ahead) {
                return Some(Role::Other);
            }
            let is_start = values.len() > 1 && SAYS.from.is_in(before(text, value.start()));
            following.or(is_start.then_some(Role::Control)).or(self.mentions(ahead).last().copied())
        };
        let mut owners: Vec<_> = values.iter().enumerate().map(owner).collect();
        let other = |role| if role == Role::Control { Role::Experimental } else { Role::Control };
        let mentions = self.mentions(text);
        // Two values side by side are in the order in which the arms were named before them.
        let is_in_turn = text.contains("respectively")
            || matches!(values, [a, b] if SAYS.against.is_in(&text[a.end()..b.start()])
                && self.mentions(&text[..a.start()]).len() == 2
                && !SAYS.owner.is_in(&text[b.end()..]));
        match (owners.as_slice(), mentions.first()) {
            ([_, _], Some(&first)) if is_in_turn => owners = vec![Some(first), Some(other(first))],
            (&[Some(first), None], _) if first != Role::Other => owners[1] = Some(other(first)),
            (&[None, Some(second)], _) if second != Role::Other => owners[0] = Some(other(second)),
            _ => {}
        }
        owners
    }
}
