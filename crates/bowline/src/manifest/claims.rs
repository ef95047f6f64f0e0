//! Compares manifests with each other: two that ask for one object, and references that lead nowhere.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use bowline_engine::adapter::Naming;
use bowline_engine::connection::ConnectionRef;
use bowline_engine::controls::{Controls, Mode};
use bowline_engine::registry::Registered;
use bowline_engine::tooling::review::Check;
use bowline_engine::{Adapter, Desired, Id, Key, KindId, Resource};

use super::place::Position;
use super::{Checked, Diagnostic, Problem};

/// The id or the name by which `resource` would claim an object, unless it is derived and so
/// cannot collide.
pub(super) fn of(adapter: &dyn Adapter, resource: &Resource, desired: Option<&Desired>) -> Option<String> {
    let mut controls = Controls {
        interval: Duration::ZERO,
        retry_interval: Duration::ZERO,
        timeout: Duration::ZERO,
        mode: Mode::Managed,
        orphan: false,
        adopt: false,
        force_sync: None,
    };
    adapter.controls(resource, &mut controls);
    match desired {
        _ if controls.mode == Mode::ReadOnly => None,
        None => adapter.claim(resource),
        // It gives way to other namespaces, so only its own can contest it.
        Some(desired @ Desired { id: Id::Preferred(id), .. }) if adapter.shares_preferred_id(desired) => {
            Some(format!("{}/{id}", resource.namespace()))
        }
        Some(desired) => match (adapter.traits().naming, desired.id.asked()) {
            (Naming::Client, id) | (Naming::ServerDuplicates, id @ Some(_)) => id.map(str::to_owned),
            _ => desired.identity.clone(),
        },
    }
}

/// As much of each valid manifest as it takes to compare it with the others.
#[derive(Default)]
pub struct Claims<'a>(Vec<Claimant<'a>>);

struct Claimant<'a> {
    kind: &'a Registered,
    key: Key,
    claim: Option<(String, ConnectionRef)>,
    refers_to: Vec<(KindId, Key)>,
    /// Of a connection.
    endpoint: Option<String>,
    file: String,
    line: usize,
    name_at: Position,
    spec_at: Position,
}

impl Claimant<'_> {
    fn label(&self) -> String {
        format!("{}/{}", self.kind.kind.id.name(), self.key.name)
    }

    fn location(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    fn diagnose(&self, at: Position, problem: Problem) -> Diagnostic {
        Diagnostic { resource: Some(self.label()), ..Diagnostic::new(&self.file, Some(at), problem) }
    }
}

impl<'a> Claims<'a> {
    pub(super) fn note(
        &mut self,
        kind: &'a Registered,
        Checked { manifest, resource, claim, refers_to, .. }: &Checked<'_>,
    ) {
        self.0.push(Claimant {
            kind,
            key: resource.key(),
            claim: claim.clone().zip(kind.backend.connections.as_ref().map(|kinds| kinds.named_by(resource))),
            refers_to: refers_to.clone(),
            endpoint: resource.spec["endpoint"]["value"].as_str().map(str::to_owned),
            file: manifest.file.clone(),
            line: manifest.place.position.line,
            name_at: manifest.place.locate("metadata.name"),
            spec_at: manifest.place.locate("spec"),
        });
    }

    /// A warning for each reference to a resource that is not among the valid manifests.
    pub fn loose_references(&self) -> impl Iterator<Item = Diagnostic> {
        let known: HashSet<_> = self.0.iter().map(|each| (&each.kind.kind.id, &each.key)).collect();
        let references = self.0.iter().flat_map(|each| each.refers_to.iter().map(move |named| (each, named)));
        references.filter(move |(_, (kind, key))| !known.contains(&(kind, key))).map(|(each, (kind, key))| {
            let cause = format!("refers to {} {key}, which is not among the files", kind.name());
            let problem = Problem::warning("spec", cause).hint("check the name, or pass its manifest too");
            each.diagnose(each.spec_at, Problem { check: Some(Check::MissingReference.name()), ..problem })
        })
    }

    /// A diagnostic for each resource that repeats an earlier one, or claims the same object.
    pub fn collisions(&self) -> impl Iterator<Item = Diagnostic> {
        let (mut names, mut claims) = (HashMap::new(), HashMap::new());
        // Two namespaces often hold a connection each to one server.
        let endpoints: HashMap<_, _> = self
            .0
            .iter()
            .filter_map(|each| Some(((&each.kind.kind.id, each.key.clone()), each.endpoint.as_deref()?)))
            .collect();
        self.0.iter().filter_map(move |each| {
            let kind = &each.kind.kind.id;
            if let Some(first) = names.insert((kind, &each.key), each) {
                let problem = Problem::warning("metadata.name", format!("is also defined at {}", first.location()));
                let problem = problem.hint("applied together, the later one replaces the earlier");
                return Some(each.diagnose(each.name_at, problem));
            }
            let ((claim, connection), kinds) = each.claim.as_ref().zip(each.kind.backend.connections.as_ref())?;
            let server = match kinds.object(connection).and_then(|object| endpoints.get(&object)) {
                Some(endpoint) => endpoint.trim_end_matches('/').to_owned(),
                None => connection.to_string(),
            };
            let first: &Claimant = claims.entry((kind, server, claim)).or_insert(each);
            (!std::ptr::eq(first, each)).then(|| {
                let cause = format!("claims {claim:?}, as does {} at {}", first.label(), first.location());
                let fix = "give one another uid or name, or remove it; the second would report Conflict";
                each.diagnose(each.spec_at, Problem::error("spec", cause).hint(fix))
            })
        })
    }
}
