//! Lists the solutions that the user has named, and accounts for every file of a class.
//!
//! A class is a directory or a zip archive. Each entry of it is one submission: a file alone, or a
//! directory or an archive as a whole. An entry has a row in the report even if it has no solution.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::resolver::Resolver;
use crate::program::{
    Language, MachineError, Source, SourceUse, Submission, UnpackedArchive, UnpackedTotals,
    classify_sources,
};
use crate::spec::NotJudged;
use crate::suite::{
    Case, CaseQuery, NaturalOrder, Visit, canonical_path, is_c_header, is_shell_script,
    is_unsupported_archive, is_zip, looks_like_source, name_to_path, without_dot,
};
use crate::text::words::{abbreviated_list, describe_path_error};
use crate::text::{escape, path_to_name};

/// The most archives that may enclose a file. A platform's download holds students' own archives.
const MAX_ARCHIVE_DEPTH: usize = 3;

/// The most files that the row of a submission without a solution names.
const MAX_FILES_IN_REASON: usize = 3;

#[derive(Default)]
pub struct NamedSolutions {
    /// They are in natural order of their names, and none is listed twice. Each submission that has
    /// no solution is a [`Source::Missing`].
    pub sources: Vec<Source>,
    /// Those of the user's paths that are directories or archives.
    pub classes: Vec<PathBuf>,
    /// The files and directories on disk that hold the submissions.
    pub entries: Vec<PathBuf>,
    /// The files of the classes that are neither solutions nor parts of one.
    pub not_judged: Vec<NotJudged>,
}

impl NamedSolutions {
    pub fn is_single(&self) -> bool {
        self.sources.len() == 1 && self.classes.is_empty()
    }

    pub fn is_in_class(&self, path: &Path) -> bool {
        self.classes.iter().any(|class| path.starts_with(without_dot(class)))
    }
}

impl Resolver {
    pub(super) fn named_solutions(&self) -> Result<NamedSolutions> {
        let mut search = Search::new(self);
        self.options.solution.iter().try_for_each(|path| search.add(path))?;
        let NamedSolutions { sources, not_judged, classes, .. } = &mut search.found;

        let mut seen = HashSet::new();
        sources.retain(|source| {
            let path = name_to_path(&source.name()).into_owned();
            seen.insert(std::path::absolute(&path).unwrap_or(path))
        });
        sources.extend(self.options.command.clone().map(Source::Command));
        sources.sort_by(|a, b| NaturalOrder(&a.name()).cmp(&NaturalOrder(&b.name())));
        if let Some(class) = classes.first().filter(|_| sources.iter().all(Source::is_missing)) {
            let reason = match not_judged.iter().find(|file| is_zip(&file.path)) {
                Some(zip) if zip.path == *class => zip.reason.clone(),
                Some(zip) => format!("{}: {}", escape::path(&zip.path), zip.reason),
                None => format!("none of its files ends in {}", Language::builtin_extension_list()),
            };
            bail!("no solution in {}: {reason}", escape::path(class));
        }

        let judged: HashSet<&Path> = sources.iter().filter_map(Source::path).collect();
        not_judged.retain(|file| !judged.contains(&*file.path));
        // The least nested files come first. A report may list only a few, and a file outside any
        // subdirectory may be all that a student sent.
        not_judged.sort_by_cached_key(|file| (file.path.iter().count(), path_to_name(&file.path)));
        not_judged.dedup_by(|a, b| a.path == b.path);
        Ok(search.found)
    }
}

/// A file or a directory, which may be in the temporary directory of an archive.
#[derive(Clone, Default)]
struct Item {
    path: PathBuf,
    archive: Option<Arc<UnpackedArchive>>,
    /// The number of archives that enclose it.
    depth: usize,
}

impl Item {
    /// Another item of the same archive.
    fn at(&self, path: impl Into<PathBuf>) -> Item {
        Item { path: path.into(), ..self.clone() }
    }

    /// The path by which the user knows it.
    fn name(&self) -> PathBuf {
        match &self.archive {
            Some(archive) => archive.name_of(&self.path),
            None => without_dot(&self.path).into(),
        }
    }

