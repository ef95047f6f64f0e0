//! What Fleet Management adds to the commands.

mod generate;

use bowline_engine::Backend;
use bowline_engine::http::{Reply, Request};
use bowline_engine::tooling::doctor::{NOTHING, Probe, status};
use bowline_engine::tooling::generate::Generator;
use bowline_engine::tooling::{self, Plugin};
use clap::{Arg, ArgMatches, FromArgMatches};
use serde_json::{Value, json};

use crate::{Flags, pipeline};

/// The backend, for the command line.
pub const PLUGIN: &dyn Plugin = &FleetManagement;

struct FleetManagement;

impl Plugin for FleetManagement {
    fn name(&self) -> &'static str {
        crate::NAME
    }

    fn flags(&self) -> Vec<Arg> {
        tooling::flags::<Flags>()
    }

    fn shown_flags(&self) -> &'static [&'static str] {
        &["fleet-management-secret", "pipeline-name-scope"]
    }

    fn backend(&self, flags: &ArgMatches) -> Result<Backend, clap::Error> {
        Ok(crate::backend(&Flags::from_arg_matches(flags)?))
    }

    fn import_help(&self) -> Option<String> {
        Some("Pipelines from Grafana Fleet Management".to_owned())
    }

    fn generators(&self) -> Vec<Generator> {
        vec![Generator::new("pipeline", "A Pipeline for Grafana Fleet Management", pipeline::kind(), generate::draft)]
    }

    fn role(&self) -> Option<&'static str> {
        Some("fleet-management:read and :write")
    }

    fn probes(&self) -> Vec<Probe> {
        let rpc = |method: &str, body: Value| {
            Request::post(method).header("connect-protocol-version", "1").json(&body).reading()
        };
        let try_pipeline = |name: &str| {
            let matchers = [format!("{NOTHING}=never")];
            let pipeline =
                json!({"name": name, "contents": "prometheus.exporter.self \"x\" { }", "matchers": matchers});
            rpc("pipeline.v1.PipelineService/CreatePipeline", json!({"validateOnly": true, "pipeline": pipeline}))
        };
        vec![
            Probe::accepted("a pipeline name with a hyphen", try_pipeline("bowline-doctor-nothing")),
            Probe::accepted("a pipeline name with a dot", try_pipeline("bowline_doctor.nothing")),
            Probe { question: "a pipeline that does not say", request: try_pipeline(NOTHING), answer: enabled },
            Probe::status(
                "the answer for a missing name",
                rpc("pipeline.v1.PipelineService/GetPipelineID", json!({"name": NOTHING})),
            ),
            Probe::served(
                "the paged pipeline list",
                rpc("pipeline.v2.PipelineService/ListPipelines", json!({"pageSize": 1})),
            ),
            Probe::served(
                "the paged collector list",
                rpc("collector.v2.CollectorService/ListCollectors", json!({"pageSize": 1})),
            ),
            Probe {
                question: "the stack's limits",
                request: rpc("tenant.v1.TenantService/GetLimits", json!({})),
                answer: limits,
            },
        ]
    }
}

fn enabled(reply: &Reply) -> String {
    match reply.json::<Value>() {
        Ok(pipeline) if reply.is_success() => {
            format!("is {}", if pipeline["enabled"] == true { "enabled" } else { "disabled" })
        }
        _ => status(reply),
    }
}

fn limits(reply: &Reply) -> String {
    match reply.json::<Value>() {
        Ok(limits) if reply.is_success() => limits.to_string().chars().take(400).collect(),
        _ => status(reply),
    }
}
