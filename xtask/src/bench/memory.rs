//! Everything large at once, through the webhook, while ordinary resources keep coming.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use bowline_testbed::{
    cluster::{Object, Sandbox, status},
    grafana::{Grafana, Kind},
    process::free_port,
    wait,
};
use futures::future::{join_all, try_join_all};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

use super::{
    Bench, LATENCY, PATIENCE,
    alert_rules::alert_rule,
    large::{self, MEGABYTE},
    table::{Table, goal, megabytes, seconds},
    usage::Usage,
};

const DASHBOARD: usize = 10 * MEGABYTE;
const REPLY: usize = 250 * MEGABYTE;
const GOAL: u64 = 400_000_000;

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, sandbox, grafana) = (bench.size(6), bench.sandbox(&["grafana"]).await?, Grafana::cloud());
    grafana.set_latency(LATENCY);
    grafana.drop_bodies();
    let dashboards = |title: &str| -> anyhow::Result<Vec<Value>> {
        let one = |number| {
            large::packed(&format!("large-{number}"), &large::ordinary(&format!("{title} {number}"), DASHBOARD))
        };
        (0..size).map(one).collect()
    };
    let (created, edited) = (dashboards("Created")?, dashboards("Edited")?);
    let bomb = large::packed("bomb", &large::tiny_objects())?;
    // This one is stored before there is a webhook, so that the reconcile meets it too.
    let stored_bomb = sandbox.apply_value(&bomb).await;
    let mut servers = JoinSet::new();
    for (name, announced) in [("announced", true), ("unannounced", false)] {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        connect(&sandbox, name, &format!("http://{}", listener.local_addr()?)).await;
        servers.spawn(flood(listener, announced));
    }

    let port = free_port();
    install_webhook(&sandbox, port).await?;
    let settings = bench.operator(&sandbox).envs(grafana.env()).flag("sweep-interval", "5s");
    // A debug build of the stand-in takes many seconds over each dashboard.
    let settings = if cfg!(debug_assertions) { settings.flag("default-resources-timeout", "5m") } else { settings };
    let settings = settings.flag("webhook-configuration", &sandbox.operator_namespace());
    let operator =
        settings.flag("webhook-bind-address", "127.0.0.1").flag("webhook-port", &port.to_string()).start().await;
    let first = alert_rule(0);
    let admitted = async || sandbox.try_apply_value(&first).await.map_err(|refusal| refusal.to_string());
    wait::within(wait::PATIENCE, "the webhook to answer", admitted).await?;

    let (started, done) = (Instant::now(), Cell::new(false));
    let large = async {
        let outcome = async {
            let mut another = bomb.clone();
            another["metadata"]["name"] = json!("another-bomb");
            let refused = async { (sandbox.try_apply_value(&another).await, started.elapsed()) };
            let (converged, (refused, refused_in)) = tokio::join!(converge(&sandbox, &created), refused);
            converged?;
            let refusal = refused.err().context("the webhook admitted the bomb")?;
            ensure!(refusal.message.contains("so many values"), "the bomb was not judged: {refusal}");
            let dashboards = converge(&sandbox, &edited).await?;
            let stored = grafana.uids(Kind::Dashboard).len();
            ensure!(stored == size, "all {size} are Ready, but Grafana has {stored}");
            join_all(dashboards.iter().map(Object::remove)).await;
            Ok(refused_in)
        };
        let outcome = outcome.await;
        done.set(true);
        outcome
    };
    let ordinary = async {
        let mut times = Vec::new();
        while !done.get() {
            let applied = Instant::now();
            ready(&sandbox.try_apply_value(&alert_rule(times.len() + 1)).await?).await?;
            times.push(applied.elapsed());
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        times.sort();
        Ok(times)
    };
    let (refused_in, times) = tokio::try_join!(large, ordinary)?;
    let (time, peak) = (started.elapsed(), Usage::of(operator.pid())?.peak_memory);
    stored_bomb.condition("Ready", "False", "InvalidSpec").await;
    let floods = operator.log().matches("more than the limit of").count();
    ensure!(floods >= 2, "the sweep did not meet the two large replies");
    let unchecked = sandbox.take_warnings().iter().filter(|warning| warning.contains("was not checked")).count();

    let (median, slowest) = times.get(times.len() / 2).zip(times.last()).context("no ordinary resource was applied")?;
    Ok(Table::new(format!("{size} dashboards of 10 MB, a gzip bomb and two replies of 250 MB"), &["Bowline", "Goal"])
        .with("Peak resident memory", [megabytes(peak), goal("under 400 MB", peak < GOAL)])
        .with("Creating, editing and deleting the dashboards", [seconds(time)])
        .with("Of those writes, admitted without the webhook's check", [format!("{unchecked} of {}", 2 * size)])
        .with("The webhook's refusal of the bomb, meanwhile", [seconds(refused_in)])
        .with("Alert rules that became Ready meanwhile", [times.len().to_string()])
        .with("Their median and longest wait", [format!("{} and {}", seconds(*median), seconds(*slowest))]))
}

