//! Prepares Ruby.

use anyhow::Result;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

pub fn build(BuildRequest { tool, source, megabytes, .. }: &BuildRequest) -> Result<Runnable> {
    tool.run(os_strings!["-c", source])?;
    // By default it can recurse only about 10,000 calls deep.
    let stack = (megabytes.min(&1024) << 18).to_string();
    Ok(Runnable {
        words: os_strings![&tool.path, "-Eutf-8", source],
        env: vec![("RUBY_THREAD_VM_STACK_SIZE".into(), Some(stack.into()))],
        runtime_check: Some(os_strings![&tool.path, "-e", ""]),
        ..Runnable::default()
    })
}
