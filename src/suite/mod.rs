//! Case files on disk: finding and pairing them, bounded reads, atomic writes.

mod find;
mod folder;
mod guard;
mod layout;
mod natural;
mod pair;
mod probe;
mod read;
mod select;
pub mod write;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use crate::text::escape;
use crate::workers::Workers;
use folder::{FileId, Folder, Obstacle};
pub use guard::{InUse, Owners, Signature};
use pair::{Paired, Pairing};
pub use probe::{is_compiled, real, start_of};
pub use read::{Reader, SizeLimit, open_regular, read_stream};
pub use select::Shard;

/// The cases under some paths, in natural order of name.
///
/// A million cases must fit in memory, so they are indices into each folder's packed names.
/// [`Case`] and [`CaseFile`] are the views that the rest of the program sees.
pub struct Suite {
    folders: Vec<Folder>,
    cases: Vec<Pairing>,
    /// The other cases in those folders, which were not asked for.
    others: Vec<Pairing>,
    /// What was passed over on the way, such as link loops.
    pub warnings: Vec<String>,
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
}

#[derive(Clone, Copy)]
pub struct CaseFile<'a> {
    folder: &'a Folder,
    entry: &'a folder::Entry,
}

impl Suite {
    /// Fails if a path does not exist, or if there is no case at all. `warn` hears each warning.
    pub fn find(paths: &[PathBuf], workers: &Workers, warn: fn(&String)) -> Result<Suite> {
        let (mut folders, mut warnings) = find::folders(paths)?;
        folders.iter_mut().for_each(|folder| folder.sort(workers));
        let Paired { cases, others, outranked } = pair::cases(&mut folders);
        warnings.extend(disagreement(&folders, &outranked));
        warnings.iter().for_each(warn);
        if cases.is_empty() && !crate::os::interrupted() {
            let paths: Vec<String> = paths.iter().map(|path| escape::path(path)).collect();
            bail!(
                "no cases in {}: a case is a pair of files such as `1.in` and `1.out`",
                paths.join(", ")
            );
        }
        Ok(Suite { folders, cases, others, warnings })
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn case(&self, index: usize) -> Case<'_> {
        self.cases[index].view(&self.folders)
    }

    /// Keeps the cases whose naming file passes `keep`.
    pub fn retain(&mut self, keep: impl Fn(CaseFile) -> bool) {
        self.others
            .extend(self.cases.extract_if(.., |case| !keep(case.view(&self.folders).file())));
    }

    fn every_case(&self) -> impl Iterator<Item = Case<'_>> {
        self.cases.iter().chain(&self.others).map(|case| case.view(&self.folders))
    }

    /// Where the expected output is, or else where it belongs by the habits of its folder.
    pub fn output_name(&self, case: Case) -> Vec<u8> {
        let input = match case {
            Case::Pair { output, .. } | Case::LoneOutput(output) => return output.name(),
            Case::LoneInput(input) => input,
        };
        let (home, model) = match input.folder.habit {
            Some(FileId { folder, entry }) => {
                let home = &self.folders[folder as usize];
                (home, home.entries[entry as usize].pattern)
            }
            None => (
                input.folder.siblings.first().map_or(input.folder, |&index| &self.folders[index]),
                None,
            ),
        };
        [home.path.as_slice(), &layout::output_name(input.file_name(), model)].concat()
    }
}

impl<'a> Case<'a> {
    /// The file that gives the case its name: the input, if there is one.
    pub fn file(self) -> CaseFile<'a> {
        match self {
            Case::Pair { input: file, .. } | Case::LoneInput(file) | Case::LoneOutput(file) => file,
        }
    }

    pub fn input(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { input, .. } | Case::LoneInput(input) => Some(input),
            Case::LoneOutput(_) => None,
        }
    }

    pub fn output(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { output, .. } | Case::LoneOutput(output) => Some(output),
            Case::LoneInput(_) => None,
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
        self.entry.pattern.is_some()
    }

    fn file_name(self) -> &'a [u8] {
        self.folder.name(self.entry)
    }

    fn obstacle(self) -> Option<Obstacle> {
        self.entry.obstacle
    }
}

/// The warning about outputs that are not used, and say something else than those that are.
fn disagreement(folders: &[Folder], outranked: &[(FileId, FileId)]) -> Option<String> {
    let start = |file: CaseFile| start_of(&file.path(), 1 << 20);
    let mut differing = (outranked.iter())
        .map(|(unused, used)| (unused.view(folders), used.view(folders)))
        .filter(|&(unused, used)| {
            !start(unused)
                .fields_with(char::is_whitespace)
                .eq(start(used).fields_with(char::is_whitespace))
        });
    let (unused, used) = differing.next()?;
    let more = match differing.count() {
        0 => String::new(),
        more => format!(", and {more} more like it"),
    };
    let (unused, used) = (unused.shown(), used.shown());
    Some(format!("skipped {unused}{more}: it differs from {used}, which is the expected output"))
}

/// The path that a name stands for.
pub fn path_of(name: &[u8]) -> Cow<'_, Path> {
    if name.is_empty() { Path::new(".").into() } else { name.to_path_lossy() }
}
