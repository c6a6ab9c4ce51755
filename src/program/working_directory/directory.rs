//! Defines [`WorkingDirectory`], which gives each run of a program the directory that it starts in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};

use super::link_plan::LinkPlan;
use super::private_directory::PrivateDirectory;
use super::relative_paths::moved_to;
use super::shared_files::SharedFiles;
use crate::os::ProcessSpec;
use crate::program::prepared::Program;
use crate::suite::{CaseLocations, canonical_path};
use crate::text::escape;

const CANNOT_CREATE: &str = "cannot create a private working directory";

/// Where the runs of a program start. Any number of programs and threads can use one value.
pub struct WorkingDirectory {
    kind: Kind,
    /// The files that parallel runs have in common there, if there can be any.
    shared_files: Option<SharedFiles>,
}

enum Kind {
    /// The judge's own directory.
    Current,
    /// Private directories, which are reused because making one takes longer than a short run.
    Reused { plan: LinkPlan, idle: Mutex<Vec<PrivateDirectory>> },
    /// A new private directory for each run, with copies of what this directory holds.
    CopyOf(PathBuf),
}

impl WorkingDirectory {
    /// Programs start in the current directory, and the files that they write stay there.
    pub fn current(cases: Arc<CaseLocations>) -> WorkingDirectory {
        let shared_files = SharedFiles::in_directory(canonical_path(Path::new(".")), cases);
        WorkingDirectory { kind: Kind::Current, shared_files: Some(shared_files) }
    }

    /// Each run starts in an empty private directory.
    pub fn empty() -> WorkingDirectory {
        let kind = Kind::Reused { plan: LinkPlan::default(), idle: Mutex::default() };
        WorkingDirectory { kind, shared_files: None }
    }

    /// Each run starts in a private directory with links to what `source` holds now, apart from
    /// cases.
    pub fn with_links_to(source: &Path, cases: Arc<CaseLocations>) -> WorkingDirectory {
        let plan = LinkPlan::new(&canonical_path(source), &cases);
        let targets = plan.links.iter().map(|link| link.target.clone()).collect();
        WorkingDirectory {
            kind: Kind::Reused { plan, idle: Mutex::default() },
            shared_files: Some(SharedFiles::behind_links(targets, cases)),
        }
    }

    /// Each run starts in a private directory with copies of what `source` holds.
    pub fn with_copies_of(source: PathBuf) -> WorkingDirectory {
        WorkingDirectory { kind: Kind::CopyOf(source), shared_files: None }
    }

    /// Looks for a file that runs have in common and that may have been written since `start`.
    /// Returns a description of it that is safe to print.
    pub fn shared_file_written_since(&self, start: Instant) -> Option<String> {
        self.shared_files.as_ref()?.written_since(start)
    }

    /// Provides the directory for one run of `program`, and calls `launch` with `spec` changed to
    /// start there.
    pub fn enter<T>(
        &self,
        program: &Program,
        spec: &ProcessSpec,
        launch: impl FnOnce(&ProcessSpec) -> Result<T>,
    ) -> Result<T> {
        if let Some(shared_files) = &self.shared_files {
            shared_files.start_watching();
        }
        match &self.kind {
            Kind::Current => launch(spec),
            Kind::Reused { plan, idle } => {
                let directory = take_clean_directory(idle, plan)?;
                let result = launch(&moved_to(directory.path(), spec, program));
                lock(idle).push(directory);
                result
            }
            Kind::CopyOf(source) => {
                let directory =
                    PrivateDirectory::new(&LinkPlan::default()).context(CANNOT_CREATE)?;
                directory.copy_from(source).with_context(|| {
                    format!("cannot copy {} to a private working directory", escape::path(source))
                })?;
                launch(&moved_to(directory.path(), spec, program))
            }
        }
    }
}

fn take_clean_directory(
    idle: &Mutex<Vec<PrivateDirectory>>,
    plan: &LinkPlan,
) -> Result<PrivateDirectory> {
    // This is a separate statement so that the lock is not held while the directory is cleaned.
    let used = lock(idle).pop();
    if let Some(mut directory) = used
        && directory.reset(plan).is_ok()
    {
        return Ok(directory);
    }
    PrivateDirectory::new(plan).context(CANNOT_CREATE)
}

fn lock(idle: &Mutex<Vec<PrivateDirectory>>) -> MutexGuard<'_, Vec<PrivateDirectory>> {
    idle.lock().unwrap_or_else(PoisonError::into_inner)
}
