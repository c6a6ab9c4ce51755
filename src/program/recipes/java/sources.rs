//! Works out which Java files belong to the same program.
//!
//! One directory often holds several independent solutions, and perhaps some classes that they
//! share. A file with a `main` method is taken to be a solution. Any other
//! file may be shared.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::outline::JavaOutline;
use crate::program::build_request::BuildRequest;
use crate::program::recipes::libraries::{find_libraries, reachable_from};
use crate::program::recipes::source_text::parent_of;
use crate::suite::read_prefix;
use crate::text::decode;

/// The number of bytes that [`JavaFile::peek`] reads.
const MAX_FILE_SIZE: u64 = 1 << 20;

/// A Java source file and its decoded text.
#[derive(Hash, PartialEq)]
pub struct JavaFile {
    /// The path of the user's file.
    pub path: PathBuf,
    /// The contents of the file.
    pub text: String,
}

impl JavaFile {
    /// Reads the start of a file, to see whether it is needed. A file that cannot be read is
    /// treated as empty.
    fn peek(path: PathBuf) -> JavaFile {
        let bytes = read_prefix(&path, MAX_FILE_SIZE);
        JavaFile::new(path, &bytes)
    }

    fn new(path: PathBuf, bytes: &[u8]) -> JavaFile {
        let (text, _encoding) = decode(bytes);
        JavaFile { path, text: text.into_owned() }
    }

    /// Returns true if the file declares a class that has the file's own name.
    pub fn is_named_after_its_class(&self) -> bool {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        JavaOutline::parse(&self.text).declares(&stem)
    }
}

/// Returns the Java files among `paths` that are parts of another program, not programs themselves.
///
/// Such a file has no `main` method, and declares a class that another file uses.
pub fn java_support_files(paths: &[PathBuf]) -> HashSet<PathBuf> {
    let java_paths = paths.iter().filter(|path| is_java_file(path));
    let files: Vec<JavaFile> = java_paths.cloned().map(JavaFile::peek).collect();
    let outlines = parse_all(&files);

    let can_use = |user: usize, library: usize| {
        let (user_file, user) = (&files[user], &outlines[user]);
        let (library_file, library) = (&files[library], &outlines[library]);
        let is_in_reach = || {
            user_file.path.parent() == library_file.path.parent()
                || (user.names_package_of(library)
                    && source_root(user_file, user) == source_root(library_file, library))
        };
        !library.has_entry_point()
            && user.needs(library)
            && !user.conflicts_with(library)
            && is_in_reach()
    };
    let used_by = |main| {
        reachable_from(main, |&user| (0..files.len()).filter(|&file| can_use(user, file)).collect())
    };
    let has_entry_point: Vec<bool> = outlines.iter().map(JavaOutline::has_entry_point).collect();
    let libraries = find_libraries(&has_entry_point, used_by);
    libraries.into_iter().map(|index| files[index].path.clone()).collect()
}

/// Returns true if the text of a Java file has a `main` method.
pub fn java_has_entry_point(text: &str) -> bool {
    JavaOutline::parse(text).has_entry_point()
}

/// Returns the request's source, followed by the files whose classes it may use, directly or
/// through other files. They are added to the request's inputs.
///
/// They are looked for in the source's directory, and in those of the packages that are named.
pub fn read_program(request: &BuildRequest) -> Result<Vec<JavaFile>> {
    let main_file = JavaFile { path: request.source.clone(), text: request.read_source()? };
    let root = source_root(&main_file, &JavaOutline::parse(&main_file.text));
    let mut unlisted = BTreeSet::from([parent_of(&request.source)]);
    let mut listed = BTreeSet::new();
    let mut candidates = vec![main_file];

    while let Some(directory) = unlisted.pop_first() {
        let paths = java_files_in(&directory).into_iter().filter(|path| *path != request.source);
        candidates.extend(paths.map(JavaFile::peek));
        listed.insert(directory);
        for file in reachable(&candidates) {
            let packages = JavaOutline::parse(&file.text).package_directories(&root);
            unlisted.extend(packages.into_iter().filter(|package| !listed.contains(package)));
        }
    }

    let mut files = Vec::new();
    for JavaFile { path, text } in reachable(&candidates) {
        // A new file could hide a library class, and a neighbour could lose its `main`.
        for name in JavaOutline::parse(text).class_names() {
            request.inputs.watch(&path.with_file_name(format!("{name}.java")));
        }
        files.push(JavaFile::new(path.clone(), &request.inputs.read(path)?));
    }
    Ok(files)
}

/// Returns the first of `files`, followed by those that it uses, directly or through others. Only
/// files that are `allowed` are considered, and no class is declared twice.
pub fn select(files: &[JavaFile], allowed: impl Fn(&JavaFile) -> bool) -> Vec<&JavaFile> {
    follow_uses(files, |candidate, outline, selected| {
        allowed(candidate) && !selected.iter().any(|chosen| chosen.conflicts_with(outline))
    })
}

/// Returns every file that [`select`] could return.
fn reachable(files: &[JavaFile]) -> Vec<&JavaFile> {
    follow_uses(files, |_candidate, outline, selected| !selected[0].conflicts_with(outline))
}

/// Searches breadth-first from the first file. `accepts` receives a file that is used, its outline,
/// and the outlines of the files that have been selected so far.
fn follow_uses(
    files: &[JavaFile],
    accepts: impl Fn(&JavaFile, &JavaOutline, &[&JavaOutline]) -> bool,
) -> Vec<&JavaFile> {
    let outlines = parse_all(files);
    let mut remaining: Vec<_> = files.iter().zip(&outlines).skip(1).collect();
    // A file with a `main` method is another solution, so its classes are not shared.
    remaining.retain(|(_, outline)| !outline.has_entry_point());
    // If two files declare a class, the one that is named after its class wins.
    remaining.sort_by_cached_key(|(file, _)| !file.is_named_after_its_class());

    let mut selected_files = vec![&files[0]];
    let mut selected = vec![&outlines[0]];
    let mut queue_position = 0;
    while let Some(&current) = selected.get(queue_position) {
        queue_position += 1;
        for (file, outline) in remaining.extract_if(.., |(_, outline)| current.uses(outline)) {
            if accepts(file, outline, &selected) {
                selected_files.push(file);
                selected.push(outline);
            }
        }
    }
    selected_files
}

/// Returns the directory that the names of packages start from. For `src/a/b/Main.java` in the
/// package `a.b`, that is `src`.
fn source_root(file: &JavaFile, outline: &JavaOutline) -> PathBuf {
    let directory = parent_of(&file.path);
    let package: PathBuf = outline.package().collect();
    let depth = outline.package().count();
    if directory.ends_with(&package) {
        directory.ancestors().nth(depth).unwrap_or(&directory).to_owned()
    } else if std::path::absolute(&file.path).is_ok_and(|path| parent_of(&path).ends_with(package))
    {
        directory.join("../".repeat(depth))
    } else {
        directory
    }
}

/// Returns the sorted paths of the Java files in `directory`, which is empty for the current one.
fn java_files_in(directory: &Path) -> Vec<PathBuf> {
    let Ok(entries) = Path::new(".").join(directory).read_dir() else { return Vec::new() };
    let paths = entries.flatten().map(|entry| directory.join(entry.file_name()));
    let mut paths: Vec<PathBuf> = paths.filter(|path| is_java_file(path)).collect();
    paths.sort();
    paths
}

fn is_java_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

fn parse_all(files: &[JavaFile]) -> Vec<JavaOutline<'_>> {
    files.iter().map(|file| JavaOutline::parse(&file.text)).collect()
}
