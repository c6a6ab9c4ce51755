//! Defines [`CaseGuard`], which notices that a program that is not confined has changed a case.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::case::{Case, CaseFile};
use super::collection::Suite;
use super::paths::canonical_path;
use crate::os::{FileStamp, private_temp_directory};
use crate::text::escape;

/// The state of a suite's files before any program ran.
#[derive(Default)]
pub struct CaseGuard<'a> {
    stamps: Vec<(CaseFile<'a>, Option<FileStamp>)>,
    /// The copy of each file that has one, by the name of the file.
    backups: HashMap<Vec<u8>, PathBuf>,
    backup_directory: Option<TempDir>,
}

impl<'a> CaseGuard<'a> {
    /// A command that `runs_here` may well write `output.txt` or `task.out`, so the case files
    /// directly in the current directory that have no digit in their names are also backed up.
    pub fn new(suite: &'a Suite, runs_here: bool) -> Result<CaseGuard<'a>> {
        let here = canonical_path(".".as_ref());
        let is_at_risk = |file: &CaseFile| {
            runs_here
                && file.directory.real_path.as_deref() == Some(&here)
                && !file.file_name().iter().any(u8::is_ascii_digit)
        };
        let unselected = suite.selected_and_unselected_cases().skip(suite.len());
        let files = suite
            .cases()
            .flat_map(Case::files)
            .chain(unselected.flat_map(Case::files).filter(is_at_risk));

        let mut guard = CaseGuard::default();
        for file in files.filter(|file| !file.is_in_archive() && file.entry().unreadable.is_none())
        {
            guard.stamps.push((file, FileStamp::of(&file.path())));
            if is_at_risk(&file) {
                guard
                    .back_up(file)
                    .with_context(|| format!("cannot back up {}", file.display_name()))?;
            }
        }
        Ok(guard)
    }

    fn back_up(&mut self, file: CaseFile) -> Result<()> {
        let directory = match &mut self.backup_directory {
            Some(directory) => directory,
            none => none.insert(private_temp_directory()?),
        };
        let copy = directory.path().join(file.path().file_name().unwrap_or_default());
        // A file that cannot be read fails its own case.
        if let Ok(mut original) = fs::File::open(file.path()) {
            std::io::copy(&mut original, &mut fs::File::create(&copy)?)?;
            self.backups.insert(file.name(), copy);
        }
        Ok(())
    }

    /// Fails if any of the files has changed or gone. The user may have edited it on purpose, so it
    /// is not restored, but the backups are then kept.
    pub fn finish(self) -> Result<()> {
        let backup_of = |file: &CaseFile| self.backups.get(&file.name());
        let has_same_contents = |file: &CaseFile| {
            backup_of(file).is_some_and(|copy| fs::read(copy).ok() == fs::read(file.path()).ok())
        };
        let changed = self.stamps.iter().filter(|(file, stamp)| {
            FileStamp::of(&file.path()) != *stamp && !has_same_contents(file)
        });
        let Some((file, _)) = changed.min_by_key(|(file, _)| backup_of(file).is_none()) else {
            return Ok(());
        };
        let mut advice = String::new();
        if let Some(copy) = backup_of(file) {
            advice = format!("\nIts earlier contents are in {}", escape::path(copy));
            let _ = self.backup_directory.map(TempDir::keep);
        }
        bail!(
            "the case file {} was changed or deleted during the run, so the results cannot be trusted{advice}",
            file.display_name()
        )
    }
}
