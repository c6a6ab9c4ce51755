//! The table of package formats. A package is a problem directory that has a marker file.

use std::path::Path;

use anyhow::Result;

use super::kattis;
use super::listing::Listing;
use super::remarks::Remarks;
use crate::spec::ProblemSpec;

/// A package format.
struct PackageFormat {
    /// A directory is in this format if it has a file of this name.
    marker_file: &'static str,
    /// Reads the directory. It adds a remark for everything that it ignores.
    load: fn(&Path, &mut Remarks) -> Result<ProblemSpec>,
}

/// The known formats. The first one that matches a directory is used.
const FORMATS: &[PackageFormat] = &[
    PackageFormat { marker_file: kattis::METADATA_FILE, load: kattis::load },
    // A DOMjudge package is a legacy Kattis package that may lack `problem.yaml`.
    PackageFormat { marker_file: kattis::DOMJUDGE_FILE, load: kattis::load },
];

/// Returns true if the directory is a package. In any other directory, names give the roles.
pub fn is_package(listing: &Listing) -> bool {
    format_of(listing).is_some()
}

/// Loads the directory if it is a package, and adds to `remarks` what the user should know.
pub fn load_package(listing: &Listing, remarks: &mut Remarks) -> Result<Option<ProblemSpec>> {
    format_of(listing).map(|format| (format.load)(listing.prefix(), remarks)).transpose()
}

fn format_of(listing: &Listing) -> Option<&'static PackageFormat> {
    FORMATS.iter().find(|format| listing.has_file(format.marker_file))
}
