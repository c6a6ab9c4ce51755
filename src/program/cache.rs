//! The build cache, which keeps built programs so that unchanged source is not compiled again.
//!
//! The cache directory holds four kinds of entry:
//!
//! - `<hash>/` is a finished build, named by a hash of all its inputs.
//! - `<hash>` is a file that holds the outputs of a helper program.
//! - `draft-<random>/` is a temporary directory for a build that has not entered the cache.
//! - `misses-<hash>` is a file that counts the cache misses for one build. See [`count_miss`].
//!
//! The cache is only an optimisation. Whenever it cannot be used, the build goes to a temporary
//! directory instead.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::errors::{MachineError, is_machine_error};
use crate::os::files;

const HOUR_IN_SECONDS: u64 = 60 * 60;
const DAY_IN_SECONDS: u64 = 24 * HOUR_IN_SECONDS;

/// A build that has not been used for this long is deleted.
const MAX_AGE: Duration = Duration::from_secs(30 * DAY_IN_SECONDS);

/// When the cache grows past this many bytes, the least recently used builds are deleted.
const MAX_CACHE_SIZE: u64 = 1 << 30;

/// A build that was used this recently may still be running, so it stays even if the cache is full.
const MAX_AGE_WHEN_FULL: Duration = Duration::from_secs(HOUR_IN_SECONDS);

/// A temporary directory of this age must have been left by a judge that was killed, and is
/// deleted.
const MAX_TEMP_DIR_AGE: Duration = Duration::from_secs(7 * DAY_IN_SECONDS);

/// Pruning looks at every entry, so a run with thousands of builds must not do it after each one.
const PRUNE_INTERVAL: Duration = Duration::from_secs(60);

/// For a file larger than this many bytes, a checksum covers only the size and the modification
/// time. Reading the whole file would take longer than a typical run of the judge.
const MAX_HASHED_FILE_SIZE: u64 = 16 << 20;

/// The number of hexadecimal digits that [`hash_to_hex`] returns.
const HASH_LENGTH: usize = 16;

const TEMP_DIR_PREFIX: &str = "draft-";
const MISS_COUNTER_PREFIX: &str = "misses-";

/// The file in a cached build that holds the checksum of the other files. Its modification time
/// records when the build was last used.
const CHECKSUM_FILE: &str = "checksum";

/// An empty file that is in a build directory while the build runs, to notice if it is deleted.
const IN_PROGRESS_FILE: &str = ".in-progress";

/// A directory that holds a finished build.
pub struct Artifact {
    /// The path of the directory.
    pub path: PathBuf,
    /// The checksum that the directory had when the build finished.
    pub checksum: String,
    /// Set if the build is not in the cache. Dropping this field deletes the directory.
    _temp_dir: Option<TempDir>,
}

impl Artifact {
    /// Returns true if no file has been changed, added or deleted since the build finished.
    pub fn is_intact(&self) -> bool {
        directory_checksum(&self.path).is_ok_and(|current| current == self.checksum)
    }

    /// Deletes the build, so that it is built again when it is next needed.
    pub fn discard(self) {
        remove_entry(&self.path);
    }

    /// Opens the cache entry at `path` and marks it as used. Returns `None` if the entry is missing
    /// or corrupt.
    fn open_cached(path: &Path) -> Option<Artifact> {
        let checksum_path = path.join(CHECKSUM_FILE);
        let checksum = fs::read_to_string(&checksum_path).ok()?;
        if let Ok(file) = File::options().write(true).open(&checksum_path) {
            let _ = file.set_modified(SystemTime::now());
        }

        let artifact = Artifact { path: path.to_owned(), checksum, _temp_dir: None };
        artifact.is_intact().then_some(artifact)
    }

    /// Calls `build` to fill `temp_dir`, and takes ownership of the directory.
    fn build_in(temp_dir: TempDir, build: &dyn Fn(&Path) -> Result<()>) -> Result<Artifact> {
        let path = temp_dir.path().to_owned();
        let marker = path.join(IN_PROGRESS_FILE);
        fs::write(&marker, "").context("cannot write to the build directory")?;
        let result = build(&path);
        // Whatever the compiler made of that, its result cannot be trusted.
        if fs::remove_file(&marker).is_err() {
            bail!(MachineError("the build directory was deleted during the build".to_owned()));
        }
        result?;

        let checksum =
            directory_checksum(&path).context("cannot read the files that were just built")?;
        Ok(Artifact { path, checksum, _temp_dir: Some(temp_dir) })
    }
}

