//! GrafanaMuteTiming.

mod adapter;
mod interval;
mod mark;

use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::{Check, Name, Review, Subject};
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_engine::{Finding, Kind, KindId, Resource};
use schemars::JsonSchema;
use serde_json::{Value, json};

pub(super) use self::adapter::intervals_by_name;
pub(super) use self::interval::Interval;
use self::interval::Spelling;
use super::naming;
use crate::json;
use crate::text::{self, Placeholders};

/// Recurring times at which routes and rules send nothing, or outside which they send nothing.
#[derive(JsonSchema)]
struct Spec {}

pub(super) fn id() -> KindId {
    crate::kind_id("GrafanaMuteTiming", "grafanamutetimings")
}

pub(super) fn kind() -> Kind {
    let crd = || {
        let mut fields = naming::schema();
        json::set(&mut fields, "timeIntervals", schema());
        let mut crd = crate::schema::crd::<Spec>(&id(), &["gmt"], Vec::new(), fields, json!({}));
        crate::schema::require(&mut crd, "timeIntervals");
        crd
    };
    let check = |resource: &Resource| {
        [intervals(resource, Placeholders::sample(resource)).1, text::misspelt("spec", &resource.spec)].concat()
    };
    Kind::mirror(id(), crd, adapter::Timings).checked_by(check).with_tooling(&adapter::Timings)
}

fn schema() -> Value {
    let list = |description: &str, items: Value| json!({"type": "array", "maxItems": 100, "description": description, "items": items});
    let text = |description: &str| json!({"type": "string", "maxLength": 64, "description": description});
    let numbers = |description| list(description, json!({"x-kubernetes-int-or-string": true}));
    let time = json!({"type": "object", "required": ["startTime", "endTime"], "properties": {
        "startTime": text("The first minute, such as `09:00`."),
        "endTime": text("The minute after the last one, up to `24:00`."),
    }});
    let interval = json!({"type": "object", "properties": {
        "times": list("Times of the day.", time),
        "weekdays": list("Days such as `saturday`, or ranges such as `monday:friday`.", json!({"type": "string", "maxLength": 64})),
        "daysOfMonth": numbers("Days such as `1`, or ranges such as `1:5`. The last day is `-1`."),
        "months": numbers("Months such as `december` or `12`, or ranges such as `june:august`."),
        "years": numbers("Years such as `2027`, or ranges such as `2027:2029`."),
        "location": text("The time zone, such as `Europe/Berlin`. By default UTC."),
    }});
    let mut intervals = list("The timing holds in each of these. One holds while all of its fields do.", interval);
    json::set(&mut intervals, "minItems", 1);
    intervals
}

/// The intervals that can be read, and what is wrong with the resource.
fn intervals(resource: &Resource, here: Placeholders<'_>) -> (Vec<Interval>, Vec<Finding>) {
    let (mut intervals, mut found) = (Vec::new(), Vec::from_iter(naming::check(resource, here)));
    for (index, value) in json::items(&resource.spec["timeIntervals"]).iter().enumerate() {
        let path = format!("spec.timeIntervals[{index}]");
        match Interval::read(value, Spelling::Spec) {
            Err(problem) => found.push(Finding::error(format!("{path}.{}", problem.field), problem.message)),
            Ok(interval) if mark::of_interval(&interval.write(Spelling::Api)).is_some() => {
                found.push(Finding::error(path, "is the mark of another mute timing; remove it"));
            }
            Ok(interval) => {
                if interval.is_always() {
                    let finding = Finding::warning(path, "holds at all times, so whatever it mutes is never sent");
                    found.push(finding.with_fix("name some times or days"));
                }
                intervals.push(interval);
            }
        }
    }
    (intervals, found)
}

impl Review for adapter::Timings {
    fn provides(&self, subject: Subject<'_>) -> Vec<Name> {
        super::review::TIMING.names(subject)
    }

    /// The only warning about a whole interval is that it always holds.
    fn check_of(&self, _: &Resource, finding: &Finding) -> Option<Check> {
        (finding.path.rsplit_once('[')?.0 == "spec.timeIntervals").then_some(Check::MutesEverything)
    }
}

impl Tooling for adapter::Timings {
    fn review(&self) -> &dyn Review {
        self
    }

    fn key_order(&self) -> KeyOrder {
        super::KEY_ORDER
    }

    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        let year = if scratch.edition == "first" { "2001" } else { "2002" };
        Some(json!({"name": scratch.name, "timeIntervals": [{"years": [year], "months": ["may"]}]}))
    }
}
