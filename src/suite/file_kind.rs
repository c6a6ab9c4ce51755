//! Recognises the files that are not inputs or expected outputs, by their names or first bytes.

use std::path::Path;

use bstr::ByteSlice;

use super::read::read_prefix;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// Source code in any programming language, whether or not the judge can run it.
    Source,
    /// A document, a picture, a settings file or a compiler's output.
    Unrelated,
    Zip,
    /// A file of tests saved by the Competitive Programming Helper (CPH) editor extension.
    Cph,
    UnsupportedArchive,
}

pub const CPH_DIRECTORY: &str = ".cph";

const EXTENSIONS: [(FileKind, &str); 5] = [
    (
        FileKind::Source,
        "c cc cpp cxx c++ h hpp cs d dart erl ex f90 fs go hs java jl js kt kts lisp lua m mjs ml \
         nim pas php pl py py2 py3 r rb rs scala scm sh swift ts vb zig bat cmd ps1",
    ),
    (
        FileKind::Unrelated,
        "desc hint sty ftl md markdown rst adoc tex htm html css pdf doc docx hwp odt rtf ppt pptx \
         ipynb \
         bmp eps gif ico jpeg jpg mp png svg webp \
         cfg cmake conf csproj gradle iml ini json lock mod properties sln sum toml xml yaml yml \
         class cmi cmo cmx dll dylib exe gch hi jar o obj pch pdb pyc so",
    ),
    (FileKind::Zip, "zip"),
    (FileKind::Cph, "prob"),
    (FileKind::UnsupportedArchive, "7z bz2 egg gz rar tar tgz xz zst"),
];

/// The documents and settings files that are recognised by their whole name, with or without
/// `.txt` after it.
const UNRELATED_NAMES: &str = "authors changelog cmakelists copying dockerfile gemfile licence \
                               license makefile notice readme requirements thumbs.db";

/// The extensions of logs, of CSV reports, and of the files that TeX writes beside a statement.
const BY_PRODUCT_EXTENSIONS: &str =
    "aux bbl bcf bib blg cls csv dvi fdb_latexmk fls lof log lot nav snm synctex toc vrb xdv";

/// The extensions of backups, and of the parts of a package that are not cases.
const NEVER_A_CASE_EXTENSIONS: &str =
    "bak backup old orig save swp tmp ctd viva interaction statement download";

/// The number of bytes that [`has_executable_magic`] needs.
pub const MAGIC_LENGTH: u64 = 4;

const EXECUTABLE_MAGIC_NUMBERS: [&[u8]; 5] = [
    b"\x7fELF",          // ELF
    b"\xcf\xfa\xed\xfe", // 64-bit Mach-O
    b"\xce\xfa\xed\xfe", // 32-bit Mach-O
    b"\xca\xfe\xba\xbe", // Universal Mach-O
    b"MZ\x90\0",         // Windows
];

/// Such a file is no case even if another one has a similar name.
pub fn is_never_a_case(name: &[u8]) -> bool {
    name.ends_with(b"~") || has_extension(name, NEVER_A_CASE_EXTENSIONS)
}

/// A file such as a log can be part of a case, but hardly ever is.
pub fn is_by_product(name: &[u8]) -> bool {
    has_extension(name, BY_PRODUCT_EXTENSIONS)
}

fn has_extension(name: &[u8], list: &str) -> bool {
    extension(name).is_some_and(|extension| list_contains(list, extension))
}

pub fn extension(name: &[u8]) -> Option<&[u8]> {
    name.rsplit_once_str(".").map(|(_, extension)| extension)
}

/// This accepts the `md` of `notes.md`, but not the `v2` of `set.v2` or the `1` of `input.1`.
pub fn alphabetic_extension(name: &[u8]) -> Option<&[u8]> {
    extension(name).filter(|extension| extension.iter().all(u8::is_ascii_alphabetic))
}

/// Returns the kind of a file with this name, or `None` if it could be an input or an output.
pub fn file_kind(name: &[u8]) -> Option<FileKind> {
    // This runs for every file, so the usual names of cases (those that start with a digit or end
    // in `.txt`) skip the lists that cannot contain them.
    let base_name = name.strip_suffix(b".txt").unwrap_or(name);
    let starts_with_letter = base_name.first().is_some_and(u8::is_ascii_alphabetic);
    if starts_with_letter && list_contains(UNRELATED_NAMES, base_name) {
        return Some(FileKind::Unrelated);
    }

    let extension = extension(name).filter(|&extension| extension != b"txt")?;
    EXTENSIONS.iter().find(|(_, list)| list_contains(list, extension)).map(|&(kind, _)| kind)
}

pub fn path_kind(path: &Path) -> Option<FileKind> {
    file_kind(path.file_name()?.as_encoded_bytes())
}

fn list_contains(list: &str, word: &[u8]) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|item| word.eq_ignore_ascii_case(item))
}

pub fn is_non_case_file(name: &[u8]) -> bool {
    file_kind(name).is_some()
}

/// This includes the directory of metadata that macOS adds to archives.
pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}

pub fn looks_like_source(path: &Path) -> bool {
    path_kind(path) == Some(FileKind::Source)
}

pub fn is_zip(path: &Path) -> bool {
    path_kind(path) == Some(FileKind::Zip)
}

pub fn is_unsupported_archive(path: &Path) -> bool {
    path_kind(path) == Some(FileKind::UnsupportedArchive)
}

pub fn is_c_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
}

/// Such a script probably only builds or starts a solution.
pub fn is_shell_script(path: &Path) -> bool {
    has_extension(path.as_os_str().as_encoded_bytes(), "sh bat cmd ps1")
}

pub fn is_compiled_program(path: &Path) -> bool {
    has_executable_magic(&read_prefix(path, MAGIC_LENGTH))
}

pub fn is_program(path: &Path) -> bool {
    let start = read_prefix(path, MAGIC_LENGTH);
    has_executable_magic(&start) || start.starts_with(b"#!/")
}

pub fn has_executable_magic(bytes: &[u8]) -> bool {
    EXECUTABLE_MAGIC_NUMBERS.iter().any(|magic| bytes.starts_with(magic))
}
