//! Splits command lines into words, and quotes words so that users can paste them into a shell.

use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;

use super::decode::path_to_name;
use super::{chars, escape};

/// Splits a command line as a POSIX shell does, except that on Windows a backslash is a path
/// separator instead of an escape character.
pub fn split(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    if !cfg!(windows) {
        return shell_words::split(line);
    }
    // Hide the backslashes from the splitter as NULs, which a command line cannot contain.
    let words = shell_words::split(&line.replace('\\', "\0"))?;
    Ok(words.into_iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Quotes a word for the shells of the current platform. The result is also safe to display.
pub fn quote(word: &[u8]) -> String {
    if cfg!(windows) { quote_windows(word) } else { quote_posix(word) }
}

pub fn quote_path(path: &Path) -> String {
    quote(&path_to_name(path))
}

/// Quotes a word for a POSIX shell. A word that is not safe to display is written as `$'...'`,
/// with hexadecimal escapes.
fn quote_posix(word: &[u8]) -> String {
    let escaped = escape::full_name(word);
    if escaped.as_bytes() == word {
        return shell_words::quote(&escaped).into_owned();
    }

    let mut quoted = String::from("$'");
    for (start, end, c) in word.char_indices() {
        let bytes = &word[start..end];
        let is_plain = c.is_alphanumeric() || "/.-_".contains(c) || chars::is_space(c);
        // Some letters are invisible, and escaping makes those longer.
        if is_plain && escape::full_name(bytes).len() == bytes.len() {
            quoted.push(c);
        } else {
            for byte in bytes {
                let _ = write!(quoted, "\\x{byte:02x}");
            }
        }
    }
    quoted.push('\'');
    quoted
}

/// Quotes a word so that both `cmd` and PowerShell accept it. Where no form works in both, as for
/// `$`, the PowerShell form is used.
fn quote_windows(word: &[u8]) -> String {
    if !needs_windows_quotes(word) {
        return word.to_str_lossy().into();
    }

    let mut quoted = String::from('"');
    for c in word.chars() {
        match c {
            '"' => {
                double_trailing_backslashes(&mut quoted);
                quoted.push_str("\"\"");
            }
            // `##[` would start a GitHub Actions workflow command.
            '[' if quoted.ends_with("##") => quoted.push_str("`["),
            // These are special inside a PowerShell string, and a backtick escapes them.
            '$' | '`' | '“' | '”' | '„' => {
                quoted.push('`');
                quoted.push(c);
            }
            _ if chars::is_invisible(c) && !chars::is_space(c) => {
                let _ = write!(quoted, "`u{{{:x}}}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    double_trailing_backslashes(&mut quoted);
    quoted.push('"');
    quoted
}

fn needs_windows_quotes(word: &[u8]) -> bool {
    let is_plain =
        |c: char| (c.is_alphanumeric() && !chars::is_invisible(c)) || r"/\.-_:".contains(c);
    // PowerShell splits an unquoted word such as `-a.b` into two arguments.
    let powershell_would_split = word.starts_with(b"-") && word.find_byteset(".:").is_some();

    word.is_empty()
        || word.starts_with(b":")
        || powershell_would_split
        || !word.chars().all(is_plain)
}

/// Prepares `text` for a double quote to be appended. Windows programs read each pair of
/// backslashes before a double quote as one backslash.
fn double_trailing_backslashes(text: &mut String) {
    let count = text.len() - text.trim_end_matches('\\').len();
    text.push_str(&"\\".repeat(count));
}

#[cfg(test)]
mod tests {
    #[test]
    fn windows_quoting_suits_cmd_and_powershell() {
        for (word, quoted) in [
            (r"C:\뱀/1.in", r"C:\뱀/1.in"),
            ("it's a&b (2).in", r#""it's a&b (2).in""#),
            ("{}.in={}.want", r#""{}.in={}.want""#),
            (r#"py "a b\" c\"#, r#""py ""a b\\"" c\\""#),
            ("-Dx.y", r#""-Dx.y""#),
            ("$x ##[y\u{202e}", r#""`$x ##`[y`u{202e}""#),
            ("", r#""""#),
        ] {
            assert_eq!(super::quote_windows(word.as_bytes()), quoted);
        }
    }
}
