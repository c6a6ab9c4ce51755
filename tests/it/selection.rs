//! Tests for the flags that choose which cases run: `--filter`, `--exclude`, `--shard` and
//! `--fail-fast`.

use crate::support::{ERROR, FAILURE, SUCCESS, Sandbox, assert_contains};

#[test]
fn filter_selects_cases_and_must_match_at_least_one() {
    let sandbox = Sandbox::with_mixed_cases();
    assert_eq!(sandbox.verdicts(SUCCESS, "--filter good"), ["cases/1-good.in pass"]);
    assert_contains(&sandbox.run(ERROR, "--filter no-such-name").stderr, "no-such-name");
}

#[test]
fn filters_are_combined_and_exclusions_take_precedence() {
    let sandbox = Sandbox::new();
    for stem in ["s/a1", "s/a2", "s/b1", "s/c1"] {
        sandbox.write_case(stem, "", "");
    }
    let output = sandbox.run(SUCCESS, "s --filter a --filter b --exclude 2 --list");
    assert_eq!(output.stdout, "s/a1.in\ns/b1.in\n");
    assert_contains(&sandbox.run(ERROR, "s --exclude s/").stderr, "no cases remain");
}

#[test]
#[cfg(unix)]
fn unreadable_path_that_may_hold_cases_fails_despite_the_filter() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/x");
    sandbox.symlink("s/set.v2", "nowhere");
    assert_eq!(sandbox.verdicts(FAILURE, "s --filter x.in"), ["s/set.v2 io-error", "s/x.in pass"]);
}

/// The jobs of one CI run may use different releases, so these shards must never change.
#[test]
fn assignment_of_cases_to_shards_is_stable() {
    let sandbox = Sandbox::new();
    for number in 1..=12 {
        sandbox.write_valid_case(&format!("cases/{number}"));
    }
    for (shard, case_numbers) in
        [("1/3", vec![5, 9]), ("2/3", vec![1, 2, 3, 4, 11, 12]), ("3/3", vec![6, 7, 8, 10])]
    {
        let expected: Vec<String> =
            case_numbers.iter().map(|number| format!("cases/{number}.in pass")).collect();
        for path in ["cases", "./cases/"] {
            assert_eq!(sandbox.verdicts(SUCCESS, &format!("{path} --shard {shard}")), expected);
        }
    }

    // An empty shard is not an error.
    assert_eq!(sandbox.run_json(SUCCESS, "--shard 1/1000")["summary"]["total"], 0);
}

#[test]
fn fail_fast_skips_the_cases_after_the_first_failure() {
    let report = Sandbox::with_mixed_cases().run_json(FAILURE, "--fail-fast -j 1");
    assert_eq!(report["summary"]["passed"], 1);
    assert_eq!(report["summary"]["failed"], 1);
    assert_eq!(report["summary"]["skipped"], 4);
}
