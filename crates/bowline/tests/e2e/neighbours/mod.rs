//! One resource, connection or namespace cannot stall, starve or crash the rest.

mod depth;
mod kubernetes;
mod leases;
mod memory;
mod noise;
pub mod relay;
mod terminal;

use std::io::Write;

use base64::Engine as _;
use bowline_testbed::cluster::{Object, OperatorBuilder, Sandbox};
use bowline_testbed::grafana::{Grafana, Kind, TOKEN};
use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::server::When;
use bowline_testbed::wait;
use serde_json::{Value, json};

use crate::support::{self, grafana::manifest};

async fn scene() -> (Sandbox, Grafana, OperatorBuilder) {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let operator = sandbox.operator().envs(grafana.env());
    (sandbox, grafana, operator)
}

/// A resource whose object has the uid `name`, with the fields of `extra` in its spec.
fn resource(kind: Kind, name: &str, extra: Value) -> Value {
    let mut resource = manifest(kind, name, name);
    let spec = resource["spec"].as_object_mut().unwrap();
    spec.insert("uid".to_owned(), name.into());
    spec.extend(extra.as_object().cloned().unwrap());
    spec.retain(|_, value| !value.is_null());
    resource
}

fn rule(name: &str) -> Value {
    resource(Kind::Rule, name, json!({}))
}

/// A dashboard in `gzipJson` with `count` objects of one field, which weigh a hundred times their text.
fn tiny_objects(name: &str, count: usize, padding: usize) -> Value {
    let (padding, panels) = (" ".repeat(padding), r#"{"a":0},"#.repeat(count));
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(packer, r#"{{"title":"{name}",{padding}"extra":[{panels}0]}}"#).unwrap();
    let packed = base64::engine::general_purpose::STANDARD.encode(packer.finish().unwrap());
    resource(Kind::Dashboard, name, json!({"json": null, "gzipJson": packed}))
}

pub(crate) async fn connection(sandbox: &Sandbox, name: &str, url: &str, token: &str) -> Object {
    sandbox.secret(name, &[("token", token)]).await;
    let auth = json!({"header": {"valueFrom": {"secretKeyRef": {"name": name, "key": "token"}}}});
    let spec = json!({"type": "grafana", "endpoint": {"value": url}, "auth": auth});
    let metadata = json!({"name": name});
    let connection =
        json!({"apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": metadata, "spec": spec});
    sandbox.apply_value(&connection).await
}

/// Runs `bowline` on a file, with 1.5 GB of address space where the system can limit that.
async fn on_file(args: &[&str], text: &str) -> Output {
    let folder = Scratch::new("input").unwrap();
    let mut command = std::process::Command::new("/bin/sh");
    command.env_clear().args(["-c", r#"ulimit -v 1500000 2>/dev/null; exec "$@""#, "sh"]);
    command.arg(support::binary()).args(args).arg(folder.write("input.yaml", text).unwrap());
    Output::of(command).await.unwrap()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in: {}", &text[..text.floor_char_boundary(2000)]);
}
