//! Generalised linear models (Nelder and Wedderburn, 1972), by iteratively reweighted least
//! squares.

mod family;
#[cfg(test)]
mod tests;

pub use family::Family;

use crate::groups::Groups;
use crate::model_matrix::{INTERCEPT, ModelMatrix, standard_error};
use crate::newton::{self, Point};
use crate::{Covariates, Failure, Wald, require};
use nalgebra::{DMatrix, DVector};

/// A model with an intercept and the given covariates.
///
/// ```
/// use equipoise_estimators::{Covariates, Term, glm::{Family, Model}};
/// let arm = Covariates { terms: vec![Term::arm([false, false, true, true, true])] };
/// let fit = Model::new(Family::Binomial, &[0.0, 1.0, 0.0, 1.0, 1.0], &arm).fit().unwrap();
/// assert!((fit.coefficients()[1].estimate - 2f64.ln()).abs() < 1e-12);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub family: Family,
    pub outcome: &'a [f64],
    pub covariates: &'a Covariates,
    /// Prior weights. A row of weight zero takes no part in the fit, but gets a fitted value.
    pub weights: Option<&'a [f64]>,
    /// Added to the linear predictor.
    pub offset: Option<&'a [f64]>,
}

/// A fitted model. Coefficients and covariances are in the order of [`Fit::names`].
#[derive(Clone, Debug)]
pub struct Fit {
    /// The mean of each row's outcome.
    pub fitted: Vec<f64>,
    pub deviance: f64,
    pub(crate) matrix: ModelMatrix,
    pub(crate) coordinates: DVector<f64>,
    /// The inverse information of the coordinates, at dispersion one.
    pub(crate) bread: DMatrix<f64>,
    /// Each row's residual times its prior weight.
    pub(crate) scores: DVector<f64>,
    pub(crate) dispersion: f64,
    /// The residual degrees of freedom, where the dispersion is estimated.
    pub(crate) df: Option<f64>,
}

impl<'a> Model<'a> {
    /// A model with no prior weights and no offset.
    pub fn new(family: Family, outcome: &'a [f64], covariates: &'a Covariates) -> Self {
        Self { family, outcome, covariates, weights: None, offset: None }
    }

    pub fn fit(self) -> Result<Fit, Failure> {
        self.check()?;
        let ones = || DVector::repeat(self.outcome.len(), 1.0);
        let weights = self.weights.map_or_else(ones, DVector::from_column_slice);
        let matrix = ModelMatrix::weighted(self.covariates, &weights)?;
        match self.family {
            Family::Gaussian => self.least_squares(matrix, &weights),
            Family::Binomial | Family::Poisson => self.reweighted(matrix, weights.as_slice()),
        }
    }

    pub(crate) fn offset_of(&self, row: usize) -> f64 {
        self.offset.map_or(0.0, |offset| offset[row])
    }

    fn check(&self) -> Result<(), Failure> {
        let rows = self.outcome.len();
        require::numbers("outcome", self.outcome, rows)?;
        if let Some(offset) = self.offset {
            require::numbers("offset", offset, rows)?;
        }
        if let Some(weights) = self.weights {
            require::numbers("weight", weights, rows)?;
            require::that(weights.iter().all(|&weight| weight >= 0.0), "a weight is negative")?;
        }
        let [least, greatest] = self.family.support();
        let possible = self.outcome.iter().all(|y| (least..=greatest).contains(y));
        require::that(possible, &format!("every outcome must lie between {least} and {greatest}"))
    }

    fn least_squares(self, matrix: ModelMatrix, weights: &DVector<f64>) -> Result<Fit, Failure> {
        let used = weights.iter().filter(|&&weight| weight > 0.0).count();
        require::that(used > matrix.width(), "the model needs more rows than coefficients")?;
        let response: Vec<f64> =
            self.outcome.iter().enumerate().map(|(row, y)| y - self.offset_of(row)).collect();
        let [coordinates, residuals] = matrix.least_squares(&response, weights);
        let scores = residuals.component_mul(weights);
        let (deviance, df) = (scores.dot(&residuals), (used - matrix.width()) as f64);
        require::that(deviance.is_finite(), "the outcomes are too large to square")?;
        let explained = coordinates.rows(1, matrix.width() - 1).norm_squared();
        let rounding = 1e-22 * explained + 1e-30 * coordinates[0].powi(2);
        require::that(deviance > rounding, "the model leaves no variation in the outcome")?;
        Ok(Fit {
            fitted: self.outcome.iter().zip(&residuals).map(|(y, residual)| y - residual).collect(),
            bread: DMatrix::identity(matrix.width(), matrix.width()),
            dispersion: deviance / df,
            df: Some(df),
            deviance,
            matrix,
            coordinates,
            scores,
        })
    }

