//! Checks each connection: its credential, its server's version, and what the server offers.

use std::sync::Arc;

use bowline_engine::connection::ConnectionRef;
use bowline_engine::failure::Class;
use bowline_engine::http::Request;
use bowline_engine::kubernetes::Crd;
use bowline_engine::{Backend, Call, Failure, reason};
use bowline_grafana::Release;
use serde_json::Value;

use super::{Args, Report, facts, scratch};
use crate::commands::link::Link;

/// The first SigNoz release with the API of each kind that needs a recent one.
const SIGNOZ_FLOORS: [(u32, &str); 3] = [(133, "Rule"), (135, "Dashboard"), (137, "SavedView")];

pub async fn check(report: &mut Report, link: &Link, args: &Args) {
    for backend in link.context.registry.backends().iter().filter(|backend| backend.connections.is_some()) {
        report.area = backend.name.to_owned();
        match link.connections(backend).await {
            Err(failure) => report.warn("connections", failure, "run doctor as someone who may list them"),
            Ok(connections) if connections.is_empty() => unconnected(report, link, backend).await,
            Ok(connections) => {
                for reference in connections {
                    report.area = match &reference {
                        ConnectionRef::Default => format!("{}, default connection", backend.name),
                        named => format!("{}, connection {}", backend.name, named.to_string().trim_start_matches('/')),
                    };
                    connection(report, link, backend, &reference, args).await;
                }
            }
        }
    }
}

async fn unconnected(report: &mut Report, link: &Link, backend: &Backend) {
    let (Some(kind), Some(kinds)) = (backend.kinds.iter().find(|kind| kind.enabled), &backend.connections) else {
        return;
    };
    if link.detached || !matches!(link.context.cluster.crd(&kind.id).await, Ok(Crd::Installed(_))) {
        return;
    }
    let default = backend.default_connection.as_ref().map(|default| {
        format!(", set {} as the operator has it, or pass {}", default.endpoint.name, default.secret_flag)
    });
    report.warn(
        "credential",
        "there is no connection to check",
        &format!("create a {}{}", kinds.namespaced.name(), default.unwrap_or_default()),
    );
}

/// What to do about a failed call.
pub fn fix(failure: &Failure) -> &'static str {
    match failure.reason {
        _ if failure.class == Class::Unauthorized => {
            "use a credential that has not expired and may write: Editor in Grafana (Admin before Grafana 11), signoz-admin in SigNoz, fleet-management:read and :write"
        }
        reason::NOT_APPLIED | reason::UNSUPPORTED => "check the server's version and the credential's role",
        reason::PROVIDER_CONFIG_NOT_READY => "correct the connection or its Secret",
        reason::BACKEND_UNREACHABLE => {
            "check the URL, the CA and any proxy; a server inside the cluster can only be checked from there"
        }
        _ => "check that the URL is the server's own, and look at the server's log",
    }
}

async fn connection(report: &mut Report, link: &Link, backend: &Arc<Backend>, reference: &ConnectionRef, args: &Args) {
    let call = match link.context.connections.open(backend, reference).await {
        Ok(remote) => link.call(remote),
        Err(failure) => return report.fail("credential", &failure, fix(&failure)),
    };
    let secrets = call.remote.secrets();
    let (mut readable, mut refused) = (Vec::new(), Vec::new());
    for kind in backend.kinds.iter().filter(|kind| kind.enabled) {
        let Some(adapter) = kind.adapter() else { continue };
        match adapter.list(&call, None).await {
            Ok(_) => {
                call.remote.recognise();
                readable.push(kind);
            }
            Err(failure) if failure.reason == reason::BACKEND_UNREACHABLE => {
                return report.fail("server", failure.clone().scrubbed(&secrets), fix(&failure));
            }
            Err(failure) => refused.push((kind.id.name(), failure.scrubbed(&secrets))),
        }
    }
    if let (Some((_, failure)), []) = (refused.first(), readable.as_slice()) {
        return report.fail("credential", failure, fix(failure));
    }
    report.ok("credential", format!("{} accepts it", call.remote.url()));
    for (kind, failure) in &refused {
        report.warn(kind, format!("cannot be listed: {failure}"), fix(failure));
    }
    let offered = match backend.name {
        bowline_grafana::NAME => grafana(report, &call).await,
        "signoz" => signoz(report, &call).await.map(|()| true),
        _ => Ok(true),
    };
    let has_slos = offered.unwrap_or_else(|failure| {
        report.warn("version", failure.clone().scrubbed(&secrets), fix(&failure));
        false
    });
    if args.write_test {
        readable.retain(|kind| has_slos || kind.id != bowline_grafana::slo::id());
        scratch::run(report, link, backend, reference, &readable, &args.datasource).await;
        facts::report(report, backend.name, &call).await;
    }
}

/// Whether the server has the SLO plugin.
async fn grafana(report: &mut Report, call: &Call) -> Result<bool, Failure> {
    let client = bowline_grafana::Client::new(&call.remote);
    let server = client.server().await?;
    let version =
        format!("Grafana {}", if server.version.is_empty() { "of a hidden version" } else { &server.version });
    let (lacks, oldest) = (server.shortcomings().join("; "), Release::OLDEST);
    match server.release() {
        Some(release) if release < oldest => report.fail(
            "version",
            format!("{version} is older than {oldest}, the oldest that Bowline supports: {lacks}"),
            &format!("upgrade to Grafana {oldest} or later"),
        ),
        None => report.warn(
            "version",
            format!("{version}, so a field that it lacks shows only after a write: {lacks}"),
            "let GET /api/frontend/settings through to Grafana unchanged",
        ),
        Some(_) if lacks.is_empty() => report.ok("version", version),
        Some(_) => report.warn(
            "version",
            format!("{version} is supported, with limits: {lacks}"),
            "upgrade or configure Grafana if you need one of these",
        ),
    }
    let has_slos = client.slos().await?.is_some();
    if has_slos {
        report.ok("SLO plugin", "installed");
    } else {
        report.warn(
            "SLO plugin",
            "not installed, so no GrafanaSLO becomes Ready",
            "enable the SLO app in Grafana Cloud; other kinds do not need it",
        );
    }
    Ok(has_slos)
}

async fn signoz(report: &mut Report, call: &Call) -> Result<(), Failure> {
    let reply: Value = call.remote.call(Request::get("/api/v1/version")).await?.json()?;
    let version = reply["version"].as_str().unwrap_or("of an unknown version");
    let minor =
        version.trim_start_matches('v').strip_prefix("0.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    let lacking: Vec<_> = SIGNOZ_FLOORS.iter().filter(|(floor, _)| minor.is_some_and(|minor| minor < *floor)).collect();
    match lacking.last() {
        None => report.ok("version", format!("SigNoz {version}")),
        Some((floor, _)) => {
            let kinds: Vec<_> = lacking.iter().map(|(_, kind)| *kind).collect();
            report.fail(
                "version",
                format!("SigNoz {version} is too old for {}", kinds.join(", ")),
                &format!("upgrade to v0.{floor} or later"),
            );
        }
    }
    Ok(())
}
