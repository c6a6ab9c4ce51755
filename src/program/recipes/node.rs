//! Prepares JavaScript.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// Node writes to a pipe in the background, and would drop the rest at `process.exit()`. And most
/// solutions read `/dev/stdin`, which Windows lacks.
const NODE_PRELOAD: &str = "process.stdout._handle?.setBlocking?.(true);
if (process.platform === 'win32') {
  const fs = require('fs'), read = fs.readFileSync;
  fs.readFileSync = (file, ...rest) => read(file === '/dev/stdin' ? 0 : file, ...rest);
}
";

pub fn build(BuildRequest { tool, source, megabytes, .. }: &BuildRequest) -> Result<Runnable> {
    tool.run(os_strings!["--check", source])?;
    // In KiB, and a little under the real stack, so that overflowing it is an exception.
    let stack = stack::of(&tool.path, megabytes.min(&1024) << 20) >> 10;
    let stack = format!("--stack-size={}", stack / 16 * 15);
    // By default it depends on the machine's size.
    let heap = format!("--max-old-space-size={megabytes}");
    let machine = os_strings![&tool.path, stack, heap];
    Ok(Runnable {
        words: os_strings![..&machine, source],
        runtime_check: Some(os_strings![..machine, "-e", ""]),
        ..node_environment(OsString::new())?
    })
}

/// Surroundings in which Node, if it is started, loses no output. It gets `options` too.
pub fn node_environment(mut options: OsString) -> Result<Runnable> {
    const NAME: &str = "whole-output.cjs";
    let write = |directory: &Path| Ok(fs::write(directory.join(NAME), NODE_PRELOAD)?);
    let artifact = cache::get_or_build(|| Ok(Some(NODE_PRELOAD)), write)?;
    let path = artifact.path.join(NAME).to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    options.push(format!(" --require \"{path}\""));
    let env = vec![("NODE_OPTIONS".into(), Some(options))];
    Ok(Runnable { env, artifact: Some(artifact), ..Runnable::default() })
}
