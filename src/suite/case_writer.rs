//! Adds new cases to a directory, and names them in the same way as the cases already there.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result};

use super::case::{Case, CaseFile};
use super::collection::Suite;
use super::directory::Directory;
use super::file_kind::extension;
use super::find::Finder;
use super::inventory::Inventory;
use super::layout::{Layout, Layouts};
use super::magic_number::read_prefix;
use super::natural_order::last_number;
use super::paths::{directory_name, name_to_path, parent_directory};
use super::template::Template;
use super::write::{NewFile, cannot_write, temp_file_beside};

/// A stem that owns its two parts. See [`super::template::Stem`].
type OwnedStem = [Vec<u8>; 2];

/// Adds cases to one directory, under names that no file there has yet.
pub struct CaseWriter {
    /// The cases that were in the directory before any were added.
    existing: Suite,
    naming: NewCaseNaming,
    /// The stems that are in use. They are in lower case, because some file systems ignore case.
    used_stems: HashSet<Vec<u8>>,
}

/// The way in which new cases are named.
struct NewCaseNaming {
    input: PathTemplate,
    output: PathTemplate,
    /// The file name of the latest input, or an empty name if there is none. Numbered names
    /// continue from its number.
    last_input_name: Vec<u8>,
}

/// A directory, and the template for the names of new files in it.
#[derive(PartialEq)]
struct PathTemplate {
    directory: Vec<u8>,
    template: Template,
}

impl CaseWriter {
    /// Creates the directory if it is missing, and looks at the cases in it. Fails now if the
    /// directory cannot be written.
    pub fn new(
        path: &Path,
        custom_layouts: &[Layout],
        inventory: &Inventory,
    ) -> Result<CaseWriter> {
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        // The temporary file only tests the directory, and is deleted at once.
        temp_file_beside(&path.join("case")).with_context(|| cannot_write(path))?;

        let layouts = Layouts::with_custom(custom_layouts);
        let mut finder = Finder::new(inventory, layouts.clone());
        finder.add_root(path);
        finder.list_layout_subdirectories(path);
        let existing = Suite::from_finder(finder);

        let naming = NewCaseNaming::from_existing_pairs(&existing.directories)
            .unwrap_or_else(|| NewCaseNaming::from_layout(path, &layouts[0]));
        let used_stems = used_stems(&existing.directories, &layouts, naming.input.template);
        Ok(CaseWriter { existing, naming, used_stems })
    }

    /// Returns the name of a case that has exactly this input and this output, among those that
    /// were in the directory at the start.
    pub fn find_identical_case(&self, input: &[u8], output: &[u8]) -> Option<Vec<u8>> {
        for case in self.existing.selected_and_unselected_cases() {
            if let Case::Pair { input: input_file, output: output_file } = case
                && has_contents(input_file, input)
                && has_contents(output_file, output)
            {
                return Some(input_file.name());
            }
        }
        None
    }

    /// Writes a case and returns its name.
    ///
    /// The case is named after `label` if the layout allows words, and otherwise gets the next
    /// free number.
    pub fn add_case(&mut self, label: &str, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        let takes_words = accepts_words(&self.naming.input.template);
        self.write_case(input, output, |writer| {
            if takes_words {
                writer.reserve_stem(|number| match number {
                    1 => label.to_owned(),
                    _ => format!("{label}-{number}"),
                })
            } else {
                writer.reserve_numbered_stem()
            }
        })
    }

    /// Writes a case that is named after `source`, such as `main-1.in`, and returns its name.
    pub fn add_case_for(&mut self, source: &Path, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        let label = source.file_stem().unwrap_or_default().to_string_lossy();
        let layouts = Layouts::default();
        let usual = NewCaseNaming::from_layout(parent_directory(source), &layouts[0]);
        // In most other layouts, the name cannot start with that of the source.
        if self.naming.input != usual.input {
            self.naming = usual;
            self.used_stems = used_stems(&self.existing.directories, &layouts, layouts[0].input);
        }
        self.write_case(input, output, |writer| {
            writer.reserve_stem(|number| format!("{label}-{number}"))
        })
    }

    /// Writes a case under the next free number, and returns its name.
    pub fn add_numbered_case(&mut self, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        let template = &self.naming.input.template;
        let last_stem = template.stem_of(&self.naming.last_input_name).unwrap_or_default();
        // After `corner.in`, the next case is `1.in` and not `corner1.in`.
        let starts_afresh = accepts_words(template) && last_number(last_stem[0]).is_none();
        self.write_case(input, output, |writer| {
            if starts_afresh {
                writer.reserve_stem(|number| number.to_string())
            } else {
                writer.reserve_numbered_stem()
            }
        })
    }

    /// Another process may take a name at any moment, and the next one is then tried.
    fn write_case(
        &mut self,
        input: &[u8],
        output: &[u8],
        next_stem: impl Fn(&mut CaseWriter) -> OwnedStem,
    ) -> Result<Vec<u8>> {
        loop {
            let stem = next_stem(self);
            let input_path = name_to_path(&self.naming.input.fill(&stem)).into_owned();
            match self.write_files(&stem, input, output) {
                Err(error)
                    if input_path.exists()
                        && error
                            .downcast_ref::<io::Error>()
                            .is_some_and(|cause| cause.kind() == io::ErrorKind::AlreadyExists) => {}
                result => return result,
            }
        }
    }

