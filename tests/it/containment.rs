//! Where solutions and helper programs start, and what they can see and change from there.

use std::fs;

use crate::support::*;

/// Prints its input after a slow detour through the file `FILE`.
const SCRATCH: &str = "cat > FILE; sleep 0.2; cat FILE";

/// Returns a sandbox with four cases in `t`, whose expected outputs equal their inputs.
fn echo_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 1..=4 {
        sandbox.write_case(&format!("t/{number}"), format!("{number}\n"), format!("{number}\n"));
    }
    sandbox
}

/// Returns a sandbox whose only case is `input.txt` with `output.txt`.
fn one_local_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input.txt", "6\n");
    sandbox.write("output.txt", "6\n");
    sandbox
}

#[test]
fn runs_of_a_solution_share_no_scratch_file() {
    // The runs on the inputs 1 and 2 both write before either reads.
    let (sandbox, meeting_place) = (echo_cases(), Sandbox::open_to_programs());
    let place = meeting_place.root().display();
    let script = format!(
        "cat > scratch
         if-contains - 1 touch '{place}/1'
         if-contains - 2 touch '{place}/2'
         wait-for '{place}/1'; wait-for '{place}/2'
         cat scratch"
    );
    sandbox.write_program("a", &script);
    sandbox.write("scratch", "mine");
    sandbox.run(SUCCESS, &format!("t --any-problem -s a -j 2 -t {UNREACHABLE_LIMIT_SECONDS}"));
    assert_eq!(sandbox.read("scratch"), "mine");
}

#[test]
fn a_command_that_writes_a_file_runs_one_case_at_a_time() {
    let sandbox = echo_cases();
    sandbox.write("a", SCRATCH.replace("FILE", "scratch"));
    // The second time, the file already exists.
    for _ in 0..2 {
        sandbox.run(SUCCESS, "t --any-problem -c 'act a' -j 4 -t 600");
        assert!(sandbox.exists("scratch"));
    }
}

#[cfg(unix)]
#[test]
fn any_other_command_runs_in_parallel_after_its_first_case() {
    let (sandbox, meeting_place) = (echo_cases(), Sandbox::new());
    let place = meeting_place.root().display();
    let script = format!(
        "cd '{place}'; mkdir first || {{ mkdir second && act wait-for third || touch third; }}; cat"
    );
    sandbox.write("a", script);
    sandbox.run(SUCCESS, "t --any-problem -c 'sh a' -j 2 -t 60");
    assert!(meeting_place.exists("third"));
}

#[test]
fn a_failure_of_a_command_that_writes_a_file_is_not_rerun() {
    let sandbox = echo_cases();
    sandbox.write("log", "first");
    sandbox.write("a", "if-contains log first echo wrong; echo later > log; cat");
    let verdicts = sandbox.bare_verdicts(FAILURE, "t --any-problem -c 'act a' -j 2");
    assert_eq!(verdicts.iter().filter(|verdict| *verdict == "wrong-answer").count(), 1);
}

#[test]
fn a_scratch_file_gives_no_false_counterexample() {
    let sandbox = Sandbox::new();
    sandbox.write_program("generator", "echo $1");
    sandbox.write_program("reference", &SCRATCH.replace("FILE", "own"));
    sandbox.write_program("a", &SCRATCH.replace("FILE", "scratch"));
    let command = "stress -s a --generator generator --reference reference --count 6 -j 3 -t 600";
    sandbox.run(SUCCESS, command);
    assert!(!sandbox.exists("scratch") && !sandbox.exists("own"));
}

