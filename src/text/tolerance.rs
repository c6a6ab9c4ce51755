//! When two numbers are close enough.

/// A number within either of these of the expected one matches it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// Keeps a number that is exactly on the bound within it, though both were rounded to binary.
const SLACK: f64 = 1.0 + 1e-9;

fn finite(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The absolute and the relative error of `got`, if both tokens are finite numbers.
pub fn errors(wanted: &[u8], got: &[u8]) -> Option<(f64, f64)> {
    let (expected, actual) = (finite(wanted)?, finite(got)?);
    // Beyond 2^53, different whole numbers round to the same.
    let exact = (expected.abs() > 9e15).then(|| whole_distance(wanted, got)).flatten();
    let error =
        exact.filter(|_| expected.signum() == actual.signum()).unwrap_or((expected - actual).abs());
    Some((error, if error == 0.0 { 0.0 } else { error / expected.abs() }))
}

/// How far apart two whole numbers of any length are, if they have the same sign.
fn whole_distance(a: &[u8], b: &[u8]) -> Option<f64> {
    let [a, b] = [a, b]
        .map(|token| &token[token.starts_with(b"-") as usize + token.starts_with(b"+") as usize..]);
    let digit = |number: &[u8], place: usize| {
        number.len().checked_sub(place).map_or(0.0, |at| f64::from(number[at] - b'0'))
    };
    let places = (1..=a.len().max(b.len())).rev();
    let distance =
        || places.fold(0.0, |above: f64, place| above * 10.0 + (digit(a, place) - digit(b, place)));
    a.iter().chain(b).all(u8::is_ascii_digit).then(distance).map(f64::abs)
}

impl Tolerance {
    pub fn new(bound: f64) -> Tolerance {
        Tolerance { absolute: bound, relative: bound }
    }

    pub fn allows(self, wanted: &[u8], got: &[u8]) -> bool {
        errors(wanted, got).is_some_and(|(absolute, relative)| {
            absolute / SLACK <= self.absolute || relative / SLACK <= self.relative
        })
    }
}
