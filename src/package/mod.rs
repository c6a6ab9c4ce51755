//! Loaders for problem directories. Only this module knows how a format names its files.

pub mod cph;
mod files;
mod kattis;
pub mod named_roles;
pub mod number;

use anyhow::Result;

use crate::program::Language;
use crate::spec::ProblemSpec;
use crate::suite::{Inventory, Listing};
pub use kattis::Remarks;

/// Returns true for a Kattis or DOMjudge package. In any other directory, names give the roles.
pub fn is_package(listing: &Listing) -> bool {
    listing.has_file(kattis::METADATA_FILE) || listing.has_file(kattis::DOMJUDGE_FILE)
}

pub fn load(
    listing: &Listing,
    languages: &[Language],
    inventory: &Inventory,
) -> Result<(ProblemSpec, Remarks)> {
    files::reject_misspelt_files(listing)?;
    if is_package(listing) {
        return kattis::load(listing.prefix(), inventory);
    }
    Ok((named_roles::load(listing, languages, inventory)?, Remarks::default()))
}
