//! The commands, with the flags and the help page of each.

use clap::ValueEnum;

use crate::spec::Format;

/// A doc comment on a variant is the first line of that command's help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Command {
    /// Judge a solution, or the built-in solver (the default command)
    Run,
    /// Judge every solution in a repository
    Verify,
    /// Validate a case that you type or paste, and save it
    Add,
    /// Validate case files, and explain how to fix them
    Check,
    /// Write the expected outputs that are missing
    Bless,
    /// Write clean copies of cases for another judge
    Export,
    /// Print the answer for one board
    Solve,
    /// Generate distinct valid boards with their answers
    Gen,
    /// Find a small input that your solution gets wrong
    Stress,
    /// Measure which known mistakes and bounds your cases cover
    Grade,
    /// Print a completion script for a shell
    Completions,
}

pub struct Usage {
    /// The arguments that have no flag. Brackets make them optional, and `...` allows several.
    pub argument: &'static str,
    pub argument_help: &'static str,
    /// Each is a heading and the names of the flags under it. The name `paths` means that the
    /// command uses that key.
    pub sections: &'static [&'static str],
    pub examples: &'static [&'static str],
    /// The meanings of the exit codes 0 and, if the command has it, 1.
    pub exit_codes: &'static [&'static str],
}

/// The flags that may also stand before the name of the command.
pub const GLOBAL_FLAGS: &str = "Colour and settings: color config no-config";

const CHOOSING_CASES: &str = "Choosing cases: paths layout filter exclude jobs";

const ALL_PROBLEM_FLAGS: &str = "Other problems: any-problem tolerance ignore-case checker \
                                 interactor file-io validator reference generator package library";

const CASE_PATHS: &str = "Directories, case files, .zip or .prob files, or - for standard input \
                          [default: the cases here]";

const RUN: Usage = Usage {
    argument: "[PATH]...",
    argument_help: "Directories, case files, .zip or .prob files, builtin: for the built-in cases, \
                    - for standard input, or a solution [default: the cases here]",
    sections: &[
        "Options: solution watch time-limit verbose filter",
        "Solution options: command memory-limit build-flags sanitize files compare",
        "Choosing cases: paths exclude layout list shard strict fail-fast max-fail known-failure \
         repeat jobs",
        "Reports: quiet format junit html json baseline",
        ALL_PROBLEM_FLAGS,
    ],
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
};

const VERIFY: Usage = Usage {
    argument: "[DIR]...",
    argument_help: "The directories to search [default: .]",
    sections: &[
        "Options: library strict filter exclude shard list repeat fail-fast max-fail jobs",
        "Limits and builds: time-limit memory-limit build-flags sanitize files",
        "Reports: quiet verbose format junit html json",
    ],
    examples: &[
        "snakejudge verify                            Judge everything below here",
        "snakejudge verify --library boj              Also judge those with no cases",
        "snakejudge verify --shard 2/4 --junit r.xml  Run one of four CI jobs",
    ],
    exit_codes: &[
        "Every solution does what its name or its directory says",
        "A solution does not or, with --strict, a source file was not judged",
    ],
};

const ADD: Usage = Usage {
    argument: "[DIR|FILE]",
    argument_help: "Where to save it, or the source file that it is for [default: where your \
                    cases are, or else tests or cases]",
    sections: &[
        "Options: paths layout compare",
        "Other problems: any-problem tolerance ignore-case checker interactor file-io validator \
         reference files package",
    ],
    examples: &[
        "snakejudge add                   Paste an input, a line ---, and its output",
        "snakejudge add 1912.py           Paste a case for this solution alone",
        "snakejudge add mine < board.txt  Save a board with its answer",
    ],
    exit_codes: &[
        "The case was saved",
        "The input is invalid or the output is wrong, so nothing was written",
    ],
};

