//! The table of commands, with the flags and the help page of each.

use crate::spec::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Run,
    Verify,
    Add,
    Check,
    Bless,
    Export,
    Solve,
    Gen,
    Stress,
    Grade,
    Completions,
}

pub struct CommandInfo {
    pub command: Command,
    pub name: &'static str,
    pub about: &'static str,
    pub positional: Positional,
    pub sections: &'static [Section],
    /// The flags whose usual help does not fit this command, each with its help.
    pub own_help: &'static [(&'static str, &'static str)],
    pub formats: &'static [Format],
    pub examples: &'static [&'static str],
    /// The meanings of the exit codes 0 and, if the command has it, 1.
    pub exit_codes: &'static [&'static str],
}

/// The arguments that have no flag.
pub struct Positional {
    pub name: &'static str,
    pub count: Count,
    pub help: &'static str,
}

#[derive(PartialEq)]
pub enum Count {
    One,
    AtMostOne,
    Any,
}

/// A heading of a help page, and the names of the flags under it, separated by spaces. The name
/// `paths` means that the command uses that key.
pub type Section = (&'static str, &'static str);

/// The flags that may also stand before the name of the command.
pub const GLOBAL_FLAGS: Section = ("Colour and settings", "color config no-config");

const CASE_PATHS: Positional = Positional {
    name: "PATH",
    count: Count::Any,
    help: "Directories, case files, .zip or .prob files, or - for standard input [default: the \
           cases here]",
};

const CHOOSING_CASES: Section = ("Choosing cases", "paths layout filter exclude jobs");

const ALL_PROBLEM_FLAGS: &str = "any-problem tolerance ignore-case checker interactor file-io \
                                 validator reference generator package library";

const ALL_FORMATS: &[Format] = &[Format::Human, Format::Json, Format::Github, Format::Csv];
const HUMAN_OR_JSON: &[Format] = &[Format::Human, Format::Json];
const PLAIN_FORMAT_HELP: (&str, &str) = ("format", "The format of the report [default: human]");

