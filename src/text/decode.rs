//! Bytes to text, in the encodings that people save cases in.

use std::borrow::Cow;
use std::ffi::OsStr;

use bstr::ByteSlice;
use encoding_rs::{EUC_KR, Encoding as Codec, UTF_8};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16,
    Cp949,
    /// Some bytes made no sense and became U+FFFD, so the text must not be written back.
    Unknown,
}

impl Encoding {
    /// Why it is not plain UTF-8.
    pub fn complaint(self) -> &'static str {
        match self {
            Encoding::Utf8 | Encoding::Utf8WithMark => {
                "the file starts with an invisible byte-order mark (U+FEFF)"
            }
            Encoding::Utf16 => "the file is saved as UTF-16",
            Encoding::Cp949 => "the file is saved as CP949",
            Encoding::Unknown => "the file holds bytes that are not UTF-8, UTF-16 or CP949",
        }
    }
}

pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Encoding) {
    if let Some((codec, mark)) = Codec::for_bom(bytes) {
        let (text, damaged) = codec.decode_without_bom_handling(&bytes[mark..]);
        let encoding = if codec == UTF_8 { Encoding::Utf8WithMark } else { Encoding::Utf16 };
        return (text, if damaged { Encoding::Unknown } else { encoding });
    }
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), Encoding::Utf8);
    }
    // The web's EUC-KR is Windows' code page 949.
    match EUC_KR.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (text, Encoding::Cp949),
        None => (String::from_utf8_lossy(bytes), Encoding::Unknown),
    }
}

/// A file of any problem as its program should see it: no byte-order mark, and LF for CRLF.
pub fn normalize(bytes: &[u8]) -> Cow<'_, [u8]> {
    let decoded: Cow<[u8]> = match Codec::for_bom(bytes) {
        None => bytes.into(),
        Some((codec, mark)) if codec == UTF_8 => bytes[mark..].into(),
        Some(_) => decode(bytes).0.into_owned().into_bytes().into(),
    };
    if decoded.contains_str("\r\n") { decoded.replace("\r\n", "\n").into() } else { decoded }
}

/// A file in UTF-8 with LF at the ends of its lines, unless it is not text.
pub fn clean_text(bytes: &[u8]) -> Cow<'_, [u8]> {
    match decode(bytes) {
        (text, Encoding::Utf8) if !text.contains('\r') => bytes.into(),
        // Latin-1 can pass for the rarer part of CP949, which pairs a high byte with a low one.
        (_, Encoding::Cp949) if bytes.split(u8::is_ascii).any(|run| run.len() % 2 == 1) => {
            bytes.into()
        }
        (text, encoding) if encoding == Encoding::Unknown || text.contains('\0') => bytes.into(),
        (text, _) => text.replace("\r\n", "\n").replace('\r', "\n").into_bytes().into(),
    }
}

/// A path or a part of one as it is in names, which have `/` on every system.
pub fn path_to_name(path: impl AsRef<OsStr>) -> Vec<u8> {
    let bytes = path.as_ref().as_encoded_bytes();
    if cfg!(windows) { bytes.replace("\\", "/") } else { bytes.to_vec() }
}

/// The lines of a text, each with its ending: LF, CRLF, CR or nothing.
pub fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
        let line_ending;
        (line_ending, text) =
            rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        (!line.is_empty() || !line_ending.is_empty()).then_some((line, line_ending))
    })
}
