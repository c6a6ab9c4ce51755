//! Builds Java and Kotlin, and chooses the settings for the Java virtual machine (JVM).

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};

use crate::program::build_options::BuildRequest;
use crate::program::cache::{self, Artifact};
use crate::program::errors::is_fault_of_source;
use crate::program::outline::java::{self, JavaFile};
use crate::program::prepared::Program;
use crate::program::private_directory::remove;
use crate::program::tool::{Tool, name_original};
use crate::program::util::{entries_of, os_strings};
use crate::suite::parent_of;
use crate::text::{decode, escape};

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

/// The number of neighbours that are each left out in turn. Every attempt runs `javac`.
const MAX_SUSPECTS: usize = 3;

const CLASS_DIRECTORY: &str = "classes";

pub fn build(javac: &Tool) -> Result<Program> {
    let request = javac.request;
    let files = read_program(request)?;
    let version = javac.run(os_strings![..JAVAC_FLAGS, ..request.flags, "-version"])?.stdout;
    let artifact = javac.build_cached(&version, &|directory| compile(javac, &files, directory))?;

    // This is checked after compiling, because a syntax error is the more useful message.
    let classes = artifact.path.join(CLASS_DIRECTORY);
    let exists = |class: &&str| classes.join(class.replace('.', "/") + ".class").is_file();
    let declared = request.options.declared_entry_point(request.source).filter(exists);
    let main_class = declared.map(str::to_owned).or_else(|| files[0].main_class());
    let main_class = main_class.context("it has no class with a `main` method")?;
    run_in_jvm(javac, os_strings!["-cp", classes, main_class], artifact)
}

pub fn build_kotlin(kotlinc: &Tool) -> Result<Program> {
    const JAR_NAME: &str = "main.jar";
    let artifact = kotlinc.build_alone("Main.kt", |copy| {
        let jar = copy.with_file_name(JAR_NAME);
        os_strings![..KOTLINC_FLAGS, ..kotlinc.request.flags, copy, "-d", jar]
    })?;
    run_in_jvm(kotlinc, os_strings!["-jar", artifact.path.join(JAR_NAME)], artifact)
}

fn run_in_jvm(compiler: &Tool, arguments: Vec<OsString>, artifact: Artifact) -> Result<Program> {
    // The `java` on `PATH` may be too old to load the compiled classes.
    let places = [compiler.path.canonicalize()?, compiler.path.clone()];
    let java = match places.iter().find_map(|path| which::which(path.with_file_name("java")).ok()) {
        Some(java) => java,
        None => Tool::find("java", compiler.request)?.path,
    };

    // Garbage can fill the whole heap before it is collected, so the full heap and the JVM's own
    // memory must fit within the limit together.
    let limit = compiler.request.megabytes;
    let heap = limit.saturating_sub(JVM_OVERHEAD_MEGABYTES).max(limit / 4).max(MIN_HEAP_MEGABYTES);
    let jvm = os_strings![
        java,
        format!("-Xmx{heap}m"),
        format!("-Xms{}m", (heap / 4).clamp(MIN_HEAP_MEGABYTES, MAX_INITIAL_HEAP_MEGABYTES)),
        format!("-Xss{}m", limit.min(MAX_STACK_MEGABYTES)),
        ..JVM_FLAGS,
        ..compiler.request.judge_macros(&["-DONLINE_JUDGE=1", "-DBOJ=1"])
    ];
    let program = Program::built(os_strings![..&jvm, ..arguments], artifact);
    Ok(Program { runtime_check: Some(os_strings![..jvm, "-version"]), ..program })
}

/// Reads the source, and then the files whose classes it may use, directly or through other files.
/// They are looked for in the source's directory, and in those of the packages that are named.
fn read_program(request: &BuildRequest) -> Result<Vec<JavaFile>> {
    let BuildRequest { source, inputs, .. } = *request;
    let mut candidates = vec![JavaFile::parse(source, &request.read_source()?)];
    let root = candidates[0].source_root();
    let can_join = |file: &JavaFile, chosen: &[&JavaFile]| !chosen[0].conflicts_with(file);

    let mut unlisted = BTreeSet::from([parent_of(source).to_owned()]);
    let mut listed = BTreeSet::new();
    while let Some(directory) = unlisted.pop_first() {
        let mut paths = entries_of(&directory);
        paths.retain(|path| path != source);
        candidates.extend(java::read_all(&paths));
        listed.insert(directory);
        let used = follow_uses(&candidates, can_join).into_iter();
        let packages = used.flat_map(JavaFile::named_packages).map(|package| root.join(package));
        unlisted.extend(packages.filter(|package| !listed.contains(package) && package.is_dir()));
    }

    let mut files = Vec::new();
    for JavaFile { path, tokens, .. } in follow_uses(&candidates, can_join) {
        // A new file could hide a library class, and a neighbour could lose its `main`.
        for class in tokens.iter().filter(|token| token.starts_with(char::is_uppercase)) {
            inputs.watch(&path.with_file_name(format!("{class}.java")));
        }
        files.push(JavaFile::parse(path, &decode(&inputs.read(path)?).0));
    }
    Ok(files)
}

