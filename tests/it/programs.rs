//! Judging a program, and containing one that runs away. Each test program ends by itself.

use serde_json::Value;

use crate::support::{BOARD, Sandbox, assert_has, eventually, finish, have, list};

/// Takes as many MB as its first argument says, then as many ms of CPU time as its second.
const GREEDY: &str = r#"#include <stdio.h>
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

pub fn with_greedy() -> Option<Sandbox> {
    let sandbox = have("gcc").then(Sandbox::new)?;
    sandbox.write("greedy.c", GREEDY);
    sandbox.shell(0, "gcc -o greedy greedy.c");
    Some(sandbox)
}

/// The JSON of a shell script's one case, after checking its verdict.
#[track_caller]
pub fn judged(sandbox: &Sandbox, script: &str, flags: &str, verdict: &str) -> Value {
    sandbox.good("x");
    sandbox.write("script", script);
    let case = sandbox
        .json(i32::from(verdict != "pass"), &format!("x.in -c 'bash script' {flags}"))["cases"][0]
        .take();
    assert_eq!(case["verdict"], verdict, "{script}\n{case}");
    case
}

#[track_caller]
pub fn assert_gone(sandbox: &Sandbox) {
    let pid = sandbox.read("pid").trim().to_owned();
    eventually("the process ended", || {
        matches!(
            sandbox.shell(0, &format!("ps -o stat= -p {pid} || true")).out.trim().chars().next(),
            None | Some('Z')
        )
    });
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
        ("kill -SEGV $$", "runtime-error", "SIGSEGV"),
        ("head -c 2000000000 /dev/zero", "output-limit", "64 MB"),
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
        "read n m; [ $n = 1 ] && { echo 'index out of range' >&2; exit 1; }; echo 5",
    );
    sandbox.run(1, "-c 'sh script'").assert_snapshot("program");
}

#[test]
fn only_the_end_of_a_flood_on_standard_error_is_kept() {
    let case = judged(
        &Sandbox::new(),
        "head -c 100000000 /dev/zero >&2; echo why >&2; exit 1",
        "-t 20",
        "runtime-error",
    );
    let stderr = case["stderr"].as_str().unwrap();
    assert!(stderr.len() <= 2048 && stderr.ends_with("why\n"));
}

#[test]
fn the_limit_is_cpu_time_with_the_clock_as_a_backstop() {
    let Some(sandbox) = with_greedy() else { return };
    judged(&sandbox, "sleep 0.6; echo 4", "-t 0.5", "pass");
    let case = judged(&sandbox, "./greedy 0 200 > /dev/null; ./greedy 0 200", "-t 20", "pass");
    let cpu = case["cpu_seconds"].as_f64().unwrap();
    assert!(cpu > 0.39, "{cpu}");
    for script in [
        "trap '' TERM INT; ./greedy 0 20000 & echo $! > pid; wait",
        "sleep 20 & echo $! > pid; wait",
    ] {
        judged(&sandbox, script, "-t 0.2", "time-limit");
        assert_gone(&sandbox);
    }
}

#[test]
fn memory_is_the_true_peak_and_counts_children() {
    let Some(sandbox) = with_greedy() else { return };
    let peak = |case: Value| case["peak_bytes"].as_u64().unwrap() >> 20;
    assert!((100..115).contains(&peak(judged(&sandbox, "exec ./greedy 100", "-t 20", "pass"))));
    assert!(peak(judged(&sandbox, "./greedy 3000; echo 4", "-t 20 -m 64", "memory-limit")) < 1000);
    judged(&sandbox, "./greedy 40 5000 & ./greedy 40 5000", "-t 20 -m 64", "memory-limit");
    // With no arguments it recurses through 100 MB of stack.
    judged(&sandbox, "./greedy", "-t 20", "pass");
}

#[test]
fn the_judge_s_own_memory_is_not_charged_to_the_program() {
    let sandbox = Sandbox::new();
    sandbox.pair("x", "x".repeat(60 << 20), "");
    assert_eq!(sandbox.verdicts(0, "x.in --any-problem -c true -m 30"), ["x.in pass"]);
}

#[test]
fn every_background_child_is_killed() {
    // With job control on, the child has a group of its own.
    for start in ["", "set -m;", "setsid"] {
        let sandbox = Sandbox::new();
        judged(&sandbox, &format!("{start} sleep 20 & echo $! > pid; echo 4"), "", "pass");
        assert_gone(&sandbox);
    }
}

#[test]
fn a_signal_to_the_judge_ends_the_program_and_leaves_whole_reports() {
    for (signal, exit) in
        [("INT", Some(130)), ("TERM", Some(143)), ("HUP", Some(129)), ("KILL", None)]
    {
        let sandbox = Sandbox::new();
        ["s/1", "s/2", "s/3"].iter().for_each(|stem| sandbox.good(stem));
        sandbox.write(
            "script",
            "mkdir first && exec echo 4; echo $$ > new; mv new pid; exec sleep 20",
        );
        let mut judge = sandbox
            .command("s -j 1 -t 20 -c 'sh script' --format json --junit r.xml")
            .spawn()
            .unwrap();
        eventually("the second case started", || sandbox.path("pid").exists());
        sandbox.shell(0, &format!("kill -{signal} {}", judge.id()));
        assert_gone(&sandbox);
        let Some(exit) = exit else {
            judge.wait().unwrap();
            continue;
        };
        assert_eq!(
            list(&finish(exit, judge).json()["cases"], |case| case["verdict"].clone()),
            ["pass", "skipped", "skipped"]
        );
        assert_eq!(
            roxmltree::Document::parse(&sandbox.read("r.xml"))
                .unwrap()
                .root_element()
                .attribute("skipped"),
            Some("2")
        );
        assert_eq!(sandbox.shell(0, "find . -name '.snakejudge*'").out, "");
    }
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
