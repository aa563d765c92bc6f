//! Fits the linear model along a path of penalties.

use super::Linear;
use super::lbfgs::{add_scaled, minimise};
use crate::calibration::{log_loss, logistic};
use crate::features::{FIELDS, Field, Row, Vocabulary};
use crate::packed::Packed;
use crate::training::Example;
use equipoise_numerics::sample::dot;

/// The standard deviation of a borrowed score, and so how lightly the penalty falls on it.
const BORROWED_SPREAD: f64 = 0.35;
/// The same for the shift that each source of records gets.
const SOURCE_SCALE: f64 = 1.0;
/// The weights end within this distance of the best, since the penalty bounds the curvature.
const ACCURACY: f64 = 0.1;

/// Fits one model for each of `penalties`, which should fall.
///
/// `lenders` are the weights of other risks' models. Their scores enter as features, so that a risk
/// with few cases can use what a risk with many has learnt.
pub(crate) fn fit(
    examples: &[Example],
    vocabulary: &Vocabulary,
    lenders: &[Vec<f64>],
    penalties: &[f64],
) -> Vec<Linear> {
    let mut problem =
        Regression { examples, vocabulary, means: means(examples, vocabulary), borrowed: vec![] };
    problem.borrowed = lenders.iter().filter_map(|lender| problem.standardised(lender)).collect();
    let sources = examples.iter().map(|example| example.source + 1).max().unwrap_or(0);
    let mut point = vec![0.0; vocabulary.len() + problem.borrowed.len() + sources];
    let solve = |&penalty: &f64| {
        minimise(|point| problem.loss(point, penalty), &mut point, ACCURACY * penalty);
        problem.rounded(&problem.weights(&point))
    };
    penalties.iter().map(solve).collect()
}

/// Each term's mean value among the trials that state its field.
fn means(examples: &[Example], vocabulary: &Vocabulary) -> Vec<f64> {
    let mut means = vec![0.0; vocabulary.len()];
    for &(term, value) in examples.iter().flat_map(|example| &example.row.terms) {
        means[term as usize] += f64::from(value);
    }
    for &field in Field::ALL {
        let stated = examples.iter().map(|example| f64::from(example.row.stated[field as usize]));
        let stated = stated.sum::<f64>().max(f64::MIN_POSITIVE);
        means[vocabulary.range(field)].iter_mut().for_each(|mean| *mean /= stated);
    }
    means
}

/// A point holds the terms' own weights, then one for each borrowed score, then one for each
/// source. The sources' shifts absorb what differs between files, and are not kept.
struct Regression<'a> {
    examples: &'a [Example<'a>],
    vocabulary: &'a Vocabulary,
    means: Vec<f64>,
    borrowed: Vec<Vec<f64>>,
}

