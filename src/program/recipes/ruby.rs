//! Prepares Ruby.

use anyhow::Result;

use crate::program::build_request::BuildRequest;
use crate::program::os_strings::words;
use crate::program::runnable::Runnable;

pub fn build(BuildRequest { tool, source, megabytes, .. }: &BuildRequest) -> Result<Runnable> {
    tool.run(words!["-c", source])?;
    // By default it can recurse only about 10,000 calls deep.
    let stack = (megabytes.min(&1024) << 18).to_string();
    Ok(Runnable {
        words: words![&tool.path, "-Eutf-8", source],
        env: vec![("RUBY_THREAD_VM_STACK_SIZE".into(), Some(stack.into()))],
        idle: Some(words![&tool.path, "-e", ""]),
        ..Runnable::default()
    })
}
