//! Gives access to the contents of case files that are not separate files on disk.

use std::borrow::Cow;
use std::path::PathBuf;

use std::io::Write;

use anyhow::{Result, bail};

use super::zip::{Inflater, Zip};
use crate::os::MAX_BYTES_IN_MEMORY;

/// A container of case files. Each member is identified by its index.
pub enum Archive {
    Zip(Zip),
    /// The contents of the built-in cases, of the tests in a CPH file, or of standard input.
    InMemory(Vec<Cow<'static, [u8]>>),
    /// The inputs that this generator prints. A member's index is its seed, or 0 if it has none.
    Generated(PathBuf),
}

impl Archive {
    /// Replaces the contents of `buffer` with those of a member. Fails if the archive is damaged.
    ///
    /// A member that is larger than `max_bytes` may be cut short, but `buffer` is then still longer
    /// than `max_bytes`. `inflater` is created when it is first needed, and can be reused.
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
            Archive::Generated(_) => bail!("a generated input cannot be read like a file"),
        }
    }

    /// Returns true if the member at `index` claims to be too large to keep in memory.
    pub fn is_large(&self, index: usize) -> bool {
        matches!(self, Archive::Zip(zip) if zip.declared_size(index) > MAX_BYTES_IN_MEMORY as u64)
    }
}
