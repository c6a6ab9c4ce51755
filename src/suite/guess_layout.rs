//! Guesses the `--layout` that would pair files which no known layout matches.
//!
//! Two files look like a pair if they are the only two that share a stem, and their names suggest
//! a case. The guess is only shown to the user as advice.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;

use super::case::CaseFile;
use super::file_kind::{alphabetic_extension, is_by_product, is_non_case_file};
use super::name_words::{CaseSide, words};
use super::natural_order::last_number;
use crate::text::shell;

/// Text that suggests that a name is that of an output, with the strongest sign first.
const OUTPUT_WORDS: [&str; 9] = ["out", "ans", "exp", "res", "sol", "ok", "cor", "o", "a"];

/// The place where the partner of a file is looked for.
#[derive(Clone, Copy)]
enum PartnerLocation {
    SameDirectory,
    SiblingDirectory,
}

/// The part of a file name that is assumed to be the same in both files of a pair.
#[derive(Clone, Copy)]
enum StemRule {
    /// The whole name without its extension, as in `big.dat` and `big.res`.
    WithoutExtension,
    /// The last number in the name, as in `q7.txt` and `a7.txt`.
    LastNumber,
}

impl StemRule {
    fn find_stem(self, name: &[u8]) -> Option<Range<usize>> {
        match self {
            StemRule::WithoutExtension => {
                let suffix_length = alphabetic_extension(name).map_or(0, |text| text.len() + 1);
                Some(0..name.len() - suffix_length)
            }
            StemRule::LastNumber => last_number(name),
        }
    }
}

/// A file that may be one half of a pair.
struct PossibleHalf {
    /// The position of the file in the list that was passed to [`guess_layouts`].
    index: usize,
    /// The name with `{}` in place of the stem, as one side of a `--layout` value.
    template: Vec<u8>,
}

/// Returns, for each file that looks like half of a pair, the value of `--layout` that would pair
/// it, quoted for the shell. The result has one item for each of `files`.
pub fn guess_layouts(files: &[CaseFile]) -> Vec<Option<String>> {
    let mut layouts = vec![None; files.len()];
    for location in [PartnerLocation::SameDirectory, PartnerLocation::SiblingDirectory] {
        for rule in [StemRule::WithoutExtension, StemRule::LastNumber] {
            guess_with_rule(files, location, rule, &mut layouts);
        }
    }
    layouts
}

/// Fills in `layouts` for the files that have no guess yet and that form pairs under one rule.
fn guess_with_rule(
    files: &[CaseFile],
    location: PartnerLocation,
    rule: StemRule,
    layouts: &mut [Option<String>],
) {
    let mut groups: BTreeMap<_, Vec<PossibleHalf>> = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let name = file.file_name();
        if layouts[index].is_some() || is_non_case_file(name) {
            continue;
        }
        let Some(stem) = rule.find_stem(name) else { continue };

        let mut template = Vec::new();
        let base_path = match location {
            PartnerLocation::SameDirectory => &file.directory.path,
            PartnerLocation::SiblingDirectory => {
                template.extend_from_slice(&file.directory.lowercase_name);
                template.push(b'/');
                &file.directory.parent_path
            }
        };
        template.extend_from_slice(&name[..stem.start]);
        template.extend_from_slice(b"{}");
        template.extend_from_slice(&name[stem.end..]);
        groups.entry((base_path, &name[stem])).or_default().push(PossibleHalf { index, template });
    }

    for ((_, stem), group) in &groups {
        let [first, second] = &group[..] else { continue };
        if !suggests_a_case(stem, [&first.template, &second.template]) {
            continue;
        }
        let first_is_output =
            output_word_rank(&first.template) < output_word_rank(&second.template);
        let (input, output) = if first_is_output { (second, first) } else { (first, second) };

        let layout = shell::quote(&[&input.template[..], b"=", &output.template].concat());
        layouts[input.index] = Some(layout.clone());
        layouts[output.index] = Some(layout);
    }
}

/// Returns true if one name has a word for an input or an output that the other lacks, or if the
/// files are numbered. Many other files share a stem, such as `paper.aux` and `paper.log`.
fn suggests_a_case(stem: &[u8], templates: [&[u8]; 2]) -> bool {
    let [first_sides, second_sides] = templates.map(|template| {
        words(template).iter().filter_map(|word| CaseSide::named_by(word)).collect::<Vec<_>>()
    });
    let is_numbered = stem.iter().any(u8::is_ascii_digit);
    let has_letter_for_output = templates.iter().any(|template| {
        alphabetic_extension(template).is_some_and(|text| matches!(text, b"a" | b"o" | b"cor"))
    });
    first_sides != second_sides
        || ((is_numbered || has_letter_for_output) && !templates.into_iter().any(is_by_product))
}

/// Returns the position of the first of [`OUTPUT_WORDS`] that `template` contains. The lower the
/// result, the more the template looks like an output.
fn output_word_rank(template: &[u8]) -> usize {
    let template = template.to_ascii_lowercase();
    OUTPUT_WORDS.iter().position(|word| template.contains_str(word)).unwrap_or(OUTPUT_WORDS.len())
}
