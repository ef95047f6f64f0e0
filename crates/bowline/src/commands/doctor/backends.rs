//! Checks each connection: its credential, its server's version, and what the server offers.

use std::sync::Arc;

use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::Crd;
use bowline_engine::tooling::Plugin;
use bowline_engine::tooling::doctor::{Examination, Probe};
use bowline_engine::{Backend, compare, reason};

use super::usage::Usage;
use super::{Args, Report, scratch};
use crate::commands::link::Link;
use crate::plugins::Plugins;

pub async fn check(report: &mut Report, link: &Link, plugins: &Plugins, args: &Args) {
    let mut backends = Vec::new();
    for backend in link.context.registry.backends().iter().filter(|backend| backend.connections.is_some()) {
        let Some(plugin) = plugins.get(backend.name) else { continue };
        let connections = link.connections(backend).await;
        let usage = match &connections {
            Ok(connections) => Usage::of(link, backend, connections).await,
            Err(_) => Usage::Used,
        };
        backends.push((backend, plugin, connections, usage));
    }
    // An install in which no backend is set up can do nothing, so then each one's lack is reported.
    let any_is_used = backends.iter().any(|(.., usage)| *usage == Usage::Used);
    for (backend, plugin, connections, usage) in backends {
        report.area = backend.name.to_owned();
        match (connections, usage) {
            (_, Usage::Unused) if any_is_used => {}
            (_, Usage::AwaitsSecret(secret)) if any_is_used => {
                report.fact("credential", format!("not set up: there is no Secret {secret}, and no resource needs it"));
            }
            (Err(failure), _) => report.warn("connections", failure, "run doctor as someone who may list them"),
            (Ok(connections), _) if connections.is_empty() => unconnected(report, link, backend).await,
            (Ok(connections), _) => {
                for reference in connections {
                    report.area = match &reference {
                        ConnectionRef::Default => format!("{}, default connection", backend.name),
                        named => format!("{}, connection {}", backend.name, named.to_string().trim_start_matches('/')),
                    };
                    connection(report, link, plugin, backend, &reference, args).await;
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

async fn connection(
    report: &mut Report,
    link: &Link,
    plugin: &dyn Plugin,
    backend: &Arc<Backend>,
    reference: &ConnectionRef,
    args: &Args,
) {
    let call = match link.context.connections.open(backend, reference).await {
        Ok(remote) => link.call(remote),
        Err(failure) => return report.fail("credential", &failure, &report.fix(&failure)),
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
                return report.fail("server", failure.clone().scrubbed(&secrets), &report.fix(&failure));
            }
            Err(failure) => refused.push((kind.id.name(), failure.scrubbed(&secrets))),
        }
    }
    if let (Some((_, failure)), []) = (refused.first(), readable.as_slice()) {
        return report.fail("credential", failure, &report.fix(failure));
    }
    report.ok("credential", format!("{} accepts it", call.remote.url()));
    for (kind, failure) in &refused {
        report.warn(kind, format!("cannot be listed: {failure}"), &report.fix(failure));
    }
    let mut examination = Examination::default();
    let examined = plugin.examine(&call, &mut examination).await;
    examination.checks.into_iter().for_each(|check| report.push(check));
    if let Err(failure) = examined {
        report.warn("version", failure.clone().scrubbed(&secrets), &report.fix(&failure));
    }
    if args.write_test {
        readable.retain(|kind| !examination.lacking.contains(&kind.id));
        readable.retain(|kind| args.include_shared || !kind.tooling().scratch_is_shared());
        scratch::run(report, link, backend, reference, &readable, args.datasource.as_deref().unwrap_or_default()).await;
        for Probe { question, request, answer } in plugin.probes() {
            let reply = call.remote.call(request).await;
            let said = reply.map_or_else(|failure| format!("not known: {failure}"), |reply| answer(&reply));
            report.fact(question, compare::scrub(&said, &secrets));
        }
    }
}
