//! Distributions, solvers and the Monte Carlo runner.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. Nothing here panics on
//! a bad number, and every iteration has a fixed bound.

pub mod binomial;
pub mod chi_square;
pub mod monte_carlo;
pub mod multinormal;
pub mod normal;
pub mod odds;
pub mod piecewise;
pub mod quadrature;
pub mod random;
pub mod sample;
pub mod solve;
pub mod student;
