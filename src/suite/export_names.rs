//! Chooses names for exported cases that keep their groups and are valid on every system.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::case::Case;
use super::file_kind::{FileKind, file_kind};
use super::find_in_archives::BUILTIN_PREFIX;
use super::paths::{directory_name, parent_directory, percent_encode_invalid};
use super::template::Template;

/// The printable characters that Windows does not allow in a file name, other than `/`.
const FORBIDDEN_CHARACTERS: &str = r#"\:*?"<>|"#;

/// Returns the deepest directory that contains all of `paths`, as a prefix of the cases' names.
pub fn common_root(paths: &[PathBuf]) -> Vec<u8> {
    paths.iter().map(|path| case_name_prefix(path)).reduce(common_directory).unwrap_or_default()
}

/// Returns the directory part that the names of all cases found at `path` start with.
fn case_name_prefix(path: &Path) -> Vec<u8> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    if name == BUILTIN_PREFIX.as_bytes() {
        // No `/` follows this prefix in the names of the built-in cases.
        return name.to_vec();
    }
    let contains_cases = name.starts_with(BUILTIN_PREFIX.as_bytes())
        || path.is_dir()
        || file_kind(name) == Some(FileKind::Zip);
    directory_name(if contains_cases { path } else { parent_directory(path) })
}

/// Returns the leading components that two directory names have in common.
fn common_directory(mut left: Vec<u8>, right: Vec<u8>) -> Vec<u8> {
    let is_separator = |byte: &u8| *byte == b'/';
    let common_length = left
        .split_inclusive(is_separator)
        .zip(right.split_inclusive(is_separator))
        .take_while(|(left, right)| left == right)
        .map(|(component, _)| component.len())
        .sum();
    left.truncate(common_length);
    left
}

impl Case<'_> {
    /// Returns the path of the case in an export, without an extension.
    ///
    /// It consists of the case's directories below `root` and the stem of its file name.
    pub fn export_stem(self, root: &[u8]) -> String {
        let file = self.file();
        // A directory such as `in/` only separates inputs from outputs. It is not a group of cases.
        let has_separate_output_directory = self
            .output()
            .is_some_and(|output| !output.directory.path.starts_with(&file.directory.path));
        let group_path = if has_separate_output_directory {
            &file.directory.parent_path
        } else {
            &file.directory.path
        };

        let groups = group_path.strip_prefix(root).unwrap_or_default().split_str("/");
        let mut components: Vec<String> =
            groups.map(portable_name).filter(|group| !group.is_empty()).collect();

        let stem = portable_name(&input_stem(file.file_name(), &file.layout().input));
        components.push(if stem.is_empty() { "1".into() } else { stem });
        components.join("/")
    }
}

/// Returns the part of an input's file name that identifies its case.
fn input_stem(name: &[u8], template: &Template) -> Vec<u8> {
    match template.stem_of(name) {
        // The template has no fixed text, so the stem still includes any extension.
        Some([stem, b""]) if stem == name => name
            .strip_suffix(b".txt")
            .or_else(|| name.strip_suffix(b".in"))
            .unwrap_or(name)
            .to_vec(),
        Some([stem, b""]) => stem.to_vec(),
        Some(both_parts) => both_parts.join(&b'-'),
        None => name.to_vec(),
    }
}

/// Changes one path component so that every system accepts it, and so that it is not hidden and
/// does not look like an option. The result may be empty.
fn portable_name(name: &[u8]) -> String {
    let is_forbidden =
        |character: char| character.is_control() || FORBIDDEN_CHARACTERS.contains(character);
    let name = percent_encode_invalid(name).replace(is_forbidden, "_");
    let name = name.trim_start_matches(['.', '-', '_']).trim_end_matches(['.', ' ']);
    if is_windows_device_name(name) { format!("case-{name}") } else { name.to_owned() }
}

/// Returns true if Windows reserves the name for a device, which it does with any extension.
fn is_windows_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"aux"
            | b"con"
            | b"nul"
            | b"prn"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}
