//! Adds new cases to a directory, and names them in the same way as the cases already there.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

use super::case::{CaseFile, NamingPattern};
use super::collection::Suite;
use super::file_kind::extension;
use super::find::Finder;
use super::inventory::Inventory;
use super::layout::{BUILTIN_LAYOUTS, Layout, Layouts};
use super::natural_order::last_number;
use super::paths::{directory_name, name_to_path, parent_directory};
use super::read::read_prefix;
use super::write::{cannot_write, create_all, temp_file_beside};

/// A [`Stem`](super::layout::Stem) that owns its two parts.
type OwnedStem = [Vec<u8>; 2];

/// Adds cases to one directory, under names that no file there has yet. Each method that adds one
/// returns its name.
pub struct CaseWriter {
    /// The cases that were in the directory before any were added.
    existing: Suite,
    naming: NamingPattern,
    /// They are in lower case, because some file systems ignore case.
    used_stems: HashSet<Vec<u8>>,
}

impl CaseWriter {
    /// Creates the directory if it is missing. Fails now if it cannot be written.
    pub fn new(path: &Path, layouts: &[Layout], inventory: &Inventory) -> Result<CaseWriter> {
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        // The temporary file only tests the directory, and is deleted at once.
        temp_file_beside(&path.join("case")).with_context(|| cannot_write(path))?;

        let layouts = Layouts::with_custom(layouts);
        let mut finder = Finder::new(inventory, layouts.clone());
        finder.add_root(path);
        finder.list_layout_subdirectories(path);
        let existing = Suite::from_finder(finder);

        let patterns = existing.directories.iter().flat_map(|directory| &directory.naming_patterns);
        let most_common = patterns.max_by_key(|pattern| pattern.pair_count).cloned();
        let naming = most_common.unwrap_or_else(|| default_naming(path, &layouts[0]));
        Ok(CaseWriter { used_stems: used_stems(&existing, &layouts, &naming), existing, naming })
    }

    /// Looks only among the cases that were in the directory at the start.
    pub fn find_identical_case(&self, input: &[u8], output: &[u8]) -> Option<Vec<u8>> {
        let has_contents = |file: Option<CaseFile>, contents: &[u8]| {
            // Reading one byte more shows whether the file is longer.
            file.is_some_and(|file| {
                read_prefix(&file.path(), contents.len() as u64 + 1) == contents
            })
        };
        (self.existing.selected_and_unselected_cases())
            .find(|case| has_contents(case.input(), input) && has_contents(case.output(), output))
            .map(|case| case.file().name())
    }

    /// Names the case after `label` if the layout allows words, and otherwise by the next number.
    pub fn add_case(&mut self, label: &str, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        self.write_case(input, output, |naming, attempt| match attempt {
            _ if !accepts_words(naming) => numbered_stem(naming, attempt),
            1 => word_stem(naming, label),
            _ => word_stem(naming, &format!("{label}-{attempt}")),
        })
    }

    /// Names the case after `source`, such as `main-1.in`.
    pub fn add_case_for(&mut self, source: &Path, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        let label = source.file_stem().unwrap_or_default().to_string_lossy();
        let usual = default_naming(parent_directory(source), &BUILTIN_LAYOUTS[0]);
        // In most other layouts, the name cannot start with that of the source.
        if self.naming.input != usual.input || self.naming.input_path != usual.input_path {
            self.used_stems = used_stems(&self.existing, &BUILTIN_LAYOUTS, &usual);
            self.naming = usual;
        }
        self.write_case(input, output, |naming, attempt| {
            word_stem(naming, &format!("{label}-{attempt}"))
        })
    }

    pub fn add_numbered_case(&mut self, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        self.write_case(input, output, |naming, attempt| {
            let [last_stem, _] = naming.input.stem_of(&naming.last_input_name).unwrap_or_default();
            // After `corner.in`, the next case is `1.in` and not `corner1.in`.
            if accepts_words(naming) && last_number(last_stem).is_none() {
                word_stem(naming, &attempt.to_string())
            } else {
                numbered_stem(naming, attempt)
            }
        })
    }

