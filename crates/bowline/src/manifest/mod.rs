//! Manifests as files: reading them with positions, checking them offline, and writing them.

mod check;
mod checks;
mod claims;
mod expand;
mod files;
mod metadata;
mod names;
mod place;
mod problem;
mod read;
mod scalar;
mod schema;
mod source;
mod write;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

pub use bowline_engine::resource::slug;
pub use check::{Checked, Checker, Verdict};
pub use checks::is_silenced;
pub use claims::Claims;
pub use expand::{Origins, Pruned, holds_rules};
pub use files::Files;
pub use metadata::{is_dns_label, is_dns_subdomain};
pub use names::Names;
pub use problem::{Problem, nearest};
pub use scalar::Dialect;
pub use source::read_text;
pub use write::to_yaml;

use self::place::{Place, Position};
use crate::terminal::Tone;

/// The most problems that are spelt out, of one manifest or of one run.
pub const MAX_PROBLEMS: usize = 25_000;
/// Kubernetes takes no longer kind or name, and each problem repeats both.
const MAX_NAME: usize = 253;

/// One document of a file, or one item of a `kind: List`.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub file: String,
    pub value: Value,
    place: Place,
    repeated: Vec<(String, Position)>,
}

/// A problem, and where it is.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnostic {
    pub file: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// `Kind/name`, if the document got far enough to have one.
    pub resource: Option<String>,
    #[serde(flatten)]
    pub problem: Problem,
    /// It only says that the paths hold no document.
    #[serde(skip)]
    pub is_of_no_documents: bool,
}

impl Manifest {
    /// A manifest that was made rather than read.
    pub fn made(value: Value) -> Self {
        Self { file: String::new(), value, place: Place::at(Position { line: 1, column: 1 }), repeated: Vec::new() }
    }

    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    /// `Kind/name`.
    pub fn label(&self) -> String {
        let cut = |text: &str| text[..text.floor_char_boundary(MAX_NAME)].to_owned();
        match self.value["metadata"]["name"].as_str() {
            Some(name) => format!("{}/{}", cut(self.kind()), cut(name)),
            None => cut(self.kind()),
        }
    }

    /// `file:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.file, self.place.position.line)
    }

    /// Its file and its line.
    pub fn start(&self) -> (String, usize) {
        (self.file.clone(), self.place.position.line)
    }

    /// Places `problem` at its field.
    pub fn diagnose(&self, problem: Problem) -> Diagnostic {
        self.diagnose_at(self.place.locate(&problem.field), problem)
    }

    fn diagnose_at(&self, position: Position, problem: Problem) -> Diagnostic {
        let resource = Some(self.label()).filter(|label| !label.is_empty());
        Diagnostic { resource, ..Diagnostic::new(&self.file, Some(position), problem) }
    }

    /// This manifest, or its items if it is a list.
    fn flatten(mut self) -> Box<dyn Iterator<Item = Self>> {
        if !self.kind().ends_with("List") || !self.value["items"].is_array() {
            return Box::new(std::iter::once(self));
        }
        let items = self.value["items"].as_array_mut().map(std::mem::take).unwrap_or_default();
        let mut places = self.place.take("items").map(|place| place.items).unwrap_or_default().into_iter().peekable();
        self.repeated.sort_by_key(|(_, at)| *at);
        let (file, start, mut repeated) = (self.file, self.place.position, self.repeated.into_iter().peekable());
        Box::new(items.into_iter().flat_map(move |value| {
            let place = places.next().unwrap_or_else(|| Place::at(start));
            let next = places.peek().map(|next| next.position);
            let own = std::iter::from_fn(|| repeated.next_if(|(_, at)| next.is_none_or(|next| *at < next)));
            Self { file: file.clone(), value, place, repeated: own.collect() }.flatten()
        }))
    }
}

impl Diagnostic {
    /// A problem of a whole file.
    pub fn of_file(file: &str, problem: Problem) -> Self {
        Self::new(file, None, problem)
    }

    fn new(file: &str, position: Option<Position>, problem: Problem) -> Self {
        let (line, column) = position.map(|at| (at.line, at.column)).unzip();
        Self { file: file.to_owned(), line, column, resource: None, problem, is_of_no_documents: false }
    }

    fn location(&self) -> String {
        match self.line.zip(self.column) {
            Some((line, column)) => format!("{}:{line}:{column}", self.file),
            None => self.file.clone(),
        }
    }

    fn severity(&self) -> (Tone, &'static str) {
        if self.problem.is_error() { (Tone::Bad, "error") } else { (Tone::Doubtful, "warning") }
    }

    fn cause(&self) -> String {
        self.resource
            .as_ref()
            .map_or_else(|| self.problem.to_string(), |resource| format!("{resource}: {}", self.problem))
    }

