//! Which of an integration's settings may not be shown.
//!
//! Grafana hides those that it takes for secrets, but gives back a webhook's URL, say, in full. So
//! an integration lists the settings that came from a Secret, and they stay hidden after the Secret
//! has changed or the resource has gone.

use bowline_engine::compare::MASK;
use bowline_engine::values::Path;
use serde_json::Value;

use crate::json;

/// What Grafana gives in place of a secret. Sent back, it keeps the secret as it is.
pub(super) const REDACTED: &str = "[REDACTED]";
/// The setting that lists those from Secrets, as JSON pointers, one to a line.
pub(super) const LIST: &str = "bowline_secrets";
/// A setting with one of these in its path is taken for a credential.
const WORDS: [&str; 9] =
    ["password", "token", "secret", "key", "credential", "authorization", "url", "headers", "endpoint"];
/// A shorter value that only looks like a credential is not searched for in messages.
const MIN_SEARCHED: usize = 8;

/// Every text in `settings`, with its path.
pub(super) fn leaves(settings: &Value) -> Vec<(Path, &str)> {
    fn visit<'a>(value: &'a Value, path: &mut Vec<String>, found: &mut Vec<(Path, &'a str)>) {
        let children: Vec<_> = match value {
            Value::String(text) => return found.push((Path(path.clone()), text)),
            Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
            _ => json::items(value).iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        };
        for (step, child) in children {
            path.push(step);
            visit(child, path, found);
            path.pop();
        }
    }
    let mut found = Vec::new();
    visit(settings, &mut Vec::new(), &mut found);
    found
}

/// Lists in `settings` those that came from Secrets.
pub(super) fn note(settings: &mut Value, paths: &[Path]) {
    json::take(settings, LIST);
    if !paths.is_empty() {
        json::set(settings, LIST, Vec::from_iter(paths.iter().map(Path::pointer)).join("\n"));
    }
}

fn is_listed(settings: &Value, path: &Path) -> bool {
    json::text(&settings[LIST]).lines().any(|line| line == path.pointer())
}

/// The settings that are or look like credentials, with their values.
pub(super) fn hidden(settings: &Value) -> Vec<(Path, &str)> {
    let is_hidden = |path: &Path| {
        let name = path.pointer().to_lowercase();
        is_listed(settings, path) || (path.0 != [LIST] && WORDS.iter().any(|word| name.contains(word)))
    };
    let mut found = leaves(settings);
    found.retain(|(path, value)| *value == REDACTED || (!value.is_empty() && is_hidden(path)));
    found
}

/// The settings of a spec that are very likely credentials.
pub(super) fn inline_credentials(settings: &Value) -> Vec<Path> {
    let is_one = |(path, value): &(Path, &str)| {
        let name = path.0.last().map(|name| name.to_lowercase()).unwrap_or_default();
        *value != REDACTED
            && ["password", "token", "secret", "integrationkey", "apikey"].iter().any(|word| name.ends_with(word))
    };
    hidden(settings).into_iter().filter(is_one).map(|(path, _)| path).collect()
}

/// The values that no message may show.
pub(super) fn values(settings: &Value) -> Vec<String> {
    let worth = |(path, value): &(Path, &str)| value.len() >= MIN_SEARCHED || is_listed(settings, path);
    hidden(settings).into_iter().filter(worth).map(|(_, value)| value.to_owned()).collect()
}

pub(super) fn redact(settings: &mut Value) {
    for pointer in Vec::from_iter(hidden(settings).iter().map(|(path, _)| path.pointer())) {
        settings.pointer_mut(&pointer).into_iter().for_each(|value| *value = MASK.into());
    }
}

/// Puts what was sent where `stored` is redacted, since only that a secret is there can be known.
pub(super) fn assume_sent(stored: &mut Value, sent: &Value) {
    let redacted = leaves(stored).into_iter().filter(|(_, value)| *value == REDACTED);
    for pointer in Vec::from_iter(redacted.map(|(path, _)| path.pointer())) {
        if let Some((stored, sent)) =
            stored.pointer_mut(&pointer).zip(sent.pointer(&pointer).filter(|sent| *sent != ""))
        {
            stored.clone_from(sent);
        }
    }
}
