//! Checks README.md and the pages under `docs/`.

#[cfg(unix)]
mod examples;
mod links;

use std::fs;

use crate::support::project_path;

/// A Markdown file of the manual.
struct Page {
    /// The path from the root of the repository, such as `docs/ci.md`.
    name: String,
    text: String,
}

impl Page {
    fn read(name: &str) -> Page {
        Page { name: name.to_owned(), text: fs::read_to_string(project_path(name)).unwrap() }
    }

    /// Returns README.md and every page under `docs/`.
    fn all() -> Vec<Page> {
        let mut pages = vec![Page::read("README.md")];
        for entry in fs::read_dir(project_path("docs")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.ends_with(".md") {
                pages.push(Page::read(&format!("docs/{name}")));
            }
        }
        pages
    }
}
