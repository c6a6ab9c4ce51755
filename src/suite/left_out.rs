//! The account of files that may be cases and are not judged, with the way to open each.

use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;

use super::case::CaseFile;
use super::file_kind::{FileKind, extension, file_kind};
use super::magic_number::is_compiled_program;
use super::natural_order::{NaturalOrder, last_number};
use crate::text::words::{abbreviated_list, count};
use crate::text::{escape, shell};

/// Among more files than this, none is opened to see whether it is a program.
const MOST_PROBED: usize = 1000;

/// Words that mark the output among two names, the surest first.
const OUTPUT_WORDS: [&str; 9] = ["out", "ans", "exp", "res", "sol", "ok", "cor", "o", "a"];

pub struct LeftOut {
    pub name: Vec<u8>,
    /// Safe to print.
    pub advice: String,
}

/// Those of the files that belong to no case and may hold one, in order.
pub fn among(mut files: Vec<CaseFile>) -> Vec<LeftOut> {
    let may_probe = files.len() <= MOST_PROBED;
    files.retain(|file| {
        let is_program = || {
            may_probe && extension(file.file_name()).is_none() && is_compiled_program(&file.path())
        };
        !matches!(file_kind(file.file_name()), Some(FileKind::Source | FileKind::Unrelated))
            && file.entry.unreadable.is_none()
            && !is_program()
    });
    files.sort_by_key(|file| file.name_parts().map(NaturalOrder));
    let layouts = guess_layouts(&files);
    let advice = |(index, file): (usize, &CaseFile)| {
        let advice = match file_kind(file.file_name()) {
            Some(FileKind::UnsupportedArchive) => "unpack it".into(),
            Some(_) if file.directory.archive.is_some() => "unpack it".into(),
            None if file.file_name() != b".cph" => match layouts.get(&index) {
                Some(layout) => format!("add --layout {layout}"),
                None => format!(
                    "if it has a partner, name their layout, as in --layout {}",
                    shell::quote(b"I.{}=O.{}")
                ),
            },
            _ => "give it as a PATH".into(),
        };
        LeftOut { name: file.name(), advice }
    };
    files.iter().enumerate().map(advice).collect()
}

/// For each file that looks like one of a pair, their layout as it would be typed.
fn guess_layouts(files: &[CaseFile]) -> HashMap<usize, String> {
    let mut layouts = HashMap::new();
    for (hole, apart) in [false, true]
        .into_iter()
        .flat_map(|apart| [(whole_stem as Hole, apart), (last_number, apart)])
    {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, file) in
            files.iter().enumerate().filter(|(index, _)| !layouts.contains_key(index))
        {
            let (name, (parent, directory)) =
                (file.file_name(), (&file.directory.parent_path, &file.directory.lowercase_name));
            let Some(range) = hole(name).filter(|_| file_kind(name).is_none()) else { continue };
            let (base, directory) = if apart {
                (parent, [directory, &b"/"[..]].concat())
            } else {
                (&file.directory.path, vec![])
            };
            let template = [&directory, &name[..range.start], b"{}", &name[range.end..]].concat();
            groups.entry((base, &name[range])).or_default().push((template, index));
        }
        for group in groups.into_values() {
            let Ok(mut pair) = <[_; 2]>::try_from(group) else { continue };
            let rank = |template: &[u8]| {
                let template = template.to_ascii_lowercase();
                let word = OUTPUT_WORDS.iter().position(|word| template.contains_str(word));
                std::cmp::Reverse(word.unwrap_or(OUTPUT_WORDS.len()))
            };
            pair.sort_by_key(|(template, _)| rank(template));
            let layout = shell::quote(&[&pair[0].0[..], &pair[1].0].join(&b'='));
            layouts.extend(pair.map(|(_, index)| (index, layout.clone())));
        }
    }
    layouts
}

/// The part of a name that its partner may share.
type Hole = fn(&[u8]) -> Option<std::ops::Range<usize>>;

fn whole_stem(name: &[u8]) -> Option<std::ops::Range<usize>> {
    let is_a_word = |extension: &&[u8]| extension.iter().all(u8::is_ascii_alphabetic);
    Some(
        0..name.len()
            - extension(name).filter(is_a_word).map_or(0, |extension| extension.len() + 1),
    )
}

/// A line that names a few of the files, and one for each of the commonest ways to open them.
pub fn lines(left_out: &[LeftOut]) -> Vec<String> {
    const WAYS: usize = 3;
    let mut ways: BTreeMap<&str, Vec<&[u8]>> = BTreeMap::new();
    left_out.iter().for_each(|file| ways.entry(&file.advice).or_default().push(&file.name));
    let mut ways: Vec<_> = ways.into_iter().collect();
    ways.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let way = |(advice, names): &(&str, Vec<&[u8]>)| {
        format!("  {}: {advice}", abbreviated_list(names.iter().map(|name| escape::name(name)), 2))
    };
    let heading = format!("left out {} that may hold cases:", count(left_out.len(), "file"));
    let rest = (ways.len() > WAYS).then(|| "  and others; `--format json` lists them all".into());
    let lines = [heading].into_iter().chain(ways.iter().take(WAYS).map(way)).chain(rest);
    lines.filter(|_| !left_out.is_empty()).collect()
}

/// Such as "3 .cpp files and 1 .md file".
pub fn inventory(files: &[CaseFile]) -> String {
    let mut extensions: BTreeMap<Vec<u8>, usize> = BTreeMap::new();
    for file in files {
        *extensions
            .entry(extension(file.file_name()).unwrap_or_default().to_ascii_lowercase())
            .or_default() += 1;
    }
    let mut extensions: Vec<_> = extensions.into_iter().collect();
    extensions.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
    let part = |(extension, number): &(Vec<u8>, usize)| match &extension[..] {
        [] => format!("{number} with no ending"),
        _ => format!("{number} .{}", escape::truncate(extension, 20)),
    };
    let parts: Vec<String> = extensions.iter().take(5).map(part).collect();
    match (files.len(), extensions.len()) {
        (0, _) => "no visible file".into(),
        (total, ..=5) => format!("{} ({})", count(total, "file"), parts.join(", ")),
        (total, _) => format!("{} ({}, …)", count(total, "file"), parts.join(", ")),
    }
}
