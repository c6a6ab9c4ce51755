//! Searches a directory or a zip archive of solutions, and accounts for every file in it.
//!
//! Each entry of it is one submission: a file alone, or a directory or an archive as a whole. An
//! entry has a row in the report even if it has no solution.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::extracted::ExtractedCopy;
use crate::program::{
    Language, MachineError, Source, SourceUse, Submission, UnpackedArchive, UnpackedTotals,
    classify_sources,
};
use crate::spec::NotJudged;
use crate::suite::{
    Case, CaseQuery, Inventory, Layout, Visit, canonical_path, is_c_header, is_shell_script,
    is_unsupported_archive, is_zip, looks_like_source,
};
use crate::text::escape;
use crate::text::words::{abbreviated_list, describe_path_error};

/// The most archives that may enclose a file. A platform's download holds students' own archives.
const MAX_ARCHIVE_DEPTH: usize = 3;

/// The most files that the row of a submission without a solution names.
const MAX_FILES_IN_REASON: usize = 3;

/// Searches for solutions, and collects the results.
pub(super) struct SubmissionSearch<'a> {
    inventory: &'a Inventory,
    languages: &'a [Language],
    layouts: &'a [Layout],
    /// The solutions, and a [`Source::Missing`] for each submission that has none.
    pub sources: Vec<Source>,
    pub not_judged: Vec<NotJudged>,
    /// Those of the user's paths that are directories or archives.
    pub classes: Vec<PathBuf>,
    /// The files and directories on disk that hold the submissions.
    pub entries: Vec<PathBuf>,
    /// The subdirectories and archives that get no row, because they are no student's submission.
    non_submissions: HashSet<PathBuf>,
    totals: UnpackedTotals,
}

/// Where a search is: on disk, or in the temporary directory of an archive.
#[derive(Clone, Default)]
struct SearchLocation {
    archive: Option<Arc<UnpackedArchive>>,
    depth: usize,
}

impl SearchLocation {
    /// Returns the path by which the user knows `path`.
    fn name_of(&self, path: &Path) -> PathBuf {
        match &self.archive {
            Some(archive) => archive.name_of(path),
            None => path.strip_prefix(".").unwrap_or(path).to_owned(),
        }
    }

    /// `files` are all those of the submission, and lie in `directory`.
    fn source(&self, path: &Path, directory: &Path, files: &[PathBuf]) -> Source {
        let relative = |file: &PathBuf| file.strip_prefix(directory).unwrap_or(file).to_owned();
        Source::Submitted(Submission {
            name: self.name_of(path),
            path: path.into(),
            directory: directory.into(),
            files: files.iter().map(relative).collect(),
            archive: self.archive.clone(),
        })
    }
}

