//! Text from files and servers cannot steer the terminal.

use bowline_testbed::server::{Fault, Reply};

use super::*;

const STEERING: [char; 5] = ['\u{202E}', '\u{2066}', '\u{200F}', '\u{9B}', '\u{1B}'];

#[tokio::test]
async fn no_command_prints_a_character_that_steers_the_terminal() {
    let text = format!("safe{}txt", String::from_iter(STEERING));
    let (sandbox, grafana, operator) = scene().await;
    let operator = operator.flag("log-format", "console").start().await;
    grafana.seed(Kind::Dashboard, json!({"uid": "by-hand", "title": text}));
    let titled = sandbox.apply_value(&rule("titled")).await;
    titled.patch(json!({"spec": {"title": text}})).await;
    titled.ready().await;
    grafana.inject(When::writes(), Fault::Reply(Reply::json(400, &json!({"message": text}))));
    sandbox.apply_value(&rule("refused")).await.condition("Ready", "False", "Rejected").await;
    let file = |name, value: Value| sandbox.scratch().write(name, value.to_string()).unwrap();
    file("changed.json", resource(Kind::Rule, "titled", json!({"title": "Plain"})));
    file("wrong.json", resource(Kind::Rule, "wrong", json!({&text: 1})));

    // The failure is logged after the status is written.
    operator.logged("safe").await;
    let mut outputs = vec![("the log".to_owned(), operator.log())];
    for command in ["status", "audit --all", "diff changed.json", "validate wrong.json", "import grafana"] {
        for format in [&[][..], &["-o", "json"]] {
            let args: Vec<_> = command.split(' ').chain(format.iter().copied()).collect();
            let output = operator.cli(&args).await;
            outputs.push((args.join(" "), output.stdout + &output.stderr));
        }
    }
    for (command, output) in outputs {
        assert!(output.contains("safe") && !output.contains(STEERING), "{command}: {output:?}");
    }

    // What is escaped in a manifest or in JSON is still the same text.
    let yaml = operator.cli(&["import", "grafana"]).await.stdout;
    let json: Value = serde_json::from_str(&operator.cli(&["import", "grafana", "-o", "json"]).await.stdout).unwrap();
    assert_eq!(json["items"], json!(bowline_testbed::cluster::documents(&yaml)));
    let dashboard = json["items"].as_array().unwrap().iter().find_map(|item| item["spec"]["json"].as_str()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(dashboard).unwrap()["title"], text);
}
