//! What the children of one object should be. Nothing here does I/O.

use std::collections::{BTreeSet, HashSet};

use bowline_engine::Resource;
use bowline_engine::derive::recognise;
use bowline_engine::fingerprint::letters;
use bowline_engine::resource::slug;
use serde_json::Value;

use super::child::{self, Child};
use super::dashboards::{self, Links};
use super::source::{Controls, Settings, Source};
use super::{Part, rules};
use crate::json;
use crate::scope::Scope;

/// How many of a rule's keys have all its labels in them.
const STRICT_KEYS: usize = 4;

/// What a plan depends on beside the source, the object and its children.
pub(super) struct Surroundings<'a> {
    pub cluster_id: &'a str,
    pub default_scope: &'a Scope,
    pub links: &'a Links,
}

/// What an object holds.
#[derive(Default)]
pub(super) struct Reading {
    pub candidates: Vec<Candidate>,
    /// What is not carried over.
    pub notes: BTreeSet<String>,
    /// The positions of the source's overrides that matched.
    pub matched: BTreeSet<usize>,
}

/// One rule or one dashboard of an object.
pub(super) struct Candidate {
    /// What messages call it.
    pub label: String,
    /// What its child is named after, unless not even that can be read.
    pub title: Option<String>,
    /// What its child is recognised by, from the most exact key to the loosest.
    pub keys: Vec<String>,
    pub content: Content,
}

pub(super) enum Content {
    Spec(Value),
    /// The source leaves it out.
    Excluded,
    /// What is wrong with it, to follow its label.
    Bad(String),
}

/// Something to tell the author of an object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Problem {
    /// A rule or a dashboard is missing or out of date.
    Error(String),
    /// It works otherwise than it was written.
    Warning(String),
}

impl Problem {
    pub fn parts(&self) -> (&'static str, &str) {
        match self {
            Self::Error(message) => ("Error", message),
            Self::Warning(message) => ("Warning", message),
        }
    }
}

/// Numbers are positions among the object's children.
#[derive(Default)]
pub(super) struct Plan {
    pub wanted: Vec<Resource>,
    /// The children that stay as they are, such as the last good version of a bad rule.
    pub kept: Vec<usize>,
    /// The children of what the source leaves out.
    pub excluded: Vec<usize>,
    /// The children of what is no longer in the object.
    pub removed: Vec<usize>,
    pub problems: BTreeSet<Problem>,
    pub matched: BTreeSet<usize>,
}

impl Plan {
    pub fn new(source: &Source, part: Part, object: &Resource, children: &[Child], around: &Surroundings<'_>) -> Self {
        let Reading { mut candidates, notes, matched } = match (part, &source.settings) {
            (Part::Rules, Ok(Settings { rules: Some((_, spec)), release, .. })) => {
                rules::read(object, spec, *release, around)
            }
            (Part::Dashboards, Ok(Settings { dashboards: Some((_, spec)), .. })) => {
                dashboards::read(object, spec, around)
            }
            _ => return Self { kept: (0..children.len()).collect(), ..Self::default() },
        };
        // The order in the object must not matter. Where keys tie, a bad rule keeps the child.
        candidates
            .sort_by_cached_key(|candidate| (!matches!(candidate.content, Content::Bad(_)), candidate.keys.clone()));
        let found = pair(&candidates, children);
        let paired: HashSet<_> = found.iter().flatten().collect();
        let unpaired = (0..children.len()).filter(|child| !paired.contains(child)).collect();
        let mut plan = Self { problems: notes.into_iter().map(Problem::Warning).collect(), matched, ..Self::default() };
        // A rule without a name may be any of them. And deleting a suspended child would leave its rule for good.
        let unsure = candidates.iter().any(|it| it.title.is_none() && matches!(it.content, Content::Bad(_)));
        *(if unsure || Controls::of(&source.resource).suspend { &mut plan.kept } else { &mut plan.removed }) = unpaired;

        let mut names: HashSet<String> = children.iter().map(|child| child.name.to_string()).collect();
        for (Candidate { label, title, keys, content }, child) in candidates.into_iter().zip(found) {
            match content {
                Content::Excluded => plan.excluded.extend(child),
                Content::Bad(problem) => {
                    let last = if child.is_some() { " (its last good version stays)" } else { "" };
                    plan.problems.insert(Problem::Error(format!("{label}{last} {problem}")));
                    plan.kept.extend(child);
                }
                Content::Spec(mut spec) => {
                    let name = match child {
                        Some(child) => children[child].name.to_string(),
                        None => new_name(object, &title.unwrap_or_default(), &keys, &mut names),
                    };
                    add_controls(&mut spec, &source.resource);
                    plan.wanted.push(child::manifest(&source.key(), part, object, &name, &keys, spec));
                }
            }
        }
        plan
    }
}

/// The child of each candidate. Of a child and its twin, the first by name is found.
fn pair(candidates: &[Candidate], children: &[Child]) -> Vec<Option<usize>> {
    let is_excluded = |candidate: &Candidate| matches!(candidate.content, Content::Excluded);
    fn keys(candidate: &Candidate, most: usize) -> Vec<&str> {
        candidate.keys.iter().take(most).map(String::as_str).collect()
    }
    // What an excluded rule is paired with gets deleted, so on a loose key it takes only what is left over.
    let wanted = candidates.iter().map(|it| keys(it, if is_excluded(it) { STRICT_KEYS } else { usize::MAX }));
    let mut existing: Vec<_> = children.iter().map(Child::keys).collect();
    let found = recognise(&Vec::from_iter(wanted), &existing);
    found.iter().flatten().for_each(|child| existing[*child].clear());
    let rest = candidates.iter().zip(&found).map(|(it, found)| keys(it, if found.is_none() { usize::MAX } else { 0 }));
    let more = recognise(&Vec::from_iter(rest), &existing);
    found.into_iter().zip(more).map(|(found, more)| found.or(more)).collect()
}

/// A name from the last strict key, which has no query in it, so that a cluster that is built anew gives most rules
/// the uids that they had, even if their queries have changed since they were first seen.
fn new_name(object: &Resource, title: &str, keys: &[String], taken: &mut HashSet<String>) -> String {
    let title = Some(slug(title)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| "derived".to_owned());
    let name = |key: &str, twin: usize| {
        format!(
            "{}-{}",
            title[..title.len().min(52)].trim_end_matches('-'),
            letters(&[object.name(), key, &twin.to_string()], 10)
        )
    };
    let exact = keys.first().map_or("", String::as_str);
    let preferred = [name(keys.get(STRICT_KEYS - 1).map_or(exact, String::as_str), 0), name(exact, 0)];
    // Twins are numbered from the count of names, which spares each a search past all before it.
    let mut choices = preferred.into_iter().chain((taken.len()..).map(|twin| name(exact, twin)));
    choices.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// Each field is written as the API server stores it, so that a child at rest equals its manifest.
fn add_controls(spec: &mut Value, source: &Resource) {
    let mut controls = Controls::of(source).fields();
    json::set(&mut controls, "connectionRef", source.spec["connectionRef"].clone());
    json::prune(&mut controls);
    json::fields(spec).append(json::fields(&mut controls));
}
