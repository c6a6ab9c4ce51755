//! Prepares Python.

use anyhow::Result;
use bstr::ByteSlice;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::words;
use crate::program::runnable::Runnable;

/// Checks the syntax, and prints the real interpreter: a launcher such as pyenv's would add its
/// own time to every case.
const PYTHON_CHECK: &str = "import sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

pub fn build(BuildRequest { tool, source, .. }: &BuildRequest) -> Result<Runnable> {
    let printed = tool.run(words!["-c", PYTHON_CHECK, source])?;
    let canonical_path = printed.to_path_lossy();
    let interpreter = if canonical_path.is_file() { &*canonical_path } else { &tool.path };
    // -B keeps `__pycache__` out of the user's folder.
    let (words, idle) = (words![interpreter, "-B", source], words![interpreter, "-c", ""]);
    Ok(Runnable { words, idle: Some(idle), ..Runnable::default() })
}
