//! Tests that a verdict depends only on the program and the case, and that no process escapes.
//!
//! Load, signals and inherited limits must not change a verdict. Each program runs under a
//! supervisor, which is a child process of the judge, so `$PPID` in a script is the supervisor.
#![cfg(target_os = "linux")]

use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{
    ERROR, FAILURE, PYTHON, RUNAWAY_SECONDS, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS,
    assert_contains, json_str, solution_source, wait_for_exit, wait_until,
};

/// How long the tests suspend the judge. It is longer than the wall-clock limit of `-t 0.5`, which
/// is two seconds. On a busy machine the pause lasts longer still, and that must not matter either.
const PAUSE: Duration = Duration::from_millis(2200);

/// Returns a sandbox with the valid case `x` and the executable `greedy`, which is described in
/// `tests/solutions/greedy.c`.
fn sandbox_with_greedy_program() -> Option<Sandbox> {
    let sandbox = Sandbox::with_solution("gcc", "greedy.c", &solution_source("greedy.c"))?;
    sandbox.run_tool("gcc -o greedy greedy.c");
    Some(sandbox)
}

/// Returns a sandbox with the valid case `x` and the executable `a`, whose `main` has this body.
/// The body may start `hold_megabytes` as a thread, which allocates memory and then sleeps.
fn sandbox_with_c_program(main_body: &str) -> Option<Sandbox> {
    let source = format!(
        "#include <pthread.h>
         #include <signal.h>
         #include <stdio.h>
         #include <stdlib.h>
         #include <string.h>
         #include <time.h>
         #include <unistd.h>

         void *hold_megabytes(void *megabytes) {{
             long size = (long)megabytes << 20;
             memset(malloc(size), 1, size);
             sleep({RUNAWAY_SECONDS});
             return 0;
         }}

         int main() {{
             alarm({RUNAWAY_SECONDS});
             {main_body}
         }}"
    );
    let sandbox = Sandbox::with_solution("gcc", "a.c", &source)?;
    sandbox.run_tool("gcc -pthread -o a a.c");
    Some(sandbox)
}

/// Returns a shell script that becomes the judge, and gives its programs its id in `$JUDGE_PID`.
fn with_judge_pid(arguments: &str) -> String {
    format!("export JUDGE_PID=$$; exec $SNAKEJUDGE {arguments}")
}

/// Reads a process id that a script has written to a file.
#[track_caller]
fn read_pid(sandbox: &Sandbox, name: &str) -> Pid {
    Pid::from_raw(sandbox.read(name).trim().parse().unwrap()).unwrap()
}

/// Waits until a process no longer exists or is a zombie.
#[track_caller]
fn wait_until_process_ends(pid: Pid) {
    wait_until("the process has ended", || {
        match fs::read_to_string(format!("/proc/{pid}/status")) {
            Ok(status) => status.contains("State:\tZ"),
            Err(_) => true,
        }
    });
}

#[test]
fn output_is_complete_although_the_judge_or_the_supervisor_was_suspended() {
    // A wrong last word shows that the end of the output is not lost.
    for (process, last_word, exit_code) in
        [("$PPID", "", SUCCESS), ("$PPID", "wrong", FAILURE), ("$JUDGE_PID", "wrong", FAILURE)]
    {
        let sandbox = Sandbox::new();
        let more_than_a_pipe_holds = "x\n".repeat(1 << 17);
        sandbox.write_case("x", &more_than_a_pipe_holds, &more_than_a_pipe_holds);
        let pause = PAUSE.as_secs_f64();
        let script = format!(
            "kill -STOP {process}
             (sleep {pause}; kill -CONT {process}) &
             cat
             printf '{last_word}'
             wait"
        );
        sandbox.write("script", script);

        let arguments = "x.in --any-problem -t 20 -c 'sh script' --format json";
        let report = sandbox.run_shell(exit_code, &with_judge_pid(arguments)).json();
        let verdict = if last_word.is_empty() { "pass" } else { "wrong-answer" };
        assert_eq!(report["cases"][0]["verdict"], verdict);
    }
}

