//! Builds Go.

use anyhow::Result;

use crate::program::build_request::BuildRequest;
use crate::program::build_request::EXECUTABLE;
use crate::program::os_strings::words;
use crate::program::runnable::Runnable;

pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let built = request.alone("main.go", Some("version"), |directory, copy| {
        Ok(words!["build", ..&request.build_options.flags, "-o", directory.join(EXECUTABLE), copy])
    })?;
    // It collects garbage harder as it nears this.
    let limit = format!("{}MiB", request.megabytes * 4 / 5);
    let env = vec![("GOMEMLIMIT".into(), Some(limit.into()))];
    Ok(Runnable { env, ..Runnable::of(words![built.path.join(EXECUTABLE)], built) })
}
