//! Finds the modules that a Python program imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::program::build_request::BuildRequest;
use crate::program::recipes::module_search::{Module, ModuleSearch, real_directory};
use crate::program::recipes::source_text::join_continued_lines;
use crate::program::recipes::tokens::{Syntax, is_word, tokens_before, unquote};

pub const SYNTAX: Syntax =
    Syntax { line_comment: "#", has_block_comments: false, multiline_quotes: &["\"\"\"", "'''"] };

/// Stands for a name that the program computes when it runs.
const ANY_MODULE: &str = "*";

/// Adds the program's own modules to the request's inputs. They are looked for beside the main
/// file, in `search_path`, and in the directories that the program adds to `sys.path`.
///
/// Returns the top-level names that the program imports, or [`ANY_MODULE`] among them.
pub fn find_imports(request: &BuildRequest, search_path: &[PathBuf]) -> BTreeSet<String> {
    let mut directories = BTreeSet::from([real_directory(&request.source)]);
    directories.extend(search_path.iter().cloned());
    let mut top_level_names = BTreeSet::new();

    let mut search = ModuleSearch::new(request);
    while let Some(module) = search.next_module() {
        let text = join_continued_lines(&module.text);
        let tokens = SYNTAX.tokenize(&text);
        search.add_quoted_sources(&module, &tokens);
        directories.extend(added_directories(&module, &tokens));

        for name in imported_names(&tokens) {
            let absolute_name = name.trim_start_matches('.');
            if name == ANY_MODULE {
                search.add_every_source_in(&real_directory(&request.source));
            } else if absolute_name != name {
                let parents = "../".repeat(name.len() - absolute_name.len() - 1);
                add_module(&mut search, &module.directory.join(parents), absolute_name);
                continue;
            } else {
                // Python 2 also looks beside the importing module.
                for directory in directories.iter().chain([&module.directory]) {
                    add_module(&mut search, directory, &name);
                }
            }
            top_level_names.extend(name.split('.').next().map(str::to_owned));
        }
    }
    top_level_names
}

/// Returns the paths of the files that `source` may import. They need not exist. `directory` is
/// that of `source`, and `main_directory` is that of the file that starts the program.
pub fn module_paths(source: &str, directory: &Path, main_directory: &Path) -> Vec<PathBuf> {
    let tokens = SYNTAX.tokenize(source);
    let mut search_path = vec![main_directory.to_owned(), directory.to_owned()];
    for line in tokens.split(|&token| token == "\n") {
        if mentions_sys_path(line) {
            let literals = line.iter().filter_map(|token| unquote(token));
            search_path.extend(literals.map(|name| directory.join(name.trim_start_matches('/'))));
        }
    }

    let mut paths = Vec::new();
    for name in imported_names(&tokens) {
        let absolute_name = name.trim_start_matches('.');
        let roots = match name.len() - absolute_name.len() {
            0 => search_path.clone(),
            dots => vec![directory.join("../".repeat(dots - 1))],
        };
        for mut path in roots {
            for part in absolute_name.split('.') {
                path.push(part);
                paths.extend([path.with_extension("py"), path.join("__init__.py")]);
            }
        }
    }
    paths
}

/// Adds the files that importing the dotted `name` from `directory` would load.
fn add_module(search: &mut ModuleSearch, directory: &Path, name: &str) {
    let mut path = directory.to_owned();
    for part in name.split('.') {
        if part == "*" {
            // A package's `__all__` can name any of its modules.
            return search.add_every_source_in(&path);
        }
        path.push(part);
        search.add(&path.with_extension("py"));
        if !path.is_dir() {
            return;
        }
        search.add(&path.join("__init__.py"));
    }
}

/// Returns the directories that the statements which mention `sys.path` may add to it.
fn added_directories(module: &Module, tokens: &[&str]) -> BTreeSet<PathBuf> {
    let lines = || tokens.split(|&token| token == "\n" || token == ";");

    let mut directories = BTreeSet::new();
    for line in lines().filter(|line| mentions_sys_path(line)) {
        directories.extend(module.directories_named_by(line));
        // The directory may have been put in a variable first.
        for assignment in lines() {
            if matches!(assignment, [variable, "=", ..] if line.contains(variable)) {
                directories.extend(module.directories_named_by(&[assignment, line].concat()));
            }
        }
    }
    directories
}

fn mentions_sys_path(tokens: &[&str]) -> bool {
    tokens.windows(3).any(|part| part == ["sys", ".", "path"])
}

/// Returns the dotted names that the tokens import. A relative name starts with a dot, and
/// `from a import b` gives `a.b`, because `b` may be a module.
fn imported_names(tokens: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    // The text between `from` and `import` in the current statement.
    let mut package = String::new();
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["from", ref rest @ ..] => {
                package = tokens_before(rest, &["import", "from", "\n"]).concat()
            }
            ["\n" | ";" | ":", ..] => package.clear(),
            ["import", ref rest @ ..] => {
                // Ending at the next `import` keeps the work linear on a source that is not Python.
                let list = match rest {
                    ["(", inside @ ..] => tokens_before(inside, &[")", "import"]),
                    _ => tokens_before(rest, &["\n", ";", "import"]),
                };
                let separator = if package.is_empty() || package.ends_with('.') { "" } else { "." };
                for item in list.split(|&token| token == ",") {
                    let name = tokens_before(item, &["as"]).concat();
                    if !name.trim().is_empty() {
                        names.push(format!("{package}{separator}{}", name.trim()));
                    }
                }
            }
            ["__import__" | "import_module" | "run_module", "(", argument, next, ..] => {
                let literal =
                    unquote(argument).filter(|name| is_word(name) && [")", ","].contains(&next));
                names.push(literal.unwrap_or(ANY_MODULE).to_owned());
            }
            ["exec" | "spec_from_file_location" | "run_path", ..] => {
                names.push(ANY_MODULE.to_owned());
            }
            _ => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::{SYNTAX, imported_names};

    #[test]
    fn finds_every_form_of_import() {
        for (source, names) in [
            ("import a.b as c, d; import e", "a.b d e"),
            ("if x: from a import (b as c,\n d,\n)\nimport e", "a.b a.d e"),
            ("import a import (b import c", "a b c"),
            ("from . import a\nfrom ..b import *", ".a ..b.*"),
            ("yield from a\nimport b # import c\n'''\nimport d'''", "b"),
            ("__import__('sys').stdin; import_module('a' + b)", "sys *"),
        ] {
            assert_eq!(imported_names(&SYNTAX.tokenize(source)).join(" "), names, "{source}");
        }
    }
}