    /// Uses the first free stem that `stem_for` gives for the attempts from 1 upwards.
    fn write_case(
        &mut self,
        input: &[u8],
        output: &[u8],
        stem_for: impl Fn(&NamingPattern, u64) -> OwnedStem,
    ) -> Result<Vec<u8>> {
        let naming = &mut self.naming;
        for directory in [&naming.input_path, &naming.output_path].map(|name| name_to_path(name)) {
            fs::create_dir_all(&directory).with_context(|| cannot_write(&directory))?;
        }
        let mut attempt = 0;
        loop {
            attempt += 1;
            let stem = stem_for(naming, attempt);
            if !self.used_stems.insert(stem.concat().to_ascii_lowercase()) {
                continue;
            }
            let stem = stem.each_ref().map(Vec::as_slice);
            let input_name = [&naming.input_path[..], &naming.input.fill(stem)].concat();
            let output_name = [&naming.output_path[..], &naming.output.fill(stem)].concat();
            let input_path = name_to_path(&input_name);
            let result = create_all(&[(&input_path, input), (&name_to_path(&output_name), output)]);

            // Another process may take a name at any moment, and the next one is then tried.
            let cause = result.as_ref().err().and_then(|error| error.downcast_ref::<io::Error>());
            if cause.map(io::Error::kind) == Some(io::ErrorKind::AlreadyExists)
                && input_path.exists()
            {
                continue;
            }
            if !accepts_words(naming) {
                naming.last_input_name = naming.input.fill(stem);
            }
            return result.map(|()| input_name);
        }
    }
}

/// The names that `layout` gives to new files in a directory that has no pairs.
fn default_naming(path: &Path, layout: &Layout) -> NamingPattern {
    NamingPattern {
        input: layout.input,
        output: layout.default_output,
        input_path: directory_name(&path.join(layout.directory_pairs[0].input)),
        output_path: directory_name(&path.join(layout.directory_pairs[0].output)),
        pair_count: 0,
        last_input_name: Vec::new(),
    }
}

/// The stem of every file that a new input could collide with or be paired with.
fn used_stems(suite: &Suite, layouts: &[Layout], naming: &NamingPattern) -> HashSet<Vec<u8>> {
    let similar = layouts.iter().filter(|layout| layout.input == naming.input);
    let names = || suite.directories.iter().flat_map(|directory| directory.names());
    (similar.flat_map(Layout::templates))
        .flat_map(|template| names().filter_map(|name| template.stem_of(name)))
        .map(|stem| stem.concat().to_ascii_lowercase())
        .collect()
}

/// Whether the names have a single placeholder that may be a word, and not only a number.
fn accepts_words(naming: &NamingPattern) -> bool {
    let template = naming.input;
    !template.has_two_placeholders()
        && template.match_name(&template.fill([b"word", b""])).is_some()
}

fn word_stem(naming: &NamingPattern, word: &str) -> OwnedStem {
    // The template `{}` has no extension of its own, so the existing inputs supply one.
    let extension = extension(&naming.last_input_name).filter(|_| naming.input.matches_any_name());
    [bstr::join(".", [word.as_bytes()].into_iter().chain(extension)), Vec::new()]
}

/// Adds `step` to the number of the latest input, and pads it with zeros to the same width.
fn numbered_stem(naming: &NamingPattern, step: u64) -> OwnedStem {
    let has_two_parts = naming.input.has_two_placeholders();
    // With nothing in its first placeholder, `{}.in{}` would give the name of a hidden file.
    let first_part: &[u8] = if has_two_parts { b"case" } else { b"" };
    let last_stem = naming.input.stem_of(&naming.last_input_name).unwrap_or([first_part, b""]);
    let mut stem = last_stem.map(<[u8]>::to_vec);

    // The number is in the last placeholder. If there is none yet, it is added at the end.
    let part = &mut stem[usize::from(has_two_parts)];
    let digits = last_number(part).unwrap_or(part.len()..part.len());
    let last_value: u64 = String::from_utf8_lossy(&part[digits.clone()]).parse().unwrap_or(0);
    // Counting in 128 bits cannot overflow.
    let (number, width) = (u128::from(last_value) + u128::from(step), digits.len());
    part.splice(digits, format!("{number:0width$}").into_bytes());
    stem
}
