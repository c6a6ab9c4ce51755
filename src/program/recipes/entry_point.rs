//! Tells the source files that are programs from those that only provide code for their neighbours.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::java::java_support_files;
use super::python;
use super::tokens::{Syntax, unquote};
use crate::program::language::{Language, Recipe};
use crate::suite::{SizeLimit, open_regular, read_limited};
use crate::text::decode;

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 16 << 20, help: "" };

/// The comments and literals of C, and near enough those of the other languages apart from Python.
const C_SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: true, multiline_quotes: &[] };

/// What a source file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceUse {
    /// It has an entry point.
    Program,
    /// It has no entry point, and a neighbour uses it.
    Library,
    /// It has no entry point, and no neighbour uses it.
    Unused,
}

struct SourceFile<'a> {
    path: &'a Path,
    /// The recipe of the built-in language with its extension, and its text. It is `None` if there
    /// is no such language or the file cannot be read, which its build will report.
    contents: Option<(Recipe, String)>,
}

/// Decides what each of the source files in one directory is for.
pub fn classify_sources(paths: &[PathBuf]) -> Vec<SourceUse> {
    let files: Vec<SourceFile> = paths.iter().map(|path| SourceFile::read(path)).collect();
    let java_libraries = java_support_files(paths);
    let loaded_stems: HashSet<String> = files.iter().flat_map(SourceFile::loaded_stems).collect();

    let use_of = |file: &SourceFile| {
        let Some((recipe, text)) = &file.contents else { return SourceUse::Program };
        let is_used =
            java_libraries.contains(file.path) || loaded_stems.contains(&stem_of(file.path));
        match has_entry_point(*recipe, text) {
            Some(true) => SourceUse::Program,
            Some(false) | None if is_used => SourceUse::Library,
            Some(false) => SourceUse::Unused,
            None => SourceUse::Program,
        }
    };
    files.iter().map(use_of).collect()
}

/// Returns `None` for a language in which any file can be run.
fn has_entry_point(recipe: Recipe, text: &str) -> Option<bool> {
    match recipe {
        Recipe::Python => Some(python::has_entry_point(text)),
        Recipe::C(_) | Recipe::Rust | Recipe::Go | Recipe::Java | Recipe::Kotlin => {
            let mut tokens = C_SYNTAX.tokenize(text);
            tokens.retain(|&token| token != "\n");
            Some(tokens.windows(2).any(|pair| pair == ["main", "("]))
        }
        Recipe::CSharp | Recipe::Node | Recipe::Ruby | Recipe::Custom { .. } => None,
    }
}

impl SourceFile<'_> {
    fn read(path: &Path) -> SourceFile<'_> {
        let contents = Language::for_path(path, &[]).and_then(|language| {
            let bytes = read_limited(open_regular(path), SIZE_LIMIT).ok()?;
            Some((language.recipe, decode(&bytes).0.into_owned()))
        });
        SourceFile { path, contents }
    }

    /// Returns the stems of the other files that this one imports, includes or loads.
    fn loaded_stems(&self) -> Vec<String> {
        let Some((recipe, text)) = &self.contents else { return Vec::new() };
        let mut stems = match recipe {
            Recipe::Python => python::imported_modules(text),
            _ => {
                let mut tokens = C_SYNTAX.tokenize(text);
                tokens.retain(|&token| token != "(");
                tokens
                    .windows(2)
                    .filter_map(loaded_file)
                    .map(|name| stem_of(name.as_ref()))
                    .collect()
            }
        };
        // A C file usually includes its own header.
        stems.retain(|stem| *stem != stem_of(self.path));
        stems
    }
}

/// Returns the name of the neighbouring file that two tokens load, if they load one.
fn loaded_file<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    match *tokens {
        ["mod", name] => Some(name),
        ["include" | "require_relative", literal] => unquote(literal),
        ["require" | "import" | "from", literal] => unquote(literal)?.strip_prefix("./"),
        _ => None,
    }
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