pub const COMMANDS: [CommandInfo; 11] = [
    CommandInfo {
        command: Command::Run,
        name: "run",
        about: "Judge a solution, or the built-in solver (the default command)",
        positional: Positional {
            help: "Directories, case files, .zip or .prob files, builtin: for the built-in cases, \
                   - for standard input, or a solution [default: the cases here]",
            ..CASE_PATHS
        },
        sections: &[
            ("Options", "solution watch time-limit verbose filter"),
            ("Solution options", "command memory-limit build-flags sanitize files compare"),
            (
                "Choosing cases",
                "paths exclude layout list shard strict fail-fast max-fail known-failure repeat \
                 jobs",
            ),
            ("Reports", "quiet format junit html json baseline"),
            ("Other problems", ALL_PROBLEM_FLAGS),
        ],
        own_help: &[],
        formats: ALL_FORMATS,
        examples: &[
            "snakejudge run cases                      Check the expected outputs",
            "snakejudge 16928.java                     Judge a solution on the built-in cases",
            "snakejudge 16928.py --watch               Judge it each time it is saved",
            "snakejudge run -s class --html r.html     Judge a directory of solutions",
            "snakejudge run --shard 2/4 --junit r.xml  Run one of four CI jobs",
            "snakejudge --known-failure cases/3.in     Keep CI green while this case fails",
            "snakejudge 1000/sum.rb                    Judge it on the cases beside it",
            "snakejudge 1912.py --library boj          Judge it on the problem boj/1912",
        ],
        exit_codes: &["Every case passed", "A case failed"],
    },
    CommandInfo {
        command: Command::Verify,
        name: "verify",
        about: "Judge every solution in a repository",
        positional: Positional {
            name: "DIR",
            count: Count::Any,
            help: "The directories to search [default: .]",
        },
        sections: &[
            ("Options", "library strict filter exclude shard list repeat fail-fast max-fail jobs"),
            ("Limits and builds", "time-limit memory-limit build-flags sanitize files"),
            ("Reports", "quiet verbose format junit html json"),
        ],
        own_help: &[
            ("strict", "Fail if a source file cannot be judged, or if a board breaks a rule"),
            ("filter", "Judge only the solutions whose name contains TEXT; can be repeated"),
            ("exclude", "Leave out the solutions whose name contains TEXT; can be repeated"),
            ("shard", "Split the solutions into N parts by their names, and judge part K"),
            ("list", "Print the names of the solutions instead of judging them"),
        ],
        formats: ALL_FORMATS,
        examples: &[
            "snakejudge verify                            Judge everything below here",
            "snakejudge verify --library boj              Also judge those with no cases",
            "snakejudge verify --shard 2/4 --junit r.xml  Run one of four CI jobs",
        ],
        exit_codes: &[
            "Every solution does what its name or its directory says",
            "A solution does not or, with --strict, a source file was not judged",
        ],
    },
    CommandInfo {
        command: Command::Add,
        name: "add",
        about: "Validate a case that you type or paste, and save it",
        positional: Positional {
            name: "DIR|FILE",
            count: Count::AtMostOne,
            help: "Where to save it, or the source file that it is for [default: where your \
                   cases are, or else tests or cases]",
        },
        sections: &[
            ("Options", "paths layout compare"),
            (
                "Other problems",
                "any-problem tolerance ignore-case checker interactor file-io validator \
                 reference files package",
            ),
        ],
        own_help: &[],
        formats: &[],
        examples: &[
            "snakejudge add                   Paste an input, a line ---, and its output",
            "snakejudge add 1912.py           Paste a case for this solution alone",
            "snakejudge add mine < board.txt  Save a board with its answer",
        ],
        exit_codes: &[
            "The case was saved",
            "The input is invalid or the output is wrong, so nothing was written",
        ],
    },
    CommandInfo {
        command: Command::Check,
        name: "check",
        about: "Validate case files, and explain how to fix them",
        positional: CASE_PATHS,
        sections: &[
            ("Options", "fix dry-run watch strict format compare"),
            CHOOSING_CASES,
            (
                "Other problems",
                "any-problem tolerance ignore-case checker interactor file-io validator \
                 reference generator files package",
            ),
        ],
        own_help: &[
            ("strict", "Fail on warnings too"),
            ("dry-run", "Show which files --fix would rewrite, but write nothing"),
        ],
        formats: &[Format::Human, Format::Json, Format::Github],
        examples: &[
            "snakejudge check mine/3.in       Show everything that is wrong with one case",
            "snakejudge check --fix           Fix line endings, spacing and encodings",
            "snakejudge check mine --watch    Check the cases each time one is saved",
            "snakejudge check --strict        Fail on warnings too",
        ],
        exit_codes: &["No file has an error", "A file has an error or, with --strict, a warning"],
    },
    CommandInfo {
        command: Command::Bless,
        name: "bless",
        about: "Write the expected outputs that are missing",
        positional: CASE_PATHS,
        sections: &[
            ("Options", "force dry-run compare"),
            CHOOSING_CASES,
            (
                "Other problems",
                "any-problem tolerance ignore-case checker file-io reference files package",
            ),
        ],
        own_help: &[],
        formats: &[],
        examples: &[
            "snakejudge bless mine                    Write the outputs that are missing",
            "snakejudge bless mine --force --dry-run  Also show which would be replaced",
        ],
        exit_codes: &[
            "Every case has a correct expected output",
            "A wrong expected output was kept, or a case is broken",
        ],
    },
    CommandInfo {
        command: Command::Export,
        name: "export",
        about: "Write clean copies of cases for another judge",
        positional: CASE_PATHS,
        sections: &[
            ("Options", "to ans"),
            CHOOSING_CASES,
            ("Other problems", "any-problem package"),
        ],
        own_help: &[],
        formats: &[],
        examples: &[
            "snakejudge export mine --to clean",
            "snakejudge export mine --to tests.zip --ans",
        ],
        exit_codes: &["The copies were written", "A case has an error, so nothing was written"],
    },
    CommandInfo {
        command: Command::Solve,
        name: "solve",
        about: "Print the answer for one board",
        positional: Positional {
            name: "FILE",
            count: Count::AtMostOne,
            help: "The file that holds the board [default: standard input]",
        },
        sections: &[("Options", "explain svg format")],
        own_help: &[PLAIN_FORMAT_HELP],
        formats: HUMAN_OR_JSON,
        examples: &[
            "snakejudge solve < 1.in                Print the fewest rolls",
            "snakejudge solve 1.in --explain        Show the route on the board",
            "snakejudge solve 1.in --svg board.svg  Draw the board as a picture",
        ],
        exit_codes: &[
            "The answer was printed; it is -1 if square 100 cannot be reached",
            "The input is not a board that can be solved",
        ],
    },
    CommandInfo {
        command: Command::Gen,
        name: "gen",
        about: "Generate distinct valid boards with their answers",
        positional: Positional {
            name: "DIR",
            count: Count::One,
            help: "The directory to add the cases to; existing files are never changed",
        },
        sections: &[
            ("Options", "count kind seed layout jobs"),
            ("Other problems", "any-problem file-io validator reference generator files package"),
        ],
        own_help: &[],
        formats: &[],
        examples: &[
            "snakejudge gen hard --count 1000",
            "snakejudge gen plain --kind uniform --seed 7",
        ],
        exit_codes: &["The cases were written"],
    },
    CommandInfo {
        command: Command::Stress,
        name: "stress",
        about: "Find a small input that your solution gets wrong",
        positional: Positional {
            help: "The solution, and cases to try first or builtin: for Snakes and Ladders \
                   [default: the cases here]",
            ..CASE_PATHS
        },
        sections: &[
            ("Options", "paths count seconds seed save format layout jobs"),
            (
                "Your solution",
                "solution command time-limit memory-limit build-flags sanitize files compare",
            ),
            ("Other problems", ALL_PROBLEM_FLAGS),
        ],
        own_help: &[("count", "Stop after this many inputs [default: 1000]"), PLAIN_FORMAT_HELP],
        formats: HUMAN_OR_JSON,
        examples: &[
            "snakejudge stress builtin: main.cpp",
            "snakejudge stress 16928.py --seconds 120 --save mine",
            "snakejudge stress 1912.py --library boj",
            "snakejudge stress big.in 1912.py -p boj/1912",
        ],
        exit_codes: &["No counterexample was found", "A counterexample was found"],
    },
    CommandInfo {
        command: Command::Grade,
        name: "grade",
        about: "Measure which known mistakes and bounds your cases cover",
        positional: CASE_PATHS,
        sections: &[("Options", "add format"), CHOOSING_CASES],
        own_help: &[PLAIN_FORMAT_HELP],
        formats: HUMAN_OR_JSON,
        examples: &[
            "snakejudge grade mine             Show which mistakes these cases would miss",
            "snakejudge grade mine --add mine  Add cases that catch them",
        ],
        exit_codes: &[
            "Nothing is missed",
            "A mistake or a bound is missed; later releases may add to both lists",
        ],
    },
    CommandInfo {
        command: Command::Completions,
        name: "completions",
        about: "Print a completion script for a shell",
        positional: Positional {
            name: "SHELL",
            count: Count::One,
            help: "The shell to print the script for",
        },
        sections: &[],
        own_help: &[],
        formats: &[],
        examples: &[
            "snakejudge completions bash > ~/.local/share/bash-completion/completions/snakejudge",
            "snakejudge completions fish > ~/.config/fish/completions/snakejudge.fish",
        ],
        exit_codes: &["The script was printed"],
    },
];

