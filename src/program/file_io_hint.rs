//! Detects a program that opens a file such as `input.txt` instead of using standard input and
//! output.
//!
//! This is only a guess from the text of the program. It is used for a hint in the report, and
//! never affects a verdict.

use bstr::ByteSlice;

use super::prepared::Program;
use super::run_request::FileNames;
use crate::suite::{has_executable_magic, read_prefix};
use crate::text::escape;

const MAX_BYTES_SEARCHED: u64 = 1 << 20;

const MAX_NAME_LENGTH: usize = 60;

/// Parts of the names of functions and classes that open files, in lower case.
const OPEN_KEYWORDS: [&str; 8] =
    ["open", "stream", "file", "reader", "writer", "readall", "read_to_string", "os.create"];

/// The extensions that mark a string in source code as the name of an input or output file.
const DATA_FILE_EXTENSIONS: [&str; 5] = [".txt", ".in", ".inp", ".out", ".dat"];

/// The only file names that are searched for in a compiled program.
const COMMON_FILE_NAMES: [&str; 2] = ["input.txt", "output.txt"];

pub struct OpenedFiles {
    /// The name of the first one. It is safe to print.
    pub first_name: String,
    /// The likely input and output, if `--file-io` would accept their names.
    pub names: Option<FileNames>,
}

impl Program {
    pub fn find_opened_data_files(&self) -> Option<OpenedFiles> {
        self.files.iter().find_map(|path| {
            let contents = read_prefix(path, MAX_BYTES_SEARCHED);
            let names: Vec<&[u8]> = if has_executable_magic(&contents) {
                let common_names = COMMON_FILE_NAMES.into_iter().map(str::as_bytes);
                common_names.filter(|name| contents.contains_str(name)).collect()
            } else {
                find_in_source(&contents)
            };
            let first_name = escape::truncate(names.first()?, MAX_NAME_LENGTH);
            Some(OpenedFiles { first_name, names: guess_roles(&names) })
        })
    }
}

/// Picks the input and the output from the names of the opened files. If one of the two is not
/// among them, it gets the name that usually goes with the other.
fn guess_roles(names: &[&[u8]]) -> Option<FileNames> {
    let names: Vec<&str> = names.iter().filter_map(|name| name.to_str().ok()).collect();
    let is_output = |name: &&str| match name.rsplit_once('.') {
        Some((_, "in" | "inp")) => false,
        _ => name.to_ascii_lowercase().contains("out"),
    };
    let counterpart = |name: &str, extension, default: &str| match name.rsplit_once('.') {
        Some((stem, "in" | "inp" | "out")) => format!("{stem}.{extension}"),
        _ => default.to_owned(),
    };
    let input = names.iter().copied().find(|name| !is_output(name));
    let text = match (input, names.iter().copied().find(is_output)) {
        (Some(input), Some(output)) => format!("{input},{output}"),
        // One of the other files is probably the output, but its name does not say which.
        (Some(input), None) if names.iter().any(|&name| name != input) => return None,
        (Some(input), None) => format!("{input},{}", counterpart(input, "out", "output.txt")),
        (None, Some(output)) => format!("{},{output}", counterpart(output, "in", "input.txt")),
        (None, None) => return None,
    };
    text.parse().ok()
}

fn find_in_source(source: &[u8]) -> Vec<&[u8]> {
    let mut names = Vec::new();
    // Code between `#if` and `#endif` is skipped, because C solutions often redirect their streams
    // only when they are not running on a judge.
    let mut in_conditional_block = false;

    for line in source.lines().map(<[u8]>::trim_ascii) {
        in_conditional_block |= line.starts_with(b"#if");
        in_conditional_block &= !line.starts_with(b"#endif");
        let code = line.split_str("//").next().unwrap_or_default();
        // A line that starts with `#` is a comment or a directive. One that also names `/dev/stdin`
        // uses the other file only as a fallback.
        if in_conditional_block || code.starts_with(b"#") || code.contains_str("/dev/stdin") {
            continue;
        }
        let is_opened_data_file = |name: &&[u8]| {
            let before_name = || code[..code.find(name).unwrap_or(0)].to_ascii_lowercase();
            DATA_FILE_EXTENSIONS.iter().any(|extension| name.ends_with_str(extension))
                && OPEN_KEYWORDS.iter().any(|keyword| before_name().contains_str(keyword))
        };
        names.extend(code.split(|byte| b"\"'".contains(byte)).skip(1).filter(is_opened_data_file));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roles_of_the_opened_files_are_guessed_from_their_names() {
        for (source, flag_value) in [
            (r#"ofstream o("scout.out"); ifstream i("scout.in");"#, Some("scout.in,scout.out")),
            ("open('OUTPUT.txt', 'w')\nopen('INPUT.txt')", Some("INPUT.txt,OUTPUT.txt")),
            ("open('sum.inp')", Some("sum.inp,sum.out")),
            ("open('output.txt', 'w')", Some("input.txt,output.txt")),
            ("open('b.txt', 'w').write(open('a.txt').read())", None),
            ("open('data/input.txt')", None),
        ] {
            let names = guess_roles(&find_in_source(source.as_bytes()));
            assert_eq!(names.map(|names| names.flag_value()).as_deref(), flag_value, "{source}");
        }
    }
}
