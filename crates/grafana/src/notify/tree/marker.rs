//! A route has no id and no name, so ours say who they are in a matcher that always holds:
//!
//! ```text
//! bowline_route != "<resource> <priority> <part> <id> <mark> <anchor>"
//! ```
//!
//! All that decides a route's place is there too, so that every cluster arrives at one order.

use std::fmt;

use crate::notify::matchers::{Matcher, Op};

/// A label that no alert has.
pub(in crate::notify) const MARKER: &str = "bowline_route";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Marker {
    /// `namespace/name`, or only the name of a cluster-scoped resource.
    pub resource: String,
    pub priority: i32,
    /// Which of its resource's routes this is. The second one is for `includeNamespaceAlerts`.
    pub part: usize,
    pub id: String,
    pub mark: String,
    /// A hash of the route's other matchers, which tells it from a copy that has been put to another use.
    pub anchor: String,
}

impl Marker {
    pub fn of(matcher: &Matcher) -> Option<Self> {
        let words = (matcher.name == MARKER && matcher.op == Op::NotEqual).then(|| matcher.value.split(' '))?;
        let [resource, priority, part, id, mark, anchor] = Vec::from_iter(words)[..] else { return None };
        let (priority, part) = (priority.parse().ok()?, part.parse().ok()?);
        let [resource, id, mark, anchor] = [resource, id, mark, anchor].map(str::to_owned);
        Some(Self { resource, priority, part, id, mark, anchor })
    }

    pub fn to_matcher(&self) -> Matcher {
        let Self { resource, priority, part, id, mark, anchor } = self;
        Matcher::new(MARKER, Op::NotEqual, format!("{resource} {priority} {part} {id} {mark} {anchor}"))
    }

    pub fn is_namespaced(&self) -> bool {
        self.resource.contains('/')
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", crate::notify::route::id(self.is_namespaced()).name(), self.resource)
    }
}
