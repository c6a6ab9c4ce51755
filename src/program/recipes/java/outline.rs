//! Reads just enough of a Java file to find its required file name, its main class and the classes
//! that it declares and uses.
//!
//! This is not a full parser. It accepts any text, and leaves syntax errors for `javac` to report.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::program::recipes::tokens::{Syntax, is_word, tokens_before, unquote};

const SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: true, multiline_quotes: &["\"\"\""] };

/// The name that is given to the implicit class of a compact source file, which is a file whose
/// `main` method is outside any class. The file must not declare a class with this name.
const COMPACT_SOURCE_CLASS: &str = "CompactSource";

/// The facts about one Java file that are needed to compile and start it.
#[derive(Debug, Default)]
pub struct JavaOutline<'a> {
    /// The name of the package followed by a dot, or an empty string for the default package.
    package_prefix: String,
    /// The first top-level class that is public.
    public_class: Option<&'a str>,
    main_methods: Vec<MainMethod>,
    /// The classes, interfaces, enums and records that are not nested in another.
    top_level_classes: Vec<&'a str>,
    /// Those that are nested in another.
    nested_classes: Vec<&'a str>,
    /// Whether a method was probably meant to be `main`, whether or not Java can start it.
    has_method_like_main: bool,
    /// Every distinct token in the file, which includes the name of every class that it uses.
    tokens: HashSet<&'a str>,
    /// Every name with dots in it, such as `java.util.List` or `lib.*`, as its parts.
    dotted_names: HashSet<Vec<&'a str>>,
}

/// A `main` method that could start the program.
#[derive(Debug)]
struct MainMethod {
    /// The name of its class, in the form `Outer$Inner`. It is empty in a compact source file.
    class: String,
    /// True if it takes an array of strings, and false if it takes no parameters. Only newer
    /// versions of Java can start the second kind.
    takes_string_array: bool,
}

impl<'a> JavaOutline<'a> {
    /// Scans the text of a Java file.
    pub fn parse(source: &'a str) -> JavaOutline<'a> {
        let mut tokens = SYNTAX.tokenize(source);
        tokens.retain(|&token| token != "\n" && unquote(token).is_none());
        let mut outline = JavaOutline {
            tokens: tokens.iter().copied().collect(),
            dotted_names: dotted_names(&tokens),
            ..JavaOutline::default()
        };

        // This has one item for each open brace: the name of the class, if the brace opens a class.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        // The class that has been declared, but whose opening brace has not been reached yet.
        let mut pending_class = None;
        // True if `public` has appeared since the last closing brace.
        let mut is_public = false;

        for index in 0..tokens.len() {
            match tokens[index..] {
                ["package", ref rest @ ..] => {
                    outline.package_prefix = tokens_before(rest, &[";"]).concat() + ".";
                }
                ["public", ..] => is_public = true,
                // The guard skips expressions such as `String.class`.
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if is_word(name) =>
                {
                    pending_class = Some(name);
                    if scopes.is_empty() {
                        outline.top_level_classes.push(name);
                        if is_public {
                            outline.public_class.get_or_insert(name);
                        }
                    } else {
                        outline.nested_classes.push(name);
                    }
                }
                [return_type @ ("void" | "int"), name, "(", ref rest @ ..] => {
                    let parameters = tokens_before(rest, &[")"]);
                    outline.has_method_like_main |= name.eq_ignore_ascii_case("main");
                    if (return_type, name) == ("void", "main") {
                        outline.main_methods.extend(MainMethod::parse(parameters, &scopes));
                    }
                }
                ["{", ..] => scopes.push(pending_class.take()),
                ["}", ..] => {
                    scopes.pop();
                    is_public = false;
                }
                _ => {}
            }
        }
        outline
    }

    /// Returns true if this file mentions a top-level class that `other` declares.
    pub fn uses(&self, other: &JavaOutline) -> bool {
        other.top_level_classes.iter().any(|class| self.tokens.contains(class))
    }

    /// Like [`JavaOutline::uses`], but ignores a name that this file gives to a nested class.
    pub fn needs(&self, other: &JavaOutline) -> bool {
        let mut classes = other.top_level_classes.iter();
        classes.any(|class| self.tokens.contains(class) && !self.nested_classes.contains(class))
    }

    /// Returns true if the file is meant as a solution, even if its `main` is misspelt.
    pub fn has_entry_point(&self) -> bool {
        self.has_method_like_main
    }

    /// Returns true if the file has a top-level class of this name.
    pub fn declares(&self, class: &str) -> bool {
        self.top_level_classes.contains(&class)
    }

    /// Returns true if one of the file's top-level classes is a word of `message`.
    pub fn is_mentioned_in(&self, message: &str) -> bool {
        let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
        message.split(is_separator).any(|word| self.declares(word))
    }

    /// Returns the words in the file that look like the names of classes.
    pub fn class_names(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().copied().filter(|token| token.starts_with(char::is_uppercase))
    }

    /// Returns the parts of the name of the file's package.
    pub fn package(&self) -> impl Iterator<Item = &str> {
        self.package_prefix.split_terminator('.')
    }

    /// Returns true if this file refers to the package of `other` by name.
    pub fn names_package_of(&self, other: &JavaOutline) -> bool {
        let package: Vec<&str> = other.package().collect();
        !package.is_empty() && self.dotted_names.iter().any(|name| name.starts_with(&package))
    }

    /// Returns the directories under `root` of the packages that the file refers to.
    pub fn package_directories(&self, root: &Path) -> Vec<PathBuf> {
        let mut directories = Vec::new();
        for name in &self.dotted_names {
            // The package is the part before the first class or `*`.
            let is_package_part =
                |part: &&&str| is_word(part) && !part.starts_with(char::is_uppercase);
            let package: PathBuf = name.iter().take_while(is_package_part).collect();
            if (1..name.len()).contains(&package.iter().count()) && root.join(&package).is_dir() {
                directories.push(root.join(package));
            }
        }
        directories
    }

    /// Returns true if both files declare the same class, so they cannot be compiled together.
    pub fn conflicts_with(&self, other: &JavaOutline) -> bool {
        self.package_prefix == other.package_prefix
            && other.top_level_classes.iter().any(|class| self.top_level_classes.contains(class))
    }

    /// Returns the name, without `.java`, to compile the file under. `javac` requires a file to be
    /// named after its public class.
    pub fn required_file_stem(&self) -> &str {
        if self.is_compact_source() {
            COMPACT_SOURCE_CLASS
        } else {
            self.public_class.unwrap_or("Main")
        }
    }

    /// Returns the fully qualified name of the class to start, or `None` if there is no `main`.
    ///
    /// If there are several, a `main` that takes a string array is preferred. After that, the order
    /// of preference is the class `Main`, the public class, and the first class in the file.
    pub fn main_class(&self) -> Option<String> {
        if self.is_compact_source() {
            return Some(COMPACT_SOURCE_CLASS.to_owned());
        }

        // `false` sorts before `true`, so each condition is negated.
        let best = self.main_methods.iter().min_by_key(|method| {
            let is_in_public_class = Some(method.class.as_str()) == self.public_class;
            (!method.takes_string_array, method.class != "Main", !is_in_public_class)
        })?;
        Some(format!("{}{}", self.package_prefix, best.class))
    }

    /// Returns true if the file has a `main` method outside any class. Java then treats the whole
    /// file as one class, and the classes in it as nested classes.
    fn is_compact_source(&self) -> bool {
        self.main_methods.iter().any(|method| method.class.is_empty())
    }
}

impl MainMethod {
    /// Examines a method called `main`, given the tokens of its parameter list and the scopes
    /// around it. Returns `None` if Java could not start a program with it.
    fn parse(parameters: &[&str], scopes: &[Option<&str>]) -> Option<MainMethod> {
        let is_array = parameters.contains(&"[") || parameters.concat().contains("...");
        let takes_string_array =
            is_array && parameters.contains(&"String") && !parameters.contains(&",");
        if !takes_string_array && !parameters.is_empty() {
            return None;
        }

        // If any scope is not a class, the method belongs to a local or an anonymous class.
        let classes: Vec<&str> = scopes.iter().copied().collect::<Option<_>>()?;
        Some(MainMethod { class: classes.join("$"), takes_string_array })
    }
}

/// Returns the parts of each name that has dots in it.
fn dotted_names<'a>(tokens: &[&'a str]) -> HashSet<Vec<&'a str>> {
    let names = tokens.chunk_by(|&left, &right| left == "." || right == ".");
    let parts = |name: &[&'a str]| name.iter().copied().filter(|&token| token != ".").collect();
    names.filter(|name| name.len() > 1).map(parts).collect()
}

