//! From a source file to the command that runs it.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;

use super::cache::{self, Built};
use super::language::{Language, Recipe};
use super::tool::Tool;
use super::{Runner, Workshop, c, java, words};
use crate::os::{Variable, stack};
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
    pub env: Vec<Variable>,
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
pub struct Order<'a> {
    pub tool: Tool<'a>,
    pub source: PathBuf,
    pub workshop: &'a Workshop,
    pub megabytes: u64,
}

pub fn command(
    workshop: &Workshop,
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
    let order = Order { tool, source, workshop, megabytes };
    let runnable = match language.recipe {
        Recipe::C { name, standards } => c::build(&order, name, standards),
        Recipe::Rust => rust(&order),
        Recipe::Go => go(&order),
        Recipe::Java => java::build(&order),
        Recipe::Kotlin => java::kotlin(&order),
        Recipe::CSharp if order.tool.path.file_stem() == Some("dotnet".as_ref()) => dotnet(&order),
        Recipe::CSharp => mono(&order),
        Recipe::Python => python(&order),
        Recipe::Node => node(&order),
        Recipe::Ruby => ruby(&order),
        Recipe::Commands { build, run } => commands(&order, build, run),
    };
    let mut runnable = runnable.with_context(|| format!("{shown} does not build"))?;
    runnable.env.splice(..0, language.environment());
    Ok(runnable)
}

