//! Collects the cases of a problem directory: the files directly in it, and its [`ListedCase`]s.

use std::borrow::Cow;
use std::path::Path;

use super::archive::Archive;
use super::case::StoredCase;
use super::directory::{FileId, FileRole, Requested};
use super::find::Finder;
use super::listed_case::ListedCase;

/// The files that many programs and editors use for a run by hand. Directly in a problem directory
/// they are never a case, because the output is often that of a wrong solution.
const SCRATCH_FILES: [&str; 2] = ["input.txt", "output.txt"];

pub fn is_scratch_file(name: &[u8]) -> bool {
    SCRATCH_FILES.iter().any(|scratch| name.eq_ignore_ascii_case(scratch.as_bytes()))
}

impl Finder<'_> {
    /// Adds the files directly in `path`, and those in subdirectories such as `in/` and `out/`.
    pub fn add_problem_directory(&mut self, path: &Path) {
        let index = self.list(path);
        let directory = &mut self.directories[index];
        for (file, state) in directory.entries.files.iter().zip(&mut directory.states) {
            if is_scratch_file(directory.entries.name(file)) {
                state.role = FileRole::Ignored;
            } else if state.role != FileRole::Ignored {
                state.requested = Requested::ViaDirectory;
            }
        }

        // Without a directory of inputs, `out/` is more likely to hold a compiler's output.
        let subdirectories = self.list_layout_subdirectories(path);
        if subdirectories.iter().any(|&index| self.is_input_directory(index)) {
            for index in subdirectories {
                self.request_all_files(index);
            }
        }
    }

    /// Adds a listed case. This must be called after all paths and directories have been added.
    pub fn add_listed_case(&mut self, case: &ListedCase) {
        match case {
            ListedCase::Input(path) => {
                let file = self.request_file(path, Requested::ViaDirectory);
                self.listed_inputs.push(file);
            }
            ListedCase::EmptyInput(path) => {
                let input = self.add_lone_member(path, Archive::InMemory(vec![Cow::Borrowed(b"")]));
                self.ready_cases.push(StoredCase::AnsweredByReference(input));
            }
            ListedCase::Printed { generator, expected } => {
                let input = self.add_lone_member(generator, Archive::Generated(generator.clone()));
                let case = match expected {
                    Some(path) => {
                        let output = self.request_file(path, Requested::ViaDirectory);
                        output.state(&mut self.directories).role = FileRole::InCase(0);
                        StoredCase::Pair { input, output }
                    }
                    None => StoredCase::AnsweredByReference(input),
                };
                self.ready_cases.push(case);
            }
            ListedCase::Seeded { generator, seeds } => {
                let archive = Archive::Generated(generator.clone());
                let directory = self.add_unpaired_directory(generator, Some(archive));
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

    fn add_lone_member(&mut self, path: &Path, archive: Archive) -> FileId {
        let directory = self.add_unpaired_directory(path, Some(archive));
        self.add_member(directory, file_name(path), 0)
    }
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}
