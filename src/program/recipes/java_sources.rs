//! Works out which Java files in a directory belong to the same program.
//!
//! One directory often holds several independent solutions, and perhaps some classes that they
//! share. A file with a `main` method is taken to be a solution, and any other file may be shared.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::java_outline::JavaOutline;
use crate::suite::read_prefix;
use crate::text::decode;

/// The number of bytes that [`JavaFile::read`] reads.
const MAX_FILE_SIZE: u64 = 1 << 20;

/// A Java source file and its decoded text.
#[derive(Clone, Hash)]
pub struct JavaFile {
    /// The path of the user's file.
    pub path: PathBuf,
    /// The contents of the file.
    pub text: String,
}

impl JavaFile {
    /// Reads the start of a file. A file that cannot be read is treated as empty.
    fn read(path: PathBuf) -> JavaFile {
        let bytes = read_prefix(&path, MAX_FILE_SIZE);
        let (text, _encoding) = decode(&bytes);
        JavaFile { path, text: text.into_owned() }
    }
}

/// Returns the Java files among `paths` that are parts of another program, not programs themselves.
///
/// Such a file has no `main` method, and declares a class that another file in its directory uses.
pub fn java_support_files(paths: &[PathBuf]) -> HashSet<PathBuf> {
    let java_paths = paths.iter().filter(|path| is_java_file(path));
    let files: Vec<JavaFile> = java_paths.cloned().map(JavaFile::read).collect();
    let outlines = parse_all(&files);

    let mut support_files = HashSet::new();
    for (file, outline) in files.iter().zip(&outlines) {
        if outline.main_class().is_some() {
            continue;
        }
        let is_used = files.iter().zip(&outlines).any(|(other_file, other_outline)| {
            other_file.path != file.path
                && other_file.path.parent() == file.path.parent()
                && other_outline.uses(outline)
                && !other_outline.conflicts_with(outline)
        });
        if is_used {
            support_files.insert(file.path.clone());
        }
    }
    support_files
}

/// Returns `main_file`, followed by the files in its directory whose classes it uses, directly or
/// through other files.
pub fn with_dependencies(main_file: JavaFile) -> Vec<JavaFile> {
    let sibling_paths = sibling_java_files(&main_file.path);
    let mut files = vec![main_file];
    files.extend(sibling_paths.into_iter().map(JavaFile::read));
    let outlines = parse_all(&files);

    // This is a breadth-first search from the main file, and `selected` is also its queue.
    let mut selected = vec![0];
    let mut queue_position = 0;
    while let Some(&current) = selected.get(queue_position) {
        queue_position += 1;
        for (index, candidate) in outlines.iter().enumerate() {
            // A file with a `main` method is another solution, so its classes are not shared.
            if candidate.main_class().is_some() || !outlines[current].uses(candidate) {
                continue;
            }
            // A file conflicts with itself, so this also prevents selecting a file twice.
            if !selected.iter().any(|&chosen| outlines[chosen].conflicts_with(candidate)) {
                selected.push(index);
            }
        }
    }
    selected.into_iter().map(|index| files[index].clone()).collect()
}

/// Returns the sorted paths of the other Java files in the same directory as `path`.
fn sibling_java_files(path: &Path) -> Vec<PathBuf> {
    // Without the leading `./`, the directory of a bare file name would be an empty path.
    let directory = Path::new(".").join(path).with_file_name("");
    let Ok(entries) = directory.read_dir() else { return Vec::new() };

    let mut siblings: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| path.with_file_name(entry.file_name()))
        .filter(|sibling| is_java_file(sibling) && sibling != path)
        .collect();
    siblings.sort();
    siblings
}

fn is_java_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

fn parse_all(files: &[JavaFile]) -> Vec<JavaOutline<'_>> {
    files.iter().map(|file| JavaOutline::parse(&file.text)).collect()
}
