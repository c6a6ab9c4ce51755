//! Reports a command that has no results, so that no report of an earlier run stays in its place.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::console::Console;
use super::github::GithubReporter;
use super::html::HtmlReporter;
use super::json::JsonReporter;
use super::junit::JunitReporter;
use crate::judge::Ending;
use crate::spec::{FileFormat, Format, View};
use crate::suite::{ProtectedFiles, ReportSignature, is_earlier_report};

/// The reports that a command has been asked for, as far as that is known without its cases.
pub struct RequestedReports {
    pub format: Format,
    pub files: Vec<(FileFormat, PathBuf)>,
    /// The files that no report may replace, such as the baseline.
    pub protected: Vec<PathBuf>,
}

impl RequestedReports {
    /// Replaces each earlier report with one that says that this run has not finished. That is what
    /// stays if the process is killed.
    pub fn retire_earlier_files(mut self) {
        self.files.retain(|(format, path)| is_earlier_report(path, signature(*format)));
        self.write_files(&Ending::Interrupted);
    }

    /// Writes every report that can be written. The command is already ending in an error, so a
    /// further one is not reported.
    pub fn write(self, ending: &Ending) {
        let _ = self.print(ending);
        self.write_files(ending);
    }

    fn print(&self, ending: &Ending) -> Result<()> {
        let mut out = Console::plain();
        match self.format {
            Format::Json => JsonReporter::write_ending(&mut out, ending)?,
            Format::Github => {
                let title = format!("{}: nothing was judged", ending.status());
                let github =
                    GithubReporter::open(&mut self.protected_files(), View::SingleSolution)?;
                github.publish(&mut out, &title, Vec::new(), ending)?;
            }
            Format::Human | Format::Csv => {}
        }
        out.close()
    }

    fn write_files(&self, ending: &Ending) {
        let mut protected = self.protected_files();
        for (format, path) in &self.files {
            let file = protected.prepare_report(path, signature(*format));
            let _ = file.and_then(|file| file.finish(|file| write_ending(*format, file, ending)));
        }
    }

    fn protected_files(&self) -> ProtectedFiles<'static> {
        ProtectedFiles { suites: Vec::new(), files: self.protected.clone() }
    }
}

pub(super) fn signature(format: FileFormat) -> ReportSignature {
    match format {
        FileFormat::Junit => JunitReporter::SIGNATURE,
        FileFormat::Html => HtmlReporter::SIGNATURE,
        FileFormat::Json => JsonReporter::SIGNATURE,
    }
}

pub(super) fn write_ending(
    format: FileFormat,
    out: &mut dyn Write,
    ending: &Ending,
) -> io::Result<()> {
    match format {
        FileFormat::Junit => JunitReporter::write_ending(out, ending),
        FileFormat::Html => HtmlReporter::write_ending(out, ending),
        FileFormat::Json => JsonReporter::write_ending(out, ending),
    }
}
