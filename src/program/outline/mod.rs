//! Reads just enough of source files to see how they relate to their neighbours.
//!
//! These are not parsers. They accept any text, and leave syntax errors for the language's own
//! tools to report. A build reads its files through `BuildInputs` instead.

pub mod c;
mod graph;
pub mod java;
pub mod python;
pub mod tokens;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use graph::find_libraries;
use tokens::{C_SYNTAX, read_text, unquote};

use super::language::{Recipe, recipe_of};
use crate::suite::{normalize, parent_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceUse {
    /// It has an entry point, or a syntax error that may hide one.
    Program,
    /// It has no entry point, and a neighbour uses it.
    Library,
    /// It has no entry point, and no neighbour uses it.
    Unused,
}

struct SourceFile {
    path: PathBuf,
    /// It is [`Recipe::None`] also if the file cannot be read, which its build will report.
    recipe: Recipe,
    text: String,
}

/// Decides what each of the files is for. They may be in several directories.
///
/// A file in no built-in language, such as a header, counts as a program unless it is used.
pub fn classify_sources(paths: &[PathBuf]) -> Vec<SourceUse> {
    let files: Vec<SourceFile> = paths.iter().map(|path| SourceFile::read(path)).collect();
    let entry_points: Vec<Option<bool>> = files.iter().map(SourceFile::has_entry_point).collect();

    // A file can be loaded by its path, and in Go also by that of its directory.
    let mut by_path: HashMap<&Path, Vec<usize>> = HashMap::new();
    for (index, file) in files.iter().enumerate() {
        by_path.entry(&file.path).or_default().push(index);
        if file.recipe == Recipe::Go {
            by_path.entry(parent_of(&file.path)).or_default().push(index);
        }
    }
    let is_program: Vec<bool> = entry_points.iter().map(|&entry| entry == Some(true)).collect();
    let libraries = find_libraries(&is_program, |user, main| {
        let loaded = files[user].loaded_paths(&files[main].path);
        loaded.iter().filter_map(|path| by_path.get(&*normalize(path))).flatten().copied().collect()
    });
    let java_libraries = java::support_files(paths);

    let use_of = |index: usize| {
        if libraries.contains(&index) || java_libraries.contains(&paths[index]) {
            SourceUse::Library
        } else if entry_points[index] == Some(false) && !files[index].may_hide_entry_point() {
            SourceUse::Unused
        } else {
            SourceUse::Program
        }
    };
    (0..files.len()).map(use_of).collect()
}

impl SourceFile {
    fn read(path: &Path) -> SourceFile {
        let recipe = Some(recipe_of(path)).filter(|&recipe| recipe != Recipe::None);
        let contents = recipe.and_then(|recipe| Some((recipe, read_text(path)?)));
        let (recipe, text) = contents.unwrap_or((Recipe::None, String::new()));
        SourceFile { path: normalize(path), recipe, text }
    }

    /// It is `None` for a language in which any file can be run.
    fn has_entry_point(&self) -> Option<bool> {
        use Recipe::{C, Cpp, Go, Java, Kotlin, Python, Rust};
        match self.recipe {
            Python => Some(python::has_entry_point(&self.text)),
            Java => Some(java::JavaFile::parse(&self.path, &self.text).has_entry_point),
            C | Cpp | Rust | Go | Kotlin => Some(c::has_main(&self.text)),
            _ => None,
        }
    }

    fn may_hide_entry_point(&self) -> bool {
        match self.recipe {
            Recipe::Python => python::may_hide_entry_point(&self.text),
            _ => C_SYNTAX.has_unclosed_text(&self.text),
        }
    }

    /// The paths that this file may load as a part of the program `main`. They need not exist.
    fn loaded_paths(&self, main: &Path) -> Vec<PathBuf> {
        match self.recipe {
            Recipe::Python => {
                let places =
                    |name| [&self.path, main].map(|file| file.with_file_name(format!("{name}.py")));
                python::imported_words(&self.text).into_iter().flat_map(places).collect()
            }
            Recipe::C | Recipe::Cpp if self.path == main => {
                let files = c::ProgramFiles::find(main, false);
                [files.linked, files.included].concat()
            }
            Recipe::Go => {
                let literals = C_SYNTAX.tokenize(&self.text).into_iter().filter_map(unquote);
                // An import starts with the name of the module, which may have slashes in it.
                let packages = literals.flat_map(|import| {
                    import.match_indices('/').map(move |(slash, _)| &import[slash + 1..])
                });
                let packages = packages.filter(|package| !package.is_empty());
                packages.map(|package| main.with_file_name(package)).collect()
            }
            Recipe::Rust | Recipe::Node | Recipe::Ruby => {
                let mut tokens = C_SYNTAX.tokenize(&self.text);
                tokens.retain(|&token| token != "(");
                let names = tokens.windows(2).filter_map(|pair| self.names_loaded_by(pair));
                names.flatten().map(|name| self.path.with_file_name(name)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The neighbouring files that two tokens of Rust, JavaScript or Ruby may load.
    fn names_loaded_by(&self, tokens: &[&str]) -> Option<[String; 3]> {
        let (stem, end) = (self.path.file_stem()?.display(), self.path.extension()?.display());
        let name = match *tokens {
            ["mod", name] => {
                return Some([
                    format!("{name}.rs"),
                    format!("{name}/mod.rs"),
                    format!("{stem}/{name}.rs"),
                ]);
            }
            ["require_relative", literal] => unquote(literal)?,
            ["require" | "import" | "from", literal] => {
                unquote(literal).filter(|name| name.starts_with('.'))?
            }
            _ => return None,
        };
        Some([name.to_owned(), format!("{name}.{end}"), format!("{name}/index.{end}")])
    }
}
