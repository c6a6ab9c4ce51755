//! The build cache, which keeps built programs so that unchanged source is not compiled again.
//!
//! A directory `<hash>` is a finished build, and `draft-<random>` is one that has not entered the
//! cache. A file `<hash>` holds the outputs of a helper program, or counts the misses of a build.
//! Whenever the cache cannot be used, the build goes to a temporary directory instead.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::errors::{MachineError, is_machine_error};
use super::private_directory::remove;
use super::util::entries_of;
use crate::os::{files, lock, temp_directories};

const MAX_CACHE_SIZE: u64 = 1 << 30;
const MAX_AGE: Duration = Duration::from_hours(30 * 24);

/// A build that was used this recently may still be running, so it stays even if the cache is full.
const MAX_AGE_WHEN_FULL: Duration = Duration::from_hours(1);

/// A draft of this age must have been left by a judge that was killed.
const MAX_DRAFT_AGE: Duration = Duration::from_hours(7 * 24);

/// Pruning looks at every entry, so a run with thousands of builds must not do it after each one.
const PRUNE_INTERVAL: Duration = Duration::from_secs(60);

/// A larger file counts by its size and time. Reading it would take longer than a typical run.
const MAX_HASHED_FILE_SIZE: u64 = 16 << 20;

const HASH_DIGITS: usize = 16;
const DRAFT_PREFIX: &str = "draft-";

/// It holds the checksum of the other files of a build. Its time is when the build was last used.
const CHECKSUM_FILE: &str = "checksum";

/// Notes are kept with a build so that a cached build shows them too. Each ends in a zero byte.
const NOTES_FILE: &str = "notes";

/// Fills an empty directory.
pub type Build<'a> = &'a dyn Fn(&Path) -> Result<()>;

/// A directory that holds a finished build. One that is not in the cache is deleted on drop.
pub struct Artifact {
    pub path: PathBuf,
    pub checksum: u64,
    _draft: Option<TempDir>,
}

impl Artifact {
    /// Whether no file has been changed, added or deleted since the build finished.
    pub fn is_intact(&self) -> bool {
        checksum_of(&self.path).is_ok_and(|current| current == self.checksum)
    }

    pub fn discard(self) {
        let _ = remove(&self.path);
    }

    pub fn notes(&self) -> Vec<String> {
        let text = fs::read_to_string(self.path.join(NOTES_FILE)).unwrap_or_default();
        text.split_terminator('\0').map(str::to_owned).collect()
    }

    fn open(entry: &Path) -> Option<Artifact> {
        let checksum_path = entry.join(CHECKSUM_FILE);
        let checksum = u64::from_le_bytes(fs::read(&checksum_path).ok()?.try_into().ok()?);
        if let Ok(file) = File::options().write(true).open(&checksum_path) {
            let _ = file.set_modified(SystemTime::now());
        }
        Some(Artifact { path: entry.to_owned(), checksum, _draft: None })
            .filter(Artifact::is_intact)
    }

    fn build(draft: TempDir, build: Build) -> Result<Artifact> {
        let path = draft.path().to_owned();
        let marker = path.join(".in-progress");
        fs::write(&marker, "").context("cannot write to the build directory")?;
        let result = build(&path);
        // Whatever the compiler made of that, its result cannot be trusted.
        if fs::remove_file(&marker).is_err() {
            bail!(MachineError("the build directory was deleted during the build".to_owned()));
        }
        result?;
        let checksum = checksum_of(&path).context("cannot read the files that were just built")?;
        Ok(Artifact { path, checksum, _draft: Some(draft) })
    }

    /// A build enters the cache by a single rename, so another judge never sees a partial one.
    fn move_to(self, entry: PathBuf) -> Artifact {
        if fs::write(self.path.join(CHECKSUM_FILE), self.checksum.to_le_bytes()).is_err() {
            return self;
        }
        // Another judge may have stored the same build in the meantime, and may be running it.
        if let Some(existing) = Artifact::open(&entry) {
            return existing;
        }
        // Anything that is still at this path is corrupt.
        let _ = remove(&entry);
        if fs::rename(&self.path, &entry).is_err() {
            return self;
        }
        prune(&entry.with_file_name(""));
        Artifact { path: entry, checksum: self.checksum, _draft: None }
    }
}

/// Adds a note for the user to the build that is being made in `directory`.
pub fn add_note(directory: &Path, note: &str) -> Result<()> {
    Ok(write!(open_to_append(&directory.join(NOTES_FILE))?, "{note}\0")?)
}

pub fn get(key: &impl Hash) -> Option<Artifact> {
    Artifact::open(&entry_path(key)?)
}

/// The key must hold everything that affects the build.
pub fn get_or_build(key: &impl Hash, build: Build) -> Result<Artifact> {
    get_or_build_if(key, build, &|| true)
}

