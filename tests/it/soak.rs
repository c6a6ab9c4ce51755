//! A long test that judges many runs on an overloaded machine, while the judge is suspended and
//! resumed at random. Run it with `cargo test --release soak -- --ignored --nocapture
//! --test-threads 1`.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Sandbox, json_array, json_str};

const BUSY_PROCESS_COUNT: usize = 20;
const CASE_COUNT: usize = 6700;

/// A program whose input names the verdict that it should earn, the number of lines to print, and
/// the CPU time to use.
const PROGRAM: &str = r#"#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int main() {
    char verdict[20];
    int lines, milliseconds;
    if (scanf("%19s %d %d", verdict, &lines, &milliseconds) != 3) return 9;

    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        for (volatile int count = 0; count < 9999; count++);
    if (!strcmp(verdict, "time-limit") && milliseconds == 0) sleep(60);

    int is_wrong = !strcmp(verdict, "wrong-answer");
    for (; lines > 0; lines--) puts(lines == 1 && is_wrong ? "0" : "1234567");
    return !strcmp(verdict, "runtime-error");
}"#;

/// The number of interactive cases. Each takes at least two processes.
const DIALOGUE_COUNT: usize = 1000;

/// An interactor whose input names the verdict that the dialogue should have. It passes that on to
/// the solution, and then rejects any wrong reply, as well as the end of its input.
const INTERACTOR: &str = r#"#include <stdio.h>
#include <string.h>
#include <time.h>

int main(int count, char **arguments) {
    char verdict[20];
    int rounds, milliseconds, reply;
    if (fscanf(fopen(arguments[1], "r"), "%19s %d %d", verdict, &rounds, &milliseconds) != 3) return 9;
    printf("%s %d %d\n", verdict, rounds, milliseconds);

    for (int round = 0; round < rounds; round++) {
        printf("%d\n", round);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != round) return 1;
    }
    // This is longer than all the limits of the solution, which is waiting.
    if (!strcmp(verdict, "pass")) while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000));
    puts("-1");
    return strcmp(verdict, "judge-error") ? 0 : 3;
}"#;

/// The other side of [`INTERACTOR`]. It fails in the last round, and it also crashes right after a
/// wrong reply and at the end of its input, so that both sides fail at nearly the same moment.
const INTERACTIVE_PROGRAM: &str = r#"#include <stdio.h>
#include <string.h>

int main() {
    char verdict[20];
    int rounds, milliseconds, round;
    if (scanf("%19s %d %d", verdict, &rounds, &milliseconds) != 3) return 9;

    while (scanf("%d", &round) == 1) {
        if (round < 0) return !strcmp(verdict, "judge-error");
        const char *fate = round == rounds - 1 ? verdict : "pass";
        if (!strcmp(fate, "runtime-error")) return 1;
        if (!strcmp(fate, "wrong-answer")) return puts("-7"), 1;
        printf("%d\n", round);
        if (strcmp(fate, "time-limit")) fflush(stdout);
        else while (*(volatile int *)&milliseconds);
    }
    return 1;
}"#;

/// A process that keeps a core busy. It is killed on drop, and ends by itself after an hour.
struct BusyProcess(Child);

impl BusyProcess {
    fn start(sandbox: &Sandbox) -> BusyProcess {
        BusyProcess(sandbox.shell_command("while ((SECONDS < 3600)); do :; done").spawn().unwrap())
    }
}

