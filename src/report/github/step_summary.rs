//! Writes the step summary: the Markdown file that GitHub shows on the page of a workflow run.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::suite::ProtectedFiles;
use crate::text::escape;

/// GitHub discards a step summary of this many bytes or more.
const SIZE_LIMIT: u64 = 1 << 20;

/// The characters that have a special meaning in HTML or in GitHub's Markdown.
const SPECIAL_CHARACTERS: &str = "&<>|`*_[]\\~$";

/// The step summary file, opened for appending.
pub struct StepSummary {
    file: File,
    path: PathBuf,
}

impl StepSummary {
    /// Opens the file named by `GITHUB_STEP_SUMMARY`. Returns `None` if that variable is unset or
    /// empty, and an error if the file is protected or cannot be opened.
    pub fn open(protected_files: &mut ProtectedFiles) -> Result<Option<StepSummary>> {
        let path = match std::env::var_os("GITHUB_STEP_SUMMARY") {
            Some(path) if !path.is_empty() => PathBuf::from(path),
            _ => return Ok(None),
        };
        let has_contents = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        protected_files.reserve(&path, has_contents)?;

        let file = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .with_context(|| write_error_message(&path))?;
        Ok(Some(StepSummary { file, path }))
    }

    /// Appends `heading` and `body`. If that would reach GitHub's size limit, it appends only the
    /// heading, or nothing if even the heading does not fit.
    pub fn append(mut self, heading: &str, body: &str) -> Result<()> {
        self.append_what_fits(heading, body).with_context(|| write_error_message(&self.path))
    }

    fn append_what_fits(&mut self, heading: &str, body: &str) -> io::Result<()> {
        // Earlier commands in the same step may have written to the file already.
        let old_length = self.file.metadata()?.len();
        let available_bytes = SIZE_LIMIT.saturating_sub(old_length);
        let whole_text = format!("{heading}{body}");
        for text in [whole_text.as_str(), heading] {
            if (text.len() as u64) < available_bytes {
                return self.file.write_all(text.as_bytes()).inspect_err(|_| {
                    // Half of a table would also break the text that is appended after it.
                    let _ = self.file.set_len(old_length);
                });
            }
        }
        Ok(())
    }
}

fn write_error_message(path: &Path) -> String {
    format!("cannot write the step summary {}", escape::path(path))
}

/// Formats `text` as inline code that is safe inside a table cell.
pub fn inline_code(text: &str) -> String {
    format!("<code>{}</code>", escape_markdown(text))
}

/// Replaces each character that Markdown or HTML would interpret with a character reference.
pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if SPECIAL_CHARACTERS.contains(c) {
            escaped += &format!("&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Appends a heading and a body to a step summary that is `free_bytes` short of the size
    /// limit, and returns what was added.
    fn append_with_free_bytes(free_bytes: usize) -> String {
        let earlier_text = "x".repeat(SIZE_LIMIT as usize - free_bytes);
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("summary.md");
        std::fs::write(&path, &earlier_text).unwrap();

        let file = File::options().append(true).open(&path).unwrap();
        StepSummary { file, path: path.clone() }.append("head", "body").unwrap();
        std::fs::read_to_string(&path).unwrap().split_off(earlier_text.len())
    }

    #[test]
    fn the_file_never_reaches_the_size_limit() {
        assert_eq!(append_with_free_bytes(9), "headbody");
        assert_eq!(append_with_free_bytes(8), "head");
        assert_eq!(append_with_free_bytes(4), "");
    }

    #[test]
    fn inline_code_cannot_close_its_tag_or_its_table_cell() {
        assert_eq!(inline_code("a|</code>&"), "<code>a&#124;&#60;/code&#62;&#38;</code>");
    }
}
