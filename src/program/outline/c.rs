//! Finds the other files of a C or C++ program.

use std::path::{Path, PathBuf};

use super::graph::reachable_from;
use super::tokens::{C_SYNTAX, read_text, unquote};
use crate::program::language::{Recipe, recipe_of};
use crate::program::util::{entries_of, to_safe_argument};
use crate::suite::{normalize, parent_of};

/// The extensions under which the source of a header is looked for.
const SOURCE_EXTENSIONS: [&str; 4] = ["c", "cc", "cpp", "cxx"];

/// The files that make up a program, apart from its main file.
pub struct ProgramFiles {
    /// They are compiled separately.
    pub linked: Vec<PathBuf>,
    pub included: Vec<PathBuf>,
    has_extern_c: bool,
}

/// This works for any language that resembles C.
pub fn has_main(text: &str) -> bool {
    let mut tokens = C_SYNTAX.tokenize(text);
    tokens.retain(|&token| token != "\n");
    tokens.windows(2).any(|pair| pair == ["main", "("])
}

impl ProgramFiles {
    /// Links the source of each included header, such as `graph.cpp` for `graph.h`, and every source
    /// beside `main` if the whole directory is one program's. A file with a `main` is never linked.
    pub fn find(main: &Path, owns_directory: bool) -> ProgramFiles {
        let main = normalize(main);
        let can_be_linked = |path: &PathBuf| {
            let recipe = recipe_of(path);
            (recipe == Recipe::C || (recipe == Recipe::Cpp && recipe == recipe_of(&main)))
                && read_text(path).is_some_and(|text| !has_main(&text))
        };
        let (mut included, mut has_extern_c) = (Vec::new(), false);
        let mut linked = reachable_from(main.clone(), |path| {
            // testlib is large, and needs no other file.
            let text = if path.ends_with("testlib.h") { None } else { read_text(path) };
            let tokens = C_SYNTAX.tokenize(text.as_deref().unwrap_or_default());
            has_extern_c |= tokens.windows(2).any(|pair| pair == ["extern", "\"C\""]);
            let headers = included_files(&tokens, parent_of(path));
            included.extend_from_slice(&headers);

            let sources_of =
                |header: &PathBuf| SOURCE_EXTENSIONS.map(|end| header.with_extension(end));
            let mut sources: Vec<PathBuf> = headers.iter().flat_map(sources_of).collect();
            if owns_directory && *path == main {
                sources.extend(entries_of(parent_of(&main)));
                sources.sort();
            }
            sources.retain(can_be_linked);
            [headers, sources].concat()
        });
        linked.retain(|path| *path != main && !included.contains(path));
        ProgramFiles { linked, included, has_extern_c }
    }

    /// The flags that add the linked files to a build.
    pub fn compiler_flags(&self) -> Vec<String> {
        let flags_for = |path: &PathBuf| {
            let file = to_safe_argument(path).display().to_string();
            // A C++ compiler would treat a C file as C++, and so change the names of its functions.
            let is_plain_c = self.has_extern_c && recipe_of(path) == Recipe::C;
            if is_plain_c { vec!["-xc".into(), file, "-xnone".into()] } else { vec![file] }
        };
        self.linked.iter().flat_map(flags_for).collect()
    }
}

fn included_files(tokens: &[&str], directory: &Path) -> Vec<PathBuf> {
    let directives = tokens.windows(3).filter(|line| line[..2] == ["#", "include"]);
    let paths = directives.filter_map(|line| Some(normalize(&directory.join(unquote(line[2])?))));
    paths.filter(|path| path.is_file()).collect()
}