impl Order<'_> {
    pub fn stack(&self) -> u64 {
        self.megabytes << 20
    }

    /// As [`cache::get_or_build`], with the user's flags among the inputs.
    pub fn cached<K: Hash>(
        &self,
        inputs: impl Fn() -> Result<Option<K>>,
        build: impl Fn(&Path) -> Result<()>,
    ) -> Result<Built> {
        let flags = self.has_plain_flags().then_some(&self.workshop.flags);
        cache::get_or_build(|| Ok(inputs()?.zip(flags)), build)
    }

    /// Any other flag may name a file that a build's inputs do not cover.
    pub fn has_plain_flags(&self) -> bool {
        const PLAIN: [&str; 8] = ["-D", "-U", "-I", "-O", "-g", "-std=", "-W", "-march="];
        let is_plain =
            |flag: &String| !flag.contains(',') && PLAIN.iter().any(|it| flag.starts_with(it));
        self.workshop.flags.iter().all(is_plain)
    }

    /// An executable, which the compiler writes when it is given these `flags`, those for
    /// `linking`, and `-o`.
    pub fn native<K: Hash>(
        &self,
        flags: &[OsString],
        inputs: impl Fn() -> Result<Option<K>>,
        linking: impl Fn() -> Vec<OsString>,
    ) -> Result<Runnable> {
        let built =
            self.cached(
                || {
                    Ok(inputs()?
                        .map(|inputs| (inputs, flags, stack::IS_BUILT_IN.then(|| self.stack()))))
                },
                |folder| {
                    let executable = folder.join(EXECUTABLE);
                    self.tool.build_in(folder, words![..flags, ..linking(), "-o", &executable])?;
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
        self.cached(inputs, |folder| {
            let copy = folder.join(name);
            fs::write(&copy, &text)?;
            let built = self.tool.build_in(folder, arguments(folder, &copy)?);
            built.map_err(|error| as_the_users(&error, &copy, &self.source))
        })
    }
}

/// A compiler's complaint, with the user's file in place of any path that leads to its `copy`.
pub fn as_the_users(error: &anyhow::Error, copy: &Path, source: &Path) -> anyhow::Error {
    let folder = copy.parent().and_then(Path::file_name).unwrap_or_default();
    let end = Path::new(folder).join(copy.file_name().unwrap_or_default());
    let end = escape::text(end.as_os_str().as_encoded_bytes());
    let line = |line: &str| match line.split_once(&end) {
        Some((_, rest)) => escape::path(source) + rest,
        None => line.to_owned(),
    };
    anyhow!(format!("{error:#}").lines().map(line).collect::<Vec<_>>().join("\n"))
}

/// What such a build reads is not known, so it is never cached.
fn commands(order: &Order, build: &[&str], run: &[&str]) -> Result<Runnable> {
    let Order { tool, source, workshop, .. } = order;
    let fill = |words: &[&str], folder: &Path| -> Vec<OsString> {
        let join = |parts: Vec<OsString>, path: &Path| parts.join(path.as_os_str());
        let out =
            |part: &str| join(part.split("{out}").map(Into::into).collect(), &folder.join("out"));
        words.iter().map(|word| join(word.split("{source}").map(out).collect(), source)).collect()
    };
    let Some((_, arguments)) = build.split_first() else {
        let words = words![&tool.path, ..fill(&run[1..], Path::new(""))];
        return Ok(Runnable { words, ..Runnable::default() });
    };
    let built = cache::uncached(|folder| {
        tool.build_in(folder, words![..fill(arguments, folder), ..&workshop.flags])?;
        Ok(stack::enlarge(&folder.join("out.exe"), order.stack())?)
    })?;
    let mut words = fill(run, &built.path);
    if !run[0].contains('{') {
        words[0] = tool.sibling(run[0])?.path.into();
    }
    Ok(Runnable::of(words, built))
}

fn rust(order: &Order) -> Result<Runnable> {
    let Order { tool, source, workshop, .. } = order;
    let has = |flag: &str| workshop.flags.iter().any(|own| own.contains(flag));
    // It refuses either of these twice.
    let defaults = [("-O", "opt-level"), ("--edition=2021", "--edition")];
    let defaults = defaults.into_iter().filter(|(_, rival)| !has(rival)).map(|(flag, _)| flag);
    let linking =
        || words![..stack::linker_flag(order.stack()).map(|it| format!("-Clink-arg={it}"))];
    let flags = words![..defaults, "--crate-name=solution", source, ..&workshop.flags];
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
    order.native(&flags, inputs, linking)
}

fn go(order: &Order) -> Result<Runnable> {
    let built = order.alone("main.go", Some("version"), |folder, copy| {
        Ok(words!["build", ..&order.workshop.flags, "-o", folder.join(EXECUTABLE), copy])
    })?;
    // It collects garbage harder as it nears this.
    let limit = format!("{}MiB", order.megabytes * 4 / 5);
    let env = vec![("GOMEMLIMIT".into(), Some(limit.into()))];
    Ok(Runnable { env, ..Runnable::of(words![built.path.join(EXECUTABLE)], built) })
}

fn mono(order: &Order) -> Result<Runnable> {
    const FLAGS: [&str; 5] =
        ["-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics", "-d:ONLINE_JUDGE;BOJ"];
    let runtime = order.tool.sibling("mono")?.path;
    let built = order
        .alone("Main.cs", None, |_, copy| Ok(words![..FLAGS, ..&order.workshop.flags, copy]))?;
    Ok(Runnable::of(words![runtime, built.path.join("Main.exe")], built))
}

fn dotnet(order: &Order) -> Result<Runnable> {
    let built = order.alone("Main.cs", Some("--version"), |folder, _| {
        let project = folder.join("Main.csproj");
        fs::write(&project, include_str!("Main.csproj"))?;
        // No settings of the folders above it apply, and no server outlives the build.
        let alone = ["-p:ImportDirectoryBuildProps=false", "--disable-build-servers"];
        let quiet = ["--nologo", "-v:q", "-clp:NoSummary;ErrorsOnly", "-c", "Release", "-o"];
        Ok(words!["build", project, ..alone, ..quiet, folder.join("out"), ..&order.workshop.flags])
    })?;
    let heap = format!("{:x}", order.megabytes.saturating_sub(48).max(16) << 20);
    let env = vec![("DOTNET_GCHeapHardLimit".into(), Some(heap.into()))];
    Ok(Runnable {
        env,
        ..Runnable::of(words![&order.tool.path, built.path.join("out/Main.dll")], built)
    })
}

fn python(Order { tool, source, .. }: &Order) -> Result<Runnable> {
    let printed = tool.run(words!["-c", PYTHON_CHECK, source])?;
    let real = printed.to_path_lossy();
    let interpreter = if real.is_file() { &*real } else { &tool.path };
    // -B keeps `__pycache__` out of the user's folder.
    let (words, idle) = (words![interpreter, "-B", source], words![interpreter, "-c", ""]);
    Ok(Runnable { words, idle: Some(idle), ..Runnable::default() })
}

fn ruby(Order { tool, source, megabytes, .. }: &Order) -> Result<Runnable> {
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

fn node(Order { tool, source, megabytes, .. }: &Order) -> Result<Runnable> {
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
    let write = |folder: &Path| Ok(fs::write(folder.join(NAME), NODE_PRELOAD)?);
    let built = cache::get_or_build(|| Ok(Some(NODE_PRELOAD)), write)?;
    let path = built.path.join(NAME).to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    options.push(format!(" --require \"{path}\""));
    let env = vec![("NODE_OPTIONS".into(), Some(options))];
    Ok(Runnable { env, built: Some(built), ..Runnable::default() })
}
