//! Answers admission reviews: a kind's own checks first, then its backend's guards.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
    routing::post,
};
use bowline_engine::{
    Context, Finding, Guard, Kind, Resource,
    document::{self, MAX_DEPTH, MAX_WEIGHT, Size, Tree},
    memory,
    metrics::{Labels, labels, register},
    registry::{Admission, Registered, Role, Severity},
};
use k8s_openapi::api::authentication::v1::UserInfo;
use prometheus_client::metrics::{counter::Counter, family::Family};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error as _},
};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::configuration::TIMEOUT_SECONDS;

/// An update carries two objects, and the API server takes up to 3 MiB for each.
const MAX_BODY: usize = 8 << 20;
/// Just inside the API server's patience, so that the writer hears why.
const GUARD_TIMEOUT: Duration = Duration::from_millis(TIMEOUT_SECONDS as u64 * 1000 - 500);
/// How long a review waits for memory.
const MEMORY_TIMEOUT: Duration = Duration::from_secs(3);
/// The most findings of each severity that one answer spells out.
const MAX_FINDINGS: usize = 20;

static REVIEWS: LazyLock<Family<Labels, Counter>> =
    LazyLock::new(|| register("bowline_admission_reviews", "Writes that the webhook judged", Family::default()));

#[derive(Deserialize)]
struct Review {
    request: Request,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    uid: String,
    user_info: UserInfo,
    #[serde(default, deserialize_with = "as_stored")]
    object: Option<Resource>,
    #[serde(default, deserialize_with = "as_stored")]
    old_object: Option<Resource>,
}

/// A server-side apply can bring a null label or annotation, which is stored as an empty one.
fn as_stored<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Resource>, D::Error> {
    // One level more than a spec may have, so that one that is too deep is still seen to be.
    let mut object = Tree::pruned_below(MAX_DEPTH + 1).deserialize(deserializer)?;
    for pointer in ["/metadata/labels", "/metadata/annotations"] {
        if let Some(Value::Object(entries)) = object.pointer_mut(pointer) {
            entries.values_mut().filter(|value| value.is_null()).for_each(|value| *value = json!(""));
        }
    }
    serde_json::from_value(object).map_err(D::Error::custom)
}

/// The kind comes from the review, so any `/validate-…` path of a replaced operator works.
pub(super) fn router(context: Arc<Context>) -> Router {
    Router::new().route("/{path}", post(answer)).layer(DefaultBodyLimit::max(MAX_BODY)).with_state(context)
}

async fn answer(State(context): State<Arc<Context>>, body: Bytes) -> Result<Json<Value>, (StatusCode, String)> {
    let (arrived, weight) = (Instant::now(), Size::of_json(&body).weight);
    if weight > MAX_WEIGHT {
        return Err((StatusCode::PAYLOAD_TOO_LARGE, format!("the object {}", document::Error::TooHeavy(MAX_WEIGHT))));
    }
    memory::scope(async {
        let busy = |_| (StatusCode::SERVICE_UNAVAILABLE, "busy with other large objects; try again".to_owned());
        timeout_at(arrived + MEMORY_TIMEOUT, memory::draw(weight)).await.map_err(busy)?;
        let review = document::build(weight, || serde_json::from_slice::<Review>(&body));
        let request = review.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?.request;
        let findings = judge(&context, &request, arrived).await;
        Ok(verdict(request, &findings))
    })
    .await
}

fn verdict(request: Request, findings: &[Finding]) -> Json<Value> {
    let (errors, warnings): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.severity == Severity::Error);
    let mut response = json!({"uid": request.uid, "allowed": errors.is_empty(), "warnings": lines(&warnings)});
    if !errors.is_empty() {
        let message = lines(&errors).join("; ");
        let object = request.object.unwrap_or_default();
        tracing::info!(kind = object.kind, object = %object.key(), user = request.user_info.username, cause = message, "refused a write");
        response["status"] = json!({"code": 403, "reason": "Forbidden", "message": message});
    }
    Json(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}))
}

/// The API server drops a warning that has a control character.
fn lines(findings: &[&Finding]) -> Vec<String> {
    let shown =
        findings.iter().take(MAX_FINDINGS).map(|finding| finding.to_string().replace(crate::terminal::is_hidden, " "));
    let hidden = findings.len().saturating_sub(MAX_FINDINGS);
    shown.chain((hidden > 0).then(|| format!("and {hidden} more"))).collect()
}

