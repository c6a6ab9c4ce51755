//! Tests that a solution uses its own files, in one version, and no other file that lies nearby.

use crate::support::{
    ERROR, FAILURE, PYTHON, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS, assert_contains,
    assert_not_contains, has_tool, run_to_exit, wait_for_exit, wait_until,
};

/// Returns a sandbox with the `files` and a case `x` whose answer is 4, unless `tool` is missing.
fn sandbox_with(tool: &str, files: &[(&str, &str)]) -> Option<Sandbox> {
    let sandbox = has_tool(tool).then(Sandbox::new)?;
    sandbox.write_valid_case("x");
    for (name, contents) in files {
        sandbox.write(name, contents);
    }
    Some(sandbox)
}

/// Returns the arguments that judge `solution` on the case `x`.
fn judge(solution: &str) -> String {
    format!("x.in -t {UNREACHABLE_LIMIT_SECONDS} -s {solution}")
}

#[test]
fn python_solution_never_hides_a_standard_module() {
    let files = [
        ("a.py", "from queue import Queue\nprint(4)"),
        ("wrong.py", "import heapq\nprint(5)"),
        ("queue.py", "from queue import Queue\nprint(4)"),
        ("heapq.py", "print(4)\nraise SystemExit"),
        ("bisect.py", "def bisect(a, x): return 4"),
        ("own.py", "from bisect import bisect\nprint(bisect([], 1))"),
        ("threading.py", ""),
        ("linecache.py", "x = 1 / 0"),
    ];
    let Some(sandbox) = sandbox_with(PYTHON, &files) else { return };
    sandbox.run(SUCCESS, &judge("a.py"));
    sandbox.run(SUCCESS, &judge("queue.py"));
    sandbox.run(FAILURE, &judge("own.py"));
    sandbox.run(FAILURE, &judge("wrong.py"));
    sandbox.run_with_env(FAILURE, &judge("wrong.py"), &[("PYTHONPATH", ".")]);

    sandbox.write("snakejudge.toml", format!("languages.py.run = '{PYTHON} {{source}}'"));
    sandbox.run(SUCCESS, &judge("a.py"));
    sandbox.run(FAILURE, &judge("wrong.py"));
}

#[test]
fn python_keeps_its_own_modules_and_data_files() {
    let main = "import importlib, os, sys, own, helper
from package import part
assert sys.path[0] == os.path.dirname(os.path.realpath(__file__))
data = open(os.path.join(os.path.dirname(__file__), 'data')).read()
print(own.N + helper.N + part.N + importlib.import_module(data).N)";
    let files = [
        ("s/a.py", main),
        ("s/data", "late"),
        ("s/own.py", "'''A library.'''\nimport os\nN = 1\ndef f(): pass"),
        ("s/helper.py", "N = 1\nif __name__ == '__main__': print('a test')"),
        ("s/late.py", "N = 1"),
        ("s/package/__init__.py", ""),
        ("s/package/part.py", "N = 1"),
    ];
    let Some(sandbox) = sandbox_with(PYTHON, &files) else { return };
    sandbox.run(SUCCESS, &judge("s/a.py"));
    assert_eq!(sandbox.list_files("s").len(), files.len());

    sandbox.write("s/helper.py", "\noops oops");
    let report = sandbox.run(FAILURE, &judge("s/a.py")).stdout;
    assert_contains(&report, "helper.py\", line 2");
    assert_not_contains(&report, "sitecustomize");
}

#[test]
fn python_ignores_compiled_files() {
    let files = [("a.py", "from helper import N\nprint(N)"), ("helper.py", "N = 4")];
    let Some(sandbox) = sandbox_with(PYTHON, &files) else { return };
    let compile = format!("{PYTHON} -m compileall --invalidation-mode unchecked-hash helper.py");
    sandbox.run_tool(&compile);
    sandbox.run_tool(&format!("{compile} -b"));

    sandbox.write("helper.py", "N = 5");
    sandbox.run(FAILURE, &judge("a.py"));
    std::fs::remove_file(sandbox.path("helper.py")).unwrap();
    sandbox.run(FAILURE, &judge("a.py"));
}

/// Judges the first of `files`, which must create the file `MARKS/started` and then wait a while
/// for `MARKS/saved`. Saving the last of `files` in between must stop the run.
fn assert_edit_stops_the_run(tool: &str, files: &[(&str, &str)]) {
    let Some(sandbox) = sandbox_with(tool, files) else { return };
    let (main, source) = files[0];
    let marks = Sandbox::open_to_programs();
    let place = marks.root().to_str().unwrap().replace('\\', "/");
    sandbox.write(main, source.replace("MARKS", &place));

    let judge = sandbox.command(&judge(main)).spawn().unwrap();
    wait_until("the solution has started", || marks.exists("started"));
    let (edited, _) = files[files.len() - 1];
    sandbox.write(edited, sandbox.read(edited) + "\n");
    marks.write("saved", "");

    let name = edited.rsplit('/').next().unwrap();
    assert_contains(&wait_for_exit(ERROR, judge).stderr, &format!("{name} changed during the run"));
}