#[test]
fn time_in_which_the_judge_is_suspended_is_not_charged_to_the_program() {
    let sandbox = Sandbox::new();
    let more_than_a_pipe_holds = "x\n".repeat(1 << 20);
    sandbox.write_case("x", &more_than_a_pipe_holds, &more_than_a_pipe_holds);
    // The program suspends the judge itself, so that it never has to wait for this test. It does
    // so only once, because the test resumes the judge only once.
    let script = "[ -e suspended ] || { kill -STOP $JUDGE_PID && : > suspended; }; exec cat";
    sandbox.write("script", script);
    let arguments = "x.in --any-problem -t 0.5 -c 'sh script'";
    let judge = sandbox.shell_command(&with_judge_pid(arguments)).spawn().unwrap();

    wait_until("the judge is suspended", || sandbox.exists("suspended"));
    thread::sleep(PAUSE);
    kill_process(Pid::from_child(&judge), Signal::CONT).unwrap();
    wait_for_exit(SUCCESS, judge);
}

#[test]
fn time_spent_waiting_for_a_core_is_not_charged_to_the_program() {
    let Some(sandbox) = sandbox_with_greedy_program() else { return };
    for number in 0..48 {
        sandbox.write_valid_case(&format!("s/{number}"));
    }
    // All 48 programs share one core. Each needs 40 ms of CPU time, so it takes about two seconds,
    // which is more than its wall-clock limit.
    let script = r"core=$(grep -Po 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)
                   taskset -c $core $SNAKEJUDGE s -j 48 -t 0.2 -c './greedy 0 40'";
    sandbox.run_shell(SUCCESS, script);
}

#[test]
fn program_that_mostly_sleeps_or_suspends_itself_exceeds_the_time_limit() {
    let suspends_itself = format!("(sleep {RUNAWAY_SECONDS}; kill -CONT $$) & kill -STOP $$");
    for (interpreter, script) in [("act", "trickle"), ("bash", &suspends_itself)] {
        let case =
            Sandbox::new().assert_script_verdict(interpreter, script, "-t 0.5", "time-limit");
        assert_contains(json_str(&case["message"]), "waiting");
    }
}

#[test]
fn program_does_not_inherit_blocked_or_ignored_signals() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    // Both masks must be empty, except for signals 32 and 33, which the C library reserves.
    let count_empty_masks = r"grep -Ec '^Sig(Blk|Ign):\s+0+(180000000)?$' /proc/self/status";
    sandbox.write("script", format!("[ $({count_empty_masks}) = 2 ] && echo 4"));
    sandbox.run_shell(
        SUCCESS,
        "env --block-signal --ignore-signal=CHLD,USR1,ALRM,QUIT $SNAKEJUDGE x.in -c 'sh script'",
    );
}

#[test]
fn program_does_not_inherit_variables_that_force_colour() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("script", "echo 4$FORCE_COLOR$CLICOLOR_FORCE");
    let variables = [("FORCE_COLOR", "1"), ("CLICOLOR_FORCE", "1")];
    sandbox.run_with_env(SUCCESS, "x.in -c 'sh script'", &variables);
}

#[test]
fn program_does_not_inherit_soft_limits() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("script", "[ $(ulimit -t) = unlimited -a $(ulimit -v) = unlimited ] && echo 4");
    sandbox.run_shell(SUCCESS, "ulimit -S -t 50 -v 400000; $SNAKEJUDGE x.in -c 'bash script'");
}