async fn judge(context: &Context, request: &Request, arrived: Instant) -> Vec<Finding> {
    let old = request.old_object.as_ref();
    let Some(new) = request.object.as_ref().filter(|new| !old.is_some_and(|old| says_the_same(old, new))) else {
        return Vec::new();
    };
    let Some(registered) = context.registry.find(&new.api_version, &new.kind) else {
        return vec![Finding::warning("kind", format!("this operator does not serve {}; see --backends", new.kind))];
    };
    let refused = |findings: &[Finding]| findings.iter().any(|finding| finding.severity == Severity::Error);
    let kind = &registered.kind;
    // The reconcile runs the same checks, so going without them here lets nothing through.
    let weight = [Some(new), old].into_iter().flatten().map(|object| kind.weight(object)).max().unwrap_or_default();
    let mut findings = match timeout_at(arrived + MEMORY_TIMEOUT, memory::draw(weight)).await {
        Ok(()) => check(kind, new, old),
        Err(_) => {
            vec![Finding::warning("spec", "is large and others are ahead of it, so it was not checked; see its status")]
        }
    };
    let admission = Admission { kind: &registered.kind.id, user: &request.user_info, new, old };
    let deadline = arrived + GUARD_TIMEOUT;
    for guard in guards(registered) {
        if !refused(&findings) {
            let verdict = timeout_at(deadline, guard.admit(context, admission)).await;
            findings.extend(verdict.unwrap_or_else(|_| {
                vec![Finding::error("spec", "the author's rights could not be checked in time; try again")]
            }));
        }
    }
    let verdict = if refused(&findings) { "refused" } else { "allowed" };
    REVIEWS.get_or_create(&labels(&[("kind", registered.kind.id.name()), ("verdict", verdict)])).inc();
    findings
}

/// The guards that a kind must pass. Connections are shared between backends and have none.
pub(super) fn guards(registered: &Registered) -> impl Iterator<Item = &Arc<dyn Guard>> {
    let own = !matches!(registered.kind.role, Role::Connection);
    registered.backend.guards.iter().filter(move |_| own)
}

/// Whether an update touches only bookkeeping such as finalizers.
fn says_the_same(old: &Resource, new: &Resource) -> bool {
    old.spec == new.spec
        && old.metadata.labels == new.metadata.labels
        && old.metadata.annotations == new.metadata.annotations
}

/// The kind's own checks. A fault that the stored object has in a field that the update leaves
/// alone is only a warning, so that an invalid object can still be suspended or orphaned.
fn check(kind: &Kind, new: &Resource, old: Option<&Resource>) -> Vec<Finding> {
    let mut findings = kind.check(new);
    let Some(old) = old.filter(|_| !findings.is_empty()) else {
        return findings;
    };
    let known = kind.check(old);
    for finding in &mut findings {
        let untouched = match finding.path.strip_prefix("spec.").and_then(|path| path.split(['.', '[']).next()) {
            Some(field) => old.spec[field] == new.spec[field],
            None => old.spec == new.spec,
        };
        if untouched && known.contains(finding) {
            finding.severity = Severity::Warning;
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use bowline_engine::KindId;

    use super::*;

    fn severities(old: Value, new: Value) -> Vec<Severity> {
        let kind = Kind::plain(KindId::secret(), Default::default).checked_by(|resource| {
            Vec::from_iter((resource.spec["list"][0] != "good").then(|| Finding::error("spec.list[0]", "is bad")))
        });
        let resource = |spec| Resource { spec, ..Resource::default() };
        check(&kind, &resource(new), Some(&resource(old))).iter().map(|finding| finding.severity).collect()
    }

    #[test]
    fn an_old_fault_is_tolerated_only_while_its_field_is_left_alone() {
        let bad = json!({"list": ["bad"]});
        assert_eq!(severities(bad.clone(), json!({"list": ["bad"], "suspend": true})), [Severity::Warning]);
        assert_eq!(severities(bad.clone(), json!({"list": ["worse"]})), [Severity::Error]);
        assert_eq!(severities(json!({"list": ["good"]}), bad), [Severity::Error]);
    }

    #[test]
    fn an_answer_stays_short_and_on_one_line() {
        let finding = Finding::warning("spec", "two\nlines");
        let lines = lines(&[&finding; 25]);
        assert_eq!((lines[0].as_str(), lines[20].as_str(), lines.len()), ("spec: two lines", "and 5 more", 21));
    }
}
