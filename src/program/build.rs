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
use super::{Runner, java, words};
use crate::os::Variable;
use crate::text::{decode, escape};

/// Checks the syntax, and prints the real interpreter: a launcher such as pyenv's would add its
/// own time to every case.
const PYTHON_CHECK: &str = "import sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

/// Node writes to a pipe in the background, and would drop the rest at `process.exit()`.
const NODE_PRELOAD: &str = "process.stdout._handle?.setBlocking?.(true);\n";

/// A command, and what it needs while it runs.
#[derive(Default)]
pub struct Runnable {
    pub words: Vec<OsString>,
    pub env: Vec<Variable>,
    pub built: Option<Built>,
    /// The same runtime with nothing to do. If that fails too, a crash is not the program's.
    pub idle: Option<Vec<OsString>>,
}

pub fn command(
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
    let runnable = match language.recipe {
        Recipe::C { dialect } => c(&tool, &source, dialect),
        Recipe::Rust => rust(&tool, &source),
        Recipe::Java => java(&tool, &source, megabytes),
        Recipe::Python => python(&tool, source),
        Recipe::Node => node(&tool, source, megabytes),
        Recipe::Commands { build, run } => commands(&tool, &source, build, run),
    };
    let mut runnable = runnable.with_context(|| format!("{shown} does not build"))?;
    runnable.env.splice(..0, language.environment());
    Ok(runnable)
}

/// What such a build reads is not known, so it is never cached.
fn commands(tool: &Tool, source: &Path, build: &[&str], run: &[&str]) -> Result<Runnable> {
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
    let built = cache::uncached(|folder| tool.build_in(folder, fill(arguments, folder)))?;
    let mut words = fill(run, &built.path);
    if !run[0].contains('{') {
        words[0] = tool.sibling(run[0])?.path.into();
    }
    Ok(Runnable { words, built: Some(built), ..Runnable::default() })
}

/// An executable, which `compiler` writes when it is given these `flags` and `-o`.
fn native<K: Hash>(
    compiler: &Tool,
    flags: &[OsString],
    inputs: impl Fn() -> Result<Option<K>>,
) -> Result<Runnable> {
    const NAME: &str = "solution";
    let built = cache::get_or_build(
        || Ok(inputs()?.map(|inputs| (inputs, flags))),
        |folder| compiler.build_in(folder, words![..flags, "-o", folder.join(NAME)]),
    )?;
    let words = words![built.path.join(NAME)];
    Ok(Runnable { words, built: Some(built), ..Runnable::default() })
}

/// With the flags of the original judge: solutions test its macros before redirecting input.
fn c(tool: &Tool, source: &Path, dialect: [&str; 2]) -> Result<Runnable> {
    let flags = words!["-O2", ..dialect, "-DONLINE_JUDGE", "-DBOJ", source];
    // The preprocessor's output covers the source and every header that it includes.
    let inputs = || {
        let (text, identity) =
            (tool.run(words![..&flags, "-E"])?, tool.identity(words!["--version"])?);
        Ok((!has_own_assembly(&text)).then_some((identity, text)))
    };
    native(tool, &words![..&flags, "-lm"], inputs)
}

/// Assembly can read any file, unseen by the compiler. That of the system's headers does not.
fn has_own_assembly(preprocessed: &[u8]) -> bool {
    preprocessed.find_iter("asm").any(|at| {
        let before = &preprocessed[..at];
        let marker = before.rfind("\n# ").and_then(|start| before[start + 1..].lines().next());
        let flags = marker.and_then(|marker| marker.rsplit_once_str("\"")).map(|(_, flags)| flags);
        let is_in_a_word = before.last().is_some_and(u8::is_ascii_alphanumeric);
        !is_in_a_word && !flags.is_some_and(|flags| flags.contains(&b'3'))
    })
}

fn rust(tool: &Tool, source: &Path) -> Result<Runnable> {
    let flags = words!["-O", "--edition=2021", "--crate-name=solution", source];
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
    native(tool, &flags, inputs)
}

fn java(compiler: &Tool, source: &Path, megabytes: u64) -> Result<Runnable> {
    // The runtime of the same JDK, since an older one on PATH could not load the classes.
    let beside = compiler.path.canonicalize()?.with_file_name("java");
    let runtime = if beside.is_file() { beside } else { compiler.sibling("java")?.path };
    let text = decode(&fs::read(source)?).0.into_owned();
    let outline = java::Outline::of(&text);

    let flags = words![..java::COMPILER_FLAGS];
    let built = cache::get_or_build(
        || Ok(Some((compiler.identity(words![..&flags, "-version"])?, &flags, &text))),
        |folder| {
            let copy = folder.join(format!("{}.java", outline.file_name()));
            fs::write(&copy, &text)?;
            let arguments = words![..&flags, "-cp", folder, "-d", folder, &copy];
            compiler.build_in(folder, arguments).map_err(|error| {
                anyhow!(format!("{error:#}").replace(&escape::path(&copy), &escape::path(source)))
            })
        },
    )?;
    let main_class = outline.main_class().context("it has no class with a `main` method")?;
    let machine = words![runtime, ..java::runtime_flags(megabytes)];
    Ok(Runnable {
        words: words![..&machine, "-cp", &built.path, main_class],
        idle: Some(words![..machine, "-version"]),
        built: Some(built),
        env: Vec::new(),
    })
}

fn python(tool: &Tool, source: PathBuf) -> Result<Runnable> {
    let printed = tool.run(words!["-c", PYTHON_CHECK, &source])?;
    let real = printed.to_path_lossy();
    let interpreter = if real.is_file() { &*real } else { &tool.path };
    // -B keeps `__pycache__` out of the user's folder.
    let (words, idle) = (words![interpreter, "-B", source], words![interpreter, "-c", ""]);
    Ok(Runnable { words, idle: Some(idle), ..Runnable::default() })
}

fn node(tool: &Tool, source: PathBuf, megabytes: u64) -> Result<Runnable> {
    tool.run(words!["--check", &source])?;
    // In KiB, and a little under the real stack, so that overflowing it is an exception.
    let stack = format!("--stack-size={}", megabytes.min(1024) * 960);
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