/// A new build enters the cache only if `may_store` returns true after it.
pub fn get_or_build_if(
    key: &impl Hash,
    build: Build,
    may_store: &dyn Fn() -> bool,
) -> Result<Artifact> {
    let Some(entry) = entry_path(key) else { return build_uncached(build) };
    if let Some(cached) = Artifact::open(&entry) {
        return Ok(cached);
    }
    let Some(draft) = entry.parent().and_then(create_draft) else { return build_uncached(build) };
    match Artifact::build(draft, build) {
        Ok(artifact) if may_store() => Ok(artifact.move_to(entry)),
        // The cache was deleted or its disk is full. The temporary directory may still work.
        Err(error) if is_machine_error(&error) => build_uncached(build),
        result => result,
    }
}

pub fn build_uncached(build: Build) -> Result<Artifact> {
    let temporary = temp_directories().into_iter().filter(|path| can_hold_builds(path));
    let Some(draft) = temporary.chain(cache_directory()).find_map(|path| create_draft(&path))
    else {
        let message = "there is nowhere to build: the cache directory and the temporary directory \
                       are full, cannot be written to, or do not allow programs to run";
        bail!(MachineError(message.to_owned()));
    };
    Artifact::build(draft, build)
}

/// Returns the number of misses so far, so that an expensive build can wait until it is worth it.
pub fn count_miss(key: &impl Hash) -> Option<u64> {
    // The count is the length of the file.
    let mut counter = open_to_append(&entry_path(&("misses", key))?).ok()?;
    counter.write_all(b"|").ok()?;
    counter.stream_position().ok()
}

pub fn has_missed(key: &impl Hash) -> bool {
    entry_path(&("misses", key)).is_some_and(|path| path.exists())
}

/// Each version of snakejudge has its own entries.
pub fn entry_path(key: &impl Hash) -> Option<PathBuf> {
    let hash = hash_of(&(env!("CARGO_PKG_VERSION"), key));
    Some(cache_directory()?.join(format!("{hash:0HASH_DIGITS$x}")))
}

/// Creates the directory if necessary. Returns `None` if it cannot be used.
pub fn cache_directory() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let home = chosen.filter(|path| path.is_absolute()).or_else(files::default_cache_directory)?;
    let cache = home.join("snakejudge");
    let is_usable = cache.is_absolute()
        && files::create_private_directory(&cache).is_ok()
        && can_hold_builds(&cache);
    is_usable.then_some(cache)
}

pub fn hash_of(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

fn can_hold_builds(directory: &Path) -> bool {
    // A path that contains the list separator (`:` on Unix) cannot be on Java's class path.
    std::env::join_paths([directory]).is_ok() && files::is_usable_for_builds(directory)
}

fn create_draft(parent: &Path) -> Option<TempDir> {
    tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(parent).ok()
}

/// Hashes the name, the contents and the execute permission of every file under `directory`.
fn checksum_of(directory: &Path) -> io::Result<u64> {
    let mut checksum = 0;
    let entries = WalkDir::new(directory).min_depth(1).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != CHECKSUM_FILE) {
        let entry = entry?;
        let metadata = entry.metadata()?;
        let contents = match metadata.len() {
            _ if !metadata.is_file() => 0,
            size if size > MAX_HASHED_FILE_SIZE => hash_of(&(size, metadata.modified()?)),
            _ => hash_of(&(fs::read(entry.path())?, which::which(entry.path()).is_ok())),
        };
        checksum = hash_of(&(checksum, entry.depth(), entry.file_name(), contents));
    }
    Ok(checksum)
}

/// Deletes the entries that are too old, and the least recently used ones if the cache is full.
fn prune(cache: &Path) {
    static LAST_PRUNED: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last_pruned = lock(&LAST_PRUNED);
    if last_pruned.is_some_and(|time| time.elapsed() < PRUNE_INTERVAL) {
        return;
    }
    *last_pruned = Some(Instant::now());
    drop(last_pruned);

    let mut newest_first: Vec<_> = entries_of(cache).into_iter().map(with_age).collect();
    newest_first.sort();
    let mut kept_size = 0;
    for (age, path) in newest_first {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_draft = name.starts_with(DRAFT_PREFIX);
        // Users may keep their own files in a directory called `snakejudge`.
        let is_hash =
            name.len() == HASH_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_draft && !is_hash {
            continue;
        }
        let files = WalkDir::new(&path).into_iter().flatten();
        let size: u64 = files.flat_map(|file| file.metadata()).map(|file| file.len()).sum();
        let max_age = if kept_size + size > MAX_CACHE_SIZE { MAX_AGE_WHEN_FULL } else { MAX_AGE };
        if age > if is_draft { MAX_DRAFT_AGE } else { max_age } {
            let _ = remove(&path);
        } else {
            kept_size += size;
        }
    }
}

fn with_age(entry: PathBuf) -> (Duration, PathBuf) {
    let metadata = entry.join(CHECKSUM_FILE).metadata().or_else(|_| entry.symlink_metadata());
    let last_use = metadata.and_then(|metadata| metadata.modified()).ok();
    (last_use.and_then(|time| time.elapsed().ok()).unwrap_or_default(), entry)
}