#[test]
fn crash_caused_by_an_inherited_hard_limit_is_an_error_and_not_a_verdict() {
    // No peak memory is below the size of the supervisor, which is about 9 MB in a debug build.
    const STACK_KB: u32 = 16 << 10;

    let Some(sandbox) = sandbox_with_greedy_program() else { return };
    for (ulimit, value, program) in [
        ("ulimit -s", STACK_KB, "./greedy"),
        ("ulimit -v", 200_000, "./greedy 300"),
        ("ulimit -t", 1, "./greedy 0 3000"),
    ] {
        let script = format!("{ulimit} {value}; $SNAKEJUDGE x.in -t 9 -c '{program}'");
        assert_contains(&sandbox.run_shell(ERROR, &script).stderr, ulimit);
    }

    // A crash that has nothing to do with the limit is still the program's fault.
    sandbox.write("script", "kill -SEGV $$");
    sandbox.run_shell(FAILURE, &format!("ulimit -s {STACK_KB}; $SNAKEJUDGE x.in -c 'sh script'"));
}

#[test]
fn threads_can_start_in_a_small_address_space() {
    let starts_threads = r#"
        pthread_t thread;
        for (int count = 0; count < 16; count++)
            if (pthread_create(&thread, 0, hold_megabytes, (void *)1)) return 1;
        puts("4");"#;
    let Some(sandbox) = sandbox_with_c_program(starts_threads) else { return };
    sandbox.run_shell(SUCCESS, "ulimit -v 3500000; $SNAKEJUDGE x.in -s a");
}

#[test]
fn threads_can_start_under_a_huge_memory_limit() {
    let source = "import threading\nthreading.Thread(target=print, args=[4]).start()";
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "a.py", source) else { return };
    assert_eq!(sandbox.verdicts(SUCCESS, "x.in -s a.py -m 16000000"), ["x.in pass"]);
}

#[test]
fn cpu_time_of_children_counts() {
    let Some(sandbox) = sandbox_with_greedy_program() else { return };
    let two_children = "./greedy 0 200 > /dev/null; ./greedy 0 200";
    let case = sandbox.assert_script_verdict("bash", two_children, "-t 20", "pass");
    assert!(case["cpu_seconds"].as_f64().unwrap() > 0.39, "{case}");

    let detached_child = "setsid -f ./greedy 0 2000 | cat";
    sandbox.assert_script_verdict("bash", detached_child, "-t 0.1", "time-limit");
}

#[test]
fn cpu_time_of_children_that_are_never_reaped_counts() {
    // Each child uses 20 ms, and the parent waits for it by reading a pipe. The judge learns such
    // a child's time only by sampling. With 400 children, it may miss most and still see enough.
    let forks_children = r#"
        signal(SIGCHLD, SIG_IGN);
        for (int count = 0; count < 400; count++) {
            int ends[2];
            char byte;
            pipe(ends);
            if (!fork()) {
                while (clock() < CLOCKS_PER_SEC / 50);
                _exit(0);
            }
            close(ends[1]);
            read(ends[0], &byte, 1);
            close(ends[0]);
        }
        puts("4");"#;
    let Some(sandbox) = sandbox_with_c_program(forks_children) else { return };
    let case = sandbox.run_json(FAILURE, "x.in -s a -t 0.2")["cases"][0].take();
    assert_eq!(case["verdict"], "time-limit");
    // The wall-clock limit gives the same verdict, so check which limit was reached.
    assert!(case["cpu_seconds"].as_f64().unwrap() > 0.2, "{case}");
}

#[test]
fn memory_is_watched_after_the_main_thread_has_exited() {
    let leaves_a_thread = "
        pthread_t thread;
        pthread_create(&thread, 0, hold_megabytes, (void *)200);
        pthread_exit(0);";
    let Some(sandbox) = sandbox_with_c_program(leaves_a_thread) else { return };
    let arguments = format!("x.in -s a -m 64 -t {UNREACHABLE_LIMIT_SECONDS}");
    let case = sandbox.run_json(FAILURE, &arguments)["cases"][0].take();
    assert_eq!(case["verdict"], "memory-limit");

    let seconds = case["seconds"].as_f64().unwrap();
    assert!(seconds < f64::from(RUNAWAY_SECONDS), "the program ended by itself: {case}");
}

