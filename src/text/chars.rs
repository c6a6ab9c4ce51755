//! Classifies and names the characters that are invisible or easy to overlook in a case file.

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

/// Describes a character for a message, such as "tab" or "no-break space (U+00A0)".
pub fn describe(c: char) -> String {
    let name = match NAMES.iter().find(|(known, _)| *known == c) {
        // These are familiar enough that the code point would not help.
        Some(&(_, name)) if c.is_ascii_punctuation() || c == '\t' => return name.to_owned(),
        Some(&(_, name)) => name,
        None if c.is_whitespace() => "special space",
        None => "character",
    };
    format!("{name} (U+{:04X})", u32::from(c))
}

pub fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Returns true if `c` is displayed as a space, of any width. Tabs and line breaks do not count.
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}')
}

/// Returns true if `c` is whitespace, a zero-width character or the Hangul filler, which looks
/// like a space although Unicode classes it as a letter.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_zero_width(c) || c == '\u{3164}'
}

/// Returns true if `c` is accepted between two numbers: a blank, or a comma or semicolon in its
/// ASCII or full-width form.
pub fn is_separator(c: char) -> bool {
    is_blank(c) || matches!(c, ',' | ';' | '\u{ff0c}' | '\u{ff1b}')
}

/// Returns true if `c` must be escaped before it is displayed, because a reader would not see it,
/// a terminal would treat it as a command, or XML does not allow it.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c != ' ' && is_blank(c))
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
            | '\u{202a}'..='\u{202e}' | '\u{2061}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}'
            | '\u{e0000}'..='\u{e01ef}')
}
