//! What SigNoz adds to the commands.

mod import;

use async_trait::async_trait;
use bowline_engine::http::Request;
use bowline_engine::tooling::doctor::{Examination, Probe};
use bowline_engine::tooling::import::Importer;
use bowline_engine::tooling::{self, Plugin};
use bowline_engine::{Backend, Call, Failure};
use clap::{Arg, ArgMatches, FromArgMatches};
use serde_json::Value;

use crate::Flags;

/// The backend, for the command line.
pub const PLUGIN: &dyn Plugin = &SigNoz;

/// The first release with the API of each kind that needs a recent one.
const FLOORS: [(u32, &str); 3] = [(133, "Rule"), (135, "Dashboard"), (137, "SavedView")];

struct SigNoz;

#[async_trait]
impl Plugin for SigNoz {
    fn name(&self) -> &'static str {
        crate::NAME
    }

    fn flags(&self) -> Vec<Arg> {
        tooling::flags::<Flags>()
    }

    fn shown_flags(&self) -> &'static [&'static str] {
        &["signoz-marks"]
    }

    fn backend(&self, flags: &ArgMatches) -> Result<Backend, clap::Error> {
        Ok(crate::backend(&Flags::from_arg_matches(flags)?))
    }

    fn import_help(&self) -> Option<String> {
        Some("Objects of every kind from SigNoz".to_owned())
    }

    fn importers(&self) -> Vec<Importer> {
        vec![import::importer()]
    }

    fn role(&self) -> Option<&'static str> {
        Some("signoz-admin in SigNoz")
    }

    async fn examine(&self, call: &Call, report: &mut Examination) -> Result<(), Failure> {
        let reply: Value = call.remote.call(Request::get("/api/v1/version")).await?.json()?;
        let version = reply["version"].as_str().unwrap_or("of an unknown version");
        let minor = version
            .trim_start_matches('v')
            .strip_prefix("0.")
            .and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        let lacking: Vec<_> = FLOORS.iter().filter(|(floor, _)| minor.is_some_and(|minor| minor < *floor)).collect();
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

    fn probes(&self) -> Vec<Probe> {
        vec![
            Probe::served("the v3 rule list", Request::get("/api/v3/rules").query("limit", 1)),
            Probe::served("the v2 channel API", Request::get("/api/v2/notification_channels").query("limit", 1)),
        ]
    }
}
