//! Prepares Ruby source to run.

use std::path;

use anyhow::Result;

use super::module_search::find_modules;
use crate::os::EnvChange;
use crate::program::build_request::BuildRequest;
use crate::program::prepared::Program;
use crate::program::util::os_strings;

/// The largest stack, in bytes, that Ruby's virtual machine is given.
const MAX_VM_STACK_SIZE: u64 = 256 << 20;

/// Checks the syntax of a Ruby file, and returns the command that runs it.
pub fn build(request: &BuildRequest) -> Result<Program> {
    let tool = request.tool.behind_shim(os_strings!["-rrbconfig", "-e", "print RbConfig.ruby"])?;
    tool.run(os_strings!["-c", &request.source])?;
    find_modules(request, &[]);

    // With its default stack, Ruby can recurse only about 10,000 calls deep.
    let vm_stack_size = (request.stack_size() / 4).min(MAX_VM_STACK_SIZE);
    Ok(Program {
        argv: os_strings![&tool.path, "-Eutf-8", path::absolute(&request.source)?],
        files_read_in_place: request.inputs.stamps(),
        env: vec![EnvChange::set("RUBY_THREAD_VM_STACK_SIZE", vm_stack_size.to_string())],
        runtime_check: Some(os_strings![&tool.path, "-e", ""]),
        ..Program::default()
    })
}
