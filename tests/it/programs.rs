//! Judging a program, and containing one that runs away. Each test program ends by itself.

use std::process::Child;

use serde_json::Value;

use crate::languages::with_source;
use crate::old_support::{BOARD, Sandbox, assert_has, eventually, finish, list};

/// Takes as many MB as its first argument says, then as many ms of CPU time as its second.
pub const GREEDY: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int deep(int n) { volatile char pad[200]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 4; }
int main(int count, char **words) {
  for (int left = count > 1 ? atoi(words[1]) : 0; left--;) {
    volatile char *block = malloc(1 << 20);
    for (int k = 0; k < 1 << 20; k += 1024) block[k] = 1;
  }
  while (count > 2 && clock() < atol(words[2]) * (CLOCKS_PER_SEC / 1000)) {}
  printf("%d\n", deep(count > 1 ? 0 : 500000));
}"#;

/// The JSON of the one case of a script of `act`, after checking its verdict.
#[track_caller]
fn judged(sandbox: &Sandbox, script: &str, flags: &str, verdict: &str) -> Value {
    judged_in("act", sandbox, script, flags, verdict)
}

#[track_caller]
pub fn judged_in(
    shell: &str,
    sandbox: &Sandbox,
    script: &str,
    flags: &str,
    verdict: &str,
) -> Value {
    sandbox.good("x");
    sandbox.write("script", script);
    let case = sandbox
        .json(i32::from(verdict != "pass"), &format!("x.in -c '{shell} script' {flags}"))["cases"]
        [0]
    .take();
    assert_eq!(case["verdict"], verdict, "{script}\n{case}");
    case
}

/// For a process that has taken the step `lock lock`.
#[track_caller]
fn assert_gone(sandbox: &Sandbox) {
    assert!(sandbox.path("locked").exists());
    let lock = std::fs::File::open(sandbox.path("lock")).unwrap();
    eventually("the process ended", || lock.try_lock().is_ok());
}

#[test]
fn each_ending_has_its_verdict_and_message() {
    for (script, verdict, message) in [
        ("echo 5", "wrong-answer", "expected `4`, got `5`"),
        ("true", "wrong-answer", "got no output"),
        ("echo 4; echo 4", "wrong-answer", "line 2: extra output: `4`"),
        (r"printf '4\xe2\x80\x8b'", "wrong-answer", r"got `4\u{200b}`"),
        ("echo ４", "wrong-answer", "U+FF14"),
        ("echo 4; exit 3", "runtime-error", "exited with code 3"),
        ("crash", "runtime-error", if cfg!(unix) { "SIGABRT" } else { "abort" }),
        ("flood 2000", "output-limit", "64 MB"),
    ] {
        assert_has(
            judged(&Sandbox::new(), script, "-t 20", verdict)["message"].as_str().unwrap(),
            message,
        );
    }
}

#[test]
fn the_report_blames_the_right_party() {
    let sandbox = Sandbox::new();
    sandbox.good("cases/1-wrong");
    sandbox.pair("cases/2-bad-file", BOARD, "5\n");
    sandbox.pair("cases/3-crash", "1 1\n7 94\n50 10\n", "2\n");
    sandbox.pair("cases/4-beyond-the-rules", "0 0\n", "5\n");
    sandbox.write(
        "script",
        "if-contains - 94 echo index out of range >&2; if-contains - 94 exit 1; echo 5",
    );
    sandbox.run(1, "-c 'act script'").assert_snapshot("program");
}

#[test]
fn only_the_end_of_a_flood_on_standard_error_is_kept() {
    let case =
        judged(&Sandbox::new(), "flood 100 >&2; echo why >&2; exit 1", "-t 20", "runtime-error");
    let stderr = case["stderr"].as_str().unwrap();
    assert!(stderr.len() <= 2048 && stderr.ends_with("why\n"));
}

#[test]
fn the_limit_is_cpu_time_with_the_clock_as_a_backstop() {
    let sandbox = Sandbox::new();
    let case = judged(&sandbox, "run act echo 4", "-t 20", "pass");
    match case.get("cpu_seconds") {
        Some(_) => _ = judged(&sandbox, "sleep 0.6; echo 4", "-t 0.5", "pass"),
        None => {
            let case = judged(&sandbox, "sleep 0.6; echo 4", "-t 0.5", "time-limit");
            assert_eq!(case["message"], "took more than 0.5 s on the clock");
        }
    }
    for step in ["spin", "sleep 20"] {
        let sandbox = Sandbox::new();
        sandbox.write("child", format!("lock lock; touch locked; {step}"));
        judged(&sandbox, "run act child", "-t 1", "time-limit");
        assert_gone(&sandbox);
    }
}

#[test]
fn memory_is_the_true_peak_and_counts_children() {
    let sandbox = Sandbox::new();
    let peak = |case: Value| case["peak_bytes"].as_u64().unwrap() >> 20;
    assert!((100..130).contains(&peak(judged(
        &sandbox,
        "allocate 100; sleep 0.5; echo 4",
        "-t 20",
        "pass"
    ))));
    assert!(peak(judged(&sandbox, "run act allocate 3000", "-t 20 -m 64", "memory-limit")) < 1000);
    assert_has(&sandbox.run(1, "x.in -c 'act script' -t 20 -m 64").out, " MB of 64 MB, x.in\n");
    sandbox.write("half", "allocate 60; sleep 10");
    judged(&sandbox, "spawn act half; run act half", "-t 20 -m 100", "memory-limit");
}

