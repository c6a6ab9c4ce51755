//! Built programs, each in a folder named by a hash of all that went into it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::os::files;

/// A build that has not been used for this long is deleted.
const SHELF_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Beyond this many bytes, so are those that have been unused longest, unless they may be running.
const SIZE: u64 = 1 << 30;
const IN_USE: Duration = Duration::from_secs(60 * 60);

/// A larger file is known by its size and its time, as reading it would take longer than a run.
const LARGEST_READ: u64 = 16 << 20;

/// A draft of this age was left by a judge that was killed.
const DRAFT_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const DRAFT: &str = "draft-";
const WISHES: &str = "wishes-";

/// The file in an entry that holds the [`checksum`] of all the others.
const SEAL: &str = "checksum";

/// A folder with a finished build in it.
pub struct Artifact {
    pub path: PathBuf,
    pub checksum: String,
    /// A build that the cache did not take is deleted when this is dropped.
    _draft: Option<TempDir>,
}

impl Artifact {
    /// Whether its files are still those that were built.
    pub fn is_intact(&self) -> bool {
        checksum(&self.path).is_ok_and(|now| now == self.checksum)
    }

    pub fn discard(self) {
        remove(&self.path);
    }

    fn cached(path: &Path) -> Option<Artifact> {
        let checksum = fs::read_to_string(path.join(SEAL)).ok()?;
        let seal = File::options().write(true).open(path.join(SEAL));
        let _ = seal.and_then(|seal| seal.set_modified(SystemTime::now()));
        Some(Artifact { path: path.to_owned(), checksum, _draft: None }).filter(Artifact::is_intact)
    }

    fn drafted(draft: TempDir, build: impl Fn(&Path) -> Result<()>) -> Result<Artifact> {
        let path = draft.path().to_owned();
        build(&path)?;
        let checksum = checksum(&path).context("the build has vanished")?;
        Ok(Artifact { path, checksum, _draft: Some(draft) })
    }
}

/// The build for `inputs`, made by `build` in an empty folder unless the cache has it whole.
/// Inputs of `None` mean that not all of them are known, and then the cache is not used.
///
/// A build enters the cache by one rename, so two runs at once never see half of one.
pub fn get_or_build<K: Hash>(
    inputs: impl Fn() -> Result<Option<K>>,
    build: impl Fn(&Path) -> Result<()>,
) -> Result<Artifact> {
    let Some(cache) = directory() else { return build_uncached(build) };
    let key = || anyhow::Ok(inputs()?.as_ref().map(name_for));
    let Some(before) = key()? else { return build_uncached(build) };
    let entry = cache.join(&before);
    if let Some(artifact) = Artifact::cached(&entry) {
        return Ok(artifact);
    }

    let Some(draft) = draft_in(&cache) else { return build_uncached(build) };
    let artifact = Artifact::drafted(draft, build)?;
    // If it was edited during the build, it is not known which version this is.
    if key()? != Some(before) || fs::write(artifact.path.join(SEAL), &artifact.checksum).is_err() {
        return Ok(artifact);
    }
    if let Some(theirs) = Artifact::cached(&entry) {
        return Ok(theirs);
    }
    remove(&entry);
    if fs::rename(&artifact.path, &entry).is_err() {
        return Ok(artifact);
    }
    prune(&cache);
    Ok(Artifact { path: entry, checksum: artifact.checksum, _draft: None })
}

/// The build for `inputs`, if the cache has it whole.
pub fn get(inputs: &impl Hash) -> Option<Artifact> {
    Artifact::cached(&directory()?.join(name_for(inputs)))
}

/// How often the build for `inputs` has been wished for, this time included.
pub fn count_miss(inputs: &impl Hash) -> Option<u64> {
    let path = directory()?.join(format!("{WISHES}{}", name_for(inputs)));
    let mut tally = File::options().create(true).append(true).open(path).ok()?;
    tally.write_all(b"|").and_then(|()| tally.stream_position()).ok()
}

/// A build in a temporary folder.
pub fn build_uncached(build: impl Fn(&Path) -> Result<()>) -> Result<Artifact> {
    let places = files::temp_directories().into_iter();
    let draft =
        places.filter(|place| is_fit(place)).chain(directory()).find_map(|at| draft_in(&at));
    let cause = "neither the cache nor the temporary folder has room and lets programs run";
    Artifact::drafted(draft.context(cause)?, build)
}

fn directory() -> Option<PathBuf> {
    let configured =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = configured.or_else(files::cache_home)?.join("snakejudge");
    (cache.is_absolute() && files::create_private_directory(&cache).is_ok() && is_fit(&cache))
        .then_some(cache)
}

/// A path with `:` in it cannot be part of Java's class path.
fn is_fit(place: &Path) -> bool {
    std::env::join_paths([place]).is_ok() && files::can_hold_programs(place)
}

fn draft_in(place: &Path) -> Option<TempDir> {
    tempfile::Builder::new().prefix(DRAFT).tempdir_in(place).ok()
}

fn name_for(inputs: &impl Hash) -> String {
    hash_to_hex(&(env!("CARGO_PKG_VERSION"), inputs))
}

pub fn hash_to_hex(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Of the name, the permissions and the contents of everything in a folder.
fn checksum(directory: &Path) -> io::Result<String> {
    let mut sums = Vec::new();
    for entry in fs::read_dir(directory)? {
        let (path, kind) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
        let contents = match () {
            () if path.ends_with(SEAL) => continue,
            () if kind.is_dir() => checksum(&path)?,
            () if kind.len() > LARGEST_READ => hash_to_hex(&(kind.len(), kind.modified()?)),
            () if kind.is_file() => hash_to_hex(&(fs::read(&path)?, which::which(&path).is_ok())),
            () => String::new(),
        };
        sums.push(hash_to_hex(&(path.file_name(), contents)));
    }
    sums.sort_unstable();
    Ok(hash_to_hex(&sums))
}

fn prune(cache: &Path) {
    let age = |path: &Path| {
        let used = path.join(SEAL).metadata().or_else(|_| path.symlink_metadata());
        used.and_then(|used| used.modified()).ok().and_then(|time| time.elapsed().ok())
    };
    let entries = fs::read_dir(cache).into_iter().flatten().flatten();
    let entries =
        entries.filter(|entry| is_ours(&entry.file_name().to_string_lossy())).map(|it| it.path());
    let mut entries: Vec<_> = entries.map(|path| (age(&path).unwrap_or_default(), path)).collect();
    entries.sort();
    let mut size = 0;
    for (age, path) in entries {
        let files = WalkDir::new(&path).into_iter().flatten();
        let own: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
        let life = match path.file_name().unwrap_or_default().as_encoded_bytes() {
            name if name.starts_with(DRAFT.as_bytes()) => DRAFT_LIFE,
            _ if size + own > SIZE => IN_USE,
            _ => SHELF_LIFE,
        };
        if age > life { remove(&path) } else { size += own }
    }
}

/// People keep other things in a folder that has the program's name.
fn is_ours(name: &str) -> bool {
    let hash = name.strip_prefix(WISHES).unwrap_or(name);
    name.starts_with(DRAFT)
        || (hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn remove(entry: &Path) {
    let _ = fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry));
}
