//! Loads and generates the suites of cases on which mutants are run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::command::run;

/// The contents of a case's two files.
pub struct Case {
    pub input: String,
    pub expected: String,
}

/// A list of cases, which is also stored in a single file for the harness to read.
pub struct Suite {
    pub cases: Vec<Case>,
    /// The file that holds each input followed by its expected output.
    pub combined_file: PathBuf,
}

impl Suite {
    /// Loads all cases under `directory`, sorted by name, and writes them to `combined_file`.
    pub fn load(directory: &Path, combined_file: PathBuf) -> Suite {
        let mut cases = Vec::new();
        for entry in WalkDir::new(directory).sort_by_file_name().into_iter().flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|extension| extension == "in") {
                cases.push(Case {
                    input: fs::read_to_string(path).unwrap(),
                    expected: fs::read_to_string(path.with_extension("out")).unwrap(),
                });
            }
        }

        let mut combined = String::new();
        for case in &cases {
            combined += &case.input;
            combined += &case.expected;
        }
        fs::write(&combined_file, combined).unwrap();
        Suite { cases, combined_file }
    }

    /// Runs `snakejudge gen` once for each string of arguments, and loads all the cases that it
    /// wrote to `directory`.
    pub fn generate(directory: &Path, gen_arguments: &[&str]) -> Suite {
        for arguments in gen_arguments {
            let mut command = Command::new(env!("CARGO_BIN_EXE_snakejudge"));
            run(command.arg("gen").arg(directory).args(arguments.split(' ')));
        }
        Suite::load(directory, directory.with_extension("txt"))
    }
}