    /// For stdout, in the form that editors and CI systems link to the line.
    pub fn render(&self) -> String {
        let (tone, severity) = self.severity();
        let hint = self
            .problem
            .hint
            .as_ref()
            .map(|hint| format!("  {} {}\n", Tone::Faint.paint("hint:"), Tone::Plain.paint(hint)));
        format!(
            "{}: {}: {}{}\n{}",
            Tone::Strong.paint(self.location()),
            tone.paint(severity),
            Tone::Plain.paint(self.cause()),
            self.problem.check.map(|check| Tone::Faint.paint(format!(" [{check}]"))).unwrap_or_default(),
            hint.unwrap_or_default()
        )
    }
}

/// On one line, without colour.
impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}: {}", self.location(), self.severity().1, self.cause())?;
        self.problem.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

/// The text of the files that a command was given.
pub struct Sources {
    texts: Vec<Result<source::Source, source::Unreadable>>,
    /// What to call them all.
    name: Option<String>,
    dialect: Dialect,
}

impl Sources {
    pub fn read(paths: &[PathBuf], dialect: Dialect) -> Self {
        let name = |path: &PathBuf| {
            if path.as_os_str() == "-" { source::STDIN.to_owned() } else { path.to_string_lossy().into_owned() }
        };
        Self { texts: source::read_all(paths), name: paths.first().map(name), dialect }
    }

    /// The text of a file that another holds.
    pub fn embedded(name: String, text: String, dialect: Dialect) -> Self {
        Self { texts: vec![Ok(source::Source { name, text })], name: None, dialect }
    }

    /// As [`Sources::manifests`], each with its value in [`Dialect::Verbatim`] if it has one.
    pub fn with_verbatim(&self) -> impl Iterator<Item = Result<(Manifest, Option<Value>), Box<Diagnostic>>> {
        let all = self.texts.iter().flat_map(|source| {
            let verbatim = Self::manifests_of(source, Dialect::Verbatim).flatten();
            let mut verbatim: BTreeMap<_, _> = verbatim.map(|it| (it.place.position, it.value)).collect();
            Self::manifests_of(source, self.dialect).map(move |read| {
                read.map(|manifest| {
                    let twin = verbatim.remove(&manifest.place.position);
                    (manifest, twin)
                })
            })
        });
        self.or_nothing(all)
    }

    /// Each manifest, or why it cannot be read. Only one document is in memory at a time.
    pub fn manifests(&self) -> impl Iterator<Item = Result<Manifest, Box<Diagnostic>>> {
        self.or_nothing(self.texts.iter().flat_map(|source| Self::manifests_of(source, self.dialect)))
    }

    fn or_nothing<T>(
        &self,
        all: impl Iterator<Item = Result<T, Box<Diagnostic>>>,
    ) -> impl Iterator<Item = Result<T, Box<Diagnostic>>> {
        let mut all = all.peekable();
        // This is what a failed `helm template` leaves in a pipe, and it must not pass for success.
        let nothing = self.name.as_ref().filter(|_| all.peek().is_none()).map(|name| {
            let problem = Problem::error("", "there is no YAML or JSON document here")
                .hint("check the path, or the command that wrote this");
            Err(Diagnostic { is_of_no_documents: true, ..Diagnostic::new(name, None, problem) }.into())
        });
        all.chain(nothing)
    }

    /// The ConfigMaps and Secrets among them.
    pub fn files(&self, namespace: &str) -> Files {
        let may_have = |text: &str| text.contains("ConfigMap") || text.contains("Secret");
        let texts = self.texts.iter().filter(|source| source.as_ref().is_ok_and(|source| may_have(&source.text)));
        Files::new(texts.flat_map(|source| Self::manifests_of(source, self.dialect)).flatten(), namespace, None)
    }

    fn manifests_of(
        source: &Result<source::Source, source::Unreadable>,
        dialect: Dialect,
    ) -> Box<dyn Iterator<Item = Result<Manifest, Box<Diagnostic>>> + '_> {
        let unread = |name, position, message| Err(Diagnostic::new(name, position, Problem::error("", message)).into());
        let source = match source {
            Ok(source) => source,
            Err(error) => return Box::new(std::iter::once(unread(&error.name, None, error.to_string()))),
        };
        Box::new(read::each_document(&source.text, dialect).flat_map(move |document| {
            let (manifests, error) = match document {
                Ok(read::Document { value, place, repeated }) => {
                    (Some(Manifest { file: source.name.clone(), value, place, repeated }.flatten()), None)
                }
                Err(error) => (None, Some(unread(&source.name, Some(error.position), error.message))),
            };
            manifests.into_iter().flatten().map(Ok).chain(error)
        }))
    }
}

/// All that `paths` hold, and what could not be read.
pub fn load(paths: &[PathBuf], dialect: Dialect) -> (Vec<Manifest>, Vec<Diagnostic>) {
    let (mut manifests, mut diagnostics) = (Vec::new(), Vec::new());
    for read in Sources::read(paths, dialect).manifests() {
        match read {
            Ok(manifest) => manifests.push(manifest),
            Err(diagnostic) => diagnostics.push(*diagnostic),
        }
    }
    (manifests, diagnostics)
}