    fn write_files(&self, stem: &OwnedStem, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        let input_name = self.naming.input.fill(stem);
        let output_name = self.naming.output.fill(stem);

        self.naming.input.create_directory()?;
        self.naming.output.create_directory()?;
        let input_path = name_to_path(&input_name);
        let output_path = name_to_path(&output_name);

        // An input without its output would be a failing case, so neither file gets its name until
        // both are complete.
        let input_file = NewFile::write(&input_path, input)?;
        let output_file = NewFile::write(&output_path, output)?;
        input_file.finish()?;
        if let Err(error) = output_file.finish() {
            let _ = fs::remove_file(&input_path);
            return Err(error);
        }
        Ok(input_name)
    }

    /// Reserves the first free stem that `text_for` gives for the numbers from 1 upwards.
    fn reserve_stem(&mut self, text_for: impl Fn(u64) -> String) -> OwnedStem {
        // The template `{}` has no extension of its own, so the existing inputs supply one.
        let suffix = match extension(&self.naming.last_input_name) {
            Some(extension) if self.naming.input.template.matches_any_name() => {
                [b".", extension].concat()
            }
            _ => Vec::new(),
        };

        let mut number: u64 = 1;
        loop {
            let stem = [[text_for(number).as_bytes(), &suffix].concat(), Vec::new()];
            if self.used_stems.insert(stem_key(&stem)) {
                return stem;
            }
            number += 1;
        }
    }

    /// Reserves the first free stem whose number is greater than that of the latest input. The
    /// number is padded with zeros to the same width.
    fn reserve_numbered_stem(&mut self) -> OwnedStem {
        let template = self.naming.input.template;
        // With nothing in its first placeholder, `{}.in{}` would give the name of a hidden file.
        let default_first_part: &[u8] = if template.has_two_placeholders() { b"case" } else { b"" };
        let last_stem =
            template.stem_of(&self.naming.last_input_name).unwrap_or([default_first_part, b""]);

        // The number is in the last placeholder. If there is none yet, it is added at the end.
        let part_index = if template.has_two_placeholders() { 1 } else { 0 };
        let part = last_stem[part_index];
        let digits = last_number(part).unwrap_or(part.len()..part.len());
        let width = digits.len();
        let last_value: u64 = String::from_utf8_lossy(&part[digits.clone()]).parse().unwrap_or(0);

        // Counting in 128 bits cannot overflow, even if the last value is `u64::MAX`.
        let mut number = u128::from(last_value);
        loop {
            number += 1;
            let mut stem = last_stem.map(<[u8]>::to_vec);
            stem[part_index].splice(digits.clone(), format!("{number:0width$}").into_bytes());
            if self.used_stems.insert(stem_key(&stem)) {
                self.naming.last_input_name = template.fill([&stem[0], &stem[1]]);
                return stem;
            }
        }
    }
}

impl NewCaseNaming {
    /// Copies the naming pattern that has the most pairs. Returns `None` if there are no pairs.
    fn from_existing_pairs(directories: &[Arc<Directory>]) -> Option<NewCaseNaming> {
        let patterns = directories.iter().flat_map(|directory| {
            directory.naming_patterns.iter().map(move |pattern| (directory, pattern))
        });
        let (directory, pattern) = patterns.max_by_key(|(_, pattern)| pattern.pair_count)?;
        Some(NewCaseNaming {
            input: PathTemplate { directory: directory.path.clone(), template: pattern.input },
            output: PathTemplate {
                directory: pattern.output_path.clone(),
                template: pattern.output,
            },
            last_input_name: directory.name(pattern.last_input).to_vec(),
        })
    }

    /// Uses the default names of `layout` for a directory at `path` that has no pairs.
    fn from_layout(path: &Path, layout: &Layout) -> NewCaseNaming {
        let subdirectories = layout.directory_pairs[0];
        NewCaseNaming {
            input: PathTemplate {
                directory: directory_name(&path.join(subdirectories.input)),
                template: layout.input,
            },
            output: PathTemplate {
                directory: directory_name(&path.join(subdirectories.output)),
                template: layout.default_output,
            },
            last_input_name: Vec::new(),
        }
    }
}

impl PathTemplate {
    /// Returns the name, including the directory, of the file that has this stem.
    fn fill(&self, [first_part, second_part]: &OwnedStem) -> Vec<u8> {
        [&self.directory[..], &self.template.fill([first_part, second_part])].concat()
    }

    fn create_directory(&self) -> Result<()> {
        let path = name_to_path(&self.directory);
        fs::create_dir_all(&path).with_context(|| cannot_write(&path))
    }
}

/// Returns the stem of every file that a new input named by `input_template` could collide with or
/// be paired with.
fn used_stems(
    directories: &[Arc<Directory>],
    layouts: &[Layout],
    input_template: Template,
) -> HashSet<Vec<u8>> {
    let templates: Vec<&Template> = layouts
        .iter()
        .filter(|layout| layout.input == input_template)
        .flat_map(Layout::templates)
        .collect();

    let mut stems = HashSet::new();
    for directory in directories {
        for name in directory.names() {
            for template in &templates {
                if let Some(stem) = template.stem_of(name) {
                    stems.insert(stem.concat().to_ascii_lowercase());
                }
            }
        }
    }
    stems
}

/// Returns the form in which a stem is stored in [`CaseWriter::used_stems`].
fn stem_key(stem: &OwnedStem) -> Vec<u8> {
    stem.concat().to_ascii_lowercase()
}

/// Returns true if the template has a single placeholder and it may be a word, not only a number.
fn accepts_words(template: &Template) -> bool {
    !template.has_two_placeholders()
        && template.match_name(&template.fill([b"word", b""])).is_some()
}

fn has_contents(file: CaseFile, contents: &[u8]) -> bool {
    // Reading one byte more shows whether the file is longer.
    read_prefix(&file.path(), contents.len() as u64 + 1) == contents
}
