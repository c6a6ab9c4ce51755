//! `snakejudge solve`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::flags::{Format, ask_for_a_board};
use super::settings::Context;
use super::values::Destination;
use super::{Status, help};
use crate::judge::Policy;
use crate::os;
use crate::report::{console, json, snippet};
use crate::snakes::{BoardFile, SIZE_LIMIT, explain, picture};
use crate::suite::{ProtectedFiles, open_regular, read_limited};
use crate::text::{Code, Parsed, escape, path_to_name};

/// Answer one board
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge solve < 1.in                Print the fewest rolls
  snakejudge solve 1.in --explain        Show the route on the board
  snakejudge solve 1.in --svg board.svg  Draw it as a picture",
    "The answer was printed; it is -1 if 100 cannot be reached",
    "The input has no answer"
))]
pub struct Args {
    /// The board [default: standard input]
    file: Option<PathBuf>,

    /// Add the route roll by roll, and draw the board with it
    #[arg(long)]
    explain: bool,

    /// Write a picture of the board and the route
    #[arg(long, value_name = "FILE")]
    svg: Option<Destination>,

    /// The form of the answer
    #[arg(long, default_value = "human", value_parser = Format::up_to(Format::Json))]
    format: Format,
}

pub fn execute(args: Args, context: &Context) -> Result<Status> {
    let (name, bytes) = match args.file.as_deref().filter(|&path| path != Path::new("-")) {
        Some(path) => (
            path_to_name(path),
            os::exit_on_interrupt(|| read_limited(open_regular(path), SIZE_LIMIT)),
        ),
        None => {
            ask_for_a_board();
            (
                b"<stdin>".to_vec(),
                os::exit_on_interrupt(|| read_limited(Ok(io::stdin()), SIZE_LIMIT)),
            )
        }
    };
    let Parsed { value: input, diagnostics } = match bytes {
        Ok(bytes) => BoardFile::read(&bytes),
        Err(diagnostic) if diagnostic.code == Code::Unreadable => {
            bail!("{} {}", escape::name(&name), diagnostic.message)
        }
        Err(diagnostic) => Parsed { value: None, diagnostics: vec![diagnostic] },
    };
    for diagnostic in
        diagnostics.into_iter().filter_map(|it| Policy::Lenient.apply(name.clone(), it))
    {
        console::aside(snippet::in_full(&diagnostic) + "\n");
    }

    let board = input.as_ref().and_then(|input| input.boards().first());
    if let (Some(board), Some(Destination(path))) = (&board, &args.svg) {
        let several = input.as_ref().is_some_and(|input| input.boards().len() > 1);
        ensure!(!several, "a picture shows one board; `snakejudge export` gives each a file");
        let mut protected_files =
            ProtectedFiles { suite: None, files: context.files(args.file.clone()) };
        let picture = picture::picture(board);
        protected_files
            .draft(path, picture::SIGNATURE)?
            .finish(|file| file.write_all(picture.as_bytes()))?;
    }
    let mut out = args.format.console();
    match (args.format, &input) {
        (Format::Json, _) => json::document(&mut out, explain::json(input.as_ref())),
        (_, Some(input)) => {
            out.write_all(&input.answer())?;
            for board in input.boards().iter().filter(|_| args.explain) {
                out.line(explain::lines(board).join("\n"));
            }
        }
        (_, None) => {}
    }
    out.close()?;
    Ok(Status::found(board.is_none()))
}
