//! The terms of a model, as columns of numbers.

use crate::Failure;

/// One column of a model matrix.
#[derive(Clone, Debug)]
pub struct Column {
    /// The covariate's name, or `NAME=LEVEL` for the indicator of a level.
    pub name: String,
    pub values: Vec<f64>,
}

/// One covariate: its own column, or an indicator for each of its levels but the first.
#[derive(Clone, Debug)]
pub struct Term {
    pub name: String,
    pub categorical: bool,
    pub columns: Vec<Column>,
}

impl Term {
    /// A number that enters a model as it is.
    pub fn numeric(name: impl Into<String>, values: Vec<f64>) -> Self {
        let name = name.into();
        Self { columns: vec![Column { name: name.clone(), values }], name, categorical: false }
    }

    /// A factor whose `codes` index its `levels`. The first level is the reference.
    pub fn categorical(name: impl Into<String>, levels: &[String], codes: &[u32]) -> Self {
        let name = name.into();
        let indicator = |(level, code): (&String, u32)| Column {
            name: format!("{name}={level}"),
            values: codes.iter().map(|&own| f64::from(own == code)).collect(),
        };
        let columns = levels.iter().zip(0..).skip(1).map(indicator).collect();
        Self { name, categorical: true, columns }
    }

    /// The treatment indicator, named `arm`.
    pub fn arm(treated: impl IntoIterator<Item = bool>) -> Self {
        Self::numeric("arm", treated.into_iter().map(f64::from).collect())
    }
}

/// The terms of a model. Every column has one value for each row of the data.
#[derive(Clone, Debug, Default)]
pub struct Covariates {
    pub terms: Vec<Term>,
}

impl Covariates {
    /// Every column, in the order of the terms.
    pub fn columns(&self) -> impl Iterator<Item = &Column> + Clone {
        self.terms.iter().flat_map(|term| &term.columns)
    }

    /// Calls `fit` until it succeeds, each time leaving out the column that `blamed` finds in its
    /// failure. Also returns the names of those columns.
    pub fn fit_leaving_out<T>(
        &mut self,
        blamed: fn(&Failure) -> Option<&str>,
        fit: impl Fn(&Self) -> Result<T, Failure>,
    ) -> Result<(T, Vec<String>), Failure> {
        let mut left_out = Vec::new();
        loop {
            let failure = match fit(self) {
                Ok(fitted) => return Ok((fitted, left_out)),
                Err(failure) => failure,
            };
            let name = blamed(&failure).filter(|&name| self.columns().any(|own| own.name == name));
            let Some(name) = name else { return Err(failure) };
            self.leave_out(name);
            left_out.push(name.to_owned());
        }
    }

    /// Removes the column of this name.
    pub fn leave_out(&mut self, name: &str) {
        self.terms.iter_mut().for_each(|term| term.columns.retain(|own| own.name != name));
        self.terms.retain(|term| !term.columns.is_empty());
    }

    /// The same terms, for the given rows in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let column = |column: &Column| Column {
            name: column.name.clone(),
            values: rows.iter().map(|&row| column.values[row]).collect(),
        };
        let term = |term: &Term| Term {
            name: term.name.clone(),
            categorical: term.categorical,
            columns: term.columns.iter().map(column).collect(),
        };
        Self { terms: self.terms.iter().map(term).collect() }
    }
}