/// Applies them all at once, and waits until they are Ready.
async fn converge(sandbox: &Sandbox, manifests: &[Value]) -> anyhow::Result<Vec<Object>> {
    let objects = try_join_all(manifests.iter().map(|manifest| sandbox.try_apply_value(manifest))).await?;
    for object in &objects {
        ready(object).await?;
    }
    Ok(objects)
}

async fn ready(object: &Object) -> anyhow::Result<()> {
    let what = format!("{object} to settle");
    let found = wait::within(PATIENCE, &what, async || {
        let found = object.get().await;
        let settled = status::has(&found, "Ready", "True", "") || status::has(&found, "Stalled", "True", "");
        if settled { Ok(found) } else { Err(found["status"].to_string()) }
    });
    let found = found.await?;
    ensure!(status::has(&found, "Ready", "True", ""), "{object} failed: {}", found["status"]);
    Ok(())
}

/// A Connection that no resource uses. The sweep still lists it.
async fn connect(sandbox: &Sandbox, name: &str, url: &str) {
    let spec = json!({"type": "grafana", "endpoint": {"value": url}, "auth": {"header": {"value": "token"}}});
    let metadata = json!({"name": name});
    sandbox
        .apply_value(
            &json!({"apiVersion": "bowline.dev/v1alpha1", "kind": "Connection", "metadata": metadata, "spec": spec}),
        )
        .await;
}

/// Answers every call with [`REPLY`] bytes, whose length it may or may not announce.
async fn flood(listener: TcpListener, announced: bool) {
    let answer = async move |mut stream: TcpStream| {
        let _request = stream.read(&mut [0; 4096]).await?;
        let length = if announced { format!("content-length: {REPLY}\r\n") } else { String::new() };
        stream.write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n{length}\r\n").as_bytes()).await?;
        let piece = vec![b' '; MEGABYTE];
        for _ in 0..REPLY / MEGABYTE {
            stream.write_all(&piece).await?;
        }
        std::io::Result::Ok(())
    };
    let mut answers = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        answers.spawn(async move { answer(stream).await });
    }
}

/// The shipped webhooks, pointed at loopback.
async fn install_webhook(sandbox: &Sandbox, port: u16) -> anyhow::Result<()> {
    let described = sandbox.run(&["run", "--describe", "--backends", "grafana"], &[]).await.success()?;
    let mut webhooks = serde_json::from_str::<Value>(&described)?["webhooks"].take();
    for webhook in webhooks.as_array_mut().context("the operator describes no webhooks")? {
        webhook["clientConfig"] = json!({"url": format!("https://127.0.0.1:{port}/validate")});
    }
    let configuration = json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": sandbox.operator_namespace()}, "webhooks": webhooks,
    });
    sandbox.try_apply_value(&configuration).await?;
    Ok(())
}
