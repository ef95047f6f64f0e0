//! The docs hang together: each link leads somewhere, and the README leads to each page.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use bowline_testbed::repository;
use regex::Regex;

/// A page's text outside its fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> BTreeSet<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The file and the anchor of each link that stays in the repository.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let (link, text) = (Regex::new(r"\]\(([^):# ]*)#?([^): ]*)\)").unwrap(), prose(page));
    let resolve = |[file, anchor]: [&str; 2]| {
        (if file.is_empty() { page.to_owned() } else { page.with_file_name(file) }, anchor.to_owned())
    };
    link.captures_iter(&text).map(|found| resolve(found.extract().1)).collect()
}

fn pages(pattern: &str) -> Vec<PathBuf> {
    let found = glob::glob(repository::root().join(pattern).to_str().unwrap()).unwrap();
    let found: Vec<_> = found.map(Result::unwrap).collect();
    assert!(!found.is_empty(), "nothing matches {pattern}");
    found
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in [pages("*.md"), pages("docs/**/*.md")].concat() {
        for (file, anchor) in links(&page) {
            if !file.exists() || !(anchor.is_empty() || anchors(&file).contains(&anchor)) {
                broken.push(format!("{}: {}#{anchor}", page.display(), file.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_every_page() {
    let linked: BTreeSet<_> = links(&repository::root().join("README.md")).into_iter().map(|(file, _)| file).collect();
    let missing: Vec<_> = pages("docs/*.md").into_iter().filter(|page| !linked.contains(page)).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}
