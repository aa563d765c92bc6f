//! The chance of each of several treatments, from a multinomial logistic model (Imbens, 2000).

use crate::model_matrix::{ModelMatrix, invert};
use crate::{Covariates, Failure};
use nalgebra::{DMatrix, DVector};

const MOST_STEPS: usize = 60;
/// The steps of a refit that use the first fit's information, which saves most of their cost.
const BORROWED_STEPS: usize = 8;
/// A refit ends when its next step is this many squared standard errors long.
const NEAR_ENOUGH: f64 = 1e-5;

/// A fitted model. The first treatment is the reference.
pub struct Multinomial<'a> {
    given: &'a [u32],
    treatments: usize,
    /// Each row of an orthonormal basis of the covariates, as a column.
    rows: DMatrix<f64>,
    coordinates: DVector<f64>,
    inverse_information: DMatrix<f64>,
}

impl<'a> Multinomial<'a> {
    /// `given` counts from 0. Covariates that tell a treatment for certain are [`Failure::Infinite`].
    pub fn fit(given: &'a [u32], covariates: &Covariates) -> Result<Self, Failure> {
        let matrix = ModelMatrix::new(covariates, given.len())?;
        let treatments = given.iter().max().map_or(0, |&most| most as usize + 1);
        let (width, counts) = (matrix.width(), vec![1.0; given.len()]);
        let mut own = Self {
            given,
            treatments,
            rows: matrix.basis.transpose(),
            coordinates: DVector::zeros(width * treatments.saturating_sub(1)),
            inverse_information: DMatrix::zeros(0, 0),
        };
        let mut step = own.coordinates.clone();
        for _ in 0..MOST_STEPS {
            let Some(inverse) = invert(&own.information(&own.coordinates, &counts)) else { break };
            step = &inverse * own.score(&own.coordinates, &counts);
            let reach = own.reach(&step);
            own.coordinates += &step / reach.max(2.0) * 2.0;
            if reach < 1e-8 {
                return Ok(Self { inverse_information: inverse, ..own });
            }
        }
        let runaway = step.rows(step.iamax() / width * width, width).into_owned();
        Err(Failure::Infinite(matrix.leading(&runaway)))
    }

    /// The most that a step moves any row's log odds.
    fn reach(&self, step: &DVector<f64>) -> f64 {
        let slopes = step.as_slice().chunks(self.rows.nrows());
        let each = slopes.map(|own| self.rows.tr_mul(&DVector::from_column_slice(own)).amax());
        each.fold(0.0, f64::max)
    }

    /// Shows `visit` the index, covariates and chances of each row that counts.
    fn each_row(
        &self,
        coordinates: &DVector<f64>,
        counts: &[f64],
        mut visit: impl FnMut(usize, &[f64], &[f64]),
    ) {
        let (width, mut chances) = (self.rows.nrows(), vec![0.0; self.treatments]);
        let rows = self.rows.as_slice().chunks(width).enumerate();
        for (row, x) in rows.filter(|own| counts[own.0] > 0.0) {
            chances[0] = 1.0;
            for (chance, slopes) in
                chances[1..].iter_mut().zip(coordinates.as_slice().chunks(width))
            {
                *chance = slopes.iter().zip(x).map(|(a, b)| a * b).sum::<f64>().min(700.0).exp();
            }
            let scale = chances.iter().sum::<f64>().recip();
            chances.iter_mut().for_each(|own| *own *= scale);
            visit(row, x, &chances);
        }
    }

    fn score(&self, coordinates: &DVector<f64>, counts: &[f64]) -> DVector<f64> {
        let mut score = DVector::zeros(coordinates.len());
        self.each_row(coordinates, counts, |row, x, chances| {
            for (sums, k) in score.as_mut_slice().chunks_mut(x.len()).zip(1..) {
                let residual =
                    counts[row] * (f64::from(self.given[row] == k) - chances[k as usize]);
                sums.iter_mut().zip(x).for_each(|(sum, x)| *sum += residual * x);
            }
        });
        score
    }

    fn information(&self, coordinates: &DVector<f64>, counts: &[f64]) -> DMatrix<f64> {
        let size = coordinates.len();
        let mut information = DMatrix::zeros(size, size);
        self.each_row(coordinates, counts, |row, x, chances| {
            let columns = information.as_mut_slice().chunks_mut(size).enumerate();
            for (at, column) in columns {
                let (k, own) = (1 + at / x.len(), counts[row] * x[at % x.len()]);
                for (sums, l) in column.chunks_mut(x.len()).zip(1..=k) {
                    let weight = own * chances[k] * (f64::from(k == l) - chances[l]);
                    sums.iter_mut().zip(x).for_each(|(sum, x)| *sum += weight * x);
                }
            }
        });
        information.fill_lower_triangle_with_upper_triangle();
        information
    }

    /// Each treatment's chance in each row.
    pub fn scores(&self) -> Vec<Vec<f64>> {
        let mut scores = vec![Vec::new(); self.treatments];
        self.each_row(&self.coordinates, &vec![1.0; self.given.len()], |_, _, chances| {
            scores.iter_mut().zip(chances).for_each(|(all, own)| all.push(*own));
        });
        scores
    }

    /// Each row's inverse probability weight, when it counts so many times and the model is fitted
    /// again. A covariate that only a few rows have may run off; its rows' chances are then near
    /// their limits.
    pub fn weights(&self, counts: &[f64]) -> Vec<f64> {
        let (mut coordinates, mut inverse) = (self.coordinates.clone(), None);
        for done in 0..MOST_STEPS {
            if done >= BORROWED_STEPS {
                inverse = invert(&self.information(&coordinates, counts)).or(inverse);
            }
            let score = self.score(&coordinates, counts);
            let step = inverse.as_ref().unwrap_or(&self.inverse_information) * &score;
            let damping =
                if done < BORROWED_STEPS { 1.0 } else { 2.0 / self.reach(&step).max(2.0) };
            coordinates += &step * damping;
            if step.dot(&score) < NEAR_ENOUGH {
                break;
            }
        }
        let mut weights = vec![0.0; counts.len()];
        self.each_row(&coordinates, counts, |row, _, chances| {
            weights[row] = counts[row] / chances[self.given[row] as usize];
        });
        weights
    }
}

/// With one binary covariate the model is saturated, so each chance is a share of its cell.
#[test]
fn a_saturated_model_gives_the_shares_and_a_certain_treatment_is_refused() {
    let given = [0, 0, 1, 2, 0, 1, 1, 1, 2, 2];
    let term = |values: [u8; 10]| Covariates {
        terms: vec![crate::Term::numeric("x", values.map(f64::from).to_vec())],
    };
    let model = Multinomial::fit(&given, &term([0, 0, 0, 0, 1, 1, 1, 1, 1, 1])).unwrap();
    assert!(
        (model.scores()[1][0] - 0.25).abs() < 1e-9
            && (model.scores()[2][9] - 1.0 / 3.0).abs() < 1e-9
    );
    let weights = model.weights(&[3.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0]);
    assert!((weights[2] - 5.0).abs() < 0.01 && (weights[5] - 2.5).abs() < 0.01, "{weights:?}");
    let certain = Multinomial::fit(&given, &term([0, 0, 0, 1, 0, 0, 0, 0, 1, 1]));
    assert!(matches!(certain, Err(Failure::Infinite(name)) if name == "x"));
}
