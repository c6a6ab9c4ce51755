//! Gives a program its input in a file, and takes its output from another file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::str::FromStr;

use crate::os::{Content, OutputCollector, ProcessSpec};

/// The names of the two files in the program's working directory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileNames {
    pub input: String,
    pub output: String,
}

impl FromStr for FileNames {
    type Err = &'static str;

    /// Parses `IN,OUT`.
    fn from_str(text: &str) -> Result<FileNames, Self::Err> {
        let names: Vec<&str> = text.split(',').map(str::trim).collect();
        let [input, output] = names[..] else {
            return Err(
                "give two file names with a comma between them, such as input.txt,output.txt",
            );
        };
        let is_plain_name = |name: &str| {
            !matches!(name, "" | "." | "..")
                && !name.contains(|c: char| c.is_control() || matches!(c, '/' | '\\' | ':'))
        };
        if !is_plain_name(input) || !is_plain_name(output) {
            Err("give the names of two files without a directory, such as input.txt,output.txt")
        } else if input.eq_ignore_ascii_case(output) {
            Err("the input and the output need different names")
        } else {
            Ok(FileNames { input: input.into(), output: output.into() })
        }
    }
}

impl FileNames {
    /// Returns the value of `--file-io` that names these files.
    pub fn flag_value(&self) -> String {
        format!("{},{}", self.input, self.output)
    }

    /// Creates the input file for a run of `spec`, whose working directory must be a private one.
    pub(super) fn write_input(&self, spec: &ProcessSpec, input: &Content) -> io::Result<()> {
        let directory = spec.working_directory.as_ref().ok_or(io::ErrorKind::InvalidInput)?;
        // `--files` may have put copies with these names there.
        for name in [&self.input, &self.output] {
            let path = directory.join(name);
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
        input.write_to(&mut File::create_new(directory.join(&self.input))?)
    }
}

/// Returns what a run of `spec` has left in its output file, or `None` if it left no such file.
pub(super) fn read_output(
    spec: &ProcessSpec,
    expected: Option<&Content>,
) -> io::Result<Option<Content<'static>>> {
    let is_regular = |path: &_| fs::symlink_metadata(path).is_ok_and(|file| file.is_file());
    let file = spec.output_path().filter(is_regular).and_then(|path| File::open(path).ok());
    let Some(file) = file else { return Ok(None) };

    let limit = spec.limits.output_bytes;
    let mut collector = OutputCollector::new(expected.and_then(Content::path), limit)?;
    io::copy(&mut file.take(limit), &mut collector)?;
    collector.finish(expected).map(Some)
}

#[cfg(test)]
mod tests {
    use super::FileNames;

    #[test]
    fn only_two_different_plain_names_are_accepted() {
        assert_eq!("a.in, a.out".parse::<FileNames>().unwrap().flag_value(), "a.in,a.out");
        for bad in ["a.in", "a,b,c", "a,", "a,A", "../a,b", "a,/b", "a,..", "a,c:b", "a\\b,c"] {
            assert!(bad.parse::<FileNames>().is_err(), "{bad}");
        }
    }
}
