//! The one way in which a solution or a helper program starts: in an empty private directory, with
//! rights that keep it from the user's files where the system can enforce them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Context, Result};

use super::cache;
use super::prepared::{Program, Role};
use super::private_directory::{PrivateDirectory, copy_tree, name_of_copy};
use super::relative_paths::moved_to;
use super::run_request::{Channel, RunRequest};
use crate::os::{self, EnvChange, ProcessSpec, Rights, files};
use crate::suite::{Secrets, canonical_path};
use crate::text::escape;

/// What programs write to by habit. Python's `multiprocessing` needs [`SHARED_MEMORY`] as well.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/urandom"];
const SHARED_MEMORY: &str = "/dev/shm";

const TEMPORARY_DIRECTORY_VARIABLES: &[&str] =
    if cfg!(windows) { &["TMP", "TEMP"] } else { &["TMPDIR"] };

/// The private directories that no run is using. Making one takes longer than a short run.
#[derive(Default)]
pub struct Sandbox {
    idle: Mutex<Vec<PrivateDirectory>>,
}

impl Sandbox {
    /// Calls `launch` with `spec` changed to start where the program's [`Role`] says.
    pub fn enter<T>(
        &self,
        program: &Program,
        request: RunRequest,
        spec: &ProcessSpec,
        launch: impl FnOnce(&ProcessSpec) -> Result<T>,
    ) -> Result<T> {
        if matches!(program.role, Role::Tool(None)) || starts_in_current_directory(program, request)
        {
            return launch(spec);
        }
        let directory = self.take_directory()?;
        let path = directory.path();
        let mut spec = match &program.role {
            Role::Tool(_) => spec.clone(),
            _ => {
                fill(path, program, request)?;
                moved_to(path, spec, program)
            }
        };
        spec.env.splice(
            ..0,
            TEMPORARY_DIRECTORY_VARIABLES.iter().map(|name| EnvChange::set(name, path)),
        );
        spec.rights = os::can_confine().then(|| rights(program, request, path)).flatten();
        let result = launch(&spec);
        self.lock_idle().push(directory);
        result
    }

    fn take_directory(&self) -> Result<PrivateDirectory> {
        // This is a separate statement so that the lock is not held while the directory is emptied.
        let used = self.lock_idle().pop();
        match used.and_then(|mut directory| directory.empty().is_ok().then_some(directory)) {
            Some(directory) => Ok(directory),
            None => PrivateDirectory::new().context("cannot create a private working directory"),
        }
    }

    fn lock_idle(&self) -> MutexGuard<'_, Vec<PrivateDirectory>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A command that is given files gets a private directory too, so that they replace none of the user's.
pub fn starts_in_current_directory(program: &Program, request: RunRequest) -> bool {
    matches!(program.role, Role::Command(_))
        && request.attached_files.is_none()
        && !matches!(request.channel, Channel::Files { .. })
}

fn fill(directory: &Path, program: &Program, request: RunRequest) -> Result<()> {
    let named = program.data_files.iter().map(|path| (&**path, directory.join(name_of_copy(path))));
    for (source, copy) in named.chain(request.attached_files.map(|path| (path, directory.into()))) {
        copy_tree(source, &copy).with_context(|| {
            format!("cannot copy {} to a private working directory", escape::path(source))
        })?;
    }
    if program.needs_device_link {
        // One of the copies may have that name.
        let _ = files::link_to_devices(directory);
    }
    Ok(())
}

fn rights(program: &Program, request: RunRequest, directory: &Path) -> Option<Rights> {
    let (secrets, readable) = match &program.role {
        Role::Command(_) | Role::Tool(None) => return None,
        // A compiler keeps caches of its own, and reads what it has just been given in the build cache.
        Role::Tool(Some(secrets)) => {
            let readable = Some(secrets.readable_paths().into());
            return Some(Rights {
                writable: None,
                readable,
                also_readable: vec![directory.into()],
            });
        }
        Role::Confined { secrets, readable } => (secrets, readable),
    };
    let mut writable: Vec<OsString> = DEVICES.map(OsString::from).into();
    writable.extend([directory].into_iter().chain(request.writable).map(OsString::from));
    let is_public =
        |path: &&Path| !secrets.as_ref().is_some_and(|secrets| secrets.has_any_in(path));
    writable.extend(shared_memory().filter(is_public).map(OsString::from));
    let readable = secrets
        .as_ref()
        .map(|secrets| readable.get_or_init(|| readable_paths(secrets, program).into()).clone());
    // Opening `/dev/stdin` opens the file behind it again.
    let input = request.input.path().filter(|_| readable.is_some());
    let also_readable = Vec::from_iter(input.map(|path| canonical_path(path).into()));
    Some(Rights { writable: Some(writable), readable, also_readable })
}

/// The build cache holds other people's programs, so a solution may read only its own part of it.
fn readable_paths(secrets: &Secrets, program: &Program) -> Vec<OsString> {
    let mut secrets = secrets.clone();
    secrets.hide(cache::cache_directory());
    let builds = [&program.artifact, &program.directory_copy, &program.private_copy];
    let sources = program.files.iter().filter(|path| path.is_file());
    let own = builds.into_iter().flatten().map(|build| &build.path).chain(sources);
    let mut paths = secrets.readable_paths();
    paths.extend(own.map(|path| canonical_path(path).into()));
    paths
}

/// It is not opened up if the user works in it, or keeps temporary files there.
fn shared_memory() -> Option<&'static Path> {
    static PATH: OnceLock<Option<PathBuf>> = OnceLock::new();
    let find = || {
        let path = canonical_path(Path::new(SHARED_MEMORY));
        let is_inside = |other: &Path| canonical_path(other).starts_with(&path);
        (!is_inside(Path::new(".")) && !is_inside(&std::env::temp_dir())).then_some(path)
    };
    PATH.get_or_init(find).as_deref()
}
