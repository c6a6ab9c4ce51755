//! Tells the cases that are named after one source from those that a whole directory shares.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::suite::{CaseQuery, Inventory, Listing, Suite, directory_name, is_non_case_file};

/// The name of a source without its extension, in lower case.
type Stem = Vec<u8>;

/// Which of a directory's cases are wanted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Claim {
    All,
    /// Only those that are named after no source.
    Shared,
    /// Those too, and the ones that are named after this source.
    Of(PathBuf),
}

/// The sources of one directory that have a file named after them.
pub struct Owners {
    directory: Vec<u8>,
    stems: HashSet<Stem>,
}

/// A search for cases, and what it has found.
#[derive(Clone)]
pub struct FoundCases {
    pub query: CaseQuery,
    pub suite: Arc<Suite>,
}

/// The shared cases of one search, and those of each owner. They are divided on first use.
pub type Parts = OnceCell<(Arc<Suite>, HashMap<Stem, Suite>)>;

impl FoundCases {
    pub fn find(query: CaseQuery, inventory: &Inventory) -> Result<FoundCases> {
        Ok(FoundCases { suite: query.find(inventory)?.into(), query })
    }

    pub fn suite_mut(&mut self) -> &mut Suite {
        Arc::make_mut(&mut self.suite)
    }

    pub fn append(&mut self, other: FoundCases) {
        self.query.paths.extend(other.query.paths);
        self.query.problem_directories.extend(other.query.problem_directories);
        self.query.listed.extend(other.query.listed);
        self.suite_mut().append(&other.suite);
    }
}

impl Owners {
    pub fn among(sources: impl Iterator<Item = PathBuf>, listing: &Listing) -> Owners {
        let stems: HashSet<Stem> = sources.map(|source| stem_of(&source)).collect();
        let mut used_stems = HashSet::new();
        for name in listing.files().take_while(|_| !stems.is_empty()) {
            let name = name.as_os_str().as_encoded_bytes();
            used_stems.extend(owner_of(name, &stems).filter(|_| !is_non_case_file(name)));
        }
        Owners { directory: directory_name(listing.prefix()), stems: used_stems }
    }

    pub fn include(&self, source: &Path) -> bool {
        self.stems.contains(&stem_of(source))
    }

    /// The cases for a claim other than [`Claim::All`].
    pub fn part_of(&self, all: &Arc<Suite>, parts: &Parts, claim: &Claim) -> Arc<Suite> {
        if self.stems.is_empty() {
            return all.clone();
        }
        let (shared, by_owner) = parts.get_or_init(|| {
            let mut shared = Suite::clone(all);
            let by_owner = shared.split_off(|name| {
                let name = name.strip_prefix(&self.directory[..]);
                owner_of(name.filter(|name| !name.contains(&b'/'))?, &self.stems)
            });
            (shared.into(), by_owner)
        });
        let Claim::Of(source) = claim else { return shared.clone() };
        let mut suite = by_owner.get(&stem_of(source)).cloned().unwrap_or_default();
        suite.append(shared);
        suite.into()
    }
}

fn stem_of(source: &Path) -> Stem {
    source.file_stem().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase()
}

/// Finds the longest stem that `name` starts with, and that ends where a word or a number does.
fn owner_of(name: &[u8], stems: &HashSet<Stem>) -> Option<Stem> {
    let name = name.to_ascii_lowercase();
    let is_boundary = |&end: &usize| {
        b".-_ ".contains(&name[end])
            || (name[end].is_ascii_digit() && !name[end - 1].is_ascii_digit())
    };
    (1..name.len()).rev().filter(is_boundary).find_map(|end| stems.get(&name[..end]).cloned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_belongs_to_the_longest_name_that_ends_at_a_boundary() {
        let stems = ["1912", "a", "two", "two_sum"].map(Stem::from).into();
        for (name, owner) in [
            ("1912.in", Some("1912")),
            ("1912-2.in", Some("1912")),
            ("19120.in", None),
            ("A1.in", Some("a")),
            ("a_input1.txt", Some("a")),
            ("ab.in", None),
            ("a", None),
            ("two_1.in", Some("two")),
            ("two_sum_1.in", Some("two_sum")),
            ("1.in", None),
        ] {
            assert_eq!(owner_of(name.as_bytes(), &stems), owner.map(Stem::from), "{name}");
        }
    }
}