#[test]
fn every_command_gives_its_programs_copies_of_the_named_files() {
    let sandbox = one_local_case();
    sandbox.write("deep/data/six", "6\n");
    sandbox.write("words.txt", "mine");
    let script = "cat data/six; echo 5 > data/six; echo 5 > output.txt; remove words.txt";
    sandbox.write_program("a", script);
    let files = "--files deep/data --files words.txt";
    for command in [
        "run . --any-problem -s a --repeat 2 -j 1",
        "run . --reference a",
        "check . --reference a",
        "bless . --reference a",
        "stress -s a --reference copy1 --generator a --count 1",
        "gen new --reference a --generator a --count 1",
    ] {
        sandbox.write_program("copy1", script);
        sandbox.run(SUCCESS, &format!("{command} {files}"));
        let contents = ["deep/data/six", "output.txt", "words.txt"].map(|name| sandbox.read(name));
        assert_eq!(contents, ["6\n", "6\n", "mine"], "{command}");
    }
    sandbox.run_with_stdin(SUCCESS, &format!("add more --reference a {files}"), "7\n");
    assert_contains(&sandbox.run(ERROR, ". --any-problem -s a --files gone").stderr, "gone");
}

#[test]
fn a_program_that_misses_a_file_is_told_how_to_get_it() {
    let Some(sandbox) = has_tool(PYTHON).then(one_local_case) else { return };
    sandbox.write("words.txt", "6");
    sandbox.write("a.py", "print(open('words.txt').read())");
    let report = sandbox.run_json(FAILURE, ". --any-problem a.py");
    assert_contains(json_str(&report["cases"][0]["message"]), "`--files PATH`");
    assert_contains(&sandbox.run(FAILURE, ". --any-problem a.py").stdout, "`-c CMD`");
    assert_contains(&sandbox.run(FAILURE, "check . --reference a.py").stdout, "`--files PATH`");

    sandbox.write("a.py", "1 / 0");
    assert_not_contains(&sandbox.run(FAILURE, ". --any-problem a.py").stdout, "--files");
}

#[cfg(unix)]
#[test]
fn a_run_sees_nothing_of_an_earlier_one_and_leaves_nothing_behind() {
    let (sandbox, temporary) = (echo_cases(), Sandbox::new());
    sandbox.write("data/kept", "");
    let vandal = format!(
        "#!/bin/sh
        [ \"$(ls -A . ..)\" = \"$(printf '.:\\n\\n..:\\nrun')\" ] && [ $TMPDIR = $PWD ] || exit 1
        read n
        case $n in
        1) touch new ../new;;
        2) ln -s '{}' link;;
        *) mkdir -p new/deep; chmod 0 new/deep new .;;
        esac
        echo $n",
        sandbox.path("data").display()
    );
    sandbox.write_executable("a", &vandal);
    sandbox.write_executable("b", &vandal);

    let variables = [("TMPDIR", temporary.root().to_str().unwrap())];
    sandbox.run_with_env(SUCCESS, "run t --any-problem -s a -s b -j 1", &variables);
    assert_eq!(fs::read_dir(temporary.root()).unwrap().count(), 0);
    assert!(sandbox.exists("data/kept"));
}

#[test]
fn private_directories_are_removed_after_an_interrupt() {
    let (sandbox, temporary) = (one_local_case(), Sandbox::new());
    let marks = Sandbox::open_to_programs();
    let started = marks.path("started");
    sandbox.write_program("a", &format!("touch scratch; touch '{}'; hang", started.display()));

    let arguments = format!("run . --any-problem -s a -t {UNREACHABLE_LIMIT_SECONDS}");
    let mut command = sandbox.interruptible_command(&arguments);
    let judge =
        command.env("TMPDIR", temporary.root()).env("TMP", temporary.root()).spawn().unwrap();
    wait_until("the solution has started", || started.exists());
    let count_entries = || fs::read_dir(temporary.root()).unwrap().count();
    assert!(count_entries() > 0);
    sandbox.interrupt(&judge);
    wait_for_exit(INTERRUPTED, judge);
    assert_eq!(count_entries(), 0);
}

