//! Runs every `console` block of the manual with bash, and compares what it prints with the page.
//!
//! A block starts in an empty directory. If the line above it is a comment such as
//! `<!-- files: tests/example -->`, it starts in a copy of that directory instead. Timings and
//! memory figures are not compared, and a line that holds only `…` stands for any lines.

use regex::Regex;

use super::Page;
use crate::support::{PYTHON, SUCCESS, Sandbox, has_tool, project_path, without_measurements};

const PROMPT: &str = "$ ";

/// The tool that an example needs if one of its files has this extension.
const TOOLS: [(&str, &str); 3] = [(".c", "gcc"), (".cpp", "g++"), (".py", PYTHON)];

/// A `console` block.
struct Example {
    /// The directory of this repository that holds the files which the commands use.
    files: Option<String>,
    /// The commands, each followed by its standard output and standard error.
    transcript: String,
}

#[test]
fn examples_print_what_the_manual_shows() {
    for page in Page::all() {
        for example in examples(&page) {
            // The test harness shows this line only if the test fails.
            println!("running an example of {}", page.name);
            example.check();
        }
    }
}

#[test]
fn every_prompt_and_every_console_block_belongs_to_an_example_that_is_run() {
    for page in Page::all() {
        let examples = examples(&page);
        assert_eq!(examples.len(), page.text.matches("```console").count(), "{}", page.name);

        let prompts = page.text.lines().filter(|line| line.trim_start().starts_with(PROMPT));
        let commands = examples.iter().flat_map(Example::commands);
        assert_eq!(commands.count(), prompts.count(), "{}", page.name);
    }
}

fn examples(page: &Page) -> Vec<Example> {
    let block = Regex::new(r"(?ms)^(?:<!-- files: (\S+) -->\n)?```console\n(.*?)^```").unwrap();
    block
        .captures_iter(&page.text)
        .map(|found| Example {
            files: found.get(1).map(|files| files.as_str().to_owned()),
            transcript: found[2].to_owned(),
        })
        .collect()
}

impl Example {
    fn commands(&self) -> impl Iterator<Item = &str> {
        self.transcript.lines().filter_map(|line| line.strip_prefix(PROMPT))
    }

    fn check(&self) {
        let sandbox = Sandbox::new();
        if let Some(files) = &self.files {
            let contents = format!("{}/.", project_path(files));
            sandbox.run_tool(&shell_words::join(["cp", "-R", &contents, "."]));
        }
        if !has_tools_for(&sandbox.list_files("")) {
            return;
        }
        let actual = sandbox.run_shell(SUCCESS, &self.script()).stdout;
        let expected = self.transcript.replace("\n…\n", "\n...\n");
        snapbox::Assert::new()
            .normalize_paths(false)
            .eq(comparable(&actual), comparable(&expected));
    }

    /// Returns a script that shows each command after a prompt and then runs it.
    fn script(&self) -> String {
        let mut script =
            "exec 2>&1 </dev/null\nsnakejudge() { \"$SNAKEJUDGE\" \"$@\"; }\n".to_owned();
        for command in self.commands() {
            let quoted = shell_words::quote(command);
            script += &format!("printf '{PROMPT}%s\\n' {quoted}\n{command}\n");
        }
        script + "exit 0"
    }
}

fn has_tools_for(files: &[String]) -> bool {
    TOOLS
        .into_iter()
        .filter(|(extension, _)| files.iter().any(|file| file.ends_with(extension)))
        .all(|(_, tool)| has_tool(tool))
}

/// Hides the measurements, and the wording of compile errors, which depends on the compiler.
fn comparable(transcript: &str) -> String {
    let compile_error = Regex::new(r"(:\d+):\d+: error: .*").unwrap();
    without_measurements(&compile_error.replace_all(transcript, "$1: [COMPILE ERROR]"))
}
