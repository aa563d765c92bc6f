//! Scores of classification, as scikit-learn defines them, over the labels that are true of some
//! item.

use std::collections::BTreeMap;

/// The label whose own F1 is given.
const POSITIVE: &str = "approved";

/// Each cell is a true label, a given one, and a count.
pub fn scores<'a>(
    cells: impl Iterator<Item = (&'a str, &'a str, f64)>,
) -> Vec<(&'static str, f64)> {
    // For each label: how often it is true, is given, and is both.
    let mut labels: BTreeMap<&str, [f64; 3]> = BTreeMap::new();
    for (truth, given, count) in cells {
        labels.entry(truth).or_default()[0] += count;
        let own = labels.entry(given).or_default();
        *own = [own[0], own[1] + count, own[2] + count * f64::from(truth == given)];
    }
    let sum =
        |of: fn(&[f64; 3]) -> f64| labels.values().filter(|own| own[0] > 0.0).map(of).sum::<f64>();
    let f1: fn(&[f64; 3]) -> f64 = |own| 2.0 * own[2] / (own[0] + own[1]);
    let (items, classes) = (sum(|own| own[0]), sum(|_| 1.0));
    let (accuracy, by_chance) =
        (sum(|own| own[2]) / items, sum(|own| own[0] * own[1]) / items.powi(2));
    let all = [
        ("accuracy", accuracy),
        ("balanced_accuracy", sum(|own| own[2] / own[0]) / classes),
        ("macro_f1", sum(f1) / classes),
        ("kappa", (accuracy - by_chance) / (1.0 - by_chance)),
    ];
    all.into_iter().chain(labels.get(POSITIVE).map(|own| ("f1", f1(own)))).collect()
}
