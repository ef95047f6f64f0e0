//! What `doctor` asks of a Grafana.

use bowline_engine::Failure;
use bowline_engine::http::Request;
use bowline_engine::tooling::doctor::{Check, Examination, NOTHING, Outcome, Probe};

use crate::{Client, Release, slo};

pub async fn examine(client: Client<'_>, report: &mut Examination) -> Result<(), Failure> {
    let slos = async {
        release(client, report).await?;
        client.slos().await
    }
    .await;
    if !matches!(slos, Ok(Some(_))) {
        report.lacking.push(slo::id());
    }
    match slos? {
        Some(_) => report.ok("SLO plugin", "installed"),
        None => report.warn(
            "SLO plugin",
            "not installed, so no GrafanaSLO becomes Ready",
            "enable the SLO app in Grafana Cloud; other kinds do not need it",
        ),
    }
    // A credential that cannot read the tree has been reported already.
    let writes = client.writes_tree_conditionally().await.ok().map(|conditional| match conditional {
        true => "writes are conditional, so nobody's route can be lost",
        false => "writes cannot be conditional, so an edit made in the same instant as one of Bowline's can be lost",
    });
    report.checks.extend(writes.map(|fact| Check::new(Outcome::Fact, "policy tree", fact, None)));
    Ok(())
}

async fn release(client: Client<'_>, report: &mut Examination) -> Result<(), Failure> {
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
    Ok(())
}

pub fn probes() -> Vec<Probe> {
    let slo = Request::get("/api/plugins/grafana-slo-app/resources/v1/slo").segment("bowlinedoctornothing");
    vec![
        Probe::status("the answer for a missing folder", Request::get("/api/folders").segment(NOTHING)),
        Probe::status("the answer for a missing SLO", slo),
    ]
}
