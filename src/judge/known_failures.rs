//! Finds the cases that the user expects to fail.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::suite::{CaseFile, Suite, canonical_path, name_to_path, parent_directory};

/// Returns the indices of the cases that `names` cover. A name is either file of a case, or a
/// directory, an archive or a CPH file that holds cases.
pub(super) fn find(names: &[PathBuf], suite: &Suite) -> HashSet<usize> {
    if names.is_empty() {
        return HashSet::new();
    }
    // The PATHs and the names may spell a directory differently. A file is not resolved, because
    // several cases may be links to it.
    let resolve = |name: &PathBuf| match name.file_name().filter(|_| !name.is_dir()) {
        Some(file_name) => canonical_path(parent_directory(name)).join(file_name),
        None => canonical_path(name),
    };
    let known: HashSet<PathBuf> = names.iter().map(resolve).collect();

    let mut directories = HashMap::new();
    let mut is_known = |file: CaseFile| {
        let [directory, name] = file.name_parts();
        let directory = (directories.entry(directory.to_vec()))
            .or_insert_with(|| canonical_path(&name_to_path(directory)));
        let container = name.split(|&byte| byte == b'#').next().filter(|_| file.is_in_archive());
        let mut names = [Some(name), container].into_iter().flatten();
        names.any(|name| known.contains(&directory.join(name_to_path(name))))
            || directory.ancestors().any(|ancestor| known.contains(ancestor))
    };
    (0..suite.len()).filter(|&index| suite.case(index).files().any(&mut is_known)).collect()
}