impl Command {
    pub fn named(name: &str) -> Option<Command> {
        COMMANDS.iter().find(|info| info.name == name).map(|info| info.command)
    }

    pub fn info(self) -> &'static CommandInfo {
        &COMMANDS[self as usize]
    }

    /// A key that names a format which this command lacks is meant for another one.
    pub fn format(self, requested: Option<Format>) -> Format {
        let is_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        let mut choices = requested.into_iter().chain(is_github.then_some(Format::Github));
        choices.find(|format| self.info().formats.contains(format)).unwrap_or(Format::Human)
    }

    pub fn has_flag(self, name: &str) -> bool {
        let sections = self.info().sections.iter().chain([&GLOBAL_FLAGS]);
        sections.flat_map(|(_, names)| names.split(' ')).any(|own| own == name)
    }

    /// Returns true if the command uses this flag of a problem directory, or the helper program
    /// that the flag stands for. `verify` has no such flags, but it uses what `run` does.
    pub fn uses(self, name: &str) -> bool {
        self.has_flag(name) || (self == Command::Verify && Command::Run.has_flag(name))
    }

    /// Returns true if the PATH is where new cases go, so that it need not hold any or exist.
    pub fn adds_cases(self) -> bool {
        matches!(self, Command::Add | Command::Gen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::flags::declarations;

    #[test]
    fn each_row_belongs_to_the_command_at_its_position() {
        assert!(COMMANDS.iter().all(|info| info.command.info().name == info.name));
    }

    #[test]
    fn the_table_names_exactly_the_declared_flags() {
        let sections = COMMANDS.iter().flat_map(|info| info.sections).chain([&GLOBAL_FLAGS]);
        let named: std::collections::BTreeSet<&str> =
            sections.flat_map(|(_, names)| names.split(' ')).collect();
        let declared = declarations().filter_map(|flag| flag.get_long()).chain(["paths"]);
        assert_eq!(named, declared.collect());
    }
}
