//! Notification channels, in the format of SigNoz's second channel API.

use crate::shape::{Shape, choice, flag, list, map, open, record, text, union, whole};

pub fn notification_channel() -> Shape {
    let config = union(
        "kind",
        [
            ("webhook", needing("url").and_texts("username password bearerToken")),
            ("slack", slack()),
            ("email", needing("to").and([("html", text()), ("headers", map(text()))])),
            (
                "pagerduty",
                needing("routingKey")
                    .and([("details", map(text()))])
                    .and_texts("url source client clientUrl description severity component group class"),
            ),
            (
                "opsgenie",
                needing("apiKey")
                    .and([("details", map(text()))])
                    .and_texts("apiUrl message description source priority"),
            ),
            ("msteams", needing("webhookUrl").and_texts("title text")),
            ("googlechat", needing("webhookUrl").and_texts("title text")),
            ("jira", jira()),
            ("jsmops", needing("apiKey").and_texts("message description priority tags")),
            ("incidentio", needing("url token").and([("metadata", map(text()))]).and_texts("title description")),
            ("telegram", telegram()),
        ],
    );
    record([
        ("name", text().doc("A DNS label; the resource's name if left out.")),
        ("generateName", flag().doc("Accepted so that exports apply as they are. Has no effect.")),
        (
            "displayName",
            text().doc(
                "What rules and route policies call the channel. Identifies it in SigNoz and \
                 cannot change. If left out: that of the channel with this `name`, else `name`.",
            ),
        ),
        (
            "config",
            config
                .filled_later()
                .required()
                .doc("Where notifications go. Supply addresses and keys through `spec.valuesFrom`."),
        ),
    ])
}

/// What every kind of channel has, and the text fields that this one cannot do without.
fn needing(names: &'static str) -> Shape {
    let resolved = flag().zero_counts().doc("Also notifies when an alert resolves.");
    let needed = names.split_whitespace().map(|name| (name, text().required()));
    record([("sendResolved", resolved)]).and(needed.collect::<Vec<_>>())
}

fn slack() -> Shape {
    let field = record([("title", text().required()), ("value", text().required()), ("short", flag())]);
    let confirm = record([("text", text().required())]).and_texts("title okText dismissText");
    let action = record([("type", text().required()), ("text", text().required()), ("confirm", confirm)]);
    needing("apiUrl")
        .and([("fields", list(field)), ("actions", list(action.and_texts("url style name value")))])
        .and_texts("channel title titleLink pretext text fallback footer color")
}

fn jira() -> Shape {
    let auth = record([]).and_texts("email apiToken pat");
    needing("site project issueType")
        .and([
            ("deployment", choice("cloud selfhosted").recent()),
            ("auth", auth.recent().doc("`email` and `apiToken` for Jira Cloud, else `pat`.")),
            ("email", text().doc("For a SigNoz whose Jira channels have no `auth`.")),
            ("apiToken", text().doc("For a SigNoz whose Jira channels have no `auth`.")),
            ("labels", list(text())),
            ("customFields", open()),
        ])
        .and_texts(
            "summary description priority resolveTransition reopenTransition reopenDuration \
             wontFixResolution",
        )
}

fn telegram() -> Shape {
    needing("botToken").and([
        ("chatId", whole().required()),
        ("messageThreadId", whole()),
        ("message", text()),
        ("apiUrl", text()),
        ("disableNotifications", flag()),
    ])
}
