//! A real Prometheus on loopback, with a history that a test makes up. It scrapes nothing.

use std::fmt::Write as _;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::alertmanager::Alertmanager;
use crate::process::{Output, Process, Scratch, Signal, free_port};
use crate::server::Reply;
use crate::{tools, wait};

/// A series as it is written in a query, and its value at each minute.
pub type History = (String, Vec<Option<f64>>);

/// It stops when this is dropped.
pub struct Prometheus {
    address: SocketAddr,
    process: Process,
    folder: Scratch,
}

impl Prometheus {
    /// Starts one with more `flags`. The history's first minute is at `start`, in seconds since 1970.
    pub async fn start(start: i64, history: &[History], flags: &[&str]) -> Result<Self> {
        let (folder, mut samples) = (Scratch::new("prometheus")?, String::new());
        for (series, values) in history {
            for (minute, value) in (0..).zip(values).filter_map(|(minute, value)| Some((minute, (*value)?))) {
                writeln!(samples, "{series} {value} {}", start + 60 * minute)?;
            }
        }
        let mut promtool = Command::new(tools::find("promtool")?);
        promtool.args(["tsdb", "create-blocks-from", "--max-block-duration=744h", "openmetrics"]);
        promtool.arg(folder.write("samples", samples + "# EOF\n")?).arg(folder.path().join("data"));
        Output::of(promtool).await?.success()?;

        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, free_port()));
        folder.write("prometheus.yml", "{}")?;
        let mut command = Command::new(tools::find("prometheus")?);
        command.current_dir(folder.path()).arg(format!("--web.listen-address={address}")).args(flags);
        command.args(["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--storage.tsdb.retention.time=50y"]);
        // An alert that fires before Prometheus has found its Alertmanager is dropped, and must come again.
        command.arg("--rules.alert.resend-delay=1s");
        let process = Process::start(&mut command, &folder.path().join("log"))?;
        let prefix = flags.iter().find_map(|flag| flag.strip_prefix("--web.route-prefix=")).unwrap_or_default();
        let is_ready = async || match get(address, &format!("{prefix}/-/ready")) {
            Ok(reply) if reply.status == 200 => Ok(()),
            _ => Err(process.log_tail(20)),
        };
        wait::within(wait::PATIENCE, "Prometheus", is_ready).await?;
        Ok(Self { address, process, folder })
    }

    /// From now on it evaluates these Prometheus rules every second, and sends their alerts on.
    pub async fn alert(&mut self, rules: &[Value], alertmanager: &Alertmanager) -> Result<()> {
        self.folder.write("rules.yml", json!({"groups": [{"name": "all", "rules": rules}]}).to_string())?;
        let configuration = json!({
            "global": {"evaluation_interval": "1s"},
            "rule_files": ["rules.yml"],
            "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager.address()]}]}]},
        });
        // A reload that fails is only logged.
        let mut promtool = Command::new(tools::find("promtool")?);
        promtool.args(["check", "config"]).arg(self.folder.write("prometheus.yml", configuration.to_string())?);
        Output::of(promtool).await?.success()?;
        self.process.signal(Signal::SIGHUP);
        Ok(())
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

/// Blocks, since a stand-in answers without a runtime. HTTP/1.0 keeps the reply in one piece.
pub(crate) fn get(address: SocketAddr, target: &str) -> Result<Reply> {
    let (mut stream, mut reply) = (TcpStream::connect(address)?, String::new());
    stream.set_read_timeout(Some(wait::PATIENCE))?;
    stream.write_all(format!("GET {target} HTTP/1.0\r\n\r\n").as_bytes())?;
    stream.read_to_string(&mut reply)?;
    let (head, body) = reply.split_once("\r\n\r\n").context("the reply has no body")?;
    let status = head.split(' ').nth(1).context("the reply has no status")?.parse()?;
    Ok(Reply::bytes(status, "application/json", body.to_owned()))
}