const CHECK: Usage = Usage {
    argument: "[PATH]...",
    argument_help: CASE_PATHS,
    sections: &[
        "Options: fix dry-run watch strict format compare",
        CHOOSING_CASES,
        "Other problems: any-problem tolerance ignore-case checker interactor file-io validator \
         reference generator files package",
    ],
    examples: &[
        "snakejudge check mine/3.in       Show everything that is wrong with one case",
        "snakejudge check --fix           Fix line endings, spacing and encodings",
        "snakejudge check mine --watch    Check the cases each time one is saved",
        "snakejudge check --strict        Fail on warnings too",
    ],
    exit_codes: &["No file has an error", "A file has an error or, with --strict, a warning"],
};

const BLESS: Usage = Usage {
    argument: "[PATH]...",
    argument_help: CASE_PATHS,
    sections: &[
        "Options: force dry-run compare",
        CHOOSING_CASES,
        "Other problems: any-problem tolerance ignore-case checker file-io reference files package",
    ],
    examples: &[
        "snakejudge bless mine                    Write the outputs that are missing",
        "snakejudge bless mine --force --dry-run  Also show which would be replaced",
    ],
    exit_codes: &[
        "Every case has a correct expected output",
        "A wrong expected output was kept, or a case is broken",
    ],
};

const EXPORT: Usage = Usage {
    argument: "[PATH]...",
    argument_help: CASE_PATHS,
    sections: &["Options: to ans", CHOOSING_CASES, "Other problems: any-problem package"],
    examples: &["snakejudge export mine --to clean", "snakejudge export mine --to tests.zip --ans"],
    exit_codes: &["The copies were written", "A case has an error, so nothing was written"],
};

const SOLVE: Usage = Usage {
    argument: "[FILE]",
    argument_help: "The file that holds the board [default: standard input]",
    sections: &["Options: explain svg format"],
    examples: &[
        "snakejudge solve < 1.in                Print the fewest rolls",
        "snakejudge solve 1.in --explain        Show the route on the board",
        "snakejudge solve 1.in --svg board.svg  Draw the board as a picture",
    ],
    exit_codes: &[
        "The answer was printed; it is -1 if square 100 cannot be reached",
        "The input is not a board that can be solved",
    ],
};

const GEN: Usage = Usage {
    argument: "DIR",
    argument_help: "The directory to add the cases to; existing files are never changed",
    sections: &[
        "Options: count kind seed layout jobs",
        "Other problems: any-problem file-io validator reference generator files package",
    ],
    examples: &["snakejudge gen hard --count 1000", "snakejudge gen plain --kind uniform --seed 7"],
    exit_codes: &["The cases were written"],
};

const STRESS: Usage = Usage {
    argument: "[PATH]...",
    argument_help: "The solution, and cases to try first or builtin: for Snakes and Ladders \
                    [default: the cases here]",
    sections: &[
        "Options: paths count seconds seed save format layout jobs",
        "Your solution: solution command time-limit memory-limit build-flags sanitize files compare",
        ALL_PROBLEM_FLAGS,
    ],
    examples: &[
        "snakejudge stress builtin: main.cpp",
        "snakejudge stress 16928.py --seconds 120 --save mine",
        "snakejudge stress 1912.py --library boj",
        "snakejudge stress big.in 1912.py -p boj/1912",
    ],
    exit_codes: &["No counterexample was found", "A counterexample was found"],
};

const GRADE: Usage = Usage {
    argument: "[PATH]...",
    argument_help: CASE_PATHS,
    sections: &["Options: add format", CHOOSING_CASES],
    examples: &[
        "snakejudge grade mine             Show which mistakes these cases would miss",
        "snakejudge grade mine --add mine  Add cases that catch them",
    ],
    exit_codes: &[
        "Nothing is missed",
        "A mistake or a bound is missed; later releases may add to both lists",
    ],
};

