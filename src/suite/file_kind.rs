//! What a file is by its name, where that is not a case's.

use std::path::Path;

use bstr::ByteSlice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    Source,
    /// A document, a picture, settings or a compiler's output.
    Other,
    Zip,
    Cph,
    /// An archive that is not opened.
    Archive,
}

const ENDINGS: [(FileType, &str); 5] = [
    (
        FileType::Source,
        "c cc cpp cxx c++ h hpp cs d dart erl ex f90 fs go hs java jl js kt kts lisp lua m mjs ml \
         nim pas php pl py py2 py3 r rb rs scala scm sh swift ts vb zig bat cmd ps1",
    ),
    (
        FileType::Other,
        "desc hint sty ftl md markdown rst adoc tex htm html css pdf doc docx hwp odt rtf ppt pptx ipynb \
         bmp eps gif ico jpeg jpg mp png svg webp \
         cfg cmake conf csproj gradle iml ini json lock mod properties sln sum toml xml yaml yml \
         class dll dylib exe jar o obj pdb pyc so",
    ),
    (FileType::Zip, "zip"),
    (FileType::Cph, "prob"),
    (FileType::Archive, "7z bz2 egg gz rar tar tgz xz zst"),
];

/// Documents and settings that go by their name, with no ending or with `.txt`.
const NAMES: &str = "authors changelog cmakelists copying dockerfile gemfile licence license \
                     makefile notice readme requirements thumbs.db";

pub fn extension(name: &[u8]) -> Option<&[u8]> {
    name.rsplit_once_str(".").map(|(_, extension)| extension)
}

pub fn file_type(name: &[u8]) -> Option<FileType> {
    let is_in = |list: &str, word: &[u8]| {
        list.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    };
    let bare = name.strip_suffix(b".txt").unwrap_or(name);
    if bare.first().is_some_and(u8::is_ascii_alphabetic) && is_in(NAMES, bare) {
        return Some(FileType::Other);
    }
    let extension = extension(name).filter(|&extension| extension != b"txt")?;
    ENDINGS.iter().find(|(_, list)| is_in(list, extension)).map(|&(file_type, _)| file_type)
}

pub fn is_clutter(name: &[u8]) -> bool {
    file_type(name).is_some()
}

/// Hidden files and macOS's additions to archives.
pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}

/// Whether its ending is that of any programming language, known to the judge or not.
pub fn looks_like_source(path: &Path) -> bool {
    path.file_name().and_then(|name| file_type(name.as_encoded_bytes())) == Some(FileType::Source)
}

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
}
