//! From a source file to the command that runs it.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;

use super::build_options::BuildOptions;
use super::cache::{self, Built};
use super::language::{Language, Recipe};
use super::os_strings::words;
use super::runner::Runner;
use super::tool::Tool;
use super::{c, java};
use crate::os::{EnvVar, stack};
use crate::text::{decode, escape};

const EXECUTABLE: &str = if cfg!(windows) { "solution.exe" } else { "solution" };

/// Checks the syntax, and prints the real interpreter: a launcher such as pyenv's would add its
/// own time to every case.
const PYTHON_CHECK: &str = "import sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

/// Node writes to a pipe in the background, and would drop the rest at `process.exit()`. And most
/// solutions read `/dev/stdin`, which Windows lacks.
const NODE_PRELOAD: &str = "process.stdout._handle?.setBlocking?.(true);
if (process.platform === 'win32') {
  const fs = require('fs'), read = fs.readFileSync;
  fs.readFileSync = (file, ...rest) => read(file === '/dev/stdin' ? 0 : file, ...rest);
}
";

/// A command, and what it needs while it runs.
#[derive(Default)]
pub struct Runnable {
    pub words: Vec<OsString>,
    pub env: Vec<EnvVar>,
    pub built: Option<Built>,
    /// The same runtime with nothing to do. If that fails too, a crash is not the program's.
    pub idle: Option<Vec<OsString>>,
    pub notes: Vec<String>,
}

impl Runnable {
    pub fn of(words: Vec<OsString>, built: Built) -> Runnable {
        Runnable { words, built: Some(built), ..Runnable::default() }
    }
}

/// One source file, and all that decides how it is built.
pub struct BuildRequest<'a> {
    pub tool: Tool<'a>,
    pub source: PathBuf,
    pub build_options: &'a BuildOptions,
    pub megabytes: u64,
}

pub fn command(
    build_options: &BuildOptions,
    path: &Path,
    language: &Language,
    megabytes: u64,
    runner: &Runner,
) -> Result<Runnable> {
    let shown = escape::path(path);
    let is_file = path.metadata().with_context(|| format!("cannot find {shown}"))?.is_file();
    ensure!(is_file, "{shown} is not a regular file");
    let names = match language.recipe {
        Recipe::Commands { build: [first, ..], .. } => std::slice::from_ref(first),
        Recipe::Commands { run, .. } => &run[..1],
        _ => language.tools,
    };
    let tool = Tool::find(names, language, runner)?;
    // So that no tool takes the name for a flag or a file of flags.
    let source = match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_owned(),
    };
    let request = BuildRequest { tool, source, build_options, megabytes };
    let runnable = match language.recipe {
        Recipe::C { name, standards } => c::build(&request, name, standards),
        Recipe::Rust => rust(&request),
        Recipe::Go => go(&request),
        Recipe::Java => java::build(&request),
        Recipe::Kotlin => java::kotlin(&request),
        Recipe::CSharp if request.tool.path.file_stem() == Some("dotnet".as_ref()) => {
            dotnet(&request)
        }
        Recipe::CSharp => mono(&request),
        Recipe::Python => python(&request),
        Recipe::Node => node(&request),
        Recipe::Ruby => ruby(&request),
        Recipe::Commands { build, run } => commands(&request, build, run),
    };
    let mut runnable = runnable.with_context(|| format!("{shown} does not build"))?;
    runnable.env.splice(..0, language.environment());
    Ok(runnable)
}

