//! Prepares Python.

use anyhow::Result;
use bstr::ByteSlice;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// Checks the syntax, and prints the real interpreter: a launcher such as pyenv's would add its
/// own time to every case.
const PYTHON_CHECK: &str = "import sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

pub fn build(BuildRequest { tool, source, .. }: &BuildRequest) -> Result<Runnable> {
    let printed = tool.run(os_strings!["-c", PYTHON_CHECK, source])?;
    let canonical_path = printed.to_path_lossy();
    let interpreter = if canonical_path.is_file() { &*canonical_path } else { &tool.path };
    // -B keeps `__pycache__` out of the user's folder.
    let (words, runtime_check) =
        (os_strings![interpreter, "-B", source], os_strings![interpreter, "-c", ""]);
    Ok(Runnable { words, runtime_check: Some(runtime_check), ..Runnable::default() })
}
