//! A scratch folder with the binary run inside it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

/// Its answer is 4, and the route needs the snake.
pub const BOARD: &str = "2 1\n4 55\n33 96\n58 30\n";

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub const BINARY: &str = env!("CARGO_BIN_EXE_snakejudge");

/// A folder with `act`, also under the names of the few Unix commands that the tests judge.
static ACTORS: LazyLock<PathBuf> = LazyLock::new(|| {
    let act = Path::new(BINARY).with_file_name(executable("examples/act"));
    assert!(
        act.exists(),
        "plain `cargo test` builds {act:?}, and so does `cargo build --examples`"
    );
    let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("actors");
    fs::create_dir_all(&folder).unwrap();
    for name in ["act", "cat", "echo", "false", "sleep", "true"].map(executable) {
        // In one step, as another process may be running the tests too.
        let draft = folder.join(std::process::id().to_string());
        fs::hard_link(&act, &draft).and_then(|()| fs::rename(&draft, folder.join(name))).ok();
        fs::remove_file(draft).ok();
    }
    folder
});

pub fn executable(name: &str) -> String {
    format!("{name}{}", std::env::consts::EXE_SUFFIX)
}

/// A path in the checkout.
pub fn project(path: &str) -> String {
    format!("{}/{path}", std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().display())
}

/// A rerun line or a piece of advice, with this system's quotes.
pub fn quoted(line: &str) -> String {
    if cfg!(windows) { line.replace('\'', "\"") } else { line.to_owned() }
}

/// A board written with `/` for its line breaks.
pub fn lines(short: &str) -> String {
    short.replace('/', "\n") + "\n"
}

pub struct Sandbox {
    folder: TempDir,
    cache: TempDir,
}

