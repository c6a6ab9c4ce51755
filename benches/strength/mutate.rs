//! Generates the mutants of a solver: every program that differs from it in one token or statement.
//!
//! The source is matched with regular expressions, so it must follow the style that `kit.h` gives.

use std::collections::HashSet;
use std::ops::Range;

use regex::Regex;

/// A token may be replaced by any other token in its group. The empty string deletes it.
const INTERCHANGEABLE_TOKENS: [&[&str]; 12] = [
    &["<", "<=", ">", ">=", "==", "!="],
    &["+", "-"],
    &["*", "/", "%"],
    &["++", "--"],
    &["=", "+=", "-="],
    &["&&", "||"],
    &["break", "continue"],
    &["min", "max"],
    &["push", "push_front"],
    &["pop", "pop_back"],
    &["if", "while"],
    &["!", "else", ""],
];

/// A solver with one small change.
pub struct Mutant {
    pub source: String,
    /// The number of the changed line and its new text, such as `12: at = pop_back();`.
    pub description: String,
}

/// The replacement of a range of bytes in a solver's source.
struct Edit {
    range: Range<usize>,
    replacement: String,
}

impl Edit {
    fn new(range: Range<usize>, replacement: &str) -> Edit {
        Edit { range, replacement: replacement.to_owned() }
    }

    /// Returns the edited solver, or `None` if the edited line no longer exists.
    fn apply(&self, original: &str) -> Option<Mutant> {
        let mut source = original.to_owned();
        source.replace_range(self.range.clone(), &self.replacement);

        let line_index = source[..self.range.start].matches('\n').count();
        let line = source.lines().nth(line_index)?;
        let description = format!("{}: {}", line_index + 1, line.trim());
        Some(Mutant { source, description })
    }
}

/// Returns the distinct mutants of a solver. Some of them do not compile, and some are still
/// correct.
pub fn generate_mutants(source: &str) -> Vec<Mutant> {
    let mut edits = token_edits(source);
    edits.extend(statement_edits(source));
    edits.extend(condition_edits(source));

    let mut seen_sources = HashSet::from([source.to_owned()]);
    let mut mutants = Vec::new();
    for mutant in edits.iter().filter_map(|edit| edit.apply(source)) {
        // GCC does not check the bounds of a zero-length array, so such a mutant could corrupt
        // the harness's memory.
        let declares_empty_array =
            mutant.description.contains(": int ") && mutant.description.contains("[0]");
        if !declares_empty_array && seen_sources.insert(mutant.source.clone()) {
            mutants.push(mutant);
        }
    }
    mutants
}

/// Returns the edits that replace one number, operator, keyword or name with a similar one.
fn token_edits(source: &str) -> Vec<Edit> {
    // A comment is matched as a single token, so that the words in it are not mutated.
    let token_pattern = Regex::new(r"(?s)/\*.*?\*/|\w+|[-+<>=!]=|\+\+|--|&&|\|\||\S").unwrap();
    let variables = variables_by_dimension(source);
    let mut groups = INTERCHANGEABLE_TOKENS.to_vec();
    groups.extend(variables.iter().map(Vec::as_slice));

    let mut edits = Vec::new();
    for token in token_pattern.find_iter(source) {
        if let Ok(number) = token.as_str().parse::<i64>() {
            for replacement in [number - 1, number + 1, 0] {
                edits.push(Edit::new(token.range(), &replacement.to_string()));
            }
        } else if let Some(group) = groups.iter().find(|group| group.contains(&token.as_str())) {
            for replacement in *group {
                edits.push(Edit::new(token.range(), replacement));
            }
        }
    }
    edits
}

/// Returns the names of the solver's variables and parameters in three groups: scalars,
/// one-dimensional arrays and two-dimensional arrays.
fn variables_by_dimension(source: &str) -> [Vec<&str>; 3] {
    // This matches a line of declarations, or one parameter of a function.
    let declaration_pattern = Regex::new(r"(?m)^ +int .*;|int \w+[,)]").unwrap();
    // This matches a name with its array sizes, such as `grid[10][10]`.
    let declarator_pattern = Regex::new(r"\b([a-z_]\w*)(?:\[\d+\])*").unwrap();

    let mut variables: [Vec<&str>; 3] = Default::default();
    for declaration in declaration_pattern.find_iter(source) {
        let (_, declarators) = declaration.as_str().split_once("int").unwrap();
        for declarator in declarator_pattern.captures_iter(declarators) {
            let (text, [name]) = declarator.extract();
            let dimensions = text.matches('[').count();
            variables[dimensions].push(name);
        }
    }
    variables
}

/// Returns the edits that delete a statement, repeat it, or swap it with the next one.
fn statement_edits(source: &str) -> Vec<Edit> {
    let statement_pattern = Regex::new(r"(?m)^ +[^}\n]*;\n").unwrap();
    let mut edits = Vec::new();
    for statement in statement_pattern.find_iter(source) {
        edits.push(Edit::new(statement.range(), "// dropped\n"));
        edits.push(Edit::new(statement.range(), &statement.as_str().repeat(2)));

        if let Some(next) = statement_pattern.find_at(source, statement.end())
            && next.start() == statement.end()
        {
            let swapped = [next.as_str(), statement.as_str()].concat();
            edits.push(Edit::new(statement.start()..next.end(), &swapped));
        }
    }
    edits
}

/// Returns the edits that make the condition of an `if` or a `while` always false or always true.
fn condition_edits(source: &str) -> Vec<Edit> {
    let opening_pattern = Regex::new(r"\b(if|while) \(").unwrap();
    let mut edits = Vec::new();
    for opening in opening_pattern.find_iter(source) {
        let start = opening.end();
        let end = start + find_closing_parenthesis(&source[start..]);
        edits.push(Edit::new(start..end, "0"));
        edits.push(Edit::new(start..end, "1"));
    }
    edits
}

/// Returns the offset of the `)` that matches a `(` just before the start of `text`.
fn find_closing_parenthesis(text: &str) -> usize {
    let mut depth = 0;
    for (offset, c) in text.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return offset,
            ')' => depth -= 1,
            _ => {}
        }
    }
    panic!("a condition has no closing parenthesis");
}
