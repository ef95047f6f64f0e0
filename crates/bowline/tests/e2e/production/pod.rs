//! The chart's pod, run under bubblewrap as a kubelet would run the image.
//!
//! The root holds only what the Dockerfile puts there, and the shared libraries that a test build
//! needs. The network is the machine's, so the pod's addresses are moved to loopback.

use std::{fs, path::Path, process::Command};

use bowline_testbed::{
    background,
    cluster::{Kube, Sandbox},
    grafana::{self, Grafana, Kind},
    process::{Output, Process, Signal, free_port},
    server::Certificate,
    tools, wait,
};
use nix::{sys::signal::kill, unistd::Pid};
use regex::Regex;
use serde_json::{Value, json};

use super::{
    assert_serves_webhook, dashboard,
    install::{NAMESPACE, decoded, empty_cluster, helm},
    shipped, trusting,
};
use crate::support;

const CA_CERTIFICATES: &str = "/etc/ssl/certs/ca-certificates.crt";

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// What follows an instruction in the Dockerfile's last stage.
fn image(instruction: &str) -> String {
    let dockerfile = shipped("Dockerfile");
    let found = dockerfile.lines().rev().find_map(|line| line.strip_prefix(instruction)?.strip_prefix(' '));
    found.unwrap_or_else(|| panic!("the Dockerfile has no {instruction}")).to_owned()
}

/// The arguments of `bwrap` that make the container of `pod`, up to its command.
async fn container(sandbox: &Sandbox, pod: &Value) -> Vec<String> {
    let (system, container) = (sandbox.within(NAMESPACE), &pod["containers"][0]);
    let (user, path) = (image("USER"), image("ENV"));
    let ((uid, gid), (_, path)) = (user.split_once(':').unwrap(), path.split_once("PATH=").unwrap());
    let mut args = Vec::new();
    let mut add = |words: &[&str]| args.extend(words.iter().map(|word| (*word).to_owned()));

    add(&["--unshare-user", "--uid", uid, "--gid", gid, "--cap-drop", "ALL", "--die-with-parent"]);
    add(&["--unshare-pid", "--as-pid-1", "--unshare-uts", "--hostname", "bowline-0"]);
    add(&["--proc", "/proc", "--dev", "/dev", "--chdir", "/"]);
    add(&["--ro-bind", support::binary().to_str().unwrap(), &format!("{path}/bowline")]);
    add(&["--ro-bind", CA_CERTIFICATES, CA_CERTIFICATES]);
    let libraries = Command::new("ldd").arg(support::binary()).output().unwrap().stdout;
    for library in String::from_utf8(libraries).unwrap().split_whitespace().filter(|word| word.starts_with('/')) {
        add(&["--ro-bind", library, library]);
    }

    let account = system.object("v1", "ServiceAccount", text(&pod["serviceAccountName"]));
    let granted = account.call("POST", "/token", Some(&json!({"spec": {}}))).await.unwrap();
    let files =
        [("token", text(&granted["status"]["token"])), ("ca.crt", sandbox.plane().ca_pem()), ("namespace", NAMESPACE)];
    let folder = volume(sandbox, "account", files.map(|(name, text)| (name.to_owned(), text.into())));
    add(&["--ro-bind", &folder, "/var/run/secrets/kubernetes.io/serviceaccount"]);
    for mount in items(&container["volumeMounts"]) {
        let source = items(&pod["volumes"]).iter().find(|volume| volume["name"] == mount["name"]).unwrap();
        let secret = system.object("v1", "Secret", text(&source["secret"]["secretName"])).get().await;
        let files = secret["data"].as_object().unwrap().iter().map(|(name, data)| (name.clone(), decoded(data)));
        add(&["--ro-bind", &volume(sandbox, text(&mount["name"]), files), text(&mount["mountPath"])]);
    }
    if container["securityContext"]["readOnlyRootFilesystem"] == true {
        add(&["--remount-ro", "/"]);
    }

    let api_server = sandbox.plane().url();
    let (host, port) = api_server.trim_start_matches("https://").split_once(':').unwrap();
    add(&["--clearenv", "--setenv", "PATH", path, "--setenv", "HOSTNAME", "bowline-0"]);
    add(&["--setenv", "KUBERNETES_SERVICE_HOST", host, "--setenv", "KUBERNETES_SERVICE_PORT", port]);
    for variable in items(&container["env"]) {
        add(&["--setenv", text(&variable["name"]), text(&variable["value"])]);
    }
    args
}

