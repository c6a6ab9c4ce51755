//! Tests for the settings file, `snakejudge.toml`.

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, run_to_exit,
};

/// Returns a sandbox with these settings, the case `mine/x`, and the programs `right` and `wrong`.
fn sandbox_with_settings(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("mine/x");
    sandbox.write_program("right", "echo 4");
    sandbox.write_program("wrong", "echo 5");
    sandbox.write("snakejudge.toml", settings);
    sandbox
}

/// Asserts that a report's summary shows this time limit.
#[track_caller]
fn assert_time_limit_shown(report: &str, seconds: u32) {
    assert_contains(report, &format!(" of {seconds} s"));
}

const EXAMPLE_SETTINGS: &str = "paths = ['mine']
solution = 'wrong'
time-limit = 2.5
quiet = true
jobs = 1
";

#[test]
fn settings_are_defaults_that_flags_override() {
    let as_saved_by_notepad = format!("\u{feff}{}", EXAMPLE_SETTINGS.replace('\n', "\r\n"));
    for settings in [EXAMPLE_SETTINGS, &as_saved_by_notepad] {
        let sandbox = sandbox_with_settings(settings);
        let output = sandbox.run(FAILURE, "");
        assert_contains(&output.stderr, "settings from snakejudge.toml\n  solution = 'wrong'\n");
        assert_eq!(output.rerun_arguments(), "run mine/x.in -s wrong");

        assert_time_limit_shown(&sandbox.run(SUCCESS, "-c 'echo 4' -v -t 7").stdout, 7);
        sandbox.write_valid_case("other/x");
        assert_eq!(sandbox.verdicts(FAILURE, "other"), ["other/x.in wrong-answer"]);
        assert_eq!(sandbox.run(SUCCESS, "--no-config run mine").stderr, "");

        // Other commands use the settings too, but `check` has no use for the solution.
        assert_eq!(sandbox.run(SUCCESS, "check").stderr, "settings from snakejudge.toml\n");
        sandbox.run(FAILURE, "stress --seed 1");
    }
}

#[test]
fn solution_flags_replace_the_setting_and_a_repeated_solution_counts_once() {
    const TABLE_SUMMARY: &str = "solutions";
    let sandbox = sandbox_with_settings(EXAMPLE_SETTINGS);
    assert_contains(&sandbox.run(FAILURE, "-s right -s wrong").stdout, TABLE_SUMMARY);
    assert_not_contains(&sandbox.run(SUCCESS, "-s right -s ./right").stdout, TABLE_SUMMARY);
}

#[test]
fn setting_is_ignored_by_a_command_that_it_does_not_apply_to() {
    let sandbox =
        sandbox_with_settings("paths = 'mine'\nformat = 'github'\nmemory-limit = 64\ncount = 3");
    sandbox.write("mine/lone.out", "4\n");
    assert_contains(&sandbox.run(FAILURE, "run").stdout, "::error ");
    assert_eq!(sandbox.run(SUCCESS, "solve mine/x.in").stdout, "4\n");
    assert_contains(&sandbox.run(SUCCESS, "gen g").stdout, "wrote 3 cases");

    // As a flag, a memory limit without a solution is an error.
    assert_contains(&sandbox.run(ERROR, "run -m 64").stderr, "needs a solution");
}

#[test]
fn paths_are_relative_to_the_settings_file() {
    let sandbox = sandbox_with_settings("this file is not read when --config is given");
    sandbox.write("ci/a.toml", "paths = ['../mine']\nsolution = '../wrong'\njunit = 'out/r.xml'");
    let output = sandbox.run(FAILURE, "--config ci/a.toml");
    assert_contains(&output.stdout, "run mine/x.in -s wrong --config ci/a.toml");
    assert_contains(&sandbox.read("ci/out/r.xml"), "<failure");

    // A report cannot replace the settings file.
    sandbox.run(ERROR, "--config ci/a.toml --junit ci/a.toml");
}

