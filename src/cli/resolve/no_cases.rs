//! Explains that a command has found no case, and what the user can do next.

use std::fmt;
use std::path::Path;

use super::own_cases::Claim;
use super::place::{Cases, Place};
use super::resolver::Resolver;
use crate::cli::command::Command;
use crate::package::number::NoNumber;
use crate::suite::{
    BUILTIN_PREFIX, CaseFile, CaseQuery, Suite, is_zip, left_out, looks_like_source,
};
use crate::text::words::abbreviated_list;
use crate::text::{escape, shell};

const MAX_PATHS_IN_MESSAGE: usize = 5;

/// The error of a command that has found nothing to work on. Its text is safe to print.
#[derive(Debug)]
pub struct NoCases(String);

impl fmt::Display for NoCases {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NoCases {}

impl Resolver {
    pub(super) fn no_cases(&self, place: &Place, query: &CaseQuery, suite: &Suite) -> NoCases {
        let listing = &place.directory.listing;
        let searches_directory = !query.problem_directories.is_empty();
        let places = match searches_directory {
            true if listing.prefix() == "" => "the current directory".to_owned(),
            true => escape::path(listing.directory()),
            false => abbreviated_list(
                query.paths.iter().map(|path| escape::path(path)),
                MAX_PATHS_IN_MESSAGE,
            ),
        };
        let files: Vec<CaseFile> = suite.unassigned_files().collect();
        let mut lines = vec![if searches_directory {
            format!(
                "no cases in {places}: a case is a pair of files such as `1.in` and `1.out`, there or under `tests`"
            )
        } else {
            format!(
                "no cases in {places}: a case is a pair of files such as `1.in` and `1.out`, but the search found {}",
                left_out::count_by_extension(&files)
            )
        }];
        lines.extend(left_out::summary_lines(&suite.left_out));
        if searches_directory && listing.has_file("input.txt") {
            lines.push("input.txt is taken for a scratch file, and not for a case".into());
        }
        let all = place.directory.own_cases(&Claim::All, self.defaults());
        if searches_directory && all.is_ok_and(|(_, all)| all.len() > 0) {
            lines.push("the cases there are named after other sources, and belong to those".into());
        }
        if self.options.library.is_some()
            || place.number.as_ref().is_err_and(|why| *why != NoNumber::Missing)
        {
            lines.push(why_not_in_library(place));
        }
        if let ([path], Cases::Paths) = (&query.paths[..], &place.cases)
            && files.iter().any(|file| looks_like_source(&file.path()))
        {
            lines.push(format!(
                "if these are solutions, judge them with `snakejudge -s {}`",
                shell::quote_path(path)
            ));
        }

        let solution = self.options.solution.first().map_or(Path::new("main.py"), |path| path);
        let flag =
            if self.inventory.is_directory(solution) || is_zip(solution) { "-s " } else { "" };
        let solution = format!("{flag}{}", shell::quote_path(solution));
        let command = if self.command == Command::Stress { "stress" } else { "run" };
        lines.extend([
            "to paste a case:          snakejudge add".to_owned(),
            format!("for Snakes and Ladders:   snakejudge {command} {BUILTIN_PREFIX} {solution}"),
            format!("for a Baekjoon problem:   snakejudge {command} {solution} --library DIR"),
        ]);
        NoCases(lines.join("\n"))
    }
}

pub fn why_not_in_library(place: &Place) -> String {
    match &place.number {
        Ok(number) => format!("the library has no cases for problem {number}"),
        Err(reason) => reason.to_string(),
    }
}
