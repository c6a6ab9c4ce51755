//! The speed benchmark. It times snakejudge against baselines that do only the unavoidable work,
//! and prints the ratios as a Markdown table. `docs/performance.md` records the results.
//!
//! Run it with `cargo bench`. These options can follow `cargo bench --bench speed --`:
//!
//! - `--waiting` measures only the main rows, which are the waits that users notice most often.
//! - `--repository` measures only problem directories and `verify`.
//! - `--large` measures only cases of 50 and 250 MB.
//! - `--interactive` measures only a dialogue with an interactor.
//! - `--static FILE` also measures the start-up time of the binary `FILE`.
//! - `--million` also measures a suite of a million cases, which needs 8 GB more disk space.

mod interactive;
mod large;
mod measure;
mod repository;
mod workspace;

use std::fs;
use std::time::UNIX_EPOCH;

use measure::{Comparison, print_header, print_peak_memory};
use workspace::{FAILING_SUITE, SNAKEJUDGE, SOLUTION_SOURCE, Workspace, snakejudge};

/// Rows that write their own suites, so that a flag can select them alone.
struct Group {
    flag: &'static str,
    bench: fn(&Workspace),
}

const GROUPS: [Group; 3] = [
    Group { flag: "--repository", bench: repository::bench_repository },
    Group { flag: "--large", bench: large::bench_large_cases },
    Group { flag: "--interactive", bench: interactive::bench_interaction },
];

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let has_flag = |flag: &str| args.iter().any(|arg| arg == flag);
    // `cargo test --all-targets` also runs this program, but does not pass `--bench`.
    if !has_flag("--bench") {
        return;
    }

    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let workspace = Workspace::new(scratch.path());
    print_header();
    if GROUPS.iter().any(|group| has_flag(group.flag)) {
        for group in GROUPS.iter().filter(|group| has_flag(group.flag)) {
            (group.bench)(&workspace);
        }
        return;
    }

    write_shared_suites(&workspace);
    bench_built_in_solver(&workspace);
    bench_cold_page_cache(&workspace);
    bench_edit_and_rebuild(&workspace);
    bench_running_a_solution(&workspace);
    if let Some(binary) = args.iter().skip_while(|arg| *arg != "--static").nth(1) {
        bench_static_binary(&workspace, binary);
    }
    if !has_flag("--waiting") {
        bench_suite_variants(&workspace);
        bench_zip_archives(&workspace);
        bench_baseline_report(&workspace);
        bench_many_solutions(&workspace);
        bench_tolerance(&workspace);
        bench_checker(&workspace);
        for group in GROUPS {
            (group.bench)(&workspace);
        }
    }
    if has_flag("--million") {
        bench_million_cases(&workspace);
    }
}

/// Writes the suites that more than one measurement uses.
fn write_shared_suites(workspace: &Workspace) {
    workspace.write_suite("two", 2);
    workspace.write_suite("87", 87);
    workspace.write_suite("runs", 1000);
    workspace.write_suite("small", 10_000);
    workspace.write_suite("big", 100_000);
}

/// Measures judging cases with the built-in solver, so that no other program runs.
fn bench_built_in_solver(workspace: &Workspace) {
    Comparison {
        label: "100,000 cases",
        command: &snakejudge("big"),
        baseline_label: "reading their files",
        baseline_command: "./floor read big",
        rounds: 15,
    }
    .run(workspace);
    Comparison {
        label: "100,000 cases, JSON",
        command: &snakejudge("big --format json"),
        baseline_label: "the same without JSON",
        baseline_command: &snakejudge("big"),
        rounds: 15,
    }
    .run(workspace);
    Comparison {
        label: "100,000 cases",
        command: &snakejudge("big"),
        baseline_label: "10,000 cases",
        baseline_command: &snakejudge("small"),
        rounds: 15,
    }
    .run(workspace);
    Comparison {
        label: "2 cases",
        command: &snakejudge("two"),
        baseline_label: "reading their files",
        baseline_command: "./floor read two",
        rounds: 501,
    }
    .run(workspace);

    print_peak_memory(workspace, "10,000 cases", &snakejudge("small"));
    print_peak_memory(workspace, "100,000 cases", &snakejudge("big"));
}

/// Measures judging cases that have to be read from the disk.
fn bench_cold_page_cache(workspace: &Workspace) {
    workspace.write_suite("cold", 20_000);
    let evict_from_page_cache = || {
        workspace.run("./floor evict cold");
    };
    // This leaves out `-j`, which would stop snakejudge from adding threads for slow reads.
    let command = format!("{} cold", shell_words::quote(SNAKEJUDGE));
    Comparison {
        label: "20,000 cases from disk",
        command: &command,
        baseline_label: "reading them",
        baseline_command: "./floor read cold",
        rounds: 5,
    }
    .run_with_setup(workspace, &evict_from_page_cache);
}