/// Searches breadth-first from the first file. `can_join` also gets the files chosen so far.
fn follow_uses(
    files: &[JavaFile],
    can_join: impl Fn(&JavaFile, &[&JavaFile]) -> bool,
) -> Vec<&JavaFile> {
    // A file with a `main` method is another solution, so its classes are not shared.
    let mut remaining: Vec<_> = files[1..].iter().filter(|file| !file.has_entry_point).collect();
    // If two files declare a class, the one that is named after its class wins.
    remaining.sort_by_key(|file| !file.is_named_after_its_class());

    let mut chosen = vec![&files[0]];
    let mut position = 0;
    while let Some(&user) = chosen.get(position) {
        position += 1;
        for file in remaining.extract_if(.., |file| user.mentions(file)) {
            if can_join(file, &chosen) {
                chosen.push(file);
            }
        }
    }
    chosen
}

/// A neighbour such as `Stack.java` may be the user's own class, which `javac` prefers to
/// `java.util.Stack`, or somebody's unfinished solution. Only the compiler can tell: the file is
/// used if the program compiles with it.
fn compile(javac: &Tool, files: &[JavaFile], directory: &Path) -> Result<()> {
    let select = |is_allowed: &dyn Fn(&JavaFile) -> bool| {
        follow_uses(files, |file, chosen| {
            is_allowed(file) && !chosen.iter().any(|other| other.conflicts_with(file))
        })
    };
    // `javac` itself finds a class only in the file that is named after it.
    let usual = select(&JavaFile::is_named_after_its_class);
    let all = select(&|_| true);
    let Some(mut error) = find_error(javac, &usual, directory)? else { return Ok(()) };
    if all != usual {
        let Some(second_error) = find_error(javac, &all, directory)? else { return Ok(()) };
        error = second_error;
    }

    // Each file that the error blames is left out, then all of them, and then every other file.
    let message = error.to_string();
    let words: Vec<&str> = message.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let is_blamed = |file: &JavaFile| {
        message.contains(&escape::path(&file.path))
            || file.classes.iter().any(|class| words.contains(&class.as_str()))
    };
    let suspects = files[1..].iter().filter(|file| is_blamed(file)).take(MAX_SUSPECTS);
    let without_one = suspects.map(|suspect| select(&|file| file != suspect));
    let mut tried = vec![usual.clone(), all];
    for smaller in without_one.chain([select(&|file| !is_blamed(file)), select(&|_| false)]) {
        if !tried.contains(&smaller) && find_error(javac, &smaller, directory)?.is_none() {
            for file in usual.iter().filter(|file| !smaller.contains(file)) {
                let [main, other] = [&files[0], file].map(|file| escape::path(&file.path));
                let note = format!(
                    "{main} is built without {other}, because the two do not compile together"
                );
                cache::add_note(directory, &note)?;
            }
            return Ok(());
        }
        tried.push(smaller);
    }
    Err(error)
}

/// Compiles `files`, and returns any complaint about them. It fails only if they are not at fault.
fn find_error(javac: &Tool, files: &[&JavaFile], directory: &Path) -> Result<Option<Error>> {
    // An attempt that failed may have left some classes.
    let classes = directory.join(CLASS_DIRECTORY);
    remove(&classes)?;
    fs::create_dir(&classes)?;

    // Each copy has its own subdirectory, because `javac` may require the same name for two.
    let mut copies = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let copy = directory.join(format!("source-{index}/{}.java", file.required_file_stem()));
        fs::create_dir_all(parent_of(&copy))?;
        fs::write(&copy, &*decode(&javac.request.inputs.read(&file.path)?).0)?;
        copies.push(copy);
    }
    let flags = os_strings![..JAVAC_FLAGS, ..javac.request.flags, "-cp", &classes, "-d", &classes];
    match javac.build_in(directory, os_strings![..flags, ..&copies]) {
        Err(error) if is_fault_of_source(&error) => {
            let rename = |error, (copy, file): (&PathBuf, &&JavaFile)| {
                name_original(error, copy, &file.path)
            };
            Ok(Some(copies.iter().zip(files).fold(error, rename)))
        }
        result => result.map(|_| None),
    }
}
