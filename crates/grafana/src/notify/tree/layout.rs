//! The routes under the root: whose each is, and where a new one goes. Nothing here does I/O.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use bowline_engine::Observed;
use bowline_engine::adapter::Origin;
use bowline_engine::fingerprint::letters;
use serde_json::{Value, json};

use super::marker::Marker;
use super::node;
use crate::json;
use crate::notify::config;
use crate::notify::matchers::{self, Matcher};
use crate::notify::users::Named;

/// What begins the id of a route that was not made by Bowline.
const BY_HAND: &str = "hand-";

/// Whether the route with this id keeps the place that a person gave it.
pub(in crate::notify) fn is_placed_by_hand(id: &str) -> bool {
    id.starts_with(BY_HAND)
}

fn anchor(matchers: &[Matcher]) -> String {
    letters(&[&matchers::to_texts(matchers).join(",")], 10)
}

/// Where a route stands among those of every cluster. An alert goes to the first that matches.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    band: Band,
    priority: Reverse<i32>,
    matchers: Reverse<usize>,
    resource: String,
    id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Band {
    ClusterFirst,
    AboutNamespace,
    Namespace,
    ClusterLast,
}

/// A route directly under the root.
#[derive(Clone, Debug)]
struct Branch {
    route: Value,
    matchers: Vec<Matcher>,
    marker: Option<Marker>,
    rank: Option<Rank>,
}

impl Branch {
    fn new(route: Value, marker: Option<Marker>) -> Self {
        let matchers = node::matchers(&route);
        let rank = marker.as_ref().filter(|marker| !is_placed_by_hand(&marker.id)).map(|marker| Rank {
            band: match (marker.is_namespaced(), marker.part) {
                (true, 0) => Band::Namespace,
                (true, _) => Band::AboutNamespace,
                (false, _) if marker.priority > 0 => Band::ClusterFirst,
                (false, _) => Band::ClusterLast,
            },
            priority: Reverse(marker.priority),
            matchers: Reverse(matchers.len()),
            resource: marker.resource.clone(),
            id: marker.id.clone(),
        });
        Self { route, matchers, marker, rank }
    }

    fn part(&self) -> usize {
        self.marker.as_ref().map_or(0, |marker| marker.part)
    }
}

/// A change to the routes of one resource.
#[derive(Clone, Debug)]
pub(in crate::notify) struct Edit {
    pub id: String,
    /// The object as it was read, or `None` if there was none. The edit is for that state only.
    pub read: Option<Observed>,
    /// The body and the mark to write, or `None` to remove the routes.
    pub write: Option<(Value, String)>,
}

impl Edit {
    fn branches(&self) -> Vec<Branch> {
        let Some((body, mark)) = &self.write else { return Vec::new() };
        let branch = |(part, route): (usize, &Value)| {
            let priority = body["priority"].as_i64().and_then(|it| it.try_into().ok()).unwrap_or_default();
            let resource = json::text(&body["resource"]).to_owned();
            let marker = Marker {
                resource,
                priority,
                part,
                id: self.id.clone(),
                mark: mark.clone(),
                anchor: anchor(&node::matchers(route)),
            };
            let (mut route, mut all) = (route.clone(), node::matchers(route));
            all.push(marker.to_matcher());
            json::set(&mut route, node::MATCHERS, matchers::to_triples(all));
            Branch::new(route, Some(marker))
        };
        node::children(body).iter().enumerate().map(branch).collect()
    }
}

/// The tree at one moment.
#[derive(Clone, Debug)]
pub(in crate::notify) struct Tree {
    /// The root, without its routes.
    root: Value,
    branches: Vec<Branch>,
    /// The positions of each object's routes, by part.
    objects: BTreeMap<String, Vec<usize>>,
    /// The positions of the routes that stand behind one that they should precede.
    misplaced: HashSet<usize>,
}

