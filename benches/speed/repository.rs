//! Measures problem directories and `verify`.

use std::fs;
use std::path::Path;

use crate::measure::{Comparison, print_peak_memory};
use crate::workspace::{Workspace, snakejudge};

/// The files of a typical problem in a library. `verify --list` looks only at their names.
const LIBRARY_FILES: [&str; 7] = [
    "metadata.yaml",
    "correct_a.cpp",
    "generator_a.cpp",
    "validator.cpp",
    "sample_1.in",
    "sample_1.out",
    "additional_1.in",
];

/// The programs of a problem that uses testlib. The problem is to double a number.
const TESTLIB_PROGRAMS: [(&str, &str); 4] = [
    (
        "correct",
        "#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    ),
    (
        "generator",
        "#include \"testlib.h\"\n\
         int main(int c, char **v) { registerGen(c, v, 1); println(rnd.next(1, 1000)); }",
    ),
    (
        "validator",
        "#include \"testlib.h\"\nint main(int c, char **v) { registerValidation(c, v); \
         inf.readInt(1, 1000, \"n\"); inf.readEoln(); inf.readEof(); }",
    ),
    ("mine", "#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::cout << n + n; }"),
];

/// Builds and runs those programs one after another, as a person would in a shell.
const TESTLIB_BY_HAND: &str = "sh -c 'for p in correct generator validator mine; do \
     c++ -O2 -std=gnu++17 twice/$p.cpp -o $p || exit; done; for s in $(seq 100); do \
     ./generator $s > i && ./validator < i && ./correct < i > o && ./mine < i | cmp - o || exit; done'";

pub fn bench_repository(workspace: &Workspace) {
    bench_listing(workspace);
    bench_small_problems(workspace);
    match std::env::var_os("TESTLIB_H") {
        Some(header) => bench_testlib_problem(workspace, header.as_ref()),
        None => println!("| A testlib problem | TESTLIB_H is not set | | | |"),
    }
}

fn bench_listing(workspace: &Workspace) {
    for number in 0..8164 {
        for name in LIBRARY_FILES {
            workspace.write_file(&format!("library/{number}/{name}"), "");
        }
    }
    workspace.flush_to_disk();
    Comparison {
        label: "`verify --list` on 8,164 problems",
        command: &snakejudge("verify library --list"),
        baseline_label: "`find`",
        baseline_command: "find library",
        rounds: 11,
    }
    .run(workspace);
}

fn bench_small_problems(workspace: &Workspace) {
    // The language is `cat`, so that the time is the judge's and not that of an interpreter.
    workspace.write_file("cat.toml", "languages.cat.run = 'cat {source}'");
    for count in [200, 2000] {
        for number in 0..count {
            let directory = format!("problems-{count}/{number}");
            workspace.write_file(&format!("{directory}/main.cat"), "6\n");
            for case in 1..=3 {
                workspace.write_case(&format!("{directory}/tests/{case}"), "3\n", "6\n");
            }
        }
    }
    workspace.flush_to_disk();

    let verify = |count| snakejudge(&format!("verify problems-{count} --config cat.toml"));
    Comparison {
        label: "`verify` on 2,000 small problems",
        command: &verify(2000),
        baseline_label: "200 small problems",
        baseline_command: &verify(200),
        rounds: 3,
    }
    .run(workspace);
    print_peak_memory(workspace, "`verify` on 2,000 small problems", &verify(2000));
}

fn bench_testlib_problem(workspace: &Workspace, header: &Path) {
    for (name, source) in TESTLIB_PROGRAMS {
        workspace.write_file(&format!("twice/{name}.cpp"), source);
    }
    fs::copy(header, workspace.directory.join("twice/testlib.h")).unwrap();
    let empty_the_cache = || {
        let _ = fs::remove_dir_all(workspace.directory.join("cache"));
    };

    let comparison = Comparison {
        label: "A testlib problem, the first run",
        command: &snakejudge("-p twice -s twice/mine.cpp"),
        baseline_label: "building and running by hand",
        baseline_command: TESTLIB_BY_HAND,
        rounds: 3,
    };
    comparison.run_with_setup(workspace, &empty_the_cache);
    Comparison { label: "A testlib problem, a later run", rounds: 1, ..comparison }.run(workspace);
}