#[test]
fn report_named_in_the_settings_must_stay_under_their_directory() {
    let sandbox = sandbox_with_settings("this file is not read when --config is given");
    sandbox.write("ci/a.toml", "");
    #[cfg(unix)]
    sandbox.symlink("ci/up", "..");

    let indirect_path = if cfg!(unix) { "up/r.xml" } else { r"..\r.xml" };
    let absolute_path = sandbox.path("r.xml").display().to_string();
    // On Windows, a path can also start at the root without naming a drive.
    let rooted_path = &absolute_path[absolute_path.find(['/', '\\']).unwrap()..];
    for report in ["../r.xml", "new/../../r.xml", indirect_path, &absolute_path, rooted_path] {
        sandbox.write("ci/a.toml", format!("junit = '{report}'"));
        assert_contains(&sandbox.run(ERROR, "mine --config ci/a.toml").stderr, "must be inside");
    }
}

#[test]
fn missing_settings_file_is_an_error() {
    let output = sandbox_with_settings("").run(ERROR, "mine --config absent.toml");
    assert_contains(&output.stderr, "absent.toml");
}

#[test]
fn invalid_setting_is_reported_with_its_line_and_column() {
    for (settings, position, message) in [
        ("time_limt = 2", "2:1", "unknown key `time_limt`; did you mean `time-limit`?"),
        ("memory = 2", "2:1", "did you mean `memory-limit`?"),
        ("foo = 2", "2:1", "unknown key `foo`\n"),
        ("jobs = 0", "2:8", "give a whole number of at least 1"),
        ("count = -1", "2:9", "give a whole number of at least 1"),
        ("max-fail = 1.5", "2:12", "give a whole number of at least 1"),
        ("time-limit = -1", "2:14", "give a number of seconds"),
        ("format = 'xml'", "2:10", "choose from human, json"),
        ("strict = 'yes'", "2:10", "write `true` or `false`"),
        ("solution = 7", "2:12", "invalid value for `solution`"),
        ("paths = ['a', true]", "2:9", "a list of strings"),
        ("paths = []", "2:9", "at least one"),
        ("checker = ''", "2:11", "cannot be empty"),
        ("fix = true", "2:1", "give it as a flag"),
        ("solution = 'a'\ncommand = 'b'", "3:1", "cannot be set with `solution`"),
        // This message comes from the TOML parser.
        ("strict = ", "2:10", "expected"),
        ("[languages.x]\nrnu = 'a'", "3:1", "did you mean `run`?"),
        ("[languages.x]\nbuild = 'a {source}'", "2:12", "[languages.x] needs a `run` command"),
        ("[languages.x]\nrun = 'sh {out}'", "2:12", "only `build` can make"),
        ("[languages.x]\nrun = 'sh {source}'\nmemory-limit = 0", "4:16", "whole number of MB"),
    ] {
        let sandbox = sandbox_with_settings(&format!("# This comment is line 1.\n{settings}"));
        let error = sandbox.run(ERROR, "mine").stderr;
        assert_contains(&error, &format!("snakejudge.toml:{position}: "));
        assert_contains(&error, message);
    }
}

#[test]
fn language_can_be_added() {
    let sandbox = sandbox_with_settings(
        "[languages.four]
         build = 'act cat {source} > {out}.act'
         run = 'act {out}.act'
         time-limit = 9",
    );
    // Neither a shell nor the expansion of placeholders may interpret this name.
    let name = "it's {out} $x.four";
    for (answer, exit_code) in [(4, SUCCESS), (5, FAILURE)] {
        sandbox.write(name, format!("echo {answer}"));
        let output = run_to_exit(exit_code, sandbox.command("mine -s").arg(name));
        assert_time_limit_shown(&output.stdout, 9);
    }
}

#[test]
fn built_in_language_can_be_replaced_and_keeps_its_time_limit() {
    let sandbox = sandbox_with_settings("[languages.py]\nrun = 'cat {source}'");
    sandbox.write("a.py", "4");
    assert_time_limit_shown(&sandbox.run(SUCCESS, "mine -s a.py").stdout, 5);
}
