//! What a file is by its name, where that is not a case's.

use std::path::Path;

use bstr::ByteSlice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Source,
    /// A document, a picture, settings or a compiler's output.
    Unrelated,
    Zip,
    Cph,
    /// An archive that is not opened.
    UnsupportedArchive,
}

const ENDINGS: [(FileKind, &str); 5] = [
    (
        FileKind::Source,
        "c cc cpp cxx c++ h hpp cs d dart erl ex f90 fs go hs java jl js kt kts lisp lua m mjs ml \
         nim pas php pl py py2 py3 r rb rs scala scm sh swift ts vb zig bat cmd ps1",
    ),
    (
        FileKind::Unrelated,
        "desc hint sty ftl md markdown rst adoc tex htm html css pdf doc docx hwp odt rtf ppt pptx ipynb \
         bmp eps gif ico jpeg jpg mp png svg webp \
         cfg cmake conf csproj gradle iml ini json lock mod properties sln sum toml xml yaml yml \
         class dll dylib exe jar o obj pdb pyc so",
    ),
    (FileKind::Zip, "zip"),
    (FileKind::Cph, "prob"),
    (FileKind::UnsupportedArchive, "7z bz2 egg gz rar tar tgz xz zst"),
];

/// Documents and settings that go by their name, with no ending or with `.txt`.
const NAMES: &str = "authors changelog cmakelists copying dockerfile gemfile licence license \
                     makefile notice readme requirements thumbs.db";

pub fn extension(name: &[u8]) -> Option<&[u8]> {
    name.rsplit_once_str(".").map(|(_, extension)| extension)
}

pub fn file_kind(name: &[u8]) -> Option<FileKind> {
    let is_in = |list: &str, word: &[u8]| {
        list.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    };
    let bare = name.strip_suffix(b".txt").unwrap_or(name);
    if bare.first().is_some_and(u8::is_ascii_alphabetic) && is_in(NAMES, bare) {
        return Some(FileKind::Unrelated);
    }
    let extension = extension(name).filter(|&extension| extension != b"txt")?;
    ENDINGS.iter().find(|(_, list)| is_in(list, extension)).map(|&(file_kind, _)| file_kind)
}

pub fn is_non_case_file(name: &[u8]) -> bool {
    file_kind(name).is_some()
}

/// Hidden files and macOS's additions to archives.
pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}

/// Whether its ending is that of any programming language, known to the judge or not.
pub fn looks_like_source(path: &Path) -> bool {
    path.file_name().and_then(|name| file_kind(name.as_encoded_bytes())) == Some(FileKind::Source)
}

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
}
