//! Finds out whether a Python file does anything when it is run, and which version it is for.

use std::path::Path;

use super::tokens::{Syntax, is_word, read_text, text_before, unquote};

const SYNTAX: Syntax =
    Syntax { line_comment: "#", has_block_comments: false, multiline_quotes: &["\"\"\"", "'''"] };

/// The first words of the statements that define a function or a class.
const DEFINITION_WORDS: [&str; 4] = ["def", "class", "async", "@"];

/// The first words of the other statements that can have a body on the same line.
const COMPOUND_WORDS: [&str; 6] = ["if", "for", "while", "with", "try", "match"];

/// Whether the file has a top-level statement other than an import, a definition, a
/// docstring or an assignment.
pub fn has_entry_point(source: &str) -> bool {
    let source = source.replace("\\\r\n", " ").replace("\\\n", " ");
    top_level_lines(&source).iter().any(|line| match line[..] {
        [first, ..] if DEFINITION_WORDS.contains(&first) => false,
        [first, ..] if COMPOUND_WORDS.contains(&first) && line.contains(&":") => true,
        _ => !line.split(|&token| token == ";").all(is_declaration),
    })
}

/// Whether the file has a syntax error that could keep [`has_entry_point`] from seeing a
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

/// The words of the lines that import something, among which are the modules' names.
pub fn imported_words(source: &str) -> Vec<&str> {
    let tokens = SYNTAX.tokenize(source);
    let lines = tokens.split(|&token| token == "\n").filter(|line| line.contains(&"import"));
    lines.flatten().copied().filter(|token| is_word(token)).collect()
}

fn is_in_first_column(source: &str, token: &str) -> bool {
    text_before(source, token).chars().next_back().is_none_or(|last| last == '\n')
}

/// The logical lines that are not indented, each without whatever is inside brackets.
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

/// A `#!` line that names a version decides. Otherwise the file must use a feature that Python 3
/// does not have.
pub fn is_version_2(path: &Path) -> bool {
    let source = read_text(path).unwrap_or_default();
    let shebang = source.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    shebang.contains("python2") || (!shebang.contains("python3") && uses_python_2_features(&source))
}

/// Looks at tokens, so that the text of comments and strings does not count.
fn uses_python_2_features(source: &str) -> bool {
    let mut tokens = SYNTAX.tokenize(source);
    tokens.insert(0, "\n");
    tokens.windows(3).any(is_print_statement)
        || ["raw_input", "xrange"].iter().any(|name| calls_without_defining(&tokens, name))
}

/// `print x` is one, but the call `print (x)` and the assignment `print = x` are not.
fn is_print_statement(tokens: &[&str]) -> bool {
    let ["\n" | ":" | ";", "print", next] = *tokens else { return false };
    let is_operand = is_word(next) && !["if", "for", "or", "and"].contains(&next);
    is_operand || unquote(next).is_some() || ["-", "[", ">"].contains(&next)
}

/// A program that is written for both versions defines the function, as in `xrange = range`.
fn calls_without_defining(tokens: &[&str], name: &str) -> bool {
    let is_call =
        |triple: &[&str]| matches!(*triple, [before, word, "("] if word == name && before != ".");
    let is_definition = |pair: &[&str]| match *pair {
        [word, "="] | ["def" | "import" | "as", word] => word == name,
        _ => false,
    };
    tokens.windows(3).any(is_call) && !tokens.windows(2).any(is_definition)
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn only_code_shows_that_a_file_is_python_2() {
        for source in ["print x", "if a: print 'b'", "\tprint -1", "n = raw_input()", "xrange(3)"] {
            assert!(uses_python_2_features(source), "{source}");
        }
        for source in [
            "\"\"\"Read n and\nprint twice n.\"\"\"",
            "# use xrange(n)\nprint (1)",
            "s = 'raw_input()'",
            "print = log",
            "xrange = range\nxrange(3)",
            "def raw_input(): pass\nraw_input()",
            "my_xrange(3); a.xrange(3)",
        ] {
            assert!(!uses_python_2_features(source), "{source}");
        }
    }
}