pub struct Ran {
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox { folder: TempDir::new().unwrap(), cache: TempDir::new().unwrap() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The executables in the cache.
    pub fn builds(&self) -> Vec<PathBuf> {
        self.cached(&executable("solution"))
    }

    /// The files of this name in the cache's entries.
    pub fn cached(&self, name: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.cache.path().join("snakejudge")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path().join(name)).filter(|it| it.exists()).collect()
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file of a folder, hidden ones too, with its contents.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let names = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    /// The names of all the files under a folder, in order.
    pub fn tree(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let files =
            walkdir::WalkDir::new(&root).into_iter().flatten().filter(|it| it.path().is_file());
        let name =
            |path: &Path| path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let mut names: Vec<_> = files.map(|file| name(file.path())).collect();
        names.sort();
        names
    }

    pub fn pair(&self, stem: &str, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) {
        self.write(format!("{stem}.in"), input);
        self.write(format!("{stem}.out"), output);
    }

    pub fn good(&self, stem: &str) {
        self.pair(stem, BOARD, "4\n");
    }

    /// An executable that follows this script of `act`.
    pub fn actor(&self, name: &str, script: &str) {
        let act = ACTORS.join(executable("act"));
        self.write(name, format!("#!{}\n{script}\n", act.display()));
        #[cfg(unix)]
        self.chmod(name, 0o755);
        #[cfg(windows)]
        fs::copy(act, self.path(executable(name))).unwrap();
    }

    /// Puts a program of this `name` first on PATH, which hands its arguments to `tool`.
    pub fn wrapper(&self, name: &str, tool: &str) {
        self.actor(
            &format!("bin/{name}"),
            &format!("run '{}' $@", which::which(tool).unwrap().display()),
        );
    }

    /// With the sandbox's `bin` first, and with the actors.
    fn path_variable(&self) -> std::ffi::OsString {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let first = [self.path("bin")].into_iter().chain(cfg!(windows).then(|| ACTORS.clone()));
        std::env::join_paths(first.chain(std::env::split_paths(&inherited)).chain([ACTORS.clone()]))
            .unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    #[cfg(unix)]
    pub fn chmod(&self, name: &str, mode: u32) {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("XDG_CACHE_HOME", self.cache.path());
        command.env("PATH", self.path_variable());
        for name in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "GITHUB_WORKSPACE",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "COLUMNS",
        ] {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The binary with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    /// The same, for [`Sandbox::interrupt`]. On Windows that needs a console of its own.
    pub fn interruptible(&self, arguments: &str) -> Command {
        #[cfg_attr(unix, expect(unused_mut))]
        let mut command = self.command(arguments);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
        );
        command
    }

    #[track_caller]
    pub fn run(&self, exit: i32, arguments: &str) -> Ran {
        finish(exit, self.command(arguments).spawn().unwrap())
    }

    #[track_caller]
    pub fn feed(&self, exit: i32, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        // It may rightly stop reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        finish(exit, child)
    }

    #[track_caller]
    pub fn run_with(&self, exit: i32, env: &[(&str, &str)], arguments: &str) -> Ran {
        finish(exit, self.command(arguments).envs(env.iter().copied()).spawn().unwrap())
    }

    #[track_caller]
    pub fn tool(&self, line: &str) -> Ran {
        let words = shell_words::split(line).unwrap();
        let program = which::which(&words[0]).unwrap();
        finish(0, self.program(program).args(&words[1..]).spawn().unwrap())
    }

    /// As Ctrl-C does.
    pub fn interrupt(&self, judge: &Child) {
        #[cfg(unix)]
        self.shell(0, &format!("kill -INT {}", judge.id()));
        #[cfg(windows)]
        finish(0, self.program("act").args(["ctrl-c", &judge.id().to_string()]).spawn().unwrap());
    }

    /// A shell script, in which `$SJ` is the binary.
    #[cfg(unix)]
    #[track_caller]
    pub fn shell(&self, exit: i32, script: &str) -> Ran {
        finish(exit, self.program("bash").args(["-c", script]).env("SJ", BINARY).spawn().unwrap())
    }

    #[track_caller]
    pub fn json(&self, exit: i32, arguments: &str) -> Value {
        self.run(exit, &format!("{arguments} --format json")).json()
    }

    /// Each case as "name verdict", in the order of the report.
    #[track_caller]
    pub fn verdicts(&self, exit: i32, arguments: &str) -> Vec<String> {
        let line = |case: &Value| {
            format!("{} {}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap())
        };
        list(&self.json(exit, &format!("run {arguments}"))["cases"], line)
    }
}

#[track_caller]
pub fn finish(exit: i32, child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let ran = Ran {
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    };
    assert_eq!(output.status.code(), Some(exit), "\n{}\n{}", ran.out, ran.err);
    ran
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Compares standard output, less what differs between runs, with `snapshots/NAME.txt`.
    #[track_caller]
    pub fn assert_snapshot(&self, name: &str) {
        let redactions = [
            (r"(?m)^(slowest: ).*(\nmost memory: .*)?| \(slowest: .*", "$1[CASE]"),
            (r" +<?[\d.]+ (µs|ms)\b", " [TIME]"),
            (r"( in|FAIL|/\d+) +[\d.]+ s\b", "$1 [TIME]"),
            (r"(\[TIME\])( +[\d.]+ MB| {9,10})  ", "$1 [MEMORY]  "),
            (r#"(rerun: .*)"(.*)""#, "$1'$2'"),
            (r"(still running after|took more than) .* on the clock.*", "[THE CLOCK]"),
            (r"class\\", "class/"),
            (r#"(seconds":|time=")[-\d.e]+"#, "${1}0"),
        ];
        let redact = |text: String, (pattern, with)| {
            Regex::new(pattern).unwrap().replace_all(&text, with).into_owned()
        };
        let snapshot = project(&format!("tests/it/snapshots/{name}.txt"));
        snapbox::assert_data_eq!(
            redactions.into_iter().fold(self.out.clone(), redact),
            snapbox::Data::read_from(Path::new(&snapshot), None).raw()
        );
    }
}

pub fn list<T>(array: &Value, item: impl Fn(&Value) -> T) -> Vec<T> {
    array.as_array().unwrap().iter().map(item).collect()
}

/// Each diagnostic as "code line:column".
pub fn places(diagnostics: &Value) -> Vec<String> {
    list(diagnostics, |found| {
        format!("{} {}:{}", found["code"].as_str().unwrap(), found["line"], found["column"])
    })
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Waits for something that is bound to happen. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, happened: impl Fn() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < Duration::from_secs(15), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Whether a test that needs `tool` can run. In CI it must: on Linux always, and elsewhere if it
/// needs C, C++ or Python.
pub fn have(tool: &str) -> bool {
    let found = which::which(tool).is_ok();
    let is_promised = cfg!(target_os = "linux") || ["gcc", "g++", PYTHON].contains(&tool);
    assert!(found || !is_promised || std::env::var_os("CI").is_none(), "CI needs {tool}");
    if !found {
        skip(&format!("{tool} is not on PATH"));
    }
    found
}

pub fn skip(why: &str) {
    // Straight to the stream, which the test harness does not capture.
    let _ = writeln!(std::io::stderr(), "skipping a test: {why}");
}
