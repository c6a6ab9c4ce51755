//! Lists the cases that are not separate files on disk: those in a zip archive or a CPH file, the
//! built-in cases, and the input on standard input.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;
use serde::Deserialize;

use super::archive::Archive;
use super::case::{FileRole, Requested, StoredCase};
use super::file_kind::{CPH_DIRECTORY, FileKind, MAGIC_LENGTH, has_executable_magic, path_kind};
use super::find::Finder;
use super::paths::{directory_name, name_to_path, normalized_name};
use super::read::{MAX_FILE_SIZE, open_regular, read_limited};
use super::zip::{ArchiveMember, Inflater, Zip};
use crate::os;
use crate::text::{Encoding, decode, escape};

/// The prefix of the names of the built-in cases, which are embedded in the executable.
pub const BUILTIN_PREFIX: &str = "builtin:";

const STDIN_NAME: &str = "-";

/// A JSON error can quote the file, so it is cut to this length.
const MAX_JSON_ERROR_LENGTH: usize = 200;

/// The JSON in a `.prob` file of the Competitive Programming Helper (CPH) editor extension.
#[derive(Deserialize)]
struct Cph {
    tests: Vec<CphTest>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    /// The expected output. A blank one counts as missing.
    #[serde(default)]
    output: String,
}

impl Finder<'_> {
    /// Adds the cases at `path` and returns true, unless it is an ordinary file or directory.
    pub fn try_add_archive(&mut self, path: &Path) -> Result<bool> {
        let name = normalized_name(path);
        let (cph_path, test_number) = match name.rsplit_once_str("#") {
            Some((file, number)) if !path.exists() => (name_to_path(file), Some(number)),
            _ => (Cow::Borrowed(path), None),
        };

        if name.starts_with(BUILTIN_PREFIX.as_bytes()) {
            self.add_builtin_cases();
            let advice = "`snakejudge run builtin: --list` shows the built-in cases";
            ensure!(self.request_members(&name), "cannot find {}; {advice}", escape::path(path));
        } else if path == Path::new(STDIN_NAME) {
            self.add_stdin()?;
        } else if is_file_of_kind(&cph_path, FileKind::Cph) {
            self.add_cph_file(&cph_path, test_number).with_context(|| cannot_open(&cph_path))?;
        } else if path.file_name() == Some(CPH_DIRECTORY.as_ref()) && path.is_dir() {
            for file in self.inventory.list(path).with_context(|| cannot_open(path))?.cph_files() {
                self.add_cph_file(&file, None).with_context(|| cannot_open(&file))?;
            }
        } else if let Some(zip_path) =
            path.ancestors().find(|ancestor| is_file_of_kind(ancestor, FileKind::Zip))
        {
            self.add_zip(zip_path).with_context(|| cannot_open(zip_path))?;
            let exists = self.request_members(&name) || path == zip_path;
            ensure!(exists, "cannot find {}", escape::path(path));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_builtin_cases(&mut self) {
        if self.added_archives.insert(BUILTIN_PREFIX.into()) {
            let files = (self.inventory.builtin_files)().into_iter();
            let member = |name: &str| ArchiveMember { name: name.into(), unreadable: None };
            let (members, contents): (Vec<_>, _) =
                files.map(|file| (member(file.name), Cow::Borrowed(file.contents))).unzip();
            self.add_members(BUILTIN_PREFIX.as_bytes(), Archive::InMemory(contents), &members);
        }
    }

    fn add_stdin(&mut self) -> Result<()> {
        if !self.added_archives.insert(STDIN_NAME.into()) {
            return Ok(());
        }
        let archive =
            os::exit_on_interrupt(|| Archive::from_stream(io::stdin(), MAX_FILE_SIZE.bytes))
                .context("cannot read standard input, or cannot store it in a temporary file")?;
        MAX_FILE_SIZE
            .check(archive.declared_size(0))
            .map_err(|diagnostic| anyhow!("standard input: {}", diagnostic.message))?;
        let input = self.add_lone_member(Path::new(STDIN_NAME), archive);
        self.ready_cases.push(StoredCase::AnsweredByReference(input));
        Ok(())
    }

    /// Adds the test with this number, counting from 1, or every test if no number is given.
    fn add_cph_file(&mut self, path: &Path, test_number: Option<&[u8]>) -> Result<()> {
        let mut tests: Vec<(u32, CphTest)> = (1..).zip(read_cph_tests(path)?).collect();
        if let Some(wanted) = test_number {
            tests.retain(|(number, _)| number.to_string().as_bytes() == wanted);
            ensure!(!tests.is_empty(), "it has no test with that number");
        }
        for (number, test) in tests {
            let name = [normalized_name(path), format!("#{number}").into()].concat();
            if !self.added_archives.insert(name.clone()) {
                continue;
            }
            let input = self.add_text(&name_to_path(&name), test.input.into());
            let mut case = StoredCase::InputOnly(input);
            if !test.output.trim().is_empty() {
                let name = [&name[..], b" (output)"].concat();
                let output = self.add_text(&name_to_path(&name), test.output.into());
                case = StoredCase::Pair { input, output };
            }
            self.ready_cases.push(case);
        }
        Ok(())
    }

    fn add_zip(&mut self, path: &Path) -> Result<()> {
        if !self.added_archives.insert(normalized_name(path)) {
            return Ok(());
        }
        let (zip, mut members) = Zip::open(path)?;
        if zip.has_undecodable_names {
            self.warnings.push(format!(
                "some file names in {} are not UTF-8, so their bytes are shown as `%XX`; to keep \
                 such names, create the archive with UTF-8 names",
                escape::path(path)
            ));
        }
        for (index, member) in members.iter_mut().enumerate() {
            // A compiled `a.out` would look like an expected output. With `.exe` added, it is
            // ignored like any other executable.
            let file_name = member.name.rsplit_str("/").next();
            if file_name == Some(b"a.out") && is_executable_member(&zip, index) {
                member.name.extend(b".exe");
            }
        }
        self.add_members(&directory_name(path), Archive::Zip(zip), &members);
        Ok(())
    }

    /// Adds the members of an archive, to be paired by name. Their names get `prefix` in front.
    ///
    /// None of them is requested until [`Finder::request_members`] is called.
    fn add_members(&mut self, prefix: &[u8], archive: Archive, members: &[ArchiveMember]) {
        let archive = Arc::new(archive);
        // Consecutive members are usually in the same directory, which saves looking it up again.
        let mut previous_directory = None;
        for (archive_index, member) in (0..).zip(members) {
            let name_start = member.name.rfind_byte(b'/').map_or(0, |slash| slash + 1);
            let (inner_path, file_name) = member.name.split_at(name_start);
            let index = match previous_directory {
                Some((previous_path, index)) if previous_path == inner_path => index,
                _ => self.add_directory(&name_to_path(&[prefix, inner_path].concat())),
            };
            previous_directory = Some((inner_path, index));

            let directory = &mut self.directories[index];
            Arc::make_mut(&mut directory.entries).archive.get_or_insert_with(|| archive.clone());
            let entry = directory.push(file_name, Requested::No, FileRole::Unassigned);
            (entry.archive_index, entry.unreadable) = (archive_index, member.unreadable);
        }
    }

    /// Marks the archive member with this name as requested, or every member below the directory
    /// with this name. Returns false if there is no such member.
    fn request_members(&mut self, name: &[u8]) -> bool {
        let mut found = false;
        for directory in self.directories.iter_mut().filter(|at| at.entries.archive.is_some()) {
            let is_below_name = (directory.path.strip_prefix(name))
                .is_some_and(|rest| rest.starts_with(b"/") || name == BUILTIN_PREFIX.as_bytes());
            let file_name = name.strip_prefix(&directory.path[..]);
            if !is_below_name && file_name.is_none() {
                continue;
            }
            let requested = if is_below_name { Requested::ViaDirectory } else { Requested::ByName };
            for (file, state) in directory.entries.files.iter().zip(&mut directory.states) {
                if is_below_name || file_name == Some(directory.entries.name(file)) {
                    state.requested = requested;
                    found = true;
                }
            }
        }
        found
    }
}

fn read_cph_tests(path: &Path) -> Result<Vec<CphTest>> {
    let bytes = read_limited(open_regular(path), MAX_FILE_SIZE)
        .map_err(|diagnostic| anyhow!(diagnostic.message))?;
    let (text, encoding) = decode(&bytes);
    let cph: Cph = serde_json::from_str(&text).map_err(|error| {
        let reason = escape::truncate(error.to_string(), MAX_JSON_ERROR_LENGTH);
        anyhow!("it is not a valid CPH file: {reason}")
    })?;
    // Text that was lost elsewhere, such as in the name of the problem, does no harm.
    let has_lost_text = |test: &CphTest| {
        [&test.input, &test.output].iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER))
    };
    if encoding == Encoding::Unknown && cph.tests.iter().any(has_lost_text) {
        bail!("a test in it is not valid UTF-8; save the file as UTF-8");
    }
    Ok(cph.tests)
}

fn is_executable_member(zip: &Zip, index: usize) -> bool {
    let mut prefix = Vec::new();
    zip.read(index, MAGIC_LENGTH, &mut Inflater::default(), &mut prefix).is_ok()
        && has_executable_magic(&prefix)
}

fn is_file_of_kind(path: &Path, kind: FileKind) -> bool {
    path_kind(path) == Some(kind) && path.is_file()
}

fn cannot_open(path: &Path) -> String {
    format!("cannot open {}", escape::path(path))
}
