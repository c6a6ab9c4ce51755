//! Reads zip archives without unpacking them, from any number of threads at once.
//!
//! An archive may be damaged or malicious, so no size or count that it declares is trusted.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use flate2::{CrcWriter, Decompress, FlushDecompress, Status};
use rawzip::extra_fields::{ExtraFieldId, ExtraFields};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use super::file_kind::{is_hidden, is_non_case_file};
use super::paths::percent_encode_invalid;
use super::read::{UnreadableReason, open_regular};
use crate::text::escape;

const MAX_ENTRIES: usize = 2_000_000;
const MAX_NAME_LENGTH: usize = 1024;

const LOCAL_HEADER_BYTES: u64 = 30;

const CENTRAL_DIRECTORY_BUFFER_BYTES: usize = 256 << 10;

/// The most bytes that one step of decompression reads or produces.
const CHUNK_BYTES: usize = 32 << 10;

pub struct Zip {
    archive: ZipArchive<FileReader>,
    /// The entries of the members that [`Zip::open`] returned, in the same order.
    entries: Vec<ZipEntry>,
    /// The visible directories that have entries of their own.
    pub directories: Vec<Vec<u8>>,
    /// True if the name of a member was not UTF-8, and so had to be percent-encoded.
    pub has_undecodable_names: bool,
}

struct ZipEntry {
    location: ZipArchiveEntryWayfinder,
    crc32: u32,
    is_deflated: bool,
}

/// A file in an archive. Its position in the list of members is the index to read it by.
pub struct ArchiveMember {
    /// The path inside the archive, with `/` as the separator.
    pub name: Vec<u8>,
    pub unreadable: Option<UnreadableReason>,
}

