//! Defines [`Content`], the bytes of an input or an output. A small one is kept in memory and a
//! large one in a file, so that the memory of the judge does not grow with the size of a case.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempDir, TempPath};

use super::file_stamp::FileStamp;
#[cfg(unix)]
use super::unix::files;
#[cfg(windows)]
use super::windows::files;

/// The size of the largest content that is read or collected into memory.
pub const MAX_BYTES_IN_MEMORY: usize = 256 << 10;

/// The number of bytes that are read or written at a time.
pub const CHUNK_BYTES: usize = 64 << 10;

/// How the names of the judge's temporary files and directories start. No solution may read another
/// one than its own.
pub const TEMPORARY_PREFIX: &str = "snakejudge-tmp-";

/// A sequence of bytes of any size.
#[derive(Clone, Debug)]
pub enum Content<'a> {
    Bytes(Cow<'a, [u8]>),
    File(Arc<LargeFile>),
}

/// A file whose bytes stay on disk.
#[derive(Debug)]
pub struct LargeFile {
    path: PathBuf,
    size: u64,
    owner: Owner,
}

#[derive(Debug)]
enum Owner {
    /// The file is one of the user's. It had this stamp when it was first opened.
    User(FileStamp),
    /// The file is a temporary one, which is deleted on drop.
    Judge { _cleanup: TempPath },
}

/// A source of bytes that can go back to read them again.
pub trait SeekableReader: Read + Seek {}

impl<T: Read + Seek> SeekableReader for T {}

impl<'a> Content<'a> {
    pub const EMPTY: Content<'static> = Content::Bytes(Cow::Borrowed(&[]));

    /// Returns the content of a file that belongs to someone else, and now has `stamp`.
    pub fn of_file(path: PathBuf, stamp: FileStamp) -> Content<'static> {
        Content::File(Arc::new(LargeFile { path, size: stamp.size(), owner: Owner::User(stamp) }))
    }

    /// Returns the content of a file that is deleted when the last copy of the result is dropped.
    pub(super) fn of_temporary_file(file: TempPath, size: u64) -> Content<'static> {
        let path = file.to_path_buf();
        Content::File(Arc::new(LargeFile { path, size, owner: Owner::Judge { _cleanup: file } }))
    }

    /// Returns the number of bytes.
    pub fn size(&self) -> u64 {
        match self {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::File(file) => file.size,
        }
    }

    /// Returns the bytes if they are in memory.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Content::Bytes(bytes) => Some(bytes),
            Content::File(_) => None,
        }
    }

    /// Returns the path of the file, if the bytes are in one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Content::Bytes(_) => None,
            Content::File(file) => Some(&file.path),
        }
    }

    /// Returns the path of the file if someone has changed or deleted it, so that what was read
    /// from it cannot be trusted.
    pub fn changed_file(&self) -> Option<&Path> {
        let Content::File(file) = self else { return None };
        let Owner::User(stamp) = file.owner else { return None };
        (FileStamp::of(&file.path) != Some(stamp)).then_some(&file.path)
    }

    /// Returns the same content without copying its bytes.
    pub fn borrowed(&self) -> Content<'_> {
        match self {
            Content::Bytes(bytes) => Content::Bytes(Cow::Borrowed(bytes)),
            Content::File(file) => Content::File(file.clone()),
        }
    }

    /// Returns a reader that starts at the first byte.
    pub fn open(&self) -> io::Result<Box<dyn SeekableReader + '_>> {
        Ok(match self {
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Content::File(file) => Box::new(File::open(&file.path)?),
        })
    }

    /// Returns all the bytes. This reads a large file into memory.
    pub fn into_bytes(self) -> io::Result<Cow<'a, [u8]>> {
        match self {
            Content::Bytes(bytes) => Ok(bytes),
            Content::File(file) => std::fs::read(&file.path).map(Cow::Owned),
        }
    }

    /// Does the same as [`Content::into_bytes`], but keeps the content.
    pub fn to_bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        self.borrowed().into_bytes()
    }

    /// Returns up to `length` bytes from the start. They are for messages, so a file that cannot be
    /// read gives none.
    pub fn prefix(&self, length: usize) -> Cow<'_, [u8]> {
        match self {
            Content::Bytes(bytes) => Cow::Borrowed(&bytes[..length.min(bytes.len())]),
            Content::File(file) => {
                let mut bytes = Vec::new();
                let _ = File::open(&file.path)
                    .and_then(|file| file.take(length as u64).read_to_end(&mut bytes));
                Cow::Owned(bytes)
            }
        }
    }

    /// Writes all the bytes to `writer`.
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

impl<'a> From<&'a [u8]> for Content<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Content::Bytes(Cow::Borrowed(bytes))
    }
}

impl From<Vec<u8>> for Content<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        Content::Bytes(Cow::Owned(bytes))
    }
}

/// Collects bytes into a [`Content`]. It moves them to a temporary file once they are many.
#[derive(Default)]
pub struct ContentWriter {
    /// The bytes so far, for as long as there is no file.
    bytes: Vec<u8>,
    file: Option<BufWriter<NamedTempFile>>,
    size: u64,
}

impl ContentWriter {
    /// Returns everything that has been written.
    pub fn finish(self) -> io::Result<Content<'static>> {
        let size = self.size;
        Ok(match self.finish_storing()? {
            Storage::Memory(bytes) => bytes.into(),
            Storage::File(path) => Content::of_temporary_file(path, size),
        })
    }

    pub(super) fn finish_storing(self) -> io::Result<Storage> {
        let Some(file) = self.file else { return Ok(Storage::Memory(self.bytes)) };
        let file = file.into_inner().map_err(|error| temporary_file_error(error.into_error()))?;
        Ok(Storage::File(file.into_temp_path()))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.size += bytes.len() as u64;
        if self.file.is_none() && self.size > MAX_BYTES_IN_MEMORY as u64 {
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

/// Where a [`ContentWriter`] has put its bytes.
pub(super) enum Storage {
    Memory(Vec<u8>),
    File(TempPath),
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

/// Creates a file in the first temporary directory that allows it.
pub(super) fn create_temporary_file() -> io::Result<NamedTempFile> {
    let mut first_error = None;
    for directory in files::temp_directories() {
        match tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(directory) {
            Ok(file) => return Ok(file),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| io::ErrorKind::NotFound.into()))
}

/// Creates a directory that no other user can enter, in the first temporary directory that allows it.
pub fn private_temp_directory() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));

    let mut result = Err(io::ErrorKind::NotFound.into());
    for parent in files::temp_directories() {
        // Some tools print a path with its links resolved, and it must still be recognised.
        let parent = if cfg!(unix) { parent.canonicalize() } else { std::path::absolute(parent) };
        result = result.or_else(|_| builder.tempdir_in(parent?));
    }
    result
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
