//! The characters that are hard to see, and their names.

const NAMES: [(char, &str); 21] = [
    ('\0', "NUL"),
    ('\t', "tab"),
    ('\r', "carriage return"),
    ('\x0c', "form feed"),
    ('\x1a', "end-of-file mark"),
    ('\x1b', "escape"),
    ('"', "double quote"),
    (',', "comma"),
    (';', "semicolon"),
    ('\u{a0}', "no-break space"),
    ('\u{ad}', "soft hyphen"),
    ('\u{200b}', "zero-width space"),
    ('\u{200c}', "zero-width non-joiner"),
    ('\u{200d}', "zero-width joiner"),
    ('\u{200e}', "left-to-right mark"),
    ('\u{202f}', "narrow no-break space"),
    ('\u{2060}', "word joiner"),
    ('\u{3000}', "ideographic space"),
    ('\u{3164}', "Hangul filler"),
    ('\u{feff}', "byte-order mark"),
    ('\u{ff0c}', "full-width comma"),
];

/// Such as "tab" or "no-break space (U+00A0)".
pub fn name(c: char) -> String {
    let known = NAMES.iter().find(|(named, _)| *named == c).map(|(_, name)| *name);
    match known {
        Some(name) if c.is_ascii_punctuation() || c == '\t' => name.to_owned(),
        _ => {
            let kind = if c.is_whitespace() { "special space" } else { "character" };
            format!("{} (U+{:04X})", known.unwrap_or(kind), u32::from(c))
        }
    }
}

/// Whether `c` shows as nothing at all, and is harmless to the text around it.
pub fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Whether `c` shows as a gap within a line.
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}')
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_zero_width(c) || c == '\u{3164}'
}

/// Whether `c` may stand between two numbers.
pub fn is_separator(c: char) -> bool {
    is_blank(c) || matches!(c, ',' | ';' | '\u{ff0c}' | '\u{ff1b}')
}

/// Whether `c` would be missed by a reader, obeyed by a terminal, or refused by XML.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c != ' ' && is_blank(c))
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
            | '\u{202a}'..='\u{202e}' | '\u{2061}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}'
            | '\u{e0000}'..='\u{e01ef}')
}