/// Measures the cycle of editing, compiling and judging a C++ solution.
fn bench_edit_and_rebuild(workspace: &Workspace) {
    // A unique variable name makes each version of the source a miss in the build cache.
    let edit_source = || {
        let timestamp = UNIX_EPOCH.elapsed().unwrap().as_nanos();
        let source = format!(
            "#include <bits/stdc++.h>\n{SOLUTION_SOURCE}std::map<int, int> edit_{timestamp};\n"
        );
        workspace.write_file("a.cpp", &source);
    };
    let command = &snakejudge("87 -s a.cpp");
    let spawn = "./floor spawn 87 ./a";
    let compile_and_spawn =
        format!("sh -c 'c++ -O2 -std=gnu++17 -DONLINE_JUDGE -DBOJ a.cpp -o a && {spawn}'");

    // The second build is measured separately because it cannot use a precompiled header yet.
    for (label, rounds) in [("C++, the second build", 1), ("C++ after an edit", 9)] {
        Comparison {
            label,
            command,
            baseline_label: "compiling and spawning",
            baseline_command: &compile_and_spawn,
            rounds,
        }
        .run_with_setup(workspace, &edit_source);
    }
    Comparison {
        label: "C++, unchanged",
        command,
        baseline_label: "a bare spawn loop",
        baseline_command: spawn,
        rounds: 21,
    }
    .run(workspace);
}

/// Measures running a compiled solution with snakejudge, and with other tools that are installed.
fn bench_running_a_solution(workspace: &Workspace) {
    struct Tool<'a> {
        name: &'a str,
        executable: &'a str,
        command: &'a str,
        rounds: usize,
    }

    for (number, case) in workspace.cases(1000) {
        workspace.write_case(&format!("crowded/chosen-{number}"), &case.input, &case.expected);
    }
    workspace.write_suite("crowded", 49_000);

    let xargs_command = concat!(
        "sh -c 'ls runs/*.in | xargs -P2 -n1 ",
        r#"sh -c "./solution < \$0 | cmp -s - \${0%.in}.out"'"#
    );
    let tools = [
        Tool {
            name: "snakejudge, confined",
            executable: SNAKEJUDGE,
            command: &snakejudge("runs -s solution"),
            rounds: 21,
        },
        Tool {
            name: "snakejudge, confined, among 100,000 files",
            executable: SNAKEJUDGE,
            command: &snakejudge("crowded --filter /chosen- -s solution"),
            rounds: 21,
        },
        Tool {
            name: "snakejudge with `-c`",
            executable: SNAKEJUDGE,
            command: &snakejudge("runs -c ./solution"),
            rounds: 21,
        },
        Tool {
            name: "`xargs -P2` with `cmp`",
            executable: "xargs",
            command: xargs_command,
            rounds: 5,
        },
        Tool {
            name: "toster",
            executable: "toster",
            command: "toster --io runs ./solution",
            rounds: 21,
        },
        Tool {
            name: "`oj test -j2`",
            executable: "oj",
            command: "oj test -j 2 -d runs -c ./solution",
            rounds: 3,
        },
    ];

    for tool in tools {
        let label = &format!("1,000 runs: {}", tool.name);
        if which::which(tool.executable).is_err() {
            println!("| {label} | not installed | | | |");
            continue;
        }
        Comparison {
            label,
            command: tool.command,
            baseline_label: "a bare spawn loop",
            baseline_command: "./floor spawn runs ./solution",
            rounds: tool.rounds,
        }
        .run(workspace);
    }
}

/// Measures the start-up time of another build of snakejudge, such as the one from `.ci/package`.
fn bench_static_binary(workspace: &Workspace, binary: &str) {
    let binary = std::path::absolute(binary).unwrap();
    let command = format!("{} two", shell_words::quote(&binary.to_string_lossy()));
    Comparison {
        label: "2 cases, static",
        command: &command,
        baseline_label: "reading their files",
        baseline_command: "./floor read two",
        rounds: 501,
    }
    .run(workspace);
}

/// Measures less common suites and commands against a plain run of the same size.
fn bench_suite_variants(workspace: &Workspace) {
    const CASE_COUNT: usize = 100_000;
    for (number, case) in workspace.cases(CASE_COUNT) {
        let stem = format!("nested/{}/{number}", number / 10);
        workspace.write_case(&stem, &case.input, &case.expected);
    }
    for (number, case) in workspace.cases(CASE_COUNT) {
        workspace.write_case(&format!("{FAILING_SUITE}/{number}"), &case.input, "99\n");
    }
    for (number, case) in workspace.cases(CASE_COUNT) {
        let input = case.input.replace('\n', "\r\n");
        let expected = case.expected.replace('\n', "\r\n");
        workspace.write_case(&format!("crlf/{number}"), &input, &expected);
    }
    workspace.flush_to_disk();

    let failing_with_junit = snakejudge(&format!("{FAILING_SUITE} --junit report.xml"));
    let low_file_limit_script = format!("ulimit -n 24; exec {}", snakejudge("big"));
    let with_low_file_limit = format!("sh -c {}", shell_words::quote(&low_file_limit_script));
    for (label, command) in [
        ("10,000 directories of 10 cases", &snakejudge("nested")),
        ("100,000 failing cases", &snakejudge(FAILING_SUITE)),
        ("100,000 failing cases, JUnit", &failing_with_junit),
        ("100,000 cases with CRLF", &snakejudge("crlf")),
        ("`check` on 100,000 cases", &snakejudge("check big")),
        ("100,000 cases, 24 open files", &with_low_file_limit),
    ] {
        Comparison {
            label,
            command,
            baseline_label: "100,000 cases",
            baseline_command: &snakejudge("big"),
            rounds: 5,
        }
        .run(workspace);
    }
    print_peak_memory(workspace, "100,000 failing cases, JUnit", &failing_with_junit);
}

