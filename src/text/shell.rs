//! Command lines: splitting one into words, and writing a word as it must be typed.

use std::fmt::Write;

use bstr::ByteSlice;

use super::{chars, escape};

/// As a POSIX shell does, but on Windows a backslash is part of a path.
pub fn split(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    if !cfg!(windows) {
        return shell_words::split(line);
    }
    let words = shell_words::split(&line.replace('\\', "\0"))?;
    Ok(words.into_iter().map(|word| word.replace('\0', "\\")).collect())
}

/// For this system's shells, and safe to show.
pub fn quote(word: &[u8]) -> String {
    if cfg!(windows) { for_windows(word) } else { for_posix(word) }
}

fn for_posix(word: &[u8]) -> String {
    let shown = escape::full_name(word);
    if shown.as_bytes() == word {
        return shell_words::quote(&shown).into_owned();
    }
    let piece = |(start, end, c): (usize, usize, char)| {
        let is_plain = c.is_alphanumeric() || "/.-_".contains(c) || chars::is_space(c);
        match is_plain && escape::full_name(&word[start..end]).len() == end - start {
            true => c.to_string(),
            false => word[start..end].iter().map(|byte| format!("\\x{byte:02x}")).collect(),
        }
    };
    format!("$'{}'", word.char_indices().map(piece).collect::<String>())
}

/// For both `cmd` and PowerShell. Where they cannot agree, as on `$`, PowerShell has its way.
fn for_windows(word: &[u8]) -> String {
    let is_plain =
        |c: char| (c.is_alphanumeric() && !chars::is_invisible(c)) || r"/\.-_:".contains(c);
    // PowerShell cuts `-a.b` in two.
    let is_cut = word.starts_with(b"-") && word.find_byteset(".:").is_some();
    if word.chars().all(is_plain) && !word.is_empty() && !word.starts_with(b":") && !is_cut {
        return word.to_str_lossy().into();
    }
    let mut quoted = String::from('"');
    for c in word.chars().map(Some).chain([None]) {
        let backslashes = quoted.len() - quoted.trim_end_matches('\\').len();
        let _ = match c {
            // Backslashes before a quote count half.
            None => write!(quoted, "{}\"", "\\".repeat(backslashes)),
            Some('"') => write!(quoted, "{}\"\"", "\\".repeat(backslashes)),
            Some('[') if quoted.ends_with("##") => write!(quoted, "`["),
            Some(c @ ('$' | '`' | '“' | '”' | '„')) => write!(quoted, "`{c}"),
            Some(c) if chars::is_invisible(c) && !chars::is_space(c) => {
                write!(quoted, "`u{{{:x}}}", u32::from(c))
            }
            Some(c) => quoted.write_char(c),
        };
    }
    quoted
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_quoted_for_the_shells_of_windows() {
        for (word, typed) in [
            (r"C:\뱀/1.in", r"C:\뱀/1.in"),
            ("it's a&b (2).in", r#""it's a&b (2).in""#),
            ("{}.in={}.want", r#""{}.in={}.want""#),
            (r#"py "a b\" c\"#, r#""py ""a b\\"" c\\""#),
            ("-Dx.y", r#""-Dx.y""#),
            ("$x ##[y\u{202e}", r#""`$x ##`[y`u{202e}""#),
            ("", r#""""#),
        ] {
            assert_eq!(super::for_windows(word.as_bytes()), typed);
        }
    }
}
