//! `bowline` with one more backend: a server that keeps notes. CONTRIBUTING.md walks through it.
//!
//! The server has `GET` and `POST /notes`, and `GET`, `PUT` and `DELETE /notes/<id>`. A note is
//! `{"id", "title", "text", "owner"}`, and the caller picks the id.

use std::process::ExitCode;

use async_trait::async_trait;
use bowline_engine::adapter::{ADOPT, Imported, Page, Write, Written};
use bowline_engine::connection::{ConnectionKinds, DefaultAuth, DefaultConnection, Variable};
use bowline_engine::http::{Reply, Request};
use bowline_engine::tooling::audit::Audit;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::{self, KeyOrder, Plugin, Tooling};
use bowline_engine::{
    Adapter, Backend, Call, Desired, Failure, Finding, Id, Inputs, Kind, KindId, Observed, Resource, Traits, schema,
};
use clap::{Arg, ArgMatches, FromArgMatches};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde::Deserialize;
use serde_json::{Value, json};

fn main() -> ExitCode {
    bowline::cli::main_with(&[&NotesPlugin])
}

// 1. The kind: its names, its schema, and the checks that a schema cannot make.

fn kind_id() -> KindId {
    KindId::new("example.bowline.dev", "v1alpha1", "Note", "notes", true)
}

fn crd() -> CustomResourceDefinition {
    let spec = json!({
        "type": "object",
        "required": ["title"],
        "properties": {
            "id": {"type": "string", "minLength": 1, "description": "The note's id. Without it, one is derived."},
            "title": {"type": "string", "description": "The note's title, on one line."},
            "text": {"type": "string", "description": "What the note says."},
        },
    });
    let columns = json!([schema::condition_column("Ready", "Ready", "status")]);
    schema::crd(&kind_id(), "A note.", &[], columns, spec, json!({"type": "object", "properties": {}}))
}

fn check(resource: &Resource) -> Vec<Finding> {
    match resource.spec["title"].as_str() {
        Some(title) if title.contains('\n') => {
            vec![Finding::error("spec.title", "has several lines; move the rest to spec.text")]
        }
        _ => Vec::new(),
    }
}

// 2. The adapter: how a spec becomes a note, and how the server is called.

struct Notes;

/// A note as the server has it.
#[derive(Deserialize)]
struct Note {
    id: String,
    title: String,
    text: String,
    /// The server keeps any text here, so it carries the ownership mark.
    owner: Option<String>,
}

impl From<Note> for Observed {
    fn from(Note { id, title, text, owner }: Note) -> Self {
        Self { id, body: Some(json!({"title": title, "text": text})), title, mark: owner, ..Self::default() }
    }
}

fn payload(write: Write<'_>) -> Value {
    let body = &write.desired.body;
    json!({"id": write.id, "title": body["title"], "text": body["text"], "owner": write.mark})
}

fn error_in(reply: &Reply) -> String {
    reply.json::<Value>().unwrap_or_default()["error"].as_str().unwrap_or_default().to_owned()
}

fn accept(reply: Reply) -> Result<Reply, Failure> {
    if reply.is_success() { Ok(reply) } else { Err(reply.failure(&error_in(&reply))) }
}

/// Only the server's own words mean that a note is gone. A proxy's 404 does not.
fn is_gone(reply: &Reply) -> bool {
    reply.status == 404 && error_in(reply) == "no such note"
}

fn written(reply: Reply) -> Result<Written, Failure> {
    Ok(Written::Id(accept(reply)?.json::<Note>()?.id))
}

#[async_trait]
impl Adapter for Notes {
    fn traits(&self) -> Traits {
        Traits::new("note")
    }

    async fn render(&self, resource: &Resource, _inputs: &Inputs<'_>) -> Result<Desired, Failure> {
        let spec = &resource.spec;
        Ok(Desired {
            id: spec["id"].as_str().map_or(Id::Any, |id| Id::Pinned(id.to_owned())),
            body: json!({"title": spec["title"], "text": spec["text"].as_str().unwrap_or_default()}),
            ..Desired::default()
        })
    }