#[test]
fn a_compiled_solution_has_a_large_stack_and_its_crash_a_name() {
    let Some(sandbox) = with_source("gcc", "deep.c", GREEDY) else { return };
    // With no arguments it recurses through 100 MB of stack.
    sandbox.run(0, "x.in deep.c -t 20 --build-flags -O0");
    sandbox.write("null.c", "int main() { return *(volatile int *)8; }");
    assert_has(
        &sandbox.run(1, "x.in null.c -t 20").out,
        if cfg!(unix) { "SIGSEGV" } else { "access violation" },
    );
}

#[test]
fn the_judge_s_own_memory_is_not_charged_to_the_program() {
    let sandbox = Sandbox::new();
    sandbox.pair("x", "x".repeat(60 << 20), "");
    assert_eq!(sandbox.verdicts(0, "x.in --any-problem -c true -m 30"), ["x.in pass"]);
}

#[test]
fn every_background_child_is_killed() {
    let sandbox = Sandbox::new();
    sandbox.write("child", "lock lock; touch locked; sleep 20");
    judged(&sandbox, "spawn act child; wait-for locked; echo 4", "-t 20", "pass");
    assert_gone(&sandbox);
}

/// A judge whose second case of three is under way.
fn midway(sandbox: &Sandbox) -> Child {
    sandbox.good("s/1");
    ["s/2", "s/3"].iter().for_each(|stem| sandbox.pair(stem, "1 1\n7 94\n50 10\n", "2\n"));
    sandbox.write("script", "if-contains - 94 lock lock; if-contains - 94 touch locked; if-contains - 94 sleep 20; echo 4");
    let judge = sandbox
        .interruptible("s -j 1 -t 20 -c 'act script' --format json --junit r.xml")
        .spawn()
        .unwrap();
    eventually("the second case started", || sandbox.path("locked").exists());
    judge
}

#[test]
fn an_interrupt_ends_the_program_and_leaves_whole_reports() {
    type Interrupt = fn(&Sandbox, &Child);
    let ways: &[(i32, Interrupt)] = &[
        (130, Sandbox::interrupt),
        #[cfg(unix)]
        (143, |sandbox, judge| _ = sandbox.shell(0, &format!("kill -TERM {}", judge.id()))),
        #[cfg(unix)]
        (129, |sandbox, judge| _ = sandbox.shell(0, &format!("kill -HUP {}", judge.id()))),
    ];
    for &(exit, interrupt) in ways {
        let sandbox = Sandbox::new();
        let judge = midway(&sandbox);
        interrupt(&sandbox, &judge);
        assert_gone(&sandbox);
        let verdicts = list(&finish(exit, judge).json()["cases"], |case| case["verdict"].clone());
        assert_eq!(verdicts, ["pass", "skipped", "skipped"]);
        let xml = sandbox.read("r.xml");
        assert_eq!(
            roxmltree::Document::parse(&xml).unwrap().root_element().attribute("skipped"),
            Some("2")
        );
        assert!(!sandbox.tree("").concat().contains(".snakejudge"));
    }
}

#[test]
fn no_program_outlives_a_killed_judge() {
    let sandbox = Sandbox::new();
    let mut judge = midway(&sandbox);
    judge.kill().and_then(|()| judge.wait()).unwrap();
    assert_gone(&sandbox);
}

#[test]
fn each_comparison_ignores_what_it_says() {
    let sandbox = Sandbox::new();
    let utf16: Vec<u8> = "\u{feff}1 2\r\n3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.pair("s/1-encoded", utf16, "\u{feff}1 2\n3\n");
    sandbox.pair("s/2-empty", "", "");
    sandbox.pair("s/3-line-ends", "1 2 \n3", "1 2\n3\n\n");
    sandbox.pair("s/4-line-breaks", "1\n2  3\n", "1 2\n3\n");
    sandbox.pair("s/5-joined", "12 3\n", "1 2\n3\n");
    for (mode, passed) in [("exact", 2), ("lines", 3), ("tokens", 4)] {
        let verdicts = sandbox.verdicts(1, &format!("s --any-problem -c cat --compare {mode}"));
        assert_eq!(
            verdicts.iter().take_while(|case| case.ends_with("pass")).count(),
            passed,
            "{mode}"
        );
    }
}

#[test]
fn a_diff_is_cut_around_the_difference_and_shows_the_invisible() {
    let sandbox = Sandbox::new();
    let numbers: String = (1..200_000).map(|number| format!("{number}\n")).collect();
    sandbox.pair("s/long", numbers.replace("\n100000\n", "\n"), numbers);
    sandbox.pair("s/spaces", "a \nb", "a\nb\n");
    sandbox.pair("s/wide", "가".repeat(5000) + "나" + &"가".repeat(5000), "가".repeat(10_001));
    sandbox.run(1, "s --any-problem -c cat --compare exact").assert_snapshot("diffs");
}
