//! Checks the rules about imports that `docs/architecture.md` states.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::project_path;

/// A module's path below the crate root, such as `["judge", "run"]`.
type Module = Vec<String>;

/// For each module, the modules that it imports from. Unit tests are not included.
type Imports = BTreeMap<Module, BTreeSet<Module>>;

static IMPORTS: LazyLock<Imports> = LazyLock::new(read_imports);

/// The only modules outside `snakes/` that may import from it.
const USERS_OF_THE_GAME: [&str; 3] = ["cli::commands::grade", "cli::commands::solve", "cli::open"];

#[test]
fn modules_import_only_from_those_above_them_in_the_documented_table() {
    let manual = fs::read_to_string(project_path("docs/architecture.md")).unwrap();
    let table = manual.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)(?:/|\.rs)` \|").unwrap();
    let layers: Vec<&str> = row.captures_iter(table).map(|row| row.extract::<1>().1[0]).collect();
    let layer_of = |module: &Module| {
        let position = layers.iter().position(|layer| *layer == module[0]);
        position.unwrap_or_else(|| panic!("the table has no row for `{}`", module[0]))
    };

    for (module, imported) in &*IMPORTS {
        for other in imported {
            assert!(layer_of(other) <= layer_of(module), "{module:?} imports {other:?}");
        }
    }
}

#[test]
fn only_the_games_own_commands_and_the_place_that_chooses_it_import_the_game() {
    let mut users = Vec::new();
    for (module, imported) in &*IMPORTS {
        if module[0] != "snakes" && imported.iter().any(|other| other[0] == "snakes") {
            users.push(module.join("::"));
        }
    }
    assert_eq!(users, USERS_OF_THE_GAME);
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    // Modules at either end of a chain of imports are removed until none is left. A cycle remains.
    let mut remaining = IMPORTS.clone();
    assert!(remaining.values().any(|imported| !imported.is_empty()));
    while !remaining.is_empty() {
        let names: BTreeSet<Module> = remaining.keys().cloned().collect();
        let used: BTreeSet<Module> = remaining.values().flatten().cloned().collect();
        remaining.retain(|name, imported| used.contains(name) && !imported.is_disjoint(&names));
        assert!(remaining.len() < names.len(), "some of these form a cycle: {names:?}");
    }
}

fn read_imports() -> Imports {
    let sources = read_sources();
    let mut imports = Imports::new();
    for (module, source) in &sources {
        let mut imported = BTreeSet::new();
        for path in mentioned_paths(source) {
            // The module is the longest start of the path that has a file.
            let mut target = to_absolute(module, &path, &sources);
            while !target.is_empty() && !sources.contains_key(&target) {
                target.pop();
            }
            if !target.is_empty() && target != *module {
                imported.insert(target);
            }
        }
        imports.insert(module.clone(), imported);
    }
    imports
}

/// Returns the code of each module, without comments and unit tests.
fn read_sources() -> BTreeMap<Module, String> {
    let root = project_path("src");
    let comments_and_tests = Regex::new(r"//.*|#\[cfg\(test\)\]\s*mod tests \{(?s:.*)").unwrap();
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        let is_module = file.extension().is_some_and(|extension| extension == "rs")
            && !["main.rs", "lib.rs", "tests.rs"].iter().any(|name| file.ends_with(name));
        if is_module {
            let source = fs::read_to_string(&file).unwrap();
            let code = comments_and_tests.replace_all(&source, "").into_owned();
            sources.insert(module_of(file.strip_prefix(&root).unwrap()), code);
        }
    }
    sources
}

fn module_of(file: &Path) -> Module {
    let path = file.with_extension("");
    let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| name != "mod").collect()
}

/// Returns every path in the code. `a::{b, c}` gives `a::b` and `a::c`.
fn mentioned_paths(code: &str) -> Vec<String> {
    static PATH_OR_GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"((?:\w+::)+)(?:\{([^}]*)\}|(\w+|\*))").unwrap());
    let mut paths = Vec::new();
    for found in PATH_OR_GROUP.captures_iter(code) {
        let items = found.get(2).or(found.get(3)).unwrap().as_str();
        for item in items.split(',').filter_map(|item| item.split_whitespace().next()) {
            paths.push(format!("{}{item}", &found[1]));
        }
    }
    paths
}

/// Resolves a path that appears in `module`. The result is empty for a path into another crate.
fn to_absolute(module: &Module, path: &str, sources: &BTreeMap<Module, String>) -> Module {
    let first = path.split("::").next().unwrap();
    let is_child = sources.contains_key(&[&module[..], &[first.to_owned()]].concat());
    if !is_child && !["crate", "super", "self"].contains(&first) {
        return Module::new();
    }
    let mut absolute = module.clone();
    for name in path.split("::") {
        match name {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" => {}
            name => absolute.push(name.to_owned()),
        }
    }
    absolute
}
