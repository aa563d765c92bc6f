//! Roots of functions of one variable. Every search ends after a fixed number of steps.

/// A root of `f` between two points, to within `tolerance`; `None` if the ends have one sign.
///
/// ```
/// let root = equipoise_numerics::solve::root(|x| x * x - 2.0, 0.0, 2.0, 1e-12).unwrap();
/// assert!((root - 2f64.sqrt()).abs() < 1e-11);
/// ```
pub fn root(mut f: impl FnMut(f64) -> f64, from: f64, to: f64, tolerance: f64) -> Option<f64> {
    let ends = [(from, f(from)), (to, f(to))];
    narrow(f, ends, tolerance)
}

/// The first point in `low..=high`, searching from `start` by ratios, where `f` rises through zero.
///
/// Returns `low` if `f` is not negative there, and `None` if it never reaches zero. All three
/// points must be positive, and `tolerance` is relative.
pub fn first_reaching(
    mut f: impl FnMut(f64) -> f64,
    [low, start, high]: [f64; 3],
    tolerance: f64,
) -> Option<f64> {
    let start = start.max(low).min(high);
    let mut last = (start, f(start));
    let downward = last.1 >= 0.0;
    for _ in 0..200 {
        let x = if downward { (last.0 / 1.4).max(low) } else { (last.0 * 1.4).min(high) };
        if x == last.0 {
            break;
        }
        let next = (x, f(x));
        if (next.1 >= 0.0) != downward {
            return narrow(f, [last, next], tolerance * x);
        }
        last = next;
    }
    downward.then_some(low)
}

/// Chandrupatla (1997): inverse quadratic interpolation where it is safe, bisection elsewhere.
fn narrow(mut f: impl FnMut(f64) -> f64, ends: [(f64, f64); 2], tolerance: f64) -> Option<f64> {
    let [(mut a, mut fa), (mut b, mut fb)] = ends;
    if fa == 0.0 || fb == 0.0 {
        return Some(if fa == 0.0 { a } else { b });
    }
    if fa.is_nan() || fb.is_nan() || (fa < 0.0) == (fb < 0.0) {
        return None;
    }
    let mut step = 0.5;
    for _ in 0..200 {
        let x = a + step * (b - a);
        let fx = f(x);
        let (c, fc) = if (fx < 0.0) == (fa < 0.0) {
            (a, fa)
        } else {
            (std::mem::replace(&mut b, a), std::mem::replace(&mut fb, fa))
        };
        (a, fa) = (x, fx);
        let least = (0.5 * tolerance + 2.0 * f64::EPSILON * a.abs()) / (b - a).abs();
        if fa == 0.0 || least.is_nan() || least >= 0.5 {
            break;
        }
        let (xi, phi) = ((a - b) / (c - b), (fa - fb) / (fc - fb));
        step = if phi * phi < xi && (1.0 - phi).powi(2) < 1.0 - xi {
            fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
        } else {
            0.5
        }
        .clamp(least, 1.0 - least);
    }
    Some(if fa.abs() < fb.abs() { a } else { b })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_is_found_and_a_missing_root_is_none() {
        let jump = root(|x| if x < 0.3 { -1.0 } else { 1.0 }, 0.0, 1.0, 1e-9).unwrap();
        assert!((jump - 0.3).abs() < 1e-8);
        assert_eq!(root(|x| x * x + 1.0, -1.0, 1.0, 1e-9), None);
        assert_eq!(root(|_| f64::NAN, -1.0, 1.0, 1e-9), None);
    }

    #[test]
    fn the_search_goes_either_way_and_stops_at_its_limits() {
        for start in [2.0, 900.0] {
            let x = first_reaching(|x| x.ln() - 4.0, [1.0, start, 1e3], 1e-12).unwrap();
            assert!((x - 4f64.exp()).abs() < 1e-8);
        }
        assert_eq!(first_reaching(|_| 1.0, [1.0, 5.0, 9.0], 1e-9), Some(1.0));
        assert_eq!(first_reaching(|_| -1.0, [1.0, 5.0, 9.0], 1e-9), None);
    }
}
