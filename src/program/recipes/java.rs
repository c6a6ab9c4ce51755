//! Java and Kotlin.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::java_outline::JavaOutline;
use super::java_sources::with_dependencies;
use crate::program::build_request::{BuildRequest, replace_copy_path};
use crate::program::cache::Artifact;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;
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
    let main_class = JavaOutline::parse(&text).main_class();
    let files = with_dependencies(source, text);

    let flags = os_strings![..COMPILER_FLAGS, ..&build_options.flags];
    let compile = |directory: &Path, files: &[(PathBuf, String)]| {
        let mut copies = Vec::new();
        for (number, (_, text)) in files.iter().enumerate() {
            let copy = directory
                .join(format!("source-{number}/{}.java", JavaOutline::parse(text).file_name()));
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(copies.push_mut(copy), text)?;
        }
        let compiled = tool.build_in(
            directory,
            os_strings![..&flags, "-cp", directory, "-d", directory, ..&copies],
        );
        let rename = |error, (copy, (source, _)): (&PathBuf, &(PathBuf, _))| {
            replace_copy_path(&error, copy, source)
        };
        compiled.map_err(|error| copies.iter().zip(files).fold(error, rename))
    };
    let artifact = request.build_cached(
        || Ok(Some((tool.fingerprint(os_strings![..&flags, "-version"])?, &flags, &files))),
        // Alone first, so that a neighbour's `Queue` never hides the library's.
        |directory| {
            compile(directory, &files[..1]).or_else(|error| match files.len() {
                1 => Err(error),
                _ => compile(directory, &files),
            })
        },
    )?;
    let main_class = main_class.context("it has no class with a `main` method")?;
    on_the_machine(request, os_strings!["-cp", &artifact.path, main_class], artifact)
}

pub fn build_kotlin(request: &BuildRequest) -> Result<Runnable> {
    let artifact = request.build_copy("Main.kt", None, |directory, copy| {
        let flags = ["-J-Xmx1g", "-J-XX:TieredStopAtLevel=1", "-nowarn", "-include-runtime"];
        Ok(os_strings![
            ..flags,
            ..&request.build_options.flags,
            copy,
            "-d",
            directory.join("main.jar")
        ])
    })?;
    on_the_machine(request, os_strings!["-jar", artifact.path.join("main.jar")], artifact)
}

fn on_the_machine(
    request: &BuildRequest,
    start: Vec<std::ffi::OsString>,
    artifact: Artifact,
) -> Result<Runnable> {
    // The runtime beside the compiler, since an older one on PATH could not load the classes.
    let beside = [request.tool.path.canonicalize()?, request.tool.path.clone()];
    let beside = beside.into_iter().find_map(|tool| which::which(tool.with_file_name("java")).ok());
    let runtime = beside.map_or_else(|| request.tool.find_related("java").map(|it| it.path), Ok)?;
    let machine = os_strings![runtime, ..runtime_flags(request.megabytes)];
    let runtime_check = Some(os_strings![..&machine, "-version"]);
    Ok(Runnable { runtime_check, ..Runnable::new(os_strings![..machine, ..start], artifact) })
}
