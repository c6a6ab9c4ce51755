//! Tells the source files that are programs from those that only provide code for their neighbours.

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

/// The words with which JavaScript and Ruby load another file.
const LOAD_KEYWORDS: [&str; 4] = ["require", "require_relative", "import", "from"];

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
    let loaded_stems: Vec<&str> = files.iter().flat_map(SourceFile::loaded_stems).collect();

    let use_of = |file: &SourceFile| {
        let Some((recipe, text)) = &file.contents else { return SourceUse::Program };
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let is_used = || match recipe {
            Recipe::Java => java_libraries.contains(file.path),
            _ => files.iter().any(|other| other.path != file.path && other.mentions(&stem)),
        };
        match has_entry_point(*recipe, text) {
            Some(true) => SourceUse::Program,
            Some(false) if is_used() => SourceUse::Library,
            Some(false) => SourceUse::Unused,
            None if loaded_stems.contains(&&*stem) => SourceUse::Library,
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

    /// Returns true if the file has `stem` as a whole word.
    fn mentions(&self, stem: &str) -> bool {
        let Some((_, text)) = &self.contents else { return false };
        let is_word_char = |character: char| character.is_alphanumeric() || character == '_';
        text.match_indices(stem).any(|(start, _)| {
            !text[..start].ends_with(is_word_char)
                && !text[start + stem.len()..].starts_with(is_word_char)
        })
    }

    /// Returns the stems of the neighbours that a JavaScript or Ruby file loads.
    fn loaded_stems(&self) -> Vec<&str> {
        let Some((Recipe::Node | Recipe::Ruby, text)) = &self.contents else { return Vec::new() };
        let mut tokens = C_SYNTAX.tokenize(text);
        tokens.retain(|&token| token != "(");

        let mut stems = Vec::new();
        for pair in tokens.windows(2).filter(|pair| LOAD_KEYWORDS.contains(&pair[0])) {
            let Some(name) = unquote(pair[1]) else { continue };
            let relative_name = (pair[0] == "require_relative").then_some(name);
            if let Some(name) = name.strip_prefix("./").or(relative_name) {
                stems.push(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
            }
        }
        stems
    }
}
