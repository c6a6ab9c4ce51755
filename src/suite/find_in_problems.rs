//! Lists the cases of a problem directory: the files directly in it, and its [`ListedCase`]s.

use std::borrow::Cow;
use std::path::Path;

use super::archive::Archive;
use super::case::StoredCase;
use super::directory::{Directory, EntryRole, FileId, Requested};
use super::file_kind::is_hidden;
use super::find::Finder;
use super::listed_case::ListedCase;
use super::paths::directory_name;

/// The files that many programs and editors use for a run by hand. Directly in a problem directory
/// they are never a case, because the output is often that of a wrong solution.
pub const SCRATCH_FILES: [&str; 2] = ["input.txt", "output.txt"];

impl Finder<'_> {
    /// Adds the files directly in `path`, and those in subdirectories such as `in/` and `out/`.
    pub fn add_problem_directory(&mut self, path: &Path) {
        let index = self.add_directory(path);
        self.list(index);
        self.request_visible_files(index);
        let directory = &mut self.directories[index];
        for position in 0..directory.entries.len() {
            let name = directory.name(&directory.entries[position]);
            if SCRATCH_FILES.iter().any(|scratch| name.eq_ignore_ascii_case(scratch.as_bytes())) {
                directory.entries[position].role = EntryRole::Scratch;
            }
        }

        // Without a directory of inputs, `out/` is more likely to hold a compiler's output.
        let subdirectories = self.list_layout_subdirectories(path);
        if subdirectories.iter().any(|&index| self.is_input_directory(index)) {
            for index in subdirectories {
                self.request_visible_files(index);
            }
        }
    }

    /// Adds a listed case. This must be called after all paths and directories have been added.
    pub fn add_listed_case(&mut self, case: &ListedCase) {
        match case {
            ListedCase::Input(path) => {
                let file = self.request_file(path);
                self.listed_inputs.push(file);
            }
            ListedCase::EmptyInput(path) => {
                let archive = Archive::InMemory(vec![Cow::Borrowed(b"")]);
                let directory = self.add_unpaired_directory(path, archive);
                let input = self.add_member(directory, file_name(path), 0);
                self.ready_cases.push(StoredCase::AnsweredByReference(input));
            }
            ListedCase::Printed { generator, expected } => {
                let archive = Archive::Generated(generator.clone());
                let directory = self.add_unpaired_directory(generator, archive);
                let input = self.add_member(directory, file_name(generator), 0);
                let case = match expected {
                    Some(path) => {
                        let output = self.request_file(path);
                        output.set_role(&mut self.directories, EntryRole::InCase(0));
                        StoredCase::Pair { input, output }
                    }
                    None => StoredCase::AnsweredByReference(input),
                };
                self.ready_cases.push(case);
            }
            ListedCase::Seeded { generator, seeds } => {
                let archive = Archive::Generated(generator.clone());
                let directory = self.add_unpaired_directory(generator, archive);
                for seed in seeds.clone() {
                    let name = [file_name(generator), format!("#{seed}").as_bytes()].concat();
                    let input = self.add_member(directory, &name, seed);
                    self.seeded_cases.push(StoredCase::AnsweredByReference(input));
                }
            }
        }
    }

    fn is_input_directory(&self, index: usize) -> bool {
        let name = &self.directories[index].lowercase_name;
        let mut pairs = self.layouts.iter().flat_map(|layout| &layout.directory_pairs);
        pairs.any(|pair| name.eq_ignore_ascii_case(pair.input.as_bytes()))
    }

    fn request_visible_files(&mut self, index: usize) {
        let directory = &mut self.directories[index];
        for position in 0..directory.entries.len() {
            if !is_hidden(directory.name(&directory.entries[position])) {
                directory.entries[position].requested = Requested::ViaDirectory;
            }
        }
    }

    /// Requests one file on disk. If it does not exist, its case fails when it is read.
    fn request_file(&mut self, path: &Path) -> FileId {
        let (index, name) = self.add_parent_of(path);
        self.list(index);
        let directory = &mut self.directories[index];
        let known = directory.entries.iter().position(|entry| directory.name(entry) == name);
        let position = known.unwrap_or_else(|| {
            directory.push(name, None, Requested::No);
            directory.entries.len() - 1
        });
        directory.entries[position].requested = Requested::ViaDirectory;
        FileId::new(index, position)
    }

    /// Adds a directory for the members of `archive`, which appear to be beside `neighbour`.
    fn add_unpaired_directory(&mut self, neighbour: &Path, archive: Archive) -> usize {
        let path = directory_name(neighbour.parent().unwrap_or(neighbour));
        self.directories.push(Directory::without_pairing(path, archive));
        self.directories.len() - 1
    }

    fn add_member(&mut self, index: usize, name: &[u8], archive_index: u32) -> FileId {
        let directory = &mut self.directories[index];
        let entry = directory.push(name, None, Requested::ViaDirectory);
        entry.archive_index = archive_index;
        entry.role = EntryRole::InCase(0);
        FileId::new(index, directory.entries.len() - 1)
    }
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}
