//! Properties of comparing.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::compare::{Mode, compare};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(16928),
        failure_persistence: None,
        ..ProptestConfig::default()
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
        prop_assert_eq!(compare(Mode::Exact, &expected, &actual).is_none(), expected == actual);
        for mode in [Mode::Tokens, Mode::Lines, Mode::Exact] {
            if let Some(difference) = compare(mode, &expected, &actual) {
                prop_assert_ne!(difference.expected.lines, difference.actual.lines);
            }
        }
    }
}