impl BuildRequest<'_> {
    pub fn stack(&self) -> u64 {
        self.megabytes << 20
    }

    /// As [`cache::get_or_build`], with the user's flags among the inputs.
    pub fn cached<K: Hash>(
        &self,
        inputs: impl Fn() -> Result<Option<K>>,
        build: impl Fn(&Path) -> Result<()>,
    ) -> Result<Built> {
        let flags = self.has_plain_flags().then_some(&self.build_options.flags);
        cache::get_or_build(|| Ok(inputs()?.zip(flags)), build)
    }

    /// Any other flag may name a file that a build's inputs do not cover.
    pub fn has_plain_flags(&self) -> bool {
        const PLAIN: [&str; 8] = ["-D", "-U", "-I", "-O", "-g", "-std=", "-W", "-march="];
        let is_plain =
            |flag: &String| !flag.contains(',') && PLAIN.iter().any(|it| flag.starts_with(it));
        self.build_options.flags.iter().all(is_plain)
    }

    /// An executable, which the compiler writes when it is given these `flags`, those for
    /// `linking`, and `-o`.
    pub fn native<K: Hash>(
        &self,
        flags: &[OsString],
        inputs: impl Fn() -> Result<Option<K>>,
        linking: impl Fn() -> Vec<OsString>,
    ) -> Result<Runnable> {
        let built = self.cached(
            || {
                Ok(inputs()?.map(|inputs| {
                    (inputs, flags, stack::IS_SET_AT_BUILD_TIME.then(|| self.stack()))
                }))
            },
            |directory| {
                let executable = directory.join(EXECUTABLE);
                self.tool.build_in(directory, words![..flags, ..linking(), "-o", &executable])?;
                Ok(stack::enlarge(&executable, self.stack())?)
            },
        )?;
        Ok(Runnable::of(words![built.path.join(EXECUTABLE)], built))
    }

    /// Builds a copy of the source under a `name` that suits the compiler, which gets `arguments`
    /// for the folder and the copy. It can reach no other file of the user's.
    pub fn alone(
        &self,
        name: &str,
        version: Option<&str>,
        arguments: impl Fn(&Path, &Path) -> Result<Vec<OsString>>,
    ) -> Result<Built> {
        let text = decode(&fs::read(&self.source)?).0.into_owned();
        let inputs = || Ok(Some((self.tool.identity(words![..version])?, name, &text)));
        self.cached(inputs, |directory| {
            let copy = directory.join(name);
            fs::write(&copy, &text)?;
            let built = self.tool.build_in(directory, arguments(directory, &copy)?);
            built.map_err(|error| as_the_users(&error, &copy, &self.source))
        })
    }
}

/// A compiler's complaint, with the user's file in place of any path that leads to its `copy`.
pub fn as_the_users(error: &anyhow::Error, copy: &Path, source: &Path) -> anyhow::Error {
    let directory = copy.parent().and_then(Path::file_name).unwrap_or_default();
    let end = Path::new(directory).join(copy.file_name().unwrap_or_default());
    let end = escape::text(end.as_os_str().as_encoded_bytes());
    let line = |line: &str| match line.split_once(&end) {
        Some((_, rest)) => escape::path(source) + rest,
        None => line.to_owned(),
    };
    anyhow!(format!("{error:#}").lines().map(line).collect::<Vec<_>>().join("\n"))
}

/// What such a build reads is not known, so it is never cached.
fn commands(request: &BuildRequest, build: &[&str], run: &[&str]) -> Result<Runnable> {
    let BuildRequest { tool, source, build_options, .. } = request;
    let fill = |words: &[&str], directory: &Path| -> Vec<OsString> {
        let join = |parts: Vec<OsString>, path: &Path| parts.join(path.as_os_str());
        let out = |part: &str| {
            join(part.split("{out}").map(Into::into).collect(), &directory.join("out"))
        };
        words.iter().map(|word| join(word.split("{source}").map(out).collect(), source)).collect()
    };
    let Some((_, arguments)) = build.split_first() else {
        let words = words![&tool.path, ..fill(&run[1..], Path::new(""))];
        return Ok(Runnable { words, ..Runnable::default() });
    };
    let built = cache::uncached(|directory| {
        tool.build_in(directory, words![..fill(arguments, directory), ..&build_options.flags])?;
        Ok(stack::enlarge(&directory.join("out.exe"), request.stack())?)
    })?;
    let mut words = fill(run, &built.path);
    if !run[0].contains('{') {
        words[0] = tool.sibling(run[0])?.path.into();
    }
    Ok(Runnable::of(words, built))
}

fn rust(request: &BuildRequest) -> Result<Runnable> {
    let BuildRequest { tool, source, build_options, .. } = request;
    let has = |flag: &str| build_options.flags.iter().any(|own| own.contains(flag));
    // It refuses either of these twice.
    let defaults = [("-O", "opt-level"), ("--edition=2021", "--edition")];
    let defaults = defaults.into_iter().filter(|(_, rival)| !has(rival)).map(|(flag, _)| flag);
    let linking =
        || words![..stack::linker_flag(request.stack()).map(|it| format!("-Clink-arg={it}"))];
    let flags = words![..defaults, "--crate-name=solution", source, ..&build_options.flags];
    let inputs = || {
        // It lists each file that is read on a line `name:`, and each variable with its value.
        let listing = tool.run(words![..&flags, "--emit=dep-info", "-o", "-"])?;
        let files = listing.lines().filter_map(|line| line.strip_suffix(b":"));
        let contents: Option<Vec<_>> = files
            .map(|name| fs::read(name.replace("\\ ", " ").to_path_lossy()).ok())
            .map(|text| text.filter(|text| !text.contains_str("asm")))
            .collect();
        let identity = tool.identity(words!["-vV"])?;
        Ok(contents.map(|contents| (identity, contents, listing.clone())))
    };
    request.native(&flags, inputs, linking)
}

