//! Log lines as flat JSON objects.
//!
//! `tracing-subscriber`'s own format nests the fields of spans in an array, beside a `name` key of
//! its own that hides the resource's. Flat keys are also what log stores index.

use std::{collections::BTreeMap, fmt};

use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};
use tracing::Event;
use tracing_subscriber::{
    Registry,
    fmt::{
        FmtContext, FormatEvent, FormatFields, FormattedFields,
        format::{JsonFields, Writer},
        time::FormatTime,
    },
};

use super::TimeEncoding;

/// Writes the time, the level and the message, then the fields of the event and of its spans.
pub(super) struct Flat(pub(super) TimeEncoding);

impl FormatEvent<Registry, JsonFields> for Flat {
    fn format_event(
        &self,
        context: &FmtContext<'_, Registry, JsonFields>,
        mut out: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        // Values stay as they are spelt, since one may be a whole dashboard.
        let parse = |text: &str| serde_json::from_str::<BTreeMap<String, Box<RawValue>>>(text).unwrap_or_default();
        let mut fields = BTreeMap::new();
        for span in context.event_scope().into_iter().flat_map(|scope| scope.from_root()) {
            if let Some(recorded) = span.extensions().get::<FormattedFields<JsonFields>>() {
                fields.extend(parse(recorded));
            }
        }
        let mut own = String::new();
        context.format_fields(Writer::new(&mut own), event)?;
        fields.extend(parse(&own));
        fields
            .entry("target".to_owned())
            .or_insert_with(|| to_raw_value(event.metadata().target()).unwrap_or_default());

        out.write_str(r#"{"timestamp":""#)?;
        self.0.format_time(&mut out)?;
        let message = fields.remove("message");
        let message = message.as_deref().map_or(r#""""#, RawValue::get);
        write!(out, r#"","level":"{}","message":{message}"#, event.metadata().level())?;
        for (key, value) in fields {
            write!(out, ",{}:{value}", Value::String(key))?;
        }
        writeln!(out, "}}")
    }
}
