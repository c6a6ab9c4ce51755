//! The top level of the command line, with the list of commands.

use clap::{Parser, Subcommand};

use super::case_commands::{
    AddArgs, BlessArgs, CheckArgs, ExportArgs, GenArgs, GradeArgs, SolveArgs,
};
use super::footer::help_footer;
use super::shared::{GlobalArgs, ProblemArgs, SolutionArgs};
use super::solution_commands::{RunArgs, StressArgs, VerifyArgs};

/// A fast, strict judge for Snakes and Ladders (Baekjoon 16928)
#[derive(Parser)]
#[command(
    name = "snakejudge",
    version,
    override_usage = "snakejudge [run] [OPTIONS] [PATH]...\n       snakejudge <COMMAND> [OPTIONS]",
    after_help = help_footer!(
        examples: [
            "snakejudge cases                  Judge a directory of .in/.out pairs",
            "snakejudge 16928.cpp              Judge your own solution",
            "snakejudge stress 16928.py        Find a board that your solution gets wrong",
            "snakejudge add                    Paste a case of your own",
            "snakejudge check mine             Validate the cases that you wrote",
            "snakejudge cases -s class         Judge a directory or zip of solutions",
            "snakejudge verify                 Judge every solution in a repository",
            "snakejudge run -h                 Show the main options for judging",
        ],
        exit_0: "Success",
        exit_1: "A case failed, a file has an error, or a counterexample was found",
    )
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(Subcommand)]
pub enum Command {
    Run(Box<RunArgs>),
    Verify(Box<VerifyArgs>),
    Add(AddArgs),
    Check(CheckArgs),
    Bless(BlessArgs),
    Export(ExportArgs),
    Solve(SolveArgs),
    Gen(GenArgs),
    Stress(StressArgs),
    Grade(GradeArgs),
    /// Print a completion script for a shell
    #[command(after_help = help_footer!(
        examples: [
            "snakejudge completions bash > ~/.local/share/bash-completion/completions/snakejudge",
            "snakejudge completions fish > ~/.config/fish/completions/snakejudge.fish",
        ],
        exit_0: "The script was printed",
    ))]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Returns the flags that describe the solution, if this command has them.
    pub fn solution_args(&self) -> Option<&SolutionArgs> {
        match self {
            Command::Run(args) => Some(&args.solution),
            Command::Stress(args) => Some(&args.solution),
            _ => None,
        }
    }

    /// Returns the flags that describe the problem, if this command has them.
    pub fn problem_args(&self) -> Option<&ProblemArgs> {
        match self {
            Command::Run(args) => Some(&args.problem),
            Command::Add(args) => Some(&args.problem),
            Command::Check(args) => Some(&args.problem),
            Command::Bless(args) => Some(&args.problem),
            Command::Export(args) => Some(&args.problem),
            Command::Gen(args) => Some(&args.problem),
            Command::Stress(args) => Some(&args.problem),
            Command::Verify(_)
            | Command::Solve(_)
            | Command::Grade(_)
            | Command::Completions { .. } => None,
        }
    }
}
