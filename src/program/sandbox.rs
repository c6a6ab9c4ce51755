//! The one way in which a solution or a helper program starts: in an empty private directory, with
//! rights that keep it from the user's files where the system can enforce them.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::{env, fs};

use anyhow::{Context, Result};

use super::cache;
use super::prepared::{Program, Role};
use super::private_directory::{PrivateDirectory, copy_tree, name_of_copy, remove};
use super::run_request::{Channel, RunRequest};
use crate::os::{self, EnvChange, ProcessSpec, Rights, files, lock};
use crate::suite::{Secrets, canonical_path};
use crate::text::escape;

/// What programs write to by habit.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/urandom"];

const TEMPORARY_VARIABLES: &[&str] = if cfg!(windows) { &["TMP", "TEMP"] } else { &["TMPDIR"] };

const SEARCH_PATH_VARIABLES: [&str; 7] =
    ["PATH", "LD_LIBRARY_PATH", "CLASSPATH", "NODE_PATH", "PERL5LIB", "PYTHONPATH", "RUBYLIB"];

/// This is asked for only once, because that takes a system call.
static CURRENT_DIRECTORY: LazyLock<PathBuf> =
    LazyLock::new(|| env::current_dir().unwrap_or_default());

static ABSOLUTE_SEARCH_PATHS: LazyLock<Vec<EnvChange>> =
    LazyLock::new(|| SEARCH_PATH_VARIABLES.into_iter().filter_map(make_absolute).collect());

/// Python's `multiprocessing` needs it. It is not opened up if the user works in it, or keeps
/// temporary files there.
static SHARED_MEMORY: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let path = canonical_path(Path::new("/dev/shm"));
    let is_inside = |other: &Path| canonical_path(other).starts_with(&path);
    (!is_inside(Path::new(".")) && !is_inside(&env::temp_dir())).then_some(path)
});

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
        let is_free_tool = program.role == Role::Tool && program.secrets.is_none();
        if is_free_tool || starts_in_current_directory(program, request) {
            return launch(spec);
        }
        // This is a separate statement so that the lock is not held while the directory is emptied.
        let used = lock(&self.idle).pop();
        let directory = match used.and_then(|mut used| used.empty().is_ok().then_some(used)) {
            Some(directory) => directory,
            None => PrivateDirectory::new().context("cannot create a private working directory")?,
        };

        let mut spec = spec.clone();
        if program.role != Role::Tool {
            fill(&directory.path, program, request)?;
            move_to(&directory.path, &mut spec, program);
        }
        let variables = TEMPORARY_VARIABLES.iter();
        spec.env.splice(..0, variables.map(|name| EnvChange::set(name, &directory.path)));
        if program.role != Role::Command && os::can_confine() {
            spec.rights = Some(rights(program, request, &directory.path));
        }
        let result = launch(&spec);
        lock(&self.idle).push(directory);
        result
    }
}

/// A command that is given files gets a private directory too, so that they replace none of the
/// user's.
pub fn starts_in_current_directory(program: &Program, request: RunRequest) -> bool {
    program.role == Role::Command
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
    if let Channel::Files { names, input } = request.channel {
        // The copies may have these names too.
        let _ = [&names.input, &names.output].map(|name| remove(&directory.join(name)));
        fs::File::create_new(directory.join(&names.input))
            .and_then(|mut file| input.write_to(&mut file))
            .with_context(|| format!("cannot run {}: cannot write its input file", program.name))?;
    }
    Ok(())
}

/// Lets a command that was written for the current directory start in another one.
fn move_to(directory: &Path, spec: &mut ProcessSpec, program: &Program) {
    let is_own = |path: &Path| program.files.iter().any(|own| path.ends_with(own) && own.is_file());
    let is_left_behind = |path: &Path| {
        // A plain word such as `run` or `Main` is more likely to name a subcommand or a class.
        let looks_like_path = path.extension().is_some() || path.components().count() > 1;
        looks_like_path && !directory.join(path).exists() && path.exists()
    };
    for (position, word) in spec.argv.iter_mut().enumerate() {
        let path = Path::new(word);
        if path.is_relative()
            && (position == 0 || is_own(path) || is_left_behind(path))
            && let Ok(absolute) = path::absolute(CURRENT_DIRECTORY.join(path))
        {
            *word = absolute.into();
        }
    }
    // These come first, so that the program's own changes override them.
    spec.env.splice(..0, ABSOLUTE_SEARCH_PATHS.iter().cloned());
    spec.working_directory = Some(directory.into());
}

/// A search path that is absolute already gets no change, because each one slows every start.
fn make_absolute(variable: &str) -> Option<EnvChange> {
    let value = env::var_os(variable)?;
    // On Windows, an empty entry is ignored. On Unix, it means the current directory.
    let counts = |entry: &PathBuf| !(cfg!(windows) && entry.as_os_str().is_empty());
    let entries: Vec<PathBuf> = env::split_paths(&value).filter(counts).collect();
    if value.is_empty() || entries.iter().all(|entry| entry.is_absolute()) {
        return None;
    }
    let absolute_entries = entries.iter().map(|entry| CURRENT_DIRECTORY.join(entry));
    Some(EnvChange::set(variable, env::join_paths(absolute_entries).ok()?))
}

fn rights(program: &Program, request: RunRequest, directory: &Path) -> Rights {
    let secrets = program.secrets.as_deref();
    let readable = secrets.map(|secrets| {
        let mut known = lock(&program.readable_paths);
        let paths = known.upgrade().unwrap_or_else(|| readable_paths(secrets, program).into());
        *known = Arc::downgrade(&paths);
        paths
    });
    if program.role == Role::Tool {
        // A compiler keeps caches of its own.
        return Rights { writable: None, readable, also_readable: vec![directory.into()] };
    }
    let is_public = |path: &&Path| !secrets.is_some_and(|secrets| secrets.has_any_in(path));
    let shared_memory = SHARED_MEMORY.as_deref().filter(is_public);
    let writable = DEVICES.map(Path::new).into_iter().chain([directory]);
    let writable = writable.chain(request.writable).chain(shared_memory).map(OsString::from);
    // Opening `/dev/stdin` opens the file behind it again.
    let input = request.input.path().filter(|_| readable.is_some());
    let also_readable = Vec::from_iter(input.map(|path| canonical_path(path).into()));
    Rights { writable: Some(writable.collect()), readable, also_readable }
}

fn readable_paths(secrets: &Secrets, program: &Program) -> Vec<OsString> {
    // A compiler reads what it has just been given in the build cache.
    if program.role == Role::Tool {
        return secrets.readable_paths();
    }
    // The build cache holds other people's programs, so a solution may read only its own part.
    let mut secrets = secrets.clone();
    secrets.hide(cache::cache_directory());
    let builds = program.artifact.iter().chain(&program.copy).map(|build| &build.path);
    // Modules are left out for a program that runs from a copy. The search for them errs towards
    // too many, so a submission could otherwise read a classmate's file by naming it.
    let modules = program.files_read_in_place.iter().filter(|_| program.copy.is_none());
    let sources = modules.map(|file| &file.path).chain(&program.files);
    let own = builds.chain(sources.filter(|path| path.is_file()));
    let mut paths = secrets.readable_paths();
    paths.extend(own.map(|path| canonical_path(path).into()));
    paths
}