/// Returns the cached build for `key`. On a cache miss, calls `build` with an empty directory to
/// fill, and adds the result to the cache. The key must hold everything that affects the build.
///
/// A build enters the cache by a single rename, so another judge that is running at the same time
/// never sees a partial build.
pub fn get_or_build(key: &impl Hash, build: &dyn Fn(&Path) -> Result<()>) -> Result<Artifact> {
    get_or_build_if(key, build, &|| true)
}

/// Does the same as [`get_or_build`], but adds a new build to the cache only if `may_store` returns
/// true after it.
pub fn get_or_build_if(
    key: &impl Hash,
    build: &dyn Fn(&Path) -> Result<()>,
    may_store: &dyn Fn() -> bool,
) -> Result<Artifact> {
    let Some(cache) = cache_directory() else { return build_uncached(build) };
    let entry = cache.join(cache_key(key));
    if let Some(cached) = Artifact::open_cached(&entry) {
        return Ok(cached);
    }

    let Some(temp_dir) = create_temp_dir(&cache) else { return build_uncached(build) };
    match Artifact::build_in(temp_dir, build) {
        Ok(artifact) if may_store() => Ok(store(artifact, &cache, entry)),
        // The cache was deleted or its disk is full. The temporary directory may still work.
        Err(error) if is_machine_error(&error) => build_uncached(build),
        result => result,
    }
}

/// Moves a new build to the path `entry` in the cache, and returns the build to use. If the move
/// fails, that is the build in its temporary directory.
fn store(artifact: Artifact, cache: &Path, entry: PathBuf) -> Artifact {
    if fs::write(artifact.path.join(CHECKSUM_FILE), &artifact.checksum).is_err() {
        return artifact;
    }
    // Another judge may have stored the same build in the meantime, and may be running it.
    if let Some(existing) = Artifact::open_cached(&entry) {
        return existing;
    }

    // Anything that is still at this path is corrupt.
    remove_entry(&entry);
    if fs::rename(&artifact.path, &entry).is_err() {
        return artifact;
    }
    if is_time_to_prune() {
        prune(cache);
    }
    Artifact { path: entry, checksum: artifact.checksum, _temp_dir: None }
}

/// Returns the cached build for `inputs`, or `None` if it is missing or corrupt.
pub fn get(inputs: &impl Hash) -> Option<Artifact> {
    Artifact::open_cached(&cache_directory()?.join(cache_key(inputs)))
}

/// Returns the path of the entry for `key`, for a caller that keeps it as a single file.
pub fn file_for(key: &impl Hash) -> Option<PathBuf> {
    Some(cache_directory()?.join(cache_key(key)))
}

/// Records a cache miss for `inputs`, and returns the number of misses so far, including this one.
///
/// This lets a caller put off an expensive build until it has been needed several times.
pub fn count_miss(inputs: &impl Hash) -> Option<u64> {
    // The count is the length of the file, and each miss appends one byte.
    let path = miss_counter_path(inputs)?;
    let mut counter = File::options().create(true).append(true).open(path).ok()?;
    counter.write_all(b"|").ok()?;
    counter.stream_position().ok()
}

/// Returns true if [`count_miss`] has been called for `inputs`.
pub fn has_missed(inputs: &impl Hash) -> bool {
    miss_counter_path(inputs).is_some_and(|path| path.exists())
}

fn miss_counter_path(inputs: &impl Hash) -> Option<PathBuf> {
    Some(cache_directory()?.join(format!("{MISS_COUNTER_PREFIX}{}", cache_key(inputs))))
}

/// Calls `build` with an empty temporary directory to fill. The directory is deleted when the
/// result is dropped.
pub fn build_uncached(build: &dyn Fn(&Path) -> Result<()>) -> Result<Artifact> {
    let temp_dir = files::temp_directories()
        .into_iter()
        .filter(|directory| can_hold_builds(directory))
        .chain(cache_directory())
        .find_map(|parent| create_temp_dir(&parent))
        .ok_or_else(|| MachineError("there is nowhere to build: the cache directory and the temporary directory are full, \
             cannot be written to, or do not allow programs to run".to_owned()))?;
    Artifact::build_in(temp_dir, build)
}

/// Returns the cache directory, creating it if necessary. Returns `None` if it cannot be used.
pub fn cache_directory() -> Option<PathBuf> {
    let cache_home = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
        .or_else(files::default_cache_directory)?;
    let cache = cache_home.join("snakejudge");

    let is_usable = cache.is_absolute()
        && files::create_private_directory(&cache).is_ok()
        && can_hold_builds(&cache);
    is_usable.then_some(cache)
}

