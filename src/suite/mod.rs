//! Case files on disk: finding and pairing them, bounded reads, atomic writes.

mod clutter;
pub mod export;
mod find;
mod folder;
mod guard;
mod layout;
pub mod left_out;
mod natural;
mod new_cases;
mod pack;
mod pair;
mod probe;
mod query;
mod read;
mod select;
mod star;
mod template;
pub mod write;
mod zip;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use crate::text::escape;
pub use clutter::{is_a_header, is_skipped, looks_like_source};
use folder::{Folder, Obstacle, Role};
pub use guard::{InUse, Owners, Signature};
pub use layout::Layout;
use left_out::LeftOut;
pub use natural::Natural;
pub use new_cases::NewCases;
pub use pack::CARRIED;
use pair::{Pairing, Places};
pub use probe::{is_compiled, real, start_of, starts_like_a_program};
pub use query::Query;
pub use read::{Reader, SizeLimit, open_regular, read_stream};
pub use select::{Selection, Shard};
pub use star::take_sources;

/// The cases under some paths, in natural order of name.
///
/// A million cases must fit in memory, so they are indices into each folder's packed names.
/// [`Case`] and [`CaseFile`] are the views that the rest of the program sees.
pub struct Suite {
    layouts: Vec<Layout>,
    folders: Vec<Folder>,
    places: Places,
    cases: Vec<Pairing>,
    /// The other cases in those folders, which were not asked for.
    others: Vec<Pairing>,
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
    LoneInput(CaseFile<'a>),
    LoneOutput(CaseFile<'a>),
    /// An input on standard input, whose expected output is the reference's.
    Pasted(CaseFile<'a>),
}

#[derive(Clone, Copy)]
pub struct CaseFile<'a> {
    folder: &'a Folder,
    entry: &'a folder::Entry,
}

impl Suite {
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        self.cases[index].view(&self.folders)
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases.iter().map(|case| case.view(&self.folders))
    }

    /// Puts the cases of these names first.
    pub fn bring_forward(&mut self, names: &HashSet<Vec<u8>>) {
        if !names.is_empty() {
            self.cases.sort_by_cached_key(|case| {
                !names.contains(&case.view(&self.folders).file().name())
            });
        }
    }

    /// The folders on disk that were searched.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.folders
            .iter()
            .filter(|folder| folder.pack.is_none())
            .map(|it| path_of(&it.path).into())
    }

    /// Fails if some case is not in a file of its own.
    pub fn ensure_writable(&self) -> Result<()> {
        match self.cases().map(Case::file).find(|file| file.folder.pack.is_some()) {
            Some(file) => bail!(
                "cannot change {}: it is not a file of its own; unpack it, or `export` a clean copy",
                file.shown()
            ),
            None => Ok(()),
        }
    }

    /// Also those in its folders that were not asked for.
    pub fn every_case(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases.iter().chain(&self.others).map(|case| case.view(&self.folders))
    }

    /// Where the expected output is, or else where it belongs by the habits of its folder.
    pub fn output_name(&self, case: Case) -> Vec<u8> {
        let input = match case {
            Case::Pair { output, .. } | Case::LoneOutput(output) => return output.name(),
            Case::LoneInput(input) | Case::Pasted(input) => input,
        };
        let (folder, name) = (input.folder, input.file_name());
        let habits = folder.habits.iter().filter(|habit| habit.input.fit(name).is_some());
        // The habit of a layout that takes any name is not one for `x.in`.
        let habits =
            habits.filter(|habit| !habit.input.is_open() || input.layout(self).input.is_open());
        let (home, theirs, ours) = match habits.rev().max_by_key(|habit| habit.pairs) {
            Some(habit) => (&self.folders[habit.home], &habit.input, &habit.output),
            None => {
                let layout = input.layout(self);
                let mut homes =
                    self.places.homes(folder, layout).into_iter().map(|home| &self.folders[home]);
                let apart = homes.find(|home| home.path != folder.path);
                (apart.unwrap_or(folder), &layout.input, &layout.usual)
            }
        };
        [&home.path, &ours.partner(theirs, name).unwrap_or_default()[..]].concat()
    }
}

impl<'a> Case<'a> {
    /// The file that gives the case its name: the input, if there is one.
    pub fn file(self) -> CaseFile<'a> {
        match self {
            Case::Pair { input: file, .. }
            | Case::LoneInput(file)
            | Case::LoneOutput(file)
            | Case::Pasted(file) => file,
        }
    }

    pub fn input(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { input, .. } | Case::LoneInput(input) | Case::Pasted(input) => Some(input),
            Case::LoneOutput(_) => None,
        }
    }

    pub fn output(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { output, .. } | Case::LoneOutput(output) => Some(output),
            Case::LoneInput(_) | Case::Pasted(_) => None,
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
        [&self.folder.path, self.file_name()]
    }

    /// The name, safe to print.
    pub fn shown(self) -> String {
        escape::name(&self.name())
    }

    pub fn path(self) -> PathBuf {
        path_of(&self.name()).into_owned()
    }

    /// Whether the name follows one of the layouts. That of an unreadable folder need not.
    pub fn is_case_file(self) -> bool {
        self.entry.role != Role::Hides
    }

    fn file_name(self) -> &'a [u8] {
        self.folder.name(self.entry)
    }

    fn layout(self, suite: &Suite) -> &Layout {
        let index = if let Role::Taken(index) = self.entry.role { index.into() } else { 0 };
        suite.layouts.get(index).unwrap_or(&suite.layouts[0])
    }

    fn obstacle(self) -> Option<Obstacle> {
        self.entry.obstacle
    }
}

/// The path that a name stands for.
pub fn path_of(name: &[u8]) -> Cow<'_, Path> {
    if name.is_empty() { Path::new(".").into() } else { name.to_path_lossy() }
}
