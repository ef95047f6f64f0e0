//! `bowline generate`, on a pseudo-terminal and in scripts.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;

use bowline_testbed::fleet_management::FleetManagement;
use bowline_testbed::grafana::{Grafana, Kind};
use bowline_testbed::process::Scratch;
use bowline_testbed::wait;
use nix::pty::{Winsize, openpty};
use parking_lot::Mutex;
use serde_json::json;

use super::{assert_has, command, exits, offline, read};
use crate::support;

/// A person at a terminal.
struct Person {
    child: Child,
    keyboard: File,
    /// What has appeared since the last key press.
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Person {
    fn runs(mut command: Command, args: &[&str]) -> Self {
        let terminal = openpty(&Winsize { ws_row: 40, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
        let side = || terminal.slave.try_clone().unwrap();
        let child = command
            .args(args)
            .env("TERM", "xterm")
            .stdin(side())
            .stdout(side())
            .stderr(side())
            .process_group(0)
            .spawn()
            .unwrap();
        let keyboard = File::from(terminal.master);
        let screen = Arc::<Mutex<Vec<u8>>>::default();
        let (mut display, shown) = (keyboard.try_clone().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut chunk) {
                shown.lock().extend(&chunk[..length]);
            }
        });
        Self { child, keyboard, screen }
    }

    /// Waits until `text` appears, and then types `keys`.
    async fn answers(&mut self, text: &str, keys: &str) {
        wait::eventually(text, async || {
            let screen = String::from_utf8_lossy(&self.screen.lock()).into_owned();
            if screen.contains(text) { Ok(()) } else { Err(format!("{screen:?}")) }
        })
        .await;
        self.screen.lock().clear();
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    async fn finishes(mut self, dialogue: &[(&str, &str)]) -> Option<i32> {
        for (text, keys) in dialogue {
            self.answers(text, keys).await;
        }
        wait::until("the command to end", || self.child.try_wait().unwrap().is_some()).await;
        self.child.wait().unwrap().code()
    }
}

impl Drop for Person {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[tokio::test]
async fn what_the_prompts_write_reaches_ready() {
    let sandbox = support::sandbox(&["grafana", "fleet-management"]).await;
    let (grafana, stack) = (Grafana::cloud(), FleetManagement::start());
    grafana.add_receiver("oncall");
    let _operator = sandbox.operator().envs(grafana.env()).envs(stack.env()).start().await;

    let alert = [
        ("Name:", "Errors\r"),
        ("use lower-case", "\x7f\x7f\x7f\x7f\x7f\x7ferrors\r"),
        ("Folder:", "shop/alerts\r"),
        ("Title:", "Fehler: über $5\r"),
        ("grafanacloud-prom", "\r"),
        ("Query:", "sum(rate(errors_total[5m])"),
        ("✗", ")"),
        // The arrow key lands on the verdict, which must not become the answer.
        ("✓ valid PromQL", "\x1b[B\r"),
        ("Reduce:", "max\r"),
        ("Threshold:", "> 0.05\r"),
        ("For:", "\r"),
        ("Severity:", "critical\r"),
        ("Summary:", "Requests fail.\r"),
        ("Contact point:", "oncall\r"),
    ];
    let dashboard = [
        ("Name:", "shop\r"),
        ("Folder:", "\r"),
        ("JSON file:", "\r"),
        ("Title:", "\r"),
        ("Datasource:", "\r"),
        ("Query:", "up\r"),
    ];
    let slo = [
        ("Name:", "api\r"),
        ("Title:", "\r"),
        ("Target:", "99.5%\r"),
        ("Window:", "\r"),
        ("Datasource:", "\r"),
        ("Good events:", "requests_total{code!~\"5..\"}\r"),
        ("All events:", "requests_total\r"),
        ("budget burns", "\r"),
    ];
    let pipeline =
        [("Name:", "self-check\r"), ("Configuration file:", "\r"), ("Matcher:", "env=prod\r"), ("And matcher:", "\r")];
    for (args, dialogue, file) in [
        (&["--generate-alert"][..], &alert[..], "errors-alert.yaml"),
        (&["generate", "dashboard"], &dashboard, "shop-dashboard.yaml"),
        (&["generate", "slo"], &slo, "api-slo.yaml"),
        (&["generate", "pipeline"], &pipeline, "self-check-pipeline.yaml"),
    ] {
        assert_eq!(Person::runs(command(sandbox.scratch()), args).finishes(dialogue).await, Some(0), "{args:?}");
        sandbox.apply(&read(sandbox.scratch().path().join(file))).await.ready().await;
    }
    let rule = &grafana.all(Kind::Rule)[0];
    let stored = json!([
        rule["title"],
        rule["data"][0]["model"]["expr"],
        rule["data"][1]["model"]["reducer"],
        rule["condition"],
        rule["notification_settings"]["receiver"]
    ]);
    assert_eq!(stored, json!(["Fehler: über $5", "sum(rate(errors_total[5m]))", "max", "C", "oncall"]));
    assert_eq!(grafana.all(Kind::Slo)[0]["objectives"][0]["value"], 0.995);
    assert!(stack.pipeline("self_check").is_some());
}

#[tokio::test]
async fn no_file_is_replaced_unasked() {
    let folder = Scratch::new("cli").unwrap();
    let file = folder.write("a-alert.yaml", "mine").unwrap();
    let args = ["generate", "alert", "a", "--folder", "f", "--query", "up == 0"];

    let refused = offline(&folder, &args).await;
    exits(1, &refused);
    assert_has(&refused.stderr, &["a-alert.yaml exists; pass --force"]);
    assert_eq!(
        Person::runs(command(&folder), &args).finishes(&[("Replace it?", "\r"), ("expr: up == 0", "")]).await,
        Some(0)
    );
    assert_eq!(Person::runs(command(&folder), &args[..3]).finishes(&[("Folder:", "\x03")]).await, Some(130));
    assert_eq!(read(&file), "mine");

    assert_eq!(Person::runs(command(&folder), &args).finishes(&[("Replace it?", "y\r")]).await, Some(0));
    assert_has(&read(&file), &["expr: up == 0"]);
}

#[tokio::test]
async fn a_script_is_told_what_is_missing_or_wrong_and_gets_no_file() {
    let folder = Scratch::new("cli").unwrap();
    for (args, said) in [
        (&["generate", "alert", "a"][..], "pass --folder, --query"),
        (&["generate", "alert", "a", "--folder", "f", "--query", "rate(up)"], "--query: "),
        (&["generate", "alert", "a", "--folder", "General", "--query", "up"], "spec.folder"),
        (&["generate", "pipeline", "a", "--matcher", "a==b"], "spec.matchers[0]"),
    ] {
        let output = offline(&folder, args).await;
        exits(1, &output);
        assert_has(&output.stderr, &[said]);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
