//! Finds the neighbouring files that a C or C++ program must be linked with.
//!
//! A file is linked if it has no entry point and defines something that the program declares but
//! does not define. The directory may hold the files of several students, so there must also be a
//! [`Reason`] to believe that the file belongs to this program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::outline::COutline;
use crate::program::language::{CDialect, Language, Recipe};
use crate::program::recipes::authors::{author, have_different_authors};
use crate::program::recipes::libraries::reachable_from;
use crate::program::recipes::source_text::{normalize, parent_of, read_source_text};
use crate::suite::is_hidden;

/// Words in a file's name that describe a library, and not its author.
const LIBRARY_WORDS: &str = "aux common core func funcs function functions helper helpers impl io \
                             lib library misc my solver support tool tools util utilities utility \
                             utils";

/// The files that make up a C or C++ program, apart from its main file.
#[derive(Default)]
pub struct ProgramFiles {
    /// The files that are compiled separately and linked with it.
    pub linked: Vec<PathBuf>,
    /// The files that it or they include.
    pub included: Vec<PathBuf>,
    has_extern_c: bool,
}

/// Why a file is taken to belong to a program, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// No other C or C++ file in the directory has an entry point.
    OnlyProgram,
    /// Its name is the program's, apart from words that describe what it holds.
    DescriptiveName,
    /// A learning platform has named both after the same student.
    SameAuthor,
    /// The program includes the header that has the file's name.
    OwnHeader,
}

struct CFile {
    path: PathBuf,
    outline: COutline,
}

/// The combined declarations of the files that are part of a program so far.
#[derive(Default)]
struct Linker {
    files: ProgramFiles,
    declared: BTreeSet<String>,
    defined: BTreeSet<String>,
}

impl ProgramFiles {
    /// Finds the other files of the program whose main file is `main`. There are none unless that
    /// is C or C++.
    pub fn find(main: &Path) -> ProgramFiles {
        let Some(dialect) = dialect_of(main) else { return ProgramFiles::default() };
        let main = normalize(main);
        let mut linker = Linker::default();
        linker.add(&main);
        if linker.undefined().is_empty() {
            return linker.files;
        }

        let mut directories = BTreeSet::from([parent_of(&main)]);
        directories.extend(linker.files.included.iter().map(|header| parent_of(header)));
        let neighbours = directories.iter().flat_map(|directory| read_c_files(directory));
        let (programs, mut libraries): (Vec<CFile>, Vec<CFile>) = neighbours
            .filter(|file| file.path != main)
            .partition(|file| file.outline.has_entry_point);
        libraries.retain(|file| dialect.is_cpp() || !is_cpp(&file.path));
        let is_only_program = !programs.iter().any(|file| file.path.parent() == main.parent());

        while let Some(next) = linker.next_library(&main, &libraries, is_only_program) {
            linker.add(&next);
            linker.files.linked.push(next);
        }
        linker.files
    }

    /// Returns the compiler arguments that add the linked files to a build.
    pub fn compiler_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for path in &self.linked {
            // The `./` keeps a name from being read as a flag.
            let is_like_a_flag = path.to_string_lossy().starts_with(['-', '@']);
            let argument = if is_like_a_flag { Path::new(".").join(path) } else { path.clone() };
            let argument = argument.to_string_lossy().into_owned();
            // A C++ compiler would treat a C file as C++, and so change the names of its functions.
            if self.has_extern_c && !is_cpp(path) {
                arguments.extend(["-xc".into(), argument, "-xnone".into()]);
            } else {
                arguments.push(argument);
            }
        }
        arguments
    }
}

impl Linker {
    /// Adds the declarations of a source file and of the files that it includes.
    fn add(&mut self, source: &Path) {
        let files = reachable_from(source.to_owned(), |path| {
            // testlib is large, and needs no other file.
            if path.ends_with("testlib.h") {
                return Vec::new();
            }
            let outline = CFile::read(path.clone()).outline;
            self.declared.extend(outline.declared);
            self.defined.extend(outline.defined);
            self.files.has_extern_c |= outline.has_extern_c;
            let included = outline.includes.iter().map(|name| parent_of(path).join(name));
            included.filter(|path| path.is_file()).map(|path| normalize(&path)).collect()
        });
        self.files.included.extend(files.into_iter().skip(1));
    }

