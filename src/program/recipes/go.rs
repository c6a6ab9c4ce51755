//! Builds Go source.

use anyhow::Result;

use crate::os::EnvChange;
use crate::program::build_request::{BuildRequest, EXECUTABLE_NAME};
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// The percentage of the memory limit that Go is told to stay under. Its garbage collector runs
/// more often as the program gets close to that size.
const SOFT_MEMORY_LIMIT_PERCENT: u64 = 80;

/// Builds a Go file into a native executable.
pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let artifact = request.build_copy("main.go", Some("version"), |directory, copy| {
        let executable = directory.join(EXECUTABLE_NAME);
        Ok(os_strings!["build", ..request.user_flags(), "-o", executable, copy])
    })?;

    let soft_limit = format!("{}MiB", request.megabytes * SOFT_MEMORY_LIMIT_PERCENT / 100);
    let mut runnable = Runnable::new(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact);
    runnable.env.push(EnvChange::set("GOMEMLIMIT", soft_limit));
    Ok(runnable)
}
