//! Decides whether a Python file does anything when it is run.

use crate::program::recipes::source_text::join_continued_lines;
use crate::program::recipes::tokens::{Syntax, is_word, unquote};

pub const SYNTAX: Syntax =
    Syntax { line_comment: "#", has_block_comments: false, multiline_quotes: &["\"\"\"", "'''"] };

/// The first words of the statements that define a function or a class.
const DEFINITION_WORDS: [&str; 4] = ["def", "class", "async", "@"];

/// The first words of the other statements that can have a body on the same line.
const COMPOUND_WORDS: [&str; 6] = ["if", "for", "while", "with", "try", "match"];

/// Returns true if the file has a top-level statement other than an import, a definition, a
/// docstring or an assignment.
pub fn has_entry_point(source: &str) -> bool {
    let source = join_continued_lines(source);
    top_level_lines(&source).iter().any(|line| match line[..] {
        [first, ..] if DEFINITION_WORDS.contains(&first) => false,
        [first, ..] if COMPOUND_WORDS.contains(&first) && line.contains(&":") => true,
        _ => !line.split(|&token| token == ";").all(is_declaration),
    })
}

/// Returns true if the file has a syntax error that could keep [`has_entry_point`] from seeing a
/// statement: an unclosed bracket or string, or an indented first line.
pub fn may_hide_entry_point(source: &str) -> bool {
    let tokens = SYNTAX.tokenize(source);
    let count =
        |brackets: [&str; 3]| tokens.iter().filter(|token| brackets.contains(token)).count();
    let first_token = tokens.iter().find(|&&token| token != "\n");
    SYNTAX.has_unclosed_text(source)
        || count(["(", "[", "{"]) > count([")", "]", "}"])
        || first_token.is_some_and(|token| !is_in_first_column(source, token))
}

/// Returns the words of the lines that import something, among which are the modules' names.
pub fn imported_words(source: &str) -> Vec<&str> {
    let tokens = SYNTAX.tokenize(source);
    let lines = tokens.split(|&token| token == "\n").filter(|line| line.contains(&"import"));
    lines.flatten().copied().filter(|token| is_word(token)).collect()
}

/// `token` must be a part of `source`.
fn is_in_first_column(source: &str, token: &str) -> bool {
    let offset = token.as_ptr().addr() - source.as_ptr().addr();
    offset == 0 || source[..offset].ends_with('\n')
}

/// Returns the logical lines that are not indented, each without whatever is inside brackets.
fn top_level_lines(source: &str) -> Vec<Vec<&str>> {
    let mut lines = vec![Vec::new()];
    let mut depth = 0_usize;
    for token in SYNTAX.tokenize(source) {
        match token {
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "\n" if depth == 0 => lines.push(Vec::new()),
            _ => {
                if let (0, Some(line)) = (depth, lines.last_mut()) {
                    line.push(token);
                }
                depth += usize::from(matches!(token, "(" | "[" | "{"));
            }
        }
    }
    lines.retain(|line| line.first().is_some_and(|token| is_in_first_column(source, token)));
    lines
}

fn is_declaration(statement: &[&str]) -> bool {
    match statement {
        [] | ["import" | "from", ..] | [_, ":", ..] => true,
        [literal] | ["r" | "u", literal] if unquote(literal).is_some() => true,
        _ => statement.windows(3).any(|tokens| {
            matches!(tokens, [before, "=", after] if !["=", "!"].contains(before) && *after != "=")
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::has_entry_point;

    #[test]
    fn imports_definitions_docstrings_and_assignments_are_no_entry_point() {
        let library = "'''Text.\nprint(1)\n'''\nimport a; from b import (c,\nd)\n\n# print(2)\n\
                       MOD = f(\n3)\nx: int\nx += \\\n1\n@cache\ndef f(): g(); h()\nclass A:\n  print(3)\n";
        assert!(!has_entry_point(library));
        for statement in [
            "main()",
            "print(1, end='')",
            "if a: b = 1",
            "try:\n a = 1",
            "import a; a.b()",
            "a == f()",
        ] {
            assert!(has_entry_point(&format!("{library}{statement}")), "{statement}");
        }
    }
}