    /// `files` are all those of the submission, and lie in `directory`.
    fn into_source(self, directory: &Path, files: &[PathBuf]) -> Source {
        let relative = |file: &PathBuf| file.strip_prefix(directory).unwrap_or(file).to_owned();
        let (name, files) = (self.name(), files.iter().map(relative).collect());
        let Item { path, archive, .. } = self;
        Source::Submitted(Submission { name, path, directory: directory.into(), files, archive })
    }
}

struct Search<'a> {
    resolver: &'a Resolver,
    found: NamedSolutions,
    /// The subdirectories and archives that get no row, because they are no student's submission.
    non_submissions: HashSet<PathBuf>,
    totals: UnpackedTotals,
}

impl Search<'_> {
    fn new(resolver: &Resolver) -> Search<'_> {
        let (found, non_submissions, totals) = Default::default();
        Search { resolver, found, non_submissions, totals }
    }

    /// Adds what a path that the user gave stands for. It may lead into an archive.
    fn add(&mut self, typed: &Path) -> Result<()> {
        let item = self.locate(typed)?;
        let earlier_count = self.found.sources.len();
        if self.resolver.inventory.is_directory(&item.path) {
            self.search_class(item.clone())?;
        } else if is_zip(&item.path) {
            self.search_archive(&item, true)?;
        } else {
            let source = match item.archive.clone() {
                // It gets all of its archive, as it does if that is one student's.
                Some(zip) => item.into_source(zip.directory(), &self.files_in(zip.directory())?),
                None => Source::Path(item.path),
            };
            self.found.sources.push(source);
            return Ok(());
        }
        if self.found.sources.len() == earlier_count {
            self.add_row_if_missing(&item);
        }
        self.found.entries.extend(enclosing_zip(typed).map(Path::to_owned));
        self.found.classes.push(typed.into());
        Ok(())
    }

    /// Unpacks the archives that a path leads through, and gives the item at which it ends.
    fn locate(&mut self, typed: &Path) -> Result<Item> {
        let mut item = Item::default().at(typed);
        while let Err(error) = self.resolver.inventory.check_is_directory(&item.path) {
            let zip =
                item.at(enclosing_zip(&item.path).context(describe_path_error(typed, &error))?);
            let inside =
                self.unpack(&zip).context(format!("cannot open {}", escape::path(&zip.name())))?;
            item = inside.at(inside.path.join(item.path.strip_prefix(&zip.path)?));
        }
        Ok(item)
    }

    fn unpack(&mut self, zip: &Item) -> Result<Item> {
        match zip.depth {
            0 => self.totals = UnpackedTotals::default(),
            MAX_ARCHIVE_DEPTH => bail!("it is inside {MAX_ARCHIVE_DEPTH} other archives"),
            _ => {}
        }
        let languages = &self.resolver.settings.languages;
        let archive = UnpackedArchive::unpack(&zip.path, &zip.name(), languages, &mut self.totals)?;
        let path = archive.directory().into();
        Ok(Item { path, archive: Some(archive.into()), depth: zip.depth + 1 })
    }

    fn search_archive(&mut self, zip: &Item, is_class: bool) -> Result<()> {
        let inside = match self.unpack(zip) {
            Ok(inside) => inside,
            Err(error) if error.is::<MachineError>() => return Err(error),
            Err(error) => {
                self.leave_out(zip, &error.to_string());
                return Ok(());
            }
        };
        let typed = &self.resolver.options.solution;
        let is_judged = |file: &Path| !is_class || typed.iter().any(|path| file.starts_with(path));
        match self.extracted_copy(&zip.path, &inside.path) {
            Some((file, is_identical)) if is_judged(&file) => {
                let mut reason = "it has been extracted beside itself".to_owned();
                if !is_identical {
                    reason += ", but the files differ; if the archive is newer, extract it again";
                }
                self.found.not_judged.push(NotJudged::new(zip.name(), reason, false));
                self.non_submissions.insert(zip.name());
            }
            _ if is_class => self.search_class(inside.clone())?,
            _ => self.search(&inside, false)?,
        }
        self.exclude_if_it_has_cases(&inside);
        Ok(())
    }

    /// Looks for the files of an archive that has been extracted beside itself. It gives one of
    /// them, and whether they all equal those in `root`, where the archive has just been unpacked.
    fn extracted_copy(&self, zip: &Path, root: &Path) -> Option<(PathBuf, bool)> {
        let mut members = self.files_in(root).ok()?;
        if members.iter().any(|path| self.is_source(path)) {
            members.retain(|path| self.is_source(path));
        }
        // In the directory that has the archive's name, names decide, because a teacher may have
        // edited the files.
        let files = self.files_in(&zip.with_extension("")).unwrap_or_default();
        let namesakes = |member: &PathBuf| -> Vec<&PathBuf> {
            files.iter().filter(|file| file.file_name() == member.file_name()).collect()
        };
        if members.iter().all(|member| !namesakes(member).is_empty()) {
            let has_copy = |member| namesakes(member).iter().any(|file| are_equal(file, member));
            return Some((namesakes(members.last()?)[0].clone(), members.iter().all(has_copy)));
        }
        // The files beside the archive could be another student's, so their contents decide.
        let copy_of = |member: &PathBuf| {
            let copy = zip.parent()?.join(member.strip_prefix(root).ok()?);
            are_equal(&copy, member).then_some(copy)
        };
        Some((members.iter().map(copy_of).collect::<Option<Vec<_>>>()?.pop()?, true))
    }

    /// Searches a directory, and adds a row for each submission in it that has no solution.
    fn search_class(&mut self, mut class: Item) -> Result<()> {
        let list = |class: &Item| {
            let context = format!("cannot list all the files in {}", escape::path(&class.name()));
            self.resolver
                .inventory
                .list(&class.path)
                .map(|listing| listing.paths())
                .context(context)
        };
        let mut entries = list(&class)?;
        // Compressing the directory of a class gives an archive that holds only that directory.
        let is_archive = class.archive.as_ref().is_some_and(|zip| zip.directory() == class.path);
        if is_archive && entries.len() == 1 && entries[0].is_dir() {
            class.path = entries.remove(0);
            entries = list(&class)?;
        }
        let earlier_count = self.found.sources.len();
        self.search(&class, true)?;
        if class.archive.is_none() {
            let names = self.found.sources[earlier_count..].iter().filter_map(Source::path);
            let with_sources: HashSet<&Path> = names.flat_map(Path::ancestors).collect();
            let is_work =
                |entry: &&PathBuf| is_zip(entry) || with_sources.contains(without_dot(entry));
            self.found.entries.extend(entries.iter().filter(is_work).cloned());
        }
        for entry in entries.iter().filter(|entry| entry.is_dir() || is_zip(entry)) {
            self.add_row_if_missing(&class.at(entry));
        }
        Ok(())
    }

    /// Sorts every file under `top` into solutions, their parts, and files not judged. If it
    /// `is_class`, each of its entries is a submission, and otherwise the whole directory is one.
    fn search(&mut self, top: &Item, is_class: bool) -> Result<()> {
        let files = self.collect_files(top)?;
        let omitted = top.archive.iter().flat_map(|archive| &archive.omitted);
        for member in omitted.filter(|member| member.path.starts_with(&top.path)) {
            self.leave_out(&top.at(&member.path), member.reason);
        }
        let directory = self.resolver.inventory.list_or_empty(&top.path).prefix().to_owned();
        let mut submissions: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for file in files {
            let root = match file.strip_prefix(&directory)?.iter().next() {
                Some(entry) if is_class => directory.join(entry),
                _ => directory.clone(),
            };
            submissions.entry(root).or_default().push(file);
        }
        for (root, files) in &submissions {
            let is_alone = files == std::slice::from_ref(root);
            self.add_submission(
                &top.at(if is_alone { &directory } else { root }),
                files,
                is_alone,
            )?;
        }
        Ok(())
    }

    fn add_submission(&mut self, home: &Item, files: &[PathBuf], is_alone: bool) -> Result<()> {
        // A link could bring in an expected output, or the work of a classmate.
        let real_directory = canonical_path(&home.path);
        let is_own = |file: &&PathBuf| {
            is_alone || !file.is_symlink() || canonical_path(file).starts_with(&real_directory)
        };
        let own_files: Vec<PathBuf> = files.iter().filter(is_own).cloned().collect();
        let uses = Vec::from_iter(files.iter().zip(classify_sources(files)));
        let has_program =
            uses.iter().any(|&(path, usage)| usage == SourceUse::Program && self.is_source(path));
        for (path, usage) in uses {
            let file = home.at(path);
            if !own_files.contains(path) {
                self.leave_out(&file, "it is a link to a file outside its submission");
            } else if usage == SourceUse::Library || (usage == SourceUse::Unused && has_program) {
                // It is a part of a program.
            } else if self.is_source(path) {
                self.found.sources.push(file.into_source(&home.path, &own_files));
            } else if is_zip(path) {
                self.search_archive(&file, false)?;
            } else {
                self.leave_out(&file, &self.reason_not_to_judge(path));
            }
        }
        Ok(())
    }

    /// Lists the files without recording what is skipped.
    fn files_in(&self, directory: &Path) -> Result<Vec<PathBuf>> {
        Search::new(self.resolver).collect_files(&Item::default().at(directory))
    }

    fn collect_files(&mut self, top: &Item) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        self.resolver.inventory.walk(std::slice::from_ref(&top.path), |visit| {
            let is_unreadable = matches!(visit, Visit::Unreadable(..));
            let (path, reason) = match visit {
                Visit::Listed(listing) if !seen.insert(listing.real_path().to_owned()) => {
                    let reason = "it is a link to a directory that is judged under another name";
                    (listing.directory().into(), reason.into())
                }
                Visit::Listed(listing) if listing.is_filled_by_a_tool() && seen.len() > 1 => {
                    self.non_submissions.insert(top.at(listing.directory()).name());
                    (listing.directory().into(), "it holds generated or installed files".into())
                }
                Visit::Listed(listing) => {
                    files.extend(listing.files().map(|name| listing.path_of(name)));
                    return Ok(true);
                }
                Visit::Unreadable(path, error) => (path, format!("it cannot be read: {error}")),
                Visit::Loop(path) => (path, "it is a link to a directory that contains it".into()),
            };
            self.found.not_judged.push(NotJudged::new(top.at(path).name(), reason, is_unreadable));
            Ok(false)
        })?;
        Ok(files)
    }

    /// Adds a row for a directory or an archive, unless it has a solution or a case.
    fn add_row_if_missing(&mut self, entry: &Item) {
        let name = entry.name();
        if self.found.sources.iter().filter_map(Source::path).any(|file| file.starts_with(&name)) {
            return;
        }
        self.exclude_if_it_has_cases(entry);
        if self.non_submissions.contains(&name) {
            return;
        }

        let files: Vec<&NotJudged> =
            self.found.not_judged.iter().filter(|file| file.path.starts_with(&name)).collect();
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
        self.found.sources.push(Source::Missing { name, reason });
    }

    /// Records that a directory is not a submission if it holds both files of a case.
    fn exclude_if_it_has_cases(&mut self, entry: &Item) {
        let (paths, layouts) = (vec![entry.path.clone()], self.resolver.options.layout.clone());
        let find =
            || CaseQuery { paths, layouts, ..CaseQuery::default() }.find(&self.resolver.inventory);
        let is_whole = |case: Case| matches!(case, Case::Pair { .. });
        if entry.path.is_dir() && find().is_ok_and(|suite| suite.cases().any(is_whole)) {
            self.non_submissions.insert(entry.name());
        }
    }

    /// Lists a file as not judged. That fails the run if it may be a solution or hold one.
    fn leave_out(&mut self, file: &Item, reason: &str) {
        let path = &file.path;
        let is_failure = self.is_misnamed_source(path)
            || is_zip(path)
            || is_unsupported_archive(path)
            || self.is_source(path)
            || (looks_like_source(path) && !is_c_header(path) && !is_shell_script(path));
        self.found.not_judged.push(NotJudged::new(file.name(), reason, is_failure));
    }

    fn is_source(&self, path: &Path) -> bool {
        Language::for_path(path, &self.resolver.settings.languages).is_some()
    }

    fn is_misnamed_source(&self, path: &Path) -> bool {
        path.extension().is_some_and(|end| end == "txt") && self.is_source(&path.with_extension(""))
    }

    fn reason_not_to_judge(&self, path: &Path) -> String {
        if self.is_misnamed_source(path) {
            let name = escape::path(path.file_stem().unwrap_or_default().as_ref());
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

fn enclosing_zip(path: &Path) -> Option<&Path> {
    path.ancestors().find(|path| is_zip(path) && path.is_file())
}

fn are_equal(first: &Path, second: &Path) -> bool {
    // Reading anything but a regular file could block.
    let size_of =
        |path: &Path| path.metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len());
    size_of(first).is_some_and(|size| size_of(second) == Some(size))
        && fs::read(first).ok() == fs::read(second).ok()
}
