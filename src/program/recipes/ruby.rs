//! Prepares Ruby source to run.

use std::collections::BTreeSet;
use std::path::{self, PathBuf};

use anyhow::Result;

use super::module_search::ModuleSearch;
use super::tokens::{Syntax, tokens_before, unquote};
use crate::os::EnvChange;
use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

const SYNTAX: Syntax =
    Syntax { line_comment: "#", has_block_comments: false, multiline_quotes: &[] };

/// The largest stack, in bytes, that Ruby's virtual machine is given.
const MAX_VM_STACK_SIZE: u64 = 256 << 20;

/// Checks the syntax of a Ruby file, and returns the command that runs it.
pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let tool = request.tool.behind_shim(os_strings!["-rrbconfig", "-e", "print RbConfig.ruby"])?;
    tool.run(os_strings!["-c", &request.source])?;
    find_imports(request);

    // With its default stack, Ruby can recurse only about 10,000 calls deep.
    let vm_stack_size = (request.stack_size() / 4).min(MAX_VM_STACK_SIZE);
    Ok(Runnable {
        argv: os_strings![&tool.path, "-Eutf-8", path::absolute(&request.source)?],
        files_read_in_place: request.inputs.stamps(),
        env: vec![EnvChange::set("RUBY_THREAD_VM_STACK_SIZE", vm_stack_size.to_string())],
        runtime_check: Some(os_strings![&tool.path, "-e", ""]),
        ..Runnable::default()
    })
}

/// Adds the files that the program loads to the request's inputs.
pub fn find_imports(request: &BuildRequest) {
    // A name that starts with `./` is relative to the current directory.
    let mut load_path = BTreeSet::from([PathBuf::new()]);
    let mut search = ModuleSearch::new(request);
    while let Some(module) = search.next_module() {
        let tokens = SYNTAX.tokenize(&module.text);
        search.add_quoted_sources(&module, &tokens);

        for index in 0..tokens.len() {
            let statement = |rest| tokens_before(rest, &["\n", ";", "if", "unless"]);
            match tokens[index..] {
                ["$LOAD_PATH", ref rest @ ..] | ["$", ":", ref rest @ ..] => {
                    load_path.extend(module.directories_named_by(statement(rest)));
                }
                ["require" | "require_relative" | "load" | "autoload", ref rest @ ..] => {
                    let arguments = statement(rest);
                    let mut names = arguments.iter().copied().filter_map(unquote);
                    for name in names.clone() {
                        let file = format!("{}.rb", name.strip_suffix(".rb").unwrap_or(name));
                        for directory in load_path.iter().chain([&module.directory]) {
                            search.add(&directory.join(&file));
                        }
                    }
                    let is_one_literal = matches!(arguments, [_] | ["(", _, ")"])
                        && names.any(|name| !name.contains("#{"));
                    if !is_one_literal && tokens[index].starts_with("require") {
                        search.add_every_source_in(&module.directory);
                    }
                }
                _ => {}
            }
        }
    }
}
