//! Defines [`Content`], the bytes of an input or an output. A small one is kept in memory and a
//! large one in a file, so that the memory of the judge does not grow with the size of a case.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempDir, TempPath};

use super::file_stamp::FileStamp;

pub const MAX_BYTES_IN_MEMORY: usize = 256 << 10;

pub const CHUNK_BYTES: usize = 64 << 10;

/// How the names of the judge's temporary files and directories start. No solution may read another
/// one than its own.
pub const TEMPORARY_PREFIX: &str = "snakejudge-tmp-";

#[derive(Clone, Debug)]
pub enum Content<'a> {
    Bytes(Cow<'a, [u8]>),
    File(Arc<LargeFile>),
}

#[derive(Debug)]
pub struct LargeFile {
    path: PathBuf,
    size: u64,
    /// For one of the user's files, the stamp that it had when it was first opened.
    stamp: Option<FileStamp>,
    /// For a temporary file, what deletes it.
    #[cfg_attr(windows, expect(dead_code, reason = "It is only dropped."))]
    cleanup: Option<TempPath>,
}

pub trait SeekableReader: Read + Seek {}

impl<T: Read + Seek> SeekableReader for T {}

impl<'a> Content<'a> {
    pub const EMPTY: Content<'static> = Content::Bytes(Cow::Borrowed(&[]));

    /// The file belongs to someone else, and now has `stamp`.
    pub fn of_file(path: PathBuf, stamp: FileStamp) -> Content<'static> {
        let size = stamp.size;
        Content::File(Arc::new(LargeFile { path, size, stamp: Some(stamp), cleanup: None }))
    }

    /// The file is deleted when the last copy of the result is dropped.
    pub(super) fn of_temporary_file(file: TempPath) -> io::Result<Content<'static>> {
        let (path, size) = (file.to_path_buf(), file.metadata()?.len());
        Ok(Content::File(Arc::new(LargeFile { path, size, stamp: None, cleanup: Some(file) })))
    }

    /// Leaves a temporary file for another process to delete.
    #[cfg(unix)]
    pub(super) fn keep_file(self) {
        if let Content::File(file) = self
            && let Some(mut cleanup) = Arc::into_inner(file).and_then(|file| file.cleanup)
        {
            cleanup.disable_cleanup(true);
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::File(file) => file.size,
        }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        let Content::Bytes(bytes) = self else { return None };
        Some(bytes)
    }

    pub fn path(&self) -> Option<&Path> {
        let Content::File(file) = self else { return None };
        Some(&file.path)
    }

    /// Returns the path of the file if someone has changed or deleted it, so that what was read
    /// from it cannot be trusted.
    pub fn changed_file(&self) -> Option<&Path> {
        let Content::File(file) = self else { return None };
        let stamp = file.stamp?;
        (FileStamp::of(&file.path) != Some(stamp)).then_some(&file.path)
    }

    pub fn borrowed(&self) -> Content<'_> {
        match self {
            Content::Bytes(bytes) => Content::Bytes(Cow::Borrowed(bytes)),
            Content::File(file) => Content::File(file.clone()),
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn SeekableReader + '_>> {
        Ok(match self {
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Content::File(file) => Box::new(File::open(&file.path)?),
        })
    }

    /// This reads a large file into memory.
    pub fn into_bytes(self) -> io::Result<Cow<'a, [u8]>> {
        match self {
            Content::Bytes(bytes) => Ok(bytes),
            Content::File(file) => std::fs::read(&file.path).map(Cow::Owned),
        }
    }

    pub fn to_bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        self.borrowed().into_bytes()
    }

    /// The bytes are for messages, so a file that cannot be read gives none.
    pub fn prefix(&self, length: usize) -> Cow<'_, [u8]> {
        if let Content::Bytes(bytes) = self {
            return Cow::Borrowed(&bytes[..length.min(bytes.len())]);
        }
        let mut bytes = Vec::new();
        let _ = self.open().and_then(|file| file.take(length as u64).read_to_end(&mut bytes));
        Cow::Owned(bytes)
    }

    pub fn write_to(&self, writer: &mut impl Write) -> io::Result<()> {
        match self {
            Content::Bytes(bytes) => writer.write_all(bytes),
            Content::File(file) => io::copy(&mut File::open(&file.path)?, writer).map(drop),
        }
    }
}

