//! The CRDs. Every rule that CEL can hold is here too, so that it holds without the webhook.

use bowline_engine::KindId;
use bowline_engine::connection::ConnectionKinds;
use bowline_engine::schema::{self, DURATION_PATTERN, column, condition_column};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use super::{COLLECTOR, DISCOVERY, POLICY, SYNC};
use crate::matcher;

fn field(type_: &str, description: &str) -> Value {
    json!({ "type": type_, "description": description })
}

fn text(description: &str) -> Value {
    field("string", description)
}

/// `schema` with the keywords of `more` added.
fn with(mut schema: Value, more: Value) -> Value {
    if let (Some(schema), Value::Object(more)) = (schema.as_object_mut(), more) {
        schema.extend(more);
    }
    schema
}

fn rules(schema: Value, rules: &[(&str, &str)]) -> Value {
    let rule = |(rule, message): &(&str, &str)| json!({ "rule": rule, "message": message });
    let rules: Value = rules.iter().map(rule).collect();
    with(schema, json!({ "x-kubernetes-validations": rules }))
}

fn time(description: &str) -> Value {
    with(text(description), json!({ "format": "date-time" }))
}

fn count(description: &str) -> Value {
    with(field("integer", description), json!({ "format": "int32" }))
}

fn defaulted(schema: Value, default: impl Into<Value>) -> Value {
    with(schema, json!({ "default": default.into() }))
}

fn one_of(description: &str, values: &[&str]) -> Value {
    with(text(description), json!({ "enum": values }))
}

fn list(description: &str, items: Value) -> Value {
    with(field("array", description), json!({ "items": items }))
}

fn texts(description: &str) -> Value {
    list(description, json!({ "type": "string" }))
}

fn map(description: &str) -> Value {
    let values = json!({ "additionalProperties": { "type": "string" } });
    with(field("object", description), values)
}

fn object(description: &str, required: &[&str], properties: Value) -> Value {
    let required = (!required.is_empty()).then_some(required);
    let members = json!({ "required": required, "properties": properties });
    with(field("object", description), members)
}

fn attributes(description: &str, at_least: usize) -> Value {
    let limits = json!({
        "minProperties": at_least,
        "maxProperties": 100,
        "additionalProperties": { "type": "string", "maxLength": 1024 },
    });
    let reserved = "keys must not start with \"collector.\", which Fleet Management reserves";
    rules(
        with(map(description), limits),
        &[("self.all(k, !k.startsWith('collector.'))", reserved), ("!('' in self)", "keys must not be empty")],
    )
}

fn selector(description: &str) -> Value {
    let ids = list("Collector IDs.", json!({ "type": "string", "pattern": r"\S" }));
    let properties = json!({
        "matchers": matcher::schema("Matchers such as `collector.os=linux`. All must hold."),
        "collectorIDs": with(ids, json!({ "maxItems": 1000 })),
    });
    object(description, &[], properties)
}

fn rule_selector() -> Value {
    let description = "Selects among this namespace's Collector resources: those listed by ID, \
        and those whose local attributes satisfy all matchers.";
    let rule = "(has(self.matchers) && size(self.matchers) > 0) || \
        (has(self.collectorIDs) && size(self.collectorIDs) > 0)";
    let message = "give matchers or collectorIDs; an empty selector selects nothing";
    rules(selector(description), &[(rule, message)])
}

/// A CRD with the common status and the columns Ready and Age. The spec's description is its own.
fn crd(id: &KindId, short: &str, columns: &[Value], spec: Value, status: Value) -> CustomResourceDefinition {
    let common = [condition_column("Ready", "Ready", "status"), column("Age", "date", ".metadata.creationTimestamp")];
    let columns = columns.iter().cloned().chain(common).collect();
    let forced = text("The last value of the `force-sync` annotation that was acted on.");
    let status = with(status, json!({ "lastForceSync": forced }));
    let status = object("What the operator last saw.", &[], status);
    let description = spec["description"].as_str().unwrap_or_default().to_owned();
    let mut crd = schema::crd(id, &description, &[short], columns, spec, status);
    schema::add_common_status(&mut crd);
    crd
}

fn connected(mut crd: CustomResourceDefinition) -> CustomResourceDefinition {
    schema::add_connection_ref(&mut crd, &ConnectionKinds::bowline());
    crd
}

fn last_sync_column() -> Value {
    column("Last Sync", "date", ".status.lastSyncTime")
}

