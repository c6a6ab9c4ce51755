//! Gives access to the contents of case files that are not separate files on disk.

use std::borrow::Cow;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, bail};
use tempfile::SpooledTempFile;

use super::zip::{Inflater, Zip};
use crate::os::{MAX_BYTES_IN_MEMORY, lock};

/// A container of case files. Each member is identified by its index.
pub enum Archive {
    Zip(Zip),
    /// The contents of the built-in cases, of the tests in a CPH file, or of a pasted case.
    InMemory(Vec<Cow<'static, [u8]>>),
    /// One member, which was read from a stream. A large one is in a file without a name, so that
    /// nothing is left behind if the judge is interrupted while it waits for the stream.
    Spooled {
        contents: Mutex<SpooledTempFile>,
        size: u64,
    },
    /// The inputs that this generator prints. A member's index is its seed, or 0 if it has none.
    Generated(PathBuf),
}

impl Archive {
    pub fn from_stream(stream: impl Read, max_bytes: u64) -> io::Result<Archive> {
        let mut contents = SpooledTempFile::new(MAX_BYTES_IN_MEMORY);
        let size = io::copy(&mut stream.take(max_bytes + 1), &mut contents)?;
        Ok(Archive::Spooled { contents: Mutex::new(contents), size })
    }

    /// A member that is larger than `max_bytes` may be cut short, but more than that is still
    /// written. `inflater` is created when it is first needed, and can be reused.
    pub fn read(
        &self,
        index: usize,
        max_bytes: u64,
        inflater: &mut Option<Inflater>,
        output: &mut impl Write,
    ) -> Result<()> {
        match self {
            Archive::Zip(zip) => {
                zip.read(index, max_bytes, inflater.get_or_insert_default(), output)
            }
            Archive::InMemory(members) => Ok(output.write_all(&members[index])?),
            Archive::Spooled { contents, .. } => {
                let mut contents = lock(contents);
                contents.rewind()?;
                Ok(io::copy(&mut *contents, output).map(drop)?)
            }
            Archive::Generated(_) => bail!("a generated input cannot be read like a file"),
        }
    }

    /// Returns the size that a member claims to have. That of a generated input is unknown, and 0.
    pub fn declared_size(&self, index: usize) -> u64 {
        match self {
            Archive::Zip(zip) => zip.declared_size(index),
            Archive::InMemory(members) => members[index].len() as u64,
            Archive::Spooled { size, .. } => *size,
            Archive::Generated(_) => 0,
        }
    }
}
