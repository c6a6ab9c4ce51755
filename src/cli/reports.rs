//! Finds out which reports a command has been asked for, even if its flags or settings are faulty.

use anyhow::Result;

use super::flags::CommandLine;
use super::options::{ABOUT_REPORTS, Options};
use super::{open, settings};
use crate::judge::Ending;
use crate::report::{RequestedReports, console};
use crate::suite::Protected;

/// Prints the error of a command, if it has one. `Ok` means that the command has written its
/// reports, and `Err` that they are still to be written.
pub fn conclude(line: &CommandLine, result: Result<Ending>) -> Ending {
    let ending = result.unwrap_or_else(|error| {
        let ending = Ending::of_error(&error);
        let mut reports = requested(line);
        reports.protected.extend(error.downcast_ref::<Protected>().map(|file| file.path.clone()));
        reports.write(&ending);
        ending
    });
    if let Ending::Error(message) = &ending {
        console::error(message);
    }
    ending
}

pub fn requested(CommandLine { command, flags: typed }: &CommandLine) -> RequestedReports {
    let flags = typed.clone().or(&settings::readable_report_keys(typed, &open::inventory()));
    let parse =
        |name: &str| flags.filtered(|other| other == name && command.has_flag(name)).parse();
    // Each flag is parsed alone, so that a faulty one does not hide the others.
    let options: Vec<Options> = ABOUT_REPORTS.into_iter().flat_map(parse).collect();
    let files = options.iter().flat_map(Options::report_files).filter(|_| !typed.has("list"));
    RequestedReports {
        format: command.format(options.iter().find_map(|options| options.format)),
        files: files.collect(),
        protected: flags.paths("baseline").map(Into::into).collect(),
    }
}