/// Measures judging cases directly from a zip archive.
fn bench_zip_archives(workspace: &Workspace) {
    workspace.run(&snakejudge("export small --to small.zip"));
    workspace.run(&snakejudge("export big --to big.zip"));
    Comparison {
        label: "100,000 cases in a zip",
        command: &snakejudge("big.zip"),
        baseline_label: "the same in a directory",
        baseline_command: &snakejudge("big"),
        rounds: 5,
    }
    .run(workspace);
    Comparison {
        label: "100,000 cases in a zip",
        command: &snakejudge("big.zip"),
        baseline_label: "10,000 cases in a zip",
        baseline_command: &snakejudge("small.zip"),
        rounds: 5,
    }
    .run(workspace);
}

/// Measures the memory that `--baseline` needs to compare a run with an earlier JSON report.
fn bench_baseline_report(workspace: &Workspace) {
    workspace.run(&snakejudge("big --json big.json"));
    let command = snakejudge("big --baseline big.json");
    print_peak_memory(workspace, "100,000 cases with a baseline", &command);
}

/// Measures judging many solutions at once, as a teacher does for a class.
fn bench_many_solutions(workspace: &Workspace) {
    // The baseline runs one solution on 20 times as many cases, to start as many processes.
    workspace.write_suite("1740", 20 * 87);
    let command = snakejudge(&format!("87 {}", link_solutions(workspace, 20)));
    Comparison {
        label: "20 solutions on 87 cases",
        command: &command,
        baseline_label: "a bare spawn loop",
        baseline_command: "./floor spawn 1740 ./solution",
        rounds: 11,
    }
    .run(workspace);

    let solutions = link_solutions(workspace, 200);
    let command =
        snakejudge(&format!("runs {solutions} --json all.json --junit all.xml --html all.html"));
    print_peak_memory(workspace, "200 solutions on 1,000 cases, with three reports", &command);
}

/// Creates `count` hard links to the solution, and returns the `-s` arguments that name them.
fn link_solutions(workspace: &Workspace, count: usize) -> String {
    let solution = workspace.directory.join("solution");
    let mut arguments = Vec::new();
    for number in 0..count {
        let name = format!("s{number}");
        // The link may exist from an earlier call.
        let _ = fs::hard_link(&solution, workspace.directory.join(&name));
        arguments.push(format!("-s {name}"));
    }
    arguments.join(" ")
}

/// Measures comparing a million numbers with and without `--tolerance`.
fn bench_tolerance(workspace: &Workspace) {
    let numbers_with_suffix = |suffix: &str| -> String {
        (0..1_000_000).map(|number| format!("{number}.123456{suffix}\n")).collect()
    };
    // The solution is `cat`, so the input is also the output. Both outputs differ from the expected
    // output on every line, which rules out the fast path for identical outputs.
    let expected = numbers_with_suffix("");
    workspace.write_case("spaced/1", &numbers_with_suffix(" "), &expected);
    workspace.write_case("rounded/1", &numbers_with_suffix("01"), &expected);
    workspace.flush_to_disk();

    Comparison {
        label: "A million numbers, with a tolerance",
        command: &snakejudge("rounded -c cat --tolerance 1e-6"),
        baseline_label: "the same without a tolerance",
        baseline_command: &snakejudge("spaced -c cat --any-problem"),
        rounds: 11,
    }
    .run(workspace);
}

/// Measures judging with a checker, which starts a second process for each case.
fn bench_checker(workspace: &Workspace) {
    workspace.write_file("checker.c", include_str!("checker.c"));
    workspace.run("cc -O2 -o checker checker.c");
    let spawn_both = "sh -c './floor spawn runs ./solution; ./floor spawn runs ./checker'";
    Comparison {
        label: "1,000 runs with a checker",
        command: &snakejudge("runs -c ./solution --checker checker"),
        baseline_label: "bare spawn loops for both programs",
        baseline_command: spawn_both,
        rounds: 11,
    }
    .run(workspace);
}

/// Measures how time and memory grow with a very large suite.
fn bench_million_cases(workspace: &Workspace) {
    workspace.write_suite("million", 1_000_000);
    Comparison {
        label: "1,000,000 cases",
        command: &snakejudge("million"),
        baseline_label: "100,000 cases",
        baseline_command: &snakejudge("big"),
        rounds: 3,
    }
    .run(workspace);
    print_peak_memory(workspace, "1,000,000 cases", &snakejudge("million"));
}
