//! Bounded reads.

use std::fs;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::directory::{Archive, UnreadableReason};
use super::zip::Inflater;
use super::{CaseFile, Suite, name_to_path};
use crate::os::files;
use crate::text::{Code, Diagnostic};
use crate::workers::ReadAhead;

/// The largest file that is read, and what to do about a larger one.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub bytes: u64,
    pub help: &'static str,
}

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
            (Some(obstacle), _) => return Ok(Err(blocked(obstacle))),
            (None, None) => return Ok(self.read_from_disk(file, limit)),
            (None, Some(Archive::InMemory(texts))) => texts[slot][..].clone_into(&mut self.buffer),
            (None, Some(Archive::Zip(zip))) => {
                self.buffer.clear();
                zip.read(
                    slot,
                    limit.bytes,
                    self.inflater.get_or_insert_default(),
                    &mut self.buffer,
                )
                .with_context(|| format!("the archive is damaged at {}", file.display_name()))?;
            }
        }
        Ok(if self.buffer.len() as u64 > limit.bytes {
            Err(too_large(limit))
        } else {
            Ok(&self.buffer)
        })
    }

    fn read_from_disk(&mut self, file: CaseFile, limit: SizeLimit) -> Result<&[u8], Diagnostic> {
        let mut opened = self.open(file).map_err(unreadable)?;
        self.buffer.resize(FIRST_READ, 0);
        // The walk saw a regular file, and those give a short read only at their end.
        let length = opened.read(&mut self.buffer).map_err(unreadable)?;
        if (1..FIRST_READ).contains(&length) {
            return Ok(&self.buffer[..length]);
        }
        self.buffer.truncate(length);
        match opened.metadata().map_err(unreadable)? {
            now if !now.is_file() => return Err(blocked(UnreadableReason::NotRegular)),
            now if now.len() > limit.bytes => return Err(too_large(limit)),
            _ => {}
        }
        read_rest(opened, &mut self.buffer, limit)?;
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

/// A named pipe would wait for a writer for ever. Those that a shell makes for `<(…)` have one.
pub fn open_regular(path: &Path) -> io::Result<fs::File> {
    if path.metadata()?.is_file() || path.starts_with("/dev") || path.starts_with("/proc") {
        fs::File::open(path)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// A file from a stream that may never end.
pub fn read_limited(
    stream: io::Result<impl Read>,
    limit: SizeLimit,
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    read_rest(stream.map_err(unreadable)?, &mut bytes, limit)?;
    Ok(bytes)
}

fn read_rest(stream: impl Read, bytes: &mut Vec<u8>, limit: SizeLimit) -> Result<(), Diagnostic> {
    stream.take(limit.bytes + 1 - bytes.len() as u64).read_to_end(bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit.bytes { Err(too_large(limit)) } else { Ok(()) }
}

fn too_large(SizeLimit { bytes, help }: SizeLimit) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, format!("the file is larger than {} MiB", bytes >> 20), help)
}

fn unreadable(error: io::Error) -> Diagnostic {
    Diagnostic::new(
        Code::Unreadable,
        format!("cannot be read: {error}"),
        "check that it exists and that you may read it",
    )
}

fn blocked(obstacle: UnreadableReason) -> Diagnostic {
    match obstacle {
        UnreadableReason::NotRegular => Diagnostic::new(
            Code::Unreadable,
            "not a regular file",
            "a pipe, a socket or a device cannot be a case",
        ),
        UnreadableReason::DanglingLink => Diagnostic::new(
            Code::Unreadable,
            "the link leads nowhere",
            "restore what it points to, or delete it",
        ),
        UnreadableReason::Io(kind) => unreadable(kind.into()),
    }
}
