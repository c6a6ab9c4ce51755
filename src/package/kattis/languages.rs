//! The languages of the package format, in terms of the file extensions that snakejudge knows.

use crate::program::Language;

/// The codes of the format's languages that differ from their usual extension.
const EXTENSIONS: [(&str, &str); 33] = [
    ("ada", "adb"),
    ("algol68", "a68"),
    ("bash", "sh"),
    ("cgmp", "c"),
    ("cobol", "cob"),
    ("cppgmp", "cpp"),
    ("crystal", "cr"),
    ("csharp", "cs"),
    ("elixir", "ex"),
    ("erlang", "erl"),
    ("fortran", "f90"),
    ("fsharp", "fs"),
    ("haskell", "hs"),
    ("javaalgs4", "java"),
    ("javascript", "js"),
    ("julia", "jl"),
    ("kotlin", "kt"),
    ("modula2", "mod"),
    ("ocaml", "ml"),
    ("pascal", "pas"),
    ("perl", "pm"),
    ("prolog", "pl"),
    ("python2", "py2"),
    ("python3", "py"),
    ("python3numpy", "py"),
    ("racket", "rkt"),
    ("ruby", "rb"),
    ("rust", "rs"),
    ("simula", "sim"),
    ("smalltalk", "st"),
    ("snobol", "sno"),
    ("typescript", "ts"),
    ("visualbasic", "vb"),
];

/// The extensions of the format's other languages that need only an interpreter, with its name.
const INTERPRETERS: [(&str, &str); 5] =
    [("sh", "bash"), ("pm", "perl"), ("php", "php"), ("lua", "lua"), ("jl", "julia")];

/// Returns the extension that stands for a value of `language` in `submissions.yaml`.
pub fn extension_for(code: &str) -> &str {
    let row = EXTENSIONS.iter().find(|(known, _)| *known == code);
    row.map_or(code, |(_, extension)| extension)
}

/// Returns the languages that a package may use in addition to the built-in ones.
pub fn interpreted_languages() -> Vec<Language> {
    let to_language = |(extension, interpreter): (&str, &str)| {
        Language::custom(extension, Vec::new(), vec![interpreter.into(), "{source}".into()])
    };
    INTERPRETERS.map(to_language).into()
}
