//! Checks that the links within the manual lead somewhere.

use std::path::Path;

use regex::Regex;

use super::Page;
use crate::support::project_path;

#[test]
fn relative_links_and_anchors_resolve() {
    let link = Regex::new(r#"(?:\]\(|src=")([^)"]+)"#).unwrap();
    let mut broken = Vec::new();
    for page in Page::all() {
        for found in link.captures_iter(&without_code_blocks(&page)) {
            let target = &found[1];
            if !target.contains("://") && !resolves(&page, target) {
                broken.push(format!("{}: {target}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "broken links: {broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read("README.md");
    for page in Page::all().iter().filter(|page| page.name != readme.name) {
        let link = format!("]({})", page.name);
        assert!(readme.text.contains(&link), "README.md has no link to {}", page.name);
    }
}

fn resolves(page: &Page, target: &str) -> bool {
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let name = match file {
        "" => page.name.clone(),
        _ => Path::new(&page.name).with_file_name(file).display().to_string(),
    };
    Path::new(&project_path(&name)).exists()
        && (anchor.is_empty() || anchors(&Page::read(&name)).iter().any(|known| known == anchor))
}

/// Returns the anchors that GitHub gives to the headings of a page.
fn anchors(page: &Page) -> Vec<String> {
    let punctuation = Regex::new(r"[^\w -]").unwrap();
    let heading = Regex::new(r"(?m)^#+ (.*)").unwrap();
    heading
        .captures_iter(&without_code_blocks(page))
        .map(|found| punctuation.replace_all(&found[1], "").to_lowercase().replace(' ', "-"))
        .collect()
}

fn without_code_blocks(page: &Page) -> String {
    page.text.split("```").step_by(2).collect()
}
