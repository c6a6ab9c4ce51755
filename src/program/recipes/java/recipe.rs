//! Builds Java and Kotlin, and chooses the settings for the Java virtual machine (JVM).

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::compilation::{CLASS_DIRECTORY, JavaCompilation};
use super::outline::JavaOutline;
use super::sources::read_program;
use crate::program::build_request::BuildRequest;
use crate::program::cache::Artifact;
use crate::program::prepared::Program;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

/// The flags for `javac`. Those that start with `-J` go to its own JVM, which would otherwise
/// reserve memory and threads in proportion to the size of the machine.
const JAVAC_FLAGS: [&str; 12] = [
    "-J-Xmx512m",
    "-J-XX:+UseSerialGC",
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:CompressedClassSpaceSize=64m",
    "-J-XX:-UsePerfData",
    "-J-Dfile.encoding=UTF-8",
    "-J-Dstdout.encoding=UTF-8",
    "-J-Dstderr.encoding=UTF-8",
    "-proc:none",
    "-nowarn",
    "-encoding",
    "UTF-8",
];

const KOTLINC_FLAGS: [&str; 4] =
    ["-J-Xmx1g", "-J-XX:TieredStopAtLevel=1", "-nowarn", "-include-runtime"];

/// The flags for the program's JVM that do not depend on the memory limit.
const JVM_FLAGS: [&str; 9] = [
    "-XX:+UseSerialGC",
    // With the default ratio, a single array cannot use more than two thirds of the heap.
    "-XX:NewRatio=15",
    "-XX:ActiveProcessorCount=2",
    "-XX:CompressedClassSpaceSize=64m",
    "-XX:-UsePerfData",
    // The JVM ignores `TMPDIR`.
    "-Djava.io.tmpdir=.",
    "-Dfile.encoding=UTF-8",
    // From Java 18, the standard streams do not follow `file.encoding`.
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
];

/// The memory that the JVM needs in addition to the heap.
const JVM_OVERHEAD_MEGABYTES: u64 = 64;

const MIN_HEAP_MEGABYTES: u64 = 8;
const MAX_INITIAL_HEAP_MEGABYTES: u64 = 256;
const MAX_STACK_MEGABYTES: u64 = 1024;

/// The file in the build directory that keeps the notes about the build, one on each line.
const NOTES_FILE: &str = "notes";

/// Builds a Java file, together with the other files that it needs.
pub fn build(request: &BuildRequest) -> Result<Program> {
    let javac = &request.tool;
    let files = &read_program(request)?;
    let flags = &os_strings![..JAVAC_FLAGS, ..request.user_flags()];

    let fingerprint = javac.fingerprint(os_strings![..flags, "-version"])?;
    let artifact = request.build_cached(&(fingerprint, flags, files), &|directory| {
        let notes = JavaCompilation { javac, flags, files, directory }.run()?;
        Ok(fs::write(directory.join(NOTES_FILE), notes.join("\n"))?)
    })?;
    let notes = fs::read_to_string(artifact.path.join(NOTES_FILE))?;

    // This is checked after compiling, because a syntax error is the more useful message.
    let main_class = declared_main_class(request, &artifact)
        .or_else(|| JavaOutline::parse(&files[0].text).main_class());
    let main_class = main_class.context("it has no class with a `main` method")?;
    let arguments = os_strings!["-cp", artifact.path.join(CLASS_DIRECTORY), main_class];
    let build_notes = notes.lines().map(str::to_owned).collect();
    Ok(Program { build_notes, ..jvm_runnable(request, arguments, artifact)? })
}

/// Returns the entry point that a package declares, if it is the name of a compiled class.
fn declared_main_class(request: &BuildRequest, artifact: &Artifact) -> Option<String> {
    let class = request.build_options.declaration_of(&request.source)?.entry_point.clone()?;
    let file = artifact.path.join(CLASS_DIRECTORY).join(class.replace('.', "/") + ".class");
    file.is_file().then_some(class)
}

/// Builds a Kotlin file into a JAR file that includes the Kotlin runtime.
pub fn build_kotlin(request: &BuildRequest) -> Result<Program> {
    const JAR_NAME: &str = "main.jar";
    let artifact = request.build_copy("Main.kt", |directory, copy| {
        let jar = directory.join(JAR_NAME);
        Ok(os_strings![..KOTLINC_FLAGS, ..request.user_flags(), copy, "-d", jar])
    })?;
    jvm_runnable(request, os_strings!["-jar", artifact.path.join(JAR_NAME)], artifact)
}

/// Returns the command that starts a JVM with `arguments`, which must say what to run.
fn jvm_runnable(
    request: &BuildRequest,
    arguments: Vec<OsString>,
    artifact: Artifact,
) -> Result<Program> {
    let java = find_java(&request.tool)?;
    let macros = request.judge_macros(&["-DONLINE_JUDGE=1", "-DBOJ=1"]);
    let jvm = os_strings![java, ..memory_flags(request.megabytes), ..JVM_FLAGS, ..macros];

    let mut runnable = Program::built(os_strings![..&jvm, ..arguments], artifact);
    runnable.runtime_check = Some(os_strings![..jvm, "-version"]);
    Ok(runnable)
}

/// Finds the `java` executable. The one beside the compiler is preferred, because the one on `PATH`
/// may be too old to load the compiled classes.
fn find_java(compiler: &Tool) -> Result<PathBuf> {
    for compiler_path in [&compiler.path.canonicalize()?, &compiler.path] {
        if let Ok(java) = which::which(compiler_path.with_file_name("java")) {
            return Ok(java);
        }
    }
    Ok(compiler.find_related("java")?.path)
}

/// Returns the flags that set the JVM's heap and stack sizes for a memory limit of `megabytes`.
///
/// Garbage can fill the whole heap before it is collected, so the full heap and the JVM's own
/// memory must fit within the limit together.
fn memory_flags(megabytes: u64) -> [String; 3] {
    let max_heap =
        megabytes.saturating_sub(JVM_OVERHEAD_MEGABYTES).max(megabytes / 4).max(MIN_HEAP_MEGABYTES);
    let initial_heap = (max_heap / 4).clamp(MIN_HEAP_MEGABYTES, MAX_INITIAL_HEAP_MEGABYTES);
    let stack = megabytes.min(MAX_STACK_MEGABYTES);
    [format!("-Xmx{max_heap}m"), format!("-Xms{initial_heap}m"), format!("-Xss{stack}m")]
}
