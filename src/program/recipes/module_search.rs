//! Follows the imports of an interpreted program, to find the files that it loads when it runs.
//!
//! Such a program runs in place, so that it finds its data files and its errors name the user's
//! files. The files found here are the ones that must not change during a run. No interpreter can
//! list them without running the program, so each language reads the source and errs towards
//! finding too many.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::source_text::parent_of;
use super::tokens::unquote;
use crate::program::build_request::BuildRequest;
use crate::program::input_log::directory_of;
use crate::program::inputs::BuildInputs;
use crate::suite::{canonical_path, is_hidden, looks_like_source};
use crate::text::decode;

/// The search stops at this many files, because each one is checked again after every case.
const MAX_FILES: usize = 500;

/// The number of directory entries that [`ModuleSearch::add_every_source_in`] looks at.
const MAX_ENTRIES_LISTED: usize = 5000;

/// The number of parent directories in which a computed path is looked for.
const MAX_PARENTS_TRIED: usize = 2;

/// One source file of the program.
pub struct Module {
    /// The directory that its relative imports start from. It is empty for the current directory.
    pub directory: PathBuf,
    pub text: String,
}

/// A breadth-first search from the main file. The language reads each [`Module`], and adds the
/// paths that it may load.
pub struct ModuleSearch<'a> {
    inputs: &'a BuildInputs<'a>,
    main_file: &'a Path,
    unread: VecDeque<PathBuf>,
    /// The canonical paths of the files that have been found.
    found: HashSet<PathBuf>,
    listed_directories: HashSet<PathBuf>,
}

impl<'a> ModuleSearch<'a> {
    pub fn new(request: &'a BuildRequest<'a>) -> ModuleSearch<'a> {
        let mut search = ModuleSearch {
            inputs: request.inputs,
            main_file: &request.source,
            unread: VecDeque::new(),
            found: HashSet::new(),
            listed_directories: HashSet::new(),
        };
        search.add(&request.source);
        search
    }

    /// Returns the next file whose imports have not been followed. A file that cannot be read is
    /// skipped, because the program may never load it.
    pub fn next_module(&mut self) -> Option<Module> {
        loop {
            let path = self.unread.pop_front()?;
            if let Ok(bytes) = self.inputs.read(&path) {
                let (text, _encoding) = decode(&bytes);
                return Some(Module { directory: real_directory(&path), text: text.into_owned() });
            }
        }
    }

    /// Adds a path that the program may load. It counts even if there is no such file yet.
    pub fn add(&mut self, path: &Path) {
        if self.found.len() >= MAX_FILES {
            return self.inputs.mark_incomplete();
        }
        self.inputs.watch(path);
        if path.is_file() && self.found.insert(canonical_path(path)) {
            self.unread.push_back(path.to_owned());
        }
    }

    /// Adds the source files that string literals name, as in `exec(open("lib.py").read())`.
    pub fn add_quoted_sources(&mut self, module: &Module, tokens: &[&str]) {
        for literal in tokens.iter().copied().filter_map(unquote) {
            // The slash is that of `directory + "/lib.py"`.
            let relative = Path::new(literal.trim_start_matches('/'));
            if !self.is_source(relative) {
                continue;
            }
            for path in [module.directory.join(relative), PathBuf::from(literal)] {
                if path.is_file() {
                    self.add(&path);
                }
            }
        }
    }

    /// Adds every file in the program's language under `directory`. This is for a program that
    /// computes the name of a module.
    pub fn add_every_source_in(&mut self, directory: &Path) {
        self.inputs.mark_incomplete();
        if !self.listed_directories.insert(directory.to_owned()) {
            return;
        }
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().as_encoded_bytes();
            !is_hidden(name) && name != b"node_modules" && name != b"site-packages"
        };
        // Files come before subdirectories, so that the limits drop the most distant ones.
        let walk = WalkDir::new(Path::new(".").join(directory))
            .min_depth(1)
            .sort_by_key(|entry| entry.file_type().is_dir());
        for entry in walk.into_iter().filter_entry(is_wanted).flatten().take(MAX_ENTRIES_LISTED) {
            let path = entry.path();
            if path.extension() == self.main_file.extension() {
                self.add(path.strip_prefix(".").unwrap_or(path));
            }
        }
    }

    /// Returns true if the name is that of source code, and not of data that the program may write.
    pub fn is_source(&self, path: &Path) -> bool {
        looks_like_source(path) || path.extension() == self.main_file.extension()
    }
}

impl Module {
    /// Guesses the directories that a statement such as `sys.path.append(join(HERE, "lib"))` adds
    /// to the module search path, from the string literals among its `tokens`.
    pub fn directories_named_by(&self, tokens: &[&str]) -> BTreeSet<PathBuf> {
        let literals = tokens.iter().copied().filter_map(unquote);
        // In `f"{HERE}/lib"`, only the text after the braces is known.
        let parts: Vec<&str> = literals.filter_map(|text| text.rsplit('}').next()).collect();
        let relative: PathBuf = parts.iter().map(|part| part.trim_start_matches('/')).collect();

        let mut guesses = BTreeSet::from([parts.iter().collect()]);
        let mut base = self.directory.clone();
        for _ in 0..=MAX_PARENTS_TRIED {
            guesses.insert(base.join(&relative));
            base.push("..");
        }
        guesses.retain(|directory| Path::new(".").join(directory).is_dir());
        guesses
    }
}

/// Returns the directory of a file, or of its target if it is a symbolic link.
pub fn real_directory(file: &Path) -> PathBuf {
    if file.is_symlink() {
        return directory_of(&canonical_path(file));
    }
    parent_of(file)
}