impl<'a> SubmissionSearch<'a> {
    pub fn new(
        inventory: &'a Inventory,
        languages: &'a [Language],
        layouts: &'a [Layout],
    ) -> SubmissionSearch<'a> {
        SubmissionSearch {
            inventory,
            languages,
            layouts,
            sources: Vec::new(),
            not_judged: Vec::new(),
            classes: Vec::new(),
            entries: Vec::new(),
            non_submissions: HashSet::new(),
            totals: UnpackedTotals::default(),
        }
    }

    /// Adds what a path that the user gave stands for. It may lead into an archive.
    ///
    /// `all_paths` are all those that the user gave.
    pub fn add(&mut self, typed: &Path, all_paths: &[PathBuf]) -> Result<()> {
        let (location, path) = self.locate(typed)?;
        let first_source = self.sources.len();
        if self.inventory.is_directory(&path) {
            self.search_class(&location, &path)?;
        } else if is_zip(&path) {
            if let Some(inside) = self.open(&location, &path)? {
                let is_named = |copy: &ExtractedCopy| {
                    all_paths.iter().any(|other| copy.any_file.starts_with(other))
                };
                if let Some(copy) = self.extracted_copy(&path, &inside).filter(is_named) {
                    self.add_extracted(&location, &path, &copy);
                } else {
                    self.search_class(&inside, root_of(&inside))?;
                }
                self.exclude_if_it_has_cases(&inside, root_of(&inside));
            }
        } else {
            self.sources.push(match location.archive {
                None => Source::Path(path),
                Some(_) => {
                    // It gets all of its archive, as it does if that is one student's.
                    let root = root_of(&location);
                    let files = SubmissionSearch::new(self.inventory, self.languages, self.layouts)
                        .collect_files(&location, root)?;
                    location.source(&path, root, &files)
                }
            });
            return Ok(());
        }
        let on_disk = typed.ancestors().find(|path| is_zip(path) && path.is_file());
        self.entries.extend(on_disk.map(Path::to_owned));
        if self.sources.len() == first_source {
            self.add_row_if_missing(&location, &path);
        }
        self.classes.push(typed.into());
        Ok(())
    }

    /// Unpacks the archives that a path leads through, and returns where it ends.
    fn locate(&mut self, typed: &Path) -> Result<(SearchLocation, PathBuf)> {
        let mut location = SearchLocation::default();
        let mut path = typed.to_owned();
        while let Err(error) = self.inventory.check_is_directory(&path) {
            let Some(zip) = path.ancestors().find(|path| is_zip(path) && path.is_file()) else {
                bail!(describe_path_error(typed, &error));
            };
            location = self
                .unpack(&location, zip)
                .with_context(|| format!("cannot open {}", escape::path(&location.name_of(zip))))?;
            path = root_of(&location).join(path.strip_prefix(zip)?);
        }
        Ok((location, path))
    }

    /// Searches a directory, and adds a row for each submission in it that has no solution.
    fn search_class(&mut self, location: &SearchLocation, directory: &Path) -> Result<()> {
        let list_submissions = |directory: &Path| {
            let name = escape::path(&location.name_of(directory));
            let listing = self
                .inventory
                .list(directory)
                .with_context(|| format!("cannot list all the files in {name}"))?;
            anyhow::Ok(listing.paths())
        };
        let mut entries = list_submissions(directory)?;
        let mut directory = directory.to_owned();
        // Compressing the directory of a class gives an archive that holds only that directory.
        if let ([wrapper], Some(archive)) = (&entries[..], &location.archive)
            && archive.directory() == directory
            && wrapper.is_dir()
        {
            directory = wrapper.clone();
            entries = list_submissions(&directory)?;
        }
        let first_source = self.sources.len();
        self.search(location, &directory, true)?;
        if location.archive.is_none() {
            let names: Vec<&Path> =
                self.sources[first_source..].iter().filter_map(Source::path).collect();
            let with_sources: HashSet<&Path> =
                names.iter().flat_map(|name| name.ancestors()).collect();
            let is_work = |entry: &&PathBuf| {
                is_zip(entry) || with_sources.contains(&*location.name_of(entry))
            };
            self.entries.extend(entries.iter().filter(is_work).cloned());
        }
        for entry in entries.iter().filter(|entry| entry.is_dir() || is_zip(entry)) {
            self.add_row_if_missing(location, entry);
        }
        Ok(())
    }

    /// Sorts every file under a directory into solutions, their parts, and files not judged. If it
    /// `is_class`, each of its entries is a submission, and otherwise the whole directory is one.
    fn search(
        &mut self,
        location: &SearchLocation,
        directory: &Path,
        is_class: bool,
    ) -> Result<()> {
        let files = self.collect_files(location, directory)?;
        for member in location.archive.iter().flat_map(|archive| &archive.omitted) {
            if member.path.starts_with(directory) {
                self.leave_out(location, &member.path, member.reason);
            }
        }
        let directory = self.inventory.list_or_empty(directory).prefix().to_owned();
        let mut submissions: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for file in files {
            let root = match file.strip_prefix(&directory)?.iter().next() {
                Some(entry) if is_class => directory.join(entry),
                _ => directory.clone(),
            };
            submissions.entry(root).or_default().push(file);
        }
        for (root, files) in submissions {
            let is_alone = files == [root.clone()];
            self.add_submission(
                location,
                if is_alone { &directory } else { &root },
                &files,
                is_alone,
            )?;
        }
        Ok(())
    }

    fn add_submission(
        &mut self,
        location: &SearchLocation,
        directory: &Path,
        files: &[PathBuf],
        is_alone: bool,
    ) -> Result<()> {
        // A link could bring in an expected output, or the work of a classmate.
        let real_directory = canonical_path(directory);
        let is_own = |file: &&PathBuf| {
            is_alone || !file.is_symlink() || canonical_path(file).starts_with(&real_directory)
        };
        let own_files: Vec<PathBuf> = files.iter().filter(is_own).cloned().collect();
        let uses = classify_sources(files);
        let has_program = files
            .iter()
            .zip(&uses)
            .any(|(path, &usage)| usage == SourceUse::Program && self.is_source(path));
        for (path, usage) in files.iter().zip(uses) {
            if !own_files.contains(path) {
                self.leave_out(location, path, "it is a link to a file outside its submission");
            } else if usage == SourceUse::Library || (usage == SourceUse::Unused && has_program) {
                // It is a part of a program.
            } else if self.is_source(path) {
                self.sources.push(location.source(path, directory, &own_files));
            } else if !is_zip(path) {
                let reason = self.reason_not_to_judge(path);
                self.leave_out(location, path, &reason);
            } else if let Some(inside) = self.open(location, path)? {
                if let Some(copy) = self.extracted_copy(path, &inside) {
                    self.add_extracted(location, path, &copy);
                } else {
                    self.search(&inside, root_of(&inside), false)?;
                    self.exclude_if_it_has_cases(&inside, root_of(&inside));
                }
            }
        }
        Ok(())
    }

    fn collect_files(&mut self, location: &SearchLocation, root: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        self.inventory.walk(&[root.into()], |visit| {
            let is_unreadable = matches!(visit, Visit::Unreadable(..));
            let (path, reason) = match visit {
                Visit::Listed(listing) if !seen.insert(listing.real_path().to_owned()) => (
                    listing.directory().into(),
                    "it is a link to a directory that is judged under another name".into(),
                ),
                Visit::Listed(listing) if listing.is_filled_by_a_tool() && seen.len() > 1 => {
                    self.non_submissions.insert(location.name_of(listing.directory()));
                    (listing.directory().into(), "it holds generated or installed files".into())
                }
                Visit::Listed(listing) => {
                    files.extend(listing.files().map(|name| listing.path_of(name)));
                    return Ok(true);
                }
                Visit::Unreadable(path, error) => (path, format!("it cannot be read: {error}")),
                Visit::Loop(path) => (path, "it is a link to a directory that contains it".into()),
            };
            self.list(location, &path, &reason, is_unreadable);
            Ok(false)
        })?;
        Ok(files)
    }

    /// Unpacks an archive. If it is at fault, it is listed as not judged and the result is `None`.
    fn open(&mut self, location: &SearchLocation, zip: &Path) -> Result<Option<SearchLocation>> {
        match self.unpack(location, zip) {
            Ok(inside) => Ok(Some(inside)),
            Err(error) if error.is::<MachineError>() => Err(error),
            Err(error) => {
                self.leave_out(location, zip, &error.to_string());
                Ok(None)
            }
        }
    }

    fn unpack(&mut self, location: &SearchLocation, zip: &Path) -> Result<SearchLocation> {
        match location.depth {
            0 => self.totals = UnpackedTotals::default(),
            MAX_ARCHIVE_DEPTH => bail!("it is inside {MAX_ARCHIVE_DEPTH} other archives"),
            _ => {}
        }
        let name = location.name_of(zip);
        let archive = UnpackedArchive::unpack(zip, &name, self.languages, &mut self.totals)?;
        Ok(SearchLocation { archive: Some(Arc::new(archive)), depth: location.depth + 1 })
    }

    /// Looks for the files of an archive that has been extracted beside itself.
    fn extracted_copy(&self, zip: &Path, inside: &SearchLocation) -> Option<ExtractedCopy> {
        let files_in = |directory: &Path| {
            let mut search = SubmissionSearch::new(self.inventory, self.languages, self.layouts);
            search.collect_files(&SearchLocation::default(), directory).unwrap_or_default()
        };
        let mut members = files_in(root_of(inside));
        if members.iter().any(|path| self.is_source(path)) {
            members.retain(|path| self.is_source(path));
        }
        ExtractedCopy::by_names(&members, &files_in(&zip.with_extension("")))
            .or_else(|| ExtractedCopy::by_contents(&members, root_of(inside), zip.parent()?))
    }

    /// Leaves out an archive whose files are judged where they have been extracted.
    fn add_extracted(&mut self, location: &SearchLocation, zip: &Path, copy: &ExtractedCopy) {
        self.list(location, zip, copy.reason_not_to_judge_archive(), false);
        self.non_submissions.insert(location.name_of(zip));
    }

    /// Adds a row for a directory or an archive, unless it has a solution or a case.
    fn add_row_if_missing(&mut self, location: &SearchLocation, path: &Path) {
        let name = location.name_of(path);
        if self.sources.iter().filter_map(Source::path).any(|file| file.starts_with(&name)) {
            return;
        }
        self.exclude_if_it_has_cases(location, path);
        if self.non_submissions.contains(&name) {
            return;
        }

        let files: Vec<&NotJudged> =
            self.not_judged.iter().filter(|file| file.path.starts_with(&name)).collect();
        let short_name =
            |file: &NotJudged| escape::path(file.path.strip_prefix(&name).unwrap_or(&file.path));
        let reason = match files[..] {
            [] => "it has no files".to_owned(),
            [file] if file.path == name => file.reason.clone(),
            [file] => format!("it has only {}: {}", short_name(file), file.reason),
            _ => {
                let names = files.iter().map(|file| short_name(file));
                format!("it has no solution, only {}", abbreviated_list(names, MAX_FILES_IN_REASON))
            }
        };
        self.sources.push(Source::Missing { name, reason });
    }

    /// Records that a directory is not a submission if it holds both files of a case.
    fn exclude_if_it_has_cases(&mut self, location: &SearchLocation, directory: &Path) {
        let cases = CaseQuery {
            paths: vec![directory.into()],
            layouts: self.layouts.to_vec(),
            ..CaseQuery::default()
        };
        let is_whole = |case: Case| matches!(case, Case::Pair { .. });
        if directory.is_dir()
            && cases.find(self.inventory).is_ok_and(|suite| suite.cases().any(is_whole))
        {
            self.non_submissions.insert(location.name_of(directory));
        }
    }

    /// Lists a file as not judged. That fails the run if it may be a solution or hold one.
    fn leave_out(&mut self, location: &SearchLocation, path: &Path, reason: &str) {
        let is_misnamed = path.extension().is_some_and(|extension| extension == "txt")
            && self.is_source(&path.with_extension(""));
        let is_failure = is_misnamed
            || is_zip(path)
            || is_unsupported_archive(path)
            || self.is_source(path)
            || (looks_like_source(path) && !is_c_header(path) && !is_shell_script(path));
        self.list(location, path, reason, is_failure);
    }

    fn list(&mut self, location: &SearchLocation, path: &Path, reason: &str, is_failure: bool) {
        self.not_judged.push(NotJudged {
            path: location.name_of(path),
            reason: reason.into(),
            is_failure,
        });
    }

    fn is_source(&self, path: &Path) -> bool {
        Language::for_path(path, self.languages).is_some()
    }

    fn reason_not_to_judge(&self, path: &Path) -> String {
        let without_extension = path.with_extension("");
        let is_text = path.extension().is_some_and(|extension| extension == "txt");
        if is_text && self.is_source(&without_extension) {
            let name = escape::path(without_extension.file_name().unwrap_or_default().as_ref());
            format!("its name ends in .txt; rename it to {name}")
        } else if is_unsupported_archive(path) {
            "only zip archives can be opened; unpack it first".into()
        } else if is_c_header(path) {
            "no solution in its submission includes this header".into()
        } else if looks_like_source(path) {
            "its language is unknown; define it in snakejudge.toml".into()
        } else {
            "it is not source code in a known language".into()
        }
    }
}

/// Returns the temporary directory of the archive that `location` is in.
fn root_of(location: &SearchLocation) -> &Path {
    location.archive.as_ref().map_or(Path::new("."), |archive| archive.directory())
}
