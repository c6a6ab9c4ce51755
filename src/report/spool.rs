//! Provides temporary storage for text that is produced early but must be written late.

use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

/// The size in bytes above which a spool moves from memory to a temporary file.
const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

/// A write buffer that starts in memory and moves to a temporary file when it grows large.
pub type Spool = BufWriter<SpooledTempFile>;

/// Creates an empty spool.
pub fn new_spool() -> Spool {
    BufWriter::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY))
}

/// Copies everything that was written to `spool` to `destination`.
pub fn copy_spool(spool: Spool, destination: &mut impl Write) -> io::Result<()> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    io::copy(&mut file, destination)?;
    Ok(())
}