fn sync_times(status: Value) -> Value {
    let times = json!({
        "lastSyncTime": time("The last attempt that changed this status."),
        "lastSuccessTime": time("The last successful attempt that changed this status."),
    });
    with(status, times)
}

pub(super) fn collector() -> CustomResourceDefinition {
    let duration = |about| with(text(about), json!({ "maxLength": 64, "pattern": DURATION_PATTERN }));
    let id = text("The ID that the collector registers under.");
    let id = with(id, json!({ "pattern": r"\S" }));
    let reclaim = "`Delete` removes the attributes that were set when this resource is deleted; \
        `Orphan` leaves them. The collector itself always stays.";
    let spec = json!({
        "id": rules(id, &[("self == oldSelf", "spec.id is immutable; create another Collector")]),
        "name": text("The display name. Left alone if unset."),
        "enabled": field("boolean", "If false, the collector gets no pipelines. Left alone if unset."),
        "remoteAttributes": attributes("Attributes to set. They beat any policy's.", 0),
        "interval": duration("How often drift is undone. The shortest on a connection serves all its collectors."),
        "retryInterval": duration("The wait after a failure that may heal."),
        "suspend": field("boolean", "While true, the collector is not changed, even if this resource is deleted."),
        "reclaimPolicy": one_of(reclaim, &["Delete", "Orphan"]),
    });
    let kinds = ["ExternalAttributeSync", "Collector", "RemoteAttributePolicy"];
    let owner = json!({
        "key": text("The attribute."),
        "ownerKind": one_of("The kind of the resource that sets it.", &kinds),
        "ownerName": text("That resource, as `namespace/name`."),
        "value": text("The value it sets."),
        "previousValue": text("The value that this one replaced, if that was also set from here."),
    });
    let owner = object("One attribute.", &["key", "ownerKind"], owner);
    let status = json!({
        "registered": field("boolean", "Whether Fleet Management knows the collector."),
        "name": text("Its display name."),
        "enabled": field("boolean", "Whether it gets pipelines."),
        "collectorType": one_of("What it runs.", &["Alloy", "OpenTelemetryCollector", "Unspecified"]),
        "createdAt": time("When it first registered."),
        "updatedAt": time("When it had last changed, as of this status."),
        "lastPing": time("The same as `updatedAt`."),
        "markedInactiveAt": time("When it was marked inactive."),
        "localAttributes": map("The attributes that it reports itself."),
        "effectiveRemoteAttributes": map("The merged attributes that are set from this cluster."),
        "attributeOwners": list("Who sets each of them. Only these are ever removed.", owner),
    });
    let columns = [
        column("ID", "string", ".spec.id"),
        column("Type", "string", ".status.collectorType"),
        column("Registered", "boolean", ".status.registered"),
    ];
    let about = "The remote attributes of one collector in Grafana Fleet Management.";
    connected(crd(&COLLECTOR, "fmcol", &columns, object(about, &["id"], spec), status))
}

pub(super) fn discovery() -> CustomResourceDefinition {
    let poll = text("The time between polls; at least 1m.");
    let poll = defaulted(with(poll, json!({ "maxLength": 64 })), "5m");
    let often = "self == '' || duration(self) >= duration('1m')";
    let target = json!({ "maxLength": 63, "pattern": "^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$" });
    let removed = "Whether a Collector that is no longer selected is marked stale, or deleted.";
    let policy = json!({
        "onCollectorRemoved": defaulted(one_of(removed, &["Keep", "Delete"]), "Keep"),
        "onConflict": defaulted(one_of("What to do when a Collector's name is taken.", &["Skip"]), "Skip"),
    });
    let spec = json!({
        "pollInterval": rules(poll, &[(often, "must be a duration of at least 1m")]),
        "selector": selector("Selects the collectors that satisfy both parts. Empty selects all."),
        "targetNamespace": with(text("Where the Collectors are made. Defaults to this namespace."), target),
        "includeInactive": defaulted(field("boolean", "Also select inactive collectors."), false),
        "policy": object("What happens to the Collectors.", &[], policy),
    });
    let conflict = json!({
        "collectorID": text("The collector."),
        "crName": text("The name that its Collector would have."),
        "reason": text("What has that name."),
    });
    let status = sync_times(json!({
        "collectorsObserved": count("How many collectors are selected."),
        "collectorsManaged": count("How many Collectors there are, stale ones included."),
        "staleCollectors": texts("The IDs of up to 100 Collectors that are no longer selected."),
        "conflicts": list("Up to 100 collectors that cannot get a Collector.", object("One of them.", &[], conflict)),
    }));
    let columns = [
        column("Poll", "string", ".spec.pollInterval"),
        column("Observed", "integer", ".status.collectorsObserved"),
        column("Managed", "integer", ".status.collectorsManaged"),
        last_sync_column(),
    ];
    let about = "Makes a Collector resource for each selected collector in Grafana Fleet Management.";
    connected(crd(&DISCOVERY, "fmcd", &columns, object(about, &[], spec), status))
}

