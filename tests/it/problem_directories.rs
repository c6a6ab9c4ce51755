//! Tests for directories in which names give the roles, opened with `--package`. The problem is to
//! repeat the input.

use crate::support::{
    ACT_LANGUAGE_SETTINGS, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, field_of_each,
    json_array,
};

/// Returns the problem `p` with a sample, a reference and a validator. Programs end in `.sh`.
fn sandbox_with_problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write_case("p/sample_1", "sample\n", "sample\n");
    sandbox.write("p/correct_a.sh", "cat");
    sandbox.write("p/validator.sh", "if-contains - invalid exit 1");
    sandbox.write("right.sh", "cat");
    sandbox
}

fn case_names(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let list = sandbox.run(SUCCESS, &format!("{arguments} --list")).stdout;
    list.lines().map(str::to_owned).collect()
}

#[test]
fn names_give_the_cases_and_the_reference_supplies_missing_outputs() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/additional_1.in", "additional\n");
    sandbox.write("p/testcase_1.txt", "text\n");
    sandbox.write_case("p/tests/deep/1", "deep\n", "deep\n");
    sandbox.write("p/in/2.txt", "separate\n");
    sandbox.write("p/out/2.txt", "separate\n");
    sandbox.write("p/singlegen_a.sh", "echo single");
    sandbox.write_case("p/other/1", "not\n", "a case\n");
    sandbox.write("p/input.txt", "scratch\n");
    sandbox.write("p/output.txt", "files\n");
    let files_before = sandbox.list_files("p");

    let output = sandbox.run(SUCCESS, "-p p right.sh --format json");
    let expected = [
        "p/additional_1.in",
        "p/in/2.txt",
        "p/sample_1.in",
        "p/singlegen_a.sh",
        "p/testcase_1.txt",
        "p/tests/deep/1.in",
    ];
    assert_eq!(field_of_each(&output.json()["cases"], "name"), expected);
    assert_eq!(output.json()["summary"]["left_out"], 0);
    let details = sandbox.run(SUCCESS, "-p p right.sh -v").stderr;
    assert_contains(&details, "correct_a.sh, validator.sh, singlegen_a.sh");
    assert_eq!(sandbox.list_files("p"), files_before);

    sandbox.write("p/singlegen_a.sh.out", "wrong\n");
    assert_eq!(
        sandbox.verdicts(FAILURE, "-p p right.sh --filter singlegen"),
        ["p/singlegen_a.sh bad-expected"]
    );
}

#[test]
fn generators_share_a_hundred_cases_that_come_last() {
    let sandbox = sandbox_with_problem();
    for name in ["a", "b", "c"] {
        sandbox.write(format!("p/generator_{name}.sh"), format!("echo {name} $1"));
    }
    let names = case_names(&sandbox, "-p p right.sh");
    assert_eq!(names.len(), 101);
    assert_eq!(names[..2], ["p/sample_1.in", "p/generator_a.sh#1"]);
    assert_eq!(names[100], "p/generator_c.sh#33");

    sandbox.write("other.sh", "echo other $1");
    assert_eq!(case_names(&sandbox, "-p p right.sh --generator other.sh")[100], "other.sh#100");
}

#[test]
fn rerun_command_judges_exactly_the_case_that_failed() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/generator.sh", "echo seed $1 end");
    sandbox.write("p/singlegen.sh", "echo single");
    sandbox.write("p/testcase.txt", "text\n");
    for (bad_input, name) in [
        ("seed 7 end", "p/generator.sh#7"),
        ("single", "p/singlegen.sh"),
        ("text", "p/testcase.txt"),
    ] {
        sandbox.write("wrong.sh", format!("if-contains - '{bad_input}' echo 0; cat"));
        let failure = sandbox.run(FAILURE, &format!("-p p wrong.sh --filter '{name}'"));
        let rerun = sandbox.run_json(FAILURE, failure.rerun_arguments());
        assert_eq!(field_of_each(&rerun["cases"], "name"), [name]);
        assert_eq!(rerun["cases"][0]["verdict"], "wrong-answer");
    }
}

#[test]
fn broken_helper_program_never_gives_a_pass() {
    for (name, script, verdict) in [
        ("generator.sh", "exit 3", "judge-error"),
        ("generator.sh", "echo invalid", "invalid-input"),
        ("correct_a.sh", "crash", "judge-error"),
        ("checker.sh", "exit 3", "judge-error"),
    ] {
        let sandbox = sandbox_with_problem();
        sandbox.write("p/generator.sh", "echo $1");
        sandbox.write(format!("p/{name}"), script);
        assert_eq!(
            sandbox.verdicts(FAILURE, "-p p right.sh --filter '#100'"),
            [format!("p/generator.sh#100 {verdict}")],
            "{name}"
        );
    }
}

#[test]
fn own_solutions_must_do_what_their_names_say() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/rejected_a.sh", "echo 0");
    sandbox.write("p/mine.sh", "cat");
    let report = sandbox.run_json(SUCCESS, "-p p");
    let names = ["p/correct_a.sh", "p/mine.sh", "p/rejected_a.sh"];
    assert_eq!(field_of_each(&report["solutions"], "name"), names);
    assert_eq!(report["solutions"][2]["expected"], "rejected");

    sandbox.write("p/rejected_a.sh", "cat");
    assert_contains(&sandbox.run(FAILURE, "-p p").stdout, "but every case passed");
}

