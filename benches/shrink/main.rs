//! The shrinking benchmark. For each shape of input in `shapes.c`, it reports how small `stress`
//! makes a counterexample, and how many candidates that takes.
//!
//! Run it with `cargo bench --bench shrink`. It needs a C compiler.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use regex::Regex;

const SHAPES: &str = "list sorted two_lists permutation tree parents graph queries tests terminator \
                      grid matrix word brackets decimals endless large_list large_tree large_graph \
                      large_tests large_grid";

/// The flag that names each program, and the end of that program's name.
const ROLES: [[&str; 2]; 4] = [
    ["--solution", "wrong"],
    ["--generator", "generator"],
    ["--validator", "validator"],
    ["--reference", "reference"],
];

fn main() {
    // `cargo test --all-targets` also runs this program, but does not pass `--bench`.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join(format!("shapes{EXE_SUFFIX}"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/shrink/shapes.c");
    let status = Command::new("cc").args(["-O2", source, "-o"]).arg(&executable).status().unwrap();
    assert!(status.success(), "shapes.c does not compile");

    let figures =
        Regex::new(r"(?s)to (\d+) bytes?:.*had (\d+) bytes; shrinking tried (\d+)").unwrap();
    println!(
        "| Shape | Bytes before | Bytes after | Candidates | Seconds |\n|---|--:|--:|--:|--:|"
    );
    for shape in SHAPES.split_whitespace() {
        let started = Instant::now();
        let report = stress(&executable, shape);
        let seconds = started.elapsed().as_secs_f64();
        let found = figures.captures(&report).unwrap_or_else(|| panic!("{shape}: {report}"));
        let (_, [after, before, candidates]) = found.extract();
        println!("| {shape} | {before} | {after} | {candidates} | {seconds:.1} |");
    }
}

/// Copies `executable` to the names of a shape's programs, and returns the report of `stress`.
fn stress(executable: &Path, shape: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_snakejudge"));
    command.args(["stress", "--seed", "1", "-j", "2"]).current_dir(executable.parent().unwrap());
    for [flag, role] in ROLES {
        let program = executable.with_file_name(format!("{shape}-{role}{EXE_SUFFIX}"));
        fs::copy(executable, &program).unwrap();
        command.arg(flag).arg(program);
    }
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}
