//! Tests of output comparison, and the proptest configuration that all property tests share.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::compare::{Comparison, ComparisonMode, Difference};
use super::tolerance::Tolerance;

/// Returns a proptest configuration with a fixed seed, so that every run tries the same inputs.
pub fn fixed_seed_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(16928),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn compare(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Difference> {
    let mut outputs =
        super::compare::Outputs::new(Cursor::new(expected), Cursor::new(actual)).unwrap();
    outputs.compare(comparison).unwrap()
}

fn with_mode(mode: ComparisonMode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

#[test]
fn tolerance_accepts_only_finite_numbers_within_the_bound() {
    for (bound, expected, actual, should_match) in [
        (1e-6, "0.8", "0.800001", true),
        (1e-6, "0.8", "0.8000011", false),
        (1e-6, "1e9", "1000000999", true),
        (1e-6, "0", "-0.0000001", true),
        (1e-6, "1", "nan", false),
        (1e-6, "inf", "1e999", false),
        (1e-6, "1e999", "2e999", false),
        (1e-6, "nan", "nan", true),
        (1.0, "1e308", "-1e308", false),
        (1e-6, "16", "0x10", false),
        (0.0, "1.50", "+15e-1", true),
        (0.0, "10000000000000000001", "10000000000000000000", false),
    ] {
        let expected = format!("x {expected}\n");
        let actual = format!("x {actual}\n");
        for mode in [ComparisonMode::Tokens, ComparisonMode::Exact] {
            let tolerance = Some(Tolerance::new(bound));
            let comparison = Comparison { tolerance, ..with_mode(mode) };
            let difference = compare(&comparison, expected.as_bytes(), actual.as_bytes());
            assert_eq!(difference.is_none(), should_match, "{expected} {actual}");
        }
    }
}

/// Generates either random bytes, or text with many blank, wide and combining characters.
fn any_output() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        any::<Vec<u8>>(),
        "[017 \n\r\t.가\u{200b}\u{301}]{0,200}".prop_map(String::into_bytes)
    ]
}

proptest! {
    #![proptest_config(fixed_seed_config(1500))]

    #[test]
    fn excerpts_always_show_the_difference(
        expected_suffix in any_output(),
        actual_suffix in any_output(),
        prefix in any_output(),
    ) {
        let expected = [&prefix[..], &expected_suffix].concat();
        let actual = [&prefix[..], &actual_suffix].concat();

        let exact_difference = compare(&with_mode(ComparisonMode::Exact), &expected, &actual);
        prop_assert_eq!(exact_difference.is_none(), expected == actual);

        for mode in [ComparisonMode::Tokens, ComparisonMode::Lines, ComparisonMode::Exact] {
            if let Some(difference) = compare(&with_mode(mode), &expected, &actual) {
                prop_assert_ne!(difference.expected.lines, difference.actual.lines);
            }
        }
    }
}
