//! Loaders for problem directories. Only this module knows how a format names its files.

pub mod cph;
mod files;
mod kattis;
mod misspelling;
pub mod named_roles;
pub mod number;
mod remarks;

use anyhow::Result;

use crate::program::Language;
use crate::spec::ProblemSpec;
use crate::suite::{Inventory, Listing};
pub use remarks::Remarks;

/// Returns true for a Kattis or DOMjudge package. In any other directory, names give the roles.
pub fn is_package(listing: &Listing) -> bool {
    listing.has_file(kattis::METADATA_FILE) || listing.has_file(kattis::DOMJUDGE_FILE)
}

pub fn load(
    listing: &Listing,
    languages: &[Language],
    inventory: &Inventory,
) -> Result<(ProblemSpec, Remarks)> {
    misspelling::reject_misspelt_files(listing)?;
    let mut remarks = Remarks::default();
    let problem = if is_package(listing) {
        kattis::load(listing.prefix(), inventory, &mut remarks)?
    } else {
        named_roles::load(listing, languages, inventory)?
    };
    Ok((problem, remarks))
}
