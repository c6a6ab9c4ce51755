//! Defines [`Resolver`], a command line merged with the user's settings.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::directory::{Access, ProblemDirectory, cannot_judge};
use crate::cli::command::Command;
use crate::cli::flags::{CommandLine, Flags};
use crate::cli::options::{LIMITS_AND_BUILDS, Options, PATHS};
use crate::cli::settings::{self, Scope, Settings};
use crate::package::cph::CphFiles;
use crate::package::named_roles::{Role, role_of};
use crate::package::{self, Remarks};
use crate::program::Language;
use crate::suite::{self, Inventory, Layouts, Listing, is_case_file_name, looks_like_source};
use crate::text::escape;

pub struct Resolver {
    pub started: Instant,
    pub command: Command,
    pub inventory: Rc<Inventory>,
    pub typed: Flags,
    pub settings: Settings,
    /// The typed flags, and the keys that this command uses.
    pub options: Options,
    /// What the user should be told about the directories that have been used so far.
    pub remarks: RefCell<Remarks>,
    directories: RefCell<HashMap<(PathBuf, Access), Rc<ProblemDirectory>>>,
}

impl Resolver {
    pub fn new(line: &CommandLine, inventory: Inventory) -> Result<Resolver> {
        let (started, inventory) = (Instant::now(), Rc::new(inventory));
        let CommandLine { command, flags: mut typed } = line.clone();
        let mut settings = match settings::users_file(&typed, &inventory) {
            Some(path) => Settings::read(path, Scope::Command, line, &inventory)?,
            None => Settings::default(),
        };
        let is_program = |path: &Path| is_program(path, &settings.languages, &inventory);
        if command.has_flag("solution") || command == Command::Add {
            move_programs_to_solutions(&mut typed, is_program);
        }
        move_programs_to_solutions(&mut settings.flags, is_program);

        let keys = settings.flags.filtered(|name| command.has_flag(name));
        let options = typed.clone().or(&keys).parse()?;
        let (remarks, directories) = Default::default();
        Ok(Resolver { started, command, inventory, typed, settings, options, remarks, directories })
    }

    /// Opens a directory once, however many solutions have it. It need not exist.
    pub(super) fn directory(&self, path: &Path, access: Access) -> Result<Rc<ProblemDirectory>> {
        let listing = self.inventory.list_or_empty(path);
        let key = (listing.prefix().to_owned(), access);
        if let Some(directory) = self.directories.borrow().get(&key) {
            return Ok(directory.clone());
        }

        let context = || cannot_judge(listing.directory());
        let settings = match access {
            Access::Named | Access::Library => self.settings_in(&listing)?,
            Access::Current | Access::Untrusted => Settings::default(),
        };
        // The other flags and keys of `verify` are about the run as a whole.
        let applies = |name: &str| match self.command {
            Command::Verify => {
                LIMITS_AND_BUILDS.contains(&name) || name == "layout" || name == "files"
            }
            _ => name != PATHS,
        };
        let users_keys = self.settings.flags.filtered(applies);
        let flags = self.typed.filtered(applies).or(&settings.flags).or(&users_keys);
        let contents = match settings.flags.paths("package").next() {
            Some(path) => (self.inventory.list(path))
                .with_context(|| format!("{}: cannot list {}", context(), escape::path(path)))?,
            None => listing.clone(),
        };
        let directory = Rc::new(ProblemDirectory {
            command: self.command,
            inventory: self.inventory.clone(),
            access,
            options: flags.filtered(|name| self.command.uses(name)).parse()?,
            flags,
            languages: [&settings.languages[..], &self.settings.languages].concat(),
            cph: CphFiles::read(&listing, &self.inventory).with_context(context)?,
            settings,
            contents,
            listing,
            cache: Default::default(),
        });
        self.directories.borrow_mut().insert(key, directory.clone());
        Ok(directory)
    }

    /// Reads the settings file of a problem directory. A package has its own way to say the same.
    pub(super) fn settings_in(&self, listing: &Listing) -> Result<Settings> {
        let is_used = listing.has_file(settings::FILE_NAME) && !self.typed.has("no-config");
        if !is_used || package::is_package(listing) {
            return Ok(Settings::default());
        }
        let line = CommandLine { command: self.command, flags: self.typed.clone() };
        Settings::read(
            &listing.path_of(settings::FILE_NAME),
            Scope::Problem,
            &line,
            &self.inventory,
        )
        .with_context(|| cannot_judge(listing.directory()))
    }

    pub(super) fn has_users_settings(&self, directory: &ProblemDirectory) -> bool {
        let paths = self.settings.path.as_ref().zip(directory.settings.path.as_ref());
        paths.is_some_and(|(users, own)| self.is_same_file(users, own))
    }

    /// It also works for directories.
    pub(super) fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        let real_path = |path| self.inventory.real_path(path).ok();
        first == second || real_path(first).is_some_and(|first| Some(first) == real_path(second))
    }

    pub fn seed(&self) -> u64 {
        // A random seed is below 2^32, so that every JSON reader keeps it exact.
        self.options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32)
    }
}

/// A bare FILE means `-s FILE`.
fn move_programs_to_solutions(flags: &mut Flags, is_program: impl Fn(&Path) -> bool) {
    let (programs, cases): (Vec<OsString>, _) =
        flags.values(PATHS).iter().cloned().partition(|path| is_program(path.as_ref()));
    flags.set("solution", [flags.values("solution"), &programs].concat());
    flags.set(PATHS, cases);
}

fn is_program(path: &Path, languages: &[Language], inventory: &Inventory) -> bool {
    let name = path.file_name().unwrap_or_default();
    // A program that prints one input also names that case.
    let names_a_case = role_of(name) == Role::SingleGenerator
        || (name != "a.out" && is_case_file_name(&Layouts::default(), name.as_encoded_bytes()));
    let is_source = looks_like_source(path) || Language::for_path(path, languages).is_some();
    !names_a_case
        && !inventory.is_directory(path)
        && (is_source || (path.is_file() && suite::is_program(path)))
}
