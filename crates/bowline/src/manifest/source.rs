//! Finds and reads the files that a command was given.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// What messages call `-`.
pub const STDIN: &str = "<stdin>";
const MAX_FILE: u64 = 128 << 20;
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// The text of one file, or of standard input.
#[derive(Debug)]
pub struct Source {
    /// The path as the user would write it.
    pub name: String,
    pub text: String,
}

/// A path that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read it: {cause}")]
pub struct Unreadable {
    pub name: String,
    cause: io::Error,
}

/// Reads files, `-`, and the YAML and JSON files anywhere under folders, in name order.
///
/// A file reached twice is read once. Hidden entries of a folder are left out.
pub fn read_all(paths: &[PathBuf]) -> Vec<Result<Source, Unreadable>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        if path.as_os_str() == "-" {
            found.push(source(STDIN.to_owned(), Ok(io::stdin().lock())));
        } else {
            visit(path, &mut seen, &mut found);
        }
    }
    found
}

fn visit(path: &Path, seen: &mut HashSet<PathBuf>, found: &mut Vec<Result<Source, Unreadable>>) {
    if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
        return;
    }
    let name = path.display().to_string();
    if !path.is_dir() {
        return found.push(source(name, File::open(path)));
    }
    let entries = fs::read_dir(path).and_then(|dir| dir.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = match entries {
        Ok(entries) => entries,
        Err(cause) => return found.push(Err(Unreadable { name, cause })),
    };
    entries.sort();
    for entry in entries {
        let hidden = entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let extension = entry.extension().unwrap_or_default();
        if !hidden && (entry.is_dir() || EXTENSIONS.iter().any(|e| extension.eq_ignore_ascii_case(e))) {
            visit(&entry, seen, found);
        }
    }
}

/// The text of one file, without a byte-order mark and with Unix line endings.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(text(File::open(path)?)?.replace("\r\n", "\n"))
}

fn source(name: String, reader: io::Result<impl Read>) -> Result<Source, Unreadable> {
    match reader.and_then(text) {
        Ok(text) => Ok(Source { name, text }),
        Err(cause) => Err(Unreadable { name, cause }),
    }
}

/// UTF-8, or UTF-16 with a byte-order mark (what PowerShell's `>` writes), as kubectl accepts.
fn text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE {
        return Err(io::Error::other(format!("it is over {} MiB; split it", MAX_FILE >> 20)));
    }
    let text = bowline_engine::inputs::decode(&bytes).filter(|text| !text.contains('\0'));
    text.map(Cow::into_owned).ok_or_else(|| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}
