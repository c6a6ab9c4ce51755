//! The scratch directory in which the speed benchmark writes its suites and runs its commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// The path of the binary that is being measured.
pub const SNAKEJUDGE: &str = env!("CARGO_BIN_EXE_snakejudge");

/// A correct solution, which compiles as both C and C++.
pub const SOLUTION_SOURCE: &str = include_str!("../../tests/solutions/right.c");

/// The number of distinct boards. Larger suites repeat them.
const POOL_SIZE: usize = 5000;

/// The name of the suite whose expected outputs are all wrong. Commands that judge it must exit
/// with status 1, and all other commands with status 0.
pub const FAILING_SUITE: &str = "failing";

/// Returns a command line that runs snakejudge with two workers, as many as `floor.c` has threads.
pub fn snakejudge(arguments: &str) -> String {
    format!("{} {arguments} -j 2", shell_words::quote(SNAKEJUDGE))
}

/// The contents of a case's two files.
pub struct Case {
    pub input: String,
    pub expected: String,
}

/// A scratch directory that holds the `floor` and `solution` executables and the suites.
pub struct Workspace {
    pub directory: PathBuf,
    /// The generated cases from which suites are made.
    pool: Vec<Case>,
}

impl Workspace {
    /// Compiles the helper programs and generates the pool of cases in `directory`.
    pub fn new(directory: &Path) -> Workspace {
        let mut workspace = Workspace { directory: directory.to_owned(), pool: Vec::new() };
        workspace.write_file("floor.c", include_str!("floor.c"));
        workspace.write_file("solution.cpp", SOLUTION_SOURCE);
        workspace.run("cc -O2 -pthread -o floor floor.c");
        workspace.run("c++ -O2 -DONLINE_JUDGE -DBOJ -o solution solution.cpp");

        workspace
            .run(&snakejudge(&format!("gen pool --kind uniform --seed 1 --count {POOL_SIZE}")));
        for number in 1..=POOL_SIZE {
            let stem = directory.join(format!("pool/{number:04}-uniform"));
            workspace.pool.push(Case {
                input: fs::read_to_string(stem.with_extension("in")).unwrap(),
                expected: fs::read_to_string(stem.with_extension("out")).unwrap(),
            });
        }
        workspace
    }

    /// Writes a file at a path relative to the workspace, creating its directory if necessary.
    pub fn write_file(&self, path: &str, contents: &str) {
        let path = self.directory.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes the files `{stem}.in` and `{stem}.out`.
    pub fn write_case(&self, stem: &str, input: &str, expected: &str) {
        self.write_file(&format!("{stem}.in"), input);
        self.write_file(&format!("{stem}.out"), expected);
    }

    /// Yields `count` numbered cases, repeating the pool as often as necessary.
    pub fn cases(&self, count: usize) -> impl Iterator<Item = (usize, &Case)> {
        self.pool.iter().cycle().take(count).enumerate()
    }

    /// Writes `count` correct cases to the directory `name`, and flushes them to disk.
    pub fn write_suite(&self, name: &str, count: usize) {
        for (number, case) in self.cases(count) {
            self.write_case(&format!("{name}/{number}"), &case.input, &case.expected);
        }
        self.flush_to_disk();
    }

    /// Waits for pending writes, so that they do not disturb the next measurement.
    pub fn flush_to_disk(&self) {
        self.run("sync");
    }

    /// Runs a command line with its output discarded, and returns the elapsed time in seconds.
    pub fn time(&self, command_line: &str) -> f64 {
        let mut command = self.command(command_line);
        let started = Instant::now();
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        let seconds = started.elapsed().as_secs_f64();

        let should_fail = command_line.contains(&format!(" {FAILING_SUITE} "));
        let expected_code = if should_fail { 1 } else { 0 };
        assert_eq!(status.code(), Some(expected_code), "{command_line}");
        seconds
    }

    /// Runs a command line that must succeed, and returns its standard output.
    pub fn run(&self, command_line: &str) -> String {
        let output = self.command(command_line).stderr(Stdio::inherit()).output().unwrap();
        assert!(output.status.success(), "{command_line}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn command(&self, command_line: &str) -> Command {
        let words = shell_words::split(command_line).unwrap();
        // Resolve the program in advance, so that every command is started in the same way.
        let program =
            which::which_in(&words[0], std::env::var_os("PATH"), &self.directory).unwrap();

        let mut command = Command::new(program);
        command.args(&words[1..]).current_dir(&self.directory);
        command.env("XDG_CACHE_HOME", self.directory.join("cache"));
        // Cargo's library path would add failed library look-ups to the start of every process.
        command.env_remove("LD_LIBRARY_PATH");
        // This would make snakejudge write GitHub annotations as well.
        command.env_remove("GITHUB_ACTIONS");
        command
    }
}
