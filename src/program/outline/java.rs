//! Finds what a Java file declares and uses, and so which files belong to the same program.
//!
//! One directory often holds several independent solutions, and perhaps some classes that they
//! share. A file with a `main` method is taken to be a solution. Any other file may be shared.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use super::graph::find_libraries;
use super::tokens::{C_SYNTAX, Syntax, is_word, read_text, tokens_before, unquote};
use crate::suite::parent_of;

const SYNTAX: Syntax = Syntax { multiline_quotes: &["\"\"\""], ..C_SYNTAX };

/// The name that is given to the implicit class of a compact source file, which is a file whose
/// `main` method is outside any class. The file must not declare a class with this name.
const COMPACT_SOURCE_CLASS: &str = "CompactSource";

#[derive(Default, PartialEq)]
pub struct JavaFile {
    pub path: PathBuf,
    /// Whether the file is meant as a solution, even if its `main` is misspelt.
    pub has_entry_point: bool,
    /// Every token, which includes the name of every class that the file uses.
    pub tokens: HashSet<String>,
    /// The classes, interfaces, enums and records that are not nested in another.
    pub classes: Vec<String>,
    nested_classes: Vec<String>,
    public_class: Option<String>,
    package: PathBuf,
    /// Every name with dots in it, such as `java.util.List` or `lib.*`, with slashes instead.
    dotted_names: HashSet<PathBuf>,
    main_methods: Vec<MainMethod>,
}

#[derive(PartialEq)]
struct MainMethod {
    /// It has the form `Outer$Inner`, and is empty in a compact source file.
    class: String,
    /// Only newer versions of Java can start such a method.
    has_no_parameters: bool,
}

/// The Java files among `paths` that have no `main` method, and declare a class that another uses.
pub fn support_files(paths: &[PathBuf]) -> HashSet<PathBuf> {
    let files = read_all(paths);
    let has_entry_point: Vec<bool> = files.iter().map(|file| file.has_entry_point).collect();
    let libraries = find_libraries(&has_entry_point, |user, _main| {
        (0..files.len()).filter(|&other| files[user].needs(&files[other])).collect()
    });
    libraries.into_iter().map(|index| files[index].path.clone()).collect()
}

/// Reads the Java files among `paths`. A file that cannot be read is treated as empty.
pub fn read_all(paths: &[PathBuf]) -> Vec<JavaFile> {
    let java_paths = paths.iter().filter(|path| path.extension().is_some_and(|end| end == "java"));
    java_paths.map(|path| JavaFile::parse(path, &read_text(path).unwrap_or_default())).collect()
}

