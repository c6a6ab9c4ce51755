//! Every way to change one token or statement of a solver.

use std::collections::HashSet;
use std::ops::Range;

use regex::Regex;

/// Each of a group may stand for another.
const ALIKE: [&[&str]; 12] = [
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

pub struct Mutant {
    pub source: String,
    /// The line's number, and what it has become.
    pub change: String,
}

/// Some do not compile, and some are as right as the solver.
pub fn mutants(source: &str) -> Vec<Mutant> {
    let mut seen = HashSet::from([source.to_owned()]);
    let mutant = |(place, text): (Range<usize>, String)| {
        let mut source = source.to_owned();
        source.replace_range(place.clone(), &text);
        let number = source[..place.start].matches('\n').count();
        let change = format!("{}: {}", number + 1, source.lines().nth(number)?.trim());
        // GCC does not check an index into an array of no length.
        let is_unchecked = change.contains(": int ") && change.contains("[0]");
        (!is_unchecked && seen.insert(source.clone())).then_some(Mutant { source, change })
    };
    tokens(source).into_iter().chain(statements(source)).filter_map(mutant).collect()
}

fn tokens(source: &str) -> Vec<(Range<usize>, String)> {
    let all =
        |pattern: &str, text| Regex::new(pattern).unwrap().find_iter(text).collect::<Vec<_>>();
    // The names of numbers, of arrays and of tables.
    let mut variables: [Vec<&str>; 3] = Default::default();
    for declaration in all(r"(?m)^ +int .*;|int \w+[,)]", source) {
        for name in all(
            r"\b[a-z_]\w*(\[\d+\])*",
            &declaration.as_str()[declaration.as_str().find("int").unwrap() + 3..],
        ) {
            variables[name.as_str().matches('[').count()].extend(name.as_str().split('[').next());
        }
    }
    let others = |token: &str| -> Vec<String> {
        if let Ok(number) = token.parse::<i64>() {
            return [number - 1, number + 1, 0].map(|other| other.to_string()).into();
        }
        let mut groups = ALIKE.into_iter().chain(variables.iter().map(Vec::as_slice));
        let group = groups.find(|group| group.contains(&token)).unwrap_or_default();
        group.iter().map(|other| other.to_string()).collect()
    };
    let tokens = all(r"(?s)/\*.*?\*/|\w+|[-+<>=!]=|\+\+|--|&&|\|\||\S", source).into_iter();
    tokens
        .flat_map(|token| others(token.as_str()).into_iter().map(move |it| (token.range(), it)))
        .collect()
}

/// A statement is dropped, doubled or swapped with the next, or a condition made constant.
fn statements(source: &str) -> Vec<(Range<usize>, String)> {
    let mut changes = Vec::new();
    let simple = Regex::new(r"(?m)^ +[^}\n]*;\n").unwrap();
    for line in simple.find_iter(source) {
        changes
            .extend(["// dropped\n".into(), line.as_str().repeat(2)].map(|it| (line.range(), it)));
        if let Some(next) = simple.find_at(source, line.end()).filter(|it| it.start() == line.end())
        {
            changes.push((line.start()..next.end(), [next.as_str(), line.as_str()].concat()));
        }
    }
    for start in Regex::new(r"\b(if|while) \(").unwrap().find_iter(source).map(|it| it.end()) {
        let mut depth = 1;
        let length = source[start..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        changes.extend(["0", "1"].map(|it| (start..start + length.unwrap(), it.into())));
    }
    changes
}
