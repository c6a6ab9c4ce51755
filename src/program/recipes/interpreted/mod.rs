//! Checks the syntax of Python, JavaScript and Ruby, and sets up the environments that they run in.
//!
//! Each script in this directory is loaded before the program, and explains itself.

mod module_search;

use std::ffi::OsString;
use std::path::{self, Path};
use std::{env, fs};

use anyhow::Result;
use bstr::ByteSlice;
use module_search::find_modules;

use crate::os::{EnvChange, stack};
use crate::program::build_options::BuildRequest;
use crate::program::cache;
use crate::program::language::{Recipe, recipe_of};
use crate::program::prepared::Program;
use crate::program::tool::{Tool, name_original};
use crate::program::util::os_strings;

const PYTHON_STARTUP: &str = include_str!("sitecustomize.py");
const NODE_WHOLE_OUTPUT: &str = include_str!("whole_output.cjs");
const NODE_MODULE_TYPE: &str = include_str!("module_type.cjs");

/// It also prints the path of the real interpreter. The one on `PATH` may be a wrapper such as
/// pyenv's, which would add time to every case.
const PYTHON_SYNTAX_CHECK: &str = "import sys
sys.path[:] = [entry for entry in sys.path if entry]
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

/// Parts of the errors that Node.js gives for an ES module when it expects CommonJS.
const ES_MODULE_SYMPTOMS: [&str; 4] =
    ["import statement", "token 'export'", "'import.meta'", "await is only valid"];

const MAX_NODE_STACK_BYTES: u64 = 1 << 30;
const MAX_RUBY_STACK_BYTES: u64 = 256 << 20;

pub fn python(tool: &Tool) -> Result<Program> {
    // Python itself imports modules during the check. None may come from the current directory.
    let mut tool = tool.with_env("PYTHONSAFEPATH", "1");
    tool.env.push(EnvChange::remove("PYTHONPATH"));
    let output = tool.run(os_strings!["-c", PYTHON_SYNTAX_CHECK, tool.request.source])?;
    let python = tool.redirected_to(&output.stdout.to_path_lossy());
    let environment = python_environment(tool.request, Some(&python))?;
    run_in_place(&python, os_strings!["-B"], "-c", environment)
}

pub fn node(tool: &Tool) -> Result<Program> {
    let request = tool.request;
    let node = tool.behind_shim(os_strings!["-p", "process.execPath"])?;
    check_javascript(&node)?;
    let source = path::absolute(request.source)?;
    let packages = source.ancestors().map(|directory| directory.join("node_modules"));
    find_modules(request, &packages.filter(|path| path.is_dir()).collect::<Vec<_>>());

    // Node.js is told to use a little less than the real stack, so that deep recursion throws an
    // exception instead of crashing the process.
    let stack = stack::effective_size(&node.path, request.stack_bytes().min(MAX_NODE_STACK_BYTES));
    let stack_flag = format!("--stack-size={}", stack / 1024 / 16 * 15);
    // Without this flag, the heap limit would depend on how much memory the machine has.
    let heap_flag = format!("--max-old-space-size={}", request.megabytes);
    run_in_place(&node, os_strings![stack_flag, heap_flag], "-e", node_environment()?)
}

pub fn ruby(tool: &Tool) -> Result<Program> {
    let ruby = tool.behind_shim(os_strings!["-rrbconfig", "-e", "print RbConfig.ruby"])?;
    ruby.run(os_strings!["-c", tool.request.source])?;
    find_modules(tool.request, &[]);

    // With its default stack, Ruby can recurse only about 10,000 calls deep.
    let stack = (tool.request.stack_bytes() / 4).min(MAX_RUBY_STACK_BYTES);
    let env = vec![EnvChange::set("RUBY_THREAD_VM_STACK_SIZE", stack.to_string())];
    run_in_place(&ruby, os_strings!["-Eutf-8"], "-e", Program { env, ..Program::default() })
}

/// Finds the modules of a program in a custom language. If that replaces a built-in one, the
/// result has the environment that keeps other files from affecting it.
pub fn custom_environment(tool: &Tool) -> Result<Program> {
    if recipe_of(tool.request.source) == Recipe::Python {
        return python_environment(tool.request, None);
    }
    find_modules(tool.request, &[]);
    let is_node = tool.is_named("node") || tool.is_named("nodejs");
    if is_node { node_environment() } else { Ok(Program::default()) }
}

