//! Boards, solutions and ready-made sandboxes that several test files use.

use std::fs;

use serde_json::Value;

use super::commands::{FAILURE, SUCCESS};
use super::sandbox::{Sandbox, project_path};
use super::toolchains::has_tool;
use super::wait::wait_until;

/// A valid board. Its answer is 4, and its shortest route needs the snake.
pub const BOARD: &str = "2 1\n4 55\n33 96\n58 30\n";

/// A valid board whose answer is 2. Scripts tell it apart from [`BOARD`] by the number 94.
pub const TWO_ROLL_BOARD: &str = "1 1\n7 94\n50 10\n";

/// Two boards in HackerRank's format, to be passed to [`lines`]. Their answers are 4 and -1.
pub const HACKERRANK_BOARDS: &str = "2/2/4 55/33 96/1/58 30/1/2 3/6/94 4/95 5/96 6/97 7/98 8/99 9";

/// The start of a compiled program, such as the `a.out` that a compiler leaves behind.
pub const ELF_HEADER: &str = "\x7fELF";

/// Settings under which a `.sh` file is an `act` script. It fails to build if it contains "oops".
pub const ACT_LANGUAGE_SETTINGS: &str =
    "languages.sh = {build = 'act compile {source}', run = 'act {source}', time-limit = 20}\n";

/// Turns a text that has `/` for its line breaks into lines, with a final line break.
pub fn lines(text: &str) -> String {
    text.replace('/', "\n") + "\n"
}

/// Returns the source of a program in `tests/solutions`.
pub fn solution_source(name: &str) -> String {
    fs::read_to_string(project_path(&format!("tests/solutions/{name}"))).unwrap()
}

/// A bug that can be put into `tests/solutions/right.c`.
#[derive(Clone, Copy, Debug)]
pub struct Bug {
    /// The comment in the source that is replaced.
    marker: &'static str,
    code: &'static str,
}

impl Bug {
    /// The program reads only the ladders.
    pub const IGNORES_SNAKES: Bug = Bug { marker: "/*jump count*/", code: "- snakes" };

    /// The program reads only the first 15 jumps.
    pub const READS_15_JUMPS: Bug = Bug { marker: "/*jump count*/", code: "&& jump < 15" };

    /// The program queues a square again for each shortest route to it, so its queue can grow
    /// exponentially.
    ///
    /// The queue stops at 100,000 entries, and the program then uses 48 MB at once. Under `-m 40`
    /// it therefore fails after a fixed number of steps, whatever the speed of the machine.
    pub const QUEUES_TIES: Bug = Bug {
        marker: "/*queue again*/",
        code: "|| (rolls[next] == rolls[square] + 1 && (tail < 100000 || use_megabytes(48)))",
    };

    /// Returns a bug that runs `code` just before the answer is printed.
    pub const fn before_printing(code: &'static str) -> Bug {
        Bug { marker: "/*before printing*/", code }
    }
}

impl Sandbox {
    /// Writes a case with the input [`BOARD`] and the right expected output.
    pub fn write_valid_case(&self, stem: &str) {
        self.write_case(stem, BOARD, "4\n");
    }

    /// Returns a sandbox with the valid case `x` and one source file, or `None` if the `tool` that
    /// builds it is missing.
    pub fn with_solution(tool: &str, name: &str, source: &str) -> Option<Sandbox> {
        let sandbox = has_tool(tool).then(Sandbox::new)?;
        sandbox.write_valid_case("x");
        sandbox.write(name, source);
        Some(sandbox)
    }

    /// Returns a sandbox with the valid case `x` and the right solution `a.c`, or `None` if GCC is
    /// missing.
    pub fn with_right_c_solution() -> Option<Sandbox> {
        Sandbox::with_solution("gcc", "a.c", &solution_source("right.c"))
    }

    /// Does the same as [`Sandbox::with_right_c_solution`], but puts a bug into the solution.
    pub fn with_buggy_c_solution(bug: Bug) -> Option<Sandbox> {
        let source = solution_source("right.c");
        assert_eq!(source.matches(bug.marker).count(), 1, "{bug:?}");
        Sandbox::with_solution("gcc", "a.c", &source.replace(bug.marker, bug.code))
    }

    /// Returns a sandbox whose `cases` directory has one case of each kind that the built-in solver
    /// can meet. Two of the six pass.
    pub fn with_mixed_cases() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write_valid_case("cases/1-good");
        sandbox.write_case("cases/2-wrong", BOARD, "5\n");
        sandbox.write_case("cases/3-no-jumps", "0 0\n", "17\n");
        sandbox.write_case("cases/4-typo", BOARD.replace("30", "3O"), "4\n");
        sandbox.write("cases/5-lone.in", BOARD);
        sandbox.write("cases/10-orphan.out", "4\n");
        sandbox
    }

    /// Returns a sandbox with three valid cases, and with a class of students' solutions in the
    /// directory `class`. Each solution earns a different verdict.
    pub fn with_class_of_solutions() -> Sandbox {
        let sandbox = Sandbox::new();
        // The solution that hangs has a language of its own, so that it alone has a short limit.
        let short_language = "languages.short = {run = 'act {source}', time-limit = 0.5}\n";
        sandbox.write("snakejudge.toml", [ACT_LANGUAGE_SETTINGS, short_language].concat());
        for stem in ["cases/1", "cases/2", "cases/3"] {
            sandbox.write_valid_case(stem);
        }
        sandbox.write("class/10/right.sh", "echo 4");
        sandbox.write("class/2/wrong.sh", "echo '<script>alert(1)</script>'");
        sandbox.write("class/=flood.sh", "flood 80");
        sandbox.write("class/hang.short", "hang");
        sandbox.write("class/typo.sh", "\noops");
        sandbox.write("class/.hidden.sh", "exit 1");
        sandbox.write("class/notes.txt", "");
        sandbox
    }

    /// Judges a script on the valid case `x`, asserts its verdict and returns the case's JSON.
    /// The script is saved as the file `script`, and `interpreter` is the program that runs it.
    #[track_caller]
    pub fn assert_script_verdict(
        &self,
        interpreter: &str,
        script: &str,
        flags: &str,
        verdict: &str,
    ) -> Value {
        self.write_valid_case("x");
        self.write("script", script);
        let arguments = format!("x.in -c '{interpreter} script' {flags}");
        let case = self.run_json(exit_code_for(verdict), &arguments)["cases"][0].take();
        assert_eq!(case["verdict"], verdict, "{script}\n{case}");
        case
    }
}

/// Returns the exit code of a run whose only case has this verdict.
pub fn exit_code_for(verdict: &str) -> i32 {
    if verdict == "pass" { SUCCESS } else { FAILURE }
}

/// Waits until the process that ran the `act` step `lock lock` has ended.
#[track_caller]
pub fn wait_until_lock_holder_ends(sandbox: &Sandbox) {
    let lock = fs::File::open(sandbox.path("lock")).expect("the process should have started");
    wait_until("the process has ended", || lock.try_lock().is_ok());
}
