//! A verdict depends on the program and the case alone, whatever else the machine is doing.
#![cfg(target_os = "linux")]

use crate::old_support::{PYTHON, Sandbox, assert_has, eventually, finish, have};
use crate::programs::{GREEDY, judged_in};

fn with_greedy() -> Option<Sandbox> {
    let sandbox = have("gcc").then(Sandbox::new)?;
    sandbox.write("greedy.c", GREEDY);
    sandbox.tool("gcc -o greedy greedy.c");
    Some(sandbox)
}

#[track_caller]
fn assert_gone(sandbox: &Sandbox) {
    let pid = sandbox.read("pid").trim().to_owned();
    eventually("the process ended", || {
        matches!(
            sandbox.shell(0, &format!("ps -o stat= -p {pid} || true")).out.trim().chars().next(),
            None | Some('Z')
        )
    });
}

#[track_caller]
fn judged(sandbox: &Sandbox, script: &str, flags: &str, verdict: &str) -> serde_json::Value {
    judged_in("bash", sandbox, script, flags, verdict)
}

/// A sandbox with the case `x` and the executable `a`, built from the body of a C `main`.
fn with_c(main: &str) -> Option<Sandbox> {
    let sandbox = have("gcc").then(Sandbox::new)?;
    let headers = ["pthread", "signal", "stdio", "stdlib", "string", "time", "unistd"];
    let headers = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    let take = "void *take(void *size) { memset(malloc((long)size << 20), 1, (long)size << 20); \
                sleep(20); return 0; }";
    sandbox.write("a.c", format!("{headers}{take}\nint main() {{ alarm(20); {main} }}"));
    sandbox.shell(0, "gcc -pthread -o a a.c");
    sandbox.good("x");
    Some(sandbox)
}

#[test]
fn output_is_whole_however_long_the_judge_or_its_supervisor_is_stopped() {
    for (who, tail, exit) in [("$PPID", "", 0), ("$PPID", "wrong", 1), ("$(cat judge)", "wrong", 1)]
    {
        let sandbox = Sandbox::new();
        sandbox.pair("x", "x\n".repeat(1 << 17), "x\n".repeat(1 << 17));
        let pause = format!("kill -STOP {who}; (sleep 2.2; kill -CONT {who}) &");
        let script = format!("until [ -s judge ]; do :; done; {pause} cat; printf '{tail}'; wait");
        sandbox.write("script", script);
        let judge = sandbox.command("x.in --any-problem -t 5 -c 'sh script'").spawn().unwrap();
        sandbox.write("judge", judge.id().to_string());
        finish(exit, judge);
    }
}

#[test]
fn a_paused_judge_costs_the_program_no_time() {
    let sandbox = Sandbox::new();
    let much = "x\n".repeat(1 << 20);
    sandbox.pair("x", &much, &much);
    sandbox.write("script", "touch started; until [ -e paused ]; do sleep 0.05; done; exec cat");
    let judge = sandbox.command("x.in --any-problem -t 0.5 -c 'sh script'").spawn().unwrap();
    eventually("the program started", || sandbox.path("started").exists());
    let id = judge.id();
    sandbox.shell(0, &format!("kill -STOP {id}; touch paused; sleep 2.2; kill -CONT {id}"));
    finish(0, judge);
}

#[test]
fn a_program_that_waits_for_a_core_passes() {
    let Some(sandbox) = with_greedy() else { return };
    (0..48).for_each(|number| sandbox.good(&format!("s/{number}")));
    // Each needs 40 ms, and gets it over 2 s on the clock.
    let core = "$(grep -Po 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status)";
    sandbox.shell(0, &format!("taskset -c {core} $SJ s -j 48 -t 0.2 -c './greedy 0 40'"));
}

#[test]
fn a_program_that_naps_or_suspends_itself_is_stopped() {
    for script in ["for _ in {1..400}; do echo; sleep 0.05; done", "kill -STOP $$"] {
        let case = judged(&Sandbox::new(), script, "-t 0.5", "time-limit");
        assert_has(case["message"].as_str().unwrap(), "waiting");
    }
}

#[test]
fn inherited_signals_limits_and_colours_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    // The C library keeps signals 32 and 33 to itself.
    let signals = r"grep -Ec '^Sig(Blk|Ign):\s+0+(180000000)?$' /proc/self/status";
    sandbox.write("script", format!("[ $({signals}) = 2 ] && echo 4$FORCE_COLOR$CLICOLOR_FORCE"));
    sandbox.write("soft", "[ $(ulimit -t)$(ulimit -v) = unlimitedunlimited ] && echo 4");
    for line in [
        "env --block-signal --ignore-signal=CHLD,USR1,ALRM,QUIT $SJ x.in -c 'sh script'",
        "FORCE_COLOR=1 CLICOLOR_FORCE=1 $SJ x.in -c 'sh script'",
        "ulimit -S -t 50 -v 400000; $SJ x.in -c 'bash soft'",
    ] {
        sandbox.shell(0, line);
    }
}

