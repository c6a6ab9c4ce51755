//! Built programs, each in a folder named by a hash of all that went into it.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// A build that has not been used for this long is deleted.
const SHELF_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A folder with a finished build in it.
pub enum Built {
    Cached(PathBuf),
    /// One that the cache could not take. It is deleted when dropped.
    Temporary(TempDir),
}

impl Built {
    pub fn path(&self) -> &Path {
        match self {
            Built::Cached(path) => path,
            Built::Temporary(folder) => folder.path(),
        }
    }
}

/// The build for `inputs`, made by `build` in an empty folder unless the cache has it with the
/// file `product` still in it.
///
/// A build enters the cache by one rename, so two runs at once never see half of one.
pub fn get_or_build<K: Hash>(
    inputs: impl Fn() -> Result<K>,
    product: &str,
    build: impl Fn(&Path) -> Result<()>,
) -> Result<Built> {
    let key = || {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), inputs()?).hash(&mut hasher);
        anyhow::Ok(format!("{:016x}", hasher.finish()))
    };
    let Some((cache, draft)) =
        folder().and_then(|cache| Some((cache.clone(), tempfile::tempdir_in(cache).ok()?)))
    else {
        let folder = tempfile::tempdir().context("there is no folder to build in")?;
        build(folder.path())?;
        return Ok(Built::Temporary(folder));
    };

    let before = key()?;
    let entry = cache.join(&before);
    if entry.join(product).is_file() {
        let _ = File::open(&entry).and_then(|folder| folder.set_modified(SystemTime::now()));
        return Ok(Built::Cached(entry));
    }
    build(draft.path())?;
    // If it was edited during the build, it is not known which version this is. And the entry may
    // be taken, by another run or by what a cleaner left of it.
    if key()? != before || fs::rename(draft.path(), &entry).is_err() {
        return Ok(Built::Temporary(draft));
    }
    prune(&cache);
    Ok(Built::Cached(entry))
}

fn folder() -> Option<PathBuf> {
    let configured =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache =
        configured.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("snakejudge");
    (cache.is_absolute() && fs::create_dir_all(&cache).is_ok()).then_some(cache)
}

fn prune(cache: &Path) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age > Some(SHELF_LIFE) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