/// A folder of these files.
fn volume(sandbox: &Sandbox, name: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> String {
    let folder = sandbox.scratch().path().join(name);
    fs::create_dir_all(&folder).unwrap();
    for (name, content) in files {
        fs::write(folder.join(name), content).unwrap();
    }
    folder.to_str().unwrap().to_owned()
}

fn bwrap(container: &[String]) -> Command {
    let mut bwrap = Command::new(tools::find("bwrap").unwrap());
    bwrap.args(container);
    bwrap
}

/// Waits until the container's probes pass, and gives its process id.
async fn probed(process: &mut Process, container: &Value) -> i32 {
    for probe in ["startupProbe", "livenessProbe", "readinessProbe"].map(|name| &container[name]["httpGet"]) {
        let port = items(&container["ports"]).iter().find(|port| port["name"] == probe["port"]).unwrap();
        let url = format!("http://127.0.0.1:{}{}", port["containerPort"], text(&probe["path"]));
        wait::eventually(&url, async || {
            assert!(process.exit_status().is_none(), "{}", process.log());
            let reply = background::http_client().get(&url).send().await;
            reply.and_then(reqwest::Response::error_for_status).map_err(|_| process.log_tail(20))
        })
        .await;
    }
    Regex::new(r#""child-pid": *(\d+)"#).unwrap().captures(&process.log()).unwrap()[1].parse().unwrap()
}

fn assert_is_confined(pid: i32) {
    let read = |file: &str| fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap();
    assert_eq!(read("uid_map").split_whitespace().next(), Some("65532"));
    let mounts = read("mounts");
    let root = mounts.lines().map(|line| line.split(' ').collect::<Vec<_>>()).rfind(|fields| fields[1] == "/");
    assert!(root.unwrap()[3].starts_with("ro"), "{mounts}");
    assert!(!read("environ").contains("KUBECONFIG") && !Path::new(&format!("/proc/{pid}/root/tmp")).exists());
}

/// Calls the webhook with the trust that the API server was given.
async fn assert_serves_the_given_certificate(system: &Kube, port: u16) {
    let configuration = system.object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "bowline");
    let bundle = decoded(&configuration.get().await["webhooks"][0]["clientConfig"]["caBundle"]);
    assert_serves_webhook(&trusting(&bundle).build().unwrap(), &format!("https://127.0.0.1:{port}")).await;
}

#[tokio::test]
async fn the_rendered_pod_works_as_user_65532_on_a_read_only_root_with_only_its_service_account() {
    let (sandbox, grafana, certificate) = (empty_cluster().await, Grafana::cloud(), Certificate::for_loopback());
    let system = sandbox.create_namespace(NAMESPACE).await;
    system.secret("stack", &[("address", &grafana.url()), ("key", grafana::TOKEN)]).await;
    system.secret("given", &[("tls.crt", &certificate.cert_pem), ("tls.key", &certificate.key_pem)]).await;
    let [probes, metrics, webhook] = [(); 3].map(|()| free_port());
    let values = json!({
        "grafana": {"existingSecret": "stack", "existingSecretKeys": {"url": "address", "token": "key"}},
        "signoz": {"enabled": false},
        "webhook": {"port": webhook, "certificateSecret": "given", "caBundle": certificate.ca_pem},
        "probes": {"port": probes, "startup": {"failureThreshold": 30}},
        "extraArgs": [
            format!("--health-probe-bind-address=127.0.0.1:{probes}"),
            format!("--metrics-bind-address=127.0.0.1:{metrics}"),
            "--webhook-bind-address=127.0.0.1",
        ],
    });
    let values = sandbox.scratch().write("values.json", values.to_string()).unwrap();
    helm(&sandbox, "install", &[&format!("--values={}", values.display())]).await;

    let pod = system.object("apps/v1", "Deployment", "bowline").get().await["spec"]["template"]["spec"].take();
    let (confinement, spec) = (container(&sandbox, &pod).await, &pod["containers"][0]);
    let entrypoint: Vec<String> = serde_json::from_str(&image("ENTRYPOINT")).unwrap();
    let mut command = bwrap(&confinement);
    command.args(["--info-fd", "1"]).args(&entrypoint).args(items(&spec["args"]).iter().map(text));
    let mut process = Process::start(&mut command, &sandbox.scratch().path().join("pod.log")).unwrap();
    let pid = probed(&mut process, spec).await;
    assert_is_confined(pid);

    let resource = sandbox.apply_value(&dashboard("overview")).await;
    resource.ready().await;
    assert_eq!(grafana.uids(Kind::Dashboard), ["overview"]);
    assert_serves_the_given_certificate(&system, webhook).await;
    let lease = system.object("coordination.k8s.io/v1", "Lease", "bowline");
    assert!(text(&lease.get().await["spec"]["holderIdentity"]).starts_with("bowline-0"));

    // As `kubectl exec` would run it.
    let mut sweep = bwrap(&confinement);
    sweep.args(["bowline", "sweep"]);
    Output::of(sweep).await.unwrap().success().unwrap();
    resource.remove().await;
    assert_eq!(grafana.uids(Kind::Dashboard).len(), 0);

    // Process 1 gets no signal for which it has no handler.
    kill(Pid::from_raw(pid), Signal::SIGTERM).unwrap();
    let ended = wait::eventually("the pod to end", async || process.exit_status().ok_or_else(|| process.log_tail(20)));
    assert!(ended.await.success());
    assert!(lease.get().await["spec"]["holderIdentity"].as_str().is_none_or(str::is_empty));
    let calls = sandbox.plane().calls_by(&format!("system:serviceaccount:{NAMESPACE}:bowline"));
    // The command looks once for the install, and for brakes on the kinds that are off, and goes on.
    let refused: Vec<_> = calls.iter().filter(|call| call.status == 403).map(|call| &call.resource).collect();
    assert_eq!(refused, ["deployments", "pipelinediscoveries", "collectordiscoveries"], "{calls:?}");
}