    fn undefined(&self) -> Vec<&String> {
        self.declared.difference(&self.defined).collect()
    }

    /// Returns a file that defines something that is still undefined. If several files have an
    /// equally good claim to a name, none of them is chosen for it.
    fn next_library(
        &self,
        main: &Path,
        libraries: &[CFile],
        is_only_program: bool,
    ) -> Option<PathBuf> {
        self.undefined().into_iter().find_map(|name| {
            let mut claims: Vec<(Reason, &PathBuf)> = (libraries.iter())
                .filter(|file| file.outline.exported.contains(name))
                .filter(|file| !self.files.linked.contains(&file.path))
                .filter_map(|file| Some((self.reason(main, file, is_only_program)?, &file.path)))
                .collect();
            claims.sort();
            let (reason, path) = claims.pop()?;
            claims.last().is_none_or(|(second, _)| *second < reason).then(|| path.clone())
        })
    }

    fn reason(&self, main: &Path, library: &CFile, is_only_program: bool) -> Option<Reason> {
        let path = &library.path;
        let is_own_header = |header: &PathBuf| header.with_extension("") == path.with_extension("");
        if self.files.included.iter().any(is_own_header) {
            Some(Reason::OwnHeader)
        } else if path.parent() != main.parent() || have_different_authors(main, path) {
            None
        } else if author(path).is_some() {
            Some(Reason::SameAuthor)
        } else if library.has_descriptive_name(main) {
            Some(Reason::DescriptiveName)
        } else {
            is_only_program.then_some(Reason::OnlyProgram)
        }
    }
}

impl CFile {
    fn read(path: PathBuf) -> CFile {
        CFile { outline: COutline::parse(&read_source_text(&path).unwrap_or_default()), path }
    }

    /// Returns true if each word of its name that the name of `main` lacks is either one of the
    /// [`LIBRARY_WORDS`] or a word of something that it defines, as `stack` is of `stack_push`.
    fn has_descriptive_name(&self, main: &Path) -> bool {
        let words_of = |path: &Path| words(&path.file_stem().unwrap_or_default().to_string_lossy());
        let mut own_words = words_of(&self.path);
        let main_words = words_of(main);
        own_words.retain(|word| !main_words.contains(word));

        let mut known_words = words(LIBRARY_WORDS);
        known_words.extend(self.outline.exported.iter().flat_map(|name| words(name)));
        // A file such as `b.c` may well have a variable called `b`.
        known_words.retain(|word| word.len() > 1);
        own_words.iter().all(|word| known_words.contains(word))
    }
}

/// Splits a name into lowercase words, at punctuation and where a capital starts a new word.
fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let parts = characters.split(|character| !character.is_alphanumeric());
    let words = parts.flat_map(|part| {
        part.chunk_by(|before, after| !(before.is_lowercase() && after.is_uppercase()))
    });
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

fn read_c_files(directory: &Path) -> Vec<CFile> {
    let Ok(entries) = Path::new(".").join(directory).read_dir() else { return Vec::new() };
    let names = entries.flatten().map(|entry| entry.file_name());
    let paths =
        names.filter(|name| !is_hidden(name.as_encoded_bytes())).map(|name| directory.join(name));
    paths.filter(|path| dialect_of(path).is_some()).map(CFile::read).collect()
}

fn dialect_of(path: &Path) -> Option<CDialect> {
    match Language::for_path(path, &[])?.recipe {
        Recipe::C(dialect) => Some(dialect),
        _ => None,
    }
}

fn is_cpp(path: &Path) -> bool {
    dialect_of(path).is_some_and(CDialect::is_cpp)
}
