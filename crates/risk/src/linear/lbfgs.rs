//! Minimises a smooth convex function by limited-memory BFGS (Liu and Nocedal, 1989).

use equipoise_numerics::sample::dot;
use std::collections::VecDeque;

const MEMORY: usize = 8;
const MOST_STEPS: usize = 200;

pub(super) fn add_scaled(to: &mut [f64], scale: f64, from: &[f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += scale * from);
}

/// One step: the move, the change in the gradient, and their product.
struct Step {
    moved: Vec<f64>,
    turned: Vec<f64>,
    curvature: f64,
}

/// Moves `point` until the gradient is no longer than `tolerance`. `f` gives value and gradient.
pub(super) fn minimise(
    f: impl Fn(&[f64]) -> (f64, Vec<f64>),
    point: &mut Vec<f64>,
    tolerance: f64,
) {
    let (mut value, mut gradient) = f(point);
    let mut steps = VecDeque::new();
    for _ in 0..MOST_STEPS {
        if dot(&gradient, &gradient).sqrt() <= tolerance {
            return;
        }
        let uphill = newton_direction(&gradient, &steps);
        let slope = dot(&uphill, &gradient);
        let found = (0..30).map(|halvings| 1.0 / f64::from(1 << halvings)).find_map(|length| {
            let mut next = point.clone();
            add_scaled(&mut next, -length, &uphill);
            let at_next = f(&next);
            (at_next.0 <= value - 1e-4 * length * slope).then_some((next, at_next))
        });
        let Some((next, (next_value, next_gradient))) = found else { return };
        let change = |to: &[f64], from: &[f64]| to.iter().zip(from).map(|(a, b)| a - b).collect();
        let (moved, turned): (Vec<f64>, Vec<f64>) =
            (change(&next, point), change(&next_gradient, &gradient));
        let curvature = dot(&moved, &turned);
        if curvature > 0.0 {
            steps.push_front(Step { moved, turned, curvature });
            steps.truncate(MEMORY);
        }
        (*point, value, gradient) = (next, next_value, next_gradient);
    }
}

/// The two-loop recursion, over `steps` from the newest to the oldest.
fn newton_direction(gradient: &[f64], steps: &VecDeque<Step>) -> Vec<f64> {
    let mut direction = gradient.to_vec();
    let mut alphas = Vec::new();
    for step in steps {
        let alpha = dot(&step.moved, &direction) / step.curvature;
        add_scaled(&mut direction, -alpha, &step.turned);
        alphas.push(alpha);
    }
    let scale = match steps.front() {
        Some(step) => step.curvature / dot(&step.turned, &step.turned),
        None => 1.0 / dot(gradient, gradient).sqrt(),
    };
    direction.iter_mut().for_each(|entry| *entry *= scale);
    for (step, alpha) in steps.iter().zip(alphas).rev() {
        let beta = dot(&step.turned, &direction) / step.curvature;
        add_scaled(&mut direction, alpha - beta, &step.moved);
    }
    direction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_minimum_of_a_badly_scaled_function() {
        // The sum of k (exp(x) - k x) is least where each x is ln k.
        let scales = || (1..=30).map(f64::from);
        let f = |point: &[f64]| {
            let terms = || point.iter().zip(scales());
            let value = terms().map(|(x, k)| k * (x.exp() - k * x)).sum();
            (value, terms().map(|(x, k)| k * (x.exp() - k)).collect())
        };
        let mut point = vec![0.0; 30];
        minimise(f, &mut point, 1e-3);
        for (x, k) in point.iter().zip(scales()) {
            approx::assert_abs_diff_eq!(*x, k.ln(), epsilon = 1e-3);
        }
    }
}
