//! Finds the files that an interpreted program may load, which must not change during a run.
//!
//! No interpreter can list them without running the program. One rule serves every language, and
//! errs towards too many: a source file counts if a file that counts has its name as a word.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::program::build_options::BuildRequest;
use crate::suite::{canonical_path, normalize, parent_of};
use crate::text::decode;

/// The search stops at this many files, because each one is checked again after every case.
const MAX_FILES: usize = 500;

/// The most directories that are searched, because each word is looked up in each of them.
const MAX_DIRECTORIES: usize = 30;

/// The files that are loaded by the name of their directory, without their extensions.
const INDEX_FILES: [&str; 2] = ["__init__", "index"];

/// Adds the program's modules to the request's inputs. They are looked for beside the main file, in
/// `search_path`, and in the directories that the words name.
pub fn find_modules(request: &BuildRequest, search_path: &[PathBuf]) {
    let BuildRequest { source, inputs, .. } = *request;
    let extension = source.extension().unwrap_or_default();
    let real_source = if source.is_symlink() { canonical_path(source) } else { source.into() };
    let mut directories = [&[parent_of(&real_source).to_owned()], search_path].concat();
    let mut files = vec![normalize(source)];
    let mut words: BTreeSet<String> = INDEX_FILES.map(String::from).into();
    let mut tried = HashSet::new();

    let mut read_count = 0;
    let mut tried_count = usize::MAX;
    while tried.len() != tried_count && files.len() < MAX_FILES {
        tried_count = tried.len();
        // A file that cannot be read is skipped, because the program may never load it.
        for bytes in files[read_count..].iter().flat_map(|file| inputs.read(file)) {
            words.extend(words_of(&decode(&bytes).0).map(String::from));
        }
        read_count = files.len();

        for directory in directories.clone() {
            let paths = words.iter().map(|word| directory.join(word));
            for path in paths.filter(|path| tried.insert(path.clone())) {
                let file = normalize(&path.with_added_extension(extension));
                if file.is_file() && !files.contains(&file) {
                    files.push(file);
                }
                if directories.len() < MAX_DIRECTORIES && is_new_directory(&path, &directories) {
                    directories.push(normalize(&path));
                }
            }
        }
    }
}

/// The words are the runs of letters, digits, `_` and `-`, and `..` for the parent directory.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words =
        text.split(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
    let has_parent = ["../", "'..'", "\"..\""].iter().any(|form| text.contains(form));
    words.filter(|word| !word.is_empty()).chain(has_parent.then_some(".."))
}

/// A path with several `..` in a row would lead the search through the whole disk.
fn is_new_directory(path: &Path, known: &[PathBuf]) -> bool {
    path.is_dir()
        && !known.contains(&normalize(path))
        && (!path.ends_with("..") || path.parent() == Some(&known[0]))
}
