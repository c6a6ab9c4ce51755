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
use super::{Runner, java};
use crate::text::{decode, escape};

/// Checks the syntax, and prints the real interpreter: a launcher such as pyenv's would add its
/// own time to every case.
const PYTHON_CHECK: &str = "import sys
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
sys.stdout.write(sys.executable or '')";

/// The words of a command, and the build that must outlive its runs.
pub type Runnable = (Vec<OsString>, Option<Built>);

pub fn command(
    path: &Path,
    language: &Language,
    megabytes: u64,
    runner: &Runner,
) -> Result<Runnable> {
    let shown = escape::path(path);
    let is_file = path.metadata().with_context(|| format!("cannot find {shown}"))?.is_file();
    ensure!(is_file, "{shown} is not a regular file");
    let tool = Tool::find(language.tools, language, runner)?;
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
    };
    runnable.with_context(|| format!("{shown} does not build"))
}

/// An executable, which `link` writes to the path that it is given.
fn native<K: Hash>(
    inputs: impl Fn() -> Result<K>,
    link: impl Fn(&Path) -> Result<Vec<u8>>,
) -> Result<Runnable> {
    const NAME: &str = "solution";
    let built = cache::get_or_build(inputs, NAME, |folder| link(&folder.join(NAME)).map(drop))?;
    Ok((vec![built.path().join(NAME).into()], Some(built)))
}

/// With the flags of the original judge: solutions test its macros before redirecting input.
fn c(tool: &Tool, source: &Path, dialect: [&str; 2]) -> Result<Runnable> {
    let compile = |stage: &str, output: &Path| {
        tool.run(&[
            &"-O2",
            &dialect[0],
            &dialect[1],
            &"-DONLINE_JUDGE",
            &"-DBOJ",
            &source,
            &stage,
            &"-o",
            &output,
        ])
    };
    // The preprocessor's output covers the source and every header that it includes.
    let inputs = || Ok((tool.identity("--version")?, dialect, compile("-E", Path::new("-"))?));
    native(inputs, |output| compile("-lm", output))
}

fn rust(tool: &Tool, source: &Path) -> Result<Runnable> {
    let compile = |emit: &str, output: &Path| {
        tool.run(&[
            &"-O",
            &"--edition=2021",
            &"--crate-name=solution",
            &source,
            &emit,
            &"-o",
            &output,
        ])
    };
    let inputs = || {
        // Each file that the compiler reads has a line `name:` of its own.
        let listing = compile("--emit=dep-info", Path::new("-"))?;
        let files = listing.lines().filter_map(|line| line.strip_suffix(b":"));
        let contents: Vec<_> =
            files.map(|name| fs::read(name.replace("\\ ", " ").to_path_lossy()).ok()).collect();
        Ok((tool.identity("-vV")?, fs::read(source)?, contents))
    };
    native(inputs, |output| compile("--emit=link", output))
}

fn java(compiler: &Tool, source: &Path, megabytes: u64) -> Result<Runnable> {
    // The runtime of the same JDK, since an older one on PATH could not load the classes.
    let beside = compiler.path.canonicalize()?.with_file_name("java");
    let runtime = if beside.is_file() { beside } else { compiler.sibling("java")?.path };
    let text = decode(&fs::read(source)?).0.into_owned();
    let outline = java::Outline::of(&text);

    let main_class = outline.main_class();
    let built = cache::get_or_build(
        || Ok((compiler.identity("-version")?, &text)),
        &(main_class.as_deref().unwrap_or_default().replace('.', "/") + ".class"),
        |folder| {
            // javac insists that a file is named after its public class.
            let copy = folder.join(format!("{}.java", outline.public_class.unwrap_or("Main")));
            fs::write(&copy, &text)?;
            let compiled = compiler.run(&[
                &"-J-Dfile.encoding=UTF-8",
                &"-encoding",
                &"UTF-8",
                &"-cp",
                &folder,
                &"-d",
                &folder,
                &copy,
            ]);
            compiled.map(drop).map_err(|error| {
                anyhow!(format!("{error:#}").replace(&escape::path(&copy), &escape::path(source)))
            })
        },
    )?;
    let main_class = main_class.context("it has no class with a `main` method")?;
    let (heap, stack) =
        (format!("-Xmx{}m", megabytes.max(8)), format!("-Xss{}m", megabytes.min(1024)));
    let flags = [
        &heap,
        &stack,
        "-XX:+UseSerialGC",
        // By default one array cannot take over two thirds of the heap.
        "-XX:NewRatio=15",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-DONLINE_JUDGE=1",
        "-DBOJ=1",
        "-cp",
    ];
    let words = [runtime.into()]
        .into_iter()
        .chain(flags.map(OsString::from))
        .chain([built.path().into(), main_class.into()]);
    Ok((words.collect(), Some(built)))
}

fn python(tool: &Tool, source: PathBuf) -> Result<Runnable> {
    let printed = tool.run(&[&"-c", &PYTHON_CHECK, &source])?;
    let real = printed.to_path_lossy();
    let interpreter = if real.is_file() { &*real } else { &tool.path };
    // -B keeps `__pycache__` out of the user's folder.
    Ok((vec![interpreter.into(), "-B".into(), source.into()], None))
}

fn node(tool: &Tool, source: PathBuf, megabytes: u64) -> Result<Runnable> {
    tool.run(&[&"--check", &source])?;
    // In KiB, and a little under the real stack, so that overflowing it is an exception.
    let stack = format!("--stack-size={}", megabytes.min(1024) * 960);
    Ok((vec![tool.path.clone().into(), stack.into(), source.into()], None))
}
