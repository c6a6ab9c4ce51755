//! Builds a language that is defined in the settings file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// What such a build reads is not known, so it is never cached.
pub fn build(request: &BuildRequest, build: &[&str], run: &[&str]) -> Result<Runnable> {
    let BuildRequest { tool, source, build_options, .. } = request;
    let fill = |words: &[&str], directory: &Path| -> Vec<OsString> {
        let join = |parts: Vec<OsString>, path: &Path| parts.join(path.as_os_str());
        let out = |part: &str| {
            join(part.split("{out}").map(Into::into).collect(), &directory.join("out"))
        };
        words.iter().map(|word| join(word.split("{source}").map(out).collect(), source)).collect()
    };
    let Some((_, arguments)) = build.split_first() else {
        let words = os_strings![&tool.path, ..fill(&run[1..], Path::new(""))];
        return Ok(Runnable { words, ..Runnable::default() });
    };
    let artifact = cache::build_uncached(|directory| {
        tool.build_in(
            directory,
            os_strings![..fill(arguments, directory), ..&build_options.flags],
        )?;
        Ok(stack::enlarge(&directory.join("out.exe"), request.stack_size())?)
    })?;
    let mut words = fill(run, &artifact.path);
    if !run[0].contains('{') {
        words[0] = tool.find_related(run[0])?.path.into();
    }
    Ok(Runnable::new(words, artifact))
}
