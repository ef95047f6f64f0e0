//! What sources would derive from files, for `validate` and `diff`.

mod unserved;

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use bowline_engine::kubernetes::{Cluster, Crd};
use bowline_engine::registry::Finding;
use bowline_engine::tooling::Tooling;
use bowline_engine::tooling::expand::{Expander, Expansion};
use bowline_engine::{Failure, Key, KindId, Resource};
use kube::core::SelectorExt;
use serde_json::Value;

use super::child::Child;
use super::plan::{Plan, Problem, Surroundings};
use super::source::{Labels, Settings, Source};
use super::world::{Feed, Object, Server, World};
use super::{ObjectId, Part};
use crate::scope::Scope;

pub(super) struct Sources;

impl Tooling for Sources {
    fn expander(&self) -> Option<&dyn Expander> {
        Some(self)
    }
}

fn is(kind: &KindId, api_version: &str, name: &str) -> bool {
    kind.api.api_version == api_version && kind.name() == name
}

#[async_trait]
impl Expander for Sources {
    fn reads(&self, api_version: &str, kind: &str) -> bool {
        let others = [super::kind(true), super::kind(false), super::namespaces()];
        Part::ALL.map(Part::object_kind).iter().chain(&others).any(|known| is(known, api_version, kind))
    }

    fn reads_rules(&self, kind: &str) -> bool {
        Part::Rules.object_kind().name() == kind
    }

    fn uncompared(&self, changes: &[(&Value, Option<&Value>)]) -> Vec<(usize, String)> {
        unserved::warnings(changes)
    }

    async fn expand(
        &self,
        files: &[Resource],
        cluster_id: &str,
        cluster: Option<&Cluster>,
    ) -> Result<Vec<Expansion>, Failure> {
        let part_of =
            |file: &Resource| Part::ALL.into_iter().find(|part| is(&part.object_kind(), &file.api_version, &file.kind));
        let objects = files
            .iter()
            .enumerate()
            .filter_map(|(at, file)| Some((at, ObjectId { part: part_of(file)?, key: file.key() })));
        let objects: Vec<_> = objects.collect();
        let mut world = World::default();
        if let Some(cluster) = cluster.filter(|_| !objects.is_empty()) {
            read_cluster(&mut world, cluster, objects.iter().map(|(_, id)| id.key.namespace.as_str()).collect())
                .await?;
        }
        let sources = add_files(&mut world, files);
        if cluster.is_none() {
            add_children(&mut world, files);
        }
        for (at, id) in &objects {
            world.objects.insert(id.clone(), Object::read(&files[*at]));
            let labels =
                world.namespaces.remove(&id.key.namespace).unwrap_or_else(|| assumed_labels(&world, &id.key.namespace));
            world.namespaces.insert(id.key.namespace.clone(), labels);
        }

        let (mut expansions, mut matched) = (Vec::new(), BTreeSet::new());
        for (at, id) in &objects {
            let children = Vec::from_iter(world.children(id).cloned());
            let prune = |child: &Child| (id.part.child_kind(), child.key());
            let mut expansion = Expansion { object: *at, ..Expansion::default() };
            match world.server(id) {
                Server::Source(source) => {
                    let links = world.find_links(&source.key());
                    // The operator's default scope is applied, and judged, when a child is rendered.
                    let around = Surroundings { cluster_id, default_scope: &Scope::default(), links: &links };
                    let plan = Plan::new(source, id.part, &files[*at], &children, &around);
                    matched.extend(plan.matched.iter().map(|index| (source.key(), *index)));
                    expansion.pruned =
                        plan.removed.iter().chain(&plan.excluded).map(|child| prune(&children[*child])).collect();
                    expansion.findings = plan.problems.into_iter().map(finding).collect();
                    expansion.children = plan.wanted;
                }
                Server::Nobody => {
                    expansion.pruned =
                        children.iter().filter(|it| world.sources.contains_key(&it.source())).map(prune).collect();
                }
                Server::Absent if files[*at].is_deleting() => expansion.pruned = children.iter().map(prune).collect(),
                Server::Absent | Server::Unknown => {}
            }
            expansions.push(expansion);
        }
        // Without rules among the files, every override would seem to match nothing.
        if objects.iter().any(|(_, id)| id.part == Part::Rules) {
            expansions.extend(sources.into_iter().map(|(at, source)| unmatched(at, &source, &matched)));
        }
        Ok(expansions)
    }
}

fn finding(problem: Problem) -> Finding {
    match problem {
        Problem::Error(message) => Finding::error("", message),
        Problem::Warning(message) => Finding::warning("", message),
    }
}