#[test]
fn edit_to_a_python_module_stops_the_run() {
    let wait = "import os, time
open('MARKS/started', 'w')
for _ in range(9000): os.path.exists('MARKS/saved') or time.sleep(0.02)
print(4)\n";
    assert_edit_stops_the_run(PYTHON, &[("s/a.py", wait)]);

    let package = [("s/p/__init__.py", "from . import uf"), ("s/p/uf.py", "")];
    let main = format!("{wait}import p");
    assert_edit_stops_the_run(PYTHON, &[("s/a.py", &main), package[0], package[1]]);

    let main = format!("{wait}__import__('uf')");
    assert_edit_stops_the_run(PYTHON, &[("s/a.py", &main), ("s/uf.py", "")]);

    let main = format!(
        "{wait}import sys\nsys.path.append(os.path.join(sys.path[0], '..', 'lib'))\nimport uf"
    );
    assert_edit_stops_the_run(PYTHON, &[("s/a.py", &main), ("lib/uf.py", "")]);
}

#[test]
fn edit_to_a_javascript_module_stops_the_run() {
    let main = "const fs = require('fs'), end = Date.now() + 180000;
        require('../lib');
        fs.writeFileSync('MARKS/started', '');
        while (!fs.existsSync('MARKS/saved') && Date.now() < end);";
    let library = ("lib/index.js", "require('uf')");
    assert_edit_stops_the_run(
        "node",
        &[("s/a.js", main), library, ("node_modules/uf/index.js", "")],
    );
}

#[test]
fn edit_to_a_ruby_file_stops_the_run() {
    let main = "require_relative 'graph'
        File.write('MARKS/started', '')
        9000.times { File.exist?('MARKS/saved') or sleep 0.02 }";
    let library = ("s/graph.rb", "$:.unshift File.join(__dir__, 'lib')\nrequire 'uf'");
    assert_edit_stops_the_run("ruby", &[("s/a.rb", main), library, ("s/lib/uf.rb", "")]);
}

#[test]
fn edit_to_a_module_in_a_custom_language_stops_the_run() {
    let main = "File.write('MARKS/started', '') # uses graph
        9000.times { File.exist?('MARKS/saved') or sleep 0.02 }";
    let settings = ("snakejudge.toml", "languages.own.run = 'ruby {source}'");
    assert_edit_stops_the_run("ruby", &[("s/a.own", main), settings, ("s/graph.own", "")]);
}

#[test]
fn syntax_decides_the_kind_of_a_javascript_module() {
    let files = [
        ("s/script.js", "console.log(require.main === module && require('./four'))"),
        ("s/four.js", "module.exports = +require('fs').readFileSync(__dirname + '/data')"),
        ("s/data", "4"),
        ("s/module.js", "import { n } from './n.js'; console.log(await n)"),
        ("s/n.js", "export const n = 4"),
        ("s/broken.js", "import fs from 'fs';\noops oops"),
    ];
    let Some(sandbox) = sandbox_with("node", &files) else { return };
    for manifest in [r#"{"type": "module"}"#, r#"{"type": "commonjs"}"#, "{}"] {
        sandbox.write("package.json", manifest);
        sandbox.run(SUCCESS, &judge("s/script.js"));
        sandbox.run(SUCCESS, &judge("s/module.js"));
        assert_contains(&sandbox.run(ERROR, &judge("s/broken.js")).stderr, "s/broken.js:2");
    }
}

const GO_ALONE: &str = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(4) }";

#[test]
fn go_ignores_an_unrelated_project() {
    let files = [("go.mod", "require broken"), ("go.work", "broken"), ("s/a.go", GO_ALONE)];
    let Some(sandbox) = sandbox_with("go", &files) else { return };
    sandbox.run(SUCCESS, &judge("s/a.go"));
}

#[test]
fn go_builds_without_a_home_directory() {
    let Some(sandbox) = sandbox_with("go", &[("a.go", GO_ALONE)]) else { return };
    let mut command = sandbox.command(&judge("a.go"));
    // Go ignores a relative `XDG_CACHE_HOME`, and snakejudge then builds in a temporary directory.
    command.env_remove("HOME").env_remove("GOCACHE").env("XDG_CACHE_HOME", "");
    run_to_exit(SUCCESS, &mut command);
}