    fn reweighted(self, matrix: ModelMatrix, weights: &[f64]) -> Result<Fit, Failure> {
        let (family, outcome) = (self.family, self.outcome);
        let used = || (0..outcome.len()).filter(|&row| weights[row] > 0.0);
        let total = |of: &dyn Fn(usize) -> f64| used().map(|i| weights[i] * of(i)).sum::<f64>();
        let events = total(&|row| outcome[row]);
        let intercept = match family {
            Family::Poisson => (events / total(&|row| self.offset_of(row).exp())).ln(),
            _ => {
                let offset = total(&|row| self.offset_of(row)) / total(&|_| 1.0);
                (events / total(&|row| 1.0 - outcome[row])).ln() - offset
            }
        };
        if !intercept.is_finite() {
            return Err(Failure::Infinite(INTERCEPT.into()));
        }
        let mut start = DVector::zeros(matrix.width());
        start[0] = intercept / matrix.transform[(0, 0)];
        let contribution = |row: usize, predictor: f64| {
            if weights[row] == 0.0 {
                return [0.0; 3];
            }
            let predictor = predictor + self.offset_of(row);
            let fitted = family.fitted(outcome[row], predictor);
            let deviance = family.deviance(outcome[row], predictor, &fitted);
            [-0.5 * deviance, fitted.residual, fitted.variance].map(|part| weights[row] * part)
        };
        let maximum = newton::maximise(
            &matrix,
            start,
            |predictor| Point::of_rows(&matrix, predictor, contribution),
            |change| used().map(|i| family.resistance(outcome[i], change[i])).fold(0.0, f64::max),
        )?;
        let (fitted, scores): (Vec<f64>, Vec<f64>) = (maximum.predictor.iter().enumerate())
            .map(|(row, predictor)| {
                let fitted = family.fitted(outcome[row], predictor + self.offset_of(row));
                (fitted.mean, weights[row] * fitted.residual)
            })
            .unzip();
        let finite = fitted.iter().all(|mean| mean.is_finite());
        require::that(finite, "a row of weight zero lies too far from the rest to be predicted")?;
        Ok(Fit {
            fitted,
            deviance: (-2.0 * maximum.log_likelihood).max(0.0),
            matrix,
            coordinates: maximum.coordinates,
            bread: maximum.inverse_information,
            scores: DVector::from_vec(scores),
            dispersion: 1.0,
            df: None,
        })
    }
}

impl Fit {
    /// `(Intercept)`, then the name of each column.
    pub fn names(&self) -> &[String] {
        &self.matrix.names
    }

    /// The coefficients with their model-based errors: Student's t for a Gaussian model.
    pub fn coefficients(&self) -> Vec<Wald> {
        (0..self.matrix.width()).map(|j| self.wald(&self.matrix.coefficient(j))).collect()
    }

    /// A contrast of the coordinates, with its model-based error.
    pub(crate) fn wald(&self, contrast: &DVector<f64>) -> Wald {
        let se = standard_error(contrast, &self.bread) * self.dispersion.sqrt();
        Wald { estimate: contrast.dot(&self.coordinates), se, df: self.df }
    }

    /// Each row's first-order share of the error in a contrast; its norm is the HC0 error.
    pub(crate) fn influence(&self, contrast: &DVector<f64>) -> DVector<f64> {
        (&self.matrix.basis * (&self.bread * contrast)).component_mul(&self.scores)
    }

    /// Each cluster's score for the coordinates.
    pub(crate) fn cluster_scores(&self, clusters: &Groups) -> Vec<DVector<f64>> {
        let total = |rows: &[usize]| {
            self.matrix.basis.select_rows(rows).tr_mul(&self.scores.select_rows(rows))
        };
        clusters.iter().map(total).collect()
    }
}
