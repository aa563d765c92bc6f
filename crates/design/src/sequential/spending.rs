//! Error-spending functions.

use equipoise_numerics::normal;
use equipoise_trial::Spending;
use std::f64::consts::E;

/// How much of the one-sided error `total` is spent by spending time `t`.
pub fn spent(spending: Spending, total: f64, t: f64) -> f64 {
    if t <= 0.0 || total <= 0.0 {
        return 0.0;
    }
    if t >= 1.0 {
        return total;
    }
    match spending {
        Spending::OBrienFleming => 2.0 * normal::tail(normal::critical(total / 2.0) / t.sqrt()),
        Spending::Pocock => total * ((E - 1.0) * t).ln_1p(),
        Spending::HwangShihDeCani { gamma: 0.0 } => total * t,
        Spending::HwangShihDeCani { gamma } => total * (-gamma * t).exp_m1() / (-gamma).exp_m1(),
        Spending::KimDeMets { rho } => total * t.powf(rho),
    }
}
