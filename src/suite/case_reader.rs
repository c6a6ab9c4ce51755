//! Bounded reads.

use std::fs;
use std::io::{self, Read};
use std::ops::Range;

use anyhow::{Context, Result};

use super::limited_read::{SizeLimit, read_remainder};
use super::paths::name_to_path;
use super::unreadable::{UnreadableReason, cannot_read};
use super::zip::Inflater;
use super::{CaseFile, Suite};
use crate::os::files;
use crate::text::Diagnostic;
use crate::workers::ReadAhead;

const FIRST_READ: usize = 4096;

/// In a folder with fewer files, opening the folder costs more than it saves.
const WORTH_A_HANDLE: usize = 16;

/// Reads one file after another into the same buffer, each with one `open`, `read` and `close`.
#[derive(Default)]
pub struct CaseReader {
    /// The last folder and its handle, which spares the system a walk along the whole path.
    directory: Option<(Vec<u8>, fs::File)>,
    inflater: Option<Inflater>,
    buffer: Vec<u8>,
}

impl CaseReader {
    /// A finding fails one case. An error is a damaged archive, of which nothing can be trusted.
    pub fn read(&mut self, file: CaseFile, limit: SizeLimit) -> Result<Result<&[u8], Diagnostic>> {
        let slot = file.entry.archive_index as usize;
        match (file.obstacle(), file.directory.archive.as_deref()) {
            (Some(obstacle), _) => return Ok(Err(obstacle.to_diagnostic())),
            (None, None) => return Ok(self.read_from_disk(file, limit)),
            (None, Some(archive)) => archive
                .read(slot, limit.bytes, &mut self.inflater, &mut self.buffer)
                .with_context(|| format!("the archive is damaged at {}", file.display_name()))?,
        }
        Ok(limit.check(self.buffer.len() as u64).map(|()| &self.buffer[..]))
    }

    fn read_from_disk(&mut self, file: CaseFile, limit: SizeLimit) -> Result<&[u8], Diagnostic> {
        let mut opened = self.open(file).map_err(cannot_read)?;
        self.buffer.resize(FIRST_READ, 0);
        // The walk saw a regular file, and those give a short read only at their end.
        let length = opened.read(&mut self.buffer).map_err(cannot_read)?;
        if (1..FIRST_READ).contains(&length) {
            return Ok(&self.buffer[..length]);
        }
        self.buffer.truncate(length);
        match opened.metadata().map_err(cannot_read)? {
            now if !now.is_file() => return Err(UnreadableReason::NotRegular.to_diagnostic()),
            now => limit.check(now.len())?,
        }
        read_remainder(opened, &mut self.buffer, limit)?;
        Ok(&self.buffer)
    }

    fn open(&mut self, file: CaseFile) -> io::Result<fs::File> {
        let [directory, name] = file.name_parts();
        if file.directory.entries.len() >= WORTH_A_HANDLE {
            if self.directory.as_ref().is_none_or(|(last, _)| last != directory) {
                self.directory = files::open_directory(&name_to_path(directory))
                    .map(|handle| (directory.to_vec(), handle));
            }
            if let Some((_, handle)) = &self.directory {
                return files::open_nonblocking(Some(handle), &name_to_path(name));
            }
        }
        files::open_nonblocking(None, &file.path())
    }
}

impl ReadAhead for Suite {
    fn read_ahead(&self, items: Range<usize>) {
        let cases = items.take_while(|&index| index < self.len()).map(|index| self.case(index));
        let files = cases.flat_map(|case| [case.input(), case.output()]).flatten();
        let mut reader = CaseReader::default();
        for file in
            files.filter(|file| file.obstacle().is_none() && file.directory.archive.is_none())
        {
            files::read_ahead(|| reader.open(file), FIRST_READ as u64);
        }
    }
}