#[test]
fn a_crash_under_a_limit_that_cannot_be_lifted_is_exit_2() {
    let Some(sandbox) = with_greedy() else { return };
    sandbox.good("x");
    for (limit, arguments) in [("-s 8192", ""), ("-v 200000", "300"), ("-t 1", "0 3000")] {
        let ran =
            sandbox.shell(2, &format!("ulimit {limit}; $SJ x.in -t 9 -c './greedy {arguments}'"));
        assert_has(&ran.err, &format!("ulimit {}", &limit[..2]));
    }
    sandbox.shell(1, "ulimit -s 8192; $SJ x.in -c \"sh -c 'kill -SEGV \\$\\$'\"");
}

#[test]
fn threads_start_in_a_small_address_space() {
    let start = "pthread_t t; for (int k = 0; k < 16; k++) \
                 if (pthread_create(&t, 0, take, (void *)1)) return 1; puts(\"4\");";
    let Some(sandbox) = with_c(start) else { return };
    sandbox.shell(0, "ulimit -v 3500000; $SJ x.in -s a");
}

#[test]
fn the_time_of_every_descendant_counts() {
    let Some(sandbox) = with_greedy() else { return };
    let case = judged(&sandbox, "./greedy 0 200 > /dev/null; ./greedy 0 200", "-t 20", "pass");
    assert!(case["cpu_seconds"].as_f64().unwrap() > 0.39, "{case}");
    judged(&sandbox, "setsid -f ./greedy 0 2000 | cat", "-t 0.1", "time-limit");
    let unreaped = "signal(SIGCHLD, SIG_IGN); for (int k = 0; k < 40; k++) { int p[2]; pipe(p); \
                    if (!fork()) { while (clock() < CLOCKS_PER_SEC / 50); _exit(0); } \
                    close(p[1]); read(p[0], p, 1); } puts(\"4\");";
    assert_eq!(with_c(unreaped).unwrap().verdicts(1, "x.in -s a -t 0.2"), ["x.in time-limit"]);
}

#[test]
fn memory_counts_after_the_main_thread_has_gone() {
    let leave = "pthread_t t; pthread_create(&t, 0, take, (void *)200); pthread_exit(0);";
    let Some(sandbox) = with_c(leave) else { return };
    let case = sandbox.json(1, "x.in -s a -m 64 -t 30")["cases"][0].take();
    assert_eq!(case["verdict"], "memory-limit");
    assert!(case["seconds"].as_f64().unwrap() < 20.0, "it ended by its own alarm");
}

#[test]
fn memory_that_vfork_lends_counts_once() {
    let lend = "memset(malloc(60 << 20), 1, 60 << 20); \
                if (!vfork()) { usleep(200000); _exit(0); } puts(\"4\");";
    let Some(sandbox) = with_c(lend) else { return };
    sandbox.run(0, "x.in -s a -m 100 -t 9");
}

#[test]
fn memory_that_a_fork_shares_counts_once() {
    let Some(sandbox) = have(PYTHON).then(Sandbox::new) else { return };
    sandbox.good("x");
    sandbox.write(
        "fork.py",
        "import os, time
block = b'x' * (60 << 20)
for _ in range(3):
    if os.fork() == 0:
        time.sleep(0.3)
        os._exit(0)
os.wait()
print(4)",
    );
    assert_eq!(sandbox.verdicts(0, "x.in -s fork.py -m 128"), ["x.in pass"]);
}

#[test]
fn a_huge_memory_limit_leaves_room_for_threads() {
    let Some(sandbox) = have(PYTHON).then(Sandbox::new) else { return };
    sandbox.good("x");
    sandbox.write("t.py", "import threading\nthreading.Thread(target=print, args=[4]).start()");
    assert_eq!(sandbox.verdicts(0, "x.in -s t.py -m 16000000"), ["x.in pass"]);
}

#[test]
fn no_program_outlives_a_killed_supervisor() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    sandbox.write("script", "setsid sleep 20 & echo $! > pid; sleep 0.1; kill -9 $PPID; sleep 20");
    assert_has(&sandbox.run(2, "x.in -t 9 -c 'sh script'").err, "was killed");
    assert_gone(&sandbox);

    sandbox.write(
        "script",
        "sleep 0.1; echo $$ > pid; echo $PPID > new; mv new parent; exec sleep 20",
    );
    let mut judge = sandbox.command("x.in -t 9 -c 'sh script'").spawn().unwrap();
    eventually("the program started", || sandbox.path("parent").exists());
    let both = format!("{} $(cat parent)", judge.id());
    sandbox.shell(0, &format!("kill -STOP {both}; kill -KILL {both}"));
    judge.wait().unwrap();
    assert_gone(&sandbox);
}

#[test]
fn a_child_is_killed_whatever_its_group_or_its_signals() {
    // With job control on, the child has a group of its own.
    for start in ["set -m;", "setsid", "trap '' TERM INT;"] {
        let sandbox = Sandbox::new();
        judged(&sandbox, &format!("{start} sleep 20 & echo $! > pid; echo 4"), "", "pass");
        assert_gone(&sandbox);
    }
}
