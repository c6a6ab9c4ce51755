//! Java and Kotlin.

mod outline;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use outline::Outline;

use super::build::{BuildRequest, Runnable, as_the_users};
use super::cache::Built;
use super::os_strings::words;
use crate::suite::read_prefix;
use crate::text::decode;

/// Left to itself, javac reserves memory and threads in proportion to the machine.
const COMPILER_FLAGS: [&str; 10] = [
    "-J-Xmx512m",
    "-J-XX:+UseSerialGC",
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:CompressedClassSpaceSize=64m",
    "-J-XX:-UsePerfData",
    "-J-Dfile.encoding=UTF-8",
    "-proc:none",
    "-nowarn",
    "-encoding",
    "UTF-8",
];

/// The MB that the virtual machine takes besides the heap.
const OVERHEAD: u64 = 64;

/// Garbage fills whatever heap there is, so the heap must fit in the limit with all else.
fn runtime_flags(megabytes: u64) -> impl Iterator<Item = String> {
    let heap = megabytes.saturating_sub(OVERHEAD).max(megabytes / 4).max(8);
    let sized = [
        format!("-Xmx{heap}m"),
        format!("-Xms{}m", (heap / 4).clamp(8, 256)),
        format!("-Xss{}m", megabytes.min(1024)),
    ];
    let fixed = [
        "-XX:+UseSerialGC",
        // By default one array cannot take over two thirds of the heap.
        "-XX:NewRatio=15",
        "-XX:ActiveProcessorCount=2",
        "-XX:CompressedClassSpaceSize=64m",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-DONLINE_JUDGE=1",
        "-DBOJ=1",
    ];
    sized.into_iter().chain(fixed.map(String::from))
}

pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let BuildRequest { tool, source, build_options, .. } = request;
    let text = decode(&fs::read(source)?).0.into_owned();
    let main_class = Outline::of(&text).main_class();
    let files = with_neighbours(source, text);

    let flags = words![..COMPILER_FLAGS, ..&build_options.flags];
    let compile = |directory: &Path, files: &[(PathBuf, String)]| {
        let mut copies = Vec::new();
        for (number, (_, text)) in files.iter().enumerate() {
            let copy =
                directory.join(format!("source-{number}/{}.java", Outline::of(text).file_name()));
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(copies.push_mut(copy), text)?;
        }
        let compiled = tool
            .build_in(directory, words![..&flags, "-cp", directory, "-d", directory, ..&copies]);
        let rename = |error, (copy, (source, _)): (&PathBuf, &(PathBuf, _))| {
            as_the_users(&error, copy, source)
        };
        compiled.map_err(|error| copies.iter().zip(files).fold(error, rename))
    };
    let built = request.cached(
        || Ok(Some((tool.identity(words![..&flags, "-version"])?, &flags, &files))),
        // Alone first, so that a neighbour's `Queue` never hides the library's.
        |directory| {
            compile(directory, &files[..1]).or_else(|error| match files.len() {
                1 => Err(error),
                _ => compile(directory, &files),
            })
        },
    )?;
    let main_class = main_class.context("it has no class with a `main` method")?;
    on_the_machine(request, words!["-cp", &built.path, main_class], built)
}

pub fn kotlin(request: &BuildRequest) -> Result<Runnable> {
    let built = request.alone("Main.kt", None, |directory, copy| {
        let flags = ["-J-Xmx1g", "-J-XX:TieredStopAtLevel=1", "-nowarn", "-include-runtime"];
        Ok(words![..flags, ..&request.build_options.flags, copy, "-d", directory.join("main.jar")])
    })?;
    on_the_machine(request, words!["-jar", built.path.join("main.jar")], built)
}

fn on_the_machine(
    request: &BuildRequest,
    start: Vec<std::ffi::OsString>,
    built: Built,
) -> Result<Runnable> {
    // The runtime beside the compiler, since an older one on PATH could not load the classes.
    let beside = [request.tool.path.canonicalize()?, request.tool.path.clone()];
    let beside = beside.into_iter().find_map(|tool| which::which(tool.with_file_name("java")).ok());
    let runtime = beside.map_or_else(|| request.tool.sibling("java").map(|it| it.path), Ok)?;
    let machine = words![runtime, ..runtime_flags(request.megabytes)];
    let idle = Some(words![..&machine, "-version"]);
    Ok(Runnable { idle, ..Runnable::of(words![..machine, ..start], built) })
}

/// The Java files among `sources` that have no `main` and are used by another.
pub fn helpers(sources: &[PathBuf]) -> HashSet<PathBuf> {
    let java =
        sources.iter().filter(|path| path.extension().is_some_and(|extension| extension == "java"));
    let texts: Vec<_> = java.map(|path| (path, text_of(path))).collect();
    let outlines: Vec<_> = texts.iter().map(|(path, text)| (*path, Outline::of(text))).collect();
    let serves = |(path, outline): &&(&PathBuf, Outline)| {
        let mut beside =
            outlines.iter().filter(|(other, _)| other != path && other.parent() == path.parent());
        outline.main_class().is_none()
            && beside.any(|(_, user)| user.uses(outline) && !user.clashes_with(outline))
    };
    outlines.iter().filter(serves).map(|&(path, _)| path.clone()).collect()
}

fn text_of(path: &Path) -> String {
    decode(&read_prefix(path, 1 << 20)).0.into_owned()
}

/// The source, then the files beside it whose classes it names, and so on. Each has its text.
fn with_neighbours(source: &Path, text: String) -> Vec<(PathBuf, String)> {
    let directory = Path::new(".").join(source).with_file_name("");
    let names = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut paths: Vec<PathBuf> = names.map(|name| source.with_file_name(name)).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "java") && path != source
    });
    paths.sort();
    let read = |path: PathBuf| (text_of(&path), path);
    let files: Vec<_> =
        [(text, source.to_owned())].into_iter().chain(paths.into_iter().map(read)).collect();
    let outlines: Vec<Outline> = files.iter().map(|(text, _)| Outline::of(text)).collect();

    let mut used = vec![0];
    for next in 0.. {
        let Some(&user) = used.get(next) else { break };
        for (index, other) in outlines.iter().enumerate() {
            // One that can start is another solution, and its classes are its own.
            if other.main_class().is_none()
                && outlines[user].uses(other)
                && !used.iter().any(|&known| outlines[known].clashes_with(other))
            {
                used.push(index);
            }
        }
    }
    used.into_iter().map(|index| (files[index].1.clone(), files[index].0.clone())).collect()
}
