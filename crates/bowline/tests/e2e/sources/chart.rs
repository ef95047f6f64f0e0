//! One chart, installed with Helm on two clusters that share a Grafana.

use bowline_testbed::repository;

use super::*;

/// Installs `manifests` as a chart on both clusters, and uninstalls it from one after the other.
async fn install_and_uninstall(manifests: &str, rules: usize, dashboards: usize) {
    let (east, west) = tokio::join!(Scene::exclusive(), Scene::exclusive());
    let (grafana, mut running) = (&east.grafana, Vec::new());
    let spec = json!({"prometheusRules": {"scope": {"cluster": "${bowline.cluster}"}}, "dashboards": {}});
    for Scene { cluster, .. } in [&east, &west] {
        let scratch = cluster.scratch();
        std::fs::create_dir_all(scratch.path().join("chart/templates")).unwrap();
        scratch.write("chart/Chart.yaml", "{apiVersion: v2, name: vendor, version: 1.0.0}").unwrap();
        scratch.write("chart/all.yaml", manifests).unwrap();
        scratch.write("chart/templates/all.yaml", "{{ .Files.Get \"all.yaml\" }}").unwrap();
        let operator = cluster.operator().without("watch-namespaces").envs(grafana.env()).start().await;
        let source = cluster.apply_value(&objects::source("ClusterMonitoringSource", "all", spec.clone())).await;
        cluster.create_namespace("monitoring").await;
        cluster
            .tool("helm", &["install", "vendor", scratch.path().join("chart").to_str().unwrap()])
            .await
            .success()
            .unwrap();
        serves(&source, rules, dashboards).await;
        running.push((cluster, operator));
    }
    for (left, (cluster, _operator)) in [1, 0].into_iter().zip(&running) {
        let counts = || [Kind::Rule, Kind::Dashboard].map(|kind| grafana.uids(kind).len());
        assert_eq!(counts(), [rules, dashboards].map(|count| count * (left + 1)));
        let own = grafana.all(Kind::Rule).into_iter().filter(|rule| rule["labels"]["cluster"] == cluster.id());
        assert_eq!(own.filter(|rule| text(&rule["data"][0]["model"]["expr"]).contains(cluster.id())).count(), rules);
        cluster.tool("helm", &["uninstall", "vendor"]).await.success().unwrap();
        wait::until("its rules and dashboards to go", || counts() == [rules, dashboards].map(|count| count * left))
            .await;
    }
}

#[tokio::test]
async fn a_chart_appears_for_each_cluster_and_goes_with_its_release() {
    let all = [alerts(&["A", "B", "C"]), vec![json!({"record": "job:up:sum", "expr": "sum by (job) (up)"})]].concat();
    let board = dashboard("shop", &json!({"title": "Shop", "uid": "shop"}));
    install_and_uninstall(&format!("{:#}\n---\n{board:#}\n", rules("shop", &all)), 4, 1).await;
}

/// `BOWLINE_TEST_CHART` names a file to use instead, with what another chart renders.
#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_rules_of_kube_prometheus_do_the_same() {
    let files: Vec<_> = match std::env::var_os("BOWLINE_TEST_CHART") {
        Some(file) => vec![file.into()],
        None => std::fs::read_dir(repository::corpus("corpus/prometheus"))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect(),
    };
    let texts =
        files.iter().filter(|path| path.extension().is_some_and(|it| it == "yaml")).map(std::fs::read_to_string);
    let all = texts.collect::<Result<Vec<_>, _>>().unwrap().join("\n---\n");
    let count = |start: &str| all.lines().filter(|line| line.trim_start_matches([' ', '-']).starts_with(start)).count();
    install_and_uninstall(&all, count("expr:"), count("grafana_dashboard:")).await;
}
