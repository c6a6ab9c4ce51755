//! Tests for the command line as a whole: help, usage errors, completions, colour and pipes.

use std::io;

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, run_to_exit,
};

#[test]
fn invalid_usage_is_an_error_that_names_the_cause() {
    let sandbox = Sandbox::with_mixed_cases();
    for (arguments, message) in [
        ("-j 0", "'--jobs <N>': give a whole number of at least 1"),
        ("--max-fail 0", "give a whole number of at least 1"),
        ("gen new --count 0", "give a whole number of at least 1"),
        ("stress --count 99999999999", "the number is too large"),
        ("-j 2 check", "flags must come after the command"),
        ("--shard 0/2", "K from 1 to N"),
        ("-c true -t nan", "number of seconds"),
        ("-t 2", "--solution"),
        ("--any-problem", "--solution"),
        ("-s a -c b", "cannot be used with"),
        ("stress", "--solution"),
        // An unknown flag is escaped, so that it cannot act as a GitHub workflow command.
        ("'--##[error]'", r"##\[error]"),
    ] {
        assert_contains(&sandbox.run(ERROR, arguments).stderr, message);
    }
}

#[test]
fn mistyped_command_points_to_the_help() {
    let error = Sandbox::new().run(ERROR, "chek").stderr;
    assert_contains(&error, "command named `chek`");
    assert_contains(&error, "--help");
}

#[test]
fn every_help_page_has_examples_and_exit_codes() {
    let sandbox = Sandbox::new();
    for command in [
        "",
        "run",
        "verify",
        "add",
        "check",
        "bless",
        "solve",
        "gen",
        "stress",
        "grade",
        "export",
        "completions",
    ] {
        let help = sandbox.run(SUCCESS, &format!("{command} --help")).stdout;
        assert_contains(&help, "Examples:\n  snakejudge ");
        assert_contains(&help, "Exit codes:");
    }
}

#[test]
fn help_mentions_only_what_its_command_has() {
    let sandbox = Sandbox::new();
    assert_not_contains(&sandbox.run(SUCCESS, "export --help").stdout, "below");
    for arguments in ["check --help", "bless --help"] {
        assert_not_contains(&sandbox.run(SUCCESS, arguments).stdout, "Your solution");
    }
}

#[test]
fn long_and_short_help_flags_print_the_same_page() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(SUCCESS, "gen --help").stdout, sandbox.run(SUCCESS, "gen -h").stdout);
}

#[test]
fn help_for_run_starts_with_the_five_flags_that_a_beginner_needs() {
    let help = Sandbox::new().run(SUCCESS, "run --help").stdout;
    let (_, options) = help.split_once("Options:").unwrap();
    let (first_group, _) = options.split_once("\n\n").unwrap();
    let flags: Vec<_> =
        first_group.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert_eq!(flags, ["--solution", "--watch", "--time-limit", "--verbose", "--filter", "--help"]);
}

#[test]
fn short_help_for_run_fits_a_small_terminal_and_points_to_the_rest() {
    let help = Sandbox::new().run_with_env(SUCCESS, "run -h", &[("COLUMNS", "80")]).stdout;
    assert!(help.lines().count() < 24, "{help}");
    assert_contains(&help, "--time-limit");
    assert_contains(&help, "snakejudge run --help");
}

#[test]
fn completions_include_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        assert_contains(&sandbox.run(SUCCESS, &format!("completions {shell}")).stdout, "fail-fast");
    }
}

/// The character that starts each change of colour.
const ESCAPE: &str = "\x1b";

#[test]
fn color_flag_works_in_any_position_and_never_colours_json() {
    let sandbox = Sandbox::with_mixed_cases();
    for arguments in ["--color always", "--color always check", "check --color=always"] {
        assert_contains(&sandbox.run(FAILURE, arguments).stdout, ESCAPE);
    }
    for arguments in ["", "--color never check", "--color always --format json"] {
        assert_not_contains(&sandbox.run(FAILURE, arguments).stdout, ESCAPE);
    }
}

#[test]
fn no_color_variable_overrides_clicolor_force_unless_it_is_empty() {
    let sandbox = Sandbox::with_mixed_cases();
    let report_with_no_color = |value| {
        sandbox.run_with_env(FAILURE, "", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", value)]).stdout
    };
    assert_contains(&report_with_no_color(""), ESCAPE);
    assert_not_contains(&report_with_no_color("1"), ESCAPE);
}

#[test]
fn closed_pipe_causes_no_error_and_keeps_the_exit_code() {
    let sandbox = Sandbox::with_mixed_cases();
    for (arguments, exit_code) in [
        ("-v", FAILURE),
        ("cases/1-good.in", SUCCESS),
        ("completions bash", SUCCESS),
        ("--help", SUCCESS),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = run_to_exit(exit_code, sandbox.command(arguments).stdout(writer));
        assert_eq!(output.stderr, "");
    }
}
