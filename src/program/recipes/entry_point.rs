//! Tells the source files that are programs from those that only provide code for their neighbours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::c::{self, ProgramFiles};
use super::java::{java_has_entry_point, java_support_files};
use super::libraries::{find_libraries, reachable_from};
use super::python;
use super::source_text::{normalize, read_source_text};
use super::tokens::unquote;
use crate::program::language::{Language, Recipe};

/// What a source file is for.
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
    /// The recipe of the built-in language with its extension, and its text. It is `None` if there
    /// is no such language or the file cannot be read, which its build will report.
    contents: Option<(Recipe, String)>,
}

/// Decides what each of the files is for. They may be in several directories.
///
/// A file in no built-in language, such as a header, counts as a program unless it is used.
pub fn classify_sources(paths: &[PathBuf]) -> Vec<SourceUse> {
    let files: Vec<SourceFile> = paths.iter().map(|path| SourceFile::read(path)).collect();
    let entry_points: Vec<Option<bool>> = files.iter().map(SourceFile::has_entry_point).collect();

    // A file can be loaded by its path, and in Go also by that of its directory.
    let mut by_path: HashMap<PathBuf, Vec<usize>> = HashMap::new();
    for (index, file) in files.iter().enumerate() {
        by_path.entry(file.path.clone()).or_default().push(index);
        if let Some((Recipe::Go, _)) = file.contents {
            by_path.entry(file.directory().to_owned()).or_default().push(index);
        }
    }
    let used_by = |main: usize| {
        reachable_from(main, |&index| {
            let loaded = files[index].loaded_paths(&files[main]);
            loaded
                .iter()
                .filter_map(|path| by_path.get(&normalize(path)))
                .flatten()
                .copied()
                .collect()
        })
    };
    let is_program: Vec<bool> = entry_points.iter().map(|&entry| entry == Some(true)).collect();
    let libraries = find_libraries(&is_program, used_by);
    let java_libraries = java_support_files(paths);

    let use_of = |index: usize| match entry_points[index] {
        _ if libraries.contains(&index) || java_libraries.contains(&paths[index]) => {
            SourceUse::Library
        }
        Some(false) if !files[index].may_hide_entry_point() => SourceUse::Unused,
        _ => SourceUse::Program,
    };
    (0..files.len()).map(use_of).collect()
}

impl SourceFile {
    fn read(path: &Path) -> SourceFile {
        let contents = Language::for_path(path, &[])
            .and_then(|language| Some((language.recipe, read_source_text(path)?)));
        SourceFile { path: normalize(path), contents }
    }

    fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Returns `None` for a language in which any file can be run.
    fn has_entry_point(&self) -> Option<bool> {
        let (recipe, text) = self.contents.as_ref()?;
        match recipe {
            Recipe::Python => Some(python::has_entry_point(text)),
            Recipe::Java => Some(java_has_entry_point(text)),
            Recipe::C(_) | Recipe::Rust | Recipe::Go | Recipe::Kotlin => Some(c::has_main(text)),
            Recipe::CSharp | Recipe::Node | Recipe::Ruby | Recipe::Commands { .. } => None,
        }
    }

    /// Returns true if a syntax error makes the result of [`SourceFile::has_entry_point`] unreliable.
    fn may_hide_entry_point(&self) -> bool {
        match &self.contents {
            Some((Recipe::Python, text)) => python::may_hide_entry_point(text),
            Some((_, text)) => c::SYNTAX.has_unclosed_text(text),
            None => false,
        }
    }

    /// Returns the paths that this file may load when it is part of the program that starts in
    /// `main`. They need not exist.
    fn loaded_paths(&self, main: &SourceFile) -> Vec<PathBuf> {
        let Some((recipe, text)) = &self.contents else { return Vec::new() };
        match recipe {
            Recipe::Python => {
                let directories = [self.directory(), main.directory()];
                let names = python::imported_words(text);
                names
                    .iter()
                    .flat_map(|name| {
                        directories.map(|directory| directory.join(format!("{name}.py")))
                    })
                    .collect()
            }
            Recipe::C(_) if self.path == main.path => {
                let ProgramFiles { linked, included, .. } = ProgramFiles::find(&self.path, false);
                [linked, included].concat()
            }
            Recipe::Go => {
                let literals = c::SYNTAX.tokenize(text).into_iter().filter_map(unquote);
                // An import starts with the name of the module, which may have slashes in it.
                let packages = literals.flat_map(|import| {
                    import.match_indices('/').map(move |(slash, _)| &import[slash + 1..])
                });
                let packages = packages.filter(|package| !package.is_empty());
                packages.map(|package| main.directory().join(package)).collect()
            }
            Recipe::Rust | Recipe::Node | Recipe::Ruby => {
                let mut tokens = c::SYNTAX.tokenize(text);
                tokens.retain(|&token| token != "(");
                let names = tokens.windows(2).flat_map(|pair| self.names_loaded_by(pair));
                names.map(|name| self.directory().join(name)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the names of the neighbouring files that two tokens of Rust, JavaScript or Ruby may
    /// load.
    fn names_loaded_by(&self, tokens: &[&str]) -> Vec<String> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        let name = match *tokens {
            ["mod", name] => {
                let places = [name.to_owned(), format!("{name}/mod"), format!("{stem}/{name}")];
                return places.map(|place| place + ".rs").into();
            }
            ["require_relative", literal] => unquote(literal),
            ["require" | "import" | "from", literal] => {
                unquote(literal).filter(|name| name.starts_with('.'))
            }
            _ => None,
        };
        let Some(name) = name else { return Vec::new() };
        vec![name.to_owned(), format!("{name}.{extension}"), format!("{name}/index.{extension}")]
    }
}
