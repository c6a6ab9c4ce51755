//! Temporary storage for text that is produced early but must be written late.

use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

/// A larger spool moves to a temporary file.
const MAX_BYTES_IN_MEMORY: usize = 1 << 20;

pub type Spool = BufWriter<SpooledTempFile>;

pub fn new_spool() -> Spool {
    BufWriter::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY))
}

pub fn copy_spool(spool: Spool, destination: &mut dyn Write) -> io::Result<()> {
    let mut file = spool.into_inner()?;
    file.rewind()?;
    io::copy(&mut file, destination)?;
    Ok(())
}
