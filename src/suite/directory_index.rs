//! Finds the directories in which the outputs of a directory's inputs may be, such as `out/` for
//! `in/`.

use std::collections::HashMap;

use super::directory::Directory;
use super::layout::Layout;

/// Looks directories up by their position in the tree.
pub struct DirectoryIndex {
    /// Each key can have several indices, because names can differ only in letter case.
    by_location: HashMap<DirectoryKey, Vec<usize>>,
}

/// The child of `base_path` that has the given name. An empty name means `base_path` itself, as it
/// does in a layout.
#[derive(PartialEq, Eq, Hash)]
struct DirectoryKey {
    base_path: Vec<u8>,
    lowercase_name: Vec<u8>,
}

impl DirectoryIndex {
    /// Indexes each directory whose files are paired by name, both as itself and as a child of its
    /// parent.
    pub fn new(directories: &[Directory]) -> DirectoryIndex {
        let mut by_location: HashMap<DirectoryKey, Vec<usize>> = HashMap::new();
        for (index, directory) in directories.iter().enumerate() {
            if directory.lowercase_name.is_empty() {
                continue;
            }
            let as_itself =
                DirectoryKey { base_path: directory.path.clone(), lowercase_name: Vec::new() };
            let as_child = DirectoryKey {
                base_path: directory.parent_path.clone(),
                lowercase_name: directory.lowercase_name.clone(),
            };
            by_location.entry(as_itself).or_default().push(index);
            by_location.entry(as_child).or_default().push(index);
        }
        DirectoryIndex { by_location }
    }

    /// Returns the indices of the directories in which `layout` allows the outputs for the inputs
    /// in `input_directory`, in order of preference.
    pub fn output_directories(&self, input_directory: &Directory, layout: &Layout) -> Vec<usize> {
        let mut indices = Vec::new();
        for pair in &layout.directory_pairs {
            let base_path = if pair.input.is_empty() {
                &input_directory.path
            } else if input_directory.lowercase_name.eq_ignore_ascii_case(pair.input.as_bytes()) {
                &input_directory.parent_path
            } else {
                continue;
            };
            let key = DirectoryKey {
                base_path: base_path.clone(),
                lowercase_name: pair.output.as_bytes().to_ascii_lowercase(),
            };
            if let Some(found) = self.by_location.get(&key) {
                indices.extend_from_slice(found);
            }
        }
        indices
    }
}