#[cfg(unix)]
#[test]
fn relative_paths_work_from_a_private_directory() {
    let sandbox = echo_cases();
    sandbox.write_program("tools/copy", "cat");
    sandbox.write_program("outside", "run copy");
    sandbox.write("interpreter.act", "run copy");
    sandbox.write("t/a.own", "");
    sandbox.write("t/snakejudge.toml", "[languages.own]\nrun = 'act ../interpreter.act {source}'");
    let command = "cd t; PATH=../tools:$PATH $SNAKEJUDGE . --any-problem -s ../outside -s a.own";
    sandbox.run_shell(SUCCESS, command);
}

#[test]
fn a_package_submission_starts_in_an_empty_directory_with_copies_of_the_attached_files() {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", "limits: {time_limit: 600}");
    sandbox.write_case("p/data/secret/1", "attached\n", "4\n");
    sandbox.write("p/data/secret/1.files/in/number", "4\n");
    sandbox.write_case("p/data/secret/2", "plain\n", "4\n");
    sandbox.write("words.txt", "4\n");
    sandbox.write("snakejudge.toml", "[languages.act]\nrun = 'act {source}'");
    let attached = "if-contains - attached cat in/number; if-contains - attached touch in/number";
    for name in ["accepted/a.act", "accepted/b.act"] {
        let script = format!("{attached}; if-contains - plain echo 4");
        sandbox.write(format!("p/submissions/{name}"), script);
    }
    let reads_words = format!("{attached}; if-contains - plain cat words.txt; touch log");
    sandbox.write("p/submissions/run_time_error/c.act", &reads_words);
    sandbox.run(SUCCESS, "run --package p");

    // A command stays in the current directory.
    sandbox.write("mine.act", &reads_words);
    sandbox.run(SUCCESS, "run --package p -s mine.act --files words.txt");
    assert!(!sandbox.exists("log"));
    sandbox.run(SUCCESS, "run --package p -c 'act mine.act'");
    assert!(sandbox.exists("log"));
    assert_eq!(sandbox.read("p/data/secret/1.files/in/number"), "4\n");
}

#[test]
fn a_command_that_overwrites_a_case_stops_the_run_and_the_contents_are_kept() {
    let (sandbox, temporary) = (one_local_case(), Sandbox::new());
    sandbox.write("same", "cat > output.txt; cat");
    sandbox.run(SUCCESS, "run . --any-problem -c 'act same'");

    sandbox.write("other", "echo 55 > output.txt; cat");
    let root = temporary.root().to_str().unwrap();
    let variables = [("TMPDIR", root), ("TMP", root)];
    let output = sandbox.run_with_env(ERROR, "run . --any-problem -c 'act other'", &variables);
    assert_contains(&output.stderr, "output.txt was changed or deleted");
    let backups = temporary.list_files(".");
    assert_eq!(backups.len(), 2);
    assert_contains(&output.stderr.replace('\\', "/"), &backups[1]);
    assert_eq!(temporary.read(&backups[1]), "6\n");
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let directory = temporary.path(&backups[0]).with_file_name("");
        assert_eq!(directory.metadata().unwrap().mode() & 0o077, 0);
    }

    // The file's own case is not even judged.
    sandbox.write("output.txt", "6\n");
    sandbox.write_case("z", "1\n", "1\n");
    let output = sandbox.run_with_env(ERROR, "run z.in --any-problem -c 'act other'", &variables);
    assert_contains(&output.stderr, "output.txt was changed or deleted");
}

#[test]
fn a_command_that_changes_any_case_of_a_large_suite_stops_the_run() {
    let sandbox = Sandbox::new();
    for number in 1..=300 {
        sandbox.write_case(&format!("t/{number}"), format!("<{number}>\n"), "1\n");
    }
    sandbox.write("a", "if-contains - <1> echo 2 > t/300.out; if-contains - <300> echo 2; exit 0");
    let output = sandbox.run(ERROR, "t --any-problem -c 'act a' -j 1 -q");
    assert_contains(&output.stderr, "300.out was changed or deleted");
}
