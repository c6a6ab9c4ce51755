//! Compiles a Java program, and decides which of the files that it may use are part of it.
//!
//! A neighbour such as `Stack.java` may be the user's own class, which `javac` prefers to
//! `java.util.Stack`, or somebody's unfinished solution. Only the compiler can tell: the file is
//! used if the program compiles with it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::outline::JavaOutline;
use super::sources::{JavaFile, select};
use crate::program::build_request::replace_copy_path;
use crate::program::errors::MissingToolchain;
use crate::program::errors::is_machine_error;
use crate::program::tool::Tool;
use crate::program::util::os_strings;
use crate::text::escape;

/// The number of neighbours that are each left out in turn. Every attempt runs `javac`.
const MAX_SUSPECTS: usize = 3;

/// The directory of the class files, inside the build directory.
pub const CLASS_DIRECTORY: &str = "classes";

/// The attempts to compile one program.
pub struct JavaCompilation<'a> {
    pub javac: &'a Tool<'a>,
    pub flags: &'a [OsString],
    /// The main file, followed by the files that it may use.
    pub files: &'a [JavaFile],
    pub directory: &'a Path,
}

impl JavaCompilation<'_> {
    /// Compiles the program into [`CLASS_DIRECTORY`], and returns a note for each file that was
    /// left out although `javac` itself would have used it.
    pub fn run(&self) -> Result<Vec<String>> {
        // `javac` itself finds a class only in the file that is named after it.
        let usual = select(self.files, JavaFile::is_named_after_its_class);
        let all = select(self.files, |_| true);

        let Some(mut error) = self.find_error(&usual)? else { return Ok(Vec::new()) };
        if all != usual {
            let Some(second_error) = self.find_error(&all)? else { return Ok(Vec::new()) };
            error = second_error;
        }

        let mut tried = vec![usual.clone(), all];
        for smaller in self.smaller_selections(&error.to_string()) {
            if tried.contains(&smaller) {
                continue;
            }
            if self.find_error(&smaller)?.is_none() {
                let left_out = usual.iter().filter(|file| !smaller.contains(file));
                return Ok(left_out.map(|file| self.note_about(file)).collect());
            }
            tried.push(smaller);
        }
        Err(error)
    }

    /// Returns the selections to try after the given error: those without a file that it blames,
    /// then that without any such file, and finally the main file alone.
    fn smaller_selections(&self, error: &str) -> Vec<Vec<&JavaFile>> {
        let is_blamed = |file: &JavaFile| {
            error.contains(&escape::path(&file.path))
                || JavaOutline::parse(&file.text).is_mentioned_in(error)
        };
        let suspects: Vec<&JavaFile> =
            self.files[1..].iter().filter(|file| is_blamed(file)).collect();

        let mut selections = Vec::new();
        for &suspect in suspects.iter().take(MAX_SUSPECTS) {
            selections.push(select(self.files, |file| file != suspect));
        }
        selections.push(select(self.files, |file| !suspects.contains(&file)));
        selections.push(vec![&self.files[0]]);
        selections
    }

    fn note_about(&self, left_out: &JavaFile) -> String {
        let main = escape::path(&self.files[0].path);
        let other = escape::path(&left_out.path);
        format!("{main} is built without {other}, because the two do not compile together")
    }

    /// Compiles `files`, and returns the compiler's complaint about them, if it has one. This fails
    /// only if the trouble is not in the source.
    ///
    /// Each file is first copied to the name that `javac` requires, so the user's files may have
    /// any names. Each copy has its own subdirectory, because two copies may need the same name.
    fn find_error(&self, files: &[&JavaFile]) -> Result<Option<anyhow::Error>> {
        // An attempt that failed may have left some classes.
        let classes = self.directory.join(CLASS_DIRECTORY);
        if classes.exists() {
            fs::remove_dir_all(&classes)?;
        }
        fs::create_dir(&classes)?;

        let mut copies = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let subdirectory = self.directory.join(format!("source-{index}"));
            let stem = JavaOutline::parse(&file.text).required_file_stem().to_owned();
            let copy = subdirectory.join(stem + ".java");
            fs::create_dir_all(subdirectory)?;
            fs::write(&copy, &file.text)?;
            copies.push(copy);
        }

        let arguments = os_strings![..self.flags, "-cp", &classes, "-d", &classes, ..&copies];
        let Err(mut error) = self.javac.build_in(self.directory, arguments) else {
            return Ok(None);
        };
        if is_machine_error(&error) || error.is::<MissingToolchain>() {
            return Err(error);
        }
        for (copy, file) in copies.iter().zip(files) {
            error = replace_copy_path(error, copy, &file.path);
        }
        Ok(Some(error))
    }
}
