//! The `solve` command, which prints the answer for one board of the game.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::session::{Session, prompt_for};
use crate::judge::Ending;
use crate::judge::load::classify;
use crate::os;
use crate::report::{Console, console, json, snippet};
use crate::snakes::{BoardFile, SIZE_LIMIT, explain, picture};
use crate::spec::{Format, Strictness};
use crate::suite::{ProtectedFiles, open_regular, read_limited};
use crate::text::{Code, Parsed, escape, path_to_name};

pub fn solve(session: &Session, out: &mut Console) -> Result<Ending> {
    let options = session.options();
    let file = options.paths.first().filter(|path| *path != "-");
    let input = read_and_report(file.map(PathBuf::as_path))?;
    if let (Some(input), Some(path)) = (&input, &options.svg) {
        let [board] = input.boards() else {
            bail!("a picture shows only one board; `snakejudge export` gives each its own file");
        };
        let files = session.resolver.input_files(&[]).into_iter().chain(file.cloned()).collect();
        let mut protected = ProtectedFiles { suites: Vec::new(), files };
        let report = protected.prepare_report(path, picture::SIGNATURE)?;
        report.finish(|file| file.write_all(picture::draw_svg(board).as_bytes()))?;
    }

    let ending = Ending::failure_if(input.is_none());
    if session.format() == Format::Json {
        json::write_document(out, explain::route_json(input.as_ref()), &ending);
    } else if let Some(input) = &input {
        out.write_all(&input.expected_output())?;
        for board in input.boards().iter().filter(|_| options.explain) {
            out.line(explain::explain_route(board).join("\n"));
        }
    }
    Ok(ending)
}

/// Parses a file, or standard input, and prints its diagnostics on standard error. Returns `None`
/// if it does not hold a board that can be solved.
fn read_and_report(file: Option<&Path>) -> Result<Option<BoardFile>> {
    let name = file.map_or_else(|| b"<stdin>".to_vec(), path_to_name);
    let bytes = os::exit_on_interrupt(|| match file {
        Some(path) => read_limited(open_regular(path), SIZE_LIMIT),
        None => {
            prompt_for("a board");
            read_limited(Ok(io::stdin()), SIZE_LIMIT)
        }
    });
    let parsed = match bytes {
        Ok(bytes) => BoardFile::parse(&bytes),
        Err(diagnostic) if diagnostic.code == Code::Unreadable => {
            bail!("{}: {}", escape::name(&name), diagnostic.message)
        }
        Err(diagnostic) => Parsed { value: None, diagnostics: vec![diagnostic] },
    };

    for diagnostic in parsed.diagnostics {
        if let Some(diagnostic) = classify(diagnostic, name.clone(), Strictness::Lenient) {
            console::print_to_stderr(snippet::format_full(&diagnostic) + "\n");
        }
    }
    Ok(parsed.value)
}