#[test]
fn go_rebuilds_when_a_local_package_changes() {
    let main = "package main\nimport (\"fmt\"; \"m/lib\")\nfunc main() { fmt.Println(lib.N) }";
    let files = [
        ("go.work", "broken"),
        ("m/go.mod", "module m\ngo 1.16"),
        ("m/a.go", main),
        ("m/lib/lib.go", "package lib\nimport \"m/deep\"\nvar N = deep.N"),
        ("m/deep/deep.go", "package deep\nconst N = 4"),
    ];
    let Some(sandbox) = sandbox_with("go", &files) else { return };
    sandbox.run(SUCCESS, &judge("m/a.go"));
    sandbox.write("m/lib/more.go", "package lib\nfunc init() { N++ }");
    sandbox.run(FAILURE, &judge("m/a.go"));
    sandbox.write("m/deep/deep.go", "package deep\nconst N = 3");
    sandbox.run(SUCCESS, &judge("m/a.go"));
    assert_eq!(sandbox.cached_executables().len(), 3);

    sandbox.write("m/deep/deep.go", "package deep\nconst N = oops");
    let error = sandbox.run(ERROR, &judge("m/a.go")).stderr;
    assert_contains(&error, "deep.go:2");
    assert_not_contains(&error, "draft-");
}

#[test]
fn java_prefers_the_users_own_class_to_a_library_class() {
    let main = "import java.util.*; class A { public static void main(String[] args) {
        System.out.println(new Stack<Integer>().size() + List.of().size()); } }";
    let Some(sandbox) = sandbox_with("javac", &[("A.java", main)]) else { return };
    sandbox.run(FAILURE, &judge("A.java"));
    sandbox.write("Stack.java", "class Stack<T> { int size() { return 4; } }");
    sandbox.run(SUCCESS, &judge("A.java"));

    // A broken neighbour is left out, with a note that the cached build repeats.
    sandbox.write("List.java", "class List { oops");
    for _ in 0..2 {
        assert_contains(&sandbox.run(SUCCESS, &judge("A.java")).stderr, "built without List.java");
    }

    let solution = "class Stack<T> { int size() { return 4; } static void main(String[] a) {} }";
    sandbox.write("Stack.java", solution);
    sandbox.run(FAILURE, &judge("A.java"));
}

#[test]
fn java_finds_classes_in_package_directories() {
    let main = "package app; import lib.*; class A { public static void main(String[] args) {
        System.out.println(Part.N); } }";
    let files = [
        ("s/app/A.java", main),
        ("s/lib/Part.java", "package lib; public class Part { public static int N = lib.x.Y.N; }"),
        ("s/lib/x/Y.java", "package lib.x; public class Y { public static int N = 4; }"),
    ];
    let Some(sandbox) = sandbox_with("javac", &files) else { return };
    sandbox.run(SUCCESS, &judge("s/app/A.java"));
    // As one submission, the two classes get no rows of their own.
    sandbox.run(SUCCESS, &judge("."));
    sandbox.write("s/lib/x/Y.java", files[2].1.replace('4', "5"));
    sandbox.run(FAILURE, &judge("s/app/A.java"));
}

#[test]
fn c_sharp_ignores_libraries_and_projects_nearby() {
    let files = [
        ("a.cs", "class A { static void Main() { System.Console.WriteLine(4); } }"),
        ("System.Numerics.dll", "broken"),
        ("Directory.Build.props", "broken"),
        ("Directory.Build.targets", "broken"),
        ("other.csproj", "broken"),
        ("global.json", r#"{"sdk": {"version": "99.0.100"}}"#),
    ];
    let Some(sandbox) = sandbox_with("mcs", &files) else { return };
    sandbox.run(SUCCESS, &judge("a.cs"));
}

#[test]
fn shim_without_its_tool_is_a_missing_toolchain() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("a.rb", "puts 4");
    for script in ["echo not found; exit 127", "echo 'rbenv: version `9 is not installed'; exit 1"]
    {
        sandbox.write_program("bin/ruby", script);
        let error = sandbox.run(ERROR, &judge("a.rb")).stderr;
        assert_contains(&error, "the program that it starts is missing: install Ruby");
    }
}

#[test]
#[cfg(unix)]
fn next_tool_is_used_if_the_first_is_an_empty_shim() {
    let Some(sandbox) = sandbox_with("node", &[("a.js", "console.log(4)")]) else { return };
    sandbox.write_program("bin/node", "exit 127");
    sandbox.symlink("bin/nodejs", which::which("node").unwrap().to_str().unwrap());
    sandbox.run(SUCCESS, &judge("a.js"));
}
