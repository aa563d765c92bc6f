//! Which curve a table of counts, a set of marks or a total belongs to.

use super::columns::{Label, NAMES, words};
use equipoise_trial::wording::series;
use equipoise_trial::{Problem, name_key};
use itertools::Itertools;
use std::path::Path;

impl Label {
    /// The arm's name: its own, or else its file's.
    pub fn name(&self) -> String {
        let stem =
            || Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.arm.clone().unwrap_or_else(stem)
    }

    /// How a message speaks of it.
    pub fn shown(&self) -> String {
        match &self.panel {
            Some(panel) => format!("`{}` of panel {panel}", self.name()),
            None => format!("`{}`", self.name()),
        }
    }

    fn own_words(&self) -> Vec<String> {
        let name = self.name();
        let is_size = |own: &(&str, &str)| own.1.replace(' ', "").to_lowercase().starts_with("n=");
        let name = name.rsplit_once('(').filter(is_size).map_or(&*name, |own| own.0);
        words(name).into_iter().filter(|word| !NAMES.fillers.contains(word)).collect()
    }

    fn shares_panel(&self, other: &Self) -> bool {
        self.panel
            .as_deref()
            .zip(other.panel.as_deref())
            .is_none_or(|(a, b)| name_key(a) == name_key(b))
    }
}

/// Whether the words of one name are all in the other. That is no match between two stated names
/// of which one adds a drug, so it is tried only where a name comes from a file's.
fn contains(a: &Label, b: &Label) -> bool {
    let (own, other) = (a.own_words(), b.own_words());
    let within = |few: &[String], many: &[String]| {
        !few.is_empty() && few.iter().all(|word| many.contains(word))
    };
    (a.arm.is_none() || b.arm.is_none()) && (within(&own, &other) || within(&other, &own))
}

/// For each curve, the place among `parts` of the one that is its own, if any.
pub fn pair(curves: &[&Label], parts: &[&Label]) -> Result<Vec<Option<usize>>, Problem> {
    let tests: [fn(&Label, &Label) -> bool; 3] = [
        |a, b| name_key(&a.name()) == name_key(&b.name()),
        |a, b| !a.own_words().is_empty() && a.own_words() == b.own_words(),
        contains,
    ];
    let mut paired: Vec<Option<usize>> = vec![None; curves.len()];
    for test in tests {
        let fits = |&(c, p): &(usize, usize)| {
            let is_open = paired[c].is_none() && !paired.contains(&Some(p));
            is_open && curves[c].shares_panel(parts[p]) && test(curves[c], parts[p])
        };
        let found = (0..curves.len()).cartesian_product(0..parts.len()).filter(fits).collect_vec();
        let is_sole =
            |a: &&(usize, usize)| found.iter().filter(|b| a.0 == b.0 || a.1 == b.1).count() == 1;
        found.iter().filter(is_sole).for_each(|&(c, p)| paired[c] = Some(p));
    }
    // Files with one curve each and no likeness of name go together in the order given.
    let unnamed = |labels: &[&Label]| labels.iter().all(|label| label.arm.is_none());
    let by_order = match curves.len() {
        1 => unnamed(curves) || unnamed(parts),
        _ => unnamed(curves) && unnamed(parts),
    };
    if by_order && curves.len() == parts.len() && paired.iter().all(Option::is_none) {
        return Ok((0..parts.len()).map(Some).collect());
    }
    let spare = (0..parts.len()).filter(|p| !paired.contains(&Some(*p))).collect_vec();
    match (spare.first(), paired.contains(&None)) {
        (Some(&p), true) => {
            let open = curves.iter().zip(&paired).filter(|(_, part)| part.is_none());
            Err(Problem::value(
                format!(
                    "{}: {} matches none of the curves {}",
                    parts[p].file,
                    parts[p].shown(),
                    series(open.take(8).map(|(curve, _)| curve.shown()))
                ),
                "Give a curve and its numbers the same name, in a column `arm` or in the files' names.",
            ))
        }
        _ => Ok(paired),
    }
}
