//! Summaries of a list of numbers.

/// The value below which `share` of `sorted` lies, by R's default rule; NaN if there is none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    match (sorted.get(place as usize), sorted.get(place.ceil() as usize)) {
        (Some(below), Some(above)) => below + place.fract() * (above - below),
        _ => f64::NAN,
    }
}

/// The sum of the products.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
