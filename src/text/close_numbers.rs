//! Suggests `--tolerance` for an output whose numbers are equal or close to the expected ones.

use super::tolerance::Tolerance;

/// The values that are suggested, in increasing order. A larger error is a wrong answer.
const BOUNDS: [f64; 6] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];

/// Writes the hint. The `first` bound allows the first difference, and the `sufficient` one allows
/// all of them.
pub(super) fn describe_bounds(first: f64, sufficient: Option<f64>) -> String {
    match sufficient {
        Some(bound) => format!("if the problem allows a small error, add `--tolerance {bound:e}`"),
        None => {
            format!("`--tolerance {first:e}` would accept this number, but not the whole output")
        }
    }
}

/// Returns the smallest of [`BOUNDS`] under which two tokens match. Two integers must be equal,
/// because rounding does not explain a difference between them.
pub(super) fn smallest_bound(expected: &[u8], actual: &[u8]) -> Option<f64> {
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    if is_integer(expected) && is_integer(actual) && !Tolerance::new(0.0).allows(expected, actual) {
        return None;
    }
    BOUNDS.into_iter().find(|&bound| Tolerance::new(bound).allows(expected, actual))
}