impl Tree {
    pub fn new(mut root: Value) -> Self {
        let Value::Array(routes) = json::take(&mut root, "routes") else { return Self::of(root, Vec::new()) };
        // Of several routes with one marker, ours is the first that has the matchers that it was written with.
        let markers = Vec::from_iter(routes.iter().map(node::marker));
        let mut marked =
            Vec::from_iter(markers.iter().enumerate().filter_map(|(at, marker)| Some((at, marker.as_ref()?))));
        marked.sort_by_cached_key(|(at, marker)| marker.anchor != anchor(&node::matchers(&routes[*at])));
        let mut seen = HashSet::new();
        let ours: HashSet<_> =
            marked.into_iter().filter(|(_, it)| seen.insert((&it.id, it.part))).map(|(at, _)| at).collect();
        let branch = |(at, (route, marker)): (usize, (Value, Option<Marker>))| {
            Branch::new(route, marker.filter(|_| ours.contains(&at)))
        };
        Self::of(root, routes.into_iter().zip(markers).enumerate().map(branch).collect())
    }

    fn of(root: Value, branches: Vec<Branch>) -> Self {
        let (mut objects, mut misplaced, mut highest) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new(), None);
        for (at, branch) in branches.iter().enumerate() {
            branch.marker.iter().for_each(|marker| objects.entry(marker.id.clone()).or_default().push(at));
            misplaced.extend((branch.rank.is_some() && branch.rank.as_ref() < highest).then_some(at));
            highest = highest.max(branch.rank.as_ref());
        }
        objects.values_mut().for_each(|parts| parts.sort_by_key(|at| branches[*at].part()));
        let mut counts = BTreeMap::<String, usize>::new();
        for (at, branch) in branches.iter().enumerate().filter(|(_, branch)| branch.marker.is_none()) {
            let stem = format!("{BY_HAND}{}", anchor(&branch.matchers));
            let count = counts.entry(stem.clone()).or_default();
            let id = loop {
                *count += 1;
                let id = if *count == 1 { stem.clone() } else { format!("{stem}-{count}") };
                if !objects.contains_key(&id) {
                    break id;
                }
            };
            objects.insert(id, vec![at]);
        }
        Self { root, branches, objects, misplaced }
    }

    /// The whole tree, as the provisioning API has it.
    pub fn to_value(&self) -> Value {
        let mut root = self.root.clone();
        if !self.branches.is_empty() {
            json::set(&mut root, "routes", Vec::from_iter(self.routes().cloned()));
        }
        root
    }

    fn routes(&self) -> impl Iterator<Item = &Value> {
        self.branches.iter().map(|branch| &branch.route)
    }

    pub fn has_same_routes(&self, other: &Self) -> bool {
        self.routes().eq(other.routes())
    }

    /// What locks the whole tree in Grafana's UI: `api`, `file`, or nothing.
    pub fn provenance(&self) -> &str {
        json::text(&self.root["provenance"])
    }

    /// Who forbids any write to the tree, if anyone does.
    pub fn origin(&self) -> Origin {
        config::origin(&self.root["provenance"])
    }

    /// The ids of the objects of one of the two kinds. A person's routes count as cluster-scoped.
    pub fn ids(&self, namespaced: bool) -> impl Iterator<Item = &str> {
        self.objects.keys().map(String::as_str).filter(move |id| self.is_namespaced(id) == namespaced)
    }

    pub fn is_namespaced(&self, id: &str) -> bool {
        self.parts(id).next().and_then(|first| first.marker.as_ref()).is_some_and(Marker::is_namespaced)
    }

    fn parts(&self, id: &str) -> impl Iterator<Item = &Branch> {
        self.objects.get(id).into_iter().flatten().map(|at| &self.branches[*at])
    }

    pub fn observe(&self, id: &str) -> Option<Observed> {
        let first = self.parts(id).next()?;
        let marker = first.marker.as_ref();
        let mut body = json!({
            "resource": marker.map(|marker| &marker.resource),
            "priority": marker.map_or(0, |marker| marker.priority),
            "routes": Vec::from_iter(self.parts(id).map(|branch| node::normalised(&branch.route))),
            "outOfOrder": self.objects.get(id)?.iter().any(|at| self.misplaced.contains(at)),
        });
        json::prune(&mut body);
        let by_hand = || matchers::to_texts(&first.matchers).join(" ");
        Some(Observed {
            id: id.to_owned(),
            title: marker.map_or_else(|| format!("route {}", by_hand()), |marker| marker.resource.clone()),
            mark: marker.map(|marker| marker.mark.clone()),
            // It tells a person's route from one of ours that was under the same id.
            incarnation: Some(if marker.is_some() { "marked" } else { "by hand" }.to_owned()),
            body: Some(body),
            origin: self.origin(),
            ..Observed::default()
        })
    }

    /// Whether the object is as the edit's author read it. A route without a mark is known only by
    /// its content.
    pub fn admits(&self, edit: &Edit) -> bool {
        match (self.observe(&edit.id), &edit.read) {
            (Some(now), Some(then)) => now.mark == then.mark && (now.mark.is_some() || now.body == then.body),
            (now, then) => now.is_none() && (then.is_none() || edit.write.is_none()),
        }
    }

    /// The tree after `edits`, which it [admits](Self::admits). Every other route keeps its content
    /// and its order.
    pub fn with<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let (mut slots, mut added) = (Vec::from_iter(self.branches.iter().cloned().map(Some)), Vec::new());
        for edit in edits {
            let mut new = edit.branches();
            for at in self.objects.get(&edit.id).into_iter().flatten() {
                let old = &self.branches[*at];
                let stays = new.iter().position(|new| new.part() == old.part() && new.rank == old.rank);
                slots[*at] = stays.map(|index| new.remove(index));
            }
            added.extend(new);
            // A copy would pass for ours once ours has gone or changed.
            let copies = slots.iter_mut().flatten().filter(|branch| branch.marker.is_none());
            copies.for_each(|copy| node::remove_marker(&mut copy.route, &edit.id));
        }
        let mut branches: Vec<_> = slots.into_iter().flatten().collect();
        sort_ranked(&mut branches);
        for branch in added {
            let later = || branches.iter().position(|other| other.rank > branch.rank);
            let last = || branches.iter().rposition(|other| other.rank.is_some()).map(|at| at + 1);
            let at = if branch.rank.is_some() { later().or_else(last).unwrap_or(0) } else { branches.len() };
            branches.insert(at, branch);
        }
        Self::of(self.root.clone(), branches)
    }

    /// An earlier route that takes every alert that the one with this id is for.
    pub fn shadow_of(&self, id: &str) -> Option<String> {
        let at = *self.objects.get(id)?.first()?;
        let own = &self.branches[at].matchers;
        let takes_all =
            |other: &&Branch| other.matchers.iter().all(|it| own.contains(it)) && other.route["continue"] != true;
        self.branches[..at].iter().find(takes_all).map(|other| node::describe(&other.route))
    }

    /// The routes that refer to `named`, in words.
    pub fn users(&self, named: Named<'_>) -> Vec<String> {
        let using = self.routes().filter(|route| node::any(route, &|route| named.is_named_by(route)));
        let root = named.is_named_by(&self.root).then(|| "the default policy".to_owned());
        using.map(|route| format!("the route {}", node::describe(route))).chain(root).collect()
    }
}

/// Puts the ranked routes in order, in the places that they have among the others.
fn sort_ranked(branches: &mut [Branch]) {
    let mut ranked: Vec<_> = branches.iter().filter(|branch| branch.rank.is_some()).cloned().collect();
    ranked.sort_by(|a, b| a.rank.cmp(&b.rank));
    branches.iter_mut().filter(|branch| branch.rank.is_some()).zip(ranked).for_each(|(slot, branch)| *slot = branch);
}