pub(super) fn policy() -> CustomResourceDefinition {
    let priority = count("Among policies, the highest wins a key, then the first by name.");
    let spec = json!({
        "selector": rule_selector(),
        "attributes": attributes("The attributes to set.", 1),
        "priority": defaulted(priority, 0),
    });
    let status = json!({
        "matchedCount": count("How many collectors are selected."),
        "matchedCollectorIDs": texts("The first 1,000 of them."),
    });
    let columns =
        [column("Priority", "integer", ".spec.priority"), column("Matched", "integer", ".status.matchedCount")];
    let about = "Default remote attributes for the collectors that a selector picks.";
    crd(&POLICY, "fmrap", &columns, object(about, &["selector", "attributes"], spec), status)
}

fn source() -> Value {
    let http = json!({
        "url": text("Where the JSON document is. It must be https if `secretRef` is set."),
        "method": defaulted(one_of("The method. No body is sent.", &["GET", "POST"]), "GET"),
        "recordsPath": text("The dotted keys that lead to the array of records; empty for the root."),
    });
    let sql = json!({
        "driver": text("`postgres` or `mysql`."),
        "query": text("One SELECT. It runs in a read-only transaction."),
    });
    let secret = json!({
        "name": text("Its name."),
        "namespace": text("If set, it must be this namespace."),
    });
    let keys = "The Secret with `bearer-token`, or `username` and `password`, or for SQL `dsn`.";
    let source = json!({
        "kind": one_of("The kind of source.", &["HTTP", "SQL"]),
        "http": object("An HTTP source.", &["url"], http),
        "sql": object("A SQL source.", &[], sql),
        "secretRef": object(keys, &[], secret),
    });
    rules(
        object("Where the records come from.", &["kind"], source),
        &[
            ("has(self.http) == (self.kind == 'HTTP')", "give http if, and only if, kind is HTTP"),
            ("has(self.sql) == (self.kind == 'SQL')", "give sql if, and only if, kind is SQL"),
        ],
    )
}

pub(super) fn sync() -> CustomResourceDefinition {
    let id_field = text("The field that holds the collector's ID.");
    let mapping = json!({
        "collectorIDField": with(id_field, json!({ "pattern": r"\S" })),
        "attributeFields": attributes("For each attribute, the field that holds its value.", 1),
        "requiredKeys": texts("Fields without which a record is skipped."),
    });
    let required = ["collectorIDField", "attributeFields"];
    let empty = "Take a source with no records at its word, and remove what it had set.";
    let spec = json!({
        "source": source(),
        "schedule": text("A duration such as `5m`, or five cron fields, in UTC or after `CRON_TZ=<zone>`."),
        "selector": rule_selector(),
        "mapping": object("How a record becomes attributes.", &required, mapping),
        "allowEmptyResults": defaulted(field("boolean", empty), false),
    });
    let claim = json!({
        "collectorID": text("The collector."),
        "attributes": map("What the source has for it."),
    });
    let claim = object("One collector's record.", &["collectorID"], claim);
    let status = sync_times(json!({
        "recordsSeen": count("How many records the last good fetch returned."),
        "recordsApplied": count("How many selected collectors have a record."),
        "ownedKeys": list("A sample of up to 1,000 of them.", claim),
    }));
    let columns = [
        column("Source", "string", ".spec.source.kind"),
        column("Schedule", "string", ".spec.schedule"),
        last_sync_column(),
        column("Records", "integer", ".status.recordsApplied"),
    ];
    let about = "Sets collectors' remote attributes from an HTTP endpoint or a SQL database.";
    let required = ["source", "schedule", "selector", "mapping"];
    crd(&SYNC, "fmeas", &columns, object(about, &required, spec), status)
}
