//! How the user names a program before it is built.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use walkdir::WalkDir;

use super::cache::{self, Artifact};
use super::inputs::{BuildInputs, InputLog};
use super::private_directory::name_of_copy;
use super::unpacked::UnpackedArchive;
use crate::text::{escape, path_to_name, shell};

/// The directory inside a cache entry that holds the copy of a submission.
const COPY: &str = "submission";

/// A copy is made in memory first, because its contents are its name in the cache.
const MAX_SUBMISSION_BYTES: usize = 256 << 20;

#[derive(Clone)]
pub enum Source {
    /// A source file, an executable, or a directory that holds the files of one program.
    Path(PathBuf),
    /// It is split into words as a shell would split it, but no shell is started.
    Command(String),
    Submitted(Submission),
    /// A student's directory or archive that has no program. The reason is safe to print.
    Missing {
        name: PathBuf,
        reason: String,
    },
}

impl Source {
    /// Escape it before printing it.
    pub fn name(&self) -> Vec<u8> {
        match self {
            Source::Path(name)
            | Source::Submitted(Submission { name, .. })
            | Source::Missing { name, .. } => path_to_name(name),
            Source::Command(line) => line.clone().into(),
        }
    }

    /// The path by which the user knows the program, which may lead into an archive.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Source::Path(path) | Source::Submitted(Submission { name: path, .. }) => Some(path),
            Source::Command(_) | Source::Missing { .. } => None,
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Source::Missing { .. })
    }

    /// The files that may be part of the program. Any word of a command may name one.
    pub fn candidate_files(&self) -> Vec<PathBuf> {
        match self {
            Source::Path(path) => vec![path.clone()],
            Source::Submitted(file) => {
                file.name.ancestors().filter(|path| path.is_file()).map(Path::to_owned).collect()
            }
            Source::Missing { .. } => Vec::new(),
            Source::Command(line) => {
                shell::split(line).unwrap_or_default().into_iter().map(PathBuf::from).collect()
            }
        }
    }
}

/// A source file with an entry point, and the entry of the class that it is in. It is built and
/// run from a private copy, so that it neither needs nor harms anything of its classmates.
#[derive(Clone)]
pub struct Submission {
    /// The path by which the user knows the source file. It may lead into an archive.
    pub name: PathBuf,
    /// The source file on disk.
    pub path: PathBuf,
    /// The directory on disk that `files` are relative to.
    pub directory: PathBuf,
    pub files: Arc<[PathBuf]>,
    /// The temporary directory of an archive must outlive its submissions.
    pub archive: Option<Arc<UnpackedArchive>>,
}

impl Submission {
    /// Copies the submission together with `data_files`, which replace any of its own. Returns the
    /// copy, and the path of the source file in it.
    ///
    /// The copy is in the cache, so that it keeps its path and its build can be cached too.
    pub(super) fn copy(
        &self,
        data_files: &[PathBuf],
        log: &InputLog,
    ) -> Result<(Artifact, PathBuf, Renaming)> {
        let source = self.path.strip_prefix(&self.directory)?;
        let mut originals: BTreeMap<PathBuf, PathBuf> =
            self.files.iter().map(|file| (file.clone(), self.directory.join(file))).collect();
        for path in data_files {
            let place = source.with_file_name(name_of_copy(path));
            for entry in WalkDir::new(path).follow_links(true) {
                let file = entry?.into_path();
                if file.is_file() {
                    originals.insert(place.iter().chain(file.strip_prefix(path)?).collect(), file);
                }
            }
        }

        let inputs = BuildInputs::new(log);
        let (mut contents, mut size) = (BTreeMap::new(), 0);
        for (name, original) in &originals {
            // Any other file that cannot be read matters only if the program needs it.
            let read = inputs.read(original);
            if let Some(bytes) = if name == source { Some(read?) } else { read.ok() } {
                size += bytes.len();
                let limit = MAX_SUBMISSION_BYTES;
                ensure!(size <= limit, "it is larger than {} MiB", limit >> 20);
                contents.insert(name, bytes);
            }
        }
        let artifact = cache::get_or_build(&(&self.name, &contents), &|directory| {
            let root = directory.join(COPY);
            contents.keys().try_for_each(|&name| inputs.copy(&originals[name], &root.join(name)))
        })?;
        let copy = artifact.path.join(COPY);
        let original = match self.name.ancestors().nth(source.iter().count()) {
            Some(directory) if directory != "" => escape::path(directory) + "/",
            _ => String::new(),
        };
        let renaming = Renaming { copy: copy.join("").to_string_lossy().into_owned(), original };
        Ok((artifact, copy.join(source), renaming))
    }
}

/// Makes a compiler's message or a stack trace name the user's files instead of their copies.
pub(super) struct Renaming {
    copy: String,
    original: String,
}

impl Renaming {
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let Renaming { copy, original } = self;
        text.replace(copy.replace(MAIN_SEPARATOR, "/"), original).replace(copy, original)
    }
}
