//! Finds the modules that a JavaScript program loads.

use std::path::Path;

use serde_json::Value;

use crate::program::build_request::BuildRequest;
use crate::program::recipes::module_search::{Module, ModuleSearch};
use crate::program::recipes::tokens::{Syntax, unquote};
use crate::suite::canonical_path;

/// Block comments are read as code, because a regular expression can look like the start of one.
const SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: false, multiline_quotes: &[] };

/// What Node.js appends to the name of a module to find its file.
const FILE_SUFFIXES: [&str; 3] = ["", ".js", ".json"];

/// Adds the modules that the program loads to the request's inputs.
pub fn find_imports(request: &BuildRequest) {
    let mut search = ModuleSearch::new(request);
    while let Some(module) = search.next_module() {
        // A template literal becomes an ordinary one, in which `${` marks a computed name.
        let text = module.text.replace('`', "\"");
        let mut tokens = SYNTAX.tokenize(&text);
        tokens.retain(|&token| token != "\n");
        search.add_quoted_sources(&module, &tokens);

        for index in 0..tokens.len() {
            let name = match tokens[index..] {
                ["require" | "import", "(", argument, ")" | ",", ..] => unquote(argument),
                ["require" | "import", "(", ..] => None,
                ["from" | "import", next, ..] if unquote(next).is_some() => unquote(next),
                _ => continue,
            };
            match name.filter(|name| !name.contains("${")) {
                Some(name) => add_import(request, &mut search, &module, name),
                None => search.add_every_source_in(&module.directory),
            }
        }
    }
}

fn add_import(request: &BuildRequest, search: &mut ModuleSearch, module: &Module, name: &str) {
    if name.starts_with('.') || Path::new(name).is_absolute() {
        return add_module(request, search, &module.directory.join(name));
    }
    let package = name.split('/').next().unwrap_or(name);
    for directory in canonical_path(&Path::new(".").join(&module.directory)).ancestors() {
        let packages = directory.join("node_modules");
        if packages.join(package).exists() || packages.join(format!("{package}.js")).exists() {
            return add_module(request, search, &packages.join(name));
        }
    }
}

/// Adds the files that Node.js tries for `path`, which may be a file or a package's directory.
fn add_module(request: &BuildRequest, search: &mut ModuleSearch, path: &Path) {
    add_file_or_index(search, path);
    if path.is_dir()
        && let Ok(manifest) = request.inputs.read(&path.join("package.json"))
        && let Ok(manifest) = serde_json::from_slice::<Value>(&manifest)
    {
        if manifest.get("exports").is_some() {
            search.add_every_source_in(path);
        } else if let Some(main) = manifest["main"].as_str() {
            add_file_or_index(search, &path.join(main));
        }
    }
}

fn add_file_or_index(search: &mut ModuleSearch, path: &Path) {
    for suffix in FILE_SUFFIXES {
        let mut file = path.as_os_str().to_owned();
        file.push(suffix);
        search.add(file.as_ref());
        if Path::new(&file).is_file() {
            return;
        }
    }
    if path.is_dir() {
        search.add(&path.join("index.js"));
    }
}
