//! Compiles all mutants of a solver into one executable with `harness.c`, and runs it.
//!
//! One executable is much faster than compiling and starting each mutant separately.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

use crate::command::run;
use crate::mutate::{Mutant, generate_mutants};
use crate::suite::Suite;

/// These GCC flags make mutants deterministic. Signed overflow wraps, variables start at zero, and
/// an array index that is out of bounds raises a signal.
const DEFINED_BEHAVIOUR_FLAGS: [&str; 4] = [
    "-fwrapv",
    "-ftrivial-auto-var-init=zero",
    "-fsanitize=bounds-strict",
    "-fsanitize-undefined-trap-on-error",
];

/// The index of the unchanged solver in [`Harness::mutants`].
pub const ORIGINAL_SOLVER: usize = 0;

/// An executable that contains a solver and its mutants.
pub struct Harness {
    executable: PathBuf,
    /// The unchanged solver, followed by each of its mutants that compiles.
    pub mutants: Vec<Mutant>,
}

impl Harness {
    /// Generates the mutants of the C file `solver`, and compiles them in the `scratch` directory.
    pub fn build(solver: &Path, scratch: &Path) -> Harness {
        let source = fs::read_to_string(solver).unwrap();
        let mut mutants = generate_mutants(&source);
        mutants.insert(ORIGINAL_SOLVER, Mutant { source, description: String::new() });

        let executable = scratch.join(solver.file_stem().unwrap());
        let source_file = executable.with_extension("c");
        let mutants = keep_compilable(mutants, &source_file);

        write_combined_source(&mutants, &source_file);
        let mut command = gcc(&source_file);
        command.args(["-O1", "benches/strength/harness.c"]).args(DEFINED_BEHAVIOUR_FLAGS);
        run(command.arg("-o").arg(&executable));
        Harness { executable, mutants }
    }

    /// Runs the mutants with the given indices on a suite. For each of them, it returns the indices
    /// of the first `max_failures` cases that the mutant fails.
    pub fn failed_cases(
        &self,
        suite: &Suite,
        max_failures: usize,
        mutant_indices: &[usize],
    ) -> Vec<Vec<usize>> {
        let mut command = Command::new(&self.executable);
        command.arg(&suite.combined_file).arg(max_failures.to_string());
        command.args(mutant_indices.iter().map(usize::to_string));

        run(&mut command)
            .lines()
            .map(|line| line.split_whitespace().map(|index| index.parse().unwrap()).collect())
            .collect()
    }
}

/// Removes the mutants in which GCC finds an error. It overwrites `source_file` to find out.
fn keep_compilable(mutants: Vec<Mutant>, source_file: &Path) -> Vec<Mutant> {
    write_combined_source(&mutants, source_file);
    let output = gcc(source_file).arg("-fsyntax-only").output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);

    let error_pattern = Regex::new(r"(?m)^mutant(\d+):.* error").unwrap();
    let broken_indices: HashSet<usize> =
        error_pattern.captures_iter(&stderr).map(|captures| captures[1].parse().unwrap()).collect();
    assert!(!broken_indices.contains(&ORIGINAL_SOLVER), "{stderr}");

    mutants
        .into_iter()
        .enumerate()
        .filter(|(index, _)| !broken_indices.contains(index))
        .map(|(_, mutant)| mutant)
        .collect()
}

/// Writes one C file with every mutant as a separate function, and the array of those functions
/// that `harness.c` uses.
fn write_combined_source(mutants: &[Mutant], source_file: &Path) {
    let mut source = include_str!("kit.h").to_owned();
    let mut function_names = String::new();
    for (index, mutant) in mutants.iter().enumerate() {
        // The `#line` directive makes GCC name the mutant in its error messages.
        source += &format!("#line 1 \"mutant{index}\"\n");
        source += &mutant.source.replace("solve(", &format!("m{index}("));
        function_names += &format!("m{index},");
    }
    source += &format!("int (*const mutants[])(void) = {{{function_names}}};");
    fs::write(source_file, source).unwrap();
}

/// Returns a GCC command that prints only errors, in English and without source snippets.
fn gcc(source_file: &Path) -> Command {
    let mut command = Command::new("gcc");
    command.env("LC_ALL", "C").args(["-w", "-fno-diagnostics-show-caret"]).arg(source_file);
    command
}