impl JavaFile {
    pub fn parse(path: &Path, text: &str) -> JavaFile {
        let mut tokens = SYNTAX.tokenize(text);
        tokens.retain(|&token| token != "\n" && unquote(token).is_none());
        let to_path = |name: &[&str]| name.iter().filter(|&&token| token != ".").collect();
        let names = tokens.chunk_by(|&left, &right| left == "." || right == ".");
        let mut file = JavaFile {
            path: path.to_owned(),
            tokens: tokens.iter().map(|&token| token.to_owned()).collect(),
            dotted_names: names.filter(|name| name.len() > 1).map(to_path).collect(),
            ..JavaFile::default()
        };

        // This has one item for each open brace: the name of the class, if the brace opens a class.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        // The class that has been declared, but whose opening brace has not been reached yet.
        let mut pending_class = None;
        // Whether `public` has appeared since the last closing brace.
        let mut is_public = false;
        for index in 0..tokens.len() {
            match tokens[index..] {
                ["package", ref rest @ ..] => file.package = to_path(tokens_before(rest, &[";"])),
                ["public", ..] => is_public = true,
                // The guard skips expressions such as `String.class`.
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if is_word(name) =>
                {
                    pending_class = Some(name);
                    if !scopes.is_empty() {
                        file.nested_classes.push(name.to_owned());
                        continue;
                    }
                    file.classes.push(name.to_owned());
                    if is_public {
                        file.public_class.get_or_insert(name.to_owned());
                    }
                }
                [return_type @ ("void" | "int"), name, "(", ref rest @ ..] => {
                    file.has_entry_point |= name.eq_ignore_ascii_case("main");
                    if (return_type, name) == ("void", "main") {
                        let parameters = tokens_before(rest, &[")"]);
                        file.main_methods.extend(MainMethod::parse(parameters, &scopes));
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
        file
    }

    pub fn mentions(&self, other: &JavaFile) -> bool {
        other.classes.iter().any(|class| self.tokens.contains(class))
    }

    /// Two files that declare the same class cannot be compiled together.
    pub fn conflicts_with(&self, other: &JavaFile) -> bool {
        self.package == other.package
            && other.classes.iter().any(|name| self.classes.contains(name))
    }

    pub fn is_named_after_its_class(&self) -> bool {
        self.classes.iter().any(|class| self.path.file_stem() == Some(class.as_ref()))
    }

    fn needs(&self, other: &JavaFile) -> bool {
        let is_needed = |class| self.tokens.contains(class) && !self.nested_classes.contains(class);
        let names_its_package = || {
            other.package != Path::new("")
                && self.dotted_names.iter().any(|name| name.starts_with(&other.package))
                && self.source_root() == other.source_root()
        };
        !other.has_entry_point
            && other.classes.iter().any(is_needed)
            && !self.conflicts_with(other)
            && (self.path.parent() == other.path.parent() || names_its_package())
    }

    /// The directory that the names of packages start from. For `src/a/b/Main.java` in the package
    /// `a.b`, that is `src`.
    pub fn source_root(&self) -> PathBuf {
        let directory = parent_of(&self.path);
        let depth = self.package.iter().count();
        let is_in_package = |file: &Path| parent_of(file).ends_with(&self.package);
        if is_in_package(&self.path) {
            directory.ancestors().nth(depth).unwrap_or(directory).to_owned()
        } else if path::absolute(&self.path).is_ok_and(|path| is_in_package(&path)) {
            directory.join("../".repeat(depth))
        } else {
            directory.to_owned()
        }
    }

    /// The packages that the file may refer to. Each is the part of a name before a class or `*`.
    pub fn named_packages(&self) -> impl Iterator<Item = PathBuf> {
        self.dotted_names.iter().filter_map(|name| {
            let is_lower_case = |part: &str| is_word(part) && !part.starts_with(char::is_uppercase);
            let length =
                name.iter().flat_map(|part| part.to_str()).position(|part| !is_lower_case(part))?;
            (length > 0).then(|| name.iter().take(length).collect())
        })
    }

    /// `javac` requires a file to be named after its public class.
    pub fn required_file_stem(&self) -> &str {
        match &self.public_class {
            _ if self.is_compact_source() => COMPACT_SOURCE_CLASS,
            Some(class) => class,
            None => "Main",
        }
    }

    /// A `main` with parameters is preferred. After that, the order of preference is the class
    /// `Main`, the public class, and the first class in the file.
    pub fn main_class(&self) -> Option<String> {
        if self.is_compact_source() {
            return Some(COMPACT_SOURCE_CLASS.to_owned());
        }
        let best =
            self.main_methods.iter().min_by_key(|MainMethod { class, has_no_parameters }| {
                (has_no_parameters, class != "Main", Some(class) != self.public_class.as_ref())
            })?;
        Some(self.package.join(&best.class).to_str()?.replace(path::MAIN_SEPARATOR, "."))
    }

    fn is_compact_source(&self) -> bool {
        self.main_methods.iter().any(|method| method.class.is_empty())
    }
}

impl MainMethod {
    /// Returns `None` if Java could not start a program with this method.
    fn parse(parameters: &[&str], scopes: &[Option<&str>]) -> Option<MainMethod> {
        let is_array = parameters.contains(&"[") || parameters.concat().contains("...");
        let takes_strings =
            is_array && parameters.contains(&"String") && !parameters.contains(&",");
        let has_no_parameters = parameters.is_empty();
        // If any scope is not a class, the method belongs to a local or an anonymous class.
        let class = scopes.iter().copied().collect::<Option<Vec<&str>>>()?.join("$");
        (takes_strings || has_no_parameters).then_some(MainMethod { class, has_no_parameters })
    }
}

#[cfg(test)]
mod tests {
    use super::{COMPACT_SOURCE_CLASS, JavaFile};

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
            let outline = JavaFile::parse("a.java".as_ref(), &source);
            assert_eq!(outline.required_file_stem(), file_stem, "{source}");
            assert_eq!(outline.main_class().as_deref(), Some(main_class), "{source}");
        }
    }
}
