//! Reads just enough of a C or C++ file to find what it includes, declares and defines.
//!
//! This is not a full parser. It accepts any text, ignores conditional compilation, and knows a
//! function or a method only by its last name.

use std::collections::BTreeSet;

use crate::program::recipes::authors::resembles_main;
use crate::program::recipes::source_text::join_continued_lines;
use crate::program::recipes::tokens::{Syntax, is_word, tokens_before, unquote};

/// The comments and literals of C, and near enough those of the languages that resemble it.
pub const SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: true, multiline_quotes: &[] };

/// The facts about one file that decide which other files it is linked with.
#[derive(Default)]
pub struct COutline {
    /// The names in its `#include "..."` lines.
    pub includes: Vec<String>,
    /// The functions that have a prototype, and the variables that are `extern`.
    pub declared: BTreeSet<String>,
    /// The functions and variables that it defines.
    pub defined: BTreeSet<String>,
    /// Those of `defined` that are not `static`.
    pub exported: BTreeSet<String>,
    /// Whether it has `main`, or a function that was probably meant to be `main`.
    pub has_entry_point: bool,
    pub has_extern_c: bool,
}

impl COutline {
    pub fn parse(source: &str) -> COutline {
        let source = join_continued_lines(source);
        let mut outline = COutline::default();
        let mut code = Vec::new();
        for line in SYNTAX.tokenize(&source).split(|&token| token == "\n") {
            outline.has_entry_point |= line.windows(2).any(|pair| pair == ["main", "("]);
            match *line {
                ["#", "include", name, ..] => {
                    outline.includes.extend(unquote(name).map(str::to_owned));
                }
                ["#", ..] => {}
                _ => code.extend_from_slice(line),
            }
        }
        outline.has_extern_c = code.windows(2).any(|pair| pair == ["extern", "\"C\""]);
        outline.read_declarations(&code);
        outline
    }

    /// Reads everything outside the bodies of functions, including namespaces and classes.
    fn read_declarations(&mut self, code: &[&str]) {
        let mut statement = Vec::new();
        let mut tokens = code.iter().copied();
        while let Some(token) = tokens.next() {
            match token {
                "{" if function_in(&statement).is_some() => {
                    self.add_function(&statement);
                    skip_block(&mut tokens);
                }
                "{" if statement.contains(&"=") => {
                    skip_block(&mut tokens);
                    continue;
                }
                "{" | "}" => {}
                ";" => self.add_declaration(&statement),
                _ => {
                    statement.push(token);
                    continue;
                }
            }
            statement.clear();
        }
    }

    fn add_function(&mut self, head: &[&str]) {
        if let Some(Function { name, parameters }) = function_in(head) {
            self.has_entry_point |= resembles_main(name, parameters);
            self.define(name, head);
        }
    }

    fn add_declaration(&mut self, statement: &[&str]) {
        if statement.contains(&"typedef") || statement.contains(&"using") {
            return;
        }
        match function_in(statement) {
            Some(Function { name, parameters: [first, ..] }) if !is_name(first) => {
                // This is a variable with arguments for its constructor.
                self.define(name, statement);
            }
            Some(Function { name, .. }) => drop(self.declared.insert(name.to_owned())),
            None if statement.contains(&"extern") && !statement.contains(&"=") => {
                self.declared.extend(variables_in(statement).map(str::to_owned));
            }
            None => {
                for name in variables_in(statement) {
                    self.define(name, statement);
                }
            }
        }
    }

    fn define(&mut self, name: &str, statement: &[&str]) {
        self.defined.insert(name.to_owned());
        if !statement.contains(&"static") {
            self.exported.insert(name.to_owned());
        }
    }
}

struct Function<'a> {
    name: &'a str,
    parameters: &'a [&'a str],
}

/// Returns the function that a statement declares or starts to define.
fn function_in<'a>(statement: &'a [&'a str]) -> Option<Function<'a>> {
    let before = tokens_before(statement, &["("]);
    let parameters = tokens_before(statement.get(before.len() + 1..)?, &[")"]);
    if before.contains(&"operator") {
        return Some(Function { name: "operator", parameters });
    }
    let name = before.last().filter(|name| is_name(name) && !before.contains(&"="))?;
    Some(Function { name, parameters })
}

/// Returns the names in a statement such as `int a, b[N] = x, *c`.
fn variables_in<'a>(statement: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    let declarators = statement.split(|&token| token == ",");
    let names = declarators.filter_map(|part| tokens_before(part, &["=", "["]).last().copied());
    names.filter(|name| is_name(name))
}

fn is_name(token: &str) -> bool {
    is_word(token) && !token.starts_with(|first: char| first.is_ascii_digit())
}

/// Consumes the tokens up to the brace that closes the current block.
fn skip_block<'a>(tokens: &mut impl Iterator<Item = &'a str>) {
    let mut depth = 1;
    while depth > 0 {
        match tokens.next() {
            Some("{") => depth += 1,
            Some("}") | None => depth -= 1,
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_declarations_from_definitions() {
        let outline = COutline::parse(
            "#include \"graph.h\"\n#include <vector>\n#define CALL(x) \\\n call(x);\n\
             extern int size, board[N];\nint twice(int);\nstatic int hidden = f(1);\n\
             namespace game { class Graph { public: int search(int from) const; }; }\n\
             int table[] = {1, 2}, *last;\nvector<int> seen(101);\n\
             int Graph::add(int to) { if (to) { local(to); } return 0; }\n",
        );
        let joined = |names: BTreeSet<String>| Vec::from_iter(names).join(" ");
        assert_eq!(outline.includes, ["graph.h"]);
        assert!(!outline.has_entry_point);
        assert!(outline.defined.contains("hidden"));
        assert_eq!(joined(outline.declared), "board search size twice");
        assert_eq!(joined(outline.exported), "add last seen table");
        assert!(COutline::parse("int mian(void) {}").has_entry_point);
    }
}