impl Default for Content<'_> {
    fn default() -> Self {
        Content::EMPTY
    }
}

impl<'a, T: Into<Cow<'a, [u8]>>> From<T> for Content<'a> {
    fn from(bytes: T) -> Self {
        Content::Bytes(bytes.into())
    }
}

/// Collects bytes into a [`Content`]. It moves them to a temporary file once they are many.
#[derive(Default)]
pub struct ContentWriter {
    bytes: Vec<u8>,
    file: Option<BufWriter<NamedTempFile>>,
}

impl ContentWriter {
    pub fn finish(self) -> io::Result<Content<'static>> {
        let Some(file) = self.file else { return Ok(self.bytes.into()) };
        let file = file.into_inner().map_err(|error| temporary_file_error(error.into_error()))?;
        Content::of_temporary_file(file.into_temp_path())
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.file.is_none() && self.bytes.len() + bytes.len() > MAX_BYTES_IN_MEMORY {
            let mut file = BufWriter::with_capacity(CHUNK_BYTES, create_temporary_file()?);
            file.write_all(&std::mem::take(&mut self.bytes))?;
            self.file = Some(file);
        }
        match &mut self.file {
            Some(file) => file.write_all(bytes),
            None => self.bytes.write_all(bytes),
        }
    }
}

impl Write for ContentWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(bytes).map_err(temporary_file_error)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn create_temporary_file() -> io::Result<NamedTempFile> {
    in_a_temp_directory(|parent| NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, parent))
}

pub fn private_temp_directory() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));

    in_a_temp_directory(|parent| {
        // Some tools print a path with its links resolved, and it must still be recognised.
        let parent = if cfg!(unix) { parent.canonicalize() } else { std::path::absolute(parent) };
        builder.tempdir_in(parent?)
    })
}

/// The preferred directory comes first.
pub fn temp_directories() -> Vec<PathBuf> {
    let fallbacks = ["/tmp".into(), "/var/tmp".into()].into_iter().filter(|_| cfg!(unix));
    [std::env::temp_dir()].into_iter().chain(fallbacks).collect()
}

/// Tries each temporary directory in turn. If all fail, the error is that of the preferred one.
fn in_a_temp_directory<T>(create: impl Fn(PathBuf) -> io::Result<T>) -> io::Result<T> {
    let mut attempts = temp_directories().into_iter().map(create);
    let first = attempts.next().ok_or(io::ErrorKind::NotFound)?;
    first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))
}

fn temporary_file_error(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot store a large text in a temporary file: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_content_goes_to_a_file_which_is_deleted_with_it() {
        for size in [0, MAX_BYTES_IN_MEMORY, MAX_BYTES_IN_MEMORY + 1, 3 * MAX_BYTES_IN_MEMORY] {
            let bytes: Vec<u8> = (0..size).map(|index| (index % 251) as u8).collect();
            let mut writer = ContentWriter::default();
            for chunk in bytes.chunks(5000) {
                writer.write_all(chunk).unwrap();
            }
            let content = writer.finish().unwrap();

            assert_eq!(*content.to_bytes().unwrap(), bytes);
            assert_eq!(content.size(), size as u64);
            assert_eq!(*content.prefix(7), bytes[..size.min(7)]);
            let path = content.path().map(Path::to_owned);
            assert_eq!(path.is_some(), size > MAX_BYTES_IN_MEMORY);
            drop(content);
            assert!(!path.is_some_and(|path| path.exists()));
        }
    }
}
