//! Confines a thread, and the processes that it starts, with Landlock.
//!
//! Whatever the running kernel lacks is left out: files need Linux 5.13, truncation 6.2 and TCP 6.7.

use std::ffi::OsString;
use std::io;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError,
};
use rustix::fs::{Mode, OFlags, open};

use crate::os::rights::Rights;

pub fn can_confine() -> bool {
    static HAS_LANDLOCK: LazyLock<bool> = LazyLock::new(|| {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        ruleset.handle_access(AccessFs::ReadFile).and_then(Ruleset::create).is_ok()
    });
    *HAS_LANDLOCK
}

pub fn confine_this_thread(rights: &Rights) -> io::Result<()> {
    restrict(rights).map_err(|error| io::Error::other(format!("cannot confine it: {error}")))
}

fn restrict(Rights { writable, readable, also_readable }: &Rights) -> Result<(), RulesetError> {
    let everywhere = [OsString::from("/")];
    let read = BitFlags::from(AccessFs::ReadFile);
    let write = AccessFs::from_write(ABI::V3);

    let mut ruleset = Ruleset::default().handle_access(read | write)?;
    if writable.is_some() {
        ruleset = ruleset.handle_access(AccessNet::from_all(ABI::V4))?;
    }
    let mut ruleset = ruleset.create()?;
    let grants = [
        (readable.as_deref().map_or(&everywhere[..], |paths| paths), read),
        (also_readable, read),
        writable.as_deref().map_or((&everywhere[..], write), |paths| (paths, read | write)),
    ];
    for (paths, access) in grants {
        // A path that has gone needs no rule, and a link must not open up what it leads to.
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        for file in paths.iter().flat_map(|path| open(path, flags, Mode::empty())) {
            ruleset = ruleset.add_rule(PathBeneath::new(file, access))?;
        }
    }
    ruleset.restrict_self().map(drop)
}
