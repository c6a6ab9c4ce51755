//! Keeps what a helper program has printed, so that a later run need not start it.
//!
//! Each program has one file in the build cache, to which records are appended. A record is a key,
//! a length, and that many bytes of gzip, whose checksum reveals any damage.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::hash::Hash;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use walkdir::{DirEntry, WalkDir};

use super::cache::{self, hash_of};
use super::prepared::Program;
use crate::os::{Content, ContentWriter, FileStamp};
use crate::suite::{parent_directory, read_prefix};

/// A larger output is not kept, so that a few cases cannot push every build out of the cache.
const MAX_OUTPUT_BYTES: u64 = 32 << 20;

/// The number of bytes of a source file that are searched for the names of other files.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

pub struct OutputCache {
    path: PathBuf,
    /// Where the gzip data for each key starts. It has the records that existed at the start.
    offsets: HashMap<u64, u64>,
}

impl OutputCache {
    /// Returns `None` if there is no cache, or if it is not known which files the program uses.
    pub fn open(program: &Program) -> Option<OutputCache> {
        if !program.has_known_inputs {
            return None;
        }
        let path = cache::entry_path(&identity_of(program))?;
        let mut file = cache::open_to_append(&path).ok()?;
        // The age of the file decides when it is pruned.
        let _ = file.set_modified(SystemTime::now());
        let offsets =
            read_offsets(&mut file).or_else(|_| File::create(&path).map(|_| HashMap::new()));
        Some(OutputCache { offsets: offsets.ok()?, path })
    }

    pub fn get(&self, key: &impl Hash) -> Option<Content<'static>> {
        let key = hash_of(key);
        let offset = *self.offsets.get(&key)?;
        let mut file = File::open(&self.path).ok()?;
        // Another judge may have started the file afresh.
        file.seek(SeekFrom::Start(offset - 16)).ok()?;
        read_header(&mut file).ok().filter(|&(stored_key, _)| stored_key == key)?;
        let mut output = ContentWriter::default();
        io::copy(&mut GzDecoder::new(file), &mut output).ok()?;
        output.finish().ok()
    }

    pub fn insert(&self, key: &impl Hash, output: &Content) -> io::Result<()> {
        if output.size() > MAX_OUTPUT_BYTES {
            return Ok(());
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
        output.write_to(&mut encoder)?;
        let data = encoder.finish()?;
        let header = [hash_of(key), data.len() as u64].map(u64::to_le_bytes).concat();
        // A single write keeps the records of two judges apart.
        File::options().append(true).open(&self.path)?.write_all(&[header, data].concat())
    }
}

fn read_header(file: &mut File) -> io::Result<(u64, u64)> {
    let mut words = [[0; 8]; 2];
    file.read_exact(words.as_flattened_mut())?;
    Ok((u64::from_le_bytes(words[0]), u64::from_le_bytes(words[1])))
}

/// Fails if the last record is incomplete, as it is after a full disk.
fn read_offsets(file: &mut File) -> io::Result<HashMap<u64, u64>> {
    let size = file.metadata()?.len();
    let (mut offsets, mut position) = (HashMap::new(), 0);
    while position != size {
        file.seek(SeekFrom::Start(position))?;
        let (key, length) = read_header(file)?;
        offsets.insert(key, position + 16);
        position = (position + 16).saturating_add(length);
    }
    Ok(offsets)
}

/// Everything that can change what the program prints: its build or its interpreter, its modules,
/// the files of `--files`, and any other file that its source names.
fn identity_of(program: &Program) -> impl Hash {
    let in_place = program.files_read_in_place.iter().map(|file| &file.path);
    let sources: BTreeSet<&PathBuf> = program.files.iter().chain(in_place).collect();
    let named = sources.iter().flat_map(|source| files_named_in(source));
    let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
    let given = program.data_files.iter().flat_map(walk).flatten().map(DirEntry::into_path);

    // A fresh checkout has new times, so these files count by their contents.
    let files = named.chain(given).chain(sources.iter().map(PathBuf::from));
    let hashes = files.map(|path| hash_of(&(path.file_name(), read_prefix(&path, u64::MAX))));

    let (runtime, build) = (Path::new(&program.argv[0]), program.artifact.as_ref());
    let is_built = build.is_some_and(|build| runtime.starts_with(&build.path));
    let stamp = FileStamp::of(runtime).filter(|_| !is_built);
    let interpreter = stamp.map(|stamp| (runtime, stamp.size, stamp.modified));
    (build.map(|build| build.checksum), interpreter, hashes.collect::<Vec<u64>>())
}

fn files_named_in(source: &Path) -> BTreeSet<PathBuf> {
    let text = read_prefix(source, MAX_BYTES_SEARCHED);
    let quoted = text.split(|byte| b"\"'`\n".contains(byte)).flat_map(|piece| piece.to_str());
    // A path may be joined to the directory of the source, as in `HERE + "/table.txt"`.
    let names: BTreeSet<&str> =
        quoted.flat_map(|name| [name, name.trim_start_matches('/')]).collect();
    let directory = parent_directory(source);
    names.into_iter().map(|name| directory.join(name)).filter(|path| path.is_file()).collect()
}
