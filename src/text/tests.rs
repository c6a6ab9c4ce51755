//! Properties of comparing.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::compare::{Comparison, ComparisonMode, compare};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(16928),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn by(mode: ComparisonMode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

#[test]
fn a_tolerance_passes_only_finite_numbers_that_are_near() {
    for (bound, expected, actual, passes) in [
        (1e-6, "0.8", "0.800001", true),
        (1e-6, "0.8", "0.8000011", false),
        (1e-6, "1e9", "1000000999", true),
        (1e-6, "0", "-0.0000001", true),
        (1e-6, "1", "nan", false),
        (1e-6, "inf", "1e999", false),
        (1e-6, "1e999", "2e999", false),
        (1e-6, "nan", "nan", true),
        (1e300, "1e308", "-1e308", false),
        (1e-6, "16", "0x10", false),
        (0.0, "1.50", "+15e-1", true),
        (0.0, "10000000000000000001", "10000000000000000000", false),
    ] {
        let tolerance = Some(super::Tolerance { absolute: bound, relative: bound });
        for mode in [ComparisonMode::Tokens, ComparisonMode::Exact] {
            let [expected, actual] = [expected, actual].map(|number| format!("x {number}\n"));
            let difference = compare(
                &Comparison { tolerance, ..by(mode) },
                expected.as_bytes(),
                actual.as_bytes(),
            );
            assert_eq!(difference.is_none(), passes, "{expected} {actual}");
        }
    }
}

fn outputs() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        any::<Vec<u8>>(),
        "[017 \n\r\t.가\u{200b}\u{301}]{0,200}".prop_map(String::into_bytes)
    ]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_difference_is_always_visible(
        expected in outputs(),
        actual in outputs(),
        shared in outputs(),
    ) {
        let [expected, actual] = [expected, actual].map(|end| [&shared[..], &end].concat());
        prop_assert_eq!(compare(&by(ComparisonMode::Exact), &expected, &actual).is_none(), expected == actual);
        for mode in [ComparisonMode::Tokens, ComparisonMode::Lines, ComparisonMode::Exact] {
            if let Some(difference) = compare(&by(mode), &expected, &actual) {
                prop_assert_ne!(difference.expected.lines, difference.actual.lines);
            }
        }
    }
}
