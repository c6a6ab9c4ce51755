//! Defines [`Remarks`], what a loader tells the user about a package.

use crate::spec::NotJudged;

/// The parts of a package that are not used. All the texts are safe to print.
#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    /// These are about parts that the author probably meant to take part in judging.
    pub warnings: Vec<String>,
    /// The submissions that are left out, because no verdict is expected of them.
    pub not_judged: Vec<NotJudged>,
}
