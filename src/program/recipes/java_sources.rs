//! Works out which Java files in a directory belong together.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::java_outline::JavaOutline;
use crate::suite::read_prefix;
use crate::text::decode;

/// The Java files among `sources` that have no `main` and are used by another.
pub fn java_support_files(sources: &[PathBuf]) -> HashSet<PathBuf> {
    let java =
        sources.iter().filter(|path| path.extension().is_some_and(|extension| extension == "java"));
    let texts: Vec<_> = java.map(|path| (path, text_of(path))).collect();
    let outlines: Vec<_> =
        texts.iter().map(|(path, text)| (*path, JavaOutline::parse(text))).collect();
    let serves = |(path, outline): &&(&PathBuf, JavaOutline)| {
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
pub fn with_dependencies(source: &Path, text: String) -> Vec<(PathBuf, String)> {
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
    let outlines: Vec<JavaOutline> =
        files.iter().map(|(text, _)| JavaOutline::parse(text)).collect();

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