fn go(request: &BuildRequest) -> Result<Runnable> {
    let built = request.alone("main.go", Some("version"), |directory, copy| {
        Ok(words!["build", ..&request.build_options.flags, "-o", directory.join(EXECUTABLE), copy])
    })?;
    // It collects garbage harder as it nears this.
    let limit = format!("{}MiB", request.megabytes * 4 / 5);
    let env = vec![("GOMEMLIMIT".into(), Some(limit.into()))];
    Ok(Runnable { env, ..Runnable::of(words![built.path.join(EXECUTABLE)], built) })
}

fn mono(request: &BuildRequest) -> Result<Runnable> {
    const FLAGS: [&str; 5] =
        ["-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics", "-d:ONLINE_JUDGE;BOJ"];
    let runtime = request.tool.sibling("mono")?.path;
    let built = request.alone("Main.cs", None, |_, copy| {
        Ok(words![..FLAGS, ..&request.build_options.flags, copy])
    })?;
    Ok(Runnable::of(words![runtime, built.path.join("Main.exe")], built))
}

fn dotnet(request: &BuildRequest) -> Result<Runnable> {
    let built = request.alone("Main.cs", Some("--version"), |directory, _| {
        let project = directory.join("Main.csproj");
        fs::write(&project, include_str!("Main.csproj"))?;
        // No settings of the folders above it apply, and no server outlives the build.
        let alone = ["-p:ImportDirectoryBuildProps=false", "--disable-build-servers"];
        let quiet = ["--nologo", "-v:q", "-clp:NoSummary;ErrorsOnly", "-c", "Release", "-o"];
        Ok(words![
            "build",
            project,
            ..alone,
            ..quiet,
            directory.join("out"),
            ..&request.build_options.flags
        ])
    })?;
    let heap = format!("{:x}", request.megabytes.saturating_sub(48).max(16) << 20);
    let env = vec![("DOTNET_GCHeapHardLimit".into(), Some(heap.into()))];
    Ok(Runnable {
        env,
        ..Runnable::of(words![&request.tool.path, built.path.join("out/Main.dll")], built)
    })
}

fn python(BuildRequest { tool, source, .. }: &BuildRequest) -> Result<Runnable> {
    let printed = tool.run(words!["-c", PYTHON_CHECK, source])?;
    let canonical_path = printed.to_path_lossy();
    let interpreter = if canonical_path.is_file() { &*canonical_path } else { &tool.path };
    // -B keeps `__pycache__` out of the user's folder.
    let (words, idle) = (words![interpreter, "-B", source], words![interpreter, "-c", ""]);
    Ok(Runnable { words, idle: Some(idle), ..Runnable::default() })
}

fn ruby(BuildRequest { tool, source, megabytes, .. }: &BuildRequest) -> Result<Runnable> {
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

fn node(BuildRequest { tool, source, megabytes, .. }: &BuildRequest) -> Result<Runnable> {
    tool.run(words!["--check", source])?;
    // In KiB, and a little under the real stack, so that overflowing it is an exception.
    let stack = stack::of(&tool.path, megabytes.min(&1024) << 20) >> 10;
    let stack = format!("--stack-size={}", stack / 16 * 15);
    // By default it depends on the machine's size.
    let heap = format!("--max-old-space-size={megabytes}");
    let machine = words![&tool.path, stack, heap];
    Ok(Runnable {
        words: words![..&machine, source],
        idle: Some(words![..machine, "-e", ""]),
        ..with_node_preload(OsString::new())?
    })
}

/// Surroundings in which Node, if it is started, loses no output. It gets `options` too.
pub fn with_node_preload(mut options: OsString) -> Result<Runnable> {
    const NAME: &str = "whole-output.cjs";
    let write = |directory: &Path| Ok(fs::write(directory.join(NAME), NODE_PRELOAD)?);
    let built = cache::get_or_build(|| Ok(Some(NODE_PRELOAD)), write)?;
    let path = built.path.join(NAME).to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    options.push(format!(" --require \"{path}\""));
    let env = vec![("NODE_OPTIONS".into(), Some(options))];
    Ok(Runnable { env, built: Some(built), ..Runnable::default() })
}