#[cfg(test)]
mod tests {
    use super::{COMPACT_SOURCE_CLASS, JavaOutline};

    #[test]
    fn finds_the_file_name_and_the_main_class() {
        let main = "public static void main(String[] args) {}";
        for (source, file_stem, main_class) in [
            (format!("public class A {{ {main} }}"), "A", "A"),
            (format!("package a . b; class 뱀 {{ {main} }}"), "Main", "a.b.뱀"),
            (
                format!(
                    "/* public class X {{ */ class H {{ public int n; }} final class B {{ {main} }}"
                ),
                "Main",
                "B",
            ),
            (
                format!(
                    "class H {{ char c = '{{'; String s = \"\\\"}}\"; }} public class C {{ {main} }}"
                ),
                "C",
                "C",
            ),
            (
                format!("public class D {{ Object o = D.class; static class E {{ {main} }} }}"),
                "D",
                "D$E",
            ),
            (
                format!("class Old {{ {main} }} class Main {{ {main} }} // class Z {{"),
                "Main",
                "Main",
            ),
            (format!("class Helper {{ void main() {{}} }} class F {{ {main} }}"), "Main", "F"),
            (
                format!("class Main {{ void main(String s) {{}} }} class G {{ {main} }}"),
                "Main",
                "G",
            ),
            ("class H { void main(String s) {} } class I { void main() {} }".into(), "Main", "I"),
            ("class J { static void main(java.lang.String... all) {} }".into(), "Main", "J"),
            (
                "public record Main(int x) {} void main() {}".into(),
                COMPACT_SOURCE_CLASS,
                COMPACT_SOURCE_CLASS,
            ),
            (
                format!("class K {{ {main} }} void main() {{}}"),
                COMPACT_SOURCE_CLASS,
                COMPACT_SOURCE_CLASS,
            ),
        ] {
            let outline = JavaOutline::parse(&source);
            assert_eq!(outline.required_file_stem(), file_stem, "{source}");
            assert_eq!(outline.main_class().as_deref(), Some(main_class), "{source}");
        }
    }
}
