//! Many runs on a machine that is overloaded, with the judge stopped and continued at random.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustix::process::{Pid, Signal, kill_process};

use crate::old_support::{Sandbox, have, list};

const BUSY_PROCESSES: usize = 20;
const CASES: usize = 6700;

/// Its input names the verdict to earn, how many lines to print, and the CPU time to take in ms.
const PROGRAM: &str = r#"#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main() {
    char verdict[20]; int lines, work;
    if (scanf("%19s %d %d", verdict, &lines, &work) != 3) return 9;
    while (clock() < work * (CLOCKS_PER_SEC / 1000)) for (volatile int k = 0; k < 9999; k++);
    if (*verdict == 't' && work == 0) sleep(60);
    for (; lines > 0; lines--) puts(lines == 1 && *verdict == 'w' ? "0" : "1234567");
    return *verdict == 'r';
}"#;

/// A busy process that ends with the test, or by itself.
struct Busy(Child);

impl Drop for Busy {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn supervisors(judge: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{judge}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
    let ids = lists.collect::<Vec<_>>().join(" ");
    ids.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

#[test]
#[ignore = "20,100 runs beside 20 busy processes take some minutes"]
fn no_verdict_is_wrong_under_load() {
    let Some(sandbox) = have("gcc").then(Sandbox::new) else { return };
    let mut random = Pcg64Mcg::seed_from_u64(16928);
    for number in 0..CASES {
        let (verdict, work) = match random.random_range(0..1000) {
            0..2 => ("time-limit", 0),
            2..4 => ("time-limit", 60_000),
            4..14 => ("pass", 40),
            14..100 => ("runtime-error", 0),
            100..400 => ("wrong-answer", 0),
            _ => ("pass", 0),
        };
        let lines = [1, 1, 1, 1, 1, 1, 100, 8191, 8193, 40_000][random.random_range(0..10)];
        let (input, output) = (format!("{verdict} {lines} {work}"), "1234567\n".repeat(lines));
        sandbox.pair(&format!("s/{verdict}/{number}"), input, output);
    }
    sandbox.write("a.c", PROGRAM);
    sandbox.shell(0, "gcc -O1 -o a a.c");
    let spin = ["-c", "while ((SECONDS < 3600)); do :; done"];
    let _busy =
        [(); BUSY_PROCESSES].map(|()| Busy(sandbox.program("bash").args(spin).spawn().unwrap()));

    for jobs in [1, 2, 64] {
        let line = format!("s --any-problem -s a -t 0.1 -j {jobs} --format json");
        let report = File::create(sandbox.path("report")).unwrap();
        let mut judge = sandbox.command(&line).stdout(report).spawn().unwrap();
        let (started, id, mut stops) = (Instant::now(), Pid::from_child(&judge), 0);
        while judge.try_wait().unwrap().is_none() {
            let stopped = [vec![id], supervisors(id)][..random.random_range(1..=2)].concat();
            // Now and then for longer than the limit on the clock.
            let pause = if random.random_ratio(1, 20) { 1500 } else { random.random_range(1..150) };
            for (signal, wait) in
                [(Signal::STOP, pause), (Signal::CONT, random.random_range(1..900))]
            {
                stopped.iter().for_each(|&process| _ = kill_process(process, signal));
                sleep(Duration::from_millis(wait));
            }
            stops += 1;
        }
        let report: serde_json::Value = serde_json::from_str(&sandbox.read("report")).unwrap();
        let mut tally = BTreeMap::new();
        for case in list(&report["cases"], Clone::clone) {
            let earned = case["name"].as_str().unwrap().split('/').nth(1).unwrap();
            assert_eq!(case["verdict"], earned, "-j {jobs}: {case}");
            *tally.entry(earned.to_owned()).or_insert(0) += 1;
        }
        assert_eq!(tally.values().sum::<usize>(), CASES);
        println!("-j {jobs}: {tally:?}, {stops} stops, {:.0?}", started.elapsed());
    }
}
