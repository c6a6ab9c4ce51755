//! Recognises the extracted files of a submitted archive, so that they are not judged twice.

use std::fs;
use std::path::{Path, PathBuf};

/// The files on disk that stand for the members of an archive.
pub(super) struct ExtractedCopy {
    /// One of the files, which shows where they are.
    pub any_file: PathBuf,
    /// Whether each member has a file with the same contents.
    is_identical: bool,
}

impl ExtractedCopy {
    /// Matches `members` with the `files` of the directory that has the archive's name. Their names
    /// decide, because a teacher may have edited them.
    pub fn by_names(members: &[PathBuf], files: &[PathBuf]) -> Option<ExtractedCopy> {
        let mut any_file = None;
        let mut is_identical = true;
        for member in members {
            let mut namesakes = files.iter().filter(|file| file.file_name() == member.file_name());
            any_file = Some(namesakes.clone().next()?);
            is_identical &= namesakes.any(|file| have_same_contents(file, member));
        }
        Some(ExtractedCopy { any_file: any_file?.clone(), is_identical })
    }

    /// Matches `members`, which are under `root`, with the files at the same paths under `directory`.
    /// Those could be another student's, so their contents decide.
    pub fn by_contents(
        members: &[PathBuf],
        root: &Path,
        directory: &Path,
    ) -> Option<ExtractedCopy> {
        let copy_of = |member: &PathBuf| {
            let copy = directory.join(member.strip_prefix(root).ok()?);
            have_same_contents(&copy, member).then_some(copy)
        };
        let mut copies: Vec<PathBuf> = members.iter().map(copy_of).collect::<Option<_>>()?;
        Some(ExtractedCopy { any_file: copies.pop()?, is_identical: true })
    }

    pub fn reason_not_to_judge_archive(&self) -> &'static str {
        if self.is_identical {
            "it has been extracted beside itself"
        } else {
            "it has been extracted beside itself, but the files differ; if the archive is newer, \
             extract it again"
        }
    }
}

fn have_same_contents(first: &Path, second: &Path) -> bool {
    // Reading anything but a regular file could block.
    let size_of =
        |path: &Path| path.metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len());
    size_of(first).is_some_and(|size| size_of(second) == Some(size))
        && fs::read(first).ok() == fs::read(second).ok()
}
