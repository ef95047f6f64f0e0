//! A *rule* is a RemoteAttributePolicy or an ExternalAttributeSync, as a pass sees it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use bowline_engine::Resource;
use bowline_engine::adapter::FORCE_SYNC;

use super::merge::OwnerKind;
use super::spec::SelectorSpec;
use crate::attributes::{Attributes, Text};
use crate::matcher::{Anchoring, ID_KEY, Matchers};
use crate::sources::Records;

/// Attributes for some of one namespace's collectors.
#[derive(Clone)]
pub(super) struct Rule {
    pub kind: OwnerKind,
    /// `namespace/name`.
    pub path: Text,
    pub priority: i32,
    /// Tells this rule from all others, and from its own earlier states. The world sets it.
    pub version: u64,
    /// Set by `force-sync`: judge by a list begun after this.
    pub not_before: Option<Instant>,
    pub selector: Arc<Selector>,
    pub content: Content,
}

/// What a rule has to set.
#[derive(Clone)]
pub(super) enum Content {
    /// The same for every collector.
    Uniform(Attributes),
    /// A source's records.
    Fetched { records: Arc<Records>, allow_empty: bool },
    /// Nothing has been fetched yet. Holds the sample of an earlier fetch from the status.
    Awaited(Arc<HashMap<Text, Attributes>>),
}

impl Rule {
    pub fn new(kind: OwnerKind, resource: &Resource, selector: Selector, content: Content) -> Self {
        let token = resource.annotation(FORCE_SYNC);
        let forced = token.is_some() && token != resource.status["lastForceSync"].as_str();
        Self {
            kind,
            path: resource.key().to_string().into(),
            priority: 0,
            version: 0,
            not_before: forced.then(Instant::now),
            selector: Arc::new(selector),
            content,
        }
    }

    pub fn namespace(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// Sorts the strongest rule first.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.kind, Reverse(self.priority), self.path.clone())
    }
}

/// Whether a selector picks a collector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Picks {
    Yes,
    No,
    /// The rule is broken. A typo must not be taken for a request to remove everything.
    CannotTell,
}

/// A listed ID, or all the matchers.
#[derive(Default)]
pub(super) struct Selector {
    ids: HashSet<String>,
    /// `None` if they cannot be evaluated.
    matchers: Option<Matchers>,
}

impl Selector {
    /// The selector of a valid rule. [`Selector::default`] is that of an invalid one.
    pub fn new(spec: SelectorSpec) -> Self {
        let matchers = Matchers::parse(&spec.matchers).ok();
        Self {
            ids: spec.ids.into_iter().collect(),
            matchers: matchers.filter(|all| all.iter().all(|m| m.regex_error().is_none())),
        }
    }

    pub fn is_broken(&self) -> bool {
        self.matchers.is_none()
    }

    /// Remote attributes are not looked at, so that rules cannot feed each other. Patterns are
    /// unanchored, unlike the service's: anchoring would strip collectors selected until now.
    pub fn picks(&self, id: &str, local: &Attributes) -> Picks {
        let attribute = |key: &str| if key == ID_KEY { Some(id) } else { local.get(key) };
        match &self.matchers {
            _ if self.ids.contains(id) => Picks::Yes,
            Some(all) if !all.is_empty() && all.matches(Anchoring::Anywhere, attribute) => Picks::Yes,
            Some(_) => Picks::No,
            None => Picks::CannotTell,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attributes::Pool;

    #[test]
    fn a_selector_takes_a_listed_id_or_all_its_matchers() {
        let local = Pool::default().attributes([("env", "preprod")]);
        for (matchers, ids, expected) in [
            ("env=~prod", "", Picks::Yes),
            ("collector.id=a collector.ID=a zone!=x", "", Picks::Yes),
            ("env=preprod zone=x", "", Picks::No),
            ("env=other", "a", Picks::Yes),
            ("", "b", Picks::No),
            ("env=~(", "b", Picks::CannotTell),
            ("env=~(", "a", Picks::Yes),
        ] {
            let words = |text: &str| text.split_whitespace().map(str::to_owned).collect();
            let selector = Selector::new(SelectorSpec { matchers: words(matchers), ids: words(ids) });
            assert_eq!(selector.picks("a", &local), expected, "{matchers} {ids}");
        }
    }
}
