//! Adding cases to a folder, named as its own are.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::case::{Case, CaseFile};
use super::collection::Suite;
use super::file_kind::extension;
use super::find::Finder;
use super::layout;
use super::layout::Layout;
use super::magic_number::read_prefix;
use super::natural_order::last_number;
use super::paths::{directory_name, name_to_path};
use super::template::Template;
use super::write::{cannot_write, create, temp_file_beside};
use crate::workers::Workers;

/// A folder that new cases are added to, under names that no file there has.
pub struct CaseWriter {
    before: Suite,
    /// The folder and the template of an input, and those of its output.
    sides: [(Vec<u8>, Template); 2],
    /// The name of an input that is there. A layout that counts goes on from its number.
    example: Vec<u8>,
    /// The stems in use, in lower case, as some file systems compare names.
    taken: HashSet<Vec<u8>>,
}

impl CaseWriter {
    /// Fails now if the folder cannot be made or written to.
    pub fn new(path: &Path, custom: &[Layout]) -> Result<CaseWriter> {
        let probe = fs::create_dir_all(path).and_then(|()| temp_file_beside(&path.join("case")));
        probe.with_context(|| cannot_write(path))?;
        let layouts = layout::with_builtin_layouts(custom);
        let mut finder = Finder::new(&layouts);
        finder.add_shallow(path);
        let before = Suite::from_finder(finder, &Workers::new(Some(1.try_into()?)));

        let directories = &before.directories;
        let habits = directories
            .iter()
            .flat_map(|directory| directory.naming_patterns.iter().map(move |it| (directory, it)));
        let (sides, example) = match habits.max_by_key(|(_, habit)| habit.pair_count) {
            Some((directory, habit)) => (
                [
                    (directory.path.clone(), habit.input),
                    (directories[habit.output_directory].path.clone(), habit.output),
                ],
                habit.last_input.resolve(directories).file_name().to_vec(),
            ),
            None => {
                let Layout { input, default_output, directory_pairs: ref places, .. } = layouts[0];
                let within = |place| directory_name(&path.join(place));
                (
                    [(within(places[0].input), input), (within(places[0].output), default_output)],
                    Vec::new(),
                )
            }
        };
        let templates = layouts.iter().filter(|layout| layout.input == sides[0].1);
        let templates: Vec<_> =
            templates.flat_map(|it| it.outputs.iter().chain([&it.input])).collect();
        let names = directories
            .iter()
            .flat_map(|directory| directory.entries.iter().map(|it| directory.name(it)));
        let stems = names.flat_map(|name| templates.iter().filter_map(|it| it.stem_of(name)));
        let taken = stems.map(|stem| stem.concat().to_ascii_lowercase()).collect();
        Ok(CaseWriter { before, sides, example, taken })
    }

    /// The name of a case that is this one already.
    pub fn find(&self, input: &[u8], output: &[u8]) -> Option<Vec<u8>> {
        self.before.selected_and_unselected_cases().find_map(|case| {
            let Case::Pair { input: theirs, output: answer } = case else { return None };
            let holds = |file: CaseFile, text: &[u8]| {
                read_prefix(&file.path(), text.len() as u64 + 1) == text
            };
            (holds(theirs, input) && holds(answer, output)).then(|| theirs.name())
        })
    }

    /// Writes a case, named after its `purpose` if the layout allows. Returns its name.
    pub fn add(&mut self, purpose: &str, input: &[u8], output: &[u8]) -> Result<Vec<u8>> {
        let stem = self.free_stem(purpose);
        let names = (self.sides.each_ref()).map(|(directory, template)| {
            [&directory[..], &template.fill([&stem[0], &stem[1]])].concat()
        });
        let paths = names.each_ref().map(|name| name_to_path(name));
        for (directory, _) in &self.sides {
            let directory = name_to_path(directory);
            fs::create_dir_all(&directory).with_context(|| cannot_write(&directory))?;
        }
        create(&paths[0], input)?;
        create(&paths[1], output).inspect_err(|_| drop(fs::remove_file(&paths[0])))?;
        Ok(names[0].clone())
    }

    fn free_stem(&mut self, purpose: &str) -> [Vec<u8>; 2] {
        let template = self.sides[0].1;
        // With nothing in its first hole, `{}.in{}` would name a hidden file.
        let first: &[u8] = if template.has_two_placeholders() { b"case" } else { b"" };
        let example = template.stem_of(&self.example).unwrap_or([first, b""]);
        let has_words = !template.has_two_placeholders()
            && template.match_name(&template.fill([b"word", b""])).is_some();
        let extension = extension(example[0]).filter(|_| template.matches_any_name());
        let extension = extension.map(|extension| [b".", extension].concat()).unwrap_or_default();

        let hole = usize::from(template.has_two_placeholders());
        let digits = last_number(example[hole]).unwrap_or(example[hole].len()..example[hole].len());
        let last =
            str::from_utf8(&example[hole][digits.clone()]).ok().and_then(|it| it.parse().ok());
        let stem_at = |turn: u128| match turn {
            1 if has_words => [[purpose.as_bytes(), &extension].concat(), Vec::new()],
            _ if has_words => {
                [[format!("{purpose}-{turn}").as_bytes(), &extension].concat(), Vec::new()]
            }
            _ => {
                let number =
                    format!("{:01$}", u128::from(last.unwrap_or(0_u64)) + turn, digits.len());
                let mut stem = example.map(<[u8]>::to_vec);
                stem[hole].splice(digits.clone(), number.into_bytes());
                stem
            }
        };
        let is_free = |stem: &[Vec<u8>; 2]| self.taken.insert(stem.concat().to_ascii_lowercase());
        let stem = (1..).map(stem_at).find(is_free).unwrap_or_default();
        if !has_words {
            self.example = template.fill([&stem[0], &stem[1]]);
        }
        stem
    }
}
