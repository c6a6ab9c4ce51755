//! Prepares JavaScript source to run with Node.js.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::os::{EnvChange, stack};
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// A script that Node.js loads before the program. It fixes two problems:
///
/// - Node.js writes to a pipe asynchronously, and drops any unwritten output at `process.exit()`.
/// - Most solutions read `/dev/stdin`, which does not exist on Windows.
const PRELOAD_SCRIPT: &str = "process.stdout._handle?.setBlocking?.(true);
if (process.platform === 'win32') {
  const fs = require('fs'), read = fs.readFileSync;
  fs.readFileSync = (file, ...rest) => read(file === '/dev/stdin' ? 0 : file, ...rest);
}
";

const PRELOAD_FILE_NAME: &str = "whole-output.cjs";

/// The largest stack, in bytes, that Node.js is told to use.
const MAX_STACK_SIZE: u64 = 1 << 30;

/// Checks the syntax of a JavaScript file, and returns the command that runs it.
pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let BuildRequest { tool, source, megabytes, .. } = request;
    tool.run(os_strings!["--check", source])?;

    // Node.js is told to use a little less than the real stack, so that deep recursion throws an
    // exception instead of crashing the process.
    let real_stack_kib =
        stack::effective_size(&tool.path, request.stack_size().min(MAX_STACK_SIZE)) / 1024;
    let stack_flag = format!("--stack-size={}", real_stack_kib / 16 * 15);
    // Without this flag, the heap limit would depend on how much memory the machine has.
    let heap_flag = format!("--max-old-space-size={megabytes}");

    let runtime = os_strings![&tool.path, stack_flag, heap_flag];
    Ok(Runnable {
        argv: os_strings![..&runtime, source],
        runtime_check: Some(os_strings![..runtime, "-e", ""]),
        ..node_environment(OsString::new())?
    })
}

/// Returns an environment in which every Node.js process loads [`PRELOAD_SCRIPT`], and also gets
/// the given `node_options`. The caller must fill in the command.
pub fn node_environment(mut node_options: OsString) -> Result<Runnable> {
    let write_script =
        |directory: &Path| Ok(fs::write(directory.join(PRELOAD_FILE_NAME), PRELOAD_SCRIPT)?);
    let artifact = cache::get_or_build(&PRELOAD_SCRIPT, &write_script)?;

    let script_path = artifact.path.join(PRELOAD_FILE_NAME);
    let escaped_path = script_path.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    node_options.push(format!(" --require \"{escaped_path}\""));

    Ok(Runnable {
        env: vec![EnvChange::set("NODE_OPTIONS", node_options)],
        artifact: Some(artifact),
        ..Runnable::default()
    })
}