impl Regression<'_> {
    /// The whole weight of each term, with what it gets through the borrowed scores.
    fn weights(&self, point: &[f64]) -> Vec<f64> {
        let (own, rest) = point.split_at(self.means.len());
        let mut weights = own.to_vec();
        for (borrowed, &share) in self.borrowed.iter().zip(rest) {
            add_scaled(&mut weights, share, borrowed);
        }
        weights
    }

    fn centres(&self, weights: &[f64]) -> [f64; FIELDS] {
        std::array::from_fn(|field| {
            let terms = self.vocabulary.range(Field::ALL[field]);
            dot(&weights[terms.clone()], &self.means[terms])
        })
    }

    fn standardised(&self, lender: &[f64]) -> Option<Vec<f64>> {
        let centres = self.centres(lender);
        let scores = self.examples.iter().map(|example| score(example.row, lender, &centres));
        let squares: f64 = scores.map(|score| score * score).sum();
        let scale = BORROWED_SPREAD / (squares / self.examples.len() as f64).sqrt();
        scale.is_finite().then(|| lender.iter().map(|weight| weight * scale).collect())
    }

    /// The penalised negative log-likelihood and its gradient.
    fn loss(&self, point: &[f64], penalty: f64) -> (f64, Vec<f64>) {
        let (terms, first_source) = (self.means.len(), self.means.len() + self.borrowed.len());
        let weights = self.weights(point);
        let centres = self.centres(&weights);
        let mut loss = penalty / 2.0 * dot(point, point);
        let mut gradient = vec![0.0; point.len()];
        let mut by_field = [0.0; FIELDS];
        for example in self.examples {
            let source = first_source + example.source;
            let shift = example.offset + SOURCE_SCALE * point[source];
            let log_odds = shift + score(example.row, &weights, &centres);
            loss += log_loss(log_odds, example.target);
            let residual = logistic(log_odds) - example.target;
            gradient[source] += SOURCE_SCALE * residual;
            for &(term, value) in &example.row.terms {
                gradient[term as usize] += residual * f64::from(value);
            }
            for (sum, &stated) in by_field.iter_mut().zip(&example.row.stated) {
                *sum += residual * f64::from(stated);
            }
        }
        for (&field, sum) in Field::ALL.iter().zip(by_field) {
            let own = self.vocabulary.range(field);
            add_scaled(&mut gradient[own.clone()], -sum, &self.means[own]);
        }
        for (lender, borrowed) in self.borrowed.iter().enumerate() {
            gradient[terms + lender] = dot(borrowed, &gradient[..terms]);
        }
        add_scaled(&mut gradient, penalty, point);
        (loss, gradient)
    }

    fn rounded(&self, weights: &[f64]) -> Linear {
        let largest = weights.iter().fold(1e-6, |largest, weight| weight.abs().max(largest));
        let step = (largest / f64::from(i8::MAX)) as f32;
        let steps: Vec<i8> =
            weights.iter().map(|weight| (weight / f64::from(step)).round() as i8).collect();
        let kept: Vec<f64> = steps.iter().map(|&own| f64::from(f32::from(own) * step)).collect();
        Linear {
            weights: Packed(steps.into_iter().map(i8::cast_unsigned).collect()),
            step,
            centres: self.centres(&kept).map(|centre| centre as f32).to_vec(),
        }
    }
}

fn score(row: &Row, weights: &[f64], centres: &[f64; FIELDS]) -> f64 {
    let terms = row.terms.iter().map(|&(term, value)| weights[term as usize] * f64::from(value));
    let centre = row.stated.iter().zip(centres).map(|(&stated, centre)| f64::from(stated) * centre);
    terms.sum::<f64>() - centre.sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::Terms;
    use equipoise_trial::Description;

    /// The reference is scikit-learn 1.9.1, `LogisticRegression(C=0.25, fit_intercept=False)`, on
    /// the three centred columns and a column of ones.
    #[test]
    fn agrees_with_scikit_learn() {
        let conditions = vec!["asthma eczema rhinitis".to_owned()];
        let terms = Terms::of(&Description { conditions, ..Description::default() });
        let vocabulary = Vocabulary::learn(&[&terms; 4]);
        let columns: Vec<u32> = vocabulary.range(Field::Condition).map(|own| own as u32).collect();
        let trial = |i: u32| {
            let has = [i.is_multiple_of(2), i.is_multiple_of(3), i % 5 < 2];
            let [a, b, c] = has.map(f64::from);
            let case = f64::from(i * 53 % 97) / 97.0 < 0.15 + 0.3 * a + 0.2 * b - 0.1 * c;
            let terms = columns.iter().zip(has).filter(|own| own.1).map(|own| (*own.0, 1.0));
            (Row { terms: terms.collect(), stated: [1.0; FIELDS] }, f64::from(case))
        };
        let trials: Vec<(Row, f64)> = (0..240).map(trial).collect();
        let examples: Vec<Example> = trials
            .iter()
            .map(|(row, target)| Example { row, target: *target, source: 0, offset: 0.0 })
            .collect();
        let fitted = &fit(&examples, &vocabulary, &[], &[4.0])[0];
        let expected = [1.1241750941319613, 0.6256654475823206, -0.4281512218787964];
        for (&term, expected) in columns.iter().zip(expected) {
            // A weight is stored in steps of 1/127 of the largest, and the search stops early.
            approx::assert_abs_diff_eq!(fitted.weight(term), expected, epsilon = 0.03);
        }
        let mean = trials.iter().map(|trial| fitted.score(&trial.0)).sum::<f64>() / 240.0;
        approx::assert_abs_diff_eq!(mean, 0.0, epsilon = 1e-6);
    }
}
