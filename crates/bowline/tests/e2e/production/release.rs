//! Packs a release with the workflow's own steps, and installs it outside the checkout.
//!
//! The binary in it is the one under test, and a server on loopback stands for the release's page.

use std::{fs, path::PathBuf, process::Command};

use bowline_testbed::{
    cluster::documents,
    grafana::{self, Grafana, Kind},
    process::{Output, Scratch, free_port},
    repository,
    server::{Reply, Request, StandIn},
};

use super::{
    dashboard, guide,
    install::{NAMESPACE, all_served, assert_was_never_refused, crds, empty_cluster, run_pod_in},
    shipped,
};
use crate::support;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const IMAGE: &str = "registry.example.com/owner/bowline";

/// The target that a release has for this machine.
fn target() -> String {
    let system = if cfg!(target_os = "macos") { "apple-darwin" } else { "unknown-linux-musl" };
    format!("{}-{system}", std::env::consts::ARCH)
}

async fn passes(command: Command) -> String {
    Output::of(command).await.unwrap().success().unwrap()
}

/// Runs the packing steps on a copy of what they read, and gives the folder of the release's files.
async fn pack(runner: &Scratch) -> PathBuf {
    let workflow = documents(&shipped(".github/workflows/release.yaml")).remove(0);
    let step = |job: &str, name: &str| {
        let found = workflow["jobs"][job]["steps"].as_array().unwrap().iter().find(|step| step["name"] == name);
        found.and_then(|step| step["run"].as_str()).unwrap_or_else(|| panic!("{job} has no step {name:?}"))
    };
    let script = [
        r#"cp -R "$CHECKOUT"/{LICENSE,charts,deploy} .; mkdir -p dist "target/$TARGET/release""#,
        r#"cp "$BINARY" "target/$TARGET/release""#,
        step("binaries", "Pack the binary"),
        // The artifacts' way from one job to the next.
        "mv bowline-*.tar.gz dist",
        step("publish", "Point the chart and install.yaml at it"),
        step("publish", "Pack the chart"),
        step("publish", "Write the checksums"),
    ];
    let mut shell = guide::shell(runner, &[], &script.join("\n"));
    shell.env("CHECKOUT", repository::root()).env("BINARY", support::binary());
    shell.envs([("TARGET", target().as_str()), ("VERSION", VERSION), ("IMAGE", IMAGE)]);
    passes(shell).await;
    runner.path().join("dist")
}

/// The action's installer, with a `gh` that downloads from `release` what the patterns name.
async fn run_the_action(home: &Scratch, release: &str) -> Output {
    let gh = r#"while [ $# -gt 0 ]; do if [ "$1" = --pattern ]; then curl -fsSO "$RELEASE/$2"; fi; shift; done"#;
    guide::stand_in(home, "gh", gh);
    let mut shell = guide::shell(home, &[], r#""$SCRIPT"; "$(cat "$GITHUB_PATH")/bowline" --version"#);
    shell.env("SCRIPT", repository::root().join("action/install.sh")).env("GITHUB_PATH", home.path().join("path"));
    shell.env("RUNNER_TEMP", home.path()).env("TMPDIR", home.path());
    shell.envs([("RELEASE", release), ("VERSION", "v0"), ("REPOSITORY", "owner/bowline"), ("INPUT_TESTS", "")]);
    Output::of(shell).await.unwrap()
}

#[tokio::test]
async fn the_chart_and_the_command_install_from_a_releases_files() {
    let runner = Scratch::new("release").unwrap();
    let (dist, sandbox) = tokio::join!(pack(&runner), empty_cluster());
    let manifests = documents(&fs::read_to_string(dist.join("install.yaml")).unwrap());
    let (image, image_at) = (format!("{IMAGE}:{VERSION}"), "/spec/template/spec/containers/0/image");
    assert_eq!(Vec::from_iter(manifests.iter().filter_map(|it| it.pointer(image_at)?.as_str())), [&image]);
    let files = dist.clone();
    let page = StandIn::start(move |request: &Request| match fs::read(files.join(&request.path[1..])) {
        Ok(bytes) => Reply::bytes(200, "application/octet-stream", bytes),
        Err(_) => Reply::empty(404),
    });

    let section = |heading| guide::blocks("docs/install.md", heading, "sh").concat();
    let variables = guide::with_value(&section("From a release"), "RELEASE", &page.url());
    let variables = guide::with_value(&variables, "TARGET", &target());
    let reader = |script: &str| {
        let mut shell = guide::shell(sandbox.scratch(), &[], &format!("{variables}{script}"));
        shell.env("KUBECONFIG", sandbox.kubeconfig());
        shell
    };
    passes(reader(&section("The release's command"))).await;
    let printed = documents(&passes(reader("~/.local/bin/bowline crds")).await);

    passes(reader(&section("The release's chart"))).await;
    assert_eq!(crds(&sandbox).await.len(), printed.len());
    all_served(&sandbox).await;
    let deployment = sandbox.within(NAMESPACE).object("apps/v1", "Deployment", "bowline").get().await;
    assert_eq!(deployment.pointer(image_at).unwrap(), &image);
    let grafana = Grafana::cloud();
    let connection = [("GRAFANA_CLOUD_URL", &*grafana.url()), ("GRAFANA_CLOUD_API_KEY", grafana::TOKEN)];
    let pod = run_pod_in(&sandbox, NAMESPACE, free_port(), &connection).await;
    sandbox.apply_value(&dashboard("overview")).await.ready().await;
    assert_eq!(grafana.uids(Kind::Dashboard), ["overview"]);
    assert_was_never_refused(&pod);

    let installed = run_the_action(&Scratch::new("action").unwrap(), &page.url()).await.success().unwrap();
    assert!(installed.contains(&format!("bowline {VERSION}")), "{installed}");
    let archive = format!("bowline-{}.tar.gz", target());
    fs::write(dist.join(&archive), "cut short").unwrap();
    let refused = run_the_action(&Scratch::new("action").unwrap(), &page.url()).await;
    assert!(refused.code != Some(0) && refused.stdout.contains(&format!("{archive}: FAILED")), "{refused:?}");
}
