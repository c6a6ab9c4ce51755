//! Cases that are not files on disk: in an archive, in a CPH file, or on standard input.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;
use serde::Deserialize;

use super::archive::Archive;
use super::case::StoredCase;
use super::directory::{Directory, EntryRole, FileId, Requested};
use super::file_kind::{FileKind, file_kind};
use super::find::Finder;
use super::limited_read::{SizeLimit, open_regular, read_limited};
use super::magic_number::has_executable_magic;
use super::paths::{directory_name, name_to_path};
use super::zip::{ArchiveMember, Zip};
use crate::os;
use crate::text::{decode, escape};

/// What the names of the cases that the binary carries start with.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// Gives the name and the contents of each file of those cases.
pub type BuiltinFiles = fn() -> Vec<(&'static str, &'static [u8])>;

const CPH_LIMIT: SizeLimit = SizeLimit { bytes: 256 << 20, help: "" };

#[derive(Deserialize)]
struct Cph {
    tests: Vec<CphTest>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    #[serde(default)]
    output: String,
}

fn type_of(path: &Path) -> Option<FileKind> {
    file_kind(path.file_name()?.as_encoded_bytes())
}

/// The name of a file, as its cases' names start.
fn file_name(path: &Path) -> Vec<u8> {
    let mut name = directory_name(path);
    name.pop();
    name
}

