//! Sets up the `go` command so that it works wherever it is started.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::os::EnvChange;
use crate::program::cache::{self, Artifact};
use crate::program::shim::is_shim;
use crate::program::tool::{Tool, ToolFingerprint};
use crate::program::util::os_strings;

/// The variables that `go env` is asked for. Those that [`GoEnv`] lacks only affect the cache key.
const VARIABLES: [&str; 7] =
    ["GOROOT", "GOCACHE", "GOPATH", "GOMODCACHE", "GOAMD64", "GOEXPERIMENT", "GOFLAGS"];

/// An installation of Go.
pub struct Toolchain<'a> {
    pub go: Tool<'a>,
    pub env: GoEnv,
    pub fingerprint: GoFingerprint,
    /// The directory that stands in for the user's home directory, if Go cannot use that.
    _scratch: Option<Artifact>,
}

/// Everything about an installation that affects a build.
#[derive(Hash)]
pub struct GoFingerprint {
    tool: ToolFingerprint,
    /// What `go env` printed for the [`VARIABLES`].
    variables: Vec<u8>,
}

/// The directories that `go env` reports. One that Go does not have is empty or `off`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
pub struct GoEnv {
    goroot: PathBuf,
    gocache: PathBuf,
    gopath: PathBuf,
    gomodcache: PathBuf,
}

impl<'a> Toolchain<'a> {
    pub fn new(go: &Tool<'a>) -> Result<Toolchain<'a>> {
        // Even these questions fail beside a broken go.mod or go.work, unless modules are off.
        let query = go.with_env([EnvChange::set("GO111MODULE", "off"), without_workspace()]);
        let variables = query.run(os_strings!["env", "-json", ..VARIABLES])?;
        let env: GoEnv = serde_json::from_slice(&variables).unwrap_or_default();
        let fingerprint =
            GoFingerprint { tool: query.fingerprint(os_strings!["version"])?, variables };

        let mut go = go.clone();
        if is_shim(&go.path) {
            go = go.redirected_to(&env.goroot.join("bin/go"));
        }

        let mut scratch = None;
        if !is_writable(&env.gocache) || env.gopath.as_os_str().is_empty() {
            let directory = &scratch.insert(cache::build_uncached(&|_| Ok(()))?).path;
            if !is_writable(&env.gocache) {
                go = go.with_env([EnvChange::set("GOCACHE", directory.join("cache"))]);
            }
            if env.gopath.as_os_str().is_empty() {
                go = go.with_env([
                    EnvChange::set("GOPATH", directory.join("path")),
                    // Downloaded modules would be read-only, and so could not be deleted.
                    EnvChange::set("GOFLAGS", "-modcacherw"),
                ]);
            }
        }
        Ok(Toolchain { go, env, fingerprint, _scratch: scratch })
    }

    /// Returns the 22 of Go 1.22.3.
    pub fn minor_version(&self) -> Option<u32> {
        let text = self.fingerprint.tool.version_text();
        let (_, rest) = text.split_once("go1.")?;
        rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    }
}

impl GoEnv {
    /// Returns true if the package is in the standard library.
    pub fn is_standard(&self, import_path: &str) -> bool {
        !import_path.starts_with('.') && self.goroot.join("src").join(import_path).is_dir()
    }

    /// Returns true if the directory belongs to a downloaded module, which never changes.
    pub fn is_downloaded(&self, directory: &Path) -> bool {
        self.gomodcache.is_absolute() && directory.starts_with(&self.gomodcache)
    }
}

/// Returns the setting that makes Go ignore any go.work.
pub fn without_workspace() -> EnvChange {
    EnvChange::set("GOWORK", "off")
}

fn is_writable(directory: &Path) -> bool {
    directory.is_absolute()
        && fs::create_dir_all(directory).is_ok()
        && tempfile::tempfile_in(directory).is_ok()
}
