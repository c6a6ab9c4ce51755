//! Checks the syntax of JavaScript source, and sets up the environment that it runs in.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use anyhow::Result;

use super::module_search::find_modules;
use crate::os::{EnvChange, stack};
use crate::program::build_request::{BuildRequest, replace_copy_path};
use crate::program::cache;
use crate::program::prepared::Program;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

/// The scripts that Node.js loads before the program. Each explains itself.
const WHOLE_OUTPUT_SCRIPT: &str = include_str!("whole_output.cjs");
const MODULE_TYPE_SCRIPT: &str = include_str!("module_type.cjs");

const PRELOAD_FILE_NAME: &str = "preload.cjs";

/// Parts of the errors that Node.js gives for an ES module when it expects CommonJS.
const ES_MODULE_SYMPTOMS: [&str; 4] =
    ["import statement", "token 'export'", "'import.meta'", "await is only valid"];

/// The largest stack, in bytes, that Node.js is told to use.
const MAX_STACK_SIZE: u64 = 1 << 30;

/// Checks the syntax of a JavaScript file, and returns the command that runs it.
pub fn build(request: &BuildRequest) -> Result<Program> {
    let tool = request.tool.behind_shim(os_strings!["-p", "process.execPath"])?;
    check_syntax(request, &tool)?;
    let source = path::absolute(&request.source)?;
    let packages = source.ancestors().map(|directory| directory.join("node_modules"));
    find_modules(request, &packages.filter(|path| path.is_dir()).collect::<Vec<_>>());

    // Node.js is told to use a little less than the real stack, so that deep recursion throws an
    // exception instead of crashing the process.
    let real_stack_kib =
        stack::effective_size(&tool.path, request.stack_size().min(MAX_STACK_SIZE)) / 1024;
    let stack_flag = format!("--stack-size={}", real_stack_kib / 16 * 15);
    // Without this flag, the heap limit would depend on how much memory the machine has.
    let heap_flag = format!("--max-old-space-size={}", request.megabytes);

    let runtime = os_strings![&tool.path, stack_flag, heap_flag];
    Ok(Program {
        argv: os_strings![..&runtime, path::absolute(&request.source)?],
        runtime_check: Some(os_strings![..runtime, "-e", ""]),
        files_read_in_place: request.inputs.stamps(),
        ..node_source_environment()?
    })
}

/// Succeeds if the source is valid either as CommonJS or as an ES module. Copies are checked,
/// because their extensions overrule any package.json.
fn check_syntax(request: &BuildRequest, node: &Tool) -> Result<()> {
    let source = request.inputs.read(&request.source)?;
    cache::build_uncached(&|directory| {
        let check_as = |file_name: &str| {
            let copy = directory.join(file_name);
            fs::write(&copy, &source)?;
            let result = node.run(os_strings!["--check", &copy]);
            result.map_err(|error| replace_copy_path(error, &copy, &request.source))
        };
        let Err(script_error) = check_as("main.cjs") else { return Ok(()) };
        let Err(module_error) = check_as("main.mjs") else { return Ok(()) };

        let message = script_error.to_string();
        let is_module = ES_MODULE_SYMPTOMS.iter().any(|text| message.contains(text));
        Err(if is_module { module_error } else { script_error })
    })?;
    Ok(())
}

/// Returns an environment for a command that may start Node.js, which also gets the given
/// `node_options`. The caller must fill in the command.
pub fn node_environment(node_options: OsString) -> Result<Program> {
    preloading(WHOLE_OUTPUT_SCRIPT, node_options)
}

/// Returns the environment for a program that is given as JavaScript source. The caller must fill
/// in the command.
pub fn node_source_environment() -> Result<Program> {
    preloading(&[WHOLE_OUTPUT_SCRIPT, MODULE_TYPE_SCRIPT].concat(), OsString::new())
}

/// Returns an environment in which every Node.js process loads `script` first.
fn preloading(script: &str, mut node_options: OsString) -> Result<Program> {
    let write_script = |directory: &Path| Ok(fs::write(directory.join(PRELOAD_FILE_NAME), script)?);
    let artifact = cache::get_or_build(&script, &write_script)?;

    let script_path = artifact.path.join(PRELOAD_FILE_NAME);
    let escaped_path = script_path.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    node_options.push(format!(" --require \"{escaped_path}\""));

    Ok(Program {
        env: vec![EnvChange::set("NODE_OPTIONS", node_options)],
        artifact: Some(artifact),
        ..Program::default()
    })
}