impl Finder<'_> {
    /// Adds the cases of `path` if it is a pack or a part of one, and says whether it is.
    pub fn try_add_archive(
        &mut self,
        path: &Path,
        limit: SizeLimit,
        builtin_files: BuiltinFiles,
    ) -> Result<bool> {
        let cannot_open = |path: &Path| format!("cannot open {}", escape::path(path));
        let is_a = |path: &Path, wanted| type_of(path) == Some(wanted) && path.is_file();
        let name = file_name(path);
        let (cph, number) = match name.rsplit_once_str("#") {
            Some((file, number)) if !path.exists() => (name_to_path(file), Some(number)),
            _ => (path.into(), None),
        };

        if name.starts_with(BUILTIN_PREFIX.as_bytes()) {
            self.add_builtin_cases(builtin_files);
            ensure!(
                self.request_members(&name),
                "cannot find {}; `--list` names all",
                escape::path(path)
            );
        } else if path == Path::new("-") {
            self.add_pasted(limit)?;
        } else if is_a(&cph, FileKind::Cph) {
            self.add_cph(&cph, number).with_context(|| cannot_open(&cph))?;
        } else if path.file_name() == Some(".cph".as_ref()) && path.is_dir() {
            let files =
                path.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect());
            let files: Vec<PathBuf> = files.with_context(|| cannot_open(path))?;
            for file in files.iter().filter(|file| is_a(file, FileKind::Cph)) {
                self.add_cph(file, None).with_context(|| cannot_open(file))?;
            }
        } else if let Some(archive) = path.ancestors().find(|path| is_a(path, FileKind::Zip)) {
            self.add_zip(archive).with_context(|| cannot_open(archive))?;
            ensure!(
                self.request_members(&name) || path == archive,
                "cannot find {}",
                escape::path(path)
            );
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add_builtin_cases(&mut self, builtin_files: BuiltinFiles) {
        if self.packs.insert(BUILTIN_PREFIX.into()) {
            let file = |(name, text): (&str, &'static [u8])| {
                (ArchiveMember { name: name.into(), unreadable: None }, text.into())
            };
            let (members, texts) = builtin_files().into_iter().map(file).unzip();
            self.add_members(BUILTIN_PREFIX.as_bytes(), Archive::InMemory(texts), members);
        }
    }

    fn add_pasted(&mut self, limit: SizeLimit) -> Result<()> {
        if self.packs.insert(b"-".to_vec()) {
            let bytes = os::exit_on_interrupt(|| read_limited(Ok(io::stdin()), limit));
            let bytes =
                bytes.map_err(|diagnostic| anyhow!("standard input: {}", diagnostic.message))?;
            let file = self.add_texts(b"", [(b"-".to_vec(), bytes.into())])[0];
            self.ready_cases.push(StoredCase::Stdin(file));
        }
        Ok(())
    }

    /// Adds every test, or the one of this `number`.
    fn add_cph(&mut self, path: &Path, number: Option<&[u8]>) -> Result<()> {
        let bytes =
            read_limited(open_regular(path), CPH_LIMIT).map_err(|it| anyhow!(it.message))?;
        let Cph { tests } = serde_json::from_str(&decode(&bytes).0).map_err(|error| {
            anyhow!("it is not a CPH file: {}", escape::truncate(error.to_string(), 200))
        })?;
        let directory = directory_name(path.parent().unwrap_or(path));
        let file = path.file_name().unwrap_or_default().as_encoded_bytes();
        let tests: Vec<_> = (1..).map(|number: usize| number.to_string()).zip(tests).collect();
        let is_wanted = |own: &String| number.is_none_or(|number| number == own.as_bytes());
        ensure!(
            number.is_none() || tests.iter().any(|(own, _)| is_wanted(own)),
            "it has no such test"
        );

        let (mut texts, mut outputs) = (Vec::new(), Vec::new());
        for (own, CphTest { input, output }) in tests.into_iter().filter(|(own, _)| is_wanted(own))
        {
            let name = [file, b"#", own.as_bytes()].concat();
            if self.packs.insert([&directory[..], &name].concat()) {
                outputs.push(!output.trim().is_empty());
                texts.push(([&name[..], b" (output)"].concat(), output.into_bytes().into()));
                texts.push((name, input.into_bytes().into()));
            }
        }
        let files = self.add_texts(&directory, texts);
        self.ready_cases.extend(files.chunks(2).zip(outputs).map(|(files, has_output)| {
            if has_output {
                StoredCase::Pair { input: files[1], output: files[0] }
            } else {
                StoredCase::InputOnly(files[1])
            }
        }));
        Ok(())
    }

    /// Adds files that the caller pairs.
    fn add_texts(
        &mut self,
        path: &[u8],
        texts: impl IntoIterator<Item = (Vec<u8>, Cow<'static, [u8]>)>,
    ) -> Vec<FileId> {
        let (names, texts): (Vec<_>, Vec<_>) = texts.into_iter().unzip();
        let index = self.directories.len();
        let directory = self
            .directories
            .push_mut(Directory::without_pairing(path.to_vec(), Archive::InMemory(texts)));
        let add = |(slot, name): (usize, &Vec<u8>)| {
            let entry = directory.push(name, None, Requested::ViaDirectory);
            (entry.archive_index, entry.role) = (slot as u32, EntryRole::InCase(0));
            FileId::new(index, slot)
        };
        names.iter().enumerate().map(add).collect()
    }

    fn add_zip(&mut self, path: &Path) -> Result<()> {
        if self.packs.insert(file_name(path)) {
            let (zip, mut members) = Zip::open(path)?;
            for (slot, member) in members.iter_mut().enumerate() {
                let mut start = Vec::new();
                if member.name.rsplit_str("/").next() == Some(b"a.out")
                    && zip.read(slot, 4, &mut Default::default(), &mut start).is_ok()
                    && has_executable_magic(&start)
                {
                    member.name.extend(b".exe");
                }
            }
            self.add_members(&directory_name(path), Archive::Zip(zip), members);
        }
        Ok(())
    }

    /// Adds files that are paired by their names. None is wanted yet.
    fn add_members(&mut self, prefix: &[u8], pack: Archive, members: Vec<ArchiveMember>) {
        let (pack, mut last) = (Arc::new(pack), None);
        for (slot, ArchiveMember { name, unreadable: obstacle }) in (0..).zip(&members) {
            let (inner, name) = name.split_at(name.rfind_byte(b'/').map_or(0, |slash| slash + 1));
            let index = match last {
                Some((known, index)) if known == inner => index,
                _ => self.directory(&name_to_path(&[prefix, inner].concat())),
            };
            last = Some((inner, index));
            self.directories[index].archive.get_or_insert_with(|| pack.clone());
            self.directories[index].push(name, *obstacle, Requested::No).archive_index = slot;
        }
    }

    /// Marks the member of this name, or all in the folder of this name. Says whether there is any.
    fn request_members(&mut self, name: &[u8]) -> bool {
        let mut found = false;
        for directory in self.directories.iter_mut().filter(|directory| directory.archive.is_some())
        {
            let is_within = directory
                .path
                .strip_prefix(name)
                .is_some_and(|rest| rest.starts_with(b"/") || name == BUILTIN_PREFIX.as_bytes());
            let file = name.strip_prefix(&directory.path[..]);
            for index in 0..if is_within || file.is_some() { directory.entries.len() } else { 0 } {
                if is_within || file == Some(directory.name(&directory.entries[index])) {
                    directory.entries[index].requested =
                        if is_within { Requested::ViaDirectory } else { Requested::ByName };
                    found = true;
                }
            }
        }
        found
    }
}