const COMPLETIONS: Usage = Usage {
    argument: "SHELL",
    argument_help: "The shell to print the script for",
    sections: &[],
    examples: &[
        "snakejudge completions bash > ~/.local/share/bash-completion/completions/snakejudge",
        "snakejudge completions fish > ~/.config/fish/completions/snakejudge.fish",
    ],
    exit_codes: &["The script was printed"],
};

impl Command {
    pub fn named(name: &str) -> Option<Command> {
        Command::from_str(name, false).ok()
    }

    pub fn usage(self) -> &'static Usage {
        match self {
            Command::Run => &RUN,
            Command::Verify => &VERIFY,
            Command::Add => &ADD,
            Command::Check => &CHECK,
            Command::Bless => &BLESS,
            Command::Export => &EXPORT,
            Command::Solve => &SOLVE,
            Command::Gen => &GEN,
            Command::Stress => &STRESS,
            Command::Grade => &GRADE,
            Command::Completions => &COMPLETIONS,
        }
    }

    /// The help for a flag whose usual one does not fit this command.
    pub fn own_help(self, flag: &str) -> Option<&'static str> {
        use Command::{Check, Grade, Solve, Stress, Verify};
        Some(match (self, flag) {
            (Verify, "strict") => "Fail if a source cannot be judged, or if a board breaks a rule",
            (Verify, "filter") => "Judge only solutions whose name contains TEXT; can be repeated",
            (Verify, "exclude") => "Leave out solutions whose name contains TEXT; can be repeated",
            (Verify, "shard") => "Split the solutions into N parts by name, and judge part K",
            (Verify, "list") => "Print the names of the solutions instead of judging them",
            (Check, "strict") => "Fail on warnings too",
            (Check, "dry-run") => "Show which files --fix would rewrite, but write nothing",
            (Stress, "count") => "Stop after this many inputs [default: 1000]",
            (Solve | Stress | Grade, "format") => "The format of the report [default: human]",
            _ => return None,
        })
    }

    pub fn formats(self) -> &'static [Format] {
        match self {
            Command::Run | Command::Verify => Format::value_variants(),
            Command::Check => &[Format::Human, Format::Json, Format::Github],
            Command::Solve | Command::Stress | Command::Grade => &[Format::Human, Format::Json],
            _ => &[],
        }
    }

    /// A key that names a format which this command lacks is meant for another one.
    pub fn format(self, requested: Option<Format>) -> Format {
        let is_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        let mut choices = requested.into_iter().chain(is_github.then_some(Format::Github));
        choices.find(|format| self.formats().contains(format)).unwrap_or(Format::Human)
    }

    pub fn has_flag(self, name: &str) -> bool {
        let mut sections = self.usage().sections.iter().chain([&GLOBAL_FLAGS]);
        sections.any(|section| split_section(section).1.any(|own| own == name))
    }

    /// Whether the command uses this flag of a problem directory, or the helper program
    /// that the flag stands for. `verify` has no such flags, but it uses what `run` does.
    pub fn uses(self, name: &str) -> bool {
        self.has_flag(name) || (self == Command::Verify && Command::Run.has_flag(name))
    }

    /// Whether the PATH is where new cases go, so that it need not hold any or exist.
    pub fn adds_cases(self) -> bool {
        matches!(self, Command::Add | Command::Gen)
    }
}

/// Gives the heading and the names of the flags.
pub fn split_section(section: &str) -> (&str, impl Iterator<Item = &str>) {
    let (heading, names) = section.split_once(": ").unwrap_or_default();
    (heading, names.split(' '))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::flags::declarations;

    #[test]
    fn the_sections_name_exactly_the_declared_flags() {
        let sections = Command::value_variants()
            .iter()
            .flat_map(|command| command.usage().sections)
            .chain([&GLOBAL_FLAGS]);
        let named: std::collections::BTreeSet<&str> =
            sections.flat_map(|section| split_section(section).1).collect();
        let declared = declarations().filter_map(|flag| flag.get_long()).chain(["paths"]);
        assert_eq!(named, declared.collect());
    }
}
