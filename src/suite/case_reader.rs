//! Reads the files of cases, from disk or from an archive, with as few system calls as possible.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use anyhow::Context;

use super::case::CaseFile;
use super::paths::name_to_path;
use super::read::{SizeLimit, UnreadableReason, cannot_read, read_remainder};
use super::zip::Inflater;
use crate::os::{Content, ContentWriter, FileStamp, MAX_BYTES_IN_MEMORY, files};
use crate::text::Diagnostic;

/// The size of the first read of each file. A smaller file needs no second read.
const FIRST_READ_BYTES: usize = 4096;

/// In a directory with fewer files than this, opening the directory costs more than it saves.
const MIN_FILES_TO_OPEN_DIRECTORY: usize = 16;

/// Reads one file after another into the same buffer.
///
/// A small file takes one `open`, one `read` and one `close`.
#[derive(Default)]
pub struct CaseReader {
    /// The name and the handle of the directory that was used last. Opening a file relative to it
    /// saves the operating system from resolving the whole path again.
    last_directory: Option<(Vec<u8>, File)>,
    inflater: Option<Inflater>,
    buffer: Vec<u8>,
}

pub enum ReadError {
    /// This file is unreadable or too large, which fails only its own case.
    Case(Diagnostic),
    /// The file's archive is damaged, so that none of its cases can be trusted, or there is no
    /// space to unpack the file.
    Fatal(anyhow::Error),
}

impl CaseReader {
    /// Returns the contents of `file`, which stay valid until the next read. A large file is not
    /// read into memory.
    pub fn read(&mut self, file: CaseFile, limit: SizeLimit) -> Result<Content<'_>, ReadError> {
        if let Some(reason) = file.entry().unreadable {
            return Err(ReadError::Case(reason.to_diagnostic()));
        }
        let Some(archive) = file.archive() else {
            return self.read_from_disk(file, limit).map_err(ReadError::Case);
        };

        let index = file.entry().archive_index as usize;
        let content = if archive.declared_size(index) > MAX_BYTES_IN_MEMORY as u64 {
            let mut writer = ContentWriter::default();
            let result = archive.read(index, limit.bytes, &mut self.inflater, &mut writer);
            let result = result.with_context(|| format!("cannot unpack {}", file.display_name()));
            result.and_then(|()| Ok(writer.finish()?)).map_err(ReadError::Fatal)?
        } else {
            self.buffer.clear();
            let damaged = || format!("cannot read {}: the archive is damaged", file.display_name());
            let result = archive.read(index, limit.bytes, &mut self.inflater, &mut self.buffer);
            result.with_context(damaged).map_err(ReadError::Fatal)?;
            Content::from(&self.buffer[..])
        };
        limit.check(content.size()).map_err(ReadError::Case)?;
        Ok(content)
    }

    pub fn read_bytes(&mut self, file: CaseFile, limit: SizeLimit) -> Option<Cow<'_, [u8]>> {
        self.read(file, limit).ok()?.into_bytes().ok()
    }

    /// Asks the operating system to start loading `file` into its cache, without waiting for it.
    pub(super) fn prefetch(&mut self, file: CaseFile) {
        if file.entry().unreadable.is_none() && !file.is_in_archive() {
            files::read_ahead(|| self.open(file), FIRST_READ_BYTES as u64);
        }
    }

    fn read_from_disk(
        &mut self,
        file: CaseFile,
        limit: SizeLimit,
    ) -> Result<Content<'_>, Diagnostic> {
        let mut handle = self.open(file).map_err(cannot_read)?;
        self.buffer.resize(FIRST_READ_BYTES, 0);
        let length = handle.read(&mut self.buffer).map_err(cannot_read)?;
        // This was a regular file when it was listed, and such a file gives a short read only at
        // its end.
        if (1..FIRST_READ_BYTES).contains(&length) {
            return Ok(self.buffer[..length].into());
        }

        // The file is empty or large, or something else has replaced it since it was listed.
        self.buffer.truncate(length);
        let metadata = handle.metadata().map_err(cannot_read)?;
        if !metadata.is_file() {
            return Err(UnreadableReason::NotRegular.to_diagnostic());
        }
        limit.check(metadata.len())?;
        if metadata.len() > MAX_BYTES_IN_MEMORY as u64 {
            return Ok(Content::of_file(file.path(), FileStamp::from(&metadata)));
        }
        read_remainder(handle, &mut self.buffer, limit)?;
        Ok(self.buffer[..].into())
    }

    fn open(&mut self, file: CaseFile) -> io::Result<File> {
        let [directory_path, file_name] = file.name_parts();
        if file.directory.states.len() >= MIN_FILES_TO_OPEN_DIRECTORY {
            if self.last_directory.as_ref().is_none_or(|(last, _)| last != directory_path) {
                let handle = files::open_directory(&name_to_path(directory_path));
                self.last_directory = handle.map(|handle| (directory_path.to_vec(), handle));
            }
            if let Some((_, handle)) = &self.last_directory {
                return files::open_nonblocking(Some(handle), &name_to_path(file_name));
            }
        }
        files::open_nonblocking(None, &file.path())
    }
}