impl Drop for BusyProcess {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Writes the cases as `s/VERDICT/NUMBER`, where `VERDICT` is what [`PROGRAM`] should earn.
fn write_random_cases(sandbox: &Sandbox, rng: &mut Pcg64Mcg) {
    // Each line has 8 bytes, so 8,191 and 8,193 lines are on either side of a pipe's 64 KiB.
    const LINE_COUNTS: [usize; 10] = [1, 1, 1, 1, 1, 1, 100, 8191, 8193, 40_000];
    for number in 0..CASE_COUNT {
        let (verdict, cpu_milliseconds) = match rng.random_range(0..1000) {
            0..2 => ("time-limit", 0),
            2..4 => ("time-limit", 60_000),
            4..14 => ("pass", 40),
            14..100 => ("runtime-error", 0),
            100..400 => ("wrong-answer", 0),
            _ => ("pass", 0),
        };
        let line_count = LINE_COUNTS[rng.random_range(0..LINE_COUNTS.len())];
        let input = format!("{verdict} {line_count} {cpu_milliseconds}");
        sandbox.write_case(&format!("s/{verdict}/{number}"), input, "1234567\n".repeat(line_count));
    }
}

/// Writes the cases for [`INTERACTOR`] in the same way.
fn write_random_dialogues(sandbox: &Sandbox, rng: &mut Pcg64Mcg) {
    for number in 0..DIALOGUE_COUNT {
        let (verdict, cpu_milliseconds) = match rng.random_range(0..1000) {
            0..4 => ("time-limit", 0),
            4..8 => ("time-limit", 1),
            8..10 => ("pass", 1300),
            10..100 => ("judge-error", 0),
            100..300 => ("runtime-error", 0),
            300..500 => ("wrong-answer", 0),
            _ => ("pass", 0),
        };
        let rounds = [1, 1, 5, 50][rng.random_range(0..4)];
        sandbox.write(
            format!("s/{verdict}/{number}.in"),
            format!("{verdict} {rounds} {cpu_milliseconds}"),
        );
    }
}

/// Returns the judge's children, which are the supervisors of its programs.
fn supervisors_of(judge: Pid) -> Vec<Pid> {
    let mut supervisors = Vec::new();
    // The judge, or any of its threads, may end while this reads.
    let Ok(threads) = fs::read_dir(format!("/proc/{judge}/task")) else { return supervisors };
    for thread in threads.flatten() {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        for child in children.split_whitespace() {
            supervisors.extend(Pid::from_raw(child.parse().unwrap()));
        }
    }
    supervisors
}

/// Suspends and resumes the judge at random until it exits. Returns how often it was suspended.
fn suspend_repeatedly(judge: &mut Child, rng: &mut Pcg64Mcg) -> usize {
    let judge_pid = Pid::from_child(judge);
    let mut suspensions = 0;
    while judge.try_wait().unwrap().is_none() {
        let mut processes = vec![judge_pid];
        if rng.random_ratio(1, 2) {
            processes.extend(supervisors_of(judge_pid));
        }
        let signal_and_wait = |signal, milliseconds| {
            for &process in &processes {
                let _ = kill_process(process, signal);
            }
            thread::sleep(Duration::from_millis(milliseconds));
        };

        // One pause in twenty is longer than the wall-clock limit.
        let pause = if rng.random_ratio(1, 20) { 1500 } else { rng.random_range(1..150) };
        signal_and_wait(Signal::STOP, pause);
        signal_and_wait(Signal::CONT, rng.random_range(1..900));
        suspensions += 1;
    }
    suspensions
}

#[test]
#[ignore = "20,100 runs beside 20 busy processes take some minutes"]
fn no_verdict_is_wrong_under_load() {
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", PROGRAM) else { return };
    sandbox.run_tool("gcc -O1 -o a a.c");
    let mut rng = Pcg64Mcg::seed_from_u64(16928);
    write_random_cases(&sandbox, &mut rng);
    judge_under_load(&sandbox, "--any-problem", CASE_COUNT, &mut rng);
}

#[test]
#[ignore = "3,000 dialogues beside 20 busy processes take some minutes"]
fn no_verdict_of_a_dialogue_is_wrong_under_load() {
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", INTERACTIVE_PROGRAM) else { return };
    sandbox.write("interactor.c", INTERACTOR);
    sandbox.run_tool("gcc -O1 -o a a.c");
    sandbox.run_tool("gcc -O1 -o interactor interactor.c");
    let mut rng = Pcg64Mcg::seed_from_u64(16928);
    write_random_dialogues(&sandbox, &mut rng);
    judge_under_load(&sandbox, "--interactor interactor", DIALOGUE_COUNT, &mut rng);
}

/// Judges the program `a` on the cases under `s`, and checks that each gets its folder's verdict.
fn judge_under_load(sandbox: &Sandbox, flags: &str, case_count: usize, rng: &mut Pcg64Mcg) {
    let _busy_processes: Vec<_> =
        (0..BUSY_PROCESS_COUNT).map(|_| BusyProcess::start(sandbox)).collect();

    for jobs in [1, 2, 64] {
        // Without `--max-fail`, the cases after the third time limit would be skipped.
        let arguments =
            format!("s {flags} -s a -t 0.1 -j {jobs} --max-fail {case_count} --format json");
        let report_file = File::create(sandbox.path("report")).unwrap();
        let started = Instant::now();
        let mut judge = sandbox.command(&arguments).stdout(report_file).spawn().unwrap();
        let suspensions = suspend_repeatedly(&mut judge, rng);

        let report: Value = serde_json::from_str(&sandbox.read("report")).unwrap();
        let cases = json_array(&report["cases"]);
        assert_eq!(cases.len(), case_count);
        let mut verdict_counts = BTreeMap::new();
        for case in cases {
            let expected_verdict = json_str(&case["name"]).split('/').nth(1).unwrap();
            assert_eq!(case["verdict"], expected_verdict, "-j {jobs}: {case}");
            *verdict_counts.entry(expected_verdict).or_insert(0) += 1;
        }
        let elapsed = started.elapsed();
        println!("-j {jobs}: {verdict_counts:?}, {suspensions} suspensions, {elapsed:.0?}");
    }
}
