//! Checks the syntax of Python source, and sets up the environment that it runs in.

use std::env;
use std::fs;
use std::path::{self, Path};

use anyhow::Result;
use bstr::ByteSlice;

use crate::os::EnvChange;
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::prepared::Program;
use crate::program::recipes::module_search::find_modules;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

/// A script that checks the syntax of a file, and then prints the path of the real interpreter.
///
/// The `python` on `PATH` may be a wrapper such as pyenv's, which would add time to every case.
const SYNTAX_CHECK_SCRIPT: &str = "import sys
sys.path[:] = [entry for entry in sys.path if entry]
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

/// The module that Python loads before the program. It explains itself.
const STARTUP_MODULE: &str = include_str!("sitecustomize.py");

/// A script that compiles the startup module, so that it is not compiled again for every case.
const PRECOMPILE_SCRIPT: &str = "import py_compile; py_compile.compile('sitecustomize.py')";

/// Checks the syntax of a Python file, and returns the command that runs it.
pub fn build(request: &BuildRequest) -> Result<Program> {
    // Python itself imports modules during the check. None may come from the current directory.
    let tool = request
        .tool
        .with_env([EnvChange::set("PYTHONSAFEPATH", "1"), EnvChange::remove("PYTHONPATH")]);
    let stdout = tool.run(os_strings!["-c", SYNTAX_CHECK_SCRIPT, &request.source])?;
    let interpreter = tool.redirected_to(&stdout.to_path_lossy());

    Ok(Program {
        argv: os_strings![&interpreter.path, "-B", path::absolute(&request.source)?],
        runtime_check: Some(os_strings![&interpreter.path, "-c", ""]),
        ..python_environment(request, Some(&interpreter))?
    })
}

/// Finds the program's modules, and returns an environment in which any Python loads
/// [`STARTUP_MODULE`]. That is compiled for `interpreter`, if it is known. The caller must fill in
/// the command.
pub fn python_environment(request: &BuildRequest, interpreter: Option<&Tool>) -> Result<Program> {
    let mut search_path = Vec::new();
    if let Some(users_path) = env::var_os("PYTHONPATH").filter(|value| !value.is_empty()) {
        for entry in env::split_paths(&users_path) {
            search_path.push(path::absolute(Path::new(".").join(entry))?);
        }
    }
    find_modules(request, &search_path);

    let fingerprint = interpreter.map(|tool| tool.fingerprint(Vec::new())).transpose()?;
    let artifact = cache::get_or_build(&(STARTUP_MODULE, fingerprint), &|directory| {
        fs::write(directory.join("sitecustomize.py"), STARTUP_MODULE)?;
        if let Some(interpreter) = interpreter {
            // If this fails, the only loss is a millisecond for each case.
            let arguments = os_strings!["-B", "-c", PRECOMPILE_SCRIPT];
            interpreter.in_directory(directory).run_unchecked(arguments)?;
        }
        Ok(())
    })?;
    search_path.insert(0, artifact.path.clone());

    Ok(Program {
        env: vec![
            EnvChange::set("PYTHONPATH", env::join_paths(search_path)?),
            // This keeps `__pycache__` out of the user's directory, also in a child process.
            EnvChange::set("PYTHONDONTWRITEBYTECODE", "1"),
            EnvChange::set("SNAKEJUDGE_MAIN_FILE", path::absolute(&request.source)?),
        ],
        files_read_in_place: request.inputs.stamps(),
        artifact: Some(artifact),
        ..Program::default()
    })
}