/// The environment for a command that may start Node.js.
pub fn with_whole_node_output() -> Result<Program> {
    preloading(NODE_WHOLE_OUTPUT, env::var_os("NODE_OPTIONS").unwrap_or_default())
}

/// `eval_flag` makes the interpreter run its next argument as a program.
fn run_in_place(
    interpreter: &Tool,
    flags: Vec<OsString>,
    eval_flag: &str,
    environment: Program,
) -> Result<Program> {
    let Tool { path, request, .. } = interpreter;
    Ok(Program {
        argv: os_strings![path, ..&flags, path::absolute(request.source)?],
        runtime_check: Some(os_strings![path, ..flags, eval_flag, ""]),
        files_read_in_place: request.inputs.stamps(),
        ..environment
    })
}

/// Finds the program's modules, and makes any Python load the startup module.
fn python_environment(request: &BuildRequest, interpreter: Option<&Tool>) -> Result<Program> {
    let mut search_path = Vec::new();
    if let Some(users_path) = env::var_os("PYTHONPATH").filter(|value| !value.is_empty()) {
        for entry in env::split_paths(&users_path) {
            search_path.push(path::absolute(Path::new(".").join(entry))?);
        }
    }
    find_modules(request, &search_path);

    let fingerprint = interpreter.map(Tool::fingerprint).transpose()?;
    let artifact = cache::get_or_build(&(PYTHON_STARTUP, fingerprint), &|directory| {
        fs::write(directory.join("sitecustomize.py"), PYTHON_STARTUP)?;
        if let Some(interpreter) = interpreter {
            // If this fails, the only loss is a millisecond for each case.
            let script = "import py_compile; py_compile.compile('sitecustomize.py')";
            interpreter.in_directory(directory).run_unchecked(os_strings!["-B", "-c", script])?;
        }
        Ok(())
    })?;
    search_path.insert(0, artifact.path.clone());
    let env = vec![
        EnvChange::set("PYTHONPATH", env::join_paths(search_path)?),
        // This keeps `__pycache__` out of the user's directory, also in a child process.
        EnvChange::set("PYTHONDONTWRITEBYTECODE", "1"),
        EnvChange::set("SNAKEJUDGE_MAIN_FILE", path::absolute(request.source)?),
    ];
    Ok(Program { env, artifact: Some(artifact), ..Program::default() })
}

/// The source must be valid either as CommonJS or as an ES module. Copies are checked, because
/// their extensions overrule any package.json.
fn check_javascript(node: &Tool) -> Result<()> {
    let BuildRequest { source, inputs, .. } = node.request;
    let directory = cache::build_uncached(&|_| Ok(()))?;
    let check_as = |file_name: &str| {
        let copy = directory.path.join(file_name);
        fs::write(&copy, inputs.read(source)?)?;
        node.run(os_strings!["--check", &copy]).map_err(|error| name_original(error, &copy, source))
    };
    let Err(script_error) = check_as("main.cjs") else { return Ok(()) };
    let Err(module_error) = check_as("main.mjs") else { return Ok(()) };
    let is_module = ES_MODULE_SYMPTOMS.iter().any(|text| script_error.to_string().contains(text));
    Err(if is_module { module_error } else { script_error })
}

fn node_environment() -> Result<Program> {
    preloading(&[NODE_WHOLE_OUTPUT, NODE_MODULE_TYPE].concat(), OsString::new())
}

/// An environment in which every Node.js process loads `script` first.
fn preloading(script: &str, mut options: OsString) -> Result<Program> {
    const FILE_NAME: &str = "preload.cjs";
    let write = |directory: &Path| Ok(fs::write(directory.join(FILE_NAME), script)?);
    let artifact = cache::get_or_build(&script, &write)?;

    let path = artifact.path.join(FILE_NAME).display().to_string();
    options.push(format!(" --require \"{}\"", path.replace('\\', r"\\").replace('"', "\\\"")));
    let env = vec![EnvChange::set("NODE_OPTIONS", options)];
    Ok(Program { env, artifact: Some(artifact), ..Program::default() })
}