/// Returns true if programs can be built in `directory` and run from there.
fn can_hold_builds(directory: &Path) -> bool {
    // A path that contains the list separator (`:` on Unix) cannot be on Java's class path.
    let fits_in_class_path = std::env::join_paths([directory]).is_ok();
    fits_in_class_path && files::is_usable_for_builds(directory)
}

fn create_temp_dir(parent: &Path) -> Option<TempDir> {
    tempfile::Builder::new().prefix(TEMP_DIR_PREFIX).tempdir_in(parent).ok()
}

/// Returns the name of the cache entry for `inputs`. Each version of snakejudge has its own
/// entries.
fn cache_key(inputs: &impl Hash) -> String {
    hash_to_hex(&(env!("CARGO_PKG_VERSION"), inputs))
}

/// Returns a 64-bit hash of `value` in hexadecimal. The hash is not cryptographic.
pub fn hash_to_hex(value: &impl Hash) -> String {
    format!("{:0HASH_LENGTH$x}", hash_of(value))
}

pub fn hash_of(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Hashes the name, the contents and the execute permission of every file under `directory`.
fn directory_checksum(directory: &Path) -> io::Result<String> {
    let mut entry_hashes = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let path = entry.path();
        let metadata = entry.metadata()?;
        if path.ends_with(CHECKSUM_FILE) {
            continue;
        }

        let content_hash = if metadata.is_dir() {
            directory_checksum(&path)?
        } else if metadata.len() > MAX_HASHED_FILE_SIZE {
            hash_to_hex(&(metadata.len(), metadata.modified()?))
        } else if metadata.is_file() {
            let is_executable = which::which(&path).is_ok();
            hash_to_hex(&(fs::read(&path)?, is_executable))
        } else {
            // Only the name of a symbolic link or a special file is hashed.
            String::new()
        };
        entry_hashes.push(hash_to_hex(&(path.file_name(), content_hash)));
    }

    // The order of a directory listing is not stable.
    entry_hashes.sort_unstable();
    Ok(hash_to_hex(&entry_hashes))
}

/// Returns true for the first new build of this process, and then once every [`PRUNE_INTERVAL`].
fn is_time_to_prune() -> bool {
    static LAST_PRUNED: Mutex<Option<Instant>> = Mutex::new(None);
    let mut last_pruned = LAST_PRUNED.lock().unwrap_or_else(PoisonError::into_inner);
    let is_due = last_pruned.is_none_or(|time| time.elapsed() > PRUNE_INTERVAL);
    if is_due {
        *last_pruned = Some(Instant::now());
    }
    is_due
}

/// Deletes the entries that are too old, and the least recently used ones if the cache is too
/// large.
fn prune(cache: &Path) {
    let Ok(listing) = fs::read_dir(cache) else { return };
    let mut newest_first: Vec<(Duration, PathBuf)> = listing
        .flatten()
        .filter(|entry| is_cache_entry_name(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .map(|path| (time_since_last_use(&path).unwrap_or_default(), path))
        .collect();
    newest_first.sort();

    let mut kept_size = 0;
    for (age, path) in newest_first {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let size = total_size(&path);
        let max_age = if name.starts_with(TEMP_DIR_PREFIX) {
            MAX_TEMP_DIR_AGE
        } else if kept_size + size > MAX_CACHE_SIZE {
            MAX_AGE_WHEN_FULL
        } else {
            MAX_AGE
        };

        if age > max_age {
            remove_entry(&path);
        } else {
            kept_size += size;
        }
    }
}

/// Returns the age of an entry's checksum file, or of the entry itself if it has no such file.
fn time_since_last_use(entry: &Path) -> Option<Duration> {
    let metadata =
        entry.join(CHECKSUM_FILE).metadata().or_else(|_| entry.symlink_metadata()).ok()?;
    metadata.modified().ok()?.elapsed().ok()
}

/// Returns the size in bytes of a file, or of a directory and everything in it.
fn total_size(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten();
    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// Returns true if the cache could have created an entry with this name.
///
/// Users may keep their own files in a directory called `snakejudge`, and those must not be
/// deleted.
fn is_cache_entry_name(name: &str) -> bool {
    let hash = name.strip_prefix(MISS_COUNTER_PREFIX).unwrap_or(name);
    let is_hash = hash.len() == HASH_LENGTH && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash || name.starts_with(TEMP_DIR_PREFIX)
}

/// Deletes a file or a directory, ignoring any error.
fn remove_entry(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}