fn unmatched(object: usize, source: &Source, matched: &BTreeSet<(Key, usize)>) -> Expansion {
    let count =
        if let Ok(Settings { rules: Some((_, rules)), .. }) = &source.settings { rules.overrides.len() } else { 0 };
    let warn = |index| {
        Finding::warning(
            format!("spec.prometheusRules.overrides[{index}]"),
            "matches no rule in these files; check its match",
        )
    };
    let findings = (0..count).filter(|index| !matched.contains(&(source.key(), *index))).map(warn).collect();
    Expansion { object, findings, ..Expansion::default() }
}

/// Adds the sources and namespaces among `files`, and gives each source with its position.
fn add_files(world: &mut World, files: &[Resource]) -> Vec<(usize, Arc<Source>)> {
    world.synced.extend([true, false].map(|namespaced| Feed::Sources { namespaced }));
    world.synced.extend(Part::ALL.map(Feed::Children));
    let mut sources = Vec::new();
    for (at, file) in files.iter().enumerate() {
        if is(&super::namespaces(), &file.api_version, &file.kind) {
            let mut labels = file.metadata.labels.clone().unwrap_or_default();
            labels.insert(NAME_LABEL.to_owned(), file.name().to_owned());
            world.namespaces.entry(file.name().to_owned()).or_default().extend(labels);
        } else if let Some(kind) =
            [true, false].map(super::kind).into_iter().find(|kind| is(kind, &file.api_version, &file.kind))
        {
            let mut resource = file.clone();
            resource.metadata.namespace.take_if(|_| !kind.namespaced);
            let stored = world.sources.get(&resource.key());
            resource.metadata.creation_timestamp =
                stored.and_then(|it| it.resource.metadata.creation_timestamp.clone());
            let source = Arc::new(Source::read(resource));
            world.sources.insert(source.key(), source.clone());
            sources.push((at, source));
        }
    }
    sources
}

/// Adds what was derived before the change, which the cluster would otherwise tell.
fn add_children(world: &mut World, files: &[Resource]) {
    for part in Part::ALL {
        let kind = part.child_kind();
        for file in files.iter().filter(|file| is(&kind, &file.api_version, &file.kind)) {
            world.set_child(part, &file.key(), Child::read(part, file));
        }
    }
}

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A namespace that is nowhere to be seen is taken to have what a source asks of its labels, since
/// checking too much does less harm than checking too little.
fn assumed_labels(world: &World, namespace: &str) -> Labels {
    let own = Labels::from([(NAME_LABEL.to_owned(), namespace.to_owned())]);
    let fitting = world.sources.values().find_map(|source| {
        let selector = source.settings.as_ref().ok().map(|it| &it.namespaces).filter(|it| !it.selects_all())?;
        let stated = &source.resource.spec["namespaceSelector"];
        let mut labels: Labels = serde_json::from_value(stated["matchLabels"].clone()).unwrap_or_default();
        for expression in crate::json::items(&stated["matchExpressions"]) {
            if matches!(expression["operator"].as_str(), Some("In" | "Exists")) {
                let [key, value] =
                    [&expression["key"], &expression["values"][0]].map(|it| crate::json::text(it).to_owned());
                labels.insert(key, value);
            }
        }
        labels.extend(own.clone());
        selector.matches(&labels).then_some(labels)
    });
    fitting.unwrap_or(own)
}

/// Adds the sources, the children and the labels that concern `namespaces`.
async fn read_cluster(world: &mut World, cluster: &Cluster, namespaces: BTreeSet<&str>) -> Result<(), Failure> {
    if cluster.crd(&super::kind(false)).await? == Crd::Absent {
        return Ok(());
    }
    for kind in [true, false].map(super::kind) {
        cluster
            .list(&kind, &mut |found| drop(world.sources.insert(found.key(), Arc::new(Source::read(found)))))
            .await?;
    }
    if world.sources.is_empty() {
        return Ok(());
    }
    for part in Part::ALL {
        let mut visit = |found: Resource| drop(world.set_child(part, &found.key(), Child::read(part, &found)));
        cluster.list(&part.child_kind(), &mut visit).await?;
    }
    let selects_some = |source: &Arc<Source>| source.settings.as_ref().is_ok_and(|it| !it.namespaces.selects_all());
    for name in namespaces.into_iter().filter(|_| world.sources.values().any(selects_some)).collect::<Vec<_>>() {
        if let Some(namespace) = cluster.get(&super::namespaces(), &Key::new("", name)).await? {
            world.namespaces.insert(name.to_owned(), namespace.metadata.labels.unwrap_or_default());
        }
    }
    Ok(())
}
