//! A solution from a class. It is built and run from a private copy, so that it neither needs nor
//! harms anything of its classmates.

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use walkdir::WalkDir;

use super::cache::{self, Artifact};
use super::inputs::BuildInputs;
use super::private_directory::name_of_copy;
use super::unpacked::UnpackedArchive;
use crate::text::escape;

/// The directory inside a cache entry that holds the copy.
const COPY: &str = "submission";

/// A copy is made in memory first, because its contents are its name in the cache.
const MAX_BYTES: usize = 256 << 20;

/// One source file with an entry point, and the entry of the class that it is in.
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

impl PartialEq for Submission {
    fn eq(&self, other: &Submission) -> bool {
        self.name == other.name
    }
}

/// Gives the files in a copy their own names in a message.
pub(super) struct Renaming {
    copy: PathBuf,
    original: PathBuf,
}

impl Submission {
    /// Copies the submission together with `data_files`, which replace any of its own. Returns the
    /// copy, and the path of the source file in it.
    ///
    /// The copy is in the cache, so that it keeps its path and its build can be cached too.
    pub(super) fn copy(
        &self,
        data_files: &[PathBuf],
        inputs: &BuildInputs,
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

        let (mut contents, mut size) = (BTreeMap::new(), 0);
        for (name, original) in &originals {
            // Any other file that cannot be read matters only if the program needs it.
            let read = inputs.read(original);
            if let Some(bytes) = if name == source { Some(read?) } else { read.ok() } {
                size += bytes.len();
                ensure!(size <= MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
                contents.insert(name, bytes);
            }
        }
        let artifact = cache::get_or_build(&(&self.name, &contents), &|directory| {
            for (&name, bytes) in &contents {
                let copy = directory.join(COPY).join(name);
                fs::create_dir_all(copy.with_file_name(""))?;
                fs::write(&copy, bytes)?;
                fs::set_permissions(copy, originals[name].metadata()?.permissions())?;
            }
            Ok(())
        })?;
        let copy = artifact.path.join(COPY);
        let original =
            self.name.ancestors().nth(source.iter().count()).unwrap_or(Path::new("")).into();
        Ok((artifact, copy.join(source), Renaming { copy, original }))
    }
}

impl Renaming {
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let copy = self.copy.join("").to_string_lossy().into_owned();
        let original = if self.original.as_os_str().is_empty() {
            String::new()
        } else {
            escape::path(&self.original) + "/"
        };
        text.replace(copy.replace(MAIN_SEPARATOR, "/"), &original).replace(copy, &original)
    }
}
