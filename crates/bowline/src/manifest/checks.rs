//! The checks that have names, and how a resource silences one.

use bowline_engine::registry::Severity;
use bowline_engine::tooling::review::{Check, IGNORE_CHECKS};
use bowline_engine::{Finding, Kind, Resource};

use super::{Checked, Problem, nearest};

fn ignored(resource: &Resource) -> impl Iterator<Item = &str> {
    resource.annotation(IGNORE_CHECKS).unwrap_or_default().split([',', ' ', '\n']).filter(|name| !name.is_empty())
}

/// Whether `resource` says that `check` does not apply to it.
pub fn is_silenced(resource: &Resource, check: Check) -> bool {
    ignored(resource).any(|name| name == check.name())
}

fn named(resource: &Resource, check: Check, finding: Finding) -> Option<Problem> {
    (!is_silenced(resource, check)).then(|| Problem { check: Some(check.name()), ..finding.into() })
}

/// What the webhook would say. What it would refuse cannot be silenced.
pub(super) fn of_kind(kind: &Kind, resource: &Resource) -> Vec<Problem> {
    let problem = |finding: Finding| match finding.severity {
        Severity::Error => Some(finding.into()),
        _ => {
            named(resource, kind.tooling().review().check_of(resource, &finding).unwrap_or(Check::FieldValue), finding)
        }
    };
    kind.check(resource).into_iter().filter_map(problem).collect()
}

/// What only the commands look for.
pub(super) fn lints(checked: &Checked<'_>) -> Vec<Problem> {
    let (resource, names) = (&checked.resource, || Check::ALL.iter().map(|check| check.name()));
    let unknown = ignored(resource).filter(|written| names().all(|name| name != *written)).map(|written| {
        Problem::warning(format!("metadata.annotations[{IGNORE_CHECKS}]"), format!("there is no check {written:?}"))
            .hint(format!("the checks are {}", Vec::from_iter(names()).join(", ")))
            .suggest(nearest(written, names()))
    });
    let found = checked.review().lint(checked.subject()).into_iter();
    found.filter_map(|lint| named(resource, lint.check, lint.finding)).chain(unknown).collect()
}
