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
    let whole = |token| str::from_utf8(token).ok()?.parse::<i128>().ok();
    let exact = (expected.abs() > 9e15).then(|| whole(wanted).zip(whole(got))).flatten();
    let error = exact.map_or((expected - actual).abs(), |(a, b)| a.abs_diff(b) as f64);
    Some((error, if error == 0.0 { 0.0 } else { error / expected.abs() }))
}

impl Tolerance {
    pub fn of(bound: f64) -> Tolerance {
        Tolerance { absolute: bound, relative: bound }
    }

    pub fn allows(self, wanted: &[u8], got: &[u8]) -> bool {
        errors(wanted, got).is_some_and(|(absolute, relative)| {
            absolute / SLACK <= self.absolute || relative / SLACK <= self.relative
        })
    }
}
