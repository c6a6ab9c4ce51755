//! Builds Go.

use anyhow::Result;

use crate::program::build_request::BuildRequest;
use crate::program::build_request::EXECUTABLE_NAME;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let artifact = request.build_copy("main.go", Some("version"), |directory, copy| {
        Ok(os_strings![
            "build",
            ..&request.build_options.flags,
            "-o",
            directory.join(EXECUTABLE_NAME),
            copy
        ])
    })?;
    // It collects garbage harder as it nears this.
    let limit = format!("{}MiB", request.megabytes * 4 / 5);
    let env = vec![("GOMEMLIMIT".into(), Some(limit.into()))];
    Ok(Runnable {
        env,
        ..Runnable::new(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact)
    })
}
