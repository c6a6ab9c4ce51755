//! Built programs, each in a folder named by a hash of all that went into it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::os::files;

/// A build that has not been used for this long is deleted.
const SHELF_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A draft of this age was left by a judge that was killed.
const DRAFT_LIFE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const DRAFT: &str = "draft-";

/// The file in an entry that holds the [`checksum`] of all the others.
const SEAL: &str = "checksum";

/// A folder with a finished build in it.
pub struct Built {
    pub path: PathBuf,
    checksum: String,
    /// A build that the cache did not take is deleted when this is dropped.
    _draft: Option<TempDir>,
}

impl Built {
    /// Whether its files are still those that were built.
    pub fn is_intact(&self) -> bool {
        checksum(&self.path).is_ok_and(|now| now == self.checksum)
    }

    fn cached(path: &Path) -> Option<Built> {
        let checksum = fs::read_to_string(path.join(SEAL)).ok()?;
        Some(Built { path: path.to_owned(), checksum, _draft: None }).filter(Built::is_intact)
    }

    fn drafted(draft: TempDir, build: impl Fn(&Path) -> Result<()>) -> Result<Built> {
        let path = draft.path().to_owned();
        build(&path)?;
        let checksum = checksum(&path).context("the build has vanished")?;
        Ok(Built { path, checksum, _draft: Some(draft) })
    }
}

/// The build for `inputs`, made by `build` in an empty folder unless the cache has it whole.
/// Inputs of `None` mean that not all of them are known, and then the cache is not used.
///
/// A build enters the cache by one rename, so two runs at once never see half of one.
pub fn get_or_build<K: Hash>(
    inputs: impl Fn() -> Result<Option<K>>,
    build: impl Fn(&Path) -> Result<()>,
) -> Result<Built> {
    let Some(cache) = folder() else { return uncached(build) };
    let key = || anyhow::Ok(inputs()?.map(|inputs| hex(&(env!("CARGO_PKG_VERSION"), inputs))));
    let Some(before) = key()? else { return uncached(build) };
    let entry = cache.join(&before);
    if let Some(built) = Built::cached(&entry) {
        let _ = File::options()
            .write(true)
            .open(entry.join(SEAL))
            .and_then(|seal| seal.set_modified(SystemTime::now()));
        return Ok(built);
    }

    let Some(draft) = draft_in(&cache) else { return uncached(build) };
    let built = Built::drafted(draft, build)?;
    // If it was edited during the build, it is not known which version this is.
    if key()? != Some(before) || fs::write(built.path.join(SEAL), &built.checksum).is_err() {
        return Ok(built);
    }
    if let Some(theirs) = Built::cached(&entry) {
        return Ok(theirs);
    }
    if entry.symlink_metadata().is_ok() {
        let _ = fs::remove_dir_all(&entry).or_else(|_| fs::remove_file(&entry));
    }
    if fs::rename(&built.path, &entry).is_err() {
        return Ok(built);
    }
    prune(&cache);
    Ok(Built { path: entry, checksum: built.checksum, _draft: None })
}

/// A build in a temporary folder.
pub fn uncached(build: impl Fn(&Path) -> Result<()>) -> Result<Built> {
    let places = files::scratch_folders().into_iter();
    let draft = places.filter(|place| is_fit(place)).chain(folder()).find_map(|at| draft_in(&at));
    let cause = "neither the cache nor the temporary folder has room and lets programs run";
    Built::drafted(draft.context(cause)?, build)
}

fn folder() -> Option<PathBuf> {
    let configured =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = configured.or_else(files::cache_home)?.join("snakejudge");
    (cache.is_absolute() && files::create_private_folder(&cache).is_ok() && is_fit(&cache))
        .then_some(cache)
}

/// A path with `:` in it cannot be part of Java's class path.
fn is_fit(place: &Path) -> bool {
    std::env::join_paths([place]).is_ok() && files::can_hold_programs(place)
}

fn draft_in(place: &Path) -> Option<TempDir> {
    tempfile::Builder::new().prefix(DRAFT).tempdir_in(place).ok()
}

fn hex(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Of the name, the permissions and the contents of everything in a folder.
fn checksum(folder: &Path) -> io::Result<String> {
    let mut sums = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (path, kind) = entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))?;
        let contents = match () {
            () if path.ends_with(SEAL) => continue,
            () if kind.is_dir() => checksum(&path)?,
            () if kind.is_file() => hex(&(fs::read(&path)?, which::which(&path).is_ok())),
            () => String::new(),
        };
        sums.push(hex(&(path.file_name(), contents)));
    }
    sums.sort_unstable();
    Ok(hex(&sums))
}

fn prune(cache: &Path) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        let modified = entry
            .path()
            .join(SEAL)
            .metadata()
            .or_else(|_| entry.metadata())
            .and_then(|metadata| metadata.modified());
        let is_draft = entry.file_name().as_encoded_bytes().starts_with(DRAFT.as_bytes());
        let life = if is_draft { DRAFT_LIFE } else { SHELF_LIFE };
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > life)) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