impl Zip {
    /// Opens an archive and lists its files, except hidden ones.
    pub fn open(path: &Path) -> Result<(Zip, Vec<ArchiveMember>)> {
        const DAMAGED: &str = "it is damaged, or is not a zip archive";
        let mut buffer = vec![0; CENTRAL_DIRECTORY_BUFFER_BYTES];
        let archive = ZipArchive::from_file(open_regular(path)?, &mut buffer).context(DAMAGED)?;

        let mut entries = Vec::new();
        let mut members = Vec::new();
        let mut directories = Vec::new();
        let (mut count, mut name_bytes, mut data_bytes) = (0, 0, 0_u64);
        let mut has_undecodable_names = false;
        let mut records = archive.entries(&mut buffer);
        while let Some(record) = records.next_entry().context(DAMAGED)? {
            let header_name = record.file_path();
            let raw_name = unicode_name(header_name.as_ref(), record.extra_fields())
                .unwrap_or(header_name.as_ref());
            count += 1;
            name_bytes += raw_name.len();
            ensure!(count <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries");
            ensure!(
                raw_name.len() <= MAX_NAME_LENGTH,
                "a file name in it is longer than {MAX_NAME_LENGTH} bytes"
            );
            ensure!(name_bytes <= 256 << 20, "the file names in it add up to more than 256 MiB");

            // All data comes before the central directory. More than fits there means that entries
            // share their data, which is how a zip bomb expands a small file almost without end.
            data_bytes =
                (data_bytes + LOCAL_HEADER_BYTES).saturating_add(record.compressed_size_hint());
            ensure!(data_bytes <= archive.directory_offset(), "it is damaged: its entries overlap");

            let Some(name) = sanitize_member_name(raw_name) else { continue };
            if raw_name.last().is_some_and(is_separator) {
                directories.push(name);
                continue;
            }
            has_undecodable_names |= !raw_name.is_utf8();
            if record.flags().is_encrypted() {
                bail!("{} is encrypted; unpack the archive first", escape::name(&name));
            }
            let method = record.compression_method();
            let is_deflated = method == CompressionMethod::DEFLATE;
            ensure!(
                is_deflated || method == CompressionMethod::STORE || is_non_case_file(&name),
                "{} uses the unsupported compression method {method}; unpack the archive first",
                escape::name(&name)
            );

            let (location, crc32) = (record.wayfinder(), record.crc32());
            entries.push(ZipEntry { location, crc32, is_deflated });
            let unreadable = record.mode().is_symlink().then_some(UnreadableReason::NotRegular);
            members.push(ArchiveMember { name, unreadable });
        }

        // Old tools let the declared count wrap around at 65,536, so only 16 bits are compared.
        ensure!(
            count as u16 == archive.entries_hint() as u16,
            "it is damaged: some entries are missing"
        );
        let mut names = HashSet::with_capacity(members.len());
        if let Some(repeated) = members.iter().find(|member| !names.insert(&member.name)) {
            bail!("it contains {} twice", escape::name(&repeated.name));
        }
        Ok((Zip { archive, entries, directories, has_undecodable_names }, members))
    }

    /// Writes a member to `output`, and verifies its size and checksum.
    ///
    /// Reading stops early, without verification, once more than `max_bytes` have been written.
    pub fn read(
        &self,
        index: usize,
        max_bytes: u64,
        inflater: &mut Inflater,
        output: &mut impl Write,
    ) -> Result<()> {
        let ZipEntry { location, crc32, is_deflated } = self.entries[index];
        let entry = self.archive.get_entry(location)?;
        let mut output = CrcWriter::new(output);
        let size = if is_deflated {
            inflater.inflate(entry.reader(), max_bytes, &mut output)?
        } else {
            io::copy(&mut entry.reader().take(max_bytes + 1), &mut output)?
        };
        let is_intact = size == location.uncompressed_size_hint() && output.crc().sum() == crc32;
        ensure!(is_intact || size > max_bytes, "the file has the wrong size or checksum");
        Ok(())
    }

    pub fn declared_size(&self, index: usize) -> u64 {
        self.entries[index].location.uncompressed_size_hint()
    }
}

/// A DEFLATE decompressor and its buffers, which a thread reuses from one member to the next.
pub struct Inflater {
    decompressor: Decompress,
    chunk: Vec<u8>,
    decompressed: Vec<u8>,
}

impl Default for Inflater {
    fn default() -> Inflater {
        let (chunk, decompressed) = (vec![0; CHUNK_BYTES], vec![0; CHUNK_BYTES]);
        Inflater { decompressor: Decompress::new(false), chunk, decompressed }
    }
}

impl Inflater {
    /// Decompresses into `output` until the data ends or is longer than `max_bytes`. Returns the
    /// number of bytes written.
    fn inflate(
        &mut self,
        mut compressed: impl Read,
        max_bytes: u64,
        output: &mut impl Write,
    ) -> Result<u64> {
        let Inflater { decompressor, chunk, decompressed } = self;
        decompressor.reset(false);

        // The part of `chunk` that has been read but not yet decompressed.
        let mut pending = 0..0;
        while decompressor.total_out() <= max_bytes {
            if pending.is_empty() {
                pending = 0..compressed.read(chunk)?;
            }
            let before = (decompressor.total_in(), decompressor.total_out());
            let input = &chunk[pending.clone()];
            let status = decompressor.decompress(input, decompressed, FlushDecompress::None)?;
            let consumed = (decompressor.total_in() - before.0) as usize;
            let produced = (decompressor.total_out() - before.1) as usize;
            output.write_all(&decompressed[..produced])?;
            if status == Status::StreamEnd {
                break;
            }

            ensure!(consumed > 0 || produced > 0, "the compressed data is incomplete");
            pending.start += consumed;
        }
        Ok(decompressor.total_out())
    }
}

/// Returns the UTF-8 name from an entry's Unicode path field, if it has one that is valid.
///
/// The field holds the checksum of `header_name`. If that does not match, the entry was renamed by
/// a tool that does not know the field, and the name in the field is out of date.
fn unicode_name<'a>(header_name: &[u8], mut fields: ExtraFields<'a>) -> Option<&'a [u8]> {
    const VERSION: u8 = 1;

    let (_, field) = fields.find(|&(id, _)| id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)?;
    let (checksum, name) = field.strip_prefix(&[VERSION])?.split_first_chunk()?;
    let is_current = u32::from_le_bytes(*checksum) == rawzip::crc32(header_name);
    (is_current && !name.is_empty() && name.is_utf8()).then_some(name)
}

/// Converts an entry's name to a relative path with `/` that cannot lead outside its directory.
///
/// Returns `None` for an empty path, and for one that has a hidden component.
fn sanitize_member_name(raw_name: &[u8]) -> Option<Vec<u8>> {
    let name = percent_encode_invalid(raw_name);
    let mut sanitized = Vec::with_capacity(name.len());
    for component in name.as_bytes().split(is_separator).filter(|part| !matches!(*part, b"" | b"."))
    {
        if !sanitized.is_empty() {
            sanitized.push(b'/');
        }
        match component {
            b".." => sanitized.extend(b"__"),
            _ if is_hidden(component) => return None,
            // This would be a drive letter on Windows, such as `C:`.
            [_, b':', ..] => sanitized.extend(component.replacen(":", "_", 1)),
            _ => sanitized.extend(component),
        }
    }

    if sanitized.is_empty() { None } else { Some(sanitized) }
}

fn is_separator(byte: &u8) -> bool {
    matches!(byte, b'/' | b'\\')
}