    async fn read(&self, call: &Call, id: &str) -> Result<Option<Observed>, Failure> {
        let reply = call.remote.call(Request::get("/notes").segment(id)).await?;
        Ok(if is_gone(&reply) { None } else { Some(accept(reply)?.json::<Note>()?.into()) })
    }

    async fn list(&self, call: &Call, _cursor: Option<&str>) -> Result<Page, Failure> {
        let notes: Vec<Note> = accept(call.remote.call(Request::get("/notes")).await?)?.json()?;
        Ok(Page { items: notes.into_iter().map(Observed::from).collect(), next: None })
    }

    async fn create(&self, call: &Call, write: Write<'_>) -> Result<Written, Failure> {
        let reply = call.remote.call(Request::post("/notes").json(&payload(write))).await?;
        if reply.status == 409 { Err(Failure::already_exists("a note with this id exists")) } else { written(reply) }
    }

    async fn update(&self, call: &Call, write: Write<'_>, current: &Observed) -> Result<Written, Failure> {
        written(call.remote.call(Request::put("/notes").segment(&current.id).json(&payload(write))).await?)
    }

    async fn delete(&self, call: &Call, current: &Observed) -> Result<(), Failure> {
        let reply = call.remote.call(Request::delete("/notes").segment(&current.id)).await?;
        if is_gone(&reply) { Ok(()) } else { accept(reply).map(drop) }
    }

    async fn import(&self, _call: &Call, observed: &Observed) -> Result<Imported, Failure> {
        let mut spec = observed.body.clone().unwrap_or_default();
        spec["id"] = json!(observed.id);
        Ok(Imported { spec, annotations: [(ADOPT.to_owned(), "true".to_owned())].into(), warnings: Vec::new() })
    }
}

// 3. The tooling: what the commands need to know of the kind. All of it is optional.

impl Tooling for Notes {
    fn page(&self, base: &str, id: &str) -> Option<String> {
        Some(format!("{base}/notes/{id}"))
    }

    fn key_order(&self) -> KeyOrder {
        KeyOrder { first: &["title"], last: &["text"] }
    }

    fn audit(&self) -> Option<Audit> {
        Some(Audit::Listed("note"))
    }

    fn refused_spec(&self) -> Option<Value> {
        Some(json!({"title": "two\nlines"}))
    }

    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        Some(json!({"title": scratch.name, "text": scratch.description()}))
    }
}

// 4. The plugin: the backend's name, its flags, and the one registration.

#[derive(clap::Args)]
#[command(next_help_heading = "Notes")]
struct Flags {
    /// A Secret with NOTES_URL and NOTES_TOKEN, in place of those variables
    #[arg(long, value_name = "SECRET")]
    notes_secret: Option<String>,
}

struct NotesPlugin;

impl Plugin for NotesPlugin {
    fn name(&self) -> &'static str {
        "notes"
    }

    fn flags(&self) -> Vec<Arg> {
        tooling::flags::<Flags>()
    }

    fn backend(&self, flags: &ArgMatches) -> Result<Backend, clap::Error> {
        let variable = |name| Variable { name, secret_key: None };
        Ok(Backend {
            kinds: vec![Kind::mirror(kind_id(), crd, Notes).checked_by(check).with_tooling(&Notes)],
            connections: Some(ConnectionKinds::bowline()),
            default_connection: Some(DefaultConnection {
                endpoint: variable("NOTES_URL"),
                auth: DefaultAuth::Bearer(variable("NOTES_TOKEN")),
                secret_flag: "--notes-secret",
                secret: Flags::from_arg_matches(flags)?.notes_secret,
            }),
            ..Backend::new(self.name())
        })
    }
}
