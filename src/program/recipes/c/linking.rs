//! Finds the other files of a C or C++ program.

use std::path::{Path, PathBuf};

use crate::program::language::{CDialect, Language, Recipe};
use crate::program::recipes::libraries::reachable_from;
use crate::program::recipes::source_text::{normalize, parent_of, read_source_text};
use crate::program::recipes::tokens::{Syntax, unquote};

/// The comments and literals of C, and near enough those of the languages that resemble it.
pub const SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: true, multiline_quotes: &[] };

/// The extensions under which the source of a header is looked for.
const SOURCE_EXTENSIONS: [&str; 4] = ["c", "cc", "cpp", "cxx"];

/// The files that make up a C or C++ program, apart from its main file.
#[derive(Default)]
pub struct ProgramFiles {
    /// The files that are compiled separately and linked with it.
    pub linked: Vec<PathBuf>,
    /// The files that it or they include.
    pub included: Vec<PathBuf>,
    has_extern_c: bool,
}

/// Returns true if text in a language that resembles C has a function called `main`.
pub fn has_main(text: &str) -> bool {
    let mut tokens = SYNTAX.tokenize(text);
    tokens.retain(|&token| token != "\n");
    tokens.windows(2).any(|pair| pair == ["main", "("])
}

impl ProgramFiles {
    /// Links the source of each included header, such as `graph.cpp` for `graph.h`, and every source
    /// beside `main` if the whole directory is one program's. A file with a `main` is never linked.
    pub fn find(main: &Path, owns_directory: bool) -> ProgramFiles {
        let main = normalize(main);
        let mut files = ProgramFiles::default();
        let can_be_linked = |path: &PathBuf| {
            dialect_of(path).is_some_and(|dialect| !dialect.is_cpp() || is_cpp(&main))
                && read_source_text(path).is_some_and(|text| !has_main(&text))
        };
        let reached = reachable_from(main.clone(), |path| {
            let headers = files.add_includes_of(path);
            let sources = headers.iter().flat_map(|header| {
                SOURCE_EXTENSIONS.map(|extension| header.with_extension(extension))
            });
            let mut sources: Vec<PathBuf> = sources.collect();
            if owns_directory && *path == main {
                sources.extend(
                    parent_of(&main)
                        .read_dir()
                        .into_iter()
                        .flatten()
                        .flatten()
                        .map(|entry| entry.path()),
                );
                sources.sort();
            }
            sources.retain(can_be_linked);
            [headers, sources].concat()
        });
        files.linked =
            reached.into_iter().skip(1).filter(|path| !files.included.contains(path)).collect();
        files
    }

    fn add_includes_of(&mut self, path: &Path) -> Vec<PathBuf> {
        // testlib is large, and needs no other file.
        let text = (!path.ends_with("testlib.h"))
            .then(|| read_source_text(path))
            .flatten()
            .unwrap_or_default();
        let tokens = SYNTAX.tokenize(&text);
        self.has_extern_c |= tokens.windows(2).any(|pair| pair == ["extern", "\"C\""]);
        let names = tokens
            .windows(3)
            .filter(|line| line[..2] == ["#", "include"])
            .filter_map(|line| unquote(line[2]));
        let headers =
            names.map(|name| normalize(&parent_of(path).join(name))).filter(|path| path.is_file());
        let headers: Vec<PathBuf> = headers.collect();
        self.included.extend_from_slice(&headers);
        headers
    }

    /// Returns the compiler arguments that add the linked files to a build.
    pub fn compiler_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for path in &self.linked {
            // The `./` keeps a name from being read as a flag.
            let is_like_a_flag = path.to_string_lossy().starts_with(['-', '@']);
            let argument = if is_like_a_flag { Path::new(".").join(path) } else { path.clone() };
            let argument = argument.to_string_lossy().into_owned();
            // A C++ compiler would treat a C file as C++, and so change the names of its functions.
            if self.has_extern_c && !is_cpp(path) {
                arguments.extend(["-xc".into(), argument, "-xnone".into()]);
            } else {
                arguments.push(argument);
            }
        }
        arguments
    }
}

fn dialect_of(path: &Path) -> Option<CDialect> {
    match Language::for_path(path, &[])?.recipe {
        Recipe::C(dialect) => Some(dialect),
        _ => None,
    }
}

fn is_cpp(path: &Path) -> bool {
    dialect_of(path).is_some_and(CDialect::is_cpp)
}
