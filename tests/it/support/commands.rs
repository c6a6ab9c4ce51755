//! Runs snakejudge and other programs inside a [`Sandbox`].
//!
//! Each method that waits for a process takes the exit code that the process must have. Arguments
//! are given as one string, which is split as a POSIX shell would split it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::actor::{actor_directory, actor_path};
use super::json::{field_of_each, json_array, json_str};
use super::output::{CommandOutput, run_to_exit, wait_for_exit};
use super::platform::SNAKEJUDGE;
use super::sandbox::Sandbox;
use super::toolchains::PLAIN_PYTHON;

/// The exit code when nothing failed.
pub const SUCCESS: i32 = 0;
/// The exit code when a case failed or a file has an error.
pub const FAILURE: i32 = 1;
/// The exit code when snakejudge could not do what it was asked, such as after a usage error.
pub const ERROR: i32 = 2;
/// The exit code after Ctrl-C.
pub const INTERRUPTED: i32 = 130;

/// The environment variables that would change the reports if the tests inherited them.
const REMOVED_VARIABLES: [&str; 6] = [
    "GITHUB_ACTIONS",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_WORKSPACE",
    "CLICOLOR_FORCE",
    "NO_COLOR",
    "COLUMNS",
];

/// Running snakejudge to its end.
impl Sandbox {
    /// Runs snakejudge.
    #[track_caller]
    pub fn run(&self, exit_code: i32, arguments: &str) -> CommandOutput {
        run_to_exit(exit_code, &mut self.command(arguments))
    }

    /// Runs snakejudge with extra environment variables.
    #[track_caller]
    pub fn run_with_env(
        &self,
        exit_code: i32,
        arguments: &str,
        variables: &[(&str, &str)],
    ) -> CommandOutput {
        run_to_exit(exit_code, self.command(arguments).envs(variables.iter().copied()))
    }

    /// Runs snakejudge with `input` on its standard input.
    #[track_caller]
    pub fn run_with_stdin(
        &self,
        exit_code: i32,
        arguments: &str,
        input: impl AsRef<[u8]>,
    ) -> CommandOutput {
        let mut judge = self.command(arguments).spawn().unwrap();
        // The write fails if snakejudge stops reading, which it may rightly do.
        let _ = judge.stdin.take().unwrap().write_all(input.as_ref());
        wait_for_exit(exit_code, judge)
    }

    /// Runs snakejudge with `--format json` and returns its report.
    #[track_caller]
    pub fn run_json(&self, exit_code: i32, arguments: &str) -> Value {
        self.run(exit_code, &format!("{arguments} --format json")).json()
    }

    /// Runs `snakejudge run` and returns each case as "name verdict", in the order of the report.
    #[track_caller]
    pub fn verdicts(&self, exit_code: i32, arguments: &str) -> Vec<String> {
        let report = self.run_json(exit_code, &format!("run {arguments}"));
        let describe =
            |case: &Value| format!("{} {}", json_str(&case["name"]), json_str(&case["verdict"]));
        json_array(&report["cases"]).iter().map(describe).collect()
    }

    /// Does the same as [`Sandbox::verdicts`], but leaves out the names of the cases.
    #[track_caller]
    pub fn bare_verdicts(&self, exit_code: i32, arguments: &str) -> Vec<String> {
        let report = self.run_json(exit_code, arguments);
        field_of_each(&report["cases"], "verdict").into_iter().map(str::to_owned).collect()
    }
}

/// Starting snakejudge and controlling it while it runs.
impl Sandbox {
    /// Returns a command for snakejudge that has not been started.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.command_for(SNAKEJUDGE);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    /// Returns a command for a snakejudge that [`Sandbox::interrupt`] can be used on.
    #[cfg(unix)]
    pub fn interruptible_command(&self, arguments: &str) -> Command {
        self.command(arguments)
    }

    /// Returns a command for a snakejudge that [`Sandbox::interrupt`] can be used on. It gets its
    /// own console, because Ctrl-C reaches every process in a console.
    #[cfg(windows)]
    pub fn interruptible_command(&self, arguments: &str) -> Command {
        use std::os::windows::process::CommandExt;
        use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

        let mut command = self.command(arguments);
        command.creation_flags(CREATE_NO_WINDOW);
        command
    }

    /// Interrupts snakejudge as Ctrl-C would.
    #[cfg(unix)]
    pub fn interrupt(&self, judge: &Child) {
        use rustix::process::{Pid, Signal, kill_process};

        kill_process(Pid::from_child(judge), Signal::INT).unwrap();
    }

    /// Interrupts snakejudge as Ctrl-C would.
    #[cfg(windows)]
    pub fn interrupt(&self, judge: &Child) {
        let process_id = judge.id().to_string();
        run_to_exit(SUCCESS, self.command_for(actor_path()).args(["ctrl-c", &process_id]));
    }
}

/// Running and creating other programs.
impl Sandbox {
    /// Returns a command for any program, with the sandbox's directory and environment.
    pub fn command_for(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root());
        command.env("XDG_CACHE_HOME", self.cache_home()).env("PATH", self.path_variable());
        for name in REMOVED_VARIABLES {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs an installed tool, such as a compiler, which must succeed.
    #[track_caller]
    pub fn run_tool(&self, command_line: &str) -> CommandOutput {
        let words = shell_words::split(command_line).unwrap();
        let tool = which::which(&words[0]).unwrap();
        run_to_exit(SUCCESS, self.command_for(tool).args(&words[1..]))
    }

    /// Runs a bash script, in which `$SNAKEJUDGE` is the binary under test.
    #[cfg(unix)]
    #[track_caller]
    pub fn run_shell(&self, exit_code: i32, script: &str) -> CommandOutput {
        run_to_exit(exit_code, &mut self.shell_command(script))
    }

    /// Returns the command that [`Sandbox::run_shell`] would run.
    #[cfg(unix)]
    pub fn shell_command(&self, script: &str) -> Command {
        let mut command = self.command_for("bash");
        command.args(["-c", script]).env("SNAKEJUDGE", SNAKEJUDGE);
        command
    }

    /// Writes a program called `name` that runs an `act` script.
    pub fn write_program(&self, name: &str, script: &str) {
        self.write_executable(name, &format!("#!{}\n{script}\n", actor_path().display()));
        if cfg!(windows) {
            std::fs::copy(actor_path(), self.path(format!("{name}.exe"))).unwrap();
        }
    }

    /// Puts a program called `name` first on PATH, which passes its arguments on to `tool`.
    pub fn write_wrapper(&self, name: &str, tool: &str) {
        let tool = which::which(tool).unwrap();
        self.write_program(&format!("bin/{name}"), &format!("run '{}' $@", tool.display()));
    }

    /// Writes a file that has permission to be executed.
    pub fn write_executable(&self, name: &str, contents: &str) {
        self.write(name, contents);
        // Unix refuses to execute a file that is open for writing, and a process that another test
        // is starting may have inherited this one. A copy that `cp` makes was never open here.
        #[cfg(unix)]
        run_to_exit(
            SUCCESS,
            self.shell_command(
                r#"cp "$FILE" "$FILE~" && chmod 755 "$FILE~" && mv "$FILE~" "$FILE""#,
            )
            .env("FILE", self.path(name)),
        );
    }

    /// Returns the inherited PATH, preceded by the sandbox's `bin`, `act` and a plain Python.
    fn path_variable(&self) -> OsString {
        let mut directories = vec![self.path("bin"), actor_directory().to_owned()];
        directories.extend(PLAIN_PYTHON.clone());
        directories.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        env::join_paths(directories).unwrap()
    }
}
