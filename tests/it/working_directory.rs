//! Where solutions and helper programs start, and what they can see and change from there.

use std::fs;

use crate::support::*;

/// Prints its input after a slow detour through the file `FILE`.
const SCRATCH: &str = "cat > FILE; sleep 0.2; cat FILE";

const RERUN_WARNING: &str = "rerun alone";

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

/// Returns a script that passes its input through `file`. Its runs on the inputs 1 and 2 both write
/// before either reads, so one of them fails if they run in parallel and share the file.
fn colliding_script(meeting_place: &Sandbox, file: &str) -> String {
    let place = meeting_place.root().display();
    format!(
        "cat > {file}
         if-contains - 1 touch '{place}/1'
         if-contains - 2 touch '{place}/2'
         wait-for '{place}/1'; wait-for '{place}/2'
         cat {file}"
    )
}

/// Runs the cases in `t` in parallel, expects them to pass, and returns the number of warnings.
#[track_caller]
fn count_rerun_warnings(sandbox: &Sandbox, arguments: &str) -> usize {
    let command = format!("run t --any-problem -j 2 -t {UNREACHABLE_LIMIT_SECONDS} {arguments}");
    sandbox.run(SUCCESS, &command).stderr.matches(RERUN_WARNING).count()
}

#[test]
fn several_solutions_do_not_share_a_scratch_file() {
    let (sandbox, meeting_place) = (echo_cases(), Sandbox::new());
    for name in ["a", "b"] {
        sandbox.write_program(name, &colliding_script(&meeting_place, "scratch"));
    }
    assert_eq!(count_rerun_warnings(&sandbox, "-s a -s b"), 0);
    assert!(!sandbox.exists("scratch"));
}

#[test]
fn a_case_that_fails_through_a_shared_file_is_rerun_alone_with_one_warning() {
    for solution in ["-s a", "-c 'act a'"] {
        for file in ["scratch", "output.txt", "tmp/deep/scratch"] {
            let sandbox = echo_cases();
            sandbox.write("tmp/deep/other", "");
            // The second time, the file already exists.
            for _ in 0..2 {
                let meeting_place = Sandbox::new();
                sandbox.write_program("a", &colliding_script(&meeting_place, file));
                assert_eq!(count_rerun_warnings(&sandbox, solution), 1, "{solution} {file}");
                assert!(sandbox.exists(file));
            }
        }
    }
}

#[test]
fn a_write_through_a_link_leads_to_a_rerun_too() {
    let (sandbox, meeting_place) = (echo_cases(), Sandbox::new());
    sandbox.write("scratch", "old");
    sandbox.write_program("a", &colliding_script(&meeting_place, "scratch"));
    sandbox.write_program("b", "cat");
    assert_eq!(count_rerun_warnings(&sandbox, "-s a -s b"), 1);
}

#[cfg(unix)]
#[test]
fn a_scratch_file_that_is_deleted_again_leads_to_a_rerun() {
    let (sandbox, meeting_place) = (echo_cases(), Sandbox::new());
    sandbox.write_program("a", &(colliding_script(&meeting_place, "s") + "; run rm -f s"));
    assert_eq!(count_rerun_warnings(&sandbox, "-s a"), 1);
}

#[cfg(unix)]
#[test]
fn the_judges_own_reports_lead_to_no_rerun() {
    let sandbox = echo_cases();
    let command = "$SNAKEJUDGE t --any-problem -j 2 -c 'act sleep 0.1' --json r.json > log 2>&1";
    sandbox.run_shell(FAILURE, command);
    assert_not_contains(&sandbox.read("log"), RERUN_WARNING);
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

    // A helper program reaches a file that already exists through a link.
    sandbox.write("own", "");
    sandbox.run(SUCCESS, command);
}

#[test]
fn no_program_overwrites_a_case_from_a_private_directory() {
    let sandbox = one_local_case();
    sandbox.write_case("deep/t/1", "6\n", "6\n");
    sandbox.write("deep/t/words.txt", "6\n");
    let script = "echo 5 > output.txt; echo 5 > deep/t/1.out; cat deep/t/words.txt";
    sandbox.write_program("a", script);

    for arguments in ["run . --any-problem -s a", "run . --reference a", "check . --reference a"] {
        sandbox.run(SUCCESS, arguments);
        assert_eq!(sandbox.read("output.txt") + &sandbox.read("deep/t/1.out"), "6\n6\n");
    }
}

#[cfg(unix)]
#[test]
fn a_private_directory_has_links_to_everything_but_cases() {
    let sandbox = echo_cases();
    for name in ["input.txt", "in1.txt", "x.ans", "words.txt", ".hidden", "data/x", "answer"] {
        sandbox.write(name, "1\n");
    }
    sandbox.symlink("alias", "t/2.out");
    sandbox.symlink("loop", ".");
    fs::remove_file(sandbox.path("t/1.out")).unwrap();
    sandbox.symlink("t/1.out", "../answer");
    sandbox.write_executable("a", "#!/bin/sh\nfind -L . -type f | sort\n");
    sandbox.write_program("b", "cat");

    let listing = Sandbox::new();
    listing.write_case("1", "", "./.hidden\n./a\n./b\n./data/x\n./words.txt\n");
    let arguments = format!("run t {} --any-problem -s a -s b", listing.root().display());
    let report = sandbox.run_json(FAILURE, &arguments);
    let cases = json_array(&report["solutions"][0]["cases"]);
    assert!(cases.iter().any(|case| case["verdict"] == "pass"), "{report}");
}

#[cfg(unix)]
#[test]
fn a_run_sees_nothing_of_an_earlier_one_and_leaves_nothing_behind() {
    let (sandbox, temporary) = (echo_cases(), Sandbox::new());
    sandbox.write("words.txt", "word\n");
    sandbox.write("data/kept", "");
    let vandal = "#!/bin/sh
        [ -e new ] || [ -e t/new ] || [ -e ../new ] || [ $(cat words.txt) != word ] && exit 1
        [ -e data/kept ] || exit 1
        read n
        case $n in
        1) touch t/new ../new;;
        2) rm words.txt t -r; echo other > words.txt; ln -s $(readlink data) t;;
        *) mkdir -p new/deep; mv data new/deep; chmod 0 new/deep new .;;
        esac
        echo $n";
    sandbox.write_executable("a", vandal);
    sandbox.write_executable("b", vandal);

    let variables = [("TMPDIR", temporary.root().to_str().unwrap())];
    sandbox.run_with_env(SUCCESS, "run t --any-problem -s a -s b -j 1", &variables);
    assert_eq!(fs::read_dir(temporary.root()).unwrap().count(), 0);
    assert!(sandbox.exists("data/kept") && sandbox.read("words.txt") == "word\n");
}

#[test]
fn private_directories_are_removed_after_an_interrupt() {
    let (sandbox, temporary) = (one_local_case(), Sandbox::new());
    let started = sandbox.path("started");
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

    // The user's own solution gets links instead, and a command stays in the current directory.
    sandbox.write("mine.act", &reads_words);
    sandbox.run(SUCCESS, "run --package p -s mine.act");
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
    assert_contains(&output.stderr, "output.txt was overwritten");
    let backups = temporary.list_files(".");
    assert_eq!(backups.len(), 1);
    assert_eq!(temporary.read(&backups[0]), "6\n");

    // The file's own case is not even judged.
    sandbox.write("output.txt", "6\n");
    sandbox.write_case("z", "1\n", "1\n");
    let output = sandbox.run_with_env(ERROR, "run z.in --any-problem -c 'act other'", &variables);
    assert_contains(&output.stderr, "output.txt was overwritten");
}
