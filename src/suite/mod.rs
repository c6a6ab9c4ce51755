//! Case files on disk: finding and pairing them, bounded reads, atomic writes.

mod archive;
mod case_reader;
mod case_writer;
mod directory;
mod directory_index;
pub mod export;
mod file_kind;
mod find;
mod find_in_archives;
mod layout;
pub mod left_out;
mod limited_read;
mod magic_number;
mod natural_order;
mod pair;
mod paths;
mod protected_files;
mod query;
mod select;
mod template;
mod unreadable;
mod wildcard;
pub mod write;
mod zip;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::text::escape;
pub use case_reader::CaseReader;
pub use case_writer::CaseWriter;
use directory::{Directory, EntryRole};
use directory_index::DirectoryIndex;
pub use file_kind::{is_header, is_hidden, looks_like_source};
pub use find_in_archives::BUILTIN_PREFIX;
pub use layout::Layout;
use left_out::LeftOut;
pub use limited_read::{SizeLimit, open_regular, read_limited};
pub use magic_number::{has_executable_magic, is_compiled_program, read_prefix};
pub use natural_order::NaturalOrder;
use pair::StoredCase;
pub use paths::{canonical_path, name_to_path};
pub use protected_files::{FileSignature, OutputOwners, ProtectedFiles};
pub use query::CaseQuery;
pub use select::{Selection, Shard};
use unreadable::UnreadableReason;
pub use wildcard::take_sources;

/// The cases under some paths, in natural order of name.
///
/// A million cases must fit in memory, so they are indices into each folder's packed names.
/// [`Case`] and [`CaseFile`] are the views that the rest of the program sees.
pub struct Suite {
    layouts: Vec<Layout>,
    directories: Vec<Directory>,
    places: DirectoryIndex,
    cases: Vec<StoredCase>,
    /// The other cases in those folders, which were not asked for.
    others: Vec<StoredCase>,
    /// What was passed over on the way, such as link loops.
    pub warnings: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Clone, Copy)]
pub enum Case<'a> {
    Pair {
        input: CaseFile<'a>,
        output: CaseFile<'a>,
    },
    /// Also a folder or link that cannot be read, which may hide any number of inputs.
    InputOnly(CaseFile<'a>),
    OutputOnly(CaseFile<'a>),
    /// An input on standard input, whose expected output is the reference's.
    Stdin(CaseFile<'a>),
}

#[derive(Clone, Copy)]
pub struct CaseFile<'a> {
    directory: &'a Directory,
    entry: &'a directory::DirectoryEntry,
}

impl Suite {
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        self.cases[index].resolve(&self.directories)
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases.iter().map(|case| case.resolve(&self.directories))
    }

    /// Puts the cases of these names first.
    pub fn move_to_front(&mut self, names: &HashSet<Vec<u8>>) {
        if !names.is_empty() {
            self.cases.sort_by_cached_key(|case| {
                !names.contains(&case.resolve(&self.directories).file().name())
            });
        }
    }

    /// The folders on disk that were searched.
    pub fn directories(&self) -> impl Iterator<Item = PathBuf> {
        self.directories
            .iter()
            .filter(|directory| directory.archive.is_none())
            .map(|it| name_to_path(&it.path).into())
    }

    /// Fails if some case is not in a file of its own.
    pub fn ensure_writable(&self) -> Result<()> {
        match self.cases().map(Case::file).find(|file| file.directory.archive.is_some()) {
            Some(file) => bail!(
                "cannot change {}: it is not a file of its own; unpack it, or `export` a clean copy",
                file.display_name()
            ),
            None => Ok(()),
        }
    }

    /// Also those in its folders that were not asked for.
    pub fn selected_and_unselected_cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases.iter().chain(&self.others).map(|case| case.resolve(&self.directories))
    }

    /// Where the expected output is, or else where it belongs by the habits of its folder.
    pub fn output_name(&self, case: Case) -> Vec<u8> {
        let input = match case {
            Case::Pair { output, .. } | Case::OutputOnly(output) => return output.name(),
            Case::InputOnly(input) | Case::Stdin(input) => input,
        };
        let (directory, name) = (input.directory, input.file_name());
        let habits =
            directory.naming_patterns.iter().filter(|habit| habit.input.match_name(name).is_some());
        // The habit of a layout that takes any name is not one for `x.in`.
        let habits = habits.filter(|habit| {
            !habit.input.matches_any_name() || input.layout(self).input.matches_any_name()
        });
        let (home, theirs, ours) = match habits.rev().max_by_key(|habit| habit.pairs) {
            Some(habit) => (&self.directories[habit.home], &habit.input, &habit.output),
            None => {
                let layout = input.layout(self);
                let mut homes = self
                    .places
                    .output_directories(directory, layout)
                    .into_iter()
                    .map(|home| &self.directories[home]);
                let apart = homes.find(|home| home.path != directory.path);
                (apart.unwrap_or(directory), &layout.input, &layout.default_output)
            }
        };
        [&home.path, &ours.partner_name(theirs, name).unwrap_or_default()[..]].concat()
    }
}

impl<'a> Case<'a> {
    /// The file that gives the case its name: the input, if there is one.
    pub fn file(self) -> CaseFile<'a> {
        match self {
            Case::Pair { input: file, .. }
            | Case::InputOnly(file)
            | Case::OutputOnly(file)
            | Case::Stdin(file) => file,
        }
    }

    pub fn input(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { input, .. } | Case::InputOnly(input) | Case::Stdin(input) => Some(input),
            Case::OutputOnly(_) => None,
        }
    }

    pub fn output(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { output, .. } | Case::OutputOnly(output) => Some(output),
            Case::InputOnly(_) | Case::Stdin(_) => None,
        }
    }
}

impl<'a> CaseFile<'a> {
    /// The path as reached from the command line, with `/`.
    pub fn name(self) -> Vec<u8> {
        self.name_parts().concat()
    }

    /// The folder, empty or ending in `/`, and the file's own name.
    pub fn name_parts(self) -> [&'a [u8]; 2] {
        [&self.directory.path, self.file_name()]
    }

    /// The name, safe to print.
    pub fn display_name(self) -> String {
        escape::name(&self.name())
    }

    pub fn path(self) -> PathBuf {
        name_to_path(&self.name()).into_owned()
    }

    /// Whether the name follows one of the layouts. That of an unreadable folder need not.
    pub fn is_case_file(self) -> bool {
        self.entry.role != EntryRole::MayHideCases
    }

    fn file_name(self) -> &'a [u8] {
        self.directory.name(self.entry)
    }

    fn layout(self, suite: &Suite) -> &Layout {
        let index = if let EntryRole::InCase(index) = self.entry.role { index.into() } else { 0 };
        suite.layouts.get(index).unwrap_or(&suite.layouts[0])
    }

    fn obstacle(self) -> Option<UnreadableReason> {
        self.entry.obstacle
    }
}
