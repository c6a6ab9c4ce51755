//! What says whether an output is right.

use std::fs::{self, File};
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use tempfile::TempDir;

use super::Input;
use super::helper::{Helped, Helper, one_line};
use crate::program::Runner;
use crate::suite::read_prefix;
use crate::text::compare::{Comparison, Difference, compare, rejected};

/// Files of fewer bytes are kept in memory, where the system has a folder for that.
const SMALL: usize = 1 << 16;

pub enum Checker {
    Compare(Comparison),
    /// Programs that must all accept, and the scratch folders that no call is using.
    Programs(Vec<Helper>, Convention, Mutex<Vec<TempDir>>),
}

#[derive(Clone, Copy)]
pub enum Convention {
    /// `INPUT OUTPUT EXPECTED`. Exit 0 accepts, and 1, 2, 4 and 8 reject.
    Testlib,
    /// `INPUT EXPECTED FEEDBACK/ < OUTPUT`. Exit 42 accepts, and 43 rejects.
    Kattis,
}

impl Checker {
    pub fn programs(helpers: Vec<Helper>, convention: Convention) -> Checker {
        Checker::Programs(helpers, convention, Mutex::default())
    }

    /// How `output` is wrong, if it is.
    pub fn check(
        &self,
        input: &Input,
        [expected, output]: [&[u8]; 2],
        runner: &Runner,
    ) -> Helped<Option<Difference>> {
        let (helpers, convention, directories) = match self {
            Checker::Compare(how) => return Ok(Ok(compare(how, expected, output))),
            Checker::Programs(helpers, convention, directories) => {
                (helpers, convention, directories)
            }
        };
        let input = &*input.text();
        const NO_ROOM: &str = "cannot write the checker's files";
        let idle = || directories.lock().unwrap_or_else(PoisonError::into_inner);
        // On a disk, writing three small files takes a good part of the time of a run.
        let is_small = input.len() + expected.len() + output.len() < SMALL;
        let spare = is_small.then(|| idle().pop()).flatten();
        let in_memory = || is_small.then(|| TempDir::new_in("/dev/shm").ok()).flatten();
        let directory = spare.or_else(in_memory).map_or_else(TempDir::new, Ok).context(NO_ROOM)?;
        let file = |name: &str, text: &[u8]| {
            let path = directory.path().join(name);
            // Emptying a file first would make some file systems write it to disk.
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.write_all(text)?;
            if file.metadata()?.len() > text.len() as u64 {
                file.set_len(text.len() as u64)?;
            }
            std::io::Result::Ok(path.into())
        };
        let feedback = directory.path().join("feedback/");
        for helper in helpers {
            let (files, stdin, accepts, rejects): (_, &[u8], _, &[i32]) = match convention {
                Convention::Testlib => (
                    [file("input", input), file("output", output), file("expected", expected)],
                    b"",
                    0,
                    &[1, 2, 4, 8],
                ),
                Convention::Kattis => {
                    let _ = fs::remove_dir_all(&feedback);
                    let feedback = fs::create_dir(&feedback).map(|()| feedback.clone().into());
                    (
                        [file("input", input), file("expected", expected), feedback],
                        output,
                        42,
                        &[43],
                    )
                }
            };
            let files = files.into_iter().collect::<Result<Vec<_>, _>>().context(NO_ROOM)?;
            let listed = |code| code == accepts || rejects.contains(&code);
            match helper.run(("checker", runner), (&files, stdin), listed)? {
                Ok(said) if said.code == accepts => {}
                Ok(said) => {
                    let filed = one_line(&read_prefix(&feedback.join("judgemessage.txt"), 4096));
                    let message = [filed, said.words(), "the checker rejects it".into()];
                    let message = message.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
                    return Ok(Ok(Some(rejected(message, expected, output))));
                }
                Err(diagnostic) => return Ok(Err(diagnostic)),
            }
        }
        idle().extend(is_small.then_some(directory));
        Ok(Ok(None))
    }
}
