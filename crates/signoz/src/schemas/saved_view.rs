//! Saved views of the explorers.

use super::query;
use crate::shape::{Shape, choice, flag, list, record, text, whole};

pub fn saved_view() -> Shape {
    let view = record([
        ("displayName", text().required().doc("The title.")),
        ("panelType", choice("list trace graph table value").required().deciding()),
        ("requestType", query::request_type().required().deciding()),
        ("queries", query::queries().required()),
        ("selectedFields", list(query::field_key()).doc("The columns.")),
        ("display", record([("maxLines", whole())]).and_texts("format fontSize color")),
    ]);
    let source = choice("logs traces metrics meter ai_observability");
    record([
        (
            "name",
            text().doc(
                "Identifies the view in SigNoz and cannot change. A DNS label; the resource's \
                 name if left out.",
            ),
        ),
        ("generateName", flag().doc("Accepted so that exports apply as they are. Has no effect.")),
        ("schemaVersion", choice("v2").doc("The version of this format: `v2` if left out.")),
        ("source", source.required().deciding().doc("The explorer that lists it.")),
        ("spec", view.required()),
    ])
}
