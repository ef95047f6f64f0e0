//! What Grafana adds to the commands.

mod audit;
mod audit_dashboards;
mod doctor;
mod generate;
mod import;
mod kinds;
mod review;

use async_trait::async_trait;
use bowline_engine::tooling::command::Command;
use bowline_engine::tooling::doctor::{Examination, Probe};
use bowline_engine::tooling::generate::Generator;
use bowline_engine::tooling::import::Importer;
use bowline_engine::tooling::{self, Plugin};
use bowline_engine::{Backend, Call, Failure};
use clap::{Arg, ArgMatches, FromArgMatches};

pub(crate) use self::kinds::{Dashboards, Rules, Slos};
use crate::{Client, ContentFlags, Flags};

/// The backend, for the command line.
pub const PLUGIN: &dyn Plugin = &Grafana;

/// The uid of the Prometheus datasource that every Grafana Cloud stack has.
const DEFAULT_DATASOURCE: &str = "grafanacloud-prom";

struct Grafana;

#[async_trait]
impl Plugin for Grafana {
    fn name(&self) -> &'static str {
        crate::NAME
    }

    fn flags(&self) -> Vec<Arg> {
        [tooling::flags::<Flags>(), tooling::flags::<ContentFlags>()].concat()
    }

    fn shown_flags(&self) -> &'static [&'static str] {
        &["grafana-secret", "grafana-cluster-label", "grafana-default-scope", "grafana-com-url"]
    }

    fn backend(&self, flags: &ArgMatches) -> Result<Backend, clap::Error> {
        Ok(crate::backend_with(&Flags::from_arg_matches(flags)?, ContentFlags::from_arg_matches(flags)?))
    }

    fn import_help(&self) -> Option<String> {
        Some("Alert rules, dashboards, SLOs and notification settings from Grafana".to_owned())
    }

    fn generators(&self) -> Vec<Generator> {
        generate::all()
    }

    fn commands(&self) -> Vec<Command> {
        crate::notify::commands()
    }

    fn importers(&self) -> Vec<Importer> {
        vec![import::importer()]
    }

    fn role(&self) -> Option<&'static str> {
        Some("Editor in Grafana (Admin before Grafana 11)")
    }

    async fn examine(&self, call: &Call, examination: &mut Examination) -> Result<(), Failure> {
        doctor::examine(Client::new(&call.remote), examination).await
    }

    fn datasource_flag(&self, flag: Arg) -> Arg {
        flag.help("The datasource of the scratch SLO").default_value(DEFAULT_DATASOURCE)
    }

    fn probes(&self) -> Vec<Probe> {
        doctor::probes()
    }
}
