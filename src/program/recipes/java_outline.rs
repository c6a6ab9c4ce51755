//! Just enough reading of Java source to name its file, its main class and what it uses.

use std::collections::HashSet;

/// The class that a compact source file becomes. No class declared in it may have this name.
const COMPACT: &str = "CompactSource";

#[derive(Debug, Default)]
pub struct JavaOutline<'a> {
    package: String,
    public_class: Option<&'a str>,
    mains: Vec<Main>,
    /// The classes that it declares outside any other.
    classes: Vec<&'a str>,
    names: HashSet<&'a str>,
}

/// A method called `main`.
#[derive(Debug)]
struct Main {
    /// As `Outer$Inner`. Empty outside any class, which newer Java allows.
    class: String,
    /// Whether it takes `String`s, as the one that every Java starts does.
    takes_strings: bool,
}

impl<'a> JavaOutline<'a> {
    pub fn parse(source: &'a str) -> JavaOutline<'a> {
        let tokens = tokens(source);
        let mut outline =
            JavaOutline { names: tokens.iter().copied().collect(), ..JavaOutline::default() };
        // For each open brace, the class whose body it is.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut public) = (None, false);
        for index in 0..tokens.len() {
            match tokens[index..] {
                ["package", ..] => {
                    outline.package = tokens[index + 1..]
                        .iter()
                        .copied()
                        .take_while(|&token| token != ";")
                        .chain(["."])
                        .collect()
                }
                ["public", ..] => public = true,
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if name.starts_with(is_name_part) =>
                {
                    declared = Some(name);
                    outline.classes.extend(scopes.is_empty().then_some(name));
                    if public && scopes.is_empty() {
                        outline.public_class.get_or_insert(name);
                    }
                }
                ["void", "main", "(", ref rest @ ..] => {
                    let parameters = rest.split(|&token| token == ")").next().unwrap_or_default();
                    let takes_strings = parameters.contains(&"String")
                        && !parameters.contains(&",")
                        && (parameters.contains(&"[") || parameters.join("").contains("..."));
                    if !takes_strings && !parameters.is_empty() {
                        continue;
                    }
                    let classes: Option<Vec<&str>> = scopes.iter().copied().collect();
                    let main = |names: Vec<&str>| Main { class: names.join("$"), takes_strings };
                    outline.mains.extend(classes.map(main));
                }
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => {
                    scopes.pop();
                    public = false;
                }
                _ => {}
            }
        }
        outline
    }

    /// Whether it names a class that `other` declares.
    pub fn uses(&self, other: &JavaOutline) -> bool {
        other.classes.iter().any(|class| self.names.contains(class))
    }

    pub fn clashes_with(&self, other: &JavaOutline) -> bool {
        self.package == other.package && other.classes.iter().any(|it| self.classes.contains(it))
    }

    /// Whether the file itself is the class, and those declared in it are its members.
    fn is_compact(&self) -> bool {
        self.mains.iter().any(|main| main.class.is_empty())
    }

    /// javac insists that a file is named after its public class.
    pub fn file_name(&self) -> &str {
        if self.is_compact() { COMPACT } else { self.public_class.unwrap_or("Main") }
    }

    /// The full name of the class to start: `Main`, else the public class, else the first that can.
    pub fn main_class(&self) -> Option<String> {
        if self.is_compact() {
            return Some(self.file_name().to_owned());
        }
        let rank = |Main { class, takes_strings }: &&Main| {
            (!takes_strings, class != "Main", Some(class.as_str()) != self.public_class)
        };
        let name = &self.mains.iter().min_by_key(rank)?.class;
        Some(format!("{}{name}", self.package))
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Names and punctuation, without comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        if let Some((open, close)) = SKIPPED.iter().find(|(open, _)| source.starts_with(open)) {
            let mut rest = source[open.len()..].chars();
            while !rest.as_str().is_empty() && !rest.as_str().starts_with(close) {
                if rest.next() == Some('\\') && !open.starts_with('/') {
                    rest.next();
                }
            }
            source = rest.as_str().get(close.len()..).unwrap_or_default();
            continue;
        }
        let length =
            source.find(|c| !is_name_part(c)).unwrap_or(source.len()).max(first.len_utf8());
        let token;
        (token, source) = source.split_at(length);
        if !first.is_whitespace() {
            tokens.push(token);
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::{COMPACT, JavaOutline};

    #[test]
    fn finds_the_file_name_and_the_main_class() {
        let main = "public static void main(String[] args) {}";
        for (source, public, start) in [
            (format!("public class A {{ {main} }}"), Some("A"), "A"),
            (format!("package a . b; class 뱀 {{ {main} }}"), None, "a.b.뱀"),
            (
                format!(
                    "/* public class X {{ */ class H {{ public int n; }} final class B {{ {main} }}"
                ),
                None,
                "B",
            ),
            (
                format!(
                    "class H {{ char c = '{{'; String s = \"\\\"}}\"; }} public class C {{ {main} }}"
                ),
                Some("C"),
                "C",
            ),
            (
                format!("public class D {{ Object o = D.class; static class E {{ {main} }} }}"),
                Some("D"),
                "D$E",
            ),
            (format!("class Old {{ {main} }} class Main {{ {main} }} // class Z {{"), None, "Main"),
            (format!("class Helper {{ void main() {{}} }} class F {{ {main} }}"), None, "F"),
            (format!("class Main {{ void main(String s) {{}} }} class G {{ {main} }}"), None, "G"),
            ("class H { void main(String s) {} } class I { void main() {} }".into(), None, "I"),
            ("class J { static void main(java.lang.String... all) {} }".into(), None, "J"),
            ("public record Main(int x) {} void main() {}".into(), Some(COMPACT), COMPACT),
            (format!("class K {{ {main} }} void main() {{}}"), Some(COMPACT), COMPACT),
        ] {
            let outline = JavaOutline::parse(&source);
            assert_eq!(
                (outline.file_name(), outline.main_class().as_deref()),
                (public.unwrap_or("Main"), Some(start)),
                "{source}"
            );
        }
    }
}