#[test]
fn memory_shared_with_a_vfork_child_counts_once() {
    let shares_memory = r#"
        memset(malloc(60 << 20), 1, 60 << 20);
        if (!vfork()) {
            usleep(200000);
            _exit(0);
        }
        puts("4");"#;
    let Some(sandbox) = sandbox_with_c_program(shares_memory) else { return };
    sandbox.run(SUCCESS, "x.in -s a -m 100 -t 20");
}

#[test]
fn memory_shared_with_forked_children_counts_once() {
    let source = "import os, time
block = b'x' * (60 << 20)
for _ in range(3):
    if os.fork() == 0:
        time.sleep(0.3)
        os._exit(0)
os.wait()
print(4)";
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "a.py", source) else { return };
    assert_eq!(sandbox.verdicts(SUCCESS, "x.in -s a.py -m 128"), ["x.in pass"]);
}

/// A shell command that returns only once the supervisor is watching the program, because it
/// prints more than a pipe holds.
const WAIT_FOR_SUPERVISOR: &str = "head -c 2000000 /dev/zero";

#[test]
fn program_does_not_outlive_a_killed_supervisor() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    let script = format!(
        "setsid sleep {RUNAWAY_SECONDS} &
         echo $! > child
         {WAIT_FOR_SUPERVISOR}
         kill -KILL $PPID
         sleep {RUNAWAY_SECONDS}"
    );
    sandbox.write("script", script);
    let judge = sandbox.command("x.in -t 20 -c 'sh script'").spawn().unwrap();

    // The judge may be slow to exit if it leaves the child running, so look at the child first.
    wait_until("the child has started", || {
        sandbox.exists("child") && sandbox.read("child").ends_with('\n')
    });
    wait_until_process_ends(read_pid(&sandbox, "child"));
    assert_contains(&wait_for_exit(ERROR, judge).stderr, "was killed");
}

#[test]
fn program_does_not_outlive_a_judge_and_supervisor_that_are_killed_together() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    let script = format!(
        "echo $$ > program
         echo $PPID > supervisor
         {WAIT_FOR_SUPERVISOR}
         touch started
         exec sleep {RUNAWAY_SECONDS}"
    );
    sandbox.write("script", script);
    let arguments = format!("x.in -t {UNREACHABLE_LIMIT_SECONDS} -c 'sh script'");
    let mut judge = sandbox.command(&arguments).spawn().unwrap();
    wait_until("the program has started", || sandbox.exists("started"));

    // Both are suspended first, so that neither can clean up after the other. The supervisor is
    // killed first, because the system would resume it if its parent died.
    let processes = [read_pid(&sandbox, "supervisor"), Pid::from_child(&judge)];
    for signal in [Signal::STOP, Signal::KILL] {
        for process in processes {
            kill_process(process, signal).unwrap();
        }
    }
    judge.wait().unwrap();
    wait_until_process_ends(read_pid(&sandbox, "program"));
}

#[test]
fn background_child_is_killed_whatever_its_group_session_or_signal_handling() {
    // With job control (`set -m`), the child gets a process group of its own.
    for prefix in ["set -m;", "setsid", "trap '' TERM INT;"] {
        let sandbox = Sandbox::new();
        let script = format!("{prefix} sleep {RUNAWAY_SECONDS} & echo $! > child; echo 4");
        sandbox.assert_script_verdict("bash", &script, "", "pass");
        wait_until_process_ends(read_pid(&sandbox, "child"));
    }
}

#[test]
fn busy_child_that_ignores_signals_is_killed_at_the_time_limit() {
    let sandbox = Sandbox::new();
    let script = "trap '' TERM INT; act spin & echo $! > child; wait";
    sandbox.assert_script_verdict("bash", script, "-t 0.2", "time-limit");
    wait_until_process_ends(read_pid(&sandbox, "child"));
}
