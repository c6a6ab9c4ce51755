//! From the user's paths to a suite.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;

use super::case::CaseFile;
use super::collection::Suite;
use super::directory::{Directory, EntryRole, Requested};
use super::file_kind::{FileKind, file_kind, is_hidden};
use super::find::Finder;
use super::find_in_archives::{BUILTIN_PREFIX, BuiltinFiles};
use super::layout::Layout;
use super::limited_read::SizeLimit;
use super::paths::directory_name;
use super::select::Selection;
use super::{layout, left_out, wildcard};
use crate::os;
use crate::text::escape;
use crate::workers::Workers;

/// Which cases are meant.
#[derive(Clone)]
pub struct CaseQuery {
    pub paths: Vec<PathBuf>,
    /// The user's own.
    pub layouts: Vec<Layout>,
    pub selection: Selection,
    pub size_limit: SizeLimit,
    pub builtin_files: BuiltinFiles,
}

impl CaseQuery {
    /// Fails if a path does not exist, or if there is no case at all. `warn` hears each warning.
    pub fn find(&self, workers: &Workers, warn: fn(&String)) -> Result<Suite> {
        let layouts = layout::with_builtin_layouts(&self.layouts);
        let mut finder = Finder::new(&layouts);
        let swept = wildcard::non_case_files_from_wildcard(&self.paths, |_| false);
        for path in &self.paths {
            if swept.contains(&**path)
                || !finder.try_add_archive(path, self.size_limit, self.builtin_files)?
            {
                finder.add_path(path)?;
            }
        }
        let mut suite = Suite::from_finder(finder, workers);

        let strays = strays(&suite.directories);
        let named = strays.iter().filter(|file| file.entry.requested == Requested::ByName);
        let named = named.map(|file| match swept.contains(&*file.path()) {
            true => format!(
                "skipped {}: it came with the rest of its folder, as from `*`",
                file.display_name()
            ),
            false => format!("skipped {}: its name is not that of a case", file.display_name()),
        });
        let warnings: Vec<String> = named.chain(self.empty_folders(&suite)).collect();
        let holds = (suite.len() == 0).then(|| left_out::inventory(&strays));
        suite.left_out = left_out::among(strays);
        suite.warnings.extend(warnings);
        suite.warnings.iter().for_each(warn);

        if let Some(holds) = holds.filter(|_| !os::interrupted()) {
            let paths: Vec<String> =
                self.paths.iter().take(5).map(|path| escape::path(path)).collect();
            let account: String =
                left_out::lines(&suite.left_out).iter().map(|line| format!("\n{line}")).collect();
            bail!(
                "no cases in {}: a case is a pair of files such as `1.in` and `1.out`, but it \
                 holds {holds}{account}",
                paths.join(", ")
            );
        }
        self.select(&mut suite)?;
        Ok(suite)
    }

    /// Whether a case of this name would be judged, if it were there.
    pub fn would_select(&self, name: &[u8]) -> bool {
        let reaches = |path: &PathBuf| {
            let directory = directory_name(path);
            let Some(rest) = name.strip_prefix(directory.strip_suffix(b"/").unwrap_or(&directory))
            else {
                return false;
            };
            let is_opened =
                path.file_name().is_some_and(|name| name == ".cph") || path == BUILTIN_PREFIX;
            let below = rest.strip_prefix(b"/").filter(|_| !directory.is_empty());
            // A walk enters no hidden folder and opens no archive.
            let is_walked = |below: &[u8]| {
                let is_shut = |part: &[u8]| {
                    part.is_empty() || is_hidden(part) || file_kind(part) == Some(FileKind::Zip)
                };
                !below.split_str("/").any(is_shut)
                    && !below.contains_str(".prob#")
                    && !below.starts_with(BUILTIN_PREFIX.as_bytes())
            };
            is_opened
                || rest.is_empty()
                || rest.starts_with(b"#")
                || below.or(directory.is_empty().then_some(rest)).is_some_and(is_walked)
        };
        self.selection.matches(name)
            && self.selection.is_in_shard(name)
            && self.paths.iter().any(reaches)
    }

    /// Warnings, unless there is only one path: then the lack of cases is an error.
    fn empty_folders(&self, suite: &Suite) -> Vec<String> {
        if self.paths.len() == 1 || os::interrupted() {
            return Vec::new();
        }
        let files = suite.cases().flat_map(|case| [case.input(), case.output()]).flatten();
        let filled: BTreeSet<&[u8]> = files.map(|file| &file.directory.path[..]).collect();
        let is_empty = |path: &&PathBuf| {
            let name = directory_name(path);
            !filled.range(&name[..]..).next().is_some_and(|next| next.starts_with(&name))
                && (path.is_dir()
                    || suite
                        .directories
                        .iter()
                        .any(|it| it.archive.is_some() && it.path.starts_with(&name)))
        };
        let empty = self.paths.iter().filter(is_empty);
        empty.map(|path| format!("skipped {}: it holds no cases", escape::path(path))).collect()
    }

    fn select(&self, suite: &mut Suite) -> Result<()> {
        let selection = &self.selection;
        if selection.selects_everything() || os::interrupted() {
            return Ok(());
        }
        suite.left_out.retain(|file| !selection.excludes(&file.name));
        suite.retain(|file| {
            if file.is_case_file() {
                selection.matches(&file.name())
            } else {
                !selection.excludes(&file.name())
            }
        });
        let quoted = |texts: &[Vec<u8>]| {
            texts
                .iter()
                .map(|text| format!("`{}`", escape::name(text)))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        match (&selection.filters[..], &selection.excluded[..]) {
            (wanted, []) => ensure!(suite.len() > 0, "no case has {} in its name", quoted(wanted)),
            (_, unwanted) => {
                ensure!(suite.len() > 0, "no case is left without {} in its name", quoted(unwanted))
            }
        }
        suite.retain(|file| selection.is_in_shard(&file.name()));
        Ok(())
    }
}

/// The files that the user's paths reach and that belong to no case.
fn strays(directories: &[Directory]) -> Vec<CaseFile<'_>> {
    let files = directories.iter().flat_map(|directory| {
        directory.entries.iter().map(move |entry| CaseFile { directory, entry })
    });
    files
        .filter(|file| {
            file.entry.role == EntryRole::Unassigned && file.entry.requested != Requested::No
        })
        .collect()
}
