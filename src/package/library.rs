//! Finds a source file's problem by the number in its name.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::suite::{canonical_path, parent_directory};

/// The number of Snakes and Ladders on the Baekjoon Online Judge.
pub const GAME_NUMBER: &str = "16928";

/// A problem that is known by its number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NumberedProblem {
    Game,
    /// A directory in the library.
    Directory(PathBuf),
}

/// Returns the problem of `source` in a directory of problems that are named by number.
pub fn find(library: &Path, source: &Path) -> Option<NumberedProblem> {
    let problem_with = |digits: &str| {
        let number = digits.trim_start_matches('0');
        if number == GAME_NUMBER {
            return Some(NumberedProblem::Game);
        }
        let names = [digits, number].into_iter().filter(|name| !name.is_empty());
        let mut directories = names.map(|name| library.join(name));
        directories.find(|directory| directory.is_dir()).map(NumberedProblem::Directory)
    };
    let names = names_of(source);
    match number_before_title(&names) {
        Some(number) => problem_with(number),
        None => names.iter().flat_map(|name| runs_of_digits(name)).find_map(problem_with),
    }
}

/// Returns the number of a source at `NUMBER. TITLE/TITLE.py`, where the BaekjoonHub extension saves
/// it. Any digits in the title say nothing about the problem.
fn number_before_title([file_stem, directory_name]: &[String; 2]) -> Option<&str> {
    let (number, title) = directory_name.split_once('.')?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && title.trim() == file_stem).then_some(number)
}

/// Returns true if the name of `source`, or that of its directory, contains [`GAME_NUMBER`].
pub fn has_game_number(source: &Path) -> bool {
    names_of(source).iter().any(|name| name.contains(GAME_NUMBER))
}

/// Returns the name of the source without its extension, and then the name of its directory.
fn names_of(source: &Path) -> [String; 2] {
    let directory = parent_directory(source);
    // Only the file system knows the name of `.` or `..`.
    let directory_name = match directory.file_name() {
        Some(name) => name.to_owned(),
        None => canonical_path(directory).file_name().unwrap_or_default().to_owned(),
    };
    [source.file_stem().unwrap_or_default(), &directory_name]
        .map(|name| name.to_string_lossy().into_owned())
}

/// Returns the runs of digits in `name`, the longest first.
fn runs_of_digits(name: &str) -> Vec<&str> {
    let mut runs: Vec<&str> = name.split(|character: char| !character.is_ascii_digit()).collect();
    runs.retain(|run| !run.is_empty());
    runs.sort_by_key(|run| Reverse(run.len()));
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_known_number_in_the_file_name_wins_over_the_directorys() {
        let library = tempfile::tempdir().unwrap();
        for number in ["2", "1000", "1912"] {
            std::fs::create_dir(library.path().join(number)).unwrap();
        }
        let problem = |number| Some(NumberedProblem::Directory(library.path().join(number)));
        for (source, expected) in [
            ("a/v2_1912.py", problem("1912")),
            ("a/20240101_1912.py", problem("1912")),
            ("a/p01000.py", problem("1000")),
            ("1000/1912.py", problem("1912")),
            ("1000. A+B/main.py3", problem("1000")),
            ("1000.\u{2005}Year 1912/Year 1912.py", problem("1000")),
            ("7777. A+B - 2/A+B - 2.py", None),
            ("1000/16928.py", Some(NumberedProblem::Game)),
            ("1000/a/19120.py", None),
        ] {
            assert_eq!(find(library.path(), Path::new(source)), expected, "{source}");
        }
    }
}
