//! Writes the files that follow from the binary, so that none is kept in step by hand.

mod binary;
mod chart;
mod deploy;
mod flags;
mod kinds;
mod kustomize;
mod monitoring;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use bowline_testbed::repository;
use serde_json::Value;

use self::binary::Bowline;

const NOTICE: &str = "Written by `cargo xtask generate`. Do not edit.";
/// Folders that hold nothing else, so that the files of a removed kind go too.
const GENERATED_FOLDERS: [&str; 2] = ["charts/bowline/files/crds", "docs/reference"];

/// Writes the CRDs, the chart's rights and webhooks, deploy/install.yaml and the reference.
#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if a file is out of date
    #[arg(long)]
    check: bool,
}

/// Contents by path within the repository.
type Files = BTreeMap<String, String>;

/// Runs the task.
pub async fn run(args: Args) -> anyhow::Result<()> {
    let root = repository::root();
    let bowline = Bowline::inspect(repository::build_bowline(false)?)?;

    let mut files = chart::files(&bowline)?;
    files.extend(monitoring::files(&root)?);
    files.extend(kinds::reference(&bowline));
    files.extend(flags::reference(&bowline, &root)?);
    files.extend(deploy::argo_cd(&bowline, &root)?);
    files.extend(kustomize::component(&bowline)?);
    let mut stale = reconcile(&root, &files, args.check)?;
    for path in leftovers(&root, &files)? {
        if !args.check {
            fs::remove_file(root.join(&path))?;
        }
        stale.push(path.display().to_string());
    }
    // Last, because Helm reads the chart's files from the disk.
    stale.extend(reconcile(&root, &deploy::install(&root)?, args.check)?);

    ensure!(
        !args.check || stale.is_empty(),
        "these files are out of date; run `cargo xtask generate`:\n  {}",
        stale.join("\n  ")
    );
    for path in stale {
        eprintln!("updated {path}");
    }
    Ok(())
}

/// Gives the files that differ from the disk, and writes them unless `check` is set.
fn reconcile(root: &Path, files: &Files, check: bool) -> anyhow::Result<Vec<String>> {
    let mut stale = Vec::new();
    for (name, wanted) in files {
        let path = root.join(name);
        if fs::read_to_string(&path).is_ok_and(|found| found.replace("\r\n", "\n") == *wanted) {
            continue;
        }
        if !check {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(&path, wanted).with_context(|| format!("cannot write {name}"))?;
        }
        stale.push(name.clone());
    }
    Ok(stale)
}

fn leftovers(root: &Path, files: &Files) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in GENERATED_FOLDERS.iter().filter(|folder| root.join(folder).exists()) {
        for entry in fs::read_dir(root.join(folder))? {
            found.push(Path::new(folder).join(entry?.file_name()));
        }
    }
    found.retain(|path| !files.keys().any(|name| Path::new(name) == path));
    Ok(found)
}

fn read(root: &Path, name: &str) -> anyhow::Result<String> {
    fs::read_to_string(root.join(name)).with_context(|| format!("cannot read {name}"))
}

/// A YAML file of these documents, with keys sorted whichever features `serde_json` was built with.
fn yaml(documents: impl IntoIterator<Item = Value>) -> anyhow::Result<String> {
    let mut texts = Vec::new();
    for mut document in documents {
        document.sort_all_objects();
        texts.push(serde_saphyr::to_string(&document)?);
    }
    Ok(format!("# {NOTICE}\n{}", texts.join("---\n")))
}

/// A Markdown page.
fn page(lines: &[String]) -> String {
    format!("<!-- {NOTICE} -->\n\n{}\n", lines.join("\n").trim_end())
}

/// Text as one cell of a Markdown table.
fn cell(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Outside code spans, `<name>` would be read as a tag.
    let spans = line.split('`').enumerate();
    let escaped = spans.map(|(at, span)| if at % 2 == 0 { span.replace('<', "&lt;") } else { span.to_owned() });
    escaped.collect::<Vec<_>>().join("`").replace('|', "\\|")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use bowline_testbed::process::Scratch;

    use super::*;

    #[tokio::test]
    async fn the_generated_files_are_current() {
        run(Args { check: true }).await.unwrap();
    }

    #[test]
    fn checking_finds_a_stale_or_leftover_file_and_changes_neither() {
        let scratch = Scratch::new("generate").unwrap();
        let root = scratch.path();
        let files = |pairs: &[(&str, &str)]| -> Files {
            pairs.iter().map(|(name, text)| (format!("docs/reference/{name}"), text.to_string())).collect()
        };
        reconcile(root, &files(&[("same", "1"), ("changed", "1"), ("removed", "1")]), false).unwrap();

        let wanted = files(&[("same", "1"), ("changed", "2")]);
        assert_eq!(reconcile(root, &wanted, true).unwrap(), ["docs/reference/changed"]);
        assert_eq!(leftovers(root, &wanted).unwrap(), [Path::new("docs/reference/removed")]);
        assert_eq!(read(root, "docs/reference/changed").unwrap(), "1");
    }
}