#[test]
fn flags_override_the_directorys_settings_and_those_override_its_files() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/metadata.yaml", "title: Echo\ntimeLimitMs: 30000\nmemoryLimitMb: 300\n");
    let limit_with = |flags: &str| {
        let report = sandbox.run(SUCCESS, &format!("-p p right.sh {flags}")).stdout;
        report.split(" of ").nth(1).unwrap().split(" s").next().unwrap().to_owned()
    };
    assert_eq!(limit_with(""), "30");

    sandbox.write("p/snakejudge.toml", "time-limit = 40\njunit = '../../report.xml'\nquiet = true");
    assert_eq!(limit_with(""), "40");
    assert_eq!(limit_with("-t 50"), "50");

    sandbox.write("p/snakejudge.toml", "not toml");
    assert_contains(&sandbox.run(ERROR, "-p p right.sh").stderr, "p/snakejudge.toml:1:");
    sandbox.run(SUCCESS, "-p p -c cat --no-config --list");
}

#[test]
fn directory_that_cannot_be_understood_gets_an_error_with_the_file_and_the_cause() {
    for (name, contents, message) in [
        ("metadata.yaml", "timeLimitMs: fast", "p/metadata.yaml: `timeLimitMs` must be a positive"),
        ("metadata.yaml", "- a list", "p/metadata.yaml must hold keys and values"),
        ("checker.unknown", "text", "p/checker.unknown"),
        (".cph/broken.prob", "{", "p/.cph/broken.prob: it is not a valid CPH file"),
    ] {
        let sandbox = sandbox_with_problem();
        sandbox.write(format!("p/{name}"), contents);
        assert_contains(&sandbox.run(ERROR, "-p p right.sh").stderr, message);
    }

    let sandbox = sandbox_with_problem();
    sandbox.write("q/input.txt", "");
    let error = sandbox.run(ERROR, "-p q right.sh").stderr;
    assert_contains(&error, "no cases in q");
    assert_contains(&error, "input.txt is taken for a scratch file");
    assert_contains(&sandbox.run(ERROR, "-p nothing right.sh").stderr, "no such directory");
}

#[test]
fn a_checker_gets_trimmed_outputs_only_beside_a_metadata_file() {
    let sandbox = sandbox_with_problem();
    sandbox.write_case("q/1", "", "4 \n");
    sandbox.write("q/correct.sh", "echo '4  '");
    sandbox.write("q/checker.sh", "if-same $2 $3 exit 0; exit 1");
    sandbox.run(FAILURE, "-p q");

    sandbox.write("q/metadata.yaml", "isSpecialJudge: true");
    sandbox.run(SUCCESS, "-p q");
}

#[test]
fn metadata_can_ask_for_an_empty_input_or_a_checker() {
    let sandbox = sandbox_with_problem();
    sandbox.write("q/correct.sh", "echo hello");
    sandbox.write("q/metadata.yaml", "outputOnly: true\nisSpecialJudge: true\ntimeLimitMs: 0");
    let output = sandbox.run(FAILURE, "-p q right.sh");
    assert_contains(&output.stdout, "q/empty-input: judge error");
    assert_contains(&output.stdout, "accepts several outputs but has no checker");

    sandbox.write("q/checker.sh", "if-same $2 $1 exit 0; exit 1");
    sandbox.write("q/correct.sh", "exit 0");
    sandbox.run(SUCCESS, "-p q right.sh");
}

#[test]
fn directory_given_as_a_path_is_only_cases() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/checker.sh", "exit 0");
    sandbox.write("p/snakejudge.toml", "checker = 'checker.sh'");
    sandbox.write("wrong.sh", "echo 0");
    assert_eq!(
        sandbox.verdicts(FAILURE, "p wrong.sh --any-problem"),
        ["p/sample_1.in wrong-answer"]
    );
}

#[test]
fn check_validates_the_stored_and_the_generated_cases() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/additional.in", "no output is needed\n");
    sandbox.write("p/generator.sh", "echo always the same");
    sandbox.run(SUCCESS, "check -p p --strict --filter '#1' --filter .in");

    sandbox.write("p/generator.sh", "echo invalid");
    let report = sandbox.run_json(FAILURE, "check -p p --filter '#100'");
    assert_eq!(json_array(&report["diagnostics"])[0]["file"], "p/generator.sh#100");
}

#[test]
fn stress_tries_the_cases_first_and_then_each_generator_in_turn() {
    let sandbox = sandbox_with_problem();
    sandbox.write("p/generator_a.sh", "echo first $1");
    sandbox.write("p/generator_b.sh", "echo second $1");
    for (bad_input, tried) in [("sample", 1), ("first", 2), ("second", 3)] {
        sandbox.write("wrong.sh", format!("if-contains - {bad_input} echo 0; cat"));
        let report = sandbox.run_json(FAILURE, "stress wrong.sh -p p --count 4");
        assert_eq!(report["tried"], tried, "{bad_input}");
    }
    assert_eq!(sandbox.run_json(SUCCESS, "stress right.sh -p p --count 4")["tried"], 4);
}

#[test]
fn stress_without_a_generator_does_not_claim_a_search() {
    let error = sandbox_with_problem().run(ERROR, "stress right.sh -p p").stderr;
    assert_contains(&error, "passes the 1 case that could be tried, and no more can be generated");
}
