//! What a CI job relies on.

use bstr::ByteSlice;

use crate::old_support::{BOARD, Ran, Sandbox, assert_has, finish};
use crate::run::mixed_suite;

/// As odd as each system allows.
const ODD_NAME: &str = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => "&',%`$ ##[error]y\u{202e}\u{ffff}",
    (_, true) => "::warning::<&\"'>,%|`\x1b[31m\n::error::x ##[error]y",
    _ => "::warning::<&\"'>,%|`\x1b[31m\n::error::x ##[error]y\u{ffff}",
};

fn hostile_suite() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pair(ODD_NAME, BOARD, b"]]>\x1b[2J\xff\r::stop-commands::z\n##[group]z\n");
    sandbox.pair("typo", "1 1\n##[x] \x1b\n3 ::error::\u{202e}\n", "4");
    sandbox
}

#[test]
fn junit_holds_every_case_with_its_details() {
    let sandbox = mixed_suite();
    sandbox.run(1, "--junit new/report.xml");
    Ran { out: sandbox.read("new/report.xml"), err: String::new() }.assert_snapshot("junit");
}

#[test]
fn junit_is_well_formed_with_unique_names_whatever_the_bytes() {
    let sandbox = hostile_suite();
    // Not every file system takes a name that is not UTF-8.
    let raw =
        b"\xff.in".to_path().is_ok_and(|name| std::fs::write(sandbox.path(name), BOARD).is_ok());
    sandbox.write("./\\xff.in", BOARD);
    sandbox.run(1, ". --junit r.xml");
    let xml = sandbox.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: std::collections::HashSet<_> =
        cases.map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(names.len(), 3 + usize::from(raw));
}

#[test]
fn a_report_that_cannot_be_written_is_exit_2() {
    let sandbox = mixed_suite();
    for destination in ["cases/1-good.in/r.xml", "cases", "new/"] {
        let ran = sandbox.run(2, &format!("--junit {destination} -c 'act touch ran'"));
        assert_has(&ran.err, &format!("cannot write {destination}"));
        assert!(!sandbox.path("ran").exists());
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_exit_2_and_keeps_the_earlier_report() {
    let sandbox = mixed_suite();
    sandbox.write("reports/r.xml", "earlier");
    assert_has(
        &sandbox.shell(2, "ulimit -f 1; $SJ --junit reports/r.xml").err,
        "cannot write reports/r.xml",
    );
    assert_eq!(sandbox.files("reports").into_values().collect::<Vec<_>>(), ["earlier"]);
    assert_has(&sandbox.shell(2, "ulimit -f 0; $SJ > log").err, "cannot write to standard output");
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let sandbox = mixed_suite();
    for command in ["run", "check"] {
        sandbox.write("summary.md", "earlier step\n");
        let env = [
            ("GITHUB_ACTIONS", "true".into()),
            ("GITHUB_STEP_SUMMARY", sandbox.path("summary.md")),
            ("GITHUB_WORKSPACE", sandbox.path("")),
        ];
        // From a folder below the workspace, where annotations need more than the cases' names.
        let ran = finish(
            1,
            sandbox
                .command(&format!("{command} ."))
                .current_dir(sandbox.path("cases"))
                .envs(env)
                .spawn()
                .unwrap(),
        );
        let annotations: String =
            ran.out.split_inclusive('\n').filter(|line| line.starts_with("::")).collect();
        Ran { out: annotations + &sandbox.read("summary.md"), ..ran }
            .assert_snapshot(&format!("github-{command}"));
    }
}

#[test]
fn github_limits_are_kept() {
    let sandbox = Sandbox::new();
    (0..200).for_each(|number| sandbox.pair(&format!("cases/{number}"), "0 0\n", "5"));
    let run = || sandbox.run_with(1, &[("GITHUB_STEP_SUMMARY", "summary.md")], "--format github");
    let out = run().out;
    assert_eq!(["::error ", "::warning "].map(|command| out.matches(command).count()), [10, 10]);
    sandbox.write("summary.md", "x".repeat((1 << 20) - 200));
    run();
    assert!(sandbox.read("summary.md").len() < 1 << 20);
    assert_has(&sandbox.read("summary.md"), "200 failed");
}

#[test]
fn text_from_cases_never_acts_as_a_command() {
    let sandbox = hostile_suite();
    sandbox.good("good");
    let noise = r"printf '::error::a\r::error::b ##[error]\x1b[2J'";
    sandbox.write("noisy", format!("{noise}; {noise} >&2"));
    for command in [
        "run . --format github",
        "run . -v -c 'act noisy'",
        "run . --format json -c 'act noisy'",
        "check . --format github",
        "bless . --dry-run",
    ] {
        let ran = sandbox.run(1, command);
        let text = ran.out + &ran.err;
        assert!(
            !text.contains(['\x1b', '\r', '\u{202e}']) || command.contains("json"),
            "{command}:\n{text}"
        );
        assert!(!text.contains("##["), "{command}:\n{text}");
        let ours =
            |line: &str| line.starts_with("::error file=") || line.starts_with("::warning file=");
        assert!(
            text.lines().all(|line| !line.trim_start().starts_with("::") || ours(line)),
            "{command}:\n{text}"
        );
    }
}

#[test]
#[cfg(unix)]
fn the_rerun_command_reruns_the_case() {
    for stem in [ODD_NAME, "-x", "it's a case"] {
        let sandbox = Sandbox::new();
        sandbox.good(stem);
        let out = sandbox.run(1, ". -c \"echo '5'\" -t 2 --compare lines").out;
        let rerun = out.lines().find_map(|line| line.strip_prefix("  rerun: snakejudge")).unwrap();
        assert_has(&sandbox.shell(1, &format!("$SJ {rerun}")).out, &format!("snakejudge{rerun}"));
    }
}

/// CI jobs on different releases must agree, so these can never change.
#[test]
fn shards_are_pinned() {
    let sandbox = Sandbox::new();
    (1..=12).for_each(|number| sandbox.good(&format!("cases/{number}")));
    for (part, numbers) in [(1, &[5, 9][..]), (2, &[1, 2, 3, 4, 11, 12]), (3, &[6, 7, 8, 10])] {
        let expected: Vec<String> =
            numbers.iter().map(|number| format!("cases/{number}.in pass")).collect();
        assert_eq!(sandbox.verdicts(0, &format!("cases --shard {part}/3")), expected);
        assert_eq!(sandbox.verdicts(0, &format!("./cases/ --shard {part}/3")), expected);
    }
    assert_eq!(sandbox.json(0, "--shard 1/1000")["summary"]["total"], 0);
}

#[test]
fn filter_and_fail_fast_choose_what_runs() {
    let sandbox = mixed_suite();
    assert_eq!(sandbox.verdicts(0, "--filter good"), ["cases/1-good.in pass"]);
    assert_has(&sandbox.run(2, "--filter nothing").err, "nothing");
    let summary = &sandbox.json(1, "--fail-fast -j 1")["summary"];
    assert_eq!(
        ["passed", "failed", "skipped"].map(|count| summary[count].as_u64().unwrap()),
        [1, 1, 4]
    );
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Sandbox::new().run(0, &format!("completions {shell}")).out, "fail-fast");
    }
}
