//! Zip archives, read in place by any number of threads. No size or count in one is believed.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use flate2::{Decompress, FlushDecompress, Status};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use super::file_kind::{is_hidden, is_non_case_file};
use super::limited_read::open_regular;
use super::unreadable::UnreadableReason;
use crate::text::{Encoding, decode, escape};

const MOST_ENTRIES: usize = 2_000_000;
const LONGEST_NAME: usize = 1024;
const MOST_NAME_BYTES: usize = 256 << 20;

/// The bytes that an entry takes in the archive at least, besides its data.
const HEADER: u64 = 30;

pub struct Zip {
    archive: ZipArchive<FileReader>,
    entries: Vec<Stored>,
}

struct Stored {
    place: ZipArchiveEntryWayfinder,
    checksum: u32,
    is_deflated: bool,
}

/// A file of an archive. Its index in the list is its slot.
pub struct ArchiveMember {
    pub name: Vec<u8>,
    pub obstacle: Option<UnreadableReason>,
}

/// What a thread keeps from one entry to the next.
pub struct Inflater {
    state: Decompress,
    chunk: Vec<u8>,
}

impl Default for Inflater {
    fn default() -> Inflater {
        Inflater { state: Decompress::new(false), chunk: vec![0; 32 << 10] }
    }
}

impl Zip {
    pub fn open(path: &Path) -> Result<(Zip, Vec<ArchiveMember>)> {
        const DAMAGED: &str = "it is damaged, or is no zip archive";
        let mut buffer = vec![0; 1 << 18];
        let archive = ZipArchive::from_file(open_regular(path)?, &mut buffer).context(DAMAGED)?;
        let (mut entries, mut members) = (Vec::new(), Vec::new());
        let (mut count, mut name_bytes, mut data_bytes) = (0, 0, 0_u64);
        let mut records = archive.entries(&mut buffer);
        while let Some(record) = records.next_entry().context(DAMAGED)? {
            let raw = record.file_path();
            (count, name_bytes) = (count + 1, name_bytes + raw.as_ref().len());
            ensure!(count <= MOST_ENTRIES, "it has over {MOST_ENTRIES} entries");
            ensure!(raw.as_ref().len() <= LONGEST_NAME, "a name has over {LONGEST_NAME} bytes");
            ensure!(name_bytes <= MOST_NAME_BYTES, "its names take over 256 MiB");
            // Entries that share their data make a small archive endless.
            data_bytes =
                data_bytes.saturating_add(record.compressed_size_hint()).saturating_add(HEADER);
            ensure!(data_bytes <= archive.directory_offset(), "it is damaged: its entries overlap");

            let Some(name) = tidy(raw.as_ref()) else { continue };
            let method = record.compression_method();
            let is_deflated = method == CompressionMethod::DEFLATE;
            if record.flags().is_encrypted() {
                bail!("{} is encrypted; unpack the archive first", escape::name(&name));
            } else if !is_deflated && method != CompressionMethod::STORE && !is_non_case_file(&name)
            {
                bail!("{} is packed with {method}; unpack the archive first", escape::name(&name));
            }
            let obstacle = record.mode().is_symlink().then_some(UnreadableReason::NotRegular);
            entries.push(Stored {
                place: record.wayfinder(),
                checksum: record.crc32(),
                is_deflated,
            });
            members.push(ArchiveMember { name, obstacle });
        }
        // Old tools let the count wrap around at 65,536.
        ensure!(
            count as u16 == archive.entries_hint() as u16,
            "it is damaged: entries are missing"
        );
        let mut names = HashSet::with_capacity(members.len());
        if let Some(again) = members.iter().find(|member| !names.insert(&member.name)) {
            bail!("it holds {} twice", escape::name(&again.name));
        }
        Ok((Zip { archive, entries }, members))
    }

    /// Puts an entry's bytes in `into`, or more than `limit` of them if it is larger.
    pub fn read(
        &self,
        slot: usize,
        limit: u64,
        inflater: &mut Inflater,
        into: &mut Vec<u8>,
    ) -> Result<()> {
        let Stored { place, checksum, is_deflated } = self.entries[slot];
        let entry = self.archive.get_entry(place)?;
        if is_deflated {
            inflater.inflate(entry.reader(), limit, into)?;
        } else {
            entry.reader().take(limit + 1).read_to_end(into)?;
        }
        let is_whole = || {
            into.len() as u64 == place.uncompressed_size_hint() && rawzip::crc32(into) == checksum
        };
        ensure!(into.len() as u64 > limit || is_whole(), "its size or its checksum is wrong");
        Ok(())
    }
}

impl Inflater {
    fn inflate(&mut self, mut data: impl Read, limit: u64, into: &mut Vec<u8>) -> Result<()> {
        let (state, mut unread) = (&mut self.state, 0..0);
        state.reset(false);
        while into.len() as u64 <= limit {
            if unread.is_empty() {
                unread = 0..data.read(&mut self.chunk)?;
            }
            into.reserve(4096);
            let before = (state.total_in(), into.len());
            let status =
                state.decompress_vec(&self.chunk[unread.clone()], into, FlushDecompress::None)?;
            if status == Status::StreamEnd {
                break;
            }
            ensure!((state.total_in(), into.len()) != before, "its data ends early");
            unread.start += (state.total_in() - before.0) as usize;
        }
        Ok(())
    }
}

/// A name in UTF-8 with `/`, which cannot lead out of a folder. Folders and junk have none.
fn tidy(raw: &[u8]) -> Option<Vec<u8>> {
    let name = match decode(raw) {
        (text, Encoding::Cp949) => text.into_owned().into_bytes().into(),
        _ => std::borrow::Cow::Borrowed(raw),
    };
    let is_separator = |byte: &u8| matches!(byte, b'/' | b'\\');
    let mut tidy = Vec::with_capacity(name.len());
    for part in name.split(is_separator).filter(|part| !matches!(*part, b"" | b".")) {
        if !tidy.is_empty() {
            tidy.push(b'/');
        }
        match part {
            b".." => tidy.extend(b"__"),
            _ if is_hidden(part) => return None,
            [_, b':', ..] => tidy.extend(part.replacen(":", "_", 1)),
            _ => tidy.extend(part),
        }
    }
    (!tidy.is_empty() && !name.last().is_some_and(is_separator)).then_some(tidy)
}
