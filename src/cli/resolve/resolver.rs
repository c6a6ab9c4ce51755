//! Defines [`Resolver`], a command line merged with the user's settings.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;

use super::directory::{Access, Defaults, ProblemDirectory};
use crate::cli::command::Command;
use crate::cli::flags::Flags;
use crate::cli::options::{Options, PATHS};
use crate::cli::parse::CommandLine;
use crate::cli::settings::Settings;
use crate::package::Remarks;
use crate::package::named_roles::{Role, role_of};
use crate::program::Language;
use crate::spec::Format;
use crate::suite::{self, Inventory, Layouts, is_case_file_name, looks_like_source};

pub struct Resolver {
    pub started: Instant,
    pub command: Command,
    pub inventory: Inventory,
    pub typed: Flags,
    pub settings: Settings,
    /// The typed flags, and the keys that this command uses.
    pub options: Rc<Options>,
    /// What the user should be told about the directories that have been used so far.
    pub remarks: RefCell<Remarks>,
    directories: RefCell<HashMap<(PathBuf, Access), Rc<ProblemDirectory>>>,
}

impl Resolver {
    pub fn new(line: &CommandLine, inventory: Inventory) -> Result<Resolver> {
        let started = Instant::now();
        let CommandLine { command, flags: mut typed } = line.clone();
        let mut settings = Settings::of_user(command, &typed, &inventory)?;
        let is_program = |path: &Path| is_program(path, &settings.languages, &inventory);
        if command.has_flag("solution") || command == Command::Add {
            move_programs_to_solutions(&mut typed, is_program);
        }
        move_programs_to_solutions(&mut settings.flags, is_program);

        let keys = settings.flags.filtered(|name| command.has_flag(name));
        let options = Rc::new(typed.clone().or(&keys).parse()?);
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
        let directory = Rc::new(ProblemDirectory::open(listing, access, self.defaults())?);
        self.directories.borrow_mut().insert(key, directory.clone());
        Ok(directory)
    }

    pub(super) fn defaults(&self) -> Defaults<'_> {
        let Resolver { command, inventory, typed, settings, .. } = self;
        Defaults { command: *command, inventory, typed, settings }
    }

    pub(super) fn is_users_settings_file(&self, path: &Path) -> bool {
        let real_path = |path| self.inventory.real_path(path).ok();
        self.settings.path.as_deref().is_some_and(|own| real_path(own) == real_path(path))
    }

    pub fn format(&self) -> Format {
        self.command.format(self.options.format)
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
